"""The instructor's decisions about files and held students, as entries for the record."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from grader.course.config.times import now
from grader.course.grading.selection import lacks_time
from grader.course.issue.stored import read_student_record
from grader.course.submissions.entries import Decision, Ruling, Submission
from grader.course.submissions.record import Record, Version
from grader.errors import GraderError, command

ReceiptTime = datetime | Literal["seen", "due"]


def give_time(record: Record, names: Sequence[str], time: ReceiptTime) -> list[Decision]:
    """Say when files came: at a time, when each was first seen, or when its sender was due.

    It reaches the named files that lack a time. With none of those it corrects the time of the
    named files, of which a student's is their last.
    """
    untimed = [v for v in record.versions if v.is_work and _lacks_time(record, v)]
    chosen = [] if names else _one_batch(record, untimed)
    for name in names:
        named = [version for version in _named(record, name) if version.is_work]
        last_only = record.roster.find(name)
        chosen += [v for v in named if v in untimed] or (named[-1:] if last_only else named)
    times = {version.file.id: _received(record, version.file, time) for version in chosen}
    # A platform's word that a file is late gives way only to the instructor's about that file.
    chosen = [
        version
        for version in chosen
        if not (
            version.file.late
            and times[version.file.id] <= (record.class_due(version.file) or now())
        )
        or _is_singled_out(record, version, names)
    ]
    if not chosen:
        fix = "To correct a time, or to overrule a LATE, name the student."
        raise GraderError("No work here is waiting for that time.", fix)
    return [
        Decision(Ruling.RECEIVED, now(), file=v.file.id, received=times[v.file.id]) for v in chosen
    ]


def _received(record: Record, file: Submission, time: ReceiptTime) -> datetime:
    if isinstance(time, datetime):
        return time
    student = record.roster.find(file.student)
    due = record.problem_set.deadlines.due_for(student) if student and time == "due" else None
    return min(file.seen, due or file.seen)


def accept(record: Record, name: str, file: str, sheet: int) -> list[Decision]:
    student = record.roster.require(name)
    if file not in record.submissions:
        raise _unknown(record, file)
    issued = read_student_record(record.problem_set, student)
    if sheet > (count := len(issued.sheets) if issued else 0):
        raise GraderError(f"{student.id} has no sheet {sheet}.", f"They have been issued {count}.")
    return [Decision(Ruling.ACCEPT, now(), student.key, file, sheet=sheet)]


def complete(record: Record, names: Sequence[str]) -> list[Decision]:
    return [Decision(Ruling.COMPLETE, now(), record.roster.require(name).key) for name in names]


def withdraw(record: Record, names: Sequence[str], undo: bool) -> list[Decision]:
    """With no names, every file."""
    named = [v for name in names for v in _named(record, name)] if names else record.versions
    ruling = Ruling.RESTORE if undo else Ruling.WITHDRAW
    return [Decision(ruling, now(), file=v.file.id) for v in named if v.withdrawn == undo]


def _named(record: Record, name: str) -> Sequence[Version]:
    """The files of a student or of a batch, or one file."""
    student = record.roster.find(name)
    own = record.dossier(student).versions if student else ()
    if found := own or [v for v in record.versions if name in (v.file.id, v.file.batch)]:
        return found
    if student:
        raise GraderError(f"Nothing has come in from {student.id}.", "Check the id and the set.")
    raise _unknown(record, name)


def _unknown(record: Record, name: str) -> GraderError:
    explain = command("explain", record.problem_set.name, "STUDENT")
    cause = f"'{name}' is no student, file or batch of {record.problem_set.name}."
    return GraderError(cause, f"{explain} lists a student's files.")


def _lacks_time(record: Record, version: Version) -> bool:
    student = record.roster.find(version.file.student)
    return bool(student and lacks_time(record.problem_set, student, version.file))


def _is_singled_out(record: Record, version: Version, names: Sequence[str]) -> bool:
    return version.file.id in names or version.file.student in map(record.roster.key_of, names)


def _one_batch(record: Record, untimed: list[Version]) -> list[Version]:
    batches = {v.file.batch: v.file.seen for v in untimed}
    if len(batches) > 1:
        listed = ", ".join(f"{batch} (seen {seen:%Y-%m-%d})" for batch, seen in batches.items())
        cause = f"Work from several batches is waiting for a time: {listed}."
        raise GraderError(cause, "Name a batch or some students after the set.")
    return untimed
