"""What goes to each student: their handout, or their feedback."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from grader.course.config.roster import Student
from grader.course.config.settings import ProblemSet
from grader.course.grading.gate import Clearance
from grader.course.marks import Status, show_marks
from grader.files import read_bytes
from grader.handout.answers import ANSWERS_FILE, answers_text
from grader.handout.record import HANDOUT_FILE, SHEET_FILE, data_files, read_handout
from grader.platforms.outcomes import State, StudentOutcome


@dataclass(frozen=True, slots=True)
class Parcel:
    """Read only when it is sent, so that a class of any size fits in memory."""

    files: Mapping[str, Callable[[], bytes]]  # by the name that the student sees
    fields: Mapping[str, str] = field(default_factory=dict)  # for a mail merge

    def read(self, prefix: str) -> dict[str, bytes]:
        return {prefix + name: content() for name, content in self.files.items()}


def handout_parcel(problem_set: ProblemSet, student: Student) -> Parcel:
    """The files that were just written, and a blank answer file, whatever lies beside them."""
    folder = problem_set.handout(student)
    return Parcel(
        {
            SHEET_FILE: partial(read_bytes, folder / SHEET_FILE),
            ANSWERS_FILE: lambda: answers_text(read_handout(folder)).encode(errors="replace"),
            HANDOUT_FILE: partial(read_bytes, folder / HANDOUT_FILE),
            **{name: partial(read_bytes, folder / name) for name in data_files(folder)},
        }
    )


def feedback_parcels(clearance: Clearance) -> tuple[dict[Student, Parcel], list[StudentOutcome]]:
    """The feedback that can go out, and who is left without."""
    parcels, left_out = {}, []
    for student, row in clearance.rows():
        if reason := clearance.withheld.get(student.key):
            state = State.NOT_ISSUED if row.status is Status.NOT_ISSUED else State.HELD
            left_out.append(StudentOutcome(student.id, state, (reason,)))
        else:
            page = partial(read_bytes, clearance.record.problem_set.feedback_page(student))
            fields = {"score": show_marks(row.score), "max": show_marks(row.max)}
            parcels[student] = Parcel({"feedback.html": page}, fields)
    return parcels, left_out
