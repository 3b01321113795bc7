"""Handing out and returning through Moodle, or by mail."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from grader.course.config.roster import Student, read_participants
from grader.course.issue.issuing import holds_answers
from grader.course.submissions.record import Record
from grader.errors import GraderError, Place
from grader.files import write_file
from grader.handout.answers import ANSWERS_FILE
from grader.platforms.archives import zip_bytes
from grader.platforms.outcomes import State, StudentOutcome
from grader.platforms.parcels import Parcel
from grader.platforms.participants import Participants, moodle_sender
from grader.spreadsheet import csv_text

MAIL_TABLE = "mail-merge.csv"

MOODLE_FEEDBACK_TYPES = (
    "The assignment needs 'Offline grading worksheet' and 'Feedback files', which are off by "
    "default, under its Feedback types."
)
MOODLE_ORDER = (
    "Upload the filled worksheet first, and the zip of feedback after it. The zip makes any "
    "earlier worksheet stale ('Updated 0 grades'): then download a new one, and export again."
)

_WORKSHEET_FIX = "Download the assignment's grading worksheet, and give it with --worksheet."


def write_moodle_zip(
    parcels: Mapping[Student, Parcel], record: Record, worksheet: Path, path: Path
) -> list[StudentOutcome]:
    """The zip for Moodle's "Upload multiple feedback files in a zip"."""
    rows = _worksheet_rows(record, worksheet)
    placed = {student: found[0] for student in parcels if len(found := rows.get(student, [])) == 1}
    if not placed:
        cause = "No row here has both a participant's number and a student of the roster."
        raise GraderError(cause, _WORKSHEET_FIX, Place(str(worksheet)))
    files = (parcels[student].read(_moodle_prefix(row)) for student, row in placed.items())
    write_file(path, zip_bytes(file for own in files for file in own.items()))
    note = f"No single row of {worksheet} is this student's. Check their email address."
    return [
        StudentOutcome(s.id, State.WRITTEN)
        if s in placed
        else StudentOutcome(s.id, State.FAILED, (note,))
        for s in parcels
    ]


def _worksheet_rows(record: Record, worksheet: Path) -> dict[Student, list[Student]]:
    participants, senders = Participants(record.roster), record.senders()
    rows: dict[Student, list[Student]] = {}
    for row in read_participants(worksheet):
        students = participants.in_worksheet(row)
        if len(students) != 1 and (key := senders.get(moodle_sender(row.moodle_id))):
            students = set(filter(None, [record.roster.find(key)]))
        if len(students) == 1:
            rows.setdefault(next(iter(students)), []).append(row)
    return rows


def _moodle_prefix(row: Student) -> str:
    # Moodle splits the name at underscores, and goes by the number alone.
    name = " ".join(re.sub(r"[^\w' -]|_", " ", row.name).split()) or "Participant"
    return f"{name}_{row.moodle_id}_assignsubmission_file_"


def write_mail_merge(parcels: Mapping[Student, Parcel], folder: Path) -> list[StudentOutcome]:
    """A folder of files a student, and a table with their address and the files' paths."""
    for path in (
        folder / s.id / ANSWERS_FILE for s, p in parcels.items() if ANSWERS_FILE in p.files
    ):
        if holds_answers(path):
            cause = "This file holds answers, and would be written over."
            raise GraderError(cause, "Name another folder.", Place(str(path)))
    for student, parcel in parcels.items():
        for name, data in parcel.read(f"{student.id}/").items():
            write_file(folder / name, data)
    # Without the byte order mark, Word and Excel garble accented names.
    write_file(folder / MAIL_TABLE, "\ufeff" + csv_text(_mail_rows(parcels, folder.resolve())))
    note = "The roster has no email address."
    return [StudentOutcome(s.id, State.WRITTEN, () if s.email else (note,)) for s in parcels]


def _mail_rows(parcels: Mapping[Student, Parcel], folder: Path) -> Iterator[list[str]]:
    most = max((len(parcel.files) for parcel in parcels.values()), default=0)  # pools differ
    for index, (student, parcel) in enumerate(parcels.items()):
        paths = [str(folder / student.id / name) for name in parcel.files]
        paths += [""] * (most - len(paths))
        if index == 0:
            attachments = (f"attachment{number}" for number, _ in enumerate(paths, 1))
            yield ["id", "name", "email", *parcel.fields, *attachments, "section"]
        who = student.id, student.name, student.email
        yield [*who, *parcel.fields.values(), *paths, student.section]
