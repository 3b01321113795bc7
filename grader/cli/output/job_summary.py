"""The job summary, when GitHub Actions runs a command."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import islice
from pathlib import Path

from grader.cli.output import inert
from grader.course.marks import MarksFile, show_marks

SUMMARY_LIMIT = 1_000_000  # bytes; GitHub throws away a step's whole summary above 1 MiB
ROWS_SHOWN = 2_000
NOTES_SHOWN = 200

_MARKUP = re.compile(r"[\\`*_\[\]|~$:@#!=]")


def write_marks_summary(set_name: str, marks: MarksFile, notes: Sequence[str] = ()) -> None:
    _append(_marks_lines(set_name, marks, notes))


def write_notes_summary(title: str, notes: Sequence[str]) -> None:
    _append([f"\n## {_text(title)}\n", *_note_lines(notes)])


def _append(lines: Iterable[str]) -> None:
    """Add to the job's summary, if there is one, as far as there is room."""
    if not (name := os.environ.get("GITHUB_STEP_SUMMARY")):
        return
    with Path(name).open("ab") as summary:
        for line in lines:
            data = f"{line}\n".encode()
            if summary.tell() + len(data) > SUMMARY_LIMIT:
                summary.write(b"\nThere is no room for more here: see the results artifact.\n")
                break
            summary.write(data)


def _marks_lines(set_name: str, marks: MarksFile, notes: Sequence[str]) -> Iterator[str]:
    statuses = Counter(student.status for student in marks)
    yield f"\n## {_text(set_name)}\n"
    yield ", ".join(f"{count} {status}" for status, count in statuses.most_common()) + ".\n"
    yield from _note_lines(notes)
    yield "\n| student | score | max | status |\n| --- | ---: | ---: | --- |"
    for row in islice(marks, ROWS_SHOWN):
        cells = _text(row.student), show_marks(row.score), show_marks(row.max), row.status
        yield f"| {' | '.join(cells)} |"
    if statuses.total() > ROWS_SHOWN:
        yield f"\nThe other {statuses.total() - ROWS_SHOWN} students are in grades.csv."


def _note_lines(notes: Sequence[str]) -> Iterator[str]:
    yield from (f"- {_text(note)}" for note in notes[:NOTES_SHOWN])
    if len(notes) > NOTES_SHOWN:
        yield f"- And {len(notes) - NOTES_SHOWN} more, in the log."


def _text(text: str) -> str:
    """Text that Markdown shows as it is, on one line."""
    return _MARKUP.sub(r"\\\g<0>", escape(inert(" ".join(text.split())), quote=False))
