"""What to type for full marks."""

from flint import arb

from grader.marking.kinds.numbers import value_of
from grader.marking.shape import Kind, Shape
from grader.marking.writing import answer_plain
from grader.notation.edit import call, map_children, number
from grader.notation.figures import read_number, show_exact
from grader.notation.tree import Call, Constant, Items, Label, Node, Table

_LARGEST_TYPED_FRACTION = 10**6


def answer_text(shape: Shape, reference: Node) -> str:
    """Numbers are exact where that is short, and otherwise rounded to six figures."""
    if shape.kind is Kind.EQUATION and not (
        isinstance(reference, Call) and reference.function == "="
    ):
        reference = call("=", reference, number(0))
    elif shape.kind not in (Kind.EXPRESSION, Kind.EQUATION):
        reference = worked_out(reference, 6)
    return answer_plain(shape.kind, reference)


def worked_out(tree: Node, figures: int) -> Node:
    if isinstance(tree, Items | Table | Label):
        return map_children(tree, lambda child: worked_out(child, figures))
    value = value_of(tree)
    if (
        not isinstance(value, arb)
        and value.denominator * abs(int(value.numerator)) < _LARGEST_TYPED_FRACTION
    ):
        return number(value)
    text = show_exact(value, figures)
    size = Constant("inf") if text.endswith("inf") else read_number(text.lstrip("-"))
    return call("neg", size) if text.startswith("-") else size
