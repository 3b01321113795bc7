"""A formula compiled for evaluation in ball arithmetic, alone or up to a constant or factor."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence

from flint import arb

from grader.marking.equivalence.meter import MOST_WORK, Meter
from grader.marking.equivalence.sampling import second_values
from grader.notation.evaluate.arithmetic import absolute, divide, subtract
from grader.notation.evaluate.walk import Scope, compile_tree
from grader.notation.precision import precision
from grader.notation.problems import Failure, NoValueError
from grader.notation.tree import Node
from grader.notation.values import Real

FIRST_BITS = 192
MOST_BITS = 20_000
_AGREED_BITS = 80
# Failures that leave open whether there is a value.
DOUBTFUL = (Failure.UNCERTAIN, Failure.TOO_LARGE)


def magnitude(x: Real) -> float:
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


class Evaluation:
    """A value, and the things that were added on the way to it: a small one can hide in a ball."""

    __slots__ = ("_needed", "finer", "literal_bits", "sums", "value")

    def __init__(self, value: Real, sums: list[Sequence[Real]], literal_bits: int) -> None:
        self.value = value
        self.sums = sums
        self.literal_bits = literal_bits
        self.finer: dict[int, Evaluation] = {}  # the same value at higher precisions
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
                for bits in map(magnitude, addends):
                    low = bits if bits < low else low
                    high = bits if bits > high else high
                spread = high - low if high - low > spread else spread
            self._needed = _AGREED_BITS + 2 * spread
        return self._needed


class Evaluable(ABC):
    """Something that has a value at each point."""

    @abstractmethod
    def at(self, scope: Scope, bits: int = FIRST_BITS) -> Evaluation:
        """Raises NoValueError where there is none, and OverworkedError."""

    def refined(self, scope: Scope, known: Evaluation, bits: int) -> Evaluation:
        """`at`, remembered with the value that is `known` there, which all answers share."""
        if bits not in known.finer:
            known.finer[bits] = self.at(scope, bits)
        return known.finer[bits]

    def settled(self, scope: Scope) -> Evaluation:
        """The value, at whatever precision it takes to know that there is one."""
        bits = FIRST_BITS
        while True:
            try:
                return self.at(scope, bits)
            except NoValueError as error:
                bits *= 4
                if error.reason is not Failure.UNCERTAIN or bits > MOST_BITS:
                    raise


class MeteredFormula(Evaluable):
    def __init__(self, tree: Node, allowance: float = MOST_WORK) -> None:
        self.tree = tree
        self.meter = Meter(allowance)
        self._compiled = compile_tree(tree, self.meter)

    def at(self, scope: Scope, bits: int = FIRST_BITS) -> Evaluation:
        sums = self.meter.start(bits)
        with precision(bits):
            return Evaluation(self._compiled(scope), sums, self.meter.literal_bits)


class Contrast(Evaluable):
    """A formula at a point, set against itself at the point's second values of what is varied."""

    def __init__(self, formula: MeteredFormula, up_to: str, varied: Collection[str]) -> None:
        self.formula = formula
        self.up_to = up_to
        self.varied = varied

    def at(self, scope: Scope, bits: int = FIRST_BITS) -> Evaluation:
        here = self.formula.at(scope, bits)
        there = self.formula.at(second_values(scope, self.varied), bits)
        sums = here.sums + there.sums
        with precision(bits):
            if self.up_to == "factor":
                # The absolute value keeps the sign, so that a negative factor shows.
                return Evaluation(
                    divide(here.value, absolute(there.value)), sums, here.literal_bits
                )
            sums.append((here.value, there.value))
            return Evaluation(subtract(here.value, there.value), sums, here.literal_bits)
