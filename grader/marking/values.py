"""The numbers in a value or in a constant tree."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain
from typing import TypeGuard

from flint import arb

from grader.marking.equivalence.formula import MeteredFormula
from grader.notation.edit import call, children, map_children, number, numeric
from grader.notation.figures import read_number, show_exact
from grader.notation.tree import Constant, Items, Label, Node, Table
from grader.notation.values import Real, Value, members

_LARGEST_TYPED_FRACTION = 10**6


def is_real(value: Value) -> TypeGuard[Real]:
    return not isinstance(value, (str, tuple, dict))


def reals(value: Value) -> Iterator[Real]:
    """The numbers in a value, in order."""
    if isinstance(value, (tuple, dict)):
        return chain.from_iterable(map(reals, members(value)))
    return iter(() if isinstance(value, str) else (value,))


def map_reals(value: Value, change: Callable[[Real], Real]) -> Value:
    if isinstance(value, dict):
        return {label: map_reals(entry, change) for label, entry in value.items()}
    if isinstance(value, tuple):
        return tuple(map_reals(entry, change) for entry in value)
    return value if isinstance(value, str) else change(value)


def leaves(tree: Node) -> list[Node]:
    """The entries of a vector, table or matrix, row by row; or else the one tree."""
    if isinstance(tree, Items | Table):
        return [leaf for child in children(tree) for leaf in leaves(child)]
    return [tree]


def value_of(tree: Node) -> Real:
    """The value of a tree that has no symbols."""
    plain = numeric(tree)
    return _calculated(tree) if plain is None else plain


@lru_cache(maxsize=64)  # An answer is compared with the key, and then with each named mistake.
def _calculated(tree: Node) -> Real:
    return MeteredFormula(tree).settled({}).value


def evaluated(tree: Node, figures: int) -> Node:
    """Each number exact where that is short, and otherwise rounded."""
    if isinstance(tree, Items | Table | Label):
        return map_children(tree, lambda child: evaluated(child, figures))
    value = value_of(tree)
    if (
        not isinstance(value, arb)
        and value.denominator * abs(int(value.numerator)) < _LARGEST_TYPED_FRACTION
    ):
        return number(value)
    text = show_exact(value, figures)
    size = Constant("inf") if text.endswith("inf") else read_number(text.lstrip("-"))
    return call("neg", size) if text.startswith("-") else size
