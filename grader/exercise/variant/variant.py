"""One student's data for an exercise, and its exact values as JSON.

Whole numbers, labels and truth values are themselves, and a list is a list. A fraction is
`{"ratio": "3/8"}`, and a table is `{"table": {…}}`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from flint import arb, fmpq

from grader.exercise.data.block import restore_data
from grader.exercise.prepared import Prepared
from grader.notation.values import Value

# Past this, other readers of JSON lose digits, and in the end Python refuses to print them.
_LARGEST_PLAIN = 2**53


@dataclass(frozen=True, slots=True)
class Variant:
    values: dict[str, Value]
    orders: dict[str, tuple[int, ...]]  # of each shuffled choice: the options from first to last
    # What was drawn or shown. It never changes, and the rest is calculated from it.
    kept: frozenset[str]
    # The figures that the sheet asks for, in the parts where the data decide that.
    # None for a sheet of release 0.1, on which the default tolerance was 0.5% for every key.
    figures: dict[str, int] | None = field(default_factory=dict)


def variant_to_json(variant: Variant) -> dict[str, Any]:
    kept = {name: value for name, value in variant.values.items() if name in variant.kept}
    orders = {part: list(order) for part, order in variant.orders.items()}
    figures = {} if variant.figures is None else {"figures": variant.figures}
    return {"values": values_to_json(kept), "orders": orders, **figures}


def variant_from_json(prepared: Prepared, stored: Mapping[str, Any]) -> Variant:
    kept = values_from_json(stored["values"])
    values = restore_data(prepared.exercise.data, kept, prepared.shown)
    orders = {part: tuple(order) for part, order in stored["orders"].items()}
    return Variant(values, orders, frozenset(kept), stored.get("figures"))


def values_to_json(values: Mapping[str, Value]) -> dict[str, object]:
    return {name: _to_json(value) for name, value in values.items()}


def _to_json(value: Value) -> object:
    if isinstance(value, str) or (isinstance(value, int) and abs(value) <= _LARGEST_PLAIN):
        return value
    if isinstance(value, tuple):
        return list(map(_to_json, value))
    if isinstance(value, dict):
        return {"table": values_to_json(value)}
    if isinstance(value, arb):
        return {"infinity": _sign_of_infinity(value)}
    return {"ratio": str(value)}


def _sign_of_infinity(value: arb) -> int:
    if value.is_finite():
        raise TypeError("Only drawn and shown values are stored, and those are exact.")
    return 1 if value > 0 else -1


def values_from_json(stored: Mapping[str, Any]) -> dict[str, Value]:
    return {name: _from_json(value) for name, value in stored.items()}


def _from_json(stored: Any) -> Value:
    if isinstance(stored, (str, int)):
        return stored
    if isinstance(stored, list):
        return tuple(map(_from_json, stored))
    if "ratio" in stored:
        return fmpq(stored["ratio"])
    if "table" in stored:
        return values_from_json(stored["table"])
    return arb.pos_inf() * int(stored["infinity"])
