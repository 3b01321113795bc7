"""What goes to each student: their handout, or their feedback."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from grader.course.issuing import SHEET_FILE
from grader.course.marks import MarksFile, Status, show_marks
from grader.course.returned import why_held_back
from grader.course.roster import Student
from grader.course.settings import Course, ProblemSet
from grader.files import read_bytes
from grader.handout.answers import ANSWERS_FILE
from grader.handout.record import HANDOUT_FILE
from grader.platforms.outcomes import Outcome, State

# By name, so that nothing else left in a handout's folder can go out.
_HANDOUT_FILES = (SHEET_FILE, ANSWERS_FILE, HANDOUT_FILE)


@dataclass(frozen=True, slots=True)
class Parcel:
    files: Mapping[str, Path]  # by the name that the student sees
    fields: Mapping[str, str] = field(default_factory=dict)  # for a mail merge

    def read(self, prefix: str) -> dict[str, bytes]:
        return {prefix + name: read_bytes(path) for name, path in self.files.items()}


def handout_parcels(problem_set: ProblemSet, students: Iterable[Student]) -> dict[Student, Parcel]:
    return {
        student: Parcel({name: problem_set.handout(student) / name for name in _HANDOUT_FILES})
        for student in students
    }


def feedback_parcels(
    course: Course, problem_set: ProblemSet, marks: MarksFile
) -> tuple[dict[Student, Parcel], list[Outcome]]:
    """The feedback that can go out, and who is left without."""
    parcels, left_out = {}, []
    for row in marks:
        student = course.roster.require(row.student)
        if row.status is Status.NOT_ISSUED:
            left_out.append(Outcome(student.id, State.NOT_ISSUED))
        elif reason := why_held_back(problem_set, row):
            left_out.append(Outcome(student.id, State.FAILED, (reason,)))
        else:
            fields = {"score": show_marks(row.score), "max": show_marks(row.max)}
            parcels[student] = Parcel({"feedback.html": problem_set.feedback_page(student)}, fields)
    return parcels, left_out
