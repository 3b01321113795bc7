"""A compiled exercise: all the work that does not depend on the student, done once."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from grader.document.passage import Passage
from grader.errors import ExerciseError, GraderError, raise_all
from grader.exercise.compile.caching import CacheOwner
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.guides import Guides
from grader.exercise.compile.quantity import Quantity
from grader.exercise.data.formulas import placed
from grader.exercise.parts.base import CompiledPart
from grader.exercise.parts.compiler import PartCompiler
from grader.exercise.spec.exercise import Exercise, Requirement
from grader.exercise.spec.template import Template


@dataclass(frozen=True, eq=False)
class Prepared(CacheOwner):
    exercise: Exercise
    estimates: Estimates
    parts: dict[str, CompiledPart]
    requirements: tuple[tuple[Requirement, Quantity], ...]
    quantities: dict[int, Quantity] = field(repr=False)  # for the formulas in texts, by `id`

    def stored(self) -> dict[str, Any]:
        """The derived formulas as plain data, for `prepare` to take back."""
        return self.estimates.stored()

    @cached_property
    def guides(self) -> dict[str, Passage]:
        """What is the same for all: a formula's whole guide, and how any other guide ends."""
        guides, order = Guides(self.exercise.model), list(self.parts)

        def promise(part: CompiledPart) -> str:
            earlier = order[: order.index(part.spec.id)]
            return guides.follow_through(part.spec.follow_through, set(part.sources), earlier)

        return {name: part.guide(guides, promise(part)) for name, part in self.parts.items()}

    @cached_property
    def templates(self) -> tuple[Template, ...]:
        """All that a sheet shows."""
        parts = (template for compiled in self.parts.values() for template in compiled.templates)
        return (self.exercise.text, *parts)

    @cached_property
    def shown(self) -> frozenset[str]:
        """The entries whose values are on the sheet."""
        return frozenset[str]().union(*(template.shown for template in self.templates))

    @cached_property
    def drawn(self) -> frozenset[str]:
        return frozenset(entry.name for entry in self.exercise.data.entries if entry.drawn)

    @cached_property
    def kept(self) -> frozenset[str]:
        """The entries whose values are stored."""
        return self.shown | self.drawn


def prepare(exercise: Exercise, stored: Mapping[str, Any] | None = None) -> Prepared:
    """Derive what the parts need, or take it from `stored` if the model is still the same."""
    estimates = Estimates(exercise, stored)
    compiler = PartCompiler(estimates)
    parts: dict[str, CompiledPart] = {}
    errors: list[GraderError] = []
    for part in exercise.parts:
        try:
            with placed(part.place):
                parts[part.id] = part.task.compile(part, compiler)
        except ExerciseError as error:
            errors.append(error)
    raise_all(errors)
    templates = [exercise.text]
    for compiled in parts.values():
        templates += (*compiled.templates, *compiled.after_release)
    quantities = {
        id(tree): Quantity(tree, shown.place, estimates)
        for template in templates
        for shown in template.fields
        for tree in shown.inputs
    }
    requirements = tuple((r, Quantity(r.tree, r.place, estimates)) for r in exercise.require)
    return Prepared(exercise, estimates, parts, requirements, quantities)
