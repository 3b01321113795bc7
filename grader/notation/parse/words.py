"""Text to tokens, for the names in an answer, with their accents, subscripts and positions."""

import re
import unicodedata
from functools import cached_property

from grader.notation.characters import FROM_SUBSCRIPT, GREEK, SUBSCRIPTS, SUPERSCRIPTS
from grader.notation.defined.table import STATISTICS
from grader.notation.edit import call, number
from grader.notation.figures import read_number
from grader.notation.functions import REDUCTIONS, SPELLINGS, TRUTH_VALUES
from grader.notation.parse.numerals import NumeralScanner
from grader.notation.parse.scanner import SPELL_OUT, Match
from grader.notation.parse.vocabulary import Meaning, Vocabulary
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
WORD = (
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
ELLIPSIS_MARK = r"\.{2,3}|…|\\[lc]?dots[bcm]?(?![A-Za-z])"
_OF_LISTS = (*REDUCTIONS, *STATISTICS, "len", "dot", "norm", "rep", "list", "sort", "quantile")
_POWER = regex(rf"\s*(?:\^|\*\*|[{RAISED}])")
# `by` is a product in `a + by`, and a word before an operand, as in `N by 2`.
_SHORT_WORD = regex(
    r"(?<!\S)(?:a[mnst]|by|do|i[fnst]|my|no|o[fnr]|so|up|us) +(?!ln|log|exp|sqrt|sum|prod)\w"
)
_OF_FRACTIONS = regex(r"\(\s*0?\.[0-9]")
_TIMES = regex(r"(?<!\b0)[xX](?=\s*[0-9.]|\s+\()|(?<=\s)x(?=\s+[^\W\d]|\s+\\)")
_LOOP_NAME = regex(r"\bfor\s+(\w+)(?:\s*,\s*(\w+))?\s+in\b")


class WordScanner(NumeralScanner):
    vocabulary: Vocabulary

    @cached_property
    def _loop_names(self) -> set[str]:
        return {name for names in _LOOP_NAME.findall(self.text) for name in names}

    @cached_property
    def _counts_from_zero(self) -> bool:
        """One `x[0]` shows that the whole answer counts entries as Python does."""
        return bool(re.search(r"\w\[\s*0\s*\]", self.text))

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
        if is_entry and re.search(ELLIPSIS_MARK, self.text):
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


def _is_english(lexeme: str, meanings: tuple[Meaning, ...], at: int, match: Match) -> bool:
    """Whether letters that spell a product are a word here: `be` is, but not in `be^x`."""
    if _SHORT_WORD.match(match.string, at, match.endpos):
        return True
    is_word = lexeme.isascii() and lexeme.isalpha() and lexeme[1:].islower()
    if not is_word or Constant("pi") in meanings or any(isinstance(x, str) for x in meanings):
        return False
    is_raised = _POWER.match(match.string, match.end(), match.endpos)
    return Constant("e") in (meanings[:-1] if is_raised else meanings)


def spelling(lexeme: str) -> str:
    r"""A word in plain ASCII: `\hat{\mu}_{0}` is mu_0hat, and `x̄` is xbar."""
    word = _LOWERED_RUN.sub(r"_\g<0>", unicodedata.normalize("NFD", _MARKUP.sub("", lexeme)))
    word = word.translate(SPELL_OUT).replace("\u0304", "bar").replace("\u0302", "hat")
    return word + "hat" if re.match(r"\\(wide)?hat", lexeme) else word
