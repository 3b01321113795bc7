"""The result of an export: files, and what the instructor must know before using them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

_NAMES_SHOWN = 10


@dataclass(frozen=True, slots=True)
class Note:
    subject: str  # a set, an exercise, a part or some students
    text: str


@dataclass(frozen=True, slots=True)
class Export:
    files: Iterable[tuple[str, str | bytes]]  # by relative path; perhaps made as they are read
    notes: Sequence[Note] = ()


def about_students(names: Sequence[str], text: str) -> list[Note]:
    """One note for all of these students, or none if there are none."""
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return [Note(", ".join(names[:_NAMES_SHOWN]) + more, text)] if names else []
