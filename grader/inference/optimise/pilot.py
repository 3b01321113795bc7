"""A light search, to check a closed form against or to give Newton's method a start."""

from dataclasses import dataclass

import numpy as np
from flint import arb

from grader.inference.model.model import NoEstimate
from grader.inference.optimise.barrier_path import has_plain_kinks, nearest_maximum
from grader.inference.optimise.maximum import MAX_UNKNOWNS, is_as_high, maximise
from grader.inference.optimise.neighbours import is_local_maximum
from grader.inference.optimise.objective import BITS, Objective, Point
from grader.inference.optimise.search import Peak, Search
from grader.inference.optimise.surface import Surface
from grader.inference.tape import BALLS, FLOATS
from grader.notation.precision import precision
from grader.notation.problems import NoValueError
from grader.notation.values import members

# An ascent that ends this many times lower than the best has stalled on a cliff, and is no peak.
_STALLED = 1e4
_RIVAL = 20  # below the best, in the logarithm


@dataclass(frozen=True, slots=True)
class Pilot:
    best: Point | None  # None if there are too many unknowns to search
    peak: tuple[float, ...] = ()  # the best in floats, if Newton's method would find it
    is_single: bool = False
    has_rival: bool = False  # another true peak, and no mere plateau, that is nearly as high

    def is_matched(self, objective: Objective, point: Point) -> bool:
        return (
            is_local_maximum(objective, point)
            if self.best is None
            else is_as_high(objective, point, self.best)
        )


def pilot_search(objective: Objective) -> Pilot:
    """Raises NoEstimate if it sees that there is no maximum."""
    if len(objective.names) > MAX_UNKNOWNS:
        return Pilot(None)
    with np.errstate(all="ignore"):
        objective = objective.identified()
        surface = Surface(objective)
        if objective.whole or objective.options or not surface.free:
            return Pilot(maximise(objective)[0])
        search = Search(surface)
        peaks = search.peaks(effort=0.3)
        if not peaks or search.spike(peaks[0].x) is not None:
            raise NoEstimate(f"The {objective.title} has no maximum.")
        point = surface.point(peaks[0].x).tolist()
        is_plain = has_plain_kinks(surface) or nearest_maximum(surface, peaks[0].x) is not None
        is_single, (top, *others) = _is_single(search, peaks), peaks
        close = (other.x for other in others if other.value > top.value - _RIVAL)
        has_rival = any(nearest_maximum(surface, x) is not None for x in close)
    with precision(BITS):
        # Evaluated afresh in arbitrary precision, so that the totals hold exactly.
        free = np.array([arb(float(x)) for x in peaks[0].x], dtype=object)
        best = tuple(Surface(objective, BALLS).point(free))
    return Pilot(best, tuple(point) if is_plain else (), is_single, has_rival)


def _is_single(search: Search, peaks: list[Peak]) -> bool:
    best = peaks[0]
    others = [x for x in peaks[1:] if x.value >= best.value - _STALLED * (1 + abs(best.value))]
    if has_plain_kinks(search.surface):
        # Ascents stop a little way from a kink, or anywhere on a flat top, with no dip between.
        return all(search.value((best.x + x.x) / 2) > x.value - 1e-6 for x in others)
    return not others


def may_be_multimodal(objective: Objective) -> bool:
    """Whether some student's data may give two peaks, as the extreme observations alone do."""
    model = objective.model
    if any(factor.hidden and factor.index for factor in model.likelihood):
        return True  # A component of a mixture may settle on any few observations.
    data = dict(objective.values)
    vectors = sorted(model.known_names(objective.method) & model.lengths.keys())
    for size in set(model.lengths.values()):
        columns = {name: members(data[name]) for name in vectors if model.lengths[name] == size}
        numbers = [FLOATS.convert(c) for c in columns.values() if c and not isinstance(c[0], str)]
        rows = sorted({int(end(column)) for column in numbers for end in (np.argmin, np.argmax)})
        data |= {name: tuple(column[row] for row in rows) for name, column in columns.items()}
    try:
        surface = Surface(Objective(model, objective.method, data).identified())
    except (NoEstimate, NoValueError):
        return False
    with np.errstate(all="ignore"):
        peaks = Search(surface).peaks(effort=0.3)
        tops = [top for peak in peaks if (top := nearest_maximum(surface, peak.x)) is not None]
    return any(np.any(abs(top - tops[0]) > 1e-3 * peaks[0].widths) for top in tops)
