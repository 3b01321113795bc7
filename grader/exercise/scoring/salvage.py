"""What an unreadable answer was probably meant to be. It earns nothing, but later work may."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from grader.document.results import PartResult
from grader.exercise.compile.caching import remembered
from grader.exercise.parts.base import PartKey
from grader.marking.marker import mark_reading
from grader.marking.outcome import Mark, Reading, Verdict
from grader.notation.problems import Reason

_MOST_PIECES = 16
_MOST_MEANINGS = 2
_LONGEST = 400
_WORDS = re.compile(r"\S+")
_WORDS_OF_NUMBERS = re.compile(r"[\[(]?[-+]?[0-9.][-+*/^0-9.,()\[\]%]*(?:e-?[0-9]+)?|[^\s0-9]+")
_DECIMAL_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9])")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def meanings(part: PartKey, result: PartResult) -> list[Mark]:
    """The mark of the answer itself if it is readable, and otherwise of each likely meaning."""
    if isinstance(part.compiled.reading(result.typed, part.shape), Reading):
        return [result.mark] if result.mark else []
    with suppress(_TooCostlyError):
        return _salvaged(part, result.typed)
    return []


class _TooCostlyError(Exception):
    """A piece of the answer is past the limits, and others may be as slow to refuse."""


@remembered
def _salvaged(part: PartKey, typed: str) -> list[Mark]:
    mark = _judged(part, typed)
    if mark.readings:
        return [x for text in mark.readings if (x := _readable(part, text))]
    # A formula that was refused for not being simplified still has its value.
    lenient = replace(part.shape, expanded_log=False, cancelled=())
    if lenient != part.shape and isinstance(read := part.compiled.reading(typed, lenient), Reading):
        return [mark_reading(part.question, read)]
    if len(typed) > _LONGEST:
        return []
    for text in dict.fromkeys(_repairs(typed)):
        if text != typed and (repaired := _readable(part, text)):
            return [repaired]
    return _longest_pieces(part, typed)


def _judged(part: PartKey, text: str) -> Mark:
    mark = part.judge(text)[0]
    if mark.reason is Reason.TOO_LARGE:
        raise _TooCostlyError
    return mark


def _readable(part: PartKey, text: str) -> Mark | None:
    mark = _judged(part, text)
    return None if mark.verdict is Verdict.INVALID else mark


def _repairs(typed: str) -> Iterator[str]:
    """The text with its brackets balanced, or with decimal points for commas."""
    opened, kept = list[str](), list[str]()
    for character in typed:
        if character in _CLOSERS.values():
            kept += [opened.pop()] if opened else []
            continue
        opened += [_CLOSERS[character]] if character in _CLOSERS else []
        kept.append(character)
    yield "".join([*kept, *reversed(opened)])
    yield _DECIMAL_COMMA.sub(".", typed)


def _longest_pieces(part: PartKey, typed: str) -> list[Mark]:
    """The longest runs of words that can be read, which leaves out remarks and units."""
    pattern = _WORDS if part.kind.in_symbols else _WORDS_OF_NUMBERS
    words = [word.span() for word in pattern.finditer(typed)][:_MOST_PIECES]
    found: list[Mark] = []
    taken: set[int] = set()
    for length in range(len(words), 0, -1):
        for start in range(len(words) - length + 1):
            run = range(start, start + length)
            text = typed[words[start][0] : words[run[-1]][1]].rstrip(",")
            if taken.isdisjoint(run) and (mark := _readable(part, text)):
                found.append(mark)
                taken.update(run)
    return found[:_MOST_MEANINGS]
