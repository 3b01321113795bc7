"""The solutions of an equation in one unknown.

Sampling cannot find an extra root, so a rational equation is solved as a polynomial. Any other is
split into factors, and what is left is searched on a grid.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from flint import arb, fmpq

from grader.marking.equivalence.agreement import differ
from grader.marking.equivalence.domain import Unknown, scale
from grader.marking.equivalence.formula import DOUBTFUL, MeteredFormula
from grader.marking.equivalence.meter import CHEAP_BITS
from grader.marking.equivalence.rational_roots import (
    MOST_ROOT_BITS,
    NotRationalError,
    RationalFunctions,
    too_uneven,
)
from grader.notation.edit import difference
from grader.notation.evaluate import arithmetic
from grader.notation.evaluate.walk import Scope, compile_tree
from grader.notation.figures import rational
from grader.notation.functions import LOGARITHMS
from grader.notation.precision import precision
from grader.notation.problems import Failure, NoValueError
from grader.notation.tree import Call, Node
from grader.notation.values import Real

_MOST_SEARCH_BITS = 999
_ROUGH_BITS = 60
_EDGES = [fmpq(1, 2**power) for power in (44, 30, 20, 14, 10, 8, 7)]
_POWERS_OF_TWO = [fmpq(2) ** power * fmpq(9, 7) for power in range(-4, 40)]
_ONE_TO_ONE = ("exp", "sqrt", *LOGARITHMS)
_GRID = [*_EDGES, *(fmpq(n, 61) for n in range(1, 61)), *(1 - edge for edge in reversed(_EDGES))]


class Equation:
    def __init__(self, side: Node, allowance: float) -> None:
        """`side` is the side that equals zero."""
        self.formula = MeteredFormula(side, allowance)
        self._rational = RationalFunctions(self.formula.meter)
        self._as_rational = compile_tree(side, self._rational)
        self._factors: list[Equation] | None = None

    def solutions(
        self, unknown: Unknown, bits: int, likely: Sequence[Real] = ()
    ) -> list[Real] | None:
        """The roots to this precision, or None if a whole range of values solves it.

        A search tries the `likely` ones before it narrows in on any.
        """
        with precision(4 * bits):
            try:
                found = self._rational.solve(self._as_rational, unknown, bits)
            except NotRationalError:
                found = self._by_factors(unknown, bits, likely)
            return None if found is None else [root for root in found if unknown.admits(root)]

    def is_plainly_not_zero(self, scope: Scope) -> bool:
        """Whether the first precision shows that the sides have different values."""
        with suppress(NoValueError):
            return differ(self.formula.at(scope).value, 0)
        return False

    def is_zero(self, scope: Scope, bits: int) -> bool:
        """Whether a root of this precision solves it. Raises NoValueError if that is in doubt."""
        try:
            found = self.formula.at(scope, _working_bits(bits))
        except NoValueError as error:
            if error.reason in DOUBTFUL:
                raise
            return False
        if differ(found.value, 0):
            return False
        if isinstance(found.value, arb) and found.needed_bits > 2 * bits:
            raise too_uneven()
        return True

    def needed_bits(self, unknown: Unknown) -> int:
        """The precision at which its smallest term shows. Raises NoValueError if it has none."""
        for share in (fmpq(37, 101), *_GRID[::6]):
            try:
                estimate = self.formula.settled(
                    unknown.scope(scale(unknown.low, unknown.high, share))
                )
            except NoValueError as error:
                failure = error
            else:
                if estimate.needed_bits > _MOST_SEARCH_BITS and self._is_even_at_roots(unknown):
                    return _MOST_SEARCH_BITS
                return int(min(estimate.needed_bits, MOST_ROOT_BITS))
        raise failure

    def _is_even_at_roots(self, unknown: Unknown) -> bool:
        """Whether no term is tiny where it matters, though one is elsewhere, as (1 − p)^800 is."""
        with suppress(NoValueError), precision(4 * _ROUGH_BITS):
            roots = _GridSearch(self.formula, unknown, _ROUGH_BITS).roots() or ()
            there = [self.formula.settled(unknown.scope(rational(root))) for root in roots]
            return bool(there) and all(x.needed_bits <= _MOST_SEARCH_BITS for x in there)
        return False

    def _by_factors(self, unknown: Unknown, bits: int, likely: Sequence[Real]) -> list[Real] | None:
        if self._factors is None:
            parts = list(vanishing_factors(self.formula.tree))
            whole = parts == [self.formula.tree]
            allowance = self.formula.meter.budget.limit / max(len(parts), 1)
            self._factors = [] if whole else [Equation(part, allowance) for part in parts]
        if not self._factors:
            return _GridSearch(self.formula, unknown, bits).roots(likely)
        found: list[Real] = []
        for factor in self._factors:
            roots = factor.solutions(unknown, bits, likely)
            if roots is None:
                return None
            found += [root for root in roots if self._is_defined(unknown.scope(rational(root)))]
        return found

    def _is_defined(self, scope: Scope) -> bool:
        try:
            self.formula.settled(scope)
        except NoValueError as error:
            return error.reason is Failure.UNCERTAIN
        return True


def _working_bits(bits: int) -> int:
    """The precision at which a double root can be found to this many bits."""
    return 2 * bits + 32


def vanishing_factors(tree: Node) -> Iterator[Node]:
    match tree:
        case Call("*", factors):
            for factor in factors:
                yield from vanishing_factors(factor)
        case Call("/" | "neg" | "abs" | "sqrt" | "^", (inner, *_)):
            yield from vanishing_factors(inner)
        case Call("-", (Call(f, (left,)), Call(g, (right,)))) if f == g and f in _ONE_TO_ONE:
            yield from vanishing_factors(difference(left, right))
        case _:
            yield tree


class _GridSearch:
    """Roots by narrowing in on each change of sign, and each dip toward zero, on a grid."""

    def __init__(self, formula: MeteredFormula, unknown: Unknown, bits: int) -> None:
        self.formula = formula
        self.unknown = unknown
        self.bits = bits
        if bits > _MOST_SEARCH_BITS:
            raise too_uneven()

    def _value(self, x: Real) -> arb:
        try:
            return arb(self.formula.at(self.unknown.scope(x), _working_bits(self.bits)).value)
        except NoValueError:
            return arb.nan()

    def _rough_value(self, x: Real) -> arb:
        """Far from a root, the first precision is usually enough."""
        if _working_bits(self.bits) > CHEAP_BITS:
            with suppress(NoValueError):
                value = arb(self.formula.at(self.unknown.scope(x)).value)
                if value.rel_accuracy_bits() > _ROUGH_BITS:
                    return value
        return self._value(x)

    def _grid(self) -> list[arb]:
        """Even steps, and in a wide range values of each size that those would step over."""
        edge = fmpq(1, 2 ** max(self.bits // 2, 45))
        even = [scale(self.unknown.low, self.unknown.high, x) for x in (edge, *_GRID, 1 - edge)]
        step = even[len(even) // 2 + 1] - even[len(even) // 2]
        small = [x for y in _POWERS_OF_TWO if y < 2 * step for x in (y, -y)]
        return [arb(x).mid() for x in sorted([*even, *filter(self.unknown.admits, small)])]

    def roots(self, likely: Sequence[Real] = ()) -> list[Real] | None:
        grid = self._grid()
        values = [self._rough_value(x) for x in grid]
        zero = list(map(_is_zero, values))
        if any(a and b for a, b in pairwise(zero[len(_EDGES) : -len(_EDGES)])):
            return None
        found: list[Real | None] = []
        for n, value in enumerate(values[:-1]):
            if value * values[n + 1] < 0:
                between = (x for x in likely if grid[n] < x < grid[n + 1])
                known = [x for x in between if _is_zero(self._value(x))]
                found += known or [self._crossing(grid[n], grid[n + 1], value, values[n + 1])]
            elif n and value.is_finite() and _dips(*values[n - 1 : n + 2]):
                found.append(self._touching(grid[n - 1], grid[n + 1]))
        return [root for root in found if root is not None]

    def _crossing(self, low: arb, high: arb, at_low: arb, at_high: arb) -> arb | None:
        """Regula falsi in its Illinois form, with a halving now and then to bound the steps."""
        reach, error = abs(at_low).min(abs(at_high)), (high - low) * arb(2) ** -self.bits
        at_pole = abs(at_low).max(abs(at_high)) * 2**20
        for step in range(3 * self.bits):
            share = arb(0.5) if step % 3 == 2 else (at_low / (at_low - at_high)).mid()
            x = (low + (high - low) * share).mid()
            value = self._value(x)
            if not value.is_finite() or abs(value) > at_pole:
                return None
            if value.contains(0) or abs(high - low) < error:
                # The sign also changes at a pole or a jump.
                return x + error * arb(0, 4) if abs(value) < reach / 2**20 else None
            if (value > 0) != (at_high > 0):
                low, at_low = high, at_high
            else:
                at_low /= 2
            high, at_high = x, value.mid()
        return None

    def _touching(self, low: arb, high: arb) -> arb | None:
        """Golden section on the size, which at a root goes on falling to the end."""
        ratio = (arb(5).sqrt() - 1) / 2
        inner = low + (high - low) * ratio
        least = earlier = self._size(inner)
        for step in range(1, 3 * self.bits // 2):
            x = (high - (high - low) * ratio).mid()
            here = self._size(x)
            if here < least:
                high, inner, least = inner, x, here
            else:
                low, high = high, x
            if least.contains(0):
                break
            if step % 40 == 0:
                if not least < earlier / 4:
                    return None
                earlier = least
        return low.union(high)

    def _size(self, x: arb) -> arb:
        value = self._value(x)
        return abs(value) if value.is_finite() else arithmetic.INFINITY


def _is_zero(value: arb) -> bool:
    return value.is_finite() and value.contains(0)


def _dips(before: arb, value: arb, after: arb) -> bool:
    """Whether the middle value is the nearest to zero, with no change of sign beside it."""
    sides = [side for side in (before, after) if side.is_finite()]
    # A dip midway between two points of the grid leaves them level.
    level = before.is_finite() and abs(value) < abs(before) and abs(value).overlaps(abs(after))
    lowest = level or all(abs(value) < abs(side) for side in sides)
    return bool(sides) and lowest and not any(side * value < 0 for side in sides)
