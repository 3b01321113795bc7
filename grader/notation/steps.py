"""Limits on the work of an author's formulas, so that a stranger's exercise cannot hang us.

Steps are counted, never timed, so a limit is met on every machine or on none.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from grader.errors import GraderError
from grader.notation.problems import Failure, NoValueError

MOST_STEPS = 3_000_000  # for one formula

formula_steps: ContextVar[int | None] = ContextVar("steps left to this formula", default=None)
_shared: ContextVar[tuple[list[int], ...]] = ContextVar("steps left to each task", default=())


class StepsExhausted(GraderError):
    """A whole task is over its limit. It is no ExerciseError, so no redraw passes over it."""


@contextmanager
def shared_steps(steps: int) -> Iterator[None]:
    """Make all the formulas worked out inside draw on one total."""
    outer = _shared.set((*_shared.get(), [steps]))
    try:
        yield
    finally:
        _shared.reset(outer)


def spend_steps(steps: int) -> None:
    left = formula_steps.get()
    if left is not None:
        if steps > left:
            cause = f"It takes more than {MOST_STEPS:,} steps to work out."
            raise NoValueError(cause, Failure.TOO_LARGE)
        formula_steps.set(left - steps)
    for total in _shared.get():
        total[0] -= steps
        if total[0] < 0:
            fix = "Use less data, fewer formulas, or conditions that are met more often."
            raise StepsExhausted("This exercise takes too many steps to work out.", fix)
