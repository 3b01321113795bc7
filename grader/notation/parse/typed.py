"""Text to tokens, for maths as students type it in ASCII, Python or Unicode."""

import re
import unicodedata
from functools import cached_property
from typing import ClassVar

from flint import fmpq

from grader.notation.characters import (
    FRACTIONS,
    FROM_SUBSCRIPT,
    FROM_SUPERSCRIPT,
    GREEK,
    SUBSCRIPTS,
    SUPERSCRIPTS,
)
from grader.notation.figures import read_number
from grader.notation.functions import CONSTANTS, FUNCTIONS, REDUCTIONS, SPELLINGS
from grader.notation.parse.scanner import EXPONENT, NUMBER, OPERATOR, SPELL_OUT, Match, Scanner
from grader.notation.parse.tokens import Prefix
from grader.notation.parse.vocabulary import Meaning, Vocabulary
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Constant, Entry, Name, Number

RAISED = "".join(SUPERSCRIPTS)
LOWERED = "".join(SUBSCRIPTS)
_LETTERS = "A-Za-z" + "".join(GREEK)
STYLE = r"\\(?:text[a-z]*|math[a-z]+|operatorname\*?|boldsymbol|bm|rm|vec)(?![A-Za-z])"
_GREEK_COMMAND = r"\\(?:var)?(?:" + "|".join(GREEK.values()) + ")"
_STYLED = rf"{STYLE}\s*\{{\s*[A-Za-z0-9]+\s*\}}|\{{\w\}}(?=_)"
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
_MARKUP = re.compile(rf"{STYLE}|\\(?:wide)?hat|\\(?:var)?|[\s{{}}]")
_LOWERED_RUN = re.compile(f"[{LOWERED}]+")
_LATE_SUBSCRIPT = re.compile(rf"(\^[0-9]|\^\{{[^{{}}]*\}}|[{RAISED}]+)({_SUBSCRIPT})")
_INDEX = re.compile(r"\s*\[\s*([A-Za-z])\s*\]|_?\(\s*([i-k])\s*\)")
_POSITION = re.compile(r"\s*_?(\[)|_([({])")
_TWO_ARGUMENTS = re.compile(r"\s*(?:\\left)?\((?:[^(),]|\((?:[^()]|\([^()]*\))*\))*,")
_KEYWORD = re.compile(r"\s*=(?!=)")
_COMMA_DIGITS = re.compile(rf"(?:,|\{{,\}})([0-9]+)({EXPONENT})")
_PERCENT = re.compile(r"(?:\s|\\[,; ])*\\?%")
_TIMES = re.compile(r"(?<!\b0)[xX](?=\s*[0-9.]|\s+\()")
_LOOP_NAME = re.compile(r"\bfor\s+(\w+)(?:\s*,\s*(\w+))?\s+in\b")
_MODULE = r"(?:(?:np|numpy|math|scipy|sympy|sp|special|torch)\.)+"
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
    "closer": r"[)\]}⌋⌉]",
    "number": NUMBER,
    "choose": _CHOOSE,
    "operator": OPERATOR,
}


class TypedScanner(Scanner):
    LEXEMES: ClassVar = {
        **COMMON_LEXEMES,
        "module": rf"{_MODULE}\w+",
        "loop": r"for\s+\w+(?:\s*,\s*\w+)?\s*(?:\bin\b|=)",
        "raised": r"\\?(?:ln|log)(?:\^[2-9]|\^\{[2-9]\}|[²³])",
        "logarithm": rf"\\?log(?:_(?:{_BASE}|[{{(]\s*{_BASE}\s*[}})])|[{LOWERED[:10]}]+)",
        "dots": r"\.{2,3}|:|to\b",
        "word": _WORD,
        "comma": ",",
        "bar": r"\|",
        "fraction": f"[{FRACTIONS}]|[{RAISED[:10]}]{{1,9}}/[{LOWERED[:10]}]{{1,9}}",
        "superscript": f"[{RAISED}]+",
        "symbol": "[√Γ∞⌊⌈]",
        "stray": r"\S",
    }
    vocabulary: Vocabulary

    @cached_property
    def _loop_names(self) -> set[str]:
        return {name for names in _LOOP_NAME.findall(self.text) for name in names}

    def number(self, lexeme: str, at: int, match: Match) -> int:
        end = match.end()
        comma = _COMMA_DIGITS.match(match.string, end, match.endpos)
        if comma and lexeme.isdigit() and self._is_decimal_comma(lexeme, comma):
            lexeme, end = f"{lexeme}.{comma[1]}{comma[2]}", comma.end()
        if percent := _PERCENT.match(match.string, end, match.endpos):
            lexeme, end = lexeme + "%", percent.end()
        self.tokens.value(read_number(lexeme), at)
        return end

    def _is_decimal_comma(self, whole: str, comma: Match) -> bool:
        function = self.tokens.function or ""
        separates = function in ("range", "^") or FUNCTIONS.get(function, (1, 1))[1] > 1
        in_limits = function in REDUCTIONS and self.tokens.last in ("COMMA", "KEYWORD")
        if (separates or in_limits) and comma[0].startswith(","):
            return False
        if function == "log" and whole != "0":
            cause = f"'{whole},{comma[1]}' can mean {whole}.{comma[1]} or a base of {comma[1]}."
        elif len(comma[1]) == 3 and len(whole) <= 3 and not whole.startswith("0"):
            cause = f"'{whole},{comma[1]}' can mean {whole}.{comma[1]} or {whole}{comma[1]}."
        else:
            return True
        raise NotationError(cause, "Write numbers without commas.", None, Reason.AMBIGUOUS)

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

    def module(self, lexeme: str, at: int, _: Match) -> None:
        """`np.pi` is the built-in, whatever is declared."""
        word = lexeme.rpartition(".")[2].lower()
        if word not in CONSTANTS and word not in SPELLINGS:
            raise self.vocabulary.undeclared(lexeme)
        self.emit(Constant(CONSTANTS[word]) if word in CONSTANTS else SPELLINGS[word], at)

    def loop(self, lexeme: str, at: int, match: Match) -> None:
        self.comma(",", at, match)
        self.tokens.add("KEYWORD", re.sub(r"^for|\bin$|[\s=]", "", lexeme), at)

    def raised(self, lexeme: str, at: int, _: Match) -> None:
        power = read_number(lexeme.translate(FROM_SUPERSCRIPT).rstrip("}")[-1])
        self.tokens.prefix(Prefix("ln", power=power), at)

    def logarithm(self, lexeme: str, at: int, _: Match) -> None:
        function = "log_" + re.sub("[^0-9e]", "", lexeme.translate(FROM_SUBSCRIPT))[:20]
        self.tokens.expect_command(lexeme)
        self.emit(SPELLINGS.get(function, function), at)

    def word(self, lexeme: str, at: int, match: Match) -> int | None:
        text, end = match.string, match.end()
        if self.tokens.last in ("OPEN", "COMMA") and (sign := _KEYWORD.match(text, end)):
            self.tokens.add("KEYWORD", lexeme, at)
            return sign.end()
        if self._is_times(at, match):
            self.tokens.add("JOIN", "*", at)
            return at + 1
        if late := _LATE_SUBSCRIPT.match(text, end, match.endpos):
            self._emit_word(lexeme + late[2], at, match)
            self.scan(text, late.start(1), late.end(1))
            self.tokens.space()
            return late.end()
        self._emit_word(lexeme, at, match)
        return self._position(match)

    def _is_times(self, at: int, match: Match) -> bool:
        """`4 x 10^-5`, where no name is x."""
        times = self.tokens.after_operand and _TIMES.match(match.string, at)
        return bool(times) and not self.vocabulary.declared("x")

    def _emit_word(self, lexeme: str, at: int, match: Match) -> None:
        self.tokens.expect_command(lexeme)
        for meaning in self._meanings(lexeme, match):
            if meaning == "C":
                self.tokens.add("CHOOSE", "binomial", at)
            else:
                self.emit(meaning, at)

    def _meanings(self, lexeme: str, match: Match) -> tuple[Meaning, ...]:
        word, vocabulary = spelling(lexeme), self.vocabulary
        if word.endswith(("C", "c")) and _TWO_ARGUMENTS.match(match.string, match.end()):
            before = vocabulary.meanings(word[:-1], False) if word[:-1] else ()
            return (*before, "binomial")
        if self.tokens.after_operand and (
            infix := re.fullmatch("(?:C|c(?=[0-9])|choose)([0-9]*)", word)
        ):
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
        return vocabulary.meanings(word, match.string.startswith("(", match.end()))

    def _position(self, match: Match) -> int | None:
        """Read `[i]` or `_{i+1}` after a vector."""
        terminal, vector, at = self.tokens.items[-1]
        if not (isinstance(vector, Name) and vector.name in self.vocabulary.vectors):
            return None
        if index := _INDEX.match(match.string, match.end(), match.endpos):
            self.tokens.items[-1] = (terminal, Entry(vector.name, index[1] or index[2], at), at)
            return index.end()
        if position := _POSITION.match(match.string, match.end(), match.endpos):
            self.tokens.open(position[1] or position[2], position.end() - 1, "INDEX")
            return position.end()
        return None

    def superscript(self, lexeme: str, at: int, match: Match) -> None:
        self.operator("^", at, match)
        self.tokens.open("{", at)
        self.scan(match.string.translate(FROM_SUPERSCRIPT), at, match.end())
        self.tokens.close("}", at)

    def fraction(self, lexeme: str, at: int, _: Match) -> None:
        top, bottom = re.findall("[0-9]+", unicodedata.normalize("NFKC", lexeme))
        if not int(bottom):
            raise NotationError("This divides by zero.", "", at, Reason.NO_REAL_VALUE)
        self.tokens.value(Number(fmpq(int(top), int(bottom))), at)

    def symbol(self, lexeme: str, at: int, _: Match) -> None:
        if lexeme in "⌊⌈":
            self.tokens.open_call("floor" if lexeme == "⌊" else "ceil", lexeme, at)
        elif lexeme == "∞":
            self.tokens.value(Constant("inf"), at)
        else:
            self.tokens.prefix(Prefix("sqrt" if lexeme == "√" else "gamma"), at)


def spelling(lexeme: str) -> str:
    r"""A word in plain ASCII: `\hat{\mu}_{0}` is mu_0hat, and `x̄` is xbar."""
    word = _LOWERED_RUN.sub(r"_\g<0>", unicodedata.normalize("NFD", _MARKUP.sub("", lexeme)))
    word = word.translate(SPELL_OUT).replace("\u0304", "bar").replace("\u0302", "hat")
    return word + "hat" if re.match(r"\\(wide)?hat", lexeme) else word
