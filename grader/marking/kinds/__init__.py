"""The kinds of answer. Each is the `KIND` of the module that has its name."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.marking.kinds.base import AnswerKind

# What an author may write after `kind:`. A key with no `kind` takes the first that suits it.
DECLARABLE_KINDS = (
    "number",
    "expression",
    "equation",
    "vector",
    "table",
    "distribution",
    "set",
    "interval",
    "matrix",
)
KIND_NAMES = (*DECLARABLE_KINDS, "choice", "formula_matrix", "written", "working")


@cache
def answer_kind(name: str) -> "AnswerKind":
    """Imported on first use, so that `grader check` loads only the kinds on its sheet."""
    kind: AnswerKind = import_module(f"{__name__}.{name}").KIND
    return kind
