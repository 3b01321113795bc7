"""What a model says of its names, which the algebra may rely on."""

from collections.abc import Mapping
from dataclasses import dataclass

from grader.inference.symbolic.algebra import summed
from grader.inference.symbolic.intervals import Known
from grader.notation.edit import indexed_vectors
from grader.notation.tree import Node, Reduction


@dataclass(frozen=True, slots=True)
class Facts:
    """What the spec says of its names: where they lie, and how long the vectors are."""

    known: Known
    lengths: Mapping[str, Node]

    def total(self, index: str, body: Node, over: Node) -> Node:
        """The sum of the body, for as many values of the index as the vectors in `over` have."""
        vectors = indexed_vectors(over, index)
        size = next((self.lengths[name] for name in vectors if name in self.lengths), None)
        return Reduction("sum", index, body) if size is None else summed(index, body, size)
