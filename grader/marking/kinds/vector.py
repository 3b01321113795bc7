"""A vector: numbers in order."""

from collections.abc import Sequence

from grader.marking.kinds.base import ValueKind, Verbatim
from grader.marking.kinds.number import compare_in_order
from grader.marking.reading.sequences import read_sequence
from grader.marking.reading.spans import Span
from grader.marking.shape import Shape
from grader.marking.tolerance import Tolerance
from grader.marking.values import is_real
from grader.notation.parse.reader import read_formula
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Items, Node
from grader.notation.values import Value, members


class VectorKind(ValueKind):
    name, noun = "vector", "a vector"
    is_numeric = by_entry = True

    def from_value(self, value: Value, declared: bool) -> tuple[Value, Shape] | None:
        if declared and isinstance(value, dict):
            value = tuple(value.values())
        if not (isinstance(value, tuple) and value and all(map(is_real, value))):
            return None
        return value, Shape(self.name, length=len(value))

    def from_entries(self, entries: object) -> tuple[Shape, Node] | None:
        if not isinstance(entries, Sequence):
            return None
        trees = tuple(read_formula(str(entry), ()) for entry in entries)
        return Shape(self.name, length=len(trees)), Items(trees)

    def guide(self, shape: Shape, verbatim: Verbatim) -> str:
        count = "one number" if shape.length == 1 else f"{shape.length} numbers in order"
        return f"Type {count}, as `[…, …]`."

    def read(self, span: Span, shape: Shape) -> Node:
        values, length = read_sequence(span, shape), shape.length
        if length is not None and len(values) != length:
            given = "one entry" if len(values) == 1 else f"{len(values)} entries"
            cause = f"This has {given}, but {length} {'is' if length == 1 else 'are'} asked for."
            fix = "Write them as [a, b, …], with decimal points."
            raise NotationError(cause, fix, span.start, Reason.WRONG_LENGTH)
        return Items(values)

    def compare_entries(self, answer: Node, reference: Node, tolerance: Tolerance) -> list[Reason]:
        return compare_in_order(self.items(answer), self.items(reference), tolerance)

    def entry_names(self, shape: Shape) -> list[str]:
        return [f"entry {n + 1}" for n in range(shape.length or 0)]

    def boxes(self, value: Value) -> list[tuple[str, Value]]:
        return [(f"entry {n}", entry) for n, entry in enumerate(members(value), 1)]

    def laid_out(self, shape: Shape, numerals: Sequence[str]) -> dict[str, str]:
        return {"": f"[{', '.join(numerals)}]"}


KIND = VectorKind()
