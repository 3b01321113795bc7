"""Reading LaTeX maths into boxes.

Only what is listed here is read, and anything else is an error. So a slip is reported rather than
printed, and LaTeX that passes can neither run nor include anything in the outputs that carry it.
"""

import re

from grader.document.boxes import EMPTY, NAMED_OPERATORS, OPERATORS, Box, Form, fenced, row
from grader.document.passage import SLOT
from grader.document.tex_symbols import (
    ACCENTS,
    ALPHABETS,
    ENVIRONMENTS,
    TEXT_COMMANDS,
    in_alphabet,
    symbol,
)
from grader.errors import ExerciseError, shortened

DEPTH_LIMIT = 120

_TOKEN = re.compile(
    rf"\s*(\\[a-zA-Z]+|\\.|{SLOT.pattern}|[0-9]+(?:\.[0-9]+|\{{,\}}[0-9]+)*|\S|\Z)", re.DOTALL
)
_TEXT_TOKEN = re.compile(
    rf"(\\[a-zA-Z]+)\s*|(\\.|{SLOT.pattern}|[^\\{{}}\ue000~]+|.|\Z)", re.DOTALL
)
_LINE_GAP = re.compile(r"\[-?[0-9.]+ ?[a-z]{2}\]")
_ENDS = ("", "}", "&", r"\\", r"\right", r"\end")
_FRACTIONS = {
    **dict.fromkeys((r"\frac", r"\dfrac", r"\tfrac", r"\cfrac"), Form.FRACTION),
    **dict.fromkeys((r"\binom", r"\dbinom", r"\tbinom"), Form.BINOMIAL),
}
_INFIX = {r"\choose": Form.BINOMIAL, r"\over": Form.FRACTION}
_TEXT = (r"\text", r"\textrm", r"\textit", r"\textbf", r"\texttt", r"\textsf", r"\mbox")
_SWITCHES = {r"\rm": r"\mathrm", r"\it": r"\mathit", r"\bf": r"\mathbf", r"\cal": r"\mathcal"}
_WORDS = {
    **dict.fromkeys((r"\mathrm", r"\mathsf", r"\mathtt"), Form.ORDINARY),
    r"\operatorname": Form.FUNCTION,
    r"\mathit": Form.VARIABLE,
}
# Each output chooses sizes for itself, and numbers no lines.
_IGNORED = {
    *(f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")),
    *(r"\displaystyle", r"\textstyle", r"\limits", r"\nolimits", r"\middle"),
    *(r"\scriptstyle", r"\nonumber", r"\notag"),
}
_NEGATED = {"=": "≠", "∈": "∉", "<": "≮", ">": "≯", "≡": "≢", "∼": "≁", "⊂": "⊄", "∣": "∤"}


def read_tex(source: str) -> Box:
    """Raises ExerciseError, without a place, if the formula is not well-formed."""
    return _TexReader(source).formula()


class _TexReader:
    def __init__(self, source: str) -> None:
        self.source = source
        self.depth = 0
        self._move_to(0)

    def formula(self) -> Box:
        box = self._row()
        if self.token in ("&", r"\\"):
            fix = r"Put several lines inside \begin{aligned} and \end{aligned}."
            raise self._fault(f"'{self.token}' is out of place", fix)
        if self.token:
            raise self._fault(f"'{self.token}' closes nothing", "Remove it, or open it.")
        return box

    def _move_to(self, position: int) -> None:
        match = _TOKEN.match(self.source, position)
        assert match
        self.token = match[1]
        self.start, self.end = match.span(1)

    def _take(self) -> str:
        token = self.token
        self._move_to(self.end)
        return token

    def _expect(self, token: str) -> None:
        if self._take() != token:
            raise self._fault(f"'{token}' is missing", "Add it.")

    def _fault(self, cause: str, fix: str) -> ExerciseError:
        shown = shortened(" ".join(SLOT.sub("{{ … }}", self.source).split()))
        return ExerciseError(f"In the formula ${shown}$, {cause}.", fix)

    def _row(self, until: str = "", *, after_operand: bool = False) -> Box:
        items: list[Box] = []
        while self.token not in _ENDS and self.token != until:
            if self.token in _IGNORED:
                self._take()
            elif self.token in _INFIX:
                form = _INFIX[self._take()]
                items = [Box(form, "", (row(items), self._argument_row(until)))]
            else:
                item = self._scripted(EMPTY if self.token in "^_" else self._atom())
                if item.form is Form.BINARY and not after_operand:
                    item = Box(Form.SIGN, item.text)
                if item.form is not Form.SPACE:
                    after_operand = item.form not in (*OPERATORS, *NAMED_OPERATORS, Form.OPEN)
                items.append(item)
        return row(items)

    def _argument_row(self, until: str) -> Box:
        self._descend()
        box = self._row(until)
        self.depth -= 1
        return box

    def _descend(self) -> None:
        self.depth += 1
        if self.depth > DEPTH_LIMIT:
            raise self._fault(f"groups nest more than {DEPTH_LIMIT} deep", "Simplify it.")

    def _scripted(self, base: Box) -> Box:
        if self.token in (r"\limits", r"\nolimits"):
            self._take()
        scripts: dict[str, Box] = {}
        while self.token in ("^", "_"):
            if (mark := self._take()) in scripts or self.token == mark:
                raise self._fault(f"'{mark}' is used twice over", "Group with { }.")
            scripts[mark] = self._argument(mark)
        if not scripts:
            return base
        return Box(Form.SCRIPTS, "", (base, scripts.get("_", EMPTY), scripts.get("^", EMPTY)))

    def _argument(self, command: str) -> Box:
        if self.token in _ENDS or self.token in "^_":
            raise self._fault(f"'{command}' lacks an argument", "Give it in { }.")
        if "0" <= self.token[0] <= "9":
            # As in TeX, \frac12 has two arguments.
            digit = self.token[0]
            self._move_to(self.start + 1)
            return Box(Form.NUMBER, digit)
        return self._atom()

    def _atom(self) -> Box:
        token = self._take()
        if "0" <= token[0] <= "9":
            return Box(Form.NUMBER, token.replace("{,}", ","))
        if slot := SLOT.fullmatch(token):
            return Box(Form.SLOT, slot[1])
        if token in ("%", "#", "$"):
            raise self._fault(f"'{token}' has a meaning of its own", f"Write \\{token}.")
        if token != "{" and token[0] != "\\":
            return self._symbol(token)
        self._descend()
        box = self._group() if token == "{" else self._command(token)
        self.depth -= 1
        return box

    def _group(self) -> Box:
        box = self._row()
        self._expect("}")
        return box

    def _symbol(self, token: str) -> Box:
        box = symbol(token)
        if box is None or token == self.source[-1:] == "\\":
            fix = r"Check its spelling. For a function's name, write \operatorname{name}."
            raise self._fault(f"{token} is not a command that can be shown", fix)
        return box

    def _command(self, name: str) -> Box:
        if name in _FRACTIONS:
            return Box(_FRACTIONS[name], "", (self._argument(name), self._argument(name)))
        if name in ACCENTS:
            return self._accented(name)
        if name in ALPHABETS or name in _WORDS:
            return self._word(name)
        if name in _SWITCHES:
            return _lettered(_SWITCHES[name], self._row())
        if name in _TEXT:
            return self._text(name)
        return _STRUCTURES.get(name, _TexReader._symbol)(self, name)

    def _accented(self, name: str) -> Box:
        base = self._argument(name)
        if name == r"\hat" and base.form is Form.SCRIPTS:
            # This hat does not stretch, so it belongs on the letter and not above a long subscript.
            letter, *scripts = base.children
            return Box(Form.SCRIPTS, "", (Box(Form.ACCENT, ACCENTS[name], (letter,)), *scripts))
        return Box(Form.ACCENT, ACCENTS[name], (base,))

    def _word(self, name: str) -> Box:
        if self.token != "*":
            return _lettered(name, self._argument(name))
        self._take()
        word = _lettered(name, self._argument(name))
        return Box(Form.LIMIT, word.text) if word.form is Form.FUNCTION else word

    def _text(self, name: str) -> Box:
        if self.token != "{":
            raise self._fault(f"'{name}' lacks an argument", "Give it in { }.")
        text, position, depth = "", self.end, 1
        while depth:
            match = _TEXT_TOKEN.match(self.source, position)
            assert match
            token, position = match[1] or match[2], match.end()
            if token in ("{", "}"):
                depth += 1 if token == "{" else -1
            else:
                text += self._text_piece(token)
        self._move_to(position)
        pieces = enumerate(SLOT.split(text))
        return row([Box(Form.SLOT if i % 2 else Form.TEXT, piece) for i, piece in pieces if piece])

    def _text_piece(self, token: str) -> str:
        if not token:
            raise self._fault("'}' is missing", "Add it.")
        if token in TEXT_COMMANDS:
            return TEXT_COMMANDS[token]
        if token[0] == "\\":
            raise self._fault(f"{token} is inside text", "Close the text before it.")
        if special := re.search("[%#$&_^]", token):
            fix = "Close the text before it, or put a backslash in front."
            raise self._fault(f"'{special[0]}' is inside text", fix)
        return re.sub(r"\s+", " ", token)

    def _root(self, name: str) -> Box:
        degree = EMPTY
        if self.token == "[":
            self._take()
            degree = self._row("]")
            self._expect("]")
        return Box(Form.ROOT, "", (self._argument(name), degree))

    def _fenced(self, name: str) -> Box:
        opening, body = self._bracket(name), self._row()
        self._expect(r"\right")
        return fenced(opening, body, self._bracket(r"\right"))

    def _bracket(self, name: str) -> str:
        token = self._take()
        box = symbol(token) if token else None
        if box is None or not (box.form in (Form.OPEN, Form.CLOSE) or box.text in ".|‖"):
            raise self._fault(f"'{name}' lacks a bracket", f"Write {name}. for none.")
        return "" if token == "." else box.text

    def _stack(self, name: str) -> Box:
        script, base = self._argument(name), self._argument(name)
        scripts = (script, EMPTY) if name == r"\underset" else (EMPTY, script)
        return Box(Form.STACK, "", (base, *scripts))

    def _annotated(self, name: str) -> Box:
        """The note goes under or over its terms, without the brace."""
        noted = self._scripted(self._argument(name))
        return Box(Form.STACK, "", noted.children) if noted.form is Form.SCRIPTS else noted

    def _coloured(self, name: str) -> Box:
        self._text(name)
        return self._argument(name) if name == r"\textcolor" else EMPTY

    def _gap(self, name: str) -> Box:
        self._text(name)
        return Box(Form.SPACE, "1")

    def _negated(self, name: str) -> Box:
        relation = self._argument(name).text
        if relation not in _NEGATED:
            raise self._fault(r"\not is not before a relation", r"Write, say, \not= or \not\in.")
        return Box(Form.RELATION, _NEGATED[relation])

    def _environment(self, name: str) -> Box:
        kind = self._name_in_braces(name)
        if kind not in ENVIRONMENTS:
            known = ", ".join(ENVIRONMENTS)
            raise self._fault(f"there is no environment '{kind}'", f"Use one of: {known}.")
        opening, alignment, closing = ENVIRONMENTS[kind]
        if kind == "array":
            alignment = re.sub("[^lcr]", "", self._name_in_braces(name)) or alignment
        lines = [[self._row()]]
        while self.token in ("&", r"\\"):
            if self._take() == "&":
                lines[-1].append(self._row(after_operand=alignment == "rl"))
                continue
            if gap := _LINE_GAP.match(self.source, self.start):
                self._move_to(gap.end())
            if self.token != r"\end":
                lines.append([self._row()])
        self._expect(r"\end")
        if self._name_in_braces(r"\end") != kind:
            raise self._fault(f"\\end{{{kind}}} is missing", "Add it.")
        array = Box(Form.ARRAY, alignment, tuple(Box(Form.ROW, "", tuple(line)) for line in lines))
        return fenced(opening, array, closing) if opening else array

    def _name_in_braces(self, name: str) -> str:
        return "".join(item.text for item in self._text(name).items)


def _lettered(command: str, body: Box) -> Box:
    """The body in another alphabet, or with its letters as one word."""
    if command in ALPHABETS:
        return in_alphabet(body, ALPHABETS[command])
    if any(item.children or item.form is Form.SLOT for item in body.items):
        return body
    letters = (" " if item.form is Form.SPACE else item.text for item in body.items)
    form, word = _WORDS[command], "".join(letters).replace("−", "-")
    return Box(Form.FUNCTION if form is Form.ORDINARY and len(word) > 1 else form, word)


_STRUCTURES = {
    r"\sqrt": _TexReader._root,
    r"\left": _TexReader._fenced,
    r"\begin": _TexReader._environment,
    r"\not": _TexReader._negated,
    r"\hspace": _TexReader._gap,
    **dict.fromkeys((r"\color", r"\textcolor"), _TexReader._coloured),
    **dict.fromkeys((r"\underbrace", r"\overbrace"), _TexReader._annotated),
    **dict.fromkeys((r"\underset", r"\overset", r"\stackrel"), _TexReader._stack),
    **dict.fromkeys((r"\boxed", r"\underline", r"\mathop", r"\mathrel"), _TexReader._argument),
}
