"""The working behind a function of counts or text: its definition, and what goes into it."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from grader.document.display import show
from grader.document.passage import DataTable, Passage, literal
from grader.exercise.asks.passages import filled, numeral
from grader.inference.optimise.objective import real
from grader.inference.text.arguments import as_label
from grader.inference.text.language import ngrams, words
from grader.notation.edit import number
from grader.notation.figures import to_float
from grader.notation.tree import Call, Node
from grader.notation.values import Value, members

ValueOf: TypeAlias = Callable[[Node], Value]

_LONGEST_TABLE = 12
_OF_DISTRIBUTIONS = {
    "entropy": r"The entropy is $-\sum_k p_k \log p_k$",
    "kl_divergence": r"The divergence is $\sum_k p_k \log(p_k/q_k)$",
    "mutual_information": r"The mutual information is $\sum p(x, y) \log\frac{p(x, y)}{p(x) p(y)}$",
}


def definition(tree: Node, value_of: ValueOf) -> Iterator[Passage]:
    """Nothing for a function whose name says it all, such as `count`."""
    if not isinstance(tree, Call):
        return
    if tree.function in _OF_DISTRIBUTIONS:
        yield from _of_distributions(tree, value_of)
    elif tree.function == "ngram_probability":
        yield from _ngram(tree, value_of)
    elif tree.function == "perplexity":
        chance = value_of(Call("sentence_probability", tree.arguments, tree.keywords))
        if to_float(real(chance)) > 0:
            yield filled(
                r"The model gives the text the probability $P \approx ◊$. Its perplexity is"
                " $P^{-1/M}$, where $M$ is the number of predictions, end marks included.",
                chance,
            )


def _of_distributions(tree: Call, value_of: ValueOf) -> Iterator[Passage]:
    count = 2 if tree.function == "kl_divergence" else 1
    base = dict(tree.keywords).get("base") or next(iter(tree.arguments[count:]), number(2))
    yield filled(f"{_OF_DISTRIBUTIONS[tree.function]}, with logarithms to base $◊$.", base)
    given = [value_of(argument) for argument in tree.arguments[:count]]
    labels = {tuple(x) if isinstance(x, dict) else len(members(x)) for x in given}
    if tree.function == "mutual_information" or len(labels) != 1:
        return
    if len(members(given[0])) <= _LONGEST_TABLE:
        columns = [[to_float(real(x)) for x in members(value)] for value in given]
        shares = [[numeral(x / sum(column)) for x in column] for column in columns]
        names = given[0] if isinstance(given[0], dict) else range(1, len(shares[0]) + 1)
        rows = tuple(zip(map(str, names), *shares, strict=True))
        yield literal(DataTable(("k", "p", "q")[: count + 1], rows))


def _ngram(tree: Call, value_of: ValueOf) -> Iterator[Passage]:
    if {"discount", "weights"} & dict(tree.keywords).keys():
        terms = value_of(Call("ngram_terms", tree.arguments, tree.keywords))
        assert isinstance(terms, dict)
        yield Passage("Add up what each order of the model contributes.")
        yield literal(DataTable(("order", "share"), tuple((k, show(x)) for k, x in terms.items())))
        return
    given = dict(zip(("corpus", "word", "history", "k"), tree.arguments, strict=False))
    given |= dict(tree.keywords)
    if not given.keys() <= {"corpus", "word", "history", "k", "vocabulary"}:
        return
    history = words(value_of(given["history"])) if "history" in given else ()
    below = "the count of its history" if history else "the number of tokens"
    k = value_of(given["k"]) if "k" in given else 0
    formula = f"the count of the n-gram over {below}"
    if k != 0:
        formula += ", with $k$ added above and $kV$ below, where $V$ is the vocabulary's size"
    yield Passage(f"The probability is {formula}.")
    if "vocabulary" not in given and history:
        grams = (words(gram) for gram in ngrams(value_of(given["corpus"]), len(history) + 1))
        after = [gram[-1] for gram in grams if gram[:-1] == history]
        seen = after.count(as_label(value_of(given["word"])))
        yield filled("The two counts are $◊$ and $◊$.", seen, len(after))
