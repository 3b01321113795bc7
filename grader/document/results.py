"""The marks for a student's answers to one exercise, and its worked solution."""

from dataclasses import dataclass
from enum import StrEnum

from grader.document.passage import Passage
from grader.marking.outcome import Mark


class Outcome(StrEnum):
    CORRECT = "correct"
    FOLLOWS = "follows"  # rightly worked from the student's own wrong earlier answer
    INCORRECT = "incorrect"
    INVALID = "invalid"
    BLANK = "blank"
    AWAITING = "awaiting"  # a person has yet to mark it
    REVIEWED = "reviewed"  # a person has


@dataclass(frozen=True, slots=True)
class PartResult:
    part: str
    typed: str
    outcome: Outcome
    score: float
    points: float
    mark: Mark | None  # None when blank
    message: str  # safe to show before solutions are released
    mistake: str | None = None  # the id of a named mistake
    released_message: str = ""  # may give the answer away


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    body: Passage


@dataclass(frozen=True, slots=True)
class PartSolution:
    part: str
    answer: Passage
    hints: tuple[Passage, ...] = ()
    working: Passage | None = None
    rubric: Passage | None = None  # for markers, and never in feedback


@dataclass(frozen=True, slots=True)
class WorkedSolution:
    sections: tuple[Section, ...]  # the model's recipe, with this student's numbers
    parts: tuple[PartSolution, ...] = ()
