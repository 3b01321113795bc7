"""Written answers in a browser: the sheet saves and loads what `grader` reads."""

import pytest

from grader.document.passage import Passage
from grader.document.sheet import Sheet, SheetPart
from grader.handout.answers import read_answers
from grader.render.documents import Paper
from grader.render.pages import sheet_page
from tests.browser import PHONE, accessibility_faults, scrolls_sideways
from tests.handout.test_quoted import HANDOUT, SHAPES
from tests.handout.written_files import FILES, LINES
from tests.render.samples import COVER
from tests.render.test_sheet import clear, load, saved_text


@pytest.fixture
def page(show):
    parts = (SheetPart(n, Passage("Say."), Passage("Type."), 1, s) for n, s in SHAPES.items())
    sheet = Sheet("coin", "Coin", Passage("Toss."), tuple(parts))
    return show(sheet_page(Paper(COVER, (sheet,))), PHONE)


def test_what_is_written_is_kept_saved_and_loaded_with_its_lines(page):
    box, text = page.get_by_label("why ="), "\n".join(["One", *LINES])
    box.press_sequentially("a\nb")
    assert box.input_value() == "a\nb"
    box.fill(text)
    page.reload()
    saved = saved_text(page)
    file = read_answers(saved, HANDOUT.layout, HANDOUT.multiline)
    assert file.answers["coin"] == {"first": "", "why": text, "theta": "", "more": ""}
    clear(page)
    assert "Loaded 1 answer" in load(page, saved)
    assert box.input_value() == text
    assert not scrolls_sideways(page)
    assert accessibility_faults(page) == []
    box.fill("a " * 10_001)
    assert "Shorten 1(b) to 20,000 characters" in page.get_by_role("status").inner_text()


def test_the_sheet_reads_a_written_answer_as_grader_does(page):
    for typed, why, _ in FILES:
        text = f'[coin]\nfirst = 1\n{typed}\n\n# Say.\ntheta = 2\nmore = """\nYes.\n"""\n'
        found = page.evaluate(
            "(text) => [...entriesOf(text).answers].map(([part, typed]) => [part.id, typed])", text
        )
        assert {"why": ""} | dict(found) == {"first": "1", "why": why, "theta": "2", "more": "Yes."}
