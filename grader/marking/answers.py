"""Read an answer. Only the question's public shape goes in, so "invalid" cannot leak the key."""

from grader.marking.kinds import answer_kind
from grader.marking.outcome import Reading
from grader.marking.reading.spans import Span
from grader.marking.shape import Shape
from grader.notation.characters import fold
from grader.notation.problems import NotationError, Reason


def read_answer(typed: str, shape: Shape) -> Reading:
    """Raises NotationError unless the text can be read in just one way."""
    kind = answer_kind(shape.kind)
    if len(typed) > kind.longest:
        cause = f"This has more than {kind.longest:,} characters."
        raise NotationError(cause, "Write it more simply.", kind.longest, Reason.TOO_LARGE)
    span = Span(fold(typed), 0, len(typed)).unwrapped()
    if span.start == span.end:
        raise NotationError("There is no answer here.", "", None, Reason.EMPTY)
    tree = kind.read(span, shape)
    return Reading(shape.kind, tree, kind.warning(span, shape, tree))
