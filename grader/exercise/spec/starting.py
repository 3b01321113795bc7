"""Starting an instructor's own exercise as a copy of one in the library."""

from pathlib import Path

from grader.errors import GraderError, Place, did_you_mean
from grader.exercise.spec.library import SPEC_SUFFIXES, library_names
from grader.exercise.spec.loading import SCHEMA_PATH
from grader.files import read_text, write_file

STARTER = "coin-mle"
COURSE_EXERCISES = Path("exercises")


def start_exercise(name: Path, source: str | None) -> Path:
    """Write the copy, linked to the schema so that editors complete it, and say where it is."""
    library = library_names()
    source = source or (name.stem if name.stem in library else STARTER)
    if source not in library:
        fix = did_you_mean(source, library, "`grader list` shows the library.")
        raise GraderError(f"'{source}' is not a library exercise.", fix)
    path = _destination(name)
    # A copy beside the spec works offline, and on a colleague's machine.
    write_file(path.with_name(SCHEMA_PATH.name), read_text(SCHEMA_PATH))
    link = f"# yaml-language-server: $schema={SCHEMA_PATH.name}\n"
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
