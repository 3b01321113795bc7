import math

import pytest
from flint import fmpq

from grader.errors import ExerciseError

CORPUS = ("the cat sat", "the cat ran", "a dog sat")

# From NLTK's nltk/test/unit/lm/test_models.py.
NLTK = """
title: Bigrams
data:
  train: [[a, b, c, d], [e, g, a, d, b, e]]
  known: [a, b, c, d, z, <s>, </s>, <UNK>]
  k: {k}
  test: {test}
  unigrams: add_k(counts(tokens(combined(train, repeated("<s> </s>", 2)), known), known), k)
parts:
  d_after_c: {{prompt: '?', answer: 'ngram_probability(train, "d", "c", k=k, vocabulary=known)'}}
  a: {{prompt: '?', answer: 'unigrams["a"]'}}
  z: {{prompt: '?', answer: 'unigrams["z"]'}}
  unknown: {{prompt: '?', answer: 'unigrams["<UNK>"]'}}
  bits: {{prompt: '?', answer: 'cross_entropy(train, test, k=k, vocabulary=known)'}}
  perplexity: {{prompt: '?', answer: 'perplexity(train, test, k=k, vocabulary=known)'}}
"""

# Table 13.1 of Manning, Raghavan and Schütze, Introduction to Information Retrieval.
CHINA = """
title: Naive Bayes
data:
  documents:
    - Chinese Beijing Chinese
    - Chinese Chinese Shanghai
    - Chinese Macao
    - Tokyo Japan Chinese
  classes: [china, china, china, other]
  test: "Chinese Chinese Chinese Tokyo Japan"
parts:
  prior: {prompt: '?', answer: 'probability(classes, "china")'}
  chinese: {prompt: '?', answer: 'word_probability(documents, classes, "Chinese", "china")'}
  tokyo: {prompt: '?', answer: 'word_probability(documents, classes, "Tokyo", "china")'}
  chinese_other: {prompt: '?', answer: 'word_probability(documents, classes, "Chinese", "other")'}
  tokyo_other: {prompt: '?', answer: 'word_probability(documents, classes, "Tokyo", "other")'}
  plain: {prompt: '?', answer: 'word_probability(documents, classes, "Chinese", "china", k=0)'}
  joint: {prompt: '?', answer: 'bayes_joint(documents, classes, test)["china"]'}
  joint_other: {prompt: '?', answer: 'bayes_joint(documents, classes, test)["other"]'}
"""

PUBLISHED = {
    "nltk-bigram-mle": (
        NLTK.format(k=0, test="[<s>, a, b, <UNK>, a, d, </s>]"),
        [1, 2 / 14, 0, 3 / 14, 1.09749375012019, 2.13982638786733],
    ),
    "nltk-bigram-laplace": (
        NLTK.format(k=1, test="[<s>, a, c, <UNK>, d, c, </s>]"),
        [2 / 9, 3 / 22, 1 / 22, 4 / 22, 3.127510984364, 8.73925915309143],
    ),
    "iir-naive-bayes-multinomial": (
        CHINA,
        [3 / 4, 3 / 7, 1 / 14, 2 / 9, 2 / 9, 5 / 8, 0.00030121377997263, 0.000135480702467442],
    ),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_problems_from_specs(key_of, name):
    spec, expected = PUBLISHED[name]
    assert [part.numbers[0] for part in key_of(spec).parts] == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ('words("Zoë, don’t! A well-known (fact).")', ("Zoë", "don't", "A", "well-known", "fact")),
        ('words("हिन्दी भाषा।")', ("हिन्दी", "भाषा")),
        ('lower(["The Cat"])', ("the cat",)),
        ('ngrams("a b", 3)', ("<s> <s> a", "<s> a b", "a b </s>")),
        ('tokens("a z", ["a", "<UNK>"])', ("a", "<UNK>")),
        ("vocabulary(corpus)", ("a", "cat", "dog", "ran", "sat", "the")),
        ('ngram_probability(corpus, "sat")', fmpq(2, 12)),
        ('ngram_probability(corpus, "sat", "cat")', fmpq(1, 2)),
        ('ngram_probability(corpus, "sat", "cat", k=1)', fmpq(2, 9)),
        ('ngram_probability(corpus, "sat", "cat", k=1, vocabulary=vocabulary(corpus))', fmpq(2, 9)),
        ('ngram_probability(corpus, "sat", "a dog")', 1),
        ('ngram_table(corpus, "the cat")', {"<s> the": fmpq(2, 3), "the cat": 1, "cat </s>": 0}),
        ('sentence_probability(corpus, "the cat sat")', fmpq(1, 3)),
        ('sentence_probability(corpus, "the dog sat")', 0),
        ('sentence_probability(corpus, "the emu sat")', 0),
        ('bayes_posterior(corpus, ["x", "x", "y"], "emu")', {"x": fmpq(2, 3), "y": fmpq(1, 3)}),
    ],
)
def test_values(value, formula, expected):
    assert value(formula, corpus=CORPUS) == expected


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        ('"the cat sat"', 3 ** (1 / 4)),
        ('["the", "cat", "sat"]', 3 ** (1 / 4)),
        ('["the cat sat", "a dog sat"]', 9 ** (1 / 8)),
        ('"the dog sat"', math.inf),
    ],
)
def test_perplexity(value, test, expected):
    assert float(value(f"perplexity(corpus, {test})", corpus=CORPUS)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ('perplexity(corpus, "the emu", k=1)', "'emu' is not in the corpus"),
        ('tokens(corpus, ["the"])', "'cat' is not in the vocabulary"),
        ('ngram_probability(corpus, "sat", "emu")', "0/0"),
        ("ngrams(corpus, 10^9)", "from 1 to 6"),
        ('perplexity(corpus, "")', "no words"),
        ('word_probability(corpus, ["x", "x", "y"], "cat", "z")', "No document is of class 'z'"),
    ],
)
def test_faults(value, formula, message):
    with pytest.raises(ExerciseError, match=message):
        value(formula, corpus=CORPUS)
