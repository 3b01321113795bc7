"""A folder of answer files: whose each one is, and what it holds."""

import os
import re
import stat
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from grader.course.config.names import Names
from grader.course.config.roster import Roster, Student
from grader.course.submissions.entries import NOT_A_FILE, Content
from grader.errors import GraderError, Place
from grader.files import read_up_to
from grader.handout.answers import ANSWERS_LIMIT
from grader.handout.record import HANDOUT_FILE

FILES_A_STUDENT = 50
DEPTH_LIMIT = 20  # folders within folders
NAME_LIMIT = 1000  # characters, with the folders

_DATA = (".csv", ".tsv", HANDOUT_FILE)
_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini"}
_SHEET = re.compile(r"(?<![a-z])sheet[-_ ()\d]{0,9}\.html?$", re.IGNORECASE)
# In answers-1.txt and answers (2).txt the number counts downloads; it is nobody's id.
_ANSWERS_WORD = re.compile(r"[-_ .]*answers?(?:-\d\d?$| ?\(\d+\)$|[-_ .]*)")


@dataclass(frozen=True, slots=True)
class Match:
    """Whose a file is, as far as its name and the roster say."""

    student: str = ""  # Student.key
    candidates: tuple[str, ...] | None = ()  # if that is not known: who could be, None for anyone
    late: bool = False
    sender: str = ""  # a platform's name for whoever handed it in

    @classmethod
    def among(cls, students: Collection[Student], late: bool = False, sender: str = "") -> "Match":
        keys = tuple(sorted(student.key for student in students))
        return cls(keys[0], (), late, sender) if len(keys) == 1 else cls("", keys, late, sender)


# A platform's own reading of a file's name, or None if the name is not in that platform's form.
Identify = Callable[[PurePosixPath], Match | None]


@dataclass(frozen=True, slots=True)
class IncomingFile:
    path: Path
    source: str  # the name to show
    match: Match
    problem: str = ""


@dataclass(frozen=True, slots=True)
class Delivery:
    files: list[IncomingFile]
    unmatched: list[str]  # each file that is not read, and why


def read_folder(folder: Path, roster: Roster, identify: Identify | None = None) -> Delivery:
    return match_files(walk_files(folder), roster, identify)


def walk_files(folder: Path, depth: int = 0) -> Iterator[tuple[PurePosixPath, Path]]:
    """Each file's name within the folder, and its path. Links are not followed."""
    try:
        with os.scandir(folder) as found:
            entries = sorted((entry.name, entry.is_dir(follow_symlinks=False)) for entry in found)
    except OSError as error:
        raise GraderError(
            f"Cannot read this folder: {error.strerror}.", "", Place(str(folder))
        ) from error
    for entry, is_folder in entries:
        if _is_clutter(entry):
            continue
        if is_folder and depth < DEPTH_LIMIT:
            inside = walk_files(folder / entry, depth + 1)
            yield from ((entry / name, path) for name, path in inside)
        else:
            yield PurePosixPath(entry), folder / entry


def _is_clutter(name: str) -> bool:
    return name.lower() in _CLUTTER or (name.startswith(".") and name != "..")


def match_files(
    files: Iterable[tuple[PurePosixPath, Path]], roster: Roster, identify: Identify | None = None
) -> Delivery:
    """Give each file to a student by its name alone."""
    names = Names(roster)
    by_sender: dict[str, list[IncomingFile]] = defaultdict(list)
    unmatched = []
    for name, path in files:
        if any(map(_is_clutter, name.parts)):
            continue
        source = str(name).encode(errors="replace").decode()
        if len(source) > NAME_LIMIT:
            unmatched.append(f"{source[:100]}...: its name is over {NAME_LIMIT:,} characters long")
            continue
        match = (identify and identify(name)) or Match.among(_whose(name, names))
        sender = match.student or match.sender or f"/{source}"
        by_sender[sender].append(IncomingFile(path, source, match))
    kept: list[IncomingFile] = []
    for sent in by_sender.values():
        # Students hand their data files back with their answers.
        own = [file for file in sent if not file.source.lower().endswith(_DATA)] or sent
        if texts := [file for file in own if file.source.lower().endswith(".txt")]:
            reason = f"not read, as {texts[0].source} is there"
            # The sheet matters if the text turns out to be blank.
            texts += [file for file in own if is_named_as_sheet(file.source)]
            unmatched += [f"{file.source}: {reason}" for file in own if file not in texts]
        kept += within_limit(texts or own)
    return Delivery(kept, unmatched)


def is_named_as_sheet(source: str) -> bool:
    return bool(_SHEET.search(source))


def within_limit(files: Sequence[IncomingFile]) -> Sequence[IncomingFile]:
    if len(files) <= FILES_A_STUDENT:
        return files
    return [replace(files[0], problem=f"There are more than {FILES_A_STUDENT} files.")]


def _whose(path: PurePosixPath, names: Names) -> set[Student]:
    stem = re.sub(r"(\.txt)+$", "", path.name, flags=re.IGNORECASE)
    stem = stem if names.called(stem) else re.sub(r" ?\(\d+\)$", "", stem)  # a second download
    stem = stem if stem != path.name or names.called(stem) else path.stem
    folders = path.parts[:-1]
    if found := {student for folder in folders for student in names.called(folder)}:
        found |= set() if stem == "answers" else names.called(stem)
    else:
        found = {student for name in (*folders, stem) for student in _mentioned(name, names)}
    return found


def _mentioned(name: str, names: Names) -> set[Student]:
    """The students in a name such as `ab12_answers` or `week1 ab12`."""
    bare = _ANSWERS_WORD.sub(" ", name.lower())
    if whole := names.called(name) or names.called(bare):
        return whole
    students = set(filter(None, map(names.roster.find, re.split("[-_ ,()]+", bare))))
    # A lone word such as `ab` or `2` may be an id by chance.
    telling = any(len(s.id) > 3 and any(map(str.isdigit, s.id)) for s in students)
    return students if telling or len(students) > 1 else set()


def read_content(file: IncomingFile) -> Content:
    if file.problem:
        return Content.of(problem=file.problem)
    try:
        if not stat.S_ISREG(file.path.lstat().st_mode):
            return Content.of(problem=NOT_A_FILE)
        return Content.decoded(read_up_to(file.path, ANSWERS_LIMIT + 1))
    except OSError as error:
        return Content.of(problem=f"This file cannot be opened: {error.strerror}.")
