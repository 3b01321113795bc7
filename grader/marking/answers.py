"""Read an answer. Only the question's public shape goes in, so "invalid" cannot leak the key."""

import re

from grader.marking.kinds import answer_kind
from grader.marking.kinds.base import AnswerKind
from grader.marking.outcome import Reading
from grader.marking.reading.cleaning.code import function_head
from grader.marking.reading.cleaning.markup import without_markup, without_typesetting
from grader.marking.reading.cleaning.prompted import without_echo
from grader.marking.reading.cleaning.wording import Wording, require_no_operation_dropped
from grader.marking.reading.spans import Span
from grader.marking.shape import Shape
from grader.notation.characters import fold
from grader.notation.parse.ambiguity import all_readings
from grader.notation.problems import NotationError, Reason, too_large

_PLAIN_NUMBER = re.compile(r"[-0-9/]*[0-9](?:\.[0-9]+)?")


def read_answer(typed: str, shape: Shape) -> Reading:
    """Raises NotationError unless the text can be read in just one way."""
    kind = answer_kind(shape.kind)
    if len(typed) > kind.longest:
        cause = f"This has more than {kind.longest:,} characters."
        raise too_large(cause, kind.longest)
    span = _cleaned(Span.of(fold(typed)), kind, shape)
    if span.start == span.end:
        raise NotationError("There is no answer here.", "", None, Reason.EMPTY)
    tree = kind.read(span, shape)
    if kind.in_symbols and not shape.entrywise and span.text != typed:
        require_no_operation_dropped(typed, span, tree)
    lines = kind.lines(span, shape)
    unread = [f"Line {x.number} is left out. {x.problem}" for x in lines if x.problem]
    return Reading(
        shape.kind, tree, " ".join([kind.warning(span, shape, tree), *unread[:3]]).strip(), lines
    )


def possible_readings(typed: str, shape: Shape) -> tuple[str, ...]:
    """In plain notation, each way to read an answer that has several at one or two places."""
    return tuple(dict.fromkeys(x.plain for x in all_readings(lambda: read_answer(typed, shape))))


def _cleaned(span: Span, kind: AnswerKind, shape: Shape) -> Span:
    """Without the markup and words that cannot change the value. Every part keeps its place."""
    if span.match(_PLAIN_NUMBER) or not kind.is_cleaned:
        return span.stripped() if kind.in_symbols else span.unwrapped()
    is_maths = kind.space(shape).vocabulary.can_read if kind.in_symbols else None
    if is_maths and span.is_bare and all(map(is_maths, re.findall(r"[^\W\d]\w*", span.text))):
        return span.unwrapped()
    span = without_markup(span)
    if kind.in_symbols and (found := function_head(span.text, kind.space(shape).vocabulary)):
        start, end = found[0].span("head")
        span = span.blanked(span.start + start, span.start + end).stripped()
    if not (kind.is_numeric or kind.in_symbols) or not all(map(_is_plain_label, shape.labels)):
        return span
    span = without_typesetting(span, kind.is_scalar or kind.in_symbols)
    if kind.is_scalar or kind.in_symbols:
        span = without_echo(span, shape.prompt)
    return Wording(shape, is_maths).dropped(span)


def _is_plain_label(label: str) -> bool:
    return not re.search(r"[$`\\]|[0-9)] *[^\W\d]", label)
