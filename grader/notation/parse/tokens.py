"""A list of tokens that matches brackets, and joins factors that stand side by side."""

from enum import Enum, StrEnum, auto
from typing import Any, NamedTuple, TypeAlias

from grader.notation.problems import NotationError, too_large
from grader.notation.tree import Node, Number

# Its terminal, its value, and its offset in the text.
Token: TypeAlias = tuple[str, Any, int]

END = "END"
MOST_BRACKETS = 100
CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|", "⌊": "⌋", "⌈": "⌉", "‖": "‖", "⟨": "⟩"}
ENDS_OPERAND = frozenset({"VALUE", "CLOSE", "FACTORIAL"})
_OPERATORS = {"+": "SIGN", "-": "SIGN", "*": "JOIN", "/": "JOIN", "^": "POWER", "**": "POWER"}
_OPERATORS |= {"!": "FACTORIAL", "·": "JOIN", "@": "JOIN"}
_CLEAR_AFTER_DIVISOR = ("ln", "log", "exp", "sum", "prod")


class Gap(Enum):
    """How two factors meet where there is no `*`."""

    PLAIN = auto()
    CLEAR = auto()  # a space, then ln, log, exp, sum or prod: this ends a divisor
    IN_EXPONENT = auto()  # nothing shows whether the exponent has ended


class Slash(StrEnum):
    """A `/` with a space before it, which ends the argument of a function without brackets."""

    SPACED = "/"


class Prefix(NamedTuple):
    """A function with no bracket after it, or a sign such as Σ, which brackets do not end."""

    function: str
    sign: bool = False
    over: str | None = None
    power: Node | None = None  # as in ln²x
    spoken: bool = False  # in words, which do not show how far it reaches


class Tokens:
    def __init__(self) -> None:
        self.items: list[Token] = []
        self.brackets: list[tuple[str, int, str | None]] = []  # each with its offset and function
        self.last = ""  # the last token's terminal
        self.closed: str | None = None  # the function whose bracket was last closed
        # The places in the list of the latest token after a space, and of a LaTeX command.
        self._spaced = self._command = -1
        self._keyword_depth = -1  # the number of brackets around the latest `name=`

    @property
    def spaced(self) -> bool:
        """Whether there is space before the next token."""
        return self._spaced == len(self.items)

    @property
    def after_operand(self) -> bool:
        return self.last in ENDS_OPERAND

    @property
    def function(self) -> str | None:
        """The function whose bracket we are directly inside."""
        return self.brackets[-1][2] if self.brackets else None

    @property
    def after_keyword(self) -> bool:
        """Whether these brackets have had a `name=` in them."""
        return self._keyword_depth == len(self.brackets)

    @property
    def in_exponent(self) -> bool:
        """Whether the next token starts an exponent, or the second number of `10C7`."""
        before = (token[0] for token in reversed(self.items) if token[0] != "SIGN")
        return next(before, "") in ("POWER", "CHOOSE")

    def keyword(self, name: str, at: int) -> None:
        self._keyword_depth = len(self.brackets)
        self.add("KEYWORD", name, at)

    def add(self, terminal: str, value: object, at: int) -> None:
        self.items.append((terminal, value, at))
        self.last = terminal

    def space(self) -> None:
        self._spaced = len(self.items)

    def expect_command(self, lexeme: str) -> None:
        """Note whether the next token is a LaTeX command."""
        self._command = len(self.items) if lexeme.startswith(("\\", "~")) else -1

    def operator(self, operator: str, at: int) -> None:
        spaced_slash = operator == "/" and self.spaced
        self.add(_OPERATORS[operator], Slash.SPACED if spaced_slash else operator, at)

    def value(self, node: Node, at: int) -> None:
        if self.after_operand:
            numbers = isinstance(node, Number) and isinstance(self.items[-1][1], Number)
            if numbers and not (self.spaced and self._exponent_start()):
                raise NotationError("Two numbers stand side by side.", "Put + or * between.", at)
            self.join(at)
        self.add("VALUE", node, at)

    def prefix(self, prefix: Prefix, at: int) -> None:
        if self.after_operand:
            if self.spaced and prefix.function.lstrip(".").startswith(_CLEAR_AFTER_DIVISOR):
                self.add("JOIN", Gap.CLEAR, at)
            else:
                self.join(at)
        self.add("PREFIX", prefix, at)

    def join(self, at: int, bracket: bool = False) -> None:
        """Multiply by what comes next."""
        start = None if bracket else self._exponent_start()
        if start and self.spaced and self.items[start - 1][1] != "to the":
            start = None  # A space ends an exponent, unless that is in words.
        # LaTeX gives an exponent one character, so `b^2\sum` has one reading.
        latex = self._command == len(self.items) and start == self._command - 1
        self.add("JOIN", Gap.IN_EXPONENT if start and not latex else Gap.PLAIN, at)

    def _exponent_start(self) -> int | None:
        """Where the exponent begins, if the last token is one that has no brackets."""
        start = len(self.items) - 1
        if self.last != "VALUE":
            return None
        while start and self.items[start - 1][0] in ("SIGN", "PREFIX"):
            start -= 1
        return start if start and self.items[start - 1][0] == "POWER" else None

    def open(self, bracket: str, at: int, terminal: str = "OPEN") -> None:
        function = None
        if self.after_operand and terminal == "OPEN":
            self.join(at, bracket=True)
        elif self.last == "PREFIX" and terminal == "OPEN":
            _, prefix, start = self.items[-1]
            if not prefix.sign and prefix.power is None:
                function = prefix.function
                self.items[-1] = ("FUNCTION", function, start)
                function = function.removeprefix(".")
        if len(self.brackets) >= MOST_BRACKETS:
            cause = f"Brackets go more than {MOST_BRACKETS} levels deep."
            raise too_large(cause, at)
        self.brackets.append((bracket, at, function))
        self.add(terminal, bracket, at)

    def open_call(self, function: str, bracket: str, at: int) -> None:
        """Open brackets that are a function in themselves, as bars are."""
        if self.after_operand:
            self.join(at, bracket=True)
        self.prefix(Prefix(function), at)
        self.open(bracket, at)

    def open_method(self, function: str, at: int) -> None:
        """Open the brackets of `.sum(`, whose first argument stands before them."""
        self.open("(", at, "METHOD")
        self.brackets[-1] = ("(", at, function)
        self.items[-1] = ("METHOD", function, at)

    def close(self, bracket: str, at: int) -> None:
        if self.after_keyword:
            self._keyword_depth = -1
        if not self.brackets:
            raise NotationError(f"This '{bracket}' closes nothing.", "Remove it, or open it.", at)
        opener, start, self.closed = self.brackets.pop()
        if CLOSERS[opener] != bracket:
            cause = f"This '{bracket}' does not match the '{opener}' at column {start + 1}."
            raise NotationError(cause, f"Close that with '{CLOSERS[opener]}'.", at)
        self.add("CLOSE", bracket, at)

    def close_limits(self, at: int) -> None:
        self.close("}", at)
        self.last = "LIMITS"  # No operand ends here: the body follows.

    def bar(self, at: int) -> None:
        if self.after_operand and self.brackets and self.brackets[-1][0] == "|":
            self.close("|", at)
        else:
            self.open_call("abs", "|", at)

    def finish(self, at: int) -> list[Token]:
        if self.brackets:
            opener, start, _ = self.brackets[-1]
            raise unclosed(opener, start)
        self.items.append((END, None, at))
        return self.items


def unclosed(opener: str, at: int) -> NotationError:
    return NotationError(f"This '{opener}' is not closed.", f"Add '{CLOSERS[opener]}'.", at)
