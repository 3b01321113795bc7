"""The expectation of a statistic, from the law of the one sum, maximum or minimum that it holds."""

from collections.abc import Iterator
from contextlib import suppress

import sympy

from grader.inference.expectation.integrals import SymbolicLaw
from grader.inference.expectation.observation import X
from grader.inference.expectation.sums import Sums
from grader.inference.expectation.translation import NoFormula, separated
from grader.inference.families.family import Distribution
from grader.inference.families.table import FAMILIES
from grader.notation.evaluate.symbolic import Expr
from grader.notation.tree import Items, Label, Name, Node


def expectation(sums: Sums, statistic: Expr) -> Expr:
    """Raises NoFormula."""
    if sums.is_polynomial(statistic):
        return sums.expectation(statistic)
    held = [symbol for symbol in sums.variables if statistic.has(symbol)]
    kinds = {sums.variables[symbol].kind for symbol in held}
    if kinds <= {"max", "min"}:
        return _of_extremes(sums, statistic, held)
    if kinds == {"sum"} and (found := _of_one_sum(sums, statistic, held)) is not None:
        return found
    parts = sums.algebra.require(separated, statistic, held)
    if len(parts) == 1:
        return _of_independent(sums, statistic, held)
    return sympy.Add(*(weight * expectation(sums, part) for part, weight in parts.items()))


def _of_independent(sums: Sums, statistic: Expr, held: list[Expr]) -> Expr:
    """A product of functions of separate samples, such as a ratio of two means."""
    first = [
        s for s in held if sums.variables[s].observation is sums.variables[held[0]].observation
    ]
    others, own = statistic.as_independent(*first, as_Add=False)
    if len(first) == len(held) or own.has(*(symbol for symbol in held if symbol not in first)):
        raise NoFormula
    return expectation(sums, own) * expectation(sums, others)


def _of_one_sum(sums: Sums, statistic: Expr, held: list[Expr]) -> Expr | None:
    """For a function of one polynomial in the sums, whose cumulants show its family."""
    variable = sums.variables[held[0]]
    if len(held) == 1 and not variable.observation.is_vector:
        own = sums.laws[variable.observation]
        return own.expectation(statistic.subs(held[0], own.x))
    for inner in _inner_polynomials(sums, statistic, held):
        total = sympy.Dummy(real=True)
        # A gamma or a count is positive, as −Σ ln x is for shares.
        inner *= -1 if sums.algebra.is_negative(sums.expectation(inner)) else 1
        outer = _in_terms_of(statistic, inner, total, held)
        if outer is not None and (law := _family_of(sums, inner)):
            return law.expectation(outer.subs(total, law.x))
    return None


def _inner_polynomials(sums: Sums, statistic: Expr, held: list[Expr]) -> Iterator[Expr]:
    if len(held) == 1:
        yield held[0]
    for part in sympy.preorder_traversal(statistic):
        if part.is_Add and part.has(*held) and sums.is_polynomial(part):
            yield part


def _in_terms_of(statistic: Expr, inner: Expr, total: Expr, held: list[Expr]) -> Expr | None:
    for symbol in held:
        slope = inner.diff(symbol)
        if slope != 0 and not slope.has(*held):
            outer = statistic.subs(symbol, sympy.expand((total - inner + slope * symbol) / slope))
            outer = outer.replace(lambda part: part.is_Add, lambda part: sympy.factor(part))
            return None if outer.has(*held) else outer
    return None


def _family_of(sums: Sums, total: Expr) -> SymbolicLaw | None:
    """The family whose first cumulants are those of the total. Simulation checks the rest."""
    algebra = sums.algebra
    first, second, third = (sums.expectation(total**power) for power in (1, 2, 3))
    mean, variance = (algebra.require(sympy.factor, e) for e in (first, second - first**2))
    skew = algebra.require(sympy.factor, third - 3 * first * second + 2 * first**3)
    observations = {v.observation for symbol, v in sums.variables.items() if total.has(symbol)}
    is_whole = any(o.is_whole or o.outcomes for o in observations)
    p = 1 - variance / mean if mean != 0 else sympy.S.Zero
    candidates = {
        "poisson": ([mean], [variance - mean, skew - mean]),
        "binomial": ([mean / p, p], [skew - variance * (1 - 2 * p)]),
    }
    if not is_whole:
        candidates = {
            "normal": ([mean, sympy.sqrt(variance)], [skew]),
            "gamma": ([mean**2 / variance, mean / variance], [skew * mean - 2 * variance**2]),
        }
    for name, (arguments, gaps) in candidates.items():
        if all(algebra.attempt(sympy.factor, gap) == 0 for gap in gaps):
            arguments = [algebra.require(sympy.factor, argument) for argument in arguments]
            if name == "normal" or not any(map(algebra.is_negative, arguments)):
                with suppress(NoFormula):
                    sums.used[Items((Label(name), *map(sums.written, (total, *arguments))))] = None
                return _law(sums, name, arguments)
    return None


def _law(sums: Sums, name: str, arguments: list[Expr]) -> SymbolicLaw:
    family, is_signed = FAMILIES[name], name == "normal"
    x = sympy.Dummy("x", real=True, positive=not is_signed or None)
    symbols = {Name(argument): sympy.Dummy(positive=True) for argument in family.arguments}
    written = Distribution(family, tuple(symbols)).formula(family.density, X)
    density = sums.algebra.expression(written, dict[Node, Expr]([(X, x), *symbols.items()]).get)
    ends = (-sympy.oo if is_signed else 0, symbols[Name("n")] if name == "binomial" else sympy.oo)
    law = SymbolicLaw(sums.algebra, x, density, ends, "x" in family.whole)
    law.arguments = dict(zip(symbols.values(), arguments, strict=True))
    return law


def _of_extremes(sums: Sums, statistic: Expr, held: list[Expr]) -> Expr:
    """Each extreme is a quantile of the extreme of N uniform values, whose law is a power."""
    algebra, variables = sums.algebra, [sums.variables[symbol] for symbol in held]
    observation, body = variables[0].observation, variables[0].body
    is_alike = all((v.observation, v.body) == (observation, body) for v in variables)
    if not is_alike or observation.covariates or observation.is_whole or observation.outcomes:
        raise NoFormula
    law, n = sums.laws[observation], sums.size(observation)
    u, v, share = (sympy.Dummy(positive=True) for _ in range(3))
    at = Name(next(name for name in "tuvw" if name not in sums.names))
    quantile, below = law.quantile(body, share, algebra.symbol(at, positive=True))

    def largest_of(count: Expr, x: Expr) -> SymbolicLaw:
        size = sympy.Dummy(positive=True)
        largest = SymbolicLaw(algebra, x, size * x ** (size - 1), (0, 1), False)
        largest.arguments = {size: count}
        return largest

    # Given the largest, the other N − 1 are uniform below it.
    shares = {"max": u, "min": 1 - u if len(held) == 1 else u * (1 - v)}
    for symbol, variable in zip(held, variables, strict=True):
        chance = (below if variable.kind == "max" else 1 - below).xreplace(law.arguments)
        formulas = sums.written(symbol), at, algebra.neatest(chance), observation.size
        sums.used[Items((Label(str(variable.kind)), *formulas))] = None
    places = {s: quantile.subs(share, shares[str(sums.variables[s].kind)]) for s in held}
    given_largest = largest_of(n - 1, v).expectation(statistic.xreplace(places))
    return largest_of(n, u).expectation(given_largest).xreplace(law.arguments)
