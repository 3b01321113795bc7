"""Bringing in each version of the students' answers from their repositories."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from grader.course.received import (
    Submission,
    add_received,
    read_received,
    write_uncollected,
)
from grader.course.records import issued_keys
from grader.course.roster import Student
from grader.course.settings import Course, ProblemSet
from grader.errors import GraderError
from grader.files import MEGABYTE
from grader.platforms.answer_reader import PUSHED, AnswerReader, Arrival
from grader.platforms.clones import Clone, Missing, visit_all
from grader.platforms.outcomes import Outcome, State
from grader.platforms.remotes import Remote, require_remotes

# Of one student's versions of a set, so that nobody can make their record too large to read.
STORED_LIMIT = 8 * MEGABYTE

_NO_ROOM = Submission("", "", problem=f"The versions come to over {STORED_LIMIT // MEGABYTE} MB.")


def issued_sets(course: Course, names: Sequence[str]) -> list[ProblemSet]:
    """The sets of these names, or with no names every set that has been issued."""
    named = [course.problem_set(name) for name in dict.fromkeys(names)]
    for problem_set in named:
        if not issued_keys(problem_set):
            fix = f"Run `grader issue {problem_set.name}`, and commit issued/."
            raise GraderError(f"{problem_set.name} has not been issued.", fix)
    return named or [
        problem_set for problem_set in course.sets.values() if issued_keys(problem_set)
    ]


def collect(
    course: Course, sets: Sequence[ProblemSet], tell: Callable[[str], None]
) -> dict[str, list[Outcome]]:
    """Store what is new for each set, a student at a time, so that a killed run loses little."""
    remotes = require_remotes(course, "Without git, use `grader grade SET --submissions`.")

    def visit(student: Student, clone: Clone) -> dict[str, Outcome]:
        reader = AnswerReader(course, clone)
        return {s.name: _collect_set(reader, s, student) for s in sets}

    visited: dict[Student, dict[str, Outcome] | GraderError] = {}
    uncollected = {student.key: "The last `collect` did not finish." for student in remotes}

    def record_uncollected() -> None:
        for problem_set in sets:
            write_uncollected(problem_set, uncollected)

    with ExitStack() as stack:
        for problem_set in sets:
            stack.enter_context(problem_set.locked())
        # Before and after, so that not even a killed run leaves work that looks absent.
        record_uncollected()
        stack.callback(record_uncollected)
        for student, found in visit_all(remotes, visit, tell):
            visited[student] = found
            if _may_hold_work(found, remotes[student]):
                uncollected[student.key] = str(found)
            else:
                del uncollected[student.key]

    def outcome(student: Student, set_name: str) -> Outcome:
        found = visited.get(student)
        if found is None:
            return Outcome(student.id, State.NO_REPOSITORY)
        return unreached(student, found) if isinstance(found, GraderError) else found[set_name]

    return {s.name: [outcome(student, s.name) for student in course.roster] for s in sets}


def _may_hold_work(found: object, remote: Remote) -> bool:
    """A folder that is not there holds none. GitHub also says "not there" to a wrong token."""
    absent = isinstance(found, Missing) and isinstance(remote, Path)
    return isinstance(found, GraderError) and not absent


def unreached(student: Student, error: GraderError) -> Outcome:
    state = State.NO_REPOSITORY if isinstance(error, Missing) else State.FAILED
    return Outcome(student.id, state, (str(error),))


def new_versions(
    reader: AnswerReader, set_name: str, held: Sequence[Submission]
) -> list[Submission]:
    """The versions that differ from what had been received just before them."""
    room = STORED_LIMIT - sum(len(version.text) for version in held)
    versions = list(held)
    for arrival in _unsettled(reader.arrivals(set_name, held), held):
        before = _content_at(arrival.time, versions)
        found = reader.answers(arrival.commit, set_name)
        if found is None or found == before:
            continue
        if len(found.text) > room:
            found = _NO_ROOM
        if found != before:
            room -= len(found.text)
            versions.append(
                replace(found, source=arrival.source, received=arrival.time, commit=arrival.commit)
            )
    return versions[len(held) :]


def _unsettled(arrivals: Sequence[Arrival], held: Sequence[Submission]) -> list[Arrival]:
    """GitHub counts whole seconds. Within one, all before a stored push has been dealt with."""
    stored = {(version.commit, version.received) for version in held}
    settled = {a.time: index for index, a in enumerate(arrivals) if (a.commit, a.time) in stored}
    return [a for index, a in enumerate(arrivals) if index > settled.get(a.time, -1)]


def _content_at(time: datetime, versions: Sequence[Submission]) -> Submission | None:
    by_time = {v.received: v for v in versions if v.commit and v.received and v.received <= time}
    last = by_time[max(by_time)] if by_time else None
    return last and Submission(last.text, "", problem=last.problem)


def _collect_set(reader: AnswerReader, problem_set: ProblemSet, student: Student) -> Outcome:
    held = read_received(problem_set, student)
    new = new_versions(reader, problem_set.name, held)
    add_received(problem_set, student, new)
    state = State.RECEIVED if new else State.UNCHANGED if held else State.NOT_SUBMITTED
    notes = [*_notes_on_version(problem_set, student, new[-1])] if new else []
    notes += reader.notes(problem_set.name, submitted=bool(held or new))
    return Outcome(student.id, state, tuple(notes))


def _notes_on_version(problem_set: ProblemSet, student: Student, last: Submission) -> Iterator[str]:
    if last.problem:
        yield last.problem
    if problem_set.deadlines.penalty(student, last.received, flagged=False) is None:
        return
    if last.source == PUSHED:
        yield "Pushed after the deadline."
    else:
        yield "Late, since it was first seen after the deadline and no time of the push is known."
