"""Honest ways to miss the key by rounding: on the way, or in earlier, accepted answers."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from grader.exercise.compile.guesses import POOL_LIMIT, ways_to
from grader.exercise.compile.samples import SAME
from grader.exercise.diagnosis.numerals import number_entries
from grader.exercise.parts.base import PartKey
from grader.exercise.scoring.accounts import Account, rounds
from grader.exercise.scoring.intermediates import rounded_on_the_way
from grader.exercise.variant.keys import Key
from grader.marking.values import map_reals, reals, value_of
from grader.notation.figures import round_figures, to_exact, to_float
from grader.notation.tree import Node
from grader.notation.values import Real, Value

_TRACE = 1e-12


def is_same(first: Value | None, second: Value | None) -> bool:
    """Equal, up to the accuracy of a numerical maximum."""
    ones, others = ([] if x is None else list(map(to_float, reals(x))) for x in (first, second))
    return len(ones) == len(others) and all(map(_close, ones, others))


def _close(first: float, second: float) -> bool:
    """What cancels to exactly 0 by one route leaves a trace by another."""
    return math.isclose(first, second, rel_tol=SAME, abs_tol=0 if first and second else _TRACE)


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
    def rounded(x: Real) -> Real:
        return round_figures(x, figures) if math.isfinite(to_float(x)) else x

    return map_reals(value, rounded)


def _error(value: Value, right: Value) -> float:
    pairs = zip(reals(value), reals(right), strict=False)
    return sum(abs(to_float(one) - to_float(other)) for one, other in pairs)


def by_rounding(key: Key, part: PartKey, answer: Node) -> Iterator[Account]:
    """The accounts in which numbers were rounded on the way, though none of them was an answer."""
    numbers = [to_float(value_of(x)) for x in number_entries(answer)]
    for value in rounded_on_the_way(part, numbers, key.prepared.shown):
        if any(entries := rounds(part, value, answer)):
            yield Account(entries, (), True, value)


def by_arithmetic(
    part: PartKey, answer: Node, earlier: Mapping[str, tuple[Value, Value]]
) -> Iterator[Account]:
    """Arithmetic that makes this key of earlier keys, and this answer of those as typed."""
    pool = [
        (name, to_float(one), to_float(other))
        for name, (typed, right) in earlier.items()
        for one, other in zip(reals(typed), reals(right), strict=False)
    ][-POOL_LIMIT:]
    if not part.kind.is_scalar or all(_close(typed, right) for _, typed, right in pool):
        return
    (target,) = part.numbers
    # Many things cancel to 0, and their rounding errors could then be any small number.
    if target == 0 or not math.isfinite(target):
        return
    names, typed, rights = zip(*pool, strict=True)
    for _, operation, at in ways_to(target, np.array(rights)):
        with np.errstate(all="ignore"):
            followed = float(operation(*np.array(typed)[at]))
        if math.isfinite(followed) and part.matches(part.question_for(to_exact(followed)), answer):
            yield Account(
                (True,), tuple(dict.fromkeys(names[n] for n in at)), True, to_exact(followed)
            )
