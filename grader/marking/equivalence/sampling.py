"""Which points of a domain an answer is tried at. They are seeded, so the same everywhere."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from itertools import islice, product
from random import Random

from grader.errors import ExerciseError
from grader.marking.equivalence.domain import SHORT_SHARE, SIZES, Coordinates, Domain, Grain, Point
from grader.notation.evaluate.walk import Scope

_MOST_SCATTERED = 200
_TRIES = 12  # to draw one point that is inside the domain
_FEW = 3
_SCATTERED = 13
_CORNERS = 12
_FAIRLY_LONG = SHORT_SHARE + 0.16 * (1 - SHORT_SHARE)  # 13 entries past a vector's least length
_NEAR_EDGE = (0.002, 0.998)


def primed(name: str) -> str:
    """The name under which a point holds a second value of a varied symbol."""
    return name + "'"


def second_values(scope: Scope, varied: Collection[str]) -> Scope:
    """The point with each varied symbol at its second value."""
    values = dict(scope)
    for name in varied:
        values[name] = scope[primed(name)]
    return values


def first_values(scope: Scope) -> Scope:
    seconds = set(map(primed, scope))
    return {name: value for name, value in scope.items() if name not in seconds}


class Sampler:
    """With `varied` symbols, each point also holds other values of those, the rest being kept."""

    def __init__(self, domain: Domain, varied: Collection[str] = ()) -> None:
        self.domain = domain
        self.varied = domain.defined_from(varied)

    def point(self, choose: Coordinates, grain: Grain = Grain.FINE) -> Point | None:
        point = self.domain.point(choose, grain)
        return point and self.paired(point, grain)

    def paired(self, point: Point, grain: Grain = Grain.FINE, edge: float = 0.05) -> Point:
        if not self.varied:
            return point
        kept = {name: value for name, value in point.values.items() if name not in self.varied}
        random = Random(int(sum(point.coordinates.values()) * 2**40))
        for _ in range(_TRIES):
            other = self.domain.point(lambda *_: random.uniform(edge, 1 - edge), grain, kept)
            if other and any(other.values[name] != point.values[name] for name in self.varied):
                break
        second = {primed(name): (other or point).values[name] for name in self.varied}
        return Point({**point.values, **second}, point.coordinates)

    def _interior(self, seed: str, grain: Grain, size: float) -> Point | None:
        return self._at_sizes(seed, grain, dict.fromkeys(self.domain.sizes, size))

    def _at_sizes(self, seed: str, grain: Grain, sizes: Mapping[str, float]) -> Point | None:
        choose = _placed(sizes, Random(seed))
        attempts = (self.point(choose, grain) for _ in range(_TRIES))
        return next(filter(None, attempts), None)

    @cached_property
    def first(self) -> Point:
        """A point with small, round values, which makes a good counter-example."""
        point = self._interior("first", Grain.ROUND, 0.2) or next(self.scattered("first"), None)
        if point is None:
            raise ExerciseError("No values fit the symbols' bounds.", "Check each min and max.")
        return point

    @cached_property
    def generic(self) -> list[Point]:
        """For each length of vector, a point that no formula has a reason to be special at."""
        found: dict[tuple[int, ...], Point] = {}
        for size in self._sizes(_FAIRLY_LONG):
            if point := self._interior(f"generic {size}", Grain.RELAXED, size):
                found[tuple(point.values[name] for name in sorted(self.domain.sizes))] = point
        names = sorted(self.domain.sizes)
        # Two lengths that were always equal could be taken for each other.
        for shift in range(1, SIZES + 1) if len(names) > 1 else ():
            steps = {name: (n * shift + shift // 2) % SIZES for n, name in enumerate(names)}
            sizes = {name: SHORT_SHARE * (step + 0.5) / SIZES for name, step in steps.items()}
            if point := self._at_sizes(f"unequal {shift}", Grain.RELAXED, sizes):
                found.setdefault(tuple(point.values[name] for name in names), point)
        return list(found.values())

    @cached_property
    def mild(self) -> dict[Point, Point]:
        """Points inside, each drawn towards the middle, where exp(-x²) is not so tiny."""

        def drawn_in(point: Point, grain: Grain) -> Point:
            def choose(name: str, entry: int) -> float:
                place = point.coordinates.get((name, entry), 0.6)
                return place if self.domain.symbols[name].integer else 0.5 + (place - 0.5) / 3

            found = self.domain.point(choose, grain)
            return self.paired(found, grain, edge=0.38) if found else point

        relaxed = {point: drawn_in(point, Grain.RELAXED) for point in self.generic}
        return relaxed | {
            point: drawn_in(point, Grain.FINE) for point in (self.first, *self._inside)
        }

    def _sizes(self, longest: float = 1.0) -> list[float]:
        return (
            [*(SHORT_SHARE * (step + 0.5) / SIZES for step in range(SIZES)), longest]
            if self.domain.sizes
            else [0]
        )

    def thorough(self) -> Iterator[Point]:
        """Most answers are settled early, so each batch is drawn only once it is reached."""
        yield self.first
        yield from self.spread()

    def spread(self) -> Iterator[Point]:
        """Points inside, of every small size, at each symbol's edges, and in corners."""
        yield from self._inside
        yield from self._outlying

    @cached_property
    def _inside(self) -> list[Point]:
        sized = (self._interior(f"inside {size}", Grain.FINE, size) for size in self._sizes())
        return [*filter(None, sized), *islice(self.scattered("few"), _FEW)]

    @cached_property
    def _outlying(self) -> list[Point]:
        points = [*islice(self.scattered("all"), _SCATTERED), *map(self.point, self._edges())]
        return list({repr(point.values): point for point in points if point}.values())

    @cached_property
    def extremes(self) -> list[Point]:
        """Points past the usual edges, which a clipped value such as `max(p, 1e-15)` fails at."""
        random = Random("extremes")
        symbols, sizes = self.domain.symbols, self.domain.sizes
        reals = [name for name, symbol in symbols.items() if not symbol.integer]
        groups = [reals, *([name] for name in reals)] if len(reals) > 1 else [reals]
        pins = [dict.fromkeys(group, where) for group in groups if group for where in (0.0, 1.0)]
        pins += [dict.fromkeys(sizes, 1.0), dict.fromkeys(symbols, 1.0)] if sizes else []
        return list(filter(None, (self.point(_placed(x, random), Grain.EXTREME) for x in pins)))

    @cached_property
    def spare(self) -> list[Point]:
        return list(self.scattered("spare"))

    def scattered(self, seed: str) -> Iterator[Point]:
        random = Random(seed)
        return filter(
            None, (self.point(lambda *_: random.random()) for _ in range(_MOST_SCATTERED))
        )

    def _edges(self) -> Iterator[Coordinates]:
        random = Random("edges")
        symbols, sizes = self.domain.symbols, self.domain.sizes
        integers = [name for name, symbol in symbols.items() if symbol.integer]

        def pinned(names: Collection[str], where: float, count: int = -1) -> Coordinates:
            return lambda name, entry: (
                where if name in names and (count < 0 or entry < count) else random.random()
            )

        for where in (0.0, 1.0):
            yield pinned(integers, where)
            yield pinned(symbols.keys() - sizes, where)
            for name, symbol in symbols.items():
                yield pinned([name], where)
                if symbol.length:
                    yield pinned([name], where, 1)
        for where in (*_NEAR_EDGE, 0.5):
            yield from (pinned([name], where) for name in symbols if name not in sizes)
        yield from self._corners(random)
        for _ in range(_CORNERS // 2 if integers else 0):
            yield lambda name, _: random.random() * (0.08 if name in integers else 1)

    def _corners(self, random: Random) -> list[Coordinates]:
        """Every corner if they are few, and otherwise some at random."""
        symbols, sizes = self.domain.symbols, self.domain.sizes
        if 2 ** len(symbols) <= _CORNERS and not any(x.length for x in symbols.values()):
            corners = product((0.0, 1.0), repeat=len(symbols))
            return [_placed(dict(zip(symbols, ends, strict=True)), random) for ends in corners]
        return [
            lambda name, _: random.random() if name in sizes else random.choice((0.0, 1.0))
        ] * _CORNERS


def _placed(places: Mapping[str, float], random: Random) -> Coordinates:
    """These symbols at these places, and any others well inside their ranges."""
    return lambda name, _: places[name] if name in places else random.uniform(0.15, 0.85)
