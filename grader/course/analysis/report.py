"""What a graded set says about its exercises and its class. It changes no mark."""

from collections import Counter
from dataclasses import dataclass

from grader.course.analysis.items import HarderVariants, Spread, spread
from grader.course.analysis.tallies import (
    MistakeCount,
    PartSummary,
    PartTally,
    Unreadable,
    group_unreadable,
)
from grader.course.analysis.variant_review import HANDED_IN, Copying, VariantReview
from grader.course.config.adjustments import column
from grader.course.config.settings import Course, ProblemSet
from grader.course.grading.gate import current_marks
from grader.course.issue.issued import IssuedSet, open_issued
from grader.course.marks import Status
from grader.course.submissions.record import open_record
from grader.document.results import Outcome


@dataclass(frozen=True, slots=True)
class Report:
    course: str
    set_name: str
    points: float
    statuses: dict[str, int]
    spread: Spread | None  # None if nobody handed in
    parts: tuple[PartSummary, ...]
    mistakes: tuple[MistakeCount, ...]
    unreadable: tuple[Unreadable, ...]
    unreadable_files: tuple[str, ...]  # by student
    harder: tuple[HarderVariants, ...]
    copying: Copying


def make_report(course: Course, problem_set: ProblemSet) -> Report:
    marks = current_marks(course, open_record(course, problem_set))
    issued = open_issued(course, problem_set)
    review = VariantReview(issued, marks)
    choices = _choices(issued)
    tallies = {
        name: PartTally(name, points, name in choices) for name, points in marks.columns.items()
    }
    statuses: Counter[Status] = Counter()
    scores, unreadable, unreadable_files = [], [], []
    for student in marks:
        statuses[student.status] += 1
        review.add(course.roster.require(student.student), student)
        if student.status is Status.UNREADABLE:
            unreadable_files.append(student.student)
        # The zeros of those who were absent would make every part look hard and discriminating.
        if student.status in HANDED_IN:
            scores.append(student.score or 0)
            total = sum(part.score for part in student.parts)
            for part in student.parts:
                tallies[part.column].add(part, total)
                if part.outcome is Outcome.INVALID:
                    unreadable.append((student.student, part))
    points = issued.most
    mistakes = [mistake for tally in tallies.values() for mistake in tally.mistakes()]
    return Report(
        course=course.title,
        set_name=problem_set.name,
        points=points,
        statuses={status.value: statuses[status] for status in Status if statuses[status]},
        spread=spread(scores, points) if scores else None,
        parts=tuple(tally.summary() for tally in tallies.values() if tally.scores),
        mistakes=tuple(sorted(mistakes, key=lambda mistake: -mistake.students)),
        unreadable=tuple(group_unreadable(unreadable)),
        unreadable_files=tuple(unreadable_files),
        harder=review.harder(),
        copying=review.copying(),
    )


def _choices(issued: IssuedSet) -> set[str]:
    return {
        column(name, part.id)
        for name, exercise in issued.exercises.items()
        for part in exercise.prepared.exercise.parts
        if part.task.has_options
    }
