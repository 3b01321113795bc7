"""Random floats as exact decimals that a student can read and that their family could produce."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, repeat

from flint import fmpq

from grader.errors import ExerciseError
from grader.inference.arguments import as_real
from grader.inference.counts import entries
from grader.inference.families import Family, family_formula
from grader.notation.figures import rational
from grader.notation.tree import Call, Name, Number
from grader.notation.values import Value

SPREAD_FIGURES = 3

_HALF = fmpq(1, 2)


def decimals_for(spread: float) -> int:
    """Enough decimals to give the distance between two draws three figures."""
    if not 0 < spread < math.inf:
        raise ExerciseError("These draws have no spread to round by.", "Add decimals=…")
    return max(SPREAD_FIGURES - 1 - math.floor(math.log10(spread)), 0)


def round_draws(
    draws: Sequence[float], decimals: int, family: Family, arguments: Sequence[Value]
) -> tuple[Value, ...]:
    """Rounded, but kept inside the support: a wait of 0.03 is 0.1, since ln(0) has no value."""
    scale = fmpq(10) ** decimals
    lows = _limits(family, arguments, scale, ">")
    highs = _limits(family, arguments, -scale, "<")
    rounded = []
    for steps, low, negated_high in zip(_steps(draws, scale), lows, highs, strict=False):
        if low > -negated_high:
            cause = f"With {decimals} decimals, no value is one that '{family.name}' can give."
            raise ExerciseError(cause, "Allow more decimals.")
        rounded.append(_exact(int(min(max(steps, low), -negated_high)), scale))
    return tuple(rounded)


def _limits(
    family: Family, arguments: Sequence[Value], scale: fmpq, side: str
) -> Iterator[float | int]:
    """For each draw, the least whole number that the scaled value may be.

    An end that is an argument may be met, as in uniform(20, 60). A fixed end may not.
    """
    for condition in map(family_formula, family.support):
        if isinstance(condition, Call) and condition.function.startswith(side):
            end = condition.arguments[1]
            if isinstance(end, Number):
                return repeat(int((end.value * scale).floor()) + 1)
            if isinstance(end, Name):
                given = arguments[family.arguments.index(end.name)]
                several = isinstance(given, tuple | dict)
                ends = entries(given) if several else (given,)
                least = [int((rational(as_real(each)) * scale).ceil()) for each in ends]
                return iter(least) if several else repeat(least[0])
    return repeat(-math.inf)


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
    return tuple(_exact(1 + after - before, scale) for before, after in cuts)


def _steps(draws: Sequence[float], scale: fmpq) -> list[int]:
    if not all(map(math.isfinite, draws)):
        raise ExerciseError("A draw is too large to hold.", "Use less extreme arguments.")
    return [int((fmpq(*draw.as_integer_ratio()) * scale + _HALF).floor()) for draw in draws]


def _exact(steps: int, scale: fmpq) -> int | fmpq:
    value = steps / scale
    return int(value.p) if value.q == 1 else value
