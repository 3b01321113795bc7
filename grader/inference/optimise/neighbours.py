"""Compare the objective at a point with its values a little way off."""

from collections.abc import Iterator

from flint import arb

from grader.inference.optimise.objective import BITS, Objective, Point
from grader.notation.precision import precision

_NUDGE = arb(2) ** -64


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
