import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.document.passage import DataTable, Passage, joined, literal, slot
from grader.render.handouts import make_handout
from grader.render.text import plain_text, solution_text
from tests.render import samples


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("one\ntwo\n\nthree", "one two\n\nthree"),
        ("*a* **b** `c*d*e` <b>f</b>", "a b c*d*e <b>f</b>"),
        ("2*3*4 and p*(1 - p)*q, *not* add-*k*", "2*3*4 and p*(1 - p)*q, not add-k"),
        ("$a*b$ and $c*d$", "a * b and c * d"),
        ("It costs $5, or $6 with $n$ lids.", "It costs $5, or $6 with n lids."),
        (r"\$x\$ and `$y$`", "$x$ and $y$"),
        (r"So \(x^2\) and $ y $ and \[z\]", "So x² and y and\n\n    z"),
        ("$$\na\n- b\n$$", "    a − b"),
        ("- a\n- b\n\n3. c", "  • a\n  • b\n\n 3. c"),
        ("[notes](https://example.org)", "notes (https://example.org)"),
        ("| a | $|x|$ |\n|-|-|\n| one | 10 |", "a    |x|\n───  ───\none   10"),
    ],
)
def test_markdown(source, text):
    assert plain_text(Passage(source)) == text


def test_a_value_is_never_markup():
    value = samples.MARKUP + slot(0)
    assert plain_text(literal(value), 200) == samples.MARKUP + "\ufffd0\ufffd"


def test_control_characters_do_not_reach_the_terminal():
    assert plain_text(literal("a\x1b[2Jb\x9bc\u202ed")) == "a\ufffd[2Jb\ufffdc\ufffdd"


def test_equal_numbers_keep_their_own_figures():
    shown = [plain_text(literal(samples.maths(typed))) for typed in ("0.5", "0.50")]
    assert shown == ["0.5", "0.50"]


def test_joined_passages_keep_their_values():
    assert plain_text(joined([literal("a"), Passage("b"), literal("c")], " ")) == "a b c"


@given(st.lists(st.text("abc", min_size=1, max_size=90), min_size=1), st.integers(30, 80))
def test_wrapping_fits_and_loses_nothing(words, width):
    lines = plain_text(literal(" ".join(words)), width).splitlines()
    assert max(map(len, lines)) <= width
    assert "".join(lines).replace(" ", "") == "".join(words)


def test_a_long_formula_breaks_before_a_relation():
    passage = Passage(r"$$\ell = \ln a + \ln b + \ln c = \ln d + \ln e$$")
    assert plain_text(passage, 32) == "    ℓ = ln a + ln b + ln c\n      = ln d + ln e"


def test_a_long_formula_breaks_outside_brackets():
    passage = Passage("$$(a + b + c) + (d + e + f + g + h)$$")
    assert plain_text(passage, 32) == "    (a + b + c)\n      + (d + e + f + g + h)"


def test_a_long_table_is_set_in_runs_and_keeps_every_row():
    table = DataTable(("x", "y"), tuple((str(x), str(x * x)) for x in range(1, 14)))
    lines = plain_text(literal(table)).splitlines()
    assert lines[0].split() == ["x", "y", "x", "y"]
    assert lines[2].split() == ["1", "1", "8", "64"]
    assert lines[-1].split() == ["7", "49"]


def test_a_table_too_wide_names_each_cell():
    table = DataTable(("sentence", "class"), (("word " * 7 + "end", "spam"),))
    assert plain_text(literal(table), 40).split("\n") == [
        "  • sentence: word word word word word",
        "    word word end; class: spam",
    ]


def test_solution():
    text = solution_text(samples.solution(), samples.sheet())
    assert text.startswith("Solve for trout\n───────────────\n    b̂ = ")
    assert "Part slope\n──────────\nWork it out.\n\ntrout\n\nAnswer: 11.987" in text


def test_handout():
    handout = make_handout(samples.paper())
    assert (handout.student, handout.due) == ("007", samples.COVER.due)
    exercise = handout.exercises[0]
    assert exercise.text.startswith("You caught N = 24 trout. Take\n\n    yᵢ = b xᵢ + εᵢ.")
    assert exercise.parts[0].prompt == "Find b̂."
    assert exercise.parts[2].options == ("cod", "trout", "bass")
