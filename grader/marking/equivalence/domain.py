"""The values that symbols may take, and points among them.

A point is made from coordinates between 0 and 1, one for each scalar or entry. Each is scaled to
its symbol's range given the symbols before it, so bounds such as `D <= N` hold by construction.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from graphlib import CycleError, TopologicalSorter
from itertools import repeat
from typing import Any, TypeAlias

from flint import fmpq

from grader.errors import ExerciseError
from grader.marking.shape import Symbol
from grader.notation.edit import free_names
from grader.notation.evaluate.arithmetic import is_infinite, whole
from grader.notation.evaluate.exact import evaluator
from grader.notation.evaluate.walk import Scope
from grader.notation.figures import rational, round_figures
from grader.notation.problems import NoValueError
from grader.notation.values import Real

LONGEST_VECTOR = 2000
SIZES = 8  # how many of the smallest lengths of a vector are each tried
SHORT_SHARE = 0.9  # of a length's coordinate, which goes to those lengths
_LONG = 40  # how much longer than its least a vector is at the upper edge
_EXTREME_LONG = 300
_GRID = 2**44  # reals come this close to an open bound
_EXTREME_SHARE = fmpq(1, 2**1100)  # past any float, as `max(p, 1e-300)` needs
_UNBOUNDED_STEP = 8
_MODEST = 10
_MOST_RANGES = 200

Exact: TypeAlias = int | fmpq
Bound: TypeAlias = Exact | None
# A symbol's name and the number of an entry, counted from 0, give a coordinate.
Coordinates: TypeAlias = Callable[[str, int], float]


class Grain(Enum):
    """How values are drawn. ROUND and RELAXED ones keep to the modest part of a wide range."""

    ROUND = auto()  # small values of few figures, for counter-examples
    FINE = auto()
    RELAXED = auto()  # integers other than lengths take real values too
    EXTREME = auto()  # as FINE, but reals come far closer to a bound, and vectors are far longer


@dataclass(frozen=True, slots=True, eq=False)
class Point:
    values: Scope
    coordinates: Mapping[tuple[str, int], float]


@dataclass(frozen=True, slots=True)
class Unknown:
    """The unknown's range, and the values of all symbols for any value of it."""

    low: Bound
    high: Bound
    scope: Callable[[Any], Scope]

    def admits(self, root: Real) -> bool:
        return (self.low is None or root > self.low) and (self.high is None or root < self.high)


class _EmptyRangeError(Exception):
    """Earlier symbols have left this one no value."""


class Domain:
    def __init__(self, symbols: Sequence[Symbol]) -> None:
        by_name = {symbol.name: symbol for symbol in symbols}
        self.needs = {symbol.name: _needs(symbol) for symbol in symbols}
        for name, needed in self.needs.items():
            for unknown in set(needed) - by_name.keys():
                raise ExerciseError(f"The symbol '{name}' depends on '{unknown}', which is none.")
        try:
            order = list(TopologicalSorter(self.needs).static_order())
        except CycleError as error:
            circle = " and ".join(error.args[1][1:])
            raise ExerciseError(f"The symbols {circle} depend on each other.") from None
        self.symbols = {name: by_name[name] for name in order}
        self._formulas = {
            symbol.name: {key: evaluator(tree) for key, tree in symbol.formulas().items()}
            for symbol in symbols
        }
        self.bounding = {name for needed in self.needs.values() for name in needed}
        self._ranges: dict[tuple[object, ...], list[tuple[Bound, Bound]]] = {}
        self.sizes = {
            name for symbol in symbols if symbol.length for name in free_names(symbol.length)
        }

    def sources(self, names: Collection[str]) -> set[str]:
        """These symbols, and all that their ranges depend on."""
        found = {name for name in names if name in self.symbols}
        for name in reversed(self.symbols):
            if name in found:
                found.update(self.needs[name])
        return found

    def defined_from(self, names: Collection[str]) -> set[str]:
        """These symbols, and those whose definitions use them."""
        found = set(names)
        for name, symbol in self.symbols.items():
            if symbol.definition and found.intersection(self.needs[name]):
                found.add(name)
        return found

    def point(
        self, choose: Coordinates, grain: Grain = Grain.FINE, kept: Scope | None = None
    ) -> Point | None:
        """None if the coordinates leave a symbol no value, or a `kept` one out of its range."""
        values: dict[str, Any] = {}
        used: dict[tuple[str, int], float] = {}

        def coordinate(name: str, entry: int) -> float:
            x = choose(name, entry)
            x = used[name, entry] = 0.0 if x < 0 else 1.0 if x > 1 else x
            return x

        try:
            for name, symbol in self.symbols.items():
                if symbol.definition:
                    values[name] = self._formulas[name]["definition"](values)
                    if isinstance(values[name], tuple) != bool(symbol.length):
                        fix = "A vector needs a 'length', and a number must have none."
                        raise ExerciseError(f"'{name}' does not fit its definition.", fix)
                elif kept and name in kept:
                    values[name] = kept[name]
                    self._require_inside(symbol, values)
                else:
                    values[name] = self._draw(symbol, values, coordinate, grain)
        except (_EmptyRangeError, NoValueError):
            return None
        return Point(values, used)

    def ranges(self, name: str, values: Scope) -> list[tuple[Bound, Bound]]:
        """The least and greatest value of each entry, or of the scalar."""
        key = name, *[values[needed] for needed in self.needs[name]]
        # Whole numbers such as a length recur, and are quick to look up.
        recurs = all(type(value) is int for value in key[1:])
        if recurs and key in self._ranges:
            return self._ranges[key]
        formulas = self._formulas[name]
        length = whole(_exact(formulas["length"](values)) or 0) if "length" in formulas else 1
        if length is None or length < 1:
            raise _EmptyRangeError
        if length > LONGEST_VECTOR:
            raise ExerciseError(f"The vector '{name}' has over {LONGEST_VECTOR} entries.")
        lows = formulas["min"](values) if "min" in formulas else None
        highs = formulas["max"](values) if "max" in formulas else None
        ranges = list(zip(_each(lows, length), _each(highs, length), strict=False))
        if recurs and len(self._ranges) < _MOST_RANGES:
            self._ranges[key] = ranges
        return ranges

    def _require_inside(self, symbol: Symbol, values: Scope) -> None:
        value = values[symbol.name]
        entries = value if isinstance(value, tuple) else (value,)
        ranges = self.ranges(symbol.name, values)
        if len(entries) != len(ranges):
            raise _EmptyRangeError
        for entry, (low, high) in zip(entries, ranges, strict=True):
            if (low is not None and entry < low) or (high is not None and entry > high):
                raise _EmptyRangeError
        if symbol.total and sum(entries) != self._formulas[symbol.name]["total"](values):
            raise _EmptyRangeError

    def _draw(
        self, symbol: Symbol, values: Scope, coordinate: Coordinates, grain: Grain
    ) -> Exact | tuple[Exact, ...]:
        name = symbol.name
        ranges = self.ranges(name, values)
        if name in self.sizes:
            return _length(*ranges[0], coordinate(name, 0), grain)
        total = _exact(self._formulas[name]["total"](values)) if symbol.total else None
        free = not symbol.integer and total is None and name not in self.bounding
        if free and grain in (Grain.ROUND, Grain.RELAXED):
            ranges = [_modest(*ends) for ends in ranges]
        pick = _integer if symbol.integer and grain is not Grain.RELAXED else _real
        entries: list[Exact] = []
        for entry, (low, high) in enumerate(ranges):
            if total is not None:
                low, high = _share(total - sum(entries), low, high, ranges[entry + 1 :])
            entries.append(pick(low, high, coordinate(name, entry), grain))
        closed = symbol.integer or total is None
        if not closed and any(x in ends for x, ends in zip(entries, ranges, strict=True)):
            raise _EmptyRangeError
        return tuple(entries) if symbol.length else entries[0]


def _needs(symbol: Symbol) -> list[str]:
    trees = [symbol.definition] if symbol.definition else symbol.formulas().values()
    return sorted({name for tree in trees for name in free_names(tree)})


def _exact(value: Any) -> Bound:
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, str | tuple | dict):
        raise ExerciseError("A symbol's bound, length or total must be a number.")
    if is_infinite(value):
        return None
    exact = rational(value)
    return int(exact.numerator) if exact.denominator == 1 else exact


def _each(bound: Any, length: int) -> Iterator[Bound]:
    return map(_exact, bound) if isinstance(bound, tuple) else repeat(_exact(bound), length)


def _share(
    left: Exact, low: Bound, high: Bound, later: Sequence[tuple[Bound, Bound]]
) -> tuple[Bound, Bound]:
    """An entry's range, narrowed so that the later entries can make up what is left."""
    lows = [bound for bound, _ in later if bound is not None]
    highs = [bound for _, bound in later if bound is not None]
    if len(highs) == len(later):
        low = left - sum(highs) if low is None else max(low, left - sum(highs))
    if len(lows) == len(later):
        high = left - sum(lows) if high is None else min(high, left - sum(lows))
    return low, high


def _modest(low: Bound, high: Bound) -> tuple[Bound, Bound]:
    """The part of a range nearest zero, where `1 + exp(-x*y)` needs no great precision."""
    if low is None or high is None:
        return low, high
    reach = _MODEST * (1 + max(low, -high, 0))
    return max(low, -reach), min(high, reach)


def _length(low: Bound, high: Bound, where: float, grain: Grain) -> int:
    least = max(1, _ceiling(low or 1))
    if high is not None and high < least:
        raise _EmptyRangeError
    short = where < SHORT_SHARE
    most = least + (SIZES - 1 if short else _EXTREME_LONG if grain is Grain.EXTREME else _LONG)
    where = where / SHORT_SHARE if short else (where - SHORT_SHARE) / (1 - SHORT_SHARE)
    most = most if high is None else min(_floor(high), most)
    return _integer(least if short else min(least + SIZES, most), most, where, Grain.FINE)


def _floor(x: Exact) -> int:
    return x if isinstance(x, int) else int(x.floor())


def _ceiling(x: Exact) -> int:
    return -_floor(-x)


def _integer(low: Bound, high: Bound, where: float, grain: Grain) -> int:
    if low is None or high is None:
        step = int(_UNBOUNDED_STEP * where / (1.002 - where))
        if low is not None:
            return _ceiling(low) + step
        back = int(_UNBOUNDED_STEP * (1 - where) / (where + 0.002))
        return step - back if high is None else _floor(high) - back
    least, most = _ceiling(low), _floor(high)
    if most < least:
        raise _EmptyRangeError
    if grain is Grain.ROUND:
        most = min(most, least + 9)
    return min(most, least + (most - least + 1) * int(where * _GRID) // _GRID)


def _real(low: Bound, high: Bound, where: float, grain: Grain) -> Exact:
    if low is not None and high is not None and high <= low:
        if high < low:
            raise _EmptyRangeError
        return low
    if grain is Grain.EXTREME and where in (0, 1):
        return scale(low, high, 1 - _EXTREME_SHARE if where else _EXTREME_SHARE)
    value = scale(low, high, fmpq(min(max(int(where * _GRID), 1), _GRID - 1), _GRID))
    if grain is Grain.ROUND:
        for figures in range(1, 8):
            near = round_figures(value, figures)
            if (low is None or near > low) and (high is None or near < high) and abs(near) != 1:
                return near
    return value


def scale(low: Bound, high: Bound, share: fmpq) -> fmpq:
    """Stretch the open interval from 0 to 1 over a range that may have no ends."""
    if low is not None and high is not None:
        return low + (high - low) * share
    odds = share / (1 - share)
    if low is not None:
        return low + 2 * odds
    return 2 * (odds - 1 / odds) if high is None else high - 2 / odds
