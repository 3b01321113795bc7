"""What stands between brackets: arguments, positions, lists and tables."""

from typing import NamedTuple

from grader.notation.parse.ambiguity import choose
from grader.notation.print.text import plain
from grader.notation.problems import NotationError
from grader.notation.tree import Call, Entry, Items, Label, Name, Node, Number, Table


class Keyword(NamedTuple):
    name: str
    value: Node


class LabelledValue(NamedTuple):
    label: str
    value: Node


Argument = Node | Keyword | LabelledValue


def row(label: Node, value: Node, at: int) -> LabelledValue:
    if isinstance(label, Number):
        return LabelledValue(label.decimal or str(label.value), value)
    if not isinstance(label, Label):
        raise NotationError("A label must be in quotes.", 'Write {"a": 1}.', at)
    return LabelledValue(label.text, value)


def collection(arguments: list[Argument], at: int) -> Node:
    if all(isinstance(argument, LabelledValue) for argument in arguments):
        return Table(
            tuple((row.label, row.value) for row in arguments if isinstance(row, LabelledValue))
        )
    positional, keywords = split_arguments(arguments, at)
    if keywords:
        return Call("for", tuple(positional), tuple(keywords), at)
    return Items(tuple(positional))


def indexed(whole: Node, arguments: list[Argument], at: int, spec: bool) -> Node:
    positions, keywords = split_arguments(arguments, at)
    if keywords:
        raise NotationError(f"'{keywords[0][0]}=' cannot be read here.", "", at)
    for position in positions:
        match whole, position:
            case Name(name, start), Number(value) if value.q == 1 and not spec:
                whole = Entry(name, int(value.p), start)
            case Items(items), Number(value) if (
                not spec and len(positions) == 2 and value in range(len(items))
            ):
                whole = items[int(value)]  # as in NumPy's `cov(x, y)[0, 1]`
            case Items(items), Number(value) if not spec and value in range(len(items) + 1):
                # R counts from 1, and Python from 0.
                found = items[max(int(value) - 1, 0) : int(value) + 1]
                shown = list(map(plain, found))
                whole = found[choose(("position", at), shown) if len(found) > 1 else 0]
            case _:
                whole = Call("at", (whole, position), (), at)
    return whole


def split_arguments(
    arguments: list[Argument], at: int
) -> tuple[list[Node], list[tuple[str, Node]]]:
    positional: list[Node] = []
    keywords: list[tuple[str, Node]] = []
    named: set[str] = set()
    for argument in arguments:
        if not isinstance(argument, tuple):
            positional.append(argument)
        elif isinstance(argument, LabelledValue):
            raise NotationError("Only some entries here have a label.", "", at)
        elif argument.name in named:
            raise NotationError(f"'{argument.name}' is given twice.", "Remove one.", at)
        else:
            named.add(argument.name)
            keywords.append((argument.name, argument.value))
    return positional, keywords
