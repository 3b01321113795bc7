"""What stands after `~` in the data: a draw from a family, a sample, or a made-up sentence."""

from __future__ import annotations

import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import cycle, islice
from typing import TYPE_CHECKING, cast

from flint import fmpq

from grader.errors import ExerciseError, Place, did_you_mean
from grader.exercise.decimals import SPREAD_FIGURES, decimals_for, round_draws, round_shares
from grader.exercise.formulas import Formula, Functions, Values, charge
from grader.exercise.streams import generator
from grader.inference.arguments import as_label, as_real, as_vector, as_whole
from grader.inference.counts import entries
from grader.inference.families import FAMILIES, Family, bind
from grader.notation.figures import rational
from grader.notation.steps import spend_steps
from grader.notation.tree import Call
from grader.notation.values import Value

if TYPE_CHECKING:
    from numpy.random import Generator

DRAW_LIMIT = 200_000
DECIMALS_LIMIT = 15

_STEPS_TO_ROUND = 10
_TRIAL_DRAWS = 25
_Trial = fmpq | tuple[fmpq, ...]


class Draw:
    """A draw made ready once, and then called with each student's values and random stream."""

    def __init__(self, call: Call, place: Place, functions: Functions) -> None:
        keywords = dict(call.keywords)
        if call.function == "multinomial" and "n" in keywords:
            keywords["size"] = keywords.pop("n")
        options = {name: keywords.pop(name) for name in ("size", "decimals") if name in keywords}
        self._options = {name: Formula(tree, place, functions) for name, tree in options.items()}
        self._name = call.function
        if call.function in FAMILIES:
            arguments = bind(replace(call, keywords=tuple(keywords.items()))).arguments
        else:
            _check_pick(call)
            arguments = call.arguments
        self._arguments = [Formula(tree, place, functions) for tree in arguments]

    def __call__(self, values: Values, rng: Generator) -> Value:
        arguments = [argument(values) for argument in self._arguments]
        charge(tuple(arguments))
        size = self._option("size", values, 0, DRAW_LIMIT)
        if self._name in _PICKS:
            return _PICKS[self._name](arguments, rng, size)
        decimals = self._option("decimals", values, -DECIMALS_LIMIT, DECIMALS_LIMIT)
        return _from_family(FAMILIES[self._name], arguments, rng, size, decimals)

    def _option(self, name: str, values: Values, least: int, most: int) -> int | None:
        if name not in self._options:
            return None
        return as_whole(self._options[name](values), least, most, f"'{name}'")


def _from_family(
    family: Family,
    arguments: Sequence[Value],
    rng: Generator,
    size: int | None,
    decimals: int | None,
) -> Value:
    from grader.inference.sampling import sample

    drawn = sample(family, arguments, rng, size)
    if not (floats := _floats(drawn)):
        return cast("Value", drawn)
    spend_steps(_STEPS_TO_ROUND * len(floats))
    if family.name == "dirichlet":
        enough = SPREAD_FIGURES - 1 + len(str(len(floats)))
        return round_shares(floats, enough if decimals is None else decimals)
    if decimals is None:
        decimals = decimals_for(_spread(family, tuple(map(_trial_values, arguments))))
    rounded = round_draws(floats, decimals, family, arguments)
    return rounded if isinstance(drawn, tuple) else rounded[0]


def _floats(drawn: object) -> list[float]:
    each = drawn if isinstance(drawn, tuple) else (drawn,)
    return [value for value in each if isinstance(value, float)]


def _trial_values(argument: Value) -> _Trial:
    if isinstance(argument, tuple | dict):
        some = islice(cycle(entries(argument)), _TRIAL_DRAWS)
        return tuple(rational(as_real(entry)) for entry in some)
    return rational(as_real(argument))


@lru_cache(maxsize=1024)
def _spread(family: Family, arguments: tuple[_Trial, ...]) -> float:
    """How far apart two draws usually are. The same arguments always give the same answer."""
    from grader.inference.sampling import sample

    rng = generator(("spread",))
    first, second = (_floats(sample(family, arguments, rng, _TRIAL_DRAWS)) for _ in range(2))
    return statistics.median(abs(a - b) for a, b in zip(first, second, strict=True))


def _sample(arguments: Sequence[Value], rng: Generator, size: int | None) -> Value:
    """Without replacement. From a table of columns, whole rows are taken."""
    source = arguments[0]
    length = _length(source)
    if (wanted := 1 if size is None else size) > length:
        cause = f"A sample of {wanted} cannot be taken from {length} without repeats."
        raise ExerciseError(cause, "Take fewer, or use ~ choice(…), which may repeat.")
    picks = rng.choice(length, wanted, replace=False).tolist()

    def take(column: Value) -> Value:
        members = as_vector(column)
        return members[picks[0]] if size is None else tuple(members[pick] for pick in picks)

    if isinstance(source, dict):
        return {name: take(column) for name, column in source.items()}
    return take(source)


def _length(source: Value) -> int:
    columns = source.values() if isinstance(source, dict) else (source,)
    if len(lengths := {len(as_vector(column)) for column in columns}) != 1:
        raise ExerciseError("These columns have different lengths.", "Give each one a full set.")
    return lengths.pop()


def _shuffle(arguments: Sequence[Value], rng: Generator, size: int | None) -> Value:
    return _sample(arguments, rng, _length(arguments[0]))


def _sentence(arguments: Sequence[Value], rng: Generator, size: int | None) -> Value:
    """One phrase from each argument in turn. An empty phrase makes its place optional."""
    slots = [slot if isinstance(slot, tuple) else (slot,) for slot in arguments]
    if not all(slots):
        raise ExerciseError("A list of phrases is empty.", 'Write [""] for nothing.')
    count = 1 if size is None else size
    phrases = [list(map(as_label, slot)) for slot in slots]
    longest = " ".join(max(choices, key=len) for choices in phrases)
    spend_steps(count * (len(slots) + len(longest) // 8))
    rows = rng.integers([len(slot) for slot in slots], size=(count, len(slots))).tolist()
    made = tuple(
        " ".join(filter(None, (choices[pick] for choices, pick in zip(phrases, row, strict=True))))
        for row in rows
    )
    return made[0] if size is None else made


_PICKS: Mapping[str, Callable[[Sequence[Value], Generator, int | None], Value]] = {
    "sample": _sample,
    "shuffle": _shuffle,
    "sentence": _sentence,
}
WAYS_TO_DRAW = (*FAMILIES, *_PICKS)
_USAGE = {
    "sample": "sample(list), or sample(list, size=…)",
    "shuffle": "shuffle(list)",
    "sentence": "sentence(phrases, phrases, …), with size=… for several",
}


def _check_pick(call: Call) -> None:
    name = call.function
    if name not in _PICKS:
        fix = did_you_mean(name, WAYS_TO_DRAW, f"Use one of: {', '.join(WAYS_TO_DRAW)}.")
        raise ExerciseError(f"'{name}' is not a way to draw.", fix)
    fits = len(call.arguments) >= 1 if name == "sentence" else len(call.arguments) == 1
    allowed = () if name == "shuffle" else ("size",)
    if not fits or any(keyword not in allowed for keyword, _ in call.keywords):
        raise ExerciseError(f"'{name}' cannot take these arguments.", f"Write {_USAGE[name]}.")
