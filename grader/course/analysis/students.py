"""The report's list of students, and its summary of each section."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

from grader.course.config.roster import Student
from grader.course.config.settings import ProblemSet
from grader.course.marks import HANDED_IN, Status, StudentMarks
from grader.document.results import Outcome


@dataclass(frozen=True, slots=True)
class StudentLine:
    student: str
    name: str
    email: str
    section: str
    status: Status
    score: float | None
    note: str  # why there is no score, or what lowered it
    feedback: str  # the page's path from the report, if there is one


@dataclass(frozen=True, slots=True)
class SectionSummary:
    section: str
    students: int
    statuses: dict[str, int]
    mean: float | None  # of those who handed in and have a total
    median: float | None


def student_line(problem_set: ProblemSet, student: Student, marks: StudentMarks) -> StudentLine:
    page = problem_set.feedback_page(student)
    path = page.relative_to(problem_set.results).as_posix() if page.is_file() else ""
    details = student.id, student.name, student.email, student.section
    return StudentLine(*details, marks.status, marks.score, _note(marks), path)


def _note(marks: StudentMarks) -> str:
    if marks.status not in HANDED_IN:
        return "" if marks.status is Status.MISSING else next(iter(marks.notes), "")
    notes = [f"{marks.penalty * 100:g}% off for lateness."] if marks.penalty else []
    for outcome, words in ((Outcome.AWAITING, "To mark"), (Outcome.INVALID, "Unreadable")):
        if columns := [part.column for part in marks.parts if part.outcome is outcome]:
            notes.append(f"{words}: {', '.join(columns)}.")
    return " ".join(notes)


def count_statuses(lines: Sequence[StudentLine]) -> dict[str, int]:
    counts = Counter(line.status for line in lines)
    return {status.value: counts[status] for status in Status if counts[status]}


def totals(lines: Sequence[StudentLine]) -> list[float]:
    """The zeros of those who were absent would make any class look weak."""
    return [x.score for x in lines if x.status in HANDED_IN and x.score is not None]


def section_summaries(lines: Sequence[StudentLine]) -> tuple[SectionSummary, ...]:
    """Empty if the roster has no sections."""
    members = defaultdict(list)
    for line in lines:
        members[line.section].append(line)
    if not any(members):
        return ()
    return tuple(_summary(name, members[name]) for name in sorted(members))


def _summary(name: str, lines: Sequence[StudentLine]) -> SectionSummary:
    scores = totals(lines)
    averages = (fmean(scores), median(scores)) if scores else (None, None)
    return SectionSummary(name, len(lines), count_statuses(lines), *averages)
