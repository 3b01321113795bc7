"""Sheets, feedback, solutions and previews, each as one HTML file."""

import json
from collections.abc import Sequence
from functools import lru_cache
from html import escape

from markupsafe import Markup

from grader.exercise.passage import Passage
from grader.exercise.results import PartResult, WorkedSolution
from grader.exercise.sheet import SheetPart
from grader.exercise.tex import read_tex
from grader.marking.outcome import Mark, Reading
from grader.marking.shape import Kind
from grader.notation.identity import SameTree
from grader.render.documents import (
    Feedback,
    Paper,
    SolvedExercise,
    outcome_in_words,
    solution_steps,
)
from grader.render.frame import render_page
from grader.render.mathml import mathml
from grader.render.maths import printable

TYPED_LIMIT = 2000  # characters of an answer that feedback repeats
# A longer reading is shown as plain text, which also bounds how deeply a student's formula nests.
_TYPESET_LIMIT = 400
_TYPESET_KINDS = (Kind.NUMBER, Kind.EXPRESSION, Kind.EQUATION, Kind.VECTOR)


def sheet_page(paper: Paper) -> str:
    cover = paper.cover
    # Pages opened from disk share one store, so the name must tell every sheet apart.
    store = json.dumps(["grader", cover.course, cover.set_name, cover.student])
    title = f"{cover.set_name}: {cover.owner}"
    return render_page("sheet.html", title=title, cover=cover, paper=paper, store=store)


def feedback_page(feedback: Feedback) -> str:
    cover = feedback.cover
    return render_page(
        "feedback.html",
        title=f"Feedback on {cover.set_name}: {cover.owner}",
        cover=cover,
        feedback=feedback,
        outcome=outcome_in_words,
        reading=_reading,
        typed=_typed,
    )


def solution_page(
    title: str,
    solution: WorkedSolution,
    text: Passage | None = None,
    parts: Sequence[SheetPart] = (),
) -> str:
    return render_page(
        "solution.html", title=title, text=text, steps=solution_steps(solution, parts)
    )


def preview_page(solved: SolvedExercise, variant: str) -> str:
    title = f"Preview of {solved.sheet.title}"
    return render_page("preview.html", title=title, solved=solved, variant=variant)


def _typed(result: PartResult) -> str:
    return result.typed[:TYPED_LIMIT] + "…" * (len(result.typed) > TYPED_LIMIT)


def _reading(mark: Mark | None) -> str:
    """How an answer was read, if it was: set as maths, unless it is words."""
    if mark is None or mark.reading is None:
        return ""
    return _typeset(mark.reading.kind, SameTree(mark.reading.tree))


@lru_cache(maxsize=1024)
def _typeset(kind: Kind, answer: SameTree) -> str:
    reading = Reading(kind, answer.tree)
    plain = printable(reading.plain)
    if kind not in _TYPESET_KINDS or len(tex := reading.latex) > _TYPESET_LIMIT:
        return plain
    return Markup(f'<span title="{escape(plain)}">{mathml(read_tex(printable(tex)))}</span>')
