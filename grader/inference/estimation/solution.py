"""A solution of the likelihood equations, as a formula for each unknown."""

from collections.abc import Mapping
from dataclasses import dataclass

from grader.inference.model.model import compiled
from grader.inference.optimise.objective import Objective, Point
from grader.inference.symbolic.algebra import tidy
from grader.notation.edit import free_indices, map_children, rename_index, substitute
from grader.notation.problems import NoValueError
from grader.notation.tree import Entry, Node, Reduction
from grader.notation.values import Value


@dataclass(frozen=True, slots=True)
class Solution:
    """A formula for each parameter and multiplier. A vector's has the free index `i`."""

    sequential: Mapping[str, Node]  # each in the data and those before it
    estimators: Mapping[str, Node]  # each in the data alone

    def point(self, objective: Objective) -> Point | None:
        """What the formulas give, if they have values."""
        values: dict[str, Value] = dict(objective.values)
        try:
            for name, tree in self.sequential.items():
                values[name] = compiled(tree)(values)
                if name in objective.model.lengths and not isinstance(values[name], tuple):
                    values[name] = (values[name],) * objective.names.count(name)
        except NoValueError:
            return None
        point = objective.point(values)
        return point if all(isinstance(point[k], int) for k in objective.whole) else None


def substituted(tree: Node, formulas: Mapping[str, Node]) -> Node:
    return _reindexed(tidy(filled := substitute(tree, formulas)), free_indices(filled))


def _reindexed(tree: Node, outer: tuple[str, ...]) -> Node:
    """A sum inside a sum takes another index, and one over a whole vector reads as `mean(x)`."""
    if isinstance(tree, Reduction) and tree.limits is None:
        if isinstance(tree.body, Entry) and tree.function != "sum":
            return Reduction(tree.function, "i", rename_index(tree.body, tree.index, "i"))
        if tree.index in outer:
            taken = (*outer, *free_indices(tree.body))
            index = next((letter for letter in "ijk" if letter not in taken), tree.index)
            tree = Reduction(tree.function, index, rename_index(tree.body, tree.index, index))
        outer = (*outer, tree.index)
    return map_children(tree, lambda child: _reindexed(child, outer))
