"""Write out a formula in short vectors, entry by entry."""

from collections.abc import Mapping

from grader.inference.symbolic.algebra import add, divide, multiply, rewrite
from grader.notation.edit import call, free_indices, indexed_vectors, number, rename_index
from grader.notation.tree import Call, Entry, Name, Node, Reduction


def entry_by_entry(tree: Node, sizes: Mapping[str, int]) -> list[Node]:
    """The tree once for each value of a free index that runs over one of these vectors."""
    for index in free_indices(tree):
        if size := _size(tree, index, sizes):
            return [rename_index(tree, index, k + 1) for k in range(size)]
    return [tree]


def _size(tree: Node, index: str, sizes: Mapping[str, int]) -> int:
    return next((sizes[name] for name in indexed_vectors(tree, index) if name in sizes), 0)


def unrolled(tree: Node, sizes: Mapping[str, int]) -> Node:
    """Sums and products over these vectors written out, so that each entry stands alone."""

    def write_out(node: Node) -> Node:
        match node:
            case Call("at", (Name(name), position)) if name in sizes:
                each = range(1, sizes[name] + 1)
                return add(
                    *(multiply(call("=", position, number(k)), Entry(name, k)) for k in each)
                )
        if not isinstance(node, Reduction) or not (size := _size(node.body, node.index, sizes)):
            return node
        parts = [rename_index(node.body, node.index, k + 1) for k in range(size)]
        match node.function:
            case "sum":
                return add(*parts)
            case "mean":
                return divide(add(*parts), number(size))
            case "prod":
                return multiply(*parts)
        return call(node.function, *parts)

    return rewrite(tree, write_out) if sizes else tree
