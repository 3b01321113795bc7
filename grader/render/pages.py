"""Sheets, feedback, solutions and previews, each as one HTML file."""

import json
from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import escape
from itertools import count, repeat

from markupsafe import Markup

from grader.document.passage import Passage
from grader.document.results import PartResult, PartSolution, Step, WorkedSolution
from grader.document.sheet import SheetPart
from grader.marking.outcome import Mark
from grader.marking.shape import Kind
from grader.render.documents import (
    Feedback,
    MarkedExercise,
    Paper,
    SolvedExercise,
    outcome_in_words,
    solution_steps,
    solutions_by_part,
)
from grader.render.forms import filled
from grader.render.frame import render_page
from grader.render.html import page_html
from grader.render.mathml import tex_mathml
from grader.render.maths import printable
from grader.render.numerals import with_numerals

TYPED_LIMIT = 2000  # characters of an answer that feedback repeats
# A longer reading is shown as plain text, which also bounds how deeply a student's formula nests.
_TYPESET_LIMIT = 400
_TYPESET_KINDS = (Kind.NUMBER, Kind.EXPRESSION, Kind.EQUATION, Kind.VECTOR)


def sheet_page(paper: Paper) -> str:
    cover = paper.cover
    # Pages opened from disk share one store, so the name must tell every sheet apart.
    store = json.dumps(["grader", cover.course, cover.set_name, cover.student])
    title = f"{cover.set_name}: {cover.owner}"
    questions = [
        Markup("".join(map(_question, sheet.parts, repeat(number), count())))
        for number, sheet in enumerate(paper.sheets, 1)
    ]
    return render_page(
        "sheet.html",
        title=title,
        cover=cover,
        paper=paper,
        store=store,
        questions=questions,
        notes=_notes,
    )


@lru_cache(maxsize=1024)
def _question(part: SheetPart, number: int, index: int) -> str:
    return filled(
        "question",
        *(part.id, part.points, part.shape.labels, part.shape.several, number, index),
        prompt=page_html(part.prompt),
        guide=page_html(part.guide),
        options=tuple(map(page_html, part.options)),
    )


def feedback_page(feedback: Feedback) -> str:
    results, steps = [], []
    for exercise in feedback.exercises:
        results.append(_results(exercise))
        written = []
        for step in exercise.solution.steps if exercise.solution else ():
            written.append(_step(step, 4))
        steps.append(Markup("".join(written)))
    cover = feedback.cover
    return render_page(
        "feedback.html",
        title=f"Feedback on {cover.set_name}: {cover.owner}",
        cover=cover,
        feedback=feedback,
        notes=_notes,
        results=results,
        steps=steps,
    )


def _results(exercise: MarkedExercise) -> Markup:
    parts, solved = exercise.parts, solutions_by_part(exercise.solution)
    written = []
    for index, result in enumerate(exercise.results):
        part, score, points = parts[result.part], result.score, result.points
        prompt, options = _asked(part)
        html = filled(
            "marked",
            *(part.id, index, score, points, result.outcome, outcome_in_words(result)),
            prompt=prompt,
            options=options,
            typed=_typed(result),
            read_as=_reading(result.mark),
            remarks=exercise.remarks(result),
            solved=_answer(solved[part.id]) if part.id in solved else "",
        )
        written.append(html)
    return Markup("".join(written))


@lru_cache(maxsize=1024)
def _asked(part: SheetPart) -> tuple[Markup, Markup]:
    return page_html(part.prompt), _options(part)


def _notes(lines: tuple[str, ...]) -> Markup:
    return Markup(filled("notes", lines=lines))


def _options(part: SheetPart) -> Markup:
    texts = tuple(map(page_html, part.options))
    return Markup(filled("options", part.shape.labels, texts=texts) if texts else "")


def _answer(solved: PartSolution) -> Markup:
    working = page_html(solved.working) if solved.working else ""
    return Markup(filled("answer", working=working, key=page_html(solved.answer)))


def _step(step: Step, level: int) -> str:
    return filled("step", step.title, level, body=page_html(step.body))


def _steps(steps: Iterable[Step], level: int) -> Markup:
    return Markup("".join([_step(step, level) for step in steps]))


def solution_page(
    title: str,
    solution: WorkedSolution,
    text: Passage | None = None,
    parts: Sequence[SheetPart] = (),
) -> str:
    return render_page(
        "solution.html", title=title, text=text, steps=_steps(solution_steps(solution, parts), 2)
    )


def preview_page(solved: SolvedExercise, variant: str) -> str:
    title = f"Preview of {solved.sheet.title}"
    return render_page(
        "preview.html",
        title=title,
        solved=solved,
        variant=variant,
        options=_options,
        answer=_answer,
        steps=_steps,
    )


def _typed(result: PartResult) -> str:
    return result.typed[:TYPED_LIMIT] + "…" * (len(result.typed) > TYPED_LIMIT)


def _reading(mark: Mark | None) -> str:
    """How an answer was read, if it was: set as maths, unless it is words."""
    if mark is None or mark.reading is None:
        return ""
    reading = mark.reading
    if reading.kind not in _TYPESET_KINDS or len(reading.latex) > _TYPESET_LIMIT:
        return reading.plain
    return _typeset(reading.plain, reading.latex)


@lru_cache(maxsize=1024)
def _typeset(plain: str, tex: str) -> str:
    maths = with_numerals(tex_mathml, False, printable(tex))
    return Markup(f'<span title="{escape(printable(plain))}">{maths}</span>')
