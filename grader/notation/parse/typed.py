"""Text to tokens, for operators and symbols as students type them in ASCII, Python or Unicode."""

import re
import unicodedata
from typing import ClassVar

from grader.notation.characters import FRACTIONS, FROM_SUBSCRIPT, FROM_SUPERSCRIPT
from grader.notation.figures import read_number
from grader.notation.functions import BIG_OPERATORS, CONSTANTS, SPELLINGS
from grader.notation.parse.answer_calls import ELLIPSIS
from grader.notation.parse.libraries import CALL_SPELLINGS, LIBRARY_CALLS, NUMPY_SPELLINGS
from grader.notation.parse.numerals import SPELT
from grader.notation.parse.scanner import NUMBER, OPERATOR, Match
from grader.notation.parse.spoken import SPOKEN, SUMMARY, SpokenScanner
from grader.notation.parse.tokens import Prefix
from grader.notation.parse.words import ELLIPSIS_MARK, LOWERED, RAISED, WORD
from grader.notation.patterns import regex
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Constant

_NORMED = regex(r"[^|]+\|\|")
_ORDER = regex(r"(\^2|\^\{2\}|²)?(?:_(\{)?|(?=[₁₂]))(?P<order>[12₁₂∞]|\\infty|inf)(?(2)\})")
_TRANSPOSE = r"T|\\(?:top|intercal|prime)(?![a-z])|\\(?:math[a-z]+|text)\s*\{T\}|\\(?:rm|sf) T|⊤"
_ENCLOSING = {"⌊": "floor", "⌈": "ceil", "⟨": "dot"}
_GIVING_LISTS = ("sort", "np.cov", "np.cor")
_PLURAL = regex(r"'s\b")
_MODULE = (
    r"(?:(?:np|numpy|jnp|math|scipy|sympy|sp|special|torch|linalg|stats|st|statistics|fractions"
    r"|base|as)(?:\.|::))+"
)
_DISTRIBUTION = r"[a-z][a-z2_]*\.(?:(?:log)?(?:pdf|pmf|cdf|sf)|ppf|isf)\b"
_TRIGONOMETRIC = "(?:sin|cos|tan)h?"
_DIGITS = "[0-9]{1,9}"
_BASE = rf"(?:{_DIGITS}|e(?![a-z]))"
_COUNT = rf"\{{?(?:{_DIGITS}|[A-Za-z])\}}?"
_CHOOSE = (
    rf"(?:\{{\}})?[\^_]{_COUNT}\s*C_{_COUNT}"
    rf"|[{RAISED[:10]}{LOWERED[:10]}]+C[{LOWERED[:10]}]+"
)
# These are tried before all others.
COMMON_LEXEMES = {
    "opener": r"[(\[]|\{(?!\w?\}[\^_](?<!\w\}\^))",
    "closer": r"[)\]}⌋⌉⟩]",
    "number": NUMBER,
    "choose": _CHOOSE,
    "transpose": rf"\^\s*(?:{_TRANSPOSE}|\{{\s*(?:{_TRANSPOSE})\s*\}})|ᵀ(?![{RAISED}])|['\"]",
    "operator": OPERATOR,
    "summary": SUMMARY,
}


class TypedScanner(SpokenScanner):
    LEXEMES: ClassVar = {
        **COMMON_LEXEMES,
        "module": rf"{_MODULE}\w+(?:\.\w+)?(?!\w)|{_DISTRIBUTION}",
        "loop": r"for\s+\w+(?:\s*,\s*\w+)?\s*(?:\bin\b|=)",
        "raised": rf"\\?(?:ln|log|{_TRIGONOMETRIC})(?:\^[2-9]|\^\{{[2-9]\}}|[²³])",
        "inverted": rf"\\?(?:Phi|Φ|{_TRIGONOMETRIC})(?:\^-1|\^[{{(]-1[}})]|⁻¹)(?=\s*(?:\\left)?\()",
        "logarithm": rf"\\?log(?:_(?:{_BASE}|[{{(]\s*{_BASE}\s*[}})])|[{LOWERED[:10]}]{{1,9}})",
        "spoken": SPOKEN,
        "spelt": SPELT,
        "dots": rf"(?:,\s*)?(?:{ELLIPSIS_MARK})(?:\s*,)?|:|to\b",
        "method": r"\.(?:[a-z][a-z0-9]*\s*\(|T\b|size\b|shape\[0\])",
        "word": WORD,
        "comma": ",",
        "plus_or_minus": r"[±∓]|\\(?:pm|mp)(?![A-Za-z])",
        "norm": r"‖|\|\||\\\||\\[lr]?Vert(?![A-Za-z])",
        "bar": r"\|",
        "fraction": f"[{FRACTIONS}]|[{RAISED[:10]}]{{1,9}}/[{LOWERED[:10]}]{{1,9}}",
        "superscript": f"[{RAISED}]+",
        "symbol": "[√∛Γ∞⌊⌈⟨]",
        "stray": r"\S",
    }

    def choose(self, lexeme: str, at: int, match: Match) -> int | None:
        plain = lexeme.translate(FROM_SUBSCRIPT | FROM_SUPERSCRIPT)
        total, *_, chosen = re.finditer("[0-9]+|[A-Za-z]", plain)
        in_digits = total[0].isdigit() and chosen[0].isdigit()
        if self.tokens.after_operand and lexeme[0] == "^" and not in_digits:
            self.operator("^", at, match)  # as in `p^k C_i`
            return at + 1
        text = " " * at + plain
        self.scan(text, at + total.start(), at + total.end())
        self.tokens.add("CHOOSE", "binomial", at)
        self.scan(text, at + chosen.start(), at + chosen.end())
        return None

    def operator(self, lexeme: str, at: int, match: Match) -> None:
        if lexeme == "+" and match.string.startswith(("-", "/-"), at + 1):
            self.plus_or_minus(lexeme, at, match)
        super().operator(lexeme, at, match)

    def opener(self, lexeme: str, at: int, _: Match) -> None:
        tokens = self.tokens
        is_position = lexeme == "[" and tokens.last == "CLOSE" and tokens.closed in _GIVING_LISTS
        tokens.open(lexeme, at, "INDEX" if is_position else "OPEN")

    def plus_or_minus(self, _: str, at: int, __: Match) -> None:
        cause = "Plus or minus gives two values."
        raise NotationError(cause, "Give one, with no margin.", at, Reason.AMBIGUOUS)

    def module(self, lexeme: str, at: int, match: Match) -> None:
        """`np.pi` is the built-in, whatever is declared."""
        *path, word = re.split(r"\.|::", lexeme)
        if (method := f"{path[-1]}.{word}") in LIBRARY_CALLS:
            self.emit(method, at)
        elif word.lower() in CONSTANTS:
            self.emit(Constant(CONSTANTS[word.lower()]), at)
        elif function := _python_function(word, path[0] != "statistics"):
            # The point says that its brackets are its own, as those after a Σ are not.
            is_call = function in BIG_OPERATORS and match.string.startswith("(", match.end())
            self.emit("." * is_call + function, at)
        else:
            raise self.vocabulary.undeclared(lexeme)

    def method(self, lexeme: str, at: int, match: Match) -> None:
        """`.sum(`, or an attribute such as `.T`."""
        word = "size" if "shape" in lexeme else lexeme.strip(".( ")
        if not self.tokens.after_operand or not (function := _python_function(word, True)):
            return self.stray(".", at, match)
        self.tokens.open_method(function, at)
        if not lexeme.endswith("("):
            self.tokens.close(")", at)
        return None

    def transpose(self, lexeme: str, at: int, match: Match) -> int | None:
        if lexeme in "'\"" and self.tokens.function in ("float", "Fraction"):
            return None  # Python's `float("inf")`
        is_plural = _PLURAL.match(match.string, at) and not self.vocabulary.declared("s")
        if is_plural and self.vocabulary.vectors and self.tokens.items:
            return at + 2  # the x_i's
        is_power = "T" in unicodedata.normalize("NFKC", lexeme) and "T" in self.vocabulary.names
        if self.vocabulary.vectors and self.tokens.after_operand and not is_power and lexeme != '"':
            self.method(".T", at, match)
        elif lexeme.startswith("^"):
            self.operator("^", at, match)
            return at + 1
        else:
            (self.superscript if lexeme == "ᵀ" else self.stray)(lexeme, at, match)
        return None

    def norm(self, lexeme: str, at: int, match: Match) -> int | None:
        """A double bar. One that closes may have a subscript, before or after a power."""
        tokens, text = self.tokens, match.string
        inside = tokens.brackets[-1][0] if tokens.brackets else ""
        if inside == "‖" and tokens.after_operand:
            order = _ORDER.match(text, match.end(), match.endpos)
            if order:
                digit = order["order"].translate(FROM_SUBSCRIPT)
                tokens.add("COMMA", ",", at)
                tokens.value(read_number(digit) if digit.isdigit() else Constant("inf"), at)
            tokens.close("‖", at)
            if order and order[1]:
                self.scan(text, *order.span(1))
            return order.end() if order else None
        if lexeme == "||" and (inside == "|" or not _NORMED.match(text, match.end())):
            tokens.bar(at)
            return at + 1
        tokens.open_call("norm", "‖", at)
        return None

    def dots(self, lexeme: str, at: int, match: Match) -> None:
        """A range, as in `i=1..N`, or the terms left out of `x_1 + … + x_N`."""
        tokens = self.tokens
        if tokens.after_keyword or lexeme in (":", "to"):
            tokens.add("DOTS", lexeme, at)
            return
        before = tokens.items[-1][1] if tokens.items else ""
        after = match.string[match.end() : match.endpos].lstrip()[:1]
        # The sign or comma is often typed on one side only.
        mark = "," if "," in (*lexeme, before, after) else "+" if "+" in (before, after) else ""
        terminal = "COMMA" if mark == "," else "SIGN"
        if mark and before != mark:
            tokens.add(terminal, mark, at)
        tokens.value(ELLIPSIS, at)
        if mark and after != mark:
            tokens.add(terminal, mark, at)

    def spelt(self, lexeme: str, at: int, match: Match) -> int:
        if self.vocabulary.declared(lexeme):
            return self.word(lexeme, at, match) or match.end()
        return super().spelt(lexeme, at, match)

    def loop(self, lexeme: str, at: int, match: Match) -> None:
        self.comma(",", at, match)
        self.tokens.keyword(re.sub(r"^for|\bin$|[\s=]", "", lexeme), at)

    def raised(self, lexeme: str, at: int, _: Match) -> None:
        power = read_number(lexeme.translate(FROM_SUPERSCRIPT).rstrip("}")[-1])
        name = re.sub("[^a-z]", "", lexeme)
        self.tokens.prefix(Prefix("ln" if name == "log" else name, power=power), at)

    def inverted(self, lexeme: str, at: int, _: Match) -> None:
        name = re.sub("[^A-Za-z]", "", lexeme)
        self.emit("probit" if name in ("", "Phi") else f"a{name}", at)

    def logarithm(self, lexeme: str, at: int, _: Match) -> None:
        function = "log_" + re.sub("[^0-9e]", "", lexeme.translate(FROM_SUBSCRIPT))
        self.tokens.expect_command(lexeme)
        self.emit(SPELLINGS.get(function, function), at)

    def superscript(self, lexeme: str, at: int, match: Match) -> None:
        self.operator("^", at, match)
        self.tokens.open("{", at)
        self.scan(match.string.translate(FROM_SUPERSCRIPT), at, match.end())
        self.tokens.close("}", at)

    def symbol(self, lexeme: str, at: int, _: Match) -> None:
        if lexeme in _ENCLOSING:
            self.tokens.open_call(_ENCLOSING[lexeme], lexeme, at)
        elif lexeme == "∞":
            self.tokens.value(Constant("inf"), at)
        else:
            self.tokens.prefix(Prefix({"√": "sqrt", "∛": "cbrt", "Γ": "gamma"}[lexeme]), at)


def _python_function(word: str, is_numpy: bool) -> str | None:
    tables = (*[NUMPY_SPELLINGS] * is_numpy, CALL_SPELLINGS, SPELLINGS)
    return next((table[word.lower()] for table in tables if word.lower() in table), None)
