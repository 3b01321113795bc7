"""The pictures of an exercise: reading each from its folder once, within the limits."""

import struct
import zlib
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath

from grader.document.attachments import Attachment
from grader.document.safe_svg import safe_svg
from grader.errors import ExerciseError
from grader.exercise.data.sources import source_path
from grader.files import MEGABYTE, read_bytes

PICTURE_LIMIT = 2 * MEGABYTE
PICTURES_LIMIT = 5 * MEGABYTE  # of all that an exercise shows; every student's page has a copy
PIXELS_LIMIT = 25_000_000

_SUFFIXES = (".png", ".jpg", ".jpeg", ".svg")
_PNG, _JPEG = b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff"
_JPEG_FRAMES = (0xC0, 0xC1, 0xC2)  # the kinds that browsers show
_SMALLER = "Scale it down: about 1,000 pixels fill the width of a sheet."


class PictureLoader:
    def __init__(self, folder: Path, issued: Mapping[str, bytes]) -> None:
        """The pictures that were `issued` stand, whatever has become of their files."""
        self._folder, self._issued = folder, issued
        self._bytes_shown = 0
        self.files: dict[str, Attachment] = {}

    def load(self, written: str) -> Attachment:
        name = PureWindowsPath(written).as_posix()
        if name not in self.files:
            stored = self._issued.get(name)
            self.files[name] = (
                _checked(name, stored) if stored else read_picture(self._folder, written)
            )
        self._bytes_shown += len(self.files[name].data)
        if self._bytes_shown > PICTURES_LIMIT:
            cause = f"With '{name}', the pictures are over {PICTURES_LIMIT // MEGABYTE} MB in all."
            raise ExerciseError(cause, _SMALLER)
        return self.files[name]


def read_picture(folder: Path, written: str) -> Attachment:
    if "://" in written or written.startswith("data:"):
        fix = "Save it in the exercise's folder, and give its name."
        raise ExerciseError("A sheet stands alone, so it cannot load a picture.", fix)
    path = source_path(folder, written, "picture", _SUFFIXES, PICTURE_LIMIT, _SMALLER)
    return _checked(PureWindowsPath(written).as_posix(), read_bytes(path, PICTURE_LIMIT))


def _checked(name: str, data: bytes) -> Attachment:
    """It is taken for what it holds, since a JPEG is often saved as a .png."""
    try:
        if not data.startswith((_PNG, _JPEG)):
            return Attachment(name, ".svg", safe_svg(data))
        suffix, measure = (".png", _png_size) if data.startswith(_PNG) else (".jpg", _jpeg_size)
        width, height = measure(data)
        if width * height > PIXELS_LIMIT:
            raise ExerciseError(f"has over {PIXELS_LIMIT // 10**6} million pixels.", _SMALLER)
        return Attachment(name, suffix, data)
    except (struct.error, ValueError):
        raise ExerciseError(f"The picture '{name}' is damaged.", "Export it again.") from None
    except ExerciseError as error:
        raise ExerciseError(f"The picture '{name}' {error.cause}", error.fix) from None


def _png_size(data: bytes) -> tuple[int, int]:
    at, kind = len(_PNG), b""
    while kind != b"IEND":
        length, kind = struct.unpack_from(">I4s", data, at)
        end = at + 8 + length
        if struct.unpack_from(">I", data, end) != (zlib.crc32(data[at + 4 : end]),):
            raise ValueError(kind)
        at = end + 4
    width, height = struct.unpack_from(">II", data, 16)
    return width, height


def _jpeg_size(data: bytes) -> tuple[int, int]:
    at = 2
    while True:
        start, kind, length = struct.unpack_from(">BBH", data, at)
        if start != 0xFF:
            raise ValueError(at)
        if kind in _JPEG_FRAMES:
            data.index(b"\xff\xd9", at)  # it has its end
            height, width = struct.unpack_from(">HH", data, at + 5)
            return width, height
        at += 1 if kind == 0xFF else 2 + length
