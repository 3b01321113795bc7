"""The back end for data: exact numbers, labels, lists and tables."""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, reduce
from types import MappingProxyType
from typing import Any

from flint import arb, fmpq

from grader.notation.budget import Budget, spend_operations
from grader.notation.defined.table import DEFINITIONS
from grader.notation.edit import free_indices, free_names, node_count, number
from grader.notation.evaluate import arithmetic
from grader.notation.evaluate import vectors as whole_lists
from grader.notation.evaluate.balls import combine, entry_at, positions
from grader.notation.evaluate.columns import all_terms
from grader.notation.evaluate.definitions import numeric_function
from grader.notation.evaluate.shared import Shared
from grader.notation.evaluate.walk import Backend, Compiled, Scope, compile_tree
from grader.notation.figures import read_number, show_exact, show_number
from grader.notation.functions import LOGARITHMS
from grader.notation.precision import precision
from grader.notation.problems import Failure, NoValueError
from grader.notation.tree import Call, Constant, Items, Label, Name, Node, Number, Reduction, Table
from grader.notation.values import REAL_TYPES, Real, Value, simplest

_PRECISION = precision(256)
MOST_OPERATIONS = 3_000_000  # for one formula
_EACH = "each"  # the reduction that keeps every value
_BALL_FIGURES = 40
_OPERATIONS_A_DEFINITION = 20
_MOST_REMEMBERED = 256
_FRACTIONS = frozenset({int, fmpq})
_NOTHING: Mapping[str, Callable[..., Value]] = MappingProxyType({})

Functions = Mapping[str, Callable[..., Value]]


def evaluate(
    tree: Node, values: Mapping[str, Value] | None = None, functions: Functions = _NOTHING
) -> Value:
    """The tree's value. An index outside any sum gives a vector."""
    return evaluator(tree, functions)(values or {})


def evaluator(tree: Node, functions: Functions = _NOTHING) -> Callable[[Scope], Value]:
    """`evaluate`, with the work that does not depend on the values done once."""
    for index in reversed(free_indices(tree)):
        tree = Reduction(_EACH, index, tree)
    compiled = compile_tree(tree, Exact(functions))
    needed = sorted(free_names(tree))
    is_leaf = isinstance(tree, Name | Number)  # as most are, which compute nothing

    def run(values: Scope) -> Value:
        for name in needed:
            if name not in values:
                raise NoValueError(f"'{name}' has no value here.", Failure.WRONG_TYPE)
        if is_leaf:
            return compiled(values)
        with _PRECISION, Budget(MOST_OPERATIONS, _formula_too_long):
            return compiled(values)

    return run


def _formula_too_long() -> NoValueError:
    cause = f"It takes more than {MOST_OPERATIONS:,} steps to evaluate."
    return NoValueError(cause, Failure.TOO_LARGE)


def tree_of(value: Value) -> Node:
    if isinstance(value, (int, fmpq)):
        return number(int(value) if isinstance(value, bool) else value)
    match value:
        case str():
            return Label(value)
        case tuple():
            return Items(tuple(map(tree_of, value)))
        case dict():
            return Table(tuple((label, tree_of(cell)) for label, cell in value.items()))
        case arb() if not value.contains(0):
            size = show_number(value, _BALL_FIGURES).lstrip("-")
            tree = Constant("inf") if size == "inf" else read_number(size)
            return Call("neg", (tree,)) if value < 0 else tree
    return number(0)


def _describe(value: Value) -> str:
    if isinstance(value, str):
        return f'the label "{value}"'
    if isinstance(value, (tuple, dict)):
        return "a list" if isinstance(value, tuple) else "a table"
    return f"the number {show_exact(value)}"


def _wrong_type(value: Value, wanted: str) -> NoValueError:
    return NoValueError(f"It needs {wanted}, but has {_describe(value)}.", Failure.WRONG_TYPE)


def _real(value: Value) -> Real:
    if isinstance(value, (str, tuple, dict)):
        raise _wrong_type(value, "a number")
    return int(value) if isinstance(value, bool) else value


def _broadcast(operation: Callable[..., Value], arguments: Sequence[Value]) -> Value:
    """Apply the operation to each entry of the lists or tables among the arguments."""
    first = next(argument for argument in arguments if isinstance(argument, (tuple, dict)))
    keys = list(first) if isinstance(first, dict) else range(len(first))
    spend_operations(len(first))
    columns: list[Sequence[Value]] = []
    for argument in arguments:
        if not isinstance(argument, (tuple, dict)):
            columns.append([argument] * len(first))
        elif len(argument) != len(first):
            cause = f"It combines {len(first)} values with {len(argument)}."
            raise NoValueError(cause, Failure.WRONG_TYPE)
        elif isinstance(argument, dict) and isinstance(first, dict):
            columns.append([_entry(argument, key) for key in keys])
        else:
            columns.append(list(_members(argument)))
    results = map(operation, *columns)
    return dict(zip(first, results, strict=True)) if isinstance(first, dict) else tuple(results)


def _on_numbers(operation: Callable[..., Real]) -> Callable[..., Value]:
    def apply(*arguments: Any) -> Value:
        if REAL_TYPES.issuperset(map(type, arguments)):
            return simplest(operation(*arguments))
        if any(isinstance(argument, (tuple, dict)) for argument in arguments):
            return _broadcast(apply, arguments)
        return apply(*map(_real, arguments))

    return apply


def _on_fractions(name: str, operation: Callable[[Any, Any], Any]) -> Callable[..., Value]:
    """Most operations are these, on two short exact numbers, which need none of the checks."""
    in_general = _on_numbers(arithmetic.OPERATIONS[name])

    def apply(x: Value, y: Value, *rest: Value) -> Value:
        if type(x) in _FRACTIONS and type(y) in _FRACTIONS and not rest:
            result: int | fmpq = operation(x, y)
            if isinstance(result, int):
                if result.bit_length() <= arithmetic.EXACT_BITS:
                    return result
            elif result.height_bits() <= arithmetic.EXACT_BITS:
                return int(result.p) if result.q == 1 else result
        return in_general(x, y, *rest)

    return apply


def _logarithm(operation: Callable[..., Real]) -> Callable[[Real], Real]:
    return lambda x: -arithmetic.INFINITY if x == 0 else operation(x)


def _equal(left: Value, right: Value) -> Value:
    if isinstance(left, (tuple, dict)) != isinstance(right, (tuple, dict)):
        return _broadcast(_equal, (left, right))
    if isinstance(left, str) != isinstance(right, str):
        return _as_label(left) == _as_label(right)
    if isinstance(left, arb) or isinstance(right, arb):
        return arb(_real(left)).overlaps(arb(_real(right)))
    return left == right


def _unequal(left: Value, right: Value) -> Value:
    return _OPERATIONS["not"](_equal(left, right))


def _members(value: Value) -> tuple[Value, ...]:
    if not isinstance(value, (tuple, dict)):
        raise _wrong_type(value, "a list")
    return tuple(value.values()) if isinstance(value, dict) else value


def _reduce(function: str, values: Sequence[Value]) -> Value:
    spend_operations(len(values))
    if values and isinstance(values[0], (tuple, dict)):
        return _broadcast(lambda *column: _reduce(function, column), values)
    reals: Any = values if REAL_TYPES.issuperset(map(type, values)) else [*map(_real, values)]
    return simplest(combine(function, reals))


def _over_members(function: str) -> Callable[..., Value]:
    """`max(a, b)`, or `max(values)`."""
    return lambda *values: _reduce(function, _members(values[0]) if len(values) == 1 else values)


def _entry(whole: Value, position: Value) -> Value:
    if not isinstance(whole, dict):
        value: Value = entry_at(_members(whole), _real(position))
        return value
    label = _as_label(position)
    if label not in whole:
        raise NoValueError(f'The table has no label "{label}".', Failure.WRONG_TYPE)
    return whole[label]


def _length(value: Value) -> Value:
    return len(value if isinstance(value, str) else _members(value))


def _as_label(value: Value) -> str:
    return value if isinstance(value, str) else show_exact(_real(value), 15)


def _reals(value: Value) -> list[Real]:
    return [*map(_real, _members(value))]


def _sort(value: Value) -> Value:
    entries = _members(value)
    if all(isinstance(entry, str) for entry in entries):
        return tuple(sorted(map(str, entries)))
    return whole_lists.sort(_reals(value))


def _slice(value: Value, first: Value, last: Value) -> Value:
    entries = _members(value)
    start, end = (entry_at(range(len(entries)), _real(position)) for position in (first, last))
    spend_operations(len(entries))
    return entries[start : end + 1]


def _quantile(value: Value, p: Value) -> Value:
    return _on_numbers(lambda each: whole_lists.quantile(_reals(value), each))(p)


def _is_matrix(value: Value) -> bool:
    return any(isinstance(row, (tuple, dict)) for row in _members(value))


def _rows(value: Value) -> list[list[Real]]:
    """The rows of a list of lists, or of a two-way table."""
    rows = [*map(_reals, _members(value))]
    if len(set(map(len, rows))) != 1 or not rows[0]:
        raise NoValueError("A matrix needs rows that are equally long.", Failure.WRONG_TYPE)
    spend_operations(len(rows) * len(rows[0]))
    return rows


def _matrix(rows: Iterable[Sequence[Real]]) -> tuple[tuple[Real, ...], ...]:
    return tuple(tuple(map(simplest, row)) for row in rows)


def _transpose(value: Value) -> Value:
    return _matrix(zip(*_rows(value), strict=True)) if _is_matrix(value) else value


def _matrix_product(left: Value, right: Value) -> Value:
    """As NumPy's: a list is a row on the left and a column on the right."""
    on_left = _rows(left if _is_matrix(left) else (left,))
    on_right = _rows(right if _is_matrix(right) else tuple((x,) for x in _members(right)))
    rows = _matrix(whole_lists.product(on_left, on_right))
    result = rows if _is_matrix(right) else tuple(row[0] for row in rows)
    return result if _is_matrix(left) else result[0]


_OPERATIONS: dict[str, Callable[..., Value]] = {
    **{name: _on_numbers(operation) for name, operation in arithmetic.OPERATIONS.items()},
    **{name: _on_numbers(_logarithm(arithmetic.OPERATIONS[name])) for name in LOGARITHMS},
    **{name: _over_members(name) for name in arithmetic.REDUCERS},
    "+": _on_fractions("+", operator.add),
    "-": _on_fractions("-", operator.sub),
    "*": _on_fractions("*", operator.mul),
    "len": _length,
    "sort": _sort,
    "slice": _slice,
    "quantile": _quantile,
    "matmul": lambda *factors: reduce(_matrix_product, factors),
    "transpose": _transpose,
    "inverse": lambda value: _matrix(whole_lists.inverse(_rows(value))),
    "det": lambda value: simplest(whole_lists.determinant(_rows(value))),
    "at": _entry,
    "=": _equal,
    "!=": _unequal,
    # Balls that overlap count as equal, so they are neither less nor greater.
    "<": _on_numbers(lambda x, y: x < y),
    ">": _on_numbers(lambda x, y: x > y),
    "<=": _on_numbers(lambda x, y: not x > y),
    ">=": _on_numbers(lambda x, y: not x < y),
    "and": _on_numbers(lambda *values: all(value != 0 for value in values)),
    "or": _on_numbers(lambda *values: any(value != 0 for value in values)),
    "not": _on_numbers(lambda value: value == 0),
}


class Exact(Backend[Value]):
    operations = _OPERATIONS

    def __init__(self, functions: Functions) -> None:
        self._functions = functions
        self._sums: dict[int, tuple[int, Shared]] = {}

    def operation(self, name: str) -> Callable[..., Value] | None:
        return self._functions.get(name) or _OPERATIONS.get(name)

    def defined(self, tree: Call) -> Callable[..., Value]:
        function = numeric_function(tree, self)

        def charged(*arguments: Any) -> Any:
            spend_operations(_OPERATIONS_A_DEFINITION)
            return function(*arguments)

        if DEFINITIONS[tree.function].vectors:
            return charged
        # A critical value takes milliseconds, and a class has only a few.
        remembered = lru_cache(_MOST_REMEMBERED)(charged)
        return _on_numbers(lambda *xs: charged(*xs) if arb in map(type, xs) else remembered(*xs))

    def number(self, number: Number) -> Value:
        return simplest(number.value)

    def constant(self, name: str) -> Value:
        return arithmetic.constant(name)

    def entry(self, vector: Value, position: Value) -> Value:
        if type(vector) is tuple and type(position) is int and 0 < position <= len(vector):
            return vector[position - 1]
        if isinstance(vector, dict):
            spend_operations(len(vector) // 100)
        return _entry(_members(vector), position)

    def summand(self, tree: Reduction) -> Compiled[Value]:
        return all_terms(tree.body, tree.index, self, keeps_terms=tree.function == _EACH)

    def reduce(
        self,
        tree: Reduction,
        body: Compiled[Value],
        scope: Scope,
        vectors: Sequence[str],
        ends: list[Value],
    ) -> Value:
        over = positions(scope, vectors, list(map(_real, ends)))
        if id(tree) not in self._sums:
            self._sums[id(tree)] = node_count(tree.body), Shared(tree, self)
        size, shared = self._sums[id(tree)]
        spend_operations(len(over) * size)

        def compute(scope: Scope) -> Value:
            values: Any = body({**scope, tree.index: over})
            if tree.function == _EACH:
                return tuple(map(simplest, values))
            return _reduce(tree.function, values)

        value: Value = shared.value(scope, compute) if vectors else compute(scope)
        return value

    def choose(self, condition: Value, yes: Callable[[], Value], no: Callable[[], Value]) -> Value:
        if isinstance(condition, (tuple, dict)):
            return _broadcast(lambda test, a, b: a if _real(test) else b, (condition, yes(), no()))
        return yes() if _real(condition) != 0 else no()

    def label(self, text: str) -> Value:
        return text

    def items(self, items: list[Value]) -> Value:
        return tuple(items)

    def table(self, rows: dict[str, Value]) -> Value:
        return dict(rows)
