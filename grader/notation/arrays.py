"""The NumPy back end, for numerical maxima and plots."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from grader.notation.edit import free_indices, indexed_vectors
from grader.notation.figures import to_float
from grader.notation.tree import Node, Number, Reduction
from grader.notation.walk import Backend, Compiled, Scope, common_length, compile_tree

Array = NDArray[Any]
Functions = Mapping[str, Callable[..., Array]]
_DEPTH = "depth of sums"


def array_function(
    tree: Node, functions: Functions | None = None
) -> Callable[[Mapping[str, ArrayLike]], Array]:
    """The tree as a function of floats. Where it has no value, the result is nan or infinite."""
    compiled = compile_tree(tree, Arrays(functions or {}))
    indices = {index: indexed_vectors(tree, index) for index in free_indices(tree)}

    def run(values: Mapping[str, ArrayLike]) -> Array:
        scope: Scope = {name: np.asarray(value) for name, value in values.items()}
        scope = {name: _as_floats(value) for name, value in scope.items()}
        for index, vectors in indices.items():
            scope = _with_index(scope, index, 1, common_length(scope, vectors))
        with np.errstate(all="ignore"):
            return np.asarray(compiled(scope))

    return run


def _as_floats(array: Array) -> Array:
    return array if array.dtype.kind in "fU" else array.astype(float)


def _with_index(scope: Scope, index: str, first: int, last: int) -> Scope:
    """Each index runs along an axis of its own, in front of those of the sums around it."""
    depth = scope.get(_DEPTH, 0)
    along = np.arange(first, last + 1.0).reshape(-1, *[1] * depth)
    return {**scope, index: along, _DEPTH: depth + 1}


def _special(name: str, *first: int) -> Callable[..., Array]:
    def apply(*arguments: Array) -> Array:
        from scipy import special

        return np.asarray(getattr(special, name)(*first, *arguments))

    return apply


def folded(operation: Callable[..., Array]) -> Callable[..., Array]:
    return lambda *arguments: reduce(operation, arguments)


def _compared(operation: np.ufunc) -> Callable[..., Array]:
    return lambda *arguments: np.asarray(reduce(operation, arguments), dtype=float)


def _extreme(operation: np.ufunc) -> Callable[..., Array]:
    return lambda *values: reduce(operation, values) if values[1:] else operation.reduce(values[0])


_REDUCERS: dict[str, Callable[..., Array]] = {
    "sum": np.sum,
    "prod": np.prod,
    "mean": np.mean,
    "median": np.median,
    "min": np.min,
    "max": np.max,
}
_OPERATIONS: dict[str, Callable[..., Any]] = {
    **_REDUCERS,
    "+": folded(np.add),
    "-": np.subtract,
    "*": folded(np.multiply),
    "/": np.divide,
    "^": np.power,
    "neg": np.negative,
    "ln": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "binomial": _special("binom"),
    "factorial": lambda x: _special("gamma")(x + 1),
    "gamma": _special("gamma"),
    "lgamma": _special("gammaln"),
    "digamma": _special("digamma"),
    "trigamma": _special("polygamma", 1),
    "erf": _special("erf"),
    "erfc": _special("erfc"),
    "sign": np.sign,
    "floor": np.floor,
    "ceil": np.ceil,
    "round": lambda x, places=0: np.trunc(x * 10.0**places + np.copysign(0.5, x)) / 10.0**places,
    "min": _extreme(np.minimum),
    "max": _extreme(np.maximum),
    "len": lambda vector: np.float64(len(vector)),
    "if": np.where,
    "=": _compared(np.equal),
    "!=": _compared(np.not_equal),
    "<": _compared(np.less),
    "<=": _compared(np.less_equal),
    ">": _compared(np.greater),
    ">=": _compared(np.greater_equal),
    "and": _compared(np.logical_and),
    "or": _compared(np.logical_or),
    "not": lambda x: 1.0 * np.logical_not(x),
}


class Arrays(Backend[Array]):
    def __init__(self, functions: Functions) -> None:
        self.operations = {**_OPERATIONS, **functions}

    def number(self, number: Number) -> Array:
        return np.asarray(to_float(number.value))

    def constant(self, name: str) -> Array:
        return np.asarray({"pi": math.pi, "e": math.e, "inf": math.inf}[name])

    def entry(self, vector: Array, position: Array | int) -> Array:
        return np.asarray(vector[np.asarray(position, dtype=int) - 1])

    def reduce(
        self,
        tree: Reduction,
        body: Compiled[Array],
        scope: Scope,
        vectors: Sequence[str],
        ends: list[Array],
    ) -> Array:
        first, last = map(int, ends) if ends else (1, common_length(scope, vectors))
        inner = _with_index(scope, tree.index, first, last)
        values, _ = np.broadcast_arrays(body(inner), inner[tree.index])
        return _REDUCERS[tree.function](values, axis=0)

    def label(self, text: str) -> Array:
        return np.asarray(text)

    def items(self, items: list[Array]) -> Array:
        return np.stack(np.broadcast_arrays(*items))
