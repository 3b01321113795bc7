"""One student's data for an exercise, and how it is stored."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from grader.exercise.compile.prepared import Prepared
from grader.exercise.data.block import restore_data
from grader.exercise.variant.stored import values_from_json, values_to_json
from grader.notation.values import Value


@dataclass(frozen=True, slots=True)
class Variant:
    values: dict[str, Value]
    orders: dict[str, tuple[int, ...]]  # of each shuffled choice: the options from first to last
    # What was drawn or shown. It never changes, and the rest is worked out from it.
    kept: frozenset[str]


def variant_to_json(variant: Variant) -> dict[str, Any]:
    kept = {name: value for name, value in variant.values.items() if name in variant.kept}
    orders = {part: list(order) for part, order in variant.orders.items()}
    return {"values": values_to_json(kept), "orders": orders}


def variant_from_json(prepared: Prepared, stored: Mapping[str, Any]) -> Variant:
    kept = values_from_json(stored["values"])
    values = restore_data(prepared.exercise.data, kept, prepared.shown)
    orders = {part: tuple(order) for part, order in stored["orders"].items()}
    return Variant(values, orders, frozenset(kept))
