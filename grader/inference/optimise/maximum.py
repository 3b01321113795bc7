"""The numerical maximum: every point that attains it, or why nothing does."""

from itertools import product
from math import prod

import numpy as np
from flint import arb

from grader.inference.model.model import NoEstimate
from grader.inference.optimise.newton import plain_peak
from grader.inference.optimise.objective import Objective, Point
from grader.inference.optimise.refinement import Summit, polish
from grader.inference.optimise.search import LONG_NUMBERS_UP_TO, Peak, Search
from grader.inference.optimise.surface import Surface
from grader.inference.optimise.tape import MINUS_INFINITY
from grader.inference.symbolic.calculus import has_steps
from grader.notation.figures import rational, show_exact, to_float
from grader.notation.print.text import plain

MAX_UNKNOWNS = 40
MAX_WHOLE_POINTS = 20_000

MAX_WHOLE_UNKNOWNS = 6
_MAX_MOVES = 50
_MAX_POLISHED = 6
_TIE = arb("1e-40")


def maximise(objective: Objective) -> tuple[Point, ...]:
    """The point where the objective is highest, or several if it is not unique."""
    if len(objective.names) > MAX_UNKNOWNS:
        cause = (
            f"There is no closed form, and {len(objective.names)} unknowns are too many to search."
        )
        raise NoEstimate(cause, f"Use at most {MAX_UNKNOWNS}.")
    with np.errstate(all="ignore"):
        choices = [
            dict(zip(objective.options, each, strict=True))
            for each in product(*objective.options.values())
        ]
        found = [
            _on_lattice(held) if held.whole else _summits(held)
            for held in map(objective.holding, choices)
        ]
        summits = _highest(objective, [summit for some in found for summit in some])
    return tuple(point for summit in summits for point in summit.points)


def _summits(objective: Objective) -> list[Summit]:
    for low, high in zip(objective.lows, objective.highs, strict=True):
        if low is not None and high is not None and rational(low) > rational(high):
            return []
    surface = Surface(objective)
    if not surface.free:
        point = _only_point(objective)
        return [Summit((point,), objective.value(point))]
    search = Search(surface)
    if not (peaks := search.peaks()):
        return []
    if (spike := search.spike(peaks[0].x)) is not None:
        name = plain(objective.form.unknowns[spike[0]])
        how = f"it grows without limit as {name} nears {show_exact(float(spike[1]))}"
        raise NoEstimate(f"The {objective.title} has no maximum: {how}.")
    # Whole-number parameters may do best near a lower peak.
    close = 5 if objective.whole else 1e-3 + 1e-9 * abs(peaks[0].height)
    first, *others = (peak for peak in peaks if peak.height > peaks[0].height - close)
    summits: list[Summit] = []
    # The lowest comes early: far up a slope that only flattens, it looks like a ridge.
    for peak in [first, *others[-1:], *others[:-1]][:_MAX_POLISHED]:
        summits.append(_polished(surface, peak))
        tied = _tied_for_top(summits)
        if len(summits) > 2 and any(top.escape or len(top.points) > 1 for top in tied):
            break
    return summits


def _only_point(objective: Objective) -> Point:
    point = [0 if low is None else low for low in objective.lows]
    for positions, total in objective.totals:
        point[positions[-1]] = rational(total) - sum(rational(point[k]) for k in positions[:-1])
    return tuple(point)


def _polished(surface: Surface, peak: Peak) -> Summit:
    objective = surface.objective
    top = plain_peak(surface, peak.x)
    if top is None or not surface.height(top, 0.0) > surface.height(peak.x, 0.0) - 1e-6:
        return polish(objective, peak.x, peak.widths, plain=False)
    if objective.observations <= LONG_NUMBERS_UP_TO:
        return polish(objective, top, peak.widths, plain=True)
    point = tuple(arb(float(x)) for x in surface.point(top))
    error = abs(surface.point(peak.widths) - surface.point(0 * top)) * 1e-6
    return Summit((point,), arb(surface.height(top, 0.0), 1e-6), tuple(map(arb, error.tolist())))


def _tied_for_top(summits: list[Summit]) -> list[Summit]:
    finite = [summit for summit in summits if summit.height.is_finite()]
    top = max((summit.height for summit in finite), key=arb.mid, default=arb(0))
    tied: list[Summit] = []
    for summit in sorted(finite, key=lambda summit: -len(summit.points)):
        if not top - summit.height > _TIE and not any(map(summit.coincides, tied)):
            tied.append(summit)
    return tied


def _highest(objective: Objective, summits: list[Summit]) -> list[Summit]:
    if not (tied := _tied_for_top(summits)):
        cause = f"The {objective.title} is zero or undefined for every value of the parameters."
        raise NoEstimate(cause, "Check the data against the model and its bounds.")
    for summit in tied:
        if summit.escape is not None:
            name = plain(objective.form.unknowns[summit.escape[0]])
            how = f"it keeps growing as {name} {summit.escape[1]}"
            raise NoEstimate(f"The {objective.title} has no maximum: {how}.")
    return tied


def _on_lattice(objective: Objective) -> list[Summit]:
    """Try every whole-number point if they are few; else walk uphill from the real maximum."""
    queue = _best_of_all(objective)
    if not queue and (
        len(objective.whole) > MAX_WHOLE_UNKNOWNS or has_steps(objective.form.log, objective.names)
    ):
        cause = "There are too many whole-number values to search."
        raise NoEstimate(cause, "Use fewer such parameters, or give each a closer min and max.")
    queue = queue or _around_real_maximum(objective)
    tried: dict[tuple[int, ...], Summit] = {}
    for _ in range(_MAX_MOVES):
        tried |= {whole: _with_whole(objective, whole) for whole in queue}
        best = _highest(objective, list(tried.values()))
        # Three tied points are enough to show a plateau.
        centres = [whole for whole, summit in tried.items() if summit in best][:3]
        queue = [near for whole in centres for near in _neighbours(whole) if near not in tried]
        if not queue:
            return best
    raise NoEstimate(f"The search of the {objective.title} over whole numbers did not settle.")


def _neighbours(whole: tuple[int, ...]) -> list[tuple[int, ...]]:
    if len(whole) <= 3:
        return list(product(*((n - 1, n, n + 1) for n in whole)))
    moves = product(range(len(whole)), repeat=2)
    shifted = [
        tuple(n + (k == up) - (k == down) for k, n in enumerate(whole)) for up, down in moves
    ]
    alone = product(range(len(whole)), (1, -1))
    return shifted + [tuple(n + by * (k == at) for k, n in enumerate(whole)) for at, by in alone]


def _best_of_all(objective: Objective) -> list[tuple[int, ...]]:
    ranges = []
    for low, high in ((objective.lows[k], objective.highs[k]) for k in objective.whole):
        if not isinstance(low, int) or not isinstance(high, int) or high - low > MAX_WHOLE_POINTS:
            return []
        ranges.append(range(low, high + 1))
    count = prod(map(len, ranges))
    if len(ranges) < len(objective.names):
        # Each point then needs a search of its own, which is worth it where slopes say nothing.
        most = 500 if has_steps(objective.form.log, objective.names) else 40
        return list(product(*ranges)) if count <= most else []
    if count > MAX_WHOLE_POINTS:
        return []
    points = [whole for whole in product(*ranges) if _meets_totals(objective, whole)]
    return sorted(points, key=lambda whole: -objective.rough_value(np.array(whole, float)))[:8]


def _meets_totals(objective: Objective, point: Point) -> bool:
    return all(
        abs(sum(to_float(point[k]) for k in positions) - to_float(total)) < 1e-9
        for positions, total in objective.totals
    )


def _around_real_maximum(objective: Objective) -> list[tuple[int, ...]]:
    summits = _summits(objective)
    _highest(objective, summits)
    points = [point for summit in summits if not summit.escape for point in summit.points]
    sides = (
        [(int(rational(p[k]).floor()), int(rational(p[k]).ceil())) for k in objective.whole]
        for p in points
    )
    return list(dict.fromkeys(whole for pairs in sides for whole in product(*pairs)))


def _with_whole(objective: Objective, whole: tuple[int, ...]) -> Summit:
    """The best that the other parameters can do, with the whole-number ones fixed."""
    fixed = objective.holding(dict(zip(objective.whole, whole, strict=True)))
    if not (tied := _tied_for_top(_summits(fixed))):
        return Summit((), MINUS_INFINITY)
    points = tuple(point for summit in tied for point in summit.points)
    return Summit(points, tied[0].height, escape=tied[0].escape)


def is_as_high(objective: Objective, point: Point, rival: Point) -> bool:
    height = objective.value(point)
    return height.is_finite() and not objective.value(rival, anywhere=True) - height > _TIE
