from pathlib import Path

import pytest

from grader.document.passage import Maths, literal
from grader.exercise.loading import load_exercise, parse_exercise
from grader.exercise.prepared import prepare
from grader.exercise.solution.worked import worked_solution
from grader.exercise.variant.drawing import draw_key
from grader.notation.edit import substitute
from grader.notation.parse.reader import read_formula
from grader.render.text import plain_text, solution_text


@pytest.mark.parametrize(
    ("formula", "a", "b", "text"),
    [
        ("a*b", "7", "0.50", "7 · 0.50"),
        ("a - b", "7", "-0.5", "7 − (−0.5)"),
        ("a^b", "-3.5", "12", "(−3.5)¹²"),
        ("a^b", "2/7", "12", "(2/7)¹²"),
        ("a/b", "1.5e-7", "12", "(1.5 × 10⁻⁷)/12"),
    ],
)
def test_numbers_get_the_brackets_and_dots_that_they_need(formula, a, b, text):
    tree = substitute(read_formula(formula), {"a": read_formula(a), "b": read_formula(b)})
    assert plain_text(literal(Maths(tree))) == text


def test_a_working_may_hold_an_infinite_value():
    spec = "title: t\ndata: {x: inf}\nparts: {a: {prompt: p, answer: 2 + 1/x}}"
    key = draw_key(prepare(parse_exercise(spec, Path("t.yaml"))), ("s",))
    assert "2 + 1/x = 2 + 1/∞" in plain_text(worked_solution(key).parts[0].working)


def text_of(exercise):
    return " ".join(solution_text(worked_solution(draw_key(prepare(exercise), ("s",)))).split())


@pytest.mark.parametrize(
    ("name", "piece", "times"),
    [
        ("die-lagrange", "Divide by −λ", 1),
        ("which-die", "held", 0),
        ("which-die", "The prior is in the table below", 1),
        ("bias-and-variance", "E[T²] = (N θ²)/(N + 2)", 1),
        ("smoothing-trade-off", "found in an earlier part", 3),
        ("fish-line", "holds the rest at their estimates", 1),
    ],
)
def test_how_often_a_solution_says_a_thing(name, piece, times):
    assert text_of(load_exercise(name)).count(piece) == times


def test_an_estimate_of_zero_is_not_shown_as_rounding_error():
    spec = """
    title: t
    data: {x: [0, 1, 2, 4, -1, -3], y: [1, 1, 1, 0, 1, 0]}
    model: {parameters: {a: {}, b: {}}, likelihood: y_i ~ bernoulli(1/(1 + exp(-(a + b*x_i))))}
    parts: {a: {ask: estimate, of: a}}
    """
    text = text_of(parse_exercise(spec, Path("t.yaml")))
    assert "b̂ = 0 " in text
    assert "highest at b = 0" in text


def test_a_box_is_not_labelled_with_a_name_from_the_data_block():
    parts = draw_key(prepare(load_exercise("confidence-interval")), ("s",)).parts
    labels = {part.id: part.compiled.label for part in parts}
    assert labels["survival_error"] == r"\text{se}"
    assert "lambda" in labels["error"]
