"""Drawing values from the families."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any, TypeAlias

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from grader.errors import ExerciseError
from grader.inference.model.families import Family
from grader.notation.figures import to_float
from grader.notation.values import Value, members

Drawn: TypeAlias = "Value | float | tuple[float, ...]"
Sampler: TypeAlias = Callable[[np.random.Generator, int | None], Drawn]

_RELATIONS = {"<=": operator.le, ">=": operator.ge, ">": operator.gt}
# Probabilities rounded for a sheet may miss 1 by this much.
_ROUNDING = 1e-3


def sampler(family: Family, arguments: Sequence[Value]) -> Sampler:
    """A way to make one draw, or a number of them. An argument may hold one value for each."""
    draw = family.draw
    if draw is None:
        return partial(_OF_VECTORS[family.name], arguments)
    named = {
        name: _numbers(value, name, name in family.whole)
        for name, value in zip(family.arguments, arguments, strict=True)
    }
    lengths = {len(value) for value in named.values() if isinstance(value, np.ndarray)}
    if len(lengths) > 1:
        raise _unequal_lengths(family)
    length = lengths.pop() if lengths else None
    for requirement in family.requires:
        met = _test(requirement)(named)
        if not (met if length is None else np.all(met)):
            raise ExerciseError(
                f"'{family.name}' needs {requirement}, which these arguments break.",
                "Change the arguments, or the draws that they depend on.",
            )

    def sample(rng: np.random.Generator, size: int | None) -> Drawn:
        if length is not None and size not in (None, length):
            raise _unequal_lengths(family)
        try:
            drawn: Any = draw(rng, size if length is None else length, *named.values())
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


@cache
def _test(requirement: str) -> Callable[[Mapping[str, Any]], Any]:
    """A requirement compares an argument with another, or with a whole number."""
    name, relation, other = requirement.split()
    compare = _RELATIONS[relation]
    return lambda named: compare(named[name], named[other] if other in named else int(other))


def _numbers(value: Value, name: str, whole: bool = False) -> Any:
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


def _probabilities(value: Value) -> NDArray[np.float64]:
    p = [_number(entry, "p", False) for entry in members(value)]
    total = sum(p)
    if not isinstance(value, tuple | dict) or abs(total - 1) > _ROUNDING or min(p) < 0:
        raise ExerciseError(
            "The probabilities must be a list, none negative, that adds up to 1.",
            "Divide them by their sum.",
        )
    return np.array([share / total for share in p])


def positions(rng: np.random.Generator, lengths: Sequence[int]) -> list[int]:
    """A position in each of several lists. For a few, NumPy's own ways are ten times as slow."""
    return list(map(int, map(operator.mul, rng.random(len(lengths)).tolist(), lengths)))


def distinct_positions(rng: np.random.Generator, length: int, count: int) -> list[int]:
    """The first steps of Fisher and Yates's shuffle, keeping only the entries that have moved."""
    moved: dict[int, int] = {}
    picks = []
    for step, offset in enumerate(positions(rng, range(length, length - count, -1))):
        picks.append(moved.get(step + offset, step + offset))
        moved[step + offset] = moved.get(step, step)
    return picks


def _choice(arguments: Sequence[Value], rng: np.random.Generator, size: int | None) -> Drawn:
    labels = arguments[0]
    if not isinstance(labels, tuple) or not labels:
        raise ExerciseError("'choice' needs a list to choose from.", 'Write choice(["a", "b"]).')
    p = _probabilities(arguments[1]) if len(arguments) > 1 else None
    if p is not None and len(p) != len(labels):
        cause = f"'choice' has {len(labels)} labels but {len(p)} probabilities."
        raise ExerciseError(cause, "Give one probability for each label.")
    count = 1 if size is None else size
    picks = (
        positions(rng, [len(labels)] * count)
        if p is None
        else p.cumsum()[:-1].searchsorted(rng.random(count), "right").tolist()
    )
    return labels[picks[0]] if size is None else tuple(labels[pick] for pick in picks)


def _multinomial(arguments: Sequence[Value], rng: np.random.Generator, size: int | None) -> Drawn:
    if size is None:
        cause = "'multinomial' needs the number of trials."
        raise ExerciseError(cause, "Write multinomial(p, size=N).")
    return tuple(rng.multinomial(size, _probabilities(arguments[0])).tolist())


def _dirichlet(arguments: Sequence[Value], rng: np.random.Generator, size: int | None) -> Drawn:
    alpha = np.asarray(_numbers(arguments[0], "alpha"))
    if alpha.ndim == 0 and size is not None:
        alpha = np.full(size, alpha)
    if alpha.ndim == 0 or size not in (None, alpha.size) or (alpha <= 0).any():
        raise ExerciseError(
            "'dirichlet' draws one vector, from a positive alpha for each entry.",
            "Write dirichlet([2, 2, 2]), or dirichlet(2, size=3).",
        )
    return tuple(rng.dirichlet(alpha).tolist())


_OF_VECTORS = {"choice": _choice, "multinomial": _multinomial, "dirichlet": _dirichlet}
