"""Plots of the likelihood, and of prior and posterior, around an estimate."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from grader.exercise.passage import Plot, Series
from grader.inference.fitting import Fit
from grader.inference.model import Data, Method, Model
from grader.inference.objective import Objective
from grader.inference.tape import Numeric
from grader.notation.figures import show_number, to_float
from grader.notation.printing import unicode_text

_MAX_PLOTS = 4
_POINTS = 61
# A plot reaches to where the logarithm has fallen by this much.
_DEPTH = 5

# Distances tried from the estimate, as fractions of its size.
_STEPS = 1.3 ** np.arange(-135.0, 40.0)
_USUAL_STEPS = 1.3 ** np.arange(-20.0, 10.0)
_EVENLY = np.linspace(0, 1, _POINTS)[:-1]


@lru_cache(maxsize=64)
def _prior_alone(model: Model) -> Model:
    return replace(model, likelihood=())


def parameter_plots(model: Model, method: Method, data: Data, found: Fit) -> list[Plot]:
    """One for each scalar parameter, with the others held at their estimates."""
    main = found.objective or Objective(model, method, data)
    objectives = {"likelihood": main}
    if method is Method.MAP:
        objectives["likelihood"] = Objective(model, Method.MLE, data)
        objectives["prior"] = Objective(_prior_alone(model), method, data)
        objectives["posterior"] = main
    point = np.array([to_float(x) for x in main.point(found.maxima[0])])
    scalars = [k for k, name in enumerate(main.names) if name not in model.lengths]
    with np.errstate(all="ignore"):
        return [plot for k in scalars[:_MAX_PLOTS] for plot in _plot(objectives, main, point, k)]


def _heights(objective: Objective, point: Numeric, k: int, grid: Numeric) -> Numeric:
    points = point[None].repeat(len(grid), axis=0)
    points[:, k] = grid
    return objective.rough_values(points)


def _reaches(main: Objective, point: Numeric, k: int) -> list[float]:
    """How far to the left and to the right of the estimate the curve has all but vanished."""
    size = abs(point[k]) or 1.0
    for shares in (_USUAL_STEPS, _STEPS):
        steps = size * shares
        heights = _heights(main, point, k, point[k] + np.concatenate([[0], -steps, steps]))
        sides = (heights[1:] < heights[0] - _DEPTH).reshape(2, -1)
        if sides.argmax(axis=1).all():
            break
    return [float(steps[low.argmax()] if low.any() else size) for low in sides]


def _grid(main: Objective, point: Numeric, k: int) -> Numeric:
    if k in main.options:
        return np.unique([to_float(value) for value in main.options[k]])
    top, low, high = point[k], *(bounds[k] for bounds in main.rough_bounds)
    left, right = _reaches(main, point, k)
    if left + right > (high - low) / 4:
        first, last = low, high
    else:
        # A little beyond a bound that the estimate lies on shows the drop to zero.
        first = top - right / 5 if top == low != 0 else max(top - left, low)
        last = top + left / 5 if top == high else min(top + right, high)
    beside = [np.nextafter(top, end) for end in (first, last) if top in (low, high)]
    grid = [*(first + (last - first) * _EVENLY).tolist(), last, top, *beside]
    return np.array(sorted(set(np.round(grid) if k in main.whole else grid)))


def _plot(
    objectives: dict[str, Objective], main: Objective, point: Numeric, k: int
) -> Iterator[Plot]:
    grid = _grid(main, point, k)
    series = []
    for label, objective in objectives.items():
        heights = _heights(objective, point, k, grid)
        drawn = heights < np.inf
        if np.isfinite(heights).any():
            shares = np.exp(heights[drawn] - heights[drawn].max())
            xs, ys = tuple(grid[drawn].tolist()), tuple(shares.tolist())
            series.append(
                Series(
                    "points" if k in (*main.whole, *main.options) else "line", xs, ys, label=label
                )
            )
    if len(grid) < 2 or not series:
        return
    name = unicode_text(main.form.unknowns[k])
    held = ", with the other parameters at their estimates" * (len(point) > 1)
    yield Plot(
        (*series, Series("rule", (float(point[k]),), label=main.method.upper())),
        x_label=name,
        y_label="share of its peak" if len(series) > 1 else "relative likelihood",
        description=(
            f"The {main.title} is highest at {name} = {show_number(float(point[k]))}{held}."
        ),
    )
