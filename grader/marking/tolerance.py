"""Tolerances: how they are read, what they admit, and the rounding that a sheet can promise."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from flint import arb, fmpq

from grader.errors import ExerciseError, Place
from grader.notation.evaluate.arithmetic import absolute, is_infinite
from grader.notation.evaluate.exact import evaluate
from grader.notation.figures import rational, round_figures, to_float
from grader.notation.parse.reader import read_formula
from grader.notation.problems import NotationError, NoValueError
from grader.notation.values import Real

USUAL_FIGURES = 3
_MOST_FIGURES = 15
_FLOAT_ERROR = fmpq(1, 10**12)  # a computer's 557.9999999999999 is 558
_NOISE = fmpq(1, 10**7)  # entries from a numerical search may differ by this and be one
_SHORT_OF_HALF = fmpq(49, 100)
# Rightly rounded ends may be this many times as far out as other numbers may.
_ROUNDED_ENDS = 5
# The rest of the margin is for a critical value from a table, such as 1.64 for 1.6449.
_LEFT_FOR_ROUNDING = fmpq(1, 2)
_CLOSEST_RIVAL = fmpq(1, 10**6)  # as a share of the key: nobody is asked for more figures than this


class Margin(NamedTuple):
    allowed: fmpq  # how far out any answer may be
    rounded: fmpq  # and how far the key may be moved by rounding it


@dataclass(frozen=True)
class Tolerance:
    relative: fmpq = fmpq(1, 200)  # noqa: RUF009 (immutable)
    absolute: fmpq = fmpq(0)  # noqa: RUF009
    is_default: bool = False  # no author chose it, so it may be fitted to the key
    is_whole: bool = False  # a whole reference allows nothing but rounding
    crowded: tuple[fmpq, ...] = ()  # entries of the key that must not pass for each other
    margins: tuple[tuple[fmpq, fmpq], ...] = ()  # entries that allow less, each with how much
    asked: int = 0  # the figures that the sheet asks for, if they were fitted to the key
    fewest: int = 0  # if set, the reference rounded to this many figures or more always passes

    @property
    def admits_three_figures(self) -> bool:
        return self.asked <= USUAL_FIGURES if self.asked else self.relative >= fmpq(1, 200)

    def at(self, reference: Real) -> "Tolerance":
        """What holds for one entry, in `relative` and `absolute` alone."""
        if not (self.is_whole or self.crowded or self.margins) or is_infinite(reference):
            return self
        if self.is_whole and is_whole(reference):
            return Tolerance(fmpq(0))
        right = rational(reference)
        gaps = [abs(x - right) * _SHORT_OF_HALF for x in self.crowded if _differ(x, right)]
        gaps += [margin for entry, margin in self.margins if not _differ(entry, right)]
        return Tolerance(fmpq(0), min([self.absolute + self.relative * abs(right), *gaps]))

    def allowed(self, reference: Real) -> Real:
        here = self.at(reference)
        return here.absolute + here.relative * absolute(reference)

    def admits(self, answer: Real, reference: Real) -> bool:
        """Whether the answer is certainly close enough."""
        if is_infinite(answer) or is_infinite(reference):
            return answer == reference
        if absolute(answer - reference) <= self.allowed(reference):
            return True
        return bool(self.fewest) and _is_rounding(answer, reference, self.fewest)

    def roundings(self, reference: Real) -> list[fmpq]:
        """The roundings of the reference that pass, though they are not within `allowed`."""
        if not self.fewest or is_infinite(reference):
            return []
        found = (round_figures(reference, n) for n in range(self.fewest, _MOST_FIGURES))
        far = (x for x in found if abs(x - rational(reference)) > rational(self.allowed(reference)))
        return list(dict.fromkeys(far))

    def for_wholes(self) -> "Tolerance":
        return replace(self, is_whole=True, fewest=USUAL_FIGURES)

    def telling_apart(self, entries: Sequence[Real]) -> "Tolerance":
        """Narrowed so that no number passes for two entries that differ."""
        values = sorted(rational(x) for x in entries if not is_infinite(x))
        close = [
            (a, b)
            for a, b in pairwise(values)
            if _differ(a, b) and (b - a) * _SHORT_OF_HALF < self.relative * max(abs(a), abs(b))
        ]
        if not close:
            return self
        figures = max(_figures_within(pair, (pair[1] - pair[0]) * _SHORT_OF_HALF) for pair in close)
        crowded = tuple(dict.fromkeys(x for pair in close for x in pair))
        return replace(self, crowded=crowded, asked=figures, fewest=figures)

    def of_width(self, low: Real, high: Real) -> "Tolerance":
        """For the ends of an interval: what was a share of each is a share of its width."""
        if not self.relative or is_infinite(low) or is_infinite(high):
            return self
        ends = rational(low), rational(high)
        if not _differ(*ends):
            return self
        margin = self.absolute + self.relative * abs(ends[1] - ends[0])
        shares = (_LEFT_FOR_ROUNDING, _ROUNDED_ENDS)
        asked, fewest = (_figures_within(ends, margin * share) for share in shares)
        return replace(self, relative=fmpq(0), absolute=margin, asked=asked, fewest=fewest)

    def margin_for(self, right: Real, start: Real | None, rivals: Sequence[Real]) -> Margin | None:
        """Less than is allowed, after a short move from `start` or with a wrong value close by."""
        if is_infinite(right):
            return None
        key, found = rational(right), []
        allowed, least = rational(self.allowed(right)), _CLOSEST_RIVAL * abs(key)
        if start is not None and least < (move := abs(key - rational(start))) < abs(key):
            margin = max(self.relative * move, least / 4)
            found.append(Margin(margin, min(margin * _ROUNDED_ENDS, move * _SHORT_OF_HALF)))
        gaps = (abs(key - rational(x)) for x in rivals if not is_infinite(x))
        # A rival must stay outside once it is rounded, which may move it by the margin.
        found += [Margin(x / 4, x * _SHORT_OF_HALF) for x in gaps if least < x <= 2 * allowed]
        return Margin(*map(min, zip(*found, strict=True))) if found else None

    def narrowed(self, entries: Sequence[Real], margins: Sequence[Margin | None]) -> "Tolerance":
        """With these margins for these entries, and the figures that they take."""
        pairs = zip(entries, margins, strict=False)
        own = [(rational(x), margin) for x, margin in pairs if margin and x and not is_infinite(x)]
        if not own:
            return self
        return replace(
            self,
            margins=tuple((x, margin.allowed) for x, margin in own),
            asked=max(self.asked, *(_figures_within([x], m.allowed) for x, m in own)),
            fewest=max(self.fewest, *(_figures_within([x], m.rounded) for x, m in own)),
        )

    def keeping(self, figures: int) -> "Tolerance":
        """Loosened, if need be, for a sheet that has said that this many figures will do."""
        if figures >= self.asked:
            return self
        return replace(self, asked=figures, fewest=min(self.fewest, figures))

    @cached_property
    def promised(self) -> tuple[int, bool] | None:
        """The fewest digits that always pass, and whether they count figures or decimal places."""
        if self.asked:
            return self.asked, True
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


DEFAULT_TOLERANCE = Tolerance(is_default=True)
# Admits the reference, rounded or not, and nothing else.
ROUNDING_ONLY = Tolerance(_NOISE, fewest=USUAL_FIGURES)


def is_whole(value: Real) -> bool:
    if not isinstance(value, arb):
        return bool(value.denominator == 1)
    return bool(value.is_finite() and value.contains_integer() and value.rad() < 1e-12)


def _differ(first: fmpq, second: fmpq) -> bool:
    return bool(abs(first - second) > _NOISE * max(abs(first), abs(second)))


def _is_rounding(answer: Real, reference: Real, fewest: int) -> bool:
    """Whether the answer is the reference to this many figures or more. A tie goes either way."""
    if not absolute(answer - reference) <= fmpq(5, 10**fewest) * absolute(reference):
        return False
    given, right = rational(answer), rational(reference)
    slack = _FLOAT_ERROR * abs(right)
    figures = (n for n in range(fewest, _MOST_FIGURES) if round_figures(given, n) == given)
    if (least := next(figures, None)) is None:
        return bool(abs(given - right) <= slack)
    return any(round_figures(right + nudge, least) == given for nudge in (slack, -slack))


def _figures_within(values: Sequence[fmpq], margin: fmpq) -> int:
    """The fewest figures, from three up, at which rounding moves no value by over the margin."""
    largest = max(map(abs, values))
    first = math.floor(to_float(arb(largest).log() / arb(10).log()) + 1e-12)
    for figures in range(USUAL_FIGURES, _MOST_FIGURES):
        if fmpq(10) ** (first + 1 - figures) / 2 <= margin:
            return figures
    return _MOST_FIGURES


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
    return Tolerance(amounts["relative"], amounts["absolute"])
