"""A folder of answer files: whose each one is, and which of a student's files to read."""

import os
import re
import stat
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path, PurePosixPath

from grader.course.names import Names, why_not_one
from grader.course.received import NOT_A_FILE, Submission, submission_from_bytes
from grader.course.roster import Roster, Student
from grader.errors import GraderError, Place
from grader.files import read_up_to
from grader.handout.answers import ANSWERS_LIMIT, Layout, read_answers

FILES_A_STUDENT = 50
DEPTH_LIMIT = 20  # folders within folders
NAME_LIMIT = 1000  # characters, with the folders

_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini", "sheet.html", "handout.json"}
# In answers-1.txt and answers (2).txt the number counts downloads; it is nobody's id.
_ANSWERS_WORD = re.compile(r"[-_ .]*answers?(?:-\d\d?$| ?\(\d+\)$|[-_ .]*)")

# A platform's own reading of a file's name: the student and whether the file was late, or the
# reason why it is nobody's, or None if the name is not in that platform's form.
Identify = Callable[[PurePosixPath], tuple[Student, bool] | str | None]


@dataclass(frozen=True, slots=True)
class IncomingFile:
    path: Path
    source: str  # the name to show
    received: datetime | None = None
    late: bool = False
    problem: str = ""


@dataclass(frozen=True, slots=True)
class Delivery:
    files: dict[str, list[IncomingFile]]  # by Student.key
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
    """Give each file to a student by its name alone; what it says inside is never believed."""
    names = Names(roster)
    matched: dict[str, list[IncomingFile]] = defaultdict(list)
    unmatched = []
    for name, path in files:
        if any(map(_is_clutter, name.parts)):
            continue
        source = str(name).encode(errors="replace").decode()
        if len(source) > NAME_LIMIT:
            unmatched.append(f"{source[:100]}...: its name is over {NAME_LIMIT:,} characters long")
            continue
        found = (identify and identify(name)) or _whose(name, names)
        if isinstance(found, str):
            unmatched.append(f"{source}: {found}")
        else:
            matched[found[0].key].append(IncomingFile(path, source, late=found[1]))
    for key, own in matched.items():
        if texts := [file for file in own if file.source.lower().endswith(".txt")]:
            reason = f"not read, as {texts[0].source} is there"
            unmatched += [f"{file.source}: {reason}" for file in own if file not in texts]
            matched[key] = texts
    return Delivery(dict(matched), unmatched)


def _whose(path: PurePosixPath, names: Names) -> tuple[Student, bool] | str:
    stem = re.sub(r"(\.txt)+$", "", path.name, flags=re.IGNORECASE)
    stem = stem if stem != path.name or names.called(stem) else path.stem
    folders = path.parts[:-1]
    if found := {student for folder in folders for student in names.called(folder)}:
        found |= set() if stem == "answers" else names.called(stem)
    else:
        found = {student for name in (*folders, stem) for student in _mentioned(name, names)}
    return (found.pop(), False) if len(found) == 1 else why_not_one(found)


def _mentioned(name: str, names: Names) -> set[Student]:
    """The students in a name such as `ab12_answers` or `week1 ab12`."""
    bare = _ANSWERS_WORD.sub(" ", name.lower())
    if whole := names.called(name) or names.called(bare):
        return whole
    students = set(filter(None, map(names.roster.find, re.split("[-_ ,()]+", bare))))
    # A lone word such as `ab` or `2` may be an id by chance.
    telling = any(len(s.id) > 3 and any(map(str.isdigit, s.id)) for s in students)
    return students if telling or len(students) > 1 else set()


def read_submission(files: Sequence[IncomingFile], layout: Layout) -> Submission:
    """The one submission in a student's files. Between two sets of answers there is no guess."""
    if len(files) > FILES_A_STUDENT:
        return _undecided(files, f"There are more than {FILES_A_STUDENT} files.")
    read = [_read(file) for file in files]
    if len(read) == 1:
        return read[0]
    # A browser saves the answers beside the blank file that was handed out.
    filled = {version.text: version for version in read if _has_answers(version, layout)}
    if len(filled) > 1:
        names = ", ".join(version.source for version in filled.values())
        return _undecided(files, f"These files hold different answers: {names}. Keep one.")
    return next(iter(filled.values()), max(read, key=lambda version: bool(version.problem)))


def _undecided(files: Sequence[IncomingFile], problem: str) -> Submission:
    return _read(replace(files[0], problem=problem))


def _has_answers(version: Submission, layout: Layout) -> bool:
    return any(any(parts.values()) for parts in read_answers(version.text, layout).answers.values())


def _read(file: IncomingFile) -> Submission:
    unread = Submission("", file.source, file.received, late=file.late, problem=file.problem)
    if file.problem:
        return unread
    try:
        if not stat.S_ISREG(file.path.lstat().st_mode):
            return replace(unread, problem=NOT_A_FILE)
        data = read_up_to(file.path, ANSWERS_LIMIT + 1)
    except OSError as error:
        return replace(unread, problem=f"This file cannot be opened: {error.strerror}.")
    return submission_from_bytes(data, file.source, file.received, late=file.late)
