"""Escaping for text that a person wrote."""

import re

from grader.document.tex_symbols import TEXT_ESCAPES

# Controls, bidirectional overrides, slot marks, and what XML or UTF-8 cannot hold.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069"
    "\ud800-\udfff\ue000-\ue003\ufffe\uffff]"
)
_TO_TEX = str.maketrans(TEXT_ESCAPES)


def printable(text: str) -> str:
    """Text without the characters that would act on a terminal, or break a page."""
    return text if text.isprintable() else _UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n"))


def tex_escaped(text: str) -> str:
    return printable(text).translate(_TO_TEX)
