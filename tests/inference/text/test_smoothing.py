"""Interpolation, Kneser–Ney, Good–Turing and entropy, against NLTK and SciPy."""

import itertools
import random
from collections import Counter

import numpy as np
import pytest
from flint import fmpq
from nltk import lm
from nltk.probability import FreqDist
from scipy import stats

from grader.errors import ExerciseError
from grader.inference.text.functions import FUNCTIONS
from grader.notation.evaluate.exact import evaluate
from grader.notation.figures import to_float
from grader.notation.parse.reader import read_formula


def value(text, **values):
    return evaluate(read_formula(text, values, FUNCTIONS), values, FUNCTIONS)


def corpus_of(seed):
    rng = random.Random(seed)
    words = [f"w{k}" for k in range(rng.randint(4, 9))]
    weights = [1 / (k + 1) for k in range(len(words))]
    return [rng.choices(words, weights, k=rng.randint(1, 7)) for _ in range(rng.randint(4, 12))]


def trained(model, corpus):
    """Each order has its own start marks and one end mark, as the manual says."""
    grams = [
        [
            tuple(padded[k : k + n])
            for n in range(1, model.order + 1)
            for padded in [["<s>"] * (n - 1) + sentence + ["</s>"]]
            for k in range(len(padded) - n + 1)
        ]
        for sentence in corpus
    ]
    model.fit(grams, ["<s>", "</s>", *(word for sentence in corpus for word in sentence)])
    return model


@pytest.mark.parametrize("seed", range(8))
def test_smoothed_models_agree_with_nltk(seed):
    corpus, n = corpus_of(seed), 2 + seed % 2
    texts = tuple(map(" ".join, corpus))
    words = sorted({word for sentence in corpus for word in sentence})
    plain, weights = trained(lm.MLE(n), corpus), [[0.7, 0.3], [0.5, 0.3, 0.2]][n - 2]
    kneser_ney = trained(lm.KneserNeyInterpolated(n, 0.75), corpus)
    absolute = trained(lm.AbsoluteDiscountingInterpolated(n, 0.5), corpus)
    for history in (["<s>"] * (n - 1), corpus[0][:1] * (n - 1), words[-n + 1 :]):
        total = 0
        for word in (*words, "</s>"):
            call = f'ngram_probability(c, "{word}", "{" ".join(history)}"'
            total += (found := value(f"{call}, discount=0.75)", c=texts))
            assert to_float(found) == pytest.approx(kneser_ney.score(word, history))
            found = value(f"{call}, discount=0.5, continuation=0)", c=texts)
            assert to_float(found) == pytest.approx(absolute.score(word, history))
            mixed = sum(w * plain.score(word, history[k:]) for k, w in enumerate(weights))
            assert to_float(value(f"{call}, weights={weights})", c=texts)) == pytest.approx(mixed)
        assert total == 1
    padded = ["<s>"] * (n - 1) + corpus[1][::-1] + ["</s>"]
    expected = kneser_ney.perplexity([padded[k : k + n] for k in range(len(padded) - n + 1)])
    found = value(f"perplexity(c, t, {n}, discount=0.75)", c=texts, t=" ".join(corpus[1][::-1]))
    assert to_float(found) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(4))
def test_good_turing_and_entropy_agree_with_nltk_and_scipy(seed):
    pairs = [" ".join(x) for s in corpus_of(seed) for x in itertools.pairwise(s)]
    seen, counts = FreqDist(pairs), dict(Counter(pairs))
    assert value("good_turing_count(c, 1)", c=counts) == fmpq(2 * seen.Nr(2), seen.Nr(1))
    assert value("7*good_turing(c, 0, unseen=7)", c=counts) == fmpq(seen.Nr(1), seen.N())
    assert value("unseen_mass(c)", c=counts) == fmpq(len(seen.hapaxes()), seen.N())
    p, q = list(counts.values()), list(range(1, len(counts) + 1))
    other = dict(reversed(list(zip(counts, q, strict=True))))
    for text, expected in {
        "entropy(p)": stats.entropy(p, base=2),
        "kl_divergence(p, q, base=e)": stats.entropy(p, q),
        "cross_entropy(p, q)": stats.entropy(p, base=2) + stats.entropy(p, q, base=2),
    }.items():
        assert to_float(value(text, p=counts, q=other)) == pytest.approx(expected)


def test_the_terms_of_a_probability_and_its_ingredients():
    corpus = ("a b", "a c", "b c", "a b")
    terms = value('ngram_terms(c, "b", "a", discount=0.75)', c=corpus)
    assert terms == {"bigram": fmpq(5, 12), "unigram": fmpq(1, 2) * fmpq(2, 7)}
    assert value('backoff_weight(c, "a", 0.75)', c=corpus) == fmpq(1, 2)
    assert value('continuation_probability(c, "b")', c=corpus) == fmpq(2, 7)
    assert value('ngram_terms(c, "b", "a", weights=[0.5, 0.3, 0.2])["uniform"]', c=corpus) == fmpq(
        1, 20
    )


def test_zeros_and_exact_bits():
    assert value("entropy([0.5, 0.25, 0.25, 0])") == fmpq(3, 2)
    assert to_float(value("kl_divergence([0.5, 0.5], [1, 0])")) == np.inf
    expected = stats.entropy([3, 1, 2, 4], np.outer([4, 6], [5, 5]).ravel(), base=2)
    assert to_float(value("mutual_information([[3, 1], [2, 4]])")) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('perplexity(c, "a", weights=[0.5, 0.4])', "add up to 1"),
        ('perplexity(c, "a", discount=0.5, k=1)', "Choose one"),
        ('perplexity(c, "a", discont=0.5)', "discount"),
        ('perplexity(c, "a", discount=2)', "from 0 to 1"),
        ("good_turing([1, 1, 2], 0)", "unseen="),
        ("entropy([0.5, 0.4])", "add up to 1"),
        ("kl_divergence([0.5, 0.5], [1, 1, 1])", "same outcomes"),
    ],
)
def test_bad_arguments_say_why(text, message):
    with pytest.raises(ExerciseError, match=message):
        value(text, c=("a b",))
