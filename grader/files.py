"""Reading and writing files, so that a failure is named and leaves what was there."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from grader.errors import GraderError, Place

MEGABYTE = 1_000_000
TEXT_LIMIT = 50 * MEGABYTE
LOCK_FILE = ".grader.lock"

json_text = json.JSONEncoder(ensure_ascii=False).encode


def decode(data: bytes, name: str = "") -> str:
    """The text of a file saved as UTF-8, UTF-16 or Windows-1252, with `\\n` ending its lines."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        text = _guessed_text(data)
    if "\0" in text:
        place = Place(name) if name else None
        cause = "This is not a text file, or its encoding is not UTF-8, UTF-16 or Windows-1252."
        raise GraderError(cause, "Save it as plain text (UTF-8).", place)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _guessed_text(data: bytes) -> str:
    from charset_normalizer import from_bytes  # which `grader check` seldom needs

    # Maths scores as noise, and then UTF-8 `θ` loses to `Î¸`. With the scoring cut down to
    # nothing, the first encoding that fits the bytes wins.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,
        steps=1,
        chunk_size=1,
        threshold=100,
        language_threshold=2,
    ).best()
    return str(match) if match else "\0"


def read_up_to(path: Path, count: int) -> bytes:
    with path.open("rb") as file:
        return file.read(count)


def read_bytes(path: Path, limit: int = TEXT_LIMIT) -> bytes:
    place = Place(str(path))
    try:
        data = read_up_to(path, limit + 1)
    except FileNotFoundError:
        raise GraderError("There is no such file.", "Check its name and folder.", place) from None
    except OSError as error:
        raise GraderError(f"Cannot read this file: {error.strerror}.", "", place) from error
    if len(data) > limit:
        cause = f"This file is larger than the limit of {limit / MEGABYTE:g} MB."
        raise GraderError(cause, "Check that it is the right file, and shorten it.", place)
    return data


def read_text(path: Path, limit: int = TEXT_LIMIT) -> str:
    return decode(read_bytes(path, limit), str(path))


def write_file(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, so that a reader or a killed run never sees half of it."""
    with replacing(path) as draft:
        draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write to, which takes the place of `path` only if the block finishes."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        draft.replace(path)
    except BaseException as error:
        with suppress(OSError):
            draft.unlink()
        if isinstance(error, OSError):
            raise write_error(path, error) from error
        raise


def write_error(path: Path, error: OSError) -> GraderError:
    fix = "Put that right and run the command again; what was there before is unchanged."
    return GraderError(f"Cannot write here: {error.strerror}.", fix, Place(str(path)))


def record_text(version: int, fields: Mapping[str, Any]) -> str:
    return json_text({"format": version, **fields}) + "\n"


def write_record(path: Path, version: int, fields: Mapping[str, Any]) -> None:
    write_file(path, record_text(version, fields))


def parse_record(text: str | bytes, version: int, place: Place) -> dict[str, Any]:
    """The fields of a JSON record that grader wrote, in a format no newer than `version`."""
    try:
        record: dict[str, Any] = json.loads(text)
        too_new = record["format"] > version
    except (ValueError, KeyError, TypeError, RecursionError):
        raise damaged(place) from None
    if too_new:
        cause = f"A newer grader wrote this file (format {record['format']})."
        raise GraderError(cause, "Upgrade grader.", place)
    return record


def read_record(path: Path, version: int) -> dict[str, Any]:
    return parse_record(read_bytes(path), version, Place(str(path)))


def damaged(place: Place) -> GraderError:
    fix = "Restore it from version control, or from where you got it."
    return GraderError("grader wrote this file, but it has since been damaged.", fix, place)


@contextmanager
def locked(folder: Path, wait: bool = False) -> Iterator[None]:
    """Keep other runs out of a folder. The system frees the lock if this one is killed."""
    from filelock import FileLock, Timeout

    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / LOCK_FILE).acquire(blocking=wait)
    except Timeout:
        fix = "Wait for it to finish, then run this one again."
        raise GraderError(
            "Another grader command is at work here.", fix, Place(str(folder))
        ) from None
    except OSError as error:
        raise write_error(folder, error) from error
    with lock:
        yield


def cache_folder() -> Path:
    """Where results that can be made again are kept. It may not exist yet."""
    if chosen := os.environ.get("GRADER_CACHE"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("mle-grader")


def is_true(setting: object) -> bool:
    """A yes or no as a YAML file gives it, in text. One that is left out is no."""
    return str(setting).lower() in ("true", "yes")
