"""Read one number or formula, with any label or chain in front of it."""

from flint import fmpq

from grader.marking.equivalence.formula import MeteredFormula
from grader.marking.equivalence.meter import OverworkedError
from grader.marking.equivalence.space import NO_SYMBOLS, Space
from grader.marking.reading.chains import MERE_LABEL, links_of, refuse_several, require_one_value
from grader.marking.reading.conditions import Conditioned, holds
from grader.marking.reading.real_value import require_value
from grader.marking.reading.spans import Separator, Span
from grader.marking.tolerance import DEFAULT_TOLERANCE
from grader.notation.edit import call, free_indices, free_names, unsigned
from grader.notation.figures import last_place, rational, significant_figures
from grader.notation.parse.reader import read
from grader.notation.parse.spoken import ALL_OVER
from grader.notation.parse.tex import AnswerScanner
from grader.notation.patterns import regex
from grader.notation.problems import NotationError, NoValueError
from grader.notation.tree import Node, Number

_ALTERNATIVES = Separator(rf",?\s+or\s|,(?!{ALL_OVER})\s")
_IN_BRACKETS = regex(r"(?s)(.*\S)(?:\s|\\[,; ]|\\q?quad)+(?:\\left)?(\((.*?)(?:\\right)?\))")
_NO_FACTORS = regex(r"%|\s(?:in|of)\s")  # `0.275 (1 in 4)` is no product.
_RESTATES = regex(r"\s*(?:[=≈~]|\\approx|or\b|i\.?e\b\.?,?)(.*)")
_MOST_LINKS_CHECKED = 4
_ALL_BUT_EQUAL = fmpq(1, 10**14)
_PLAIN_NUMBER = regex(r"-?[0-9]+(?:[./][0-9]+)?")


def _read_tree(span: Span, space: Space) -> Node:
    return read(AnswerScanner(span.source, space.vocabulary), span.start, span.end)


def read_constant(span: Span) -> Node:
    require_value(tree := _read_tree(span, NO_SYMBOLS), NO_SYMBOLS, span.start)
    return tree


def read_value(span: Span) -> tuple[Node, str]:
    """One number, with whatever labels, working and restatement go with it; and any warning."""
    if span.match(_PLAIN_NUMBER):
        return read_constant(span), ""
    answer = Conditioned(span, NO_SYMBOLS)
    links = links_of(answer.span)
    require_one_value(links)
    require_value(tree := read_restated(links[-1], answer), NO_SYMBOLS, links[-1].start)
    return tree, chain_warning(links, tree, NO_SYMBOLS)


def read_restated(span: Span, answer: Conditioned) -> Node:
    """A value that may be given twice, as `3/8 or 37.5%` and `3/8 (0.375)` are."""
    parts, bracketed = span.split(_ALTERNATIVES), span.match(_IN_BRACKETS)
    if len(parts) > _MOST_LINKS_CHECKED or (len(parts) == 1 and not bracketed):
        return answer.read(span)
    if len(parts) > 1:
        trees = [read_restated(part.unwrapped(), answer) for part in parts]
        return _agreed(trees, answer.space) or refuse_several(parts[0].end)
    assert bracketed
    if not span.group(bracketed, 2).is_group():
        return answer.read(span)
    first, inner = span.group(bracketed, 1), span.group(bracketed, 3)
    if restates := inner.match(_RESTATES):
        trees = [answer.read(first), answer.read(links_of(inner.group(restates))[-1])]
        if free_names(trees[0]) and not free_names(trees[1]):
            return trees[0]  # A formula, and its value.
        return _agreed(trees, answer.space) or refuse_several(first.end)
    try:
        trees = [] if answer.space.names else [answer.read(x) for x in (first, links_of(inner)[-1])]
    except NotationError:
        trees = []
    # `0.5 (0.5)` is a product, since nobody restates a number as itself.
    is_restated = trees and first.text != inner.text.strip()
    agreed = _agreed(trees, answer.space) if is_restated else None
    if is_restated and not agreed and _NO_FACTORS.search(span.text):
        refuse_several(first.end)
    return agreed or answer.read(span)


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
        tree = _read_tree(link, space)
        require_value(tree, space, link.start)
        indices = free_indices(call("+", tree, last))
        scope = {**space.sampler.first.values, **dict.fromkeys(indices, 1)}
        return not DEFAULT_TOLERANCE.admits(
            MeteredFormula(last).at(scope).value, MeteredFormula(tree).at(scope).value
        )
    except (NotationError, NoValueError, OverworkedError):
        return False
