"""Plots of the likelihood, and of prior and posterior, around an estimate."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from math import inf, nextafter

import numpy as np

from grader.document.passage import Plot, Series
from grader.inference.model.model import Data, Method, Model
from grader.inference.optimise.objective import Objective
from grader.inference.optimise.tape import Numeric
from grader.notation.figures import show_number, to_float
from grader.notation.print.text import unicode_text

_MAX_PLOTS = 4
_POINTS = 61
# A plot reaches to where the logarithm has fallen by this much.
_DEPTH = 5

# Distances tried from the estimate, as fractions of its size: the usual ones, and then all.
_LADDERS = [1.3 ** np.arange(-20.0, 10.0), 1.3 ** np.arange(-135.0, 40.0)]
_OFFSETS = [np.concatenate([[0], -ladder, ladder]) for ladder in _LADDERS]
_EVENLY = np.linspace(0, 1, _POINTS)[:-1]

_symbol = lru_cache(maxsize=256)(unicode_text)


@lru_cache(maxsize=64)
def _prior_alone(model: Model) -> Model:
    return replace(model, likelihood=())


def parameter_plots(main: Objective, maximum: Data) -> list[Plot]:
    """One for each scalar parameter, with the others held at their estimates."""
    model = main.model
    scalars = [k for k, name in enumerate(main.names) if name not in model.lengths]
    if not scalars:
        return []
    objectives = {"likelihood": main}
    if main.method is Method.MAP:
        objectives["likelihood"] = Objective(model, Method.MLE, main.data)
        objectives["prior"] = Objective(_prior_alone(model), Method.MAP, main.data)
        objectives["posterior"] = main
    point = [to_float(x) for x in main.point(maximum)]
    with np.errstate(all="ignore"):
        return [plot for k in scalars[:_MAX_PLOTS] for plot in _plot(objectives, main, point, k)]


def _reaches(main: Objective, point: list[float], k: int) -> list[float]:
    """How far to the left and to the right of the estimate the curve has all but vanished."""
    size = abs(point[k]) or 1.0
    for ladder, offsets in zip(_LADDERS, _OFFSETS, strict=True):
        heights = main.rough_slice(point, k, point[k] + size * offsets)
        low = (heights < heights[0] - _DEPTH).tolist()
        sides = low[1 : 1 + len(ladder)], low[1 + len(ladder) :]
        if all(True in side and not side[0] for side in sides):
            break
    return [size * ladder.item(side.index(True)) if True in side else size for side in sides]


def _grid(main: Objective, point: list[float], k: int) -> Numeric:
    if k in main.options:
        return np.unique([to_float(value) for value in main.options[k]])
    top, low, high = point[k], *(bounds.item(k) for bounds in main.rough_bounds)
    left, right = _reaches(main, point, k)
    if left + right > (high - low) / 4:
        first, last = low, high
    else:
        # A little beyond a bound that the estimate lies on shows the drop to zero.
        first = top - right / 5 if top == low != 0 else max(top - left, low)
        last = top + left / 5 if top == high else min(top + right, high)
    beside = [nextafter(top, end) for end in (first, last) if top in (low, high)]
    grid = np.concatenate([first + (last - first) * _EVENLY, [last, top, *beside]])
    if k in main.whole:
        return np.array(sorted(set(grid.round().tolist())))
    grid.sort()
    return grid


def _curve(heights: Numeric, grid: Numeric) -> tuple[tuple[float, ...], tuple[float, ...]] | None:
    """The heights as shares of their peak, without any that are infinite."""
    if (peak := heights[heights.argmax()]) == inf:
        grid, heights = grid[heights < inf], heights[heights < inf]
        peak = heights.max(initial=-inf)
    return (tuple(grid.tolist()), tuple(np.exp(heights - peak).tolist())) if peak > -inf else None


def _plot(
    objectives: dict[str, Objective], main: Objective, point: list[float], k: int
) -> Iterator[Plot]:
    grid = _grid(main, point, k)
    is_discrete = k in main.whole or k in main.options
    series = [
        Series("points" if is_discrete else "line", *curve, label=label)
        for label, objective in objectives.items()
        if (curve := _curve(objective.rough_slice(point, k, grid), grid))
    ]
    if grid[0] == grid[-1] or not series:
        return
    name = _symbol(main.form.unknowns[k])
    held = ", with the other parameters at their estimates" * (len(point) > 1)
    yield Plot(
        (*series, Series("rule", (point[k],), label=main.method.upper())),
        x_label=name,
        y_label="share of its peak" if len(series) > 1 else "relative likelihood",
        description=f"The {main.title} is highest at {name} = {show_number(point[k])}{held}.",
    )
