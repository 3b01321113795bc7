"""The terms of a sum over data, evaluated one operation at a time for every observation.

The checks on types, sizes and infinities are then made once a column, and not once a number.
Wherever they fail, the terms are evaluated one by one, which also gives the right error.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import Any, TypeAlias

from flint import arb

from grader.notation.defined.table import DEFINITIONS
from grader.notation.edit import nodes, uses_index
from grader.notation.evaluate import arithmetic
from grader.notation.evaluate.balls import terms
from grader.notation.evaluate.shared import Shared
from grader.notation.evaluate.walk import Backend, Compiled, Scope, compile_tree
from grader.notation.functions import COMPARISONS
from grader.notation.problems import NoValueError
from grader.notation.tree import Call, Entry, Node
from grader.notation.values import REAL_TYPES

_UNCHECKED: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "neg": operator.neg,
    "abs": abs,
    "if": lambda test, yes, no: yes if test != 0 else no,
}
# These make their own checks, and cost enough to be worth sharing among sums.
_CHECKED = ("/", "^", "exp", "ln", "sqrt", *COMPARISONS)

# Takes a scope in which the index stands for the range of its positions.
_Column: TypeAlias = Callable[[Scope], Iterable[Any]]


class _IrregularError(Exception):
    """Something in a column is not a finite number."""


def all_terms(body: Node, index: str, backend: Backend[Any], keeps_terms: bool) -> Compiled[Any]:
    """The list of the body's values, given a range of positions for the index."""
    one_by_one = _one_by_one(body, index, backend)
    # The walk rewrites a distribution function together with what is around it.
    calls = (node.function for node in nodes(body) if isinstance(node, Call))
    is_special = any(x in DEFINITIONS or x == "Phi" for x in calls)
    # A truth is kept as one, where a column would count it.
    is_test = isinstance(body, Call) and body.function in (*COMPARISONS, "if")
    if is_special or not _has_columns(body, index) or (is_test and keeps_terms):
        return one_by_one
    column = _column(body, index, backend)

    def by_columns(scope: Scope) -> Any:
        try:
            values = list(column(scope))
        except (_IrregularError, NoValueError):
            return one_by_one(scope)
        longest = max(map(arithmetic.exact_bits, values), default=0)
        return values if longest <= arithmetic.EXACT_BITS else one_by_one(scope)

    return by_columns


def _has_columns(tree: Node, index: str) -> bool:
    if isinstance(tree, Call):
        return tree.function in (*_UNCHECKED, *_CHECKED) and uses_index(tree, index)
    return isinstance(tree, Entry) and tree.index == index


def _one_by_one(tree: Node, index: str, backend: Backend[Any]) -> Compiled[Any]:
    term = compile_tree(tree, backend)
    return lambda scope: terms(term, scope, index, scope[index])


def _column(tree: Node, index: str, backend: Backend[Any]) -> _Column:
    if not uses_index(tree, index):
        fixed = compile_tree(tree, backend)
        return lambda scope: repeat(*_numbers([fixed(scope)]))
    if not _has_columns(tree, index):
        values = _one_by_one(tree, index, backend)
        return lambda scope: _numbers(values(scope))
    if isinstance(tree, Entry):
        return lambda scope: _entries(scope[tree.name], scope[index])
    assert isinstance(tree, Call)
    first, *others = (_column(argument, index, backend) for argument in tree.arguments)
    if tree.function in _CHECKED:
        return _checked(tree, index, backend, first, others)
    operation = _UNCHECKED[tree.function]
    if len(others) != 1 and tree.function not in ("+", "*"):
        return lambda scope: map(operation, first(scope), *(other(scope) for other in others))

    def folded(scope: Scope) -> Iterable[Any]:
        values = first(scope)
        for other in others:
            values = map(operation, values, other(scope))
        return values

    return folded


def _checked(
    tree: Call, index: str, backend: Backend[Any], first: _Column, others: list[_Column]
) -> _Column:
    is_test, shared = tree.function in COMPARISONS, Shared(tree, backend, index)
    operation = (backend.operations if is_test else arithmetic.OPERATIONS)[tree.function]

    def compute(scope: Scope) -> Sequence[Any]:
        values: Any = map(operation, first(scope), *(other(scope) for other in others))
        return list(map(int, values) if is_test else values)

    return lambda scope: shared.value(scope, compute)


def _entries(vector: object, over: range) -> Sequence[Any]:
    if type(vector) is not tuple or over != range(1, len(vector) + 1):
        raise _IrregularError
    return _numbers(vector)


def _numbers(values: Sequence[Any]) -> Sequence[Any]:
    kinds = set(map(type, values))
    if not kinds <= REAL_TYPES | {bool}:
        raise _IrregularError
    if arb in kinds and not all(x.is_finite() for x in values if type(x) is arb):
        raise _IrregularError
    return [+value for value in values] if bool in kinds else values
