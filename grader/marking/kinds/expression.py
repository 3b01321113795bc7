"""A formula, compared with the reference for all values of its symbols."""

import re

from grader.marking.equivalence.formula import MeteredFormula
from grader.marking.equivalence.space import Space, space_of
from grader.marking.kinds.base import Comparer, FormulaKind
from grader.marking.reading.factorials import require_cancelled
from grader.marking.reading.logarithms import require_log_taken
from grader.marking.reading.scalars import (
    MERE_LABEL,
    chain_warning,
    links_of,
    read_tree,
    require_value,
    without_title,
)
from grader.marking.reading.spans import Separator, Span
from grader.marking.shape import Shape
from grader.marking.tolerance import Tolerance
from grader.notation.tree import Node

_DIFFERENTIAL = r"\s*(?:d|∂|\\partial|\\mathrm\{d)"
_DERIVATIVE = rf"(?:\\[dt]?frac\s*\{{)?{_DIFFERENTIAL}[^/]*(?:/|\}}\s*\{{){_DIFFERENTIAL}"
_CONSTANT_TERM = re.compile(
    r"[-+]?(?:\s|\\[,; ])*+(?:\\[a-z]+\s*\{\s*)?\(?(const(?:ants?|s|\.)?|c)\)?(?:\s*\})?\s*", re.I
)
_TERMS = Separator(r"(?<=[\w)\]}|!.,;])(?<!cdot)(?<!times)\s*(?=[-+])")


class ExpressionKind(FormulaKind):
    name, noun = "expression", "a formula"

    def space(self, shape: Shape) -> Space:
        return space_of(shape.symbols, shape.wrt if shape.up_to else (), bool(shape.up_to))

    def read(self, span: Span, shape: Shape) -> Node:
        space, last = self.space(shape), _links(span, shape)[-1]
        if shape.up_to == "constant":
            last = _without_constant(last, space)
        tree = read_tree(last, space)
        require_value(MeteredFormula(tree), space, last.start)
        require_cancelled(tree, shape.cancelled)
        if shape.expanded_log:
            require_log_taken(tree, shape.wrt or space.domain.symbols)
        return tree

    def warning(self, span: Span, shape: Shape, tree: Node) -> str:
        return "" if shape.up_to else chain_warning(_links(span, shape), tree, self.space(shape))

    def comparer(self, shape: Shape, reference: Node, tolerance: Tolerance) -> Comparer:
        # Imported late, since `grader check` compares nothing.
        from grader.marking.equivalence.expressions import ExpressionKey

        space = self.space(shape)
        space.require_real(reference)
        return ExpressionKey(reference, space, shape.up_to).compare


KIND = ExpressionKind()


def _links(span: Span, shape: Shape) -> list[Span]:
    links = links_of(without_title(span))
    return _without_final_zero(links) if shape.may_end_in_zero else links


def _without_final_zero(links: list[Span]) -> list[Span]:
    """Drop `= 0` after a formula, but not after a mere label such as `dL/dx`."""
    if len(links) == 1 or links[-1].text != "0":
        return links
    is_label = links[-2].match(MERE_LABEL) or re.match(_DERIVATIVE, links[-2].text)
    return links if is_label else links[:-1]


def _without_constant(span: Span, space: Space) -> Span:
    """Drop `+ const`."""
    terms = span.split(_TERMS)
    for term in terms if len(terms) > 1 else ():
        match = term.match(_CONSTANT_TERM)
        if match and not space.vocabulary.declared(match[1]):
            return span.blanked(term.start, term.end)
    return span
