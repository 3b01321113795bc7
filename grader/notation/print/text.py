"""Tree to text: plain notation that reads back, and Unicode that is easy on the eye."""

import re
from itertools import repeat
from typing import TypeGuard

from flint import fmpq

from grader.notation.characters import GREEK_LETTER, SUBSCRIPTS, SUPERSCRIPTS
from grader.notation.defined.definition import FLAGS
from grader.notation.edit import children, free_indices
from grader.notation.figures import show_decimal
from grader.notation.functions import BIG_OPERATORS, COMPARISONS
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

# How tightly a piece of text holds together.
OR, AND, NOT, RELATION, SUM, PRODUCT, SIGNED, POWER, ATOM = range(9)

Printed = tuple[str, int]
_ZERO = Number(fmpq(0))
_LOGIC = {"or": OR, "and": AND} | dict.fromkeys(COMPARISONS, RELATION)


def plain(tree: Node) -> str:
    return _PLAIN.text(tree)


def plain_factor(tree: Node) -> str:
    """Plain text that can follow a `*`."""
    return _PLAIN.text(tree, SIGNED)


def unicode_text(tree: Node) -> str:
    return _UNICODE.text(tree)


def _decimal_text(number: Number) -> str | None:
    """The number as typed, or as a short decimal that is exact, or None."""
    if number.decimal is not None or number.value.q == 1:
        return number.decimal or str(number.value)
    return show_decimal(number.value, 15) if 10**15 % number.value.q == 0 else None


def _takes_whole_vector(tree: Reduction) -> bool:
    """Whether the reduction can be written with the whole vector, as `mean(x)`."""
    whole = isinstance(tree.body, Entry) and tree.body.index == tree.index == "i"
    return whole and not tree.limits and tree.function not in BIG_OPERATORS


def _may_reach(tree: Node) -> TypeGuard[Reduction]:
    """Whether the brackets of `sum(…)` could be taken for those of the first factor after a Σ."""
    is_open = isinstance(tree, Reduction) and tree.function in BIG_OPERATORS and not tree.limits
    return is_open and not isinstance(children(tree)[0], Entry)


def _last_factor(tree: Node) -> Node:
    while isinstance(tree, Call) and tree.function in ("*", "/", "neg"):
        tree = tree.arguments[-1]
    return tree


class Printer:
    """Plain notation. Other notations override the parts that they write differently."""

    MINUS = "-"

    def text(self, tree: Node, least: int = OR) -> str:
        text, level = self.node(tree)
        return text if level >= least else self.bracket(text)

    def bracket(self, text: str) -> str:
        return f"({text})"

    def node(self, tree: Node) -> Printed:
        match tree:
            case Call():
                return self.call(tree)
            case Name(name) | Constant(name):
                return self.name(name), ATOM
            case Number(value):
                return self.call(Call("neg", (Number(-value),))) if value < 0 else self.number(tree)
            case Entry(name, index):
                return self.entry(name, str(index)), ATOM
            case Reduction():
                return self.reduction(tree)
            case Label(text):
                return self.label(text), ATOM
            case Items(items):
                return f"[{', '.join([self.text(item) for item in items])}]", ATOM
            case Table():
                return self.table(tree), ATOM

    def call(self, tree: Call) -> Printed:
        function, arguments = tree.function, tree.arguments
        match function:
            case "+" | "-":
                return self.total(function, arguments), SUM
            case "*":
                return self.product(arguments), PRODUCT
            case "/":
                return self.fraction(*arguments)
            case "^":
                return self.power(*arguments), POWER
            case "neg":
                text, level = self.node(arguments[0])
                if level < PRODUCT or text.startswith(self.MINUS):
                    return self.MINUS + self.bracket(text), SIGNED
                return self.MINUS + text, min(level, SIGNED)
            case "not":
                return f"{self.operator('not')} {self.text(arguments[0], NOT)}", NOT
            case "at":
                whole, position = self.text(arguments[0], ATOM), self.text(arguments[1])
                return f"{whole}[{position}]", ATOM
            case _ if function in _LOGIC:
                level = _LOGIC[function]
                parts = [self.text(argument, level + 1) for argument in arguments]
                return f" {self.operator(function)} ".join(parts), level
        return self.function(tree)

    def total(self, operator: str, terms: tuple[Node, ...]) -> str:
        parts = [self.text(terms[0], SUM)]
        for term in terms[1:]:
            text = self.text(term, PRODUCT)
            if not text.startswith(self.MINUS):
                parts.append(f"{'+' if operator == '+' else self.MINUS} {text}")
            elif operator == "+":
                parts.append(f"{self.MINUS} {text[1:]}")
            else:
                parts.append(f"{self.MINUS} {self.bracket(text)}")
        return " ".join(parts)

    def factors(self, factors: tuple[Node, ...]) -> list[str]:
        texts = [self.text(factors[0], PRODUCT), *map(self.text, factors[1:], repeat(POWER))]
        for position, following in enumerate(factors[1:]):
            last = _last_factor(factors[position])
            if _may_reach(last) and last.index in free_indices(following):
                texts[position] = self.closed_sum(texts[position], last)
        return texts

    def closed_sum(self, text: str, tree: Reduction) -> str:
        """A text that ends with a sum, with brackets so that the sum is not read as a Σ."""
        own = self.text(tree)
        is_plain = text.endswith(own) and own.startswith(tree.function)
        return text.removesuffix(own) + self.bracket(own) if is_plain else text

    def product(self, factors: tuple[Node, ...]) -> str:
        return "*".join(self.factors(factors))

    def fraction(self, top: Node, bottom: Node) -> Printed:
        return f"{self.text(top, PRODUCT)}/{self.text(bottom, POWER)}", PRODUCT

    def power(self, base: Node, exponent: Node) -> str:
        text = self.text(base, ATOM)
        if _may_reach(base) or (isinstance(base, Reduction) and free_indices(exponent)):
            text = self.closed_sum(text, base)
        return f"{text}^{self.text(exponent, ATOM)}"

    def function(self, tree: Call) -> Printed:
        return f"{tree.function}({self.arguments(tree)})", ATOM

    def arguments(self, tree: Call) -> str:
        parts = list(map(self.text, tree.arguments))
        for key, value in tree.keywords:
            is_flag = key in FLAGS and isinstance(value, Number)
            parts.append(
                self.keyword(
                    key, self.name(str(value != _ZERO).upper()) if is_flag else self.text(value)
                )
            )
        return ", ".join(parts)

    def keyword(self, key: str, value: str) -> str:
        return f"{key}={value}"

    def reduction(self, tree: Reduction) -> Printed:
        body = self.text(tree.body)
        if isinstance(tree.body, Entry) and _takes_whole_vector(tree):
            body = self.name(tree.body.name)
        elif tree.limits:
            body += f", {tree.index}={self.text(tree.limits[0])}..{self.text(tree.limits[1])}"
        elif tree.index != max(free_indices(tree.body), default="i"):
            body += f", {tree.index}"
        return f"{tree.function}({body})", ATOM

    def number(self, number: Number) -> Printed:
        if text := _decimal_text(number):
            return text, ATOM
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
        raised = self.text(exponent, ATOM)
        raised = "".join(map(_RAISED.__getitem__, raised)) if raised.isdecimal() else f"^{raised}"
        return self.text(base, ATOM) + raised

    def function(self, tree: Call) -> Printed:
        if tree.function == "abs":
            return f"|{self.arguments(tree)}|", ATOM
        if tree.function == "factorial":
            return self.text(tree.arguments[0], ATOM) + "!", POWER
        name = {"sqrt": "√", "gamma": "Γ", "binomial": "C", "Phi": "Φ"}.get(
            tree.function, tree.function
        )
        return f"{name}({self.arguments(tree)})", ATOM

    def reduction(self, tree: Reduction) -> Printed:
        if tree.limits or tree.function not in BIG_OPERATORS:
            return super().reduction(tree)
        sign = "Σ" if tree.function == "sum" else "Π"
        # Bracketed among other factors, so that nobody has to know how far a Σ reaches.
        return sign + self.text(tree.body, POWER), SUM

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
