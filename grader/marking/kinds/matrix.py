"""A matrix of numbers, which earns the share of its entries that are right."""

import re
from collections.abc import Callable, Sequence

from grader.errors import ExerciseError
from grader.marking.kinds.base import AnswerKind, ValueKind, Verbatim
from grader.marking.kinds.number import compare_in_order
from grader.marking.reading.chains import links_of
from grader.marking.reading.grids import grid_of, printed_rows
from grader.marking.reading.lists import TRANSPOSE, read_entry
from grader.marking.reading.real_value import require_value
from grader.marking.reading.spans import Separator, Span
from grader.marking.shape import Shape
from grader.marking.tolerance import Tolerance
from grader.marking.values import is_real, leaves
from grader.notation.defined.matrices import matrix_of, rows_of, written_out
from grader.notation.edit import call, free_names, number
from grader.notation.parse.reader import read_formula
from grader.notation.print.latex import latex
from grader.notation.problems import NotationError, NoValueError, Reason
from grader.notation.tree import Items, Node
from grader.notation.values import Value, members

MOST_ENTRIES = 200

_OPENING = re.compile(
    r"(?:\\left\s*[(\[]\s*)?\\begin|\[|\(\s*\([^()]*,|(?:\w+\.)*(?:array|[Mm]atrix|[rc]bind|diag)\s*\("
)
_SUFFIX = re.compile(rf"(.*[)\]}}])\s*(?:({TRANSPOSE})|(\^\s*[({{]?-1[)}}]?|⁻¹))", re.DOTALL)
_FUNCTION = re.compile(r"(?:\w+\.)*(?:(t|transpose)|(inv|inverse|solve))\s*(\(.*\))", re.DOTALL)
_TIMES = re.compile(r"(.*?)\s*(?:\*|\\cdot|\\times)?\s*", re.DOTALL)
_AFTER = Separator(r"(?<=[)\]}])\s*(?=[*/]|\\cdot|\\times)")
_PRODUCT = Separator(r"\s+|[*/]")
_SUM = Separator(r"(?<=[\w)\]}])(?<![\d.][eE])\s*[-+]")


class BaseMatrixKind(AnswerKind):
    """What a matrix of numbers and a matrix of formulas share."""

    by_entry = is_long = True

    def example(self, shape: Shape) -> str:
        size = f"{shape.length} × {shape.columns}"
        return f"Type a {size} matrix row by row, as `[[…, …], […, …]]`"

    def read_entries(self, span: Span, shape: Shape, read: Callable[[Span], Node]) -> Node:
        span = links_of(span)[-1]
        try:
            tree = _read(span, shape.length or 1, shape.columns or 1, read)
        except NoValueError as error:
            raise NotationError(error.cause, "Give its entries.", span.start) from None
        for entry in leaves(tree):  # Dividing or inverting may have left one with no value.
            require_value(entry, self.space(shape), span.start)
        return tree

    def latex(self, tree: Node) -> str:
        rows = r" \\ ".join(" & ".join(map(latex, row)) for row in rows_of(tree) or ())
        return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"

    def entry_names(self, shape: Shape) -> list[str]:
        rows, columns = (range(1, (size or 0) + 1) for size in (shape.length, shape.columns))
        return [f"row {row} column {column}" for row in rows for column in columns]


class MatrixKind(BaseMatrixKind, ValueKind):
    name, noun = "matrix", "a matrix"
    is_numeric = True
    with_symbols = "formula_matrix"

    def from_value(self, value: Value, declared: bool) -> tuple[Value, Shape] | None:
        # The labels of a two-way table are dropped only if the author says so.
        lists = (tuple, dict) if declared else tuple
        if not isinstance(value, lists) or not all(isinstance(x, lists) for x in members(value)):
            return None
        rows = tuple(map(members, members(value)))
        widths = set(map(len, rows))
        if len(widths) != 1 or 0 in widths or not all(all(map(is_real, row)) for row in rows):
            return None
        if len(rows) * len(rows[0]) > MOST_ENTRIES:
            cause = f"The matrix has more than the limit of {MOST_ENTRIES} entries."
            raise ExerciseError(cause, "Ask for one row of it.")
        return rows, Shape(self.name, length=len(rows), columns=len(rows[0]))

    def from_entries(self, entries: object) -> tuple[Shape, Node] | None:
        if not isinstance(entries, Sequence):
            return None
        texts = (
            f"[{', '.join(map(str, x))}]" if isinstance(x, list | tuple) else x for x in entries
        )
        tree = Items(tuple(read_formula(str(text)) for text in texts))
        if (rows := rows_of(tree)) is None:
            return None
        name = self.with_symbols if free_names(tree) else self.name
        return Shape(name, length=len(rows), columns=len(rows[0])), tree

    def guide(self, shape: Shape, verbatim: Verbatim) -> str:
        return f"{self.example(shape)}."

    def read(self, span: Span, shape: Shape) -> Node:
        return self.read_entries(span, shape, read_entry)

    def compare_entries(self, answer: Node, reference: Node, tolerance: Tolerance) -> list[Reason]:
        return compare_in_order(leaves(answer), leaves(reference), tolerance)

    def boxes(self, value: Value) -> list[tuple[str, Value]]:
        return [
            (f"row {row} column {column}", entry)
            for row, entries in enumerate(members(value), 1)
            for column, entry in enumerate(members(entries), 1)
        ]

    def laid_out(self, shape: Shape, numerals: Sequence[str]) -> dict[str, str]:
        width = shape.columns or 1
        rows = (", ".join(numerals[k : k + width]) for k in range(0, len(numerals), width))
        return {"": f"[[{'], ['.join(rows)}]]"}


KIND = MatrixKind()


def _read(span: Span, rows: int, columns: int, read: Callable[[Span], Node]) -> Node:
    """A matrix, perhaps transposed, inverted, or with a factor before or after it."""
    if (called := span.match(_FUNCTION)) and span.group(called).is_group():
        inner = Span(span.source, called.start(3) + 1, span.end - 1).stripped()
        return _applied(bool(called[1]), inner, rows, columns, read)
    opening = span.search(_OPENING)
    if opening and not printed_rows(span, columns):
        before = Span(span.source, span.start, opening.start())
        if before.stripped().text and before.text.count("(") == before.text.count(")"):
            rest = _read(Span(span.source, opening.start(), span.end), rows, columns, read)
            return _scaled(before, rest, read)
        matrix, *after = span.split(_AFTER)
        if len(after) == 1 and (scale := re.match(r"/|\*|\\cdot|\\times", after[0].text)):
            factor = _factor(
                Span(span.source, after[0].start + scale.end(), span.end), read, scale[0] == "/"
            )
            operator = "/" if scale[0] == "/" else "*"
            return written_out(call(operator, _read(matrix, rows, columns, read), factor))
    suffix = span.match(_SUFFIX)
    if suffix and ((inner := span.group(suffix, 1)).is_group() or inner.text.startswith("\\begin")):
        return _applied(bool(suffix[2]), inner, rows, columns, read)
    grid = grid_of(span, rows, columns)
    if [len(row) for row in grid] != [columns] * rows:
        cause = f"This is not {rows} row{'s' * (rows > 1)} of {columns}."
        fix = "Write it row by row, as [[a, b], [c, d]]."
        raise NotationError(cause, fix, span.start, Reason.WRONG_LENGTH)
    return matrix_of([[read(cell) if cell.end else number(0) for cell in row] for row in grid])


def _applied(
    is_transpose: bool, inner: Span, rows: int, columns: int, read: Callable[[Span], Node]
) -> Node:
    function = "transpose" if is_transpose else "inverse"
    return written_out(call(function, _read(inner, columns, rows, read)))


def _scaled(before: Span, matrix: Node, read: Callable[[Span], Node]) -> Node:
    if before.stripped().text == "-":
        return written_out(call("neg", matrix))
    factor = before.match(_TIMES)
    assert factor
    return written_out(call("*", _factor(before.group(factor), read), matrix))


def _factor(span: Span, read: Callable[[Span], Node], is_divisor: bool = False) -> Node:
    """What multiplies the whole matrix. In `1 + 2 [[…]]` and `[[…]]/2 N`, only a part does."""
    span = span.stripped()
    if len(span.split(_SUM)) > 1 or (is_divisor and len(span.split(_PRODUCT)) > 1):
        cause = "It is not clear how much of this applies to the matrix."
        raise NotationError(cause, "Put it in brackets.", span.start, Reason.AMBIGUOUS)
    return read(span)
