"""Answers of several lines, as people save and type them."""

import random
import time

import pytest

from grader.course.submissions.rehearsal import is_key
from grader.handout.answers import answers_text, is_blank, read_answers, with_answer
from grader.handout.identity import for_latest_draw, other_sheet, sheets_named
from grader.handout.record import Handout, HandoutExercise, HandoutPart
from grader.marking.kinds.written import WRITTEN
from grader.marking.shape import Shape
from tests.handout.written_files import FILES, LINES

SHEET = "0123abcd/week1/ada/0123abcd"
SHAPES = {"first": Shape("number"), "why": WRITTEN, "theta": Shape("number"), "more": WRITTEN}
PARTS = tuple(HandoutPart(name, "Say.", "Type.", 1, shape) for name, shape in SHAPES.items())
HANDOUT = Handout(
    "Stats", "week1", "ada", "Ada", (HandoutExercise("coin", "Coin", "", PARTS),), sheet=SHEET
)


def read(text):
    return read_answers(text, HANDOUT.layout, HANDOUT.multiline)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(("typed", "why", "closed"), FILES)
def test_a_written_answer_is_read_however_it_is_quoted(typed, why, closed, ending):
    text = f'[coin]\nfirst = 1\n{typed}\n\n# Say.\ntheta = 2\nmore = """\nYes.\n"""\n'
    file = read(text.replace("\n", ending))
    assert file.answers["coin"] == {"first": "1", "why": why, "theta": "2", "more": "Yes."}
    assert ["never closed" in problem.message for problem in file.problems] == [True] * (not closed)
    changed = with_answer(text, HANDOUT.layout, "coin", "why", "A\nB", HANDOUT.multiline)
    assert read(changed).answers["coin"] == file.answers["coin"] | {"why": "A\nB"}
    assert not read(changed).problems


def test_any_text_comes_back_as_it_was_and_changes_nothing_else():
    chance = random.Random(1)
    for _ in range(400):
        why, more = ("\n".join(chance.choices(LINES, k=4)).strip() for _ in range(2))
        given = {"first": "1", "why": why, "theta": "", "more": more}
        text = answers_text(HANDOUT, {"coin": given | {"why": more}})
        text = with_answer(text, HANDOUT.layout, "coin", "why", why, HANDOUT.multiline)
        assert (read(text).answers["coin"], read(text).problems) == (given, ())
        assert read_answers(text, HANDOUT.layout).answers["coin"] == given
        assert list(map(str, sheets_named(text))) == [SHEET]
        assert not is_key(text)
        assert not other_sheet(text, SHEET)
        assert read(for_latest_draw(text, SHEET[:-1] + "0")).answers["coin"] == given


def test_a_file_is_blank_until_something_is_written_between_the_quotes():
    blank = answers_text(HANDOUT)
    assert 'why = """\n\n"""' in blank
    assert is_blank(blank)
    assert is_blank(blank.replace('"', "”"))
    for text in ("# a heading", "[1]", "x ="):
        assert not is_blank(answers_text(HANDOUT, {"coin": {"why": text}}))


def test_an_unclosed_answer_runs_to_the_end_of_the_file():
    assert read('[coin]\nwhy = """\nOne.\n\n# Two').answers["coin"]["why"] == "One.\n\n# Two"


def test_a_marker_sees_both_of_two_written_answers():
    assert read('why = """A"""\nwhy = """B"""').answers["coin"]["why"] == "A\n\nB"


@pytest.mark.parametrize("line", ['why = """', "why = a", 'why = """a', '"""', "why = a\ntheta ="])
def test_a_file_of_openings_is_read_in_linear_time(line):
    def cost(count):
        text, start = f"{line}\n" * count, time.process_time()
        assert not is_key(text + "# This is no key")
        read(text), is_blank(text)
        return time.process_time() - start

    assert cost(8000) < 30 * cost(1000) + 0.05
