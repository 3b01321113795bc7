"""Pair a table's labels with its values by where they stand, if no colon does."""

import re
from itertools import pairwise

from grader.marking.reading.cleaning.lexicon import can_change_value
from grader.marking.reading.spans import Span
from grader.notation.parse.ambiguity import choose
from grader.notation.patterns import regex

_RULES = regex(
    r"(\\(?:begin|end)\{(?:array|tabular|\w?matrix)\}(?:\{[lcr| ]+\})?|\\hline|\\\\|[|&]|:?-{3,}:?)"
)
_PAIRS = regex(r"""(\(['"])[^'"]*(['"]),(?:[^()]|\([^()]*\))*(\))""")  # Python's items()
_EDGE = r"(?:[\s,;:=]|\band\b|\b(?:is|for|has|are)\b)*"
_VALUE = regex(rf"{_EDGE}(.*?){_EDGE}", re.DOTALL)
_HEADINGS = regex(r"[^0-9]*")


def mentions(span: Span, labels: tuple[str, ...]) -> list[tuple[str, Span]]:
    """Each label that stands in the text as a whole word, with its place, from left to right."""
    by_spelling = {label.lower(): label for label in labels}
    is_cased = len(by_spelling) < len(labels) or any(len(label) == 1 for label in labels)
    choices = "|".join(map(re.escape, sorted(labels, key=len, reverse=True)))
    plural = "" if is_cased else "(?:e?s)?"
    pattern = re.compile(
        rf"(?<![^\W_])(?<!\\)({choices}){plural}(?![^\W_])", 0 if is_cased else re.I
    )
    return [
        (
            match[1] if is_cased else by_spelling.get(match[1].lower(), ""),
            Span(span.source, *match.span()),
        )
        for match in span.finditer(pattern)
    ]


def rows_by_position(span: Span, labels: tuple[str, ...]) -> list[tuple[str, Span]]:
    """`cod 3, hake 4`, `3 cod, 4 hake`, or a row of labels over a row of values. None if unsure."""
    span = span.without_groups(_RULES).without_groups(_PAIRS)
    found = mentions(span, labels)
    if sorted(label for label, _ in found) != sorted(labels) or re.search("[0-9]", "".join(labels)):
        return []
    names = [name for _, name in found]
    edges = [span.start, *(edge for name in names for edge in name[1:]), span.end]
    gaps = [_trimmed(Span(span.source, *ends)) for ends in list(pairwise(edges))[::2]]
    first, *between, last = gaps
    is_headed = first.match(_HEADINGS) and not any(map(can_change_value, first.text.split()))
    if between and is_headed and not any(gap.text for gap in between):
        cells = last.finditer(re.compile(r"[^\s,]+"))
        values = [last.group(cell) for cell in cells]
        values = values[1:] if len(values) > len(names) and values[0].text.isalpha() else values
    elif is_headed:
        values = list(map(_without_dash, [*between, last]))
    else:
        values = [] if last.text else [first, *between]
    given = [label for label, _ in found]
    return list(zip(given, values, strict=True)) if len(values) == len(names) else []


def _trimmed(span: Span) -> Span:
    match = span.match(_VALUE)
    return span.group(match) if match else span


def _without_dash(span: Span) -> Span:
    """In `cod - 3` the dash may be a minus sign. One choice serves all the rows."""
    if not span.text.startswith("- "):
        return span
    value = span._replace(start=span.start + 2)
    return [value, span][choose(("dash", 0), [value.text, f"-{value.text}"], subject="A dash")]
