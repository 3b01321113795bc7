"""The pieces of an answer that can be looked up in a table, whatever surrounds them."""

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from grader.notation.characters import SUBSCRIPTS
from grader.notation.figures import read_number
from grader.notation.functions import SPELLINGS
from grader.notation.parse.tokens import Prefix, Tokens
from grader.notation.tree import Entry, Node

# The method that adds a piece to the tokens, and what to give it.
Plain: TypeAlias = tuple[Callable[[Tokens, Any, int], None], object]

_FUNCTIONS = ("ln", "log", "exp", "sqrt", "abs", "binomial", "factorial", "gamma", "sum", "prod")
_DIGITS = "0123456789"
_UNQUALIFIED = rf"[-+*/()|]|!(?!=)|\Z| [-+*/]|\^[0-9]*+(?![_{{{''.join(SUBSCRIPTS)}])"
# A piece that something after it may qualify takes one more character, and so is in no table.
# That includes `c(`, which may be a binomial coefficient.
split_pieces = re.compile(
    rf"[-+/()]| [-+*/] | |\*\*?|(?:{'|'.join(_FUNCTIONS)})\("
    rf"|[A-Za-z]++(?:_[ijk])?+(?:(?={_UNQUALIFIED}|,)(?!(?<=[cC])\()|.)"
    rf"|[0-9]++(?:\.[0-9]++)?+(?:e-?[0-9]{{1,3}}+(?![0-9]))?+(?:(?={_UNQUALIFIED})|.)"
    r"|\^[{0-9A-Za-z](?=[A-Za-z]?[0-9}\s]*+C_)|!=|\\[a-z]*|.",
    re.DOTALL,
).findall


_PLAIN_WORD = re.compile(r"(?!to$)[A-Za-z]+(?:_[ijk])?").fullmatch


def _function(tokens: Tokens, prefix: Prefix, at: int) -> None:
    tokens.prefix(prefix, at)
    tokens.open("(", at + len(prefix.function))


_ALWAYS: dict[str, Plain] = {
    **{operator: (Tokens.operator, operator) for operator in (*"+-*/^!", "**")},
    **{str(n): (Tokens.value, read_number(str(n))) for n in range(11)},
    **{f" {operator} ": (Tokens.spaced_operator, operator) for operator in "+-*/"},
    "(": (Tokens.open, "("),
    ")": (Tokens.close, ")"),
    " ": (Tokens.space, None),
}


def is_number(piece: str) -> bool:
    return piece[0] in _DIGITS and piece[-1] in _DIGITS


def _adding(value: Node) -> Callable[[Tokens, Any, int], None]:
    return Tokens.entry if isinstance(value, Entry) else Tokens.value


def plain_pieces(values: Mapping[str, Node], is_free: Callable[[str], bool]) -> dict[str, Plain]:
    """The table for a question: its words that are values, and the functions that it leaves be."""
    words = (word for word in values if _PLAIN_WORD(word))
    return {
        **_ALWAYS,
        **{f"{x}(": (_function, Prefix(SPELLINGS[x])) for x in _FUNCTIONS if is_free(x)},
        **{x: (_adding(values[x]), values[x]) for x in words},
    }
