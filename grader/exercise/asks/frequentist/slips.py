"""Ways to write an ask's usual mistakes as rules."""

from collections.abc import Callable
from typing import Any

from grader.exercise.asks.base import RightAnswer, Rule
from grader.exercise.compile.estimates import Estimates
from grader.notation.tree import Node, Table


def instead(other: Callable[[Any], Any]) -> Rule:
    """The key to the ask that this makes of the one asked."""

    def rule(key: RightAnswer) -> Node | None:
        ask = other(key.ask)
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
