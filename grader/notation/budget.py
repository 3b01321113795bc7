"""Operation budgets, so that neither a stranger's exercise nor an answer can hang us.

Operations are counted, never timed, so a limit is met on every machine or on none.
"""

from collections.abc import Callable
from contextvars import ContextVar

from grader.errors import GraderError


class OverBudgetError(GraderError):
    """A whole task is over its budget. It is no ExerciseError, so no redraw passes over it."""


def _exercise_too_long() -> Exception:
    fix = "Use less data, fewer formulas, or conditions that are met more often."
    return OverBudgetError("This exercise takes too many steps to evaluate.", fix)


class Budget:
    """A limit on operations. In a `with` block, `spend_operations` charges it and those outside."""

    def __init__(self, limit: float, refusal: Callable[[], Exception]) -> None:
        self.limit = limit
        self.refusal = refusal  # makes the error that is raised past the limit
        self.spent: float = 0

    def spend(self, operations: float) -> None:
        self.spent += operations
        if self.spent > self.limit:
            raise self.refusal()

    def __enter__(self) -> None:
        self._token = _OPEN.set((self, *_OPEN.get()))

    def __exit__(self, *_: object) -> None:
        _OPEN.reset(self._token)


# Innermost first. Each thread has its own.
_OPEN: ContextVar[tuple[Budget, ...]] = ContextVar("budgets", default=())


def operation_budget(limit: float) -> Budget:
    """The budget for a task on an exercise, such as loading it or drawing a variant."""
    return Budget(limit, _exercise_too_long)


def spend_operations(operations: int) -> None:
    for budget in _OPEN.get():
        budget.spend(operations)
