"""The trapezoid rule on one grid, for a smooth posterior of two parameters with a single peak.

The grid is centred, turned and scaled by the normal approximation at the peak, and spreads out in
the tails. The rule then converges exponentially: a few thousand points serve every average, and
the difference between alternate points bounds the error. Where that fails, the result is None.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from math import log, pi
from typing import NamedTuple

import numpy as np

from grader.inference.bayes.float_integrand import FloatIntegrand, is_smooth
from grader.inference.bayes.prediction import Integrand
from grader.inference.bayes.quadrature import Integral, ParameterRange
from grader.inference.optimise.ascent import ascend, unbounded
from grader.inference.optimise.objective import Objective
from grader.inference.optimise.surface import Surface
from grader.inference.symbolic.calculus import has_jumps
from grader.inference.tape import Numeric
from grader.notation.tree import Node

# Positions on an axis are about standard deviations near the peak. The last is 10^10 of them.
_COARSE = np.linspace(-24, 24, 25)
_SPACINGS = (1 / 2, 1 / 4, 1 / 8)
_NEGLIGIBLE = 30.0  # as a logarithm
_LEFT_OUT = 1e-7  # the share of an integral that may lie beyond the grid
_ACCURACY = 1e-4  # of the rule on alternate points. On all of them it is far better.
_SAME_PEAK = 1e-3  # in standard deviations
_SUBDIVISION = np.linspace(0, 1, 17)


class _Nodes(NamedTuple):
    positions: Numeric  # rows by columns by 2
    points: Numeric  # the parameters at each position, a row each
    logs: Numeric  # of the posterior times the area that each stands for


class PeakGrid:
    def __init__(self, surface: Surface, peak: Numeric, root: Numeric) -> None:
        """`root` times its transpose is the covariance of the unbounded coordinates."""
        self._surface, self.peak, self._root = surface, peak, root
        self._coarse = self._grid(_COARSE, _COARSE, _COARSE[1] - _COARSE[0])
        self._fine: dict[float, _Nodes] = {}

    @staticmethod
    def of(objective: Objective) -> "PeakGrid | None":
        model, form = objective.model, objective.form
        if objective.whole or objective.options or objective.totals or form.joint:
            return None
        if len(form.unknowns) != 2 or not is_smooth(model, form.log):
            return None
        if has_jumps(form.log, model.names) or len((surface := Surface(objective)).free) != 2:
            return None
        with np.errstate(all="ignore"):
            found = _single_peak(surface)
            return PeakGrid(surface, *found) if found else None

    def integral(self, objective: Objective, integrand: Integrand) -> Integral | None:
        """`objective` is this grid's, with any further values that the integrand needs."""
        if self._box is None or not is_smooth(objective.model, integrand.of):
            return None
        formula, (lows, highs) = FloatIntegrand(objective, integrand), self._box
        with np.errstate(all="ignore"):
            tails = self._coarse.logs + formula.logs_and_signs(self._coarse.points)[0]
            positions = self._coarse.positions.reshape(-1, 2)
            outside = ((positions <= lows) | (positions >= highs)).any(axis=1)
            left_out = tails[outside & (self._coarse.logs > -np.inf)].max(initial=-np.inf)
            for spacing in _SPACINGS:
                if spacing not in self._fine:
                    rows, columns = (
                        np.arange(*ends, spacing) for ends in zip(*self._box, strict=True)
                    )
                    self._fine[spacing] = self._grid(rows, columns, spacing)
                found, error = self._sum(self._fine[spacing], formula)
                if not left_out < found.log + log(_LEFT_OUT):
                    return None
                if error < _ACCURACY:
                    return found
        return None

    def rough_quantiles(self, of: Node, shares: Sequence[float]) -> list[float]:
        """Those of a formula's values at the points."""
        grid, objective = self._fine[_SPACINGS[0]], self._surface.objective
        with np.errstate(all="ignore"):
            sizes, signs = FloatIntegrand(objective, Integrand(of)).logs_and_signs(grid.points)
            values, weights = signs * np.exp(sizes), np.exp(grid.logs - grid.logs.max())
        order = values.argsort()
        below = (weights[order].cumsum() - weights[order] / 2) / weights.sum()
        return [*map(float, np.interp(shares, below, values[order]))]

    @cached_property
    def _box(self) -> tuple[Numeric, Numeric] | None:
        """The corners between which the posterior is not negligible, if the tails fall away."""
        logs, step = self._coarse.logs, _COARSE[1] - _COARSE[0]
        counted = self._coarse.positions.reshape(-1, 2)[logs > logs.max() - _NEGLIGIBLE]
        if not len(counted) or abs(counted).max() == _COARSE[-1]:
            return None
        return counted.min(axis=0) - step, counted.max(axis=0) + step

    def _grid(self, rows: Numeric, columns: Numeric, spacing: float) -> _Nodes:
        positions = np.stack(np.meshgrid(rows, columns, indexing="ij"), axis=-1)
        points, slopes = self._at(positions.reshape(-1, 2))
        area = np.log(slopes).sum(axis=1) + np.log(spacing**2 * abs(np.linalg.det(self._root)))
        logs = self._surface.objective.float_values(points) + area
        return _Nodes(positions, points, np.fmax(logs, -np.inf))

    def _at(self, positions: Numeric) -> tuple[Numeric, Numeric]:
        """The parameters, and a slope for each, whose product is the Jacobian but for `root`."""
        inner = 2 * np.sinh(positions / 7.5)
        deviations, stretch = 3.75 * np.sinh(inner), np.cosh(inner) * np.cosh(positions / 7.5)
        moves = deviations @ self._root.T
        points, slopes, _ = unbounded(self._surface, self.peak[None], np.ones(2), moves)
        return points, abs(slopes) * stretch

    def _sum(self, grid: _Nodes, formula: FloatIntegrand) -> tuple[Integral, float]:
        """The integral, and the relative error of the rule on alternate points."""
        sizes, signs = formula.logs_and_signs(grid.points)
        logs = np.where(grid.logs > -np.inf, grid.logs + sizes, -np.inf)
        top = logs.max()
        terms = (signs * np.exp(logs - top)).reshape(grid.positions.shape[:2])
        quarters = [terms[j::2, k::2].sum() for j, k in product((0, 1), repeat=2)]
        error, size, value = 2 * np.ptp(quarters), abs(terms).sum(), terms.sum()
        if formula.has_conditions:
            lines = self._where_conditions_hold(grid, formula, terms)
            error += abs(lines[::2].sum() - lines[1::2].sum())
            size, value = abs(lines).sum(), lines.sum()
        return Integral(float(top + np.log(size)), float(value / size)), error / size

    def _where_conditions_hold(
        self, grid: _Nodes, formula: FloatIntegrand, terms: Numeric
    ) -> Numeric:
        """The integral along each row, or each column if those cross the boundary more squarely."""
        positions, holds = grid.positions, formula.least_slack(grid.points) >= 0
        holds = holds.reshape(terms.shape)
        crossings = [(abs(terms) * np.diff(holds, 1, k, prepend=False)).sum() for k in (0, 1)]
        if crossings[0] > crossings[1]:
            positions, holds, terms = positions.swapaxes(0, 1), holds.T, terms.T
        line, cell = np.diff(holds).nonzero()
        step = positions[0, 1] - positions[0, 0]
        crossing = cell + self._crossing(formula, positions[line, cell], step)
        # The terms vanish at both ends of a line, so their Fourier series can be integrated.
        count = terms.shape[1] | 1
        series = np.fft.rfft(terms, count)[line] / count
        waves = 2j * pi * np.arange(1, series.shape[1]) / count
        ripples = series[:, 1:] * np.expm1(crossing[:, None] * waves) / waves
        below = series[:, 0].real * crossing + 2 * ripples.sum(axis=1).real
        signed = np.where(holds[line, cell], below, -below)
        return holds[:, -1] * terms.sum(axis=1) + np.bincount(line, signed, len(terms))

    def _crossing(self, formula: FloatIntegrand, starts: Numeric, step: Numeric) -> Numeric:
        """The fraction of a step from each of these positions at which the slack changes sign."""
        each, fraction, width = np.arange(len(starts)), np.zeros(len(starts)), 1.0
        for _ in range(2):
            tried = fraction[:, None] + width * _SUBDIVISION
            points, _ = self._at((starts[:, None] + tried[:, :, None] * step).reshape(-1, 2))
            slacks = formula.least_slack(points).reshape(tried.shape)
            cell = np.diff(slacks >= 0).argmax(axis=1)
            fraction, width = tried[each, cell], width * _SUBDIVISION[1]
        before, after = slacks[each, cell], slacks[each, cell + 1]
        return fraction + width * np.nan_to_num(before / (before - after)).clip(0, 1)


def _single_peak(surface: Surface) -> tuple[Numeric, Numeric] | None:
    """The peak and the root of its covariance, if ascents from every quadrant end there."""
    ranges = zip(*surface.objective.float_bounds, strict=True)
    sides = (ParameterRange(0, (), *ends).value(np.array([-0.9, 1.1]))[0] for ends in ranges)
    starts = np.array([*product(*sides)])
    # A barrier of 1 is the Jacobian of the unbounded coordinates.
    ends = ascend(surface, starts, np.ones_like(starts), barrier=1.0, pull=0.0, flat=1e-9)
    _, slopes, _ = unbounded(surface, ends[:1], np.ones(2), np.zeros((1, 2)))
    _, (gradient,), (hessian,) = surface.shapes(ends[:1], 1.0, np.empty((1, 0)))
    try:
        root = np.linalg.cholesky(np.linalg.inv(-hessian * slopes * slopes.T))
        apart = np.linalg.solve(root, ((ends - ends[0]) / slopes).T)
    except np.linalg.LinAlgError:
        return None
    is_peak = abs((gradient * slopes) @ root).max() < _SAME_PEAK
    return (ends[0], root) if is_peak and abs(apart).max() < _SAME_PEAK else None
