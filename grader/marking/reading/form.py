"""Refuse a formula that is not in the form asked for, whatever its value."""

from collections.abc import Collection, Iterator

from grader.marking.shape import Shape
from grader.notation.defined.table import DENSITIES
from grader.notation.edit import free_names, nodes
from grader.notation.functions import ADDITIVE_OPERATORS, LOGARITHMS
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Call, Node, Reduction

_FACTORIALS = ("binomial", "factorial", "gamma", "lgamma")


def require_written_out(tree: Node, shape: Shape) -> None:
    for node in nodes(tree) if shape.written_out else ():
        if isinstance(node, Call) and node.function in DENSITIES:
            cause = "The density is to be written out here, and this only names it."
            raise NotationError(cause, "Give its formula.", node.at)


def require_log_taken(tree: Node, parameters: Collection[str]) -> None:
    """`ln(2*pi*sigma^2)` and `ln(p/(1 - p))` may stay; `ln(p^D*(1 - p)^(N - D))` may not."""

    def varies(node: Node) -> bool:
        return not free_names(node).isdisjoint(parameters)

    terms = [term for term in _parts(tree, ADDITIVE_OPERATORS) if varies(term)]
    for node in nodes(tree):
        if isinstance(node, Call) and node.function in LOGARITHMS:
            factors = list(filter(varies, _parts(node.arguments[0], ("*", "/"))))
            alone = len(terms) == 1 and terms[0] is node
            powers = any(map(_is_power, factors)) and len(factors) > 1
            if powers or any(map(_splits, factors)) or (alone and _is_curved(factors)):
                cause = "This logarithm has been written down, but not taken."
                fix = "Turn products into sums, and powers into factors."
                raise NotationError(cause, fix, node.at, Reason.LOG_NOT_TAKEN)


def _parts(tree: Node, operators: Collection[str]) -> Iterator[Node]:
    if isinstance(tree, Call) and tree.function in operators:
        for argument in tree.arguments:
            yield from _parts(argument, operators)
    else:
        yield tree


def _is_power(tree: Node) -> bool:
    return isinstance(tree, Call) and tree.function == "^"


def _splits(factor: Node) -> bool:
    """Whether the logarithm would undo this factor: a product, `exp`, or a power by a symbol."""
    if isinstance(factor, Reduction):
        return factor.function == "prod"
    if isinstance(factor, Call) and _is_power(factor):
        return bool(free_names(factor.arguments[1]))
    return isinstance(factor, Call) and factor.function == "exp"


def _is_curved(factors: list[Node]) -> bool:
    return len(factors) > 1 or any(_is_power(node) for x in factors for node in nodes(x))


def factorials(tree: Node) -> list[Call]:
    return [node for node in nodes(tree) if isinstance(node, Call) and node.function in _FACTORIALS]


def require_cancelled(tree: Node, names: Collection[str]) -> None:
    """`binomial(T, 2)` may stay, as a way to write a product. Two in T have yet to cancel."""
    left = [call for call in factorials(tree) if not free_names(call).isdisjoint(names)]
    if len(left) > 1:
        cause = "This has been written down, but not simplified."
        fix = "Cancel the factorials and binomial coefficients."
        raise NotationError(cause, fix, left[0].at, Reason.NOT_SIMPLIFIED)
