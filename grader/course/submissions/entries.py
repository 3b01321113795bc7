"""What a set's record is made of: answers received, what was sent, visits and decisions."""

import hashlib
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import TypeAlias

from grader.course.submissions.rehearsal import is_key
from grader.errors import GraderError
from grader.files import MEGABYTE, decode
from grader.handout.answers import ANSWERS_LIMIT, is_blank
from grader.handout.identity import THE_SHEET, SheetId, Title, is_sheet_page, sheets_named, title_of

TOO_LARGE = f"This file is larger than the limit of {ANSWERS_LIMIT / MEGABYTE:g} MB."
NOT_A_FILE = "This is a link, a folder or a device, not a file, so it was not opened."
SERVER = "/server"  # visited as a student's repository is; no id has a slash
PUSHED, COLLECTED = "answers pushed to GitHub", "answers collected from git"


def short_digest(*facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:12]


@dataclass(frozen=True, slots=True)
class Content:
    """An answer file's text, or why it has none, with what it says of itself."""

    packed: bytes  # so that the largest class fits in memory
    problem: str
    blank: bool
    is_key: bool
    sheets: tuple[SheetId, ...]
    title: Title | None

    @classmethod
    def of(cls, text: str = "", problem: str = "") -> "Content":
        packed = zlib.compress(text.encode(errors="replace"), 1)
        blank = not problem and is_blank(text)
        return cls(packed, problem, blank, is_key(text), sheets_named(text), title_of(text))

    @classmethod
    def decoded(cls, data: bytes) -> "Content":
        if len(data) > ANSWERS_LIMIT:
            return cls.of(problem=TOO_LARGE)
        try:
            text = decode(data)
        except GraderError as error:
            return cls.of(problem=str(error))
        return cls.of(problem=THE_SHEET) if is_sheet_page(text) else cls.of(text)

    @property
    def text(self) -> str:
        return zlib.decompress(self.packed).decode()


@dataclass(frozen=True, slots=True)
class Submission:
    """One version of an answer file. Seen again, or by another clone, it has the same id."""

    id: str
    student: str  # Student.key, or "" if the roster does not say whose it is
    content: Content
    source: str
    seen: datetime
    received: datetime | None = None  # only ever a time that the student cannot set
    commit: str = ""
    batch: str = ""  # of the download that first brought it
    late: bool = False  # a platform says so, without saying when it came
    presumed_on_time: bool = False  # it was in the set's first download
    sender: str = ""  # a platform's name for whoever handed it in
    candidates: tuple[str, ...] | None = ()  # who else could have, with None for anyone
    partial: bool = False  # it is one answer given to the server, and not a whole file

    @property
    def came_by(self) -> datetime:
        return self.received or self.seen

    def seen_again(self, again: "Submission") -> "Submission":
        """The earliest time of receipt stands."""
        first = min(self, again, key=lambda sighting: sighting.seen)
        presumed = self.presumed_on_time or again.presumed_on_time
        timed = (self.received or again.received) and not presumed
        return replace(
            first,
            received=min(self.came_by, again.came_by) if timed else None,
            late=self.late and again.late,
            presumed_on_time=presumed,
        )


@dataclass(frozen=True, slots=True)
class Visit:
    """A look at a student's repository."""

    student: str
    time: datetime
    problem: str = ""  # why not all of it could be collected
    batch: str = ""


@dataclass(frozen=True, slots=True)
class Publication:
    student: str
    time: datetime
    sheet: str
    by_git: bool
    exercises: Sequence[str] = ()


class Ruling(StrEnum):
    RECEIVED = "received"  # the file came at the time given
    ACCEPT = "accept"  # it is this student's work, on the sheet that it names if that is theirs
    WITHDRAW = "withdraw"
    RESTORE = "restore"
    COMPLETE = "complete"  # nothing more of this student's is to be waited for


@dataclass(frozen=True, slots=True)
class Decision:
    ruling: Ruling
    time: datetime
    student: str = ""
    file: str = ""  # Submission.id
    received: datetime | None = None
    sheet: int = 0  # which of the student's sheets an accepted file answers, from 1


@dataclass(frozen=True, slots=True)
class Disclosure:
    """The student was told how a version is read, and perhaps its verdicts."""

    student: str
    time: datetime
    file: str  # Submission.id
    verdicts: bool
    delivered: bool = True  # it is recorded first, and again once it has arrived


@dataclass(frozen=True, slots=True)
class SolutionsSeen:
    """The server showed the student their solutions."""

    student: str
    time: datetime


@dataclass(frozen=True, slots=True)
class Review:
    """A marker's decision about one answer, or about a student's total."""

    ref: str  # of the text that it is about
    student: str
    time: datetime
    share: float | None  # of the points
    meant: str = ""  # to be marked in place of what was typed
    comment: str = ""
    inferred: bool = False  # from the decision about an identical answer
    sheet: str = ""  # the id of the review sheet that it was written on

    @property
    def decided(self) -> tuple[float | None, str, str]:
        return self.share, self.meant, self.comment


RecordEntry: TypeAlias = (
    Submission | Visit | Publication | Decision | Disclosure | SolutionsSeen | Review
)


def review_ref(student: str, part_column: str, text: str) -> str:
    return short_digest(student, part_column, text.split())


def file_id(sender: str, content: Content) -> str:
    return short_digest(sender, content.text, content.problem)


def commit_id(student: str, commit: str, returns: int) -> str:
    """`returns` counts how often the branch was put back to this commit."""
    return short_digest(student, commit, returns)
