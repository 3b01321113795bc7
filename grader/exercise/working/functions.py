"""Functions of the unknowns, and their numerical derivatives.

At 192 bits a central difference is right to 30 figures, so anything that has a value has a slope.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from flint import arb

from grader.marking.equivalence.formula import MeteredFormula
from grader.notation.budget import Budget
from grader.notation.edit import free_indices, free_names, node_count, nodes
from grader.notation.evaluate.walk import Scope
from grader.notation.problems import NoValueError
from grader.notation.tree import Entry, Name, Node

POSITION = "the entry"  # in a scope, the entry that a free index stands for
INCREMENT = 2.0**-44  # of a finite difference
_OVERHEAD = 12  # of one evaluation, in the units of the budget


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

    def slope(self, by: Node, variable: Function) -> Function:
        """The derivative in an unknown, or in a formula of one. `variable` evaluates `by`."""
        unknown = next(node for node in nodes(by) if isinstance(node, Name | Entry))

        def evaluate(scope: Scope) -> arb:
            above, below = (
                _moved(scope, unknown, increment) for increment in (INCREMENT, -INCREMENT)
            )
            rise = self._evaluate(above) - self._evaluate(below)
            return rise / (variable._evaluate(above) - variable._evaluate(below))

        is_indexed = self.is_indexed or variable.is_indexed
        return self._slopes.setdefault(by, Function(evaluate, self.names, is_indexed))


def _moved(scope: Scope, unknown: Name | Entry, increment: float) -> Scope:
    value = scope[unknown.name]
    if not isinstance(value, tuple):
        return {**scope, unknown.name: arb(value) + increment}
    index = unknown.index if isinstance(unknown, Entry) else ""
    at = index if isinstance(index, int) else scope[POSITION]
    entries = (arb(x) + increment if n == at else x for n, x in enumerate(value, 1))
    return {**scope, unknown.name: tuple(entries)}
