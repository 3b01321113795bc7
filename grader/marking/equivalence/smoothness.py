"""Find where a formula may stop being analytic on its domain.

Two analytic formulas that agree at a generic point agree everywhere, so those need few points.
Any other has critical parts, such as the inside of `abs` or `ln`, whose sign must be explored.
"""

from collections.abc import Collection
from enum import IntEnum

from grader.marking.equivalence.domain import Domain, Exact
from grader.notation.defined.definition import LOG, LOG_P
from grader.notation.defined.formulas import other_tail
from grader.notation.edit import call, children, difference, nodes, number, rename_index
from grader.notation.functions import LOGARITHMS, RATIONAL_OPERATORS
from grader.notation.tree import Call, Constant, Entry, Name, Node, Number, Reduction

_ONE = number(1)
# Functions that are analytic where their first argument is positive.
_POSITIVE_ARGUMENT = frozenset(
    {"^", "abs", "sign", "ln", "log2", "log10", "sqrt", "gamma", "lgamma", "digamma", "trigamma"}
)
_ANALYTIC = frozenset(
    {"exp", "erf", "erfc", "len", "Phi", "lnPhi", "sigmoid"}
    | {"sin", "cos", "atan", "sinh", "cosh", "tanh", "asinh"}
)
_SMOOTH = RATIONAL_OPERATORS | set(LOGARITHMS)
_CONSTANT_TERM = ""
# The coefficient of each symbol, and the constant term.
Linear = dict[str, Exact]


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
        self._name_signs = {name: self._linear_sign({name: 1}) for name in domain.symbols}

    def has_kinks(self, tree: Node) -> bool:
        """False if the tree is analytic wherever it is defined."""
        return bool(self.critical_parts(tree, _SMOOTH))

    def is_never_real(self, tree: Node) -> bool:
        """True if the tree takes the logarithm or root of what is negative everywhere."""
        if not isinstance(tree, Call):
            return False
        if tree.function in ("ln", "sqrt"):
            return self.sign(call("neg", *tree.arguments)) is Sign.POSITIVE
        return any(map(self.is_never_real, tree.arguments))

    def has_poles(self, tree: Node) -> bool:
        """False if nothing that the tree divides by can be zero."""
        calls = [node for node in nodes(tree) if isinstance(node, Call)]
        divisors = [node.arguments[1] for node in calls if node.function == "/"]
        powers = [node.arguments for node in calls if node.function == "^"]
        divisors += [base for base, exponent in powers if not self.sign(exponent)]
        return any(self.sign(divisor) is not Sign.POSITIVE for divisor in divisors)

    def critical_parts(
        self, tree: Node, ignored: Collection[str] = RATIONAL_OPERATORS
    ) -> list[Node]:
        """Formulas at whose zeros the tree may have a kink, a jump or an end."""
        found: list[Node] = []
        pending = [tree]
        for node in pending:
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

    def support_edges(self, tree: Node) -> list[Node]:
        """Formulas past whose zeros a binomial coefficient of integers is 0, or a sum is empty."""
        edges: list[Node] = []
        for node in nodes(tree):
            if isinstance(node, Call) and node.function == "binomial":
                edges += node.arguments[1], call("-", *node.arguments)
            elif isinstance(node, Reduction) and node.limits:
                edges.append(call("-", call("+", node.limits[1], _ONE), node.limits[0]))
        return [edge for edge in edges if not self.sign(edge)]

    def signed_parts(self, tree: Node) -> list[Node]:
        """The factors worth searching for a zero.

        A sum of squares is left out: it vanishes only where all its terms do at once.
        """
        sign = self.sign(tree)
        match tree:
            case _ if Sign.POSITIVE in (sign, self._sum_sign(call("neg", tree))):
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
        if function in _POSITIVE_ARGUMENT:
            return [] if self.sign(first) is Sign.POSITIVE else [first]
        if function in ("factorial", "binomial"):
            return [] if self.sign(first) else [call("+", first, _ONE)]
        if function in ("min", "max"):
            return [
                difference(a, b) for n, a in enumerate(tree.arguments) for b in tree.arguments[:n]
            ]
        if function in ("floor", "ceil"):
            return [first, call("-", first, _ONE), call("+", first, _ONE)]
        if function in ("dnorm", "pnorm", "plogis"):
            return [x for x in tree.arguments[2:] if self.sign(x) is not Sign.POSITIVE]
        if function in ("sort", "quantile") and isinstance(first, Name):
            return [call("-", Entry(first.name, 1), Entry(first.name, 2))]
        return [] if function in _ANALYTIC else [tree]

    def sign(self, tree: Node) -> Sign:
        if isinstance(tree, (Name, Entry)):
            return self._name_signs.get(tree.name, Sign.UNKNOWN)
        if isinstance(tree, Call):
            return self._call_sign(tree)
        if isinstance(tree, Number):
            return Sign.POSITIVE if tree.value > 0 else Sign(not tree.value)
        match tree:
            case Constant():
                return Sign.POSITIVE
            case Reduction(function, _, body, limits):
                empty = function == "sum" and limits and not self.sign(call("-", *limits[::-1]))
                return min(self.sign(body), Sign.NOT_NEGATIVE) if empty else self.sign(body)
        return Sign.UNKNOWN

    def _call_sign(self, tree: Call) -> Sign:
        arguments = tree.arguments
        match tree.function:
            case "-" if arguments[0] == _ONE and (tail := other_tail(arguments[1])):
                return self.sign(tail)
            case "+" | "-" | "neg":
                return self._sum_sign(tree)
            case "*" | "/" | "min" | "max" | "sqrt":
                return min(map(self.sign, arguments))
            case "^" | "abs":
                even = tree.function == "abs" or _is_whole(arguments[1], 2)
                return max(self.sign(arguments[0]), Sign.NOT_NEGATIVE if even else Sign.UNKNOWN)
            case "exp" | "Phi" | "sigmoid" | "cosh":
                return Sign.POSITIVE
            case "dnorm" | "pnorm" | "plogis" if not {LOG, LOG_P} & dict(tree.keywords).keys():
                return Sign.POSITIVE
            case "gamma" if self.sign(arguments[0]) is Sign.POSITIVE:
                return Sign.POSITIVE
            case "factorial" if self.sign(arguments[0]):
                return Sign.POSITIVE
            case "binomial" if self.sign(arguments[1]) and self.sign(call("-", *arguments)):
                return Sign.POSITIVE
        return Sign.UNKNOWN

    def _sum_sign(self, tree: Node) -> Sign:
        form, others = _split_linear(tree)
        signs = [self.sign(term) if weight > 0 else Sign.UNKNOWN for term, weight in others]
        signs.append(self._linear_sign(form))
        return max(signs) if all(signs) else Sign.UNKNOWN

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


def _add_to(form: Linear, other: Linear, times: Exact) -> None:
    for name, coefficient in other.items():
        form[name] = form.get(name, 0) + times * coefficient


def _weighted_terms(tree: Node, weight: Exact) -> list[tuple[Node, Exact]]:
    """The terms of a sum, each with its numerical factor."""
    if isinstance(tree, Call):
        function, parts = tree.function, tree.arguments
        if function == "+":
            return [term for part in parts for term in _weighted_terms(part, weight)]
        if function == "-":
            return _weighted_terms(parts[0], weight) + _weighted_terms(parts[1], -weight)
        if function == "neg":
            return _weighted_terms(parts[0], -weight)
        if function == "*" and len(parts) == 2 and isinstance(parts[0], Number):
            return _weighted_terms(parts[1], weight * parts[0].value)
    return [(tree, weight)]


def _split_linear(tree: Node) -> tuple[Linear, list[tuple[Node, Exact]]]:
    """The linear terms of a sum, and the others."""
    form: Linear = {}
    others: list[tuple[Node, Exact]] = []
    for term, weight in _weighted_terms(tree, 1):
        if isinstance(term, Number):
            form[_CONSTANT_TERM] = form.get(_CONSTANT_TERM, 0) + weight * term.value
        elif isinstance(term, Name) or (isinstance(term, Entry) and term.index == "i"):
            form[term.name] = form.get(term.name, 0) + weight
        else:
            others.append((term, weight))
    return form, others


def _linear(tree: Node | None) -> Linear | None:
    form, others = _split_linear(tree) if tree else (None, [])
    return None if others else form
