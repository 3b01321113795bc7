"""Putting a sheet's pictures and data files where a terminal's user can open them."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from grader.document.attachments import DataFile, Picture
from grader.document.sheet import Sheet
from grader.files import cache_folder, write_file


def write_attached(sheet: Sheet) -> Iterator[str]:
    """Write each to the cache, where it replaces nobody's work, and say where it is."""
    values = (value for passage in sheet.passages for value in passage.values)
    for file in dict.fromkeys(x.file for x in values if isinstance(x, Picture | DataFile)):
        name = PurePosixPath(file.name).with_suffix(file.suffix).name
        path = cache_folder() / "attached" / file.digest / name
        write_file(path, file.data)
        yield f"{file.name} is at {path}"
