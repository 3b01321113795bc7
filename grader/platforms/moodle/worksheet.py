"""Fill in the grading worksheet that a teacher downloads from a Moodle assignment."""

from collections import UserString, defaultdict
from collections.abc import Sequence
from pathlib import Path

from grader.course.config.roster import MOODLE_NUMBER, fold
from grader.course.marks import show_marks
from grader.errors import GraderError, Place
from grader.platforms.exported import Export, Note, about_students
from grader.platforms.gradebooks import (
    Grade,
    Gradebook,
    mark_notes,
    moodle_excused_notes,
    two_places,
)
from grader.platforms.participants import moodle_sender
from grader.platforms.without_git import MOODLE_FEEDBACK_TYPES, MOODLE_ORDER
from grader.spreadsheet import Row, csv_text, read_rows

_NEEDED = ("Identifier", "Grade", "Maximum Grade", "Last modified (grade)")
# The participant's number is not among these, since it differs from one assignment to the next.
_IDENTITIES = {"Email address": "email", "ID number": "id", "Username": "login"}
_SPELLINGS = {fold(name): name for name in (*_NEEDED, *_IDENTITIES, "Grade can be changed")}
_DOWNLOAD = "Download the grading worksheet again, with Moodle's language set to English."


def fill_worksheet(book: Gradebook, path: Path) -> Export:
    headings, rows = _read_worksheet(path)
    index = _by_identity(book.grades)
    by_key = {grade.student.key: grade for grade in book.grades}
    filled: list[Sequence[object]] = [headings]
    placed: dict[str, int] = {}
    strangers, locked = [], []
    for row in rows:
        place = Place(str(path), row.number)
        cells = dict(zip(headings, row.cells, strict=False))
        grade = _whose(cells, index, place) or _sender(cells, book, by_key)
        if grade is None:
            strangers.append(f"row {row.number}")
        elif (earlier := placed.setdefault(grade.student.id, row.number)) != row.number:
            cause = f"This row and row {earlier} are both {grade.student.id}."
            raise GraderError(cause, "Remove one.", place)
        elif fold(cells.get("Grade can be changed", "")) == "no":
            locked.append(grade.student.id)
        # A bare dash is Moodle's "never", and must not gain the quote that guards against formulas.
        written: list[object] = [UserString(cell) if cell == "-" else cell for cell in row.cells]
        written += [""] * (len(headings) - len(written))
        if grade and grade.score is not None:
            _check_maximum(cells.get("Maximum Grade", ""), book, place)
            written[headings.index("Grade")] = two_places(grade.score)
        filled.append(written)
    if not placed:
        fix = (
            "It needs an email address, ID number or username that the roster has too. Under "
            "blind marking, grade this assignment's own download first."
        )
        raise GraderError(
            "No row of this worksheet is a student on the roster.", fix, Place(str(path))
        )
    absent = book.ids(lambda grade: grade.student.id not in placed)
    notes = [
        Note(book.set_name, "Upload it to the same assignment, with 'Upload grading worksheet'."),
        Note(book.set_name, f"{MOODLE_ORDER} {MOODLE_FEEDBACK_TYPES}"),
        *about_students(strangers, "Matches nobody on the roster, so is left as it was."),
        *about_students(absent, "Not in the worksheet, so the mark will not reach Moodle."),
        *about_students(locked, "The grade is locked in Moodle, which will skip it."),
        *mark_notes(book),
        *moodle_excused_notes(book),
    ]
    return Export([(f"{book.set_name}-moodle-worksheet.csv", csv_text(filled))], notes)


def _read_worksheet(path: Path) -> tuple[list[str], list[Row]]:
    rows = read_rows(path)
    header = next((row for row in rows if "identifier" in map(fold, row.cells)), Row(1, ()))
    headings = [_SPELLINGS.get(fold(cell), cell) for cell in header.cells]
    for name in _NEEDED:
        if headings.count(name) != 1:
            cause = f"A worksheet has one column headed '{name}'; this has {headings.count(name)}."
            raise GraderError(cause, _DOWNLOAD, Place(str(path), header.number))
    body = [row for row in rows if row.number > header.number and row.cells != header.cells]
    for row in body:
        if any(row.cells[len(headings) :]):
            cause = "This row has more cells than there are headings."
            raise GraderError(cause, _DOWNLOAD, Place(str(path), row.number))
    return headings, body


def _by_identity(grades: Sequence[Grade]) -> dict[tuple[str, str], list[Grade]]:
    index = defaultdict(list)
    for grade in grades:
        for heading, field in _IDENTITIES.items():
            if value := fold(getattr(grade.student, field)):
                index[heading, value].append(grade)
    return index


def _whose(
    cells: dict[str, str], index: dict[tuple[str, str], list[Grade]], place: Place
) -> Grade | None:
    keys = ((heading, fold(cells.get(heading, ""))) for heading in _IDENTITIES)
    found = {grade.student.id: grade for key in keys for grade in index.get(key, ())}
    if len(found) > 1:
        cause = f"This row matches more than one student: {', '.join(found)}."
        raise GraderError(cause, "Correct their ids or email addresses in the roster.", place)
    return next(iter(found.values()), None)


def _sender(cells: dict[str, str], book: Gradebook, by_key: dict[str, Grade]) -> Grade | None:
    """Under blind marking a row has only its number, which this assignment's download has too."""
    number = MOODLE_NUMBER.fullmatch(cells.get("Identifier", ""))
    return by_key.get(book.senders.get(moodle_sender(number[1]), "")) if number else None


def _check_maximum(cell: str, book: Gradebook, place: Place) -> None:
    """Moodle skips a grade above its maximum, and misreports one below it."""
    try:
        same = abs(float(cell.replace(",", ".")) - book.points) < 0.005
    except ValueError:
        same = False
    if not same:
        points = show_marks(book.points)
        cause = f"The maximum grade here is '{cell[:40]}', but {book.set_name} is out of {points}."
        fix = f"Set the assignment's maximum grade to {points}, and download the worksheet again."
        raise GraderError(cause, fix, place)
