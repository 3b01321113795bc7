"""Multinomial naive Bayes over labelled documents.

The vocabulary is every word of the training documents, and other words are passed over.
Word probabilities are smoothed; a class's prior is its plain share of the documents.
"""

import math
from collections import Counter
from collections.abc import Iterable

from flint import fmpq

from grader.errors import ExerciseError
from grader.inference.text.arguments import as_label, check_size
from grader.inference.text.counts import add_k, counts, probability, smoothed, where
from grader.inference.text.language import TEST_WORD_LIMIT, tokens, words
from grader.notation.values import Value

CLASS_LIMIT = 100


def word_probability(
    documents: Value, classes: Value, word: Value, given: Value, k: Value = 1, spread: Value = 1
) -> fmpq:
    """P(word | class)."""
    known = set(tokens(documents))
    if as_label(word) not in known:
        raise ExerciseError(f"'{as_label(word)}' is in no document.", "Ask about a word that is.")
    own = where(documents, classes, given)
    if not own:
        raise ExerciseError(f"No document is of class '{as_label(given)}'.", "Check its spelling.")
    return _likelihood([as_label(word)], own, len(known), k, spread)


def _likelihood(test: Iterable[str], documents: Value, size: int, k: Value, spread: Value) -> fmpq:
    tally = Counter(tokens(documents))
    total = tally.total()
    return math.prod(
        (smoothed(tally[word], total, k, size, spread) for word in test), start=fmpq(1)
    )


def bayes_joint(
    documents: Value, classes: Value, test: Value, k: Value = 1, spread: Value = 1
) -> dict[str, Value]:
    """P(class)·P(test | class), for each class."""
    known = set(tokens(documents))
    kept = [word for word in words(test) if word in known]
    names = counts(classes)
    check_size(len(kept), TEST_WORD_LIMIT)
    check_size(len(names), CLASS_LIMIT)
    return {
        name: probability(classes, name)
        * _likelihood(kept, where(documents, classes, name), len(known), k, spread)
        for name in names
    }


def bayes_posterior(
    documents: Value, classes: Value, test: Value, k: Value = 1, spread: Value = 1
) -> Value:
    return add_k(bayes_joint(documents, classes, test, k, spread), 0)
