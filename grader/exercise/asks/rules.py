"""Builders of the rules that turn a key into a wrong answer."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any, TypeAlias

from grader.exercise.asks.base import RightAnswer, Rule
from grader.exercise.compile.estimates import Estimates
from grader.notation.edit import replace_nodes
from grader.notation.tree import Call, Node, Table

Change: TypeAlias = Callable[[Node], Node | None]


def anywhere(
    change: Change, within: Callable[[RightAnswer], Node] = lambda key: key.formula
) -> Rule:
    """Makes one change at every place where it fits, by default in the key's formula."""

    def rule(key: RightAnswer) -> Node | None:
        changed = replace_nodes(tree := within(key), change)
        return None if changed == tree else changed

    return rule


def renaming(old: Collection[str], new: str) -> Change:
    return lambda x: replace(x, function=new) if isinstance(x, Call) and x.function in old else None


def instead(other: Callable[[Any], Any]) -> Rule:
    """Gives the key of another ask, which `other` makes from the one that was asked."""

    def rule(key: RightAnswer) -> Node | None:
        ask = key.ask and other(key.ask)
        return ask.key(key.estimates) if ask else None

    return rule


def each_number(wrong: Callable[[Any, Node, Estimates], Node | None]) -> Rule:
    """`wrong` takes the ask for one number, its key and the estimates. A table has several."""

    def rule(key: RightAnswer) -> Node | None:
        ask: Any = key.ask
        if not isinstance(key.tree, Table):
            return wrong(ask, key.tree, key.estimates)
        pairs = zip(ask.each(), key.tree.rows, strict=True)
        rows = [(label, wrong(one, tree, key.estimates)) for one, (label, tree) in pairs]
        found = tuple((label, tree) for label, tree in rows if tree is not None)
        return Table(found) if len(found) == len(rows) else None

    return rule
