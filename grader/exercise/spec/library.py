"""The exercises that come with grader: listing them, finding one, and copying one to start from."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from grader.errors import GraderError, Place, did_you_mean
from grader.files import read_text, write_file
from grader.yamlfile import read_yaml

SPEC_SUFFIXES = (".yaml", ".yml")
# Each is a folder of the library.
TOPICS = (
    "probability",
    "likelihood",
    "regression",
    "distributions",
    "inference",
    "priors",
    "language",
)
STARTER = "coin-mle"
COURSE_EXERCISES = Path("exercises")
SCHEMA_FILE = "exercise.schema.json"


@dataclass(frozen=True, slots=True)
class LibraryEntry:
    name: str
    topic: str
    title: str
    summary: str


def library_folder() -> Path:
    package = Path(__file__).parents[2]
    installed = package / "exercises"
    return installed if installed.is_dir() else package.parent / "exercises"


@cache
def library_names() -> dict[str, Path]:
    """Each exercise's file, topic by topic."""
    folder = library_folder()
    return {path.stem: path for topic in TOPICS for path in sorted((folder / topic).glob("*.yaml"))}


def _require_library(cause: str = "") -> None:
    """The copy of grader in a student's repository has none, since a course may be marked by it."""
    if not library_names():
        raise GraderError(
            f"{cause} This copy of grader came with your course, and has no exercises.".strip(),
            "In the folder with your sheet, `grader answer` asks its questions and `grader check`"
            " shows how your answers are read. To practise, ask your instructor for an exercise"
            " file, and run `grader practice FILE`.",
        )


def catalogue() -> list[LibraryEntry]:
    _require_library()
    specs = ((path, read_yaml(path).data) for path in library_names().values())
    return [
        LibraryEntry(path.stem, path.parent.name, spec["title"], spec["summary"])
        for path, spec in specs
    ]


def find_exercise(name_or_path: str, folder: Path = Path()) -> Path:
    """The file at this path from `folder`, or else the course's or the library's of this name."""
    path = folder / name_or_path
    own = (folder / COURSE_EXERCISES / f"{name_or_path}{suffix}" for suffix in SPEC_SUFFIXES)
    in_course = (folder / "course.yaml").is_file()
    if found := next(filter(Path.is_file, (path, *(own if in_course else ()))), None):
        return found
    if name_or_path in library_names():
        return library_names()[name_or_path]
    if meant := [file for suffix in SPEC_SUFFIXES if (file := Path(f"{path}{suffix}")).is_file()]:
        fix = f"Did you mean '{name_or_path}{meant[0].suffix}'?"
    else:
        _require_library(f"There is no file '{name_or_path}'.")
        fix = did_you_mean(path.stem, library_names(), "`grader list` shows the library.")
    raise GraderError(f"'{name_or_path}' is neither a file nor a library exercise.", fix)


def start_exercise(name: Path, source: str | None, schema: object) -> Path:
    """Write the copy, linked to the schema so that editors complete it, and say where it is."""
    _require_library()
    library = library_names()
    source = source or (name.stem if name.stem in library else STARTER)
    if source not in library:
        fix = did_you_mean(source, library, "`grader list` shows the library.")
        raise GraderError(f"'{source}' is not a library exercise.", fix)
    path = _destination(name)
    # A copy beside the spec works offline, and on a colleague's machine.
    write_file(path.with_name(SCHEMA_FILE), json.dumps(schema, indent=2) + "\n")
    link = f"# yaml-language-server: $schema={SCHEMA_FILE}\n"
    write_file(path, link + read_text(library[source]))
    return path


def _destination(name: Path) -> Path:
    if name.name in ("", ".."):
        raise GraderError(f"'{name}' is a folder.", "Give the new exercise a name.")
    path = name if name.suffix in SPEC_SUFFIXES else name.with_name(name.name + SPEC_SUFFIXES[0])
    if path.parent == Path() and COURSE_EXERCISES.is_dir():
        path = COURSE_EXERCISES / path
    if path.exists():
        raise GraderError("This file exists already.", "Choose another name.", Place(str(path)))
    return path
