"""Rounding random draws to exact decimals inside their family's support."""

import math
import operator
from collections.abc import Sequence
from itertools import accumulate, cycle, islice, pairwise

from flint import fmpq

from grader.errors import ExerciseError
from grader.inference.families.family import Family
from grader.inference.text.arguments import as_real
from grader.inference.text.counts import entries
from grader.notation.defined.formulas import formula_tree
from grader.notation.figures import rational
from grader.notation.tree import Call, Name, Number
from grader.notation.values import Value, simplest

SPREAD_FIGURES = 3


def decimals_for(spread: float) -> int:
    """Enough decimals to give the distance between two draws three figures."""
    if not 0 < spread < math.inf:
        raise ExerciseError("These draws have no spread to round by.", "Add decimals=…")
    return max(SPREAD_FIGURES - 1 - math.floor(math.log10(spread)), 0)


class Rounding:
    """Rounds draws inside their support: a wait of 0.03 is 0.1, since ln(0) has no value."""

    def __init__(self, decimals: int, family: Family, arguments: Sequence[Value]) -> None:
        self._scale = fmpq(10) ** decimals
        self._lows = _limits(family, arguments, self._scale, ">")
        self._highs = [-end for end in _limits(family, arguments, -self._scale, "<")]
        count = max(len(self._lows), len(self._highs))
        if any(islice(map(operator.gt, cycle(self._lows), cycle(self._highs)), count)):
            cause = f"With {decimals} decimals, no value is one that '{family.name}' can give."
            raise ExerciseError(cause, "Allow more decimals.")

    def __call__(self, draws: Sequence[float]) -> tuple[Value, ...]:
        units = map(max, _scaled(draws, self._scale), cycle(self._lows))
        inside = map(min, units, cycle(self._highs))
        return tuple([simplest(int(count) / self._scale) for count in inside])


def _limits(family: Family, arguments: Sequence[Value], scale: fmpq, side: str) -> list[float]:
    """For each draw, or for all, the least whole number that the scaled value may be.

    An end that is an argument may be met, as in uniform(20, 60). A fixed end may not.
    """
    for condition in map(formula_tree, family.support):
        if isinstance(condition, Call) and condition.function.startswith(side):
            end = condition.arguments[1]
            if isinstance(end, Number):
                return [int((end.value * scale).floor()) + 1]
            if isinstance(end, Name):
                given = arguments[family.arguments.index(end.name)]
                ends = entries(given) if isinstance(given, (tuple, dict)) else (given,)
                return [int((rational(as_real(each)) * scale).ceil()) for each in ends]
    return [-math.inf]


def round_shares(draws: Sequence[float], decimals: int) -> tuple[Value, ...]:
    """Rounded so that none is 0 and they still add up to exactly 1."""
    scale = fmpq(10) ** decimals
    if scale < len(draws):
        cause = f"With {decimals} decimals, {len(draws)} probabilities cannot add up to 1."
        raise ExerciseError(cause, "Allow more decimals.")
    spare = int(scale) - len(draws)
    # Rounding the running total, not each share, leaves nothing over.
    running = [round(spare * min(total, 1.0)) for total in accumulate(draws[:-1])]
    cuts = pairwise([0, *running, spare])
    return tuple(simplest((1 + after - before) / scale) for before, after in cuts)


def _scaled(draws: Sequence[float], scale: fmpq) -> list[int]:
    if not all(map(math.isfinite, draws)):
        raise ExerciseError("A draw is too large to hold.", "Use less extreme arguments.")
    up, down = int(scale.p), int(scale.q)
    ratios = map(float.as_integer_ratio, draws)
    return [(2 * top * up + bottom * down) // (2 * bottom * down) for top, bottom in ratios]
