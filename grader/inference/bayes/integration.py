"""The mean of a formula under a posterior that is of no known family."""

from collections.abc import Sequence
from itertools import product
from math import prod

import numpy as np
from flint import arb
from scipy.integrate import cubature

from grader.inference.families.factor import slack
from grader.inference.model.model import NoEstimate, compiled
from grader.inference.optimise.maximum import MAX_WHOLE_POINTS
from grader.inference.optimise.objective import BITS, Objective, real
from grader.inference.optimise.search import Peak, Search
from grader.inference.optimise.surface import Surface
from grader.inference.tape import FLOATS, Numeric, Tape
from grader.notation.precision import precision
from grader.notation.tree import Node
from grader.notation.values import Real, members

MAX_DIMENSIONS = 2
_ACCURACY = 1e-9


def average(objective: Objective, of: Node, conditions: Sequence[Node]) -> Real:
    """The formula counts as 0 wherever a condition fails."""
    if len({*objective.whole, *objective.options}) == len(objective.names) and not objective.totals:
        return _by_summing(objective, of, conditions)
    if (
        objective.whole
        or objective.options
        or len(objective.names) > MAX_DIMENSIONS
        or objective.model.lengths.keys() & set(objective.names)
    ):
        raise NoEstimate(
            "This average over the posterior has no formula, and is too large to evaluate.",
            f"Use a conjugate prior, at most {MAX_DIMENSIONS} real parameters, or only whole ones.",
        )
    with np.errstate(all="ignore"):
        return _by_integrating(objective, of, conditions)


def _by_summing(objective: Objective, of: Node, conditions: Sequence[Node]) -> Real:
    ranges = [
        objective.options.get(k) or _whole_range(objective, k) for k in range(len(objective.names))
    ]
    if prod(map(len, ranges)) > MAX_WHOLE_POINTS:
        cause = f"An average over whole numbers can take at most {MAX_WHOLE_POINTS:,} of them."
        raise NoEstimate(cause, "Give the parameter a min and a max.")
    formula, tests = compiled(of), [*map(compiled, conditions)]
    with precision(BITS):
        mass = moment = arb(0)
        for point in product(*ranges):
            if (log := objective.value(point)).is_finite():
                values = {**objective.values, **objective.named(point)}
                mass += log.exp()
                if all(all(members(test(values))) for test in tests):
                    moment += log.exp() * real(formula(values))
        if not mass > 0:
            raise NoEstimate("The posterior is zero for every value of the parameters.")
        return moment / mass


def _whole_range(objective: Objective, k: int) -> Sequence[Real]:
    """The values within the bounds; just past the limit if there are more, or no bounds."""
    low, high = objective.lows[k], objective.highs[k]
    if isinstance(low, int) and isinstance(high, int):
        return range(low, high + 1)[: MAX_WHOLE_POINTS + 1]
    return range(MAX_WHOLE_POINTS + 1)


def _by_integrating(objective: Objective, of: Node, conditions: Sequence[Node]) -> Real:
    peaks = Search(Surface(objective)).peaks(effort=0.3)[:4]
    if peaks and len(peaks[0].x) == len(objective.names):
        integrand = _Integrand(objective, of, conditions, peaks)
        # A tail that is too heavy to have an integral shows as a change with the reach.
        near, far = integrand.mean(reach=30), integrand.mean(reach=60)
        mean, size = far
        if abs(near[0] - mean) <= 100 * _ACCURACY * size <= 120 * _ACCURACY * near[1]:
            return arb(mean)
    raise NoEstimate(
        "The integral over the posterior does not settle, so this average may not exist.",
        "Use more data, or another prior.",
    )


class _Integrand:
    """In coordinates u with x = peak + width*sinh(u), which bring far tails near."""

    def __init__(
        self, objective: Objective, of: Node, conditions: Sequence[Node], peaks: Sequence[Peak]
    ) -> None:
        self._objective = objective
        self._peaks = peaks
        tape = Tape(objective.form.unknowns)
        self._slots = [tape.record(tree) for tree in (of, *map(slack, conditions))]
        self._run = tape.bind(objective.statistic, FLOATS)

    def _coordinates(self, x: Numeric) -> Numeric:
        return np.arcsinh((x - self._peaks[0].x) / self._peaks[0].widths)

    def _at(self, u: Numeric) -> Numeric:
        """For each row: the density, and that times the formula and times its size."""
        top = self._peaks[0]
        x = top.x + top.widths * np.sinh(u)
        logs = self._objective.float_values(np.vstack([top.x, x]))
        density = np.exp(logs[1:] - logs[0]) * np.cosh(u).prod(axis=1)
        value, *gaps = self._run([*x.T[:, :, None]], self._slots)
        counts = density > 0
        for gap in gaps:
            counts &= (gap >= 0).all(axis=-1)
        moment = np.where(counts, density * np.ravel(value), 0.0)
        return np.column_stack([density, moment, abs(moment)])

    def mean(self, reach: float) -> tuple[float, float]:
        """The formula's mean, NaN if it does not settle, and the mean of its size."""
        box = [self._coordinates(ends).clip(-reach, reach) for ends in self._objective.float_bounds]
        cuts = [self._coordinates(p.x + k * p.widths) for p in self._peaks for k in (-4, 0, 4)]
        options = {"points": cuts, "max_subdivisions": 400}
        mass, _, size = cubature(self._at, *box, rtol=0.1, atol=1e-300, **options).estimate
        units = np.array([mass, size or 1.0])
        fine = cubature(
            lambda u: self._at(u)[:, :2] / units, *box, rtol=0, atol=_ACCURACY, **options
        )
        mass, moment = fine.estimate * units
        return float(moment / mass) if fine.status == "converged" else np.nan, float(size / mass)
