"""The algebra from the likelihood equations to the estimators, a line at a time.

The estimators are known already, so this only has to find the way to them. It needs no SymPy,
and so nothing is stored. A way that fails its numerical check is replaced by the bare result.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from flint import fmpq

from grader.errors import GraderError
from grader.inference.estimation.derivation import Derivation
from grader.inference.estimation.fitting import Fitter
from grader.inference.estimation.isolation import BY_TERMS, Isolation, Line, Witnesses
from grader.inference.estimation.shares import by_shares
from grader.inference.estimation.whole_numbers import by_neighbours
from grader.inference.model.formulas import constraints, derivative, multipliers
from grader.inference.model.model import Data, Method, Model, compiled
from grader.inference.model.region import region
from grader.inference.optimise.objective import real
from grader.inference.symbolic.algebra import depends
from grader.inference.symbolic.calculus import NoDerivative
from grader.inference.symbolic.intervals import POSITIVE, never_negative
from grader.inference.symbolic.rearranging import negate_terms, unordered
from grader.notation.edit import call, indexed_vectors
from grader.notation.print.latex import latex
from grader.notation.tree import Call, Entry, Items, Name, Node, Reduction

_SAMPLES = 3


@dataclass(frozen=True, slots=True, eq=False)
class SolvingSteps:
    lines: tuple[Line, ...]
    # The formula for each total of entries, where the model names the entries one by one.
    shares: Mapping[Node, Node]


def solving_steps(model: Model, derivation: Derivation, samples: Sequence[Data]) -> SolvingSteps:
    witnesses = witnesses_of(model, derivation, samples)
    if found := by_shares(model, derivation, samples[:_SAMPLES]):
        return SolvingSteps(*found)
    solver = _StepFinder(model, derivation, witnesses)
    return SolvingSteps(
        tuple(solver.lines() if derivation.solution else solver.partial_lines()), {}
    )


def witnesses_of(model: Model, derivation: Derivation, samples: Sequence[Data]) -> Witnesses:
    return Witnesses(list(_solutions(model, derivation, samples[:_SAMPLES])))


def _unclipped(tree: Node, bounds: Sequence[Node | None]) -> Node:
    match tree:
        case Call("min" | "max", (inner, bound)) if bound in bounds and tree not in bounds:
            return _unclipped(inner, bounds)
    return tree


def _roots(model: Model, derivation: Derivation) -> dict[str, Node]:
    """The formulas before any was stopped at a bound."""
    where = region(model, derivation.method)
    return {
        name: _unclipped(tree, where.bounds(name)) if name in model.names else tree
        for name, tree in derivation.sequential.items()
    }


def _solutions(model: Model, derivation: Derivation, samples: Sequence[Data]) -> Iterator[Data]:
    """Each set of data, with the values that solve its equations."""
    for data in (*samples, *map(_moved, samples[:1] if derivation.solution else ())):
        with suppress(GraderError):
            values = model.values(data)
            for name, tree in _roots(model, derivation).items():
                values[name] = compiled(tree)(values)
            if not derivation.solution:
                fit = Fitter(data).fit(model, derivation)
                if fit.problem or fit.on_boundary:
                    continue
                values |= fit.maxima[0]
            yield values


def _moved(data: Data) -> Data:
    """Other numbers, since a sample on the edge, such as no heads, may leave a line no value."""
    numbers = [name for name, value in data.items() if isinstance(value, int | fmpq)]
    return {**data, **{x: real(data[x]) + fmpq(2 + k, 7 + 4 * k) for k, x in enumerate(numbers)}}


class _StepFinder:
    def __init__(self, model: Model, derivation: Derivation, witnesses: Witnesses) -> None:
        self.model, self.derivation, self.witnesses = model, derivation, witnesses
        self.method = derivation.method
        self.region = region(model, self.method)
        self.roots = _roots(model, derivation)
        sizes = dict.fromkeys(model.lengths.values(), POSITIVE)
        self.facts = replace(self.region.facts, known={**sizes, **self.region.facts.known})

    def lines(self) -> Iterator[Line]:
        order = list(self.roots)
        ways = {name: self._way(name, order[k + 1 :]) for k, name in enumerate(order)}
        if any(way is None for way in ways.values()) and any(x and x[1] for x in ways.values()):
            # Half of an elimination would explain nothing.
            ways = dict.fromkeys(order)
        done: list[str] = []

        def with_those_put_in(name: str) -> Iterator[Line]:
            if name not in done and (way := ways[name]):
                done.append(name)
                for other in way[1]:
                    yield from with_those_put_in(other)
                yield from way[0]

        for position, (vector, multiplier) in enumerate(multipliers(self.model).items()):
            if ways.get(multiplier) and ways.get(vector) and multiplier not in done:
                lines = list(with_those_put_in(multiplier))
                result = call("=", self._unknown(vector), self.derivation.estimators[vector])
                words = "In the same way," if position else "Put the multiplier back in:"
                yield from [] if position else lines
                yield Line(words, (result,), vector, is_result=True)
        for name in order:
            yield from with_those_put_in(name)
        if rest := [name for name in order if name not in done and name in self.model.names]:
            whose = "The other equations" if done else "The likelihood equations"
            is_stationary = all(map(self._is_stationary, rest)) and len(order) > 1
            words = f"{whose} have the solution" if is_stationary else "The maximum is at"
            results = (call("=", self._unknown(x), self._without_multipliers(x)) for x in rest)
            yield Line(words, tuple(results), rest[0], is_result=True)

    def _without_multipliers(self, name: str) -> Node:
        formula = self.derivation.sequential[name]
        has_multiplier = depends(formula, constraints(self.model))
        return self.derivation.estimators[name] if has_multiplier else formula

    def partial_lines(self) -> Iterator[Line]:
        """Where there is no formula for all, one parameter may have one in the others."""
        for name in self.model.names if len(self.model.names) > 1 else ():
            if (slope := self._slope(name)) and name not in self.model.lengths:
                isolation = self._isolation(name, slope, {})
                if isolation.solved and (lines := isolation.checked(isolation.solved)):
                    yield from lines
                    return

    def _unknown(self, name: str) -> Name | Entry:
        is_vector = name in self.model.lengths and not isinstance(self.roots.get(name), Items)
        return Entry(name, "i") if is_vector else Name(name)

    def _result(self, name: str) -> Call:
        return call("=", self._unknown(name), self.derivation.sequential[name])

    def _slope(self, name: str) -> Node | None:
        try:
            return constraints(self.model).get(name) or derivative(
                self.model, self.method, Name(name)
            )
        except NoDerivative:
            return None

    def _is_stationary(self, name: str) -> bool:
        slope = self._slope(name)
        is_root = self.roots[name] == self.derivation.sequential[name]
        return bool(slope and is_root and self.witnesses.are_roots(slope, [name]))

    def _isolation(self, name: str, slope: Node, later: Mapping[str, Node]) -> Isolation:
        unknown = self._unknown(name)
        if name not in self.model.names:
            opening = "The entries must have their fixed total:"
        elif len(self.model.names) > 1 or constraints(self.model):
            opening = f"Set the derivative with respect to ${latex(unknown)}$ to zero:"
        else:
            opening = "Set the derivative to zero:"
        unknowns = [*self.model.names, *constraints(self.model)]
        known = {self._unknown(other): tree for other, tree in later.items()}
        return Isolation(opening, slope, unknown, unknowns, known, self.facts, self.witnesses)

    def _way(self, name: str, later: Sequence[str]) -> tuple[list[Line], list[str]] | None:
        """The lines for one unknown, and the later unknowns whose formulas they use."""
        root, slope, result = self.roots[name], self._slope(name), self._result(name)
        symbol = f"${latex(self._unknown(name))}$"
        if name in self.model.names and root in self.region.bounds(name):
            return [Line(self._at_bound(name, slope), (result,), name, is_result=True)], []
        match root:
            case Call("floor", (level,)) if name in self.model.whole_names:
                lines = by_neighbours(self.model, self.method, name, level, self.witnesses)
                end = f"So $L$ rises until {symbol} passes that value, and then falls:"
                if not lines or root != result.arguments[1]:
                    return None
                return [*lines, Line(end, (result,), name, is_result=True)], []
            case Reduction("median"):
                words = (
                    f"Each term of the derivative with respect to {symbol} is a sign. Their sum"
                    " goes from positive to negative where as many values lie above as below:"
                )
                return [Line(words, (result,), name, is_result=True)], []
        if slope is None or isinstance(root, Items):
            return None
        isolation = self._isolation(name, slope, {other: self.roots[other] for other in later})
        if not (lines := isolation.checked(root)):
            return None
        if self._is_regression:
            words = "Take the sum term by term, which gives a normal equation:"
            lines = [replace(x, words=words) if x.words == BY_TERMS else x for x in lines]
        if unordered(root) != unordered(result.arguments[1]):
            lines[-1] = replace(lines[-1], is_result=False)
            words = "Where that is out of range, the maximum is at the nearest bound:"
            lines.append(Line(words, (result,), name, is_result=True))
        elif depends(root, constraints(self.model)) or name not in self.model.names:
            lines[-1] = replace(lines[-1], is_result=False)
        return lines, isolation.put_in

    @property
    def _is_regression(self) -> bool:
        return self.method is Method.MLE and all(
            factor.distribution
            and factor.distribution.family.name == "normal"
            and len(indexed_vectors(factor.density, factor.index or "")) > 1
            for factor in self.model.likelihood
        )

    def _at_bound(self, name: str, slope: Node | None) -> str:
        symbol = f"${latex(Name(name))}$"
        is_least = self.roots[name] == self.region.bounds(name)[0]
        end = f"the {'least' if is_least else 'greatest'} {symbol} that the data allow"
        if slope and never_negative(negate_terms(slope) if is_least else slope, self.facts.known):
            sign, way = ("negative", "falls") if is_least else ("positive", "rises")
            if name in self.model.whole_names:
                return f"The likelihood {way} as {symbol} grows, so the maximum is at {end}:"
            return (
                f"The derivative ${latex(slope)}$ is {sign}, so there is no stationary point:"
                rf" $\ell$ {way} as {symbol} grows. The maximum is at {end}:"
            )
        return f"The maximum is at {end}:"
