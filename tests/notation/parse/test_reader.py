"""Reading the formulas of specs."""

import pytest
from flint import fmpq

from grader.notation.evaluate.exact import evaluate
from grader.notation.parse.reader import read_draw, read_formula
from grader.notation.problems import NotationError

VALUES = {"x": (1, 2, 6), "N": 3, "p": fmpq(1, 4), "t": {"a": 1, "2": 3}, "count": 5}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2*cuont", "Column 3: 'cuont' is not declared. Did you mean 'count'?"),
        ("n", "Column 1: 'n' is not declared. Did you mean 'N'?"),
        ("ln(1, 2, 3)", "Column 1: 'ln' takes one argument, not 3."),
        ("1/2 N", "Column 5: This can mean 1/(2*N) or (1/2)*N. Type the one you mean."),
        ("x.__class__", "Column 2: '.' cannot be read here. Remove it."),
    ],
)
def test_faults_in_a_spec(text, message):
    with pytest.raises(NotationError) as error:
        read_formula(text, VALUES)
    assert str(error.value) == message


def test_only_the_first_word_of_a_draw_is_a_family():
    draw = read_draw("gamma(gamma(3), rate=p)", VALUES)
    assert (draw.function, [key for key, _ in draw.keywords]) == ("gamma", ["rate"])
    assert evaluate(draw.arguments[0]) == 2


@pytest.mark.parametrize("word", ["not ", "-", "ln "])
def test_a_long_chain_of_prefixes_is_refused(word):
    with pytest.raises(NotationError, match="nested too deeply"):
        read_formula(word * 5000 + "1")


@pytest.mark.parametrize(
    ("text", "value"),
    [("not 1 < 2 or 2 < 3 and not 3 < 2", True), ("1 < 3 < 2", False), ("not not 1 = 1", True)],
)
def test_logic_binds_more_loosely_than_comparisons(text, value):
    assert evaluate(read_formula(text)) is value


@pytest.mark.parametrize("text", ["sum(x_i, i=1..x_i)", "sum(sum(x_i, i=1..i), i=1..N)"])
def test_a_limit_cannot_use_its_own_index(text):
    with pytest.raises(NotationError, match="The limits of 'i' depend on 'i' itself"):
        read_formula(text, VALUES)


def test_an_index_is_no_vector():
    with pytest.raises(NotationError, match="'i' is the index of this sum"):
        read_formula("sum(i)", VALUES)


def test_the_deepest_brackets_allowed_are_read():
    assert evaluate(read_formula("(1 + " * 100 + "1" + ")" * 100)) == 101
