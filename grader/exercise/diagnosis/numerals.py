"""The numbers in an answer, and how likely another number is to agree with one by chance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from grader.exercise.diagnosis.floats import Floats
from grader.marking.tolerance import USUAL_FIGURES
from grader.marking.values import leaves, value_of
from grader.notation.edit import nodes, numeric
from grader.notation.figures import last_place, significant_figures, to_float
from grader.notation.tree import Call, Label, Node, Number

_EXACT = 1e-9
_ROUNDED_ON_THE_WAY = 1e-4  # even a careful student's sixth figure is seldom right
_MOST_CHANCE = 0.1  # of a fit by luck, where slips crowd most; over the library it is under 2%
_WIDE, _NARROW = np.log(2), 0.1


@dataclass(frozen=True, slots=True)
class Numerals:
    values: Floats
    margins: Floats  # within which a value rounds to each; tiny if it has too few figures to tell
    spacings: Floats  # from each to the next number that is as simply written

    @classmethod
    def of(cls, entries: Sequence[Node]) -> "Numerals":
        values, margins, spacings = np.array([_numeral(entry) for entry in entries]).T
        return cls(values, margins, spacings)

    def only(self, chosen: NDArray[np.bool_]) -> "Numerals":
        return Numerals(self.values[chosen], self.margins[chosen], self.spacings[chosen])

    def fit(self, table: Floats) -> NDArray[np.bool_]:
        """Which rows round to these numbers. Beside others, an entry may have fewer figures."""
        margins = self.margins
        if len(margins) > 1 and (margins > 2 * _EXACT * np.abs(self.values)).any():
            margins = np.maximum(
                margins, np.minimum(self.spacings / 2, 0.005 * np.abs(self.values))
            )
        return np.asarray((np.abs(table - self.values) <= margins).all(axis=-1))

    def beats_chance(self, rivals: Floats, right: Floats, rarity: int = 0) -> bool:
        """Whether it is unlikely that a number such as this would fit any of the rows by chance."""
        chance = 1.0
        distinct = np.unique(np.abs(self.values), return_index=True)[1]
        for n in distinct:
            value, margin, spacing = self.values[n], self.margins[n], self.spacings[n]
            column = rivals[:, n]
            if not value:
                chance *= (column == 0).sum() > 1  # It is too easily come by, unless in one way.
                continue
            if margin < spacing / 4:  # Only a value that is as simple could have been hit exactly.
                column = column[np.abs(column / spacing - np.round(column / spacing)) < 1e-6]
            distance = np.abs(np.unique(np.round(np.log(column / value), 7)))
            others = distance[distance > margin / abs(value) + 1e-6]
            # A simple number is hit by few slips, but then it is the kind that students guess.
            wide = ((others < _WIDE).sum() + (abs(value) < 2.5 * spacing)) / (2 * _WIDE)
            density = (wide + (others < _NARROW).sum() / (2 * _NARROW)) / 2
            # Slips of arithmetic land near the key, so a fit there is worth less.
            if 0 < (miss := abs(np.log(value / right[n]))) < _NARROW:
                density = max(density, ((others < miss).sum() + 1) / (4 * miss))
            chance *= min(1.0, density * max(spacing, 2 * margin) / abs(value))
        return chance <= _MOST_CHANCE / (1 + max(rarity, 0) / 2)


def number_entries(answer: Node) -> list[Node]:
    """Without labels, such as the name of a distribution's family."""
    return [x for x in leaves(answer) if not isinstance(x, Label)]


def _numeral(entry: Node) -> tuple[float, float, float]:
    value = to_float(value_of(entry))
    size = entry.arguments[0] if isinstance(entry, Call) and entry.function == "neg" else entry
    exact = _EXACT * abs(value)
    if isinstance(size, Number):
        place = to_float(last_place(size))
        digits = size.decimal or str(size.value)
        figures = significant_figures(digits)
        if digits.isdigit():  # 16800 may be any number that rounds to it
            zeros = len(digits) - len(digits.rstrip("0"))
            place = to_float(10 ** max(0, min(zeros, figures - USUAL_FIGURES)))
        rounded = max(place / 2 + exact, _ROUNDED_ON_THE_WAY * abs(value) * bool(size.decimal))
        return value, rounded if figures >= USUAL_FIGURES else exact, place
    if (fraction := numeric(size)) is not None:
        return value, exact, 1 / to_float(int(fraction.q)) / to_float(int(fraction.q))
    has_decimals = any(isinstance(x, Number) and x.decimal for x in nodes(entry))
    margin = 5 * _ROUNDED_ON_THE_WAY * abs(value) if has_decimals else exact
    return value, margin, 2 * margin
