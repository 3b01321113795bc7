"""Zip files: written the same way every time, and read within limits."""

import io
import stat
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.errors import GraderError, Place
from grader.files import MEGABYTE

MEMBER_LIMIT = 250_000
LISTING_LIMIT = 40 * MEGABYTE

# The other methods unpack a whole block at a time, however little of it is asked for.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)


def zip_bytes(files: Iterable[tuple[str, str | bytes]]) -> bytes:
    """An archive whose bytes depend only on the files. One that starts with `#!` can be run."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files:
            data = content.encode() if isinstance(content, str) else content
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, so that the mode counts
            mode = 0o755 if data.startswith(b"#!") else 0o644
            member.external_attr = (stat.S_IFREG | mode) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


class _SmallReads(io.BufferedReader):
    """`zipfile` takes in the whole list of members with one read, before they can be counted."""

    def read(self, size: int | None = -1) -> bytes:
        if size and size > LISTING_LIMIT:
            raise _too_many(self.name)
        return super().read(size)


@contextmanager
def open_zip(path: Path) -> Iterator[zipfile.ZipFile]:
    with _SmallReads(io.FileIO(str(path))) as file:
        try:
            archive = zipfile.ZipFile(file)
        except _DAMAGE:
            cause = "This is neither a folder nor a whole zip file."
            fix = "Download it again. Put a single answer file in a folder."
            raise GraderError(cause, fix, Place(str(path))) from None
        if len(archive.infolist()) > MEMBER_LIMIT:
            raise _too_many(str(path))
        yield archive


def _too_many(name: str) -> GraderError:
    cause = f"This zip lists too many files: the limit is {MEMBER_LIMIT:,}."
    return GraderError(cause, "Check that it is the right download.", Place(name))


def member_name(member: zipfile.ZipInfo) -> str:
    name = member.filename.replace("\\", "/")
    if member.flag_bits & _UTF8_NAME:
        return name
    # macOS and Info-ZIP write UTF-8 names without saying so.
    try:
        return name.encode("cp437").decode()
    except UnicodeError:
        return name


def is_link(member: zipfile.ZipInfo) -> bool:
    return stat.S_ISLNK(member.external_attr >> 16)


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """No more than the size that the member declares, which the caller has checked."""
    place = Place(f"{archive.filename}: {member_name(member)}")
    if member.flag_bits & _ENCRYPTED or member.compress_type not in _BOUNDED_METHODS:
        cause = "This file has a password, or an unusual kind of compression."
        raise GraderError(cause, "Unpack the zip, and give the folder.", place)
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except _DAMAGE as error:
        raise GraderError(f"The zip is damaged ({error}).", "Download it again.", place) from None
