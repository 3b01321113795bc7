"""The answers and students that need a person, and those that a person has decided."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from itertools import chain

from grader.course.config.adjustments import column
from grader.course.config.roster import Student, fold
from grader.course.config.settings import Course, ProblemSet
from grader.course.grading.scripts import MarkedAnswer
from grader.course.grading.student import mark_student, total_ref
from grader.course.issue.issued import IssuedSet, OwnExercise, open_issued
from grader.course.marks import Status
from grader.course.submissions.entries import Review, review_ref
from grader.course.submissions.record import Dossier, Record
from grader.course.workers import Workers
from grader.document.results import Outcome
from grader.errors import GraderError, did_you_mean
from grader.render.handouts import handout_exercise

_NEEDS_TOTAL = (Status.HELD, Status.UNREADABLE, Status.NOT_MARKED)


class Need(StrEnum):
    WRITTEN = "written"
    UNREADABLE = "unreadable"
    TOTAL = "total"  # the student is held, or sat it on paper, or nothing could be marked


@dataclass(frozen=True, slots=True)
class ReviewItem:
    ref: str
    student: Student
    need: Need
    points: float
    review: Review | None  # the decision that stands
    why: str = ""
    exercise: str = ""
    part: str = ""
    typed: str = ""
    question: str = ""
    key: str = ""  # or the model answer
    rubric: str = ""

    @property
    def column(self) -> str:
        return column(self.exercise, self.part) if self.part else ""

    @property
    def is_decided(self) -> bool:
        review = self.review
        return bool(review and (review.share is not None or self.need is Need.UNREADABLE))


def review_queue(course: Course, record: Record, workers: Workers) -> list[ReviewItem]:
    """In the order of the sheet, with identical answers together and the totals last."""
    issued = open_issued(course, record.problem_set)
    tasks = [(student, record.dossier(student)) for student in course.roster]
    items = chain.from_iterable(workers.map(partial(_student_items, issued), tasks))
    order = {name: number for number, name in enumerate(issued.points)}
    return sorted(
        items, key=lambda i: (order.get(i.column, len(order)), i.column, answer_text(i), i.key)
    )


def answer_text(item: ReviewItem) -> str:
    """What identical answers have in common. Other items have it to themselves."""
    return " ".join(item.typed.split()) or item.ref


def _student_items(issued: IssuedSet, task: tuple[Student, Dossier]) -> list[ReviewItem]:
    student, dossier = task
    if issued.problem_set.adjustments.fixes_result(student):
        return []
    marked, ref = mark_student(issued, student, dossier), total_ref(student, dossier)
    if marked.marks.status in _NEEDS_TOTAL or marked.marks.is_by_hand or ref in dossier.reviews:
        why = next(iter(marked.marks.notes), "")
        return [
            ReviewItem(ref, student, Need.TOTAL, issued.max_score, dossier.reviews.get(ref), why)
        ]
    exercises = (exercise for script in marked.in_play for exercise in script.exercises)
    items = (i for each in exercises for a in each.in_play for i in _item(student, each.own, a))
    return list({item.ref: item for item in items}.values())


def _item(student: Student, own: OwnExercise, answer: MarkedAnswer) -> Iterator[ReviewItem]:
    result, review = answer.result, answer.review
    if not (review or result.outcome in (Outcome.AWAITING, Outcome.INVALID)):
        return
    key, name = own.key.part(result.part), column(own.name, result.part)
    shown = next(part for part in handout_exercise(own.sheet()).parts if part.id == result.part)
    yield ReviewItem(
        ref=review.ref if review else review_ref(student.key, name, result.typed or result.message),
        student=student,
        need=Need.WRITTEN if key.kind.needs_person else Need.UNREADABLE,
        points=result.points,
        review=review,
        why=result.message if result.outcome is Outcome.INVALID else "",
        exercise=own.name,
        part=result.part,
        typed=result.typed,
        question="\n".join((shown.prompt, *shown.lettered_options)),
        key=key.text,
        rubric=key.rubric,
    )


def filter_queue(
    course: Course,
    problem_set: ProblemSet,
    queue: Sequence[ReviewItem],
    sections: Sequence[str],
    parts: Sequence[str],
) -> list[ReviewItem]:
    """One marker's share: the items of these sections and parts, where any are named."""
    known = {name for student in course.roster for name in student.sections}
    for name in (name for name in sections if fold(name) not in known):
        listed = f"The sections are: {', '.join(sorted(known)) or 'none'}."
        raise GraderError(f"There is no section '{name}'.", did_you_mean(name, known, listed))
    columns = set()
    for name in parts:
        layout = open_issued(course, problem_set, ()).layout
        every = {column(e, p): (e, p) for e, own in layout.items() for p in own}
        if not (named := {c for c, pieces in every.items() if name in (c, *pieces)}):
            fix = did_you_mean(name, every, f"The parts are: {', '.join(every)}.")
            raise GraderError(f"The set has no part '{name}'.", fix)
        columns |= named
    return [
        item
        for item in queue
        if (not sections or set(map(fold, sections)) & set(item.student.sections))
        and (not parts or item.column in columns)
    ]
