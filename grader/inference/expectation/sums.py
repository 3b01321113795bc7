"""The moments of polynomials in sums over independent observations, by their cumulants."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

import sympy

from grader.inference.expectation.integrals import AT_MOST, EQUALS, SymbolicLaw
from grader.inference.expectation.observation import Observation, X, as_entries, for_one, own
from grader.inference.expectation.sampling_model import SamplingModel
from grader.inference.expectation.translation import Algebra, NoFormula, factored, separated
from grader.inference.symbolic.algebra import depends
from grader.notation.edit import indexed_vectors, substitute
from grader.notation.evaluate.symbolic import Expr
from grader.notation.functions import COMPARISONS
from grader.notation.print.text import plain
from grader.notation.tree import Call, Entry, Items, Name, Node, Reduction

_MOMENTS_SHOWN = 3


@dataclass(frozen=True, slots=True)
class Variable:
    """A `sum`, `max` or `min` of a formula over some observations, or its value for one of them."""

    observation: Observation
    body: Expr
    kind: str | int = "sum"


class Sums:
    def __init__(self, sampling: SamplingModel) -> None:
        self.model, self.algebra = sampling.model, Algebra(sampling.facts, sampling.trials[0])
        self.names = sampling.trials[0].keys()
        for observation in sampling.observations:
            self.algebra.symbol(observation.size, positive=True)
        self.laws = {o: SymbolicLaw.of(o, self.algebra) for o in sampling.observations}
        self.variables: dict[Expr, Variable] = {}
        self.used: dict[Node, None] = {}  # each law of a sum or an extreme: its name, then formulas
        self._symbols: dict[Variable, Expr] = {}
        self._found: dict[Hashable, Expr] = {}

    def size(self, observation: Observation) -> Expr:
        return self.algebra.expression(observation.size)

    def total(self, observation: Observation, each: Expr) -> Expr:
        """The sum of a formula that is not random, over the observations."""
        return self._over(observation, each, observation.covariates)

    def _over(self, observation: Observation, each: Expr, vectors: tuple[str, ...]) -> Expr:
        algebra, x = self.algebra, self.laws[observation].x
        varying = [x, *(algebra.symbol(own(name)) for name in vectors)]
        if not each.has(*varying):
            return self.size(observation) * each
        entries: dict[str, Node] = {own(name).name: Entry(name, "i") for name in vectors}
        parts = algebra.require(separated, each, varying)
        if not each.has(x) and not all(part.is_polynomial(*varying) for part in parts):
            # Kept whole, as books write the weights of a regression.
            weight, part = algebra.require(factored, each).as_independent(*varying, as_Add=False)
            parts = {part: weight}
        total = sympy.S.Zero
        for part, weight in parts.items():
            if part.has(*self.variables):
                raise NoFormula
            if part.has(x):
                total += weight * self.variable(Variable(observation, part))
            elif part == 1:
                total += weight * self.size(observation)
            else:
                body = substitute(algebra.neatest(part), entries)
                total += weight * algebra.symbol(Reduction("sum", "i", body))
        return total

    def variable(self, variable: Variable) -> Expr:
        if variable not in self._symbols:
            symbol = sympy.Dummy(real=True, positive=variable.body.is_positive)
            self._symbols[variable], self.variables[symbol] = symbol, variable
        return self._symbols[variable]

    def expression(self, statistic: Node) -> Expr:
        """With a symbol for each of the `variables`."""
        return self.algebra.expression(statistic, self._random)

    def _random(self, node: Node) -> Expr | None:
        for observation, law in self.laws.items():
            match node:
                case Name(observation.name) if not observation.is_vector:
                    return self.variable(Variable(observation, law.x))
                case Entry(observation.counts, int(position)):
                    return self._count(observation, position)
                case Entry(observation.name, int(position)):
                    return self.variable(Variable(observation, law.x, position))
                case Reduction(_, index, body, None) if self._runs_over(observation, body, index):
                    return self._reduced(observation, node)
        if isinstance(node, Reduction) and depends(node, [o.name for o in self.laws]):
            raise NoFormula
        return None

    def _runs_over(self, observation: Observation, body: Node, index: str) -> bool:
        vectors = indexed_vectors(body, index)
        others = {other.name for other in self.laws if other is not observation}
        is_covariate = any(self.model.lengths.get(name) == observation.size for name in vectors)
        return others.isdisjoint(vectors) and (observation.name in vectors or is_covariate)

    def _count(self, observation: Observation, position: int) -> Expr:
        law = self.laws[observation]
        if position == len(law.outcomes):
            others = (self._count(observation, k) for k in range(1, position))
            return self.size(observation) - sum(others)
        is_there = sympy.KroneckerDelta(law.x, law.outcomes[position - 1])
        return self.variable(Variable(observation, is_there))

    def _reduced(self, observation: Observation, tree: Reduction) -> Expr | None:
        x, vectors = self.laws[observation].x, indexed_vectors(tree.body, tree.index)
        one = for_one(tree.body, tree.index, observation.name)
        each = self.algebra.expression(one, lambda node: self._for_one(node, x))
        covariates = tuple(name for name in vectors if name != observation.name)
        if tree.function in ("sum", "mean"):
            total = self._over(observation, each, covariates)
            return total / self.size(observation) if tree.function == "mean" else total
        if not each.has(x, *self.variables):
            return None
        if tree.function == "prod" and each.is_positive:
            logs = sympy.expand_log(sympy.log(each), force=True)
            return sympy.exp(self._over(observation, logs, covariates))
        if tree.function in ("max", "min") and not covariates and not each.has(*self.variables):
            return self.variable(Variable(observation, each, tree.function))
        raise NoFormula

    def _for_one(self, node: Node, x: Expr) -> Expr | None:
        match node:
            case Call(sign, (left, right)) if sign in COMPARISONS and left == X:
                end = self.algebra.expression(right, self._random)
                below, there = AT_MOST(x, end), EQUALS(x, end)
                tests = {"<=": below, "=": there, "<": below - there, ">": 1 - below}
                return (tests | {">=": 1 - below + there, "!=": 1 - there})[sign]
        return x if node == X else self._random(node)

    def written(self, expression: Expr) -> Node:
        """With the observations and their sums as the model names them."""
        algebra, stands = self.algebra, {}
        for observation, law in self.laws.items():
            stands[law.x] = algebra.symbol(as_entries(observation)[X.name])
        for symbol, variable in self.variables.items():
            if expression.has(symbol):
                body = substitute(self.written(variable.body), as_entries(variable.observation))
                is_one = not variable.observation.is_vector
                stands[symbol] = algebra.symbol(
                    body if is_one else Reduction(str(variable.kind), "i", body)
                )
        return algebra.neatest(expression.xreplace(stands))

    def findings(self, stage: str) -> dict[str, Node]:
        """For a worked solution: the simplest `moments` used so far, and the `laws`."""
        moments = []
        for observation, law in self.laws.items():
            for part, value in law.found().items():
                with suppress(NoFormula):
                    pair = (self.written(x.xreplace(law.arguments)) for x in (part, value))
                    moments.append(substitute(Items(tuple(pair)), as_entries(observation)))
        shortest = sorted(moments, key=lambda pair: len(plain(pair)))[:_MOMENTS_SHOWN]
        return {f"moments {stage}": Items((*shortest,)), f"laws {stage}": Items((*self.used,))}

    def is_polynomial(self, expression: Expr) -> bool:
        held = [symbol for symbol in self.variables if expression.has(symbol)]
        is_sum = all(self.variables[symbol].kind not in ("max", "min") for symbol in held)
        return is_sum and (not held or bool(expression.is_polynomial(*held)))

    def expectation(self, polynomial: Expr) -> Expr:
        symbols = [*self.variables]
        total = sympy.S.Zero
        for part, weight in self.algebra.require(separated, polynomial, symbols).items():
            powers = part.as_powers_dict()
            total += weight * self._moment(
                tuple(k for k, s in enumerate(symbols) for _ in range(powers.get(s, 0)))
            )
        return self.algebra.require(factored, total)

    def _moment(self, factors: tuple[int, ...]) -> Expr:
        def by_cumulants() -> Expr:
            pairs = ((self._cumulant(block), rest) for block, rest in _splits(factors))
            return sympy.expand(sum(k * self._moment(rest) for k, rest in pairs if k != 0))

        return self._cached(("moment", factors), by_cumulants) if factors else sympy.S.One

    def _cumulant(self, factors: tuple[int, ...]) -> Expr:
        """Cumulants add over independent observations, and none joins two of them."""
        variables = [[*self.variables.values()][k] for k in factors]
        observation = variables[0].observation
        positions = {variable.kind for variable in variables} - {"sum"}
        if len(positions) > 1 or any(v.observation is not observation for v in variables):
            return sympy.S.Zero
        held = self.algebra.covariates(sympy.Tuple(*(variable.body for variable in variables)))
        vectors = tuple(dict.fromkeys((*observation.covariates, *held)))
        if positions and vectors:
            raise NoFormula
        one = self._of_one(factors)
        return one if positions else self._over(observation, one, vectors)

    def _of_one(self, factors: tuple[int, ...]) -> Expr:
        """The joint cumulant of the bodies for one observation."""
        variables = [*self.variables.values()]
        law = self.laws[variables[factors[0]].observation]

        def moment(chosen: tuple[int, ...]) -> Expr:
            return law.expectation(sympy.Mul(*(variables[k].body for k in chosen)))

        def cumulant() -> Expr:
            lower = (self._of_one(block) * moment(rest) for block, rest in _splits(factors) if rest)
            return self.algebra.require(sympy.factor, moment(factors) - sum(lower))

        return self._cached(("cumulant", factors), cumulant)

    def _cached(self, key: Hashable, make: Callable[[], Expr]) -> Expr:
        if key not in self._found:
            self.algebra.check_time()
            self._found[key] = make()
        return self._found[key]


def _splits(factors: tuple[int, ...]) -> list[tuple[tuple[int, ...], tuple[int, ...]]]:
    """Each block that holds the first factor, with the factors that are left."""
    others = range(1, len(factors))
    return [
        (
            tuple(factors[k] for k in (0, *block)),
            tuple(factors[k] for k in others if k not in block),
        )
        for size in range(len(factors))
        for block in combinations(others, size)
    ]
