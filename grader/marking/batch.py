"""Cases as `grader compare` takes them: JSON lines, or the texts of a command line."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from grader.errors import ExerciseError
from grader.marking.cases import remembered_question
from grader.marking.marker import mark
from grader.marking.outcome import Mark
from grader.marking.reading.spans import Separator, Span

_QUESTION_FIELDS = ("reference", "kind", "symbols", "up_to", "wrt", "tolerance")
_COMMAS, _COLON = Separator(","), Separator(":")


def result_fields(result: Mark) -> dict[str, str | None]:
    return {
        "verdict": result.verdict.value,
        "read_as": result.read_as,
        "message": result.message,
        "reason": result.reason.value,
        "latex": result.latex,
        "counter_example": result.counter_example,
    }


def mark_lines(text: str) -> Iterator[tuple[int, dict[str, object]]]:
    """Each line's number and result. A faulty case has no verdict, and costs no other."""
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        case: dict[str, Any] = {}
        try:
            case = _json_object(line, "This line")
            fields = result_fields(_mark_case(case))
        except ExerciseError as error:
            fields = {"verdict": None, "read_as": None, "message": str(error)}
        yield number, {"id": case.get("id"), **fields}


def _json_object(text: str, what: str) -> dict[str, Any]:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ExerciseError(f"{what} is not JSON: {error}.") from None
    if not isinstance(data, dict):
        raise ExerciseError(f"{what} must be a JSON object.")
    return data


def _mark_case(case: Mapping[str, Any]) -> Mark:
    if case.get("reference") is None or not isinstance(case.get("answer"), str):
        raise ExerciseError("A case needs a 'reference', and an 'answer' that is a string.")
    fields = {key: case[key] for key in _QUESTION_FIELDS if case.get(key) is not None}
    return mark(remembered_question(fields), case["answer"])


def mark_typed_case(reference: str, answer: str, options: Mapping[str, Any]) -> Mark:
    """On a command line, a reference is `[a, b]`, `{a, b}` or `a: 1, b: 2` as an answer is."""
    kind, entries = _typed_reference(reference.strip())
    symbols, relative = options["symbols"], options["tolerance"]
    case = {
        **options,
        "reference": entries,
        "answer": answer,
        "kind": options["kind"] or kind,
        "symbols": symbols and _json_object(symbols, "--symbols"),
        "tolerance": relative and {"relative": relative},
    }
    return _mark_case(case)


def _typed_reference(text: str) -> tuple[str | None, object]:
    span = Span.of(text)
    listed = text.startswith(("[", "{")) and span.is_group()
    entries = (Span(text, 1, len(text) - 1) if listed else span).split(_COMMAS)
    rows = [[part.text.strip() for part in entry.split(_COLON)] for entry in entries]
    if all(len(row) == 2 for row in rows):
        return "table", {label.strip("\"'"): value for label, value in rows}
    if listed:
        return "vector" if text[0] == "[" else "set", [entry.text for entry in entries]
    return None, text
