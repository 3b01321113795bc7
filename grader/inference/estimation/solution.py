"""A solution of the likelihood equations, and whether it is the maximum for some data."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from flint import arb

from grader.inference.model.model import compiled
from grader.inference.optimise.objective import BITS, Objective, Point
from grader.inference.symbolic.algebra import tidy
from grader.notation.edit import free_indices, map_children, rename_index, substitute
from grader.notation.precision import precision
from grader.notation.problems import NoValueError
from grader.notation.tree import Entry, Node, Reduction
from grader.notation.values import Value

_NUDGE = arb(2) ** -64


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


def is_local_maximum(objective: Objective, point: Point) -> bool:
    """Whether the objective has a value here, and is surely lower a little way off."""
    with precision(BITS):
        balls = tuple(map(arb, point))
        best = objective.value(balls)
        values = map(objective.value, _neighbours(objective, balls))
        # No value at all, as beyond an open bound, is not higher.
        return best.is_finite() and all(value < best or value.is_nan() for value in values)


def whole_ties(objective: Objective, point: Point) -> list[Point]:
    """Neighbours as high as a whole-number point, if none is higher."""
    if len(objective.whole) < len(point) or not (best := objective.value(point)).is_finite():
        return []
    with precision(BITS):
        nearby = _neighbours(objective, tuple(map(arb, point)))
        values = [(near, objective.value(near)) for near in nearby]
    if any(value > best for _, value in values):
        return []
    return [near for near, value in values if value.is_finite() and value.overlaps(best)]


def _neighbours(objective: Objective, balls: tuple[arb, ...]) -> Iterator[Point]:
    for move in _moves(objective, balls):
        before, after = list(balls), list(balls)
        for k, size in move.items():
            before[k] -= size
            after[k] += size
        yield from (tuple(after), tuple(before))


def _moves(objective: Objective, balls: tuple[arb, ...]) -> Iterator[dict[int, arb]]:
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
