"""The marks that students have been sent. They are committed, and outlast the results."""

from collections.abc import Collection, Iterator

from grader.course.marks import MarksFile, StudentMarks, open_marks, read_marks, write_marks
from grader.course.results import UNFINISHED_FILE, basis
from grader.course.roster import fold
from grader.course.settings import Course, ProblemSet
from grader.course.times import now
from grader.errors import GraderError


def current_marks(course: Course, problem_set: ProblemSet) -> MarksFile:
    """The set's marks, if they are whole and no edit of the course has outdated them."""
    marks = read_marks(problem_set)
    fix = f"Run `grader grade {problem_set.name}` again."
    if (problem_set.results / UNFINISHED_FILE).exists():
        raise GraderError(f"The last grading of {problem_set.name} was interrupted.", fix)
    if marks.heading.basis != basis(course, problem_set):
        cause = f"The roster, a spec or the settings of {problem_set.name} changed after grading."
        raise GraderError(cause, fix)
    if marks.solutions and not problem_set.deadlines.solutions_released(now()):
        raise GraderError("The feedback pages show solutions, but a deadline is still open.", fix)
    return marks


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
