"""Tree to text: plain notation that reads back, and Unicode that is easy on the eye."""

import re
from enum import IntEnum

from flint import fmpq

from grader.notation.characters import GREEK_LETTER, SUBSCRIPTS, SUPERSCRIPTS
from grader.notation.edit import free_indices
from grader.notation.figures import show_exact
from grader.notation.functions import COMPARISONS
from grader.notation.tree import (
    Call,
    Constant,
    Entry,
    Items,
    Label,
    Name,
    Node,
    Number,
    Reduction,
    Table,
)


class Level(IntEnum):
    """How tightly a piece of text holds together."""

    OR = 0
    AND = 1
    NOT = 2
    RELATION = 3
    SUM = 4
    PRODUCT = 5
    SIGNED = 6
    POWER = 7
    ATOM = 8


Printed = tuple[str, Level]
_LOGIC = {"or": Level.OR, "and": Level.AND} | dict.fromkeys(COMPARISONS, Level.RELATION)


def plain(tree: Node) -> str:
    return _PLAIN.text(tree)


def plain_factor(tree: Node) -> str:
    """Plain text that can follow a `*`."""
    return _PLAIN.text(tree, Level.SIGNED)


def unicode_text(tree: Node) -> str:
    return _UNICODE.text(tree)


def decimal_text(number: Number) -> str | None:
    """The number as typed, or as a short decimal that is exact, or None."""
    if number.decimal is not None or number.value.q == 1:
        return number.decimal or str(number.value)
    return show_exact(number.value) if 10**15 % number.value.q == 0 and _is_short(number) else None


def _is_short(number: Number) -> bool:
    return len(str(abs(number.value) * 10**15).strip("0")) <= 15


def is_plain_mean(tree: Reduction) -> bool:
    """Whether the reduction can be written with the whole vector, as `mean(x)`."""
    whole = isinstance(tree.body, Entry) and tree.body.index == tree.index == "i"
    return whole and not tree.limits and tree.function not in ("sum", "prod")


class Printer:
    """Plain notation. Other notations override the parts that they write differently."""

    MINUS = "-"

    def text(self, tree: Node, least: int = Level.OR) -> str:
        text, level = self.node(tree)
        return text if level >= least else self.bracket(text)

    def bracket(self, text: str) -> str:
        return f"({text})"

    def node(self, tree: Node) -> Printed:
        match tree:
            case Call():
                return self.call(tree)
            case Name(name) | Constant(name):
                return self.name(name), Level.ATOM
            case Number(value) if value < 0:
                return self.node(Call("neg", (Number(-value),)))
            case Number():
                return self.number(tree)
            case Entry(name, index):
                return self.entry(name, str(index)), Level.ATOM
            case Reduction():
                return self.reduction(tree)
            case Label(text):
                return self.label(text), Level.ATOM
            case Items(items):
                return f"[{', '.join([self.text(item) for item in items])}]", Level.ATOM
            case Table():
                return self.table(tree), Level.ATOM

    def call(self, tree: Call) -> Printed:
        function, arguments = tree.function, tree.arguments
        match function:
            case "+" | "-":
                return self.total(function, arguments), Level.SUM
            case "*":
                return self.product(arguments), Level.PRODUCT
            case "/":
                return self.fraction(*arguments)
            case "^":
                return self.power(*arguments), Level.POWER
            case "neg":
                text, level = self.node(arguments[0])
                if level < Level.PRODUCT or text.startswith(self.MINUS):
                    return self.MINUS + self.bracket(text), Level.SIGNED
                return self.MINUS + text, min(level, Level.SIGNED)
            case "not":
                return f"{self.operator('not')} {self.text(arguments[0], Level.NOT)}", Level.NOT
            case "at":
                whole, position = self.text(arguments[0], Level.ATOM), self.text(arguments[1])
                return f"{whole}[{position}]", Level.ATOM
            case _ if function in _LOGIC:
                level = _LOGIC[function]
                parts = [self.text(argument, level + 1) for argument in arguments]
                return f" {self.operator(function)} ".join(parts), level
        return self.function(tree)

    def total(self, operator: str, terms: tuple[Node, ...]) -> str:
        parts = [self.text(terms[0], Level.SUM)]
        for term in terms[1:]:
            text = self.text(term, Level.PRODUCT)
            if not text.startswith(self.MINUS):
                parts.append(f"{'+' if operator == '+' else self.MINUS} {text}")
            elif operator == "+":
                parts.append(f"{self.MINUS} {text[1:]}")
            else:
                parts.append(f"{self.MINUS} {self.bracket(text)}")
        return " ".join(parts)

    def factors(self, factors: tuple[Node, ...]) -> list[str]:
        rest = [self.text(factor, Level.POWER) for factor in factors[1:]]
        return [self.text(factors[0], Level.PRODUCT), *rest]

    def product(self, factors: tuple[Node, ...]) -> str:
        return "*".join(self.factors(factors))

    def fraction(self, top: Node, bottom: Node) -> Printed:
        return f"{self.text(top, Level.PRODUCT)}/{self.text(bottom, Level.POWER)}", Level.PRODUCT

    def power(self, base: Node, exponent: Node) -> str:
        return f"{self.text(base, Level.ATOM)}^{self.text(exponent, Level.ATOM)}"

    def function(self, tree: Call) -> Printed:
        return f"{tree.function}({self.arguments(tree)})", Level.ATOM

    def arguments(self, tree: Call) -> str:
        named = [f"{key}={self.text(value)}" for key, value in tree.keywords]
        return ", ".join([*[self.text(argument) for argument in tree.arguments], *named])

    def reduction(self, tree: Reduction) -> Printed:
        body = self.text(tree.body)
        if isinstance(tree.body, Entry) and is_plain_mean(tree):
            body = self.name(tree.body.name)
        elif tree.limits:
            body += f", {tree.index}={self.text(tree.limits[0])}..{self.text(tree.limits[1])}"
        elif tree.index != max(free_indices(tree.body), default="i"):
            body += f", {tree.index}"
        return f"{tree.function}({body})", Level.ATOM

    def number(self, number: Number) -> Printed:
        if text := decimal_text(number):
            return text, Level.ATOM
        return self.fraction(Number(fmpq(number.value.p)), Number(fmpq(number.value.q)))

    def name(self, name: str) -> str:
        return name

    def entry(self, name: str, index: str) -> str:
        return f"{name}_{index}"

    def label(self, text: str) -> str:
        return f"'{text}'" if '"' in text else f'"{text}"'

    def operator(self, operator: str) -> str:
        return operator

    def table(self, table: Table) -> str:
        rows = [f"{self.label(label)}: {self.text(value)}" for label, value in table.rows]
        return f"{{{', '.join(rows)}}}"


_RAISED = {plain: raised for raised, plain in SUPERSCRIPTS.items() if plain in "0123456789"}
_LOWERED = {plain: lowered for lowered, plain in SUBSCRIPTS.items() if plain in "0123456789ijk"}


class UnicodePrinter(Printer):
    MINUS = "−"

    def name(self, name: str) -> str:
        stem, index = split_name(name)
        stem = "∞" if stem == "inf" else GREEK_LETTER.get(stem, stem)
        return _subscripted(stem, index) if index else stem

    def entry(self, name: str, index: str) -> str:
        return _subscripted(self.name(name), index)

    def product(self, factors: tuple[Node, ...]) -> str:
        return "·".join(self.factors(factors))

    def power(self, base: Node, exponent: Node) -> str:
        raised = self.text(exponent, Level.ATOM)
        raised = "".join(map(_RAISED.__getitem__, raised)) if raised.isdecimal() else f"^{raised}"
        return self.text(base, Level.ATOM) + raised

    def function(self, tree: Call) -> Printed:
        if tree.function == "abs":
            return f"|{self.arguments(tree)}|", Level.ATOM
        if tree.function == "factorial":
            return self.text(tree.arguments[0], Level.ATOM) + "!", Level.POWER
        name = {"sqrt": "√", "gamma": "Γ", "binomial": "C"}.get(tree.function, tree.function)
        return f"{name}({self.arguments(tree)})", Level.ATOM

    def reduction(self, tree: Reduction) -> Printed:
        if tree.limits or tree.function not in ("sum", "prod"):
            return super().reduction(tree)
        sign = "Σ" if tree.function == "sum" else "Π"
        # Bracketed among other factors, so that nobody has to know how far a Σ reaches.
        return sign + self.text(tree.body, Level.POWER), Level.SUM

    def label(self, text: str) -> str:
        return text

    def operator(self, operator: str) -> str:
        return {"<=": "≤", ">=": "≥", "!=": "≠"}.get(operator, operator)


def split_name(name: str) -> tuple[str, str]:
    """A name's stem and its subscript: `mu0` and `mu_0` both give ("mu", "0")."""
    match = re.fullmatch(r"([A-Za-z]+)(?:_(\w+)|([0-9]+))", name)
    if match and (len(match[1]) == 1 or match[1] in GREEK_LETTER):
        return match[1], match[2] or match[3]
    return name, ""


def _subscripted(stem: str, index: str) -> str:
    if all(character in _LOWERED for character in index):
        return stem + "".join(map(_LOWERED.__getitem__, index))
    return f"{stem}_{index}"


_PLAIN = Printer()
_UNICODE = UnicodePrinter()
