"""Tolerances: how they are read, what they admit, and the rounding that a sheet can promise."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from flint import arb, fmpq

from grader.errors import ExerciseError, Place
from grader.notation.evaluate.arithmetic import absolute, is_infinite
from grader.notation.evaluate.exact import evaluate
from grader.notation.figures import rational, round_figures
from grader.notation.parse.reader import read_formula
from grader.notation.problems import NotationError, NoValueError
from grader.notation.values import Real

_MOST_FIGURES = 15


@dataclass(frozen=True)
class Tolerance:
    relative: fmpq = fmpq(1, 200)  # noqa: RUF009 (immutable)
    absolute: fmpq = fmpq(0)  # noqa: RUF009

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

    @cached_property
    def promised(self) -> tuple[int, bool] | None:
        """The fewest digits that always pass, and whether they count figures or decimal places."""
        for digits in range(1, _MOST_FIGURES + 1):
            if self.relative >= fmpq(5, 10**digits):
                return digits, True
        for digits in range(_MOST_FIGURES + 1):
            if self.absolute >= fmpq(1, 2 * 10**digits):
                return digits, False
        return None

    @property
    def sentence(self) -> str:
        """How precise to be. Whatever follows this sentence is within the tolerance."""
        match self.promised:
            case None:
                return "Give the exact value."
            case 0, False:
                return "Rounding to the nearest whole number is enough."
            case digits, is_figures:
                unit = "significant figure" if is_figures else "decimal place"
                return f"If you round, keep at least {digits} {unit}{'s' * (digits > 1)}."

    def as_promised(self, value: Real) -> Real:
        """The value, rounded as coarsely as the sheet allows."""
        digits = self.promised
        if digits is None or (isinstance(value, arb) and not value.is_finite()):
            return value
        if digits[1]:
            return round_figures(value, digits[0])
        return fmpq((rational(value) * 10 ** digits[0] + fmpq(1, 2)).floor(), 10 ** digits[0])


DEFAULT_TOLERANCE = Tolerance()


def read_tolerance(
    fields: Mapping[str, object], place: Callable[[str], Place | None] = lambda _: None
) -> Tolerance:
    """From `relative` and `absolute`, a missing one being 0. `place` says where each was typed."""
    keys = ("relative", "absolute")
    if not isinstance(fields, Mapping) or fields.keys() - keys:
        raise ExerciseError("A tolerance has the fields 'relative' and 'absolute', and no other.")
    amounts = dict.fromkeys(keys, fmpq(0))
    for key, text in fields.items():
        try:
            amount = evaluate(read_formula(re.sub(r" *%$", "/100", str(text)), ()))
        except (NotationError, NoValueError):
            amount = -1
        if not isinstance(amount, int | fmpq) or amount < 0:
            fix = "Give a number that is not negative, such as 0.01 or 1%."
            raise ExerciseError(f"'{text}' is not a tolerance.", fix, place(key))
        amounts[key] = rational(amount)
    return Tolerance(**amounts)
