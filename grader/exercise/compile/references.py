"""From the value that a formula works out to, to the question that it is the answer to."""

from collections.abc import Iterator
from itertools import chain
from typing import TypeGuard

from flint import arb, fmpq

from grader.errors import ExerciseError
from grader.exercise.compile.guides import YES_NO
from grader.marking.question import Question, Tolerance
from grader.marking.shape import Kind, Shape
from grader.notation.evaluate.exact import tree_of
from grader.notation.tree import Items, Label
from grader.notation.values import Real, Value, members

ENTRIES_LIMIT = 200

_NOUNS: dict[type, str] = {str: "a label", tuple: "a list", dict: "a table"}
_PLAIN_NUMBERS = (int, fmpq, arb)
# An irrational key is held only to so many digits, and sqrt(2) must still equal it.
_ALL_BUT_EXACT = Tolerance(fmpq(1, 10**30), fmpq(0))
_NUMBER = Shape(Kind.NUMBER)
_SET = Shape(Kind.SET)
_YES_OR_NO = Shape(Kind.CHOICE, labels=YES_NO)


def is_real(value: Value) -> TypeGuard[Real]:
    return not isinstance(value, (str, tuple, dict))


def reals(value: Value) -> Iterator[Real]:
    """The numbers in a value, in order."""
    if isinstance(value, (tuple, dict)):
        return chain.from_iterable(map(reals, members(value)))
    return iter(() if isinstance(value, str) else (value,))


def as_kind(value: Value, kind: Kind | None) -> tuple[Value, Shape]:
    """The value as an answer of this kind, or of the kind that suits it, and its shape."""
    if kind is None and type(value) in _PLAIN_NUMBERS:
        return value, _NUMBER
    if isinstance(value, bool) and kind is None:
        return ("yes" if value else "no",), _YES_OR_NO
    if is_real(value) and kind in (None, Kind.NUMBER):
        return int(value) if isinstance(value, bool) else value, _NUMBER
    if isinstance(value, (tuple, dict)) and len(value) > ENTRIES_LIMIT:
        cause = f"The answer has {len(value):,} entries, and the limit is {ENTRIES_LIMIT}."
        raise ExerciseError(cause, "Ask for a summary of them, such as their sum.")
    if isinstance(value, dict):
        return _from_table(value, kind)
    entries = value if isinstance(value, tuple) else (value,)
    numbers = bool(entries) and all(map(is_real, entries))
    if kind in (None, Kind.VECTOR) and numbers and isinstance(value, tuple):
        return entries, Shape(Kind.VECTOR, length=len(entries))
    if kind is Kind.SET or (kind is None and not any(map(_is_row, entries))):
        return tuple(dict.fromkeys(map(_member, entries))), _SET
    raise _unfit(value, kind)


def _is_row(value: Value) -> bool:
    return isinstance(value, tuple) and all(map(is_real, value))


def _member(value: Value) -> Value:
    if isinstance(value, dict):
        raise _unfit(value, Kind.SET)
    return tuple(map(_member, value)) if isinstance(value, tuple) else value


def _from_table(table: dict[str, Value], kind: Kind | None) -> tuple[Value, Shape]:
    if not table or not all(map(is_real, table.values())):
        cause = "An answer that is a table must have one number for each label."
        raise ExerciseError(cause, 'Ask for one row of it, as in t["a"].')
    if kind is Kind.VECTOR:
        return as_kind(tuple(table.values()), kind)
    if kind not in (None, Kind.TABLE):
        raise _unfit(table, kind)
    return table, Shape(Kind.TABLE, labels=tuple(table))


def _unfit(value: Value, kind: Kind | None) -> ExerciseError:
    if kind is None:
        cause = "The answer is a list of lists of numbers."
        return ExerciseError(cause, "Ask for one row, or add 'kind: set' if they are pairs.")
    what = _NOUNS.get(type(value), "a number")
    cause = f"The answer works out to {what}, which does not fit 'kind: {kind}'."
    return ExerciseError(cause, "Mend the formula, or remove 'kind'.")


def form_of(shape: Shape) -> tuple[object, ...]:
    """What two shapes must share for an answer to one to be an answer to the other."""
    return shape.kind, shape.length, frozenset(shape.labels), shape.several


def question_of(value: Value, shape: Shape, tolerance: Tolerance) -> Question:
    if shape.kind is Kind.CHOICE and isinstance(value, tuple):
        return Question(shape, Items(tuple(Label(str(letter)) for letter in value)))
    if not (tolerance.relative or tolerance.absolute) and any(
        isinstance(number, arb) for number in reals(value)
    ):
        tolerance = _ALL_BUT_EXACT
    return Question(shape, tree_of(value), tolerance)
