"""What each rule of grammar.lark builds."""

from typing import NamedTuple

from grader.notation.calls import Calls
from grader.notation.edit import call
from grader.notation.functions import COMPARISONS
from grader.notation.grammar import Token
from grader.notation.problems import NotationError
from grader.notation.runs import UNSETTLED, Factors, Prefixed, Run, resolve, settle, settle_term
from grader.notation.tree import Call, Entry, Items, Label, Name, Node, Number, Table

_NO_JOIN: Token = ("JOIN", "*", 0)
Factor = Node | Prefixed
Runs = list[tuple[str, Run]]


class Keyword(NamedTuple):
    name: str
    value: Node


class Row(NamedTuple):
    label: str
    value: Node


Argument = Node | Keyword | Row
Arguments = Argument | list[Argument]


class Builder:
    def __init__(self, calls: Calls) -> None:
        self.calls = calls

    def operator(self, left: Node, token: Token, right: Node) -> Node:
        return Call(token[1], (left, right), (), token[2])

    def negation(self, token: Token, operand: Node) -> Node:
        return Call("not", (operand,), (), token[2])

    def relation(self, left: Node, token: Token, right: Node) -> Node:
        last = left.arguments[-1] if isinstance(left, Call) and left.function == "and" else left
        if isinstance(last, Call) and last.function in COMPARISONS:
            return call("and", left, self.operator(last.arguments[1], token, right))
        return self.operator(left, token, right)

    def first_factors(self, first: Factor, join: Token, second: Factor) -> Factors:
        return [(_NO_JOIN, first), (join, second)]

    def next_factor(self, factors: Factors, join: Token, factor: Factor) -> Factors:
        factors.append((join, factor))
        return factors

    def first_terms(self, first: Run, sign: Token, second: Run) -> Runs:
        return [("+", first), (sign[1], second)]

    def next_term(self, runs: Runs, sign: Token, run: Run) -> Runs:
        runs.append((sign[1], run))
        return runs

    def lone_term(self, run: Run) -> Node:
        return settle_term(run, self.calls, []) if isinstance(run, UNSETTLED) else run

    def formula(self, runs: Runs) -> Node:
        return settle(runs, self.calls)

    def signed(self, sign: Token, factor: Factor) -> Factor:
        if isinstance(factor, Prefixed):
            return Prefixed(sign, factor)
        return Call("neg", (factor,)) if sign[1] == "-" else factor

    def prefixed(self, prefix: Token, factor: Factor) -> Factor:
        return Prefixed(prefix, factor)

    def limited(
        self, prefix: Token, _: Token, first: Node, __: Token, last: Node, ___: Token, body: Factor
    ) -> Factor:
        return Prefixed(prefix, body, (first, last))

    def power(self, base: Node, token: Token, exponent: Factor) -> Node:
        return Call("^", (base, resolve(exponent, self.calls, [], [])), (), token[2])

    def factorial(self, operand: Node, token: Token) -> Node:
        match operand:
            case Call("factorial", at=at) if at == token[2] - 1:
                raise NotationError(
                    "'!!' has two readings.", "Write (n!)! if you mean it.", token[2]
                )
        return Call("factorial", (operand,), (), token[2])

    def indexed(self, whole: Node, opener: Token, arguments: Arguments, _: Token) -> Node:
        for position in _plain(arguments, opener):
            match whole, position:
                case Name(name, at), Number(value) if value.q == 1 and not self.calls.spec:
                    whole = Entry(name, int(value.p), at)
                case _:
                    whole = Call("at", (whole, position), (), opener[2])
        return whole

    def empty(self, opener: Token, _: Token) -> Node:
        if not self.calls.spec:
            raise NotationError("These brackets are empty.", "", opener[2])
        return Items(())

    def group(self, opener: Token, arguments: Arguments, _: Token) -> Node:
        is_list = self.calls.spec and opener[1] != "("
        if not isinstance(arguments, (list, tuple)) and not is_list:
            return arguments
        arguments = _listed(arguments)
        if all(isinstance(argument, Row) for argument in arguments):
            return Table(tuple((row.label, row.value) for row in arguments if isinstance(row, Row)))
        positional, keywords = _split(arguments, opener)
        if keywords:
            return Call("for", tuple(positional), tuple(keywords), opener[2])
        return Items(tuple(positional))

    def call(self, function: Token, opener: Token, arguments: Arguments, _: Token) -> Node:
        return self.calls.apply(function[1], *_split(arguments, opener), function[2])

    def empty_call(self, function: Token, opener: Token, closer: Token) -> Node:
        return self.call(function, opener, [], closer)

    def next_argument(self, given: Arguments, _: Token, argument: Argument) -> Arguments:
        return [*_listed(given), argument]

    def keyword(self, name: Token, value: Node) -> Argument:
        return Keyword(name[1], value)

    def keyword_range(self, name: Token, first: Node, dots: Token, last: Node) -> Argument:
        return Keyword(name[1], Call("..", (first, last), (), dots[2]))

    def row(self, label: Node, colon: Token, value: Node) -> Argument:
        if isinstance(label, Number):
            return Row(label.decimal or str(label.value), value)
        if not isinstance(label, Label):
            raise NotationError("A label must be in quotes.", 'Write {"a": 1}.', colon[2])
        return Row(label.text, value)


def _listed(arguments: Arguments) -> list[Argument]:
    return arguments if isinstance(arguments, list) else [arguments]


def _split(arguments: Arguments, opener: Token) -> tuple[list[Node], list[tuple[str, Node]]]:
    positional: list[Node] = []
    keywords: dict[str, Node] = {}
    for argument in _listed(arguments):
        if not isinstance(argument, tuple):
            positional.append(argument)
        elif isinstance(argument, Row):
            raise NotationError("Only some entries here have a label.", "", opener[2])
        elif argument.name in keywords:
            raise NotationError(f"'{argument.name}' is given twice.", "Remove one.", opener[2])
        else:
            keywords[argument.name] = argument.value
    return positional, list(keywords.items())


def _plain(arguments: Arguments, opener: Token) -> list[Node]:
    positional, keywords = _split(arguments, opener)
    if keywords:
        raise NotationError(f"'{keywords[0][0]}=' cannot be read here.", "", opener[2])
    return positional
