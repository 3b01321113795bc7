"""Files that a passage carries with it: pictures, and a student's own data."""

import hashlib
from base64 import b64encode
from dataclasses import dataclass, field
from functools import cached_property

MEDIA_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".svg": "image/svg+xml",
    ".csv": "text/csv",
    ".tsv": "text/tab-separated-values",
}


@dataclass(frozen=True)
class Attachment:
    name: str  # a picture's path in its exercise's folder, or what a data file is saved as
    suffix: str  # of what it holds, whatever it is called
    data: bytes = field(repr=False)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()[:16]

    @cached_property
    def address(self) -> str:
        """The file itself, as a page embeds it."""
        return f"data:{MEDIA_TYPES[self.suffix]};base64,{b64encode(self.data).decode()}"


@dataclass(frozen=True, slots=True)
class Picture:
    file: Attachment
    description: str  # the text alternative

    def __str__(self) -> str:
        return self.description


@dataclass(frozen=True, slots=True)
class DataFile:
    file: Attachment
    header: tuple[str, ...]
    rows: int

    @property
    def contents(self) -> str:
        rows = f"{self.rows:,} row{'s' * (self.rows != 1)}"
        return f"{rows}, with the column{'s' * (len(self.header) > 1)} {', '.join(self.header)}"
