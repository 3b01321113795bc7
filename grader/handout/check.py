"""How each answer in a handout is read. Whether it is right cannot be known here."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from grader.errors import GraderError, Place
from grader.files import read_text
from grader.handout.answers import (
    ANSWERS_FILE,
    ANSWERS_LIMIT,
    ANSWERS_NAME,
    AnswerFile,
    Problem,
    read_answers,
)
from grader.handout.identity import THE_SHEET, is_sheet_page, other_sheet
from grader.handout.record import HANDOUT_FILE, Handout, find_handouts, handouts_in, read_handout
from grader.marking.answers import read_answer
from grader.marking.shape import Shape
from grader.notation.problems import NotationError


class Readability(StrEnum):
    READABLE = "readable"
    UNREADABLE = "unreadable"
    BLANK = "blank"


@dataclass(frozen=True, slots=True)
class AnswerCheck:
    status: Readability
    read_as: str | None = None
    message: str = ""

    @property
    def lines(self) -> list[str]:
        """What to say of a readable answer. Working takes a line for each of its own."""
        first, *others = (self.read_as or "").split("\n")
        if not others:
            return [f"read as {first}  {self.message}".rstrip()]
        return ["read as", first, *others, *filter(None, [self.message])]


@dataclass(frozen=True, slots=True)
class CheckedPart:
    exercise: str
    part: str
    line: int | None
    typed: str
    check: AnswerCheck


@dataclass(frozen=True, slots=True)
class Checked:
    path: Path
    handout: Handout
    parts: tuple[CheckedPart, ...]
    problems: tuple[Problem, ...]  # lines that belong to no part
    downloads: tuple[Path, ...] = ()  # files beside answers.txt, with answers that it lacks

    @property
    def is_misplaced(self) -> bool:
        """Whether the student's only answers are in a file that is not the one to hand in."""
        return bool(self.downloads) and self.count(Readability.BLANK) == len(self.parts)

    def count(self, status: Readability) -> int:
        return sum(part.check.status is status for part in self.parts)

    @property
    def faults(self) -> list[Problem]:
        unreadable = [
            Problem(part.line or 1, f"{part.part}: {part.check.message}", part.exercise, part.part)
            for part in self.parts
            if part.check.status is Readability.UNREADABLE
        ]
        return sorted([*unreadable, *self.problems], key=lambda problem: problem.line)


def check_answer(typed: str, shape: Shape) -> AnswerCheck:
    if not typed.strip():
        return AnswerCheck(Readability.BLANK)
    try:
        reading = read_answer(typed, shape)
    except NotationError as error:
        return AnswerCheck(Readability.UNREADABLE, None, str(error))
    return AnswerCheck(Readability.READABLE, reading.plain, reading.warning)


def check_path(path: Path) -> list[Checked]:
    """Each handout of a folder, or one answer file, wherever it was saved."""
    if not path.is_file():
        return list(map(check_folder, find_handouts(path)))
    folders = [*handouts_in(path.parent), *handouts_in(Path())]
    if not folders:
        cause = f"It is read with your {HANDOUT_FILE}, which is neither beside it nor here."
        fix = "Go to the folder with your sheet, and name this file again from there."
        raise GraderError(cause, fix, Place(str(path)))
    checks = (_check_file(path, read_handout(folder)) for folder in folders)
    return [min(checks, key=lambda checked: len(checked.problems))]


def check_folder(folder: Path) -> Checked:
    return _check_file(folder / ANSWERS_FILE, read_handout(folder))


def _check_file(path: Path, handout: Handout) -> Checked:
    text = read_text(path, ANSWERS_LIMIT)
    if is_sheet_page(text):
        raise GraderError(THE_SHEET, "", Place(str(path)))
    file = read_answers(text, handout.layout, handout.multiline)
    spoilt = {(problem.exercise, problem.part): problem for problem in file.problems}
    parts = []
    for exercise, part in handout.parts:
        key = (exercise.name, part.id)
        typed = file.answers[exercise.name][part.id]
        if problem := spoilt.get(key):
            check = AnswerCheck(Readability.UNREADABLE, None, problem.message)
            parts.append(CheckedPart(*key, problem.line, typed, check))
        else:
            line = file.lines[key][0] if key in file.lines else None
            parts.append(CheckedPart(*key, line, typed, check_answer(typed, part.shape)))
    strays = [problem for problem in file.problems if problem.part is None]
    if mismatch := other_sheet(text, handout.sheet):
        strays.insert(0, Problem(*mismatch))
    downloads = _downloads(path, handout, file) if path.name == ANSWERS_FILE else ()
    return Checked(path, handout, tuple(parts), tuple(strays), tuple(downloads))


def _downloads(path: Path, handout: Handout, own: AnswerFile) -> Iterator[Path]:
    for other in sorted(path.parent.iterdir()):
        if other == path or not ANSWERS_NAME.fullmatch(other.name):
            continue
        try:
            text = read_text(other, ANSWERS_LIMIT)
        except GraderError:
            continue
        theirs = read_answers(text, handout.layout, handout.multiline).answers
        differ = (
            theirs[e.name][p.id] not in ("", own.answers[e.name][p.id]) for e, p in handout.parts
        )
        if any(differ) and not other_sheet(text, handout.sheet):
            yield other
