"""A formula that the class shares reads as it would if it were written for one student."""

from pathlib import Path

import pytest

from grader.document.filling import filled_in
from grader.document.passage import SLOT
from grader.exercise.compile.prepared import prepare
from grader.exercise.solution.worked import worked_solution
from grader.exercise.spec.loading import parse_exercise
from grader.exercise.variant.drawing import draw_key
from grader.notation.edit import substitute
from grader.notation.parse.reader import read_formula
from grader.notation.print.latex import latex


@pytest.mark.parametrize("formula", ["a*b", "a - b", "(a + 1)/(a + b)", "a^b*2", "b*(a/3)"])
@pytest.mark.parametrize("a", ["7", "0.25", "-3.5", "1.5e-7", "-2e12", "2/7", "-11/3"])
@pytest.mark.parametrize("b", ["12", "-0.5"])
def test_brackets_and_dots_are_those_that_the_numbers_need(formula, a, b):
    tree = read_formula(formula)
    filled = filled_in(tree, {"a": a, "b": b})
    own = substitute(tree, {"a": read_formula(a), "b": read_formula(b)})
    assert SLOT.sub(lambda mark: filled.values[int(mark[1])], filled.source) == latex(own)


def test_a_working_may_hold_an_infinite_value():
    spec = "title: t\ndata: {x: inf}\nparts: {a: {prompt: p, answer: 2 + 1/x}}"
    key = draw_key(prepare(parse_exercise(spec, Path("t.yaml"))), ("s",))
    assert r"\frac{1}{\infty}" in worked_solution(key).parts[0].working.source
