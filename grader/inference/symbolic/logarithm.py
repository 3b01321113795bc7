"""Taking the logarithm of a likelihood, by rules that hold on the whole domain."""

from math import lcm

from flint import fmpq

from grader.inference.symbolic.algebra import (
    HALF,
    ONE,
    ZERO,
    add,
    apply,
    distribute,
    divide,
    factors,
    is_log,
    multiply,
    negate,
    product,
    split,
    terms,
)
from grader.inference.symbolic.facts import Facts
from grader.inference.symbolic.intervals import never_negative
from grader.notation.edit import free_names, number, numeric
from grader.notation.tree import Call, Node, Reduction


def logarithm(tree: Node, facts: Facts) -> Node:
    """The logarithm of a formula that is not negative, as a sum of terms."""
    coefficient, powers = factors(tree)
    constants = [pair for pair in powers if _is_constant(pair, facts)]
    # Factors of unknown sign stay together, since only their product is sure to be positive.
    unsure = [pair for pair in powers if not never_negative(product(fmpq(1), [pair]), facts.known)]
    logs = [_of_constant(product(abs(coefficient), constants))]
    for base, exponent in (pair for pair in powers if pair not in constants):
        if (base, exponent) not in unsure or (len(unsure) == 1 and coefficient > 0):
            logs.append(_of_power(base, exponent, facts))
        elif (base, exponent) == unsure[0]:
            logs.append(apply("ln", product(coefficient / abs(coefficient), unsure)))
    return _gathered(add(*logs))


def _gathered(tree: Node) -> Node:
    """Terms with the same logarithm joined, where that is shorter: y*ln(u) + (1 - y)*ln(u)."""
    weights: dict[Node, list[Node]] = {}
    for term in terms(tree):
        log, weight = split(term, is_log)
        weights.setdefault(term if log == ONE else log, []).append(ONE if log == ONE else weight)
    gathered = []
    for log, parts in weights.items():
        joined = add(*parts)
        gathered += [
            multiply(weight, log) for weight in ([joined] if len(terms(joined)) == 1 else parts)
        ]
    return add(*gathered)


def _is_constant(pair: tuple[Node, Node], facts: Facts) -> bool:
    base, exponent = pair
    rooted = isinstance(base, Call) and base.function in ("sqrt", "exp")
    fixed = not free_names(base) and numeric(exponent) is not None
    return fixed and not rooted and never_negative(base, facts.known)


def _of_constant(tree: Node) -> Node:
    match tree:
        case Call("/", (top, bottom)) if top == ONE:
            return negate(apply("ln", bottom))
    if (value := numeric(tree)) is not None and value.p == 1:
        return negate(apply("ln", divide(ONE, tree)))
    return apply("ln", tree)


def _of_power(base: Node, exponent: Node, facts: Facts) -> Node:
    if base == ZERO:
        # 0^x marks x = 0, and x*ln(0) has no value there.
        return apply("ln", Call("^", (base, exponent)))
    n = numeric(exponent)
    if n is not None and n.q == 1 and n.p % 2 == 0 and not never_negative(base, facts.known):
        return multiply(exponent, HALF, apply("ln", multiply(base, base)))
    return distribute(exponent, _of_base(base, facts))


def _of_base(base: Node, facts: Facts) -> Node:
    match base:
        case Call("sqrt", (inner,)):
            return distribute(HALF, logarithm(inner, facts))
        case Call("*" | "/" | "^"):
            return logarithm(base, facts)
        case Reduction("prod", index, body, None):
            return facts.total(index, logarithm(body, facts), body)
        case Reduction("prod", index, body, limits):
            return Reduction("sum", index, logarithm(body, facts), limits)
        case Call("+" | "-") if (fraction := _one_fraction(base)) is not None:
            return logarithm(fraction, facts)
    return apply("ln", base)


def _one_fraction(tree: Node) -> Node | None:
    """`1/2 + t/4` as `(2 + t)/4`; and `1 - 1/(1 + u)` as `u/(1 + u)`, which floats can hold."""
    parts = [factors(term) for term in terms(tree)]
    common = lcm(*(int(coefficient.q) for coefficient, _ in parts))
    if 1 < common < 10 and all(len(powers) <= 1 for _, powers in parts):
        return divide(distribute(number(common), tree), number(common))
    match terms(tree):
        case [first, second] if first == ONE:
            _, powers = factors(second)
            below = [base for base, exponent in powers if numeric(exponent) == -1]
            if len(below) == 1 and len(terms(below[0])) > 1:
                top = add(below[0], split(second, lambda node: node == below[0])[1])
                return divide(top, below[0]) if len(terms(top)) == 1 else None
    return None
