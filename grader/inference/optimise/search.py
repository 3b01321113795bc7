"""A multi-start search for local maxima in floats, with all the starts in one array."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations, compress, islice, permutations, product

import numpy as np
from flint import arb, fmpq

from grader.inference.optimise.ascent import ascend, peak_widths
from grader.inference.optimise.surface import Surface
from grader.inference.tape import FLOATS, Numeric
from grader.notation.values import Real, members

_LADDER = 10.0 ** np.concatenate(
    [np.arange(-36, -3, 1.5), np.arange(-3, 3, 0.25), np.arange(3, 37, 1.5)]
)
# With more observations, balls are too slow for all but the doubtful cases.
BALLS_UP_TO = 2_000
_MAX_LANDMARKS = 48
_MAX_IMAGES = 3_000
_ENOUGH_IMAGES = 7
# The number of ascents falls as the data grow, when the likelihood has fewer false peaks.
_WORK, _WORK_ON_RIVALS = 60_000, 2_500
_CLOSE_RIVAL = 1.5  # in the logarithm


@dataclass(frozen=True, slots=True)
class Peak:
    x: Numeric  # the free coordinates
    value: float
    widths: Numeric  # for each coordinate, how far it moves before the value has fallen by 1


def _distinct(peaks: list[Peak]) -> list[Peak]:
    """The highest of each group that lie close together, highest first."""
    peaks = sorted(peaks, key=lambda peak: -peak.value)
    if len(peaks) < 2:
        return peaks
    xs, widths = np.array([peak.x for peak in peaks]), np.array([peak.widths for peak in peaks])
    near = (abs(xs - xs[:, None]) <= 1e-3 * np.minimum(widths, widths[:, None])).all(axis=2)
    kept, covered = [], np.zeros(len(peaks), bool)
    for k, peak in enumerate(peaks):
        if not covered[k]:
            kept.append(peak)
            covered |= near[k]
    return kept


class Search:
    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        objective = self.objective = surface.objective
        self._random = np.random.default_rng(0)
        self._all_lows, self._all_highs = objective.float_bounds
        self.lows, self.highs = self._all_lows[surface.free], self._all_highs[surface.free]
        self._landmarks = self._from_data()
        self.starts: Numeric = np.empty((0, len(surface.free)))

    def _from_data(self) -> Numeric:
        """Values that a location might take."""
        found = [np.zeros(1)]
        for name in sorted(self.objective.model.known_names(self.objective.method)):
            entries = members(self.objective.values[name])
            if entries and all(isinstance(entry, int | fmpq | arb) for entry in entries):
                distinct = np.unique(FLOATS.convert(entries))
                found.append(
                    distinct[
                        np.unique(np.linspace(0, len(distinct) - 1, _MAX_LANDMARKS).astype(int))
                    ]
                )
        return np.unique(np.concatenate(found))

    def value(self, x: Numeric) -> float:
        return self.objective.float_value(self.surface.point(x))

    def _finite_values(self, rows: Numeric) -> Numeric:
        """-inf wherever an ascent cannot start."""
        values = self.surface.float_values(rows)
        for batch in self.objective.batches(len(rows)):
            values[batch][~np.isfinite(self.surface.values(rows[batch], 1e-8))] = -np.inf
        return values

    def _grid(self, k: int) -> Numeric:
        low, high = self.lows[k], self.highs[k]
        if np.isfinite(high - low):
            near = (high - low) * _LADDER[_LADDER > 1e-13]
            grid = [low + near, high - near, np.linspace(low, high, 61)]
        else:
            edge = next((bound for bound in (low, high) if np.isfinite(bound)), 0.0)
            grid = [edge + _LADDER, edge - _LADDER]
        values = np.unique(np.concatenate([*grid, self._landmarks]))
        return values[(values > low) & (values < high)]

    def _scan(self, x: Numeric, k: int) -> list[Numeric]:
        """The local peaks along one axis through x, highest first."""
        grid = self._grid(k)
        line = np.tile(x, (len(grid), 1))
        line[:, k] = grid
        values = np.array([-np.inf, *self.surface.float_values(line), -np.inf])
        middle = values[1:-1]
        tops = np.flatnonzero(
            (middle >= values[:-2]) & (middle >= values[2:]) & np.isfinite(middle)
        )
        # On a plateau, stay near where the scan began.
        order = sorted(tops, key=lambda top: (-round(middle[top], 6), abs(grid[top] - x[k])))
        return [line[top] for top in order]

    def _middle(self) -> Numeric:
        """A first point, from the bounds alone."""
        low, high = self._all_lows, self._all_highs
        point = np.where(np.isfinite(low), low + 1, np.where(np.isfinite(high), high - 1, 0.0))
        point = np.where(np.isfinite(high - low), (low + high) / 2, point)
        for positions, total in self.objective.totals:
            point[positions] = self._shares(positions, total, np.ones(len(positions)))
        return point[self.surface.free]

    def _centre(self) -> Numeric:
        """The middle, moved one coordinate at a time to the scale of the data."""
        x = self._middle()
        movable = [k for k in range(len(x)) if not self._has_total(k)]
        for k in movable * min(len(movable), 3):
            x = self._best_of(self._scan(x, k), x)
        return x

    def _best_of(self, tops: list[Numeric], otherwise: Numeric) -> Numeric:
        """The first of these whose value is not just rounding error, or else the truly highest."""
        *usable, can_stay = np.isfinite(self._finite_values(np.array([*tops, otherwise])))
        tried = [(self._true_value(otherwise), otherwise)] if can_stay else []
        for top in islice(compress(tops, usable), 30):
            tried.insert(0, (self._true_value(top), top))
            if np.isclose(tried[0][0], self.value(top), atol=0.1, rtol=1e-6):
                break
        return max(tried, key=lambda pair: pair[0], default=(0, otherwise))[1]

    def _true_value(self, x: Numeric) -> float:
        """By balls. Floats make false peaks where a formula such as (e^b - 1)/b cancels."""
        if self.objective.observations > BALLS_UP_TO:
            return self.value(x)
        value = self.objective.value(tuple(map(arb, self.surface.point(x).tolist())))
        return float(value) if value.is_finite() else -np.inf

    def _peaks_at(self, rows: Numeric) -> list[Peak]:
        """The distinct points of these that an ascent can start from, with values in floats."""
        values = self._finite_values(rows)
        rows, values = rows[usable := np.isfinite(values)], values[usable]
        return _distinct(
            [*map(Peak, rows, values.tolist(), peak_widths(self.surface, rows, values))]
        )

    def _confirmed(self, peak: Peak) -> Peak:
        return replace(peak, value=self._true_value(peak.x))

    def _shares(self, positions: list[int], total: Real, weights: Numeric) -> Numeric:
        """Entries with this total: each at its least, and the rest shared out by weight."""
        low, high = self._all_lows[positions], self._all_highs[positions]
        least = np.where(np.isfinite(low), low, 0.0)
        weights = weights * np.where(np.isfinite(high - low).all(), high - low, 1.0)
        return least + (FLOATS.scalar(total) - least.sum()) * weights / weights.sum(-1)[..., None]

    def _has_total(self, k: int) -> bool:
        return any(self.surface.free[k] in positions for positions, _ in self.objective.totals)

    def _scatter(self, centre: Numeric, widths: Numeric, count: int) -> Numeric:
        """Random starts: each coordinate on a data value, or somewhere around the centre."""
        random = self._random
        rows = np.empty((count, len(centre)))
        for k, (x, low, high) in enumerate(zip(centre, self.lows, self.highs, strict=True)):
            if np.isfinite(high - low):
                rows[:, k] = low + (high - low) * random.beta(0.7, 0.7, count)
            elif np.isfinite(edge := low if np.isfinite(low) else high):
                logs = random.choice([1, 3], count) * random.normal(size=count)
                rows[:, k] = edge + (x - edge) * np.exp(logs)
            else:
                signs = random.choice([1, 1, -1], count)
                rows[:, k] = x * signs + 3 * widths[k] * random.normal(size=count)
            landmarks = self._landmarks[(self._landmarks > low) & (self._landmarks < high)]
            if len(landmarks):
                on_data = random.random(count) < (0.3 if np.isfinite(low) else 0.7)
                rows[on_data, k] = random.choice(landmarks, on_data.sum())
        points = self.surface.point(rows)
        for positions, total in self.objective.totals:
            weights = random.gamma(2, size=(count, len(positions)))
            points[:, positions] = self._shares(positions, total, weights)
        return points[:, self.surface.free]

    def peaks(self, effort: float = 1.0) -> list[Peak]:
        """The distinct peaks reached from many starts, highest first."""
        centre, count = self._centre(), self._count(effort)
        self.starts = self._around(centre, count)
        found = self._maximised(np.vstack([self._middle(), self.starts]))
        # Where there are two peaks there may be more, and likeliest near the best so far.
        for _ in range(2 if effort >= 1 else 0):
            if len(found) < 2:
                break
            best = found[0]
            found = _distinct(found + self._maximised(self._around(best.x, count)))
            if found[0].value < best.value + 1e-3:
                break
        return _distinct(found + self._images(found[0])) if found else []

    def _count(self, effort: float, work: int = _WORK) -> int:
        """How many random starts to take."""
        wanted = effort * (10 + 8 * min(len(self.lows), 6))
        return int(np.clip(work / max(self.objective.observations, 1), 3, wanted))

    def is_unrivalled(self, top: Numeric) -> bool:
        """Whether one round of rough ascents from all about a peak finds none nearly as high."""
        value = self.surface.float_values(top[None])
        starts = self._around(top, self._count(1.5, _WORK_ON_RIVALS))
        starts = starts[np.isfinite(self._finite_values(starts))]
        widths = peak_widths(self.surface, top[None], value).repeat(len(starts), axis=0)
        ends = ascend(self.surface, starts, widths, barrier=1e-2, pull=1e-5, flat=1e-2)
        ends, floor = ends[(abs(ends - top) > widths / 2).any(axis=1)], value.item() - _CLOSE_RIVAL
        rivals = ends[self.surface.float_values(ends) > floor] if len(ends) else ends
        return not any(self._true_value(x) > floor for x in rivals)

    def _around(self, centre: Numeric, count: int) -> Numeric:
        """Starts: the centre, peaks on its axes, and random points, some chosen for their value."""
        (widths,) = peak_widths(self.surface, centre[None], self.surface.float_values(centre[None]))
        half = count // 2
        scattered = self._scatter(centre, widths, 8 * count)
        values = self._finite_values(scattered)
        scattered, values = scattered[usable := np.isfinite(values)], values[usable]
        higher = scattered[half:][np.argsort(-values[half:], kind="stable")]
        on_axes = [top for k in range(min(len(centre), 6)) for top in self._scan(centre, k)[:half]]
        return np.vstack([centre, *on_axes, scattered[:half], higher[:half]])

    def _maximised(self, starts: Numeric) -> list[Peak]:
        found = self._peaks_at(starts)
        awkward = self.surface.has_kinks or self.objective.form.joint or self.objective.totals
        best = found[:3] if self.surface.has_kinks else []
        for barrier in (1e-1, 1e-3, 1e-5) if awkward else (1e-4,):
            # A strong barrier merges peaks that lie at nearby kinks, so the best starts rejoin.
            found = self._ends(found + best, barrier, lambda peak: peak)
        return self._ends(found + best, 1e-8, self._confirmed)

    def _ends(
        self, starts: list[Peak], barrier: float, valued: Callable[[Peak], Peak]
    ) -> list[Peak]:
        """The distinct peaks that ascents from these reach, each as `valued` gives it."""
        if not starts:
            return []
        xs, widths = np.array([x.x for x in starts]), np.array([x.widths for x in starts])
        rows = ascend(self.surface, xs, widths, barrier, pull=barrier, flat=barrier / 100)
        ends = [*map(valued, self._peaks_at(rows))]
        # Floats may have stepped over a boundary that they cannot resolve.
        failed = ~np.isfinite(self._finite_values(rows))
        for end in ends:
            if not np.isfinite(end.value):
                failed |= (rows == end.x).all(axis=1)
        stayed = [valued(starts[k]) for k in np.flatnonzero(failed)]
        return _distinct([end for end in ends if np.isfinite(end.value)] + stayed)

    def _images(self, peak: Peak) -> list[Peak]:
        """Other peaks as high by symmetry: components relabelled, or signs changed."""
        most = max(1, _MAX_IMAGES * 100 // (100 + self.objective.observations))
        points = np.array([*islice(self._rearranged(self.surface.point(peak.x)), most)])
        rows = points[:, self.surface.free]
        rows = rows[
            (abs(self.surface.float_values(rows) - self.value(peak.x)) < 1e-6)
            & (rows != peak.x).any(1)
        ]
        found: list[Peak] = []
        for first in range(0, len(rows), _ENOUGH_IMAGES):
            found = _distinct(found + self._peaks_at(rows[first : first + _ENOUGH_IMAGES]))
            if len(found) >= _ENOUGH_IMAGES:
                break
        return [*map(self._confirmed, found)]

    def _rearranged(self, point: Numeric) -> Iterator[Numeric]:
        low, high = self._all_lows, self._all_highs
        mirror = np.where(np.isfinite(high - low), low + high - point, -point)
        for size in (1, 2, len(point)):
            for chosen in map(list, combinations(range(len(point)), size)):
                image = point.copy()
                image[chosen] = mirror[chosen]
                yield image
        alike: dict[tuple[float, float], list[int]] = {}
        for k in range(len(point)):
            alike.setdefault((low[k], high[k]), []).append(k)
        groups = [group for group in alike.values() if len(group) <= 6]
        shares = np.flatnonzero(np.isfinite(high - low)).tolist()
        for orders in product(*map(permutations, groups)):
            image = point.copy()
            for group, order in zip(groups, orders, strict=True):
                image[group] = point[list(order)]
            yield image
            for k in shares:
                yield np.where(np.arange(len(point)) == k, mirror, image)

    def spike(self, best: Numeric) -> tuple[int, float] | None:
        """A coordinate, and a bound of it, towards which the value grows without limit.

        A mixture's component that shrinks onto one observation does so, far from any peak.
        """
        bases = [best, *self.starts[:12]]
        for k, x in enumerate(best):
            nearest = self._landmarks[np.argsort(abs(self._landmarks - x))[:3]]
            bases += [np.where(np.arange(len(best)) == k, mark, best) for mark in nearest]
        found = [
            (np.argmax(diverges), k, bound)
            for k in range(len(best))
            for side, bound in ((1, self.lows[k]), (-1, self.highs[k]))
            if np.isfinite(bound) and (diverges := self._diverge(bases, k, bound, side)).any()
        ]
        if not found:
            return None
        _, k, bound = min(found)
        return self.surface.free[k], bound

    def _diverge(self, bases: list[Numeric], k: int, bound: float, side: int) -> Numeric:
        """For each point, whether the value does so as one coordinate nears its bound."""
        near = bound + side * np.array([1e-40, 1e-80, 1e-120])
        rows = np.repeat(bases, len(near), axis=0)
        rows[:, k] = np.tile(near, len(bases))
        values = self.surface.float_values(rows).reshape(len(bases), -1)
        first, second = np.diff(values).T
        is_infinite_there = (values[:, 0] == np.inf) & (near[0] == bound)
        is_steady = np.isfinite(values).all(axis=1) & (first > 0.01) & (second > 0.9 * first)
        return is_infinite_there | is_steady
