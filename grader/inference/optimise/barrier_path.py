"""Newton's method in floats at a peak with kinks, as in least absolute deviations or the lasso.

Each kink is rounded off, less and less. Where the maximum is unique, the peaks of the rounded
surfaces end on a straight line, which is extended to a barrier parameter of 0.
"""

import math

import numpy as np

from grader.inference.model.formulas import is_linear
from grader.inference.model.model import Model, cached_on_model
from grader.inference.optimise.ascent import peak_widths
from grader.inference.optimise.newton import newton_maximum, newton_step
from grader.inference.optimise.surface import Surface
from grader.inference.symbolic.algebra import depends
from grader.inference.tape import Numeric
from grader.notation.edit import children, nodes
from grader.notation.tree import Call, Node, Reduction

_BARRIERS = (0.3, 0.03, 3e-3, 1e-4, 1e-6, 1e-8, 1e-10)
_MAX_ITERATIONS = 30
_STEP_SIZES = 2.0 ** np.arange(3, -14, -1)[:, None]
# These three are in units of the peak's width.
_SETTLED = 1e-6  # the change in the limit at the last barrier, after which it is far smaller
_LEAST_CURVATURE = 1e-4
_DECIMALS = 9  # that are not noise


def has_plain_kinks(surface: Surface) -> bool:
    """Whether it has kinks, and all are terms `abs(u)` with u linear, which make no false peak."""
    model, form = surface.objective.model, surface.objective.form
    return surface.has_kinks and not form.joint and _are_plain(model, form.log)


@cached_on_model
def _are_plain(model: Model, tree: Node) -> bool:
    def kinks(part: Node) -> list[Node]:
        calls = (node for node in nodes(part) if isinstance(node, Call | Reduction))
        return [x for x in calls if x.function in ("abs", "min", "max") and depends(x, model.names)]

    match tree:
        case Call("abs", (u,)):
            return not kinks(u) and is_linear(model, u)
        case Call("+" | "-" | "neg") | Reduction("sum"):
            return all(_are_plain(model, child) for child in children(tree))
        case Call("*", factors) if len(kinked := [*filter(kinks, factors)]) == 1:
            return _are_plain(model, kinked[0])
        case Call("/", (top, bottom)) if not kinks(bottom):
            return _are_plain(model, top)
    return not kinks(tree)


def nearest_maximum(surface: Surface, start: Numeric) -> Numeric | None:
    """The peak near the start, with kinks or without, if it is unique and not on a bound."""
    if not has_plain_kinks(surface):
        return newton_maximum(surface, start)
    (widths,) = peak_widths(surface, start[None], surface.float_values(start[None]))
    surface.fit_kinks(start, widths)
    x, limits, last = start, [start], 1.0
    hessians: list[Numeric] = []
    for barrier in _BARRIERS:
        ahead = limits[-1] + (x - limits[-1]) * barrier / last
        if (found := _peak(surface, ahead, barrier)) is None:
            return None
        peak, hessian = found
        limits.append(peak + (peak - x) * barrier / (last - barrier) if hessians else peak)
        hessians.append(hessian)
        x, last = peak, barrier
    # Along a ridge, the only curvature is the barrier's own, which fades with it.
    # The last Hessian is too steep across the kinks for floats to show that.
    earlier, least = np.linalg.eigvalsh(-np.array(hessians[-3:-1]) * np.outer(widths, widths))[:, 0]
    is_unique = least > max(earlier / 2, _LEAST_CURVATURE)
    is_settled = abs((limits[-1] - limits[-2]) / widths).max() < _SETTLED
    is_inside = surface.fraction_to_bound(x, limits[-1] - x) < 0.5
    return _without_noise(limits[-1], widths) if is_unique and is_settled and is_inside else None


def _peak(surface: Surface, x: Numeric, barrier: float) -> tuple[Numeric, Numeric] | None:
    """That of the rounded surface, with the Hessian there."""
    for _ in range(_MAX_ITERATIONS):
        gradient, hessian = surface.slopes(x, barrier)
        step, inverse = newton_step(gradient, hessian)
        gain = gradient.dot(step) / barrier
        if not math.isfinite(gain):
            return None
        if inverse is not None and gain < (0.1 if barrier > 1e-2 else 1e-5):
            return x + step, hessian
        if inverse is None or gain > 0.05:
            values = surface.values(x + _STEP_SIZES * step, barrier)
            step = step * _STEP_SIZES[np.fmax(values, -np.inf).argmax()]
        x = x + step
    return None


def _without_noise(x: Numeric, widths: Numeric) -> Numeric:
    """So that a coefficient that the lasso drops is 0, and not 1e-17."""
    decimals = _DECIMALS - np.floor(np.log10(widths)).astype(int)
    return np.array([*map(round, x.tolist(), decimals.tolist())])
