"""`renamed.json`: the first names of renamed sets and students, under which records are kept."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

from grader.errors import Place
from grader.files import damaged, read_record, write_record

RENAMES_FILE = "renamed.json"
RENAMES_FORMAT = 1


@dataclass(frozen=True, slots=True)
class Renames:
    sets: dict[str, str] = field(default_factory=dict)
    students: dict[str, str] = field(default_factory=dict)  # by the folded id


def read_renames(folder: Path) -> Renames:
    path = folder / RENAMES_FILE
    if not path.exists():
        return Renames()
    record = read_record(path, RENAMES_FORMAT)
    try:
        return Renames(dict(record["sets"]), dict(record["students"]))
    except (KeyError, TypeError, ValueError):
        raise damaged(Place(str(path))) from None


def write_renames(folder: Path, renames: Renames) -> None:
    write_record(folder / RENAMES_FILE, RENAMES_FORMAT, asdict(renames))
