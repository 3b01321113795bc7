"""The formats of `grader export`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.course.config.roster import Student
from grader.course.config.settings import Course, ProblemSet
from grader.course.grading.gate import current_marks
from grader.course.marks import Status, StudentMarks
from grader.course.submissions.record import open_record
from grader.course.term import TermGrade
from grader.errors import GraderError
from grader.files import write_file
from grader.platforms.banks.bank import Bank, Platform
from grader.platforms.banks.building import make_bank
from grader.platforms.canvas.qti import CANVAS, canvas_export
from grader.platforms.exported import Export, Note
from grader.platforms.gradebooks import (
    Grade,
    Gradebook,
    canvas_gradebook,
    long_table,
    moodle_gradebook,
)
from grader.platforms.gradescope.package import gradescope_autograder
from grader.platforms.moodle.cloze import MOODLE, moodle_notes, moodle_xml
from grader.platforms.moodle.worksheet import fill_worksheet
from grader.platforms.numbered import NumberedSet
from grader.platforms.outgoing import outgoing_marks
from grader.platforms.papers import Printing, numbered_pdfs, students_pdfs
from grader.platforms.served.access import served_note

BANK_VARIANTS = 20


@dataclass(frozen=True, slots=True)
class Request:
    course: Course
    problem_set: ProblemSet
    variants: int | None
    one_file: bool
    worked: bool
    worksheet: Path | None
    notify: Callable[[str], None]

    def bank(self, platform: Platform) -> Bank:
        numbered = NumberedSet(self.course, self.problem_set)
        return make_bank(numbered, platform, self.variants or BANK_VARIANTS)

    def marks(self) -> Iterator[tuple[Student, StudentMarks]]:
        marks = current_marks(self.course, open_record(self.course, self.problem_set))
        return ((self.course.roster.require(row.student), row) for row in marks)

    def gradebook(self) -> Gradebook:
        clearance = outgoing_marks(self.course, self.problem_set, self.notify)
        grades = [
            Grade(student, Status.HELD, None, row.max, 0, reason)
            if (reason := clearance.withheld.get(student.key))
            else Grade(student, row.status, row.score, row.max, row.penalty)
            for student, row in clearance.rows()
        ]
        if all(grade.withheld for grade in grades):
            raise GraderError(
                f"No mark can go out yet. {grades[0].student.id}:", grades[0].withheld
            )
        return Gradebook(self.problem_set.name, grades, clearance.record.senders())


def _pdf(request: Request) -> Export:
    printing = Printing(request.one_file, request.worked)
    if request.variants:
        return numbered_pdfs(request.course, request.problem_set, request.variants, printing)
    export = students_pdfs(request.course, request.problem_set, printing)
    if served := served_note(request.course, request.problem_set):
        return replace(export, notes=[*export.notes, Note(request.problem_set.name, served)])
    return export


def _moodle(request: Request) -> Export:
    bank = request.bank(MOODLE)
    file = (f"{bank.set_name}-moodle.xml", moodle_xml(bank))
    return Export([file], [*bank.notes, *moodle_notes(bank)])


def _moodle_marks(request: Request) -> Export:
    book = request.gradebook()
    return fill_worksheet(book, request.worksheet) if request.worksheet else moodle_gradebook(book)


FORMATS: dict[str, Callable[[Request], Export]] = {
    "pdf": _pdf,
    "moodle": _moodle,
    "canvas": lambda request: canvas_export(request.bank(CANVAS)),
    "gradescope": lambda request: gradescope_autograder(request.course, request.problem_set),
    "canvas-gradebook": lambda request: canvas_gradebook(request.gradebook()),
    "moodle-gradebook": _moodle_marks,
    "long": lambda request: long_table(request.problem_set.name, request.marks()),
}


def term_export(format_name: str, grades: Sequence[TermGrade]) -> Export:
    """The term's percentages, as one more assignment out of 100."""

    def grade(term_grade: TermGrade) -> Grade:
        if sets := ", ".join(term_grade.unsettled):
            return Grade(term_grade.student, Status.HELD, None, 100, 0, f"Unsettled: {sets}.")
        status = Status.EXCUSED if term_grade.percent is None else Status.GRADED
        return Grade(term_grade.student, status, term_grade.percent, 100, 0)

    write = canvas_gradebook if format_name == "canvas-gradebook" else moodle_gradebook
    return write(Gradebook("term", list(map(grade, grades))))


def write_export(export: Export, folder: Path) -> list[Path]:
    paths = []
    for name, content in export.files:
        write_file(folder / name, content)
        paths.append(folder / name)
    return paths
