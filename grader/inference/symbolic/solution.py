"""A solution of the likelihood equations, and whether it is the maximum for some data."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from flint import arb

from grader.inference.model.model import compiled
from grader.inference.optimise.objective import BITS, Objective, Point
from grader.inference.symbolic.algebra import tidy
from grader.notation.edit import free_indices, map_children, rename_index, substitute
from grader.notation.evaluate.arithmetic import precision
from grader.notation.problems import NoValueError
from grader.notation.tree import Entry, Node, Reduction
from grader.notation.values import Value

_NUDGE = arb(2) ** -64


@dataclass(frozen=True, slots=True)
class Solution:
    """A formula for each parameter and multiplier. A vector's has the free index `i`."""

    steps: Mapping[str, Node]  # each in the data and those before it
    estimators: Mapping[str, Node]  # each in the data alone

    def point(self, objective: Objective) -> Point | None:
        """What the formulas give, if they have values."""
        values: dict[str, Value] = dict(objective.values)
        try:
            for name, tree in self.steps.items():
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


def is_peak(objective: Objective, point: Point) -> bool:
    """Whether the objective has a value here, and is surely lower a little way off."""
    with precision(BITS):
        balls = list(map(arb, point))
        top = objective.height(balls)
        heights = map(objective.height, _neighbours(objective, balls))
        # No value at all, as beyond an open bound, is not higher.
        return top.is_finite() and all(height < top or height.is_nan() for height in heights)


def whole_ties(objective: Objective, point: Point) -> list[Point]:
    """Neighbours as high as a whole-number point, if none is higher."""
    if len(objective.whole) < len(point) or not (top := objective.value(point)).is_finite():
        return []
    with precision(BITS):
        nearby = _neighbours(objective, list(map(arb, point)))
        heights = [(tuple(near), objective.height(near)) for near in nearby]
    if any(height > top for _, height in heights):
        return []
    return [near for near, height in heights if height.is_finite() and height.overlaps(top)]


def _neighbours(objective: Objective, balls: list[arb]) -> Iterator[list[arb]]:
    for move in _moves(objective, balls):
        before, after = list(balls), list(balls)
        for k, size in move.items():
            before[k] -= size
            after[k] += size
        yield from (after, before)


def _moves(objective: Objective, balls: list[arb]) -> Iterator[dict[int, arb]]:
    shared = set()
    for positions, _ in objective.totals:
        shared.update(positions)
        # A vector with a total may be long, so one exchange between its largest entries serves.
        largest = sorted(positions, key=lambda k: -balls[k].mid())[:2]
        size = balls[largest[0]] * _NUDGE
        yield dict(zip(largest, (size, -size), strict=False))
    for k, x in enumerate(balls):
        if k in objective.whole and k not in shared:
            yield {k: arb(1)}
        elif k not in shared:
            yield {k: _NUDGE**2 if x.contains(0) else x * _NUDGE}
