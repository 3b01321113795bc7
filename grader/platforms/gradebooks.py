"""Marks as tables that Canvas and Moodle import, and as one row a student and part."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from grader.course.config.roster import Student
from grader.course.marks import Status, StudentMarks, show_marks
from grader.document.results import Outcome
from grader.platforms.exported import Export, Note, about_students
from grader.spreadsheet import csv_text


@dataclass(frozen=True, slots=True)
class Grade:
    student: Student
    status: Status
    score: float | None
    max: float
    penalty: float
    withheld: str = ""  # why there is no score to send


@dataclass(frozen=True, slots=True)
class Gradebook:
    set_name: str
    grades: Sequence[Grade]
    senders: Mapping[str, str] = field(default_factory=dict)  # as Record.senders gives them

    @property
    def points(self) -> float:
        return self.grades[0].max

    def ids(self, where: Callable[[Grade], object]) -> list[str]:
        return [grade.student.id for grade in self.grades if where(grade)]


def canvas_gradebook(book: Gradebook) -> Export:
    rows: list[Sequence[object]] = [
        ("Student", "ID", "SIS User ID", "SIS Login ID", "Section", book.set_name),
        ("    Points Possible", "", "", "", "", two_places(book.points)),
    ]
    for grade in book.grades:
        student = grade.student
        # `ID` is Canvas's own number, and one of ours there could be somebody else's.
        sis_id = student.sis_id if student.canvas_id else student.sis_id or student.id
        identity = student.canvas_id, sis_id, student.login or student.email, student.section
        score = "EX" if grade.status is Status.EXCUSED else two_places(grade.score)
        rows.append((student.name or student.id, *identity, score))
    advice = (
        f"Canvas puts these in the assignment titled exactly '{book.set_name}' if that is "
        f"published, or else offers to make one, and sets its points to {show_marks(book.points)}."
    )
    notes = [Note(book.set_name, advice), *mark_notes(book)]
    notes += about_students(
        book.ids(lambda grade: not grade.student.canvas_id),
        "The roster has no Canvas ID, so Canvas looks for the id as a SIS User ID, then the email "
        "as a login, then the name. It lists anyone that it cannot place.",
    )
    notes += about_students(
        book.ids(lambda grade: grade.penalty),
        "The late penalty is already taken off. A late policy in Canvas would take it off again.",
    )
    return Export([(f"{book.set_name}-canvas-gradebook.csv", csv_text(rows))], notes)


def moodle_gradebook(book: Gradebook) -> Export:
    rows: list[Sequence[object]] = [("Full name", "ID number", "Email address", book.set_name)]
    for grade in book.grades:
        student = grade.student
        rows.append((student.name, student.id, student.email, two_places(grade.score)))
    identity = "Email address" if all(g.student.email for g in book.grades) else "ID number"
    advice = (
        f"Under Grades > Import > CSV file, identify users by '{identity}', and map the last "
        f"column to a grade item whose maximum is {show_marks(book.points)}. One student whom "
        "Moodle does not know aborts the whole import: correct or delete the row that it names."
    )
    notes = [Note(book.set_name, advice), *mark_notes(book), *moodle_excused_notes(book)]
    return Export([(f"{book.set_name}-moodle-gradebook.csv", csv_text(rows))], notes)


def moodle_excused_notes(book: Gradebook) -> list[Note]:
    return about_students(
        book.ids(lambda grade: grade.status is Status.EXCUSED),
        "Excused, so left blank. Exclude the grade in Moodle, which may count a blank as 0.",
    )


def mark_notes(book: Gradebook) -> list[Note]:
    """The marks that do not arrive as they stand, or that deserve a look first."""
    about: dict[str, list[str]] = defaultdict(list)
    for grade in book.grades:
        if grade.withheld:
            about[f"Left blank. {grade.withheld}"].append(grade.student.id)
        elif grade.status is Status.UNREADABLE:
            about["The file that they handed in could not be read."].append(grade.student.id)
        if grade.score and two_places(grade.score) != Decimal(show_marks(grade.score)):
            about["The mark is rounded to two decimal places."].append(grade.student.id)
    return [note for text, ids in about.items() for note in about_students(ids, text)]


def two_places(score: float | None) -> Decimal | None:
    if score is None:
        return None
    return Decimal(show_marks(score)).quantize(Decimal("0.01"), ROUND_HALF_UP)


def long_table(set_name: str, students: Iterator[tuple[Student, StudentMarks]]) -> Export:
    return Export([(f"{set_name}-long.csv", csv_text(_long_rows(students)))])


def _long_rows(students: Iterator[tuple[Student, StudentMarks]]) -> Iterator[Sequence[object]]:
    yield (
        *("student", "name", "status", "late_penalty", "exercise", "part", "outcome"),
        *("score", "max", "typed", "read_as", "mistake", "note", "section"),
    )
    for student, marks in students:
        status = "rehearsal" if marks.rehearsal else marks.status.value
        who = student.id, student.name, status, Decimal(show_marks(marks.penalty))
        if marks.is_by_hand and marks.score is not None:
            total = (Decimal(show_marks(number)) for number in (marks.score, marks.max))
            yield (*who, "", "", "", *total, "", "", "", marks.notes[-1], student.section)
        elif not marks.parts:
            yield (*who, *[""] * 9, student.section)
        for part in marks.parts:
            score, points = (Decimal(show_marks(number)) for number in (part.score, part.points))
            awaited = part.outcome is Outcome.AWAITING
            mark = part.outcome.value, None if awaited else score, points
            answer = part.typed, part.read_as, part.mistake, part.note
            yield (*who, part.exercise, part.part, *mark, *answer, student.section)
