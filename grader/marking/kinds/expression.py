"""A formula, compared with the reference for all values of its symbols."""

import re

from grader.marking.equivalence.space import Space, space_of
from grader.marking.kinds.base import Comparer, FormulaKind
from grader.marking.reading.chains import MERE_LABEL, clauses_of
from grader.marking.reading.conditions import Conditioned
from grader.marking.reading.form import require_cancelled, require_log_taken, require_written_out
from grader.marking.reading.real_value import require_value
from grader.marking.reading.scalars import chain_warning, read_restated
from grader.marking.reading.spans import Separator, Span
from grader.marking.shape import Shape
from grader.marking.tolerance import Tolerance
from grader.notation.edit import free_names
from grader.notation.parse.ambiguity import AmbiguityError
from grader.notation.patterns import regex
from grader.notation.problems import NotationError
from grader.notation.tree import Name, Node

_DIFFERENTIAL = r"\s*(?:d|∂|\\partial|\\mathrm\{d)"
_DERIVATIVE = rf"(?:\\[dt]?frac\s*\{{)?{_DIFFERENTIAL}[^/]*(?:/|\}}\s*\{{){_DIFFERENTIAL}"
_CONSTANT_TERM = regex(
    r"[-+]?(?:\s|\\[,; ])*+(?:\\[a-z]+\s*\{\s*)?\(?(?:a |some )?(const(?:ants?|s|\.)?|c)"
    r"(?: terms?)?\)?(?:\s*\})?\s*",
    re.I,
)
_PLUS_CONSTANT = regex(r"\splus (?:a |some )?const(?:ants?)?\s*$")
_MOST_LINKS = 8  # that are tried, from the end, for the formula before a value
# Alone, this is the distribution, and not the function.
_BETA = regex(r"Beta\s*\([^()]*\)")
_HAS_LINK = regex(r"[=≈]|\\approx|\bis\b")
_CONSTANT_FACTOR = regex(r"(const(?:ant)?\.?|[CK])(?:\s*(?:[*·]|\\cdot|\\times)|\s(?=[\w\\(]))")
_TERMS = Separator(r"(?<=[\w)\]}|!.,;])(?<!cdot)(?<!times)\s*(?=[-+])")


class ExpressionKind(FormulaKind):
    name, noun = "expression", "a formula"

    def space(self, shape: Shape) -> Space:
        return space_of(shape.symbols, shape.wrt if shape.up_to else (), bool(shape.up_to))

    def read(self, span: Span, shape: Shape) -> Node:
        space = self.space(shape)
        links, tree = _formula(Conditioned(span, space, shape.entrywise), shape)
        require_value(tree, space, links[-1].start)
        require_written_out(tree, shape)
        require_cancelled(tree, shape.cancelled)
        if shape.expanded_log:
            require_log_taken(tree, shape.wrt or space.domain.symbols)
        return tree

    def warning(self, span: Span, shape: Shape, tree: Node) -> str:
        if shape.up_to or not _HAS_LINK.search(span.text):
            return ""
        answer = Conditioned(span, self.space(shape), shape.entrywise)
        return chain_warning(_formula(answer, shape)[0], tree, answer.space)

    def comparer(self, shape: Shape, reference: Node, tolerance: Tolerance) -> Comparer:
        # Imported late, since `grader check` compares nothing.
        from grader.marking.equivalence.expressions import ExpressionKey

        space = self.space(shape)
        space.require_real(reference)
        return ExpressionKey(reference, space, shape.up_to).compare


KIND = ExpressionKind()


def _formula(answer: Conditioned, shape: Shape) -> tuple[list[Span], Node]:
    """The chain as far as the link that counts, and its tree: the last that is not just a value."""

    def read(link: Span) -> Node:
        spare = {"constant": _without_constant, "factor": _without_factor}.get(shape.up_to or "")
        return read_restated(spare(link, answer.space) if spare else link, answer)

    clauses = clauses_of(answer.span)
    if shape.may_end_in_zero:
        at_zero = next((x for x in clauses if _without_final_zero(x) != x), None)
        clauses = [_without_final_zero(at_zero)] if at_zero else clauses
    if shape.written_out and clauses[-1][-1].match(_BETA):
        cause = "The density is to be written out here, and this only names it."
        raise NotationError(cause, "Give its formula alone.", clauses[-1][-1].start)
    last = read(clauses[-1][-1])
    chains = [links[:n] for links in clauses for n in range(1, len(links) + 1)]
    for links in () if free_names(last) else reversed(chains[-_MOST_LINKS:-1]):
        try:
            tree = read(links[-1])
        except NotationError as error:
            if isinstance(error, AmbiguityError) and len(links) > 1:
                raise
            continue
        if free_names(tree) and not (isinstance(tree, Name) and len(links) == 1):
            return links, tree
    return clauses[-1], last


def _without_final_zero(links: list[Span]) -> list[Span]:
    """Drop `= 0` after a formula, but not after a mere label such as `dL/dx`."""
    if len(links) == 1 or links[-1].text != "0":
        return links
    is_label = links[-2].match(MERE_LABEL) or re.match(_DERIVATIVE, links[-2].text)
    return links if is_label else links[:-1]


def _without_constant(span: Span, space: Space) -> Span:
    """Drop `+ const`."""
    if spoken := span.search(_PLUS_CONSTANT):
        return span._replace(end=spoken.start())
    terms = span.split(_TERMS)
    for term in terms if len(terms) > 1 else ():
        match = term.match(_CONSTANT_TERM)
        if match and _is_spare(match[1], space):
            return span.blanked(term.start, term.end)
    return span


def _without_factor(span: Span, space: Space) -> Span:
    """Drop `const *`, if it multiplies the whole."""
    match = _CONSTANT_FACTOR.match(span.source, span.start, span.end)
    if match and _is_spare(match[1], space) and len(span.split(_TERMS)) == 1:
        return span._replace(start=match.end())
    return span


def _is_spare(word: str, space: Space) -> bool:
    """Whether the word is no symbol. `C` is spare beside a vector `c`."""
    name = space.vocabulary.declared(word)
    return name is None or (name != word and name in space.vectors)
