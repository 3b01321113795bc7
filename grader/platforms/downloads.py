"""Submissions as they are downloaded: a folder or a zip, from Canvas, Moodle or anywhere."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from html import unescape
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory, mkdtemp

from grader.course.config.roster import Roster
from grader.course.submissions.entries import NOT_A_FILE, TOO_LARGE
from grader.course.submissions.folders import (
    Delivery,
    Identify,
    IncomingFile,
    match_files,
    read_folder,
)
from grader.errors import GraderError, Place
from grader.files import MEGABYTE, read_text
from grader.handout.answers import ANSWERS_FILE, ANSWERS_LIMIT
from grader.platforms.archives import is_link, member_name, open_zip, read_member
from grader.platforms.participants import Participants

UNPACKED_LIMIT = 1_000 * MEGABYTE

_TEXT_ENTRY = re.compile(r".*(_\d+_text|onlinetext)\.html")
_ENTITY = re.compile(r"&#?\w{1,32};")
_TAG = re.compile(r"<(/?[A-Za-z][A-Za-z0-9]*+|[!?])[^<>]*+>")
# Without its mark, a raised 2 would turn 10² into 102.
_MARKS = {"sup": "^(", "/sup": ")", "sub": "_"}
_BLOCKS = {"br", "div", "li", "p", "pre", "tr"}
_NOT_TYPED = {"h1", "script", "style", "title"}  # Canvas heads the entry with the student's name


@contextmanager
def open_submissions(path: Path, roster: Roster) -> Iterator[Delivery]:
    identify = Participants(roster).identify
    with TemporaryDirectory(prefix="grader-") as name:
        scratch = Path(name)
        if path.is_dir():
            delivery = read_folder(path, roster, identify)
        else:
            delivery = _unpack(path, scratch, roster, identify)
        yield replace(delivery, files=[_as_text(file, scratch) for file in delivery.files])


def _unpack(path: Path, scratch: Path, roster: Roster, identify: Identify) -> Delivery:
    """Files are unpacked under numbers, so no name in the zip is a path."""
    with open_zip(path) as archive:
        listed = (member for member in archive.infolist() if not member_name(member).endswith("/"))
        members = {scratch / str(number): member for number, member in enumerate(listed)}
        names = ((PurePosixPath(member_name(member)), place) for place, member in members.items())
        delivery = match_files(names, roster, identify)
        sizes = (members[file.path].file_size for file in delivery.files)
        if sum(size for size in sizes if size <= ANSWERS_LIMIT) > UNPACKED_LIMIT:
            cause = f"This zip unpacks to more than the limit of {UNPACKED_LIMIT // MEGABYTE:,} MB."
            raise GraderError(cause, "Check that it is the right download.", Place(str(path)))
        files = [_unpack_file(archive, members[file.path], file) for file in delivery.files]
    return replace(delivery, files=files)


def _unpack_file(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, file: IncomingFile
) -> IncomingFile:
    if is_link(member):
        return replace(file, problem=NOT_A_FILE)
    if member.file_size > ANSWERS_LIMIT:
        return replace(file, problem=TOO_LARGE)
    file.path.write_bytes(read_member(archive, member))
    return file


def _as_text(file: IncomingFile, scratch: Path) -> IncomingFile:
    """Answers pasted into a platform's text box come as a page."""
    if file.problem or not _TEXT_ENTRY.fullmatch(file.source):
        return file
    if file.path.is_symlink() or not file.path.is_file():
        return replace(file, problem=NOT_A_FILE)
    try:
        text = _typed_text(read_text(file.path, ANSWERS_LIMIT))
    except GraderError as error:
        return replace(file, problem=error.cause)
    path = Path(mkdtemp(dir=scratch)) / ANSWERS_FILE
    path.write_text(text, encoding="utf-8")
    return replace(file, path=path)


def _typed_text(page: str) -> str:
    # A student can upload any page, and `html.parser` fails on some and takes hours on others.
    before, *rest = _TAG.split(page)
    pieces = [before]
    for tag, text in zip(map(str.lower, rest[::2]), rest[1::2], strict=True):
        pieces.append("\n" if tag.lstrip("/") in _BLOCKS else _MARKS.get(tag, ""))
        pieces.append("" if tag in _NOT_TYPED else text)
    return _ENTITY.sub(lambda entity: unescape(entity[0]), "".join(pieces)).replace("\xa0", " ")
