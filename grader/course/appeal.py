"""All that bears on one student's mark, to answer an appeal."""

from dataclasses import dataclass
from datetime import datetime

from grader.course.assessing import Assessor
from grader.course.issued import open_issued
from grader.course.marks import MARKS_FILE, StudentMarks, open_marks
from grader.course.received import Submission, read_received, read_uncollected
from grader.course.records import issued_keys
from grader.course.roster import Student
from grader.course.settings import Course, ProblemSet
from grader.errors import GraderError
from grader.handout.answers import Answers, read_answers
from grader.render.documents import Paper


@dataclass(frozen=True, slots=True)
class Version:
    submission: Submission
    penalty: float | None  # None if it was not shown to be late
    counts: bool
    answers: Answers


@dataclass(frozen=True, slots=True)
class Appeal:
    paper: Paper
    due: datetime | None  # the class's
    extension: datetime | None
    versions: tuple[Version, ...]
    marks: StudentMarks  # as the course now stands
    graded: StudentMarks | None
    returned: StudentMarks | None


def gather_appeal(course: Course, problem_set: ProblemSet, student_id: str) -> Appeal:
    student = _student(course, problem_set, student_id)
    issued = open_issued(course, problem_set, [student])
    held = read_received(problem_set, student)
    marked = (Assessor(issued, False, read_uncollected(problem_set)).assess(student, held)).marked
    if not marked.own:
        cause = f"{student.id} has no sheet for {problem_set.name}."
        raise GraderError(cause, f"Run `grader issue {problem_set.name}`.")
    deadlines = problem_set.deadlines
    versions = tuple(
        Version(
            submission=version,
            penalty=deadlines.penalty(student, version.received, version.late),
            counts=version is marked.version,
            answers=read_answers(version.text, issued.file_layout).answers,
        )
        for version in held
    )
    graded = open_marks(problem_set.results / MARKS_FILE)
    returned = open_marks(problem_set.returned)
    return Appeal(
        paper=issued.paper(student, marked.own),
        due=deadlines.due,
        extension=deadlines.extensions.get(student.key),
        versions=versions,
        marks=marked.marks,
        graded=graded.get(student.id) if graded else None,
        returned=returned.get(student.id) if returned else None,
    )


def _student(course: Course, problem_set: ProblemSet, student_id: str) -> Student:
    """Someone who has left the roster may still appeal."""
    leaver = Student(student_id)
    if not course.roster.find(student_id) and leaver.key in issued_keys(problem_set):
        return leaver
    return course.roster.require(student_id)
