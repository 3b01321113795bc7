"""The mean of a formula under a posterior that is of no known family."""

from collections.abc import Callable, Sequence
from itertools import pairwise, product
from math import prod

import numpy as np
from flint import arb, ctx
from scipy.integrate import quad

from grader.inference.factor import slack
from grader.inference.maximum import MAX_WHOLE_POINTS
from grader.inference.model import NoEstimate, compiled
from grader.inference.objective import BITS, Objective, members, real
from grader.inference.search import Peak, Search
from grader.inference.surface import Surface
from grader.inference.tape import FLOATS, Tape
from grader.notation.tree import Node
from grader.notation.values import Real

MAX_DIMENSIONS = 2
_ACCURACY = 1e-7


def average(objective: Objective, of: Node, conditions: Sequence[Node]) -> Real:
    """The formula counts as 0 wherever a condition fails."""
    if len(objective.whole) == len(objective.names) and not objective.totals:
        return _by_summing(objective, of, conditions)
    if (
        objective.whole
        or len(objective.names) > MAX_DIMENSIONS
        or objective.model.lengths.keys() & set(objective.names)
    ):
        raise NoEstimate(
            "This average over the posterior has no formula, and is too large to work out.",
            f"Use a conjugate prior, at most {MAX_DIMENSIONS} real parameters, or only whole ones.",
        )
    with np.errstate(all="ignore"):
        return _by_integrating(objective, of, conditions)


def _by_summing(objective: Objective, of: Node, conditions: Sequence[Node]) -> Real:
    ranges = [
        range(low, high + 1) if isinstance(low, int) and isinstance(high, int) else None
        for low, high in zip(objective.lows, objective.highs, strict=True)
    ]
    if None in ranges or prod(r.stop - r.start for r in ranges if r is not None) > MAX_WHOLE_POINTS:
        cause = f"An average over whole numbers can take at most {MAX_WHOLE_POINTS:,} of them."
        raise NoEstimate(cause, "Give the parameter a min and a max.")
    formula, tests = compiled(of), [*map(compiled, conditions)]
    with ctx.workprec(BITS):
        mass = moment = arb(0)
        for point in product(*(r for r in ranges if r is not None)):
            if (height := objective.value(point)).is_finite():
                values = {**objective.values, **objective.named(point)}
                mass += height.exp()
                if all(all(members(test(values))) for test in tests):
                    moment += height.exp() * real(formula(values))
        if not mass > 0:
            raise NoEstimate("The posterior is zero for every value of the parameters.")
        return moment / mass


def _by_integrating(objective: Objective, of: Node, conditions: Sequence[Node]) -> Real:
    search = Search(Surface(objective))
    peaks = search.peaks(effort=0.3)[:4]
    unsettled = NoEstimate(
        "The integral over the posterior does not settle, so this average may not exist.",
        "Use more data, or another prior.",
    )
    if not peaks or len(peaks[0].x) < len(objective.names):
        raise unsettled
    tape = Tape(objective.form.unknowns)
    slots = [tape.record(tree) for tree in (of, *map(slack, conditions))]
    run = tape.bind(objective.values, FLOATS)

    def weight(x: list[float]) -> float:
        return float(np.exp(objective.rough_value(np.array(x)) - peaks[0].height))

    def weighted(x: list[float]) -> float:
        value, *rooms = run(np.array(x), slots)
        share = 0 if any(np.any(room < 0) for room in rooms) else weight(x)
        return float(share and share * value)

    # Cut in two different ways: a divergent or missed part then shows as a disagreement.
    means = [
        np.float64(_integral(weighted, search, peaks, cuts, []))
        / _integral(weight, search, peaks, cuts, [])
        for cuts in ((-9, -2, 0, 2, 9), (-23, -3.3, 0, 3.1, 29))
    ]
    size = abs(run(peaks[0].x + peaks[0].widths / 2, slots)[0] - run(peaks[0].x, slots)[0])
    if not abs(means[0] - means[1]) <= _ACCURACY * max(abs(means[0]), size):
        raise unsettled
    return arb(float(means[0]))


def _integral(
    function: Callable[[list[float]], float],
    search: Search,
    peaks: Sequence[Peak],
    cuts: Sequence[float],
    outer: list[float],
) -> float:
    """Over the coordinates after `outer`, in units of the peak's width. NaN if it diverges."""
    k = len(outer)
    if k == len(search.lows):
        return function(outer)
    centre, width = peaks[0].x[k], peaks[0].widths[k]
    low, high = ((bound[k] - centre) / width for bound in (search.lows, search.highs))
    inner = {(p.x[k] + cut * p.widths[k] - centre) / width for p in peaks for cut in cuts}
    edges = [low, *sorted(t for t in inner if low + 0.01 < t < high - 0.01), high]

    def along(t: float) -> float:
        return _integral(function, search, peaks, cuts, [*outer, centre + width * t])

    pieces = [
        quad(along, a, b, epsabs=0, epsrel=_ACCURACY / 10, limit=60, full_output=1)
        for a, b in pairwise(edges)
    ]
    total, size = sum(piece[0] for piece in pieces), sum(abs(piece[0]) for piece in pieces)
    # SciPy adds a message when it is in doubt, and may then have extrapolated a divergent tail.
    doubtful = sum(abs(piece[0]) for piece in pieces if len(piece) > 3 and "diverg" in piece[3])
    error = doubtful + sum(piece[1] for piece in pieces)
    return float(total) if outer or error <= 10 * _ACCURACY * size else np.nan
