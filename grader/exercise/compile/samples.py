"""Fixed sample data sets, on which to find what is true of a key in every variant."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice

from grader.errors import ExerciseError, GraderError
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.memory import CacheOwner, remembered
from grader.exercise.compile.quantity import Dataset, Quantity
from grader.exercise.spec.exercise import draw_samples
from grader.marking.values import reals
from grader.notation.figures import to_float
from grader.notation.values import Value

_MOST = 24  # for a claim that the first few bear out
_SAME = 1e-7  # the accuracy of a numerical maximum


class Samples(CacheOwner):
    def __init__(self, estimates: Estimates) -> None:
        self.estimates = estimates
        self.first = [Dataset(estimates, data) for data in estimates.exercise.samples]

    @cached_property
    def _further(self) -> list[Dataset]:
        exercise, found = self.estimates.exercise, []
        with suppress(GraderError):
            for data in islice(draw_samples(exercise.data, exercise.require), _MOST):
                found.append(Dataset(self.estimates, data))
        return found[len(self.first) :]

    def values(self, quantity: Quantity) -> Iterator[Value]:
        """Its value in each sample where it has one. Most claims fail before many are drawn."""
        for dataset in self._datasets():
            with suppress(ExerciseError):
                yield quantity(dataset)

    @remembered
    def are_alike(self, first: Quantity, second: Quantity) -> bool:
        """Whether these are two ways to write one quantity."""
        compared = False
        for dataset in self._datasets():
            with suppress(ExerciseError):
                ones, others = ([*map(to_float, reals(x(dataset)))] for x in (first, second))
                if len(ones) != len(others) or not all(map(_are_close, ones, others)):
                    return False
                compared = compared or bool(ones)
        return compared

    def _datasets(self) -> Iterator[Dataset]:
        yield from self.first
        yield from self._further


def _are_close(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=_SAME)
