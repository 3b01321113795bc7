"""The exercises that come with grader, and finding an exercise by its name or path."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from grader.errors import GraderError, did_you_mean
from grader.yamlfile import read_yaml

SPEC_SUFFIXES = (".yaml", ".yml")
# Each is a folder of the library.
TOPICS = ("probability", "likelihood", "regression", "distributions", "priors", "language")


@dataclass(frozen=True, slots=True)
class Listing:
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


def catalogue() -> list[Listing]:
    specs = ((path, read_yaml(path).data) for path in library_names().values())
    return [
        Listing(path.stem, path.parent.name, spec["title"], spec["summary"]) for path, spec in specs
    ]


def find_exercise(name_or_path: str, folder: Path = Path()) -> Path:
    """The file at this path, taken from `folder`, or else the library exercise of this name."""
    path = folder / name_or_path
    if path.is_file():
        return path
    if name_or_path in library_names():
        return library_names()[name_or_path]
    if meant := [file for suffix in SPEC_SUFFIXES if (file := Path(f"{path}{suffix}")).is_file()]:
        fix = f"Did you mean '{name_or_path}{meant[0].suffix}'?"
    else:
        fix = did_you_mean(path.stem, library_names(), "`grader list` shows the library.")
    raise GraderError(f"'{name_or_path}' is neither a file nor a library exercise.", fix)
