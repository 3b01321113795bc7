import io
from dataclasses import replace

import pytest
from pypdf import PdfReader

from grader.document.passage import Passage
from grader.document.results import Outcome, PartResult
from grader.render.documents import Cover, Feedback, KeyPaper, MarkedExercise, SolvedExercise
from grader.render.latex import solution_latex
from grader.render.pages import feedback_page, preview_page, sheet_page, solution_page
from grader.render.pdf import PdfWriter
from grader.render.text import preview_text
from tests.browser import A4, PHONE, accessibility_faults, cut_off_formulas, scrolls_sideways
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


@pytest.mark.parametrize("name", PAGES)
def test_page_is_accessible_fits_a_phone_and_keeps_text_as_text(show, name):
    page = show(PAGES[name](samples.MARKUP), PHONE)
    assert accessibility_faults(page) == []
    assert not scrolls_sideways(page)
    assert samples.MARKUP in page.inner_text("main")
    assert page.locator("img").count() == 0
    assert page.get_by_role("img", name=samples.PLOT.description).count() > 0
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(23, 25, 28)"
    assert accessibility_faults(page) == []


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


def test_credit_for_some_entries_is_called_partly_right():
    result = PartResult("slope", "1, 2", Outcome.INCORRECT, 0.5, 1, None, "")
    exercise = MarkedExercise(samples.sheet(), (result,))
    assert "Partly right" in feedback_page(Feedback(samples.COVER, 0.5, 1, (exercise,)))


def test_a_unit_stands_by_the_box_and_the_answer_in_every_format(show):
    sheet, solution = samples.sheet(), samples.solution()
    solved = SolvedExercise(sheet, solution)
    page = show(sheet_page(samples.paper()))
    assert page.locator("[data-part=slope] .unit").first.inner_text() == "g/cm"
    assert "11.987 g/cm" in feedback_page(samples.feedback(released=True))
    assert "11.987 g/cm" in solution_latex("Fish", solution, parts=sheet.parts)
    assert "slope, in g/cm" in preview_text(solved)
    writer, keys = PdfWriter(), [KeyPaper(samples.COVER, (solved,))]
    for pdf in (writer.sheets([samples.paper()]), writer.answers(keys), writer.keys(keys)):
        assert "g/cm" in "".join(page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages)


SUM = " + ".join(f"a_{k} x^{k}" for k in range(1, 25))
SQUARES = " - ".join(rf"\frac{{(x_{k} - \mu)^2}}{{2\sigma^2}}" for k in range(1, 10))
LONG_FORMULAS = (
    SUM,
    rf"f(x) = \frac{{{SUM}}}{{1 + x}}",
    rf"\sqrt{{{SUM}}}",
    rf"e^{{{SUM}}}",
    rf"L = \exp\left({SQUARES}\right)",
    rf"\frac{{1 + \sqrt{{{SUM}}}}}{{2}}",
    rf"\begin{{aligned}} \ell &= {SUM} \\ &= 3 \end{{aligned}}",
    rf"\begin{{cases}} {SUM} & \text{{if it lies between zero and one}} \\ 0 & x \end{{cases}}",
    rf"P(\text{{{'a cod and then ' * 8}}})",
    "".join(f"x_{k}" for k in range(10)) * 8,
    rf"\begin{{pmatrix}} {' & '.join(['0.1234'] * 6)} \end{{pmatrix}}",
)


@pytest.mark.parametrize(("media", "viewport"), [("screen", PHONE), ("print", A4)])
def test_long_formulas_wrap(show, media, viewport):
    text = Passage("\n\n".join(f"$${tex}$$ So ${tex}$." for tex in LONG_FORMULAS))
    page = show(solution_page("Long", samples.solution(), text), viewport)
    page.emulate_media(media=media)
    assert page.locator("math").count() > 2 * len(LONG_FORMULAS)
    assert cut_off_formulas(page) == []
