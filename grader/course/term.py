"""The term's grades, from those marks of each set that pass the gate."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from grader.course.config.roster import Student
from grader.course.config.settings import Course, ProblemSet
from grader.course.config.times import now
from grader.course.grading.gate import Clearance, still_open
from grader.course.issue.stored import issued_keys
from grader.course.marks import Status, show_marks
from grader.errors import GraderError, command
from grader.files import write_file
from grader.spreadsheet import csv_text

TERM_FILE = Path("results/term.csv")


@dataclass(slots=True)
class TermGrade:
    student: Student
    shares: dict[str, float] = field(default_factory=dict)  # of the sets that are settled
    excused: list[str] = field(default_factory=list)
    unsettled: dict[str, str] = field(default_factory=dict)  # why, by set
    so_far: float | None = None
    dropped: Sequence[str] = ()

    @property
    def percent(self) -> float | None:
        return None if self.unsettled else self.so_far


def term_grades(course: Course, clear: Callable[[ProblemSet], Clearance]) -> list[TermGrade]:
    grades = {student.key: TermGrade(student) for student in course.roster}
    for name in course.weights.by_set:
        for student, share, waits in _set_results(course, course.sets[name], clear):
            term_grade = grades[student.key]
            if student.key in course.sets[name].adjustments.excused:
                term_grade.excused.append(name)
            elif waits:
                term_grade.unsettled[name] = waits
            elif share is not None:
                term_grade.shares[name] = share
    for term_grade in grades.values():
        term_grade.so_far, term_grade.dropped = course.weights.percent(term_grade.shares)
    return list(grades.values())


def _set_results(
    course: Course, problem_set: ProblemSet, clear: Callable[[ProblemSet], Clearance]
) -> Iterator[tuple[Student, float | None, str]]:
    """Each student's share of the set's marks, or why it is not yet final."""
    try:
        if not issued_keys(problem_set):
            raise GraderError(
                "It has not been issued.", f"Run {command('issue', problem_set.name)}."
            )
        clearance = clear(problem_set)
    except GraderError as error:
        yield from ((student, None, str(error)) for student in course.roster)
        return
    for student, row in clearance.rows():
        waits = clearance.withheld.get(student.key) or still_open(problem_set, student, now())
        yield student, None if row.status is Status.EXCUSED else row.share, waits


def write_term(course: Course, grades: Sequence[TermGrade]) -> Path:
    sets = list(course.weights.by_set)
    # A set may have the name of one of the other columns.
    fixed = "student", "name", "section", "percent", "so_far", "dropped", "unsettled"
    named = [f"set {name}" if name in fixed else name for name in sets]
    rows = [
        (
            *(each.student.id, each.student.name, each.student.section, _number(each.percent)),
            *(_cell(name, each.shares, each.excused) for name in sets),
            *(_number(each.so_far), ", ".join(each.dropped), ", ".join(each.unsettled)),
        )
        for each in grades
    ]
    write_file(course.folder / TERM_FILE, csv_text([(*fixed[:4], *named, *fixed[4:]), *rows]))
    return course.folder / TERM_FILE


def _cell(name: str, shares: Mapping[str, float], excused: Sequence[str]) -> object:
    return "excused" if name in excused else _number(100 * shares[name] if name in shares else None)


def _number(percent: float | None) -> Decimal | None:
    return None if percent is None else Decimal(show_marks(percent))
