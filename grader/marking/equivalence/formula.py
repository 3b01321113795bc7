"""A tree made ready to be worked out at many points."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from typing import Self

from flint import arb, ctx

from grader.marking.equivalence.meter import MOST_WORK, Meter
from grader.notation.evaluate.walk import Scope, compile_tree
from grader.notation.identity import SameTree
from grader.notation.problems import Failure, NoValueError
from grader.notation.tree import Node
from grader.notation.values import Real

FIRST_BITS = 192
MOST_BITS = 20_000
_AGREED_BITS = 80


def size(x: Real) -> float:
    """About the logarithm to base 2 of the absolute value; nan for zero, infinite or unknown."""
    if isinstance(x, int):
        return x.bit_length() - 1 if x else math.nan
    if not isinstance(x, arb):
        return x.p.bit_length() - x.q.bit_length() if x else math.nan
    near = abs(float(x))
    if 1e-300 < near < 1e300:
        return math.frexp(near)[1] if x.rel_accuracy_bits() > 1 else math.nan
    if x.contains(0) or not x.is_finite():
        return math.nan
    mantissa, exponent = x.mid().man_exp()
    return float(max(min(int(exponent) + mantissa.bit_length(), 2**200), -(2**200)))


class Estimate:
    """A value, and the things that were added on the way to it: a small one can hide in a ball."""

    __slots__ = ("_needed", "finer", "literal_bits", "sums", "value")

    def __init__(self, value: Real, sums: list[Sequence[Real]], literal_bits: int) -> None:
        self.value = value
        self.sums = sums
        self.literal_bits = literal_bits
        self.finer: dict[int, Estimate] = {}  # the same value at higher precisions
        self._needed = 0.0

    @property
    def needed_bits(self) -> float:
        """The accuracy at which every term shows.

        That is twice the widest gap in size within a sum, since `(1 + t)*(1 - t)` leaves only t².
        """
        if not self._needed:
            spread: float = self.literal_bits
            for addends in self.sums:
                low, high = math.inf, -math.inf
                for bits in map(size, addends):
                    low = bits if bits < low else low
                    high = bits if bits > high else high
                spread = high - low if high - low > spread else spread
            self._needed = _AGREED_BITS + 2 * spread
        return self._needed


class Evaluated(ABC):
    """Something that has a value at each point."""

    @abstractmethod
    def at(self, scope: Scope, bits: int = FIRST_BITS) -> Estimate:
        """Raises NoValueError where there is none, and OverworkedError."""

    def refined(self, scope: Scope, known: Estimate, bits: int) -> Estimate:
        """`at`, remembered with the value that is `known` there, which all answers share."""
        if bits not in known.finer:
            known.finer[bits] = self.at(scope, bits)
        return known.finer[bits]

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


class Formula(Evaluated):
    def __init__(self, tree: Node, allowance: float = MOST_WORK) -> None:
        self.tree = tree
        self.meter = Meter(allowance)
        self._compiled = compile_tree(tree, self.meter)
        self._last: tuple[Scope, Estimate] | None = None

    def at(self, scope: Scope, bits: int = FIRST_BITS) -> Estimate:
        if self._last and self._last[0] is scope and bits == FIRST_BITS:
            return self._last[1]
        meter = self.meter
        sums = meter.start(bits)
        before, ctx.prec = ctx.prec, bits
        try:
            estimate = Estimate(self._compiled(scope), sums, meter.literal_bits)
        finally:
            ctx.prec = before
        if bits == FIRST_BITS:
            self._last = scope, estimate
        return estimate

    def afresh(self) -> Self:
        """As if just made, so that a verdict never depends on what was marked before."""
        self.meter.spent, self._last = 0.0, None
        return self


def as_answer(tree: Node) -> Formula:
    """The tree's formula, compiled once for the key, the named mistakes and follow-through."""
    return _compiled(SameTree(tree), MOST_WORK).afresh()


def as_reference(tree: Node) -> Formula:
    return _compiled(SameTree(tree), math.inf)


@lru_cache(maxsize=512)
def _compiled(key: SameTree, allowance: float) -> Formula:
    return Formula(key.tree, allowance)
