"""Handing out and returning through Moodle, or by mail."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from grader.course.roster import Roster, Student, read_roster
from grader.errors import GraderError, Place
from grader.files import write_file
from grader.platforms.archives import zip_bytes
from grader.platforms.outcomes import Outcome, State
from grader.platforms.parcels import Parcel
from grader.platforms.participants import Participants
from grader.spreadsheet import csv_text

MAIL_TABLE = "mail-merge.csv"

_WORKSHEET_FIX = "Download the assignment's grading worksheet, and give it with --worksheet."


def write_moodle_zip(
    parcels: Mapping[Student, Parcel], roster: Roster, worksheet: Path, path: Path
) -> list[Outcome]:
    """The zip for Moodle's "Upload multiple feedback files in a zip"."""
    rows = _worksheet_rows(roster, worksheet)
    placed = {student: found[0] for student in parcels if len(found := rows.get(student, [])) == 1}
    if not placed:
        cause = "No row here has both a participant's number and a student of the roster."
        raise GraderError(cause, _WORKSHEET_FIX, Place(str(worksheet)))
    files = (parcels[student].read(_moodle_prefix(row)) for student, row in placed.items())
    write_file(path, zip_bytes(file for own in files for file in own.items()))
    note = f"No single row of {worksheet} is this student's. Check their email address."
    return [
        Outcome(s.id, State.WRITTEN) if s in placed else Outcome(s.id, State.FAILED, (note,))
        for s in parcels
    ]


def _worksheet_rows(roster: Roster, worksheet: Path) -> dict[Student, list[Student]]:
    participants = Participants(roster)
    rows: dict[Student, list[Student]] = {}
    for row in read_roster(worksheet):
        students = participants.in_worksheet(row)
        if row.moodle_id.isdigit() and len(students) == 1:
            rows.setdefault(next(iter(students)), []).append(row)
    return rows


def _moodle_prefix(row: Student) -> str:
    # Moodle splits the name at underscores, and goes by the number alone.
    name = " ".join(re.sub(r"[^\w' -]|_", " ", row.name).split()) or "Participant"
    return f"{name}_{row.moodle_id}_assignsubmission_file_"


def write_mail_merge(parcels: Mapping[Student, Parcel], folder: Path) -> list[Outcome]:
    """A folder of files a student, and a table with their address and the files' paths."""
    for student, parcel in parcels.items():
        for name, data in parcel.read(f"{student.id}/").items():
            write_file(folder / name, data)
    # Without the byte order mark, Word and Excel garble accented names.
    write_file(folder / MAIL_TABLE, "\ufeff" + csv_text(_mail_rows(parcels, folder.resolve())))
    note = "The roster has no email address."
    return [Outcome(s.id, State.WRITTEN, () if s.email else (note,)) for s in parcels]


def _mail_rows(parcels: Mapping[Student, Parcel], folder: Path) -> Iterator[list[str]]:
    for index, (student, parcel) in enumerate(parcels.items()):
        paths = [str(folder / student.id / name) for name in parcel.files]
        if index == 0:
            attachments = (f"attachment{number}" for number, _ in enumerate(paths, 1))
            yield ["id", "name", "email", *parcel.fields, *attachments]
        yield [student.id, student.name, student.email, *parcel.fields.values(), *paths]
