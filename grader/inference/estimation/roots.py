"""Solving one likelihood equation with SymPy, in terms of sufficient statistics.

SymPy cannot solve under a sum. So each sum is expanded, and whatever part of it holds only data,
such as `sum(x_i*y_i)`, becomes a symbol.
"""

from collections.abc import Collection

import sympy

from grader.errors import GraderError
from grader.inference.model.model import compiled
from grader.inference.symbolic.algebra import (
    ONE,
    ZERO,
    add,
    apply,
    depends,
    divide,
    factors,
    negate,
    terms,
    tidy,
)
from grader.inference.symbolic.facts import Facts
from grader.inference.symbolic.intervals import interval, never_negative
from grader.notation.edit import (
    call,
    free_names,
    indexed_vectors,
    map_children,
    numeric,
    substitute,
    uses_index,
)
from grader.notation.evaluate.symbolic import Expr, from_sympy, to_sympy
from grader.notation.functions import RATIONAL_OPERATORS
from grader.notation.print.text import plain
from grader.notation.problems import NoValueError
from grader.notation.tree import Call, Constant, Entry, Name, Node, Number, Reduction
from grader.notation.values import Value

# SymPy stores every coefficient of a polynomial, so a huge power would fill the memory.
_LARGEST_POWER_BITS = 8
_OPEN_TO_SYMPY = ("^", "sqrt", "exp", "ln", "binomial", "factorial", "gamma")


def shortest(*trees: Node) -> Node:
    return min(trees, key=lambda tree: len(plain(tree)))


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
            match node:
                case Reduction("mean", index, Entry(name) as entry, None):
                    node = divide(Reduction("sum", index, entry), self._facts.lengths[name])
            if isinstance(node, Number | Constant) or self._is_open(node):
                return map_children(node, outline)
            is_open_sum = isinstance(node, Reduction) and self._is_open_sum(node)
            part = self._sum(node) if is_open_sum else self.symbol(node)
            parts[name := f"part{len(parts)}"] = part
            return Name(name)

        return to_sympy(outline(tree), parts)

    def _is_open(self, node: Node) -> bool:
        if not isinstance(node, Call):
            return False
        power = numeric(node.arguments[1]) if node.function == "^" else None
        if power is not None and power.height_bits() > _LARGEST_POWER_BITS:
            return False
        if node.function in RATIONAL_OPERATORS or (power is not None and power.q == 1):
            return True
        return node.function in _OPEN_TO_SYMPY and depends(node, self._unknowns)

    def _is_open_sum(self, node: Reduction) -> bool:
        has_bracket = any(e == ONE and len(terms(base)) > 1 for base, e in factors(node.body)[1])
        return (
            node.function == "sum"
            and not node.limits
            and (has_bracket or depends(node, self._unknowns))
        )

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
            and base.is_zero is not False
            and not (base.is_Symbol and isinstance(self.meaning(base), Name | Entry))
        ]

    def unknowns_in(self, expression: Expr) -> set[str]:
        names = (free_names(self.meaning(symbol)) for symbol in expression.free_symbols)
        return {name for found in names for name in found if name in self._unknowns}

    def neatest(self, expression: Expr) -> Node:
        """The shortest of the usual ways to write an expression."""
        top, bottom = self._in_means(sympy.cancel(sympy.together(expression))).as_numer_denom()
        if self._tends_negative(bottom):
            top, bottom = -top, -bottom
        arrangements = (sympy.expand, sympy.factor)
        trees = [
            divide(self.tree(arrange(top)), self.tree(arrange(bottom))) for arrange in arrangements
        ]
        if not bottom.is_Add:
            trees.append(self.tree(sympy.expand(top / bottom)))
        return shortest(*trees)

    def _tends_negative(self, expression: Expr) -> bool:
        """Whether a denominator is negative: surely, or else for some made-up data."""
        tree = self.tree(expression)
        if never_negative(tree, self._facts.known) or never_negative(
            add(negate(tree)), self._facts.known
        ):
            return not never_negative(tree, self._facts.known)
        made_up: dict[str, Value] = {}
        for name in free_names(tree):
            is_share = interval(Name(name), self._facts.known)[1] <= 1
            values = (0, 1, 0, 0, 1) if is_share else (5, 2, 3, 8, 13)
            made_up[name] = values if name in self._facts.lengths else values[0]
        try:
            return compiled(call("<", tree, ZERO))(made_up) is True
        except GraderError:
            return False

    def _in_means(self, expression: Expr) -> Expr:
        """With mean(x) for sum(x_i)/N, if that does away with N."""
        means, sizes = {}, set()
        for symbol in expression.free_symbols:
            match self.meaning(symbol):
                case Reduction("sum", index, Entry(name) as entry, None) if isinstance(
                    self._facts.lengths[name], Name
                ):
                    size = self.expression(self._facts.lengths[name])
                    sizes.add(size)
                    means[symbol] = size * self.symbol(Reduction("mean", index, entry))
        if sizes.isdisjoint(expression.free_symbols):
            return expression
        averaged = sympy.cancel(expression.xreplace(means))
        return averaged if sizes.isdisjoint(averaged.free_symbols) else expression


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
        if _is_transcendental(factor, symbol):
            return []
        try:
            return [
                _neat_root(root, translation) for root in sympy.solve(factor, symbol, check=False)
            ]
        except (NotImplementedError, NoValueError):
            return []
    a, *between, c = polynomial.all_coeffs()
    if not between:
        return [neat(-c / a)]
    if between == [0]:
        root = apply("sqrt", neat(-c / a))
        return [root] if symbol.is_positive else [root, negate(root)]
    if not any(between):
        return [tidy(Call("^", (neat(-c / a), neat(sympy.Rational(1, len(between) + 1)))))]
    if len(between) > 1:
        return []
    sign = -1 if a.could_extract_minus_sign() else 1
    root = apply("sqrt", _shorter(between[0], a, c, translation))
    lead, below = neat(-sign * between[0]), neat(2 * sign * a)
    return [divide(add(lead, signed), below) for signed in (root, negate(root))]


def _is_transcendental(factor: Expr, symbol: Expr) -> bool:
    """Whether the symbol stands both inside and outside a logarithm or an exponent, as in x + ln x.

    At best the root is Lambert's function, which the notation lacks, and SymPy takes seconds on it.
    """
    powers = (power for power in factor.atoms(sympy.Pow) if power.exp.has(symbol))
    inside = {x for x in (*factor.atoms(sympy.log, sympy.exp), *powers) if x.has(symbol)}
    return bool(inside) and bool(factor.xreplace({x: sympy.Dummy() for x in inside}).has(symbol))


def _neat_root(root: Expr, translation: Translation) -> Node:
    if isinstance(root, sympy.log):
        return apply("ln", translation.neatest(root.args[0]))
    return shortest(translation.tree(sympy.powsimp(root, force=True)), translation.neatest(root))


def _shorter(b: Expr, a: Expr, c: Expr, translation: Translation) -> Node:
    """The discriminant, as the formula gives it or multiplied out."""
    neat = translation.neatest
    square = neat(-b if b.could_extract_minus_sign() else b)
    as_given = add(Call("*", (square, square)), neat(-4 * a * c))
    return shortest(as_given, neat(b**2 - 4 * a * c))


def ratio_roots(likelihood: Node, unknown: Name | Entry, facts: Facts) -> list[Node]:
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
