"""Pieces of a worked solution: displayed equations, and numbers as they are shown."""

from collections.abc import Iterable, Sequence

import numpy as np

from grader.document.passage import DataTable, Maths, Passage, listed, literal, maths, slot
from grader.exercise.asks.base import Ask
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.quantity import Dataset
from grader.exercise.spec.exercise import Settings
from grader.inference.model.model import Data
from grader.inference.optimise.objective import real
from grader.inference.tape import Numeric
from grader.marking.values import is_real
from grader.notation.edit import free_names, substitute
from grader.notation.figures import show_exact, show_rounded
from grader.notation.parse.reader import read_formula
from grader.notation.print.latex import latex, latex_hat, latex_matrix
from grader.notation.print.text import unicode_text
from grader.notation.tree import Entry, Items, Name, Node
from grader.notation.values import Value, members

_FIGURES = 6
ENTRIES_SHOWN = 30


def numeral(value: Value | float) -> str:
    return show_rounded(value, _FIGURES) if isinstance(value, float) else show_exact(real(value))


def numerals(value: Value) -> str:
    """A number, or the first entries of a list, with commas between."""
    entries = members(value)
    return ", ".join(map(numeral, entries[:ENTRIES_SHOWN])) + ", …" * (len(entries) > ENTRIES_SHOWN)


def filled(source: str, *values: Node | Value | float) -> Passage:
    """A passage in which each ◊ is the next formula or number."""
    pieces = source.split("◊")
    text = "".join(piece + slot(k) for k, piece in enumerate(pieces[:-1])) + pieces[-1]
    return Passage(text, tuple(map(_shown, values)))


def _shown(value: Node | Value | float) -> Maths | str:
    value = operand(value) if isinstance(value, tuple) else value
    return Maths(value, latex_matrix) if isinstance(value, Node) else numeral(value)


def operand(value: Value | float) -> Node:
    """A number, list or matrix as a formula, which takes brackets where its sign needs them."""
    if isinstance(value, tuple):
        return Items(tuple(map(operand, value)))
    return read_formula(numeral(value))


def with_constants(tree: Node, dataset: Dataset) -> Node:
    """A formula in the parameters, with the student's numbers for the entries of the data."""
    names = free_names(tree) & dataset.data.keys() - set(dataset.estimates.model().names)
    return substitute(
        tree, {n: operand(dataset.data[n]) for n in names if is_real(dataset.data[n])}
    )


def hat(of: Node) -> str:
    return latex_hat(of) if isinstance(of, Name | Entry) else r"\text{estimate}"


def point_text(lead: str, names: Iterable[str], values: Data, end: str = ".") -> Passage:
    names = list(names)
    settings = listed([f"${latex(Name(name))} = ◊$" for name in names])
    return filled(f"{lead} {settings}{end}", *(values[name] for name in names))


def matrix_table(labels: Sequence[Node], rows: Iterable[Iterable[Value | float]]) -> Passage:
    """A table's headings are plain text, so with a label such as b_north it is typeset instead."""
    names = [*map(unicode_text, labels)]
    if any("_" in name for name in names):
        matrix = Items(tuple(Items(tuple(map(operand, row))) for row in rows))
        order = listed([*map(maths, labels)])
        return filled(f"$$◊$$ Its rows and columns are for {order}.", matrix)
    cells = tuple((name, *map(numeral, row)) for name, row in zip(names, rows, strict=True))
    return literal(DataTable(("", *names), cells))


def is_asked(estimates: Estimates, ask: type[Ask], given: Settings) -> bool:
    """Whether some part asks this, so that its solution need not be repeated."""
    asked = (part.task.ask for part in estimates.exercise.parts)
    return any(isinstance(other, ask) and other.given == given for other in asked)


def conditions_text(conditions: Iterable[Node]) -> str:
    return listed([*map(maths, conditions)])


def without_noise(matrix: Numeric) -> Numeric:
    """An entry that is 0 in theory comes out of floats as, say, 1e-15."""
    scales = np.sqrt(np.outer(matrix.diagonal(), matrix.diagonal()))
    return np.where(abs(matrix) < 1e-9 * scales, 0.0, matrix)
