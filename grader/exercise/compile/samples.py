"""Fixed sample data sets, on which to find what is true of a key in every variant."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice

from grader.errors import ExerciseError, GraderError
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.quantity import Dataset, Quantity
from grader.exercise.spec.exercise import draw_samples
from grader.notation.values import Value

_MOST = 24  # for a claim that the first few bear out


class Samples:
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

    def _datasets(self) -> Iterator[Dataset]:
        yield from self.first
        yield from self._further
