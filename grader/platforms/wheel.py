"""The running grader as a wheel, for machines that cannot reach wherever it was installed from."""

import base64
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path

import grader
from grader.exercise.spec.library import library_folder
from grader.platforms.archives import zip_bytes

_WHEEL = "Wheel-Version: 1.0\nGenerator: grader\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
_LIBRARY = "grader/exercises/"


@dataclass(frozen=True, slots=True)
class Wheel:
    name: str
    data: bytes


def build_wheel(*, with_library: bool) -> Wheel:
    """Pack the installed files. Students get no library: its specs are what they are marked by."""
    installed = distribution("mle-grader")
    stem = f"mle_grader-{installed.version}"
    package = _files(Path(grader.__file__).parent, "grader/")
    files = {name: data for name, data in package if not name.startswith(_LIBRARY)}
    if with_library:
        files.update(_files(library_folder(), _LIBRARY))
    licences = [f"licenses/{name}" for name in installed.metadata.get_all("License-File", [])]
    for name in ("METADATA", "entry_points.txt", *licences):
        files[f"{stem}.dist-info/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{stem}.dist-info/WHEEL"] = _WHEEL.encode()
    record = f"{stem}.dist-info/RECORD"
    rows = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[record] = "".join([*rows, f"{record},,\n"]).encode()
    return Wheel(f"{stem}-py3-none-any.whl", zip_bytes(files.items()))


def _files(folder: Path, prefix: str) -> Iterator[tuple[str, bytes]]:
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path.parent.name != "__pycache__" and not path.name.startswith("."):
            yield prefix + path.relative_to(folder).as_posix(), path.read_bytes()


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
