"""The objective made smooth, with its gradient and Hessian, for Newton's method to climb.

Each bound and condition adds a logarithmic barrier, and each kink is rounded off, both in
proportion to a `softness`. As that goes to 0, the top of the surface goes to the true maximum,
whether it lies inside, on a boundary or at a kink.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from grader.inference.algebra import (
    HALF,
    TWO,
    ZERO,
    add,
    apply,
    depends,
    divide,
    multiply,
    power,
    rewrite,
    subtract,
)
from grader.inference.calculus import by_absolute_value, differentiate
from grader.inference.objective import Form, Objective
from grader.inference.stable import with_weights
from grader.inference.tape import FLOATS, Arithmetic, Numeric, Tape
from grader.notation.edit import free_indices
from grader.notation.figures import rational
from grader.notation.tree import Call, Name, Node, Reduction

# A space keeps these apart from any name in a spec.
_SOFTNESS = Name("the softness")
# A kink is measured over this fraction of a step, where it is still nearly straight.
_FRACTION = 64


@dataclass(frozen=True, slots=True)
class _Recording:
    tape: Tape
    kinks: tuple[int, ...]  # the slot of each u in abs(u)
    value: int
    gradient: tuple[int, ...]
    hessian: dict[tuple[int, int], int]  # the upper triangle, without zeros


@lru_cache(maxsize=64)
def _record(form: Form) -> _Recording:
    names = {unknown.name for unknown in form.unknowns}
    widths: dict[Node, Name] = {}

    def round_off(node: Node) -> Node:
        match node:
            case Call("min" | "max") if depends(node, names):
                return rewrite(by_absolute_value(node), round_off)
            case Call("abs", (u,)) if depends(u, names):
                width = widths.setdefault(u, Name(f"the width {len(widths)}"))
                return _rounded_abs(u, multiply(_SOFTNESS, width))
        return node

    log, *joint = (rewrite(tree, round_off) for tree in (form.log, *form.joint))
    smooth = add(log, *(multiply(_SOFTNESS, _barrier(room)) for room in joint))
    tape = Tape([*form.unknowns, _SOFTNESS, *widths.values()])
    kinks = tuple(map(tape.record, widths))
    value = tape.record(smooth)
    slopes = [differentiate(smooth, unknown) for unknown in form.unknowns]
    gradient = tuple(tape.record(with_weights(slope, names)) for slope in slopes)
    hessian = {
        (row, column): tape.record(with_weights(entry, names))
        for row, slope in enumerate(slopes)
        for column, unknown in enumerate(form.unknowns)
        if column >= row and (entry := differentiate(slope, unknown)) != ZERO
    }
    return _Recording(tape, kinks, value, gradient, hessian)


def _rounded_abs(u: Node, width: Node) -> Node:
    """The least t > |u| under a barrier, so that a kink behaves as a boundary does."""
    radius = apply("sqrt", add(power(u, TWO), power(width, TWO)))
    barrier = apply("ln", multiply(HALF, divide(add(width, radius), width)))
    return subtract(radius, multiply(width, barrier))


def _barrier(room: Node) -> Node:
    tree = apply("ln", room)
    for index in free_indices(room):
        tree = Reduction("sum", index, tree)
    return tree


class Surface:
    """Works in the free coordinates: those that neither a total nor equal bounds determine."""

    def __init__(self, objective: Objective, arithmetic: Arithmetic = FLOATS) -> None:
        self.objective = objective
        self.arithmetic = arithmetic
        self._recording = _record(objective.form)
        tape = self._recording.tape
        self._run = tape.bind(tape.constants(objective.values), arithmetic)
        self._widths = [arithmetic.scalar(1)] * len(self._recording.kinks)
        bounds = list(zip(objective.lows, objective.highs, strict=True))
        held = {
            k: low
            for k, (low, high) in enumerate(bounds)
            if low is not None and high is not None and rational(low) == rational(high)
        }
        totals = [
            ([k for k in ks if k not in held] or ks, ks, total) for ks, total in objective.totals
        ]
        last = {movable[-1] for movable, _, _ in totals}
        self.free = [k for k in range(len(bounds)) if k not in held and k not in last]
        self._is_all_free = len(self.free) == len(bounds)
        self._basis: Numeric = np.eye(len(bounds), dtype=int)[:, self.free].astype(arithmetic.dtype)
        self._origin = arithmetic.convert(tuple(held.get(k, 0) for k in range(len(bounds))))
        for movable, positions, total in totals:
            self._basis[movable[-1]] = -self._basis[movable[:-1]].sum(axis=0)
            self._origin[movable[-1]] += arithmetic.scalar(total) - sum(self._origin[positions])
        self._zeros: Numeric = np.full(
            (len(bounds),) * 2, arithmetic.scalar(0), dtype=arithmetic.dtype
        )
        self._walls = [
            (k, side, arithmetic.scalar(bound))
            for k, pair in enumerate(bounds)
            for side, bound in zip((1, -1), pair, strict=True)
            if bound is not None and k not in held
        ]

    @property
    def has_kinks(self) -> bool:
        return bool(self._widths)

    def point(self, free: Numeric) -> Numeric:
        if self._is_all_free:
            return free
        return self._origin + free @ self._basis.T

    def fit_kinks(self, free: Numeric, scales: Numeric) -> None:
        """Round each kink in proportion to how far steps of these sizes move it."""
        if not self.has_kinks:
            return
        # Unequal steps cannot cancel in a kink such as abs(a - b).
        uneven = scales / _FRACTION / np.arange(1, len(scales) + 1).astype(self.arithmetic.dtype)
        here, there = (
            self._read(self.point(x), 0, self._recording.kinks) for x in (free, free + uneven)
        )
        moves = [
            _FRACTION * max(np.ravel(abs(a - b)), default=0)
            for a, b in zip(here, there, strict=True)
        ]
        self._widths = [move if move > 0 else self.arithmetic.scalar(1) for move in moves]

    def _read(self, point: Numeric, softness: Numeric, slots: tuple[int, ...]) -> list[Numeric]:
        return self._run([*point, softness, *self._widths], slots)

    def height(self, free: Numeric, softness: Numeric) -> Numeric:
        """NaN or infinite outside the region."""
        point = self.point(free)
        (height,) = self._read(point, softness, (self._recording.value,))
        if type(softness) is float and not softness:
            return (
                height if all(side * (point[k] - at) > 0 for k, side, at in self._walls) else np.nan
            )
        log = self.arithmetic.operations["ln"]
        return height + softness * sum(log(side * (point[k] - at)) for k, side, at in self._walls)

    def slopes(self, free: Numeric, softness: Numeric) -> tuple[Numeric, Numeric]:
        """The gradient and the Hessian."""
        recording = self._recording
        size = len(recording.gradient)
        point = self.point(free)
        found = self._read(point, softness, (*recording.gradient, *recording.hessian.values()))
        gradient: Numeric = np.array(found[:size], dtype=self.arithmetic.dtype)
        hessian: Numeric = self._zeros.copy()
        for (row, column), entry in zip(recording.hessian, found[size:], strict=True):
            hessian[row, column] = hessian[column, row] = entry
        for k, _, at in () if type(softness) is float and not softness else self._walls:
            gradient[k] += softness / (point[k] - at)
            hessian[k, k] -= softness / (point[k] - at) ** 2
        if self._is_all_free:
            return gradient, hessian
        return gradient @ self._basis, self._basis.T @ hessian @ self._basis
