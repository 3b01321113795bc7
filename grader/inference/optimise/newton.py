"""Newton's method in floats, which are enough at a plain, well-conditioned peak."""

import math

import numpy as np

from grader.inference.optimise.surface import Surface
from grader.inference.tape import Numeric

_MAX_ITERATIONS = 50
_MAX_HALVINGS = 30
# Gains are squared distances from the peak, in standard errors. An iteration squares that again.
_LAST_GAIN = 1e-10
_LOST_IN_ROUNDING = 1e-6
_SHORT_STEP = 0.01
_FRACTION_TO_BOUND = 0.4  # a step that goes further has mostly gone too far
_PROBE = 0.01  # of a standard error


def newton_maximum(surface: Surface, start: Numeric) -> Numeric | None:
    """The peak near the start, if floats find it and it is shaped like a parabola."""
    if surface.has_kinks or not len(start):
        return None
    x = surface.shared_out(start) if surface.objective.totals else start
    value, gradient, hessian = surface.local_shape(x)
    for _ in range(_MAX_ITERATIONS):
        step, inverse = newton_step(gradient, hessian)
        gain = gradient.dot(step)
        if not math.isfinite(gain):
            return None
        if gain < _LAST_GAIN:
            is_plain = inverse is not None and _is_parabolic(surface, x, value, inverse)
            return x + step if is_plain else None
        before, lower = x, value
        if gain > _SHORT_STEP:
            step = step / max(1, surface.fraction_to_bound(x, step) / _FRACTION_TO_BOUND)
        for _ in range(_MAX_HALVINGS):
            x = before + step
            value, gradient, hessian = surface.local_shape(x)
            if value > lower or gain < _LOST_IN_ROUNDING:
                break
            step = step / 2
        else:
            return None
    return None


def newton_step(gradient: Numeric, hessian: Numeric) -> tuple[Numeric, Numeric | None]:
    """A step uphill, and the inverse of minus the Hessian if the surface curves down every way."""
    try:
        root = np.linalg.inv(np.linalg.cholesky(-hessian))
    except np.linalg.LinAlgError:
        return ascent_step(hessian, gradient)[0], None
    inverse = root.T.dot(root)
    return inverse.dot(gradient), inverse


def _is_parabolic(surface: Surface, x: Numeric, top: float, inverse: Numeric) -> bool:
    """Whether the value falls as it should along the ridge of each coordinate."""
    steps = _PROBE * (inverse / np.sqrt(inverse.diagonal())).T
    falls = top - surface.float_values(np.concatenate([x + steps, x - steps]))
    return all(0.8 < fall / (_PROBE**2 / 2) < 1.25 for fall in falls.tolist())


def ascent_step(hessian: Numeric, gradient: Numeric) -> tuple[Numeric, bool]:
    """Newton's step, turned uphill where the surface curves the wrong way, and whether it was not.

    Gaussian elimination by hand, since NumPy's does not take balls.
    """
    rows = np.concatenate([-hessian, gradient[:, None]], axis=1)
    size = len(gradient)
    definite = True
    for k in range(size):
        if not rows[k, k] > 0:
            definite = False
            rows[k, k] = abs(rows[k, k]) + abs(rows[k, k + 1 : size]).sum()
        rows[k] = rows[k] / rows[k, k]
        if k + 1 < size:
            rows[k + 1 :] -= rows[k + 1 :, k, None] * rows[k]
    for k in reversed(range(1, size)):
        rows[:k, size] -= rows[:k, k] * rows[k, size]
    return rows[:, size], definite
