"""Compare a number with its reference, in exact terms."""

from dataclasses import dataclass
from functools import cached_property

from flint import arb, fmpq

from grader.errors import ExerciseError
from grader.marking.equivalence.agreement import Agreement, agreement
from grader.marking.equivalence.formula import MOST_BITS, Formula, as_answer
from grader.marking.equivalence.meter import OverworkedError
from grader.notation.edit import call, number, numeric
from grader.notation.evaluate.arithmetic import absolute, is_infinite, precision
from grader.notation.figures import last_place
from grader.notation.problems import NoValueError, Reason
from grader.notation.tree import Call, Node, Number
from grader.notation.values import Real


@dataclass(frozen=True)
class Tolerance:
    relative: fmpq = fmpq(1, 200)  # noqa: RUF009 (immutable)
    absolute: fmpq = fmpq(0)  # noqa: RUF009

    def __hash__(self) -> int:
        # An fmpq hashes by way of a Fraction, which is slow.
        return hash((self.relative.q, self.absolute.q))

    @cached_property
    def is_usual(self) -> bool:
        return self == DEFAULT_TOLERANCE

    @property
    def admits_three_figures(self) -> bool:
        return self.relative >= fmpq(1, 200)

    def allowed(self, reference: Real) -> Real:
        return self.absolute + self.relative * absolute(reference)

    def admits(self, answer: Real, reference: Real) -> bool:
        """Whether the answer is certainly close enough."""
        if is_infinite(answer) or is_infinite(reference):
            return answer == reference
        return absolute(answer - reference) <= self.allowed(reference)


DEFAULT_TOLERANCE = Tolerance()


def value_of(tree: Node) -> Real:
    """The value of a tree that has no symbols."""
    plain = numeric(tree)
    return as_answer(tree).settled({}).value if plain is None else plain


def compare_numbers(answer: Node, reference: Node, tolerance: Tolerance) -> Reason:
    try:
        right = value_of(reference)
    except NoValueError as error:
        raise ExerciseError(f"The right answer has no value. {error}") from error
    try:
        given = value_of(answer)
        if tolerance.admits(given, right):
            return Reason.EQUAL
        if is_infinite(given) or is_infinite(right):
            return Reason.DIFFERENT
        if absolute(given - right) > tolerance.allowed(right):
            return _why_wrong(answer, given, right, tolerance)
        return _on_the_bound(answer, reference, tolerance)
    except (NoValueError, OverworkedError):
        return Reason.UNCERTAIN


def _on_the_bound(answer: Node, reference: Node, tolerance: Tolerance) -> Reason:
    """Settle what the first balls were too wide for."""
    distance = Formula(call("abs", call("-", answer, reference)))
    relative = call("*", number(tolerance.relative), call("abs", reference))
    allowed = Formula(call("+", number(tolerance.absolute), relative))
    found = agreement(distance, allowed, {}, allowed.settled({}))
    if found is not Agreement.DIFFERENT:
        return Reason.EQUAL if found is Agreement.EQUAL else Reason.UNCERTAIN
    bits = 256
    while True:
        with precision(bits):
            margin = arb(allowed.at({}, bits).value - distance.at({}, bits).value)
        if not margin.contains(0) or bits > MOST_BITS:
            return Reason.EQUAL if margin > 0 else Reason.DIFFERENT
        bits *= 2


def _why_wrong(answer: Node, given: Real, right: Real, tolerance: Tolerance) -> Reason:
    typed = answer.arguments[0] if isinstance(answer, Call) and answer.function == "neg" else answer
    if not isinstance(typed, Number) or not typed.value:
        return Reason.DIFFERENT
    if absolute(given - right) <= last_place(typed) / 2:
        return Reason.TOO_FEW_FIGURES
    percent = (typed.decimal or "").endswith("%")
    meant = given * (100 if percent else fmpq(1, 100))
    plausible = percent or absolute(right) <= 1
    return Reason.PERCENTAGE if plausible and tolerance.admits(meant, right) else Reason.DIFFERENT
