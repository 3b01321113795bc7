"""Read one number or formula, with any label or chain in front of it."""

import re
from collections.abc import Iterator

from grader.marking.equivalence.domain import Point
from grader.marking.equivalence.formula import MeteredFormula, size
from grader.marking.equivalence.meter import OverworkedError
from grader.marking.equivalence.sign_changes import critical_points
from grader.marking.equivalence.space import NO_SYMBOLS, Space, scopes
from grader.marking.reading.spans import Separator, Span
from grader.marking.tolerance import DEFAULT_TOLERANCE
from grader.notation.edit import call, children, free_indices, free_names, numeric
from grader.notation.evaluate.arithmetic import is_infinite
from grader.notation.figures import LARGEST_EXPONENT
from grader.notation.parse.reader import read
from grader.notation.parse.tex import AnswerScanner
from grader.notation.problems import Failure, NotationError, NoValueError, Reason
from grader.notation.tree import Call, Node, Reduction

LINKS = Separator(
    r"(?<![<>])(?<! !)(?<!sum_[a-z])(?<!prod_[a-z])(?<![ΣΠ]_[a-z])[&:~]?==?(?!>)|[≈∝≃≅≡]"
    r"|&?\\(?:approx|propto|simeq|equiv)(?![a-z])|\\(?:stackrel|overset)\{[^{}]*\}\{=\}"
)
_SEVERAL = Separator(r"(?<![0-9]),|,(?![0-9])|;|\b(?:or|and)\b")
MERE_LABEL = re.compile(r"[^-+*/^()0-9][^-+*/^()]*(?:\(.*\))?|")
_TITLE = re.compile(r"(?!lambda)[^\W\d]\w*:\s(.+)")
_OPENING_WORDS = ("so", "hence", "thus", "therefore", "then")
_LARGEST_BITS = LARGEST_EXPONENT * 3.3220 + 100
_MOST_LINKS_CHECKED = 4


def without_title(span: Span) -> Span:
    """Drop one word and a colon, as in `MLE: D/N`."""
    match = span.match(_TITLE)
    return span.group(match).unwrapped() if match else span


def links_of(span: Span) -> list[Span]:
    """The parts of a chain such as `theta = 2/3 = 0.667`."""
    links = span.split(LINKS)
    if len(links) == 1:
        return links
    for link in links[:-1]:
        parts = link.split(_SEVERAL)
        if len(parts) > 1 and not (link is links[0] and parts[0].text.lower() in _OPENING_WORDS):
            cause = "This seems to hold more than one answer."
            raise NotationError(cause, "Give just one.", parts[0].end, Reason.AMBIGUOUS)
    if not links[-1].stripped().text:
        raise NotationError("Something is missing after '='.", "Add it.", links[-2].end)
    return [link.unwrapped() for link in links]


def read_tree(span: Span, space: Space) -> Node:
    return read(AnswerScanner(span.source, space.vocabulary), span.start, span.end)


def read_constant(span: Span) -> Node:
    tree = read_tree(span, NO_SYMBOLS)
    if numeric(tree) is None:
        require_value(MeteredFormula(tree), NO_SYMBOLS, span.start)
    return tree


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
        raise NotationError(failure.cause, "Write it more simply.", at, Reason.TOO_LARGE)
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
        raise NotationError(cause, "Write it more simply.", tree.at or at, Reason.TOO_LARGE)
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
