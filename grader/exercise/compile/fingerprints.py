"""Numeric fingerprints: a formula's values on fixed data, which show that two formulas are one."""

import zlib
from collections.abc import Hashable, Iterable
from contextlib import suppress
from typing import TypeAlias

from flint import arb, fmpq

from grader.errors import ExerciseError
from grader.exercise.compile.quantity import Dataset, Quantity
from grader.exercise.compile.samples import Samples
from grader.exercise.compile.symbols import is_longer_than
from grader.exercise.data.formulas import LENGTH, SpecFormula, Values
from grader.exercise.spec.model_calls import model_calls, outside_model_calls
from grader.marking.shape import Symbol
from grader.marking.values import is_real, reals
from grader.notation.edit import free_indices, free_names
from grader.notation.figures import rational, show_number
from grader.notation.tree import Node
from grader.notation.values import Value

_FIGURES = 10
# Unrelated answers to one set of data are often both 2/3, and hardly ever both 37/113.
_SIMPLE_DENOMINATOR = 50
# In nodes. Estimates put into a log-likelihood can make a formula that takes seconds to try.
_LONGEST = 600
_FEWEST_DISTINCT = 3

# A value for each data set, or None where there is none.
Series: TypeAlias = tuple[Value | None, ...]


class Fingerprints:
    def __init__(self, samples: Samples) -> None:
        self.estimates, self.exercise = samples.estimates, samples.estimates.exercise
        self.samples = samples
        self.datasets = [*samples.first, *samples.nudged]
        self._unnudged = len(samples.first)
        model = self.exercise.model
        self._symbols = {symbol.name: symbol for symbol in (model.parameters if model else ())}
        self._series: dict[Node, Series] = {}
        self._found: dict[Node, Hashable] = {}

    def declare(self, symbols: Iterable[Symbol]) -> None:
        """Symbols that are no data get arbitrary values within their ranges."""
        self._symbols = {symbol.name: symbol for symbol in symbols} | self._symbols

    def unknowns(self, tree: Node) -> list[str]:
        """The names in a formula that the data give no value."""
        values = self.datasets[0].values
        has_length = any(isinstance(value, tuple) for value in values.values())
        return sorted(
            outside_model_calls(tree) - values.keys() - ({LENGTH} if has_length else set())
        )

    def of(self, tree: Node) -> Hashable:
        """None if it would take a search to find, or if it could be another formula's by chance."""
        if tree not in self._found:
            closed = self.estimates.closed(tree)
            is_long = is_longer_than(closed, _LONGEST)
            plain = not is_long and free_names(closed) and not model_calls(closed)
            self._found[tree] = self.of_series(self.series(closed)) if plain else None
        return self._found[tree]

    def of_series(self, series: Series) -> Hashable:
        for values in (series[: self._unnudged], series):
            digests = tuple(map(digest, values))
            numbers = (x for value in values if value is not None for x in reals(value))
            if len(set(digests) - {None}) >= _FEWEST_DISTINCT or not all(map(_is_simple, numbers)):
                return digests
        return None

    def series(self, tree: Node) -> Series:
        if tree not in self._series:
            positions = range(len(self.datasets))
            quantity = self.compiled(tree)
            self._series[tree] = tuple(
                self.value(quantity, n) if quantity else None for n in positions
            )
        return self._series[tree]

    def compiled(self, tree: Node) -> Quantity | None:
        with suppress(ExerciseError):
            # A vector's estimate is closed as a formula for entry i, which is no list.
            closed = self.estimates.closed(tree)
            tree = tree if free_indices(closed) else closed
            return Quantity(tree, self.exercise.text_place, self.estimates)
        return None

    def value(self, quantity: Quantity, n: int, fixed: Values | None = None) -> Value | None:
        """Its value for data set n, if it has one."""
        with suppress(ExerciseError):
            return quantity(self.datasets[n], {**self.arbitrary(quantity.tree, n), **(fixed or {})})
        return None

    def arbitrary(self, tree: Node, n: int) -> dict[str, Value]:
        """A value for each unknown, the same in every formula."""
        symbols = (self._symbols.get(name, Symbol(name)) for name in self.unknowns(tree))
        return {symbol.name: self._arbitrary(symbol, self.datasets[n], n) for symbol in symbols}

    def _arbitrary(self, symbol: Symbol, dataset: Dataset, n: int) -> Value:
        def known(tree: Node | None) -> fmpq | None:
            with suppress(ExerciseError):
                value = SpecFormula(tree, self.exercise.text_place)(dataset.values) if tree else ""
                return rational(value) if is_real(value) else None
            return None

        low, high = known(symbol.min), known(symbol.max)
        width = fmpq(40 if symbol.integer else 1) if low is None or high is None else high - low
        start = low if low is not None else fmpq(0) if high is None else high - width

        def entry(position: int) -> Value:
            share = fmpq(100 + zlib.crc32(f"{symbol.name} {n} {position}".encode()) % 797, 997)
            return int((start + share * width).ceil()) if symbol.integer else start + share * width

        if symbol.length is None:
            return entry(0)
        return tuple(map(entry, range(int((known(symbol.length) or fmpq(3)).floor()))))


def digest(value: Value | None) -> Hashable:
    """What equal values share, though one may come from a numerical search."""
    if isinstance(value, tuple):
        return tuple(map(digest, value))
    if isinstance(value, dict):
        return frozenset((label, digest(entry)) for label, entry in value.items())
    return value if value is None or isinstance(value, str | bool) else show_number(value, _FIGURES)


def _is_simple(number: Value) -> bool:
    if isinstance(number, arb):
        return not number.is_finite() or number.contains_integer()
    return not isinstance(number, fmpq) or number.denominator < _SIMPLE_DENOMINATOR
