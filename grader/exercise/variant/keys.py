"""The right answers for one student's variant."""

from __future__ import annotations

from collections.abc import Collection
from copy import copy
from dataclasses import replace

from grader.document.passage import Passage
from grader.exercise.compile.quantity import Dataset
from grader.exercise.data.formulas import placed
from grader.exercise.parts.base import PartKey
from grader.exercise.prepared import Prepared
from grader.exercise.spec.template import Template, fill
from grader.exercise.variant.variant import Variant
from grader.marking.tolerance import USUAL_FIGURES
from grader.notation.tree import Node
from grader.notation.values import Value

__all__ = ["Key", "PartKey", "make_key"]


class Key:
    """A part's key is made when it is first wanted, so a broken part does not stop the others."""

    def __init__(
        self, prepared: Prepared, variant: Variant, without: Collection[str], thorough: bool
    ) -> None:
        self.prepared = prepared
        self.variant = variant
        self.dataset = Dataset(prepared.estimates, variant.values, thorough)
        self.ids = tuple(name for name in prepared.parts if name not in without)
        self._parts: dict[str, PartKey] = {}

    @property
    def parts(self) -> tuple[PartKey, ...]:
        return tuple(map(self.part, self.ids))

    def part(self, part_id: str) -> PartKey:
        if part_id not in self._parts:
            compiled, order = self.prepared.parts[part_id], self.variant.orders.get(part_id)
            with placed(compiled.spec.place):
                self._parts[part_id] = compiled.key(self.dataset, order, self.fill)
            self._parts[part_id].issued_figures = self.variant.figures
        return self._parts[part_id]

    def reordered(self, orders: dict[str, tuple[int, ...]]) -> Key:
        """The key for the same data, with options in another order."""
        if orders == self.variant.orders:
            return self
        key = copy(self)
        key.variant = replace(self.variant, orders=orders)
        key._parts = {name: part for name, part in self._parts.items() if name not in orders}
        return key

    def with_figures(self) -> Key:
        """The key with a record of the figures that its sheet asks for, which no edit may raise."""
        several = (part for part in self.parts if len(part.numbers) > 1 or part.compiled.rivals)
        figures = {part.id: part.tolerance.asked or USUAL_FIGURES for part in several}
        key = copy(self)
        key.variant = replace(self.variant, figures=figures)
        return key

    def answers(self) -> dict[str, str]:
        """What to type for full marks, by part."""
        return {part.id: part.text for part in self.parts}

    def fill(self, template: Template) -> Passage:
        """One of the exercise's texts, with this student's values."""
        return fill(template, self.value)

    def value(self, tree: Node) -> Value:
        """The value of a formula in one of the exercise's texts."""
        return self.prepared.quantities[id(tree)](self.dataset)


def make_key(
    prepared: Prepared, variant: Variant, without: Collection[str] = (), thorough: bool = False
) -> Key:
    """`thorough` checks each closed form against a numerical search."""
    return Key(prepared, variant, without, thorough)
