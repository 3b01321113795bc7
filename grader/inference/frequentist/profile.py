"""Profile-likelihood intervals: the values at which the deviance is within a critical value."""

from collections.abc import Callable
from functools import cache
from math import sqrt

import numpy as np

from grader.inference.estimation.fitting import Fit
from grader.inference.expectation.quadrature import float_of
from grader.inference.frequentist.wald import OTHER_DATA_FIX, Curvature, curvature
from grader.inference.model.model import NoEstimate
from grader.inference.optimise.newton import newton_maximum
from grader.inference.optimise.objective import Objective
from grader.inference.optimise.surface import Surface
from grader.inference.tape import Numeric
from grader.notation.edit import nodes
from grader.notation.figures import to_exact, to_float
from grader.notation.print.text import plain
from grader.notation.problems import NoValueError
from grader.notation.tree import Node

_DOUBLINGS = 40
_STAGES = 6
_IMAGE_POINTS = 16


def profile_interval(fit: Fit, of: Node, critical: float) -> tuple[float, float]:
    """`of` is one number: a parameter, an entry of one, or a formula in them."""
    objective = fit.objective
    if objective is None or fit.problem:
        raise NoEstimate(fit.problem or "")
    unknowns = objective.form.unknowns
    used = [k for k, unknown in enumerate(unknowns) if unknown in nodes(of)]
    with np.errstate(all="ignore"):
        if len(used) != 1:
            peak = curvature(fit)
            return _extreme(peak, of, -1, critical), _extreme(peak, of, 1, critical)
        low, high = (_end(fit, objective, used[0], side, critical) for side in (-1, 1))
    if of == unknowns[used[0]]:
        return low, high
    # The interval for a function of a parameter is the image of the parameter's own.
    point, image = list(objective.point(fit.maxima[0])), []
    for x in np.linspace(low, high, _IMAGE_POINTS):
        point[used[0]] = to_exact(x)
        image.append(float_of(of, {**objective.values, **objective.named(tuple(point))}))
    if image not in (sorted(image), sorted(image, reverse=True)):
        raise NoEstimate(f"{plain(of)} turns back within the parameter's interval.", OTHER_DATA_FIX)
    return min(image), max(image)


def _end(fit: Fit, objective: Objective, k: int, side: int, critical: float) -> float:
    from scipy.optimize import brentq

    top = np.array([*map(to_float, objective.point(fit.maxima[0]))])
    # With others to estimate, one of them on an edge would change the deviance's distribution.
    peak = curvature(fit) if len(top) > 1 or not fit.on_boundary else None
    error = peak.standard_error(objective.form.unknowns[k]) if peak else 1e-3 * (abs(top[k]) or 1)
    step = 1.1 * sqrt(critical) * error  # a little past the end of the Wald interval
    highest, profile = objective.float_value(top), _profile(objective, k, top)

    @cache
    def excess(x: float) -> float:
        """The root of the deviance is nearly a straight line, which is quick to solve."""
        deviance = 0 if x == top[k] else 2 * (highest - profile(x))
        return sqrt(np.clip(deviance, 0, 1e6)) - sqrt(critical)

    bound = objective.float_bounds[side > 0][k]
    inner = top[k]
    for _ in range(_DOUBLINGS):
        outer = inner + side * step
        if side * (outer - bound) >= 0:
            outer = (inner + bound) / 2
        else:
            step *= 1.5
        if inner == bound or np.isclose(outer, bound, rtol=0, atol=1e-9 * abs(top[k] - bound)):
            return float(bound)
        if excess(outer) > 0:
            return float(brentq(excess, inner, outer, xtol=1e-10 * abs(outer - inner)))
        inner = outer
    raise NoEstimate(
        "The profile likelihood never falls far enough to end the interval.", OTHER_DATA_FIX
    )


def _profile(objective: Objective, k: int, top: Numeric) -> Callable[[float], float]:
    """The highest log-likelihood with coordinate k held. Each search starts from the nearest."""
    found = {float(top[k]): top}

    def profile(x: float) -> float:
        from grader.inference.optimise.maximum import maximise

        if len(top) == 1:
            return objective.float_value(np.array([x]))
        held = objective.holding({k: to_exact(x)})
        surface = Surface(held)
        free = found[min(found, key=lambda other: abs(other - x))][surface.free]
        if not len(free) or (free := newton_maximum(surface, free)) is not None:
            found[x] = surface.point(free)
        else:
            try:
                found[x] = np.array([*map(to_float, maximise(held)[0])])
            except NoEstimate:
                cause = "The profile likelihood has no maximum near its end."
                raise NoEstimate(cause, OTHER_DATA_FIX) from None
        return objective.float_value(found[x])

    return profile


def _extreme(peak: Curvature, of: Node, side: int, critical: float) -> float:
    """The most, or least, of a formula within the contour: where their gradients are in line."""
    from scipy.optimize import root

    scale = np.linalg.cholesky(peak.covariance)
    error = peak.standard_error(of)

    def conditions(unknowns: Numeric, radius: float) -> Numeric:
        free = peak.peak + scale @ unknowns[:-1]
        value, gradient, _ = peak.surface.local_shape(free)
        try:
            towards = peak.gradient(of, free) / error if np.isfinite(value) else np.nan
        except NoValueError:
            towards = np.nan
        balance = scale.T @ (gradient + unknowns[-1] * towards)
        return np.nan_to_num(
            np.append(balance, peak.log_likelihood - value - radius**2 / 2), nan=1e6
        )

    # In stages from the peak, where the answer is the Wald interval's.
    unknowns = side * np.append(scale.T @ peak.gradient(of, peak.peak) / error, 1)
    before = 1.0
    for radius in np.sqrt(critical) * np.arange(1, _STAGES + 1) / _STAGES:
        found = root(conditions, unknowns * radius / before, args=(radius,), tol=1e-11)
        if not abs(found.fun).max() < 1e-7 or side * found.x[-1] <= 0:
            cause = f"The profile interval of {plain(of)} has no end that was found."
            raise NoEstimate(cause, OTHER_DATA_FIX)
        unknowns, before = found.x, radius
    return float_of(of, peak.values_at(peak.peak + scale @ unknowns[:-1]))
