"""Finding a set's answers in the commits of one repository. No other file is read."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import PurePath

from grader.course.received import (
    NOT_A_FILE,
    TOO_LARGE,
    Submission,
    is_blank,
    submission_from_bytes,
)
from grader.course.settings import Course, ProblemSet
from grader.course.times import now, show_time
from grader.handout.answers import ANSWERS_FILE, ANSWERS_LIMIT
from grader.platforms.clones import Clone, Entry

HISTORY_LIMIT = 100  # commits looked at, where the host keeps no record of pushes
COPIES_LIMIT = 10  # answer files looked at in one folder
PUSHED, COLLECTED = "answers pushed to GitHub", "answers collected from git"

# A browser numbers a second download, and Notepad adds its own .txt.
_NAME = re.compile(r"answers(?: ?[-(]([0-9]{1,3})\)?)?(?:\.txt){1,2}", re.IGNORECASE)
_HEADING = re.compile(r"^[ \t]*\[([^\[\]\n]+)\]", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Arrival:
    commit: str
    time: datetime
    source: str


class AnswerReader:
    def __init__(self, course: Course, clone: Clone) -> None:
        self.clone = clone
        self.seen = now()
        self._sets = course.sets
        self._entries = cache(self._list)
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
        return next((file for _, file in self._candidates(commit, set_name)), None)

    def notes(self, set_name: str, submitted: bool) -> Iterator[str]:
        """Work that may be there, and does not count."""
        head, default = self.clone.head, self.clone.branch
        for push in self.lost:
            yield f"The commit pushed at {show_time(push.time)} was force-pushed away, and is lost."
        if head is None:
            yield "The repository is empty."
            return
        for path, file in self._files(head, ""):
            if _set_answered(file.text, self._sets) is None:
                yield f"The {path} at the top is not read, as its headings fit no one set."
        candidates = list(self._candidates(head, set_name))
        for path, file in candidates:
            if file != candidates[0][1]:
                where = "there too" if "/" in path else "at the top"
                yield f"{candidates[0][0]} counts, but a different {path} is {where}."
        for branch, commit in () if submitted else self.clone.branches.items():
            if branch != default and self.answers(commit, set_name):
                yield f"Answers are on the branch '{branch}', but only '{default}' counts."

    def _candidates(self, commit: str, set_name: str) -> Iterator[tuple[str, Submission]]:
        """The files in the set's folder, then those uploaded to the top by mistake."""
        yield from self._files(commit, f"{set_name}/")
        for path, file in self._files(commit, ""):
            if _set_answered(file.text, self._sets) == set_name:
                yield path, file

    def _files(self, commit: str, folder: str) -> Iterator[tuple[str, Submission]]:
        entries = self._entries(commit)
        paths = (path for path in entries if is_answers_file(path, folder))
        for path in sorted(paths, key=lambda path: _precedence(path, folder))[:COPIES_LIMIT]:
            file = self._read(entries[path])
            # The file as it was handed out is no submission, and so never takes the place of one.
            if file.problem or not is_blank(file.text):
                yield path, file

    def _list(self, commit: str) -> dict[str, Entry]:
        """What is at the top and in the sets' folders, whatever the letter case of their names."""
        entries = self.clone.entries(commit, self._sets)
        folders = {name.lower() for name in self._sets}
        if recased := [path for path in entries if path.lower() in folders][:COPIES_LIMIT]:
            entries |= self.clone.entries(commit, recased)
        return entries

    def _read_entry(self, entry: Entry) -> Submission:
        if not entry.is_file:
            return Submission("", "", problem=NOT_A_FILE)
        if entry.size > ANSWERS_LIMIT:
            return Submission("", "", problem=TOO_LARGE)
        return submission_from_bytes(self.clone.read(entry), "")


def is_answers_file(path: str, folder: str) -> bool:
    start, name = path[: len(folder)], path[len(folder) :]
    return start.lower() == folder.lower() and bool(_NAME.fullmatch(name))


def _precedence(path: str, folder: str) -> tuple[bool, int, str]:
    """The file that was asked for, and then the latest download."""
    name = _NAME.fullmatch(path[len(folder) :])
    return path != folder + ANSWERS_FILE, -int((name and name[1]) or 0), path


def _set_answered(text: str, sets: Mapping[str, ProblemSet]) -> str | None:
    """The only set that has all of the file's headings, or the only one that has just those."""
    headings = {heading.strip().lower() for heading in _HEADING.findall(text)}
    exercises = {name: {PurePath(e).stem.lower() for e in s.exercises} for name, s in sets.items()}
    fitting = [name for name in sets if exercises[name] == headings]
    fitting = fitting or [name for name in sets if headings <= exercises[name]]
    return fitting[0] if len(fitting) == 1 else None
