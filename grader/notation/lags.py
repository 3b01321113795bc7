"""Formulas that look back along a list, as `x[i - 1]` does."""

import re
from collections.abc import Collection
from typing import NamedTuple

from grader.notation.edit import nodes, numeric
from grader.notation.tree import Call, Entry, Name, Node

_POSITION = re.compile(r"\[\s*([A-Za-z])\s*(?:[-+]\s*\d+\s*)?\]")


class Shifted(NamedTuple):
    """An entry of a vector, and how far it stands from the index: -1 for `x[i - 1]`."""

    vector: str
    letter: str
    shift: int


def indices_in(text: str, names: Collection[str]) -> set[str]:
    """The letters that stand as indices in square brackets, which need no declaring."""
    return set(_POSITION.findall(text)).difference(names)


def shifted(node: Node, indices: Collection[str]) -> Shifted | None:
    match node:
        case Entry(name, str(index)) | Call("at", (Name(name), Name(index))) if index in indices:
            return Shifted(name, index, 0)
        case Call("at", (Name(name), Call("+" | "-" as sign, (Name(index), step)))):
            if index in indices and (size := numeric(step)) is not None and size.q == 1:
                return Shifted(name, index, int(size.p) if sign == "+" else -int(size.p))
    return None


def shifted_entries(tree: Node, indices: Collection[str]) -> list[Shifted]:
    return list(dict.fromkeys(filter(None, (shifted(node, indices) for node in nodes(tree)))))
