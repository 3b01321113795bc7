"""An observation's law as nodes and weights, for expectations and draws in floats."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from grader.inference.expectation.observation import NoExpectation, Observation, X
from grader.inference.model.model import Data, compiled
from grader.inference.optimise.objective import real
from grader.inference.tape import FLOATS, Numeric, Tape
from grader.notation.figures import to_float
from grader.notation.tree import Node

_NODES = 8000  # even, so that none falls on a kink at the mode
_REACH = 25.0  # the nodes run out to sinh of this, in widths of the peak
_SCAN = np.sinh(np.linspace(-40, 40, 1601))
_ZOOMS = 12
_MOST_OUTCOMES = 1_000_000
_NEGLIGIBLE = 1e-250
_TAIL = 1e-7


@dataclass(frozen=True, slots=True)
class QuadratureRule:
    nodes: Numeric
    weights: Numeric  # they add up to 1
    mass: float  # what they added up to before
    is_exhaustive: bool  # no tail has been cut off
    is_continuous: bool = False

    def mean(self, values: Numeric) -> float:
        terms = np.abs(values * self.weights)
        ends = 0 if self.is_exhaustive else terms[-3:].sum() + self.is_continuous * terms[:3].sum()
        if not ends <= _TAIL * terms.sum() < np.inf:
            raise NoExpectation("An expectation that this needs is not finite.")
        return float((values * self.weights).sum())

    def quantiles(self, shares: Numeric) -> Numeric:
        below = self.weights.cumsum()
        if self.is_continuous:
            return np.interp(shares, below - self.weights / 2, self.nodes)
        return self.nodes[below[:-1].searchsorted(shares)]


def in_floats(trees: Sequence[Node], values: Data) -> Callable[[Numeric], list[Numeric]]:
    """Formulas in `X` as one function of an array."""
    tape = Tape([X])
    slots = [*map(tape.record, trees)]
    run = tape.bind(lambda tree: compiled(tree)(values), FLOATS)

    def evaluate(x: Numeric) -> list[Numeric]:
        with np.errstate(all="ignore"):
            return [np.broadcast_to(found, x.shape) for found in run([x], slots)]

    return evaluate


def float_of(tree: Node, values: Data) -> float:
    return to_float(real(compiled(tree)(values)))


def grid_of(observation: Observation, values: Data) -> QuadratureRule:
    """`values` holds the parameters, and this observation's covariates."""
    density = in_floats([observation.log_density], values)

    def log_density(x: Numeric) -> Numeric:
        return np.nan_to_num(density(x)[0], nan=-np.inf, posinf=-np.inf, neginf=-np.inf)

    low = float_of(observation.low, values) if observation.low else -np.inf
    high = float_of(observation.high, values) if observation.high else np.inf
    with np.errstate(all="ignore"):
        if observation.outcomes:
            nodes = np.array(sorted(float_of(outcome, values) for outcome in observation.outcomes))
            weights = np.exp(log_density(nodes))
        else:
            spread_out = _whole_numbers if observation.is_whole else _continuous
            nodes, weights = spread_out(log_density, low, high)
        kept, mass = weights > _NEGLIGIBLE, float(weights.sum())
    if not 0 < mass < np.inf:
        raise NoExpectation(f"The density of {observation.name} has no finite total here.")
    is_discrete = bool(observation.outcomes) or observation.is_whole
    has_all = is_discrete and bool(observation.outcomes or high < np.inf or not kept[-1])
    return QuadratureRule(nodes[kept], weights[kept] / mass, mass, has_all, not is_discrete)


def expectations(observation: Observation, trees: Sequence[Node], values: Data) -> Numeric:
    """The expectation of each formula in `X`, added up over all the observations."""
    total = np.zeros(len(trees))
    for row in observation.rows(values):
        grid = grid_of(observation, row)
        with np.errstate(all="ignore"):
            total += [grid.mean(found) for found in in_floats(trees, row)(grid.nodes)]
    return total if observation.covariates else total * observation.count(values)


_LogDensity = Callable[[Numeric], Numeric]


def _whole_numbers(log_density: _LogDensity, low: float, high: float) -> tuple[Numeric, Numeric]:
    scan = np.clip(np.round(_SCAN), np.ceil(low), np.floor(high))
    centre, reach = scan[log_density(scan).argmax()], 256
    while True:
        first, last = max(np.ceil(low), centre - reach), min(np.floor(high), centre + reach)
        nodes = np.arange(first, last + 1)
        logs = log_density(nodes)
        cut = [
            logs[k] for k, end in ((0, low), (-1, high)) if len(logs) and abs(nodes[k] - end) >= 1
        ]
        if not cut or max(cut) < logs.max() - 100 or reach > _MOST_OUTCOMES / 4:
            return nodes, np.exp(logs)
        reach *= 4


def _continuous(log_density: _LogDensity, low: float, high: float) -> tuple[Numeric, Numeric]:
    """The trapezoid rule, in a coordinate that has no ends and thins out away from the peak."""

    def place(u: Numeric) -> tuple[Numeric, Numeric]:
        if np.isfinite(low) and np.isfinite(high):
            x = low + (high - low) / (1 + np.exp(-u))
            stretch = np.log(high - low) - np.logaddexp(0, u) - np.logaddexp(0, -u)
        elif np.isfinite(low) or np.isfinite(high):
            x, stretch = low + np.exp(u) if np.isfinite(low) else high - np.exp(-u), u
            stretch = stretch if np.isfinite(low) else -u
        else:
            x, stretch = u, 0
        return x, np.where((x > low) & (x < high), log_density(x) + stretch, -np.inf)

    u = _SCAN
    for _ in range(_ZOOMS):
        logs = place(u)[1]
        near = np.flatnonzero(logs >= logs.max() - 1)
        peak, ends = u[logs.argmax()], u[np.clip([near[0] - 1, near[-1] + 1], 0, len(u) - 1)]
        if len(near) > 50:
            break
        u = np.linspace(ends[0], ends[1], 201)
    t, step = np.linspace(-_REACH, _REACH, _NODES, retstep=True)
    width = (ends[1] - ends[0]) / 4
    x, logs = place(peak + width * np.sinh(t))
    return x, np.exp(logs) * width * np.cosh(t) * step
