"""Fixed sample data sets, on which to find what is true of a key in every variant."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice

from flint import fmpq

from grader.errors import ExerciseError, GraderError
from grader.exercise.compile.caching import CacheOwner, remembered
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.quantity import Dataset, Quantity
from grader.exercise.data.block import restore_data
from grader.exercise.data.formulas import Values
from grader.exercise.spec.exercise import draw_samples
from grader.marking.tolerance import is_whole
from grader.marking.values import reals
from grader.notation.figures import to_float
from grader.notation.values import Value

_MOST = 24  # for a claim that the first few bear out
SAME = 1e-7  # the accuracy of a numerical maximum
_NUDGED = 3


class Samples(CacheOwner):
    def __init__(self, estimates: Estimates) -> None:
        self.estimates = estimates
        self.first = [Dataset(estimates, data) for data in estimates.exercise.samples]

    @cached_property
    def further(self) -> list[Dataset]:
        exercise, found = self.estimates.exercise, []
        with suppress(GraderError):
            for data in islice(draw_samples(exercise.data, exercise.require), _MOST):
                found.append(Dataset(self.estimates, data))
        return found[len(self.first) :]

    @cached_property
    def nudged(self) -> list[Dataset]:
        """Where nothing is drawn, other data like these, to tell a rule from a coincidence."""
        entries, dataset, found = self.estimates.exercise.data.entries, self.first[0], []
        for step in () if any(entry.drawn for entry in entries) else range(1, _NUDGED + 1):
            written = [entry.name for entry in entries if not entry.needs]
            changes = {x: nudged(dataset.data[x], step, n) for n, x in enumerate(written)}
            with suppress(ExerciseError):
                changed = with_entries(dataset, changes)
                _ = changed.values
                found.append(changed)
        return found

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
        yield from self.further


def _are_close(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=SAME)


def nudged(value: Value, step: int, position: int = 0) -> Value:
    """A slightly different value. Whole numbers stay whole, and probabilities below 1."""
    if isinstance(value, dict):
        return {x: nudged(value[x], step, position + n) for n, x in enumerate(value)}
    if isinstance(value, tuple):
        if value and isinstance(value[0], str):
            return _relabelled(value, step)
        return tuple(nudged(entry, step, position + n) for n, entry in enumerate(value))
    if isinstance(value, str | bool):
        return value
    if is_whole(value):
        return value + step * (1 + (position * position + step) % 3 * bool(position))
    return value * (1 - fmpq(step, 23 + position))


def _relabelled(labels: tuple[Value, ...], step: int) -> tuple[Value, ...]:
    """The same labels, with a few repeats changed so that their counts differ."""
    repeats = [n for n, label in enumerate(labels[:_MOST]) if label in labels[:n]][:step]
    return tuple(labels[n - 1] if n in repeats else label for n, label in enumerate(labels))


def with_entries(dataset: Dataset, changes: Values) -> Dataset:
    """The data with these entries changed, and those that are calculated from them."""
    block, stale = dataset.estimates.exercise.data, set(changes)
    for entry in block.entries:
        if not entry.drawn and not stale.isdisjoint(entry.needs):
            stale.add(entry.name)
    kept = {name: value for name, value in dataset.data.items() if name not in stale}
    return Dataset(dataset.estimates, restore_data(block, {**kept, **changes}, ()))
