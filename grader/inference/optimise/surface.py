"""The objective made smooth by a barrier method, with its gradient and Hessian.

Each bound and condition adds a logarithmic barrier, and each kink is rounded off, both in
proportion to the barrier parameter. As that goes to 0, the maximum of the surface goes to the true
one, whether it lies inside, on a boundary or at a kink.
"""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from grader.inference.model.model import Model, cached_on_model
from grader.inference.optimise.objective import Objective, ObjectiveForm
from grader.inference.symbolic.algebra import (
    HALF,
    TWO,
    add,
    apply,
    depends,
    divide,
    multiply,
    power,
    rewrite,
    subtract,
)
from grader.inference.symbolic.calculus import by_absolute_value, differentiate
from grader.inference.symbolic.stable import with_weights
from grader.inference.tape import FLOATS, Arithmetic, Numeric, Tape
from grader.notation.edit import free_indices
from grader.notation.figures import rational, to_float
from grader.notation.tree import Call, Name, Node, Reduction

# A space keeps these apart from any name in a spec.
_BARRIER = Name("the barrier")
# A kink is measured over this fraction of a step, where it is still nearly straight.
_FRACTION = 64


@dataclass(frozen=True, slots=True)
class _Recording:
    tape: Tape
    kinks: tuple[int, ...]  # the slot of each u in abs(u)
    value: int
    derivatives: tuple[int, ...]  # the value, the gradient, and each distinct second derivative
    hessian: Numeric  # where each of its entries is among the derivatives


@cached_on_model
def _record(model: Model, form: ObjectiveForm) -> _Recording:
    names = model.names
    widths: dict[Node, Name] = {}

    def round_off(node: Node) -> Node:
        match node:
            case Call("min" | "max") if depends(node, names):
                return rewrite(by_absolute_value(node), round_off)
            case Call("abs", (u,)) if depends(u, names):
                width = widths.setdefault(u, Name(f"the width {len(widths)}"))
                return _rounded_abs(u, multiply(_BARRIER, width))
        return node

    log, *joint = (rewrite(tree, round_off) for tree in (form.log, *form.joint))
    smooth = add(log, *(multiply(_BARRIER, _log_barrier(slack)) for slack in joint))
    tape = Tape([*form.unknowns, _BARRIER, *widths.values()])
    kinks = tuple(map(tape.record, widths))
    value = tape.record(smooth)
    slopes = [differentiate(smooth, unknown) for unknown in form.unknowns]
    gradient = tuple(tape.record(with_weights(slope, names)) for slope in slopes)
    slots = np.zeros((len(slopes),) * 2, dtype=int)
    for row, column in combinations_with_replacement(range(len(slopes)), 2):
        # Either order gives the same value, but one may need fewer new sums over the data.
        orders = dict.fromkeys([(row, column), (column, row)])
        trees = (with_weights(differentiate(slopes[a], form.unknowns[b]), names) for a, b in orders)
        entry = min(trees, key=tape.new_sums)
        slots[row, column] = slots[column, row] = tape.record(entry)
    distinct = sorted(set(slots.ravel().tolist()))
    hessian = 1 + len(gradient) + np.searchsorted(distinct, slots)
    return _Recording(tape, kinks, value, (value, *gradient, *distinct), hessian)


def _rounded_abs(u: Node, width: Node) -> Node:
    """The least t > |u| under a barrier, so that a kink behaves as a boundary does."""
    radius = apply("sqrt", add(power(u, TWO), power(width, TWO)))
    log = apply("ln", multiply(HALF, divide(add(width, radius), width)))
    return subtract(radius, multiply(width, log))


def _log_barrier(slack: Node) -> Node:
    tree = apply("ln", slack)
    for index in free_indices(slack):
        tree = Reduction("sum", index, tree)
    return tree


class Surface:
    """Works in the free coordinates: those that neither a total nor equal bounds determine."""

    def __init__(self, objective: Objective, arithmetic: Arithmetic = FLOATS) -> None:
        self.objective = objective
        self.arithmetic = arithmetic
        self._recording = _record(objective.model, objective.form)
        self._run = objective.bind(self._recording.tape, arithmetic)
        self._widths = [arithmetic.scalar(1)] * len(self._recording.kinks)
        bounds = list(zip(objective.lows, objective.highs, strict=True))
        held = {
            k: low
            for k, (low, high) in enumerate(bounds)
            if low is not None and high is not None and rational(low) == rational(high)
        }
        # In each group with a total, the last entry that can move makes up that total.
        groups = [[k for k in group if k not in held] or group for group, _ in objective.totals]
        lasts = [group[-1] for group in groups]
        self.free = [k for k in range(len(bounds)) if k not in held and k not in lasts]
        self._basis: Numeric = np.eye(len(bounds), dtype=int)[:, self.free].astype(arithmetic.dtype)
        for *others, last in groups:
            self._basis[last] = -self._basis[others].sum(axis=0)
        # Without this, one infinite coordinate times a 0 of the basis would spoil the rest.
        self._is_all_free = len(self.free) == len(bounds)
        origin = [arithmetic.scalar(held.get(k, 0)) for k in range(len(bounds))]
        for last, (positions, total) in zip(lasts, objective.totals, strict=True):
            origin[last] += arithmetic.scalar(total) - sum(origin[k] for k in positions)
        self._origin: Numeric = np.array(origin, dtype=arithmetic.dtype)
        self._bounds = [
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
        return self._origin + free.dot(self._basis.T)

    def fit_kinks(self, free: Numeric, scales: Numeric) -> None:
        """Round each kink in proportion to how far steps of these sizes move it."""
        moves = (max(np.ravel(move), default=0) for move in self._kink_moves(free, scales))
        self._widths = [move if move > 0 else self.arithmetic.scalar(1) for move in moves]

    def kink_widths(self, rows: Numeric, scales: Numeric) -> Numeric:
        """The widths that `fit_kinks` would choose for each of many points, as a row for each."""
        moves = (np.max(move, axis=1, initial=0) for move in self._kink_moves(rows, scales))
        widths = _side_by_side([*moves], len(rows))
        return np.where(widths > 0, widths, 1.0)

    def _kink_moves(self, free: Numeric, scales: Numeric) -> list[Numeric]:
        # Unequal steps cannot cancel in a kink such as abs(a - b).
        divisors: Numeric = np.arange(1, len(self.free) + 1).astype(self.arithmetic.dtype)
        points = (self.point(x) for x in (free, free + scales / _FRACTION / divisors))
        here, there = (
            self._read(_columns(x) if x.ndim > 1 else x, 0, self._recording.kinks) for x in points
        )
        return [_FRACTION * abs(a - b) for a, b in zip(here, there, strict=True)]

    def _read(self, point: Numeric, barrier: Numeric, slots: tuple[int, ...]) -> list[Numeric]:
        return self._run([*point, barrier, *self._widths], slots)

    def value(self, free: Numeric, barrier: Numeric) -> Numeric:
        """NaN or infinite outside the region."""
        point = self.point(free)
        (value,) = self._read(point, barrier, (self._recording.value,))
        log = self.arithmetic.operations["ln"]
        return value + barrier * sum(log(side * (point[k] - at)) for k, side, at in self._bounds)

    def slopes(self, free: Numeric, barrier: Numeric) -> tuple[Numeric, Numeric]:
        """The gradient and the Hessian."""
        point = self.point(free)
        _, gradient, hessian = self._derivatives(point, barrier)
        for k, _, at in self._bounds:
            gradient[k] += barrier / (point[k] - at)
            hessian[k, k] -= barrier / (point[k] - at) ** 2
        return self._in_free_coordinates(gradient, hessian)

    def float_values(self, rows: Numeric) -> Numeric:
        """The objective itself, for each of many points."""
        return self.objective.float_values(self.point(rows))

    def values(self, rows: Numeric, barrier: float) -> Numeric:
        """`value` in floats, for each of many points."""
        points = self.point(rows)
        found = self._read(_columns(points), barrier, (self._recording.value,))
        logs = sum(np.log(side * (points[:, k] - at)) for k, side, at in self._bounds)
        return _side_by_side(found, len(rows))[:, 0] + barrier * logs

    def shapes(
        self, rows: Numeric, barrier: float, widths: Numeric
    ) -> tuple[Numeric, Numeric, Numeric]:
        """`value` and `slopes` in floats, for each of many points with its own `kink_widths`."""
        points, recording = self.point(rows), self._recording
        inputs = [*_columns(points), barrier, *_columns(widths)]
        entries = _side_by_side(self._run(inputs, recording.derivatives), len(rows))
        values, gradients = entries[:, 0], entries[:, 1 : 1 + points.shape[1]]
        hessians = entries[:, recording.hessian]
        for k, side, at in self._bounds:
            gaps = points[:, k] - at
            values += barrier * np.log(side * gaps)
            gradients[:, k] += barrier / gaps
            hessians[:, k, k] -= barrier / gaps**2
        return values, *self._in_free_coordinates(gradients, hessians)

    def shared_out(self, free: Numeric) -> Numeric:
        """A point no lower, with each total shared out in proportion to entry times slope.

        For counts in cells, that is the peak itself.
        """
        point = self.point(free)
        value, gradient, _ = self._derivatives(point, 0.0)
        for positions, total in self.objective.totals:
            shares = point[positions] * gradient[positions]
            point[positions] = shares * (to_float(total) / shares.sum())
        return point[self.free] if self.value(point[self.free], 0.0) > value else free

    def fraction_to_bound(self, free: Numeric, step: Numeric) -> float:
        """How much of the way to a bound a step goes, at most."""
        here, there = self.point(free), self.point(free + step)
        shares: list[float] = [(there[k] - here[k]) / (at - here[k]) for k, _, at in self._bounds]
        return max(shares, default=0)

    def local_shape(self, free: Numeric) -> tuple[float, Numeric, Numeric]:
        """The value, gradient and Hessian in floats, with no barrier."""
        point = self.point(free)
        value, gradient, hessian = self._derivatives(point, 0.0)
        inside = all(side * (point[k] - at) > 0 for k, side, at in self._bounds)
        return value if inside else np.nan, *self._in_free_coordinates(gradient, hessian)

    def _derivatives(self, point: Numeric, barrier: Numeric) -> tuple[Numeric, Numeric, Numeric]:
        """Of order 0, 1 and 2, in every coordinate, without the barriers of the bounds."""
        recording = self._recording
        found = self._read(point, barrier, recording.derivatives)
        entries: Numeric = np.array(found, dtype=self.arithmetic.dtype)
        return found[0], entries[1 : 1 + len(point)], entries[recording.hessian]

    def _in_free_coordinates(self, gradient: Numeric, hessian: Numeric) -> tuple[Numeric, Numeric]:
        if self._is_all_free:
            return gradient, hessian
        return gradient @ self._basis, self._basis.T @ hessian @ self._basis


def _columns(rows: Numeric) -> Numeric:
    """Many points as the tape takes them: a column for each coordinate."""
    return rows.T[:, :, None]


def _side_by_side(columns: list[Numeric], count: int) -> Numeric:
    """One array from the tape's results, of which any may be one number for all the points."""
    table = np.empty((len(columns), count))
    for k, column in enumerate(columns):
        table[k] = np.ravel(column)
    return table.T
