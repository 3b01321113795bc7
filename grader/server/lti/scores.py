"""What the platform's gradebook may show of one student's set. It runs in the pool."""

from dataclasses import dataclass, field
from datetime import datetime
from http import HTTPStatus

from grader.course.grading.student import mark_student
from grader.course.marks import PENDING, Status
from grader.server import Json
from grader.server.refusals import Refusal
from grader.server.student_work import StudentWork
from grader.server.worker import StudentSet, Worker


@dataclass(frozen=True, slots=True)
class GradebookEntry:
    """In the words of LTI's Assignment and Grade Services. With no score, it empties the cell."""

    activity: str = "Initialized"
    grading: str = "NotReady"
    score: float | None = None
    max: float = 0
    submitted: datetime | None = field(default=None, compare=False)

    def json(self) -> Json:
        """All that makes it worth sending again when it changes."""
        progress = {"activityProgress": self.activity, "gradingProgress": self.grading}
        if self.score is None:
            return progress
        return progress | {"scoreGiven": round(self.score, 4), "scoreMaximum": round(self.max, 4)}


BLANK = GradebookEntry()


def gradebook_entry(worker: Worker, student_set: StudentSet) -> GradebookEntry:
    """Never more than the student's own pages tell them."""
    try:
        work = worker.work(student_set)
    except Refusal as refusal:
        if refusal.status is HTTPStatus.NOT_FOUND:  # they have no sheet
            return BLANK
        raise
    times = (version.file.came_by for version in work.dossier.versions if version.is_work)
    submitted, released = max(times, default=None), worker.released(student_set, with_page=False)
    problem_set = work.issued.problem_set
    if released.score is not None and released.max:
        return GradebookEntry("Completed", "FullyGraded", released.score, released.max, submitted)
    is_excused = work.student.key in problem_set.adjustments.excused
    if not (submitted and work.issued.max_score) or is_excused:
        return BLANK
    status, so_far = _so_far(work) if problem_set.attempts else (None, None)
    # A total without the written answers would pass for the whole mark.
    if status is Status.AWAITING or _has_written(work):
        return GradebookEntry("Submitted", "PendingManual", submitted=submitted)
    if status in PENDING or so_far is None:
        return GradebookEntry("Submitted", "Pending", submitted=submitted)
    # Moodle drops any score that is not FullyGraded.
    return GradebookEntry("InProgress", "FullyGraded", so_far, work.issued.max_score, submitted)


def _so_far(work: StudentWork) -> tuple[Status, float | None]:
    """The total of the verdicts given. A zero says nothing while untold answers may earn marks."""
    marks = mark_student(work.issued, work.student, work.dossier).marks
    parts = work.part_states().values()
    told = [part["best"] for part in parts if "verdict" in part]
    has_untold = any(part["handed_in"] and "verdict" not in part for part in parts)
    return marks.status, sum(told) if any(told) or (told and not has_untold) else None


def _has_written(work: StudentWork) -> bool:
    return any(
        own.key.part(part).kind.needs_person and work.standing(name, part)
        for name, own in work.exercises.items()
        for part in own.key.ids
    )
