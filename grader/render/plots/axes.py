"""The ranges and ticks of a plot, the same in every output."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from grader.document.passage import Plot, Series
from grader.notation.figures import show_to_place

BAR_WIDTH = 0.8  # of the least gap between bars
_MARGIN = 0.05
_LARGEST = 1e300  # beyond it, the width of a range overflows

Numbers = TypeVar("Numbers", float, NDArray[np.float64])


@dataclass(frozen=True, slots=True)
class Axis:
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...]

    def position(self, value: Numbers) -> Numbers:
        """From 0 at the low end to 1 at the high end."""
        return (value - self.low) / (self.high - self.low)

    def place(self, value: Numbers, start: float, end: float) -> Numbers:
        """Where the value falls when the axis runs from `start` to `end`."""
        return start + self.position(value) * (end - start)


def drawable(series: Series) -> list[Sequence[float]]:
    """The columns x, y and upper, as far as the series has them, without what cannot be drawn."""
    columns: list[Sequence[float]] = [x for x in (series.x, series.y, series.upper) if x]
    if all(map(_is_drawable, columns)):
        return columns
    return list(zip(*filter(_is_drawable, zip(*columns, strict=True)), strict=True))


def samples(series: Series) -> list[tuple[float, ...]]:
    return list(zip(*drawable(series), strict=True))


def _is_drawable(values: Sequence[float]) -> bool:
    return math.hypot(*values) < _LARGEST


def bar_width(series: Series) -> float:
    xs = sorted(set(series.x))
    return BAR_WIDTH * min((b - a for a, b in pairwise(xs)), default=1)


def shared_axes(plots: Sequence[Plot]) -> list[tuple[Axis, Axis]]:
    """Each plot's axes. Plots of the same quantities get the same, so that the eye can compare."""
    groups: dict[object, list[Plot]] = {}
    for plot in plots:
        groups.setdefault(_quantities(plot), []).append(plot)
    axes = {quantities: _axes(group) for quantities, group in groups.items()}
    return [axes[_quantities(plot)] for plot in plots]


def _quantities(plot: Plot) -> object:
    return plot.x_label, plot.y_label, plot.categories


def _axes(plots: Sequence[Plot]) -> tuple[Axis, Axis]:
    xs: list[float] = []
    ys: list[float] = []
    layers = [series for plot in plots for series in plot.series]
    for series in layers:
        xs += series.x
        ys += series.y + series.upper
        if series.style == "bars" and series.x:
            xs += (min(series.x) - bar_width(series) / 2, max(series.x) + bar_width(series) / 2)
            ys.append(0)
    is_discrete = any(series.style == "bars" for series in layers) and all(
        float(x).is_integer() for series in layers if series.style == "bars" for x in series.x
    )
    x_axis = _axis(xs, whole=is_discrete)
    if plots[0].categories:
        x_axis = Axis(x_axis.low, x_axis.high, tuple(enumerate(plots[0].categories)))
    is_counted = bool(layers) and all(map(float.is_integer, map(float, ys)))
    return x_axis, _axis(ys, whole=is_counted)


def _axis(values: Sequence[float], *, whole: bool) -> Axis:
    if not _is_drawable(values):
        values = [value for value in values if _is_drawable((value,))]
    low, high = min(values, default=0), max(values, default=1)
    if high - low <= max(1e-12 * abs(high), 1e-290):
        spread = abs(high) / 2 if abs(high) > 1e-280 else 1
        low, high = low - spread, high + spread
    # Counts and densities stand on the axis.
    low = 0 if 0 <= low < (high - low) * _MARGIN else low
    margin = (high - low) * _MARGIN
    low, high = low and low - margin, high + margin
    least_step = max((high - low) / 7, 1 if whole else 0)
    power = math.floor(math.log10(least_step))
    multiple = next(m for m in (1, 2, 5, 10) if m * 10.0**power >= least_step)
    step = multiple * 10.0**power
    counts = range(math.ceil(low / step), math.floor(high / step) + 1)
    return Axis(low, high, _ticks(counts, step, power + (multiple == 10)))


# Ranges differ from student to student, but the round numbers in them seldom do.
@lru_cache(maxsize=1024)
def _ticks(counts: range, step: float, last_place: int) -> tuple[tuple[float, str], ...]:
    values = (count * step for count in counts)
    return tuple((value, show_to_place(value, last_place).replace("-", "−")) for value in values)
