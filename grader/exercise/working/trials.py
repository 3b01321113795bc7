"""Sets of data on which lines of working are tried, and the comparisons that are made there."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from flint import arb

from grader.errors import ExerciseError
from grader.exercise.working.functions import POSITION, Function
from grader.exercise.working.stages import TrueStages
from grader.marking.equivalence.domain import Domain
from grader.marking.equivalence.meter import work_budget
from grader.marking.shape import Symbol
from grader.notation.edit import free_names
from grader.notation.evaluate.exact import evaluator
from grader.notation.evaluate.walk import Scope
from grader.notation.problems import NoValueError

_ATTEMPTS = 60
_EXACT = 1e-13
_ROUNDED = 0.02
_NUDGE = 1e-3


@dataclass(frozen=True, slots=True)
class _DataTrial:
    optimum: Scope
    probes: tuple[Scope, ...]  # the same data, with the unknowns at three other places


class Trials:
    """A few sets of data. Each comparison must hold on them all."""

    def __init__(self, stages: TrueStages, symbols: Sequence[Symbol], count: int) -> None:
        self._stages, self._domain = stages, Domain(symbols)
        self._estimators = {name: evaluator(tree) for name, tree in stages.estimators.items()}
        self._views: dict[tuple[frozenset[str], frozenset[str]], list[list[Scope]]] = {}
        random, budget = Random("working"), work_budget(float("inf"))
        objective = Function.of(stages.lagrangian, budget)
        slopes = [Function.of(tree, budget) for tree in stages.slopes.values()]
        inside, at_edge = list[_DataTrial](), list[_DataTrial]()
        for attempt in range(_ATTEMPTS if count > 1 else 3):
            trial = self._drawn(random, attempt)
            if trial and all(objective(x) is not None for x in (trial.optimum, *trial.probes)):
                is_level = all(vanishes(x, trial.optimum, stages.unknowns) for x in slopes)
                (inside if is_level else at_edge).append(trial)
            if len(inside) == count:
                break
        # An estimator that is stopped at a bound is tried where it is not.
        self._trials = inside or at_edge[:count]
        if not self._trials and count > 1:
            cause = "No data were found on which lines of working could be tried."
            raise ExerciseError(cause, "Give the symbols bounds, or remove 'working'.")

    def _drawn(self, random: Random, attempt: int) -> _DataTrial | None:
        def choose(*_: object) -> float:
            return random.uniform(0.25, 0.8)

        if not (first := self._domain.point(choose)):
            return None
        data = {k: x for k, x in first.values.items() if k not in self._stages.unknowns}
        points = [first, *(self._domain.point(choose, kept=data) for _ in range(2))]
        shortest = min((len(x) for x in first.values.values() if isinstance(x, tuple)), default=1)
        probes = tuple({**x.values, POSITION: 1 + attempt % shortest} for x in points if x)
        optimum = self._solved(probes[0], self._stages.unknowns)
        return _DataTrial(optimum, probes) if optimum and len(probes) == len(points) else None

    def _solved(self, scope: Scope, unknowns: Collection[str]) -> Scope | None:
        values = dict(scope)
        try:
            for name in (name for name in self._estimators if name in unknowns):
                value = self._estimators[name](values)
                is_shared = isinstance(scope[name], tuple) and not isinstance(value, tuple)
                values[name] = (value,) * len(scope[name]) if is_shared else value
        except NoValueError:
            return None
        return values

    @property
    def optima(self) -> list[Scope]:
        return [trial.optimum for trial in self._trials]

    def views(self, function: Function, varied: Collection[str]) -> Iterator[list[list[Scope]]]:
        """Three points of each trial, which differ in `varied`.

        An unknown that the function lacks is held, and then replaced by its estimator.
        """
        absent = frozenset(self._stages.unknowns) - function.names - {self._stages.target}
        for solved in dict.fromkeys((frozenset[str](), absent)) if self._trials else ():
            key = frozenset(varied), solved
            if key not in self._views:
                self._views[key] = [self._view(trial, *key) for trial in self._trials]
            yield self._views[key]

    def _view(
        self, trial: _DataTrial, varied: frozenset[str], solved: frozenset[str]
    ) -> list[Scope]:
        points = ({**trial.probes[0], **{x: probe[x] for x in varied}} for probe in trial.probes)
        return [self._solved(point, solved) or point for point in points]


@dataclass(frozen=True, slots=True)
class LineComparer:
    """Compares a student's function with another, on each group of trials that suits it."""

    groups: tuple[Trials, ...]
    unknowns: tuple[str, ...]
    is_rounded: bool = False  # so the last group, the student's own data, need only be near

    def _each(self) -> Iterator[tuple[Trials, float]]:
        for n, trials in enumerate(self.groups):
            yield trials, _ROUNDED if n and self.is_rounded else _EXACT

    def _agree(
        self,
        theirs: Function,
        other: Function,
        varied: Collection[str],
        count: int,
        test: Callable[[list[arb], list[arb], float], bool],
    ) -> bool:
        def holds(points: list[Scope], tolerance: float) -> bool:
            ones, others = (_values(f, points[:count]) for f in (theirs, other))
            return bool(ones and others) and test(ones, others, tolerance)

        return any(
            all(holds(points, tolerance) for points in view)
            for trials, tolerance in self._each()
            for view in trials.views(theirs, varied)
        )

    def equal(self, theirs: Function, other: Function) -> bool:
        def test(f: list[arb], g: list[arb], tolerance: float) -> bool:
            return _close(f[0], g[0], tolerance) and _close(f[1], g[1], tolerance)

        return self._agree(theirs, other, self.unknowns, 2, test)

    def up_to_constant(self, theirs: Function, other: Function, varied: Collection[str]) -> bool:
        def test(f: list[arb], g: list[arb], tolerance: float) -> bool:
            return not _close(f[0], f[1]) and _close(f[1] - f[0], g[1] - g[0], tolerance)

        return self._agree(theirs, other, varied, 2, test)

    def up_to_factor(self, theirs: Function, other: Function, varied: Collection[str]) -> bool:
        def test(f: list[arb], g: list[arb], tolerance: float) -> bool:
            is_same = all(_close(f[0] * g[n], f[n] * g[0], tolerance) for n in (1, 2))
            return is_same and not _close(f[0], f[1]) and not _close(g[0], g[1])

        return self._agree(theirs, other, varied, 3, test)

    def rises_with(self, theirs: Function, other: Function, varied: Collection[str]) -> bool:
        """Whether it is a positive multiple of the other, plus a constant."""

        def test(f: list[arb], g: list[arb], tolerance: float) -> bool:
            is_same = _close(
                (f[1] - f[0]) * (g[2] - g[0]), (f[2] - f[0]) * (g[1] - g[0]), tolerance
            )
            return is_same and not _close(f[0], f[1]) and (f[1] - f[0]) * (g[1] - g[0]) > 0

        return self._agree(theirs, other, varied, 3, test)

    def varies(self, theirs: Function, varied: Collection[str]) -> bool:
        return self._agree(theirs, theirs, varied, 2, lambda f, *_: not _close(f[0], f[1]))

    def equal_at_optimum(self, theirs: Function, other: Function) -> bool:
        def holds(optimum: Scope, tolerance: float) -> bool:
            one, two = theirs(optimum), other(optimum)
            if one is None or two is None or one.contains(0):
                return False
            return _close(one, two, tolerance)

        return self.at_each_optimum(holds)

    def is_zero_at_optimum(self, theirs: Function) -> bool:
        return self.at_each_optimum(lambda x, near: vanishes(theirs, x, self.unknowns, near))

    def at_each_optimum(self, holds: Callable[[Scope, float], bool]) -> bool:
        return any(
            trials.optima and all(holds(optimum, tolerance) for optimum in trials.optima)
            for trials, tolerance in self._each()
        )


def _values(function: Function, points: list[Scope]) -> list[arb]:
    """None at all, if one is missing."""
    found = [value for point in points if (value := function(point)) is not None]
    return found if len(found) == len(points) else []


def _close(one: arb, other: arb, tolerance: float = _EXACT) -> bool:
    """A ball that is too wide to tell is not close, unless both are 0."""
    is_near = abs(one - other) <= tolerance * (abs(one) + abs(other)) / 2
    return is_near or (one.contains(0) and other.contains(0))


def vanishes(
    function: Function, point: Scope, unknowns: Collection[str], tolerance: float = _EXACT
) -> bool:
    """Whether it is 0, against how much it changes when the unknowns move a little."""
    if (value := function(point)) is None:
        return False
    if value.contains(0):
        return True
    moved = function.fresh(_nudged(point, unknowns))
    return moved is not None and abs(value) <= abs(moved - value) * max(1e-7, tolerance / _NUDGE)


def _nudged(point: Scope, unknowns: Collection[str]) -> Scope:
    near = dict(point)
    for n, name in enumerate(unknowns):
        factor, at = 1 + _NUDGE / (1 + 1.7 * n), point[name]
        near[name] = (
            tuple(arb(x) * factor for x in at) if isinstance(at, tuple) else arb(at) * factor
        )
    return near


def with_required(stages: TrueStages) -> TrueStages:
    """The derivatives needed are the target's, and those of the unknowns that move its root."""
    optima, budget = Trials(stages, stages.symbols, 2).optima, work_budget(float("inf"))
    parameters = [name for name in stages.unknowns if name not in stages.multipliers]
    if stages.target in stages.multipliers:
        constraint = free_names(stages.slopes[stages.target])
        return replace(stages, required=tuple(name for name in parameters if name in constraint))
    required = [stages.target]
    for name in required:
        slope = Function.of(stages.slopes[name], budget)
        is_level = all(vanishes(slope, point, stages.unknowns) for point in optima)
        for other in (x for x in parameters if is_level and x not in (*required, *stages.usable)):
            if not all(vanishes(slope, _nudged(x, [other]), [name]) for x in optima):
                required.append(other)
    return replace(stages, required=tuple(name for name in parameters if name in required))
