"""A derivation, a step a line. It is read here, and marked by `exercise.working`."""

from typing import NoReturn

from grader.errors import ExerciseError
from grader.marking.equivalence.space import Space, space_of
from grader.marking.kinds.base import FormulaKind, Verbatim
from grader.marking.reading.spans import Span
from grader.marking.reading.working.lines import MOST_LINES, read_lines
from grader.marking.reading.working.statements import WorkingLine
from grader.marking.shape import Shape
from grader.marking.tolerance import Tolerance
from grader.notation.edit import number
from grader.notation.problems import NotationError
from grader.notation.tree import Node


class WorkingKind(FormulaKind):
    name, noun = "working", "lines of working"
    is_cleaned = False
    longest = 6000

    def space(self, shape: Shape) -> Space:
        return space_of(shape.symbols, shape.wrt, False)

    def guide(self, shape: Shape, verbatim: Verbatim) -> str:
        return f"Type a step a line, on at most {MOST_LINES} lines, with any words you like,"

    def lines(self, span: Span, shape: Shape) -> tuple[WorkingLine, ...]:
        multipliers = [x.name for x in shape.symbols if "multiplier" in x.meaning]
        lines = read_lines(span.text, self.space(shape).vocabulary, multipliers)
        if any(line.statements for line in lines):
            return lines
        if unread := next((line for line in lines if line.problem), None):
            raise NotationError(f"Line {unread.number} cannot be read.", unread.problem)
        raise NotationError("There is no formula here.", "Write each step in symbols.")

    def read(self, span: Span, shape: Shape) -> Node:
        """Which formula the lines end in is for the marker to find."""
        return number(0)

    def comparer(self, shape: Shape, reference: Node, tolerance: Tolerance) -> NoReturn:
        raise ExerciseError("Working is marked against a model.", "Use 'ask: estimator'.")


KIND = WorkingKind()
