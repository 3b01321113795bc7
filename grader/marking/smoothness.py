"""Find where a formula may stop being analytic on its domain.

Two analytic formulas that agree at a generic point agree everywhere, so those need few points.
Any other has critical parts, such as the inside of `abs` or `ln`, whose sign must be explored.
"""

from collections.abc import Collection
from enum import IntEnum

from flint import fmpq

from grader.marking.domain import Domain
from grader.notation.edit import call, children, nodes, number, rename_index
from grader.notation.tree import Call, Constant, Entry, Name, Node, Number, Reduction

_ONE = number(1)
_POSITIVE_ARGUMENT = ("ln", "log2", "log10", "sqrt", "gamma", "lgamma", "digamma", "trigamma")
_ARITHMETIC = ("+", "-", "*", "/", "neg")
_CONSTANT_TERM = ""
# The coefficient of each symbol, and the constant term.
Linear = dict[str, fmpq]


class Sign(IntEnum):
    """What is proved of a formula's sign on the whole domain."""

    UNKNOWN = 0
    NOT_NEGATIVE = 1
    POSITIVE = 2


class Prover:
    def __init__(self, domain: Domain) -> None:
        self._symbols = domain.symbols
        self._bounds = {
            name: (
                _linear(symbol.definition or symbol.min),
                _linear(symbol.definition or symbol.max),
            )
            for name, symbol in reversed(domain.symbols.items())
        }
        self._name_signs = {name: self._linear_sign({name: fmpq(1)}) for name in domain.symbols}

    def has_kinks(self, tree: Node) -> bool:
        """False if the tree is analytic wherever it is defined."""
        return bool(self.critical_parts(tree, (*_ARITHMETIC, "ln", "log2", "log10")))

    def has_poles(self, tree: Node) -> bool:
        """False if nothing that the tree divides by can be zero."""
        calls = [node for node in nodes(tree) if isinstance(node, Call)]
        divisors = [node.arguments[1] for node in calls if node.function == "/"]
        powers = [node.arguments for node in calls if node.function == "^"]
        divisors += [base for base, exponent in powers if not self.sign(exponent)]
        return any(self.sign(divisor) is not Sign.POSITIVE for divisor in divisors)

    def critical_parts(self, tree: Node, ignored: Collection[str] = _ARITHMETIC) -> list[Node]:
        """Formulas at whose zeros the tree may have a kink, a jump or an end."""
        found: list[Node] = []
        pending = [tree]
        while pending:
            node = pending.pop()
            if isinstance(node, Call):
                pending += node.arguments
                if node.function not in ignored:
                    found += self._critical_in(node)
            elif isinstance(node, Reduction):
                pending += children(node)
                if node.function not in ("sum", "prod", "mean"):
                    first, second = (rename_index(node.body, node.index, n) for n in (1, 2))
                    found.append(call("-", first, second))
        return found

    def signed_parts(self, tree: Node) -> list[Node]:
        """The factors worth searching for a zero.

        A sum of squares is left out: it vanishes only where all its terms do at once.
        """
        sign = self.sign(tree)
        match tree:
            case _ if sign is Sign.POSITIVE:
                return []
            case Call("*" | "/" | "neg", factors):
                return [part for factor in factors for part in self.signed_parts(factor)]
            case Call("^" | "abs" | "sqrt", (base, *_)):
                return self.signed_parts(base)
            case Reduction() | Name() | Entry() if sign:
                return []
        return [tree]

    def _critical_in(self, tree: Call) -> list[Node]:
        function, first = tree.function, tree.arguments[0]
        if function == "^" and _is_whole(tree.arguments[1]):
            return []
        if function in ("^", "abs", "sign", *_POSITIVE_ARGUMENT):
            return [] if self.sign(first) is Sign.POSITIVE else [first]
        if function in ("factorial", "binomial"):
            return [] if self.sign(first) else [call("+", first, _ONE)]
        if function in ("min", "max"):
            return [
                call("-", a, b) for n, a in enumerate(tree.arguments) for b in tree.arguments[:n]
            ]
        if function in ("floor", "ceil"):
            return [first, call("-", first, _ONE), call("+", first, _ONE)]
        return [] if function in ("exp", "erf", "erfc", "len") else [tree]

    def sign(self, tree: Node) -> Sign:
        match tree:
            case Name(name) | Entry(name):
                return self._name_signs.get(name, Sign.UNKNOWN)
            case Constant():
                return Sign.POSITIVE
            case Reduction(function, _, body, limits):
                empty = function == "sum" and limits and not self.sign(call("-", *limits[::-1]))
                return min(self.sign(body), Sign.NOT_NEGATIVE) if empty else self.sign(body)
            case Call():
                return self._call_sign(tree)
            case Number(value) if value >= 0:
                return Sign.POSITIVE if value else Sign.NOT_NEGATIVE
        return Sign.UNKNOWN

    def _call_sign(self, tree: Call) -> Sign:
        arguments = tree.arguments
        match tree.function:
            case "+" | "-" | "neg":
                form = _linear(tree)
                if form is not None:
                    return self._linear_sign(form)
                signs = [self.sign(argument) for argument in arguments]
                return max(signs) if tree.function == "+" and all(signs) else Sign.UNKNOWN
            case "*" | "/" | "min" | "max" | "sqrt":
                return min(self.sign(argument) for argument in arguments)
            case "^" | "abs":
                even = tree.function == "abs" or _is_whole(arguments[1], 2)
                return max(self.sign(arguments[0]), Sign.NOT_NEGATIVE if even else Sign.UNKNOWN)
            case "exp":
                return Sign.POSITIVE
            case "gamma" if self.sign(arguments[0]) is Sign.POSITIVE:
                return Sign.POSITIVE
            case "factorial" if self.sign(arguments[0]):
                return Sign.POSITIVE
            case "binomial" if self.sign(arguments[1]) and self.sign(call("-", *arguments)):
                return Sign.POSITIVE
        return Sign.UNKNOWN

    def _linear_sign(self, form: Linear) -> Sign:
        """Put in the bound that makes each term least, from the last symbol to the first."""
        strict = False
        for name, (low, high) in self._bounds.items():
            if coefficient := form.pop(name, None):
                bound = low if coefficient > 0 else high
                if bound is None:
                    return Sign.UNKNOWN
                _add_to(form, bound, coefficient)
                strict |= not (self._symbols[name].integer or self._symbols[name].definition)
        least = form.pop(_CONSTANT_TERM, 0)
        if any(form.values()) or least < 0:
            return Sign.UNKNOWN
        return Sign.POSITIVE if least or strict else Sign.NOT_NEGATIVE


def _is_whole(tree: Node, divisor: int = 1) -> bool:
    if isinstance(tree, Call) and tree.function == "neg":
        tree = tree.arguments[0]
    return isinstance(tree, Number) and tree.value.q == 1 and not tree.value.p % divisor


def _add_to(form: Linear, other: Linear, times: fmpq | int) -> None:
    for name, coefficient in other.items():
        form[name] = form.get(name, 0) + times * coefficient


def _linear(tree: Node | None) -> Linear | None:
    if isinstance(tree, Number):
        return {_CONSTANT_TERM: tree.value}
    if isinstance(tree, Name):
        return {tree.name: fmpq(1)}
    if isinstance(tree, Entry):
        return {tree.name: fmpq(1)} if tree.index == "i" else None
    if not isinstance(tree, Call):
        return None
    match tree.function, tree.arguments:
        case "+", terms:
            weighted = [(term, fmpq(1)) for term in terms]
        case "-", (left, right):
            weighted = [(left, fmpq(1)), (right, fmpq(-1))]
        case "neg", (term,):
            weighted = [(term, fmpq(-1))]
        case "*", (Number(factor), term):
            weighted = [(term, factor)]
        case _:
            return None
    form: Linear = {}
    for term, weight in weighted:
        part = _linear(term)
        if part is None:
            return None
        _add_to(form, part, weight)
    return form
