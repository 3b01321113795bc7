"""What a student is shown of one answer: how it is read, and its verdict. Reading needs no key."""

from grader.document.results import PartResult
from grader.marking.answers import read_answer
from grader.marking.kinds import answer_kind
from grader.marking.outcome import Reading
from grader.marking.reading.working.statements import WorkingLine
from grader.marking.shape import Shape
from grader.notation.precision import thread_safe
from grader.notation.problems import NotationError
from grader.render.documents import is_typeset, outcome_in_words
from grader.render.html import page_maths
from grader.server import Json


@thread_safe
def reading_json(typed: str, shape: Shape) -> Json:
    """`at` is the offset of the fault, in characters."""
    nothing = {"readable": False, "read_as": None, "mathml": None, "message": "", "at": None}
    if answer_kind(shape.kind).needs_person and typed.strip():
        return nothing | {"readable": True}
    try:
        reading = read_answer(typed, shape)
    except NotationError as error:
        return nothing | {"message": f"{error.cause} {error.fix}".strip(), "at": error.at}
    shown = _shown(reading) | {"readable": True, "message": reading.warning or ""}
    lines: list[Json] = [_shown(x) | {"line": x.number} for x in reading.lines]
    if lines:
        shown |= {"lines": lines, "mathml": "".join(x["mathml"] or "" for x in lines)}
    return nothing | shown


def _shown(reading: Reading | WorkingLine) -> Json:
    mathml = str(page_maths(reading.latex)) if is_typeset(reading) else None
    return {"read_as": reading.plain, "mathml": mathml}


def verdict_json(result: PartResult, note: str = "") -> Json:
    """Only what is safe to show before the solutions."""
    heading = outcome_in_words(result)
    said = filter(None, (result.message or f"{heading}.", note))
    return {
        "outcome": result.outcome.value,
        "heading": heading,
        "message": " ".join(said),
        "typed": result.typed,
    }
