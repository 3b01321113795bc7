"""Limits on the work of an author's formulas, so that a stranger's exercise cannot hang us.

Steps are counted, never timed, so a limit is met on every machine or on none. Like flint's
precision, the count belongs to the process, so formulas are worked out on one thread.
"""

from dataclasses import dataclass
from math import inf

from grader.errors import GraderError
from grader.notation.problems import Failure, NoValueError

MOST_STEPS = 3_000_000  # for one formula


@dataclass(slots=True)
class _Count:
    """The steps spent so far, and the counts at which the formula and the task must stop."""

    spent: int = 0
    formula_end: float = inf
    task_end: float = inf


COUNT = _Count()


class StepsExhausted(GraderError):
    """A whole task is over its limit. It is no ExerciseError, so no redraw passes over it."""


class _Sharing:
    __slots__ = ("end", "outer", "steps")

    def __init__(self, steps: int) -> None:
        self.steps = steps

    def __enter__(self) -> None:
        self.outer, self.end = COUNT.task_end, COUNT.spent + self.steps
        COUNT.task_end = min(self.outer, self.end)

    def __exit__(self, *_: object) -> None:
        COUNT.task_end, self.steps = self.outer, self.end - COUNT.spent


def shared_steps(steps: int) -> _Sharing:
    """Make all the formulas worked out inside draw on one total, however often it is entered."""
    return _Sharing(steps)


def spend_steps(steps: int) -> None:
    spent = COUNT.spent + steps
    if spent > COUNT.formula_end:
        cause = f"It takes more than {MOST_STEPS:,} steps to work out."
        raise NoValueError(cause, Failure.TOO_LARGE)
    COUNT.spent = spent
    if spent > COUNT.task_end:
        fix = "Use less data, fewer formulas, or conditions that are met more often."
        raise StepsExhausted("This exercise takes too many steps to work out.", fix)
