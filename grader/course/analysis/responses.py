"""A student's answers and data, as the numbers that the report's statistics work on."""

import math
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from grader.course.analysis.copying import Response
from grader.course.analysis.items import Feature
from grader.course.analysis.rarity import Column, Window
from grader.course.marks import PartMark
from grader.document.display import show
from grader.document.results import Outcome
from grader.exercise.variant.keys import Key, PartKey
from grader.marking.answers import read_answer
from grader.marking.shape import Shape
from grader.notation.evaluate.exact import evaluate
from grader.notation.figures import last_place, to_float
from grader.notation.problems import NotationError, NoValueError
from grader.notation.tree import Call, Items, Node, Number, Table
from grader.notation.values import Value

_LABEL = re.compile(r"(?:^|[,;{])([^,;:{]+):")
_MOST_ENTRIES = 12
_LONGEST_FEATURE = 100
_ROUNDING = 0.55  # of a last place; over a half, since a number may have been rounded twice


def _is_compared(part: PartKey) -> bool:
    """Formulas are the same for everyone, and a choice is matched by any guess."""
    return part.kind.is_numeric or part.kind.is_unordered


def key_numbers(key: Key) -> dict[Column, float]:
    return {
        (part.id, index): number
        for part in key.parts
        if _is_compared(part)
        for index, number, _ in _numbers(part, part.reference)
    }


def make_response(key: Key, marks: Sequence[PartMark]) -> Response:
    accepted, rejected, unexplained = {}, {}, {}
    for mark in marks:
        part = key.part(mark.part)
        if not _is_compared(part) or mark.outcome is Outcome.BLANK:
            continue
        try:
            numbers = list(_numbers(part, _reading(mark, part.compiled.public(part.shape))))
        except (NotationError, NoValueError):
            continue
        for index, number, margin in numbers:
            if mark.outcome is Outcome.CORRECT:
                accepted[part.id, index] = number
                continue
            rejected[part.id, index] = number
            if not mark.mistake:
                unexplained[part.id, index] = Window(number - margin, number + margin)
    return Response(key_numbers(key), accepted, rejected, unexplained)


def _reading(mark: PartMark, shape: Shape) -> Node:
    """A vector or table made for other data may be invalid only for its length or its labels."""
    if mark.outcome is Outcome.INVALID:
        labels = tuple(label.strip() for label in _LABEL.findall(mark.typed))
        shape = replace(shape, length=None, labels=labels)
    return read_answer(mark.typed, shape).tree


def _numbers(part: PartKey, tree: Node) -> Iterator[tuple[int, float, float]]:
    """Each finite entry of an answer: its place, its value, and its margin of rounding."""
    if part.kind.is_unordered and isinstance(tree, Items):
        members = sorted({show(evaluate(member)).casefold() for member in tree.items})
        yield 0, float(zlib.crc32("\n".join(members).encode())), 0
        return
    for index, entry in enumerate(_entries(tree)[:_MOST_ENTRIES]):
        value = evaluate(entry)
        if isinstance(value, str | tuple | dict) or not math.isfinite(number := to_float(value)):
            continue
        allowed = to_float(part.tolerance.absolute) + to_float(part.tolerance.relative) * abs(
            number
        )
        yield index, number, min(_ROUNDING * _last_place(entry), allowed) + 1e-9 * abs(number)


def _entries(tree: Node) -> Sequence[Node]:
    if isinstance(tree, Table):
        return [entry for _, entry in sorted(tree.rows, key=lambda row: row[0].casefold())]
    return tree.items if isinstance(tree, Items) else [tree]


def _last_place(tree: Node) -> float:
    """The unit that a decimal was rounded to. A fraction or a sum is exact."""
    if isinstance(tree, Call) and tree.function == "neg":
        return _last_place(tree.arguments[0])
    if not isinstance(tree, Number):
        return 0
    if tree.decimal is None:
        digits = str(tree.value.p)
        return 10.0 ** (len(digits) - len(digits.rstrip("0")))
    return to_float(last_place(tree))


def variant_features(values: Mapping[str, Value]) -> dict[str, Feature]:
    """What might make one variant harder than another."""
    features: dict[str, Feature] = {}
    for name, value in values.items():
        if isinstance(value, tuple | dict):
            features[f"len({name})"] = float(len(value))
            features[name] = (
                show(value)[:_LONGEST_FEATURE] if len(value) <= _MOST_ENTRIES else "a long list"
            )
        elif isinstance(value, str | bool):
            features[name] = show(value)[:_LONGEST_FEATURE]
        else:
            features[name] = to_float(value)
    return features
