"""Which database this machine's server uses. It is kept out of git, as it may hold a password."""

import os
from pathlib import Path

from grader.errors import Place
from grader.files import damaged, read_record, write_file, write_record

STATE_FOLDER = ".server"
LOCATION_FORMAT = 1


def default_database(folder: Path) -> str:
    return f"sqlite:///{(folder / STATE_FOLDER / 'answers.db').resolve()}"


def last_database(folder: Path) -> str | None:
    """The one that `serve` last used in this folder, if it has run here."""
    path = folder / STATE_FOLDER / "database.json"
    if not path.exists():
        return None
    try:
        return str(read_record(path, LOCATION_FORMAT)["url"]) or default_database(folder)
    except KeyError:
        raise damaged(Place(str(path))) from None


def find_database(folder: Path) -> str | None:
    return os.environ.get("GRADER_DATABASE") or last_database(folder)


def make_state_folder(folder: Path) -> None:
    (folder / STATE_FOLDER).mkdir(mode=0o700, exist_ok=True)
    write_file(folder / STATE_FOLDER / ".gitignore", "*\n")


def remember_database(folder: Path, url: str) -> None:
    # The default is not written out, so that the course can be moved.
    kept = "" if url == default_database(folder) else url
    write_record(folder / STATE_FOLDER / "database.json", LOCATION_FORMAT, {"url": kept})
