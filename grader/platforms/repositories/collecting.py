"""Bringing in each version of the students' answers from their repositories."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import datetime

from grader.course.config.roster import Student
from grader.course.config.settings import Course, ProblemSet
from grader.course.config.times import now
from grader.course.grading.selection import lacks_time, penalty_of
from grader.course.issue.continuity import refuse_renamed_set
from grader.course.issue.stored import issued_keys
from grader.course.submissions.entries import (
    COLLECTED,
    PUSHED,
    Content,
    RecordEntry,
    Submission,
    Visit,
    commit_id,
    short_digest,
)
from grader.course.submissions.journal import add_entries
from grader.course.submissions.record import Record, open_record
from grader.errors import GraderError
from grader.files import MEGABYTE, write_file
from grader.platforms.outcomes import State, StudentOutcome
from grader.platforms.repositories.answer_reader import AnswerReader, Arrival
from grader.platforms.repositories.clones import Clone, Missing, visit_all
from grader.platforms.repositories.remotes import Remote, require_remotes

# Of one student's versions of a set, so that nobody can make their record too large to read.
STORED_LIMIT = 8 * MEGABYTE

_NO_ROOM = Content.of(problem=f"The versions come to over {STORED_LIMIT // MEGABYTE} MB.")


def issued_sets(course: Course, names: Sequence[str]) -> list[ProblemSet]:
    """The sets of these names, or with no names every set that has been issued."""
    named = [course.problem_set(name) for name in dict.fromkeys(names)]
    for problem_set in named:
        refuse_renamed_set(course, problem_set)
        if not issued_keys(problem_set):
            fix = f"Run `grader issue {problem_set.name}`, and commit issued/."
            raise GraderError(f"{problem_set.name} has not been issued.", fix)
    return named or [
        problem_set for problem_set in course.sets.values() if issued_keys(problem_set)
    ]


@dataclass(frozen=True, slots=True)
class _Found:
    new: list[Submission]
    outcome: StudentOutcome
    stray: str  # where their only answers lie, if that is not where they count


def collect(
    course: Course, sets: Sequence[ProblemSet], notify: Callable[[str], None]
) -> dict[str, list[StudentOutcome]]:
    remotes = require_remotes(course, "Without git, use `grader grade SET --submissions`.")
    with ExitStack() as stack:
        for problem_set in sets:
            stack.enter_context(problem_set.locked())
        records = [open_record(course, problem_set) for problem_set in sets]
        # So that a run that is killed or refused leaves no work looking absent.
        for problem_set in sets:
            write_file(problem_set.collecting, "")
        outcomes = collect_from(course, records, remotes, notify)
        for problem_set in sets:
            problem_set.collecting.unlink()
    return outcomes


def collect_from(
    course: Course,
    records: Sequence[Record],
    remotes: Mapping[Student, Remote],
    notify: Callable[[str], None],
) -> dict[str, list[StudentOutcome]]:
    """Add to each record what is new in these repositories."""
    started = now()

    def visit(student: Student, clone: Clone) -> dict[Record, _Found]:
        reader = AnswerReader(course, clone)
        return {record: _found(reader, record, student) for record in records}

    visited = dict(visit_all(remotes, visit, notify))
    outcomes: dict[str, list[StudentOutcome]] = {}
    for record in records:
        entries: list[RecordEntry] = []
        of_set = outcomes[record.problem_set.name] = []
        for student in course.roster:
            found = visited.get(student)
            if isinstance(found, GraderError):
                entries += _unless_repeated(
                    record, student, Visit(student.key, started, str(found))
                )
                of_set.append(unreached(student, found))
            elif found:
                entries += [
                    *found[record].new,
                    *_unless_repeated(
                        record, student, Visit(student.key, started, found[record].stray)
                    ),
                ]
                of_set.append(found[record].outcome)
            else:
                of_set.append(StudentOutcome(student.id, State.NO_REPOSITORY))
        add_entries(record.problem_set, _as_batch(entries, started))
    return outcomes


def _unless_repeated(record: Record, student: Student, visit: Visit) -> list[Visit]:
    """The visit, unless it only repeats the last: a daily run must not swell the record."""
    earlier = record.visits.get(student.key)
    closes = record.problem_set.deadlines.closes_for(student)
    if not earlier or bool(earlier[-1].problem) != bool(visit.problem):
        return [visit]
    return [visit] if closes and earlier[-1].time <= closes < visit.time else []


def _as_batch(entries: list[RecordEntry], started: datetime) -> list[RecordEntry]:
    batch = short_digest(started)
    return [replace(e, batch=batch) if isinstance(e, Submission | Visit) else e for e in entries]


def look_for_work(
    course: Course, record: Record, remotes: Mapping[Student, Remote], notify: Callable[[str], None]
) -> Iterator[tuple[Student, list[Submission] | GraderError]]:
    """What `collect` would add for each of these students. Nothing is changed."""

    def visit(student: Student, clone: Clone) -> list[Submission]:
        return new_versions(AnswerReader(course, clone), record, student)

    return visit_all(remotes, visit, notify)


def unreached(student: Student, error: GraderError) -> StudentOutcome:
    state = State.NO_REPOSITORY if isinstance(error, Missing) else State.FAILED
    return StudentOutcome(student.id, state, (str(error),))


def new_versions(reader: AnswerReader, record: Record, student: Student) -> list[Submission]:
    """The versions that differ from what had been received just before them."""
    set_name = record.problem_set.stored_name
    own = (record.submissions[version.file.id] for version in record.dossier(student).versions)
    held = sorted((file for file in own if file.commit), key=lambda file: file.came_by)
    room = STORED_LIMIT - sum(len(file.content.text) for file in held)
    versions = list(held)
    for arrival in _unsettled(reader.arrivals(set_name, {file.commit for file in held}), held):
        earlier = [file for file in versions if file.came_by <= arrival.time]
        before = max(reversed(earlier), key=lambda file: file.came_by).content if earlier else None
        found = reader.answers(arrival.commit, set_name)
        if found is None or found == before:
            continue
        if len(found.text) > room:
            found = _NO_ROOM
        if found != before:
            room -= len(found.text)
            returns = sum(file.commit == arrival.commit for file in earlier)
            submission = Submission(
                id=commit_id(student.key, arrival.commit, returns),
                student=student.key,
                content=found,
                source=PUSHED if arrival.pushed else COLLECTED,
                seen=reader.seen,
                received=arrival.time if arrival.pushed else None,
                commit=arrival.commit,
            )
            versions.append(submission)
    return versions[len(held) :]


def _unsettled(arrivals: Sequence[Arrival], held: Sequence[Submission]) -> list[Arrival]:
    """GitHub counts whole seconds. Within one, all before a stored push has been dealt with."""
    stored = {(version.commit, version.received) for version in held}
    settled = {a.time: index for index, a in enumerate(arrivals) if (a.commit, a.time) in stored}
    return [a for index, a in enumerate(arrivals) if index > settled.get(a.time, -1)]


def _found(reader: AnswerReader, record: Record, student: Student) -> _Found:
    problem_set = record.problem_set
    new = new_versions(reader, record, student)
    held = any(version.is_work for version in record.dossier(student).versions)
    state = State.RECEIVED if new else State.UNCHANGED if held else State.NOT_SUBMITTED
    notes = [*_notes_on_version(problem_set, student, new[-1])] if new else []
    stray = "" if held or new else reader.stray(problem_set.stored_name)
    notes += filter(None, [*reader.notes(problem_set.stored_name), stray])
    return _Found(new, StudentOutcome(student.id, state, tuple(notes)), stray)


def _notes_on_version(problem_set: ProblemSet, student: Student, last: Submission) -> Iterator[str]:
    if last.content.problem:
        yield last.content.problem
    if lacks_time(problem_set, student, last):
        yield "It was first seen after the deadline, and no time of the push is known."
    elif penalty_of(problem_set, student, last) is not None:
        yield "Pushed after the deadline."
