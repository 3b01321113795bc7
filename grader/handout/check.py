"""How each answer in a handout is read. Whether it is right cannot be known here."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from grader.files import read_text
from grader.handout.answers import ANSWERS_FILE, ANSWERS_LIMIT, Problem, read_answers
from grader.handout.identity import other_sheet
from grader.handout.record import Handout, read_handout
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


def check_folder(folder: Path) -> Checked:
    handout = read_handout(folder)
    path = folder / ANSWERS_FILE
    text = read_text(path, ANSWERS_LIMIT)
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
    return Checked(path, handout, tuple(parts), tuple(strays))
