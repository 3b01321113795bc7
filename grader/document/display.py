"""How a value appears on a sheet.

A number is shown exactly if it is a decimal of at most 17 figures or a simple fraction, and
otherwise to 6 figures. `as_shown` is the number that a student then reads.
"""

from collections.abc import Sequence

from flint import arb, fmpq

from grader.document.passage import DataTable
from grader.errors import ExerciseError
from grader.inference.text.arguments import as_label, check_size
from grader.notation.budget import spend_operations
from grader.notation.figures import PLAIN_DATA, round_figures, show_decimal
from grader.notation.values import Real, Value

EXACT_FIGURES = 17
ROUNDED_FIGURES = 6
SHOWN_LIMIT = 200_000

_LONGEST_WHOLE = 10**EXACT_FIGURES
_FEW_PLACES = 4
_SIMPLE_DENOMINATOR = 1000
_PADDED_PLACES = 6
_OPERATIONS_TO_SHOW = 10


def as_shown(value: Value) -> Value:
    if isinstance(value, str) or (type(value) is int and abs(value) < _LONGEST_WHOLE):
        return value
    if isinstance(value, tuple):
        return tuple(map(as_shown, value))
    if isinstance(value, dict):
        return {label: as_shown(entry) for label, entry in value.items()}
    return _readable(value)


def as_decimals(value: Value) -> Value:
    """The value as a data file holds it, where no program would read a fraction."""
    if isinstance(value, tuple):
        return tuple(map(as_decimals, value))
    if isinstance(value, dict):
        return {label: as_decimals(entry) for label, entry in value.items()}
    if isinstance(value, fmpq) and not _decimal(value):
        return round_figures(value, ROUNDED_FIGURES)
    return as_shown(value)


def _readable(number: Real) -> Real:
    if isinstance(number, arb):
        if not number.is_finite():
            return number
        return 0 if number.contains(0) else round_figures(number, ROUNDED_FIGURES)
    if _is_simple(exact := fmpq(number)) or _is_short(exact) or _decimal(number):
        return number
    return round_figures(number, ROUNDED_FIGURES)


def _is_simple(number: fmpq) -> bool:
    return bool(number.q < _SIMPLE_DENOMINATOR and abs(number.p) < 10**ROUNDED_FIGURES)


def _is_short(number: fmpq) -> bool:
    """Whether it is plainly a decimal, as most data are, without writing it out."""
    return bool(
        10**_FEW_PLACES % number.q == 0 and abs(number) < 10 ** (EXACT_FIGURES - _FEW_PLACES)
    )


def _decimal(number: int | fmpq) -> str | None:
    if fmpq(number).height_bits() > 10_000:
        return None
    return show_decimal(number, EXACT_FIGURES, PLAIN_DATA)


def show(value: Value) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return ", ".join(_cells(value)) or "none"
    if isinstance(value, dict):
        return ", ".join(f"{label}: {_cell(entry)}" for label, entry in value.items())
    return _number(value)


def _number(number: Real) -> str:
    if type(number) is int and abs(number) < _LONGEST_WHOLE:
        return str(number)
    if not isinstance(number, arb) and (decimal := _decimal(number)):
        return decimal
    number = _readable(number)
    if isinstance(number, arb):
        return "∞" if number > 0 else "-∞"
    return _decimal(number) or (str(number) if _is_simple(fmpq(number)) else as_label(number))


def _cell(value: Value) -> str:
    return f"({show(value)})" if isinstance(value, (tuple, dict)) else show(value)


def _cells(values: Sequence[Value]) -> list[str]:
    """The entries of a list. They are written alike: 20.0 beside 31.4, and 1/4 beside 4/7."""
    check_size(len(values), SHOWN_LIMIT)
    spend_operations(_OPERATIONS_TO_SHOW * len(values))
    cells = list(map(_cell, values))
    if not {int, fmpq}.issuperset(map(type, values)):
        return cells
    text = "".join(cells)
    if "/" in text:
        shares = zip(values, cells, strict=True)
        return [str(v) if isinstance(v, fmpq) and _is_simple(v) else cell for v, cell in shares]
    if "e" in text or "." not in text:
        return cells
    parts = [cell.partition(".") for cell in cells]
    places = max((len(decimals) for _, _, decimals in parts), default=0)
    if not 0 < places <= _PADDED_PLACES:
        return cells
    return [f"{whole}.{decimals:0<{places}}" for whole, _, decimals in parts]


def shown_value(value: Value) -> str | DataTable:
    """Text, or a table with its labels along the top."""
    if not isinstance(value, dict):
        return show(value)
    entries = tuple(value.values())
    if entries and all(isinstance(entry, tuple) for entry in entries):
        return column_table(entries, tuple(value))
    rows = {label: entry for label, entry in value.items() if isinstance(entry, dict)}
    if len(rows) == len(value) and len(headers := {tuple(row) for row in rows.values()}) == 1:
        cells = tuple((label, *map(_cell, row.values())) for label, row in rows.items())
        return DataTable(("", *headers.pop()), cells)
    return DataTable(tuple(value), (tuple(_cells(entries)),))


def column_table(values: Sequence[Value], header: Sequence[str], caption: str = "") -> DataTable:
    """Lists side by side. A table takes two columns: its labels and its entries."""
    columns: list[Sequence[Value]] = []
    for value in values:
        if isinstance(value, dict):
            columns += [tuple(value), tuple(value.values())]
        else:
            columns.append(value if isinstance(value, tuple) else (value,))
    if len(lengths := {len(column) for column in columns}) > 1:
        cause = f"These columns have from {min(lengths)} to {max(lengths)} entries."
        raise ExerciseError(cause, "Give them one length, or a table each.")
    if len(header) != len(columns):
        cause = f"This table has {len(columns)} columns and {len(header)} headings."
        raise ExerciseError(cause, 'Give one for each column, as header=["…", "…"].')
    check_size(sum(map(len, columns)), SHOWN_LIMIT)
    return DataTable(tuple(header), tuple(zip(*map(_cells, columns), strict=True)), caption)
