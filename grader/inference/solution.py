"""A solution of the likelihood equations, and whether it is the maximum for some data."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from flint import arb, ctx, fmpq

from grader.inference.algebra import tidy
from grader.inference.model import compiled
from grader.inference.objective import BITS, Objective, Point
from grader.notation.edit import free_indices, map_children, rename_index, substitute
from grader.notation.problems import NoValueError
from grader.notation.tree import Entry, Node, Reduction
from grader.notation.values import Value

_NUDGE = fmpq(1, 2**64)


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
    top = objective.value(point)
    return top.is_finite() and all(
        # No value at all, as beyond an open bound, is not higher.
        (height := objective.value(near)) < top or height.is_nan()
        for near in _neighbours(objective, point)
    )


def whole_ties(objective: Objective, point: Point) -> list[Point]:
    """Neighbours as high as a whole-number point, if none is higher."""
    if len(objective.whole) < len(point) or not (top := objective.value(point)).is_finite():
        return []
    heights = [(near, objective.value(near)) for near in _neighbours(objective, point)]
    if any(height > top for _, height in heights):
        return []
    return [near for near, height in heights if height.is_finite() and height.overlaps(top)]


def _neighbours(objective: Objective, point: Point) -> Iterator[Point]:
    with ctx.workprec(BITS):
        balls = [arb(x) for x in point]
        moves: list[dict[int, arb]] = []
        for positions, _ in objective.totals:
            # A vector with a total may be long, so one exchange between its largest entries serves.
            largest = sorted(positions, key=lambda k: -balls[k].mid())[:2]
            moves.append(
                {
                    k: sign * balls[largest[0]] * _NUDGE
                    for k, sign in zip(largest, (1, -1), strict=False)
                }
            )
        shared = {k for positions, _ in objective.totals for k in positions}
        for k in set(range(len(point))) - shared:
            size = _NUDGE**2 if balls[k].contains(0) else balls[k] * _NUDGE
            moves.append({k: arb(1 if k in objective.whole else size)})
        nearby = [
            tuple(x + sign * move.get(k, 0) for k, x in enumerate(balls))
            for move in moves
            for sign in (1, -1)
        ]
    return iter(nearby)
