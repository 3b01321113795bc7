"""The one walk over a tree. It compiles the tree to a function, for any kind of value."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter
from typing import Any, Generic, TypeAlias, TypeVar

from grader.notation.defined.formulas import all_arguments, other_tail, without_log
from grader.notation.defined.table import DEFINITIONS
from grader.notation.edit import indexed_vectors, number, replace_nodes, uses_index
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

_ONE = number(1)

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

    def summand(self, tree: Reduction) -> Compiled[V]:
        """The body of a sum, in the form that `reduce` takes."""
        return compile_tree(tree.body, self)

    def operation(self, name: str) -> Callable[..., V] | None:
        return self.operations.get(name)

    @abstractmethod
    def defined(self, tree: Call) -> Callable[..., V]:
        """The function that the call names, from its formula. It is given every argument."""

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


def compile_tree(tree: Node, backend: Backend[V]) -> Compiled[V]:
    match tree:
        case Call():
            return _compile_call(tree, backend)
        case Name(name):
            return itemgetter(name)
        case Number():
            value = backend.number(tree)
            return lambda _: value
        case Entry(name, int(position)):
            return lambda scope: backend.entry(scope[name], position)
        case Entry(name, index):
            key = str(index)
            return lambda scope: backend.entry(scope[name], scope[key])
        case Constant(name):
            return lambda _: backend.constant(name)
        case Reduction():
            return _compile_reduction(tree, backend)
        case Label(text):
            return lambda _: backend.label(text)
        case Items(items):
            parts = [compile_tree(item, backend) for item in items]
            return lambda scope: backend.items([part(scope) for part in parts])
        case Table(rows):
            cells = {label: compile_tree(cell, backend) for label, cell in rows}
            return lambda scope: backend.table({row: cell(scope) for row, cell in cells.items()})


def _standard_normal(tree: Node) -> Node | None:
    """The z for which the tree is Φ(z), whose logarithm is lost in rounding if z is large."""
    match tree:
        case Call("Phi" | "pnorm", (z,), ()):
            return z
        case Call("-", (one, inner)) if one == _ONE and (opposite := _standard_normal(inner)):
            return Call("neg", (opposite,))
    return None


def _compile_call(tree: Call, backend: Backend[V]) -> Compiled[V]:
    is_complement = tree.function == "-" and tree.arguments[0] == _ONE
    if is_complement and (tail := other_tail(tree.arguments[1])):
        return compile_tree(tail, backend)
    if tree.function == "ln" and (normal := _standard_normal(tree.arguments[0])):
        tree = Call("lnPhi", (normal,))
    known = backend.operation(tree.function)
    if known is None and tree.function in DEFINITIONS:
        if (plain := without_log(tree)) is not tree:
            return compile_tree(plain, backend)
        known = backend.defined(tree)
        tree = Call(tree.function, tuple(all_arguments(tree).values()))
    parts = [compile_tree(argument, backend) for argument in tree.arguments]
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
    match parts:
        case [only]:
            return lambda scope: operation(only(scope))
        case [left, right]:
            return lambda scope: operation(left(scope), right(scope))
    return lambda scope: operation(*[part(scope) for part in parts])


def _compile_reduction(tree: Reduction, backend: Backend[V]) -> Compiled[V]:
    """Inner sums and functions that do not depend on the index are evaluated before the loop."""
    fixed: dict[str, Compiled[V]] = {}

    def hoist(node: Node) -> Node | None:
        function = node.function if isinstance(node, Call | Reduction) else None
        if function and function not in ARITHMETIC_OPERATORS and not uses_index(node, tree.index):
            name = f"{id(tree)} {len(fixed)}"
            fixed[name] = compile_tree(node, backend)
            return Name(name)
        # A branch that is not taken may have no value, and an inner sum has its own index.
        opaque = function == "if" or isinstance(node, Reduction)
        return node if opaque else None

    body = backend.summand(Reduction(tree.function, tree.index, replace_nodes(tree.body, hoist)))
    vectors = indexed_vectors(tree.body, tree.index)
    ends = [compile_tree(end, backend) for end in tree.limits or ()]

    def reduction(scope: Scope) -> V:
        if fixed:
            scope = {**scope, **{name: part(scope) for name, part in fixed.items()}}
        limits = [end(scope) for end in ends]
        return backend.reduce(tree, body, scope, vectors, limits)

    return reduction


def common_length(scope: Scope, vectors: Sequence[str]) -> int:
    """The one length of these vectors, or of all in scope when a sum names none."""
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
