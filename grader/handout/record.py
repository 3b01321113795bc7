"""`handout.json`: the questions as plain text, and the public shape of each answer."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from grader.errors import GraderError, Place
from grader.files import damaged, read_record, record_text
from grader.marking.kinds import KIND_NAMES
from grader.marking.shape import Shape, shape_from_json, shape_to_json

HANDOUT_FILE = "handout.json"
SHEET_FILE = "sheet.html"
HANDOUT_FORMAT = 1


@dataclass(frozen=True)
class HandoutPart:
    id: str
    prompt: str
    guide: str
    points: float
    shape: Shape
    options: tuple[str, ...] = ()
    reminder: str = ""  # what earlier parts have said, for when this one is shown without them

    @cached_property
    def record(self) -> dict[str, Any]:
        """As `handout.json` holds it. Most parts are the whole class's, and are converted once."""
        return {
            "id": self.id,
            "prompt": self.prompt,
            "guide": self.guide,
            "points": self.points,
            "shape": shape_to_json(self.shape),
            "options": self.options,
        } | ({"reminder": self.reminder} if self.reminder else {})

    @property
    def lettered_options(self) -> list[str]:
        letters = self.shape.labels
        return [f"({letters[n]}) {option}" for n, option in enumerate(self.options)]


@dataclass(frozen=True, slots=True)
class HandoutExercise:
    name: str
    title: str
    text: str
    parts: tuple[HandoutPart, ...]
    files: tuple[str, ...] = ()  # the data files that lie beside handout.json


@dataclass(frozen=True, slots=True)
class Handout:
    course: str
    set_name: str
    student: str
    student_name: str
    exercises: tuple[HandoutExercise, ...]
    due: str | None = None
    sheet: str = ""  # its identity, as answers.txt repeats it

    @property
    def layout(self) -> dict[str, list[str]]:
        return {exercise.name: [part.id for part in exercise.parts] for exercise in self.exercises}

    @property
    def multiline(self) -> set[tuple[str, str]]:
        return {(exercise.name, part.id) for exercise, part in self.parts if part.shape.multiline}

    @property
    def parts(self) -> list[tuple[HandoutExercise, HandoutPart]]:
        return [(exercise, part) for exercise in self.exercises for part in exercise.parts]


def handout_json(handout: Handout) -> str:
    fields = {
        "course": handout.course,
        "set": handout.set_name,
        "student": handout.student,
        "name": handout.student_name,
        "due": handout.due,
        "sheet": handout.sheet,
    }
    exercises = [
        {"name": e.name, "title": e.title, "text": e.text, "parts": [p.record for p in e.parts]}
        | ({"files": e.files} if e.files else {})
        for e in handout.exercises
    ]
    return record_text(HANDOUT_FORMAT, {**fields, "exercises": exercises})


def read_handout(folder: Path) -> Handout:
    path = folder / HANDOUT_FILE
    record = read_record(path, HANDOUT_FORMAT)
    try:
        exercises = tuple(
            HandoutExercise(
                e["name"],
                e["title"],
                e["text"],
                tuple(map(_read_part, e["parts"])),
                tuple(e.get("files", ())),
            )
            for e in record["exercises"]
        )
        course, set_name, student, name = (record[x] for x in ("course", "set", "student", "name"))
        due, sheet = record["due"], record.get("sheet", "")
        return Handout(course, set_name, student, name, exercises, due, sheet)
    except (KeyError, IndexError, TypeError, ValueError):
        raise damaged(Place(str(path))) from None


def data_files(folder: Path) -> list[str]:
    """The names of a handout's data files, without the cost of reading its parts."""
    exercises = read_record(folder / HANDOUT_FILE, HANDOUT_FORMAT)["exercises"]
    return [name for exercise in exercises for name in exercise.get("files", ())]


def _read_part(fields: dict[str, Any]) -> HandoutPart:
    shape, options = shape_from_json(fields["shape"]), tuple(fields["options"])
    if shape.kind not in KIND_NAMES:
        raise ValueError(shape.kind)
    return HandoutPart(
        fields["id"],
        fields["prompt"],
        fields["guide"],
        fields["points"],
        shape,
        options,
        fields.get("reminder", ""),
    )


def handouts_in(folder: Path) -> list[Path]:
    """The folder if it is a handout, or else those in it that are."""
    found = [*folder.glob(HANDOUT_FILE)] or sorted(folder.glob(f"*/{HANDOUT_FILE}"))
    return [file.parent for file in found]


def find_handouts(folder: Path) -> list[Path]:
    if not (found := handouts_in(folder)):
        fix = "Go to the folder that you were given, or name it after the command."
        raise GraderError(f"There is no {HANDOUT_FILE} here.", fix, Place(str(folder.absolute())))
    return found


def part_letter(index: int) -> str:
    """a to z, then aa, ab and so on, from index 0."""
    before, last = divmod(index, len(ascii_lowercase))
    return (part_letter(before - 1) if before else "") + ascii_lowercase[last]
