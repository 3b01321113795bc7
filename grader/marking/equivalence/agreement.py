"""The test that two values are equal.

Balls that overlap do not prove equality: `x + 1e-300*ln(x)` overlaps `x` at any usual precision.
So equality needs balls narrow enough to have shown the smallest thing that was added.
"""

from enum import Enum, auto

from flint import arb

from grader.marking.equivalence.formula import (
    FIRST_BITS,
    MOST_BITS,
    Evaluable,
    Evaluation,
    magnitude,
)
from grader.notation.evaluate.arithmetic import is_infinite
from grader.notation.evaluate.walk import Scope
from grader.notation.precision import precision
from grader.notation.problems import Failure, NoValueError
from grader.notation.values import Real

_STEP = 96  # bits, so that answers ask for the reference at few precisions


class Agreement(Enum):
    EQUAL = auto()
    DIFFERENT = auto()
    UNCERTAIN = auto()


def differ(a: Real, b: Real, bits: int = FIRST_BITS) -> bool:
    """Whether the values are certainly not equal."""
    if a != b:
        return True
    if (type(a) is arb) is (type(b) is arb):
        return False
    # An exact value becomes a ball here, and that must be as narrow as the other.
    with precision(2 * bits):
        return not arb(a).overlaps(arb(b))


def agreement(left: Evaluable, right: Evaluable, scope: Scope, known: Evaluation) -> Agreement:
    """Compare at one point, where the value of `right` is `known`. Raises if `left` has none."""
    one, other = left.settled(scope), known
    bits = FIRST_BITS
    while True:
        if differ(one.value, other.value, bits):
            return Agreement.DIFFERENT
        if type(one.value) is not arb and type(other.value) is not arb:
            return Agreement.EQUAL
        needed = max(one.needed_bits, other.needed_bits)
        if _narrow(one, other, needed):
            return Agreement.EQUAL
        if bits >= MOST_BITS or needed > MOST_BITS:
            return Agreement.UNCERTAIN
        bits = min(MOST_BITS, max(2 * bits, (int(needed) // _STEP + 2) * _STEP))
        try:
            one, other = left.at(scope, bits), right.refined(scope, known, bits)
        except NoValueError as error:
            if error.reason is not Failure.UNCERTAIN:
                raise


def _is_accurate(x: Real, bits: float) -> bool:
    return not isinstance(x, arb) or (x.is_finite() and x.rel_accuracy_bits() >= bits)


def _narrow(one: Evaluation, other: Evaluation, needed: float) -> bool:
    if _is_accurate(one.value, needed) and _is_accurate(other.value, needed):
        return True
    balls = [x for x in (one.value, other.value) if isinstance(x, arb)]
    if any(map(is_infinite, balls)):
        return one.value == other.value
    # Where terms cancel to nothing, no ball is narrow beside its value.
    if not all(x.contains(0) if isinstance(x, arb) else not x for x in (one.value, other.value)):
        return False
    magnitudes = (magnitude(x) for addends in (*one.sums, *other.sums) for x in addends)
    limit = min([0, *(bits for bits in magnitudes if bits < 0)]) - needed
    return all(ball.is_exact() or magnitude(ball.rad()) < limit for ball in balls)
