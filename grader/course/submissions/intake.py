"""What a folder or a download adds to a set's record. Keys add nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import PurePosixPath

from grader.course.config.roster import Student
from grader.course.config.times import now
from grader.course.submissions.entries import RecordEntry, Submission, file_id, short_digest
from grader.course.submissions.folders import (
    Delivery,
    IncomingFile,
    is_named_as_sheet,
    read_content,
)
from grader.course.submissions.record import Record, Version
from grader.errors import GraderError, command


@dataclass(frozen=True, slots=True)
class Intake:
    entries: Sequence[RecordEntry] = ()  # to be added, if the grading goes through
    keys: Sequence[Submission] = ()  # to be marked as a rehearsal
    unmatched: Sequence[str] = ()  # each file that is not marked, and why
    notes: Sequence[str] = ()


def take_in(record: Record, delivery: Delivery, received: datetime | None = None) -> Intake:
    """`received` is the instructor's word on when the files that are new came in."""
    name, seen = record.problem_set.name, now()
    read = (submission_of(file, seen) for file in _with_leavers(record, delivery))
    files = _without_spare_sheets(list({file.id: file for file in read}.values()))
    versions = Record(record.problem_set, record.roster, files).versions
    found = list(filter(_matters, versions))
    strangers = (f"{v.file.source}: matches no student" for v in versions if not _matters(v))
    unmatched = [*delivery.unmatched, *strangers]
    if not found:
        listed = "".join(f"\n  {line}" for line in unmatched[:10])
        cause = "No file in these submissions is any student's, so nothing was changed."
        fix = f"Check the folder, and name each file ID/answers.txt or ID.txt.{listed}"
        raise GraderError(cause, fix)
    filled = [v for v in found if v.is_work]
    keys = [
        replace(version.file, received=received, presumed_on_time=not received)
        for version in filled
        if version.file.content.is_key
    ]
    if len(filled) > 1 and all(v.for_other_set for v in filled):
        cause = f"These files answer the sheets of another set than {name}, so nothing was changed."
        raise GraderError(cause, "Check the folder and the set's name.")
    if keys and len(keys) == len(filled):
        return Intake((), keys, unmatched)
    # A key that a student handed in is kept, so that they are held and not taken to be absent.
    keys = [key for key in keys if not key.sender]
    kept = {version.file.id for version in found} - {key.id for key in keys}
    entries = _sightings(record, [file for file in files if file.id in kept], received)
    notes = [*_repeats(record, kept)]
    if new := [entry for entry in entries if entry.id not in record.submissions]:
        undo = command("withdraw", name, new[0].batch)
        notes.append(f"New files: {len(new):,}. If that was a slip, {undo} takes them out.")
    if keys and record.has_work:
        unmatched += (f"{key.source}: it is a key, not a student's work" for key in keys)
        keys = []
    return Intake(entries, keys, unmatched, notes)


def _with_leavers(record: Record, delivery: Delivery) -> Iterator[IncomingFile]:
    """The work of someone who has a sheet is kept, in case they come back on the roster."""
    for file in delivery.files:
        path = PurePosixPath(file.source)
        unknown = not file.match.student and file.match.candidates == ()
        keys = map(record.roster.key_of, (*path.parts[:-1], path.stem) if unknown else ())
        left = (key for key in keys if record.problem_set.draws_file(Student(key)).is_file())
        key = next(left, "")
        yield replace(file, match=replace(file.match, student=key)) if key else file


def _without_spare_sheets(files: Sequence[Submission]) -> list[Submission]:
    """A sheet that comes with no answers is kept, as its sender may think that it holds them."""

    def sender(file: Submission) -> str:
        return file.student or file.sender or f"/{PurePosixPath(file.source).parent}"

    answered = {sender(f) for f in files if not (f.content.blank or is_named_as_sheet(f.source))}
    return [f for f in files if not (is_named_as_sheet(f.source) and sender(f) in answered)]


def submission_of(file: IncomingFile, seen: datetime) -> Submission:
    content, match = read_content(file), file.match
    return Submission(
        id=file_id(match.student or match.sender or file.source, content),
        student=match.student,
        content=content,
        source=file.source,
        seen=seen,
        late=match.late,
        sender=match.sender,
        candidates=match.candidates,
    )


def _matters(version: Version) -> bool:
    """Whether a file is, or could be, the work of someone on the roster."""
    return bool(version.file.student or version.file.candidates != () or version.names)


def _sightings(
    record: Record, files: Sequence[Submission], received: datetime | None
) -> list[Submission]:
    known = record.submissions
    new = [file for file in files if file.id not in known]
    is_first = not any(
        v.is_work and not (v.file.commit or v.file.partial or v.for_other_set)
        for v in record.versions
    )
    batch = short_digest(sorted(file.id for file in new))

    def timed(file: Submission) -> Submission:
        due = record.class_due(file)
        # A time before the deadline cannot be that of a file which the platform calls late.
        time = None if file.late and due and received and received <= due else received
        presumed = is_first and not (received or file.late)
        return replace(file, batch=batch, received=time, presumed_on_time=presumed)

    # With new files beside them, the time given is not that of the files which were here before.
    again = [timed(file) for file in files if file.id in known and received and not new]
    return [*map(timed, new), *(f for f in again if known[f.id].seen_again(f) != known[f.id])]


def _repeats(record: Record, ids: set[str]) -> Iterator[str]:
    """Files that came before, and do not count for coming again."""
    name = record.problem_set.name
    for version in record.versions:
        file = version.file
        student = record.roster.find(file.student) if file.id in ids else None
        if student is None or file.content.blank:
            continue
        later = [v.file for v in record.dossier(student).versions if v.is_work][-1:]
        if version.withdrawn:
            undo = command("withdraw", name, file.id, "--undo")
            yield f"{student.id}: {file.source} was withdrawn. To count it, run {undo}."
        elif later[0].id not in ids and later[0].content != file.content:
            undo = command("withdraw", name, later[0].id)
            yield f"{student.id}: {file.source} came before a later file. To go back, run {undo}."
