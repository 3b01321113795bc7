"""Many formulas evaluated many times over, as one list of instructions.

A log-likelihood, its gradient and its Hessian are mostly the same few subformulas, and what holds
only data never changes. The same tape runs on floats, to search, and on balls, to be sure.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any, TypeAlias

import numpy as np
from flint import arb, fmpq

from grader.errors import ExerciseError
from grader.inference.symbolic.algebra import depends
from grader.notation.defined.formulas import expanded
from grader.notation.edit import nodes
from grader.notation.evaluate.special import (
    INCOMPLETE_FUNCTIONS,
    INCOMPLETE_ON_FLOATS,
    SPECIAL_FUNCTIONS,
)
from grader.notation.figures import to_float
from grader.notation.functions import INCOMPLETE
from grader.notation.print.text import plain
from grader.notation.problems import NoValueError
from grader.notation.tree import Call, Entry, Name, Node, Reduction
from grader.notation.values import REAL_TYPES, Real, Value

# A float, a ball, or a NumPy array of either. The code is the same for all, which types cannot say.
Numeric: TypeAlias = Any
Operation: TypeAlias = Callable[..., Numeric]
# Takes the inputs and some slots, and gives the values in those.
BoundTape: TypeAlias = Callable[[Sequence[Numeric], Sequence[int]], list[Numeric]]

MINUS_INFINITY = arb("-inf")


@dataclass(frozen=True, slots=True, eq=False)
class Arithmetic:
    scalar: Callable[[Real], Numeric]
    dtype: type
    operations: Mapping[str, Operation]

    def convert(self, value: Value) -> Numeric:
        if isinstance(value, tuple):
            entries: Any = value
            if self.dtype is float and REAL_TYPES.issuperset(map(type, entries)):
                return np.array([*map(to_float, entries)])
            return np.array(list(map(self.convert, value)), dtype=self.dtype)
        if not isinstance(value, (int, fmpq, arb)):
            raise ExerciseError(f"The model needs a number where the data have {value!r}.")
        return self.scalar(value)


def _chosen(condition: Numeric, branches: tuple[Numeric, Numeric]) -> Numeric:
    chosen: Numeric = np.where(condition != 0, *branches)
    return chosen[()]


def _weighted(weight: Numeric, log: Numeric) -> Numeric:
    """0·ln(0) is 0."""
    has_zeros = np.count_nonzero(weight) < np.size(weight)
    return np.where(weight, weight * log, 0.0)[()] if has_zeros else weight * log


def _log_sum(a: Numeric, b: Numeric) -> Numeric:
    """NumPy's logaddexp goes entry by entry, and takes several times as long as this."""
    return np.maximum(a, b) + np.log1p(np.exp(np.fmin(-abs(a - b), 0)))


def _by_row(reduction: Operation) -> Operation:
    """Many points at once come as a column, which makes a row of terms for each."""
    return lambda terms: reduction(terms, -1, keepdims=True) if terms.ndim > 1 else reduction(terms)


def _each(function: Operation, arity: int = 1) -> Operation:
    """A function of balls that takes arrays of them too."""
    on_arrays: Operation = np.frompyfunc(function, arity, 1)
    return lambda *xs: function(*xs) if type(xs[0]) is type(xs[-1]) is arb else on_arrays(*xs)


def _ball_log(x: arb) -> arb:
    return MINUS_INFINITY if x.is_zero() else x.log()


def _ball_power(base: arb, exponent: arb) -> arb:
    if exponent == 2:
        return base * base
    if base.contains(0) and exponent > 0:
        # A ball around 0 has no logarithm, so flint gives it no power either.
        return arb(0, (base.abs_upper() ** exponent).abs_upper())
    return base**exponent


def _ball_log_sum(a: arb, b: arb) -> arb:
    return _ball_log(sum((x.exp() for x in (a, b) if x != MINUS_INFINITY), arb(0)))


def _incomplete_on_balls(function: Operation, arity: int) -> Operation:
    def on_scalars(*xs: arb) -> arb:
        try:
            return arb(function(*xs))
        except NoValueError:
            return arb.nan()

    on_arrays: Operation = np.frompyfunc(on_scalars, arity, 1)
    return _unpaired(on_arrays)


def _unpaired(function: Operation) -> Operation:
    """An instruction has two operands, so the first two of three arguments come as a pair."""
    return lambda first, x: function(*first, x) if isinstance(first, tuple) else function(first, x)


# These take any number of arguments, and are recorded two at a time.
_FOLDED = ("+", "*", "and", "or", "min", "max", "logsumexp")
_SHARED: dict[str, Operation] = {
    "+": operator.add,
    "*": operator.mul,
    "-": operator.sub,
    "/": operator.truediv,
    "neg": operator.neg,
    "abs": abs,
    "pair": lambda first, second: (first, second),
    "if": _chosen,
    "min": np.minimum,
    "max": np.maximum,
}
_TESTS: dict[str, Operation] = {
    "=": lambda a, b: np.logical_not(np.logical_or(a < b, a > b)),
    "!=": lambda a, b: np.logical_or(a < b, a > b),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "and": lambda a, b: np.logical_and(a != 0, b != 0),
    "or": lambda a, b: np.logical_or(a != 0, b != 0),
    "not": lambda a: a == 0,
}


def _counted(convert: Operation) -> dict[str, Operation]:
    """Each test as 1 or 0, which can be added, negated and put in a logarithm as truths cannot."""

    def counted(test: Operation) -> Operation:
        return lambda *operands: convert(test(*operands))

    return {name: counted(test) for name, test in _TESTS.items()}


_ELEMENTARY = ("exp", "sqrt", "floor", "ceil")
_ON_BALLS: dict[str, Operation] = {
    "ln": _ball_log,
    "sign": arb.sgn,
    **{name: getattr(arb, name) for name in _ELEMENTARY},
    **{name: function.on_ball for name, function in SPECIAL_FUNCTIONS.items()},
}

FLOATS = Arithmetic(
    lambda value: np.float64(to_float(value)),
    float,
    {
        **_SHARED,
        **_counted(np.float64),
        **{name: getattr(np, name) for name in _ELEMENTARY},
        **{name: function.on_floats for name, function in SPECIAL_FUNCTIONS.items()},
        **{name: _unpaired(function) for name, function in INCOMPLETE_ON_FLOATS.items()},
        "^": operator.pow,
        "sign": np.sign,
        "ln": np.log,
        "logsumexp": _log_sum,
        "weighted": _weighted,
        "over sum": _by_row(np.add.reduce),
        "over mean": _by_row(np.mean),
        "over prod": _by_row(np.multiply.reduce),
        "over min": _by_row(np.min),
        "over max": _by_row(np.max),
    },
)
BALLS = Arithmetic(
    arb,
    object,
    {
        **_SHARED,
        **_counted(np.frompyfunc(lambda truth: arb(int(truth)), 1, 1)),
        **{name: _each(function) for name, function in _ON_BALLS.items()},
        **{
            name: _incomplete_on_balls(function, INCOMPLETE[name][0])
            for name, function in INCOMPLETE_FUNCTIONS.items()
        },
        "^": _each(_ball_power, 2),
        "logsumexp": _each(_ball_log_sum, 2),
        "weighted": _each(lambda weight, log: arb(0) if weight == 0 else weight * log, 2),
        "over sum": lambda values: sum(values, arb(0)),
        "over mean": np.mean,
        "over prod": lambda values: reduce(operator.mul, values, arb(1)),
        "over min": min,
        "over max": max,
    },
)


class Tape:
    """Formulas in some inputs and the data, each with a slot for its value."""

    def __init__(self, inputs: Sequence[Name | Entry]) -> None:
        self._names = {node.name for node in inputs}
        self._slots: dict[Node, int] = {node: slot for slot, node in enumerate(inputs)}
        self._size = len(inputs)
        self._constants: list[tuple[int, Node]] = []
        # The slot to fill, the operation, and the slots of its one or two operands.
        self._instructions: list[tuple[int, str, int, int | None]] = []

    def record(self, tree: Node) -> int:
        """The slot that will hold the tree's value."""
        if (slot := self._slots.get(tree)) is not None:
            return slot
        if depends(tree, self._names):
            slot = self._record_operation(tree)
        else:
            slot = self._new_slot()
            self._constants.append((slot, tree))
        self._slots[tree] = slot
        return slot

    def new_sums(self, tree: Node) -> int:
        return sum(isinstance(node, Reduction) and node not in self._slots for node in nodes(tree))

    def _record_operation(self, tree: Node) -> int:
        match tree:
            case Call(function, parts, ()) if function in _FOLDED:
                return reduce(partial(self._append, function), map(self.record, parts))
            case Call("if", (condition, *branches), ()):
                test = self.record(condition)
                return self._append("if", test, self._append("pair", *map(self.record, branches)))
            case Call(function, (a, b, x), ()) if function in INCOMPLETE:
                shapes = self._append("pair", self.record(a), self.record(b))
                return self._append(function, shapes, self.record(x))
            case Call(function, parts, ()) if function in FLOATS.operations:
                return self._append(function, *map(self.record, parts))
            case Reduction(name, _, body, None) if f"over {name}" in FLOATS.operations:
                return self._append(f"over {name}", self.record(body))
            case Call() if (formula := expanded(tree)) != tree:
                return self.record(formula)
        cause = f"A parameter cannot be estimated inside '{plain(tree)}'."
        raise ExerciseError(cause, "Write the model with arithmetic, ln, exp and abs.")

    def _append(self, function: str, first: int, second: int | None = None) -> int:
        self._instructions.append((self._new_slot(), function, first, second))
        return self._instructions[-1][0]

    def _new_slot(self) -> int:
        self._size += 1
        return self._size - 1

    def bind(self, evaluate: Callable[[Node], Value], arithmetic: Arithmetic) -> BoundTape:
        """`evaluate` gives the exact value of a formula that holds only data."""
        filled: list[Numeric] = [None] * self._size
        for slot, tree in self._constants:
            filled[slot] = arithmetic.convert(evaluate(tree))
        operations = arithmetic.operations

        def run(inputs: Sequence[Numeric], outputs: Sequence[int]) -> list[Numeric]:
            slots = [*inputs, *filled[len(inputs) :]]
            last = max(outputs, default=0)
            for slot, name, first, second in self._instructions:
                if slot > last:
                    break
                if second is None:
                    slots[slot] = operations[name](slots[first])
                else:
                    slots[slot] = operations[name](slots[first], slots[second])
            return [slots[slot] for slot in outputs]

        return run
