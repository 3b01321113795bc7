"""Tree to LaTeX, written as a textbook would."""

import re
from collections.abc import Callable

from grader.notation.characters import GREEK_LETTER
from grader.notation.defined.definition import FLAGS
from grader.notation.edit import children
from grader.notation.functions import BIG_OPERATORS
from grader.notation.print.text import ATOM, POWER, PRODUCT, SIGNED, Printed, Printer, split_name
from grader.notation.tree import Call, Entry, Items, Name, Node, Number, Reduction, Table

_COMMANDS = {
    "ln": r"\ln",
    "log2": r"\log_{2}",
    "log10": r"\log_{10}",
    "exp": r"\exp",
    "gamma": r"\Gamma",
    "lgamma": r"\ln\Gamma",
    "Phi": r"\Phi",
    "lnPhi": r"\ln\Phi",
    "probit": r"\Phi^{-1}",
    **{name: f"\\{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "det")},
    **{f"a{name}": f"\\arc{name}" for name in ("sin", "cos", "tan")},
    "min": r"\min",
    "max": r"\max",
    "sum": r"\sum",
    "prod": r"\prod",
}
_ENCLOSED = {
    "sqrt": r"\sqrt{%s}",
    "abs": r"\left|%s\right|",
    "floor": r"\left\lfloor %s\right\rfloor",
    "ceil": r"\left\lceil %s\right\rceil",
}
_OPERATORS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne", "=": "=", "<": "<", ">": ">"}
TEX_ESCAPES = {character: "\\" + character for character in "#$%&_{}"}
TEX_ESCAPES |= {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
_ESCAPES = str.maketrans(TEX_ESCAPES)
_SCIENTIFIC = re.compile(r"([0-9.]+)[eE]([-+]?[0-9]+)").fullmatch
_ENDS_IN_WORD = re.compile(r"\\mathrm\{[^{}]*\}$")
_TALL = re.compile(r"\\(frac|binom|sum|prod|left)")


def latex(tree: Node) -> str:
    return _PRINTER.text(tree)


def latex_with(tree: Node, symbol: Callable[[Node], str | None]) -> str:
    """With a symbol of the caller's for each subformula that it has one for."""
    return _SymbolPrinter(symbol).text(tree)


def latex_hat(of: Name | Entry, tag: str = "") -> str:
    """An estimator. The hat is on the letter alone, and the tag joins any subscript."""
    stem, own = split_name(of.name)
    index = str(of.index) if isinstance(of, Entry) else ""
    scripts = [x if x.isdigit() else latex_name(x) for x in (own, index) if x]
    scripts += [rf"\text{{{tag}}}"] * bool(tag)
    return rf"\hat{{{latex_name(stem)}}}" + f"_{{{','.join(scripts)}}}" * bool(scripts)


def latex_matrix(tree: Node) -> str | None:
    """None unless the tree is a list of lists."""
    rows = [row.items for row in children(tree) if isinstance(row, Items)]
    if not isinstance(tree, Items) or not rows or len(rows) < len(tree.items):
        return None
    cells = r" \\ ".join(" & ".join(map(latex, row)) for row in rows)
    return rf"\begin{{pmatrix}} {cells} \end{{pmatrix}}"


def latex_name(name: str) -> str:
    stem, index = split_name(name)
    if index:
        return f"{latex_name(stem)}_{{{index if index.isdigit() else latex_name(index)}}}"
    if name == "inf":
        return r"\infty"
    if name in GREEK_LETTER:
        return "\\" + name
    return name if len(name) == 1 else rf"\mathrm{{{name.translate(_ESCAPES)}}}"


def _ends_open(tree: Node) -> bool:
    """Whether the tree's text ends in a Σ, which would take in a factor written after it."""
    if isinstance(tree, Call) and tree.function in ("*", "neg"):
        return _ends_open(tree.arguments[-1])
    return isinstance(tree, Reduction) and not _is_closed(tree)


def _is_closed(tree: Reduction) -> bool:
    return tree.function not in BIG_OPERATORS and not tree.limits


class LatexPrinter(Printer):
    def bracket(self, text: str) -> str:
        return rf"\left({text}\right)" if _TALL.search(text) else f"({text})"

    def name(self, name: str) -> str:
        return latex_name(name)

    def keyword(self, key: str, value: str) -> str:
        return f"{self.name(key) if key in FLAGS else key}={value}"

    def entry(self, name: str, index: str) -> str:
        stem = latex_name(name)
        return f"{{{stem}}}_{{{index}}}" if split_name(name)[1] else f"{stem}_{{{index}}}"

    def number(self, number: Number) -> Printed:
        text, level = super().number(number)
        if number.decimal and text.endswith("%"):
            return text[:-1] + r"\%", POWER
        if scientific := _SCIENTIFIC(text):
            return rf"{scientific[1]} \times 10^{{{int(scientific[2])}}}", PRODUCT
        return text, level

    def product(self, factors: tuple[Node, ...]) -> str:
        text = ""
        for position, factor in enumerate(factors):
            part, level = self.node(factor)
            reaches = position < len(factors) - 1 and _ends_open(factor)
            if level < PRODUCT or reaches or (position and part.startswith("-")):
                part = self.bracket(part)
            after_number = text[-1:].isdigit() and part.startswith(r"\frac")
            dotted = part[0].isdigit() or part[0] == "." or after_number
            # Two words side by side would read as one.
            dotted |= part.startswith(r"\mathrm") and bool(_ENDS_IN_WORD.search(text))
            text += (r" \cdot " if dotted else " ") * (position > 0) + part
        return text

    def fraction(self, top: Node, bottom: Node) -> Printed:
        if isinstance(top, Call) and top.function == "neg":
            return "-" + self.fraction(top.arguments[0], bottom)[0], SIGNED
        return rf"\frac{{{self.text(top)}}}{{{self.text(bottom)}}}", POWER

    def power(self, base: Node, exponent: Node) -> str:
        return f"{self.text(base, ATOM)}^{{{self.text(exponent)}}}"

    def function(self, tree: Call) -> Printed:
        function, arguments = tree.function, tree.arguments
        if function in _ENCLOSED:
            return _ENCLOSED[function] % self.text(arguments[0]), ATOM
        if function == "binomial" and len(arguments) == 2:
            return rf"\binom{{{self.text(arguments[0])}}}{{{self.text(arguments[1])}}}", ATOM
        if function == "factorial":
            return self.text(arguments[0], ATOM) + "!", POWER
        if (
            function == "ln"
            and isinstance(count := arguments[0], Call)
            and count.function == "binomial"
        ):
            return rf"\ln{{{self.text(count)}}}", POWER
        return _command(function) + self.bracket(self.arguments(tree)), POWER

    def reduction(self, tree: Reduction) -> Printed:
        if tree.function == "mean" and _is_closed(tree):
            if isinstance(tree.body, Entry):
                return rf"\bar{{{latex_name(tree.body.name)}}}", ATOM
            # A bar over brackets, or over another bar, is easily missed.
            if not re.search(r"\(|\\bar", body := self.text(tree.body)):
                return rf"\overline{{{body}}}", ATOM
        if _is_closed(tree):
            return _command(tree.function) + self.bracket(self.text(tree.body)), POWER
        scripts = f"_{{{tree.index}}}"
        if tree.limits:
            first, last = map(self.text, tree.limits)
            scripts = f"_{{{tree.index}={first}}}^{{{last}}}"
        body = self.text(tree.body, PRODUCT)
        body = self.bracket(body) if body.startswith("-") else body
        return f"{_command(tree.function)}{scripts} {body}", PRODUCT

    def label(self, text: str) -> str:
        return rf"\text{{{text.translate(_ESCAPES)}}}"

    def operator(self, operator: str) -> str:
        return _OPERATORS.get(operator) or rf"\text{{ {operator} }}"

    def table(self, table: Table) -> str:
        return r",\ ".join(
            f"{self.label(label)}: {self.text(value)}" for label, value in table.rows
        )


class _SymbolPrinter(LatexPrinter):
    def __init__(self, symbol: Callable[[Node], str | None]) -> None:
        self._symbol = symbol

    def node(self, tree: Node) -> Printed:
        return (text, ATOM) if (text := self._symbol(tree)) else super().node(tree)


def _command(function: str) -> str:
    return _COMMANDS.get(function) or rf"\operatorname{{{function.translate(_ESCAPES)}}}"


_PRINTER = LatexPrinter()
