"""What each part asked, for the report to show beside its statistics."""

from dataclasses import dataclass

from grader.course.config.adjustments import column
from grader.course.issue.issued import IssuedSet, OwnExercise
from grader.document.sheet import Sheet, SheetPart
from grader.handout.record import part_letter


@dataclass(frozen=True, slots=True)
class AskedPart:
    label: str  # such as 2c: the exercise's place in the set, and the part's letter
    part: SheetPart


class Questions:
    """Each exercise, with the numbers of the first student who was given it."""

    def __init__(self, issued: IssuedSet) -> None:
        self._numbers = {name: number for number, name in enumerate(issued.exercises, 1)}
        self._sheets: dict[int, tuple[str, Sheet]] = {}
        self.parts: dict[str, AskedPart] = {}  # by column

    def add(self, student: str, own: OwnExercise) -> None:
        if (number := self._numbers[own.name]) in self._sheets:
            return
        sheet = own.sheet()
        self._sheets[number] = student, sheet
        for index, part in enumerate(sheet.parts):
            self.parts[column(own.name, part.id)] = AskedPart(f"{number}{part_letter(index)}", part)

    @property
    def sheets(self) -> list[tuple[int, str, Sheet]]:
        """Each with its number and its student."""
        return [(number, *self._sheets[number]) for number in sorted(self._sheets)]
