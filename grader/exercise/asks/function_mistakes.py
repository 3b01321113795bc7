"""The usual mistakes in an author's key that calls on smoothing or entropy."""

from collections.abc import Callable
from dataclasses import replace

from grader.exercise.asks.base import RightAnswer, Rule, UsualMistake
from grader.notation.edit import call, number, replace_nodes
from grader.notation.tree import Call, Constant, Items, Node

_MEASURES = ("entropy", "cross_entropy", "kl_divergence", "mutual_information")


def _at_calls(change: Callable[[Call], Node | None]) -> Rule:
    def rule(key: RightAnswer) -> Node | None:
        changed = replace_nodes(key.formula, lambda x: change(x) if isinstance(x, Call) else None)
        return None if changed == key.formula else changed

    return rule


def _with(tree: Call, keyword: str, value: Node) -> Call:
    return replace(tree, keywords=tuple((dict(tree.keywords) | {keyword: value}).items()))


def _discounting(keyword: str) -> Rule:
    """Kneser–Ney with one of its parts switched off."""
    return _at_calls(
        lambda x: (
            _with(x, keyword, number(0))
            if "discount" in dict(x.keywords) and x.function != "backoff_weight"
            else None
        )
    )


def _weights_reversed(tree: Call) -> Node | None:
    weights = dict(tree.keywords).get("weights")
    return (
        _with(tree, "weights", Items(weights.items[::-1])) if isinstance(weights, Items) else None
    )


def _renamed(old: str, new: str) -> Rule:
    return _at_calls(lambda x: replace(x, function=new) if x.function == old else None)


def _raw_count(tree: Call) -> Node | None:
    match tree:
        case Call("good_turing", (counts, r, *_)):
            return call("/", r, call("sum", counts))
    return None


def _swapped(tree: Call) -> Node | None:
    if tree.function not in ("kl_divergence", "cross_entropy") or len(tree.arguments) != 2:
        return None
    # With the options of an n-gram model, the two are a corpus and a test text.
    is_text = dict(tree.keywords).keys() - {"base"}
    return None if is_text else replace(tree, arguments=tree.arguments[::-1])


def _other_base(right: Node, wrong: Node) -> Rule:
    def change(tree: Call) -> Node | None:
        fits = tree.function in _MEASURES and dict(tree.keywords).get("base", number(2)) == right
        return _with(tree, "base", wrong) if fits else None

    return _at_calls(change)


FUNCTION_MISTAKES = (
    UsualMistake(
        "weights_reversed",
        "the weights reversed",
        "The weights are on the wrong orders. Check which one goes with the longest n-gram.",
        _at_calls(_weights_reversed),
        guarded=False,
    ),
    UsualMistake(
        "unigram_for_continuation",
        "frequency for continuation count",
        "Kneser–Ney's lower order counts the distinct words before a word, not its occurrences.",
        _discounting("continuation"),
        guarded=False,
    ),
    UsualMistake(
        "discount_not_shared",
        "the discount not shared out",
        "The discount is taken off, but what it frees is not given to the lower order.",
        _discounting("spread"),
        guarded=False,
    ),
    UsualMistake(
        "count_for_probability",
        "adjusted count for probability",
        "This is the adjusted count. Divide it by the total to get a probability.",
        _renamed("good_turing", "good_turing_count"),
        guarded=False,
    ),
    UsualMistake(
        "count_not_adjusted",
        "the count not adjusted",
        "This uses the count as it was seen. Good–Turing adjusts it first.",
        _at_calls(_raw_count),
        guarded=False,
    ),
    UsualMistake(
        "distributions_swapped",
        "the two distributions swapped",
        "The two distributions are the other way round. Check which one gives the weights.",
        _at_calls(_swapped),
        guarded=False,
    ),
    UsualMistake(
        "cross_entropy_for_divergence",
        "cross-entropy for divergence",
        "This is the cross-entropy. The divergence is what it adds to the entropy.",
        _renamed("kl_divergence", "cross_entropy"),
        guarded=False,
    ),
    UsualMistake(
        "nats_for_bits",
        "nats for bits",
        "This uses natural logarithms. Bits need logarithms to base 2.",
        _other_base(number(2), Constant("e")),
        guarded=False,
    ),
    UsualMistake(
        "bits_for_nats",
        "bits for nats",
        "This uses logarithms to base 2, and natural logarithms are asked for.",
        _other_base(Constant("e"), number(2)),
        guarded=False,
    ),
)
