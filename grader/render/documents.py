"""What goes on a sheet, a feedback page or a key, whatever the format."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.exercise.results import PartResult, WorkedSolution
from grader.exercise.sheet import Sheet


@dataclass(frozen=True, slots=True)
class Cover:
    """Whose document this is. Every field is plain text."""

    course: str
    set_name: str
    student: str
    student_name: str = ""
    due: str | None = None
    notes: tuple[str, ...] = ()  # errata, and other notices to show first


@dataclass(frozen=True, slots=True)
class Paper:
    cover: Cover
    sheets: tuple[Sheet, ...]

    @property
    def points(self) -> float:
        return sum(part.points for sheet in self.sheets for part in sheet.parts)


@dataclass(frozen=True, slots=True)
class SolvedExercise:
    sheet: Sheet
    solution: WorkedSolution


@dataclass(frozen=True, slots=True)
class KeyPaper:
    cover: Cover
    exercises: tuple[SolvedExercise, ...]


@dataclass(frozen=True, slots=True)
class MarkedExercise:
    sheet: Sheet
    results: tuple[PartResult, ...]  # with the final score and points of each part
    # None until solutions are released, and until then nothing that gives an answer away is shown.
    solution: WorkedSolution | None = None
    notes: Mapping[str, str] = field(default_factory=dict)  # by part: an override, a dropped part


@dataclass(frozen=True, slots=True)
class Feedback:
    cover: Cover
    score: float | None  # after every adjustment; None if the student has no mark
    points: float
    exercises: tuple[MarkedExercise, ...]
    notes: tuple[str, ...] = ()  # when it was received, a late penalty, lines that were not read
