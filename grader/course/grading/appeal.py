"""All that bears on one student's mark, to answer an appeal."""

from dataclasses import dataclass
from datetime import datetime

from grader.course.config.names import Names
from grader.course.config.roster import Student
from grader.course.config.settings import Course, ProblemSet
from grader.course.grading.selection import lacks_time, penalty_of
from grader.course.grading.student import mark_student
from grader.course.issue.issued import open_issued
from grader.course.issue.stored import issued_keys, read_student_record
from grader.course.marks import MARKS_FILE, StudentMarks, open_marks
from grader.course.submissions.record import Version, open_record
from grader.errors import GraderError
from grader.handout.answers import Answers
from grader.render.documents import Paper


@dataclass(frozen=True, slots=True)
class ExplainedVersion:
    version: Version
    penalty: float | None  # None if it was not shown to be late
    lacks_time: bool
    counts: bool
    may_count: bool  # in part, as where each answer is handed in or attempted by itself
    answers: Answers


@dataclass(frozen=True, slots=True)
class Appeal:
    paper: Paper
    due: datetime | None  # their section's
    extension: datetime | None
    versions: tuple[ExplainedVersion, ...]
    marks: StudentMarks  # as the course now stands
    graded: StudentMarks | None
    returned: StudentMarks | None


def gather_appeal(course: Course, problem_set: ProblemSet, student_id: str) -> Appeal:
    student = _student(course, problem_set, student_id)
    issued = open_issued(course, problem_set, [student])
    record = read_student_record(problem_set, student)
    if record is None:
        cause = f"{student.id} has no sheet for {problem_set.name}."
        raise GraderError(cause, f"Run `grader issue {problem_set.name}`.")
    dossier = open_record(course, problem_set).dossier(student)
    marked = mark_student(issued, student, dossier)
    by_part = bool(problem_set.attempts) or any(each.file.partial for each in dossier.versions)
    versions = tuple(
        ExplainedVersion(
            version=version,
            penalty=penalty_of(problem_set, student, version.file),
            lacks_time=lacks_time(problem_set, student, version.file),
            counts=version.file is marked.file,
            may_count=by_part and version.is_work,
            answers=issued.read_answers(version.file.content.text).answers,
        )
        for version in dossier.versions
    )
    graded, returned = (
        file.get(student.id) if (file := open_marks(path, course.roster)) else None
        for path in (problem_set.results / MARKS_FILE, problem_set.returned)
    )
    own = [each.own for each in marked.script.exercises] if marked.script else None
    return Appeal(
        paper=issued.paper(student, own or issued.exercises_in(record, record.latest)),
        due=problem_set.deadlines.schedule(student).due,
        extension=problem_set.deadlines.extensions.get(student.key),
        versions=versions,
        marks=graded if graded and graded.rehearsal and not versions else marked.marks,
        graded=graded,
        returned=returned,
    )


def _student(course: Course, problem_set: ProblemSet, student_id: str) -> Student:
    """By id, email address or name. Someone who has left the roster may still appeal."""
    key = course.roster.key_of(student_id)
    if not course.roster.find(student_id) and key in issued_keys(problem_set):
        return Student(student_id, first_id=key)
    return Names(course.roster).search(student_id)
