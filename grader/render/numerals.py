"""Setting a formula once for all the students whose versions differ only in their digits."""

import re
from collections.abc import Callable, Hashable
from functools import lru_cache

# A digit straight after `^` or a command stays, since TeX would split a longer numeral there.
_NUMERAL = re.compile(r"(?<![0-9.^_a-z])([0-9]+(?:\.[0-9]+)?)(?![0-9.])")
_SET_NUMERAL = re.compile(r"(?<=<mn>)([0-9.]{2,})(?=</mn>)")
_SEPARATOR = "\0"


def with_numerals(write: Callable[..., str], context: Hashable, *sources: str) -> str:
    """`write(context, *sources)`, which makes MathML from LaTeX."""
    pieces = _NUMERAL.split(_SEPARATOR.join(sources))
    numerals = pieces[1::2]
    # Lines break by the numerals' lengths. Rounded up to even, those give fewer layouts.
    lengths = tuple([len(numeral) + len(numeral) % 2 for numeral in numerals])
    blank = _blank(write, context, tuple(pieces[::2]), lengths)
    return write(context, *sources) if blank is None else blank.format(*numerals)


@lru_cache(maxsize=4096)
def _blank(
    write: Callable[..., str], context: Hashable, between: tuple[str, ...], lengths: tuple[int, ...]
) -> str | None:
    """The MathML with a field for each numeral; None unless each is found in it whole."""
    stand_ins = [f"0{n}".zfill(length) for n, length in enumerate(lengths)]
    joined = "".join(map(str.__add__, between, (*stand_ins, "")))
    pieces = _SET_NUMERAL.split(write(context, *joined.split(_SEPARATOR)))
    fields = {text: f"{{{n}}}" for n, text in enumerate(stand_ins)}
    found = [text for text in pieces[1::2] if text in fields]
    if sorted(found) != sorted(stand_ins):
        return None
    return "".join(
        (n % 2 and fields.get(piece)) or piece.replace("{", "{{").replace("}", "}}")
        for n, piece in enumerate(pieces)
    )
