"""A trust-region Newton method, from many starts at once.

On a student's few observations an array of starts costs little more than one. SciPy's methods take
only one, and spend longer on their own bookkeeping than on the cost.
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
        steps, lengths, falls = _steps(gradients[going], hessians[going], radii[going])
        is_steep = abs(gradients[going]).max(axis=1) >= flat
        moves = is_steep & (values[going] - falls < values[going])
        going, steps, lengths, falls = going[moves], steps[moves], lengths[moves], falls[moves]
        if not len(going):
            break
        there = _usable(*cost(going, points[going] + steps))
        shares = (values[going] - there[0]) / falls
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


def _steps(
    gradients: Numeric, hessians: Numeric, radii: Numeric
) -> tuple[Numeric, Numeric, Numeric]:
    """Each step, its length, and the fall that it predicts.

    It is Newton's, damped as Levenberg's is until it is within the radius along each of the
    Hessian's axes. That follows a narrow valley, as beside a kink, without crossing to and fro.
    """
    curvatures, axes = np.linalg.eigh(hessians)
    # Every curvature is made positive, so that a step leads away from a saddle.
    curvatures = abs(curvatures)
    curvatures = np.maximum(curvatures, 1e-14 * curvatures.max(axis=1, keepdims=True) + 1e-100)
    downhill = -(gradients[:, None] @ axes)[:, 0]
    damping = (abs(downhill) / radii[:, None] - curvatures).max(axis=1, initial=0, keepdims=True)
    steps = downhill / (curvatures + damping)
    falls = (steps * (downhill - curvatures * steps / 2)).sum(axis=1)
    return (axes @ steps[:, :, None])[:, :, 0], abs(steps).max(axis=1), falls
