"""Every version of a student's answers that has come in. Nothing here is ever deleted."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from grader.course.rehearsal import is_key
from grader.course.roster import Student
from grader.course.settings import ProblemSet
from grader.errors import GraderError, Place
from grader.files import MEGABYTE, damaged, decode, read_record, write_record
from grader.handout.answers import ANSWERS_LIMIT

RECEIVED_FORMAT = 1
TOO_LARGE = f"This file is larger than the limit of {ANSWERS_LIMIT / MEGABYTE:g} MB."
NOT_A_FILE = "This is a link, a folder or a device, not a file, so it was not opened."

_NO_ANSWER = re.compile(r"|#.*|\[[^\[\],]*\]|[\w.-]+ *=")
_TIMES = ("received", "brought")


@dataclass(frozen=True, slots=True)
class Submission:
    text: str
    source: str
    received: datetime | None = None  # only ever a time that the student cannot set
    commit: str = ""
    late: bool = False  # a platform says so, without saying when it came
    problem: str = ""  # why the file cannot be read
    brought: datetime | None = None  # when it was first found in a folder or a download
    withdrawn: bool = False  # a later folder took its place, so it no longer counts

    @property
    def rehearsal(self) -> bool:
        return self.brought is not None and is_key(self.text)

    @property
    def came_by(self) -> datetime | None:
        return self.received or self.brought


def is_blank(text: str) -> bool:
    """Whether an answer file holds only prompts, headings and empty answers, as handed out."""
    return all(_NO_ANSWER.fullmatch(line.strip()) for line in text.split("\n"))


def submission_from_bytes(
    data: bytes, source: str, received: datetime | None = None, commit: str = "", late: bool = False
) -> Submission:
    unread = Submission("", source, received, commit, late)
    if len(data) > ANSWERS_LIMIT:
        return replace(unread, problem=TOO_LARGE)
    try:
        return replace(unread, text=decode(data))
    except GraderError as error:
        return replace(unread, problem=str(error))


def read_received(problem_set: ProblemSet, student: Student) -> list[Submission]:
    """The student's versions, in the order in which they were added."""
    path = _path(problem_set.received, student)
    if not path.exists():
        return []
    try:
        return [_from_json(fields) for fields in read_record(path, RECEIVED_FORMAT)["versions"]]
    except (KeyError, TypeError, ValueError):
        raise damaged(Place(str(path))) from None


def all_received(problem_set: ProblemSet) -> Iterator[Submission]:
    for path in problem_set.received.glob("*.json"):
        yield from read_received(problem_set, Student(path.stem))


def add_received(
    problem_set: ProblemSet, student: Student, submissions: Iterable[Submission]
) -> int:
    """Keep the versions that are new, and say how many they are."""
    held = read_received(problem_set, student)
    pushes = {(version.commit, version.received) for version in held if version.commit}
    new = [version for version in submissions if (version.commit, version.received) not in pushes]
    if new:
        write_received(problem_set.received, student, held + new)
    return len(new)


def read_uncollected(problem_set: ProblemSet) -> dict[str, str]:
    """Why the last `collect` could not look at each of these students' work, by Student.key."""
    path = problem_set.uncollected
    try:
        return dict(read_record(path, RECEIVED_FORMAT)["students"]) if path.exists() else {}
    except (KeyError, TypeError, ValueError):
        raise damaged(Place(str(path))) from None


def write_uncollected(problem_set: ProblemSet, reasons: Mapping[str, str]) -> None:
    if reasons:
        write_record(problem_set.uncollected, RECEIVED_FORMAT, {"students": reasons})
    else:
        problem_set.uncollected.unlink(missing_ok=True)


def digest(versions: Iterable[Submission], uncollected: bool) -> str:
    """Changes whenever what has come in changes in a way that could move a mark."""
    live = [
        (*_content(v), v.late, v.received and v.received.timestamp())
        for v in versions
        if not v.withdrawn
    ]
    return hashlib.sha256(ascii((live, uncollected)).encode()).hexdigest()[:16]


def without_keys(held: Iterable[Submission]) -> list[Submission]:
    return [replace(version, withdrawn=True) if version.rehearsal else version for version in held]


def with_brought(
    held: Sequence[Submission], brought: Submission | None, adding: bool
) -> list[Submission]:
    """The versions once a folder has come in, with or without a file from this student.

    The folder replaces earlier folders, unless it is added to them or the file in it is late.
    """
    if not adding and not (brought and brought.late):
        held = [replace(v, withdrawn=True) if v.brought else v for v in held]
    if brought is None:
        return list(held)
    same = next((v for v in held if v.brought and _content(v) == _content(brought)), None)
    return [*(v for v in held if v is not same), _seen_again(same, brought) if same else brought]


def _content(version: Submission) -> tuple[str, str]:
    return version.text, version.problem


def _seen_again(first: Submission, again: Submission) -> Submission:
    """A file cannot have come in later than it was first held, or first said to have come."""
    earlier = again.received and first.came_by and again.received <= first.came_by
    return replace(
        first,
        source=again.source,
        received=again.received if earlier else first.received,
        late=first.late and again.late,
        withdrawn=False,
    )


def write_received(folder: Path, student: Student, versions: Sequence[Submission]) -> None:
    fields = {"student": student.id, "versions": [submission_json(version) for version in versions]}
    write_record(_path(folder, student), RECEIVED_FORMAT, fields)


def _path(folder: Path, student: Student) -> Path:
    return folder / f"{student.key}.json"


def submission_json(version: Submission) -> dict[str, Any]:
    fields = {name: getattr(version, name) for name in Submission.__slots__}
    return fields | {
        name: fields[name].astimezone(UTC).isoformat() for name in _TIMES if fields[name]
    }


def _from_json(fields: dict[str, Any]) -> Submission:
    times: dict[str, Any] = {
        name: datetime.fromisoformat(fields[name]) for name in _TIMES if fields[name]
    }
    return Submission(**(fields | times))
