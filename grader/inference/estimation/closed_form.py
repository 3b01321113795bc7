"""Formulas that solve the likelihood equations. Whether one is the maximum is checked elsewhere."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import TypeAlias

from sympy.polys.polyerrors import BasePolynomialError

from grader.inference.estimation.roots import Translation, ratio_roots, roots
from grader.inference.estimation.solution import Solution, substituted
from grader.inference.model.formulas import (
    constraints,
    lagrangian,
    likelihood,
    log_likelihood,
    slope_of,
)
from grader.inference.model.model import Method, Model
from grader.inference.model.region import region
from grader.inference.symbolic.algebra import apply, depends, split, subtract, tidy
from grader.inference.symbolic.calculus import NoDerivative, has_jumps
from grader.inference.symbolic.time_limit import time_limit
from grader.notation.edit import nodes, numeric, substitute
from grader.notation.print.text import plain
from grader.notation.problems import NoValueError
from grader.notation.tree import Call, Entry, Items, Name, Node, Reduction

TIME_LIMIT = 10.0  # seconds of processor time
_MAX_SOLUTIONS = 16
# A regression with more coefficients has formulas that no book would print.
_MAX_LINKED = 3
_STATISTIC = "the statistic"

_Equations: TypeAlias = Mapping[Name | Entry, Node]  # by the unknown that each is the slope in


def solutions(model: Model, method: Method) -> list[Solution]:
    """Raises OutOfTime past the time limit."""
    if has_jumps(log_likelihood(model, method), model.names):
        return []
    solver = _Solver(model, method)
    with time_limit(TIME_LIMIT):
        try:
            found = solver.matched() or islice(solver.solve(solver.equations()), _MAX_SOLUTIONS)
            return [Solution(formulas, solver.in_data(formulas)) for formulas in found]
        except (NoDerivative, NoValueError, NotImplementedError, BasePolynomialError):
            # The equations are beyond SymPy, or beyond the notation.
            return []


class _Solver:
    def __init__(self, model: Model, method: Method) -> None:
        self.model = model
        self.method = method
        self.region = region(model, method)
        self.facts = self.region.facts

    def equations(self) -> _Equations:
        objective = lagrangian(self.model, self.method)
        unknowns = map(self.model.variable, self.model.names)
        slopes = {unknown: slope_of(self.model, objective, unknown) for unknown in unknowns}
        return slopes | {Name(name): gap for name, gap in constraints(self.model).items()}

    def matched(self) -> list[dict[str, Node]]:
        """The solution in which each of the family's formulas equals its statistic, if all can."""
        first, *others = self.model.factors(self.method)
        vectors = {p.name: numeric(p.length) for p in self.model.parameters if p.length is not None}
        solved: dict[Name | Entry, Node] = {}
        for formula, statistic in () if others else first.matches:
            own = (x for x in nodes(formula) if isinstance(x, Name | Entry))
            unknowns = {x for x in own if x.name in self.model.names}
            if not unknowns:
                continue
            if len(new := unknowns - solved.keys()) != 1:
                return []
            unknown = new.pop()
            # The statistic stands as one symbol, so that it is not multiplied out.
            equation = subtract(formula, Name(_STATISTIC))
            found = (
                [Name(_STATISTIC)] if formula == unknown else roots(equation, unknown, self.facts)
            )
            if not found:
                return []
            solved[unknown] = tidy(substitute(found[0], {_STATISTIC: statistic}))
        formulas: dict[str, Node] = {}
        for unknown, root in solved.items():
            entries = [x for other, x in solved.items() if other.name == unknown.name]
            if unknown.name in vectors and len(entries) != vectors[unknown.name]:
                return []
            formulas[unknown.name] = Items(tuple(entries)) if unknown.name in vectors else root
        return [formulas] if formulas.keys() == set(self.model.names) else []

    def solve(self, equations: _Equations) -> Iterator[dict[str, Node]]:
        """Each solution lists the unknowns in order, with a formula in those before it."""
        if not equations:
            yield {}
            return
        names = [unknown.name for unknown in equations]
        translation = Translation(self.facts, names)
        involved = {
            unknown: set[str]().union(
                *map(translation.unknowns_in, translation.vanishing(equation))
            )
            for unknown, equation in equations.items()
        }
        for unknown in (u for u in equations if involved[u] <= {u.name}):
            if found := self._alone(unknown, equations[unknown], monotone=not involved[unknown]):
                rest = {other: tree for other, tree in equations.items() if other != unknown}
                for later in self.solve(rest):
                    yield from ({unknown.name: root, **later} for root in found)
                return
        linked = [u for u in equations if sum(u.name in names for names in involved.values()) > 1]
        under_sums = any(
            isinstance(node, Reduction) for node in nodes(Items((*equations.values(),)))
        )
        if len(linked) > _MAX_LINKED and under_sums:
            return
        # No equation stands alone, so eliminate the unknown that troubles the fewest others.
        for unknown in sorted(equations, key=lambda u: sum(u.name in s for s in involved.values())):
            if unknown.name not in self.model.whole_names and (
                found := roots(equations[unknown], unknown, self.facts)
            ):
                for root in found:
                    rest = {
                        other: tidy(substitute(tree, {unknown.name: root}))
                        if unknown.name in involved[other]
                        else tree
                        for other, tree in equations.items()
                        if other != unknown
                    }
                    yield from ({**earlier, unknown.name: root} for earlier in self.solve(rest))
                return

    def _alone(self, unknown: Name | Entry, equation: Node, monotone: bool) -> list[Node]:
        if monotone and unknown.name in self.model.names:
            # The slope is never 0, so the maximum is where the data stop the parameter.
            return [
                bound
                for bound in self.region.bounds(unknown.name)
                if bound and depends(bound, self.model.known_names(self.method))
            ]
        if unknown.name in self.model.whole_names:
            level = ratio_roots(likelihood(self.model, self.method), unknown, self.facts)
            return [apply("floor", root) for root in level]
        return roots(equation, unknown, self.facts) or self._at_kink(unknown, equation)

    def _at_kink(self, unknown: Name | Entry, equation: Node) -> list[Node]:
        """A sum of signs changes sign when half of its terms have."""
        match split(equation, lambda node: isinstance(node, Reduction))[0]:
            case Reduction("sum", index, Call("/", (u, Call("abs", (v,)))), None) if u == v:
                return [Reduction("median", index, root) for root in roots(u, unknown, self.facts)]
        return []

    def in_data(self, formulas: Mapping[str, Node]) -> dict[str, Node]:
        """Each formula with the earlier ones put in."""
        found: dict[str, Node] = {}
        for name, tree in formulas.items():
            filled = tidy(substitute(tree, found))
            if depends(tree, found):
                translation = Translation(self.facts, ())
                neat = translation.neatest(translation.expression(filled))
                # Simplifying is worth a few more characters, but not multiplying everything out.
                filled = neat if len(plain(neat)) <= 1.2 * len(plain(filled)) else filled
            found[name] = filled
        return {name: substituted(tree, {}) for name, tree in found.items()}
