"""Rows of text from a CSV file or a workbook, and CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from grader.errors import GraderError, Place
from grader.files import MEGABYTE, decode, read_bytes

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
UNPACKED_LIMIT = 200 * MEGABYTE

# The comma is last because it loses ties: it may be a decimal comma, or part of a name.
_DELIMITERS = "\t;|,"
_FORMULA_START = tuple("=+-@＝＋－＠\t\r\n")


@dataclass(frozen=True, slots=True)
class Row:
    number: int  # as a spreadsheet shows it
    cells: tuple[str, ...]


def read_rows(path: Path) -> list[Row]:
    """The rows that hold anything, with the space around each cell removed."""
    data = read_bytes(path)
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        grid = next(_sheets(data, Place(str(path))), ("", []))[1]
    else:
        grid = _csv_cells(decode(data, str(path)), str(path))
    rows = (Row(n, tuple(cell.strip() for cell in cells)) for n, cells in enumerate(grid, 1))
    return [row for row in rows if any(row.cells)]


def reading_note(path: Path, quoted: str = "") -> str:
    """What about the way that a file is read may explain why its rows are not as expected."""
    if path.suffix.lower() not in WORKBOOK_SUFFIXES:
        garbled = " If that looks garbled, the file's encoding is not read: save it as CSV UTF-8."
        return "" if quoted.isascii() else garbled
    names = [repr(name) for name, _ in _sheets(read_bytes(path), Place(str(path)))]
    if len(names) < 2:
        return ""
    return (
        f" Only the workbook's first sheet, {names[0]}, is read: "
        f"if you meant {' or '.join(names[1:6])}, move that sheet to the front."
    )


def _csv_cells(text: str, name: str) -> list[list[str]]:
    declared = re.match(r'"?sep=(.)"?.*\n', text)
    body = text[declared.end() :] if declared else text
    grid: list[list[str]] = []
    try:
        delimiter = declared[1] if declared else max(_DELIMITERS, key=lambda d: _fit(body, d))
        grid.extend(_split(body, delimiter))
    except csv.Error as error:
        fix = "Close the quotation mark that opens in this row."
        raise GraderError(
            f"This is not valid CSV: {error}.", fix, Place(name, len(grid) + 1)
        ) from None
    # A quotation left open swallows the rows below it without any error from `csv`.
    spanning = [number for number, cells in enumerate(grid, 1) if "\n" in "".join(cells)]
    if spanning and body.count('"') % 2:
        cause = "A quotation mark opens in this row and swallows the rows below."
        raise GraderError(cause, "Close it or remove it.", Place(name, spanning[0]))
    return grid


def _split(text: str, delimiter: str) -> Iterable[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _fit(text: str, delimiter: str) -> int:
    """How many of the first rows this delimiter cuts into the same number of columns."""
    rows = islice(_split(text[:50_000], delimiter), 100)
    return max(Counter(len(cells) for cells in rows if len(cells) > 1).values(), default=0)


def _sheets(data: bytes, place: Place) -> Iterator[tuple[str, list[list[str]]]]:
    """The name and cells of each sheet that is shown and holds anything."""
    import zipfile

    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(b"PK"):
            members = zipfile.ZipFile(io.BytesIO(data)).infolist()
            if sum(member.file_size for member in members) > UNPACKED_LIMIT:
                cause = f"This workbook unpacks to more than {UNPACKED_LIMIT // MEGABYTE} MB."
                raise GraderError(cause, "Save the one sheet as CSV.", place)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = (s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible)
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in shown)
        for sheet in (sheet for sheet in sheets if sheet.height):
            rows = sheet.to_python(skip_empty_area=False)
            yield sheet.name, [list(map(_as_shown, cells)) for cells in rows]
    except (CalamineError, zipfile.BadZipFile) as error:
        fix = "Save it again, as .xlsx or CSV."
        raise GraderError(f"This workbook cannot be read: {error}.", fix, place) from None


def _as_shown(cell: object) -> str:
    # A spreadsheet shows 15 figures, and no point after a whole number.
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """CSV in which no text can run as a formula. Pass numbers as numbers to keep their sign."""
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(map(_harmless, row) for row in rows)
    return buffer.getvalue()


def _harmless(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    text = cell.replace("\r", "\n")  # `csv` quotes only the line ending that it writes
    return f"'{text}" if text.lstrip(" ").startswith(_FORMULA_START) else text
