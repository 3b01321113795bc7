"""The gate: the checks that marks must pass before they go to students or gradebooks."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from grader.course.config.roster import Student
from grader.course.config.settings import Course, ProblemSet
from grader.course.config.times import now, show_time
from grader.course.grading.results import UNFINISHED_FILE, basis
from grader.course.grading.student import record_basis
from grader.course.issue.stored import read_student_record
from grader.course.marks import PENDING, MarksFile, Status, StudentMarks, read_marks
from grader.course.submissions.record import Record
from grader.errors import GraderError, command


@dataclass(frozen=True, slots=True)
class Clearance:
    record: Record
    marks: MarksFile
    withheld: Mapping[str, str]  # by Student.key: why their mark may not leave

    def rows(self) -> Iterator[tuple[Student, StudentMarks]]:
        return ((self.record.roster.require(row.student), row) for row in self.marks)


def current_marks(course: Course, record: Record) -> MarksFile:
    """The set's marks, if they are whole and nothing has outdated them. For staff to look at."""
    problem_set = record.problem_set
    marks = read_marks(problem_set)
    fix = _grade_again(problem_set)
    if (problem_set.results / UNFINISHED_FILE).exists():
        raise GraderError(f"The last grading of {problem_set.name} was interrupted.", fix)
    if marks.heading.basis != basis(course, problem_set):
        cause = f"The roster, a spec or the settings of {problem_set.name} changed after grading."
        raise GraderError(cause, fix)
    for graded in () if marks.heading.rehearsal else marks:
        student = course.roster.require(graded.student)
        issued, dossier = read_student_record(problem_set, student), record.dossier(student)
        if issued and graded.basis != record_basis(problem_set, student, issued, dossier):
            cause = (
                "A `collect` failed for {}" if dossier.unreachable else "The record of {} changed"
            )
            raise GraderError(f"{cause.format(student.id)} after grading.", fix)
    return marks


def clear_marks(course: Course, record: Record, with_feedback: bool) -> Clearance:
    """Refuse marks that are a rehearsal or out of date, and say whose must wait."""
    problem_set = record.problem_set
    if read_marks(problem_set).heading.rehearsal:
        cause = f"The results of {problem_set.name} are a rehearsal with keys, so they go nowhere."
        fix = f"Run {command('grade', problem_set.name)} to mark the students' own work."
        raise GraderError(cause, fix)
    marks = current_marks(course, record)
    if with_feedback and marks.solutions != problem_set.deadlines.solutions_released(now()):
        cause = (
            "The feedback pages show solutions, but a deadline is still open."
            if marks.solutions
            else "The set has closed since grading, so the pages lack solutions."
        )
        raise GraderError(cause, _grade_again(problem_set))
    has_work, withheld = record.has_work, {}
    for row in marks:
        student = course.roster.require(row.student)
        # A verdict is given early only as an attempt, which the record must show.
        told = any(each.verdicts for each in record.disclosures.get(row.version, ()))
        early = bool(problem_set.attempts and row.version and (with_feedback or told))
        reason = _why_pending(problem_set, row) or (
            "" if early else still_open(problem_set, student, now())
        )
        if not (
            reason or has_work or row.is_by_hand or problem_set.adjustments.fixes_result(student)
        ):
            reason = _nobody_answered(problem_set.name)
        if reason:
            withheld[student.key] = reason
    return Clearance(record, marks, withheld)


def _why_pending(problem_set: ProblemSet, marks: StudentMarks) -> str:
    name = problem_set.name
    if marks.status is Status.NOT_ISSUED:
        return f"They have no sheet. Run {command('issue', name)}."
    if marks.status is Status.NOT_MARKED:
        return "grader failed on their answers. Set their total under 'overrides', and grade again."
    if marks.status is Status.AWAITING:
        what = "Their paper" if marks.is_by_hand else "A written answer"
        return f"{what} awaits a marker. Run {command('review', name, '--out', 'FILE')}."
    return marks.notes[0] if marks.status in PENDING else ""


def still_open(problem_set: ProblemSet, student: Student, time: datetime) -> str:
    """Why it is too early for this student's mark, if it is."""
    closes = problem_set.deadlines.closes_for(student)
    if closes and time <= closes:
        return f"They can hand in until {show_time(closes)}. Grade and run this again after that."
    opens = problem_set.deadlines.yet_to_open(student, time)
    return f"The set opens for them at {show_time(opens)}." if opens else ""


def _nobody_answered(name: str) -> str:
    folder = command("grade", name, "--submissions", "FOLDER")
    return f"Nobody's answers have come in. Run {command('collect', name)}, or {folder}."


def _grade_again(problem_set: ProblemSet) -> str:
    return f"Run {command('grade', problem_set.name)} again."
