"""Turn flat runs of terms and factors into trees.

This is where a Σ gets its reach, and where a product without `*` is found to be ambiguous.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from grader.notation.edit import call, nodes, unsigned, uses_index
from grader.notation.functions import BIG_OPERATORS, LOGARITHMS, REDUCTIONS, TRIGONOMETRIC
from grader.notation.parse.ambiguity import choose
from grader.notation.parse.answer_calls import ELLIPSIS, joined
from grader.notation.parse.tokens import Gap, Prefix, Slash, Token
from grader.notation.print.text import plain, plain_factor
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Call, Node, Number, Reduction

if TYPE_CHECKING:
    from grader.notation.parse.calls import Calls

# Longer runs are built flat, to keep trees shallow.
_LONGEST_NESTED = 24
_MOST_EXTENTS = 4  # how many of the factors after a divisor, exponent or function it may take in
TIMES: Token = ("JOIN", "*", 0)


class Prefixed(NamedTuple):
    """A factor under a sign, a bare function or a Σ, any of which may depend on what follows."""

    token: Token
    operand: Node | Prefixed
    limits: tuple[Node, Node] | None = None


Factor: TypeAlias = Node | Prefixed
# Each factor with the token that joins it to the one before; each term with its sign.
Factors: TypeAlias = list[tuple[Token, Factor]]
Tail: TypeAlias = list[tuple[Token, Node]]
Terms: TypeAlias = list[tuple[str, Node]]


def tree_of_runs(runs: list[tuple[str, Factors]], calls: Calls) -> Node:
    """Work from the right, so that an inner Σ has bound its index before an outer one looks."""
    terms: Terms = []
    for sign, run in reversed(runs):
        term = _term(run, calls, terms)
        terms.insert(0, (sign, term))
    return _total(terms[0][1], terms[1:], calls)


def _term(run: Factors, calls: Calls, later: Terms) -> Node:
    tail: Tail = []
    for join, factor in reversed(run):
        resolved = resolve(factor, calls, tail, later, divisor=join[1] == "/")
        tail.insert(0, (join, resolved))
    return _product(tail[0][1], tail[1:], calls)


def resolve(
    factor: Node | Prefixed, calls: Calls, tail: Tail, terms: Terms, divisor: bool = False
) -> Node:
    """Apply a factor's prefixes. A Σ removes what it reaches from `tail` and `terms`."""
    if not isinstance(factor, Prefixed):
        return factor
    operand = resolve(factor.operand, calls, tail, terms, divisor)
    terminal, prefix, at = factor.token
    if terminal == "SIGN":
        return call("neg", operand) if prefix == "-" else operand
    if not prefix.function:  # It only marks the start of what follows `half of` or `to the`.
        return operand
    if prefix.function in REDUCTIONS:
        body = _reach(prefix, operand, calls, tail, terms, divisor)
        return calls.reduction(prefix.function, body, at, prefix.over, factor.limits)

    def applied(argument: Node) -> Node:
        tree = calls.apply(prefix.function, [argument], [], at)
        return call("^", tree, prefix.power) if prefix.power else tree

    if tail and isinstance(tail[0][0][1], Gap) and not _are_both_trigonometric(prefix, tail[0][1]):
        shown = applied(call("*", operand, tail[0][1])), call("*", applied(operand), tail[0][1])
        operand = _extended(operand, tail, calls, "function", tuple(map(plain, shown)))
    if tail and not calls.spec and _may_divide_argument(prefix.function, operand, *tail[0]):
        (_, _, slash), below = tail[0]
        shown = applied(call("/", operand, below)), call("/", applied(operand), below)
        if choose(("slash", slash), tuple(map(plain, shown))) == 0:
            operand = call("/", operand, tail.pop(0)[1])
    return applied(operand)


def _are_both_trigonometric(prefix: Prefix, following: Node) -> bool:
    """By custom `sin z cos z` is a product of the two."""
    while isinstance(following, Call) and following.function == "^":
        following = following.arguments[0]
    return {prefix.function, getattr(following, "function", "")} <= {*TRIGONOMETRIC}


def _may_divide_argument(function: str, operand: Node, join: Token, below: Node) -> bool:
    """`ln p/2` has two readings. Custom settles `ln p / 2`, `ln 8/ln 2` and `√3/2`."""
    if join[1] != "/" or join[1] is Slash.SPACED:
        return False
    if function == "sqrt" and isinstance(operand, Number):
        return False
    return not (isinstance(below, Call) and below.function in (function, *LOGARITHMS))


def _extended(start: Node, tail: Tail, calls: Calls, rule: str, shown: tuple[str, ...]) -> Node:
    """`start`, times as many of the factors that stand beside it as this reading takes in."""
    beside = 1
    while beside < len(tail) and tail[beside][0][1] in (Gap.PLAIN, Gap.IN_EXPONENT):
        beside += 1
    extents = sorted({*range(min(beside, _MOST_EXTENTS)), beside}, reverse=True)
    taken = extents[choose((rule, tail[0][0][2]), shown, len(extents))]
    inside = [(TIMES, tail[0][1]), *tail[1:taken]] if taken else []
    del tail[:taken]
    if taken < beside:
        tail[0] = (TIMES, tail[0][1])
    return _product(start, inside, calls)


def _reach(
    prefix: Prefix, first: Node, calls: Calls, tail: Tail, terms: Terms, divisor: bool
) -> Node:
    factors = [first, *(factor for _, factor in tail)]
    index = prefix.over or calls.likely_index(call("*", *factors))
    held = max((n for n, (_, term) in enumerate(terms, 1) if uses_index(term, index)), default=0)
    taken = len(tail)
    if not held:
        indexed = (n for n, factor in enumerate(factors) if calls.varies(factor, index))
        taken = max(indexed, default=0)
        closed = divisor or prefix.function not in BIG_OPERATORS
        while taken < len(tail) and not _ends_reach(*tail[taken], index, closed):
            taken += 1
    body = _total(_product(first, tail[:taken], calls), terms[:held], calls)
    del tail[:taken], terms[:held]
    return body


def _ends_reach(join: Token, factor: Node, index: str, closed: bool) -> bool:
    """Whether a factor without the index, at the end of a term, lies outside the Σ."""
    if closed and join[1] is not Gap.PLAIN:
        return True
    sums = (node for node in nodes(factor) if isinstance(node, Reduction))
    return any(node.index == index and node.function in BIG_OPERATORS for node in sums)


def _product(first: Node, tail: Tail, calls: Calls) -> Node:
    if not tail:
        return first
    run = [(TIMES, first), *tail]
    if any(join[1] not in ("*", "/") or _is_transposed(factor) for join, factor in run):
        for bind in (_exponent, _inner_product, _divisor):
            run = _grouped(run, bind, calls)
    factors = [run[0][1]]
    divisors: list[Node] = []
    for (_, join, at), factor in run[1:]:
        if join != "/":
            factors.append(factor)
        elif isinstance(factor, Number) and (factor.decimal or "").endswith("%"):
            raise NotationError("A '%' after a divisor has two readings.", "", at, Reason.AMBIGUOUS)
        elif len(tail) > _LONGEST_NESTED:
            divisors.append(factor)
        else:
            factors = [Call("/", (_series("*", factors, calls), factor), (), at)]
    top = _series("*", factors, calls)
    return call("/", top, joined("*", divisors)) if divisors else top


def _grouped(run: Tail, bind: Callable[[Tail, Tail, Calls], None], calls: Calls) -> Tail:
    """The run, after `bind` has let each factor take in any of those that follow it."""
    done: Tail = []
    while run:
        done.append(run.pop(0))
        if run:
            bind(done, run, calls)
    return done


def _exponent(done: Tail, rest: Tail, calls: Calls) -> None:
    def longer(tree: Node) -> Node:
        if not isinstance(tree, Call):
            return tree
        *others, last = tree.arguments
        if tree.function == "^":
            inside = call("^", *others, call("*", last, rest[0][1]))
            shown = plain(inside), plain(call("*", tree, rest[0][1]))
            last = _extended(last, rest, calls, "exponent", shown)
        else:
            last = longer(last)
        return Call(tree.function, (*others, last), tree.keywords, tree.at)

    if rest[0][0][1] is Gap.IN_EXPONENT:
        join, factor = done[-1]
        if not any(isinstance(x, Call) and x.function == "^" for x in _last_operands(factor)):
            cause = "It is not clear where this exponent ends."
            raise NotationError(cause, "Put it in brackets.", rest[0][0][2], Reason.AMBIGUOUS)
        done[-1] = (join, longer(factor))


def _last_operands(tree: Node) -> list[Node]:
    found = [tree]
    while isinstance(tree, Call) and tree.arguments:
        found.append(tree := tree.arguments[-1])
    return found


def _inner_product(done: Tail, rest: Tail, calls: Calls) -> None:
    """`x'y/x'x` is a ratio of two, so these bind before a divisor does."""
    while rest:
        (join, left), ((_, operator, at), right) = done[-1], rest[0]
        is_dot = operator == "·" and calls.is_vector(left) and calls.is_vector(right)
        if operator == "@" or (operator != "/" and _is_transposed(left) and calls.is_vector(right)):
            while join[1] != "/" and len(done) > 1 and calls.is_vector(done[-2][1]):
                if done[-2][0][1] == "/":
                    break
                done.pop()
                join, left = done[-1][0], call("*", done[-1][1], left)
            done[-1] = (join, calls.apply("matmul", [left, right], (), at))
        elif is_dot:
            done[-1] = (join, Call("·", (left, right), (), at))
        else:
            return
        rest.pop(0)


def _is_transposed(tree: Node) -> bool:
    tree = unsigned(tree)
    return isinstance(tree, Call) and tree.function == "'"


def _divisor(done: Tail, rest: Tail, calls: Calls) -> None:
    join, divisor = done[-1]
    if join[1] == "/" and rest[0][0][1] is Gap.PLAIN:
        top, factor = done[-2][1], rest[0][1]
        below = plain(call("/", top, call("*", divisor, factor)))
        beside = f"({plain(call('/', top, divisor))})*{plain_factor(factor)}"
        done[-1] = (join, _extended(divisor, rest, calls, "divisor", (below, beside)))


def _total(first: Node, terms: Terms, calls: Calls) -> Node:
    added = [first]
    for sign, term in terms:
        if sign == "+" and isinstance(term, Call) and term.function == "neg":
            sign, term = "-", term.arguments[0]
        if sign == "+":
            added.append(term)
        elif len(terms) > _LONGEST_NESTED:
            added.append(call("neg", term))
        else:
            added = [Call("-", (_series("+", added, calls), term))]
    return _series("+", added, calls)


def _series(operator: str, parts: list[Node], calls: Calls) -> Node:
    if len(parts) > 1 and any(part is ELLIPSIS for part in parts):
        parts = calls.series("sum" if operator == "+" else "prod", parts, 0)
    return joined(operator, parts)
