"""Sheets, feedback, solutions and previews, each as one HTML file."""

import json
from collections.abc import Sequence

from grader.document.passage import Passage
from grader.document.results import WorkedSolution
from grader.document.sheet import SheetPart
from grader.marking.kinds.written import WrittenKind
from grader.render.documents import Feedback, Paper, SolvedExercise, solution_sections
from grader.render.environment import render_page

TYPED_LIMIT = 2000  # characters of an answer that feedback repeats


def sheet_page(paper: Paper) -> str:
    cover = paper.cover
    # What a sheet with no identity keeps its answers under.
    store = json.dumps(["grader", cover.course, cover.set_name, cover.student])
    title = f"{cover.heading}: {cover.owner}"
    return render_page("sheet.html", title=title, cover=cover, paper=paper, store=store)


def feedback_page(feedback: Feedback) -> str:
    cover = feedback.cover
    return render_page(
        "feedback.html",
        title=f"Feedback on {cover.heading}: {cover.owner}",
        cover=cover,
        feedback=feedback,
        typed_limit=TYPED_LIMIT,
        lines_limit=WrittenKind.longest,
    )


def solution_page(
    title: str,
    solution: WorkedSolution,
    text: Passage | None = None,
    parts: Sequence[SheetPart] = (),
) -> str:
    sections = solution_sections(solution, parts)
    return render_page("solution.html", title=title, text=text, sections=sections)


def preview_page(solved: SolvedExercise, variant: str) -> str:
    title = f"Preview of {solved.sheet.title}"
    return render_page("preview.html", title=title, solved=solved, variant=variant)
