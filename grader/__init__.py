"""Auto-graded exercises in probability and estimation.

`compare` marks one typed answer. For many answers to one question, use `make_question` and `mark`.
`grader.api` loads whole exercises, draws variants and marks their parts.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.errors import ExerciseError
    from grader.marking.cases import compare, make_question
    from grader.marking.marker import mark
    from grader.marking.outcome import Mark, Verdict

__all__ = ["ExerciseError", "Mark", "Verdict", "compare", "make_question", "mark"]

_MODULES = {
    "ExerciseError": "errors",
    "Mark": "marking.outcome",
    "Verdict": "marking.outcome",
    "compare": "marking.cases",
    "make_question": "marking.cases",
    "mark": "marking.marker",
}


def __getattr__(name: str) -> object:
    # Imported on first use, so that `grader --help` does not wait for the checker.
    if name not in _MODULES:
        raise AttributeError(f"module 'grader' has no attribute '{name}'")
    return getattr(importlib.import_module(f"grader.{_MODULES[name]}"), name)
