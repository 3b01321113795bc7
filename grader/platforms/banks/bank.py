"""A set as a question bank: numbered variants, with answers that a platform can mark."""

from dataclasses import dataclass

from grader.document.passage import Passage
from grader.document.results import PartSolution, Section
from grader.document.sheet import SheetPart
from grader.platforms.banks.number_boxes import BoxLimits, Target
from grader.platforms.exported import Note


@dataclass(frozen=True, slots=True)
class Platform:
    name: str
    limits: BoxLimits
    part_marks: bool  # whether a known wrong number can earn some marks, and a message
    entries_note: str  # what becomes of a vector or a table
    marks_entries: bool = False  # it has a box for each, as the sheet has credit for each


@dataclass(frozen=True, slots=True)
class BankBox:
    """Where one number is typed. The first target that it falls in counts."""

    label: str
    targets: tuple[Target, ...]


@dataclass(frozen=True, slots=True)
class BankPart:
    letter: str  # as on the sheet
    sheet: SheetPart
    solution: PartSolution
    erratum: str
    guide: str = ""
    boxes: tuple[BankBox, ...] = ()
    power: int = 0  # of the ten that the answer is to be multiplied by
    right: tuple[str, ...] = ()  # a choice's letters
    is_essay: bool = False  # a person marks it on the platform

    @property
    def marked(self) -> bool:
        return bool(self.boxes or self.right or self.is_essay)


@dataclass(frozen=True, slots=True)
class BankVariant:
    number: int
    text: Passage
    parts: tuple[BankPart, ...]
    steps: tuple[Section, ...]

    @property
    def points(self) -> float:
        return sum(part.sheet.points for part in self.parts if part.marked)


@dataclass(frozen=True, slots=True)
class BankExercise:
    """The same parts are marked in every variant."""

    name: str
    title: str
    variants: tuple[BankVariant, ...]

    @property
    def points(self) -> float:
        return self.variants[0].points


@dataclass(frozen=True, slots=True)
class Bank:
    course: str
    set_name: str
    exercises: tuple[BankExercise, ...]
    notes: tuple[Note, ...]  # every way in which the platform's marks differ from the sheet's

    @property
    def points(self) -> float:
        return sum(exercise.points for exercise in self.exercises)
