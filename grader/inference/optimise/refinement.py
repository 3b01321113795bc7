"""Refine a maximum by Newton's method in arbitrary precision.

Unlike floats, that tells a maximum from a ridge, and from a slope that only ever flattens.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from flint import arb

from grader.inference.optimise.newton import ascent_step
from grader.inference.optimise.objective import Objective, Point
from grader.inference.optimise.surface import Surface
from grader.inference.tape import BALLS, Numeric
from grader.notation.figures import rational
from grader.notation.precision import precision
from grader.notation.values import Real

_BITS = 768
# Each barrier parameter is the last to the power 1.5: as far as a straight line predicts the path.
_BARRIERS = ("1e-8", "1e-12", "1e-18", "1e-27", "1e-40", "1e-60", "1e-90")
# Fainter than this only for a path that is still moving, as along a very long valley.
_FAINT = arb("1e-59")
# A pull towards the start, which fades with the barrier, gives every problem one optimum.
_PULL = 10_000
_MAX_ITERATIONS = 150
# Distances, as fractions of the peak's width.
_SETTLED = arb("1e-13")
_NEGLIGIBLE = arb("1e-24")
_NUDGE = arb(2) ** -120


# A coordinate that keeps moving, and which way.
Escape: TypeAlias = tuple[int, Literal["rises", "falls"]]


@dataclass(frozen=True, slots=True)
class Optimum:
    """Where a maximisation ends: at one point, at two of many, or never."""

    points: tuple[Point, ...]
    value: arb
    error: tuple[arb, ...] = ()  # how far each coordinate may be from the true maximum
    escape: Escape | None = None  # if it never ends

    def coincides(self, other: "Optimum") -> bool:
        gaps = (
            rational(a) - rational(b) for a, b in zip(self.points[0], other.points[0], strict=True)
        )
        errors = map(arb.__add__, self.error, other.error)
        return bool(self.error and other.error) and not any(
            abs(gap) > error for gap, error in zip(gaps, errors, strict=True)
        )


_middles = np.frompyfunc(arb.mid, 1, 1)


@dataclass(frozen=True, slots=True)
class _End:
    x: Numeric
    moving: Numeric  # how each coordinate was still changing, in widths of the peak
    settled: bool
    flat: bool  # a tilt as faint as the barrier would move it


class _Path:
    """The optima of a surface as its barrier parameter goes to 0."""

    def __init__(self, surface: Surface, anchor: Numeric, scales: Numeric) -> None:
        self._surface = surface
        self._anchor = anchor
        self._scales = scales

    def _value(self, x: Numeric, barrier: arb) -> arb:
        away = (x - self._anchor) / self._scales
        pull = _PULL * barrier * (away @ away) / 2
        value = arb(self._surface.value(x, barrier) - pull)
        # Rounding in the data is the same at every point, and its error bound would hide a gain.
        return value.mid() if value.is_finite() else value

    def _slopes(self, x: Numeric, barrier: arb) -> tuple[Numeric, Numeric]:
        gradient, hessian = self._surface.slopes(x, barrier)
        stiffness = _PULL * barrier / self._scales**2
        pulled = gradient - stiffness * (x - self._anchor), hessian - np.diag(stiffness)
        return _middles(pulled[0]), _middles(pulled[1])

    def _maximise(self, x: Numeric, barrier: arb) -> tuple[Numeric, bool]:
        for _ in range(_MAX_ITERATIONS):
            gradient, hessian = self._slopes(x, barrier)
            step, definite = ascent_step(hessian, gradient)
            gain = gradient @ step
            if not gain.is_finite():
                break
            if definite and gain < barrier**2 / 10_000:
                return _middles(x + step), True
            moved = self._along(x, _middles(step), barrier, near=definite and gain < barrier / 100)
            if moved is None:
                break
            x = moved
        return x, False

    def _along(self, x: Numeric, step: Numeric, barrier: arb, near: bool) -> Numeric | None:
        """A higher point: the step is halved until it gains, or doubled while it does."""
        here = self._value(x, barrier)
        for size in (arb(2) ** -halvings for halvings in range(400)):
            there = self._value(x + size * step, barrier)
            if there.is_finite() and (near or there > here):
                break
        else:
            return None
        while not near and 1 <= size < 10**6:
            further = self._value(x + 2 * size * step, barrier)
            if not (further.is_finite() and further > there):
                break
            size, there = 2 * size, further
        return _middles(x + size * step)

    def follow(self, x: Numeric) -> _End:
        """Maximise at each barrier parameter in turn, from where the last optimum was heading."""
        drift, last = 0 * x, arb(1)
        for barrier in (arb(text).mid() for text in _BARRIERS):
            ahead = _middles(x + drift * (1 - barrier / last))
            start = ahead if self._value(ahead, barrier) > self._value(x, barrier) else x
            x, settled = self._maximise(start, barrier)
            if not settled:
                return _End(x, (x - self._anchor) / self._scales, settled=False, flat=False)
            gradient, hessian = self._slopes(x, barrier)
            harder = self._slopes(x, barrier * (1 - _NUDGE))[0]
            drift = ascent_step(hessian, (harder - gradient) / _NUDGE)[0]
            last = barrier
            if barrier < _FAINT and _largest(drift / self._scales) < _SETTLED:
                break
        tilted = ascent_step(hessian, barrier * _uneven(len(x)) / self._scales)[0] / self._scales
        moving = drift / self._scales
        return _End(
            x, moving, _largest(moving) < _SETTLED, flat=_largest(tilted) > _NEGLIGIBLE**1.5
        )


def _uneven(size: int) -> Numeric:
    """A direction that lies along no ridge but by great chance."""
    return np.array([arb(k + 2).log() * (-1) ** k for k in range(size)])


def _largest(values: Numeric) -> arb:
    return max((abs(x).mid() for x in values), default=arb(0))


def polish(objective: Objective, start: Numeric, widths: Numeric, plain: bool) -> Optimum:
    """The optimum near a point found in floats. `widths` are about the size of the peak there."""
    with precision(_BITS):
        surface = Surface(objective, BALLS)
        x, scales = (
            np.array([arb(float(v)) for v in row], dtype=object) for row in (start, widths)
        )
        if plain:
            for _ in range(3):
                gradient, hessian = surface.slopes(x, arb(0))
                x = _middles(x + ascent_step(hessian, gradient)[0])
            return _optimum(surface, [x], scales)
        surface.fit_kinks(x, scales)
        ends = [_Path(surface, x, scales).follow(x)]
        if ends[0].settled and ends[0].flat:
            # On a ridge, a pull towards another place leads to another point of it.
            ends.append(_Path(surface, x + scales * _uneven(len(x)) / 1000, scales).follow(x))
        for end in ends:
            if not end.settled:
                point = tuple(surface.point(end.x))
                escape = _escape(surface, x, end)
                return Optimum((point,), objective.value(point, anywhere=True), escape=escape)
        # Two paths to one point end no further apart than they were still moving.
        unsure = max(_largest(end.moving) for end in ends) * 10**6 + _NEGLIGIBLE**2
        apart = _largest((ends[0].x - ends[-1].x) / scales) > unsure
        return _optimum(surface, [end.x for end in ends[: 1 + apart]], scales)


def _escape(surface: Surface, start: Numeric, end: _End) -> Escape:
    """A coordinate that is closing in on its lower bound, or else the one that moves fastest."""
    for k, position in enumerate(surface.free):
        low = surface.objective.lows[position]
        if low is not None and end.x[k] - low < _SETTLED * (start[k] - low):
            return position, "falls"
    k = max(range(len(start)), key=lambda k: abs(end.moving[k]).mid())
    return surface.free[k], "rises" if end.moving[k] > 0 else "falls"


def _optimum(surface: Surface, ends: list[Numeric], scales: Numeric) -> Optimum:
    objective = surface.objective
    widths = abs(surface.point(scales) - surface.point(0 * scales))
    points = [surface.point(x) for x in ends]
    value = objective.value(tuple(points[0]), anywhere=True)
    snapped = [
        tuple(map(_snapped, point, widths, objective.lows, objective.highs)) for point in points
    ]
    if objective.value(snapped[0], anywhere=True).is_finite():
        return Optimum(tuple(snapped), value, tuple(widths * _SETTLED * 100))
    # The path leads to a bound at which the objective has no value.
    k = next((k for k, x in enumerate(snapped[0]) if x is not points[0][k]), 0)
    escape: Escape = k, "rises" if snapped[0][k] == objective.highs[k] else "falls"
    return Optimum((tuple(points[0]),), value, escape=escape)


def _snapped(x: arb, width: arb, low: Real | None, high: Real | None) -> Real:
    """A bound or 0, if that is what the value is but for rounding."""
    exact = (value for value in (low, high, 0) if value is not None)
    return next((value for value in exact if not abs(x - value) > _NEGLIGIBLE * width), x)
