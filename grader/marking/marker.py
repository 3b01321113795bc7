"""Mark an answer: correct, incorrect or invalid. A broken question raises ExerciseError."""

from grader.marking.answers import possible_readings, read_answer
from grader.marking.outcome import Mark, Reading, Verdict
from grader.marking.question import Question
from grader.marking.shape import Shape
from grader.notation.parse.ambiguity import AmbiguityError
from grader.notation.precision import thread_safe
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Node

_MESSAGES = {
    Reason.EQUAL: "Correct.",
    Reason.DIFFERENT: "This is not the right answer.",
    Reason.TOO_FEW_FIGURES: "This is rounded too coarsely: give three significant figures.",
    Reason.PERCENTAGE: "Check whether you mean a percentage: 12% is 0.12, and 12 is not.",
    Reason.PARTLY_UNDEFINED: "This has no real value for some of the values the symbols may take.",
    Reason.UNCERTAIN: "This could not be shown to equal the right answer. Write it more simply.",
    Reason.DIFFERENT_SOLUTIONS: "This equation does not have the right solutions.",
}
_MORE_FIGURES = "This is rounded too coarsely: three figures are not enough here, so give more."


@thread_safe
def mark(question: Question, typed: str) -> Mark:
    reading = reading_of(typed, question.shape)
    return reading if isinstance(reading, Mark) else mark_reading(question, reading)


def reading_of(typed: str, shape: Shape) -> Reading | Mark:
    """The answer, ready to be marked; or its mark, if it is invalid."""
    try:
        return read_answer(typed, shape)
    except AmbiguityError as error:
        readings = possible_readings(typed, shape)
        return Mark(Verdict.INVALID, error.reason, None, str(error), readings=readings)
    except NotationError as error:
        return Mark(Verdict.INVALID, error.reason, None, str(error))


def is_right(question: Question, tree: Node) -> bool:
    """Whether an answer that has been read already is correct."""
    return question.compare(tree).reason is Reason.EQUAL


def mark_reading(question: Question, reading: Reading) -> Mark:
    reason, witness, _ = question.compare(reading.tree)
    message = _MESSAGES[reason]
    if reason is Reason.TOO_FEW_FIGURES and not question.tolerance.admits_three_figures:
        message = _MORE_FIGURES
    if reading.warning:
        message = f"{message} {reading.warning}"
    verdict = Verdict.CORRECT if reason is Reason.EQUAL else Verdict.INCORRECT
    return Mark(verdict, reason, reading, message, witness)
