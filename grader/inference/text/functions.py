"""The functions of counts and text that a spec may call, by name."""

from collections.abc import Callable, Mapping

from grader.inference.text import counts, language, naive_bayes
from grader.notation.values import Value

_ALL: tuple[Callable[..., Value], ...] = (
    counts.add_k,
    counts.argmax,
    counts.combined,
    counts.conditional,
    counts.conditional_table,
    counts.count,
    counts.counts,
    counts.entries,
    counts.joint,
    counts.joint_table,
    counts.labelled,
    counts.labels,
    counts.marginal_table,
    counts.most_common,
    counts.outcomes,
    counts.pairs,
    counts.probability,
    counts.repeated,
    counts.where,
    language.cross_entropy,
    language.join,
    language.letter,
    language.lower,
    language.ngram_probability,
    language.ngram_table,
    language.ngrams,
    language.perplexity,
    language.sentence_probability,
    language.tokens,
    language.vocabulary,
    language.words,
    naive_bayes.bayes_joint,
    naive_bayes.bayes_posterior,
    naive_bayes.word_probability,
)
FUNCTIONS: Mapping[str, Callable[..., Value]] = {function.__name__: function for function in _ALL}
