"""Telling that two formulas written differently, such as D/N and mle(theta), are one quantity."""

from typing import TypeAlias

from grader.errors import ExerciseError
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.references import is_real
from grader.exercise.compile.workings import Workings
from grader.exercise.data.formulas import Formula
from grader.exercise.spec.quantities import model_calls
from grader.notation.edit import free_indices, free_names
from grader.notation.evaluate.arithmetic import is_infinite
from grader.notation.figures import rational, round_figures
from grader.notation.tree import Node

Likeness: TypeAlias = tuple[str, ...]

_FIGURES = 12
# Unrelated answers to one set of data are often both 2/3, and hardly ever both 37/113.
_SIMPLE_DENOMINATOR = 50


class Likenesses:
    """A number's values on the exercise's fixed samples, where they are enough to know it by."""

    def __init__(self, estimates: Estimates) -> None:
        self.estimates = estimates
        self._samples = [Workings(estimates, data) for data in estimates.exercise.samples]
        self._found: dict[Node, Likeness | None] = {}

    def of(self, tree: Node) -> Likeness | None:
        if tree not in self._found:
            try:
                self._found[tree] = self._work_out(self.estimates.closed(tree))
            except ExerciseError:
                # Undefined on some sample: it can still be matched as it is written.
                self._found[tree] = None
        return self._found[tree]

    def _work_out(self, tree: Node) -> Likeness | None:
        names = free_names(tree)
        known = names <= self._samples[0].values.keys() | self.estimates.exercise.data.names
        if not names or not known or free_indices(tree) or model_calls(tree):
            return None
        formula = Formula(tree, self.estimates.exercise.text_place)
        values = [formula(sample.values) for sample in self._samples]
        numbers = [rational(x) for x in values if is_real(x) and not is_infinite(x)]
        if len(numbers) < len(values):
            return None
        if len(set(numbers)) < 3 and all(x.denominator < _SIMPLE_DENOMINATOR for x in numbers):
            return None
        return tuple(str(round_figures(x, _FIGURES)) for x in numbers)
