"""The errors of reading and evaluating a formula, and the reason codes of verdicts."""

from enum import StrEnum

from grader.errors import GraderError


class Reason(StrEnum):
    """Why an answer got its verdict."""

    EQUAL = "equal"

    DIFFERENT = "different"
    TOO_FEW_FIGURES = "too_few_figures"
    PERCENTAGE = "percentage"
    PARTLY_UNDEFINED = "partly_undefined"
    UNCERTAIN = "uncertain"
    DIFFERENT_SOLUTIONS = "different_solutions"

    EMPTY = "empty"
    SYNTAX = "syntax"
    AMBIGUOUS = "ambiguous"
    UNDECLARED_NAME = "undeclared_name"
    NO_REAL_VALUE = "no_real_value"
    TOO_LARGE = "too_large"
    WRONG_LENGTH = "wrong_length"
    WRONG_LABELS = "wrong_labels"
    NOT_AN_EQUATION = "not_an_equation"
    LOG_NOT_TAKEN = "log_not_taken"
    NOT_SIMPLIFIED = "not_simplified"


class NotationError(GraderError):
    """The text cannot be read in one way only. `at` is the offset of the fault."""

    def __init__(
        self, cause: str, fix: str = "", at: int | None = None, reason: Reason = Reason.SYNTAX
    ) -> None:
        super().__init__(cause, fix)
        self.args = (cause, fix, at, reason)
        self.at = at
        self.reason = reason

    def __str__(self) -> str:
        message = super().__str__()
        return message if self.at is None else f"Column {self.at + 1}: {message}"


def too_large(cause: str, at: int | None) -> NotationError:
    return NotationError(cause, "Write it more simply.", at, Reason.TOO_LARGE)


class Failure(StrEnum):
    DIVISION_BY_ZERO = "division_by_zero"
    LOG_OF_ZERO = "log_of_zero"
    NO_REAL_VALUE = "no_real_value"
    TOO_LARGE = "too_large"
    UNCERTAIN = "uncertain"  # more precision may settle it
    WRONG_TYPE = "wrong_type"


class NoValueError(GraderError):
    """A formula has no value for the values given."""

    def __init__(self, cause: str, reason: Failure = Failure.NO_REAL_VALUE) -> None:
        super().__init__(cause)
        self.args = (cause, reason)
        self.reason = reason
