"""Looking a tree up by which object it is."""

from grader.notation.tree import Node


class SameTree:
    """A cache key for one tree object. Equality is slower, and would take 0.50 for 0.5."""

    __slots__ = ("tree",)

    def __init__(self, tree: Node) -> None:
        self.tree = tree

    def __hash__(self) -> int:
        return id(self.tree)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SameTree) and self.tree is other.tree
