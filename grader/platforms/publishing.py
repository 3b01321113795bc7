"""Sending the sheets by any route, and recording who was sent which."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager

from grader.course.config.roster import Student
from grader.course.config.settings import Course, ProblemSet
from grader.course.config.times import now, show_time
from grader.course.issue.stored import read_student_record
from grader.course.submissions.entries import Publication
from grader.course.submissions.journal import add_entries
from grader.course.submissions.record import open_record
from grader.errors import GraderError, command
from grader.platforms.outcomes import State, StudentOutcome
from grader.platforms.repositories.collecting import collect_from
from grader.platforms.repositories.remotes import find_remotes


@contextmanager
def publishing(
    course: Course,
    problem_set: ProblemSet,
    sheets: Mapping[Student, Sequence[str]],
    by_git: bool,
    notify: Callable[[str], None],
) -> Iterator[set[str]]:
    """Record each sheet, an id and then its exercises, for the students put in the yielded set."""
    record = open_record(course, problem_set)
    sent = {
        (p.student, p.sheet, *p.exercises) for each in record.publications.values() for p in each
    }
    unsent = {s: sheet for s, sheet in sheets.items() if (s.key, *sheet) not in sent}
    # What is in a repository before a new sheet reaches it was done on the old one.
    remotes = find_remotes(course) if by_git or record.uses_git else {}
    if renewed := {
        s: r for s, r in remotes.items() if s in unsent and _had_another(problem_set, s)
    }:
        collect_from(course, [record], renewed, notify)
    delivered: set[str] = set()
    try:
        yield delivered
    finally:
        reached = ((s.key, sheet) for s, sheet in unsent.items() if s.id in delivered)
        entries = [Publication(key, now(), id_, by_git, names) for key, (id_, *names) in reached]
        add_entries(problem_set, entries)


def refuse_paper(problem_set: ProblemSet) -> None:
    if problem_set.paper:
        pdf = command("export", "pdf", problem_set.name, "--out", "DIR")
        fix = f"Print it with {pdf}, or take 'paper' out of the set."
        raise GraderError(f"{problem_set.name} is sat on paper, so nothing was sent.", fix)


def not_yet_open(
    problem_set: ProblemSet, students: Collection[Student]
) -> dict[Student, StudentOutcome]:
    """Those whose sheets must wait. It is refused if that is everyone."""
    times = {s: time for s in students if (time := problem_set.deadlines.yet_to_open(s, now()))}
    again = f"Run {command('publish', problem_set.name)} then."
    if times and len(times) == len(students):
        cause = (
            f"{problem_set.name} opens at {show_time(min(times.values()))}, so nothing was sent."
        )
        raise GraderError(cause, again)
    return {
        student: StudentOutcome(
            student.id, State.NOT_OPEN, (f"It opens at {show_time(time)}. {again}",)
        )
        for student, time in times.items()
    }


def overdue_note(problem_set: ProblemSet, students: Collection[Student]) -> str:
    dues = [problem_set.deadlines.due_for(student) for student in students]
    past = [due for due in dues if due and due < now()]
    if past and len(past) == len(dues):
        return f"{problem_set.name} was due at {show_time(max(past))}, so new work is late."
    return ""


def _had_another(problem_set: ProblemSet, student: Student) -> bool:
    issued = read_student_record(problem_set, student)
    return bool(issued and issued.sheets[1:])
