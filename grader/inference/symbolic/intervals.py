"""Interval arithmetic on trees: the range of a formula, as far as the spec alone shows."""

import math
from collections.abc import Mapping
from typing import TypeAlias

from grader.inference.symbolic.algebra import factors, terms
from grader.notation.edit import numeric
from grader.notation.functions import COMPARISONS
from grader.notation.tree import Call, Constant, Entry, Name, Node, Number, Reduction

Interval: TypeAlias = tuple[float, float]
# What is known beforehand, by formula. A vector's entries are found under its name.
Known: TypeAlias = Mapping[Node, Interval]

ANY: Interval = (-math.inf, math.inf)
POSITIVE: Interval = (0.0, math.inf)
_CONSTANTS = {"pi": math.pi, "e": math.e, "inf": math.inf}
_NEVER_NEGATIVE = frozenset(("exp", "sqrt", "abs", "factorial", "binomial", "gamma", "len", "cosh"))
_PROBABILITIES = ("Phi", "sigmoid", "gammainc", "gammaincc", "betainc")


def interval(tree: Node, known: Known) -> Interval:
    return overlap(known.get(tree, ANY), _by_structure(tree, known))


def overlap(first: Interval, second: Interval) -> Interval:
    return max(first[0], second[0]), min(first[1], second[1])


def never_negative(tree: Node, known: Known) -> bool:
    return interval(tree, known)[0] >= 0


def _by_structure(tree: Node, known: Known) -> Interval:
    match tree:
        case Number(value):
            return (float(value),) * 2 if abs(value) < 10**300 else POSITIVE
        case Entry(name):
            return known.get(Name(name), ANY)
        case Constant(name):
            return (_CONSTANTS[name],) * 2
        case Call("+" | "-" | "neg") if len(parts := terms(tree)) > 1:
            lows, highs = zip(*(interval(term, known) for term in parts), strict=True)
            return sum(lows), sum(highs)
        case Call("*" | "/" | "^" | "neg"):
            return _of_product(tree, known)
        case Call("min" | "max" as function, arguments):
            pick = min if function == "min" else max
            lows, highs = zip(*(interval(part, known) for part in arguments), strict=True)
            return pick(lows), pick(highs)
        case Call("exp", (exponent,)) if interval(exponent, known)[1] <= 0:
            return 0.0, 1.0
        case Call("erf" | "sin" | "cos" | "tanh"):
            return -1.0, 1.0
        case Call(function) if function in COMPARISONS or function in _PROBABILITIES:
            return 0.0, 1.0
        case Call(function) if function in _NEVER_NEGATIVE:
            return POSITIVE
        case Reduction("sum" | "prod", body=body):
            return POSITIVE if never_negative(body, known) else ANY
        case Reduction(body=body):
            return interval(body, known)
    return ANY


def _of_product(tree: Node, known: Known) -> Interval:
    coefficient, powers = factors(tree)
    low, high = _by_structure(Number(abs(coefficient)), known)
    for base, exponent in powers:
        ends = _of_power(interval(base, known), exponent)
        corners = [a * b if a and b else 0.0 for a in (low, high) for b in ends]
        low, high = min(corners), max(corners)
    return (low, high) if coefficient > 0 else (-high, -low)


def _of_power(base: Interval, exponent: Node) -> Interval:
    n = numeric(exponent)
    low, high = base
    if n == 1:
        return base
    if n == -1 and low >= 0 and high > 0:
        return 1 / high, 1 / low if low else math.inf
    if n is not None and n > 0 and 0 <= low <= high <= 1:
        return 0.0, 1.0
    # Any power but an odd one is positive wherever it is real.
    odd = n is not None and n.q == 1 and n.p % 2 == 1
    return ANY if odd and low < 0 else POSITIVE
