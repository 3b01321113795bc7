import json
from collections import Counter

import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from grader.errors import ExerciseError
from grader.exercise.compile import estimates
from grader.exercise.prepared import prepare
from grader.exercise.solution.worked import worked_solution
from grader.exercise.variant.drawing import draw_key, draw_variant
from grader.exercise.variant.sheets import sheet_of
from grader.marking.tolerance import Tolerance
from grader.render.text import plain_text

CATCH = """
title: Catch
data:
  catch: ~ choice(["cod", "bass", "ling"], size=6)
text: '{{ catch }}'
parts:
  mode: {prompt: Commonest?, choices: [cod, bass, ling], answer: most_common(catch)}
  claims:
    prompt: True?
    several: true
    shuffle: false
    choices:
      - {text: Six fish, right: len(catch) = 6}
      - {text: Seven fish, message: Count again.}
      - {text: Some fish, right: true}
  many: {prompt: Over five?, answer: len(catch) > 5}
  name: {prompt: Name it., answer: most_common(catch)}
"""


@pytest.mark.parametrize(
    ("part", "words"),
    [
        ("log_likelihood", ["D ~ Binomial(N, θ)", "0 ≤ θ ≤ 1", "natural log", "drop any term"]),
        ("slope", ["with respect to θ", "N, D and theta"]),
        ("formula", ["maximum-likelihood estimator of θ", "formula in N and D."]),
        ("map", ["θ(1 − θ)", "(MAP)", "3 significant figures"]),
    ],
)
def test_a_generated_prompt_leaves_nothing_to_guess(student, coin, part, words):
    text = student(coin).reads(part)
    assert [word for word in words if word not in text] == []


@pytest.mark.parametrize(
    ("likelihood", "words"),
    [
        ("D ~ binomial(N, theta)", "keep the binomial coefficient"),
        ("x_i ~ bernoulli(theta)", "no binomial or multinomial coefficient"),
    ],
)
def test_a_value_states_whether_it_has_a_coefficient(student, likelihood, words):
    one = student(f"""
        title: Coin
        data: {{x: [1, 0, 1], D: 2, N: 3}}
        model: {{parameters: {{theta: {{min: 0, max: 1}}}}, likelihood: '{likelihood}'}}
        parts: {{at: {{prompt: At a half?, ask: likelihood, at: {{theta: 0.5}}}}}}
    """)
    assert words in one.reads("at")
    assert one.key.part("at").numbers == ((0.375,) if "D" in likelihood else (0.125,))


def test_symbols_are_the_same_for_all_and_hide_what_is_hidden(student, coin):
    shapes = [student(coin, name).key.part("slope").shape for name in ("s1", "bo")]
    assert shapes[0] == shapes[1]
    assert {symbol.name for symbol in shapes[0].symbols} == {"N", "D", "theta"}


def test_a_sheet_does_not_define_one_estimator_in_the_symbols_of_another(student):
    one = student("""
        title: Spread
        data: {x: [1, 2, 6]}
        model: {parameters: {mu: {}, sigma: {min: 0}}, likelihood: 'x_i ~ normal(mu, sigma)'}
        parts: {mean: {ask: estimator, of: mu}, variance: {ask: estimator, of: sigma^2}}
    """)
    mean, variance = (part.shape.symbols for part in sheet_of(one.key).parts)
    assert {symbol.name for symbol in mean} == {"N", "x"}
    assert [symbol.definition for symbol in variance if symbol.name == "mu"] == [None]


@given(
    st.fractions(-1000, 1000, max_denominator=10**6),
    st.sampled_from(["0", "1/200", "1/100", "3/1000", "1/10", "1/1000000"]),
    st.sampled_from(["0", "1/2", "1/100", "4/1000", "7"]),
)
def test_whatever_follows_the_sentence_on_precision_is_accepted(value, relative, absolute):
    tolerance, right = Tolerance(fmpq(relative), fmpq(absolute)), fmpq(*value.as_integer_ratio())
    assert tolerance.admits(tolerance.as_promised(right), right)


@pytest.mark.parametrize(
    ("relative", "absolute", "words"),
    [
        ("1/200", "0", "3 significant figures"),
        ("1/1000", "0", "4 significant figures"),
        ("0", "1/100", "2 decimal places"),
        ("0", "1", "whole number"),
        ("0", "0", "exact"),
    ],
)
def test_the_sentence_on_precision(relative, absolute, words):
    assert words in Tolerance(fmpq(relative), fmpq(absolute)).sentence


def test_a_variant_in_which_the_mle_passes_for_the_map_is_redrawn(student, coin):
    close = coin.replace("integers(12, 40)", "integers(90, 110)")
    for n in range(25):
        one = student(close, str(n))
        assert one.last(map=one.key.part("mle").text).outcome == "incorrect"


def test_a_requirement_holds_for_everyone(prepared, coin):
    exercise = prepared(coin + "require: [N > 30, mle(theta) < 0.4]\n")
    for n in range(10):
        values = draw_variant(exercise, (str(n),)).values
        assert values["N"] > 30
        assert values["D"] < 0.4 * values["N"]


def test_a_requirement_that_never_holds_is_named(prepared, coin):
    with pytest.raises(ExerciseError, match=r"spec\.yaml:21: None of 1,000 draws"):
        draw_variant(prepared(coin + "require: mle(theta) > 1\n"), ("seed",))


def test_each_student_has_their_own_order_of_options_and_no_tie(student):
    orders = set()
    for n in range(20):
        one = student(CATCH, str(n))
        part = sheet_of(one.key).parts[0]
        options = [plain_text(option) for option in part.options]
        (best, most), (_, next_most) = [
            *Counter(one.key.variant.values["catch"]).most_common(),
            ("", 0),
        ][:2]
        assert most > next_most
        assert one.last(mode=part.shape.labels[options.index(best)]).outcome == "correct"
        assert one.last(name=best).outcome == "correct"
        orders.add(tuple(options))
    assert len(orders) > 3


@pytest.mark.parametrize(
    ("part", "typed", "outcome", "message"),
    [
        ("claims", "c, a", "correct", "Correct."),
        ("claims", "A", "incorrect", "This is not the right answer."),
        ("claims", "A, B, C", "incorrect", "Count again."),
        ("many", "Yes", "correct", "Correct."),
        ("many", "no", "incorrect", "This is not the right answer."),
    ],
)
def test_choices(student, part, typed, outcome, message):
    result = student(CATCH).last(**{part: typed})
    assert (result.outcome, result.message) == (outcome, message)


def test_stored_formulas_serve_only_their_own_model(prepared, coin, monkeypatch):
    stored = json.loads(json.dumps(prepared(coin).stored()))
    other = prepared(coin.replace("prior: theta*", "prior: theta^2*")).exercise
    assert prepare(other, stored).stored() != stored
    monkeypatch.delattr(estimates, "derive")
    assert prepare(prepared(coin).exercise, stored).stored() == stored


def test_the_solution_has_the_students_numbers_and_hints_have_none(student, coin):
    one = student(coin)
    heads, tosses = (one.key.variant.values[name] for name in "DN")
    parts = {part.part: part for part in worked_solution(one.key).parts}
    assert plain_text(parts["tails"].working).strip() == (
        f"N − D = {tosses} − {heads} = {tosses - heads}"
    )
    assert plain_text(parts["formula"].answer) == "D/N"
    assert [hint.values for hint in parts["mle"].hints] == [(), (), ()]


def test_a_broken_part_that_is_left_out_does_not_stop_a_draw(prepared, coin):
    key = draw_key(prepared(coin.replace("N - D}", "1/(N - N)}")), ("seed",), without=["tails"])
    assert [part.id for part in key.parts][-1] == "map"


def test_n_means_in_an_answer_what_it_is_defined_to_be(student):
    one = student("""
        title: Rolls
        data: {c: [3, 5, 12]}
        symbols: {N: N = sum(c_i)}
        parts: {total: {prompt: 'All {{ N }}?', answer: N}}
    """)
    assert one.key.answers() == {"total": "20"}
    assert one.reads("total").startswith("All 20?")
