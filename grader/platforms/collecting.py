"""Bringing in each version of the students' answers from their repositories."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from pathlib import Path, PurePath

from grader.course.received import (
    NOT_A_FILE,
    TOO_LARGE,
    Submission,
    add_received,
    is_blank,
    read_received,
    submission_from_bytes,
    write_uncollected,
)
from grader.course.records import issued_keys
from grader.course.roster import Student
from grader.course.settings import Course, ProblemSet
from grader.course.times import now, show_time
from grader.errors import GraderError
from grader.files import MEGABYTE
from grader.handout.answers import ANSWERS_FILE, ANSWERS_LIMIT
from grader.platforms.clones import Clone, Entry, Missing, visit_all
from grader.platforms.outcomes import Outcome, State
from grader.platforms.remotes import Remote, require_remotes

HISTORY_LIMIT = 100  # commits looked at, where the host keeps no record of pushes
# Of one student's versions of a set, so that nobody can make their record too large to read.
STORED_LIMIT = 8 * MEGABYTE
PUSHED, COLLECTED = "pushed to GitHub", "collected from git"

_NO_ROOM = Submission("", "", problem=f"The versions come to over {STORED_LIMIT // MEGABYTE} MB.")
# The second is what Notepad makes of the first.
_NAMES = (ANSWERS_FILE, f"{ANSWERS_FILE}.txt")
_HEADING = re.compile(r"^[ \t]*\[([^\[\]\n]+)\]", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Arrival:
    commit: str
    time: datetime
    source: str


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
        repository = AnswerReader(course, clone)
        return {s.name: _collect_set(repository, s, student) for s in sets}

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


class AnswerReader:
    """Finds a set's answers in the commits of one repository. No other file is read."""

    def __init__(self, course: Course, clone: Clone) -> None:
        self.clone = clone
        self.seen = now()
        self._sets = course.sets
        self._entries = cache(lambda commit: clone.entries(commit, course.sets))
        self._read = cache(self._read_entry)
        self.pushes, self.lost = self._pushes()

    def _pushes(self) -> tuple[list[Arrival], list[Arrival]]:
        """GitHub's record of the default branch: the commits that can be had, and the others."""
        if not self.clone.github:
            return [], []
        events = self.clone.github.pages(self.clone.activity_path)
        arrivals = [
            Arrival(event["after"], datetime.fromisoformat(event["timestamp"]), PUSHED)
            for event in sorted(events, key=lambda event: (event["timestamp"], event["id"]))
            if event["after"].strip("0")  # all zeros when the branch was deleted
        ]
        here = self.clone.obtain({arrival.commit for arrival in arrivals})
        lost = [arrival for arrival in arrivals if arrival.commit not in here]
        return [arrival for arrival in arrivals if arrival.commit in here], lost

    def arrivals(self, set_name: str, held: Sequence[Submission]) -> list[Arrival]:
        """When each commit came, oldest first. Its own dates are never used: they can be forged."""
        head = self.clone.head
        if head is None or any(push.commit == head for push in self.pushes):
            return self.pushes
        known = {version.commit for version in held}
        unseen = [] if self.clone.github else self._history(set_name, head, known)
        return self.pushes + [Arrival(commit, self.seen, COLLECTED) for commit in (*unseen, head)]

    def _history(self, set_name: str, head: str, known: set[str]) -> list[str]:
        options = "--first-parent", "--reverse", "--ignore-missing", f"-{HISTORY_LIMIT}"
        since = (f"^{commit}" for commit in known if commit)
        paths = (set_name, ANSWERS_FILE)
        return self.clone.git.text("rev-list", *options, head, *since, "--", *paths).split()

    def answers(self, commit: str, set_name: str) -> Submission | None:
        """The file in the set's folder, or failing that one uploaded to the top by mistake."""
        if found := self._file(commit, f"{set_name}/"):
            return found
        misplaced, its_set = self.misplaced(commit)
        return misplaced if its_set == set_name else None

    def misplaced(self, commit: str) -> tuple[Submission | None, str | None]:
        """The file at the top of the repository, and the set that it is for, if that is clear."""
        found = self._file(commit, "")
        return found, _set_answered(found.text, self._sets) if found else None

    def _file(self, commit: str, folder: str) -> Submission | None:
        entries = self._entries(commit)
        paths = (path for path in entries if is_answers_file(path, folder))
        files = (self._read(entries[path]) for path in sorted(paths, key=_unusualness))
        # The file as it was handed out is no submission, and so never takes the place of one.
        return next((file for file in files if file.problem or not is_blank(file.text)), None)

    def _read_entry(self, entry: Entry) -> Submission:
        if not entry.is_file:
            return Submission("", "", problem=NOT_A_FILE)
        if entry.size > ANSWERS_LIMIT:
            return Submission("", "", problem=TOO_LARGE)
        return submission_from_bytes(self.clone.read(entry), "")


def is_answers_file(path: str, folder: str) -> bool:
    return path.startswith(folder) and path.removeprefix(folder).lower() in _NAMES


def _unusualness(path: str) -> tuple[bool, str]:
    return PurePath(path).name != ANSWERS_FILE, path


def _set_answered(text: str, sets: Mapping[str, ProblemSet]) -> str | None:
    """The only set that has all of the file's headings, or the only one that has just those."""
    headings = {heading.strip().lower() for heading in _HEADING.findall(text)}
    exercises = {name: {PurePath(e).stem.lower() for e in s.exercises} for name, s in sets.items()}
    fitting = [name for name in sets if exercises[name] == headings]
    fitting = fitting or [name for name in sets if headings <= exercises[name]]
    return fitting[0] if len(fitting) == 1 else None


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
    notes += notes_on_repository(reader, problem_set.name, submitted=bool(held or new))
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


def notes_on_repository(reader: AnswerReader, set_name: str, submitted: bool) -> Iterator[str]:
    """Work that may be there, and does not count."""
    clone = reader.clone
    for push in reader.lost:
        yield f"The commit pushed at {show_time(push.time)} was force-pushed away, and is lost."
    if clone.head is None:
        yield "The repository is empty."
        return
    misplaced, its_set = reader.misplaced(clone.head)
    if misplaced and its_set is None:
        yield f"The {ANSWERS_FILE} at the top is not read, as its headings fit no one set."
    elif its_set == set_name and misplaced != reader.answers(clone.head, set_name):
        yield f"{set_name}/{ANSWERS_FILE} counts, but a different {ANSWERS_FILE} is at the top."
    if not submitted:
        for branch, commit in clone.branches.items():
            if reader.answers(commit, set_name):
                yield f"Answers are on the branch '{branch}', but only '{clone.branch}' counts."
