"""A vector: numbers in order."""

import re
from collections.abc import Sequence

from grader.marking.kinds.base import ValueKind, Verbatim
from grader.marking.kinds.number import compare_numbers
from grader.marking.reading.lists import COMMAS, ENTRIES, inside_brackets, list_contents, read_entry
from grader.marking.reading.scalars import links_of
from grader.marking.reading.spans import Separator, Span
from grader.marking.shape import Shape
from grader.marking.tolerance import Tolerance
from grader.marking.values import is_real
from grader.notation.parse.reader import read_formula
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Items, Node
from grader.notation.values import Value, members

_ROWS = Separator(r"(?<!\\);|\\\\(?:\[[0-9.]+[a-z]{2}\])?|(?:,\s*)?&|\n")
_SCALED = re.compile(
    r"((?:[\d\s.*/]|\([\d./ ]+\)|\\[dt]?frac(?:\{\d+\}|\d){2}|\\cdot|\\times|[¼-¾⅐-⅞])*+)"
    r"(.*?)((?:\s*/\s*[\d.]+)?)",
    re.DOTALL,
)
_SPACED_NUMBERS = re.compile(r"-?[0-9./%]+(\s+)-?[0-9.][-0-9./%\s]*")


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
        span, length = links_of(span)[-1], shape.length
        scale = span.match(_SCALED)
        scaled = inside_brackets(span.group(scale, 2)) if scale and (scale[1] or scale[3]) else None
        contents = scaled or list_contents(span)
        if len(contents.split(ENTRIES)) == 1:
            contents = inside_brackets(contents) or contents
        entries = contents.split(_ROWS)
        if len(entries) == 1:
            entries = contents.split(COMMAS)
        if length != 1 and len(entries) == 1 and (spaced := contents.match(_SPACED_NUMBERS)):
            raise NotationError("A comma is missing between entries.", "Add it.", spaced.start(1))
        if scale and scaled:
            # `[1, 3, 4]/8` is read once for each entry, with the others blanked out.
            start, end = scale.span(2)
            entries = [span.blanked(start, x.start, "(").blanked(x.end, end, ")") for x in entries]
        values = tuple(read_entry(entry) for entry in entries)
        if length is not None and len(values) != length:
            cause = f"This has {len(values)} entries, but {length} are asked for."
            fix = "Write them as [a, b, …], with decimal points."
            raise NotationError(cause, fix, span.start, Reason.WRONG_LENGTH)
        return Items(values)

    def compare_entries(self, answer: Node, reference: Node, tolerance: Tolerance) -> list[Reason]:
        given, right = self.items(answer), self.items(reference)
        if len(given) != len(right):
            return [Reason.DIFFERENT]
        return [compare_numbers(a, b, tolerance) for a, b in zip(given, right, strict=True)]

    def entry_names(self, shape: Shape) -> list[str]:
        return [f"entry {n + 1}" for n in range(shape.length or 0)]

    def boxes(self, value: Value) -> list[tuple[str, Value]]:
        return [(f"entry {n}", entry) for n, entry in enumerate(members(value), 1)]

    def laid_out(self, shape: Shape, numerals: Sequence[str]) -> dict[str, str]:
        return {"": f"[{', '.join(numerals)}]"}


KIND = VectorKind()
