"""An exercise with all the work done that does not depend on the student."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from grader.errors import ExerciseError, GraderError, raise_all
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.planning import Planner
from grader.exercise.compile.plans import Plan
from grader.exercise.compile.workings import Quantity
from grader.exercise.data.formulas import placed
from grader.exercise.spec.exercise import Exercise, Requirement
from grader.exercise.spec.template import Template


@dataclass(frozen=True, eq=False)
class Prepared:
    exercise: Exercise
    estimates: Estimates
    plans: dict[str, Plan]
    requirements: tuple[tuple[Requirement, Quantity], ...]
    quantities: dict[int, Quantity] = field(repr=False)  # for the formulas in texts, by `id`

    def stored(self) -> dict[str, Any]:
        """The derived formulas as plain data, for `prepare` to take back."""
        return self.estimates.stored()

    @cached_property
    def templates(self) -> tuple[Template, ...]:
        """All that a sheet shows."""
        parts = (template for plan in self.plans.values() for template in plan.templates)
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
    planner = Planner(estimates)
    errors: list[GraderError] = []
    for part in exercise.parts:
        try:
            with placed(part.place):
                planner.add(part)
        except ExerciseError as error:
            errors.append(error)
    raise_all(errors)
    templates = [exercise.text]
    for plan in planner.plans.values():
        templates += (*plan.templates, *plan.part.after_release)
    quantities = {
        id(tree): Quantity(tree, shown.place, estimates)
        for template in templates
        for shown in template.fields
        for tree in shown.inputs
    }
    requirements = tuple((r, Quantity(r.tree, r.place, estimates)) for r in exercise.require)
    return Prepared(exercise, estimates, planner.plans, requirements, quantities)
