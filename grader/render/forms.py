"""Macros as forms: Jinja writes each once with blanks, and a page only fills them in."""

from collections.abc import Hashable
from functools import lru_cache
from itertools import count, islice
from typing import Any

from markupsafe import Markup, escape

from grader.render.frame import macro
from grader.render.maths import printable

_BLANK = "\ue002"  # `printable` takes it out of everything that a person writes


def filled(name: str, *fixed: Hashable, **texts: str | tuple[str, ...]) -> str:
    """The macro's HTML. It may test whether each of `texts` is empty, and otherwise only show it.

    A text is escaped unless it is Markup. A tuple of them is for the macro to loop over.
    """
    values: list[str] = []
    counts: list[int | bool] = []
    for text in texts.values():
        if not text:
            counts.append(False)
        elif isinstance(text, tuple):
            counts.append(len(text))
            values += map(_as_html, text)
        else:
            counts.append(True)
            values.append(text if type(text) is Markup else _as_html(text))
    pieces, order = _form(name, tuple(texts), len(fixed), *fixed, *counts)
    written = pieces.copy()
    written[1::2] = map(values.__getitem__, order)
    return "".join(written)


@lru_cache(maxsize=1024, typed=True)
def _as_html(text: str) -> str:
    return text if isinstance(text, Markup) else escape(printable(text))


@lru_cache(maxsize=2048, typed=True)
def _form(
    name: str, keywords: tuple[str, ...], split: int, *given: Any
) -> tuple[list[str], list[int]]:
    """The HTML between the blanks, and which value goes in each blank."""
    blanks = (Markup(f"{_BLANK}{position}{_BLANK}") for position in count())
    texts = {
        keyword: (next(blanks) if size else "")
        if isinstance(size, bool)
        else [*islice(blanks, size)]
        for keyword, size in zip(keywords, given[split:], strict=True)
    }
    pieces = str(macro(name)(*given[:split], **texts)).split(_BLANK)
    return pieces, list(map(int, pieces[1::2]))
