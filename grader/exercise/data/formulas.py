"""A spec's formulas, read and evaluated with the functions of counts and text.

A fault names its place in the spec, and the work is bounded whoever wrote the formula.
"""

import inspect
from collections.abc import Callable, Collection, Mapping
from types import MappingProxyType
from typing import Any

from flint import arb, fmpq

from grader.errors import ExerciseError, GraderError, Place, SeveralErrors
from grader.inference.text.functions import FUNCTIONS
from grader.notation.budget import OverBudgetError, spend_operations
from grader.notation.edit import free_names, nodes
from grader.notation.evaluate.exact import evaluator
from grader.notation.parse.reader import read_formula
from grader.notation.tree import Call, Node, Reduction
from grader.notation.values import Value

Values = Mapping[str, Value]
Functions = Mapping[str, Callable[..., Value]]

LENGTH = "N"
SIZE_LIMIT = 2_000_000
OPERATION_LIMIT = 10_000_000  # for all of one student's data, or all of one text
DEPTH_LIMIT = 5

_OPERATIONS_A_CHARACTER = 100
_TEXT = frozenset({str})
_NO_FUNCTIONS: Functions = MappingProxyType({})


class placed:
    """A context that gives its place to any fault that has none of its own.

    A class, since a generator would cost more than most of the formulas inside it.
    """

    __slots__ = ("place",)

    def __init__(self, place: Place) -> None:
        self.place = place

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        if isinstance(error, GraderError) and not (error.place or isinstance(error, SeveralErrors)):
            raise _at(self.place, error) from None


def _at(place: Place, error: GraderError) -> GraderError:
    if error.place:
        return error
    kind = type(error) if isinstance(error, ExerciseError | OverBudgetError) else ExerciseError
    return kind(error.cause, error.fix, place)


def read_spec_formula(
    text: str, names: Collection[str], place: Place, functions: Collection[str] = ()
) -> Node:
    with placed(place):
        spend_operations(_OPERATIONS_A_CHARACTER * len(text))
        tree = read_formula(text, names, (*FUNCTIONS, *functions))
        check_calls(tree, FUNCTIONS)
    return tree


def check_calls(tree: Node, functions: Mapping[str, Callable[..., object]]) -> None:
    """Refuse a call whose arguments do not fit its function."""
    for call in nodes(tree):
        if isinstance(call, Call) and call.function in functions:
            signature = inspect.signature(functions[call.function])
            try:
                signature.bind(*call.arguments, **dict(call.keywords))
            except TypeError as error:
                usage = f"Write {call.function}({', '.join(signature.parameters)})."
                raise ExerciseError(f"In {call.function}(…): {error}.", usage) from None


class SpecFormula:
    """A formula compiled once, and then called with each student's values."""

    def __init__(self, tree: Node, place: Place, functions: Functions = _NO_FUNCTIONS) -> None:
        self.tree = tree
        self.place = place
        self.names = free_names(tree)
        self._constant: Value | None = None
        self._needs_length = LENGTH in self.names
        # A sum that names no vector takes its range from the data.
        self.is_constant = not self.names and Reduction not in map(type, nodes(tree))
        with placed(place):
            self._evaluate = evaluator(tree, {**_CHARGED, **functions} if functions else _CHARGED)

    def __call__(self, values: Values) -> Value:
        if self._constant is not None:
            return self._constant
        try:
            if self._needs_length and LENGTH not in values:
                values = {**values, LENGTH: self._length(values)}
            value = self._evaluate(values)
        except GraderError as error:
            raise _at(self.place, error) from None
        if self.is_constant:
            self._constant = value
        return value

    def _length(self, values: Values) -> int:
        lengths = {name: len(value) for name, value in values.items() if isinstance(value, tuple)}
        found = {lengths[name] for name in self.names & lengths.keys()} or set(lengths.values())
        if len(found) != 1:
            cause = f"No entry is named {LENGTH}, and there is no one length for it to stand for."
            raise ExerciseError(cause, f"Write len(x), or add an entry {LENGTH}.")
        return found.pop()


def evaluate_formula(tree: Node, values: Values, place: Place) -> Value:
    return SpecFormula(tree, place)(values)


def charge(*values: Value) -> None:
    """Spend an operation on each number or label in the values, and more for long ones."""
    spend_operations(_size(values, -1))


def _size(entries: Collection[Any], depth: int) -> int:
    if depth > DEPTH_LIMIT:
        raise ExerciseError(f"Lists are nested more than {DEPTH_LIMIT} deep.", "Flatten them.")
    size = len(entries)
    for entry in entries:
        kind = type(entry)
        if kind is str:
            size += len(entry) // 8
        elif kind is fmpq:
            size += entry.height_bits() // 64
        elif kind is tuple or kind is dict:
            inner = entry if kind is tuple else (*entry, *entry.values())
            if depth < DEPTH_LIMIT and _TEXT.issuperset(map(type, inner)):
                size += len(inner) + sum(map(len, inner)) // 8
            else:
                size += _size(inner, depth + 1)
            if size > SIZE_LIMIT:
                break
        elif kind is arb:
            # Small as a ball, but as long as its exponent once it is made exact.
            size += int(abs(entry.mid().man_exp()[1])) // 8 if entry.is_finite() else 0
        else:
            size += entry.bit_length() // 64
    if size > SIZE_LIMIT:
        cause = f"This is larger than the limit of {SIZE_LIMIT:,} ordinary values."
        raise ExerciseError(cause, "Use less data, or less extreme numbers.")
    return size


def _charged(function: Callable[..., Value]) -> Callable[..., Value]:
    def call(*arguments: Value, **keywords: Value) -> Value:
        charge(*arguments, *keywords.values())
        return function(*arguments, **keywords)

    return call


_CHARGED = {name: _charged(function) for name, function in FUNCTIONS.items()}
