"""A written answer, such as a proof or an explanation, which only a person can mark."""

from typing import NoReturn

from grader.errors import ExerciseError
from grader.marking.kinds.base import AnswerKind, Verbatim
from grader.marking.reading.spans import Span
from grader.marking.shape import Shape
from grader.marking.tolerance import Tolerance
from grader.notation.tree import Label, Node

WRITTEN = Shape("written", multiline=True)


class WrittenKind(AnswerKind):
    name, noun = "written", "a written answer"
    needs_person = True
    is_typeset = is_cleaned = False
    longest = 20_000  # a spreadsheet's cell holds 32,767 characters

    def guide(self, shape: Shape, verbatim: Verbatim) -> str:
        return "Answer in your own words. A person will mark this part."

    def read(self, span: Span, shape: Shape) -> Node:
        return Label(span.text)

    def comparer(self, shape: Shape, reference: Node, tolerance: Tolerance) -> NoReturn:
        raise ExerciseError("A written answer cannot be compared.", "A person must mark it.")

    def plain(self, tree: Node) -> str:
        words = len(tree.text.split()) if isinstance(tree, Label) else 0
        return f"text of {words:,} word{'s' * (words != 1)}, for a person to mark"


KIND = WrittenKind()
