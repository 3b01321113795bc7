"""A class's marks, and the file that holds them: a heading, then a line of JSON a student."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any

from grader.course.config.adjustments import column
from grader.course.config.roster import Roster, fold
from grader.course.config.settings import ProblemSet
from grader.document.results import Outcome
from grader.errors import GraderError, Place
from grader.files import damaged, parse_record, record_text, replacing

MARKS_FORMAT = 2
MARKS_FILE = "marks.jsonl"
GRADES_FILE = "grades.csv"

_LINE_START = '{"student": '
_HEADING_START = b'{"format": '


class Status(StrEnum):
    GRADED = "graded"
    LATE = "late"
    MISSING = "missing"
    UNREADABLE = "unreadable"
    EXCUSED = "excused"
    NOT_ISSUED = "not issued"
    HELD = "held"  # the mark is in doubt, until the instructor settles it
    AWAITING = "awaiting review"  # a person has yet to mark some of their answers
    NOT_MARKED = "not marked"  # grader failed on their answers


# Through no fault of theirs, these students have no mark that can be sent to them.
PENDING = (Status.NOT_ISSUED, Status.HELD, Status.AWAITING, Status.NOT_MARKED)
# Those whose answers were marked, though a person may yet have to mark some.
HANDED_IN = (Status.GRADED, Status.LATE, Status.AWAITING)


@dataclass(frozen=True, slots=True)
class PartMark:
    exercise: str
    part: str
    typed: str
    read_as: str | None
    outcome: Outcome
    score: float  # after remedies and overrides, before any late penalty
    points: float
    message: str
    mistake: str | None
    key: str  # the right answer, as it would be typed
    note: str  # the remedy or override that set the score
    free: bool = False  # everyone is given its points, so lateness costs none of them

    @property
    def column(self) -> str:
        return column(self.exercise, self.part)


@dataclass(frozen=True, slots=True)
class StudentMarks:
    student: str
    status: Status
    score: float | None  # None for a student who is excused, or whose work is not there to mark
    max: float
    parts: tuple[PartMark, ...] = ()
    penalty: float = 0  # the share of the parts' sum lost for lateness
    submission: str = ""  # which version counted
    notes: tuple[str, ...] = ()  # the student is shown these, unless they say why a mark is held
    rehearsal: bool = False  # what was marked is a key
    section: str = ""
    version: str = ""  # the id of the last file that was marked
    basis: str = ""  # a digest of their part of the record
    sent: str = ""  # in a mark that was returned: when
    solutions_sent: str = ""  # and when solutions first went with one

    @property
    def is_by_hand(self) -> bool:
        """Whether the total is, or will be, a person's, with no answers behind it."""
        return self.status in HANDED_IN and not self.submission

    @property
    def share(self) -> float | None:
        return None if self.score is None or not self.max else round(self.score / self.max, 9)


@dataclass(frozen=True, slots=True)
class Heading:
    columns: Mapping[str, float]  # the points of each part that counts
    solutions: bool  # whether the feedback pages show them
    basis: str  # a digest of the settings, roster and specs that the marks were made from
    rehearsal: bool = False
    sections: bool = False  # the roster has them


class MarksFile:
    """Reads one student at a time, so that a class of any size fits in memory."""

    def __init__(self, path: Path, roster: Roster | None = None) -> None:
        """With the roster, a student is found whatever their id was when the file was written."""
        self.path = path
        self._key_of = roster.key_of if roster else fold
        with path.open("rb") as file:
            record = parse_record(file.readline(), MARKS_FORMAT, Place(str(path), 1))
        try:
            del record["format"]
            self.heading = Heading(**record)
        except TypeError:
            raise damaged(Place(str(path), 1)) from None
        self.columns = self.heading.columns
        self.solutions = self.heading.solutions

    def __iter__(self) -> Iterator[StudentMarks]:
        with self.path.open("rb") as file:
            file.readline()
            yield from map(self._parse, file)

    def get(self, student_id: str) -> StudentMarks | None:
        """Where git has merged two clones' returned marks, the one that was sent last."""
        rows = []
        with self.path.open("rb") as file:
            for offset in self._offsets.get(self._key_of(student_id), ()):
                file.seek(offset)
                rows.append(self._parse(file.readline()))
        if not rows[1:]:
            return next(iter(rows), None)
        solutions_sent = min(filter(None, (row.solutions_sent for row in rows)), default="")
        return replace(max(rows, key=lambda row: row.sent), solutions_sent=solutions_sent)

    def latest(self) -> Iterator[StudentMarks]:
        """Each student once."""
        return filter(None, map(self.get, self._offsets))

    @cached_property
    def _offsets(self) -> dict[str, list[int]]:
        offsets: dict[str, list[int]] = {}
        with self.path.open("rb") as file:
            offset = len(file.readline())
            for line in file:
                # An id holds no quotation mark, so it can be cut out without parsing the line.
                student = line[len(_LINE_START) + 1 :].partition(b'"')[0].decode(errors="replace")
                if not line.startswith(_HEADING_START):
                    offsets.setdefault(self._key_of(student), []).append(offset)
                offset += len(line)
        return offsets

    def _parse(self, line: bytes) -> StudentMarks:
        try:
            record = json.loads(line)
            parts = [{**part, "outcome": Outcome(part["outcome"])} for part in record["parts"]]
            record["parts"] = tuple(PartMark(**part) for part in parts)
            record["status"] = Status(record["status"].replace("not collected", "held"))
            record["notes"] = tuple(record["notes"])
            return StudentMarks(**record)
        except (AttributeError, KeyError, TypeError, ValueError):
            raise damaged(Place(str(self.path))) from None


def open_marks(path: Path, roster: Roster | None = None) -> MarksFile | None:
    return MarksFile(path, roster) if path.is_file() else None


def read_marks(problem_set: ProblemSet) -> MarksFile:
    if marks := open_marks(problem_set.results / MARKS_FILE):
        return marks
    fix = f"Run `grader grade {problem_set.name}`, or `grader merge` if it was graded in shards."
    raise GraderError(f"{problem_set.name} has no marks yet.", fix)


def write_marks(path: Path, heading: Heading, marks: Iterable[StudentMarks]) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, default=_fields).encode
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.write(record_text(MARKS_FORMAT, _fields(heading)))
        for student in marks:
            file.write(encode(student) + "\n")


def _fields(record: Heading | StudentMarks | PartMark) -> dict[str, Any]:
    return {name: getattr(record, name) for name in record.__slots__}


def show_marks(score: float | None) -> str:
    return "" if score is None else f"{score:.4f}".rstrip("0").rstrip(".")
