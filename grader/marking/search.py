"""Look for the places where a critical part of a formula changes sign.

An answer can be wrong on a sliver of the domain that no fixed points would hit, but such a sliver
lies between zeros of its critical parts.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence

from grader.marking.domain import Point
from grader.marking.formula import Formula, sign_at
from grader.marking.sampling import Sampler
from grader.notation.edit import free_indices, free_names, rename_index
from grader.notation.tree import Node

_HALVINGS = 40
_MOST_STEPS = 250
_POINT_COST = 25
_Position = Mapping[tuple[str, int], float]
_Probe = tuple[int, float, Point]  # the part's sign and size at the point


def critical_points(
    parts: Sequence[Node], sampler: Sampler, spend: Callable[[float], None]
) -> Iterator[Point]:
    for part in dict.fromkeys(parts):
        for index in free_indices(part):
            part = rename_index(part, index, 1)
        if free_names(part) and free_names(part) <= sampler.domain.symbols.keys():
            yield from _Search(part, sampler, spend).points()


class _Search:
    def __init__(self, part: Node, sampler: Sampler, spend: Callable[[float], None]) -> None:
        self.formula = Formula(part)
        self.sampler = sampler
        self.spend = spend
        self.names = sampler.domain.sources(free_names(part))

    def points(self) -> Iterator[Point]:
        probes = [probe for probe in map(self._probe, self.sampler.thorough) if probe]
        signed = [probe for probe in probes if probe[0]]
        if not signed:
            return
        start = signed[0]
        opposite = next((probe for probe in signed if probe[0] != start[0]), None)
        # The smallest value often lies at an edge that it only tends to, so start inside too.
        for origin in () if opposite else (min(signed, key=lambda probe: probe[1]), start):
            lowest = self._descend(origin)
            yield lowest[2]
            if lowest[0] == -start[0]:
                opposite = lowest
                break
        if opposite:
            yield from self._bisect(start, opposite)

    def _probe(self, point: Point | None) -> _Probe | None:
        if point is None:
            return None
        before = self.formula.allowance
        found = sign_at(self.formula, point.values)
        self.spend(before - self.formula.allowance)
        return (*found, point) if found else None

    def _at(self, position: _Position) -> _Probe | None:
        self.spend(_POINT_COST)
        return self._probe(self.sampler.point(lambda *key: position.get(key, 0.5)))

    def _descend(self, best: _Probe) -> _Probe:
        """Step along each coordinate toward zero, and stop on crossing it."""
        sign, step, steps = best[0], 0.25, 0
        keys = [key for key in best[2].coordinates if key[0] in self.names]
        while step > 2.0**-_HALVINGS and steps < _MOST_STEPS:
            before = best
            for key in keys:
                for move in (step, -step):
                    position = best[2].coordinates
                    probe = self._at({**position, key: position.get(key, 0.5) + move})
                    steps += 1
                    if probe and probe[0] != sign:
                        return probe
                    if probe and probe[1] < best[1]:
                        best = probe
                        break
            if best is before:
                step /= 4
        return best

    def _bisect(self, one: _Probe, other: _Probe) -> Iterator[Point]:
        """Points on both sides of a zero, ever closer to it."""
        for halving in range(1, _HALVINGS + 1):
            first, second = one[2].coordinates, other[2].coordinates
            middle = self._at({key: (x + second.get(key, x)) / 2 for key, x in first.items()})
            if middle is None:
                break
            one, other = (middle, other) if middle[0] == one[0] else (one, middle)
            if halving in (6, 14, _HALVINGS):
                yield from (one[2], other[2])
