"""How often a variant drawn at random would agree with a given list of numbers.

Multiplying the chances of the single numbers would be wrong, because one part often follows from
others (a variance and its root) and some parts take few values. So each number's chance is raised
to the rate at which variants that agree on the numbers before it agree on it too.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Column: TypeAlias = tuple[str, int]  # a part, and an entry of its answer
Numbers: TypeAlias = Mapping[Column, float]
Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]

NEIGHBOURS = 20  # the values from which the density round a number is estimated
ENOUGH_PAIRS = 30  # from which a rate of agreement is estimated


@dataclass(frozen=True, slots=True)
class Window:
    """The values that a typed number could be a rounding of."""

    low: float
    high: float

    def holds(self, values: Floats) -> NDArray[np.bool_]:
        return (self.low <= values) & (values <= self.high)


class SortedColumn:
    """One number of each variant, sorted so that a window is found by bisection."""

    def __init__(self, values: Floats) -> None:
        self.values = values
        self.order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
        self.ascending = values[self.order]

    def within(self, window: Window) -> Integers:
        """The rows whose value is in the window."""
        first = self.ascending.searchsorted(window.low)
        return self.order[first : self.ascending.searchsorted(window.high, "right")]

    def expected_within(self, window: Window) -> float:
        """How many rows a window this wide would hold, going by the values near it."""
        middle = (window.low + window.high) / 2
        at = int(self.ascending.searchsorted(middle))
        near = self.ascending[max(at - NEIGHBOURS, 0) : at + NEIGHBOURS]
        distances = np.sort(np.abs(near - middle))[:NEIGHBOURS]
        if not distances.size or not distances[-1]:
            return float(distances.size)
        return float(distances.size * (window.high - window.low) / (2 * distances[-1]))


def column_of(rows: Sequence[Numbers], column: Column) -> Floats:
    return np.array([row.get(column, math.nan) for row in rows])


def agreement_floors(keys: Sequence[Numbers]) -> dict[Column, float]:
    """For each column, the least chance of agreement that may be claimed for it."""
    columns = sorted({column for key in keys for column in key})
    ranks = {column: _ranks(column_of(keys, column)) for column in columns}
    all_pairs = math.comb(len(keys), 2)
    floors: dict[Column, float] = {}
    for column in sorted(columns, key=lambda column: _agreeing_pairs(ranks[column])):
        earlier = [ranks[other] for other in floors]
        conditions = [[other] for other in earlier] + ([earlier] if len(earlier) > 1 else [])
        rates = (rate for given in conditions for rate in _raised_rates(ranks[column], given))
        floors[column] = max([(_agreeing_pairs(ranks[column]) + 1) / (all_pairs + 1), *rates])
    return floors


def _raised_rates(ranks: Integers, given: Sequence[Integers]) -> Iterator[float]:
    """Rates of agreement on `ranks` among pairs that agree on `given`, where chance is exceeded.

    Few pairs agree exactly on continuous values, so ever wider runs of ranks count as agreeing.
    """
    all_pairs = math.comb(len(ranks), 2) or 1
    for power in range(len(ranks).bit_length()):
        run = ranks >> power
        groups = _groups([other >> power for other in given])
        pairs = _agreeing_pairs(groups)
        agreeing = _agreeing_pairs(_groups([groups, run]))
        expected = pairs * _agreeing_pairs(run) / all_pairs
        if agreeing > expected + 3 * math.sqrt(expected) + 2:
            yield agreeing / pairs
        if pairs >= ENOUGH_PAIRS:
            return


def _ranks(values: Floats) -> Integers:
    """Each value's place in order. Equal values share one, whatever their last bits."""
    mantissas, exponents = np.frexp(values)
    rounded = np.ldexp(mantissas.round(10), exponents)
    return np.sort(rounded).searchsorted(rounded)


def _groups(columns: Sequence[Integers]) -> Integers:
    """A small number for each row, the same for rows that agree in every column."""
    groups = columns[0]
    for column in columns[1:]:
        groups = np.unique(groups * len(column) + column, return_inverse=True)[1]
    return groups


def _agreeing_pairs(groups: Integers) -> int:
    sizes = np.bincount(groups)
    return int((sizes * (sizes - 1)).sum()) // 2
