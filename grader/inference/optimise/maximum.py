"""The global maximum: every point that attains it, or why none does."""

from itertools import product
from math import prod

import numpy as np
from flint import arb

from grader.inference.model.model import NoEstimate
from grader.inference.optimise.barrier_path import has_plain_kinks
from grader.inference.optimise.newton import newton_maximum
from grader.inference.optimise.objective import Objective, Point
from grader.inference.optimise.refinement import Optimum, polish
from grader.inference.optimise.search import BALLS_UP_TO, Peak, Search
from grader.inference.optimise.surface import Surface
from grader.inference.symbolic.calculus import has_jumps
from grader.inference.tape import MINUS_INFINITY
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
            _on_lattice(held) if held.whole else _optima(held)
            for held in map(objective.holding, choices)
        ]
        optima = _highest(objective, [optimum for some in found for optimum in some])
    return tuple(point for optimum in optima for point in optimum.points)


def _optima(objective: Objective) -> list[Optimum]:
    for low, high in zip(objective.lows, objective.highs, strict=True):
        if low is not None and high is not None and rational(low) > rational(high):
            return []
    surface = Surface(objective)
    if not surface.free:
        point = _only_point(objective)
        return [Optimum((point,), objective.value(point))]
    search = Search(surface)
    if not (peaks := search.peaks()):
        return []
    if (spike := search.spike(peaks[0].x)) is not None:
        name = plain(objective.form.unknowns[spike[0]])
        how = f"it grows without limit as {name} nears {show_exact(float(spike[1]))}"
        raise NoEstimate(f"The {objective.title} has no maximum: {how}.")
    # Whole-number parameters may do best near a lower peak.
    close = 5 if objective.whole else 1e-3 + 1e-9 * abs(peaks[0].value)
    first, *others = (peak for peak in peaks if peak.value > peaks[0].value - close)
    optima: list[Optimum] = []
    # The lowest comes early: far up a slope that only flattens, it looks like a ridge.
    for peak in [first, *others[-1:], *others[:-1]][:_MAX_POLISHED]:
        optima.append(_polished(surface, peak))
        tied = _tied_for_best(optima)
        is_flat = any(len(top.points) > 1 for top in tied)
        if is_flat and has_plain_kinks(surface):
            break
        if len(optima) > 2 and (is_flat or any(top.escape for top in tied)):
            break
    return optima


def _only_point(objective: Objective) -> Point:
    point = [0 if low is None else low for low in objective.lows]
    for positions, total in objective.totals:
        point[positions[-1]] = rational(total) - sum(rational(point[k]) for k in positions[:-1])
    return tuple(point)


def _polished(surface: Surface, peak: Peak) -> Optimum:
    objective = surface.objective
    top = newton_maximum(surface, peak.x)
    if top is None or not surface.value(top, 0.0) > surface.value(peak.x, 0.0) - 1e-6:
        return polish(objective, peak.x, peak.widths, plain=False)
    if objective.observations <= BALLS_UP_TO:
        return polish(objective, top, peak.widths, plain=True)
    point = tuple(arb(float(x)) for x in surface.point(top))
    error = abs(surface.point(peak.widths) - surface.point(0 * top)) * 1e-6
    return Optimum((point,), arb(surface.value(top, 0.0), 1e-6), tuple(map(arb, error.tolist())))


def _tied_for_best(optima: list[Optimum]) -> list[Optimum]:
    finite = [optimum for optimum in optima if optimum.value.is_finite()]
    top = max((optimum.value for optimum in finite), key=arb.mid, default=arb(0))
    tied: list[Optimum] = []
    for optimum in sorted(finite, key=lambda optimum: -len(optimum.points)):
        if not top - optimum.value > _TIE and not any(map(optimum.coincides, tied)):
            tied.append(optimum)
    return tied


def _highest(objective: Objective, optima: list[Optimum]) -> list[Optimum]:
    if not (tied := _tied_for_best(optima)):
        cause = f"The {objective.title} is zero or undefined for every value of the parameters."
        raise NoEstimate(cause, "Check the data against the model and its bounds.")
    for optimum in tied:
        if optimum.escape is not None:
            name = plain(objective.form.unknowns[optimum.escape[0]])
            how = f"it keeps growing as {name} {optimum.escape[1]}"
            raise NoEstimate(f"The {objective.title} has no maximum: {how}.")
    return tied


def _on_lattice(objective: Objective) -> list[Optimum]:
    """Try every whole-number point if they are few; else search locally from the real maximum."""
    queue = _best_of_all(objective)
    if not queue and (
        len(objective.whole) > MAX_WHOLE_UNKNOWNS or has_jumps(objective.form.log, objective.names)
    ):
        cause = "There are too many whole-number values to search."
        raise NoEstimate(cause, "Use fewer such parameters, or give each a closer min and max.")
    queue = queue or _around_real_maximum(objective)
    tried: dict[tuple[int, ...], Optimum] = {}
    for _ in range(_MAX_MOVES):
        tried |= {whole: _with_whole(objective, whole) for whole in queue}
        best = _highest(objective, list(tried.values()))
        # Three tied points are enough to show a plateau.
        centres = [whole for whole, optimum in tried.items() if optimum in best][:3]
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
        most = 500 if has_jumps(objective.form.log, objective.names) else 40
        return list(product(*ranges)) if count <= most else []
    if count > MAX_WHOLE_POINTS:
        return []
    points = [whole for whole in product(*ranges) if _meets_totals(objective, whole)]
    return sorted(points, key=lambda whole: -objective.float_value(np.array(whole, float)))[:8]


def _meets_totals(objective: Objective, point: Point) -> bool:
    return all(
        abs(sum(to_float(point[k]) for k in positions) - to_float(total)) < 1e-9
        for positions, total in objective.totals
    )


def _around_real_maximum(objective: Objective) -> list[tuple[int, ...]]:
    optima = _optima(objective)
    _highest(objective, optima)
    points = [point for optimum in optima if not optimum.escape for point in optimum.points]
    sides = (
        [(int(rational(p[k]).floor()), int(rational(p[k]).ceil())) for k in objective.whole]
        for p in points
    )
    return list(dict.fromkeys(whole for pairs in sides for whole in product(*pairs)))


def _with_whole(objective: Objective, whole: tuple[int, ...]) -> Optimum:
    """The best that the other parameters can do, with the whole-number ones fixed."""
    fixed = objective.holding(dict(zip(objective.whole, whole, strict=True)))
    if not (tied := _tied_for_best(_optima(fixed))):
        return Optimum((), MINUS_INFINITY)
    points = tuple(point for optimum in tied for point in optimum.points)
    return Optimum(points, tied[0].value, escape=tied[0].escape)


def is_as_high(objective: Objective, point: Point, rival: Point) -> bool:
    value = objective.value(point)
    return value.is_finite() and not objective.value(rival, anywhere=True) - value > _TIE
