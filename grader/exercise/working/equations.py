"""The equations that a student has reached, and whether a false one follows from them."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
from flint import arb

from grader.exercise.working.findings import LineFinding, LineStatus, Stage
from grader.exercise.working.functions import INCREMENT, POSITION, Function
from grader.exercise.working.stages import TrueStages
from grader.exercise.working.trials import LineComparer, vanishes
from grader.notation.budget import Budget
from grader.notation.evaluate.walk import Scope
from grader.notation.tree import Node

# Of the budget. Past it nothing more follows, so that the true lines can still be checked.
_SHARE_FOR_ROOTS = 0.6
# Where a wrong equation's root may lie, as multiples of the true one.
_STARTS = (1, -1.3, 4.1)
_MOST_ITERATIONS = 25
_MOST_HALVINGS = 6
_CONVERGED = 1e-14


class EquationSystem:
    """One equation for each unknown: the latest that the student has written, or the true one."""

    def __init__(
        self, stages: TrueStages, function: Callable[[Node], Function], budget: Budget
    ) -> None:
        self._stages, self._budget = stages, budget
        self._true = {name: function(tree) for name, tree in stages.slopes.items()}
        self._own: dict[str, Function] = {}
        self._false: set[str] = set()  # the unknowns whose equation is false

    def take(self, finding: LineFinding) -> None:
        name, function = finding.unknown, finding.function
        if not function or finding.stage not in (Stage.SLOPE, Stage.SOLUTION):
            return
        if finding.status is LineStatus.RIGHT:
            # Of several unknowns, a true equation may only repeat another's.
            if finding.stage is Stage.SLOPE or (len(self._true) == 1 and not finding.final):
                self._own[name] = function
                self._false.discard(name)
        elif finding.status is not LineStatus.ASIDE or (finding.source and name not in self._own):
            is_repeated = finding.status is LineStatus.FOLLOWS and name not in self._false
            if finding.stage is Stage.SLOPE or not is_repeated:
                self._own[name] = function
                self._false.add(name)

    def status(self, gap: Function, about: str, compare: LineComparer) -> LineStatus:
        """Of an equation that does not hold at the maximum. It may give another root."""
        if not self._follows(gap, about, compare):
            return LineStatus.WRONG
        return LineStatus.FOLLOWS if self._false else LineStatus.ASIDE

    def _follows(self, gap: Function, about: str, compare: LineComparer) -> bool:
        stages = self._stages
        involved = {about, *stages.required, *stages.multipliers, *self._false, *gap.names}
        system = {x: self._own.get(x, true) for x, true in self._true.items() if x in involved}
        if compare.up_to_factor(gap, system[about], [about]):
            return True
        # The new equation is usually the simpler to solve.
        ways = [({**system, about: gap}, system[about]), *[(system, gap)] * bool(self._false)]

        def holds(optimum: Scope, tolerance: float) -> bool:
            return any(
                vanishes(tested, point, list(system), tolerance)
                for equations, tested in ways
                for point in self._roots(equations, optimum)
            )

        return compare.at_each_optimum(holds)

    def _roots(self, equations: dict[str, Function], optimum: Scope) -> Iterator[Scope]:
        for scale in _STARTS[: 1 if len(equations) > 2 else None]:
            if self._budget.spent > _SHARE_FOR_ROOTS * self._budget.limit:
                return
            if point := _root(equations, optimum, scale):
                yield point
                return


def _root(equations: Mapping[str, Function], start: Scope, scale: float) -> Scope | None:
    """Where each unknown's function is 0, by Newton's method from `scale` times its start."""
    sizes = {x: len(start[x]) if isinstance(start[x], tuple) else 0 for x in equations}

    def scope_at(point: Sequence[arb]) -> Scope:
        values = iter(point)
        found = {
            name: tuple(next(values) for _ in range(size)) if size else next(values)
            for name, size in sizes.items()
        }
        return {**start, **found}

    def residuals(point: Sequence[arb]) -> list[arb] | None:
        scope, found = scope_at(point), []
        for name, function in equations.items():
            count = sizes[name] if function.is_indexed and sizes[name] else 1
            for position in range(1, count + 1):
                if (value := function.fresh({**scope, POSITION: position})) is None:
                    return None
                found.append(value)
        return found

    point = [
        (arb(x) * scale).mid()
        for n, size in sizes.items()
        for x in (start[n] if size else [start[n]])
    ]
    here = residuals(point)
    for _ in range(_MOST_ITERATIONS):
        if here is None or (newton := _newton_step(residuals, point, here)) is None:
            return None
        step, weights = newton
        is_last = all(
            abs(dx) <= _CONVERGED * (abs(float(x)) + 1e-9)
            for x, dx in zip(point, step, strict=True)
        )
        for halvings in range(_MOST_HALVINGS):
            moved = [(x - dx / 2**halvings).mid() for x, dx in zip(point, step, strict=True)]
            there = residuals(moved)
            if there and (is_last or _norm(there, weights) < _norm(here, weights)):
                break
        else:
            return None
        point, here = moved, there
        if is_last:
            return scope_at(point) if _norm(here, weights) < 1e-12 else None
    return None


def _newton_step(
    residuals: Callable[[Sequence[arb]], list[arb] | None], point: list[arb], here: list[arb]
) -> tuple[list[float], list[arb]] | None:
    """The step, and the size of each equation's slopes: a likelihood's may be beyond a float."""
    columns = []
    for n in range(len(point)):
        if (there := residuals([x + INCREMENT * (m == n) for m, x in enumerate(point)])) is None:
            return None
        columns.append([(b - a) / INCREMENT for a, b in zip(here, there, strict=True)])
    rows = list(zip(*columns, strict=True))
    weights = [max(abs(x).mid() for x in row) for row in rows]
    if not all(weight > 0 for weight in weights):
        return None
    jacobian = [[float(x / w) for x in row] for row, w in zip(rows, weights, strict=True)]
    scaled = [float(x / w) for x, w in zip(here, weights, strict=True)]
    if not np.isfinite(scaled).all() or not np.isfinite(jacobian).all():
        return None
    return np.linalg.lstsq(jacobian, scaled, rcond=1e-11)[0].tolist(), weights


def _norm(residuals: list[arb], weights: list[arb]) -> float:
    return sum(abs(float(x / w)) for x, w in zip(residuals, weights, strict=True))
