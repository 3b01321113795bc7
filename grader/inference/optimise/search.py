"""A multi-start search for local maxima in floats, with SciPy."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice, permutations, product

import numpy as np
from flint import arb, fmpq
from scipy.optimize import minimize
from scipy.special import expit, logit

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
# The number of ascents falls as the data grow, when the likelihood has fewer false peaks.
_WORK = 60_000


@dataclass(frozen=True, slots=True)
class Peak:
    x: Numeric  # the free coordinates
    value: float
    widths: Numeric  # for each coordinate, how far it moves before the value has fallen by 1

    def is_near(self, other: "Peak") -> bool:
        return bool(np.all(abs(self.x - other.x) <= 1e-3 * np.minimum(self.widths, other.widths)))


def _convex(hessian: Numeric) -> Numeric:
    """Every curvature made positive, so that a step leads away from a saddle."""
    sizes, axes = np.linalg.eigh(hessian)
    return (axes * np.maximum(abs(sizes), 1e-14 * abs(sizes).max() + 1e-100)) @ axes.T


class Search:
    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        objective = self.objective = surface.objective
        self._random = np.random.default_rng(0)
        self._all_lows, self._all_highs = objective.float_bounds
        self.lows, self.highs = self._all_lows[surface.free], self._all_highs[surface.free]
        self._landmarks = self._from_data()
        self.starts: list[Numeric] = []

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

    def _values(self, rows: Numeric) -> Numeric:
        return self.objective.float_values(self.surface.point(rows))

    def _finite_value(self, x: Numeric) -> float:
        """-inf wherever an ascent cannot start."""
        return self.value(x) if np.isfinite(self.surface.value(x, 1e-8)) else -np.inf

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
        values = np.array([-np.inf, *self._values(line), -np.inf])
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
        tried = (
            [(self._true_value(otherwise), otherwise)]
            if np.isfinite(self._finite_value(otherwise))
            else []
        )
        for top in islice((top for top in tops if np.isfinite(self._finite_value(top))), 30):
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

    def _peak(self, x: Numeric) -> Peak:
        return Peak(x, self._true_value(x), self.widths(x))

    def _shares(self, positions: list[int], total: Real, weights: Numeric) -> Numeric:
        """Entries with this total: each at its least, and the rest shared out by weight."""
        low, high = self._all_lows[positions], self._all_highs[positions]
        least = np.where(np.isfinite(low), low, 0.0)
        weights = weights * np.where(np.isfinite(high - low).all(), high - low, 1.0)
        return least + (FLOATS.scalar(total) - least.sum()) * weights / weights.sum()

    def _has_total(self, k: int) -> bool:
        return any(self.surface.free[k] in positions for positions, _ in self.objective.totals)

    def _scatter(self, centre: Numeric, widths: Numeric) -> Numeric:
        """A random start: each coordinate on a data value, or somewhere around the centre."""
        random = self._random
        x = centre.copy()
        for k, (low, high) in enumerate(zip(self.lows, self.highs, strict=True)):
            landmarks = self._landmarks[(self._landmarks > low) & (self._landmarks < high)]
            one_sided = np.isfinite(low) != np.isfinite(high)
            if len(landmarks) and random.random() < (0.3 if np.isfinite(low) else 0.7):
                x[k] = random.choice(landmarks)
            elif np.isfinite(high - low):
                x[k] = low + (high - low) * random.beta(0.7, 0.7)
            elif one_sided:
                edge = low if np.isfinite(low) else high
                x[k] = edge + (x[k] - edge) * np.exp(random.choice([1, 3]) * random.normal())
            else:
                x[k] = x[k] * random.choice([1, 1, -1]) + 3 * widths[k] * random.normal()
        point = self.surface.point(x)
        for positions, total in self.objective.totals:
            point[positions] = self._shares(positions, total, random.gamma(2, size=len(positions)))
        return point[self.surface.free]

    def widths(self, x: Numeric) -> Numeric:
        """Found by halving the range of exponents, for all coordinates at once."""
        value = self.value(x)
        floor = value - 1 - 1e-13 * abs(value)
        least, most = np.full(len(x), -256), np.full(len(x), 256)
        while (most - least > 1).any():
            # Far out, floats cancel to noise that may look high, so nearer steps are tried first.
            middle = np.minimum((least + most) // 2, np.maximum(2 * least + 4, 0))
            steps = np.diag(2.0**middle)
            within = (
                (self._values(x + np.vstack([steps, -steps])) > floor).reshape(2, -1).any(axis=0)
            )
            least, most = np.where(within, middle, least), np.where(within, most, middle)
        found = np.where(least < 255, 2.0**least, np.maximum(abs(x), 1.0))
        return np.maximum(found, np.spacing(abs(x)))

    def peaks(self, effort: float = 1.0) -> list[Peak]:
        """The distinct peaks reached from many starts, highest first."""
        centre = self._centre()
        wanted = effort * (10 + 8 * min(len(centre), 6))
        count = int(np.clip(_WORK / max(self.objective.observations, 1), 3, wanted))
        self.starts = self._around(centre, count)
        found = self._maximised([self._middle(), *self.starts])
        # Where there are two peaks there may be more, and likeliest near the best so far.
        for _ in range(2 if effort >= 1 else 0):
            if len(found) < 2:
                break
            best = found[0]
            found = self._distinct(found + self._maximised(self._around(best.x, count)))
            if found[0].value < best.value + 1e-3:
                break
        return self._distinct(found + self._images(found[0])) if found else []

    def _around(self, centre: Numeric, count: int) -> list[Numeric]:
        """Starts: the centre, peaks on its axes, and random points, some chosen for their value."""
        widths, half = self.widths(centre), count // 2
        scattered = [self._scatter(centre, widths) for _ in range(8 * count)]
        scattered = [x for x in scattered if np.isfinite(self._finite_value(x))]
        higher = sorted(scattered[half:], key=self.value, reverse=True)
        on_axes = [top for k in range(min(len(centre), 6)) for top in self._scan(centre, k)[:half]]
        return [centre, *on_axes, *scattered[:half], *higher[:half]]

    def _maximised(self, starts: list[Numeric]) -> list[Peak]:
        usable = (x for x in starts if np.isfinite(self._finite_value(x)))
        found = self._distinct([self._peak(x) for x in usable])
        awkward = self.surface.has_kinks or self.objective.form.joint or self.objective.totals
        best = found[:3] if self.surface.has_kinks else []
        for barrier in (1e-1, 1e-3, 1e-5, 1e-8) if awkward else (1e-4, 1e-8):
            # A strong barrier merges peaks that lie at nearby kinks, so the best starts rejoin.
            found = self._distinct([self._maximise(peak, barrier) for peak in found + best])
        return found

    @staticmethod
    def _distinct(peaks: list[Peak]) -> list[Peak]:
        kept: list[Peak] = []
        for peak in sorted(peaks, key=lambda peak: -peak.value):
            if not any(map(peak.is_near, kept)):
                kept.append(peak)
        return kept

    def _unbounded(self, start: Peak, u: Numeric) -> tuple[Numeric, Numeric, Numeric]:
        """Coordinates in which any step is allowed: x at u, and its first two derivatives."""
        low, high, x = self.lows, self.highs, start.x
        span = high - low
        share = expit(logit((x - low) / span) + u)
        edge = np.where(np.isfinite(low), low, high)
        gap = (x - edge) * np.exp(u)
        slope = span * share * (1 - share)
        between = np.array([low + span * share, slope, slope * (1 - 2 * share)])
        beyond = np.array([edge + gap, gap, gap])
        anywhere = np.array([x + start.widths * u, start.widths, 0 * u])
        moved, first, second = np.where(
            np.isfinite(span), between, np.where(np.isfinite(edge), beyond, anywhere)
        )
        return moved, first, second

    def _maximise(self, start: Peak, barrier: float) -> Peak:
        surface = self.surface
        surface.fit_kinks(start.x, start.widths)
        size = len(start.x)
        latest: dict[bytes, tuple[float, Numeric, Numeric]] = {}

        def cost(u: Numeric) -> tuple[float, Numeric, Numeric]:
            if (key := u.tobytes()) not in latest:
                x, first, second = self._unbounded(start, u)
                gradient, hessian = surface.slopes(x, barrier)
                # The last terms keep the ascent from wandering off along a flat stretch.
                found = (
                    -surface.value(x, barrier) + barrier * (u @ u) / 2,
                    -gradient * first + barrier * u,
                    -hessian * np.outer(first, first) - np.diag(gradient * second - barrier),
                )
                usable = all(np.all(abs(part) < 1e150) for part in found)
                latest[key] = found if usable else (np.inf, np.zeros(size), np.eye(size))
            return latest[key]

        result = minimize(
            lambda u: cost(u)[:2],
            np.zeros(size),
            jac=True,
            hess=lambda u: _convex(cost(u)[2]),
            method="dogleg",
            options={"gtol": barrier / 100, "maxiter": 80, "max_trust_radius": 1e12},
        )
        x = self._unbounded(start, result.x)[0]
        # Floats may have stepped over a boundary that they cannot resolve.
        end = self._peak(x) if np.isfinite(self._finite_value(x)) else start
        return end if np.isfinite(end.value) else start

    def _images(self, peak: Peak) -> list[Peak]:
        """Other peaks as high by symmetry: components relabelled, or signs changed."""
        found, top = [], self.value(peak.x)
        for point in islice(
            self._rearranged(self.surface.point(peak.x)),
            _MAX_IMAGES * 100 // (100 + self.objective.observations),
        ):
            x = point[self.surface.free]
            if abs(self.value(x) - top) < 1e-6 and np.isfinite(self._finite_value(x)):
                found.append(self._peak(x))
                if len(found := self._distinct(found)) > 6:
                    break
        return found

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
        for x, k in product(bases, range(len(best))):
            for side, bound in ((1, self.lows[k]), (-1, self.highs[k])):
                if np.isfinite(bound) and self._diverges(x.copy(), k, bound, side):
                    return self.surface.free[k], bound
        return None

    def _diverges(self, x: Numeric, k: int, bound: float, side: int) -> bool:
        values = []
        for gap in (1e-40, 1e-80, 1e-120):
            x[k] = bound + side * gap
            values.append(self.value(x))
            if not np.isfinite(values[-1]):
                return values[-1] > 0 and x[k] == bound
        first, second = np.diff(values)
        return bool(first > 0.01 and second > 0.9 * first)
