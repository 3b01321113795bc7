"""Tell a simplified ratio from one whose factorials are still to be cancelled."""

from collections.abc import Collection

from grader.notation.edit import free_names, nodes
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Call, Node

_FACTORIALS = ("binomial", "factorial", "gamma", "lgamma")


def factorials(tree: Node) -> list[Call]:
    return [node for node in nodes(tree) if isinstance(node, Call) and node.function in _FACTORIALS]


def require_cancelled(tree: Node, names: Collection[str]) -> None:
    """`binomial(T, 2)` may stay, as a way to write a product. Two in T have yet to cancel."""
    left = [call for call in factorials(tree) if not free_names(call).isdisjoint(names)]
    if len(left) > 1:
        cause = "This has been written down, but not simplified."
        fix = "Cancel the factorials and binomial coefficients."
        raise NotationError(cause, fix, left[0].at, Reason.NOT_SIMPLIFIED)
