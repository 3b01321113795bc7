"""The sheet in a browser: keeping, saving, loading and clearing answers."""

import html
import io
import json
from dataclasses import replace

import pytest
from pypdf import PdfReader

from grader import compare
from grader.document.passage import Passage
from grader.handout.answers import read_answers
from grader.render.documents import Paper
from grader.render.pages import sheet_page
from tests.browser import A4, PHONE, accessibility_faults
from tests.render import samples
from tests.render.samples import COVER, SHEET

LAYOUT = dict.fromkeys(("fish", "more-fish"), ("formula", "slope", "one", "several"))
REDRAWN = SHEET[:-8] + "00000000"


@pytest.fixture
def sheet(show):
    def open_sheet(words=("trout", "trout"), viewport=PHONE, **cover):
        sheets = tuple(map(samples.sheet, LAYOUT, words))
        return show(sheet_page(Paper(replace(COVER, **cover), sheets)), viewport)

    return open_sheet


def slopes(page):
    return [box.input_value() for box in page.get_by_label("slope =").all()]


def press(page, name):
    page.get_by_role("button", name=name).click()


def saved_text(page):
    with page.expect_download() as download:
        press(page, "Save answers.txt")
    assert download.value.suggested_filename == "answers.txt"
    return download.value.path().read_text(encoding="utf-8")


def load(page, content):
    """Load a file as a student does, and give what the page says."""
    page.evaluate("dismiss()")
    with page.expect_file_chooser() as chooser:
        press(page, "Load answers.txt")
    data = content.encode() if isinstance(content, str) else content
    chooser.value.set_files({"name": "answers.txt", "mimeType": "text/plain", "buffer": data})
    return page.get_by_role("alert").inner_text()


def clear(page):
    press(page, "Clear all answers")
    press(page, "Yes, clear them")


def test_answers_survive_a_reload_and_save_as_a_file_that_is_read_back(sheet):
    page = sheet()
    page.get_by_label("formula =").first.fill("Σ(x_i*y_i) # 010")
    page.get_by_label("slope =").last.fill("1,5\u2028[fish]\nx")
    page.get_by_role("radio", name="trout").first.check()
    for option in ("cod", "bass"):
        page.get_by_role("checkbox", name=option).first.check()
    page.reload()
    assert page.get_by_role("status").inner_text() == "4 of 8 answered."
    text = saved_text(page)
    assert f"\n# Sheet {SHEET} (keep this line)\n" in text
    assert "leaves 4 parts blank" in page.get_by_role("alert").inner_text()
    assert accessibility_faults(page) == []
    saved = read_answers(text, LAYOUT)
    assert saved.problems == ()
    assert saved.answers == {
        "fish": {"formula": "Σ(x_i*y_i) # 010", "slope": "", "one": "B", "several": "A, C"},
        "more-fish": {"formula": "", "slope": "1,5 [fish] x", "one": "", "several": ""},
    }


def test_work_goes_on_at_a_second_computer(sheet):
    page = sheet()
    page.get_by_label("slope =").first.fill("12")
    page.get_by_role("checkbox", name="cod").first.check()
    text = saved_text(page)
    clear(page)
    page.get_by_label("slope =").last.fill("13")
    assert load(page, text).strip() == "Loaded 2 answers."
    page.reload()
    assert slopes(page) == ["12", "13"]
    assert read_answers(saved_text(page), LAYOUT).answers["fish"]["several"] == "A"


def test_an_answer_that_a_file_replaces_can_be_had_back(sheet):
    page = sheet()
    page.get_by_label("slope =").first.fill("12")
    assert "replaced what you had for 1(b)" in load(page, "[fish]\nslope = 7\nformula = b")
    assert slopes(page) == ["7", ""]
    press(page, "Keep what I had")
    assert slopes(page) == ["12", ""]
    assert page.get_by_label("formula =").first.input_value() == "b"


def test_a_file_from_an_editor_loads_as_grader_reads_it(sheet):
    page = sheet()
    texts = (
        "\ufeff[Fish] # first\r\n# a note\r\n  Slope: 12 × 3\r\nformula =\r\n  a +\r\n b\r\n = c",
        "MORE FISH\nslope＝1:30\nformula = x = 2 # why\nI was not sure.\nONE = B\nseveral = A, C",
        "[fish]\nslope = 1\n[other]\nformula = 2\n[more-fish]\nslop = 3\nseveral = none",
        "slope = 1\n[fish]\nformula = <img src=x>\nslope = 4\nslope = 4\nslope =",
    )
    files = [(text, text.encode()) for text in texts]
    files += [(texts[1], texts[1].encode("utf-16")), (texts[0], texts[0][1:].encode("cp1252"))]
    for text, content in files:
        clear(page)
        load(page, content)
        assert read_answers(saved_text(page), LAYOUT).answers == read_answers(text, LAYOUT).answers


def test_lines_that_are_not_loaded_are_shown(sheet):
    page = sheet()
    said = load(page, "[fish]\nslop = 3\nslope = 1\nslope = 2\none = A, B\nseveral = c and a")
    assert "were not loaded" in said
    skipped = page.get_by_label("Text of the file").input_value()
    assert skipped.splitlines() == ["slop = 3", "slope = 2", "one = A, B"]
    assert page.get_by_role("status").inner_text() == "2 of 8 answered."


def test_a_file_for_another_sheet_or_of_another_sort_is_not_loaded(sheet):
    page = sheet()
    answers = "\n[fish]\nslope = 1"
    for content, said in [
        (f"# Sheet {SHEET.replace('007', '008')}{answers}", "another sheet (0123abcd/week1/008"),
        (f"# Sheet {SHEET.replace('0123', '9999')}{answers}", "another sheet"),
        (f"# Sample course: week1, for Other Student (008){answers}", "that of 008"),
        ("[coin]\nslope = 1", "no answers for this sheet"),
        ("{\\rtf1" + answers, "not plain text"),
        (b"PK\x03\x04\x00\x00", "not plain text"),
        (answers + " " * 2**20, "over 1 MB"),
        (f"# Sheet {REDRAWN} (keep this line){answers}", "different data"),
    ]:
        assert said in load(page, content)
        assert slopes(page) == ["", ""]
    press(page, "Load it anyway")
    assert slopes(page) == ["1", ""]


def test_where_downloads_are_blocked_the_text_is_offered(chromium):
    page = chromium.new_page(offline=True)
    source = html.escape(sheet_page(samples.paper()))
    page.set_content(f'<iframe sandbox="allow-scripts" height="600" srcdoc="{source}"></iframe>')
    frame = page.frame_locator("iframe")
    frame.get_by_label("slope =").first.fill("12")
    assert "does not keep your answers" in frame.get_by_role("status").inner_text()
    press(frame, "Save answers.txt")
    assert "saved" not in frame.locator(".saving").inner_text().lower()
    text = frame.get_by_label("Text of the file").input_value()
    assert read_answers(text, LAYOUT).answers["fish"]["slope"] == "12"
    press(frame, "Copy the text")
    frame.get_by_label("formula =").first.press("Control+V")
    assert frame.get_by_label("formula =").first.input_value() == text
    assert not frame.get_by_label("Text of the file").is_visible()
    page.close()


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"course": "A new title", "student_name": "A new name"}, ["12", "13"]),
        ({"words": ("corrected", "wording")}, ["12", "13"]),
        ({"sheet": REDRAWN, "words": ("other", "data")}, ["", ""]),
        ({"sheet": REDRAWN, "words": ("trout", "replaced")}, ["12", ""]),
        ({"sheet": SHEET.replace("0123", "9999")}, ["", ""]),
        ({"sheet": SHEET.replace("007", "008")}, ["", ""]),
    ],
    ids=["title", "erratum", "redraw", "one exercise", "another course", "another student"],
)
def test_answers_are_kept_by_the_identity_of_the_sheet(sheet, change, expected):
    page = sheet()
    page.get_by_label("slope =").first.fill("12")
    page.get_by_label("slope =").last.fill("13")
    other = sheet(**change)
    assert slopes(other) == expected
    if not any(expected):
        other.get_by_label("slope =").first.fill("99")
        assert slopes(sheet()) == ["12", "13"]


def test_answers_that_the_first_release_kept_pass_only_to_the_same_data(sheet):
    key = json.dumps(["grader", COVER.course, COVER.set_name, COVER.student]) + "fish/slope"
    sheet().evaluate("key => localStorage.setItem(key, '12')", key)
    assert slopes(sheet(sheet=REDRAWN)) == ["", ""]
    page = sheet(inherits=True)
    assert slopes(page) == ["12", ""]
    assert slopes(sheet(inherits=True, course="A new title")) == ["12", ""]
    clear(page)
    assert page.evaluate("localStorage.length") == 0


def test_clearing_leaves_nothing_of_this_student_and_all_of_another(sheet):
    classmate = SHEET.replace("007", "008")
    sheet(sheet=classmate).get_by_label("slope =").first.fill("5")
    page, tab = sheet(), sheet()
    page.get_by_label("slope =").first.fill("4321")
    saved_text(page)
    press(page, "Clear all answers")
    assert slopes(page) == ["4321", ""]
    press(page, "Yes, clear them")
    tab.get_by_text("0 of 8 answered.").wait_for()
    assert "4321" not in page.evaluate("JSON.stringify(localStorage)") + page.content()
    assert slopes(page) == ["", ""]
    assert slopes(sheet(sheet=classmate)) == ["5", ""]


def test_two_tabs_keep_each_others_answers(sheet):
    first, second = sheet(), sheet()
    first.get_by_label("slope =").first.fill("12")
    second.get_by_label("formula =").first.fill("b")
    first.get_by_text("2 of 8 answered.").wait_for()
    assert first.get_by_label("formula =").first.input_value() == "b"


def test_a_browser_that_refuses_storage_is_named_and_can_still_save(sheet):
    page = sheet()
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    page.get_by_label("slope =").first.fill("12")
    assert "does not keep your answers" in page.get_by_role("status").inner_text()
    assert "slope = 12\n" in saved_text(page)


def test_options_are_chosen_not_typed_and_can_be_cleared(show):
    exercise = samples.sheet()
    one, several = exercise.parts[2:]
    parts = (replace(one, guide=Passage("Type the letter of one option. A note.")), several)
    page = show(sheet_page(Paper(COVER, (replace(exercise, parts=parts),))))
    assert page.inner_text("[data-part=one] .guide") == "Choose one option. A note."
    page.get_by_role("radio", name="cod").check()
    press(page, "Clear this choice")
    page.get_by_role("checkbox", name="cod").check()
    page.get_by_role("checkbox", name="None of these").check()
    page.reload()
    assert saved_text(page).endswith("one = \nseveral = none\n")


def test_every_example_in_the_help_can_be_read(sheet):
    page = sheet()
    page.get_by_text("What you may type").click()
    assert "grader check" in page.inner_text(".help")
    whole = {"integer": True, "min": 3, "max": 9}
    symbols = {"N": whole, "x": {"min": 0}, "theta": {}, "y": {"length": "N"}}
    examples = page.locator(".help td code").all_inner_texts()
    assert len(examples) > 10
    assert [x for x in examples if compare("x", x, symbols=symbols).verdict == "invalid"] == []


def test_a_long_answer_is_all_shown_on_a_phone_and_on_paper(sheet):
    page = sheet()
    box = page.get_by_label("formula =").first
    box.fill("sum(x_i^2)/(N - 1) + " * 20)
    box.press("Enter")
    assert "\n" not in box.input_value()
    for media, viewport in [("screen", PHONE), ("print", A4)]:
        page.emulate_media(media=media)
        page.set_viewport_size(viewport)
        assert box.evaluate("it => it.scrollHeight <= it.clientHeight + 1 && it.clientHeight > 50")


def test_each_printed_page_is_light_and_has_the_name_and_no_buttons(sheet):
    page = sheet(student_name='Sample "Student" </style>')
    page.get_by_label("slope =").last.fill("4321")
    page.emulate_media(media="print", color_scheme="dark")
    assert page.get_by_role("button").count() == 0
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
    texts = [sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf())).pages]
    assert len(texts) > 1
    assert all('Sample "Student" </style> (007)' in " ".join(text.split()) for text in texts)
    assert "4321" in "".join(texts)


def test_a_table_copies_as_the_rows_of_a_spreadsheet(show):
    page = show(sheet_page(samples.paper()))
    page.get_by_role("button", name="Copy for a spreadsheet").first.click()
    copied = page.evaluate("navigator.clipboard.readText()")
    rows = [tuple(line.split("\t")) for line in copied.strip().splitlines()]
    assert rows == [samples.TABLE.header, *samples.TABLE.rows]
