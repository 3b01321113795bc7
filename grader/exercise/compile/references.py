"""Infer a part's kind of answer, shape and question from the value of its key."""

from flint import arb, fmpq

from grader.errors import ExerciseError
from grader.marking.kinds import KIND_NAMES, answer_kind
from grader.marking.question import Question
from grader.marking.shape import Shape
from grader.marking.tolerance import Tolerance
from grader.marking.values import reals
from grader.notation.evaluate.exact import tree_of
from grader.notation.values import Value

ENTRIES_LIMIT = 200

_NOUNS: dict[type, str] = {str: "a label", tuple: "a list", dict: "a table"}
# An irrational key is held only to so many digits, and sqrt(2) must still equal it.
_ALL_BUT_EXACT = Tolerance(fmpq(1, 10**30), fmpq(0))


def as_kind(value: Value, declared: str | None) -> tuple[Value, Shape]:
    """The value as an answer of the declared kind, or of the first that suits, and its shape."""
    if isinstance(value, (tuple, dict)) and len(value) > ENTRIES_LIMIT:
        cause = f"The answer has {len(value):,} entries, and the limit is {ENTRIES_LIMIT}."
        raise ExerciseError(cause, "Ask for a summary of them, such as their sum.")
    for name in [declared] if declared else KIND_NAMES:
        if found := answer_kind(name).from_value(value, bool(declared)):
            return found
    if declared is None:
        cause = "The answer is a list of unequal lists, or a table of tables."
        raise ExerciseError(cause, "Ask for one row, or add 'kind: set' or 'kind: matrix'.")
    what = _NOUNS.get(type(value), "a number")
    cause = f"The answer works out to {what}, which does not fit 'kind: {declared}'."
    raise ExerciseError(cause, "Mend the formula, or remove 'kind'.")


def form_of(shape: Shape) -> tuple[object, ...]:
    """What two shapes must share for an answer to one to be an answer to the other."""
    return shape.kind, shape.length, shape.columns, frozenset(shape.labels), shape.several


def question_of(value: Value, shape: Shape, tolerance: Tolerance) -> Question:
    if not (tolerance.relative or tolerance.absolute) and any(
        isinstance(number, arb) for number in reals(value)
    ):
        tolerance = _ALL_BUT_EXACT
    return Question(shape, tree_of(value), tolerance)
