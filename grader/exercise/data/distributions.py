"""Draws, written after `~` in the data: from a family, from a list, or of a sentence."""

import operator
import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import cycle, islice
from typing import Any, cast

from flint import fmpq
from numpy.random import Generator

from grader.errors import ExerciseError, Place, did_you_mean
from grader.exercise.data.decimals import SPREAD_FIGURES, Rounding, decimals_for, round_shares
from grader.exercise.data.formulas import Functions, SpecFormula, Values, charge
from grader.exercise.data.streams import generator
from grader.inference.families.family import Family
from grader.inference.families.sampling import distinct_positions, positions, sampler
from grader.inference.families.table import FAMILIES, bind
from grader.inference.text.arguments import as_label, as_real, as_vector, as_whole
from grader.inference.text.counts import entries
from grader.notation.budget import spend_operations
from grader.notation.figures import rational
from grader.notation.tree import Call
from grader.notation.values import Value

DRAW_LIMIT = 200_000
DECIMALS_LIMIT = 15

_OPERATIONS_TO_ROUND = 10
_TRIAL_DRAWS = 25
_Trial = fmpq | tuple[fmpq, ...]
# A draw whose arguments are known. It takes the stream and the size.
_Sampler = Callable[[Generator, int | None], Value]


class Draw:
    """A draw compiled once, and then called with each student's values and random stream."""

    def __init__(self, call: Call, place: Place, functions: Functions) -> None:
        keywords = dict(call.keywords)
        if (family := FAMILIES.get(call.function)) and family.size_keyword in keywords:
            keywords["size"] = keywords.pop(family.size_keyword)
        options = {name: keywords.pop(name) for name in ("size", "decimals") if name in keywords}
        self._options = {
            name: SpecFormula(tree, place, functions) for name, tree in options.items()
        }
        self._name = call.function
        if family:
            arguments = bind(replace(call, keywords=tuple(keywords.items()))).arguments
        else:
            _check_selection(call)
            arguments = call.arguments
        self._arguments = [SpecFormula(tree, place, functions) for tree in arguments]
        self._is_fixed = all(argument.is_constant for argument in self._arguments)
        self._is_fixed &= "decimals" not in options or self._options["decimals"].is_constant
        self._sampler: _Sampler | None = None

    def __call__(self, values: Values, rng: Generator) -> Value:
        draw = self._sampler or self._with_arguments(values)
        if self._is_fixed:
            self._sampler = draw
        return draw(rng, self._option("size", values, 0, DRAW_LIMIT))

    def _with_arguments(self, values: Values) -> _Sampler:
        arguments = tuple([argument(values) for argument in self._arguments])
        charge(*arguments)
        if self._name in _SELECTIONS:
            return _SELECTIONS[self._name](arguments)
        decimals = self._option("decimals", values, -DECIMALS_LIMIT, DECIMALS_LIMIT)
        return from_family(FAMILIES[self._name], arguments, decimals)

    def _option(self, name: str, values: Values, least: int, most: int) -> int | None:
        if name not in self._options:
            return None
        return as_whole(self._options[name](values), least, most, f"'{name}'")


def from_family(family: Family, arguments: Sequence[Value], decimals: int | None) -> _Sampler:
    sample = sampler(family, arguments)
    rounding: Rounding | None = None

    def draw(rng: Generator, size: int | None) -> Value:
        nonlocal rounding
        drawn: Any = sample(rng, size)
        if family.spreads:
            points = _rounded_points(
                [drawn] if size is None else drawn, family, arguments, decimals
            )
            return points[0] if size is None else points
        each = drawn if isinstance(drawn, tuple) else (drawn,)
        if not each or not isinstance(each[0], float):
            return cast("Value", drawn)
        spend_operations(_OPERATIONS_TO_ROUND * len(each))
        if family.on_simplex:
            enough = SPREAD_FIGURES - 1 + len(str(len(each)))
            return round_shares(each, enough if decimals is None else decimals)
        if rounding is None:
            places = usual_decimals(family, arguments) if decimals is None else decimals
            rounding = Rounding(places, family, arguments)
        return rounding(each) if isinstance(drawn, tuple) else rounding(each)[0]

    return draw


def _rounded_points(
    points: Sequence[Sequence[float]],
    family: Family,
    arguments: Sequence[Value],
    decimals: int | None,
) -> tuple[Value, ...]:
    """Each coordinate is rounded by its own spread."""
    assert family.spreads
    spend_operations(_OPERATIONS_TO_ROUND * sum(map(len, points)))
    places = [decimals_for(x) if decimals is None else decimals for x in family.spreads(*arguments)]
    columns = zip(places, zip(*points, strict=True), strict=False)
    return tuple(zip(*(Rounding(n, family, ())(column) for n, column in columns), strict=True))


def usual_decimals(family: Family, arguments: Sequence[Value]) -> int:
    """By how far apart two draws usually are. The same arguments always give the same answer."""
    sample, rng = sampler(family, tuple(map(_trial_values, arguments))), generator(("spread",))
    first, second = (cast("tuple[float, ...]", sample(rng, _TRIAL_DRAWS)) for _ in range(2))
    return decimals_for(statistics.median(map(abs, map(operator.sub, first, second))))


def _trial_values(argument: Value) -> _Trial:
    if isinstance(argument, tuple | dict):
        some = islice(cycle(entries(argument)), _TRIAL_DRAWS)
        return tuple(rational(as_real(entry)) for entry in some)
    return rational(as_real(argument))


def _sample(arguments: Sequence[Value]) -> _Sampler:
    """Without replacement. From a table of columns, whole rows are taken."""
    source = arguments[0]
    length = _length(source)

    def draw(rng: Generator, size: int | None) -> Value:
        if (wanted := 1 if size is None else size) > length:
            cause = f"A sample of {wanted} cannot be taken from {length} without repeats."
            raise ExerciseError(cause, "Take fewer, or use ~ choice(…), which may repeat.")
        picks = distinct_positions(rng, length, wanted)

        def take(column: Value) -> Value:
            members = as_vector(column)
            return members[picks[0]] if size is None else tuple([members[k] for k in picks])

        if isinstance(source, dict):
            return {name: take(column) for name, column in source.items()}
        return take(source)

    return draw


def _length(source: Value) -> int:
    columns = source.values() if isinstance(source, dict) else (source,)
    if len(lengths := {len(as_vector(column)) for column in columns}) != 1:
        raise ExerciseError("These columns have different lengths.", "Give each one a full set.")
    return lengths.pop()


def _shuffle(arguments: Sequence[Value]) -> _Sampler:
    sample, length = _sample(arguments), _length(arguments[0])
    return lambda rng, _: sample(rng, length)


def _sentence(arguments: Sequence[Value]) -> _Sampler:
    """One phrase from each argument in turn. An empty phrase makes its place optional."""
    slots = [slot if isinstance(slot, tuple) else (slot,) for slot in arguments]
    if not all(slots):
        raise ExerciseError("A list of phrases is empty.", 'Write [""] for nothing.')
    phrases = [list(map(as_label, slot)) for slot in slots]
    lengths = list(map(len, slots))
    operations = len(slots) + sum(1 + max(map(len, choices)) for choices in phrases) // 8

    def draw(rng: Generator, size: int | None) -> Value:
        count = 1 if size is None else size
        spend_operations(count * operations)
        chosen = map(operator.getitem, cycle(phrases), positions(rng, lengths * count))
        made = tuple([" ".join(filter(None, islice(chosen, len(slots)))) for _ in range(count)])
        return made[0] if size is None else made

    return draw


_SELECTIONS: Mapping[str, Callable[[Sequence[Value]], _Sampler]] = {
    "sample": _sample,
    "shuffle": _shuffle,
    "sentence": _sentence,
}
WAYS_TO_DRAW = (*FAMILIES, *_SELECTIONS)
_USAGE = {
    "sample": "sample(list), or sample(list, size=…)",
    "shuffle": "shuffle(list)",
    "sentence": "sentence(phrases, phrases, …), with size=… for several",
}


def _check_selection(call: Call) -> None:
    name = call.function
    if name not in _SELECTIONS:
        fix = did_you_mean(name, WAYS_TO_DRAW, f"Use one of: {', '.join(WAYS_TO_DRAW)}.")
        raise ExerciseError(f"'{name}' is not a way to draw.", fix)
    fits = len(call.arguments) >= 1 if name == "sentence" else len(call.arguments) == 1
    allowed = () if name == "shuffle" else ("size",)
    if not fits or any(keyword not in allowed for keyword, _ in call.keywords):
        raise ExerciseError(f"'{name}' cannot take these arguments.", f"Write {_USAGE[name]}.")
