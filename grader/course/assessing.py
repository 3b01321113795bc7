"""A student's result, where a fault that is not theirs must never pass for a zero."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from traceback import extract_tb

from grader.course.grading import Marked, feedback, mark_student
from grader.course.issued import IssuedSet
from grader.course.marks import Status, StudentMarks
from grader.course.received import Submission, digest
from grader.course.roster import Student
from grader.errors import GraderError
from grader.render.pages import feedback_page

_FAULT_SHOWN = 200


@dataclass(frozen=True, slots=True)
class Assessment:
    marked: Marked
    page: str | None = None  # None if there is no mark to send


@dataclass(frozen=True, slots=True)
class Assessor:
    issued: IssuedSet
    solutions: bool  # whether the pages show them
    uncollected: dict[str, str]  # by Student.key: why their repository could not be read

    def assess(self, student: Student, versions: Sequence[Submission]) -> Assessment:
        try:
            return self._assess(student, versions, versions)
        except GraderError:
            raise
        except Exception as error:
            # Our own bug, which one student's answers must not turn into the whole class's.
            return self._after_fault(student, versions, _describe_fault(error))

    def _assess(
        self, student: Student, versions: Sequence[Submission], to_mark: Sequence[Submission]
    ) -> Assessment:
        marked = mark_student(self.issued, student, to_mark)
        if not marked.own:
            return Assessment(marked)
        marks = replace(marked.marks, basis=digest(versions, student.key in self.uncollected))
        if self._awaits_collection(student, versions):
            return Assessment(replace(marked, marks=self._not_collected(student, marks)))
        shown = feedback(self.issued, student, marked, self.solutions)
        page = feedback_page(shown)
        return Assessment(replace(marked, marks=marks), page)

    def _awaits_collection(self, student: Student, versions: Sequence[Submission]) -> bool:
        return (
            student.key in self.uncollected
            and not self.issued.problem_set.adjustments.settle(student)
            and not any(v.brought and not (v.withdrawn or v.rehearsal) for v in versions)
        )

    def _not_collected(self, student: Student, marks: StudentMarks) -> StudentMarks:
        """Work that was collected earlier keeps its score, though there may be newer work."""
        notes = (f"Not collected. {self.uncollected[student.key]}",)
        if marks.submission and not marks.rehearsal:
            return replace(marks, status=Status.NOT_COLLECTED, notes=(*notes, *marks.notes))
        return replace(marks, status=Status.NOT_COLLECTED, notes=notes, score=None, parts=())

    def _after_fault(
        self, student: Student, versions: Sequence[Submission], fault: str
    ) -> Assessment:
        if self.issued.problem_set.adjustments.settle(student):
            unread = [replace(v, text="", problem="The fault is grader's.") for v in versions]
            return self._assess(student, versions, unread)
        notes = (f"grader failed on these answers: {fault}",)
        marks = StudentMarks(student.id, Status.NOT_MARKED, None, self.issued.most, notes=notes)
        return Assessment(Marked(marks, self.issued.own_exercises(student) or ()))


def _describe_fault(error: Exception) -> str:
    """Enough to report the bug by."""
    where = extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in {where.name}, line {where.lineno}: {error}"[:_FAULT_SHOWN]
