"""The objective for one set of data: its value anywhere, and its bounds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any, TypeAlias

import numpy as np
from flint import arb, fmpq

from grader.inference.model.formulas import likelihood, log_likelihood
from grader.inference.model.model import Data, Method, Model, NoEstimate, cached_on_model, compiled
from grader.inference.model.region import region
from grader.inference.symbolic.algebra import depends
from grader.inference.symbolic.calculus import differentiate
from grader.inference.symbolic.stable import stabilised, with_weights
from grader.inference.symbolic.unrolling import entry_by_entry, unrolled
from grader.inference.tape import (
    BALLS,
    FLOATS,
    MINUS_INFINITY,
    Arithmetic,
    BoundTape,
    Numeric,
    Tape,
)
from grader.notation.edit import call, free_names
from grader.notation.evaluate.shared import KNOWN_SUMS
from grader.notation.figures import rational, to_float
from grader.notation.precision import precision
from grader.notation.print.text import plain
from grader.notation.problems import NoValueError
from grader.notation.tree import Entry, Name, Node
from grader.notation.values import Real, Value, members

# The parameters in one row, with a vector's entries in place.
Point: TypeAlias = tuple[Real, ...]

BITS = 384
_ARRAY_SIZE = 100_000


@dataclass(frozen=True, eq=False)
class ObjectiveForm:
    """The objective with each entry of a vector parameter as an unknown of its own."""

    unknowns: tuple[Name | Entry, ...]
    log: Node
    joint: tuple[Node, ...]
    tape: Tape
    outputs: tuple[int, ...]  # the slots of `log` and of `joint`

    @cached_property
    def non_identifiable(self) -> list[tuple[int, int]]:
        """Pairs of a vector's entries, later one first, that have the same slope everywhere."""
        if self.joint or all(isinstance(unknown, Name) for unknown in self.unknowns):
            return []
        keys = [(unknown.name, differentiate(self.log, unknown)) for unknown in self.unknowns]
        return [(k, keys.index(key)) for k, key in enumerate(keys) if keys.index(key) != k]


@cached_on_model
def _form(model: Model, method: Method, vectors: tuple[tuple[str, int], ...]) -> ObjectiveForm:
    sizes = dict(vectors)
    unknowns: list[Name | Entry] = []
    for name in model.names:
        unknowns += (
            [Entry(name, k + 1) for k in range(sizes[name])] if name in sizes else [Name(name)]
        )
    where = region(model, method)
    log = stabilised(unrolled(log_likelihood(model, method), sizes), model.names, where.facts)
    joint = [
        each for slack in where.joint for each in entry_by_entry(unrolled(slack, sizes), sizes)
    ]
    tape = Tape(unknowns)
    outputs = tuple(map(tape.record, (with_weights(log, model.names), *joint)))
    return ObjectiveForm(tuple(unknowns), log, tuple(joint), tape, outputs)


def real(value: Value) -> Real:
    if not isinstance(value, (int, fmpq, arb)):
        raise NoValueError("A number is needed here.")
    return value


class Objective:
    """The log-likelihood, or log-posterior, up to a constant."""

    def __init__(self, model: Model, method: Method, data: Data, sums: Any = None) -> None:
        """`sums` holds those that other formulas on these data have found."""
        self.model = model
        self.method = method
        self.data = data
        self._statistics: dict[Node, Value] = {}
        self._tapes: dict[tuple[Tape, Arithmetic], BoundTape] = {}
        self.values = {**model.values(data), KNOWN_SUMS: {} if sums is None else sums}
        check_data(model, method, self.values)
        vectors = [(p.name, self._real(p.length)) for p in model.parameters if p.length]
        self.form = _form(model, method, tuple((name, int(rational(n))) for name, n in vectors))
        self.names = [unknown.name for unknown in self.form.unknowns]
        where, whole = region(model, method), model.whole_names
        lows = {name: self._tightest(trees, 1, name in whole) for name, trees in where.lows.items()}
        highs = {
            name: self._tightest(trees, -1, name in whole) for name, trees in where.highs.items()
        }
        self._set_bounds([lows[name] for name in self.names], [highs[name] for name in self.names])
        self.whole = [k for k, name in enumerate(self.names) if name in whole]
        self.options = {
            self.form.unknowns.index(factor.observed): [*map(self._real, factor.options)]
            for factor in model.factors(method)
            if factor.options and factor.observed in self.form.unknowns
        }
        self.totals = [
            ([k for k, name in enumerate(self.names) if name == p.name], self._real(p.total))
            for p in model.parameters
            if p.total is not None
        ]

    def statistic(self, tree: Node) -> Value:
        """A formula in the data. The likelihood, its slopes and the estimator share their sums."""
        if (value := self._statistics.get(tree)) is None:
            value = self._statistics[tree] = compiled(tree)(self.values)
        return value

    def bind(self, tape: Tape, arithmetic: Arithmetic) -> BoundTape:
        """The tape with these data in it."""
        if (tape, arithmetic) not in self._tapes:
            self._tapes[tape, arithmetic] = tape.bind(self.statistic, arithmetic)
        return self._tapes[tape, arithmetic]

    def _real(self, tree: Node) -> Real:
        return real(self.statistic(tree))

    def _tightest(self, trees: Sequence[Node], side: int, whole: bool) -> Real | None:
        """The tightest of some lower bounds, for side 1, or of upper ones, for side -1."""
        # With no observations, max(x) bounds nothing.
        bounds = [self._real(t) for t in trees if all(self.values[n] != () for n in free_names(t))]
        if not bounds:
            return None
        bound = reduce(lambda a, b: b if side * rational(b) > side * rational(a) else a, bounds)
        return side * int((side * rational(bound)).ceil()) if whole else bound

    def _set_bounds(self, lows: list[Real | None], highs: list[Real | None]) -> None:
        self.lows, self.highs = lows, highs
        self.float_bounds = (
            np.array([-np.inf if low is None else to_float(low) for low in lows]),
            np.array([np.inf if high is None else to_float(high) for high in highs]),
        )

    def knowing(self, extra: Data) -> "Objective":
        """A copy with further names, which the model does not use, for other formulas to use."""
        wider = copy(self)
        wider.values, wider._statistics = {**self.values, **extra}, dict(self._statistics)
        wider._tapes = dict(self._tapes)
        return wider

    def holding(self, values: Mapping[int, Real]) -> "Objective":
        """A copy in which some coordinates can take only one value, or none if out of bounds."""
        held, lows, highs = copy(self), list(self.lows), list(self.highs)
        for k, value in values.items():
            allowed = _between(lows[k], arb(value), highs[k])
            lows[k], highs[k] = value, value if allowed else value - 1
        held._set_bounds(lows, highs)
        held.whole = [k for k in self.whole if k not in values]
        held.options = {k: each for k, each in self.options.items() if k not in values}
        return held

    def identified(self) -> "Objective":
        """A copy with each of several entries that count only by their sum held at 0, but one."""
        return self.holding({k: 0 for k, _ in self.non_identifiable})

    @property
    def non_identifiable(self) -> list[tuple[int, int]]:
        pairs = () if self.whole else self.form.non_identifiable
        return [(k, other) for k, other in pairs if self.lows[k] == self.lows[other] == 0]

    @property
    def title(self) -> str:
        return "likelihood" if self.method is Method.MLE else "posterior"

    @cached_property
    def observations(self) -> int:
        """The length of the longest vector of data."""
        return max(
            (len(members(self.values.get(name, 0))) for name in self.model.lengths), default=1
        )

    def value(self, point: Point, anywhere: bool = False) -> arb:
        """-inf outside the region, unless `anywhere`; NaN where there is no value."""
        with precision(BITS):
            balls = list(map(arb, point))
            if not anywhere and not all(map(_between, self.lows, balls, self.highs)):
                return MINUS_INFINITY
            log, *slacks = self.bind(self.form.tape, BALLS)(balls, self.form.outputs)
            outside = not anywhere and any(np.any(slack < 0) for slack in slacks)
            return MINUS_INFINITY if outside else arb(log)

    def float_values(self, points: Numeric) -> Numeric:
        """The same in floats, for each row of an array. No value counts as -inf."""
        outside = np.zeros(len(points), bool)
        for column, low, high in zip(points.T, *self.float_bounds, strict=True):
            outside |= (column < low) | (column > high)
        return self._in_floats([*points.T[:, :, None]], outside)

    def float_slice(self, point: Sequence[float], k: int, grid: Numeric) -> Numeric:
        """The same as one coordinate of a point in the region runs through a grid."""
        inputs: list[Numeric] = list(map(np.float64, point))
        inputs[k] = grid[:, None]
        lows, highs = self.float_bounds
        return self._in_floats(inputs, (grid < lows[k]) | (grid > highs[k]))

    def batches(self, count: int) -> list[slice]:
        """That many points, in groups that are small enough to evaluate as one array."""
        rows = max(1, _ARRAY_SIZE // max(self.observations, 1))
        return [slice(first, first + rows) for first in range(0, count, rows)]

    def _in_floats(self, inputs: list[Numeric], outside: Numeric) -> Numeric:
        """Each input is one float, or a column with a row for each point."""
        if len(parts := self.batches(len(outside))) > 1:
            chunks = (([x[at] if x.ndim else x for x in inputs], outside[at]) for at in parts)
            return np.concatenate([self._in_floats(*chunk) for chunk in chunks])
        log, *slacks = self.bind(self.form.tape, FLOATS)(inputs, self.form.outputs)
        for slack in slacks:
            outside |= (np.atleast_2d(slack) < 0).any(axis=1)
        return np.where(outside, -np.inf, np.fmax(log, -np.inf).ravel())

    def float_value(self, point: Numeric) -> float:
        return float(self.float_values(point[None])[0])

    def named(self, point: Point) -> dict[str, Value]:
        """A point by parameter."""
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


@cached_on_model
def _data_checks(model: Model, method: Method) -> list[tuple[Callable[[Data], Value], str]]:
    def each() -> Iterator[tuple[Node, str]]:
        for name in sorted(model.known_names(method) & model.lengths.keys()):
            size = model.lengths[name]
            yield call("=", call("len", Name(name)), size), f"{name} to have {plain(size)} entries"
        for condition in region(model, method).conditions:
            yield condition, plain(condition)
        for tree in (tree for factor in model.factors(method) for tree in factor.whole):
            yield call("=", tree, call("floor", tree)), f"{plain(tree)} to be a whole number"

    # A check that holds no name, as on a prior's numbers, need not be made for each student.
    checks = [(check, text) for check, text in each() if not depends(check, model.names)]
    return [
        (compiled(c), text) for c, text in checks if free_names(c) or compiled(c)({}) is not True
    ]


def check_data(model: Model, method: Method, values: Data) -> None:
    """Refuse data that the model could not have produced, whatever its parameters."""
    for check, wanted in _data_checks(model, method):
        if not all(verdicts := members(check(values))):
            which = f" at entry {[*map(bool, verdicts)].index(False) + 1}" * (len(verdicts) > 1)
            cause = f"The model needs {wanted}, which these data break{which}."
            raise NoEstimate(cause, "Check the data against the model.", model.place)


def value_at(objective: Objective, at: Data, log: bool) -> Real:
    """The likelihood, or its logarithm, with every constant, at the parameters given."""
    is_zero = objective.value(objective.point(at)) == MINUS_INFINITY
    in_full = compiled(likelihood(objective.model, objective.method))
    value = 0 if is_zero else in_full({**objective.values, **at})
    return real(compiled(call("ln", Name("x")))({"x": value}) if log else value)
