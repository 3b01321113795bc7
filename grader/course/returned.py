"""The marks that students have been sent. They are committed, and outlast the results."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.course.marks import MarksFile, Status, StudentMarks, open_marks, read_marks, write_marks
from grader.course.received import digest, read_received, read_uncollected
from grader.course.results import UNFINISHED_FILE, basis
from grader.course.roster import Student, fold
from grader.course.settings import Course, ProblemSet
from grader.course.times import now
from grader.errors import GraderError


def current_marks(course: Course, problem_set: ProblemSet) -> MarksFile:
    """The set's marks, if they are whole and nothing has outdated them."""
    marks = read_marks(problem_set)
    fix = _grade_again(problem_set)
    if (problem_set.results / UNFINISHED_FILE).exists():
        raise GraderError(f"The last grading of {problem_set.name} was interrupted.", fix)
    if marks.heading.basis != basis(course, problem_set):
        cause = f"The roster, a spec or the settings of {problem_set.name} changed after grading."
        raise GraderError(cause, fix)
    uncollected = read_uncollected(problem_set)
    for graded in marks:
        student = Student(graded.student)
        versions, failed = read_received(problem_set, student), student.key in uncollected
        # With neither, a shard's folder of answers may be stored on another machine.
        if graded.basis and (versions or failed) and graded.basis != digest(versions, failed):
            cause = "A `collect` failed for {}" if failed else "Answers from {} came in"
            raise GraderError(f"{cause.format(student.id)} after grading.", fix)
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
    return marks


def _grade_again(problem_set: ProblemSet) -> str:
    return f"Run `grader grade {problem_set.name}` again."


def why_held_back(problem_set: ProblemSet, marks: StudentMarks) -> str | None:
    """Why a student who has a sheet cannot be sent this result, if they cannot."""
    if marks.status is Status.NOT_COLLECTED:
        return "Their repository could not be read. Collect and grade again."
    if marks.status is Status.NOT_MARKED:
        return "grader failed on their answers. Set their total under 'overrides', and grade again."
    closes = problem_set.deadlines.closes
    if marks.rehearsal and closes and now() <= closes:
        return "What was marked is the key, which the feedback would show before the set closes."
    return None


@contextmanager
def returning(problem_set: ProblemSet, student_ids: Collection[str]) -> Iterator[set[str]]:
    """Record these marks as sent, and afterwards keep only the ids put in the yielded set.

    So a run that is killed while sending leaves too many marks protected, and never too few.
    """
    delivered: set[str] = set()
    with TemporaryDirectory(prefix="grader-") as scratch:
        before = Path(scratch, problem_set.returned.name)
        if problem_set.returned.exists():
            shutil.copyfile(problem_set.returned, before)
        _record(problem_set, student_ids, open_marks(before))
        try:
            yield delivered
        except GraderError:
            _record(problem_set, delivered, open_marks(before))
            raise
        _record(problem_set, delivered, open_marks(before))


def _record(
    problem_set: ProblemSet, student_ids: Collection[str], earlier: MarksFile | None
) -> None:
    marks = read_marks(problem_set)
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

    if sent or earlier:
        write_marks(problem_set.returned, marks.heading, latest())
    else:
        problem_set.returned.unlink(missing_ok=True)
