"""Trees to SymPy and back for one derivation, and SymPy's work on them within a time limit."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import suppress

import sympy
from sympy.polys.polyerrors import BasePolynomialError

from grader.errors import GraderError
from grader.inference.expectation.observation import vector_of
from grader.inference.expectation.quadrature import float_of
from grader.inference.model.model import Data
from grader.inference.symbolic.algebra import multiply, tidy
from grader.inference.symbolic.facts import Facts
from grader.inference.symbolic.intervals import never_negative
from grader.inference.symbolic.time_limit import OutOfTime, time_limit
from grader.notation.edit import call, number, replace_nodes, substitute
from grader.notation.evaluate.symbolic import Expr, from_sympy, to_sympy
from grader.notation.print.text import plain
from grader.notation.problems import NoValueError
from grader.notation.tree import Call, Entry, Name, Node, Reduction

TIME_LIMIT = 10.0  # seconds of processor time, for one derivation
_STEP_LIMIT = 3.0  # for one integral, or one way to simplify
_SYMPY_FAILURES = (NotImplementedError, BasePolynomialError, NoValueError, ValueError, TypeError)


class NoFormula(Exception):
    """None was found."""


class Algebra:
    """Holds one derivation's symbols and its deadline."""

    def __init__(self, facts: Facts, trial: Data) -> None:
        self._facts, self._trial = facts, trial
        self._symbols: dict[Node, Expr] = {}
        self._trees: dict[str, Node] = {}
        self._deadline = time.thread_time() + TIME_LIMIT

    def symbol(self, tree: Node, positive: bool = False) -> Expr:
        if tree not in self._symbols:
            # SymPy orders by name, and books write the sample's size first and sums last.
            is_size = tree in self._facts.lengths.values()
            name = f"{isinstance(tree, Reduction) + 1 - is_size} {plain(tree)} {len(self._trees)}"
            meant = Name(vector_of(tree.name) or tree.name) if isinstance(tree, Name) else tree
            positive = positive or is_size or never_negative(meant, self._facts.known)
            self._trees[name] = tree
            self._symbols[tree] = sympy.Symbol(name, real=True, positive=positive or None)
        return self._symbols[tree]

    def expression(self, tree: Node, known: Callable[[Node], Expr | None] = lambda _: None) -> Expr:
        """`known` may give the expression for any part of the tree."""
        parts: dict[str, Expr] = {}

        def outline(node: Node) -> Node | None:
            part = known(node)
            if part is None and isinstance(node, Name | Entry | Reduction):
                part = self.symbol(node)
            if part is None and isinstance(node, Call) and node.function in ("at", "len"):
                part = self.symbol(node)
            if part is None:
                return None
            parts[name := f"part{len(parts)}"] = part
            return Name(name)

        try:
            return to_sympy(replace_nodes(tree, outline), parts)
        except _SYMPY_FAILURES as error:
            raise NoFormula from error

    def tree(self, expression: Expr) -> Node:
        gamma = sympy.Symbol("Euler's constant")
        trees = {**self._trees, gamma.name: call("neg", call("digamma", number(1)))}
        if expression.has(sympy.nan, sympy.zoo, sympy.oo, -sympy.oo):
            raise NoFormula
        try:
            return tidy(substitute(from_sympy(expression.subs(sympy.EulerGamma, gamma)), trees))
        except (NoValueError, AttributeError) as error:
            raise NoFormula from error

    def covariates(self, expression: Expr) -> list[str]:
        """The vectors of which the expression holds one observation's entry."""
        held = (tree for tree, symbol in self._symbols.items() if expression.has(symbol))
        return [name for tree in held if isinstance(tree, Name) and (name := vector_of(tree.name))]

    def check_time(self) -> None:
        if time.thread_time() > self._deadline:
            raise NoFormula

    def attempt(self, work: Callable[..., Expr], *arguments: object, **options: object) -> Expr:
        """The work's result, or None if SymPy fails at it or takes too long."""
        left = self._deadline - time.thread_time()
        with suppress(OutOfTime, *_SYMPY_FAILURES), time_limit(min(_STEP_LIMIT, max(left, 0.1))):
            return work(*arguments, **options)
        return None

    def require(self, work: Callable[..., Expr], *arguments: object) -> Expr:
        """As `attempt`, but it raises NoFormula."""
        if (found := self.attempt(work, *arguments)) is None:
            raise NoFormula
        return found

    def neatest(self, expression: Expr) -> Node:
        """The shortest of the usual ways to write it, with a product preferred."""
        forms = [expression]
        if expression.has(sympy.gamma, sympy.polygamma, sympy.factorial):
            forms += filter(_is_found, [self.attempt(_without_gammas, expression)])
        products = [*filter(_is_found, (self.attempt(factored, form) for form in forms))]
        products += filter(_is_found, [self.attempt(_by_powers, form) for form in products])
        forms += filter(_is_found, [self.attempt(sympy.expand, form) for form in products])
        lengths: dict[Node, float] = {}
        for weight, write, each in ((0.75, self._product, products), (1, self.tree, forms)):
            for form in each:
                with suppress(NoFormula):
                    lengths.setdefault(tree := write(form), weight * len(plain(tree)))
        if not lengths:
            raise NoFormula
        return min(lengths, key=lengths.__getitem__)

    def _product(self, expression: Expr) -> Node:
        """With each bracket the way round that is positive: θ(1 − θ), not −θ(θ − 1)."""
        parts = []
        for part in sympy.Mul.make_args(expression):
            base, power = part.as_base_exp()
            if base.is_Add and power.is_Integer and self.is_negative(base):
                parts += [self.tree((-1) ** power), self.tree(sympy.Pow(-base, power))]
            else:
                parts.append(self.tree(part))
        return multiply(*parts)

    def is_negative(self, expression: Expr) -> bool:
        """For the parameters and data of one trial."""
        try:
            return float_of(self.tree(expression), self._trial) < 0
        except (GraderError, NoFormula, KeyError):
            return False


def _is_found(expression: Expr | None) -> bool:
    return expression is not None


def factored(expression: Expr) -> Expr:
    """SymPy's `factor`, which would otherwise split each exp(a + b*x) in two."""
    hidden = {part: sympy.Dummy() for part in expression.atoms(sympy.exp) if part.exp.is_Add}
    plain = expression.xreplace(hidden).replace(sympy.log, lambda z: sympy.log(sympy.together(z)))
    return sympy.factor(plain).xreplace({dummy: part for part, dummy in hidden.items()})


def _without_gammas(expression: Expr) -> Expr:
    return sympy.expand_func(expression.rewrite(sympy.factorial, sympy.gamma))


def _by_powers(expression: Expr) -> Expr:
    return sympy.powsimp(sympy.factor(sympy.expand(expression)))


def separated(expression: Expr, symbols: Sequence[Expr]) -> dict[Expr, Expr]:
    """The expression as a sum: each factor that holds the symbols, with its coefficient."""
    hidden = {
        part: sympy.Dummy(positive=part.is_positive)
        for part in expression.atoms(sympy.Pow)
        if part.base.is_Add and not (part.exp.is_Integer and part.exp > 0)
    }
    opened = sympy.expand(expression.xreplace(hidden), force=True)
    shown = {dummy: sympy.factor_terms(part) for part, dummy in hidden.items()}
    found: dict[Expr, Expr] = {}
    for term in sympy.Add.make_args(opened):
        whole = sympy.expand_power_base(term.xreplace(shown), force=True, deep=False)
        coefficient, varying = whole.as_independent(*symbols, as_Add=False)
        varying = sympy.powsimp(varying, combine="exp")
        found[varying] = found.get(varying, 0) + coefficient
    return {varying: weight for varying, weight in found.items() if weight != 0}
