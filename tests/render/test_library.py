"""Every library exercise, in every output."""

import io
import re

import pytest
from pypdf import PdfReader

from grader.exercise.loading import load_exercise
from grader.exercise.prepared import prepare
from grader.exercise.scoring.marks import mark_answers
from grader.exercise.solution.worked import worked_solution
from grader.exercise.spec.library import library_names
from grader.exercise.variant.drawing import draw_variant
from grader.exercise.variant.keys import make_key
from grader.exercise.variant.sheets import make_sheet
from grader.render.documents import (
    Feedback,
    KeyPaper,
    MarkedExercise,
    Paper,
    SolvedExercise,
    writing_guide,
)
from grader.render.pages import feedback_page, sheet_page
from grader.render.pdf import PdfWriter
from grader.render.text import preview_text
from tests.browser import PHONE, accessibility_faults, cut_off_formulas, scrolls_sideways
from tests.render.samples import COVER

RAW_MARKUP = re.compile(r"\\[a-zA-Z]|\$|\{\{|[_^]\{|[\ue000-\ue004\ufffd]")


@pytest.fixture(scope="module")
def library():
    """Each exercise, marked on its own key."""
    exercises = []
    for name in library_names():
        prepared = prepare(load_exercise(name))
        variant = draw_variant(prepared, ("render",))
        key = make_key(prepared, variant)
        results = mark_answers(key, key.answers())
        exercises.append(
            MarkedExercise(make_sheet(prepared, variant), results, worked_solution(key))
        )
    return tuple(exercises)


def solved(exercises):
    return tuple(SolvedExercise(exercise.sheet, exercise.solution) for exercise in exercises)


def test_terminal_text_is_legible_in_80_columns(library):
    for exercise in solved(library):
        text = preview_text(exercise)
        assert RAW_MARKUP.findall(text) == [], exercise.sheet.exercise
        assert max(map(len, text.splitlines())) <= 80, exercise.sheet.exercise


@pytest.mark.parametrize("kind", ["sheet", "feedback"])
def test_pages_are_accessible_on_a_phone(library, kind, open_page, tmp_path):
    if kind == "sheet":
        html = sheet_page(Paper(COVER, tuple(exercise.sheet for exercise in library)))
    else:
        html = feedback_page(Feedback(COVER, 1, 1, library))
    (tmp_path / "page.html").write_text(html, encoding="utf-8")
    page = open_page(tmp_path / "page.html", PHONE)
    assert page.locator("h2").count() == len(library)
    assert RAW_MARKUP.findall(page.inner_text("main")) == []
    assert not scrolls_sideways(page)
    assert cut_off_formulas(page) == []
    # Contrast is slow to check on so long a page, and the sample pages have every colour.
    assert accessibility_faults(page, contrast=False) == []


def test_pdfs_have_every_part(library):
    writer = PdfWriter()
    sheets = writer.sheets([Paper(COVER, tuple(exercise.sheet for exercise in library))])
    keys = [KeyPaper(COVER, solved(library))]
    parts = sum(len(exercise.sheet.parts) for exercise in library)
    for pdf in (sheets, writer.answers(keys), writer.keys(keys)):
        text = "\n".join(page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages)
        assert RAW_MARKUP.findall(text) == []
        assert len(re.findall(r"\d marks?\b", text)) >= parts


def test_paper_leaves_out_what_is_only_for_typing(library):
    parts = [part for exercise in library for part in exercise.sheet.parts]
    for words in ("sum(…)", "dbinom", "at most 60 lines"):
        assert any(words in part.guide.source for part in parts)
        assert not any(words in writing_guide(part).source for part in parts)
