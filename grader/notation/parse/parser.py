"""Tokens to tree: the one grammar of maths, by recursive descent.

    test      = both (OR both)*
    both      = negation (AND negation)*
    negation  = NOT negation | formula (RELATION formula)*
    formula   = run (SIGN run)*
    run       = factor (JOIN factor)*
    factor    = SIGN factor | PREFIX [LIMITS test COMMA test CLOSE] factor | power
    power     = atom (FACTORIAL | CHOOSE atom | INDEX arguments CLOSE)* [POWER factor]
    atom      = VALUE | [FUNCTION] OPEN [arguments] CLOSE
    arguments = argument (COMMA argument)*
    argument  = KEYWORD test [DOTS test] | test [COLON test]

The scanner has already matched brackets, told opening bars from closing ones, and put a JOIN
between factors that stand side by side. So the next token always decides.
"""

from typing import Any

from grader.notation.edit import call
from grader.notation.functions import COMPARISONS
from grader.notation.parse.calls import Calls
from grader.notation.parse.groups import (
    Argument,
    Keyword,
    collection,
    indexed,
    row,
    split_arguments,
)
from grader.notation.parse.runs import Factor, Prefixed, Run, product, resolve, settle, total
from grader.notation.parse.tokens import END, Token
from grader.notation.problems import NotationError
from grader.notation.tree import Call, Items, Node

_NO_JOIN: Token = ("JOIN", "*", 0)
_LOGICAL = frozenset({"RELATION", "AND", "OR"})
_NO_FORMULA = frozenset({"CLOSE", "KEYWORD"})
_POSTFIX = frozenset({"POWER", "FACTORIAL", "CHOOSE", "INDEX"})


class UnexpectedTokenError(Exception):
    """A token cannot follow those before it. `left` counts it and all after it."""

    def __init__(self, left: int) -> None:
        self.left = left


def parse(tokens: list[Token], calls: Calls) -> Node:
    """The tree of tokens that end with END."""
    parser = _Parser(tokens, calls)
    tree = parser.test()
    parser.expect(END)
    return tree


class _Parser:
    __slots__ = ("calls", "prefixed", "rest")

    def __init__(self, tokens: list[Token], calls: Calls) -> None:
        self.rest = tokens[::-1]
        self.calls = calls
        # A Σ or a bare `ln` depends on what follows it, so from then on runs are settled late.
        self.prefixed = False

    def expect(self, terminal: str) -> Token:
        if self.rest[-1][0] != terminal:
            raise UnexpectedTokenError(len(self.rest))
        return self.rest.pop()

    def test(self) -> Node:
        rest = self.rest
        tree = self.negation() if rest[-1][0] == "NOT" else self.formula()
        if rest[-1][0] in _LOGICAL:
            tree = self.both(self.relations(tree))
            while rest[-1][0] == "OR":
                at = rest.pop()[2]
                tree = Call("or", (tree, self.both(self.negation())), (), at)
        return tree

    def both(self, tree: Node) -> Node:
        while self.rest[-1][0] == "AND":
            at = self.rest.pop()[2]
            tree = Call("and", (tree, self.negation()), (), at)
        return tree

    def negation(self) -> Node:
        if self.rest[-1][0] != "NOT":
            return self.relations(self.formula())
        at = self.rest.pop()[2]
        return Call("not", (self.negation(),), (), at)

    def relations(self, tree: Node) -> Node:
        while self.rest[-1][0] == "RELATION":
            tree = _relation(tree, self.rest.pop(), self.formula())
        return tree

    def formula(self) -> Node:
        rest = self.rest
        # These hold only nodes until `prefixed` is set, which no type can say.
        first: Any = self.factor()
        if rest[-1][0] == "JOIN":
            first = self.run(first)
        later: list[tuple[str, Any]] = []
        while rest[-1][0] == "SIGN":
            sign, factor = rest.pop()[1], self.factor()
            later.append((sign, self.run(factor) if rest[-1][0] == "JOIN" else factor))
        if self.prefixed:
            return settle([("+", first), *later], self.calls)
        return total(first, later) if later else first

    def run(self, first: Any) -> Run:
        rest = self.rest
        tail: list[tuple[Token, Any]] = []
        while rest[-1][0] == "JOIN":
            tail.append((rest.pop(), self.factor()))
        return [(_NO_JOIN, first), *tail] if self.prefixed else product(first, tail)

    def factor(self) -> Factor:
        rest = self.rest
        token = rest.pop()
        if token[0] == "VALUE":
            tree: Node = token[1]
        elif token[0] == "SIGN":
            return _signed(token, self.factor())
        elif token[0] == "PREFIX":
            return self.prefix(token)
        else:
            tree = self.atom(token)
        return self.power(tree) if rest[-1][0] in _POSTFIX else tree

    def prefix(self, token: Token) -> Prefixed:
        self.prefixed = True
        if self.rest[-1][0] != "LIMITS":
            return Prefixed(token, self.factor())
        _, first, _ = self.rest.pop(), self.test(), self.expect("COMMA")
        last, _ = self.test(), self.expect("CLOSE")
        return Prefixed(token, self.factor(), (first, last))

    def power(self, tree: Node) -> Node:
        rest = self.rest
        while rest[-1][0] in _POSTFIX:
            terminal, value, at = rest.pop()
            if terminal == "POWER":
                exponent = self.factor()
                if isinstance(exponent, Prefixed):
                    exponent = resolve(exponent, self.calls, [], [])
                return Call("^", (tree, exponent), (), at)
            if terminal == "FACTORIAL":
                tree = _factorial(tree, at)
            elif terminal == "CHOOSE":
                tree = Call(value, (tree, self.atom(rest.pop())), (), at)
            else:
                tree = indexed(tree, self.arguments(), at, self.calls.spec)
        return tree

    def atom(self, token: Token) -> Node:
        rest, calls = self.rest, self.calls
        terminal, value, at = token
        if terminal == "FUNCTION":
            start = rest.pop()[2]
        elif terminal == "VALUE":
            tree: Node = value
            return tree
        elif terminal != "OPEN":
            raise UnexpectedTokenError(len(rest) + 1)
        # Most brackets hold one formula, and need no list of arguments.
        first = None if rest[-1][0] in _NO_FORMULA else self.test()
        if first and rest[-1][0] == "CLOSE":
            if terminal == "FUNCTION":
                rest.pop()
                return calls.apply(value, [first], (), at)
            if value == "(" or not calls.spec:
                rest.pop()
                return first
        arguments = self.arguments(first) if first or rest[-1][0] != "CLOSE" else self.none()
        if terminal == "FUNCTION":
            return calls.apply(value, *split_arguments(arguments, start), at)
        if not arguments and not calls.spec:
            raise NotationError("These brackets are empty.", "", at)
        return collection(arguments, at) if arguments else Items(())

    def none(self) -> list[Argument]:
        self.rest.pop()
        return []

    def arguments(self, first: Node | None = None) -> list[Argument]:
        """Up to the closing bracket, which is taken too. The first may have been read already."""
        rest = self.rest
        arguments: list[Argument] = []
        while True:
            argument = first or (self.keyword() if rest[-1][0] == "KEYWORD" else self.test())
            terminal, _, at = rest.pop()
            if terminal == "COLON" and not isinstance(argument, tuple):
                argument = row(argument, self.test(), at)
                terminal = rest.pop()[0]
            arguments.append(argument)
            if terminal == "CLOSE":
                return arguments
            if terminal != "COMMA":
                raise UnexpectedTokenError(len(rest) + 1)
            first = None

    def keyword(self) -> Argument:
        name, value = self.rest.pop()[1], self.test()
        if self.rest[-1][0] == "DOTS":
            at = self.rest.pop()[2]
            value = Call("..", (value, self.test()), (), at)
        return Keyword(name, value)


def _relation(left: Node, token: Token, right: Node) -> Node:
    """`a < b < c` is `a < b and b < c`."""
    _, operator, at = token
    last = left.arguments[-1] if isinstance(left, Call) and left.function == "and" else left
    if isinstance(last, Call) and last.function in COMPARISONS:
        return call("and", left, Call(operator, (last.arguments[1], right), (), at))
    return Call(operator, (left, right), (), at)


def _signed(sign: Token, factor: Factor) -> Factor:
    if isinstance(factor, Prefixed):
        return Prefixed(sign, factor)
    return Call("neg", (factor,)) if sign[1] == "-" else factor


def _factorial(operand: Node, at: int) -> Node:
    if isinstance(operand, Call) and operand.function == "factorial" and operand.at == at - 1:
        raise NotationError("'!!' has two readings.", "Write (n!)! if you mean it.", at)
    return Call("factorial", (operand,), (), at)
