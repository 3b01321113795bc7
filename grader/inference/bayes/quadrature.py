"""Integrate a formula against any unnormalised posterior, adaptively and on arrays.

A parameter's range is mapped to the whole line, cut at the integrand's kinks, and covered with
Clenshaw–Curtis panels, which are split until they are smooth. All is held as logarithms, so the
splitting finds a peak however narrow it is. A second parameter is integrated in the same way at
every node of the first at once, and a whole number is summed over.
"""

from dataclasses import dataclass
from functools import cached_property
from math import inf, log
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev

from grader.inference.bayes.float_integrand import FloatIntegrand
from grader.inference.bayes.named import no_integral
from grader.inference.bayes.prediction import Integrand
from grader.inference.model.model import NoEstimate
from grader.inference.optimise.objective import Objective
from grader.inference.tape import Numeric
from grader.notation.figures import to_float

MAX_DIMENSIONS = 2
MAX_LINKED = 3  # parameters of any sort

_DEGREE = 16
# The end nodes stand just inside, so that a jump at a panel's edge costs nothing.
_NODES = chebyshev.chebpts2(_DEGREE + 1) * (1 - 1e-11)
_TO_COEFFICIENTS = np.linalg.inv(chebyshev.chebvander(_NODES, _DEGREE)).T
_WEIGHTS = _TO_COEFFICIENTS @ [0 if k % 2 else 2 / (1 - k * k) for k in range(_DEGREE + 1)]
_QUARTERS = np.linspace(0, 1, 5)
_EDGES = np.array([-inf, -30, -8, -2.5, 0.1, 2.5, 8, 30, inf])
_REACH = 200.0  # of the mapped line: from e^-200 to e^200, whose cubes floats still hold
_MOST_KINKS = 64
_MOST_ROUNDS = 40
_MOST_PANELS = 4000, 300  # for each row, with one parameter and with more
_WHOLE_TERMS = 20_000, 300  # summed one by one; any more are integrated
_ACCURACY = 1e-9, 1e-6  # of a panel's last coefficients. Its integral is far better.
_NOISE = 1e-15
_NEGLIGIBLE = 30.0  # as a logarithm
_UNSETTLED = log(1e-6)
_ARRAY_SIZE = 50_000


class Integral(NamedTuple):
    """The number `share * exp(log)`, where `log` is that of the integral of the size."""

    log: float
    share: float


@dataclass(frozen=True, slots=True)
class ParameterRange:
    """One parameter: values to sum over, then a range to integrate over."""

    position: int
    atoms: Numeric
    low: float
    high: float

    @property
    def reach(self) -> tuple[float, float]:
        """As near to each bound as floats can tell from it."""
        width = self.high - self.low if self.high - self.low < inf else 1.0
        left, right = (
            min(_REACH, -log(2e-15 * abs(end) / width)) if 0 < abs(end) < inf else _REACH
            for end in (self.low, self.high)
        )
        return -left, right

    def value(self, t: Numeric) -> tuple[Numeric, Numeric]:
        """The parameter, and the logarithm of its slope."""
        if self.low == -inf and self.high == inf:
            return np.sinh(t), np.logaddexp(t, -t) - log(2)
        if self.high == inf:
            return self.low + np.exp(t), t
        if self.low == -inf:
            return self.high - np.exp(-t), -t
        width = self.high - self.low
        gap = width / (1 + np.exp(abs(t)))
        slope = log(width) - abs(t) - 2 * np.log1p(np.exp(-abs(t)))
        return np.where(t < 0, self.low + gap, self.high - gap), slope

    def coordinate(self, x: Numeric) -> Numeric:
        if self.low == -inf and self.high == inf:
            return np.arcsinh(x)
        above = np.log(x - self.low) if self.low > -inf else 0.0
        return above - (np.log(self.high - x) if self.high < inf else 0.0)


class _Panels(NamedTuple):
    row: Numeric
    left: Numeric
    right: Numeric
    top: Numeric  # the highest logarithm at a node
    hope: Numeric  # how high a peak between the nodes could be
    heights: Numeric  # at the nodes, with their signs, as shares of the top
    size: Numeric  # the integral of the size, in units of the top
    error: Numeric

    def where(self, chosen: Numeric) -> "_Panels":
        return _Panels(*(column[chosen] for column in self))


def _axes(posterior: Objective, first: int) -> list[ParameterRange]:
    count = len(posterior.names)
    discrete = {*posterior.whole, *posterior.options}
    if posterior.totals or count > MAX_LINKED or count - len(discrete) > MAX_DIMENSIONS:
        raise NoEstimate(
            "This posterior has no formula, and too many linked parameters to integrate over.",
            f"Use a conjugate prior, or at most {MAX_DIMENSIONS} real parameters and one whole.",
        )
    axes = []
    for k in sorted(range(count), key=lambda k: (k != first, k not in discrete)):
        low, high = (bounds.item(k) for bounds in posterior.float_bounds)
        if k in posterior.options:
            axes.append(
                ParameterRange(k, np.unique([*map(to_float, posterior.options[k])]), 0.0, 0.0)
            )
        elif k not in discrete:
            axes.append(ParameterRange(k, np.empty(0), low, high))
        elif low == -inf:
            cause = f"The whole number {posterior.names[k]} has no least value to sum from."
            raise NoEstimate(cause, "Give it a min.")
        else:
            end = min(high + 1, low + _WHOLE_TERMS[count > 1])
            axes.append(ParameterRange(k, np.arange(low, end), end - 0.5, high + 0.5))
    return axes


class Quadrature:
    """The parameter at the position `first` is outermost, and so has quantiles."""

    def __init__(self, posterior: Objective, integrand: Integrand, first: int = 0) -> None:
        self._known_edges: dict[int, Numeric] = {}  # by level
        self._posterior = posterior
        self._axes = _axes(posterior, first)
        self._several = len(self._axes) > 1
        self._formula = FloatIntegrand(posterior, integrand)
        self._highest = -inf
        self._doubt = -inf  # the logarithm of the largest part that could not be integrated
        self._atoms: Numeric = np.empty(0)
        self._panels: _Panels | None = None
        self.best: Numeric = None  # the point at which the integrand was highest

    @cached_property
    def integral(self) -> Integral:
        with np.errstate(all="ignore"):
            logs, shares = self._over(0, np.ones((1, len(self._axes))), np.zeros(1))
        total = logs.item()
        if not total < inf or self._doubt > max(total + _UNSETTLED, -inf):
            raise no_integral()
        return Integral(total, shares.item())

    def of(self, posterior: Objective, integrand: Integrand) -> Integral:
        """Another integral over the same posterior, which starts from this one's panels.

        A condition may cut the posterior off just beside its peak, which splitting would not find.
        """
        other = Quadrature(posterior, integrand, self._axes[0].position)
        for level, axis in enumerate(self._axes):
            if self.integral and axis.low < axis.high:
                with np.errstate(all="ignore"):
                    peak = axis.coordinate(self.best[[axis.position]])
                other._known_edges[level] = np.nan_to_num(peak)
        if self._panels:
            other._known_edges[0] = self._panels.left
        return other.integral

    def atoms(self) -> list[tuple[float, float]]:
        """Each value of the first parameter with its share, if it is only summed over."""
        shares = np.exp(self._atoms - self.integral.log).tolist()
        return [] if self._panels else list(zip(self._axes[0].atoms.tolist(), shares, strict=True))

    def quantile(self, share: float) -> float:
        """The least value of the first parameter that has this share at or below it."""
        total, axis = self.integral.log, self._axes[0]
        below = np.exp(self._atoms - total).cumsum()
        if self._panels is None or (len(below) and below[-1] >= share):
            return float(axis.atoms[min(below.searchsorted(share - 1e-12), len(below) - 1)])
        panels = self._panels.where(self._panels.left.argsort())
        masses = panels.size * np.exp(panels.top - total)
        ends = masses.cumsum() + below[-1:].sum()
        k = min(ends.searchsorted(share), len(ends) - 1)
        area = chebyshev.chebint(panels.heights[k] @ _TO_COEFFICIENTS, lbnd=-1)
        wanted = (1 - (ends[k] - share) / masses[k]) * area.sum()
        low, high = -1.0, 1.0
        for _ in range(6):
            grid = np.linspace(low, high, 65)
            cell = 1 + int(np.count_nonzero(chebyshev.chebval(grid[1:-1], area) < wanted))
            low, high = grid[cell - 1 : cell + 1]
        x, _ = axis.value(panels.left[k] + (panels.right[k] - panels.left[k]) * (low + 1) / 2)
        return float(np.round(x) if len(below) else x)

    def mode(self) -> float:
        """Where the density of one real parameter is highest, to seven figures of its width."""
        panels = self._panels
        assert self.integral and panels and not self._several
        middles, halves = (panels.right + panels.left) / 2, (panels.right - panels.left) / 2
        with np.errstate(all="ignore"):
            nodes = np.unique(self._axes[0].value(middles[:, None] + halves[:, None] * _NODES)[0])
            grid, logs = nodes, self._posterior.float_values(nodes[:, None])
            width = np.ptp(nodes[logs >= logs.max() - 2]) or 1.0
            if np.ptp(nodes[logs >= logs.max() - 1e-13]) > 1e-4 * width:
                raise NoEstimate("The posterior is equally high at different values.")
            for _ in range(6):
                peak = int(logs.argmax())
                grid = np.linspace(grid[max(peak - 2, 0)], grid[min(peak + 2, len(grid) - 1)], 65)
                logs = self._posterior.float_values(grid[:, None])
        return round(float(grid[logs.argmax()]), 6 - int(np.floor(np.log10(width))))

    def _over(self, level: int, points: Numeric, offsets: Numeric) -> tuple[Numeric, Numeric]:
        """The logarithm and the share of the integral over this axis and those inside it.

        Each row of `points` holds the outer parameters, whose slopes' logarithms are `offsets`.
        """
        if level == len(self._axes):
            step = max(1, _ARRAY_SIZE // max(self._posterior.observations, 1))
            pieces = [slice(k, k + step) for k in range(0, len(points), step)]
            logs, signs = zip(
                *(self._integrand(points[k], offsets[k]) for k in pieces), strict=True
            )
            return np.concatenate(logs), np.concatenate(signs)
        axis, count = self._axes[level], len(points)
        parts = []
        if len(axis.atoms):
            values = np.tile(axis.atoms, (count, 1))
            logs, shares = self._at(level, points, values, offsets[:, None] + 0 * values)
            rows = np.arange(count).repeat(len(axis.atoms))
            parts.append((rows, logs.ravel(), np.ones(len(rows)), shares.ravel()))
            self._atoms = logs.ravel() if level == 0 else self._atoms
        if axis.low < axis.high:
            panels = self._refined(level, points, offsets)
            signed = panels.heights @ _WEIGHTS * (panels.right - panels.left) / 2
            parts.append((panels.row, panels.top, panels.size, signed))
            self._panels = panels if level == 0 else self._panels
        if not parts:
            return np.full(count, -inf), np.zeros(count)
        rows, tops, sizes, signed = map(np.concatenate, zip(*parts, strict=True))
        highest, scales = _scaled(rows, tops, count)
        size, value = (np.bincount(rows, scales * each, count) for each in (sizes, signed))
        return highest + np.log(size), np.nan_to_num(value / size)

    def _at(
        self, level: int, points: Numeric, values: Numeric, offsets: Numeric
    ) -> tuple[Numeric, Numeric]:
        """The inner integral, with this axis at each of a row of values for each point."""
        inner = points.repeat(values.shape[1], axis=0)
        inner[:, self._axes[level].position] = values.ravel()
        logs, shares = self._over(level + 1, inner, offsets.ravel())
        return logs.reshape(values.shape), shares.reshape(values.shape)

    def _integrand(self, points: Numeric, offsets: Numeric) -> tuple[Numeric, Numeric]:
        logs = self._posterior.float_values(points) + offsets
        if self._formula.has_conditions:
            logs = np.where(self._formula.least_slack(points) >= 0, logs, -inf)
        size, signs = self._formula.logs_and_signs(points)
        if (lost := ~(size < inf)).any():
            overflow = np.where(np.isnan(size[lost]), 0, np.log(np.finfo(float).max))
            self._doubt = max(self._doubt, (logs[lost] + overflow).max())
        logs = np.where(lost, -inf, logs + size)
        if logs[peak := logs.argmax()] > self._highest:
            self._highest, self.best = logs[peak], points[peak]
        return logs, signs

    def _first_edges(self, level: int, points: Numeric) -> Numeric:
        axis, count = self._axes[level], len(points)
        outer = {each.position for each in self._axes[: level + 1]}
        slots = [slot for slot, used in self._formula.kinks if axis.position in used <= outer]
        edges = np.tile(np.append(_EDGES, self._known_edges.get(level, ())), (count, 1))
        if slots:
            # A secant finds the root of a linear formula. Splitting finds any other.
            (one, other), _ = axis.value(np.array([-0.6, 0.7]))
            before, after = (self._kinks_at(points, axis, x, slots) for x in (one, other))
            roots = axis.coordinate(one + (other - one) * before / (before - after))
            roots = np.sort(np.nan_to_num(roots, nan=-inf), axis=1)
            edges = np.hstack([edges, roots[:, :: -(-roots.shape[1] // _MOST_KINKS) or 1]])
        return np.sort(edges.clip(*axis.reach), axis=1)

    def _kinks_at(
        self, points: Numeric, axis: ParameterRange, x: float, slots: list[int]
    ) -> Numeric:
        points = points.copy()
        points[:, axis.position] = x
        return np.hstack(self._formula.read(points, slots))

    def _refined(self, level: int, points: Numeric, offsets: Numeric) -> _Panels:
        count, edges = len(points), self._first_edges(level, points)
        panels = self._panels_between(level, points, offsets, np.arange(count), edges)
        for _ in range(_MOST_ROUNDS):
            rough = self._rough(panels, count)
            if not rough.any():
                break
            old = panels.where(rough)
            edges = old.left[:, None] + (old.right - old.left)[:, None] * _QUARTERS
            edges[:, -1] = old.right
            new = self._panels_between(level, points, offsets, old.row, edges)
            panels = _Panels(*map(np.concatenate, zip(panels.where(~rough), new, strict=True)))
        # A tail that is too heavy to have an integral is still there where the line ends.
        for end, column, node in zip(self._axes[level].reach, panels[1:3], (0, -1), strict=True):
            last = panels.where(column == end)
            heights = last.top + np.log(abs(last.heights[:, node]))
            self._doubt = max(self._doubt, heights.max(initial=-inf))
        if level == 0:
            errors = panels.top + np.log(panels.error / (100 if self._several else 1))
            self._doubt = max(self._doubt, errors.max(initial=-inf))
        return panels

    def _rough(self, panels: _Panels, count: int) -> Numeric:
        highest, scales = _scaled(panels.row, panels.top, count)
        totals = np.bincount(panels.row, scales * panels.size, count)[panels.row]
        rough = scales * panels.error > _ACCURACY[self._several] * totals
        # Splitting cannot remove the noise of floats, which shows at a narrow peak far from 0.
        rough &= panels.error > _NOISE * (abs(panels.left) + abs(panels.top) * panels.size)
        rough |= panels.hope > highest[panels.row] - _NEGLIGIBLE
        # A row that adds nothing to the whole integral may stay rough.
        np.maximum.at(highest, panels.row, panels.hope)
        room = np.bincount(panels.row, minlength=count) < _MOST_PANELS[self._several]
        rough &= (room & (highest > self._highest - _NEGLIGIBLE))[panels.row]
        return rough & (panels.right - panels.left > 1e-13 * abs(panels.left))

    def _panels_between(
        self, level: int, points: Numeric, offsets: Numeric, rows: Numeric, edges: Numeric
    ) -> _Panels:
        wide = edges[:, :-1] < edges[:, 1:]
        row = np.broadcast_to(rows[:, None], wide.shape)[wide]
        left, right = edges[:, :-1][wide], edges[:, 1:][wide]
        half = (right - left) / 2
        values, slopes = self._axes[level].value(left[:, None] + half[:, None] * (_NODES + 1))
        logs, shares = self._at(level, points[row], values, offsets[row, None] + slopes)
        each, peak = np.arange(len(row)), logs.argmax(axis=1)
        top = logs[each, peak]
        sizes = np.nan_to_num(np.exp(logs - top[:, None]))
        heights = sizes * shares
        error = abs(heights @ _TO_COEFFICIENTS[:, -2:]).sum(axis=1) * half
        beside = logs[each[:, None], (peak[:, None] + [-1, 1]).clip(0, _DEGREE)]
        drop = np.nan_to_num(top[:, None] - beside, posinf=0).max(axis=1)
        hope = np.where(drop > 4, top + drop, -inf)
        return _Panels(row, left, right, top, hope, heights, sizes @ _WEIGHTS * half, error)


def _scaled(rows: Numeric, logs: Numeric, count: int) -> tuple[Numeric, Numeric]:
    """Each row's highest logarithm, and each value as a share of its row's highest."""
    highest = np.full(count, -inf)
    np.maximum.at(highest, rows, logs)
    return highest, np.nan_to_num(np.exp(logs - highest[rows]))
