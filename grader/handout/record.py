"""`handout.json`: the questions as plain text, and the public shape of each answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from grader.errors import GraderError, Place
from grader.files import damaged, json_text, read_record, record_text
from grader.marking.shape import Shape, shape_from_json, shape_to_json

HANDOUT_FILE = "handout.json"
HANDOUT_FORMAT = 1


@dataclass(frozen=True, slots=True)
class HandoutPart:
    id: str
    prompt: str
    guide: str
    points: float
    shape: Shape
    options: tuple[str, ...] = ()

    def __hash__(self) -> int:
        # Hashing the shape would walk its trees, for every student.
        return hash((self.id, self.prompt, self.guide, self.options, self.shape.labels))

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


@dataclass(frozen=True, slots=True)
class Handout:
    course: str
    set_name: str
    student: str
    student_name: str
    exercises: tuple[HandoutExercise, ...]
    due: str | None = None

    @property
    def layout(self) -> dict[str, list[str]]:
        return {exercise.name: [part.id for part in exercise.parts] for exercise in self.exercises}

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
    }
    exercises = [
        _with_list(
            json_text({"name": e.name, "title": e.title, "text": e.text}),
            "parts",
            map(_part_json, e.parts),
        )
        for e in handout.exercises
    ]
    return _with_list(record_text(HANDOUT_FORMAT, fields).rstrip(), "exercises", exercises) + "\n"


def _with_list(record: str, name: str, entries: Iterable[str]) -> str:
    """A JSON object with one more field. Most parts are the whole class's, and are written once."""
    return f'{record[:-1]}, "{name}": [{", ".join(entries)}]}}'


@lru_cache(maxsize=1024)
def _part_json(part: HandoutPart) -> str:
    fields = {
        "id": part.id,
        "prompt": part.prompt,
        "guide": part.guide,
        "points": part.points,
        "shape": shape_to_json(part.shape),
        "options": part.options,
    }
    return json_text(fields)


def read_handout(folder: Path) -> Handout:
    path = folder / HANDOUT_FILE
    record = read_record(path, HANDOUT_FORMAT)
    try:
        exercises = tuple(
            HandoutExercise(e["name"], e["title"], e["text"], tuple(map(_read_part, e["parts"])))
            for e in record["exercises"]
        )
        cover = (record[field] for field in ("course", "set", "student", "name"))
        course, set_name, student, name = cover
        return Handout(course, set_name, student, name, exercises, record["due"])
    except (KeyError, IndexError, TypeError, ValueError):
        raise damaged(Place(str(path))) from None


def _read_part(fields: dict[str, Any]) -> HandoutPart:
    shape, options = shape_from_json(fields["shape"]), tuple(fields["options"])
    return HandoutPart(
        fields["id"], fields["prompt"], fields["guide"], fields["points"], shape, options
    )


def find_handouts(path: Path) -> list[Path]:
    """The handout that a folder or a file in it belongs to, or else those in its subfolders."""
    folder = path.parent if path.is_file() else path
    found = [*folder.glob(HANDOUT_FILE)] or sorted(folder.glob(f"*/{HANDOUT_FILE}"))
    if not found:
        fix = "Go to the folder that you were given, or name it after the command."
        raise GraderError(f"There is no {HANDOUT_FILE} here.", fix, Place(str(folder.absolute())))
    return [file.parent for file in found]


def find_handout(path: Path) -> Path:
    first, *others = find_handouts(path)
    if others:
        names = ", ".join(str(folder) for folder in [first, *others[:9]])
        raise GraderError("There are several handouts here.", f"Name one of them: {names}.")
    return first
