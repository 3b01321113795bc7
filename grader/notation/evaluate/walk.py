"""The one walk over a tree. It compiles the tree to a function, for any kind of value."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter
from typing import Any, Generic, TypeAlias, TypeVar

from grader.notation.edit import indexed_vectors, map_children, uses_index
from grader.notation.functions import ARITHMETIC_OPERATORS
from grader.notation.problems import Failure, NoValueError
from grader.notation.tree import (
    Call,
    Constant,
    Entry,
    Items,
    Label,
    Name,
    Node,
    Number,
    Reduction,
    Table,
)

V = TypeVar("V")
# The value of each name: a scalar, a vector, or the index of an enclosing sum.
Scope: TypeAlias = Mapping[str, Any]
Compiled: TypeAlias = Callable[[Scope], V]


class Backend(ABC, Generic[V]):
    """One kind of value, and the operations on it."""

    operations: Mapping[str, Callable[..., V]]

    @abstractmethod
    def number(self, number: Number) -> V: ...

    @abstractmethod
    def constant(self, name: str) -> V: ...

    @abstractmethod
    def entry(self, vector: Any, position: Any) -> V:
        """The entry at a position counted from 1."""

    @abstractmethod
    def reduce(
        self,
        tree: Reduction,
        body: Compiled[V],
        scope: Scope,
        vectors: Sequence[str],
        ends: list[V],
    ) -> V:
        """Combine the body's values between the `ends`, or without them over the `vectors`."""

    def operation(self, name: str) -> Callable[..., V] | None:
        return self.operations.get(name)

    def choose(self, condition: V, yes: Callable[[], V], no: Callable[[], V]) -> V:
        if "if" not in self.operations:
            raise NoValueError("'if' cannot be used here.", Failure.WRONG_TYPE)
        return self.operations["if"](condition, yes(), no())

    def label(self, text: str) -> V:
        raise NoValueError(f'"{text}" is a label, not a number.', Failure.WRONG_TYPE)

    def items(self, items: list[V]) -> V:
        raise NoValueError("A list stands where a number should.", Failure.WRONG_TYPE)

    def table(self, rows: dict[str, V]) -> V:
        raise NoValueError("A table stands where a number should.", Failure.WRONG_TYPE)


# Each kind of closure has its own function, since Python makes every cell of one on each call.
def compile_tree(tree: Node, backend: Backend[V]) -> Compiled[V]:
    if isinstance(tree, Call):
        operation, arguments = backend.operation(tree.function), tree.arguments
        if operation is None or tree.keywords:
            return _compile_call(tree, operation, backend)
        if len(arguments) == 2:
            left, right = arguments
            return _binary(operation, compile_tree(left, backend), compile_tree(right, backend))
        if len(arguments) == 1:
            return _unary(operation, compile_tree(arguments[0], backend))
        if tree.function == "if":
            return _compile_call(tree, operation, backend)
        return _many(operation, _compile_each(arguments, backend))
    if isinstance(tree, Name):
        return itemgetter(tree.name)
    if isinstance(tree, Number):
        return _fixed(backend.number(tree))
    if isinstance(tree, Entry):
        return _entry(backend.entry, tree.name, tree.index)
    return _compile_other(tree, backend)


def _compile_each(trees: Sequence[Node], backend: Backend[V]) -> list[Compiled[V]]:
    return [compile_tree(tree, backend) for tree in trees]


def _fixed(value: V) -> Compiled[V]:
    return lambda _: value


def _entry(entry: Callable[[Any, Any], V], name: str, index: str | int) -> Compiled[V]:
    if isinstance(index, int):
        return lambda scope: entry(scope[name], index)
    return lambda scope: entry(scope[name], scope[index])


def _unary(operation: Callable[..., V], only: Compiled[V]) -> Compiled[V]:
    return lambda scope: operation(only(scope))


def _binary(operation: Callable[..., V], left: Compiled[V], right: Compiled[V]) -> Compiled[V]:
    return lambda scope: operation(left(scope), right(scope))


def _many(operation: Callable[..., V], parts: list[Compiled[V]]) -> Compiled[V]:
    if len(parts) == 3:
        first, second, third = parts
        return lambda scope: operation(first(scope), second(scope), third(scope))
    return lambda scope: operation(*[part(scope) for part in parts])


def _compile_other(
    tree: Constant | Reduction | Label | Items | Table, backend: Backend[V]
) -> Compiled[V]:
    match tree:
        case Constant(name):
            return lambda _: backend.constant(name)
        case Reduction():
            return _compile_reduction(tree, backend)
        case Label(text):
            return lambda _: backend.label(text)
        case Items(items):
            parts = _compile_each(items, backend)
            return lambda scope: backend.items([part(scope) for part in parts])
        case Table(rows):
            cells = {label: compile_tree(cell, backend) for label, cell in rows}
            return lambda scope: backend.table({key: cell(scope) for key, cell in cells.items()})


def _compile_call(tree: Call, known: Callable[..., V] | None, backend: Backend[V]) -> Compiled[V]:
    parts = _compile_each(tree.arguments, backend)
    if tree.function == "if":
        test, yes, no = parts
        return lambda scope: backend.choose(test(scope), lambda: yes(scope), lambda: no(scope))
    if known is None and tree.function != "at":
        raise NoValueError(f"'{tree.function}' cannot be used here.", Failure.WRONG_TYPE)
    operation: Callable[..., V] = known or backend.entry
    if tree.keywords:
        named = {key: compile_tree(value, backend) for key, value in tree.keywords}
        return lambda scope: operation(
            *[part(scope) for part in parts], **{key: part(scope) for key, part in named.items()}
        )
    return _many(operation, parts)


def _compile_reduction(tree: Reduction, backend: Backend[V]) -> Compiled[V]:
    """Inner sums and functions that do not depend on the index are worked out before the loop."""
    fixed: dict[str, Compiled[V]] = {}

    def hoist(node: Node) -> Node:
        function = node.function if isinstance(node, Call | Reduction) else None
        if function and function not in ARITHMETIC_OPERATORS and not uses_index(node, tree.index):
            name = f"{id(tree)} {len(fixed)}"
            fixed[name] = compile_tree(node, backend)
            return Name(name)
        # A branch that is not taken may have no value, and an inner sum has its own index.
        opaque = function == "if" or isinstance(node, Reduction)
        return node if opaque else map_children(node, hoist)

    body = compile_tree(hoist(tree.body), backend)
    vectors = indexed_vectors(tree.body, tree.index)
    ends = _compile_each(tree.limits or (), backend)

    def reduction(scope: Scope) -> V:
        if fixed:
            scope = {**scope, **{name: part(scope) for name, part in fixed.items()}}
        limits = [end(scope) for end in ends] if ends else []
        return backend.reduce(tree, body, scope, vectors, limits)

    return reduction


def common_length(scope: Scope, vectors: Sequence[str]) -> int:
    """The one length of these vectors, or of all in scope when a sum names none."""
    if len(vectors) == 1 and type(only := scope[vectors[0]]) is tuple:
        return len(only)
    names = vectors or [name for name in scope if name.isidentifier() and _is_vector(scope[name])]
    for name in names:
        if not _is_vector(scope[name]):
            raise NoValueError(f"'{name}' is not a vector.", Failure.WRONG_TYPE)
    lengths = {len(scope[name]) for name in names}
    if len(lengths) != 1:
        cause = f"{' and '.join(names)} differ in length." if vectors else "A sum has no range."
        raise NoValueError(cause, Failure.WRONG_TYPE)
    return lengths.pop()


def _is_vector(value: object) -> bool:
    return isinstance(value, (tuple, list, dict))
