"""Rearranging an equation as one does by hand: clear fractions, multiply out, collect."""

from collections.abc import Callable, Collection, Hashable, Iterable
from functools import reduce
from math import lcm

from flint import fmpq

from grader.inference.symbolic.algebra import (
    ONE,
    ZERO,
    add,
    depends,
    factors,
    is_negated,
    multiply,
    negate,
    product,
    split,
    terms,
)
from grader.inference.symbolic.facts import Facts
from grader.notation.edit import call, children, map_children, number, numeric
from grader.notation.tree import Call, Node, Reduction

_HIGHEST_POWER = 4
_MOST_TERMS = 60


def negate_terms(tree: Node) -> Node:
    return add(*map(negate, terms(tree)))


def balanced(parts: Iterable[Node]) -> Call:
    """The equation that these terms add to zero, with the negative ones taken across."""
    parts = list(parts)
    left = add(*(term for term in parts if not is_negated(term)))
    right = add(*(negate(term) for term in parts if is_negated(term)))
    return call("=", *((right, left) if left == ZERO else (left, right)))


def denominator(tree: Node) -> Node:
    """The least that every term must be multiplied by to leave no fraction."""
    whole, powers = 1, dict[Node, Node]()
    for coefficient, own in map(factors, terms(tree)):
        whole = lcm(whole, int(coefficient.q))
        for base, exponent in (pair for pair in own if is_negated(pair[1])):
            so_far, size = numeric(powers.get(base, ZERO)), numeric(negate(exponent))
            if so_far is not None and (size is None or size > so_far):
                powers[base] = negate(exponent)
    return product(fmpq(whole), powers.items())


def common_factor(tree: Node, unknowns: Collection[str]) -> Node:
    """The number, and the powers of unknowns, that divide every one of several terms."""
    first, *others = map(factors, terms(tree))
    if not others:
        return product(abs(first[0]) or fmpq(1), ())
    shared = []
    for base, exponent in first[1]:
        sizes = [numeric(exponent), *(numeric(dict(own).get(base, ZERO)) for _, own in others)]
        if depends(base, unknowns) and (least := min(size or fmpq(0) for size in sizes)) > 0:
            shared.append((base, number(least)))
    return product(reduce(fmpq.gcd, (c for c, _ in others), first[0]), shared)


def multiplied_out(tree: Node, is_opened: Callable[[Node], bool], facts: Facts) -> Node:
    """The tree with the chosen brackets multiplied out, and the chosen sums split."""

    def opened(base: Node) -> Node:
        if isinstance(base, Reduction) and base.function == "sum" and not base.limits:
            body = multiplied_out(base.body, is_opened, facts)
            return facts.total(base.index, body, base.body)
        return multiplied_out(base, is_opened, facts) if len(terms(base)) > 1 else base

    result: list[Node] = []
    for coefficient, powers in map(factors, terms(tree)):
        parts = [number(coefficient)]
        for base, exponent in powers:
            n = numeric(exponent)
            if is_opened(base) and n is not None and n.q == 1 and 0 < n <= _HIGHEST_POWER:
                inner = terms(opened(base))
                if len(parts) * len(inner) ** int(n.p) <= _MOST_TERMS:
                    for _ in range(int(n.p)):
                        parts = [multiply(a, b) for a in parts for b in inner]
                    continue
            parts = [multiply(part, product(fmpq(1), [(base, exponent)])) for part in parts]
        result += parts
    return add(*result)


def collected(tree: Node, unknown: str) -> dict[Node, Node]:
    """The coefficient of each function of the unknown, 1 among them."""
    found: dict[Node, Node] = {}
    for term in terms(tree):
        varying, fixed = split(term, lambda node: depends(node, [unknown]))
        found[varying] = add(found.get(varying, ZERO), fixed)
    return {varying: fixed for varying, fixed in found.items() if fixed != ZERO}


def times(coefficient: Node, variable: Node) -> Node:
    """The product, written so that no Σ seems to take in the variable."""
    if variable == ONE:
        return coefficient
    if all(map(is_negated, terms(coefficient))):
        return negate(times(negate_terms(coefficient), variable))
    sums, rest = split(coefficient, lambda node: isinstance(node, Reduction))
    return multiply(rest, variable, sums)


def in_book_order(tree: Node) -> Node:
    """With a positive term first, and each Σ last in its product, where it needs no brackets."""
    if isinstance(tree, Call) and tree.function == "*":
        tree = call("*", *sorted(tree.arguments, key=lambda x: isinstance(x, Reduction)))
    elif len(parts := terms(tree)) > 1 and is_negated(parts[0]) and not all(map(is_negated, parts)):
        tree = call("+", *sorted(parts, key=is_negated))
    return map_children(tree, in_book_order)


def unordered(tree: Node) -> Hashable:
    """The same for two trees that differ only in the order of terms, factors or sides."""
    if isinstance(tree, Call) and tree.function == "=":
        return frozenset(map(unordered, tree.arguments))
    if len(parts := terms(tree)) > 1:
        return "+", frozenset(map(unordered, parts))
    if isinstance(tree, Call) and tree.function in ("*", "/", "^", "neg"):
        coefficient, powers = factors(tree)
        return str(coefficient), frozenset((unordered(b), unordered(e)) for b, e in powers)
    return map_children(tree, lambda _: ZERO), *map(unordered, children(tree))
