"""Mark an answer: correct, incorrect or invalid. A broken question raises ExerciseError."""

from grader.errors import ExerciseError
from grader.marking.answers import read_in_space
from grader.marking.equivalence.formula import Formula, as_answer
from grader.marking.kinds.members import compare_sets
from grader.marking.kinds.numbers import compare_numbers
from grader.marking.outcome import Finding, Mark, Reading, Verdict
from grader.marking.question import Question
from grader.marking.shape import Kind
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Items, Node, Table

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


def mark(question: Question, typed: str) -> Mark:
    answer = read(question, typed)
    return answer if isinstance(answer, Mark) else mark_read(question, *answer)


def read(question: Question, typed: str) -> tuple[Reading, Formula | None] | Mark:
    """The answer, ready to be marked; or its mark, if it is invalid."""
    try:
        return read_in_space(typed, question.shape, question.space)
    except NotationError as error:
        return Mark(Verdict.INVALID, error.reason, None, str(error))


def is_right(question: Question, tree: Node) -> bool:
    """Whether an answer that has been read already is correct."""
    return _finding(question, tree, None).reason is Reason.EQUAL


def _finding(question: Question, tree: Node, formula: Formula | None) -> Finding:
    kind = question.shape.kind
    if kind is Kind.EXPRESSION:
        return question.expression.compare(formula or as_answer(tree))
    if kind is Kind.EQUATION:
        return question.equation.compare(tree)
    if kind is Kind.NUMBER:
        return Finding(compare_numbers(tree, question.reference, question.tolerance))
    return Finding(_worst(_compare_entries(question, tree)))


def mark_read(question: Question, reading: Reading, formula: Formula | None) -> Mark:
    reason, witness = _finding(question, reading.tree, formula)
    message = _MESSAGES[reason]
    if reason is Reason.TOO_FEW_FIGURES and not question.tolerance.admits_three_figures:
        message = _MORE_FIGURES
    if reading.warning:
        message = f"{message} {reading.warning}"
    verdict = Verdict.CORRECT if reason is Reason.EQUAL else Verdict.INCORRECT
    return Mark(verdict, reason, reading, message, witness)


def _compare_entries(question: Question, answer: Node) -> list[Reason]:
    reference, tolerance = question.reference, question.tolerance
    match question.shape.kind, answer, reference:
        case Kind.VECTOR, Items(given), Items(right) if len(given) == len(right):
            pairs = list(zip(given, right, strict=True))
        case Kind.TABLE, Table(rows), Table(wanted) if dict(rows).keys() == dict(wanted).keys():
            values = dict(rows)
            pairs = [(values[label], value) for label, value in wanted]
        case Kind.SET, Items(), Items():
            return compare_sets(answer, reference, tolerance)
        case Kind.CHOICE, Items(given), Items(right):
            return [Reason.EQUAL if set(given) == set(right) else Reason.DIFFERENT]
        case (Kind.VECTOR, Items(), Items()) | (Kind.TABLE, Table(), Table()):
            return [Reason.DIFFERENT]
        case _:
            raise ExerciseError(f"The right answer is not a {question.shape.kind}.")
    return [compare_numbers(one, other, tolerance) for one, other in pairs]


def _worst(reasons: list[Reason]) -> Reason:
    """A hint such as "give more figures" is given only if it covers every wrong entry."""
    wrong = set(reasons) - {Reason.EQUAL}
    return Reason.EQUAL if not wrong else wrong.pop() if len(wrong) == 1 else Reason.DIFFERENT
