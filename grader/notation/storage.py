"""Trees as JSON data. Stored courses hold this form, so it only ever grows."""

from typing import Any

from flint import fmpq

from grader.notation.tree import (
    Call,
    Constant,
    Entry,
    Items,
    Label,
    Name,
    Node,
    Number,
    Reduction,
    Table,
)


def tree_to_json(tree: Node) -> list[Any]:
    match tree:
        case Number(value, decimal):
            return ["number", str(value), decimal]
        case Constant(name):
            return ["constant", name]
        case Name(name):
            return ["name", name]
        case Entry(name, index):
            return ["entry", name, index]
        case Call(function, arguments, keywords):
            named = [[key, tree_to_json(value)] for key, value in keywords]
            return ["call", function, list(map(tree_to_json, arguments)), named]
        case Reduction(function, index, body, limits):
            return ["reduction", function, index, *map(tree_to_json, (body, *(limits or ())))]
        case Label(text):
            return ["label", text]
        case Items(items):
            return ["items", *map(tree_to_json, items)]
        case Table(rows):
            return ["table", *([label, tree_to_json(value)] for label, value in rows)]


def tree_from_json(data: Any) -> Node:
    """Raises ValueError for data that `tree_to_json` did not make."""
    match data:
        case ["number", str(value), decimal]:
            return Number(fmpq(value), decimal)
        case ["constant", str(name)]:
            return Constant(name)
        case ["name", str(name)]:
            return Name(name)
        case ["entry", str(name), index]:
            return Entry(name, index)
        case ["call", str(function), list(arguments), list(keywords)]:
            return Call(function, tuple(map(tree_from_json, arguments)), _pairs(keywords))
        case ["reduction", str(function), str(index), body, *ends]:
            limits = (tree_from_json(ends[0]), tree_from_json(ends[-1])) if ends else None
            return Reduction(function, index, tree_from_json(body), limits)
        case ["label", str(text)]:
            return Label(text)
        case ["items", *items]:
            return Items(tuple(map(tree_from_json, items)))
        case ["table", *rows]:
            return Table(_pairs(rows))
    raise ValueError(f"not a stored formula: {data!r:.60}")


def _pairs(pairs: list[Any]) -> tuple[tuple[str, Node], ...]:
    return tuple((key, tree_from_json(value)) for key, value in pairs)
