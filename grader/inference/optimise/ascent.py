"""Ascents of a surface from many starts at once, in coordinates that have no bounds."""

import math

import numpy as np

from grader.inference.optimise.surface import Surface
from grader.inference.optimise.trust_region import minimise
from grader.inference.tape import Numeric


def unbounded(
    surface: Surface, x: Numeric, widths: Numeric, u: Numeric
) -> tuple[Numeric, Numeric, Numeric]:
    """Each row of x moved by u, and its first two derivatives with respect to u.

    A step is in the logit between two bounds, in the logarithm from one, and otherwise in widths.
    """
    moved, first, second = x + widths * u, widths + 0 * u, np.zeros_like(u)
    lows, highs = (bounds[surface.free].tolist() for bounds in surface.objective.float_bounds)
    for k, (low, high) in enumerate(zip(lows, highs, strict=True)):
        if math.isfinite(span := high - low):
            share = 1 / (1 + (high - x[:, k]) / (x[:, k] - low) * np.exp(-u[:, k]))
            moved[:, k], first[:, k] = low + span * share, span * share * (1 - share)
            second[:, k] = first[:, k] * (1 - 2 * share)
        elif math.isfinite(edge := low if math.isfinite(low) else high):
            gap = (x[:, k] - edge) * np.exp(u[:, k])
            moved[:, k], first[:, k], second[:, k] = edge + gap, gap, gap
    return moved, first, second


def ascend(
    surface: Surface, xs: Numeric, widths: Numeric, barrier: float, pull: float, flat: float
) -> Numeric:
    """Where each slope falls below `flat`. A `pull` towards the start keeps it off plateaus."""
    if len(batches := surface.objective.batches(len(xs))) > 1:
        return np.vstack([ascend(surface, xs[k], widths[k], barrier, pull, flat) for k in batches])
    kinks, identity = surface.kink_widths(xs, widths), np.eye(xs.shape[1])

    def cost(which: Numeric, u: Numeric) -> tuple[Numeric, Numeric, Numeric]:
        x, first, second = unbounded(surface, xs[which], widths[which], u)
        value, gradient, hessian = surface.shapes(x, barrier, kinks[which])
        diagonal = (pull - gradient * second)[:, None] * identity
        return (
            pull / 2 * (u * u).sum(axis=1) - value,
            pull * u - gradient * first,
            diagonal - hessian * (first[:, None] * first[:, :, None]),
        )

    ends = minimise(cost, len(xs), len(identity), flat)
    return unbounded(surface, xs, widths, ends)[0]


def peak_widths(surface: Surface, rows: Numeric, values: Numeric) -> Numeric:
    """For each point and coordinate, about how far it moves before the value has fallen by 1.

    They are found all at once, by halving the range of exponents.
    """
    floors, axes = values - 1 - 1e-13 * abs(values), np.eye(rows.shape[1])
    least, most = np.full(rows.shape, -256), np.full(rows.shape, 256)
    while (unsettled := most - least > 1).any():
        (row, k), low, high = unsettled.nonzero(), least[unsettled], most[unsettled]
        # Steps near 1 come first. Far out, floats cancel to noise that may look high.
        middle = np.clip((low + high) // 2, np.minimum(2 * high - 4, 0), np.maximum(2 * low + 4, 0))
        steps = axes[k] * 2.0 ** middle[:, None]
        found = surface.float_values(np.vstack([rows[row] + steps, rows[row] - steps]))
        within = found.reshape(2, -1).max(axis=0) > floors[row]
        least[unsettled] = np.where(within, middle, low)
        most[unsettled] = np.where(within, high, middle)
    widths = np.where(least < 255, 2.0**least, np.maximum(abs(rows), 1.0))
    return np.maximum(widths, np.spacing(abs(rows)))
