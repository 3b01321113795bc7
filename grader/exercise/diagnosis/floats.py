"""Hundreds of formulas that differ in one place each, evaluated together in floats."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from grader.errors import GraderError
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.quantity import Dataset, Quantity
from grader.exercise.data.formulas import SpecFormula, Values
from grader.exercise.spec.model_calls import model_calls
from grader.inference.tape import FLOATS
from grader.marking.values import reals
from grader.notation.budget import operation_budget
from grader.notation.defined.formulas import expanded
from grader.notation.defined.table import DEFINITIONS
from grader.notation.edit import children, free_indices, free_names, nodes, replace_nodes
from grader.notation.figures import to_exact, to_float
from grader.notation.functions import INCOMPLETE
from grader.notation.tree import Call, Entry, Items, Name, Node, Number, Reduction, Table
from grader.notation.values import Value

Floats: TypeAlias = NDArray[np.float64]

TO_FIGURES, TO_PLACES = "to figures", "to places"
_LEAF_OPERATIONS = 200_000
_lgamma = np.vectorize(math.lgamma, otypes=[float])  # SciPy's takes long to import


def _to_places(x: Any, places: Any) -> Any:
    return np.floor(abs(x) * 10.0**places + 0.5) / 10.0**places * np.sign(x)


def _joined(*parts: Any) -> Any:
    return np.concatenate([np.ravel(part) for part in parts])


def _folded(operation: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda *operands: reduce(operation, operands)


_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name: x for name, x in FLOATS.operations.items() if name.isalnum() or len(name) < 3},
    **{name: _folded(FLOATS.operations[name]) for name in ("+", "*", "min", "max", "and", "or")},
    "if": lambda test, yes, no: np.where(test != 0, yes, no),
    "log2": np.log2,
    "log10": np.log10,
    "lgamma": _lgamma,
    "gamma": lambda x: np.exp(_lgamma(x)),
    "factorial": lambda x: np.exp(_lgamma(x + 1)),
    "binomial": lambda n, k: np.exp(_lgamma(n + 1) - _lgamma(k + 1) - _lgamma(n - k + 1)),
    TO_PLACES: _to_places,
    TO_FIGURES: lambda x, n: _to_places(x, n - 1 - np.floor(np.log10(abs(x)))),
}
_REDUCTIONS: dict[str, Callable[[Any], Any]] = {
    "sum": lambda x: np.add.reduce(x, -1, keepdims=True),
    "mean": lambda x: np.add.reduce(x, -1, keepdims=True) / x.shape[-1],
    "prod": lambda x: np.multiply.reduce(x, -1, keepdims=True),
    "min": lambda x: np.minimum.reduce(x, -1, keepdims=True),
    "max": lambda x: np.maximum.reduce(x, -1, keepdims=True),
    "median": lambda x: np.median(x, -1, keepdims=True),
}


def is_open(tree: Node) -> bool:
    """Whether it is calculated in floats from its parts. Any other is evaluated exactly, whole."""
    if isinstance(tree, Reduction):
        return tree.limits is None and free_indices(tree.body) == (tree.index,)
    if isinstance(tree, Call):
        of_vector = tree.function in _REDUCTIONS and len(tree.arguments) == 1
        return tree.function in _OPERATIONS and not (tree.keywords or of_vector)
    return isinstance(tree, Items | Table)


def with_densities(tree: Node) -> Node:
    """Written out, but for tail areas and quantiles, which are slow and have their own mistakes."""

    def written(node: Node) -> Node | None:
        if not isinstance(node, Call) or node.function not in DEFINITIONS:
            return None
        calls = (x.function for x in nodes(expanded(node)) if isinstance(x, Call))
        return node if INCOMPLETE.keys() & set(calls) else expanded(node)

    return replace_nodes(tree, written)


def floats(value: Value) -> Floats:
    return np.array([to_float(x) for x in reals(value)])


@dataclass(frozen=True, slots=True)
class FloatPoint:
    """Values for the names. Each that is varied has a row for each of its values."""

    values: Values
    varied: Mapping[str, Floats] = field(default_factory=dict)
    dataset: Dataset | None = None  # for calls on the model

    @property
    def rows(self) -> int:
        return next(map(len, self.varied.values()), 1)


class FloatTape:
    """What the formulas have in common is calculated once. One that has no value gives nan."""

    def __init__(self, trees: Iterable[Node], estimates: Estimates) -> None:
        self._estimates = estimates
        self._start: list[Any] = []
        self._leaves: list[tuple[int, Node]] = []
        self._exact: dict[Node, Quantity | SpecFormula] = {}
        self._instructions: list[tuple[int, Callable[..., Any], tuple[int, ...]]] = []
        self._slots: dict[object, int] = {}
        # By identity, since hashing a tree takes as long as the tree is large.
        self._seen: dict[int, tuple[int, Node]] = {}
        self._outputs = [self._record(tree) for tree in trees]
        del self._seen, self._slots

    def _record(self, tree: Node) -> int:
        if id(tree) not in self._seen:
            self._seen[id(tree)] = self._slot(tree), tree
        return self._seen[id(tree)][0]

    def _slot(self, tree: Node) -> int:
        is_defined = isinstance(tree, Call) and tree.function in DEFINITIONS
        if is_defined and not is_open(tree) and is_open(written := with_densities(tree)):
            return self._record(written)
        identity: object = tree
        if opened := is_open(tree):
            operation: Callable[..., Any] = _joined
            if isinstance(tree, Call | Reduction):
                operation = (_OPERATIONS if isinstance(tree, Call) else _REDUCTIONS)[tree.function]
            identity = operation, (operands := tuple(map(self._record, children(tree))))
        if identity in self._slots:
            return self._slots[identity]
        slot = self._slots[identity] = len(self._start)
        self._start.append(np.float64(to_float(tree.value)) if isinstance(tree, Number) else np.nan)
        if opened:
            self._instructions.append((slot, operation, operands))
        elif not isinstance(tree, Number):
            self._leaves.append((slot, tree))
        return slot

    def __call__(self, point: FloatPoint) -> list[Any]:
        slots = self._start.copy()
        with np.errstate(all="ignore"):
            for slot, tree in self._leaves:
                try:
                    slots[slot] = self._leaf(tree, point)
                except (GraderError, LookupError, ValueError, OverflowError):
                    continue
            for slot, operation, operands in self._instructions:
                try:
                    slots[slot] = operation(*[slots[n] for n in operands])
                except (ValueError, TypeError, AttributeError, IndexError, ArithmeticError):
                    continue
        return [slots[slot] for slot in self._outputs]

    def _leaf(self, tree: Node, point: FloatPoint) -> Any:
        if isinstance(tree, Name | Entry) and tree.name in point.varied:
            rows = point.varied[tree.name]
            position = tree.index if isinstance(tree, Entry) else None
            return rows[:, position - 1 : position] if isinstance(position, int) else rows
        if varied := free_names(tree) & point.varied.keys():
            each = (
                {name: _exact(point.varied[name][n], point.values[name]) for name in varied}
                for n in range(point.rows)
            )
            return np.array([floats(self._exactly(tree, point, row)) for row in each])
        is_plain = isinstance(tree, Name) or (isinstance(tree, Entry) and bool(free_indices(tree)))
        if is_plain and isinstance(tree, Name | Entry) and tree.name in point.values:
            found = floats(point.values[tree.name])
        else:
            found = floats(self._exactly(tree, point, {}))
        return found[0] if len(found) == 1 else found if len(found) else np.nan

    def _exactly(self, tree: Node, point: FloatPoint, row: Values) -> Value:
        if tree not in self._exact:
            place = self._estimates.exercise.text_place
            self._exact[tree] = (
                Quantity(tree, place, self._estimates)
                if model_calls(tree)
                else SpecFormula(tree, place)
            )
        if isinstance(formula := self._exact[tree], Quantity):
            return formula(point.dataset, row) if point.dataset else ()
        with operation_budget(_LEAF_OPERATIONS):
            return formula({**point.values, **row})


def _exact(row: Floats, like: Value) -> Value:
    entries = tuple(to_exact(float(x)) for x in row)
    return entries if isinstance(like, tuple) else entries[0]


def as_rows(outputs: Iterable[Any], rows: int) -> Floats:
    """A row for each formula. A formula for entry i stands for its last entry."""
    outputs = list(outputs)
    table = np.empty((len(outputs), rows))
    for n, output in enumerate(outputs):
        if getattr(output, "ndim", 0):
            output = output[..., -1] if output.size else np.nan
        table[n] = output
    return table


def crossings(table: Floats) -> NDArray[np.bool_]:
    """Whether each row passes through 0 between each column and the next, and not through a pole.

    The first and the last gap have no neighbour to tell by, and are left out.
    """
    size = np.abs(table)
    with np.errstate(all="ignore"):
        changes = np.sign(table[:, 1:-2]) * np.sign(table[:, 2:-1]) < 0
    found: NDArray[np.bool_] = (
        changes & (size[:, :-3] > size[:, 1:-2]) & (size[:, 3:] > size[:, 2:-1])
    )
    return found
