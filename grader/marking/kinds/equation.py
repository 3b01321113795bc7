"""An equation, compared with the reference by its solutions."""

from typing import TypeGuard

from grader.marking.equivalence.space import Space, space_of
from grader.marking.kinds.base import Comparer, FormulaKind
from grader.marking.reading.chains import links_of
from grader.marking.reading.conditions import Conditioned
from grader.marking.reading.form import require_written_out
from grader.marking.reading.real_value import require_value
from grader.marking.reading.spans import Span
from grader.marking.shape import Shape
from grader.marking.tolerance import Tolerance
from grader.notation.edit import call, difference, number
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Call, Node


class EquationKind(FormulaKind):
    name, noun = "equation", "an equation"
    has_unknown = True

    def reference(self, tree: Node) -> Node:
        """The side that equals zero."""
        return difference(*tree.arguments) if _has_sides(tree) else tree

    def space(self, shape: Shape) -> Space:
        return space_of(shape.symbols, shape.wrt, False)

    def read(self, span: Span, shape: Shape) -> Node:
        answer = Conditioned(span, space := self.space(shape), shape.entrywise)
        links = links_of(answer.span)
        if len(links) == 1:
            answer.read(links[0])
            cause = "An equation is asked for, but this has no '='."
            raise NotationError(cause, "Write both sides.", links[0].end, Reason.NOT_AN_EQUATION)
        if not links[-2].text:
            raise NotationError("Something is missing before '='.", "Add it.", links[-2].start)
        left, right = map(answer.read, links[-2:])
        require_value(difference(left, right), space, links[-2].start)
        require_written_out(tree := call("=", left, right), shape)
        return tree

    def comparer(self, shape: Shape, reference: Node, tolerance: Tolerance) -> Comparer:
        # Imported late, since `grader check` compares nothing.
        from grader.marking.equivalence.equations import EquationKey

        space = self.space(shape)
        space.require_real(self.reference(reference))
        return EquationKey(reference, space, shape.wrt).compare

    def as_answer(self, reference: Node) -> Node:
        return reference if _has_sides(reference) else call("=", reference, number(0))


KIND = EquationKind()


def _has_sides(tree: Node) -> TypeGuard[Call]:
    return isinstance(tree, Call) and tree.function == "="
