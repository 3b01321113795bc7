"""Finding a set's answers in the commits of one repository. No other file is read."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from itertools import islice
from pathlib import PurePath

from grader.course.config.settings import Course, ProblemSet
from grader.course.config.times import now, show_time
from grader.course.submissions.entries import NOT_A_FILE, TOO_LARGE, Content
from grader.handout.answers import ANSWERS_FILE, ANSWERS_LIMIT, ANSWERS_NAME
from grader.platforms.repositories.clones import Clone, TreeEntry

HISTORY_LIMIT = 100  # commits looked at, where the host keeps no record of pushes
COPIES_LIMIT = 10  # answer files looked at in one folder

_HEADING = re.compile(r"^[ \t]*\[([^\[\]\n]+)\]", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Arrival:
    commit: str
    time: datetime
    pushed: bool = True  # the time is GitHub's, and not only when the commit was first seen


class AnswerReader:
    def __init__(self, course: Course, clone: Clone) -> None:
        self.clone = clone
        self.seen = now()
        self._sets = {each.stored_name: each for each in course.sets.values()}
        self._entries = cache(self._list)
        self._read = cache(self._read_entry)
        self.pushes, self.lost = self._pushes()

    def _pushes(self) -> tuple[list[Arrival], list[Arrival]]:
        """GitHub's record of the default branch: the commits that can be had, and the others."""
        if not self.clone.github:
            return [], []
        events = self.clone.github.pages(self.clone.activity_path)
        arrivals = [
            Arrival(event["after"], datetime.fromisoformat(event["timestamp"]))
            for event in sorted(events, key=lambda event: (event["timestamp"], event["id"]))
            if event["after"].strip("0")  # all zeros when the branch was deleted
        ]
        here = self.clone.obtain({arrival.commit for arrival in arrivals})
        lost = [arrival for arrival in arrivals if arrival.commit not in here]
        return [arrival for arrival in arrivals if arrival.commit in here], lost

    def arrivals(self, set_name: str, known: set[str]) -> list[Arrival]:
        """When each commit came, oldest first. Its own dates are never used: they can be forged."""
        head = self.clone.head
        if head is None or any(push.commit == head for push in self.pushes):
            return self.pushes
        unseen = [] if self.clone.github else self._history(set_name, head, known)
        return self.pushes + [Arrival(commit, self.seen, False) for commit in (*unseen, head)]

    def _history(self, set_name: str, head: str, known: set[str]) -> list[str]:
        options = "--first-parent", "--reverse", "--ignore-missing", f"-{HISTORY_LIMIT}"
        since = (f"^{commit}" for commit in known if commit)
        paths = (set_name, ANSWERS_FILE)
        return self.clone.git.text("rev-list", *options, head, *since, "--", *paths).split()

    def answers(self, commit: str, set_name: str) -> Content | None:
        return next((file for _, file in self._candidates(commit, set_name)), None)

    def notes(self, set_name: str) -> Iterator[str]:
        """Work that may be there, and does not count."""
        head = self.clone.head
        for push in self.lost:
            yield f"The commit pushed at {show_time(push.time)} was force-pushed away, and is lost."
        if head is None:
            yield "The repository is empty."
            return
        for path, file in self._files(head, ""):
            if _set_answered(file, self._sets) is None:
                yield f"The {path} at the top is not read, as its headings fit no one set."
        candidates = list(self._candidates(head, set_name))
        for path, file in candidates:
            if file != candidates[0][1]:
                where = "there too" if "/" in path else "at the top"
                yield f"{candidates[0][0]} counts, but a different {path} is {where}."

    def stray(self, set_name: str) -> str:
        """Where answers lie that would count if they were on the default branch."""
        default = self.clone.branch
        for branch, commit in self.clone.branches.items():
            if branch != default and self.answers(commit, set_name):
                return f"Answers are on the branch '{branch}', but only '{default}' counts."
        return ""

    def _candidates(self, commit: str, set_name: str) -> Iterator[tuple[str, Content]]:
        """The files in the set's folder, those put at the top, then any under another name."""
        in_folder = list(self._files(commit, f"{set_name}/"))
        # Another set's file, put here by mistake, must not hide the right one beside it.
        yield from sorted(in_folder, key=lambda found: not _may_answer(found[1], set_name))
        for path, file in self._files(commit, ""):
            if _set_answered(file, self._sets) == set_name:
                yield path, file
        entries = self._entries(commit)
        texts = (p for p in sorted(entries) if p.lower().endswith(".txt") and entries[p].is_file)
        renamed = (p for p in texts if not ANSWERS_NAME.fullmatch(PurePath(p).name))
        for path in islice(renamed, COPIES_LIMIT):
            file = self._read(entries[path])
            if not file.blank and [sheet.set_name for sheet in file.sheets] == [set_name]:
                yield path, file

    def _files(self, commit: str, folder: str) -> Iterator[tuple[str, Content]]:
        entries = self._entries(commit)
        paths = (path for path in entries if is_answers_file(path, folder))
        for path in sorted(paths, key=lambda path: _precedence(path, folder))[:COPIES_LIMIT]:
            file = self._read(entries[path])
            # The file as it was handed out is no submission, and so never takes the place of one.
            if not file.blank:
                yield path, file

    def _list(self, commit: str) -> dict[str, TreeEntry]:
        """What is at the top and in the sets' folders, whatever the letter case of their names."""
        entries = self.clone.entries(commit, self._sets)
        folders = {name.lower() for name in self._sets}
        if recased := [path for path in entries if path.lower() in folders][:COPIES_LIMIT]:
            entries |= self.clone.entries(commit, recased)
        return entries

    def _read_entry(self, entry: TreeEntry) -> Content:
        if not entry.is_file:
            return Content.of(problem=NOT_A_FILE)
        if entry.size > ANSWERS_LIMIT:
            return Content.of(problem=TOO_LARGE)
        return Content.decoded(self.clone.read(entry))


def is_answers_file(path: str, folder: str) -> bool:
    start, name = path[: len(folder)], path[len(folder) :]
    return start.lower() == folder.lower() and bool(ANSWERS_NAME.fullmatch(name))


def _may_answer(file: Content, set_name: str) -> bool:
    return not file.sheets or file.sheets[0].set_name == set_name


def _precedence(path: str, folder: str) -> tuple[bool, int, str]:
    """The file that was asked for, and then the latest download."""
    name = ANSWERS_NAME.fullmatch(path[len(folder) :])
    return path != folder + ANSWERS_FILE, -int((name and name[1]) or 0), path


def _set_answered(file: Content, sets: Mapping[str, ProblemSet]) -> str | None:
    """The set that the file names, or else the only one that fits its headings."""
    if file.sheets and file.sheets[0].set_name in sets:
        return file.sheets[0].set_name
    headings = {heading.strip().lower() for heading in _HEADING.findall(file.text)}
    exercises = {name: {PurePath(e).stem.lower() for e in s.exercises} for name, s in sets.items()}
    fitting = [name for name in sets if exercises[name] == headings]
    fitting = fitting or [name for name in sets if headings <= exercises[name]]
    return fitting[0] if len(fitting) == 1 else None
