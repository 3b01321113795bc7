"""Feedback names the usual mistakes of smoothing and entropy unasked."""

import math

import pytest

from grader.exercise.loading import parse_exercise
from grader.exercise.prepared import prepare
from grader.exercise.scoring.marks import mark_answers
from grader.exercise.variant.drawing import draw_key

SPEC = """
title: Words
data:
  corpus: ["we eat rice", "we eat fish", "they cook rice", "we eat rice"]
  c: [1, 1, 1, 2, 5]
  p: [0.5, 0.5]
  q: [0.125, 0.875]
text: '{{ corpus }} {{ c }} {{ p }} {{ q }}'
parts:
  mixed: {answer: 'ngram_probability(corpus, "rice", "eat", weights=[0.8, 0.2])'}
  discounted: {answer: 'ngram_probability(corpus, "rice", "eat", discount=0.75)'}
  rare: {answer: 'good_turing(c, 1)'}
  divergence: {answer: 'kl_divergence(p, q)'}
"""


@pytest.fixture(scope="module")
def key(tmp_path_factory):
    return draw_key(prepare(parse_exercise(SPEC, tmp_path_factory.mktemp("a") / "a.yaml")), ("s",))


@pytest.mark.parametrize(
    ("part", "value", "mistake"),
    [
        ("mixed", 0.2 * 2 / 3 + 0.8 * 3 / 16, "weights_reversed"),
        ("discounted", 1.25 / 3 + 0.5 * 3 / 16, "unigram_for_continuation"),
        ("discounted", 1.25 / 3, "discount_not_shared"),
        ("rare", 2 / 3, "count_for_probability"),
        ("rare", 1 / 10, "count_not_adjusted"),
        ("divergence", 0.125 * -2 + 0.875 * math.log2(1.75), "distributions_swapped"),
        ("divergence", -math.log2(0.125 * 0.875) / 2, "cross_entropy_for_divergence"),
        ("divergence", math.log(0.25 / (0.125 * 0.875)) / 2, "nats_for_bits"),
    ],
)
def test_named(key, part, value, mistake):
    assert mark_answers(key, {part: f"{value:.4g}"}, last=part)[-1].mistake == mistake
