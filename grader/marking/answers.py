"""Read an answer. Only the question's public shape goes in, so "invalid" cannot leak the key."""

import re

from grader.marking.equivalence.formula import Formula
from grader.marking.equivalence.space import Space, space_of
from grader.marking.kinds import scalars
from grader.marking.kinds.logarithms import require_log_taken
from grader.marking.outcome import Reading
from grader.marking.shape import Kind, Shape
from grader.marking.spans import Span
from grader.notation.characters import fold
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Node

LONGEST_ANSWER = 4000
# Most answers have no label, no chain and nothing around them.
_BARE = re.compile(r"(?! )[-+*/^()!,._ A-Za-z0-9]++(?<![ .])").fullmatch


def read_answer(typed: str, shape: Shape) -> Reading:
    """Raises NotationError unless the text can be read in just one way."""
    return read_in_space(typed, shape, space_of(shape))[0]


def read_in_space(typed: str, shape: Shape, space: Space) -> tuple[Reading, Formula | None]:
    """The reading, and for an expression the formula that has been compiled to check it."""
    if shape.kind is Kind.EXPRESSION:
        return _read_expression(_links(typed), shape, space)
    if shape.kind is Kind.NUMBER:
        links = _links(typed)
        tree = scalars.read_number(links[-1], space)
        return Reading(shape.kind, tree, scalars.chain_warning(links, tree, space)), None
    return Reading(shape.kind, _read_other(whole_span(typed), shape, space)), None


def whole_span(typed: str) -> Span:
    if len(typed) > LONGEST_ANSWER:
        cause = f"This has more than {LONGEST_ANSWER:,} characters."
        raise NotationError(cause, "Write it more simply.", LONGEST_ANSWER, Reason.TOO_LARGE)
    span = Span(fold(typed), 0, len(typed)).unwrapped()
    if span.start == span.end:
        raise NotationError("There is no answer here.", "", None, Reason.EMPTY)
    return span


def _links(typed: str) -> list[Span]:
    if len(typed) <= LONGEST_ANSWER and _BARE(typed):
        return [Span(typed, 0, len(typed))]
    return scalars.links_of(scalars.without_title(whole_span(typed)))


def _read_expression(links: list[Span], shape: Shape, space: Space) -> tuple[Reading, Formula]:
    if shape.may_end_in_zero:
        links = scalars.without_final_zero(links)
    last = scalars.without_constant(links[-1], space) if shape.up_to == "constant" else links[-1]
    formula = Formula(scalars.read_tree(last, space))
    scalars.require_value(formula, space, last.start)
    if shape.expanded_log:
        require_log_taken(formula.tree, shape.wrt or space.domain.symbols)
    warning = (
        "" if shape.up_to or len(links) == 1 else scalars.chain_warning(links, formula.tree, space)
    )
    return Reading(shape.kind, formula.tree, warning), formula


def _read_other(span: Span, shape: Shape, space: Space) -> Node:
    if shape.kind is Kind.EQUATION:
        return scalars.read_equation(scalars.links_of(span), space)
    # Imported late, as its patterns take a tenth of the time that a command has to start.
    from grader.marking.kinds import lists

    match shape.kind:
        case Kind.VECTOR:
            return lists.read_vector(span, shape.length, space)
        case Kind.TABLE:
            return lists.read_table(span, shape.labels, space)
        case Kind.SET:
            return lists.read_set(span, space)
    return lists.read_choice(span, shape)
