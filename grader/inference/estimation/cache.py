"""Derivations kept on disk as JSON. Any of them may be deleted, damaged or out of date."""

import hashlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from grader.errors import GraderError
from grader.files import cache_folder, read_record, write_record

# Raise this when a change to the code would change a derivation.
VERSION = 4

T = TypeVar("T")


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def cached(
    key: str, make: Callable[[], Mapping[str, Any]], read: Callable[[Mapping[str, Any]], T]
) -> T:
    """What `read` makes of the stored record, or of a new one if that will not do."""
    path = cache_folder() / f"derivations-{VERSION}" / f"{key}.json"
    with suppress(GraderError, ValueError, LookupError, TypeError):
        record = read_record(path, VERSION)
        if record["check"] == digest(key, record["content"]):
            return read(record["content"])
    content = make()
    # A cache that cannot be written costs only time.
    with suppress(GraderError):
        write_record(path, VERSION, {"check": digest(key, content), "content": content})
    return read(content)
