"""Text to tokens: what all notations share, and the notation of specs."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, ClassVar

from grader.notation.characters import FROM_SUBSCRIPT, GREEK
from grader.notation.defined.definition import FLAGS
from grader.notation.defined.table import DEFINITIONS
from grader.notation.edit import number
from grader.notation.figures import read_number
from grader.notation.functions import TRUTH_VALUES
from grader.notation.parse.tokens import Prefix, Token, Tokens
from grader.notation.parse.vocabulary import Meaning, SpecVocabulary, Vocabulary
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Entry, Label, Name

EXPONENT = r"(?:[eE][-+]?[0-9]{1,20})?"
NUMBER = rf"(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+){EXPONENT}"
OPERATOR = r"\*\*|[-+*/^·@]|%\*%|!(?!=)"
_RELATIONS = {"==": "=", "≠": "!=", "≤": "<=", "≥": ">="}
SPELL_OUT = str.maketrans(GREEK) | FROM_SUBSCRIPT

Match = re.Match[str]


class Scanner:
    """Each lexeme is handled by the method of its name, which may return where to go on."""

    LEXEMES: ClassVar[Mapping[str, str]]

    def __init__(self, text: str, vocabulary: Vocabulary | SpecVocabulary) -> None:
        self.text = text
        self.vocabulary = vocabulary
        self.tokens = Tokens()

    def run(self, start: int, end: int) -> list[Token]:
        self.scan(self.text, start, end)
        return self.tokens.finish(end)

    def scan(self, text: str, position: int, end: int) -> None:
        """Scan part of the text, or of a copy with the same offsets."""
        next_lexeme, handlers = self._compiled()
        while match := next_lexeme(text, position, end):
            lexeme = match.lastindex or 0
            at, after = match.span(lexeme)
            if at > position:
                self.tokens.space()
            try:
                position = handlers[lexeme](self, text[at:after], at, match) or after
            except NotationError as error:
                error.at = at if error.at is None else error.at
                raise

    @classmethod
    @cache
    def _compiled(cls) -> tuple[Callable[..., Match | None], dict[int, Any]]:
        choices = "|".join(f"(?P<{name}>{pattern})" for name, pattern in cls.LEXEMES.items())
        pattern = re.compile(rf"\s*+(?:{choices})")
        return pattern.match, {pattern.groupindex[name]: getattr(cls, name) for name in cls.LEXEMES}

    def operator(self, lexeme: str, at: int, _: Match) -> None:
        self.tokens.operator("@" if lexeme == "%*%" else lexeme, at)

    def opener(self, lexeme: str, at: int, _: Match) -> None:
        self.tokens.open(lexeme, at)

    def closer(self, lexeme: str, at: int, _: Match) -> None:
        self.tokens.close(lexeme, at)

    def bar(self, _: str, at: int, __: Match) -> None:
        self.tokens.bar(at)

    def comma(self, lexeme: str, at: int, _: Match) -> None:
        self.tokens.add("COMMA", lexeme, at)

    def dots(self, lexeme: str, at: int, _: Match) -> None:
        self.tokens.add("DOTS", lexeme, at)

    def stray(self, lexeme: str, at: int, _: Match) -> None:
        shown = f"'{lexeme}'" if lexeme.isprintable() else f"The character U+{ord(lexeme):04X}"
        raise NotationError(f"{shown} cannot be read here.", "Remove it.", at)

    def emit(self, meaning: Meaning, at: int) -> None:
        if isinstance(meaning, str):
            self.tokens.prefix(Prefix(meaning), at)
        elif isinstance(meaning, Name):
            self.tokens.value(Name(meaning.name, at), at)
        elif isinstance(meaning, Entry):
            self.tokens.value(Entry(meaning.name, meaning.index, at), at)
        else:
            self.tokens.value(meaning, at)


class SpecScanner(Scanner):
    LEXEMES: ClassVar = {
        "number": NUMBER + "%?",
        "operator": OPERATOR,
        "opener": r"[({]",
        "closer": r"[)\]}]",
        "logic": r"(?:and|or|not)\b",
        "word": r"lower\.tail\b|log\.p\b|[^\W\d²³]+[^\W²³]*",
        "comma": ",",
        "square": r"\[",
        "label": r""""[^"]*"|'[^']*'""",
        "relation": "[<>!=]=|[<>=≠≤≥]",
        "bar": r"\|",
        "dots": r"\.\.",
        "colon": ":",
        "stray": r"\S",
    }
    _KEYWORD = re.compile(r"\s*=(?!=)")
    _CALLED = re.compile(r"\s*\(")

    def number(self, lexeme: str, at: int, _: Match) -> None:
        self.tokens.value(read_number(lexeme), at)

    def logic(self, lexeme: str, at: int, _: Match) -> None:
        self.tokens.add(lexeme.upper(), lexeme, at)

    def word(self, lexeme: str, at: int, match: Match) -> int | None:
        keyword = self._KEYWORD.match(self.text, match.end())
        if keyword and self._takes_keyword():
            self.tokens.add("KEYWORD", lexeme, at)
            return keyword.end()
        if lexeme not in (self.vocabulary.names or ()):
            if lexeme in TRUTH_VALUES and self._is_flag(lexeme):
                self.tokens.value(number(TRUTH_VALUES[lexeme]), at)
                return None
            lexeme = lexeme.translate(SPELL_OUT)
        called = bool(self._CALLED.match(self.text, match.end()))
        if called and self.vocabulary.names is None:
            self._refuse_unknown_function(lexeme)
        for meaning in self.vocabulary.meanings(lexeme, called):
            self.emit(meaning, at)
        return None

    def _refuse_unknown_function(self, word: str) -> None:
        """With no names declared, `p(1 - p)` is a product only because p also stands alone."""
        (meaning,) = self.vocabulary.meanings(word, True)
        alone = rf"(?<![^\W\d]){re.escape(word)}\b(?!\s*\()"
        if isinstance(meaning, Name) and not re.search(alone, self.text.translate(SPELL_OUT)):
            fix = f"If it is a factor, write {word}*(…)."
            raise NotationError(f"'{word}' is not a function.", fix, None, Reason.UNDECLARED_NAME)

    def _is_flag(self, word: str) -> bool:
        """Whether R's TRUE or FALSE is meant. Where any word is a name, T and F may be names."""
        after_flag = self.tokens.last == "KEYWORD" and self.tokens.items[-1][1] in FLAGS
        is_clear = after_flag or len(word) > 1 or self.vocabulary.names is not None
        return is_clear and self.tokens.function in DEFINITIONS

    def _takes_keyword(self) -> bool:
        """Whether `name =` names an argument here, and is no comparison."""
        function = self.tokens.function
        if function in self.vocabulary.functions or function in DEFINITIONS:
            return self.tokens.last in ("OPEN", "COMMA")
        return self.tokens.last == "COMMA" and function not in (None, "if")

    def square(self, lexeme: str, at: int, _: Match) -> None:
        self.tokens.open(lexeme, at, "INDEX" if self.tokens.after_operand else "OPEN")

    def label(self, lexeme: str, at: int, _: Match) -> None:
        self.tokens.value(Label(lexeme[1:-1]), at)

    def relation(self, lexeme: str, at: int, _: Match) -> None:
        self.tokens.add("RELATION", _RELATIONS.get(lexeme, lexeme), at)

    def colon(self, lexeme: str, at: int, _: Match) -> None:
        self.tokens.add("COLON", lexeme, at)
