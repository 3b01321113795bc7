"""The files under `received/SET/`. A run adds one whole file or none, and never changes one.

Each is named by its content, so that clones of a course merge without a conflict.
"""

import hashlib
import json
import shutil
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, get_args

from grader.course.config.settings import ProblemSet
from grader.course.submissions.entries import Content, RecordEntry, Ruling
from grader.course.submissions.format1 import format1_entries
from grader.errors import Place
from grader.files import damaged, json_text, parse_record, record_text, replacing

JOURNAL_FORMAT = 2

_KINDS = {kind.__name__.lower(): kind for kind in get_args(RecordEntry)}
_TIMES = ("seen", "received", "time")


def read_entries(problem_set: ProblemSet) -> Iterator[RecordEntry]:
    yield from format1_entries(problem_set)
    for path in sorted(problem_set.received.glob("*.jsonl")):
        yield from read_journal(path)


def read_journal(path: Path) -> Iterator[RecordEntry]:
    with path.open("rb") as file:
        header = parse_record(file.readline(), JOURNAL_FORMAT, Place(str(path), 1))
        number = 0
        for number, line in enumerate(file, 1):
            try:
                yield entry_from_json(json.loads(line))
            except (AttributeError, KeyError, TypeError, ValueError):
                raise damaged(Place(str(path), number + 1)) from None
    if number != header.get("entries"):
        raise damaged(Place(str(path)))


def add_entries(problem_set: ProblemSet, entries: Sequence[RecordEntry]) -> None:
    if entries:
        with TemporaryDirectory(prefix="grader-") as scratch:
            write_journal(Path(scratch, "entries"), entries)
            add_journal(problem_set, Path(scratch, "entries"))


def add_journal(problem_set: ProblemSet, path: Path) -> None:
    with path.open("rb") as file:
        name = hashlib.file_digest(file, "sha256").hexdigest()[:16]
    with replacing(problem_set.received / f"{name}.jsonl") as draft:
        shutil.copyfile(path, draft)


def write_journal(path: Path, entries: Sequence[RecordEntry]) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.write(record_text(JOURNAL_FORMAT, {"entries": len(entries)}))
        file.writelines(json_text(entry_json(entry)) + "\n" for entry in entries)


def entry_json(entry: RecordEntry) -> dict[str, Any]:
    fields: dict[str, Any] = {"kind": type(entry).__name__.lower()}
    fields |= {name: getattr(entry, name) for name in entry.__slots__}
    if content := fields.pop("content", None):
        fields |= {"problem": content.problem, "text": content.text}
    return fields | {n: fields[n].astimezone(UTC).isoformat() for n in _TIMES if fields.get(n)}


def entry_from_json(fields: dict[str, Any]) -> RecordEntry:
    fields |= {name: datetime.fromisoformat(fields[name]) for name in _TIMES if fields.get(name)}
    if "text" in fields:
        fields["content"] = Content.of(fields.pop("text"), fields.pop("problem"))
    if fields.get("candidates") is not None:
        fields["candidates"] = tuple(fields["candidates"])
    if "ruling" in fields:
        fields["ruling"] = Ruling(fields["ruling"])
    entry: RecordEntry = _KINDS[fields.pop("kind")](**fields)
    return entry
