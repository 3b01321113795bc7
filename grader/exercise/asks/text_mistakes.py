"""The usual mistakes in an author's key that calls on smoothing or entropy."""

from dataclasses import replace

from grader.exercise.asks.base import Rule, UsualMistake
from grader.exercise.asks.rules import anywhere, renaming
from grader.notation.edit import call, number
from grader.notation.tree import Call, Constant, Items, Node

_MEASURES = ("entropy", "cross_entropy", "kl_divergence", "mutual_information")


def _with(tree: Call, keyword: str, value: Node) -> Call:
    return replace(tree, keywords=tuple((dict(tree.keywords) | {keyword: value}).items()))


def _discounting(keyword: str) -> Rule:
    """Kneser–Ney with one of its parts switched off."""

    def change(tree: Node) -> Node | None:
        if not isinstance(tree, Call) or tree.function == "backoff_weight":
            return None
        return _with(tree, keyword, number(0)) if "discount" in dict(tree.keywords) else None

    return anywhere(change)


def _weights_reversed(tree: Node) -> Node | None:
    if isinstance(tree, Call) and isinstance(weights := dict(tree.keywords).get("weights"), Items):
        return _with(tree, "weights", Items(weights.items[::-1]))
    return None


def _raw_count(tree: Node) -> Node | None:
    match tree:
        case Call("good_turing", (counts, r, *_)):
            return call("/", r, call("sum", counts))
    return None


def _swapped(tree: Node) -> Node | None:
    match tree:
        # With the options of an n-gram model, the two are a corpus and a test text.
        case Call("kl_divergence" | "cross_entropy", (p, q), keywords):
            return None if dict(keywords).keys() - {"base"} else replace(tree, arguments=(q, p))
    return None


def _other_base(right: Node, wrong: Node) -> Rule:
    def change(tree: Node) -> Node | None:
        if not isinstance(tree, Call) or tree.function not in _MEASURES:
            return None
        base = dict(tree.keywords).get("base", number(2))
        return _with(tree, "base", wrong) if base == right else None

    return anywhere(change)


TEXT_MISTAKES = (
    UsualMistake(
        "weights_reversed",
        "the weights reversed",
        "The weights are on the wrong orders. Check which one goes with the longest n-gram.",
        anywhere(_weights_reversed),
    ),
    UsualMistake(
        "unigram_for_continuation",
        "frequency for continuation count",
        "Kneser–Ney's lower order counts the distinct words before a word, not its occurrences.",
        _discounting("continuation"),
    ),
    UsualMistake(
        "discount_not_shared",
        "the discount not shared out",
        "The discount is taken off, but what it frees is not given to the lower order.",
        _discounting("spread"),
    ),
    UsualMistake(
        "count_for_probability",
        "adjusted count for probability",
        "This is the adjusted count. Divide it by the total to get a probability.",
        anywhere(renaming(["good_turing"], "good_turing_count")),
    ),
    UsualMistake(
        "count_not_adjusted",
        "the count not adjusted",
        "This uses the count as it was seen. Good–Turing adjusts it first.",
        anywhere(_raw_count),
    ),
    UsualMistake(
        "distributions_swapped",
        "the two distributions swapped",
        "The two distributions are the other way round. Check which one gives the weights.",
        anywhere(_swapped),
    ),
    UsualMistake(
        "cross_entropy_for_divergence",
        "cross-entropy for divergence",
        "This is the cross-entropy. The divergence is what it adds to the entropy.",
        anywhere(renaming(["kl_divergence"], "cross_entropy")),
    ),
    UsualMistake(
        "nats_for_bits",
        "nats for bits",
        "This uses natural logarithms. Bits need logarithms to base 2.",
        _other_base(number(2), Constant("e")),
    ),
    UsualMistake(
        "bits_for_nats",
        "bits for nats",
        "This uses logarithms to base 2, and natural logarithms are asked for.",
        _other_base(Constant("e"), number(2)),
    ),
)
