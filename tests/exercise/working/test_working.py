"""The marks and feedback for working. tests/cases/working.yaml has many more derivations."""

import time

import pytest

from grader.errors import ExerciseError
from grader.exercise.variant.sheets import sheet_of
from grader.handout.check import Readability, check_answer
from grader.server.readings import reading_json

COIN = """
title: A coin
data: {N: 43, D: 13}
model:
  parameters: {theta: {min: 0, max: 1}}
  likelihood: D ~ binomial(N, theta)
text: '{{ D }} heads in {{ N }} tosses.'
parts:
  derive: {ask: estimator, working: true, points: 30}
  mle: {ask: estimate}
"""
LOG = "l = D ln theta + (N-D) ln(1-theta)"
SLOPE = "dl/dtheta = D/theta - (N-D)/(1-theta) = 0"
FINAL = "theta = D/N"
ASTRAY = "l = D ln theta + N ln(1-theta)\nD/theta - N/(1-theta) = 0\ntheta = D/(N+D)"


@pytest.mark.parametrize(
    ("lines", "score", "said"),
    [
        ([LOG, SLOPE, FINAL], 30, "Correct."),
        ([FINAL], 10, "Not shown in full: the log-likelihood and the derivative."),
        ([LOG, FINAL], 20, "Not shown in full: the derivative."),
        ([SLOPE, FINAL], 20, "Not shown in full: the log-likelihood."),
        ([LOG, SLOPE, "so theta = 13/43"], 20, "End with a formula in the symbols"),
        ([ASTRAY], 10, "Line 1 does not follow from the model. Follows from your own lines"),
        ([LOG, "", "l' = D/theta - N/(1-theta)", "theta = D/(N+D)"], 15, "Line 3 is the first"),
        ([LOG, "l' = D/theta - N/(1-theta)", "theta = D/(N+2)"], 10, "Line 2 is the first"),
        ([LOG, SLOPE, FINAL, "theta = N/D"], 20, "Line 4 is the first"),
        ([LOG, SLOPE, FINAL, "l'' = D/theta^2"], 27, "Line 4 is the first"),
        ([LOG, SLOPE, "D = N thetta + 0", FINAL], 30, "Line 3 is left out."),
        (["a + D/N"], 0, "Line 1 is not right."),
        (["N theta = 2 D", "theta = 2 D/N"], 0, "Line 1 is not right."),
    ],
)
def test_each_stage_earns_a_third(student, lines, score, said):
    result = student(COIN).last(derive="\n".join(lines))
    assert result.score == pytest.approx(score)
    assert said in result.message


def test_follow_through_can_be_turned_off(student):
    spec = COIN.replace("points: 30", "follow_through: 0")
    assert student(spec).last(derive=ASTRAY).score == 0


def test_a_later_part_follows_from_the_last_formula(student):
    assert student(COIN).last(derive=ASTRAY, mle="13/56").score == 0.5
    assert student(COIN).last(derive=LOG, mle="13/56").score == 0


def test_each_line_has_a_verdict_that_holds_no_formula(student):
    marks = student(COIN).last(derive=f"Take logs.\n{ASTRAY}").mark.lines
    assert [x.outcome for x in marks] == ["unchecked", "incorrect", "follows", "follows"]
    assert not any("theta" in x.message for x in marks)


def test_a_wrong_final_formula_is_named(student):
    assert student(COIN).last(derive=f"{LOG}\n{SLOPE}\ntheta = N/D").mistake == "upside_down"


def test_before_marking_only_the_reading_is_told(student):
    shape = student(COIN).key.part("derive").shape
    right, wrong = (reading_json(f"so\ntheta = {x}", shape) for x in ("D/N", "N/D"))
    assert [line["read_as"] for line in right["lines"]] == ["no formula", "theta = D/N"]
    assert right["lines"][1]["mathml"].startswith("<math")
    assert (right["readable"], right["message"]) == (wrong["readable"], wrong["message"])
    assert check_answer("so\ntheta = N/D", shape).lines[-1] == "line 2: theta = N/D"


def test_an_attempt_is_the_same_whatever_its_words(student):
    part = student(COIN).key.part("derive")
    texts = (f"{LOG}\n{FINAL}", f"First\n{LOG}\nθ = D / N.", f"{LOG}\ntheta = N/D")
    first, same, other = (part.compiled.reading(x, part.shape).identity for x in texts)
    assert first == same != other


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        (f"{FINAL}\n" * 61, "more than 60 lines"),
        ("theta = " + "D+" * 600 + "N", "Line 1 has more than 1,000"),
        ("D = D = D = D\n" * 50, "more than 150 formulas"),
        ("theta = D/", "Line 1 cannot be read."),
        ("Differentiate and solve.", "There is no formula here."),
    ],
)
def test_what_is_unreadable(student, typed, said):
    check = check_answer(typed, student(COIN).key.part("derive").shape)
    assert check.status is Readability.UNREADABLE
    assert said in check.message


def test_the_work_for_one_answer_is_bounded(student):
    typed = "\n".join([FINAL, *(f"l = sum(theta^i, i=1..{4000 + n})" for n in range(50))])
    coin, start = student(COIN), time.process_time()
    result = coin.last(derive=typed)
    assert time.process_time() - start < 5
    assert result.score == 0
    assert "too much to check" in result.message


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("ask: estimator,", "ask: derivative,", "'working' has no meaning"),
        ("points: 30", "at: {D: 1, N: 2}", "Remove 'working', or 'at'"),
        ("points: 30", "method: moments", "Remove 'working', or 'method'"),
    ],
)
def test_where_working_cannot_be_asked_for(prepared, old, new, said):
    with pytest.raises(ExerciseError, match=said):
        prepared(COIN.replace(old, new))


def test_the_handout_does_not_hold_a_bound_that_is_the_answer(student):
    spec = """
    title: An edge
    data: {x: [1.2, 0.4, 3.1]}
    model:
      parameters: {theta: {min: 0}}
      likelihood: x_i ~ uniform(0, theta)
    text: '{{ x }}'
    parts:
      derive: {ask: estimator, working: true}
    """
    (part,) = sheet_of(student(spec).key).parts
    assert not next(x for x in part.shape.symbols if x.name == "theta").formulas()
