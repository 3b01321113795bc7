"""Powell's dogleg method, from many starts at once.

On a student's few observations an array of starts costs little more than one. SciPy's method takes
only one, and spends longer on its own bookkeeping than on the cost.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from grader.inference.tape import Numeric

# Takes the numbers of some starts and a point for each. Gives values, gradients and Hessians.
Cost: TypeAlias = Callable[[Numeric, Numeric], tuple[Numeric, Numeric, Numeric]]

_MAX_ITERATIONS = 80
_MAX_RADIUS = 1e12
_HUGE = 1e150  # beyond which a square overflows
# Shares of the predicted fall: below which the region shrinks, a step is refused, or above which
# the region grows.
_POOR, _REFUSED, _GOOD = 0.25, 0.15, 0.75


def minimise(cost: Cost, count: int, size: int, flat: float) -> Numeric:
    """Where each descent from the origin ends, as rows. It stops at a slope less than `flat`."""
    points, radii, going = np.zeros((count, size)), np.ones(count), np.arange(count)
    values, gradients, hessians = _usable(*cost(going, points))
    for _ in range(_MAX_ITERATIONS):
        steps, falls = _dogleg(gradients[going], hessians[going], radii[going])
        moves = (_length(gradients[going]) >= flat) & (values[going] - falls < values[going])
        going, steps, falls = going[moves], steps[moves], falls[moves]
        if not len(going):
            break
        there = _usable(*cost(going, points[going] + steps))
        shares, lengths = (values[going] - there[0]) / falls, _length(steps)
        grown = np.clip(np.where(shares > _GOOD, 2 * lengths, 0), radii[going], _MAX_RADIUS)
        radii[going] = np.where(shares < _POOR, lengths / 4, grown)
        taken = going[accepted := shares > _REFUSED]
        points[taken] += steps[accepted]
        values[taken], gradients[taken], hessians[taken] = (part[accepted] for part in there)
    return points


def _usable(
    values: Numeric, gradients: Numeric, hessians: Numeric
) -> tuple[Numeric, Numeric, Numeric]:
    """A point where anything is undefined or huge costs infinitely much, and leads nowhere."""
    largest = np.maximum(abs(gradients).max(axis=1), abs(hessians).max(axis=(1, 2)))
    unusable = ~(np.maximum(abs(values), largest) < _HUGE)
    values[unusable], gradients[unusable], hessians[unusable] = np.inf, 0, 0
    return values, gradients, hessians


@np.errstate(all="ignore")  # What is no number, as where the slope is 0, is a step never taken.
def _dogleg(gradients: Numeric, hessians: Numeric, radii: Numeric) -> tuple[Numeric, Numeric]:
    """Each step, and the fall that it predicts. They are found along the Hessian's own axes."""
    curvatures, axes = np.linalg.eigh(hessians)
    # Every curvature is made positive, so that a step leads away from a saddle.
    curvatures = abs(curvatures)
    curvatures = np.maximum(curvatures, 1e-14 * curvatures.max(axis=1, keepdims=True) + 1e-100)
    downhill = -(gradients[:, None] @ axes)[:, 0]
    steps = downhill / curvatures
    if (too_far := ~(_length(steps) < radii)).any():
        # Straight downhill to the lowest point that way, then towards Newton's, as far as the edge.
        slopes = _length(downhill)
        direction = downhill / slopes[:, None]
        reach = np.minimum(slopes / _dot(direction**2, curvatures), radii)
        corner = direction * reach[:, None]
        onward = steps - corner
        onward /= np.maximum(abs(onward).max(axis=1, keepdims=True), 1e-300)
        along, room = _dot(corner, onward), radii**2 - reach**2
        further = room / (along + np.sqrt(along**2 + room * _dot(onward, onward)))
        edge = corner + np.where(room > 0, further, 0)[:, None] * onward
        steps = np.where(too_far[:, None], edge, steps)
    return (axes @ steps[:, :, None])[:, :, 0], _dot(steps, downhill - curvatures * steps / 2)


def _dot(first: Numeric, second: Numeric) -> Numeric:
    return (first * second).sum(axis=1)


def _length(rows: Numeric) -> Numeric:
    return np.sqrt(_dot(rows, rows))
