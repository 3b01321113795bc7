"""Find the rows and cells of a matrix, as it is typed or as R, NumPy or pandas prints it."""

import re
from typing import TypeAlias

from grader.marking.reading.lists import COMMAS, inside_brackets, list_contents
from grader.marking.reading.spans import ROW_BREAK, Separator, Span
from grader.notation.patterns import regex
from grader.notation.problems import NotationError

Grid: TypeAlias = list[list[Span]]

NUMERAL = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?:/\d+)?|[Ii]nf\b)"
# R heads the ends of an interval with their percentages, and counts rows and columns in brackets.
_TOKEN = regex(r"[\d.]+ %|\[\d*,\d*\]|\S+")
_IS_NUMERAL = regex(NUMERAL)
_HEADING = regex(r"[\d.]+ ?%|\[\d*,?\d*\]|\(?[^\W\d][\w.]*\)?|##|#>")
_ROWS = Separator(rf"(?<!\\);|{ROW_BREAK}|\n")
_BETWEEN_GROUPS = Separator(r"(?<=[)\]}])\s*[,;]?\s*(?=[(\[{]|c\(|\\\{)")
_CELLS = (Separator("&"), Separator(r"(?<!\\),\s"), COMMAS, Separator(r"\s+"))
_CALL = regex(r"(?:\w+\.)*(array|[Mm]atrix|rbind|cbind|diag)\s*\((.*)\)", re.DOTALL)
_R_OPTION = regex(r"\s*(?:(nr|nc|byrow|dtype)\w*\s*=)?\s*([\w.]+)\s*")
_ENVIRONMENT = regex(r"\\begin\{(\w*matrix|array)\}(?:\{[lcr| ]+\})?(.*)\\end\{\1\}", re.DOTALL)


def printed_rows(span: Span, columns: int) -> Grid:
    """The rows of numbers between a printout's headings; none if it is no such printout."""
    tokens = [span.group(x) for x in span.finditer(_TOKEN)]
    kinds = "".join(
        "n" if token.match(_IS_NUMERAL) else "h" if token.match(_HEADING) else "?"
        for token in tokens
    )
    # Headings come first, and then at most one to a row, so a word among numbers is not dropped.
    row = f"n{{{columns}}}"
    is_marked = re.match(r"#|\[\d*,?\d*\]|[\d.]+ ?%", span.text)
    fits = (
        kinds == "n" * columns
        or re.fullmatch(f"h{{{columns}}}(?:h{row}){{2,}}", kinds)
        or (is_marked and re.fullmatch(f"h*(?:h{{0,2}}{row})+", kinds))
    )
    numbers = [token for token, kind in zip(tokens, kinds, strict=True) if kind == "n"]
    return [numbers[k : k + columns] for k in range(0, len(numbers), columns)] if fits else []


def grid_of(span: Span, rows: int, columns: int) -> Grid:
    """The cells, row by row. An empty cell is a 0 that `diag` leaves out."""
    if printed := printed_rows(span, columns):
        return printed
    if called := span.match(_CALL):
        return _of_call(called[1].lower(), span.group(called, 2).stripped(), rows, columns)
    is_delimited = span.text.startswith("\\begin") or not _ENVIRONMENT.search(span.text)
    inside = inside_brackets(span) if span.is_group() else None
    if (environment := span.match(_ENVIRONMENT)) and environment[1].lower() != "vmatrix":
        inside = span.group(environment, 2).stripped()
    elif inside and not is_delimited:
        return grid_of(inside, rows, columns)
    return _rows(inside or span, columns)


def _rows(span: Span, columns: int) -> Grid:
    groups = [group.stripped() for group in span.split(_BETWEEN_GROUPS)]
    if not all(group.is_group() and list_contents(group) != group for group in groups):
        groups = [row.stripped() for row in span.split(_ROWS)]
    return [_cells(row, columns) for row in groups if row.text]


def _cells(row: Span, count: int) -> list[Span]:
    """Cut at the first separator that gives so many, so that decimal commas can stay."""
    inside = (list_contents(row) if row.is_group() else row).stripped()
    if inside.text.endswith(","):
        inside = Span(inside.source, inside.start, inside.end - 1)
    ways = [inside.split(separator) for separator in _CELLS]
    return next((way for way in ways if len(way) == count), max(ways[:3], key=len))


def _of_call(function: str, arguments: Span, rows: int, columns: int) -> Grid:
    if function == "diag":
        diagonal, zero = _cells(arguments, rows), Span(arguments.source, 0, 0)
        return [[x if x is y else zero for y in diagonal] for x in diagonal]
    if function == "rbind":
        return _rows(arguments, columns)
    if function == "cbind":
        return _transposed(_rows(arguments, rows), arguments)
    first, *others = (part.stripped() for part in arguments.split(COMMAS))
    options: dict[str, str] = {}
    for other in others:
        if not (option := other.match(_R_OPTION)):
            raise NotationError(f"'{other.text}' cannot be read here.", "Remove it.", other.start)
        unnamed = (name for name in ("nr", "nc", "byrow") if name not in options)
        options[option[1] or next(unnamed, "")] = option[2]
    if function == "array" or not first.text.startswith("c("):
        if options.keys() - {"dtype"}:
            raise NotationError("This array cannot be read.", "Write [[…], […]].", first.start)
        return grid_of(first, rows, columns)
    return _filled(_cells(first, rows * columns), options, arguments)


def _filled(cells: list[Span], options: dict[str, str], arguments: Span) -> Grid:
    """R's `matrix(c(…), nrow=2)`, which fills the columns first unless `byrow` is set."""
    sizes = {
        k: int(x)
        for k, x in options.items()
        if k in ("nr", "nc") and re.fullmatch("[1-9][0-9]?", x)
    }
    height = sizes.get("nr") or max(1, len(cells) // sizes.get("nc", 1))
    width = sizes.get("nc") or max(1, len(cells) // height)
    by_row = options.get("byrow", "F")
    if height * width != len(cells) or by_row not in ("T", "TRUE", "F", "FALSE"):
        cause = "These entries do not fill such a matrix."
        raise NotationError(cause, "Write it as [[…], […]].", arguments.start)
    if by_row.startswith("T"):
        return [cells[k : k + width] for k in range(0, len(cells), width)]
    return [cells[k::height] for k in range(height)]


def _transposed(grid: Grid, span: Span) -> Grid:
    if len(set(map(len, grid))) > 1:
        raise NotationError("These columns differ in length.", "Make them equal.", span.start)
    return [list(row) for row in zip(*grid, strict=True)]
