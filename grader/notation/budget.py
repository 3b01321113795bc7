"""Operation budgets, so that neither a stranger's exercise nor an answer can hang us.

Operations are counted, never timed, so a limit is met on every machine or on none.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from grader.errors import GraderError


class OverBudgetError(GraderError):
    """A whole task is over its budget. It is no ExerciseError, so no redraw passes over it."""


def _exercise_too_long() -> Exception:
    fix = "Use less data, fewer formulas, or conditions that are met more often."
    return OverBudgetError("This exercise takes too many steps to evaluate.", fix)


@dataclass(slots=True)
class Budget:
    limit: float
    refusal: Callable[[], Exception]  # makes the error that is raised past the limit
    spent: float = 0

    def spend(self, operations: float) -> None:
        self.spent += operations
        if self.spent > self.limit:
            raise self.refusal()


# Innermost first. Each thread has its own.
_OPEN: ContextVar[tuple[Budget, ...]] = ContextVar("budgets", default=())


@contextmanager
def operation_budget(
    limit: float, refusal: Callable[[], Exception] = _exercise_too_long
) -> Iterator[None]:
    """Limit the operations of all that runs inside. They count against outer budgets too."""
    token = _OPEN.set((Budget(limit, refusal), *_OPEN.get()))
    try:
        yield
    finally:
        _OPEN.reset(token)


def spend_operations(operations: int) -> None:
    for budget in _OPEN.get():
        budget.spend(operations)


StepsExhausted, shared_steps, spend_steps = OverBudgetError, operation_budget, spend_operations
