"""An exercise's `files:`, each of which holds some of a student's entries as columns.

A file is one more value of the exercise's text. So it counts as shown, reaches every output, and
is held to its sheet after an edit, all as a table in the text would be.
"""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import PurePosixPath

from flint import fmpq

from grader.document.attachments import Attachment, DataFile
from grader.document.display import show
from grader.document.passage import slot
from grader.errors import ExerciseError, did_you_mean
from grader.exercise.data.formulas import placed
from grader.exercise.spec.fields import Field
from grader.exercise.spec.template import Placeholder, Template, template_of
from grader.notation.tree import Items, Name
from grader.notation.values import Value

FILES_LIMIT = 10
CELLS_LIMIT = 100_000

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,59}\.(csv|tsv)")
_TAKEN = re.compile(r"(answers?|con|prn|aux|nul|com[0-9]|lpt[0-9])\..*", re.IGNORECASE)
# R or pandas reads each of these as a missing value, in quotes or not.
_MISSING = {"", "NA", "N/A", "n/a", "#N/A", "#NA", "<NA>", "NaN", "nan", "NULL", "null", "None"}
_WORDS = {"∞": "Inf", "-∞": "-Inf"}


def with_files(text: Template, root: Field, sample: Mapping[str, Value]) -> Template:
    """The text, with a paragraph for each file after it."""
    source, fields, seen = text.source, list(text.fields), set[str]()
    for name, field in root.named("files"):
        if not _NAME.fullmatch(name) or _TAKEN.fullmatch(name) or name.lower() in seen:
            fix = "Give it a name of its own, in letters, digits, '_' and '-', such as survey.csv."
            raise field.error(f"'{name[:80]}' cannot be the name of a data file.", fix)
        seen.add(name.lower())
        if len(seen) > FILES_LIMIT:
            raise field.error(f"An exercise may have {FILES_LIMIT} files.", "Join some of them.")
        entries = [_entry(entry, sample) for entry in root["files"].each(name)]
        make = partial(data_file, name, entries)
        with placed(field.place):
            make([sample[entry] for entry in entries])
        columns = tuple(map(Name, entries))
        source = f"{source.rstrip()}\n\n{slot(len(fields))}".lstrip("\n")
        fields.append(Placeholder(Items(columns), field.place, columns, make))
    return template_of(source, fields)


def _entry(field: Field, sample: Mapping[str, Value]) -> str:
    if field.raw not in sample:
        fix = did_you_mean(field.raw, sample, "Define the column under 'data', and name it here.")
        raise field.error(f"'{field.raw[:60]}' is not an entry of 'data'.", fix)
    return str(field.raw)


def data_file(name: str, entries: Sequence[str], values: Sequence[Value]) -> DataFile:
    """As R's `read.csv` and pandas expect it: UTF-8 with no mark, one heading row, no row names."""
    found = [column for pair in zip(entries, values, strict=True) for column in _columns(*pair)]
    header = tuple(heading for heading, _ in found)
    if twice := [heading for heading in header if header.count(heading) > 1]:
        raise ExerciseError(f"{name} has two columns called '{twice[0]}'.", "Keep one.")
    if len(lengths := {len(cells): heading for heading, cells in found}) != 1:
        sizes = " and ".join(f"'{heading}' has {length}" for length, heading in lengths.items())
        raise ExerciseError(f"The columns of {name} differ in length: {sizes}.", "Use a file each.")
    [rows] = lengths
    if rows * len(header) > CELLS_LIMIT:
        raise ExerciseError(f"{name} has over {CELLS_LIMIT:,} cells.", "Draw fewer rows.")
    text, suffix = io.StringIO(), PurePosixPath(name).suffix
    writer = csv.writer(text, "excel-tab" if suffix == ".tsv" else "excel", lineterminator="\n")
    writer.writerow(header)
    writer.writerows(zip(*(map(_cell, cells) for _, cells in found), strict=True))
    return DataFile(Attachment(name, suffix, text.getvalue().encode()), header, rows)


def _columns(name: str, value: Value) -> Iterator[tuple[str, Sequence[Value]]]:
    if isinstance(value, dict):
        lists = {label: entry for label, entry in value.items() if isinstance(entry, tuple)}
        if len(lists) == len(value):
            yield from lists.items()
        else:
            yield from ((f"{name}_label", tuple(value)), (name, tuple(value.values())))
    elif not isinstance(value, tuple):
        yield name, (value,)
    elif len(widths := {len(x) if isinstance(x, tuple) else 0 for x in value}) == 1 and any(widths):
        rows = (row for row in value if isinstance(row, tuple))
        yield from ((f"{name}{n}", cells) for n, cells in enumerate(zip(*rows, strict=True), 1))
    else:
        yield name, value


def _cell(value: Value) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, tuple | dict):
        cause = "A cell of a data file holds one number or label, not a list or a table."
        raise ExerciseError(cause, "Give each column an entry of its own.")
    if isinstance(value, str):
        if value in _MISSING:
            cause = f"R or pandas would read the label '{value}' as a missing value."
            raise ExerciseError(cause, "Spell it another way.")
        return value
    text = show(value)
    if isinstance(value, fmpq) and "/" in text:
        cause = f"The value {text} was handed out as a fraction, which a data file cannot hold."
        raise ExerciseError(cause, "Undo that edit.")
    return _WORDS.get(text, text)
