"""Four exercises worked from the sheet alone with NumPy and SciPy, rightly and wrongly."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

from grader.exercise.loading import load_exercise
from grader.exercise.prepared import prepare
from grader.exercise.scoring.marks import mark_answers
from grader.exercise.variant.drawing import draw_key
from grader.exercise.variant.sheets import sheet_of
from tests.library.student import Choose, Page

# Each gives, for each part, the right answer and then what wrong methods come to.


def bivariate_normal(page):
    x, y = (np.array(page.column(k)) for k in (0, 1))
    covariance, r = np.cov(x, y, ddof=0), np.corrcoef(x, y)[0, 1]
    length = page.number("that are", "prediction")
    return {
        "mean": [[x.mean(), y.mean()], [y.mean(), x.mean()]],
        "formula": ["mean(x*y) - mean(x)*mean(y)", "cov(x, y)"],
        "covariance": [covariance.tolist(), np.cov(x, y).tolist()],
        "correlation": [r, r**2],
        "prediction": [np.polyval(np.polyfit(x, y, 1), length), y.mean()],
    }


def markov_chain(page):
    days = [int(day) - 1 for day in page.numbers("in order:")]
    path = [int(day) - 1 for day in page.numbers("three days are", "path")]
    counts = np.zeros((3, 3), int)
    np.add.at(counts, (days[:-1], days[1:]), 1)
    matrix = counts / counts.sum(axis=1, keepdims=True)
    chance = np.prod([matrix[step] for step in pairwise(path)])
    today, later = (
        int(page.number(x, "two_days")) - 1 for x in ("Today is of kind", "tomorrow is of kind")
    )
    return {
        "counts": [counts.tolist(), counts.T.tolist()],
        "matrix": [matrix.tolist(), (counts / counts.sum()).tolist()],
        "path": [chance, chance / 3],
        "two_days": [(matrix @ matrix)[today, later], matrix[today, later] ** 2],
    }


def better_smoothing(page):
    marked = [["<s>", *sentence.split(), "</s>"] for sentence in page.labels(0)]
    bigrams = Counter(pair for sentence in marked for pair in pairwise(sentence))
    word, verb = page.find(r"P\((\w+ \| \w+)\)").split(" | ")
    weight, d = page.number("the weight"), page.number("d =")
    following = [count for (first, _), count in bigrams.items() if first == verb]
    preceding = [count for (_, second), count in bigrams.items() if second == word]
    bigram, unigram = bigrams[verb, word] / sum(following), sum(preceding) / bigrams.total()
    times = Counter(bigrams.values())
    continuation, freed = len(preceding) / len(bigrams), d * len(following) / sum(following)
    kept = bigram - d / sum(following)
    return {
        "interpolated": [weight * bigram + (1 - weight) * unigram, bigram],
        "unseen": [times[1] / bigrams.total(), times[1] / len(bigrams)],
        "adjusted": [2 * times[2] / times[1], times[2] / times[1]],
        "continuation": [continuation, unigram],
        "freed": [freed, d],
        "kneser_ney": [kept + freed * continuation, kept, bigram + freed * continuation],
    }


def entropy_and_divergence(page):
    counts = np.array(page.column(1))
    best = (2 * counts[0] + counts[1]) / (2 * counts.sum())
    guess, fit = (
        stats.binom.pmf([2, 1, 0], 2, x) for x in (page.number("θ =", "cross_entropy"), best)
    )
    entropy, divergence = stats.entropy(counts, base=2), stats.entropy(counts, guess, base=2)
    return {
        "entropy": [entropy, stats.entropy(counts)],
        "cross_entropy": [entropy + divergence, stats.entropy(guess, base=2)],
        "divergence": [divergence, stats.entropy(counts, guess), entropy + divergence],
        "link": [Choose([r"^-N\(H\(p\) \+ D\)"]), Choose([r"^N"])],
        "best": [best, np.sqrt(counts[0] / counts.sum())],
        "least": [stats.entropy(counts, fit, base=2), 0],
    }


SOLVERS = {
    solver.__name__.replace("_", "-"): solver
    for solver in (bivariate_normal, markov_chain, better_smoothing, entropy_and_divergence)
}


@pytest.mark.parametrize("name", SOLVERS)
def test_honest_work_passes_and_no_wrong_method_does(name):
    prepared = prepare(load_exercise(name))
    for student in range(12):
        key = draw_key(prepared, ("class", str(student)))
        page = Page(sheet_of(key))
        answers = SOLVERS[name](page)
        honest = {part: page.typed(part, right) for part, (right, *_) in answers.items()}
        results = mark_answers(key, honest)
        assert [(r.part, r.typed) for r in results if r.outcome != "correct"] == [], student
        for part, (_, *wrong) in answers.items():
            for typed in (page.typed(part, value) for value in wrong):
                result = mark_answers(key, {**honest, part: typed}, last=part)[-1]
                assert result.outcome != "invalid", typed
                assert result.score < key.part(part).points, (student, part, typed)
