from dataclasses import replace

import pytest

from grader.document.results import Outcome, PartResult
from grader.handout.answers import read_answers
from grader.render.documents import Cover, Feedback, MarkedExercise, SolvedExercise
from grader.render.pages import feedback_page, preview_page, sheet_page, solution_page
from tests.browser import DESK, PHONE, accessibility_faults, scrolls_sideways
from tests.render import samples

PAGES = {
    "sheet": lambda word: sheet_page(
        samples.paper(word, Cover(word, word, word, word, word, (word,)))
    ),
    "feedback": lambda word: feedback_page(samples.feedback(False, word)),
    "released": lambda word: feedback_page(samples.feedback(True, word)),
    "solution": lambda word: solution_page(word, samples.solution(word), samples.sheet().text),
    "preview": lambda word: preview_page(
        SolvedExercise(samples.sheet(word=word), samples.solution(word)), word
    ),
}
LAYOUT = dict.fromkeys(("fish", "more-fish"), ("formula", "slope", "one", "several"))


@pytest.fixture
def show(open_page, tmp_path):
    def show_html(html, viewport=DESK, name="page.html"):
        (tmp_path / name).write_text(html, encoding="utf-8")
        return open_page(tmp_path / name, viewport)

    return show_html


@pytest.mark.parametrize("name", PAGES)
def test_page_is_accessible_fits_a_phone_and_keeps_text_as_text(show, name):
    page = show(PAGES[name](samples.MARKUP), PHONE)
    assert accessibility_faults(page) == []
    assert not scrolls_sideways(page)
    assert samples.MARKUP in page.inner_text("main")
    assert page.locator("img").count() == 0
    assert page.get_by_role("img", name=samples.PLOT.description).count() > 0


def test_answers_survive_a_reload_and_save_as_a_file_that_is_read_back(show):
    page = show(sheet_page(samples.paper()))
    page.get_by_label("formula =").first.fill("Σ(x_i*y_i) # 010")
    page.get_by_label("slope =").last.fill("1,5\u2028[fish]")
    page.get_by_role("radio", name="trout").first.check()
    for option in ("cod", "bass"):
        page.get_by_role("checkbox", name=option).first.check()
    page.reload()
    assert page.get_by_role("status").inner_text() == "4 of 8 answered."
    with page.expect_download() as download:
        page.get_by_role("button", name="Save answers.txt").click()
    assert download.value.suggested_filename == "answers.txt"
    saved = read_answers(download.value.path().read_text(encoding="utf-8"), LAYOUT)
    assert saved.problems == ()
    assert saved.answers == {
        "fish": {"formula": "Σ(x_i*y_i) # 010", "slope": "", "one": "B", "several": "A, C"},
        "more-fish": {"formula": "", "slope": "1,5 [fish]", "one": "", "several": ""},
    }


def test_students_who_share_a_browser_do_not_share_answers(show):
    show(sheet_page(samples.paper())).get_by_label("slope =").first.fill("12")
    other = samples.paper(cover=replace(samples.COVER, student="008"))
    page = show(sheet_page(other), name="other.html")
    assert page.get_by_label("slope =").first.input_value() == ""


def test_two_tabs_keep_each_others_answers(show):
    first, second = (show(sheet_page(samples.paper())) for _ in range(2))
    first.get_by_label("slope =").first.fill("12")
    second.get_by_label("formula =").first.fill("b")
    first.get_by_text("2 of 8 answered.").wait_for()
    assert first.get_by_label("formula =").first.input_value() == "b"


def test_a_browser_that_refuses_storage_is_named_and_can_still_save(show):
    page = show(sheet_page(samples.paper()))
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    page.get_by_label("slope =").first.fill("12")
    assert "does not keep your answers" in page.get_by_role("status").inner_text()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save answers.txt").click()
    assert "slope = 12\n" in download.value.path().read_text(encoding="utf-8")


def test_a_table_copies_as_the_rows_of_a_spreadsheet(show):
    page = show(sheet_page(samples.paper()))
    page.get_by_role("button", name="Copy for a spreadsheet").first.click()
    copied = page.evaluate("navigator.clipboard.readText()")
    rows = [tuple(line.split("\t")) for line in copied.strip().splitlines()]
    assert rows == [samples.TABLE.header, *samples.TABLE.rows]


def test_a_printed_sheet_has_its_answers_and_no_buttons(show):
    page = show(sheet_page(samples.paper()))
    page.emulate_media(media="print")
    assert page.get_by_role("button").count() == 0
    assert page.get_by_label("slope =").first.is_visible()


def test_feedback_shows_each_answer_as_typed_and_as_read(show):
    page = show(feedback_page(samples.feedback(released=False)))
    assert page.inner_text(".total") == "0.5 out of 4"
    formula, slope, choice, blank = page.locator(".result").all()
    assert formula.locator("dd code").inner_text() == "y/x"
    assert formula.locator(".reading mfrac").count() == 1
    assert "Look at the denominator." in formula.inner_text()
    assert "Remarked: trout" in slope.inner_text()
    assert "Could not be read" in choice.inner_text()
    assert "Not answered" in blank.inner_text()


@pytest.mark.parametrize("secret", ["11.987", "Square it.", "5150", "Worked solution"])
def test_feedback_holds_no_answer_until_solutions_are_released(secret):
    assert secret not in (feedback_page(samples.feedback(released=False)))
    assert secret in (feedback_page(samples.feedback(released=True)))


def test_a_dropped_part_is_not_called_unanswered():
    dropped = PartResult("slope", "12", Outcome.BLANK, 0, 0, None, "")
    page = feedback_page(
        Feedback(samples.COVER, 0, 0, (MarkedExercise(samples.sheet(), (dropped,)),))
    )
    assert "Not counted" in page
    assert "Not answered" not in page


def test_a_huge_answer_does_not_make_a_huge_page():
    assert len(feedback_page(samples.feedback(released=False, word="x"))) < 30_000
    feedback = samples.feedback(released=False)
    [exercise] = feedback.exercises
    results = (replace(exercise.results[2], typed="9" * 1_000_000),)
    page = feedback_page(replace(feedback, exercises=(replace(exercise, results=results),)))
    assert len(page) < 30_000


def test_an_answer_cannot_pass_for_a_blank_of_the_page():
    typed = "\ue0020\ue002 <b>{0}</b>"
    result = PartResult("slope", typed, Outcome.INVALID, 0, 1, None, typed)
    exercise = MarkedExercise(samples.sheet(), (result,))
    page = feedback_page(Feedback(samples.COVER, 0, 1, (exercise,)))
    assert page.count("\ufffd0\ufffd &lt;b&gt;{0}&lt;/b&gt;") == 2
