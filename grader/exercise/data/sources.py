"""An instructor's own data files: columns of a spreadsheet, and the lines of a corpus."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from pathlib import Path, PureWindowsPath

from flint import fmpq

from grader.errors import ExerciseError, Place, did_you_mean
from grader.files import MEGABYTE, read_text
from grader.notation.budget import spend_operations
from grader.notation.values import Real, Value, simplest
from grader.spreadsheet import WORKBOOK_SUFFIXES, Row, read_rows

FILE_LIMIT = 10 * MEGABYTE
SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOK_SUFFIXES)

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "-", "–", "—", "?", "."}
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum|mean|average", re.IGNORECASE)
_CONTROL = re.compile("[\x00-\x1f\x7f]")
_CATEGORIES = 20
_OPERATIONS_A_CELL = 5
_BYTES_AN_OPERATION = 10
_GROUPING = " '’"
# A number, by the decimal mark that it is written with.
_NUMBERS = {
    mark: re.compile(
        rf"(?=[+-]?[{mark}]?[0-9])([+-]?(?:[1-9][0-9]{{0,2}}(?:[{other}{_GROUPING}][0-9]{{3}}){{1,9}}"
        rf"|[0-9]{{0,30}}))(?:[{mark}]([0-9]{{0,30}}))?(?:[eE]([+-]?[0-9]{{1,3}}))?\s?(%?)"
    )
    for mark, other in (".,", ",.")
}


def source_functions(folder: Path) -> dict[str, Callable[..., Value]]:
    """The functions that read files in an exercise's folder. Each call is made only once."""

    rows = cache(read_rows)

    def columns(file: str, *names: str) -> dict[str, Value]:
        path = _source_path(folder, file)
        return _columns(rows(path), names, path)

    def column(file: str, name: str) -> Value:
        return columns(file, name)[name]

    def lines(file: str) -> Value:
        return _lines(_source_path(folder, file))

    return {"column": cache(column), "columns": cache(columns), "lines": cache(lines)}


def _source_path(folder: Path, file: str) -> Path:
    path = source_path(folder, file, "data file", SUFFIXES, FILE_LIMIT, "Keep a sample of it.")
    spend_operations(path.stat().st_size // _BYTES_AN_OPERATION)
    return path


def source_path(
    folder: Path, file: str, noun: str, suffixes: Sequence[str], limit: int, to_shrink: str
) -> Path:
    """Where a file is. An exercise may come from a stranger, so it can name little else."""
    written = PureWindowsPath(file)
    outside = ExerciseError(
        f"'{file}' is hidden, or outside this exercise's folder.",
        "Put the file itself, not a link to it, beside the exercise.",
    )
    if written.anchor or not file.isprintable() or any(p.startswith(".") for p in written.parts):
        raise outside
    if written.suffix.lower() not in suffixes:
        raise ExerciseError(f"'{file}' is not a {noun}.", f"Use one of {', '.join(suffixes)}.")
    home = folder.resolve()
    path = home.joinpath(*written.parts)
    try:
        if path.resolve() != path:
            raise outside
        if not path.is_file():
            beside = (other.name for other in home.iterdir())
            fix = did_you_mean(file, beside, "Put it beside the exercise.")
            raise ExerciseError(f"There is no file '{file}'.", fix)
        if path.stat().st_size > limit:
            cause = f"'{file}' is larger than the limit of {limit // MEGABYTE} MB."
            raise ExerciseError(cause, to_shrink)
    except (OSError, RuntimeError) as error:  # before Python 3.13 a loop of links is the latter
        raise ExerciseError(f"Cannot read '{file}': {error}.", "Check its name.") from None
    return folder.joinpath(*written.parts)


def _lines(path: Path) -> tuple[Value, ...]:
    lines = [tidy_text(line) for line in read_text(path).split("\n")]
    for number, line in enumerate(lines, 1):
        if _CONTROL.search(line):
            place = Place(str(path), number)
            raise ExerciseError("This line holds a control character.", "Delete it.", place)
    if not any(lines):
        raise ExerciseError("This file is empty.", "Give one sentence a line.", Place(str(path)))
    return tuple(filter(None, lines))


def tidy_text(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _columns(rows: Sequence[Row], names: Sequence[str], path: Path) -> dict[str, Value]:
    """The named columns, each of numbers or of labels. Rows above the headings are passed over."""
    spend_operations(_OPERATIONS_A_CELL * len(rows) * len(names))
    heading = _heading_row(rows, names, path)
    body = [row for row in rows if row.number > heading.number and row.cells != heading.cells]
    if not body:
        raise ExerciseError("There are no rows under the headings.", "Add data.", Place(str(path)))
    if len(heading.cells) == 1:
        # A lone column has no separator, so any comma is part of a value.
        body = [Row(row.number, (",".join(row.cells).rstrip(","),)) for row in body]
    for row in body:
        _check_row(row, heading, row is body[-1], path)
    headings = [_folded(cell) for cell in heading.cells]
    return {name: _column(body, headings.index(_folded(name)), name, path) for name in names}


def _folded(heading: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", heading).casefold().replace("_", " ").split())


def _heading_row(rows: Sequence[Row], names: Sequence[str], path: Path) -> Row:
    wanted = [_folded(name) for name in names]
    top = [(row, [_folded(cell) for cell in row.cells]) for row in rows[:50]]
    for row, cells in top:
        if all(name in cells for name in wanted):
            if twice := [name for name in wanted if cells.count(name) > 1]:
                cause = f"Two columns are headed '{twice[0]}'."
                raise ExerciseError(cause, "Rename one.", Place(str(path), row.number))
            return row
    seen = {cell for _, cells in top for cell in cells}
    missing = next((name for name in names if _folded(name) not in seen), " and ".join(names))
    fix = did_you_mean(missing, seen, "Put a row of headings above the data.")
    raise ExerciseError(f"No column is headed '{missing}'.", fix, Place(str(path)))


def _check_row(row: Row, heading: Row, last: bool, path: Path) -> None:
    place = Place(str(path), row.number)
    if any(row.cells[len(heading.cells) :]):
        fix = "Put quotation marks around any value that holds a comma."
        raise ExerciseError("This row has more cells than there are headings.", fix, place)
    if last and _TOTAL.fullmatch(first := next(filter(None, row.cells))):
        cause = f"This '{first}' row would be taken for an observation."
        raise ExerciseError(cause, "Delete it.", place)


@dataclass(frozen=True, slots=True)
class _Column:
    name: str
    cells: list[str]
    body: Sequence[Row]
    path: Path

    def fault(self, at: int, cause: str, fix: str) -> ExerciseError:
        place = Place(str(self.path), self.body[at].number)
        return ExerciseError(f"Under '{self.name}', '{self.cells[at]}' {cause}.", fix, place)


def _column(body: Sequence[Row], index: int, name: str, path: Path) -> tuple[Value, ...]:
    cells = [tidy_text(row.cells[index]) if index < len(row.cells) else "" for row in body]
    column = _Column(name, cells, body, path)
    for at, cell in enumerate(cells):
        if cell.casefold() in _MISSING:
            raise column.fault(at, "is a missing value", "Fill it in, or delete the row.")
    readings = ({cell: _number(cell, mark) for cell in set(cells)} for mark in ".,")
    by_point, by_comma = ([reading[cell] for cell in cells] for reading in readings)
    numbers = max(by_point, by_comma, key=lambda found: sum(n is not None for n in found))
    unread = [at for at, number in enumerate(numbers) if number is None]
    if 2 * len(unread) > len(cells):
        return _labels(column)
    if unread:
        fix = "Write it as they are written, without a unit."
        raise column.fault(unread[0], "is not a number like the others", fix)
    if by_comma != numbers and all(number is not None for number in by_comma):
        # Only values such as 1,234 and 1.234 are left, so the rest of the file must decide.
        at = next(at for at, number in enumerate(numbers) if number != by_comma[at])
        marks = _decimal_marks(body)
        if marks == {","}:
            numbers = by_comma
        elif marks != {"."} and "," in cells[at]:
            fix = "Save the file with decimal points and no thousands separators."
            raise column.fault(at, "has a comma that may mark thousands or decimals", fix)
    return tuple(number for number in numbers if number is not None)


def _labels(column: _Column) -> tuple[Value, ...]:
    """Among a few categories, `Cod` beside `cod.` is a slip that would split one in two."""
    if len(distinct := dict.fromkeys(column.cells)) <= _CATEGORIES:
        spellings: dict[str, str] = {}
        # Short codes do differ in case alone: the genotypes Aa and aa.
        for cell in (cell for cell in distinct if len(cell) > 2):
            if (first := spellings.setdefault(_folded(cell).rstrip("."), cell)) != cell:
                cause = f"would be counted apart from '{first}'"
                raise column.fault(column.cells.index(cell), cause, "Spell them alike.")
    return tuple(column.cells)


def _decimal_marks(body: Sequence[Row]) -> set[str]:
    """The marks used by those cells that can be read in one way only."""
    cells = {cell for row in body for cell in row.cells}
    readings = ([mark for mark in ".," if _NUMBERS[mark].fullmatch(cell)] for cell in cells)
    return {marks[0] for marks in readings if len(marks) == 1}


def _number(cell: str, mark: str) -> Real | None:
    if not (match := _NUMBERS[mark].fullmatch(cell.replace("−", "-"))):
        return None
    whole, decimals, exponent, percent = match.groups("")
    whole = re.sub("[^-0-9]", "", whole)
    above, below = Decimal(f"{whole}.{decimals}e{exponent or 0}").as_integer_ratio()
    return simplest(fmpq(above, below * (100 if percent else 1)))
