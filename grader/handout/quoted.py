'''Answers of several lines, which stand between `part = """` and a line `"""`.

A line of the answer that itself holds three quotes is written with a backslash in front.
'''

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

QUOTES = '"""'
INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060\xad\x1a]")

# A word processor curls each of the three as it sees fit.
_FENCE = '["“”„‟″＂«»]{3}'
_ANY_FENCE = re.compile(_FENCE)
_OPENING = re.compile(rf"\s*([^=＝:#＃\\]{{1,80}})[=＝:]\s*{_FENCE}(.*)")
_CLOSING = re.compile(rf'\s*{_FENCE}["“”]*[\s.,;]*(?:#.*)?')
_CLOSING_AFTER_TEXT = re.compile(rf"(.*){_FENCE}\s*")


@dataclass(frozen=True, slots=True)
class Quoted:
    text: str
    end: int | None  # the index after its last line; None if it is never closed


def quoted(text: str) -> str:
    lines = ("\\" * bool(_ANY_FENCE.search(_seen(line))) + line for line in text.splitlines())
    return "\n".join([QUOTES, "\n".join(lines), QUOTES])


def needs_quotes(text: str) -> bool:
    return len(text.splitlines()) > 1 or bool(_ANY_FENCE.search(_seen(text)))


def is_closing(line: str) -> bool:
    return bool(_CLOSING.fullmatch(_seen(line)))


def opened_part(line: str) -> str | None:
    """The name before the quotes, if the line opens an answer."""
    opening = _OPENING.fullmatch(_seen(line))
    return opening[1].strip() if opening else None


def read_quoted(lines: Sequence[str], start: int) -> Quoted | None:
    """The answer that opens on this line. If it is never closed, its text is that line's."""
    opening = _OPENING.fullmatch(_seen(lines[start]))
    if not opening:
        return None
    first = opening[2]
    if alone := _CLOSING_AFTER_TEXT.fullmatch(first):
        return Quoted(alone[1].strip(), start + 1)
    ending = None  # the first line with quotes after its words, which does if no line has only them
    for at in range(start + 1, len(lines)):
        line = _seen(lines[at])
        if not _ANY_FENCE.search(line) or line.startswith("\\"):
            continue
        if _CLOSING.fullmatch(line):
            return Quoted(as_text([first, *map(_unescaped, lines[start + 1 : at])]), at + 1)
        if _OPENING.fullmatch(line):
            break
        if not ending and (last := _CLOSING_AFTER_TEXT.fullmatch(line)):
            ending = at, last[1]
    if not ending:
        return Quoted(first, None)
    at, words = ending
    return Quoted(as_text([first, *map(_unescaped, lines[start + 1 : at]), words]), at + 1)


def as_text(lines: Sequence[str]) -> str:
    return "\n".join(lines).strip()


def without_quoted(text: str) -> str:
    """The file with each quoted answer blanked out, and all else in its place."""
    if not _ANY_FENCE.search(text):
        return text
    lines = text.splitlines(keepends=True)
    for start, end, _ in closed_answers(text.splitlines()):
        lines[start:end] = [re.sub(r"[^\n]", " ", line) for line in lines[start:end]]
    return "".join(lines)


def closed_answers(lines: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """The start, end and text of each quoted answer that has its closing quotes."""
    at = 0
    while at < len(lines):
        found = read_quoted(lines, at)
        if found and found.end:
            yield at, found.end, found.text
        at = (found and found.end) or at + 1


def _seen(line: str) -> str:
    return INVISIBLE.sub("", line)


def _unescaped(line: str) -> str:
    return line.removeprefix("\\") if _ANY_FENCE.search(_seen(line)) else line
