"""Drawing values from the families."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeAlias

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from grader.errors import ExerciseError
from grader.inference.families import Family, family_formula
from grader.notation.arrays import array_function
from grader.notation.figures import to_float
from grader.notation.values import Value, members

Drawn: TypeAlias = "Value | float | tuple[float, ...]"
# Probabilities rounded for a sheet may miss 1 by this much.
_ROUNDING = 1e-3


def sample(
    family: Family, arguments: Sequence[Value], rng: np.random.Generator, size: int | None
) -> Drawn:
    """One draw, or `size` of them. An argument may hold one value for each draw."""
    if family.draw is None:
        return _OF_VECTORS[family.name](arguments, rng, size)
    named = {
        name: _numbers(value, name, whole=name in family.whole)
        for name, value in zip(family.arguments, arguments, strict=True)
    }
    sizes = {array.size for array in named.values() if array.ndim} | {size} - {None}
    if len(sizes) > 1:
        raise ExerciseError(
            f"The arguments and size of '{family.name}' have different lengths.",
            "Give each one value, or one value for every draw.",
        )
    for requirement in family.requires:
        if not np.asarray(_test(requirement)(named)).all():
            raise ExerciseError(
                f"'{family.name}' needs {requirement}, which these arguments break.",
                "Change the arguments, or the draws that they depend on.",
            )
    try:
        drawn = np.asarray(family.draw(rng, next(iter(sizes), None), *named.values()))
    except (ValueError, OverflowError) as error:
        cause = f"The arguments of '{family.name}' are too large to draw from."
        raise ExerciseError(cause, "Use smaller ones.") from error
    values: float | list[float] = drawn.tolist()
    return tuple(values) if isinstance(values, list) else values


@cache
def _test(requirement: str) -> Callable[..., NDArray[np.float64]]:
    return array_function(family_formula(requirement))


def _numbers(value: Value, name: str, whole: bool = False) -> NDArray[np.float64 | np.int64]:
    items = members(value)
    floats = [to_float(item) for item in items if isinstance(item, int | fmpq | arb)]
    if len(floats) < len(items) or not all(map(math.isfinite, floats)):
        raise ExerciseError(f"The argument '{name}' must be a finite number.", "Check its formula.")
    if whole and any(x % 1 or abs(x) > 2**53 for x in floats):
        cause = f"The argument '{name}' must be a whole number, below 2^53."
        raise ExerciseError(cause, "Check its formula.")
    shaped = floats if isinstance(value, tuple | dict) else floats[0]
    return np.array(shaped, dtype=np.int64 if whole else np.float64)


def _probabilities(value: Value) -> NDArray[np.float64]:
    p = _numbers(value, "p")
    if p.ndim != 1 or (p < 0).any() or abs(p.sum() - 1) > _ROUNDING:
        raise ExerciseError(
            "The probabilities must be a list, none negative, that adds up to 1.",
            "Divide them by their sum.",
        )
    return np.asarray(p / p.sum(), dtype=np.float64)


def _choice(arguments: Sequence[Value], rng: np.random.Generator, size: int | None) -> Drawn:
    labels = arguments[0]
    if not isinstance(labels, tuple) or not labels:
        raise ExerciseError("'choice' needs a list to choose from.", 'Write choice(["a", "b"]).')
    p = _probabilities(arguments[1]) if len(arguments) > 1 else None
    if p is not None and len(p) != len(labels):
        cause = f"'choice' has {len(labels)} labels but {len(p)} probabilities."
        raise ExerciseError(cause, "Give one probability for each label.")
    picks = rng.choice(len(labels), 1 if size is None else size, p=p).tolist()
    return labels[picks[0]] if size is None else tuple(labels[pick] for pick in picks)


def _multinomial(arguments: Sequence[Value], rng: np.random.Generator, size: int | None) -> Drawn:
    if size is None:
        cause = "'multinomial' needs the number of trials."
        raise ExerciseError(cause, "Write multinomial(p, size=N).")
    return tuple(rng.multinomial(size, _probabilities(arguments[0])).tolist())


def _dirichlet(arguments: Sequence[Value], rng: np.random.Generator, size: int | None) -> Drawn:
    alpha = _numbers(arguments[0], "alpha")
    if alpha.ndim == 0 and size is not None:
        alpha = np.full(size, alpha)
    if alpha.ndim == 0 or size not in (None, alpha.size) or (alpha <= 0).any():
        raise ExerciseError(
            "'dirichlet' draws one vector, from a positive alpha for each entry.",
            "Write dirichlet([2, 2, 2]), or dirichlet(2, size=3).",
        )
    return tuple(rng.dirichlet(alpha).tolist())


_OF_VECTORS = {"choice": _choice, "multinomial": _multinomial, "dirichlet": _dirichlet}
