"""Rewrite a log-likelihood so that it is numerically stable."""

from collections.abc import Collection

from grader.inference.symbolic.algebra import (
    ONE,
    add,
    apply,
    depends,
    divide,
    is_log,
    multiply,
    negate,
    rewrite,
    subtract,
    terms,
)
from grader.inference.symbolic.facts import Facts
from grader.inference.symbolic.intervals import never_negative
from grader.inference.symbolic.logarithm import logarithm
from grader.notation.edit import call, map_children, nodes, number, numeric
from grader.notation.tree import Call, Node


def stabilised(log: Node, parameters: Collection[str], facts: Facts) -> Node:
    """Without the terms that hold no parameter, and safe from overflow and underflow."""

    def rule(node: Node) -> Node:
        match node:
            case Call("ln", (Call("+", parts),)) if depends(node, parameters):
                if any(map(_is_exponential, nodes(node))) and all(
                    never_negative(part, facts.known) for part in parts
                ):
                    return call(
                        "logsumexp", *(rewrite(logarithm(part, facts), rule) for part in parts)
                    )
            case Call("ln", (Call("Phi", (u,)),)):
                return apply("lnPhi", u)
            case Call("-", (one, Call("Phi", (u,)))) if one == ONE:
                return apply("Phi", negate(u))
            case Call("-", (one, Call("gammaincc", arguments))) if one == ONE:
                return apply("gammainc", *arguments)
            case Call("ln", (Call("gamma", (u,)),)):
                return apply("lgamma", u)
            case Call("ln", (Call("binomial", (n, k)),)) if depends(node, parameters):
                top, *bottom = (apply("lgamma", add(part, ONE)) for part in (n, k, subtract(n, k)))
                return subtract(top, add(*bottom))
            case Call("log2" | "log10" as function, (u,)):
                return divide(apply("ln", u), apply("ln", number(int(function[3:]))))
            case Call("factorial", (n,)):
                return apply("gamma", add(n, ONE))
            case Call("-", (one, Call("erf", (u,)))) if one == ONE:
                return apply("erfc", u)
            case Call("+", (one, Call("erf", (u,)))) if one == ONE:
                return apply("erfc", negate(u))
        return node

    return add(*(term for term in terms(rewrite(log, rule)) if depends(term, parameters)))


def _is_exponential(tree: Node) -> bool:
    match tree:
        case Call("^", (_, exponent)):
            return numeric(exponent) is None
    return isinstance(tree, Call) and tree.function == "exp"


def with_weights(tree: Node, parameters: Collection[str]) -> Node:
    """Products with a logarithm marked, so that a count of 0 times ln(0) is 0."""
    if not depends(tree, parameters):
        return tree
    tree = map_children(tree, lambda child: with_weights(child, parameters))
    if isinstance(tree, Call) and tree.function == "*":
        logs = [part for part in tree.arguments if any(map(is_log, nodes(part)))]
        weights = [part for part in tree.arguments if part not in logs]
        if logs and weights:
            return call("weighted", multiply(*weights), multiply(*logs))
    return tree
