"""Look for the places where a critical part of a formula changes sign.

An answer can be wrong on a sliver of the domain that no fixed points would hit, but such a sliver
lies between zeros of its critical parts.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from flint import arb

from grader.marking.equivalence.domain import Point
from grader.marking.equivalence.formula import MeteredFormula
from grader.marking.equivalence.sampling import Sampler
from grader.marking.equivalence.space import Space
from grader.notation.edit import children, free_indices, free_names, rename_index
from grader.notation.problems import NoValueError
from grader.notation.tree import Call, Node, Number

_FINEST_STEP = 2.0**-24
_HALVINGS = (6, 14, 24, 42)  # after which the points beside a zero are tried
_MOST_STEPS = 200
_COORDINATE_COST = 3
# A polynomial's dip whose sides rise by less than this, in logarithms, cannot reach zero between
# them. That of `1 - 1/(1 + x^2)` can.
_FLAT = 0.1
_POLYNOMIAL = ("+", "-", "*", "neg", "abs", "min", "max")


class _Probe(NamedTuple):
    sign: int
    size: float  # the logarithm of the part's absolute value
    point: Point


def critical_points(
    parts: Sequence[Node], space: Space, spend: Callable[[float], None]
) -> Iterator[Point]:
    sampler = space.sampler
    for part in dict.fromkeys(x for whole in parts for x in space.prover.signed_parts(whole)):
        for index in free_indices(part):
            part = rename_index(part, index, 1)
        names = free_names(part)
        if names and names <= sampler.domain.symbols.keys():
            search = _ZeroSearch(part, sampler, spend)
            yield from map(sampler.paired, search.points())


def _is_piecewise_polynomial(tree: Node) -> bool:
    if isinstance(tree, Call):
        by_number = tree.function in ("^", "/") and isinstance(tree.arguments[1], Number)
        if not by_number and tree.function not in _POLYNOMIAL:
            return False
    return all(map(_is_piecewise_polynomial, children(tree)))


class _ZeroSearch:
    def __init__(self, part: Node, sampler: Sampler, spend: Callable[[float], None]) -> None:
        self.formula = MeteredFormula(part, math.inf)
        self.sampler = sampler
        self.spend = spend
        self.flat = _FLAT if _is_piecewise_polynomial(part) else 0.0
        self.names = sampler.domain.sources(free_names(part))

    def points(self) -> Iterator[Point]:
        signed: list[_Probe] = []
        for probe in map(self._probe, self.sampler.spread()):
            if probe and probe.sign:
                signed.append(probe)
                if probe.sign != signed[0].sign:
                    yield from self._bisect(signed[0], probe)
                    return
        # The smallest value often lies at an edge that it only tends to, so start inside too.
        for origin in (min(signed, key=lambda probe: probe.size), signed[0]) if signed else ():
            lowest = self._descend(origin)
            yield lowest.point
            if lowest.sign == -origin.sign:
                yield from self._bisect(origin, lowest)
                return

    def _probe(self, point: Point | None) -> _Probe | None:
        if point is None:
            return None
        before = self.formula.meter.budget.spent
        try:
            value = arb(self.formula.at(point.values).value)
        except NoValueError:
            return None
        finally:
            self.spend(self.formula.meter.budget.spent - before)
        if value.contains(0):
            return _Probe(0, -math.inf, point)
        return _Probe(1 if value > 0 else -1, float(abs(value).log()), point)

    def _at(self, position: Mapping[tuple[str, int], float]) -> _Probe | None:
        self.spend(_COORDINATE_COST * len(position))
        return self._probe(self.sampler.domain.point(lambda *key: position.get(key, 0.5)))

    def _descend(self, best: _Probe) -> _Probe:
        """Step along each coordinate toward zero, and stop on crossing it."""
        sign, step, steps = best.sign, 0.25, 0
        keys = [key for key in best.point.coordinates if key[0] in self.names]
        while step > _FINEST_STEP and steps < _MOST_STEPS:
            before, highest = best, best.size
            for key in keys:
                position = best.point.coordinates
                here = position.get(key, 0.5)
                for there in {min(here + step, 1.0), max(here - step, 0.0)} - {here}:
                    probe = self._at({**position, key: there})
                    steps += 1
                    if probe and probe.sign == -sign:
                        return probe
                    highest = max(highest, probe.size if probe else math.inf)
                    if probe and probe.size < best.size:
                        best = probe
            if best is before:
                if highest - best.size <= self.flat:
                    break
                step /= 2
        return best

    def _bisect(self, one: _Probe, other: _Probe) -> Iterator[Point]:
        """Points on both sides of a zero, ever closer to it."""
        for halving in range(1, _HALVINGS[-1] + 1):
            first, second = one.point.coordinates, other.point.coordinates
            middle = self._at({key: (x + second.get(key, x)) / 2 for key, x in first.items()})
            if middle is None:
                break
            one, other = (middle, other) if middle.sign == one.sign else (one, middle)
            if halving in _HALVINGS:
                yield from (one.point, other.point)
