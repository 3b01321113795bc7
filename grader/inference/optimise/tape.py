"""Many formulas evaluated many times over, with what they share worked out once.

A log-likelihood, its gradient and its Hessian are mostly the same few subformulas, and what holds
only data never changes. The same tape runs on floats, to search, and on balls, to be sure.
"""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial, reduce
from typing import Any, TypeAlias

import numpy as np
from flint import arb, fmpq

from grader.errors import ExerciseError
from grader.inference.symbolic.algebra import depends
from grader.notation.edit import nodes
from grader.notation.figures import to_float
from grader.notation.print.text import plain
from grader.notation.tree import Call, Entry, Name, Node, Reduction
from grader.notation.values import Real, Value

# A float, a ball, or a NumPy array of either. The code is the same for all, which types cannot say.
Numeric: TypeAlias = Any
Operation: TypeAlias = Callable[..., Numeric]
# The slot to fill, the operation, and the slots of its one or two operands.
_Step: TypeAlias = tuple[int, Operation, int, int | None]

MINUS_INFINITY = arb("-inf")
_FEW = 100  # values, for which plain Python is quicker than a call on NumPy or SciPy


@dataclass(frozen=True, slots=True)
class Arithmetic:
    scalar: Callable[[Real], Numeric]
    dtype: type
    operations: Mapping[str, Operation]

    def convert(self, value: Value) -> Numeric:
        if isinstance(value, tuple):
            return np.array(list(map(self.convert, value)), dtype=self.dtype)
        if not isinstance(value, (int, fmpq, arb)):
            raise ExerciseError(f"The model needs a number where the data have {value!r}.")
        return self.scalar(value)


def _chosen(condition: Numeric, branches: tuple[Numeric, Numeric]) -> Numeric:
    yes, no = branches
    if not isinstance(condition, np.ndarray):
        picked, other = (yes, no) if condition != 0 else (no, yes)
        if not isinstance(other, np.ndarray):
            return picked
    chosen: Numeric = np.where(condition != 0, yes, no)
    return chosen[()]


def _weighted(weight: Numeric, log: Numeric) -> Numeric:
    """0·ln(0) is 0."""
    if not isinstance(weight, np.ndarray):
        return weight * log if weight else np.zeros_like(log)[()]
    has_zeros = np.count_nonzero(weight) < weight.size
    return np.where(weight, weight * log, 0.0) if has_zeros else weight * log


@cache
def _scipy() -> Any:
    # SciPy is slow to import, and most models do without these functions.
    from scipy import special

    return special


def _special(name: str) -> Operation:
    return lambda x: getattr(_scipy(), name)(x)


def _log_gamma(x: Numeric) -> Numeric:
    """A class's plots take less time without SciPy than it takes to import."""
    if x.size > _FEW:
        return _scipy().gammaln(x)
    logs = [math.lgamma(u) if 0 < u < 1e305 or u % 1 else math.inf for u in x.ravel().tolist()]
    return np.array(logs).reshape(x.shape)[()]


def _by_row(reduction: Operation) -> Operation:
    """Many points at once come as a column, which makes a row of terms for each."""
    return lambda terms: reduction(terms, -1, keepdims=True) if terms.ndim > 1 else reduction(terms)


_sum_by_row = _by_row(np.add.reduce)


def _sum(terms: Numeric) -> Numeric:
    is_short = terms.ndim == 1 and len(terms) < _FEW
    return np.float64(sum(terms.tolist())) if is_short else _sum_by_row(terms)


def _each(function: Operation, arity: int = 1) -> Operation:
    """A function of balls that takes arrays of them too."""
    on_arrays: Operation = np.frompyfunc(function, arity, 1)
    if arity == 1:
        return lambda x: function(x) if type(x) is arb else on_arrays(x)
    return lambda x, y: function(x, y) if type(x) is type(y) is arb else on_arrays(x, y)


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


# These take any number of arguments, and are recorded two at a time.
_FOLDED = ("+", "*", "and", "or", "min", "max", "logsumexp")
_SHARED: dict[str, Operation] = {
    "+": operator.add,
    "*": operator.mul,
    "-": operator.sub,
    "/": operator.truediv,
    "neg": operator.neg,
    "abs": abs,
    "=": lambda a, b: np.logical_not(np.logical_or(a < b, a > b)),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "and": np.logical_and,
    "or": np.logical_or,
    "branches": lambda yes, no: (yes, no),
    "if": _chosen,
    "min": np.minimum,
    "max": np.maximum,
}
_ON_BALLS: dict[str, Operation] = {
    "ln": _ball_log,
    "exp": arb.exp,
    "sqrt": arb.sqrt,
    "gamma": arb.gamma,
    "lgamma": arb.lgamma,
    "digamma": arb.digamma,
    "trigamma": lambda x: arb(2).zeta(x),
    "erf": arb.erf,
    "erfc": arb.erfc,
    "floor": arb.floor,
    "ceil": arb.ceil,
}

FLOATS = Arithmetic(
    lambda value: np.float64(to_float(value)),
    float,
    {
        **_SHARED,
        **{name: getattr(np, name) for name in ("exp", "sqrt", "floor", "ceil")},
        **{name: _special(name) for name in ("gamma", "digamma", "erf", "erfc")},
        "^": operator.pow,
        "ln": np.log,
        "lgamma": _log_gamma,
        # SciPy takes a step for each unit below 0, which is outside every model anyway.
        "trigamma": lambda x: _scipy().zeta(2, np.where(x > 0, x, np.nan)),
        "logsumexp": np.logaddexp,
        "weighted": _weighted,
        "over sum": _sum,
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
        **{name: _each(function) for name, function in _ON_BALLS.items()},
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
    """Formulas in some inputs and the data, as a list of steps."""

    def __init__(self, inputs: Sequence[Name | Entry]) -> None:
        self._names = {node.name for node in inputs}
        self._slots: dict[Node, int] = {node: slot for slot, node in enumerate(inputs)}
        self._size = len(inputs)
        self._constants: list[tuple[int, Node]] = []
        self._steps: list[tuple[int, str, int, int | None]] = []
        self._bound: dict[tuple[type, int], list[_Step]] = {}

    def record(self, tree: Node) -> int:
        """The slot that will hold the tree's value."""
        if (slot := self._slots.get(tree)) is not None:
            return slot
        if depends(tree, self._names):
            slot = self._record_steps(tree)
        else:
            slot = self._new_slot()
            self._constants.append((slot, tree))
        self._slots[tree] = slot
        return slot

    def new_sums(self, tree: Node) -> int:
        return sum(isinstance(node, Reduction) and node not in self._slots for node in nodes(tree))

    def _record_steps(self, tree: Node) -> int:
        match tree:
            case Call(function, parts, ()) if function in _FOLDED:
                return reduce(partial(self._step, function), map(self.record, parts))
            case Call("if", (condition, *branches), ()):
                test = self.record(condition)
                return self._step("if", test, self._step("branches", *map(self.record, branches)))
            case Call(function, parts, ()) if function in FLOATS.operations:
                return self._step(function, *map(self.record, parts))
            case Reduction(name, _, body, None) if f"over {name}" in FLOATS.operations:
                return self._step(f"over {name}", self.record(body))
        cause = f"A parameter cannot be estimated inside '{plain(tree)}'."
        raise ExerciseError(cause, "Write the model with arithmetic, ln, exp and abs.")

    def _step(self, function: str, first: int, second: int | None = None) -> int:
        self._steps.append((self._new_slot(), function, first, second))
        return self._steps[-1][0]

    def _new_slot(self) -> int:
        self._size += 1
        return self._size - 1

    def bind(self, work_out: Callable[[Node], Value], arithmetic: Arithmetic) -> "Run":
        """`work_out` gives the exact value of a formula that holds only data."""
        slots: list[Numeric] = [None] * self._size
        for slot, tree in self._constants:
            slots[slot] = arithmetic.convert(work_out(tree))
        key = arithmetic.dtype, len(self._steps)
        if key not in self._bound:
            operations = arithmetic.operations
            self._bound[key] = [(slot, operations[name], a, b) for slot, name, a, b in self._steps]
        return Run(slots, self._bound[key])


@dataclass(frozen=True, slots=True)
class Run:
    """A tape with its data filled in."""

    slots: list[Numeric]
    steps: list[_Step]

    def __call__(self, inputs: Sequence[Numeric], outputs: Sequence[int]) -> list[Numeric]:
        slots = self.slots
        slots[: len(inputs)] = inputs
        last = max(outputs)
        for slot, operation, first, second in self.steps:
            if slot > last:
                break
            if second is None:
                slots[slot] = operation(slots[first])
            else:
                slots[slot] = operation(slots[first], slots[second])
        return [slots[slot] for slot in outputs]
