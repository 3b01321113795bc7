"""A number, compared in exact terms within a tolerance."""

import re
from collections.abc import Sequence

from flint import arb, fmpq

from grader.errors import ExerciseError
from grader.marking.equivalence.agreement import Agreement, agreement
from grader.marking.equivalence.formula import MOST_BITS, MeteredFormula
from grader.marking.equivalence.meter import OverworkedError
from grader.marking.kinds.base import ValueKind, Verbatim
from grader.marking.reading.scalars import read_value
from grader.marking.reading.spans import Span
from grader.marking.shape import Shape
from grader.marking.tolerance import Tolerance
from grader.marking.values import is_real, value_of
from grader.notation.edit import call, number
from grader.notation.evaluate.arithmetic import absolute, is_infinite
from grader.notation.figures import last_place
from grader.notation.precision import precision
from grader.notation.problems import NoValueError, Reason
from grader.notation.tree import Call, Node, Number
from grader.notation.values import Real, Value


class NumberKind(ValueKind):
    name, noun = "number", "a number"
    is_numeric = is_scalar = True
    _shape = Shape(name)

    def from_value(self, value: Value, declared: bool) -> tuple[Value, Shape] | None:
        if not is_real(value) or (isinstance(value, bool) and not declared):
            return None
        return int(value) if isinstance(value, bool) else value, self._shape

    def guide(self, shape: Shape, verbatim: Verbatim) -> str:
        return "Type a number, or arithmetic that gives it."

    def read(self, span: Span, shape: Shape) -> Node:
        return read_value(span)[0]

    def warning(self, span: Span, shape: Shape, tree: Node) -> str:
        return read_value(span)[1] if re.search(r"[=≈:]|\\approx|\bis\b", span.text) else ""

    def compare_entries(self, answer: Node, reference: Node, tolerance: Tolerance) -> list[Reason]:
        return [compare_numbers(answer, reference, tolerance)]


KIND = NumberKind()


def compare_in_order(
    answer: Sequence[Node], reference: Sequence[Node], tolerance: Tolerance
) -> list[Reason]:
    if len(answer) != len(reference):
        return [Reason.DIFFERENT]
    return [compare_numbers(a, b, tolerance) for a, b in zip(answer, reference, strict=True)]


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
        return _on_the_bound(answer, reference, tolerance.at(right))
    except (NoValueError, OverworkedError):
        return Reason.UNCERTAIN


def _on_the_bound(answer: Node, reference: Node, tolerance: Tolerance) -> Reason:
    """Settle what the first balls were too wide for."""
    distance = MeteredFormula(call("abs", call("-", answer, reference)))
    relative = call("*", number(tolerance.relative), call("abs", reference))
    allowed = MeteredFormula(call("+", number(tolerance.absolute), relative))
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
