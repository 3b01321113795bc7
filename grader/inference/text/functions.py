"""The functions of counts and text that a spec may call, by name."""

from collections.abc import Callable, Mapping

from grader.inference.text import counts, entropy, language, naive_bayes, smoothing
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
    entropy.cross_entropy,
    entropy.entropy,
    entropy.kl_divergence,
    entropy.mutual_information,
    language.backoff_weight,
    language.continuation_probability,
    language.join,
    language.letter,
    language.lower,
    language.ngram_probability,
    language.ngram_table,
    language.ngram_terms,
    language.ngrams,
    language.perplexity,
    language.sentence_probability,
    language.tokens,
    language.vocabulary,
    language.words,
    naive_bayes.bayes_joint,
    naive_bayes.bayes_posterior,
    naive_bayes.word_probability,
    smoothing.counts_of_counts,
    smoothing.good_turing,
    smoothing.good_turing_count,
    smoothing.unseen_mass,
)
FUNCTIONS: Mapping[str, Callable[..., Value]] = {function.__name__: function for function in _ALL}
