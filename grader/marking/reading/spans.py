"""Cut an answer into parts without losing their places: links of a chain, entries of a list."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple, Self

from grader.notation.patterns import regex

DOTS = r"(?:\.{2,3}|…|\\[lc]?dots)"
ROW_BREAK = r"\\\\(?:\[[0-9.]+[a-z]{2}\])?"  # LaTeX's, with any gap
_OPENER = r"[(\[{⟨]|\\begin|\\l(?:angle|brace|brack)"
_CLOSER = r"[)\]}⟩]|\\end|\\r(?:angle|brace|brack)"
_QUOTED = r""""[^"]*"|(?<![\w')\]}])'[^']+'(?!\w)"""
_LATEX_SPACE = regex(r"(\\\\)|\\[,;: !]|\\q?quad\b|~")
_WRAPPERS = regex(
    r"\$\$(.*)\$\$|\$([^$]*)\$|\\\((.*)\\\)|\\\[(.*)\\\]|`+([^`]*)`+|(.*[^.])\.|(.*[0-9])"
    r"(?:\.\.\.|…)",
    re.DOTALL,
)
_BARE = regex(r"[-\w(][-\w^*/+().!| ]*")
_SPACED_WORD = regex(r"\b(?!(?:ln|log|exp|sum|prod|theta|sigma|lambda|mu|pi) )[A-Za-z.]{2,} ")
_BOXED = regex(r"\\boxed\s*(\{.*\})", re.DOTALL)
_BRACKETS = regex(f"{_QUOTED}|({_OPENER})|({_CLOSER})")


class Separator:
    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    @cached_property
    def anywhere(self) -> Callable[[str, int, int], re.Match[str] | None]:
        return re.compile(self.pattern).search

    @cached_property
    def with_brackets(self) -> re.Pattern[str]:
        parts = f"(?P<cut>{self.pattern})|(?P<opener>{_OPENER})|(?P<closer>{_CLOSER})"
        return re.compile(rf"{_QUOTED}|{parts}|\\[,;:]")


class Span(NamedTuple):
    source: str
    start: int
    end: int

    @classmethod
    def of(cls, text: str) -> Self:
        return cls(text, 0, len(text))

    @property
    def text(self) -> str:
        return self.source[self.start : self.end]

    @property
    def is_bare(self) -> bool:
        """Whether it is one formula with no sentence around it, which spares most searches."""
        return bool(self.match(_BARE)) and not self.search(_SPACED_WORD)

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.fullmatch(self.source, self.start, self.end)

    def search(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.search(self.source, self.start, self.end)

    def finditer(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        return pattern.finditer(self.source, self.start, self.end)

    def group(self, match: re.Match[str], number: int = 0) -> Self:
        """The part that a group matched; by default the last group that did."""
        return type(self)(self.source, *match.span(number or match.lastindex or 0))

    def stripped(self) -> Self:
        """Without the space around it, LaTeX's kinds included."""
        text = _LATEX_SPACE.sub(lambda x: x[0] if x[1] else " " * len(x[0]), self.text)
        start = self.end - len(text.lstrip())
        return type(self)(self.source, start, start + len(text.strip()))

    def unwrapped(self) -> Self:
        """Without `$…$` or the like around it, and without a full stop."""
        span = self.stripped()
        while span.text.endswith(("$", ".", "`", "…", "\\)", "\\]")) and (
            x := span.match(_WRAPPERS)
        ):
            span = span.group(x).stripped()
        if (
            span.text.startswith("\\boxed")
            and (x := span.match(_BOXED))
            and span.group(x).is_group()
        ):
            return type(self)(span.source, x.start(1) + 1, x.end(1) - 1).stripped()
        return span

    def blanked(self, start: int, end: int, filler: str = "") -> Self:
        """With a part of the text replaced by spaces, so that every other part keeps its place."""
        source = self.source[:start] + filler.ljust(end - start) + self.source[end:]
        return type(self)(source, self.start, self.end)

    def without_groups(self, pattern: re.Pattern[str]) -> Self:
        """With spaces for each group of each match."""
        span = self
        for match in pattern.finditer(self.text):
            for group in range(1, pattern.groups + 1):
                if match[group]:
                    span = span.blanked(
                        self.start + match.start(group), self.start + match.end(group)
                    )
        return span

    def is_group(self) -> bool:
        """Whether the first bracket is closed by the last one."""
        depth, closings = 0, 0
        for bracket in _BRACKETS.finditer(self.source, self.start, self.end):
            depth += bool(bracket[1]) - bool(bracket[2])
            closings += bool(bracket[2]) and depth <= 0
        return depth == 0 and closings == 1

    def split(self, separator: Separator) -> list[Self]:
        """Cut at each separator that is outside all brackets and quotes."""
        if not separator.anywhere(self.source, self.start, self.end):
            return [self]
        parts, start, depth = [], self.start, 0
        for match in separator.with_brackets.finditer(self.source, self.start, self.end):
            depth += (match.lastgroup == "opener") - (match.lastgroup == "closer")
            if match.lastgroup == "cut" and depth == 0:
                parts.append(type(self)(self.source, start, match.start()))
                start = match.end()
        return [*parts, type(self)(self.source, start, self.end)]
