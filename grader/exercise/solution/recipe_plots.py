"""Plots of the likelihood, and of prior and posterior, around an estimate."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf, nextafter

import numpy as np

from grader.document.passage import Plot, Series
from grader.inference.estimation.fitting import Fitter
from grader.inference.model.model import Data, Method, Model, cached_on_model
from grader.inference.optimise.objective import Objective
from grader.inference.tape import Numeric
from grader.notation.figures import show_number, to_float
from grader.notation.print.text import unicode_text

_MAX_PLOTS = 4
_POINTS = 61
# A plot reaches to where the logarithm has fallen by this much.
_LOG_DROP = 5

# Distances tried from the estimate, as fractions of its size: the usual ones, and then all.
_DISTANCES = [1.3 ** np.arange(-20.0, 10.0), 1.3 ** np.arange(-135.0, 40.0)]
_OFFSETS = [np.concatenate([[0], -distances, distances]) for distances in _DISTANCES]
_EVENLY = np.linspace(0, 1, _POINTS)[:-1]


@cached_on_model
def _prior_alone(model: Model) -> Model:
    return replace(model, likelihood=())


def parameter_plots(main: Objective, maximum: Data, fitter: Fitter) -> list[Plot]:
    """One for each scalar parameter, with the others held at their estimates."""
    model = main.model
    scalars = [k for k, name in enumerate(main.names) if name not in model.lengths]
    if not scalars:
        return []
    objectives = {"likelihood": fitter.objective(model, Method.MLE)}
    if main.method is Method.MAP:
        objectives["prior"] = fitter.objective(_prior_alone(model), Method.MAP)
        objectives["posterior"] = main
    point = [to_float(x) for x in main.point(maximum)]
    with np.errstate(all="ignore"):
        return [plot for k in scalars[:_MAX_PLOTS] for plot in _plot(objectives, main, point, k)]


def _half_widths(main: Objective, point: list[float], k: int) -> list[float]:
    """How far to the left and to the right of the estimate the curve has all but vanished."""
    size = abs(point[k]) or 1.0
    for distances, offsets in zip(_DISTANCES, _OFFSETS, strict=True):
        logs = main.float_slice(point, k, point[k] + size * offsets)
        low = (logs < logs[0] - _LOG_DROP).tolist()
        sides = low[1 : 1 + len(distances)], low[1 + len(distances) :]
        if all(True in side and not side[0] for side in sides):
            break
    return [size * distances.item(side.index(True)) if True in side else size for side in sides]


def _grid(main: Objective, point: list[float], k: int) -> Numeric:
    if k in main.options:
        return np.unique([to_float(value) for value in main.options[k]])
    estimate, low, high = point[k], *(bounds.item(k) for bounds in main.float_bounds)
    left, right = _half_widths(main, point, k)
    if left + right > (high - low) / 4:
        first, last = low, high
    else:
        # A little beyond a bound that the estimate lies on shows the drop to zero.
        first = estimate - right / 5 if estimate == low != 0 else max(estimate - left, low)
        last = estimate + left / 5 if estimate == high else min(estimate + right, high)
    beside = [nextafter(estimate, end) for end in (first, last) if estimate in (low, high)]
    grid = np.concatenate([first + (last - first) * _EVENLY, [last, estimate, *beside]])
    if k in main.whole:
        return np.array(sorted(set(grid.round().tolist())))
    grid.sort()
    return grid


def _curve(logs: Numeric, grid: Numeric) -> tuple[tuple[float, ...], tuple[float, ...]] | None:
    """The values as shares of their maximum, without any that are infinite."""
    if (peak := logs[logs.argmax()]) == inf:
        grid, logs = grid[logs < inf], logs[logs < inf]
        peak = logs.max(initial=-inf)
    return (tuple(grid.tolist()), tuple(np.exp(logs - peak).tolist())) if peak > -inf else None


def _plot(
    objectives: dict[str, Objective], main: Objective, point: list[float], k: int
) -> Iterator[Plot]:
    grid = _grid(main, point, k)
    is_discrete = k in main.whole or k in main.options
    series = [
        Series("points" if is_discrete else "line", *curve, label=label)
        for label, objective in objectives.items()
        if (curve := _curve(objective.float_slice(point, k, grid), grid))
    ]
    if grid[0] == grid[-1] or not series:
        return
    name = unicode_text(main.form.unknowns[k])
    held = ", with the other parameters at their estimates" * (len(point) > 1)
    yield Plot(
        (*series, Series("rule", (point[k],), label=main.method.upper())),
        x_label=name,
        y_label="relative height" if len(series) > 1 else "relative likelihood",
        description=f"The {main.title} is highest at {name} = {show_number(point[k])}{held}.",
    )
