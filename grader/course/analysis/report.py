"""What a graded set says about its exercises and its class. It changes no mark."""

from dataclasses import asdict, dataclass, fields
from typing import Any

from grader.course.analysis.items import HarderVariants, Spread, spread
from grader.course.analysis.questions import Questions
from grader.course.analysis.students import (
    SectionSummary,
    StudentLine,
    count_statuses,
    section_summaries,
    student_line,
    totals,
)
from grader.course.analysis.tallies import (
    MistakeCount,
    PartSummary,
    PartTally,
    Unreadable,
    group_unreadable,
    settled_totals,
)
from grader.course.analysis.variants import Copying, VariantAnalysis
from grader.course.config.settings import Course, ProblemSet
from grader.course.config.specs import parts_by_column
from grader.course.grading.gate import current_marks
from grader.course.issue.issued import open_issued
from grader.course.marks import HANDED_IN, Status
from grader.course.submissions.record import open_record
from grader.document.results import Outcome
from grader.render.text import plain_text


@dataclass(frozen=True, slots=True)
class Report:
    course: str
    set_name: str
    points: float
    statuses: dict[str, int]
    spread: Spread | None  # None if nobody who handed in has a total
    parts: tuple[PartSummary, ...]
    mistakes: tuple[MistakeCount, ...]
    unreadable: tuple[Unreadable, ...]
    unreadable_files: tuple[str, ...]  # by student
    harder: tuple[HarderVariants, ...]
    copying: Copying
    students: tuple[StudentLine, ...]
    sections: tuple[SectionSummary, ...]
    rehearsal: bool
    questions: Questions

    @property
    def hardest_first(self) -> list[PartSummary]:
        return sorted(self.parts, key=lambda part: (part.facility is None, part.facility))

    def to_json(self) -> dict[str, Any]:
        """Without `questions`, which each part has as plain text."""
        names = (field.name for field in fields(self) if field.name != "questions")
        return {name: _plain(getattr(self, name)) for name in names}


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return asdict(value) if hasattr(value, "__dataclass_fields__") else value


def make_report(course: Course, problem_set: ProblemSet) -> Report:
    marks = current_marks(course, open_record(course, problem_set))
    issued = open_issued(course, problem_set)
    variants = VariantAnalysis(issued, marks)
    parts = parts_by_column(issued.prepared)
    tallies = {
        name: PartTally(name, points, parts[name].task.has_options)
        for name, points in marks.columns.items()
    }
    questions, lines, unreadable = Questions(issued), [], []
    for row, graded in enumerate(marks):
        student = course.roster.require(graded.student)
        lines.append(student_line(problem_set, student, graded))
        exercises = graded.status is not Status.NOT_ISSUED and issued.own_exercises(student)
        if exercises:
            variants.add(exercises, graded)
            for own in exercises:
                questions.add(student.id, own)
        # The zeros of those who were absent would make every part look hard and discriminating.
        for part in graded.parts if graded.status in HANDED_IN else ():
            tallies[part.column].add(part, row)
            if part.outcome is Outcome.INVALID:
                unreadable.append((student.id, part))
    scores, sums = totals(lines), settled_totals(tallies.values(), len(lines))
    asked = {name: plain_text(found.part.prompt) for name, found in questions.parts.items()}
    points = issued.max_score
    mistakes = [mistake for tally in tallies.values() for mistake in tally.mistakes()]
    return Report(
        course=course.title,
        set_name=problem_set.name,
        points=points,
        statuses=count_statuses(lines),
        spread=spread(scores, points) if scores else None,
        parts=tuple(
            x.summary(sums, asked.get(x.column, "")) for x in tallies.values() if x.students
        ),
        mistakes=tuple(sorted(mistakes, key=lambda mistake: -mistake.students)),
        unreadable=tuple(group_unreadable(unreadable)),
        unreadable_files=tuple(x.student for x in lines if x.status is Status.UNREADABLE),
        harder=variants.harder(),
        copying=variants.copying(),
        students=tuple(lines),
        sections=section_summaries(lines),
        rehearsal=marks.heading.rehearsal,
        questions=questions,
    )
