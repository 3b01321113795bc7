"""The roots of a rational function of one unknown, which are those of a polynomial."""

import operator
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

from flint import acb, acb_poly, arb, fmpq_poly

from grader.marking.equivalence.domain import Unknown
from grader.marking.equivalence.formula import magnitude
from grader.marking.equivalence.meter import COSTLY, Meter
from grader.notation.evaluate import arithmetic
from grader.notation.evaluate.balls import Balls, combine, positions, terms
from grader.notation.evaluate.walk import Compiled, Scope
from grader.notation.figures import rational
from grader.notation.functions import RATIONAL_OPERATORS
from grader.notation.problems import Failure, NoValueError
from grader.notation.tree import Reduction
from grader.notation.values import Real

MOST_ROOT_BITS = 3000
_HIGHEST_DEGREE = 150
_ISOLATING_BITS = 20_000  # for all of a polynomial's roots together


def too_uneven() -> NoValueError:
    return NoValueError("Its terms differ too much in size.", Failure.UNCERTAIN)


class NotRationalError(Exception):
    """It is no rational function, or is one too large to solve as such."""


class _Quotient(NamedTuple):
    top: fmpq_poly
    bottom: fmpq_poly


_ONE = fmpq_poly([1])


class RationalFunctions(Balls):
    """The back end of rational functions of the unknown. Values free of it stay numbers."""

    def __init__(self, meter: Meter) -> None:
        self._spend, self._special = meter.spend, meter.special
        self._poles: list[fmpq_poly] = []
        self._exact = True

    def solve(self, side: Compiled[Any], unknown: Unknown, bits: int) -> list[Real] | None:
        self._poles, self._exact = [], True
        top = self._lift(side(unknown.scope(_Quotient(fmpq_poly([0, 1]), _ONE)))).top
        if top.is_zero():
            return None
        if not self._exact and bits >= MOST_ROOT_BITS:
            raise too_uneven()
        self._spend(top.degree() * top.numer().height_bits() / 50)
        top //= top.gcd(top.derivative())
        for pole in self._poles:
            top //= top.gcd(pole)
        self._spend(top.degree() ** 2 * (1 + bits / 100))
        return self._exact_roots(top) if self._exact else self._near_roots(top, bits)

    def _exact_roots(self, top: fmpq_poly) -> list[Real]:
        found: list[Real] = []
        for factor, _ in top.factor()[1]:
            if factor.degree() == 1:
                found.append(-factor[0] / factor[1])
            else:
                found += [root.real for root in self._complex_roots(factor) if root.imag.is_zero()]
        return found

    def _near_roots(self, top: fmpq_poly, bits: int) -> list[Real]:
        """Rounded coefficients can split a double root, or give one far off where terms cancel."""
        error = arb(2) ** -bits
        roots = [root for root in self._complex_roots(top) if abs(root) < 1 / error]
        real = [root.real for root in roots if not abs(root.imag) > error * abs(root)]
        blurred = [root + arb(0, 1) * error * (abs(root) + error) for root in real]
        return [x for x in blurred if not any(pole.numer()(x).contains(0) for pole in self._poles)]

    def _complex_roots(self, polynomial: Any) -> list[acb]:
        """Arb may take hours over roots that all but coincide, so a bounded attempt comes first."""
        degree = max(polynomial.degree(), 1)
        try:
            acb_poly(polynomial).roots(maxprec=_ISOLATING_BITS // degree)
        except ValueError:
            raise NotRationalError from None
        # The stubs leave out each root's multiplicity.
        return [root for root, _ in polynomial.complex_roots()]

    def _lift(self, value: Real | _Quotient) -> _Quotient:
        if isinstance(value, _Quotient):
            return value
        if isinstance(value, arb):
            if not value.is_finite() or abs(magnitude(value)) > arithmetic.EXACT_BITS:
                raise NotRationalError
            self._exact &= value.is_exact()
            value = 0 if value.contains(0) else rational(value)
        return _Quotient(fmpq_poly([value]), _ONE)

    def operation(self, name: str) -> Callable[..., Any] | None:
        return partial(self._apply, name) if name in self.operations else None

    def _apply(self, name: str, *arguments: Any) -> Any:
        if name == "len" or not any(isinstance(x, _Quotient) for x in arguments):
            operation = partial(self._special, name) if name in COSTLY else self.operations[name]
            return operation(*arguments)
        if name == "^":
            return self._power(*arguments)
        if name == "neg":
            return _Quotient(-arguments[0].top, arguments[0].bottom)
        if name not in RATIONAL_OPERATORS:
            raise NotRationalError
        return reduce(partial(self._combine, name), map(self._lift, arguments))

    def _combine(self, name: str, x: _Quotient, y: _Quotient) -> _Quotient:
        if name == "/":
            y = self._inverse(y)
        if name in "*/":
            top, bottom = x.top * y.top, x.bottom * y.bottom
        else:
            common = x.bottom.gcd(y.bottom)
            combine = operator.add if name == "+" else operator.sub
            top = combine(x.top * (y.bottom // common), y.top * (x.bottom // common))
            bottom = x.bottom * (y.bottom // common)
        return self._bounded(top, bottom)

    def _bounded(self, top: fmpq_poly, bottom: fmpq_poly) -> _Quotient:
        degree = max(top.degree(), bottom.degree())
        bits = top.numer().height_bits() + top.denom().bit_length()
        if degree > _HIGHEST_DEGREE or bits > 8 * arithmetic.EXACT_BITS:
            raise NotRationalError
        self._spend(1 + degree * bits / 2000)
        return _Quotient(top, bottom)

    def _inverse(self, x: _Quotient) -> _Quotient:
        if x.top.is_zero():
            raise NoValueError("It divides by zero.", Failure.DIVISION_BY_ZERO)
        self._poles.append(x.top)
        return _Quotient(x.bottom, x.top)

    def _power(self, base: Any, exponent: Any) -> _Quotient:
        count = None if isinstance(exponent, _Quotient) else arithmetic.whole(exponent)
        if count is None or abs(count) * max(1, *map(fmpq_poly.degree, base)) > _HIGHEST_DEGREE:
            raise NotRationalError
        top, bottom = self._inverse(base) if count < 0 else base
        return self._bounded(top ** abs(count), bottom ** abs(count))

    def reduce(
        self, tree: Reduction, body: Compiled[Any], scope: Scope, vectors: Sequence[str], ends: Any
    ) -> Any:
        if any(isinstance(end, _Quotient) for end in ends):
            raise NotRationalError
        values = terms(body, scope, tree.index, positions(scope, vectors, ends))
        if not any(isinstance(value, _Quotient) for value in values):
            return combine(tree.function, values)
        if tree.function not in ("sum", "mean", "prod"):
            raise NotRationalError
        total = self._apply("*" if tree.function == "prod" else "+", *values)
        return self._apply("/", total, len(values)) if tree.function == "mean" else total
