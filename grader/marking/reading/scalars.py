"""Read one number or formula, with any label or chain in front of it."""

from collections.abc import Iterator
from typing import NoReturn

from flint import fmpq

from grader.marking.equivalence.domain import Point
from grader.marking.equivalence.formula import MeteredFormula, size
from grader.marking.equivalence.meter import OverworkedError
from grader.marking.equivalence.sign_changes import critical_points
from grader.marking.equivalence.space import NO_SYMBOLS, Space, scopes
from grader.marking.reading.chains import MERE_LABEL, links_of, require_one_value
from grader.marking.reading.conditions import Conditioned, holds
from grader.marking.reading.spans import Separator, Span
from grader.marking.shape import Shape
from grader.marking.tolerance import DEFAULT_TOLERANCE
from grader.notation.edit import call, children, free_indices, free_names, nodes, numeric, unsigned
from grader.notation.evaluate.arithmetic import is_infinite
from grader.notation.figures import LARGEST_EXPONENT, last_place, rational, significant_figures
from grader.notation.functions import DENSITIES
from grader.notation.parse.reader import read
from grader.notation.parse.spoken import ALL_OVER
from grader.notation.parse.tex import AnswerScanner
from grader.notation.patterns import regex
from grader.notation.problems import Failure, NotationError, NoValueError, Reason, too_large
from grader.notation.tree import Call, Node, Number, Reduction

_ALTERNATIVES = Separator(rf",?\s+or\s|,(?!{ALL_OVER})\s")
_IN_BRACKETS = regex(r"(?s)(.*\S)(?:\s|\\[,; ]|\\q?quad)+(?:\\left)?(\((.*?)(?:\\right)?\))")
_NO_FACTORS = regex(r"%|\s(?:in|of)\s")  # `0.275 (1 in 4)` is no product.
_RESTATES = regex(r"\s*(?:[=≈~]|\\approx|or\b|i\.?e\b\.?,?)(.*)")
_LARGEST_BITS = LARGEST_EXPONENT * 3.3220 + 100
_MOST_LINKS_CHECKED = 4
_ALL_BUT_EQUAL = fmpq(1, 10**14)
_PLAIN_NUMBER = regex(r"-?[0-9]+(?:[./][0-9]+)?")


def read_tree(span: Span, space: Space) -> Node:
    return read(AnswerScanner(span.source, space.vocabulary), span.start, span.end)


def read_constant(span: Span) -> Node:
    return with_value(read_tree(span, NO_SYMBOLS), span)


def with_value(tree: Node, span: Span) -> Node:
    if numeric(tree) is None:
        require_value(MeteredFormula(tree), NO_SYMBOLS, span.start)
    return tree


def read_value(span: Span) -> tuple[Node, str]:
    """One number, with whatever labels, working and restatement go with it; and any warning."""
    if span.match(_PLAIN_NUMBER):
        return read_constant(span), ""
    answer = Conditioned(span, NO_SYMBOLS)
    links = links_of(answer.span)
    require_one_value(links)
    tree = with_value(read_restated(links[-1], answer), links[-1])
    return tree, chain_warning(links, tree, NO_SYMBOLS)


def read_restated(span: Span, answer: Conditioned) -> Node:
    """A value that may be given twice, as `3/8 or 37.5%` and `3/8 (0.375)` are."""
    parts, bracketed = span.split(_ALTERNATIVES), span.match(_IN_BRACKETS)
    if len(parts) > _MOST_LINKS_CHECKED or (len(parts) == 1 and not bracketed):
        return answer.read(span)
    if len(parts) > 1:
        trees = [read_restated(part.unwrapped(), answer) for part in parts]
        return _agreed(trees, answer.space) or _refuse_several(parts[0].end)
    assert bracketed
    if not span.group(bracketed, 2).is_group():
        return answer.read(span)
    first, inner = span.group(bracketed, 1), span.group(bracketed, 3)
    if restates := inner.match(_RESTATES):
        trees = [answer.read(first), answer.read(links_of(inner.group(restates))[-1])]
        if free_names(trees[0]) and not free_names(trees[1]):
            return trees[0]  # A formula, and its value.
        return _agreed(trees, answer.space) or _refuse_several(first.end)
    try:
        trees = [] if answer.space.names else [answer.read(x) for x in (first, links_of(inner)[-1])]
    except NotationError:
        trees = []
    # `0.5 (0.5)` is a product, since nobody restates a number as itself.
    is_restated = trees and first.text != inner.text.strip()
    agreed = _agreed(trees, answer.space) if is_restated else None
    if is_restated and not agreed and _NO_FACTORS.search(span.text):
        _refuse_several(first.end)
    return agreed or answer.read(span)


def _refuse_several(at: int) -> NoReturn:
    cause = "This seems to hold more than one answer."
    raise NotationError(cause, "Give just one.", at, Reason.AMBIGUOUS)


def _agreed(trees: list[Node], space: Space) -> Node | None:
    """The one to mark, if all are the same but for rounding: the most exact, or a whole number."""
    formulas = [tree for tree in trees if free_names(tree)]
    if formulas:
        same = len(formulas) == len(trees)
        return (
            trees[0] if same and all(holds(space, trees[0], None, x) for x in trees[1:]) else None
        )
    try:
        values = [rational(MeteredFormula(tree).settled({}).value) for tree in trees]
    except (NoValueError, OverworkedError, ValueError):
        return None
    places = list(map(_last_place, trees))
    best = min(range(len(trees)), key=places.__getitem__)
    for value, place in zip(values, places, strict=True):
        gap = abs(value - values[best])
        if gap > abs(value) * _ALL_BUT_EQUAL and (gap >= place or place == places[best]):
            return None
    return trees[0 if places[0] == 1 else best]


def _last_place(tree: Node) -> fmpq:
    """How far from its true value a number may have been rounded. Few figures are exact."""
    tree = unsigned(tree)
    if not isinstance(tree, Number):
        return fmpq(0)
    if tree.decimal is None:
        return fmpq(int(tree.value.q == 1 and tree.value >= 100))
    return last_place(tree) * int(significant_figures(tree.decimal) > 1)


def require_written_out(tree: Node, shape: Shape) -> None:
    for node in nodes(tree) if shape.written_out else ():
        if isinstance(node, Call) and node.function in DENSITIES:
            cause = "The density is to be written out here, and this only names it."
            raise NotationError(cause, "Give its formula.", node.at)


def require_value(formula: MeteredFormula, space: Space, at: int) -> None:
    """Refuse a formula that has no real value anywhere, or a constant past the limit."""
    if _has_first_value(formula, space) and not formula.meter.extreme:
        return
    try:
        failure = _failure_everywhere(formula, space)
        if formula.meter.extreme or failure:
            _refuse_huge_constants(formula.tree, at)
    except OverworkedError:
        failure = NoValueError("It takes too much work.", Failure.TOO_LARGE)
    if failure and failure.reason is Failure.TOO_LARGE:
        raise too_large(failure.cause, at)
    if failure:
        raise NotationError("This has no real value.", failure.cause, at, Reason.NO_REAL_VALUE)


def _has_first_value(formula: MeteredFormula, space: Space) -> bool:
    """The usual case, which needs no search."""
    try:
        if space.vectors and space.indices(formula.tree):
            return False
        return not is_infinite(formula.at(space.sampler.first.values).value)
    except (NoValueError, OverworkedError):
        return False


def _points(formula: MeteredFormula, space: Space) -> Iterator[Point]:
    yield space.sampler.first
    if not space.prover.is_never_real(formula.tree):
        yield from space.sampler.spread()
        parts = space.prover.critical_parts(formula.tree)
        yield from critical_points(parts, space, formula.meter.spend)


def _failure_everywhere(formula: MeteredFormula, space: Space) -> NoValueError | None:
    sampler, indices = space.sampler, space.indices(formula.tree)
    failure = None
    for point in _points(formula, space):
        for scope in scopes(point, indices):
            try:
                value = formula.settled(scope).value
            except NoValueError as error:
                if error.reason is Failure.TOO_LARGE and point is sampler.first:
                    _refuse_huge_constants(formula.tree, 0)
                failure = failure or error
            else:
                if not (scope and is_infinite(value)):
                    return None
                failure = failure or NoValueError("It is infinite.")
    return failure


def _refuse_huge_constants(tree: Node, at: int) -> bool:
    """Whether the tree is a constant. Raises if it, or a constant in it, is past the limit."""
    inner = [_refuse_huge_constants(child, at) for child in children(tree)]
    if not isinstance(tree, Call | Reduction):
        return not free_names(tree)
    if not all(inner) or isinstance(tree, Reduction):
        return False
    try:
        huge = (
            tree.function not in "+-neg"
            and abs(size(MeteredFormula(tree).at({}).value)) > _LARGEST_BITS
        )
    except NoValueError as error:
        huge = error.reason is Failure.TOO_LARGE
    if huge:
        cause = f"A value here is past the limit of 10^{LARGEST_EXPONENT}, or of one over that."
        raise too_large(cause, tree.at or at)
    return True


def chain_warning(links: list[Span], last: Node, space: Space) -> str:
    """A sentence if an earlier link, which is no mere label, differs from the last."""
    if len(links) == 1 or "∝" in links[0].source or "propto" in links[0].source:
        return ""
    for link in links[-1 - _MOST_LINKS_CHECKED : -1]:
        if not link.match(MERE_LABEL) and _disagrees(link, last, space):
            return f"'{link.text}' is not equal to the last part, which is what counts."
    return ""


def _disagrees(link: Span, last: Node, space: Space) -> bool:
    try:
        tree = read_tree(link, space)
        require_value(earlier := MeteredFormula(tree), space, link.start)
        indices = free_indices(call("+", tree, last))
        scope = {**space.sampler.first.values, **dict.fromkeys(indices, 1)}
        return not DEFAULT_TOLERANCE.admits(
            MeteredFormula(last).at(scope).value, earlier.at(scope).value
        )
    except (NotationError, NoValueError, OverworkedError):
        return False
