"""A tree made ready to be worked out at many points, and the test that two values are equal.

Balls that overlap do not prove equality: `x + 1e-300*ln(x)` overlaps `x` at any usual precision.
So each evaluation notes how far apart in size the things that it added were, and equality needs
balls narrow enough to have shown the smallest of them.
"""

import math
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from flint import arb, ctx

from grader.notation import arithmetic
from grader.notation.balls import Balls, combine, positions, terms
from grader.notation.edit import node_count
from grader.notation.problems import Failure, NoValueError
from grader.notation.tree import Node, Number, Reduction
from grader.notation.values import Real
from grader.notation.walk import Compiled, Scope, compile_tree

FIRST_BITS = 192
MOST_BITS = 20_000
_AGREED_BITS = 80
# Work is counted, never timed, so that every machine gives the same verdict.
# A unit is one operation at the first precision: about a microsecond.
MOST_WORK = 400_000
_MOST_WORK_AT_ONCE = 60_000
_COSTLY = ("gamma", "factorial", "binomial", "lgamma", "digamma", "trigamma", "erf", "erfc")


class OverworkedError(Exception):
    """The answer has used up its allowance of work."""


class Estimate(NamedTuple):
    value: Real
    spread: float  # the most bits by which two things that were added differed in size
    smallest: float  # the size of the smallest of them, in bits


class Agreement(Enum):
    EQUAL = auto()
    DIFFERENT = auto()
    UNCERTAIN = auto()


def size(x: Real) -> float:
    """The logarithm to base 2 of the absolute value; nan for what may be zero or infinite."""
    if type(x) is not arb:
        if not x:
            return math.nan
        return x.numerator.bit_length() - x.denominator.bit_length()
    if x.rel_accuracy_bits() < 2 or x.is_zero() or not x.is_finite():
        return math.nan
    near = abs(float(x))
    if 1e-300 < near < 1e300:
        return math.log2(near)
    mantissa, exponent = x.mid().man_exp()
    return float(max(min(exponent + mantissa.bit_length(), 2**200), -(2**200)))


class Formula(Balls):
    """The ball back end with instruments, and the tree that it has compiled."""

    def __init__(self, tree: Node, allowance: float = MOST_WORK) -> None:
        self.tree = tree
        self.allowance = allowance
        self.spent = 0.0
        self.extreme = False  # some value has left the range of floats
        self.has_decimals = False
        self.literal_bits = self._spread = self._smallest = 0.0
        self._cost, self._work, self._rate = 1.0, 0.0, 1.0
        self._body_sizes: dict[int, int] = {}
        self._last: tuple[Scope, Estimate] | None = None
        self._compiled = compile_tree(tree, self)

    def at(self, scope: Scope, bits: int = FIRST_BITS) -> Estimate:
        """Raises NoValueError where there is none, and OverworkedError."""
        if bits == FIRST_BITS and self._last and self._last[0] is scope:
            return self._last[1]
        self._spread, self._smallest, self._work = self.literal_bits, 0.0, 0.0
        self._rate = 1.0 if bits == FIRST_BITS else max(1.0, bits / 400) ** 1.6
        self.spend(self._cost)
        before, ctx.prec = ctx.prec, bits
        try:
            value = self._compiled(scope)
        finally:
            ctx.prec = before
        estimate = Estimate(value, self._spread, self._smallest)
        if bits == FIRST_BITS:
            self._last = scope, estimate
        return estimate

    def settled(self, scope: Scope) -> Estimate:
        """The value, at whatever precision it takes to know that there is one."""
        bits = FIRST_BITS
        while True:
            try:
                return self.at(scope, bits)
            except NoValueError as error:
                bits *= 4
                if error.reason is not Failure.UNCERTAIN or bits > MOST_BITS:
                    raise

    def spend(self, work: float) -> None:
        self.spent += work * self._rate
        if self.spent > self.allowance:
            raise OverworkedError

    def operation(self, name: str) -> Callable[..., Real] | None:
        self._cost += 2
        if name in _WATCHED:
            watched: Callable[..., Real] = getattr(self, _WATCHED[name])
            return watched
        plain = super().operation(name)
        return self._costly(plain, name) if plain and name in _COSTLY else plain

    def number(self, number: Number) -> Real:
        bits = number.value.height_bits()
        if bits > self.literal_bits:
            self.literal_bits = bits
        self.has_decimals |= number.decimal is not None
        value = super().number(number)
        if bits > arithmetic.EXACT_BITS:
            self._cost += bits / 50
        return value

    def reduce(
        self,
        tree: Reduction,
        body: Compiled[Real],
        scope: Scope,
        vectors: Sequence[str],
        ends: list[Real],
    ) -> Real:
        over = positions(scope, vectors, ends)
        if id(tree) not in self._body_sizes:
            self._body_sizes[id(tree)] = 2 + node_count(tree.body)
        work = len(over) * self._body_sizes[id(tree)]
        self._work += work
        if self._work > _MOST_WORK_AT_ONCE:
            raise NoValueError("Its sums have too many terms.", Failure.TOO_LARGE)
        self.spend(work)
        values = terms(body, scope, tree.index, over)
        if tree.function in ("sum", "mean"):
            self._note(values)
        return combine(tree.function, values)

    def _note(self, addends: Sequence[Real]) -> None:
        low, high = math.inf, -math.inf
        for bits in map(size, addends):
            if bits < low:
                low = bits
            if bits > high:
                high = bits
        if high - low > self._spread:
            self._spread = high - low
        if low < self._smallest:
            self._smallest = low

    def _add(self, *addends: Real) -> Real:
        self._note(addends)
        return arithmetic.add(*addends) if len(addends) == 2 else arithmetic.total(addends)

    def _subtract(self, left: Real, right: Real) -> Real:
        self._note((left, right))
        return arithmetic.add(left, -right)

    def _exp(self, x: Real) -> Real:
        if size(x) < 0:
            self._note((1, x))
        return self._checked(arithmetic.exp(x))

    def _power(self, base: Real, exponent: Real) -> Real:
        if type(exponent) is not int and size(exponent) < 0:
            self._note((1, exponent))
        return self._checked(arithmetic.power(base, exponent))

    def _checked(self, value: Real) -> Real:
        if type(value) is arb:
            self.extreme |= not 1e-300 < abs(float(value)) < 1e300
        elif (bits := value.numerator.bit_length() + value.denominator.bit_length()) > 1000:
            self.spend(bits / 300)
        return value

    def _costly(self, operation: Callable[..., Real], name: str) -> Callable[..., Real]:
        def apply(*arguments: Real) -> Real:
            self.spend(4 if all(type(x) is int for x in arguments) else 6 * self._rate)
            # Near 0 these are a constant plus a small term, and far out erf is 1 less one.
            self._note((1, *arguments))
            if name.startswith("erf"):
                self._note((1, arb(abs(arguments[0])).erfc()))
            return self._checked(operation(*arguments))

        return apply


_WATCHED = {"+": "_add", "-": "_subtract", "exp": "_exp", "^": "_power"}


def bits_to_agree(*estimates: Estimate) -> float:
    return _AGREED_BITS + 2 * max(estimate.spread for estimate in estimates)


def agreement(left: Formula, right: Formula, scope: Scope, known: Estimate) -> Agreement:
    """Compare at one point, where the value of `right` is `known`. Raises if `left` has none."""
    one, other = left.settled(scope), known
    bits = FIRST_BITS
    while True:
        a, b = one.value, other.value
        if type(a) is not arb and type(b) is not arb:
            return Agreement.EQUAL if a == b else Agreement.DIFFERENT
        if _disjoint(a, b, bits):
            return Agreement.DIFFERENT
        needed = bits_to_agree(one, other)
        if _narrow(one, other, needed):
            return Agreement.EQUAL
        if bits >= MOST_BITS or needed > MOST_BITS:
            return Agreement.UNCERTAIN
        bits = min(MOST_BITS, max(3 * bits, int(needed) + 128))
        try:
            one, other = left.at(scope, bits), right.at(scope, bits)
        except NoValueError as error:
            if error.reason is not Failure.UNCERTAIN:
                raise


def _disjoint(a: Real, b: Real, bits: int) -> bool:
    # An exact value becomes a ball here, and that must be as narrow as the other.
    before, ctx.prec = ctx.prec, 2 * bits
    overlap = arb(a).overlaps(arb(b))
    ctx.prec = before
    return not overlap


def _narrow(one: Estimate, other: Estimate, needed: float) -> bool:
    balls = [x for x in (one.value, other.value) if isinstance(x, arb)]
    if any(map(arithmetic.is_infinite, balls)):
        return one.value == other.value
    if all(ball.is_exact() or ball.rel_accuracy_bits() >= needed for ball in balls):
        return True
    # Where terms cancel to nothing, no ball is narrow beside its value.
    if not all(x.contains(0) if isinstance(x, arb) else not x for x in (one.value, other.value)):
        return False
    limit = min(one.smallest, other.smallest) - needed
    return all(ball.is_exact() or size(ball.rad()) < limit for ball in balls)
