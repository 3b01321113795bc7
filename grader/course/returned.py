"""The marks that students have been sent. They are committed, and outlast the results."""

from collections.abc import Collection, Iterator

from grader.course.marks import MarksFile, StudentMarks, open_marks, read_marks, write_marks
from grader.course.received import digest, read_received
from grader.course.results import UNFINISHED_FILE, basis
from grader.course.roster import fold
from grader.course.settings import Course, ProblemSet
from grader.course.times import now
from grader.errors import GraderError


def current_marks(course: Course, problem_set: ProblemSet) -> MarksFile:
    """The set's marks, if they are whole and no edit of the course has outdated them."""
    marks = read_marks(problem_set)
    fix = _grade_again(problem_set)
    if (problem_set.results / UNFINISHED_FILE).exists():
        raise GraderError(f"The last grading of {problem_set.name} was interrupted.", fix)
    if marks.heading.basis != basis(course, problem_set):
        cause = f"The roster, a spec or the settings of {problem_set.name} changed after grading."
        raise GraderError(cause, fix)
    return marks


def marks_to_return(course: Course, problem_set: ProblemSet) -> MarksFile:
    """The set's marks, if its feedback pages are the ones that grading would now write."""
    marks = current_marks(course, problem_set)
    fix = _grade_again(problem_set)
    released = problem_set.deadlines.solutions_released(now())
    if marks.solutions and not released:
        raise GraderError("The feedback pages show solutions, but a deadline is still open.", fix)
    if released and not marks.solutions:
        raise GraderError("The set has closed since grading, so the pages lack solutions.", fix)
    for graded in marks:
        versions = read_received(problem_set, course.roster.require(graded.student))
        if graded.basis and graded.basis != digest(versions):
            raise GraderError(f"Answers from {graded.student} came in after grading.", fix)
    return marks


def _grade_again(problem_set: ProblemSet) -> str:
    return f"Run `grader grade {problem_set.name}` again."


def record_returned(problem_set: ProblemSet, student_ids: Collection[str]) -> None:
    marks = read_marks(problem_set)
    earlier = open_marks(problem_set.returned)
    sent = set(map(fold, student_ids))

    def latest() -> Iterator[StudentMarks]:
        graded = set()
        for new in marks:
            graded.add(fold(new.student))
            if fold(new.student) in sent:
                yield new
            elif earlier and (old := earlier.get(new.student)):
                yield old
        yield from (old for old in earlier or () if fold(old.student) not in graded)

    if sent:
        write_marks(problem_set.returned, marks.heading, latest())
