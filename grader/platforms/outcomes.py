"""The outcome for each student of `publish`, `collect`, `return` or `status`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar

T = TypeVar("T")

_PROGRESS_STEP = 50


class State(StrEnum):
    SENT = "sent"
    WRITTEN = "written"
    RECEIVED = "received"
    SUBMITTED = "submitted"
    UNCHANGED = "unchanged"
    NOT_SUBMITTED = "not submitted"
    NOT_ACCEPTED = "not accepted"
    NOT_INVITED = "not invited"
    NO_ACCOUNT = "no account"
    NO_REPOSITORY = "no repository"
    NOT_ISSUED = "not issued"
    NOT_OPEN = "not open"
    EXCUSED = "excused"
    INVITED = "invited"
    ACCEPTED = "accepted"
    HELD = "held"
    FAILED = "failed"


DELIVERED = (State.SENT, State.WRITTEN, State.UNCHANGED)


@dataclass(frozen=True, slots=True)
class StudentOutcome:
    student: str
    state: State
    notes: tuple[str, ...] = ()


def with_progress(items: Iterable[T], total: int, notify: Callable[[str], None]) -> Iterator[T]:
    for done, item in enumerate(items, 1):
        yield item
        if done % _PROGRESS_STEP == 0:
            notify(f"{done} of {total} repositories")
