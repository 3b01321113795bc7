"""Wrong answers as students give them, and what each is told."""

import random
from functools import cache
from pathlib import Path

import pytest

from grader.exercise.compile.quantity import Quantity
from grader.exercise.data.formulas import read_spec_formula
from grader.exercise.diagnosis import likely_answers
from grader.exercise.loading import parse_exercise
from grader.exercise.prepared import prepare
from grader.exercise.scoring.marks import mark_answers
from grader.exercise.spec.model_calls import public_functions
from grader.exercise.variant.drawing import draw_variant
from grader.exercise.variant.keys import make_key
from grader.marking.equivalence.comparison import Witness
from grader.marking.values import reals
from grader.notation.budget import operation_budget, spend_operations
from grader.notation.figures import show_number
from grader.notation.tree import Name

FOLDER = Path(__file__).parent
LIBRARY = FOLDER.parents[2] / "exercises"


def key_to(text, path=Path("spec.yaml")):
    prepared = prepare(parse_exercise(text, path))
    return make_key(prepared, draw_variant(prepared, ("cases", "s1")))


@cache
def library(name):
    (path,) = LIBRARY.glob(f"*/{name}.yaml")
    return key_to(path.read_text(encoding="utf-8"), path)


def result(key, part, typed, **earlier):
    return mark_answers(key, {**earlier, part: typed}, part)[-1]


def worked_out(key, formula):
    estimates = key.prepared.estimates
    exercise, place = estimates.exercise, estimates.exercise.text_place
    names = [*key.dataset.values, *(exercise.model.names if exercise.model else ()), "N"]
    tree = read_spec_formula(formula, names, place, public_functions(names))
    numbers = [show_number(x, 3) for x in reals(Quantity(tree, place, estimates)(key.dataset))]
    return numbers[0] if len(numbers) == 1 else f"[{', '.join(numbers)}]"


def wrong_answers():
    for line in (FOLDER / "wrong_answers.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            exercise = line[1:-1]
        elif not line.startswith("#"):
            yield exercise, *line.split(" | ")


@pytest.mark.parametrize(("exercise", "part", "typed", "mistake"), list(wrong_answers()))
def test_a_wrong_answer_is_diagnosed(exercise, part, typed, mistake):
    key = library(exercise)
    found = result(key, part, worked_out(key, typed[1:]) if typed[0] == "=" else typed)
    assert found.score < found.points
    assert found.mistake == mistake, found.message
    assert "«" not in found.message
    if len(right := key.part(part).text) > 3:
        assert right not in found.message


def test_numbers_with_no_reason_behind_them_are_seldom_put_down_to_a_slip():
    chance, told = random.Random(1), []
    for key in map(library, ("exponential-rate", "geometric-trials", "bayes-rule", "coin-map")):
        for part in (part for part in key.parts if len(part.numbers) == 1):
            guesses = (part.numbers[0] * chance.lognormvariate(0, 0.4) for _ in range(30))
            told += [result(key, part.id, show_number(x, 3)).message for x in guesses]
    assert sum("what you get" in message for message in told) < 0.05 * len(told)


def test_two_figures_are_too_few_to_name_a_slip():
    key = library("coin-mle")
    assert result(key, "mle", "0.741").mistake == "wrong_number"
    assert result(key, "mle", "0.74").mistake is None


def test_only_what_the_student_wrote_is_quoted():
    key = library("coin-mle")
    assert result(key, "likelihood", "theta^20 (1-theta)^47").message.endswith("(1 - theta)^47.")
    assert "ln" not in result(key, "log_likelihood", "D ln(theta)").message


def test_the_factor_waits_for_the_solutions():
    found = result(library("bias-and-variance"), "variance_a", "theta^2/(12 N)")
    assert found.message == "This is off by a constant factor."
    assert found.released_message == "It is 0.25 times the right answer."


def test_an_earlier_part_is_named_only_to_a_student_who_has_its_answer():
    key = library("entropy-and-divergence")
    entropy = key.part("entropy").text
    assert "'entropy'" in result(key, "divergence", entropy, entropy=entropy).message
    assert "'entropy'" not in result(key, "divergence", entropy).message


EQUATION = """
title: A coin
data: {N: 43, D: 13}
model:
  parameters: {theta: {min: 0, max: 1}}
  likelihood: D ~ binomial(N, theta)
text: '{{ D }} heads in {{ N }} tosses.'
parts:
  equation: {ask: equation}
"""


@pytest.mark.parametrize(
    ("typed", "mistake"),
    [
        ("D/theta + (N-D)/(1-theta) = 0", "chain_rule_sign"),
        ("D (1-theta) + (N-D) theta = 0", "chain_rule_sign"),
        ("D (1-theta) = N theta", "wrong_number"),
        ("13/theta = 43/(1-theta)", "wrong_number"),
    ],
)
def test_an_equation_is_diagnosed_in_any_arrangement(typed, mistake):
    assert result(key_to(EQUATION), "equation", typed).mistake == mistake


LINKAGE = """
title: Linkage
data: {c: [125, 18, 20, 34]}
model:
  parameters: {theta: {min: 0, max: 1}}
  likelihood: c ~ multinomial([1/2 + theta/4, (1 - theta)/4, (1 - theta)/4, theta/4])
text: '{{ c }}'
parts:
  equation: {ask: equation}
  slope: {ask: derivative}
"""


@pytest.mark.parametrize(
    ("part", "typed", "words"),
    [
        ("equation", "c_1/(2+theta) + c_4/theta = (c_2+c_3)/(1-theta)^40", "The exponent in"),
        ("equation", "c_1/(2+theta) + c_4 theta^100 = (c_2+c_3)/(1-theta)", "right solutions"),
        ("slope", "c_1/(2+theta) + c_4 theta^100 - (c_2+c_3)/(1-theta)", "c_4*theta^100"),
        ("equation", "c_1/(2+theta) + c_4/theta = 0", "one term with c and theta is left out"),
    ],
)
def test_a_term_that_is_only_small_is_not_said_to_be_left_out(part, typed, words):
    assert words in result(key_to(LINKAGE), part, typed).message


def test_a_negative_likelihood_is_called_that():
    found = result(library("coin-mle"), "likelihood", "D log(theta) + (N-D) log(theta)")
    assert found.message.startswith("This can be negative, and a likelihood cannot.")
    assert found.mark.counter_example.endswith("is negative, but should be positive.")


def test_the_key_rounded_to_fewer_figures_is_not_taken_for_a_mistake():
    key = key_to("""
title: Near
data: {a: 49.9082, b: 50.01}
text: '{{ a }} and {{ b }}'
parts:
  near: {prompt: Which?, answer: a, mistakes: {other: {answer: b, message: The other.}}}
""")
    assert result(key, "near", "50").score == 1
    assert result(key, "near", "50.0").mistake == "other"


def test_the_lengths_of_two_samples_are_not_taken_for_each_other():
    key = library("censored-lifetimes")
    assert result(key, "formula", "(sum(t_i) + sum(c_j))/N").score == 1
    assert result(key, "formula", "(sum(t_i) + sum(c_j))/M").score == 0


@pytest.mark.parametrize(
    ("exercise", "part", "words"),
    [
        ("normal-mean-variance", "variance_formula", r"Where $\mu$ appears, use its own estimate."),
        ("coin-mle", "derivative", r"the derivative of $1 - \theta$"),
        ("censored-lifetimes", "log_likelihood", "is only a bound"),
        ("uniform-endpoint", "formula", "the edge of the range"),
        ("beta-posterior", "mean", "the beta prior"),
    ],
)
def test_hints_are_about_the_model_and_the_step(exercise, part, words):
    key = library(exercise)
    assert words in " ".join(key.part(part).compiled.ask.advice(key.prepared.estimates))


def test_a_simulated_student_makes_mistakes_that_are_wrong_and_not_absurd():
    key = library("fish-slope")
    for part in map(key.part, ("sum_xx", "slope", "sigma", "derivative")):
        found = [result(key, part.id, part.kind.plain(x)) for x in likely_answers(key, part)]
        assert found
        assert all(x.outcome == "incorrect" and x.mistake for x in found)
        assert part.kind.in_symbols or not any(x.typed.startswith("-") for x in found)


def test_a_counter_example_moves_only_what_changes():
    values = {"b": 1, "b'": 2, "sigma": 10, "sigma'": 10}
    witness = Witness(values, (Name("b"), Name("sigma")), "it falls")
    assert witness.sentence == "At sigma = 10, as b goes from 2 to 1, it falls."


def test_an_answer_that_is_costly_to_evaluate_gets_no_diagnosis():
    key = key_to("""
title: Long
data: {x: '~ exponential(2, size=500, decimals=2)'}
model: {parameters: {b: {min: 0}}, likelihood: 'x_i ~ exponential(b)'}
text: '{{ x }}'
parts: {equation: {ask: equation}}
""")
    # Without a limit of its own, the search for this one's roots takes minutes.
    with operation_budget(3_000_000):
        found = result(key, "equation", "sum(sum((b*x_i)^k/k!, k, 0, 40)) = 7.125")
        spend_operations(0)
    assert found.outcome.value == "incorrect"
    assert not found.mistake
