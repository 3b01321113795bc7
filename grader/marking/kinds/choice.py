"""A choice among lettered options, or between yes and no."""

from grader.marking.kinds.base import ValueKind, Verbatim
from grader.marking.reading.options import chosen_letters
from grader.marking.reading.spans import Span
from grader.marking.shape import Shape
from grader.marking.tolerance import Tolerance
from grader.notation.print.latex import latex
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Items, Label, Node
from grader.notation.values import Value

YES_NO = ("yes", "no")


class ChoiceKind(ValueKind):
    name, noun = "choice", "a choice"
    has_options = True
    is_typeset = False

    def from_value(self, value: Value, declared: bool) -> tuple[Value, Shape] | None:
        if not isinstance(value, bool):
            return None
        return ("yes" if value else "no",), Shape(self.name, labels=YES_NO)

    def guide(self, shape: Shape, verbatim: Verbatim) -> str:
        if shape.labels == YES_NO:
            return "Type `yes` or `no`."
        if shape.several:
            return "Type the letter of every option that is right, with commas between them."
        return "Type the letter of one option."

    def read(self, span: Span, shape: Shape) -> Node:
        letters = chosen_letters(span, shape)
        if len(letters) != 1 and not shape.several:
            raise NotationError("Choose just one.", "", span.start, Reason.WRONG_LENGTH)
        return Items(tuple(Label(label) for label in shape.labels if label in letters))

    def compare_entries(self, answer: Node, reference: Node, tolerance: Tolerance) -> list[Reason]:
        same = set(self.items(answer)) == set(self.items(reference))
        return [Reason.EQUAL if same else Reason.DIFFERENT]

    def plain(self, tree: Node) -> str:
        return ", ".join(x.text for x in self.items(tree) if isinstance(x, Label)) or "none"

    def latex(self, tree: Node) -> str:
        return latex(Label(self.plain(tree)))


KIND = ChoiceKind()
