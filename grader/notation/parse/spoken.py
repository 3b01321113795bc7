"""Text to tokens, for maths in words: `twice the largest of the x_i, all over N`."""

import re

from grader.notation.figures import read_number
from grader.notation.functions import CONSTANTS, REDUCTIONS
from grader.notation.parse.numerals import PARTS
from grader.notation.parse.scanner import Match
from grader.notation.parse.tokens import Gap, Prefix
from grader.notation.parse.words import WordScanner
from grader.notation.patterns import regex
from grader.notation.tree import Constant, Name, Number

# What may be taken of a vector. With nothing after it, it is taken of the only one.
SUMMARIES = {
    **dict.fromkeys(("maximum", "largest", "biggest", "greatest", "highest", "longest"), "max"),
    **dict.fromkeys(("minimum", "smallest", "lowest", "shortest"), "min"),
    **dict.fromkeys(("mean", "average"), "mean"),
    **dict.fromkeys(("sum", "total"), "sum"),
    "median": "median",
    "product": "prod",
    "max": "max",
    "min": "min",
}
_FUNCTIONS = {
    **dict.fromkeys(("square root", "root"), "sqrt"),
    **dict.fromkeys(("natural logarithm", "natural log", "logarithm"), "ln"),
    "reciprocal": "inverse",
    "absolute value": "abs",
    **dict.fromkeys(("square of", "squares of"), "square"),
}
_OPERATORS = {
    "plus": "+",
    "minus": "-",
    "negative": "-",
    "times": "*",
    "multiplied by": "*",
    **dict.fromkeys(("over", "divided by", "out of", "in"), "over"),
    **dict.fromkeys(("all over", "all divided by"), "/"),
    **dict.fromkeys(("to the power of", "to the power", "to the"), "^"),
    "squared": "^2",
    "cubed": "^3",
    **dict.fromkeys(("twice", "double"), "2"),
    **dict.fromkeys(("infinite", "oo"), "inf"),
    **dict.fromkeys(("of all", "of", "the"), ""),
}
ALL_OVER = r"\s*(?:all +)?(?:over|divided +by)\b"
SPOKEN = rf",{ALL_OVER}|(?i:{'|'.join([*_FUNCTIONS, *_OPERATORS]).replace(' ', ' +')})\b(?!\()"
_NO_OPERAND = (
    r"\s*(?:$|[*/^,)²]|(?:plus|minus|times|divided|squared|all +over)\b"
    r"|over\b(?!\s+(?:all\s+)?[a-z]\b(?:\s*=|\s+[\w(|])))"
)
_KIND = r"(?:(?:sample|arithmetic) +)?"
# With an operand, `sum`, `product`, `max` and `min` are signs, which may have limits.
SUMMARY = (
    rf"(?i:{_KIND}(?:{'|'.join(SUMMARIES)})(?={_NO_OPERAND})"
    rf"|{_KIND}(?!sum|product|max\b|min\b)(?:{'|'.join(SUMMARIES)})(?=\s(?!\s*=)))"
)
_STANDS_ALONE = regex(rf"(?i){_NO_OPERAND}|\s*[-+]\s")
_HAS_ARGUMENTS = regex(r"\s*\((?:[^(),]|\([^()]*\))*(?:,|\sfor\s)")
_WHOLE = regex(r"\s+(?:the\s+)?([0-9]{1,9})(?![0-9.])")
_WHAT_FOLLOWS = Prefix("", sign=True, spoken=True)
_PART = regex(rf"(?i)(?:{'|'.join(PARTS)})s?\s*$")


class SpokenScanner(WordScanner):
    def summary(self, lexeme: str, at: int, match: Match) -> int | None:
        """`the largest of |r_i|`, or `the sample mean`."""
        text, end, vectors = match.string, match.end(), self.vocabulary.vectors
        # Before a bare name, `biggest` describes it, and is no function.
        is_adjective = lexeme.endswith("est") and text[end + 1 : match.endpos] in vectors
        if self.vocabulary.declared(lexeme) or is_adjective:
            return self.word(lexeme, at, match)
        function = SUMMARIES[lexeme.lower().split()[-1]]
        if len(vectors) == 1 and _STANDS_ALONE.match(text, end, match.endpos):
            vector = Name(next(iter(vectors)), at)
            self.tokens.value(self.vocabulary.calls.reduction(function, vector, at), at)
        else:
            reaches = not _HAS_ARGUMENTS.match(text, end, match.endpos)
            self.tokens.prefix(Prefix(function, reaches, spoken=reaches), at)
        return None

    def spoken(self, lexeme: str, at: int, match: Match) -> int | None:
        """An operator or a function in words."""
        tokens, words = self.tokens, " ".join(lexeme.lower().split())
        meaning = "/" if words.startswith(",") else _OPERATORS.get(words, "")
        if self.vocabulary.declared(lexeme):
            return self.word(lexeme, at, match)
        if words in _FUNCTIONS:
            tokens.prefix(Prefix(_FUNCTIONS[words], spoken=_FUNCTIONS[words] != "ln"), at)
        elif words == "the" or (words.startswith("of") and self._take_of(at, match)):
            tokens.space()
        elif not meaning or (words == "in" and (self.vocabulary.names or not tokens.items)):
            return self.word(lexeme, at, match)
        elif meaning in ("over", "/"):
            tokens.add("RELATION", meaning, at)
        elif meaning in CONSTANTS:
            self.emit(Constant(meaning), at)
        elif meaning.isdigit():
            tokens.value(read_number(meaning), at)
            tokens.add("JOIN", Gap.PLAIN, at)
        elif meaning == "^":
            tokens.add("POWER", "to the", at)
            tokens.prefix(_WHAT_FOLLOWS, at)
        elif meaning[1:]:
            tokens.add("POWER", words, at)
            tokens.value(read_number(meaning[1:]), at)
        else:
            self.operator(meaning, at, match)
        return None

    def _take_of(self, at: int, match: Match) -> bool:
        """Whether `of` follows a function, a fraction, or the count in `3 of the 8`."""
        tokens = self.tokens
        if tokens.last == "PREFIX":
            _, prefix, start = tokens.items[-1]
            if not prefix.sign and prefix.function in (*REDUCTIONS, "sqrt"):
                spoken = prefix._replace(sign=prefix.function in REDUCTIONS, spoken=True)
                tokens.items[-1] = ("PREFIX", spoken, start)
        if tokens.last in ("PREFIX", "LIMITS"):
            return True
        *before, last = [None, None, *(value for _, value, _ in tokens.items[-2:])]
        whole = _WHOLE.match(match.string, match.end(), match.endpos)
        is_count = before[-1] != "/" and match.string[:at].rstrip()[-1:].isdigit()
        count = last.value if is_count and isinstance(last, Number) else None
        if whole and count is not None and count.q == 1 and count <= int(whole[1]):
            tokens.add("RELATION", "over", at)
            return True
        if self.vocabulary.names:
            is_part = isinstance(last, Number) and (last.value < 1 or before[-1] == "/")
        else:
            is_spelt = _PART.search(match.string, max(0, at - 12), at)
            is_part = bool(is_spelt) and not re.match(r"\s*the\b", match.string[match.end() :])
        if is_part:
            tokens.operator("*", at)
            tokens.prefix(_WHAT_FOLLOWS, at)
        return is_part
