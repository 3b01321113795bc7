"""Tokens to tree: the one grammar of maths, by recursive descent.

    test      = both (OR both)*
    both      = negation (AND negation)*
    negation  = NOT negation | formula (RELATION formula)*
    formula   = run (SIGN run)*
    run       = factor (JOIN factor)*
    factor    = SIGN factor | PREFIX [LIMITS test COMMA test CLOSE] factor | power
    power     = atom postfix* [POWER factor]
    postfix   = FACTORIAL | CHOOSE atom | INDEX arguments CLOSE | METHOD [arguments] CLOSE
    atom      = VALUE | [FUNCTION] OPEN [arguments] CLOSE
    arguments = argument (COMMA argument)*
    argument  = KEYWORD test [DOTS test] | test [COLON test | DOTS test]

The scanner has already matched brackets, told opening bars from closing ones, and put a JOIN
between factors that stand side by side. So the next token always decides.
"""

from typing import NamedTuple, TypeGuard

from grader.notation.edit import call, free_indices, unsigned
from grader.notation.functions import BIG_OPERATORS, COMPARISONS, REDUCTIONS
from grader.notation.parse.ambiguity import choose, chosen
from grader.notation.parse.answer_calls import whole_numbers
from grader.notation.parse.calls import Calls
from grader.notation.parse.runs import TIMES, Factor, Factors, Prefixed, resolve, tree_of_runs
from grader.notation.parse.tokens import END, ENDS_OPERAND, Gap, Prefix, Token
from grader.notation.print.text import plain
from grader.notation.problems import NotationError
from grader.notation.tree import Call, Entry, Items, Label, Name, Node, Number, Reduction, Table

_OVER = ("over", 0)  # One choice serves every `over` in an answer.


class _Keyword(NamedTuple):
    name: str
    value: Node


class _LabelledValue(NamedTuple):
    label: str
    value: Node


_Argument = Node | _Keyword | _LabelledValue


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
    def __init__(self, tokens: list[Token], calls: Calls) -> None:
        self.rest = tokens[::-1]
        self.calls = calls
        self._terms = 0  # of the formula that was last read
        self._has_times = False  # in the run that was last read
        self._open_sums: dict[int, Reduction] = {}  # each `sum(…)` that may be a Σ, by its offset
        self._spoken_powers: set[int] = set()  # the offset of each `squared`

    def take(self, *terminals: str) -> Token | None:
        """The next token, if it is one of these."""
        return self.rest.pop() if self.rest[-1][0] in terminals else None

    def expect(self, *terminals: str) -> Token:
        if token := self.take(*terminals):
            return token
        raise UnexpectedTokenError(len(self.rest))

    def test(self) -> Node:
        tree = self.both()
        while token := self.take("OR"):
            tree = Call("or", (tree, self.both()), (), token[2])
        return tree

    def both(self) -> Node:
        tree = self.negation()
        while token := self.take("AND"):
            tree = Call("and", (tree, self.negation()), (), token[2])
        return tree

    def negation(self) -> Node:
        if token := self.take("NOT"):
            return Call("not", (self.negation(),), (), token[2])
        tree = self.formula()
        while token := self.take("RELATION"):
            terms, right = self._terms, self.formula()
            tree = _relation(tree, token, right)
            if token[1] == "over" and (max(terms, self._terms) > 1 or self._has_times):
                choose(_OVER, [plain(tree), "what it would with / for 'over'"])
        return tree

    def formula(self) -> Node:
        runs = [("+", self.run())]
        while sign := self.take("SIGN"):
            runs.append((sign[1], self.run()))
        self._terms = len(runs)
        return tree_of_runs(runs, self.calls)

    def run(self) -> Factors:
        factors = [(TIMES, self.factor())]
        while join := self.take("JOIN") or self._over_as_slash():
            factors.append((join, self.factor()))
            if self._open_sums:
                self._require_closed_before(_innermost(factors[-2][1]), *factors[-1])
        self._has_times = any(join[1] in ("*", Gap.CLEAR) for join, _ in factors[1:])
        return factors

    def _over_as_slash(self) -> Token | None:
        """`1 over N times S` may be said of 1/(N*S), or of 1/N*S."""
        if self.rest[-1][:2] == ("RELATION", "over") and chosen(_OVER):
            return "JOIN", "/", self.rest.pop()[2]
        return None

    def _is_open_sum(self, tree: Node) -> TypeGuard[Reduction]:
        return isinstance(tree, Reduction) and self._open_sums.get(tree.at) is tree

    def _require_closed_before(self, tree: Node, join: Token, factor: Factor) -> None:
        """In `sum(x_i - a)(y_i - b)` the brackets may be the first factor's, as after a Σ."""
        following = _innermost(factor)
        if not self._is_open_sum(tree) or tree.index not in free_indices(following):
            return
        if isinstance(join[1], Gap) or (join[1] != "/" and not isinstance(tree.body, Entry)):
            self._choose_reach(tree, "*", following)

    def _choose_reach(self, tree: Reduction, operator: str, operand: Node) -> None:
        inside = Reduction(tree.function, tree.index, call(operator, tree.body, operand))
        choose(("sum", tree.at), [plain(inside), plain(call(operator, tree, operand))])

    def factor(self) -> Factor:
        terminal, function, at = self.rest[-1]
        if terminal == "FUNCTION" and chosen(("sum", at)) == 0 and function in BIG_OPERATORS:
            self.rest[-1] = ("PREFIX", Prefix(function, sign=True), at)
        if not (token := self.take("SIGN", "PREFIX")):
            return self.power()
        if token[0] == "SIGN":
            return _signed(token, self.factor())
        if token[1].spoken:
            return self._spoken(token)
        if not self.take("LIMITS"):
            return Prefixed(token, self.factor())
        first, _, last, _ = self.test(), self.expect("COMMA"), self.test(), self.expect("CLOSE")
        return Prefixed(token, self.factor(), (first, last))

    def _spoken(self, token: Token) -> Factor:
        """`the mean of (a - b)^2` and `half of a + b` each have two readings."""
        _, prefix, at = token
        place, is_bracketed = ("spoken", at), self.rest[-1][0] == "OPEN"
        if prefix.function not in REDUCTIONS:
            if is_bracketed or chosen(place) == 1 or not self._has_more_terms():
                return Prefixed(token, self.factor())
            whole = self.negation()
            choose(place, [f"all of {plain(whole)}", "only its start"], subject="What follows")
            return Prefixed(token, whole)
        operand = self.factor()
        if not (isinstance(operand, Call) and operand.function == "^") or prefix.function == "sum":
            return Prefixed(token, operand)
        base, exponent = operand.arguments
        if free_indices(exponent) or not (is_bracketed or operand.at in self._spoken_powers):
            return Prefixed(token, operand)
        inside = self.calls.reduction(prefix.function, operand, at)
        outside = call("^", self.calls.reduction(prefix.function, base, at), exponent)
        return (
            outside if choose(place, [plain(inside), plain(outside)]) else Prefixed(token, operand)
        )

    def _has_more_terms(self) -> bool:
        """Whether a term or an `over` follows in these brackets; or after a minus, a factor."""
        depth, last, is_negative = 0, "", self.rest[-1][0] == "SIGN"
        for terminal, value, _ in reversed(self.rest):
            depth += (terminal in ("OPEN", "INDEX", "LIMITS", "METHOD")) - (terminal == "CLOSE")
            if depth < 0 or (not depth and terminal in ("COMMA", "RELATION")):
                return bool(value == "over")
            goes_on = terminal == "SIGN" or (is_negative and terminal == "JOIN")
            if not depth and goes_on and last in ENDS_OPERAND:
                return True
            last = terminal
        return False

    def power(self) -> Node:
        tree = self.atom()
        while token := self.take("POWER", "FACTORIAL", "CHOOSE", "INDEX", "METHOD"):
            terminal, value, at = token
            if terminal == "POWER":
                if value in ("squared", "cubed"):
                    self._spoken_powers.add(at)
                exponent = resolve(self.factor(), self.calls, [], [])
                if self._is_open_sum(tree) and _may_be_raised(tree, exponent):
                    self._choose_reach(tree, "^", exponent)
                return Call("^", (tree, exponent), (), at)
            if terminal == "FACTORIAL":
                tree = _factorial(tree, at)
            elif terminal == "CHOOSE":
                tree = Call(value, (tree, self.atom()), (), at)
            elif terminal == "METHOD":
                given, named = _split_arguments([] if self.take("CLOSE") else self.arguments(), at)
                tree = self.calls.apply(value, [tree, *given], named, at)
            else:
                tree = _indexed(tree, self.arguments(), at, self.calls.spec)
        return tree

    def atom(self) -> Node:
        terminal, value, at = self.expect("VALUE", "FUNCTION", "OPEN")
        if terminal == "VALUE":
            tree: Node = value
            return tree
        start = self.expect("OPEN")[2] if terminal == "FUNCTION" else at
        arguments = [] if self.take("CLOSE") else self.arguments()
        if terminal == "FUNCTION":
            tree = self.calls.apply(
                value.removeprefix("."), *_split_arguments(arguments, start), at
            )
            is_bare = value in BIG_OPERATORS and len(arguments) == 1 and not self.calls.spec
            if is_bare and isinstance(tree, Reduction):
                self._open_sums[at] = tree
            return tree
        if not arguments and not self.calls.spec:
            raise NotationError("These brackets are empty.", "", at)
        # In a spec, square and curly brackets make a list even of one entry.
        groups = value == "(" or not self.calls.spec
        if groups and len(arguments) == 1 and not isinstance(arguments[0], tuple):
            if isinstance(arguments[0], Reduction):
                self._open_sums.pop(arguments[0].at, None)
            return arguments[0]
        return _collection(arguments, at) if arguments else Items(())

    def arguments(self) -> list[_Argument]:
        """Up to the closing bracket, which is taken too."""
        arguments = [self.argument()]
        while self.expect("COMMA", "CLOSE")[0] == "COMMA":
            arguments.append(self.argument())
        return arguments

    def argument(self) -> _Argument:
        keyword, value = self.take("KEYWORD"), self.test()
        if keyword:
            dots = self.take("DOTS")
            return _Keyword(
                keyword[1], Call("..", (value, self.test()), (), dots[2]) if dots else value
            )
        if not self.calls.spec and (dots := self.take("DOTS")):
            return whole_numbers(value, self.test(), dots[2])
        colon = self.take("COLON")
        return _labelled(value, self.test(), colon[2]) if colon else value


def _innermost(factor: Factor) -> Node:
    """A factor without its signs and prefixes."""
    while isinstance(factor, Prefixed):
        factor = factor.operand
    return unsigned(factor)


def _may_be_raised(tree: Reduction, exponent: Node) -> bool:
    """Whether the brackets of `sum(…)^2` may be there for the power's sake."""
    if tree.index in free_indices(exponent):
        return True
    needs_none = isinstance(tree.body, Entry) or getattr(tree.body, "function", "") == "^"
    return tree.function == "sum" and not needs_none


def _relation(left: Node, token: Token, right: Node) -> Node:
    """`a < b < c` is `a < b and b < c`."""
    _, operator, at = token
    if operator == "over":
        return Call("/", (left, right), (), at)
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


def _labelled(label: Node, value: Node, at: int) -> _LabelledValue:
    if isinstance(label, Number):
        return _LabelledValue(label.decimal or str(label.value), value)
    if not isinstance(label, Label):
        raise NotationError("A label must be in quotes.", 'Write {"a": 1}.', at)
    return _LabelledValue(label.text, value)


def _collection(arguments: list[_Argument], at: int) -> Node:
    if all(isinstance(argument, _LabelledValue) for argument in arguments):
        return Table(
            tuple((row.label, row.value) for row in arguments if isinstance(row, _LabelledValue))
        )
    positional, keywords = _split_arguments(arguments, at)
    if keywords:
        return Call("for", tuple(positional), tuple(keywords), at)
    return Items(tuple(positional))


def _indexed(whole: Node, arguments: list[_Argument], at: int, spec: bool) -> Node:
    positions, keywords = _split_arguments(arguments, at)
    if keywords:
        raise NotationError(f"'{keywords[0][0]}=' cannot be read here.", "", at)
    for position in positions:
        match whole, position:
            case Name(name, start), Number(value) if value.q == 1 and not spec:
                whole = Entry(name, int(value.p), start)
            case Items(items), Number(value) if (
                not spec and len(positions) == 2 and value in range(len(items))
            ):
                whole = items[int(value)]  # as in NumPy's `cov(x, y)[0, 1]`
            case Items(items), Number(value) if not spec and value in range(len(items) + 1):
                # R counts from 1, and Python from 0.
                found = items[max(int(value) - 1, 0) : int(value) + 1]
                shown = list(map(plain, found))
                whole = found[choose(("position", at), shown) if len(found) > 1 else 0]
            case _:
                whole = Call("at", (whole, position), (), at)
    return whole


def _split_arguments(
    arguments: list[_Argument], at: int
) -> tuple[list[Node], list[tuple[str, Node]]]:
    positional: list[Node] = []
    keywords: list[tuple[str, Node]] = []
    named: set[str] = set()
    for argument in arguments:
        if not isinstance(argument, tuple):
            positional.append(argument)
        elif isinstance(argument, _LabelledValue):
            raise NotationError("Only some entries here have a label.", "", at)
        elif argument.name in named:
            raise NotationError(f"'{argument.name}' is given twice.", "Remove one.", at)
        else:
            named.add(argument.name)
            keywords.append((argument.name, argument.value))
    return positional, keywords
