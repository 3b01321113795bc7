"""Honest ways to miss the key by working from one's own rounded, and accepted, answers."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from grader.exercise.parts.base import PartKey
from grader.marking.values import reals
from grader.notation.figures import round_figures, to_exact, to_float
from grader.notation.tree import Node
from grader.notation.values import Value

POOL_LIMIT = 12

_SAME = 1e-7

# What a student may do with earlier answers, however the spec's own formula goes about it.
_ARITHMETIC: tuple[tuple[int, Callable[..., Any]], ...] = (
    (1, lambda a: 1 - a),
    (1, lambda a: 1 / a),
    (1, lambda a: a * a),
    (1, lambda a: 2**a),
    (1, np.sqrt),
    (1, np.log),
    (1, np.log2),
    (1, np.exp),
    (2, operator.add),
    (2, operator.sub),
    (2, operator.mul),
    (2, operator.truediv),
    (2, lambda a, b: a / (a + b)),
    (3, lambda a, b, c: a * b / c),
    (3, lambda a, b, c: a * b * c),
    (3, lambda a, b, c: a + b - c),
    (3, lambda a, b, c: a + b + c),
)


def is_same(first: Value | None, second: Value | None) -> bool:
    """Equal, up to the accuracy of a numerical maximum."""
    ones, others = ([] if x is None else list(map(to_float, reals(x))) for x in (first, second))
    return len(ones) == len(others) and all(map(_close, ones, others))


def _close(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=_SAME)


def carried_further(answers: Mapping[str, tuple[Value, Value]]) -> Iterator[dict[str, Value]]:
    """The accepted answers with more figures than were typed, as a student may have kept them.

    Each answer is given as what was typed and what is right.
    """
    errors = {name: _error(*pair) for name, pair in answers.items()}
    answers = {name: pair for name, pair in answers.items() if errors[name]}
    for figures in (4, 5, 6) if answers else ():
        further = {name: _rounded(right, figures) for name, (_, right) in answers.items()}
        closer = {
            name: further[name]
            for name, (_, right) in answers.items()
            if _error(further[name], right) < errors[name]
        }
        if closer:
            yield closer


def _rounded(value: Value, figures: int) -> Value:
    if isinstance(value, dict):
        return {label: _rounded(entry, figures) for label, entry in value.items()}
    if isinstance(value, tuple):
        return tuple(_rounded(entry, figures) for entry in value)
    finite = not isinstance(value, str) and math.isfinite(to_float(value))
    return round_figures(value, figures) if finite and not isinstance(value, str) else value


def _error(value: Value, right: Value) -> float:
    pairs = zip(reals(value), reals(right), strict=False)
    return sum(abs(to_float(one) - to_float(other)) for one, other in pairs)


def follows_by_arithmetic(
    part: PartKey, answer: Node, earlier: Mapping[str, tuple[Value, Value]]
) -> tuple[str, ...]:
    """The earlier parts whose keys make this key, and whose typed answers make this answer."""
    pool = [
        (name, to_float(one), to_float(other))
        for name, (typed, right) in earlier.items()
        for one, other in zip(reals(typed), reals(right), strict=True)
    ][-POOL_LIMIT:]
    if not part.kind.is_scalar or all(_close(typed, right) for _, typed, right in pool):
        return ()
    (target,) = part.numbers
    # Many things cancel to 0, and their rounding errors could then be any small number.
    if target == 0 or not math.isfinite(target):
        return ()
    names, typed, rights = zip(*pool, strict=True)
    for chosen, followed in _ways_to(target, np.array(rights), np.array(typed)):
        if math.isfinite(followed) and part.matches(part.question_for(to_exact(followed)), answer):
            return tuple(dict.fromkeys(names[position] for position in chosen))
    return ()


def _ways_to(target: float, rights: Any, typed: Any) -> list[tuple[list[int], float]]:
    """The positions of keys that some operation turns into the target, and its result as typed."""
    operands = {1: [rights], 2: [rights[:, None], rights]}
    operands[3] = [rights[:, None, None], *operands[2]]
    ways = []
    with np.errstate(all="ignore"):
        for count, operation in _ARITHMETIC:
            close = abs(operation(*operands[count]) - target) <= _SAME * abs(target)
            if close.any():
                ways += [(at, float(operation(*typed[at]))) for at in np.argwhere(close).tolist()]
    return ways
