"""Blank out what only lays an answer out: Markdown, LaTeX's environments, a console's marks."""

import re

from grader.marking.reading.cleaning.units import unit_named
from grader.marking.reading.spans import ROW_BREAK, Span
from grader.notation.patterns import regex

_BEFORE_VALUE = r"(?:^|(?<=[=:≈,;(\[{|])|(?<=\bis )|(?<=\band )|(?<=[a-z]\) ))"
# In each pattern the groups are blanked, and whatever else it matches is kept.
_ANY_ANSWER = [
    regex(pattern, re.DOTALL)
    for pattern in (
        r"^\s*(```[a-z]*\s|>>>|Out ?\[\d+\]:|(?:## )?\s*\[,1\]\s+\[1,\]|"
        r"(?:## )?\[1\](?=\s+[^\s*/]))",
        r"^\s*(\$(?:root|par|m(?:in|ax)imum|objective|value|estimate|p\.value)\s+\[1\])\s",
        r"(```)\s*$",
        rf"{_BEFORE_VALUE}\s*(\*\*|__)(?=\S)[^\n]+?(?<=[^\s*])(\1)(?![0-9(-])",
        r"^\s*([*_])(?=[^\s*_])[^*\n]+(?<=\S)(\1)\.?\s*$",
        r"(,\s*dtype\s*=\s*[\w.'<]+)\)|(\s(?:Name: \w+, )?dtype: \w+)\s*$",
    )
]
_MATHS = [
    regex(pattern)
    for pattern in (
        r"(\\(?:displaystyle|textstyle|nonumber|notag)\b|\\(?:tag|label)\{[^{}]*\}|`)",
        r"(?<!\\)(\\[()\[\]])",
        r"(\\(?:SI|qty)\{)[^{}]*(\}\{)[^{}]*(\})|(\\(?:num|si|unit)\{)[^{}]*(\})",
        r"(?<![_^])(\\(?:text(?:rm|bf|it|normal)?|mathrm|mbox)\s*\{)(?:[^{}]"
        r"|\{[^{}]*\})*(\})(?![_(]|\\left)",
    )
]
# The spaces are what is left of the `\text` around each unit.
_RATIO_OF_UNITS = regex(r"(\\[dt]?frac\{) +([A-Za-z]+) +(\}\{) +([A-Za-z]+) +(\})")
_LONG_SPACE = regex(r"\s{80,}")
_R_POSITION = regex(r"\s(\[\d+\])\s")
_COMMENT = regex(r"""(?:"[^"]*"|'[^']*'(?!\w)|\{[^{}]*\})|(?<=\s)(#[^\n]*)""")
_DOLLAR = regex(r"(?<!\\)(\$)")
_ENVIRONMENT = regex(
    r"(\\begin\{(align(?:ed)?|equation|split|gather(?:ed)?|multline|eqnarray|d?cases)(\*?)\})"
    r".*?(\\end\{\2\3\})",
    re.DOTALL,
)
_CELLS = regex(rf"\\begin\{{\w+\}}.*?\\end\{{\w+\}}|({ROW_BREAK}|(?<!\\)&)", re.S)
_CONTINUES = regex(r"(?:[\s&]|\\q?quad)*(?:$|[-+*/^=≈·)\]}]|\\(?:cdot|times|approx|end|propto))")
_UNFINISHED = regex(r"(?:^|[-+*/^=≈·(\[{,;:]|\\cdot|\\times)\s*$")


def without_markup(span: Span) -> Span:
    """For any kind of answer, even one whose labels may hold any character."""
    span = _compact(span)
    if span.text.lstrip("# ").startswith("[1]"):
        start = span.start + span.text.index("[1]") + 1
        span = span._replace(source=span._replace(start=start).without_groups(_R_POSITION).source)
    for pattern in (*_ANY_ANSWER, _COMMENT):
        span = span.without_groups(pattern)
    return _compact(span).unwrapped()


def _compact(span: Span) -> Span:
    """Without very long runs of space, which would make each later search slow."""
    text = _LONG_SPACE.sub(lambda run: "\n" if "\n" in run[0] else " ", span.text)
    return Span(span.source[: span.start] + text, span.start, span.start + len(text))


def without_typesetting(span: Span, is_one_value: bool) -> Span:
    """For maths. Rows become clauses, unless they plainly continue the row above."""
    if "\\" in span.text or "`" in span.text:
        for pattern in _MATHS:
            span = span.without_groups(pattern)
        for match in span.finditer(_RATIO_OF_UNITS):
            if unit_named(match[2]) and unit_named(match[4]):
                span = span.blanked(*match.span(1)).blanked(*match.span(3), "/")
                span = span.blanked(*match.span(5))
        for match in span.finditer(_ENVIRONMENT):
            span = _flattened(span.blanked(*match.span(1)).blanked(*match.span(4)), match)
    if len(_DOLLAR.findall(span.text)) % 2 == 0:
        span = span.without_groups(_DOLLAR)
    if is_one_value:
        for match in list(re.finditer("\n", span.text)):
            span = _row_break(span, span.start + match.start(), span.start + match.end())
    span = _compact(span).stripped()
    return span._replace(end=span.end - bool(re.search(r"(?<!\\)[;,]$", span.text))).unwrapped()


def _flattened(span: Span, environment: re.Match[str]) -> Span:
    for match in list(_CELLS.finditer(span.source, *environment.span())):
        if match[1] == "&":
            span = span.blanked(*match.span(), "," * environment[2].endswith("cases"))
        elif match[1]:
            span = _row_break(span, *match.span())
    return span


def _row_break(span: Span, start: int, end: int) -> Span:
    is_same_row = _CONTINUES.match(span.source, end, span.end) or _UNFINISHED.search(
        span.source[max(span.start, start - 40) : start]
    )
    return span.blanked(start, end, "" if is_same_row else ";")
