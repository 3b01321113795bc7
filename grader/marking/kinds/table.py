"""A table: a number for each label."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from grader.errors import ExerciseError
from grader.marking.kinds.base import ValueKind, Verbatim
from grader.marking.kinds.number import compare_numbers
from grader.marking.reading.chains import LINKS
from grader.marking.reading.cleaning.lexicon import can_change_value
from grader.marking.reading.labels import label_text
from grader.marking.reading.lists import (
    ENTRIES,
    find_label,
    inside_brackets,
    known_label,
    list_contents,
    read_entry,
)
from grader.marking.reading.mentions import mentions, rows_by_position
from grader.marking.reading.spans import Separator, Span
from grader.marking.shape import Shape
from grader.marking.tolerance import Tolerance
from grader.marking.values import is_real
from grader.notation.parse.ambiguity import AmbiguityError
from grader.notation.parse.reader import read_formula
from grader.notation.patterns import regex
from grader.notation.print.text import plain
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Node, Table
from grader.notation.values import Value

_COLONS = Separator(r"(?<!\\):|->|→|↦|\\(?:to|mapsto|colon)\b")
_BETWEEN_ROWS = Separator(
    rf"(?:{ENTRIES.pattern})(?:\s*(?:\n|and\s|\\q?quad\b))?|\sand\s|\\q?quad\b"
)
_TITLE = regex(r"([A-Za-z ]+):\s+(?![-0-9.(]|\\[dt]?frac)(.+)", re.DOTALL)
_TEXT_WITH_COLON = regex(r"\\text\s*\{([^{}]*:\s*)\}")


class TableKind(ValueKind):
    name, noun = "table", "a table"
    is_numeric = is_long = by_entry = True
    is_typeset = False

    def from_value(self, value: Value, declared: bool) -> tuple[Value, Shape] | None:
        if not isinstance(value, dict):
            return None
        if not value or not all(map(is_real, value.values())):
            cause = "An answer that is a table must have one number for each label."
            raise ExerciseError(cause, 'Ask for one row of it, as in t["a"].')
        return value, Shape(self.name, labels=tuple(value))

    def from_entries(self, entries: object) -> tuple[Shape, Node] | None:
        if not isinstance(entries, Mapping):
            return None
        rows = tuple((str(label), read_formula(str(x), ())) for label, x in entries.items())
        return Shape(self.name, labels=tuple(label for label, _ in rows)), Table(rows)

    def guide(self, shape: Shape, verbatim: Verbatim) -> str:
        example = ", ".join(f"{label}: …" for label in shape.labels)
        return f"Type a number after each label, as `{verbatim(example)}`."

    def read(self, span: Span, shape: Shape) -> Node:
        labels = shape.labels
        try:
            return _table(
                [(known_label(name, labels), x) for name, x in _rows(span, labels)], span, labels
            )
        except AmbiguityError:
            raise
        except NotationError:
            if not (placed := rows_by_position(list_contents(span), labels)):
                raise
            with suppress(NotationError):
                return _table(placed, span, labels)
            raise

    def compare_entries(self, answer: Node, reference: Node, tolerance: Tolerance) -> list[Reason]:
        given, right = _by_label(answer), _by_label(reference)
        if given.keys() != right.keys():
            return [Reason.DIFFERENT]
        return [compare_numbers(given[label], right[label], tolerance) for label in right]

    def plain(self, tree: Node) -> str:
        return ", ".join(
            f"{typed_label(label)}: {plain(value)}" for label, value in _by_label(tree).items()
        )

    def entry_names(self, shape: Shape) -> list[str]:
        return [f"'{label}'" for label in shape.labels]

    def boxes(self, value: Value) -> list[tuple[str, Value]]:
        return list(value.items()) if isinstance(value, dict) else []

    def laid_out(self, shape: Shape, numerals: Sequence[str]) -> dict[str, str]:
        return dict(zip(shape.labels, numerals, strict=True))


KIND = TableKind()


def typed_label(label: str) -> str:
    return label if label.isalnum() else label_text(label)


def _table(pairs: list[tuple[str, Span]], span: Span, labels: tuple[str, ...]) -> Node:
    rows: dict[str, Node] = {}
    for label, value in pairs:
        if label in rows:
            cause = f"'{label}' is given twice."
            raise NotationError(cause, "Remove one.", value.start, Reason.WRONG_LABELS)
        rows[label] = read_entry(value)
    if missing := [label for label in labels if label not in rows]:
        cause = f"There is no value for {', '.join(missing)}."
        raise NotationError(cause, "Give every label one, even 0.", span.end, Reason.WRONG_LABELS)
    return Table(tuple((label, rows[label]) for label in labels))


def _by_label(tree: Node) -> dict[str, Node]:
    if not isinstance(tree, Table):
        raise ExerciseError("The right answer is not a table.")
    return dict(tree.rows)


def _rows(span: Span, labels: tuple[str, ...]) -> list[tuple[Span, Span]]:
    """Each label with its value. Between two colons lie a value and the next label."""
    source = _TEXT_WITH_COLON.sub(lambda x: x[1].rjust(len(x[0]) - 1) + " ", span.source)
    span = span._replace(source=source)
    links = span.split(LINKS)
    if len(links) > 1 and len(links[0].split(_COLONS)) == 1:
        rest = Span(span.source, links[1].start, span.end).unwrapped()
        span = rest if inside_brackets(rest) or len(rest.split(_COLONS)) > 1 else span
    if (title := span.match(_TITLE)) and not mentions(span.group(title, 1), labels):
        span = span if any(map(can_change_value, title[1].split())) else span.group(title)
    span = list_contents(span)
    pieces = span.split(_COLONS)
    if len(pieces) == 1:
        rows = [row.split(LINKS) for row in span.split(_BETWEEN_ROWS)]
        if all(len(row) > 1 for row in rows):  # Each may be a chain: `cod = 1/4 = 0.25`.
            return [(row[0], row[1]._replace(end=row[-1].end)) for row in rows]
        pieces = span.split(LINKS)
    if len(pieces) == 1:
        fix = f"Write it as {', '.join(f'{label}: …' for label in labels[:3])}."
        raise NotationError("Each value needs its label.", fix, span.start, Reason.WRONG_LABELS)
    names, values = [pieces[0]], []
    for piece in pieces[1:-1]:
        parts = piece.split(_BETWEEN_ROWS)
        if len(parts) == 1:
            raise NotationError("A comma is missing between entries.", "Add it.", piece.start)
        rests = [Span(span.source, part.start, piece.end) for part in parts[1:]]
        cut = next((n for n, rest in enumerate(rests) if find_label(rest, labels)), len(rests) - 1)
        values.append(Span(span.source, piece.start, parts[cut].end))
        names.append(rests[cut])
    last = pieces[-1].stripped()
    values.append(last._replace(end=last.end - last.text.endswith((",", ";"))))
    return list(zip(names, values, strict=True))
