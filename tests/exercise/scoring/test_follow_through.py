"""What the sheet promises of follow-through. The marks are in tests/cases/marking.yaml."""

import pytest

from grader.exercise.lint.checks import lint_exercise
from grader.exercise.loading import load_exercise
from grader.exercise.prepared import prepare
from grader.exercise.scoring import derivation_stages

SUMS = """
title: Sums
data: {a: '~ integers(20, 90)', b: '~ integers(100, 190)'}
text: '{{ a }} {{ b }}'
parts:
  total: {prompt: Add them., answer: a + b}
  product: {prompt: Multiply them., answer: a*b}
  mean: {prompt: Average them., answer: a/2 + b/2}
  square: {prompt: Square the first., answer: a^2}
"""
COIN = """
title: Coin
data: {N: '~ integers(40, 90)', D: '~ integers(5, 30)'}
model: {parameters: {p: {min: 0, max: 1}}, likelihood: 'D ~ binomial(N, p)'}
text: '{{ D }} of {{ N }}'
parts: {log: {ask: log_likelihood}, slope: {ask: derivative}, mle: {ask: estimate}}
"""


def notes(exercise):
    return [(finding.code, finding.part) for finding in lint_exercise(exercise, 10).findings]


def test_the_promise_stands_only_on_the_parts_that_follow(student):
    one = student(SUMS)
    promised = [part for part in one.key.ids if "wrong answer" in one.reads(part)]
    assert promised == ["mean"]
    assert "wrong answer to (a) earns half the marks" in one.reads("mean")
    assert "wrong answer" not in student(SUMS + "follow_through: 0\n").reads("mean")


@pytest.mark.parametrize(
    ("name", "earlier", "later"),
    [
        ("die-lagrange", "derivative", "stationary"),
        ("coin-likelihood", "values", "logarithm"),
        ("coin-likelihood", "formula", "values"),
        ("fish-species", "counts", "error_rate"),
        ("fish-species", "counts", "single_answer"),
        ("normal-prior", "penalty", "ridge_formula"),
        ("beta-posterior", "parameters", "two_heads"),
        ("fish-uniform-noise", "width", "better"),
    ],
)
def test_the_library_follows(name, earlier, later):
    assert earlier in prepare(load_exercise(name)).parts[later].sources


def test_small_fractions_that_agree_by_chance_make_no_route():
    assert not prepare(load_exercise("bigram-model")).parts["bigram"].sources


def test_lint_notes_a_share_with_nothing_to_follow(prepared):
    spec = SUMS.replace("answer: a*b", "answer: a*b, follow_through: 0.8")
    assert notes(prepared(spec)) == [("follow_through", "product")]


def test_lint_notes_a_promise_that_is_not_kept(prepared, monkeypatch):
    assert notes(prepared(COIN)) == []
    monkeypatch.setattr(derivation_stages._Later, "is_root_of", lambda *_: False)
    assert set(notes(prepared(COIN))) == {("follow_through", "mle")}


def test_an_entry_that_require_guards_is_not_undefined(prepared):
    spec = SUMS.replace("'~ integers(20, 90)'", "'~ integers(0, 5)'").replace(
        "190)'}", "190)', r: b/a}"
    )
    assert notes(prepared(spec + "require: a > 0\n")) == []
    assert ("undefined", None) in notes(prepared(spec + "require: b > 0\n"))
