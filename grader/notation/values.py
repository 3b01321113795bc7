"""The types of value that a formula can have."""

from typing import TypeAlias

from flint import arb, fmpq

# Exact wherever it can be. A ball is an irrational value or an infinity.
Real: TypeAlias = int | fmpq | arb
# A tuple is a vector or a pair; a dict is a table by label.
Value: TypeAlias = bool | Real | str | tuple["Value", ...] | dict[str, "Value"]
REAL_TYPES = frozenset({int, fmpq, arb})


def members(value: Value) -> tuple[Value, ...]:
    """The entries of a vector or a table, or else the one value."""
    if isinstance(value, dict):
        return tuple(value.values())
    return value if isinstance(value, tuple) else (value,)


def simplest(value: Real) -> Real:
    """A whole fraction as an int."""
    return int(value.p) if isinstance(value, fmpq) and value.q == 1 else value
