"""What is to be maximised, for one set of data: its value anywhere, and where it is allowed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from flint import arb, fmpq

from grader.inference.model.model import Data, Method, Model, NoEstimate, compiled
from grader.inference.model.region import region
from grader.inference.optimise.tape import BALLS, FLOATS, MINUS_INFINITY, Numeric, Run, Tape
from grader.inference.symbolic.algebra import depends
from grader.inference.symbolic.calculus import differentiate
from grader.inference.symbolic.formulas import likelihood, log_likelihood
from grader.inference.symbolic.stable import entry_by_entry, stabilised, unrolled, with_weights
from grader.notation.edit import call, free_names
from grader.notation.evaluate.arithmetic import precision
from grader.notation.figures import rational, to_float
from grader.notation.print.text import plain
from grader.notation.problems import NoValueError
from grader.notation.tree import Entry, Name, Node
from grader.notation.values import Real, Value, members

# The parameters in one row, with a vector's entries in place.
Point: TypeAlias = tuple[Real, ...]

BITS = 384
_ARRAY_SIZE = 100_000


@dataclass(frozen=True, eq=False)
class Form:
    """The objective with each entry of a vector parameter as an unknown of its own."""

    unknowns: tuple[Name | Entry, ...]
    log: Node
    joint: tuple[Node, ...]
    tape: Tape
    outputs: tuple[int, ...]  # the slots of `log` and of `joint`

    @cached_property
    def slopes(self) -> list[Node]:
        return [differentiate(self.log, unknown) for unknown in self.unknowns]

    @cached_property
    def twins(self) -> list[tuple[int, int]]:
        """Each entry of a vector that has the same slope as an earlier one, with that one."""
        if self.joint or all(isinstance(unknown, Name) for unknown in self.unknowns):
            return []
        keys = [
            (unknown.name, slope) for unknown, slope in zip(self.unknowns, self.slopes, strict=True)
        ]
        return [(k, keys.index(key)) for k, key in enumerate(keys) if keys.index(key) != k]


@lru_cache(maxsize=256)
def _form(model: Model, method: Method, vectors: tuple[tuple[str, int], ...]) -> Form:
    sizes = dict(vectors)
    unknowns: list[Name | Entry] = []
    for name in model.names:
        unknowns += (
            [Entry(name, k + 1) for k in range(sizes[name])] if name in sizes else [Name(name)]
        )
    where = region(model, method)
    log = stabilised(unrolled(log_likelihood(model, method), sizes), model.names, where.facts)
    joint = [each for room in where.joint for each in entry_by_entry(unrolled(room, sizes), sizes)]
    tape = Tape(unknowns)
    outputs = tuple(map(tape.record, (with_weights(log, model.names), *joint)))
    return Form(tuple(unknowns), log, tuple(joint), tape, outputs)


# The data that a bound needs, and the bound as a function of them.
_Bound: TypeAlias = tuple[frozenset[str], Callable[[Data], Value]]


class _Bounds(NamedTuple):
    lows: dict[str, list[_Bound]]
    highs: dict[str, list[_Bound]]
    whole: frozenset[str]


@lru_cache(maxsize=256)
def _bounds(model: Model, method: Method) -> _Bounds:
    where = region(model, method)
    lows, highs = (
        {name: [(free_names(t), compiled(t)) for t in trees] for name, trees in side.items()}
        for side in (where.lows, where.highs)
    )
    return _Bounds(lows, highs, frozenset(p.name for p in model.parameters if p.integer))


def real(value: Value) -> Real:
    if not isinstance(value, (int, fmpq, arb)):
        raise NoValueError("A number is needed here.")
    return value


class Objective:
    """The log-likelihood, or log-posterior, up to a constant."""

    def __init__(self, model: Model, method: Method, data: Data) -> None:
        self.model = model
        self.method = method
        self.data = data
        self._statistics: dict[Callable[[Data], Value], Value] = {}
        self.last_worked_out: tuple[Point, Value] | None = None
        self.values = model.values(data)
        check_data(model, method, self.values)
        vectors = [(p.name, self._work_out(p.length)) for p in model.parameters if p.length]
        self.form = _form(model, method, tuple((name, int(rational(n))) for name, n in vectors))
        self.names = [unknown.name for unknown in self.form.unknowns]
        bounds = _bounds(model, method)
        lows = {name: self._bound(each, max) for name, each in bounds.lows.items()}
        highs = {name: self._bound(each, min) for name, each in bounds.highs.items()}
        for name in bounds.whole:
            low, high = lows[name], highs[name]
            lows[name] = None if low is None else int(rational(low).ceil())
            highs[name] = None if high is None else int(rational(high).floor())
        self.lows = list(map(lows.__getitem__, self.names))
        self.highs = list(map(highs.__getitem__, self.names))
        self.whole = [k for k, name in enumerate(self.names) if name in bounds.whole]
        self.options = {
            self.form.unknowns.index(factor.observed): [*map(self._work_out, factor.options)]
            for factor in model.factors(method)
            if factor.options and factor.observed in self.form.unknowns
        }
        self.totals = [
            ([k for k, name in enumerate(self.names) if name == p.name], self._work_out(p.total))
            for p in model.parameters
            if p.total is not None
        ]

    def statistic(self, tree: Node) -> Value:
        """A formula in the data. The likelihood, its slopes and the estimator share their sums."""
        formula = compiled(tree)
        if (value := self._statistics.get(formula)) is None:
            value = self._statistics[formula] = formula(self.values)
        return value

    def _work_out(self, tree: Node) -> Real:
        return real(self.statistic(tree))

    def _bound(self, bounds: Sequence[_Bound], tightest: Callable[..., Real]) -> Real | None:
        found = []
        for names, work_out in bounds:
            # With no observations, max(x) bounds nothing.
            if not names or all(self.values[name] != () for name in names):
                found.append(real(work_out(self.values)))
        return tightest(found, key=rational) if len(found) > 1 else found[0] if found else None

    def knowing(self, extra: Data) -> "Objective":
        """A copy with further names, which the model does not use, for other formulas to use."""
        wider = copy(self)
        wider.values, wider._statistics = {**self.values, **extra}, dict(self._statistics)
        return wider

    def holding(self, values: Mapping[int, Real]) -> "Objective":
        """A copy in which some coordinates can take only one value, or none if out of bounds."""
        held = copy(self)
        vars(held).pop("rough_bounds", None)
        held.lows, held.highs = list(self.lows), list(self.highs)
        held.whole = [k for k in self.whole if k not in values]
        held.options = {k: each for k, each in self.options.items() if k not in values}
        for k, value in values.items():
            allowed = _between(self.lows[k], arb(value), self.highs[k])
            held.lows[k], held.highs[k] = value, value if allowed else value - 1
        return held

    def without_twins(self) -> "Objective":
        """A copy with each of several entries that count only by their sum held at 0, but one."""
        return self.holding({k: 0 for k, _ in self.twins}) if self.twins else self

    @property
    def twins(self) -> list[tuple[int, int]]:
        return [
            (k, other)
            for k, other in self.form.twins
            if self.lows[k] == self.lows[other] == 0 and not self.whole
        ]

    @property
    def title(self) -> str:
        return "likelihood" if self.method is Method.MLE else "posterior"

    @cached_property
    def observations(self) -> int:
        """The length of the longest vector of data."""
        return max(
            (len(members(self.values.get(name, 0))) for name in self.model.lengths), default=1
        )

    @cached_property
    def _on_balls(self) -> Run:
        return self.form.tape.bind(self.statistic, BALLS)

    @cached_property
    def _on_floats(self) -> Run:
        return self.form.tape.bind(self.statistic, FLOATS)

    def value(self, point: Point, anywhere: bool = False) -> arb:
        """-inf outside the region, unless `anywhere`; NaN where there is no value."""
        with precision(BITS):
            return self.height(list(map(arb, point)), anywhere)

    def height(self, balls: Sequence[arb], anywhere: bool = False) -> arb:
        """`value`, for a caller that has set the precision."""
        if not anywhere and not all(map(_between, self.lows, balls, self.highs)):
            return MINUS_INFINITY
        log, *rooms = self._on_balls(balls, self.form.outputs)
        outside = rooms and not anywhere and any(np.any(room < 0) for room in rooms)
        return MINUS_INFINITY if outside else arb(log)

    def rough_values(self, points: Numeric) -> Numeric:
        """The same in floats, for each row of an array. No value counts as -inf."""
        lows, highs = self.rough_bounds
        outside = np.logical_or.reduce((points < lows) | (points > highs), axis=1)
        return self._rough([*points.T[:, :, None]], outside)

    def rough_slice(self, point: Sequence[float], k: int, grid: Numeric) -> Numeric:
        """The same as one coordinate of a point in the region runs through a grid."""
        inputs: list[Numeric] = list(map(np.float64, point))
        inputs[k] = grid[:, None]
        lows, highs = self.rough_bounds
        return self._rough(inputs, (grid < lows[k]) | (grid > highs[k]))

    def _rough(self, inputs: list[Numeric], outside: Numeric) -> Numeric:
        """Each input is one float, or a column with a row for each point."""
        rows = max(1, _ARRAY_SIZE // max(self.observations, 1))
        if len(outside) > rows:
            parts = (slice(first, first + rows) for first in range(0, len(outside), rows))
            return np.concatenate(
                [self._rough([x[at] if x.ndim else x for x in inputs], outside[at]) for at in parts]
            )
        log, *rooms = self._on_floats(inputs, self.form.outputs)
        for room in rooms:
            outside |= (np.atleast_2d(room) < 0).any(axis=1)
        return np.where(outside, -np.inf, np.fmax(log, -np.inf).ravel())

    def rough_value(self, point: Numeric) -> float:
        return float(self.rough_values(point[None])[0])

    @cached_property
    def rough_bounds(self) -> tuple[Numeric, Numeric]:
        return (
            np.array([-np.inf if low is None else to_float(low) for low in self.lows]),
            np.array([np.inf if high is None else to_float(high) for high in self.highs]),
        )

    def named(self, point: Point) -> dict[str, Value]:
        """A point by parameter."""
        if self.model.lengths.keys().isdisjoint(self.names):
            return dict(zip(self.names, point, strict=True))
        found: dict[str, list[Real]] = {name: [] for name in self.names}
        for name, x in zip(self.names, point, strict=True):
            found[name].append(x)
        return {k: tuple(xs) if k in self.model.lengths else xs[0] for k, xs in found.items()}

    def point(self, named: Data) -> Point:
        """The inverse of `named`."""
        point: list[Real] = []
        for name in self.model.names:
            if name not in named or len(each := members(named[name])) != self.names.count(name):
                cause = f"'{name}' needs {self.names.count(name)} value(s) here."
                raise NoEstimate(cause, "Give a value for every parameter.")
            point += map(real, each)
        return tuple(point)


def _between(low: Real | None, x: arb, high: Real | None) -> bool:
    return not (low is not None and x < low) and not (high is not None and x > high)


@lru_cache(maxsize=256)
def _data_checks(model: Model, method: Method) -> list[tuple[Callable[[Data], Value], str]]:
    def each() -> Iterator[tuple[Node, str]]:
        for name in sorted(model.known_names(method) & model.lengths.keys()):
            size = model.lengths[name]
            yield call("=", call("len", Name(name)), size), f"{name} to have {plain(size)} entries"
        for condition in region(model, method).conditions:
            yield condition, plain(condition)
        for tree in (tree for factor in model.factors(method) for tree in factor.whole):
            yield call("=", tree, call("floor", tree)), f"{plain(tree)} to be a whole number"

    return [(compiled(check), text) for check, text in each() if not depends(check, model.names)]


def check_data(model: Model, method: Method, values: Data) -> None:
    """Refuse data that the model could not have produced, whatever its parameters."""
    for check, wanted in _data_checks(model, method):
        verdict = check(values)
        if verdict is not True and not all(verdicts := members(verdict)):
            which = f" at entry {[*map(bool, verdicts)].index(False) + 1}" * (len(verdicts) > 1)
            cause = f"The model needs {wanted}, which these data break{which}."
            raise NoEstimate(cause, "Check the data against the model.", model.place)


def value_at(objective: Objective, at: Data, log: bool) -> Real:
    """The likelihood, or its logarithm, with every constant, at the parameters given."""
    point = objective.point(at)
    # The usual slip is to give one for the other, so both are asked for in turn.
    if objective.last_worked_out is None or objective.last_worked_out[0] != point:
        is_zero = objective.value(point) == MINUS_INFINITY
        in_full = _in_full(objective.model, objective.method)
        objective.last_worked_out = point, 0 if is_zero else in_full({**objective.values, **at})
    value = objective.last_worked_out[1]
    return real(_logarithm({"x": value}) if log else value)


_logarithm = compiled(call("ln", Name("x")))


@lru_cache(maxsize=256)
def _in_full(model: Model, method: Method) -> Callable[[Data], Value]:
    return compiled(likelihood(model, method))
