"""Solving one likelihood equation with SymPy, in terms of sufficient statistics.

SymPy cannot solve under a sum. So each sum is expanded, and whatever part of it holds only data,
such as `sum(x_i*y_i)`, becomes a symbol.
"""

from collections.abc import Collection

import sympy

from grader.errors import GraderError
from grader.inference.algebra import ZERO, add, apply, depends, divide, negate, numeric, tidy
from grader.inference.logarithm import Facts
from grader.inference.model import compiled
from grader.inference.ranges import never_negative
from grader.notation.edit import (
    call,
    free_names,
    indexed_vectors,
    map_children,
    substitute,
    uses_index,
)
from grader.notation.printing import plain
from grader.notation.problems import NoValueError
from grader.notation.symbolic import Expr, from_sympy, to_sympy
from grader.notation.tree import Call, Constant, Entry, Name, Node, Number, Reduction

_ARITHMETIC = ("+", "-", "*", "/", "neg")
_OPEN_TO_SYMPY = ("^", "sqrt", "exp", "ln", "binomial", "factorial", "gamma")


class Translation:
    """Trees to SymPy and back. A symbol stands for each part that need not be looked into."""

    def __init__(self, facts: Facts, unknowns: Collection[str]) -> None:
        self._facts = facts
        self._unknowns = unknowns
        self._trees: dict[str, Node] = {}
        self._symbols: dict[Node, Expr] = {}

    def symbol(self, tree: Node) -> Expr:
        if tree not in self._symbols:
            # SymPy orders by name, and books write plain symbols before sums.
            name = f"{1 + isinstance(tree, Reduction)} {plain(tree)} {len(self._symbols)}"
            sign = {"positive": True} if never_negative(tree, self._facts.known) else {"real": True}
            self._trees[name] = tree
            self._symbols[tree] = sympy.Symbol(name, **sign)
        return self._symbols[tree]

    def meaning(self, symbol: Expr) -> Node:
        return self._trees[symbol.name]

    def expression(self, tree: Node) -> Expr:
        parts: dict[str, Expr] = {}

        def outline(node: Node) -> Node:
            if isinstance(node, Number | Constant) or self._is_open(node):
                return map_children(node, outline)
            is_sum = isinstance(node, Reduction) and node.function == "sum" and not node.limits
            part = (
                self._sum(node) if is_sum and depends(node, self._unknowns) else self.symbol(node)
            )
            parts[name := f"part{len(parts)}"] = part
            return Name(name)

        return to_sympy(outline(tree), parts)

    def _is_open(self, node: Node) -> bool:
        if not isinstance(node, Call):
            return False
        power = numeric(node.arguments[1]) if node.function == "^" else None
        if node.function in _ARITHMETIC or (power is not None and power.q == 1):
            return True
        return node.function in _OPEN_TO_SYMPY and depends(node, self._unknowns)

    def _sum(self, tree: Node) -> Expr:
        assert isinstance(tree, Reduction)
        body = self.expression(tree.body)
        varying = [s for s in body.free_symbols if uses_index(self.meaning(s), tree.index)]
        size = self._facts.lengths[indexed_vectors(tree.body, tree.index)[0]]
        total = sympy.Integer(0)
        for term in sympy.Add.make_args(sympy.expand(body)):
            fixed, statistic = sympy.factor_terms(term).as_independent(*varying, as_Add=False)
            summed = size if statistic == 1 else Reduction("sum", tree.index, self.tree(statistic))
            total += fixed * (self.expression(size) if statistic == 1 else self.symbol(summed))
        return total

    def tree(self, expression: Expr) -> Node:
        return tidy(substitute(from_sympy(expression), self._trees))

    def vanishing(self, equation: Node) -> list[Expr]:
        """The factors of an equation's numerator that the unknowns can make zero."""
        top = sympy.together(self.expression(equation)).as_numer_denom()[0]
        bases = (factor.as_base_exp()[0] for factor in sympy.Mul.make_args(sympy.factor(top)))
        return [
            base
            for base in bases
            if self.unknowns_in(base)
            and not (base.is_Symbol and isinstance(self.meaning(base), Name | Entry))
        ]

    def unknowns_in(self, expression: Expr) -> set[str]:
        names = (free_names(self.meaning(symbol)) for symbol in expression.free_symbols)
        return {name for found in names for name in found if name in self._unknowns}

    def neatest(self, expression: Expr) -> Node:
        """The shortest of the usual ways to write an expression."""
        forms = [self._with_means(expression), expression]
        trees = []
        for form in forms:
            top, bottom = sympy.cancel(sympy.together(form)).as_numer_denom()
            sign = -1 if self._tends_negative(bottom) else 1
            top, bottom = sign * top, sign * bottom
            for arrange in (sympy.expand, sympy.factor):
                trees.append(divide(self.tree(arrange(top)), self.tree(arrange(bottom))))
            if not bottom.is_Add:
                trees.append(self.tree(sympy.expand(top / bottom)))
        return min(trees, key=lambda tree: len(plain(tree)))

    def _tends_negative(self, expression: Expr) -> bool:
        """Tried on made-up data, so that a denominator is written the way round that is positive."""
        tree = self.tree(expression)
        vectors = self._facts.lengths
        made_up = {name: (2, 3, 5, 8, 13) if name in vectors else 5 for name in free_names(tree)}
        try:
            return compiled(call("<", tree, ZERO))(made_up) is True
        except GraderError:
            return False

    def _with_means(self, expression: Expr) -> Expr:
        means = {}
        for symbol in expression.free_symbols:
            match self.meaning(symbol):
                case Reduction("sum", index, Entry(name) as entry, None) if isinstance(
                    self._facts.lengths[name], Name
                ):
                    size = self.expression(self._facts.lengths[name])
                    means[symbol] = size * self.symbol(Reduction("mean", index, entry))
        return expression.xreplace(means)


def roots(equation: Node, unknown: Name | Entry, facts: Facts) -> list[Node]:
    """The solutions that have a formula."""
    translation = Translation(facts, [unknown.name])
    symbol = translation.symbol(unknown)
    found: list[Node] = []
    for factor in translation.vanishing(equation):
        hidden = (translation.meaning(other) for other in factor.free_symbols - {symbol})
        if not any(depends(tree, [unknown.name]) for tree in hidden):
            found += _roots_of(factor, symbol, translation)
    return found


def _roots_of(factor: Expr, symbol: Expr, translation: Translation) -> list[Node]:
    neat = translation.neatest
    polynomial = factor.as_poly(symbol)
    if polynomial is None:
        try:
            return [neat(root) for root in sympy.solve(factor, symbol, check=False)]
        except (NotImplementedError, NoValueError):
            return []
    a, *between, c = polynomial.all_coeffs()
    if not between:
        return [neat(-c / a)]
    if between == [0]:
        root = apply("sqrt", neat(-c / a))
        return [root, negate(root)]
    if not any(between):
        return [tidy(Call("^", (neat(-c / a), neat(sympy.Rational(1, len(between) + 1)))))]
    if len(between) > 1:
        return []
    sign = -1 if a.could_extract_minus_sign() else 1
    root = apply("sqrt", _shorter(between[0], a, c, translation))
    lead, below = neat(-sign * between[0]), neat(2 * sign * a)
    return [divide(add(lead, signed), below) for signed in (root, negate(root))]


def _shorter(b: Expr, a: Expr, c: Expr, translation: Translation) -> Node:
    """The discriminant, as the formula gives it or multiplied out."""
    neat = translation.neatest
    square = neat(-b if b.could_extract_minus_sign() else b)
    as_given = add(Call("*", (square, square)), neat(-4 * a * c))
    return min(as_given, neat(b**2 - 4 * a * c), key=lambda tree: len(plain(tree)))


def ratio_roots(likelihood: Node, unknown: Name, facts: Facts) -> list[Node]:
    """Where the likelihood is the same at n as at n - 1."""
    translation = Translation(facts, [unknown.name])
    n = translation.symbol(unknown)
    here = translation.expression(likelihood)
    if any(
        depends(translation.meaning(other), [unknown.name]) for other in here.free_symbols - {n}
    ):
        return []
    ratio = sympy.powsimp(sympy.gammasimp(here / here.subs(n, n - 1)), force=True)
    top = sympy.expand(sympy.together(ratio - 1).as_numer_denom()[0])
    return _roots_of(top, n, translation) if top.has(n) and top.is_polynomial(n) else []
