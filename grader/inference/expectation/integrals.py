"""Expectations of formulas in one observation, as formulas, from its density.

SymPy is told to ignore the conditions on its integrals, so every result must be checked in
numbers before it is used.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import sympy

from grader.inference.expectation.constants import recognised
from grader.inference.expectation.observation import Observation, X
from grader.inference.expectation.translation import Algebra, NoFormula, separated
from grader.notation.edit import free_names, numeric
from grader.notation.evaluate.symbolic import Expr
from grader.notation.tree import Call, Name, Node

_MOST_TERMS = 40  # of a sum that is written out
# 1 if the first argument is at most, or equal to, the second, and otherwise 0.
AT_MOST, EQUALS = sympy.Function("at_most"), sympy.Function("equals")


class SymbolicLaw:
    """One observation's density, in SymPy. An argument that is a formula gets a symbol."""

    def __init__(
        self, algebra: Algebra, x: Expr, density: Expr, ends: tuple[Expr, Expr], is_whole: bool
    ) -> None:
        self.algebra, self.x, self.density, self.is_whole = algebra, x, density, is_whole
        self.low, self.high = map(sympy.sympify, ends)
        self.outcomes: list[Expr] = []
        if is_whole and (self.high - self.low).is_Integer and self.high - self.low < _MOST_TERMS:
            self.outcomes = [self.low + k for k in range(self.high - self.low + 1)]
        self.arguments: dict[Expr, Expr] = {}  # what those symbols stand for
        self._moments: dict[Expr, Expr] = {sympy.S.One: sympy.S.One}

    @classmethod
    def of(cls, observation: Observation, algebra: Algebra) -> SymbolicLaw:
        x = sympy.Dummy("x", real=True, positive=observation.is_never_negative or None)
        density, named = observation.density, dict[Node, Expr]({X: x})
        ends, arguments = (observation.low, observation.high), {}
        if (law := observation.distribution) and not _has_moving_end(observation):
            names: list[Node] = []
            for name, tree in zip(law.family.arguments, law.arguments, strict=False):
                is_plain = isinstance(tree, Name) or numeric(tree) is not None
                is_end = tree in ends
                if not is_end and (not is_plain or (tree in names and isinstance(tree, Name))):
                    positive = any(
                        c in law.family.requires for c in (f"{name} > 0", f"{name} >= 0")
                    )
                    symbol = sympy.Dummy(name, real=True, positive=positive or None)
                    arguments[symbol] = algebra.expression(tree)
                    named[tree := Name(f"the argument {name}")] = symbol
                names.append(tree)
            density = type(law)(law.family, tuple(names)).formula(law.family.density, X)
        low, high = (
            algebra.expression(end) if end else far
            for end, far in zip(ends, (-sympy.oo, sympy.oo), strict=True)
        )

        def known(node: Node) -> Expr | None:
            if isinstance(node, Call) and node.function == "=" and observation.outcomes:
                return sympy.KroneckerDelta(x, algebra.expression(node.arguments[1]))
            return named.get(node)

        found = cls(
            algebra, x, algebra.expression(density, known), (low, high), observation.is_whole
        )
        found.arguments = arguments
        found.outcomes = [*map(algebra.expression, observation.outcomes)] or found.outcomes
        return found

    @cached_property
    def log_density(self) -> Expr:
        return sympy.expand_log(sympy.log(self.density), force=True)

    def expectation(self, expression: Expr) -> Expr:
        """In the model's own symbols. Raises NoFormula."""
        return self.in_arguments(expression).xreplace(self.arguments)

    def in_arguments(self, expression: Expr) -> Expr:
        if self.outcomes:
            expression = expression.replace(EQUALS, sympy.KroneckerDelta)
            expression = expression.replace(AT_MOST, lambda x, end: sympy.Heaviside(end - x, 1))
            each = ((self.density.subs(self.x, k), k) for k in self.outcomes)
            return sympy.Add(*(p * expression.subs(self.x, k) for p, k in each if p != 0))
        parts = self.algebra.require(separated, expression, [self.x])
        return sympy.Add(*(weight * self._moment(part) for part, weight in parts.items()))

    def found(self) -> dict[Expr, Expr]:
        """The expectations that have been worked out so far."""
        if self.outcomes and not self.density.has(sympy.KroneckerDelta):
            return {self.x: self.in_arguments(self.x)}
        plain = (part for part in self._moments if part != 1 and not part.has(AT_MOST, EQUALS))
        return {part: self._moments[part] for part in plain}

    def quantile(self, body: Expr, share: Expr, at: Expr) -> tuple[Expr, Expr]:
        """Of x, or a symmetric law's |x|: the value with this share below; the share below `at`."""
        is_folded = body == abs(self.x) != self.x and self.low == -self.high
        low = sympy.S.Zero if is_folded else self.low
        if (body != self.x and not is_folded) or not low.is_finite:
            raise NoFormula
        start = low if self.density.has(self.x - low) or not self.density.has(self.x) else 0
        symbols = (self.density.free_symbols | low.free_symbols) - {self.x}
        signed = {symbol: sympy.Dummy(positive=True) for symbol in symbols}
        gap, tail = sympy.Dummy(positive=True), sympy.Dummy(positive=True)
        density = (self.density * (1 + is_folded)).subs(self.x, start + gap).xreplace(signed)
        below = self._settled(self.algebra.require(_antiderivative, density, gap))
        # Without an upper end it is the share above that has a simple formula.
        if is_endless := self.high == sympy.oo:
            equation = below + tail
        else:
            equation = self._settled(below - below.subs(gap, (low - start).xreplace(signed))) - tail
        roots = self.algebra.attempt(sympy.solve, equation, gap, check=False) or ()
        if not (roots := [root for root in roots if not root.has(sympy.I)]):
            raise NoFormula
        root = sympy.expand_log(_tidied(roots[-1]), force=True)
        back = {dummy: symbol for symbol, dummy in signed.items()}
        shares = (1 + below if is_endless else equation + tail).xreplace({**back, gap: at - start})
        return start + root.xreplace({**back, tail: 1 - share if is_endless else share}), shares

    def _moment(self, part: Expr) -> Expr:
        if part not in self._moments:
            found = self._within(part) if part.has(AT_MOST, EQUALS) else self._by_scores(part)
            if found is None:
                found = self._summed(part) if self.is_whole else self._integrated(part)
            self._moments[part] = found
        return self._moments[part]

    def _within(self, part: Expr) -> Expr:
        """The expectation of a formula that is 0 unless x is some value, or at most some value."""
        tests = sorted(part.atoms(AT_MOST, EQUALS), key=lambda test: test.func == AT_MOST)
        test, end = tests[0], tests[0].args[1]
        if any(other.args != test.args for other in tests):
            raise NoFormula
        rest = part.subs(dict.fromkeys(tests, 1))
        if not self.is_whole:
            if test.func == EQUALS:
                return sympy.S.Zero
            is_bounded = self.low.is_finite
            ends = (self.low, end) if is_bounded else (end, self.high)
            piece = SymbolicLaw(self.algebra, self.x, self.density, ends, False)._integrated(rest)
            return piece if is_bounded else self._moment(rest) - piece
        if test.func == AT_MOST and not (end - self.low).is_Integer:
            raise NoFormula
        values = [end] if test.func == EQUALS else [self.low + k for k in range(end - self.low + 1)]
        return sympy.Add(*((rest * self.density).subs(self.x, value) for value in values))

    @cached_property
    def _statistics(self) -> dict[Expr, tuple[Expr, dict[Expr, Expr]]]:
        """Each sufficient statistic as a constant, plus a multiple of the score in each symbol."""
        fixed = {self.x, *self.low.free_symbols, *self.high.free_symbols}
        scores = {}
        for symbol in sorted(self.density.free_symbols - fixed, key=sympy.default_sort_key):
            parts = self.algebra.attempt(separated, self.log_density.diff(symbol), [self.x])
            if parts and not any(part.has(symbol) for part in parts):
                scores[symbol] = parts
        unknowns = {part: sympy.Dummy() for parts in scores.values() for part in parts if part != 1}
        scores = {s: parts for s, parts in scores.items() if not any(u.has(s) for u in unknowns)}
        # The scores of a and b are one equation, if only a*b matters.
        for _ in range(len(scores)):
            stands = {symbol: sympy.Dummy() for symbol in scores}
            equations = [
                sum(weight * unknowns.get(part, 1) for part, weight in parts.items()) - stands[s]
                for s, parts in scores.items()
            ]
            if solved := self.algebra.attempt(
                sympy.solve, equations, [*unknowns.values()], dict=True
            ):
                return {
                    part: (
                        value.subs(dict.fromkeys(stands.values(), 0)),
                        {symbol: value.diff(stand) for symbol, stand in stands.items()},
                    )
                    for part, unknown in unknowns.items()
                    if not (value := solved[0].get(unknown, unknown)).has(*unknowns.values())
                }
            scores.popitem()
        return {}

    def _by_scores(self, part: Expr) -> Expr | None:
        """A density adds up to 1 at every θ, so E[g·score] is the derivative of E[g] in θ.

        That gives every moment of an exponential family's statistics with no integral.
        """
        powers = part.as_powers_dict()
        for statistic, (constant, weights) in self._statistics.items():
            times = (powers.get(b, 0) / e for b, e in statistic.as_powers_dict().items())
            if all(sympy.S(n).is_number and n >= 1 for n in times) and not part.has(*weights):
                rest = self._moment(sympy.powsimp(part / statistic, combine="exp"))
                slopes = (weight * rest.diff(symbol) for symbol, weight in weights.items())
                return self.algebra.require(sympy.factor, constant * rest + sympy.Add(*slopes))
        return None

    def _summed(self, part: Expr) -> Expr:
        k = sympy.Dummy(integer=True, nonnegative=True)
        term = sympy.expand_power_exp((part * self.density).subs(self.x, k + self.low))
        # SymPy knows a power series only if all its powers are one: z^k.
        ratio, rest, z = sympy.S.One, sympy.S.One, sympy.Dummy(positive=True)
        for factor in sympy.Mul.make_args(term):
            base, exponent = factor.as_base_exp()
            if base.has(k) or (slope := exponent.diff(k)).has(k):
                rest *= factor
            else:
                ratio, rest = ratio * base**slope, rest * base ** exponent.subs(k, 0)
        series = rest * z**k if ratio != 1 else rest
        total = self.algebra.require(sympy.summation, series, (k, 0, self.high - self.low))
        return self._settled(total).subs(z, ratio)

    def _integrated(self, part: Expr) -> Expr:
        body, ends = part * self.density, (self.low, self.high)
        # A formula that holds for positive symbols mostly holds for all, and SymPy needs a sign.
        signed = {s: sympy.Dummy(positive=True) for s in body.free_symbols - {self.x}}
        u = sympy.Dummy("u", positive=True)
        total = sympy.S.Zero
        for piece, high in self._standardised(body, ends, u):
            parts = self.algebra.require(separated, piece.xreplace(signed), [u])
            for varying, weight in parts.items():
                total += weight * self._settled(self._integral(varying, u, high))
        total = self.algebra.attempt(_tidied_result, total) or total
        return total.xreplace({dummy: symbol for symbol, dummy in signed.items()})

    def _standardised(
        self, body: Expr, ends: tuple[Expr, Expr], u: Expr
    ) -> Iterator[tuple[Expr, Expr]]:
        """The integral as others in u from 0, with the location and the scale taken out."""
        x, density, (low, high) = self.x, self.density, ends

        def at(place: Expr) -> Expr:
            return sympy.expand_log(body.subs(x, place), force=True) * abs(place.diff(u))

        if low.is_finite and high.is_finite:
            width = sympy.Dummy(positive=True)
            yield at(low + width * u).subs(width, high - low), sympy.S.One
            return
        if low == 0 and any(e.has(sympy.log(x)) for e in density.atoms(sympy.exp)):
            z = sympy.Dummy(real=True)
            body, density = (e.subs(x, sympy.exp(z)) * sympy.exp(z) for e in (body, density))
            x, low = z, -sympy.oo
        nested = [inner for e in density.atoms(sympy.exp) for inner in e.exp.atoms(sympy.exp)]
        if low == -high and len(nested) == 1 and not (slope := nested[0].exp.diff(x)).has(x):
            # As for Gumbel's density, which is an exponential's in exp(-x).
            place = (sympy.log(u) - nested[0].exp.subs(x, 0)) / slope
            inside = body.subs(x, place).replace(sympy.exp, lambda e: sympy.exp(sympy.expand(e)))
            yield inside / (abs(slope) * u), sympy.oo
            return
        shifts = (a for a in density.atoms(sympy.Add) if a.diff(x) in (1, -1))
        centre = next((x - a / a.diff(x) for a in sorted(shifts, key=sympy.default_sort_key)), 0)
        start = next((end for end in (low, high) if end.is_finite), centre)
        symbols = sorted(density.free_symbols - {x}, key=sympy.default_sort_key)
        scales = (t for s in symbols if s.is_positive for t in ((s, s), (s, 1 / s)))
        scale = next(
            (t for s, t in scales if not _tidied(density.subs(x, start + t * u) * t).has(s)), 1
        )
        for side in [1] * (high == sympy.oo) + [-1] * (low == -sympy.oo):
            yield _tidied(at(start + side * scale * u)), sympy.oo

    def _integral(self, body: Expr, u: Expr, high: Expr) -> Expr:
        if high == 1 and (known := _beta_integral(body, u)) is not None:
            return known
        if high == 1 and body.is_rational_function(u):
            return self._settled(self.algebra.require(_rational_integral, body, u))
        is_bare = body.free_symbols == {u}
        if is_bare and (known := self.algebra.attempt(recognised, body, u, high)) is not None:
            return known
        # A power of ln u is a derivative in the exponent of u, which SymPy does far better.
        logs = body.as_powers_dict().get(sympy.log(u), 0)
        s = sympy.Dummy(positive=True)
        plainer = sympy.powsimp(body / sympy.log(u) ** logs * u**s) if logs else body
        found = self.algebra.attempt(sympy.integrate, plainer, (u, 0, high), conds="none")
        if found is None:
            raise NoFormula
        return self._settled(found).diff(s, logs).subs(s, 0) if logs else found

    def _settled(self, found: Expr) -> Expr:
        """The usual case of a result, if it is a formula."""
        found = found.replace(lambda e: isinstance(e, sympy.Piecewise), _usual_case)
        if found.has(sympy.Integral, sympy.Sum, sympy.hyper, sympy.meijerg, sympy.nan, sympy.oo):
            raise NoFormula
        found = found.replace(lambda e: e.is_Pow and e.base == 0, lambda _: sympy.S.Zero)
        return found.replace(sympy.exp_polar, sympy.exp)


def _beta_integral(body: Expr, u: Expr) -> Expr | None:
    """Of u^a·(1 − u)^b from 0 to 1, with any powers of their logarithms. SymPy is slow at it."""
    powers = dict(body.as_powers_dict())
    a, b, m, n = (powers.pop(base, 0) for base in (u, 1 - u, sympy.log(u), sympy.log(1 - u)))
    if set(powers) - {1} or sympy.S(a + b).has(u) or not all(k in range(9) for k in (m, n)):
        return None
    p, q = sympy.Dummy(positive=True), sympy.Dummy(positive=True)
    beta = sympy.gamma(p) * sympy.gamma(q) / sympy.gamma(p + q)
    return sympy.gammasimp(beta.diff(p, m, q, n).subs({p: a + 1, q: b + 1}))


def _rational_integral(body: Expr, u: Expr) -> Expr:
    """From 0 to 1, with each logarithm taken of a ratio, which is positive whatever the signs."""
    below = sympy.integrate(sympy.apart(body, u), u)
    below = below.replace(sympy.log, lambda z: sympy.log(z / z.subs(u, 0)) if z.has(u) else 0)
    return below.subs(u, 1) - below.subs(u, 0)


def _antiderivative(density: Expr, x: Expr) -> Expr:
    return sympy.integrate(sympy.powsimp(_tidied(density)), x, conds="none")


def _tidied(expression: Expr) -> Expr:
    return sympy.factor_terms(sympy.expand_power_base(expression, force=True))


def _tidied_result(total: Expr) -> Expr:
    """Done while the symbols are known to be positive."""
    return sympy.powsimp(sympy.gammasimp(total) if total.has(sympy.gamma) else total, force=True)


def _usual_case(cases: Expr) -> Expr:
    return next((value for value, test in cases.args if not isinstance(test, sympy.Eq)), sympy.nan)


def _has_moving_end(observation: Observation) -> bool:
    """Whether an end is a formula in the arguments, other than one of them."""
    arguments = observation.distribution.arguments if observation.distribution else ()
    ends = filter(None, (observation.low, observation.high))
    return any(free_names(end) and end not in arguments for end in ends)
