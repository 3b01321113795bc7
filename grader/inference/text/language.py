"""Words, letters and n-gram models.

A sentence is a text or a list of words, and a corpus is a list of sentences. In an n-gram model
each sentence follows n − 1 start marks and ends with an end mark, unless it has marks already.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, repeat

from flint import arb, fmpq

from grader.errors import ExerciseError
from grader.inference.text.arguments import as_label, as_vector, as_whole, check_size
from grader.inference.text.counts import outcomes, smoothed
from grader.inference.text.smoothing import Estimator, Tally, Words, as_discount, estimator
from grader.notation.values import Real, Value, members

START, END, UNKNOWN = "<s>", "</s>", "<UNK>"
ORDER_LIMIT = 6
TEST_WORD_LIMIT = 10_000

Options = Mapping[str, Value]
_ORDERS = ("uniform", "unigram", "bigram", "trigram", "4-gram", "5-gram", "6-gram")

# Python's \w leaves out combining accents and the vowel signs of Indic and Thai scripts.
_LETTER = r"[\w\u0300-\u036f\u0900-\u0963\u0966-\u0e4e]"
_WORD = re.compile(rf"</?s>|<UNK>|{_LETTER}+(?:['-]{_LETTER}+)*")


def words(text: Value) -> Words:
    """The words of a text in their own case, without the punctuation around them."""
    if isinstance(text, str):
        return _split(text)
    return tuple([word for part in as_vector(text) for word in _split(as_label(part))])


@lru_cache(maxsize=1024)
def _split(text: str) -> Words:
    return tuple(_WORD.findall(text.replace("’", "'")))


def sentences(corpus: Value) -> list[Words]:
    return list(map(_split, _texts(corpus)))


def _texts(corpus: Value) -> tuple[str, ...]:
    if isinstance(corpus, str):
        return (corpus,)
    return tuple([p if isinstance(p, str) else " ".join(words(p)) for p in as_vector(corpus)])


def letter(word: Value, position: Value) -> Value:
    """One letter of a word, or of each word in a list, counted from 1."""
    index = as_whole(position, least=1) - 1

    def pick(text: str) -> str:
        if index >= len(text):
            raise ExerciseError(f"'{text}' has no letter {index + 1}.", "Use longer words.")
        return text[index]

    return _each(word, pick)


def lower(text: Value) -> Value:
    return _each(text, str.lower)


def _each(text: Value, change: Callable[[str], str]) -> Value:
    if not isinstance(text, tuple):
        return change(as_label(text))
    return tuple([change(part) if isinstance(part, str) else _each(part, change) for part in text])


def join(parts: Value) -> str:
    return " ".join(map(as_label, as_vector(parts)))


def tokens(corpus: Value, vocabulary: Value | None = None) -> Words:
    """Every word in turn. A word outside a given vocabulary becomes <UNK>."""
    known = None if vocabulary is None else frozenset(words(vocabulary))
    return _within(tuple(chain.from_iterable(sentences(corpus))), known)


def _within(sentence: Words, known: frozenset[str] | None) -> Words:
    if known is None:
        return sentence
    outside = [word for word in sentence if word not in known and word not in (START, END)]
    if outside and UNKNOWN not in known:
        fix = f"Add it, or add {UNKNOWN} to stand for every unknown word."
        raise ExerciseError(f"'{outside[0]}' is not in the vocabulary.", fix)
    return tuple(word if word in known or word in (START, END) else UNKNOWN for word in sentence)


def vocabulary(corpus: Value) -> tuple[Value, ...]:
    return outcomes(tokens(corpus))


def ngrams(corpus: Value, n: Value = 2) -> tuple[Value, ...]:
    """Every n-gram in turn, as its words with spaces between."""
    order = _order(n)
    grams = chain.from_iterable(map(_grams, sentences(corpus), repeat(order)))
    return tuple(map(" ".join, grams))


def _order(n: Value) -> int:
    return as_whole(n, least=1, most=ORDER_LIMIT)


def _grams(sentence: Words, n: int) -> list[Words]:
    marked = sentence[:1] == (START,) or sentence[-1:] == (END,)
    padded = sentence if marked else (START,) * (n - 1) + sentence + (END,)
    return list(zip(*[padded[start:] for start in range(n)], strict=False))


@dataclass(frozen=True, slots=True)
class _NgramModel:
    n: int
    known: frozenset[str] | None  # the vocabulary, where one is given
    predicted: frozenset[str]
    needs_vocabulary_size: bool  # its smoothing gives each of the V words a share
    estimate: Estimator

    def terms(self, gram: Words) -> list[fmpq]:
        if self.needs_vocabulary_size and gram[-1] not in self.predicted:
            fix = f"Give a vocabulary that holds it or {UNKNOWN}, so that V counts it."
            raise ExerciseError(f"'{gram[-1]}' is not in the corpus.", fix)
        return self.estimate(gram)

    def probability(self, gram: Words) -> fmpq:
        first, *others = self.terms(gram)
        return sum(others, first)

    def predictions(self, text: Value) -> list[Words]:
        parts = (_within(sentence, self.known) for sentence in sentences(text))
        grams = [gram for sentence in parts for gram in _grams(sentence, self.n)]
        check_size(len(grams), TEST_WORD_LIMIT)
        return grams

    def text_probability(self, text: Value) -> tuple[fmpq, int]:
        """The probability of some sentences, and how many predictions it is made of."""
        grams = self.predictions(text)
        factors = []
        for gram in grams:
            factors.append(self.probability(gram))
            # An unseen word makes the product 0 before the word after it is found to be 0/0.
            if factors[-1] == 0:
                break
        return math.prod(factors, start=fmpq(1)), len(grams)


def _train(
    corpus: Value, n: int, k: Value, vocabulary: Value | None, spread: Value, smoothing: Options
) -> _NgramModel:
    known = None if vocabulary is None else frozenset(words(vocabulary))
    texts = _texts(corpus)

    def tally_of(order: int) -> Tally:
        return _tally(texts, order, known, order < n)

    # The end mark is predicted like any word, so it counts towards V whether listed or not.
    predicted = tally_of(n).last_words if known is None else known | {END}
    estimate = estimator(tally_of, n, len(predicted), k, spread, **smoothing)
    has_uniform = len(members(smoothing.get("weights", ()))) > n
    return _NgramModel(n, known, predicted, k != 0 or has_uniform, estimate)


@lru_cache(maxsize=16)
def _tally(texts: tuple[str, ...], n: int, known: frozenset[str] | None, is_lower: bool) -> Tally:
    """Many parts and students share it. A lower order never predicts the start mark."""
    found = (gram for part in sentences(texts) for gram in _grams(_within(part, known), n))
    return Tally(Counter([gram for gram in found if not (is_lower and gram[-1] == START)]))


def ngram_probability(
    corpus: Value,
    word: Value,
    history: Value = "",
    k: Value = 0,
    vocabulary: Value | None = None,
    spread: Value = 1,
    **smoothing: Value,
) -> fmpq:
    """P(word | history), by the model whose n is one more than the history's length."""
    gram = (*words(history), as_label(word))
    model = _train(corpus, _order(len(gram)), k, vocabulary, spread, smoothing)
    return model.probability(_within(gram, model.known))


def ngram_terms(
    corpus: Value,
    word: Value,
    history: Value = "",
    k: Value = 0,
    vocabulary: Value | None = None,
    **smoothing: Value,
) -> dict[str, Value]:
    """What each order adds to P(word | history), for a worked solution."""
    gram = (*words(history), as_label(word))
    model = _train(corpus, _order(len(gram)), k, vocabulary, 1, smoothing)
    return dict(zip(_ORDERS[model.n :: -1], model.terms(_within(gram, model.known)), strict=False))


def continuation_probability(corpus: Value, word: Value) -> fmpq:
    """The share of the distinct bigrams that end in the word."""
    tally = _tally(_texts(corpus), 2, None, False).continuations
    return smoothed(tally.grams[(as_label(word),)], tally.histories[()])


def backoff_weight(corpus: Value, history: Value, discount: Value) -> fmpq:
    """What Kneser–Ney takes from the n-grams that have this history, for the order below."""
    before = words(history)
    tally = _tally(_texts(corpus), _order(len(before) + 1), None, False)
    if not tally.histories[before]:
        return fmpq(1)
    return as_discount(discount) * tally.followers[before] / tally.histories[before]


def ngram_table(
    corpus: Value,
    sentence: Value,
    n: Value = 2,
    k: Value = 0,
    vocabulary: Value | None = None,
    spread: Value = 1,
    **smoothing: Value,
) -> dict[str, Value]:
    """The probability of each distinct n-gram in a sentence."""
    model = _train(corpus, _order(n), k, vocabulary, spread, smoothing)
    grams = model.predictions((words(sentence),))
    return {" ".join(gram): model.probability(gram) for gram in grams}


def sentence_probability(
    corpus: Value,
    sentence: Value,
    n: Value = 2,
    k: Value = 0,
    vocabulary: Value | None = None,
    spread: Value = 1,
    **smoothing: Value,
) -> fmpq:
    model = _train(corpus, _order(n), k, vocabulary, spread, smoothing)
    return model.text_probability((words(sentence),))[0]


def cross_entropy(
    corpus: Value,
    test: Value,
    n: Value = 2,
    k: Value = 0,
    vocabulary: Value | None = None,
    spread: Value = 1,
    **smoothing: Value,
) -> Real:
    """Bits a prediction, over one sentence or a list of them."""
    model = _train(corpus, _order(n), k, vocabulary, spread, smoothing)
    chance, predictions = model.text_probability(_test_sentences(test))
    if chance == 0:
        return arb.pos_inf()
    return -arb(chance).log() / arb(2).log() / predictions


def _test_sentences(test: Value) -> Value:
    """A list of single words is one sentence, not a list of one-word sentences."""
    parts: Sequence[Words] = sentences(test)
    if not any(parts):
        raise ExerciseError("The test text has no words.", "Give at least one.")
    return (words(test),) if all(len(part) == 1 for part in parts) else tuple(parts)


def perplexity(
    corpus: Value,
    test: Value,
    n: Value = 2,
    k: Value = 0,
    vocabulary: Value | None = None,
    spread: Value = 1,
    **smoothing: Value,
) -> Real:
    bits = arb(cross_entropy(corpus, test, n, k, vocabulary, spread, **smoothing))
    return arb(2) ** bits if bits.is_finite() else bits
