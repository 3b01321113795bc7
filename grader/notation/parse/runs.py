"""Turn flat runs of terms and factors into trees.

This is where a Σ gets its reach, and where a product without `*` is found to be ambiguous.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from grader.notation.edit import call, nodes, uses_index
from grader.notation.functions import BIG_OPERATORS, REDUCTIONS
from grader.notation.parse.tokens import Gap, Prefix, Token
from grader.notation.print.text import plain, plain_factor
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Call, Node, Number, Reduction

if TYPE_CHECKING:
    from grader.notation.parse.calls import Calls

# Longer runs are built flat, to keep trees shallow.
_LONGEST_NESTED = 24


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


def settle(runs: list[tuple[str, Factors]], calls: Calls) -> Node:
    """Work from the right, so that an inner Σ has bound its index before an outer one looks."""
    terms: Terms = []
    for sign, run in reversed(runs):
        term = _settle_term(run, calls, terms)
        terms.insert(0, (sign, term))
    return _total(terms[0][1], terms[1:])


def _settle_term(run: Factors, calls: Calls, later: Terms) -> Node:
    tail: Tail = []
    for join, factor in reversed(run):
        resolved = resolve(factor, calls, tail, later, divisor=join[1] == "/")
        tail.insert(0, (join, resolved))
    return _product(tail[0][1], tail[1:])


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
    if prefix.function in REDUCTIONS:
        body = _reach(prefix, operand, calls, tail, terms, divisor)
        return calls.reduction(prefix.function, body, at, prefix.over, factor.limits)
    applied = calls.apply(prefix.function, [operand], [], at)
    if tail and isinstance(tail[0][0][1], Gap):
        join, following = tail[0]
        inside = calls.apply(prefix.function, [call("*", operand, following)], [], at)
        raise _ambiguous(inside, call("*", applied, following), join[2])
    return call("^", applied, prefix.power) if prefix.power else applied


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
    body = _total(_product(first, tail[:taken]), terms[:held])
    del tail[:taken], terms[:held]
    return body


def _ends_reach(join: Token, factor: Node, index: str, closed: bool) -> bool:
    """Whether a factor without the index, at the end of a term, lies outside the Σ."""
    if closed and join[1] is not Gap.PLAIN:
        return True
    sums = (node for node in nodes(factor) if isinstance(node, Reduction))
    return any(node.index == index and node.function in BIG_OPERATORS for node in sums)


def _product(first: Node, tail: Tail) -> Node:
    factors = [first]
    divisors: list[Node] = []
    last = first
    divided = False
    for (_, join, at), factor in tail:
        if type(join) is Gap:
            if join is Gap.IN_EXPONENT:
                raise _ambiguous_exponent(last, factor, at)
            if divided and join is Gap.PLAIN:
                raise _ambiguous_divisor(factors[-1], last, factor, at)
        divided = join == "/"
        if not divided:
            factors.append(factor)
        elif isinstance(factor, Number) and (factor.decimal or "").endswith("%"):
            raise NotationError("A '%' after a divisor has two readings.", "", at, Reason.AMBIGUOUS)
        elif len(tail) > _LONGEST_NESTED:
            divisors.append(factor)
        else:
            factors = [Call("/", (_joined("*", factors), factor), (), at)]
        last = factor
    top = _joined("*", factors)
    return call("/", top, _joined("*", divisors)) if divisors else top


def _total(first: Node, terms: Terms) -> Node:
    added = [first]
    for sign, term in terms:
        if sign == "+" and isinstance(term, Call) and term.function == "neg":
            sign, term = "-", term.arguments[0]
        if sign == "+":
            added.append(term)
        elif len(terms) > _LONGEST_NESTED:
            added.append(call("neg", term))
        else:
            added = [Call("-", (_joined("+", added), term))]
    return _joined("+", added)


def _joined(operator: str, parts: list[Node]) -> Node:
    return Call(operator, tuple(parts)) if len(parts) > 1 else parts[0]


def _ambiguous(one: Node, other: Node, at: int) -> NotationError:
    cause = f"This can mean {plain(one)} or {plain(other)}."
    return NotationError(cause, "Type the one you mean.", at, Reason.AMBIGUOUS)


def _ambiguous_divisor(fraction: Node, divisor: Node, factor: Node, at: int) -> NotationError:
    is_fraction = isinstance(fraction, Call) and fraction.arguments[-1] is divisor
    top = fraction.arguments[0] if isinstance(fraction, Call) and is_fraction else fraction
    below = plain(call("/", top, call("*", divisor, factor)))
    beside = f"({plain(call('/', top, divisor))})*{plain_factor(factor)}"
    cause = f"This can mean {below} or {beside}."
    return NotationError(cause, "Type the one you mean.", at, Reason.AMBIGUOUS)


def _ambiguous_exponent(power: Node, factor: Node, at: int) -> NotationError:
    while isinstance(power, Call) and power.function != "^":
        power = power.arguments[-1]
    base, exponent = power.arguments if isinstance(power, Call) else (power, power)
    return _ambiguous(call("^", base, call("*", exponent, factor)), call("*", power, factor), at)
