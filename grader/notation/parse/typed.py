"""Text to tokens, for maths as students type it in ASCII, Python or Unicode."""

import re
import unicodedata
from functools import cached_property
from typing import ClassVar

from grader.notation.characters import (
    FRACTIONS,
    FROM_SUBSCRIPT,
    FROM_SUPERSCRIPT,
    GREEK,
    SUBSCRIPTS,
    SUPERSCRIPTS,
)
from grader.notation.defined.table import STATISTICS
from grader.notation.edit import call, number
from grader.notation.figures import read_number
from grader.notation.functions import BIG_OPERATORS, CONSTANTS, REDUCTIONS, SPELLINGS, TRUTH_VALUES
from grader.notation.parse.arrays import ELLIPSIS
from grader.notation.parse.libraries import CALL_SPELLINGS, LIBRARY_CALLS, NUMPY_SPELLINGS
from grader.notation.parse.numerals import SPELT
from grader.notation.parse.scanner import NUMBER, OPERATOR, SPELL_OUT, Match
from grader.notation.parse.spoken import SPOKEN, SUMMARY, SpokenScanner
from grader.notation.parse.tokens import Prefix
from grader.notation.parse.vocabulary import Meaning
from grader.notation.patterns import regex
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Constant, Entry, Name, Node, Number

RAISED = "".join(SUPERSCRIPTS)
LOWERED = "".join(SUBSCRIPTS)
_LETTERS = "A-Za-z" + "".join(GREEK)
STYLE = r"\\(?:text[a-z]*|math[a-z]+|operatorname\*?|boldsymbol|bm|rm|vec)(?![A-Za-z])"
_GREEK_COMMAND = r"\\(?:var)?(?:" + "|".join(GREEK.values()) + ")"
_STYLED = rf"{STYLE}\s*\{{\s*[A-Za-z][A-Za-z0-9]*\s*\}}|\{{\w\}}(?=_)"
# Inside a subscript or under a hat, any command is taken as part of the name.
_PART = r"\\[a-z]+(?:\s*\{\s*\w+\s*\})?"
_SUBSCRIPT = (
    rf"(?:[{LOWERED}]+|_(?:[A-Za-z0-9]|{_PART})"
    rf"|\s*_\s*\{{\s*(?:{_PART}|(?:\\rm\s*)?[A-Za-z0-9]+)\s*\}})"
)
_ACCENTED = "ȳāēīōūḡŷâĉêĥŝŵẑ"
_TAIL = rf"(?:[{_LETTERS}{_ACCENTED}\u0302\u0304]|{_SUBSCRIPT}|[0-9]+(?![0-9]*\.[0-9]))*+"
_HAT = r"\\(?:wide)?hat\s*(?:\{[\w\s\\]+(?:\{[\w\\]+\})?\}|\\[a-z]+|\w)"
# Letters straight after a command start a new word, unless a subscript comes between.
_WORD = (
    rf"(?:(?P<latex>{_GREEK_COMMAND}|{_STYLED}|{_HAT})|[{_LETTERS}{_ACCENTED}])"
    rf"(?:(?(latex)(?=\s*_|[{LOWERED}])){_TAIL})?"
)
_MARKUP = regex(rf"{STYLE}|\\(?:wide)?hat|\\(?:var)?|[\s{{}}]")
_LOWERED_RUN = regex(f"[{LOWERED}]+")
_LATE_SUBSCRIPT = regex(rf"(\^[0-9]|\^\{{[^{{}}]*\}}|[{RAISED}]+)({_SUBSCRIPT})")
_INDEX = regex(r"\s*\[\s*([A-Za-z])\s*\]|_?\(\s*([i-k])\s*\)")
_POSITION = regex(r"\s*_?(\[)|_([({])")
_TWO_ARGUMENTS = regex(r"\s*(?:\\left)?\((?:[^(),]|\((?:[^()]|\([^()]*\))*\))*,")
_THREE_ARGUMENTS = regex(r"\((?:(?:[^(),]|\([^()]*\))*,){2}")
_KEYWORD = regex(r"((?:\.[a-z]+)?)\s*=(?!=)")
_CALLED = regex(r"(?:\s*\\!)?(?:\s*\\left)?\(")
# `x-bar` and `b hat`, and the `_` that Python needs after `lambda`.
_ACCENT = regex(r"[-. ](bar|hat)(?![A-Za-z(])|(?<=lambda)_(?![\w{(\\])")
_RANK = regex(r"_\(\s*([0-9]{1,6}|[A-Zl-z])\s*\)|\s*_\s*\{\s*\(([0-9]{1,6}|[A-Zl-z])\)\s*\}|₍(.)₎")
_DIGIT_INDEX = regex(r"\[\s*([0-9]{1,6})\s*\]")
_SIMPLE_SUM = regex(r"\s*\w+(?:\s*[-+]\s*\w+)*\s*")
_NORMED = regex(r"[^|]+\|\|")
_ORDER = regex(r"(\^2|\^\{2\}|²)?(?:_(\{)?|(?=[₁₂]))(?P<order>[12₁₂∞]|\\infty|inf)(?(2)\})")
_TRANSPOSE = r"T|\\(?:top|intercal|prime)(?![a-z])|\\(?:math[a-z]+|text)\s*\{T\}|\\(?:rm|sf) T|⊤"
_DOTS = r"\.{2,3}|…|\\[lc]?dots[bcm]?(?![A-Za-z])"
_ENCLOSING = {"⌊": "floor", "⌈": "ceil", "⟨": "dot"}
_GIVING_LISTS = ("sort", "np.cov", "np.cor")
_OF_LISTS = (*REDUCTIONS, *STATISTICS, "len", "dot", "norm", "rep", "list", "sort", "quantile")
_POWER = regex(rf"\s*(?:\^|\*\*|[{RAISED}])")
# `by` is a product in `a + by`, and a word before an operand, as in `N by 2`.
_SHORT_WORD = regex(
    r"(?<!\S)(?:a[mnst]|by|do|i[fnst]|my|no|o[fnr]|so|up|us) +(?!ln|log|exp|sqrt|sum|prod)\w"
)
_PLURAL = regex(r"'s\b")
_OF_FRACTIONS = regex(r"\(\s*0?\.[0-9]")
_TIMES = regex(r"(?<!\b0)[xX](?=\s*[0-9.]|\s+\()|(?<=\s)x(?=\s+[^\W\d]|\s+\\)")
_LOOP_NAME = regex(r"\bfor\s+(\w+)(?:\s*,\s*(\w+))?\s+in\b")
_MODULE = (
    r"(?:(?:np|numpy|jnp|math|scipy|sympy|sp|special|torch|linalg|stats|st|statistics|fractions"
    r"|base|as)(?:\.|::))+"
)
_DISTRIBUTION = r"[a-z][a-z2_]*\.(?:(?:log)?(?:pdf|pmf|cdf|sf)|ppf|isf)\b"
_CIRCULAR = "(?:sin|cos|tan)h?"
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
        "raised": rf"\\?(?:ln|log|{_CIRCULAR})(?:\^[2-9]|\^\{{[2-9]\}}|[²³])",
        "inverted": rf"\\?(?:Phi|Φ|{_CIRCULAR})(?:\^-1|\^[{{(]-1[}})]|⁻¹)(?=\s*(?:\\left)?\()",
        "logarithm": rf"\\?log(?:_(?:{_BASE}|[{{(]\s*{_BASE}\s*[}})])|[{LOWERED[:10]}]{{1,9}})",
        "spoken": SPOKEN,
        "spelt": SPELT,
        "dots": rf"(?:,\s*)?(?:{_DOTS})(?:\s*,)?|:|to\b",
        "method": r"\.(?:[a-z][a-z0-9]*\s*\(|T\b|size\b|shape\[0\])",
        "word": _WORD,
        "comma": ",",
        "plus_or_minus": r"[±∓]|\\(?:pm|mp)(?![A-Za-z])",
        "norm": r"‖|\|\||\\\||\\[lr]?Vert(?![A-Za-z])",
        "bar": r"\|",
        "fraction": f"[{FRACTIONS}]|[{RAISED[:10]}]{{1,9}}/[{LOWERED[:10]}]{{1,9}}",
        "superscript": f"[{RAISED}]+",
        "symbol": "[√∛Γ∞⌊⌈⟨]",
        "stray": r"\S",
    }

    @cached_property
    def _loop_names(self) -> set[str]:
        return {name for names in _LOOP_NAME.findall(self.text) for name in names}

    @cached_property
    def _counts_from_zero(self) -> bool:
        """One `x[0]` shows that the whole answer counts entries as Python does."""
        return bool(re.search(r"\w\[\s*0\s*\]", self.text))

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

    def word(self, lexeme: str, at: int, match: Match) -> int | None:
        text, end, tokens = match.string, match.end(), self.tokens
        if tokens.last in ("OPEN", "COMMA", "METHOD") and (sign := _KEYWORD.match(text, end)):
            tokens.keyword(spelling(lexeme) + sign[1], at)
            return sign.end()
        if lexeme in TRUTH_VALUES and self._is_flag(lexeme):
            tokens.value(number(TRUTH_VALUES[lexeme]), at)
            return None
        if self._is_times(at, match):
            tokens.add("JOIN", "*", at)
            return at + 1
        if accent := _ACCENT.match(text, end, match.endpos):
            lexeme, end = lexeme + (accent[1] or ""), accent.end()
        elif late := _LATE_SUBSCRIPT.match(text, end, match.endpos):
            self._emit_word(lexeme + late[2], at, match)
            self.scan(text, late.start(1), late.end(1))
            tokens.space()
            return late.end()
        self._emit_word(lexeme, at, match)
        return end if accent else self._position(match)

    def _is_flag(self, word: str) -> bool:
        is_argument = self.tokens.last in ("KEYWORD", "COMMA") and bool(self.tokens.function)
        return is_argument and not self.vocabulary.declared(word)

    def _is_times(self, at: int, match: Match) -> bool:
        """`4 x 10^-5`, where no name is x."""
        times = self.tokens.after_operand and _TIMES.match(match.string, at)
        return bool(times) and not self.vocabulary.declared("x")

    def _emit_word(self, lexeme: str, at: int, match: Match) -> None:
        self.tokens.expect_command(lexeme)
        for meaning in self._meanings(lexeme, at, match):
            if meaning in ("C", "choose"):
                self.tokens.add("CHOOSE" if meaning == "C" else "RELATION", "binomial", at)
            else:
                self.emit(meaning, at)

    def _fills_brackets(self, match: Match) -> bool:
        """In `(T - M choose n - k)`, each side is all that stands between it and its bracket."""
        start = self.tokens.brackets[-1][1] + 1 if self.tokens.brackets else self.tokens.items[0][2]
        left = _SIMPLE_SUM.fullmatch(match.string, start, match.start(match.lastindex or 0))
        right = _SIMPLE_SUM.match(match.string, match.end(), match.endpos)
        return bool(left and right and match.string[right.end() : match.endpos][:1] in ")]}")

    def _starts_list(self, match: Match) -> bool:
        """R's `c(…)`. With just two counts and outside any function, it is a binomial."""
        text, end = match.string, match.end()
        if not text.startswith("(", end):
            return False
        if self.vocabulary.declared("c") and not _TWO_ARGUMENTS.match(text, end):
            return False
        around = [name.removeprefix("np.") for *_, name in self.tokens.brackets if name]
        takes_list = bool(around) and around[-1] in _OF_LISTS
        takes_list = takes_list or bool(_OF_FRACTIONS.match(text, end))
        return self.in_list or takes_list or bool(_THREE_ARGUMENTS.match(text, end))

    def _meanings(self, lexeme: str, at: int, match: Match) -> tuple[Meaning, ...]:
        word, vocabulary = spelling(lexeme), self.vocabulary
        if word == "c" and self._starts_list(match):
            return ("list",)
        if word in ("B", "Beta", "beta") and _TWO_ARGUMENTS.match(match.string, match.end()):
            return ("beta",)
        is_choose = word.endswith(("C", "c")) and word.lower() not in SPELLINGS
        if is_choose and _TWO_ARGUMENTS.match(match.string, match.end()) and word != "frac":
            before = vocabulary.meanings(word[:-1], False, at) if word[:-1] else ()
            return (*before, "binomial")
        is_entry = word[-1:] in vocabulary.scalars and word[:-1] in vocabulary.vectors
        if is_entry and re.search(_DOTS, self.text):
            return (Entry(word[:-1], word[-1]),)  # the end of `x1 + … + xN`
        if self.tokens.after_operand and (
            infix := re.fullmatch("(?:C|c(?=[0-9])|choose)([0-9]*)", word)
        ):
            if not infix[1] and not vocabulary.declared(word) and self._fills_brackets(match):
                return ("choose",)
            counted = isinstance(self.tokens.items[-1][1], Number) and not vocabulary.declared(word)
            if counted if infix[1] else not vocabulary.declared(word):
                return ("C", read_number(infix[1])) if infix[1] else ("C",)
        if word == "gamma" != lexeme and "{" not in lexeme and not vocabulary.declared(word):
            raise vocabulary.undeclared(lexeme)  # The small letter is never the function.
        if word in self._loop_names:
            return (Name(word),)
        if lexeme == "pi" and "p" in vocabulary.vectors and not vocabulary.declared("pi"):
            # Someone who writes p_i elsewhere means the constant.
            return (Constant("pi") if re.search(r"p[_\[]", self.text) else Entry("p", "i"),)
        meanings = vocabulary.meanings(word, bool(_CALLED.match(match.string, match.end())), at)
        if len(meanings) > 1 and _is_english(lexeme, meanings, at, match):
            fix = "If it is a product, put * between its factors."
            cause = f"'{word}' is not a name in this question."
            raise NotationError(cause, fix, at, Reason.UNDECLARED_NAME)
        return meanings

    def _position(self, match: Match) -> int | None:
        """Read `[i]` or `_{i+1}` after a vector."""
        terminal, vector, at = self.tokens.items[-1]
        if not (isinstance(vector, Name) and vector.name in self.vocabulary.vectors):
            return None
        text, end, name = match.string, match.end(), vector.name
        if rank := _RANK.match(text, end, match.endpos):
            self.tokens.items[-1] = (terminal, self._ordered(vector, rank), at)
            return rank.end()
        if (digits := _DIGIT_INDEX.match(text, end, match.endpos)) and self._counts_from_zero:
            self.tokens.items[-1] = (terminal, Entry(name, int(digits[1]) + 1, at), at)
            return digits.end()
        if index := _INDEX.match(text, end, match.endpos):
            self.tokens.items[-1] = (terminal, Entry(name, index[1] or index[2], at), at)
            return index.end()
        if position := _POSITION.match(match.string, match.end(), match.endpos):
            self.tokens.open(position[1] or position[2], position.end() - 1, "INDEX")
            return position.end()
        return None

    def _ordered(self, vector: Name, match: Match) -> Node:
        """The order statistic `x_(k)`."""
        vocabulary, spelt = self.vocabulary, match[match.lastindex or 0].translate(FROM_SUBSCRIPT)
        rank = read_number(spelt) if spelt.isdigit() else Name(vocabulary.declared(spelt) or spelt)
        if rank in (number(1), vocabulary.vectors[vector.name]):
            return vocabulary.calls.reduction("min" if spelt == "1" else "max", vector, vector.at)
        return call("at", call("sort", vector), rank)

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


def _is_english(lexeme: str, meanings: tuple[Meaning, ...], at: int, match: Match) -> bool:
    """Whether letters that spell a product are a word here: `be` is, but not in `be^x`."""
    if _SHORT_WORD.match(match.string, at, match.endpos):
        return True
    is_word = lexeme.isascii() and lexeme.isalpha() and lexeme[1:].islower()
    if not is_word or Constant("pi") in meanings or any(isinstance(x, str) for x in meanings):
        return False
    is_raised = _POWER.match(match.string, match.end(), match.endpos)
    return Constant("e") in (meanings[:-1] if is_raised else meanings)


def _python_function(word: str, is_numpy: bool) -> str | None:
    tables = (*[NUMPY_SPELLINGS] * is_numpy, CALL_SPELLINGS, SPELLINGS)
    return next((table[word.lower()] for table in tables if word.lower() in table), None)


def spelling(lexeme: str) -> str:
    r"""A word in plain ASCII: `\hat{\mu}_{0}` is mu_0hat, and `x̄` is xbar."""
    word = _LOWERED_RUN.sub(r"_\g<0>", unicodedata.normalize("NFD", _MARKUP.sub("", lexeme)))
    word = word.translate(SPELL_OUT).replace("\u0304", "bar").replace("\u0302", "hat")
    return word + "hat" if re.match(r"\\(wide)?hat", lexeme) else word
