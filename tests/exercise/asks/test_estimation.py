from math import log

import pytest

from grader.exercise.spec.model_calls import is_model_call
from grader.inference.text.functions import FUNCTIONS
from grader.notation.tree import Call

BAYES = """
title: Coin
data: {N: 10, D: 5}
model:
  parameters: {p: {min: 0, max: 1}}
  likelihood: D ~ binomial(N, p)
  prior: p ~ beta(3, 13)
parts:
"""
LINKAGE = """
title: Linkage
data: {c: [125, 18, 20, 34]}
model:
  parameters: {t: {min: 0, max: 1}}
  likelihood: c ~ multinomial([1/2 + t/4, (1 - t)/4, (1 - t)/4, t/4])
parts:
"""
NORMAL = """
title: Normal
data: {x: [1, 2, 6], s: 2}
model:
  parameters: {mu: {}, sigma: {min: 0}}
  likelihood: x_i ~ normal(mu, sigma)
  prior: mu ~ normal(0, 1)
parts:
"""
COUNTS = """
title: Counts
data: {x: [1, 0, 1, 1]}
model:
  parameters: {h: {min: 0, max: 1}}
  likelihood: x_i ~ bernoulli(h)
  prior: h ~ beta(1, 1)
parts:
"""
SPECS = {"bayes": BAYES, "linkage": LINKAGE, "normal": NORMAL, "counts": COUNTS}


@pytest.mark.parametrize(
    ("spec", "part", "expected"),
    [
        ("bayes", "ask: estimate, method: map", [7 / 24]),
        ("bayes", "ask: posterior_mean", [8 / 26]),
        ("bayes", "ask: posterior_mean, of: p^2", [8 * 9 / (26 * 27)]),
        ("bayes", "ask: predictive, at: {D: 0, N: 1}", [18 / 26]),
        ("bayes", "ask: log_likelihood, negative: true, at: {p: mle(p)}", [-log(252 / 1024)]),
        ("bayes", "answer: posterior_mean(p) - map(p), prompt: Gap?", [8 / 26 - 7 / 24]),
        ("counts", "ask: predictive, of: 1", [4 / 6]),
        ("linkage", "ask: em_step, at: {t: 0.5}", [59 / 97]),
        ("linkage", "ask: em_step, at: {t: 0.5}, steps: 30", [0.6268214979]),
        ("normal", "ask: estimate", [3, (14 / 3) ** 0.5]),
        ("normal", "ask: estimate, of: sigma^2, given: {mu: 0}", [41 / 3]),
        ("normal", "ask: estimate, method: map, given: {sigma: s}", [9 / 7]),
        ("normal", "ask: derivative, of: mu, at: {mu: 1}, given: {sigma: 2}", [6 / 4]),
    ],
)
def test_a_number_is_derived_from_the_model(student, spec, part, expected):
    key = student(f"{SPECS[spec]}  asked: {{{part}}}\n").key
    assert key.part("asked").numbers == pytest.approx(expected, rel=1e-9)


def test_a_posterior_is_right_up_to_a_factor(student):
    one = student(BAYES + "  posterior: {ask: posterior}\n")
    assert one.last(posterior="p^7 (1-p)^17").outcome == "correct"
    assert one.last(posterior="p^(D+2) (1-p)^(N-D+12)").outcome == "correct"
    assert one.last(posterior="p^D (1-p)^(N-D)").mistake == "mle_for_map"


@pytest.mark.parametrize("name", FUNCTIONS)
def test_no_function_on_data_is_taken_for_a_call_on_the_model(name):
    assert not is_model_call(Call(name, ()))
