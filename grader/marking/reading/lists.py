"""Read the brackets, entries and labels of an answer that has several entries."""

import re

from grader.errors import did_you_mean
from grader.marking.reading.cleaning.lexicon import can_change_value
from grader.marking.reading.labels import clean_label, matching_label
from grader.marking.reading.mentions import mentions
from grader.marking.reading.scalars import read_value
from grader.marking.reading.spans import Separator, Span
from grader.notation.parse.tokens import CLOSERS
from grader.notation.patterns import regex
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Node

COMMAS = Separator(r"(?<!\\),")
ENTRIES = Separator(r"(?<!\\)[,;]|\\\\|\n")
TRANSPOSE = r"\^\s*\{?(?:T|\\top|\\mathsf\{T\})\}?|ᵀ|'|\.T"
_TRANSPOSED = regex(rf"(.*?)(?:{TRANSPOSE})", re.DOTALL)
_ARRAY = regex(
    r"(?:(?:np\.|numpy\.|torch\.)?(?:array|tensor)|c|set|frozenset|list|dict|Counter"
    r"|dict_keys)\s*(\(.*\))",
    re.DOTALL,
)
_MATRIX = regex(
    r"\\begin\{([pbB]?matrix|array)\}(?:(?<=y\})\{[lcr]+\})?(.*?)(?:\\\\\s*)?\\end\{\1\}", re.DOTALL
)
_SIZE = r"(?:\\(?:left|right|[bB]igg?[lr]?)\s*)?"
_BRACKETED = regex(
    rf"{_SIZE}(\\?[(\[{{]|⟨|\\langle|\\lbrac[ek])(.*?){_SIZE}(\\?[)\]}}]|⟩|\\rangle|\\rbrac[ek])",
    re.DOTALL,
)
_PAIRS = CLOSERS | {"langle": "rangle", "lbrace": "rbrace", "lbrack": "rbrack"}
_DECORATED = regex(r"(?:\\?hat\s*)?[{\\]?[^\W\d_]{1,6}\u0302?\}?(?:_?hat)?\s*(?:\\left)?([_(\[].+)")
_UPDATED = regex(r"(?i)(?:the\s+)?(?:new|updated|estimated|fitted)[\s_]+(.+)")
_DENIALS = ("neg", "lnot", "ne", "neq", "bar", "overline", "c", "non")
_PROBABILITY_OF = regex(r"(?:[Pp]r?|\\Pr)\s*\((?:\w+\s*=)?(.*)\)")


def inside_brackets(span: Span) -> Span | None:
    """What a pair of brackets, or a matrix, around the whole span holds."""
    if match := span.match(_MATRIX):
        return span.group(match, 2).stripped()
    match = span.match(_BRACKETED)
    if not match or not span.is_group():
        return None
    if _PAIRS[match[1].lstrip("\\")] != match[3].lstrip("\\"):
        cause = f"This '{match[3]}' does not match the '{match[1]}' at column {match.start(1) + 1}."
        raise NotationError(cause, "Use the same kind at both ends.", match.start(3))
    return span.group(match, 2).stripped()


def list_contents(span: Span) -> Span:
    """The entries of a list, however it is wrapped."""
    for wrapper in (_TRANSPOSED, _ARRAY):
        if (match := span.match(wrapper)) and (inside := inside_brackets(span.group(match))):
            is_call = wrapper is _ARRAY and inside.text[:1] in "[{" and inside_brackets(inside)
            span = inside if is_call else span.group(match)
    inside = inside_brackets(span)
    if inside is None and re.match(r"\\?[\[{]|\\left|\\begin", span.text) and not _closes(span):
        raise NotationError("This bracket is not closed.", "Close it.", span.start)
    return inside or span


def _closes(span: Span) -> bool:
    text = span.text
    return sum(map(text.count, ("(", "[", "{", "\\begin"))) == sum(
        map(text.count, (")", "]", "}", "\\end"))
    )


def read_entry(span: Span) -> Node:
    span = span.unwrapped()
    if not span.text:
        raise NotationError("A value is missing here.", "Add it.", span.start)
    return read_value(span)[0]


def find_label(span: Span, labels: tuple[str, ...]) -> str | None:
    text = clean_label(span.stripped().text)
    inner = _PROBABILITY_OF.fullmatch(text)
    found = matching_label(text, labels)
    if found is None and inner:
        found = matching_label(clean_label(inner[1]), labels)
    if found is None and (updated := _UPDATED.fullmatch(text)):
        # Beside a label such as `new car`, the word tells labels apart.
        is_telling = any(_UPDATED.match(f"{label} _") for label in labels)
        found = None if is_telling else matching_label(clean_label(updated[1]), labels)
    if found is None and (decorated := _DECORATED.fullmatch(text)):
        # As in `p_cod` or `P(good, review)`: one label, and nothing that could deny it.
        words = Span.of(decorated[1])
        named = mentions(words, labels)
        others = re.findall(
            r"[A-Za-z]+|[¬~!≠]", re.sub("|".join(map(re.escape, labels)), "", words.text)
        )
        if len(named) == 1 and all(
            x.isalpha() and x not in _DENIALS and not can_change_value(x) for x in others
        ):
            return named[0][0]
    return found


def known_label(span: Span, labels: tuple[str, ...]) -> str:
    label = find_label(span, labels)
    if label is None:
        typed = span.stripped()
        fix = did_you_mean(typed.text, labels, f"They are {', '.join(labels)}.")
        cause = f"'{typed.text[:60]}' is not one of the labels."
        raise NotationError(cause, fix, typed.start, Reason.WRONG_LABELS)
    return label
