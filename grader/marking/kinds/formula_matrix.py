"""A matrix of formulas, such as the Fisher information, which is compared entry by entry."""

from dataclasses import replace

from grader.errors import ExerciseError
from grader.marking.equivalence.comparison import Comparison
from grader.marking.equivalence.space import Space
from grader.marking.kinds.base import Comparer, FormulaKind, Verbatim, by_entries
from grader.marking.kinds.expression import KIND as EXPRESSION
from grader.marking.kinds.matrix import BaseMatrixKind
from grader.marking.reading.spans import Span
from grader.marking.shape import Shape, Symbol
from grader.marking.tolerance import Tolerance
from grader.marking.values import leaves
from grader.notation.defined.matrices import rows_of, written_out
from grader.notation.problems import NoValueError, Reason
from grader.notation.tree import Node


class FormulaMatrixKind(BaseMatrixKind, FormulaKind):
    name, noun = "formula_matrix", "a matrix of formulas"

    def reference(self, tree: Node) -> Node:
        try:
            return written_out(tree)
        except NoValueError as error:
            raise ExerciseError(error.cause, "Mend the matrix.") from None

    def formula_shape(self, reference: Node, symbols: tuple[Symbol, ...]) -> Shape:
        if (rows := rows_of(reference)) is None:
            cause = "The answer is not a matrix with a formula for each entry."
            raise ExerciseError(cause, "Write it row by row, as '[[a, b], [c, d]]'.")
        return Shape(self.name, symbols, length=len(rows), columns=len(rows[0]))

    def space(self, shape: Shape) -> Space:
        return EXPRESSION.space(shape)

    def guide(self, shape: Shape, verbatim: Verbatim) -> str:
        return f"{self.example(shape)}, of formulas."

    def read(self, span: Span, shape: Shape) -> Node:
        each = replace(shape, kind=EXPRESSION.name)
        return self.read_entries(span, shape, lambda cell: EXPRESSION.read(cell.unwrapped(), each))

    def comparer(self, shape: Shape, reference: Node, tolerance: Tolerance) -> Comparer:
        comparers = [EXPRESSION.comparer(shape, entry, tolerance) for entry in leaves(reference)]

        def compare(answer: Node) -> Comparison:
            if len(entries := leaves(answer)) != len(comparers):
                return Comparison(Reason.DIFFERENT)
            pairs = zip(comparers, entries, strict=True)
            return by_entries([compare(entry).reason for compare, entry in pairs])

        return compare


KIND = FormulaMatrixKind()
