"""Labels as people type them, and which label a typed one means."""

import re
import unicodedata
from collections.abc import Collection
from fractions import Fraction
from functools import lru_cache

from grader.notation.characters import GREEK, fold
from grader.notation.patterns import regex
from grader.notation.print.text import plain
from grader.notation.tree import Label

_STYLED = regex(r"\\(?:text[a-z]*|math[a-z]+|mbox)\s*\{([^{}]*)\}")
_QUOTED = regex(r""""(.*)"|'(.+)'|\$(.+)\$""", re.DOTALL)
_BARE_LABEL = regex(r"(?!inf$)[^\W\d_][\w']*|</?\w+>")
_NUMBER = regex(r"-?(?:[0-9]{0,30}\.[0-9]{1,30}|[0-9]{1,30}(?:/[1-9][0-9]{0,30})?)")
_ESCAPED = regex(r"\\([#$%&_])")


def clean_label(typed: str) -> str:
    r"""Without quotes or LaTeX: `\text{heads}` and `"heads"` are heads."""
    label = _ESCAPED.sub(r"\1", _STYLED.sub(r"\1", typed)).strip()
    quoted = _QUOTED.fullmatch(label)
    return quoted[quoted.lastindex or 0] if quoted else label


@lru_cache(maxsize=1024)
def label_key(label: str) -> str:
    """What is left to compare when spacing, and the way a pair is written, are set aside."""
    key = unicodedata.normalize("NFC", fold(label)).strip()
    if "," in key.strip(","):
        parts = re.sub(r"^(?:\\left)?\((.*?)(?:\\right)?\)$", r"\1", key).split(",")
        key = ",".join(map(clean_label, parts))
    return GREEK.get(key) or " ".join(key.removeprefix("\\").split()) or key


def _same_number(first: str, second: str) -> bool:
    """As 0.50 and 1/2 are 0.5."""
    return all(map(_NUMBER.fullmatch, (first, second))) and Fraction(first) == Fraction(second)


def matching_label(typed: str, labels: Collection[str]) -> str | None:
    """The label meant. Case matters only between labels that differ in nothing else."""
    if typed in labels:
        return typed
    key = label_key(typed)
    for same in (str.__eq__, lambda a, b: a.casefold() == b.casefold(), _same_number):
        found = [label for label in labels if same(label_key(label), key)]
        if len(found) == 1:
            return found[0]
    return None


def label_text(label: str) -> str:
    """The label, in quotes where it could be taken for something else."""
    return label if _BARE_LABEL.fullmatch(label) else plain(Label(label))
