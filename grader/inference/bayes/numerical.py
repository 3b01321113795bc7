"""Averages and quantiles of a posterior that has no formula."""

from collections.abc import Callable
from functools import cached_property
from math import exp, inf
from statistics import NormalDist

from flint import arb

from grader.inference.bayes.named import no_integral
from grader.inference.bayes.peak_grid import PeakGrid
from grader.inference.bayes.prediction import Integrand
from grader.inference.bayes.quadrature import Integral, Quadrature
from grader.inference.model.model import Data, NoEstimate
from grader.inference.optimise.objective import Objective, Point
from grader.inference.symbolic.algebra import ONE
from grader.notation.edit import call
from grader.notation.figures import to_exact
from grader.notation.functions import ORDERINGS
from grader.notation.tree import Call, Name, Node
from grader.notation.values import Real

_LEVEL = Name("the level")
_WHOLE = Integrand(ONE)


def zero_posterior() -> NoEstimate:
    cause = "The posterior is zero for every value of the parameters."
    return NoEstimate(cause, "Check the data against the prior.")


class NumericalPosterior:
    """Integrates on the grid about a single peak where that converges, and otherwise adaptively."""

    def __init__(self, objective: Objective) -> None:
        self._objective = objective
        self._marginals: dict[int, Quadrature] = {}

    @cached_property
    def _on_grid(self) -> tuple[PeakGrid, Integral] | None:
        grid = PeakGrid.of(self._objective)
        area = grid and grid.integral(self._objective, _WHOLE)
        return (grid, area) if grid and area else None

    def marginal(self, position: int) -> Quadrature:
        """The adaptive integral with this unknown outermost."""
        if position not in self._marginals:
            self._marginals[position] = Quadrature(self._objective, _WHOLE, position)
        if self._marginals[position].integral.log == -inf:
            raise zero_posterior()
        return self._marginals[position]

    @property
    def log_area(self) -> float:
        return (self._on_grid[1] if self._on_grid else self.marginal(0).integral).log

    @property
    def high_point(self) -> Point:
        """One at which the density is near its highest."""
        point = self._on_grid[0].peak if self._on_grid else self.marginal(0).best
        return tuple(map(arb, point.tolist()))

    def average(self, integrand: Integrand, extra: Data) -> Real:
        log_area, found = self.log_area, self._integral(integrand, extra)
        if found.log == -inf or abs(found.share) < 1e-9:
            return 0
        return arb(found.share) * arb(found.log - log_area).exp()

    def _integral(self, integrand: Integrand, extra: Data) -> Integral:
        objective, found = self._objective.knowing(extra), None
        if self._on_grid:
            of, conditions = integrand.of, integrand.conditions
            is_event = isinstance(of, Call) and of.function in ORDERINGS
            smooth = Integrand(ONE, (of, *conditions)) if is_event else integrand
            found = self._on_grid[0].integral(objective, smooth)
        return found or self.marginal(0).of(objective, integrand)

    def quantile(self, of: Node, share: float, guess: Callable[[], tuple[float, float]]) -> Real:
        """`guess` gives about the centre and the spread of the formula."""
        objective = self._objective
        if self._on_grid:
            score = NormalDist().inv_cdf(share)
            shares = [NormalDist().cdf(score + step) for step in (-0.5, 0, 0.5)]
            low, start, high = self._on_grid[0].rough_quantiles(of, shares)
            return arb(self._by_secants(of, share, start, high - low or 1.0))
        if of not in objective.form.unknowns:
            centre, spread = guess()
            return arb(
                self._by_secants(of, share, centre + NormalDist().inv_cdf(share) * spread, spread)
            )
        k = objective.form.unknowns.index(of)
        x = self.marginal(k).quantile(share)
        return to_exact(x) if k in (*objective.whole, *objective.options) else arb(x)

    def _by_secants(self, of: Node, share: float, start: float, spread: float) -> float:
        """On the scale on which a normal's distribution function is a line."""
        score, at_most = NormalDist().inv_cdf, Integrand(ONE, (call("<=", of, _LEVEL),))

        def gap(level: float) -> float:
            below = exp(self._integral(at_most, {_LEVEL.name: to_exact(level)}).log - self.log_area)
            return score(min(max(below, 1e-12), 1 - 1e-12)) - score(share)

        x, slope, (low, high) = start, 1 / spread, (-inf, inf)
        missed = gap(x)
        for _ in range(60):
            low, high = (x, high) if missed < 0 else (low, x)
            following = x - missed / slope
            if abs(missed) < 1e-4:
                return following
            following = following if low < following < high else (low + high) / 2
            before, missed = missed, gap(following)
            secant = (missed - before) / (following - x) if following != x else 0.0
            x, slope = following, secant if secant > 0 else slope / 2
        raise no_integral()
