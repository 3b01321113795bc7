"""Text to tokens, for what LaTeX adds: commands, their arguments, and limits on a sign."""

import re
from typing import ClassVar

from grader.notation.characters import FROM_SUBSCRIPT, FROM_SUPERSCRIPT, GREEK
from grader.notation.functions import SPELLINGS, TRIGONOMETRIC
from grader.notation.parse.scanner import NUMBER, Match
from grader.notation.parse.tokens import CLOSERS, Prefix, unclosed
from grader.notation.parse.typed import COMMON_LEXEMES, TypedScanner
from grader.notation.parse.vocabulary import suggestion
from grader.notation.parse.words import LOWERED, RAISED, STYLE
from grader.notation.patterns import regex
from grader.notation.problems import NotationError
from grader.notation.tree import Constant

_SIGNS = {"Σ": "sum", "Sigma": "sum", "Π": "prod", "Pi": "prod"}
_SIGN = (
    r"[ΣΠ]|\\(?:sum|prod|Sigma|Pi)(?![A-Za-z])"
    r"|\\(?:max|min)(?=(?:\\limits)?_)"
    rf"|(?:[sS]um|[pP]rod|max|min)(?=(?:\\limits)?(?:_(?:[{{(]|[A-Za-z](?![A-Za-z]))|[{LOWERED}]))"
    r"|(?:[sS]um|SUM|[pP]rod(?:uct)?)(?=\s|\(\s*[A-Za-z]\s*=)"
    r"|(?:max|min)(?=\s+over\s)"
)
_SCRIPT = regex(rf"(?:\s*\\(?:no)?limits)?(?:\s*([_^])\s*|([{LOWERED}]+)|([{RAISED}]+))")
_BARE_SCRIPT = regex(r"[A-Za-z]\s*=\s*[0-9]+|[0-9]+|\\[A-Za-z]+|[^\s{(]")
_BRACKETED_RANGE = regex(r"\((\s*[A-Za-z]\s*=[^(),]+(?:\.\.| to )[^(),]+)\)")
_SPOKEN_RANGE = regex(
    r"\s+(?:over|from|for)\s+(?:all\s+)?([A-Za-z](?:\s*=\s*\w+(?:\s+to\s+|\.\.\.?)\w+)?)\b"
)
_CALL_ARGUMENTS = regex(r"\s+\((?:[^(),]|\((?:[^()]|\([^()]*\))*\))*?(?:,|\sfor\s)")
_SIZE_SUBSCRIPT = regex(r"_(?:[nN](?![A-Za-z])|\{[nN]\})")
_AT_MOST = r"\s*(?:\\leq?|<=|≤)\s*"
_RANGES = [
    regex(pattern)
    for pattern in (
        r"(?P<index>[A-Za-z])(?:\s*=(?P<first>.+?)"
        r"(?:(?:,?\s*(?:\.\.\.?|…|\\[lc]?dots)\s*,?|\sto\s|:)(?P<last>.+))?)?",
        rf"(?P<first>[0-9]+){_AT_MOST}(?P<index>[A-Za-z]){_AT_MOST}(?P<last>.+)",
        r"(?P<first>[0-9]+)",
    )
]
_ARGUMENT = regex(r"\s*(\\[A-Za-z]+|[^\s}])")
_RADICAND = regex(rf"\s*({NUMBER}|\\[A-Za-z]+|[^\s}}])")

_SPACES = {",", ";", ":", " ", "quad", "qquad", "thinspace"}
_IGNORED = regex(rf"\\(?:!|left|right|[bB]igg?[lr]?|displaystyle|boxed|limits)|{STYLE}")
_OPERATORS = {"cdot": "·", "times": "*", "ast": "*", "div": "/"}
_OPENERS = {"{": "{", "lbrace": "{", "lbrack": "["}
_CLOSERS = {"}": "}", "rbrace": "}", "rbrack": "]", "rvert": "|", "rfloor": "⌋", "rceil": "⌉"}
_CLOSERS["rangle"] = "⟩"
_ENCLOSING = {"lvert": ("abs", "|"), "lfloor": ("floor", "⌊"), "lceil": ("ceil", "⌈")}
_ENCLOSING["langle"] = ("dot", "⟨")
_FUNCTIONS = {"log": "ln", "Gamma": "gamma"} | {name: name for name in ("ln", "exp", "min", "max")}
_FUNCTIONS |= {
    name: SPELLINGS[name] for name in (*TRIGONOMETRIC, "arcsin", "arccos", "arctan", "cot", "sec")
}
_WITH_ARGUMENTS = {
    **dict.fromkeys(("frac", "dfrac", "tfrac", "cfrac", "nicefrac"), ("/", 2)),
    **dict.fromkeys(("binom", "dbinom", "tbinom"), ("binomial", 2)),
    **dict.fromkeys(("bar", "overline"), ("mean", 1)),
    "sqrt": ("sqrt", 1),
}
_INFIX = {"choose": "binomial", "over": "/"}

_Excerpt = tuple[str, int, int]  # a text, and where a part of it starts and ends


class AnswerScanner(TypedScanner):
    """Every notation that an answer may use, in any mixture."""

    LEXEMES: ClassVar = {
        **COMMON_LEXEMES,
        "sign": _SIGN,
        "radical": r"(?:sqrt|√)(?=\[[0-9]+\]\s*[{(\w])",
        **{name: pattern for name, pattern in TypedScanner.LEXEMES.items() if name != "stray"},
        "column": r"\\begin\{pmatrix\}(?P<top>[^\\&]+)\\\\(?P<bottom>[^\\&]+)\\end\{pmatrix\}",
        "command": r"\\(?:operatorname\*|[A-Za-z]+|[^A-Za-z])|~",
        "stray": r"\S",
    }

    def sign(self, lexeme: str, at: int, match: Match) -> int | None:
        """Σ or its like, with any index and limits."""
        word = re.compile(r"\w+").match(match.string, at)
        if word and lexeme.isalpha() and lexeme.isascii():
            is_name = self.vocabulary.declared(word[0]) or self.vocabulary.statistic(word[0])
            if is_name or _CALL_ARGUMENTS.match(match.string, match.end()):
                return self.word(word[0], at, word) or word.end()
        scripts, end = _scripts(match)
        index, first, last = _range(scripts)
        name = lexeme.lstrip("\\")
        self.tokens.expect_command(lexeme)
        self.tokens.prefix(Prefix(_SIGNS.get(name) or SPELLINGS[name.lower()], True, index), at)
        if last:
            self.tokens.open("{", at, "LIMITS")
            self.scan(*(first or ("1", 0, 1)))
            self.tokens.add("COMMA", ",", at)
            self.scan(*last)
            self.tokens.close_limits(at)
        elif first and first[0][first[1] : first[2]].strip() != "1":
            raise NotationError("This has a lower limit but no upper one.", "Add it.", at)
        return end

    def radical(self, _: str, at: int, match: Match) -> int:
        """`sqrt[3]{x}`, typed without its backslash."""
        return self._with_arguments("sqrt", at, match)

    def column(self, _: str, at: int, match: Match) -> None:
        """Where one value is asked for, a column of two is a binomial coefficient."""
        self.tokens.open_call("binomial", "{", at)
        self.scan(match.string, *match.span("top"))
        self.tokens.add("COMMA", ",", at)
        self.scan(match.string, *match.span("bottom"))
        self.tokens.close("}", at)

    def command(self, lexeme: str, at: int, match: Match) -> int | None:
        name, tokens = lexeme[1:], self.tokens
        tokens.expect_command(lexeme)
        if name in _WITH_ARGUMENTS:
            return self._with_arguments(name, at, match)
        if name in _SPACES or lexeme == "~":
            tokens.space()
        elif name in _OPERATORS:
            self.operator(_OPERATORS[name], at, match)
        elif name in _FUNCTIONS:
            self.emit(_FUNCTIONS[name], at)
        elif name == "infty":
            self.emit(Constant("inf"), at)
        elif name in _INFIX:
            tokens.add("RELATION", _INFIX[name], at)
        elif not (self._bracket(name, at, match) or _IGNORED.fullmatch(lexeme)):
            known = [*GREEK.values(), *_WITH_ARGUMENTS, *_FUNCTIONS, *_OPERATORS, "sum", "prod"]
            fix = suggestion(lexeme, ["\\" + command for command in known])
            raise NotationError(f"The command '{lexeme[:40]}' cannot be read here.", fix)
        return None

    def _bracket(self, name: str, at: int, match: Match) -> bool:
        if name == "left" and match.string.startswith(("|", "\\|"), match.end()):
            # Ending the operand makes the bar an opening one.
            if self.tokens.after_operand:
                self.tokens.join(at, bracket=True)
        elif name in _OPENERS:
            self.tokens.open(_OPENERS[name], at)
        elif name in _CLOSERS:
            self.tokens.close(_CLOSERS[name], at)
        elif name in _ENCLOSING:
            self.tokens.open_call(*_ENCLOSING[name], at)
        elif name == "vert":
            self.tokens.bar(at)
        else:
            return False
        return True

    def _with_arguments(self, name: str, at: int, match: Match) -> int:
        """A LaTeX argument is a group in braces, or one character or command."""
        function, count = _WITH_ARGUMENTS[name]
        text, end = match.string, match.end()
        if function == "sqrt" and text.startswith("[", end):
            function, count = "root", 2
        self.tokens.prefix(Prefix(function), at)
        self.tokens.open("{", at)
        for position in range(count):
            argument = (_RADICAND if name == "sqrt" else _ARGUMENT).match(text, end, match.endpos)
            if not argument:
                wanted = "{…}" * count
                raise NotationError(f"\\{name} lacks an argument.", f"Write \\{name}{wanted}.", at)
            if position:
                self.tokens.add("COMMA", ",", at)
            start, end = argument.span(1)
            if argument[1] == "{":
                end = _group_end(text, start, match.endpos)
                self.scan(text, start + 1, end - 1)
            elif argument[1] in ("(", "["):
                end = _group_end(text, start, match.endpos)
                self.tokens.open(argument[1], start)
                self.scan(text, start + 1, end)
            else:
                self.scan(text, start, end)
        self.tokens.close("}", end)
        size = _SIZE_SUBSCRIPT.match(text, end, match.endpos) if function == "mean" else None
        return size.end() if size else end


def _group_end(text: str, start: int, limit: int) -> int:
    """The offset after the bracket that closes the one at `start`."""
    opener, depth = text[start], 0
    brackets = re.compile(f"[{re.escape(opener + CLOSERS[opener])}]")
    for bracket in brackets.finditer(text, start, limit):
        depth += 1 if bracket[0] == opener else -1
        if not depth:
            return bracket.end()
    raise unclosed(opener, start)


def _scripts(match: Match) -> tuple[dict[str, _Excerpt], int]:
    """The subscript and superscript after a sign, by `_` and `^`, and where they end."""
    text, end = match.string, match.end()
    scripts: dict[str, _Excerpt] = {}
    for pattern in (_BRACKETED_RANGE, _SPOKEN_RANGE):
        if written := pattern.match(text, end, match.endpos):
            return {"_": (text, *written.span(1))}, written.end()
    while len(scripts) < 2 and (script := _SCRIPT.match(text, end, match.endpos)):
        side = script[1] or ("_" if script[2] else "^")
        start = end = script.end()
        if side in scripts:
            raise NotationError("This sign has two limits on one side.", "", script.start())
        if not script[1]:
            plain = text.translate(FROM_SUBSCRIPT if script[2] else FROM_SUPERSCRIPT)
            scripts[side] = (plain, *script.span(2 if script[2] else 3))
        elif text.startswith(("{", "("), start):
            end = _group_end(text, start, match.endpos)
            scripts[side] = (text, start + 1, end - 1)
        elif bare := _BARE_SCRIPT.match(text, start, match.endpos):
            end = bare.end()
            scripts[side] = (text, start, end)
    return scripts, end


def _range(scripts: dict[str, _Excerpt]) -> tuple[str | None, _Excerpt | None, _Excerpt | None]:
    """The index, and the first and last limits, as far as they are given."""
    if "_" not in scripts:
        return None, None, scripts.get("^")
    text, start, end = scripts["_"]
    inner = text[start:end]
    start, end = end - len(inner.lstrip()), start + len(inner.rstrip())
    for pattern in _RANGES:
        if match := pattern.fullmatch(text, start, end):
            found = match.groupdict()
            first, last = (
                (text, *match.span(key)) if found.get(key) else None for key in ("first", "last")
            )
            if last and "^" in scripts:
                raise NotationError("This sign has two upper limits.", "Remove one.", start)
            return found.get("index"), first, last or scripts.get("^")
    raise NotationError("This index cannot be read.", "Write it as in \\sum_{i=1}^{N}.", start)
