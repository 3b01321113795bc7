"""Functions of the unknowns, their numerical derivatives, and the roots of systems of them.

At 192 bits a central difference is right to 30 figures, so anything that has a value has a slope.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np
from flint import arb

from grader.marking.equivalence.formula import MeteredFormula
from grader.marking.equivalence.meter import OverworkedError
from grader.notation.budget import Budget
from grader.notation.edit import free_indices, free_names, node_count, nodes
from grader.notation.evaluate.walk import Scope
from grader.notation.problems import NoValueError
from grader.notation.tree import Entry, Name, Node

POSITION = "the entry"  # in a scope, the entry that a free index stands for
_STEP = 2.0**-44
_OVERHEAD = 12  # of one evaluation, in the units of the budget
_MOST_ITERATIONS = 25
_MOST_HALVINGS = 6
_CONVERGED = 1e-14


class Function:
    """It has no value, rather than an error, where it is undefined."""

    def __init__(
        self, evaluate: Callable[[Scope], arb], names: frozenset[str], is_indexed: bool
    ) -> None:
        self._evaluate, self.names, self.is_indexed = evaluate, names, is_indexed
        self._values: dict[int, tuple[Scope, arb | None]] = {}
        self._slopes: dict[Node, Function] = {}
        self._log: Function | None = None

    @classmethod
    def of(cls, tree: Node, budget: Budget) -> Function:
        indices = free_indices(tree)

        @cache
        def compiled() -> MeteredFormula:
            budget.spend(6 * node_count(tree))
            return MeteredFormula(tree, budget.limit)

        def evaluate(scope: Scope) -> arb:
            # A name that the question does not have is a constant of the student's.
            own = {name: 7 for name in free_names(tree) if name not in scope}
            formula = compiled()
            before = formula.meter.budget.spent
            try:
                at = {**scope, **own, **dict.fromkeys(indices, scope[POSITION])}
                return arb(formula.at(at).value)
            finally:
                budget.spend(_OVERHEAD + formula.meter.budget.spent - before)

        return cls(evaluate, free_names(tree), bool(indices))

    def __call__(self, scope: Scope) -> arb | None:
        if id(scope) not in self._values:
            self._values[id(scope)] = scope, self.fresh(scope)  # held, so that its id is its own
        return self._values[id(scope)][1]

    def fresh(self, scope: Scope) -> arb | None:
        """The value at a point that will not be visited again."""
        try:
            value = self._evaluate(scope)
        except (NoValueError, ZeroDivisionError):
            return None
        return value if value.is_finite() else None

    def __neg__(self) -> Function:
        return Function(lambda x: -self._evaluate(x), self.names, self.is_indexed)

    def __sub__(self, other: Function) -> Function:
        names, is_indexed = self.names | other.names, self.is_indexed or other.is_indexed
        return Function(lambda x: self._evaluate(x) - other._evaluate(x), names, is_indexed)

    @property
    def log(self) -> Function:
        self._log = self._log or Function(
            lambda x: self._evaluate(x).log(), self.names, self.is_indexed
        )
        return self._log

    def slope(self, by: Node, stretch: Function) -> Function:
        """The derivative in an unknown, or in a formula of one. `stretch` evaluates `by`."""
        unknown = next(node for node in nodes(by) if isinstance(node, Name | Entry))

        def evaluate(scope: Scope) -> arb:
            above, below = (_moved(scope, unknown, step) for step in (_STEP, -_STEP))
            rise = self._evaluate(above) - self._evaluate(below)
            return rise / (stretch._evaluate(above) - stretch._evaluate(below))

        is_indexed = self.is_indexed or stretch.is_indexed
        return self._slopes.setdefault(by, Function(evaluate, self.names, is_indexed))


def _moved(scope: Scope, unknown: Name | Entry, step: float) -> Scope:
    value = scope[unknown.name]
    if not isinstance(value, tuple):
        return {**scope, unknown.name: arb(value) + step}
    index = unknown.index if isinstance(unknown, Entry) else ""
    at = index if isinstance(index, int) else scope[POSITION]
    entries = (arb(x) + step if n == at else x for n, x in enumerate(value, 1))
    return {**scope, unknown.name: tuple(entries)}


def root(equations: Mapping[str, Function], start: Scope, scale: float = 1) -> Scope | None:
    """Where each unknown's function is 0, by Newton's method from `scale` times its start."""
    sizes = {x: len(start[x]) if isinstance(start[x], tuple) else 0 for x in equations}

    def scope_at(point: Sequence[arb]) -> Scope:
        values = iter(point)
        found = {
            name: tuple(next(values) for _ in range(size)) if size else next(values)
            for name, size in sizes.items()
        }
        return {**start, **found}

    def residuals(point: Sequence[arb]) -> list[arb] | None:
        scope, found = scope_at(point), []
        for name, function in equations.items():
            count = sizes[name] if function.is_indexed and sizes[name] else 1
            for position in range(1, count + 1):
                if (value := function.fresh({**scope, POSITION: position})) is None:
                    return None
                found.append(value)
        return found

    point = [
        (arb(x) * scale).mid()
        for n, size in sizes.items()
        for x in (start[n] if size else [start[n]])
    ]
    here = residuals(point)
    for _ in range(_MOST_ITERATIONS):
        if here is None or (newton := _newton_step(residuals, point, here)) is None:
            return None
        step, weights = newton
        is_last = all(
            abs(dx) <= _CONVERGED * (abs(float(x)) + 1e-9)
            for x, dx in zip(point, step, strict=True)
        )
        for halvings in range(_MOST_HALVINGS):
            moved = [(x - dx / 2**halvings).mid() for x, dx in zip(point, step, strict=True)]
            there = residuals(moved)
            if there and (is_last or _norm(there, weights) < _norm(here, weights)):
                break
        else:
            return None
        point, here = moved, there
        if is_last:
            return scope_at(point) if _norm(here, weights) < 1e-12 else None
    return None


def _newton_step(
    residuals: Callable[[Sequence[arb]], list[arb] | None], point: list[arb], here: list[arb]
) -> tuple[list[float], list[arb]] | None:
    """The step, and the size of each equation's slopes: a likelihood's may be beyond a float."""
    columns = []
    for n in range(len(point)):
        if (there := residuals([x + _STEP * (m == n) for m, x in enumerate(point)])) is None:
            return None
        columns.append([(b - a) / _STEP for a, b in zip(here, there, strict=True)])
    rows = list(zip(*columns, strict=True))
    weights = [max(abs(x).mid() for x in row) for row in rows]
    if not all(weight > 0 for weight in weights):
        return None
    jacobian = [[float(x / w) for x in row] for row, w in zip(rows, weights, strict=True)]
    scaled = [float(x / w) for x, w in zip(here, weights, strict=True)]
    if not np.isfinite(scaled).all() or not np.isfinite(jacobian).all():
        return None
    return np.linalg.lstsq(jacobian, scaled, rcond=1e-11)[0].tolist(), weights


def _norm(residuals: list[arb], weights: list[arb]) -> float:
    return sum(abs(float(x / w)) for x, w in zip(residuals, weights, strict=True))


def work_budget(limit: float) -> Budget:
    return Budget(limit, OverworkedError)
