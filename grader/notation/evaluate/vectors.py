"""Functions of whole lists and matrices of numbers: sorting, quantiles and linear algebra."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from flint import arb, arb_mat, fmpq, fmpq_mat

from grader.notation.budget import spend_operations
from grader.notation.evaluate import arithmetic
from grader.notation.problems import Failure, NoValueError
from grader.notation.values import Real

Rows: TypeAlias = Sequence[Sequence[Real]]
LARGEST_SQUARE = 50


def sort(values: Sequence[Real]) -> tuple[Real, ...]:
    spend_operations(len(values) * len(values).bit_length())
    return tuple(sorted(values))


def quantile(values: Sequence[Real], p: Real) -> Real:
    """R's and NumPy's default: straight lines between the sorted values, from p = 0 to 1."""
    if not values or p < 0 or p > 1:
        raise NoValueError("A quantile needs some values, and a probability from 0 to 1.")
    ordered, position = sort(values), (len(values) - 1) * p
    below = int(float(arb(position))) if isinstance(position, arb) else int(fmpq(position).floor())
    above = min(below + 1, len(ordered) - 1)
    return ordered[below] + (position - below) * (ordered[above] - ordered[below])


def _matrix(rows: Rows, in_balls: bool = False) -> Any:
    entries = [entry for row in rows for entry in row]
    kind: Any = arb_mat if in_balls or arb in map(type, entries) else fmpq_mat
    return kind(len(rows), len(rows[0]), entries)


def _weight(rows: Rows) -> int:
    """What an operation on these entries costs, which for long fractions is more than one."""
    return 1 + max(arithmetic.exact_bits(entry) for row in rows for entry in row) // 64


def _square(rows: Rows) -> Any:
    if len(rows) != len(rows[0]):
        cause = f"It needs a square matrix, but has {len(rows)} rows of {len(rows[0])}."
        raise NoValueError(cause, Failure.WRONG_TYPE)
    if len(rows) > LARGEST_SQUARE:
        cause = f"A square matrix may have at most {LARGEST_SQUARE} rows."
        raise NoValueError(cause, Failure.TOO_LARGE)
    spend_operations(len(rows) ** 3 * _weight(rows) ** 2)
    return _matrix(rows)


def product(left: Rows, right: Rows) -> Rows:
    if len(left[0]) != len(right):
        cause = f"It multiplies {len(left[0])} columns by {len(right)} rows."
        raise NoValueError(cause, Failure.WRONG_TYPE)
    spend_operations(len(left) * len(right) * len(right[0]) * _weight(left) * _weight(right))
    in_balls = any(arb in map(type, row) for row in (*left, *right))
    rows: Rows = (_matrix(left, in_balls) * _matrix(right, in_balls)).tolist()
    return rows


def determinant(rows: Rows) -> Real:
    value: Real = _square(rows).det()
    return value


def inverse(rows: Rows) -> Rows:
    try:
        inverted: Rows = _square(rows).inv().tolist()
    except ZeroDivisionError:
        cause = "It takes the inverse of a singular matrix."
        raise NoValueError(cause, Failure.DIVISION_BY_ZERO) from None
    return inverted
