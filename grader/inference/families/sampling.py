"""Draw values from a family, after checking its arguments."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, cast

import numpy as np
from flint import arb, fmpq

from grader.errors import ExerciseError
from grader.inference.families.family import Drawn, Family
from grader.notation.figures import to_float
from grader.notation.values import Value, members

Sampler: TypeAlias = Callable[[np.random.Generator, int | None], Drawn]


def sampler(family: Family, arguments: Sequence[Value]) -> Sampler:
    """A way to make one draw, or a number of them. An argument may hold one value for each."""
    if family.factor:
        return lambda rng, size: cast("Drawn", family.draw(rng, size, *arguments))
    named = {
        name: as_floats(value, name, name in family.whole)
        for name, value in zip(family.arguments, arguments, strict=True)
    }
    lengths = {len(value) for value in named.values() if isinstance(value, np.ndarray)}
    if len(lengths) > 1:
        raise _unequal_lengths(family)
    length = lengths.pop() if lengths else None
    if broken := family.broken_requirement([*named.values()]):
        raise ExerciseError(
            f"'{family.name}' needs {broken}, which these arguments break.",
            "Change the arguments, or the draws that they depend on.",
        )

    def sample(rng: np.random.Generator, size: int | None) -> Drawn:
        if length is not None and size not in (None, length):
            raise _unequal_lengths(family)
        try:
            drawn: Any = family.draw(rng, size if length is None else length, *named.values())
        except (ValueError, OverflowError) as error:
            cause = f"The arguments of '{family.name}' are too large to draw from."
            raise ExerciseError(cause, "Use smaller ones.") from error
        if isinstance(drawn, np.ndarray):
            return tuple(drawn.tolist())
        return float(drawn) if isinstance(drawn, float) else int(drawn)

    return sample


def _unequal_lengths(family: Family) -> ExerciseError:
    return ExerciseError(
        f"The arguments and size of '{family.name}' have different lengths.",
        "Give each one value, or one value for every draw.",
    )


def as_floats(value: Value, name: str, whole: bool = False) -> Any:
    """A float or a whole number, or an array of either."""
    if isinstance(value, (tuple, dict)):
        numbers = [_number(item, name, whole) for item in members(value)]
        return np.array(numbers, dtype=np.int64 if whole else np.float64)
    return _number(value, name, whole)


def _number(value: Value, name: str, whole: bool) -> float:
    number = to_float(value) if isinstance(value, (int, fmpq, arb)) else math.nan
    if not math.isfinite(number):
        raise ExerciseError(f"The argument '{name}' must be a finite number.", "Check its formula.")
    if whole and (number % 1 or abs(number) > 2**53):
        cause = f"The argument '{name}' must be a whole number, below 2^53."
        raise ExerciseError(cause, "Check its formula.")
    return int(number) if whole else number


def positions(rng: np.random.Generator, lengths: Sequence[int]) -> list[int]:
    """A position in each of several lists. Issued data depend on this very method."""
    return list(map(int, map(operator.mul, rng.random(len(lengths)).tolist(), lengths)))


def distinct_positions(rng: np.random.Generator, length: int, count: int) -> list[int]:
    """The first steps of Fisher and Yates's shuffle, keeping only the entries that have moved."""
    moved: dict[int, int] = {}
    picks = []
    for step, offset in enumerate(positions(rng, range(length, length - count, -1))):
        picks.append(moved.get(step + offset, step + offset))
        moved[step + offset] = moved.get(step, step)
    return picks
