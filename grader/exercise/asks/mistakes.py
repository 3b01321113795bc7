"""The usual mistakes that several asks share, each a rule that turns a key into a wrong answer."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from grader.errors import ExerciseError
from grader.exercise.asks.base import RightAnswer, Rule, UsualMistake
from grader.exercise.asks.critical_values import TAIL_MISTAKES
from grader.exercise.asks.rules import anywhere, renaming
from grader.exercise.asks.text_mistakes import TEXT_MISTAKES
from grader.exercise.spec.exercise import Mistake
from grader.exercise.spec.model_calls import is_estimate, model_calls
from grader.inference.model.model import Method
from grader.inference.symbolic.algebra import ONE, TWO, factors, terms
from grader.notation.edit import (
    call,
    children,
    free_names,
    nodes,
    number,
    numeric,
    replace_nodes,
    substitute,
)
from grader.notation.tree import Call, Entry, Name, Node, Reduction


def with_method(tree: Node, old: Method, new: Method) -> Node:
    return replace_nodes(tree, renaming([old], str(new)))


def _other_method(right: Method, wrong: Method) -> Rule:
    def rule(key: RightAnswer) -> Node | None:
        model = key.estimates.exercise.model
        if model is None or (wrong is Method.MAP and not model.prior):
            return None
        # Nobody uses a prior that the sheet never puts to use, and deriving with it can be slow.
        if wrong is not Method.MLE and not _asks(key, wrong):
            return None
        if key.ask is None:
            return with_method(key.tree, right, wrong)
        applies = key.ask.method is right and wrong in key.ask.methods
        return key.ask.key_by(wrong, key.estimates) if applies else None

    return rule


def _asks(key: RightAnswer, method: Method) -> bool:
    given = key.ask.given if key.ask else ()
    return any((ask.method, ask.given) == (method, given) for ask in key.asked)


def _other_outcome(key: RightAnswer) -> Node | None:
    formula = key.estimates.closed(key.tree)
    if model_calls(formula):
        return None
    for factor in key.factors("binomial", "bernoulli"):
        seen, family = factor.observed, factor.distribution
        if family and isinstance(seen, Name | Entry) and seen.name in free_names(formula):
            trials = family.arguments[0] if family.family.name == "binomial" else ONE
            return substitute(formula, {seen.name: call("-", trials, seen)})
    return None


def _is_square(tree: Node) -> bool:
    return isinstance(tree, Call) and tree.function == "^" and tree.arguments[1] == TWO


def _sums_squared_errors(tree: Node) -> bool:
    return any(
        isinstance(node, Reduction)
        and node.function in ("sum", "mean")
        and isinstance(node.body, Call)
        and _is_square(node.body)
        and len(terms(node.body.arguments[0])) > 1
        for node in nodes(tree)
    )


def _is_count(tree: Node) -> bool:
    return isinstance(tree, Name) or (isinstance(tree, Call) and tree.function == "len")


def _one_fewer(node: Node) -> Node | None:
    match node:
        case Call("/", (top, count)) if _is_count(count) and _sums_squared_errors(top):
            return call("/", top, call("-", count, ONE))
        case Reduction("mean", index) if _sums_squared_errors(node):
            entry = next(n for n in nodes(node) if isinstance(n, Entry) and n.index == index)
            count = call("len", Name(entry.name))
            return call("/", replace(node, function="sum"), call("-", count, ONE))
    return None


def _one_more(node: Node) -> Node | None:
    match node:
        case Call("/", (top, Call("-", (count, less)))) if less == ONE and _is_count(count):
            return call("/", top, count) if _sums_squared_errors(top) else None
    return None


def _variance_for_sd(key: RightAnswer) -> Node | None:
    match key.formula:
        case Call("sqrt", (inner,)) if _sums_squared_errors(inner):
            return inner
    return call("^", key.tree, TWO) if _asks_spread(key, lambda sd: sd) else None


def _sd_for_variance(key: RightAnswer) -> Node | None:
    squares = isinstance(key.formula, Call) and key.formula.function == "/"
    if (squares and _sums_squared_errors(key.formula)) or _asks_spread(key, _squared):
        return call("sqrt", key.tree)
    return None


def _squared(sd: Node) -> Node:
    if isinstance(sd, Call) and sd.function == "sqrt":
        return sd.arguments[0]
    return call("^", sd, TWO)


def _asks_spread(key: RightAnswer, spread: Callable[[Node], Node]) -> bool:
    if key.ask is not None and key.ask.estimated:
        of = key.ask.estimated
    elif isinstance(key.tree, Call) and is_estimate(key.tree):
        of = key.tree.arguments
    else:
        return False
    normals = (factor.distribution for factor in key.factors("normal", "lognormal"))
    return any(normal and of == (spread(normal.arguments[1]),) for normal in normals)


def _without_logarithm(key: RightAnswer) -> Node | None:
    is_logarithm = isinstance(key.formula, Call) and key.formula.function == "ln"
    return children(key.formula)[0] if is_logarithm else None


def _no_coefficient(key: RightAnswer) -> Node | None:
    def dropped(node: Node) -> Node | None:
        return ONE if isinstance(node, Call) and node.function == "binomial" else None

    return anywhere(dropped)(key) if key.ask and key.ask.at else None


def _other_probability(old: str, new: str, reverse: bool = False) -> Rule:
    def change(node: Node) -> Node | None:
        if not (isinstance(node, Call) and node.function == old and len(node.arguments) == 4):
            return None
        first, second = node.arguments[:2], node.arguments[2:]
        return Call(new, second + first if reverse else first + second)

    return anywhere(change)


def _without_kv(node: Node) -> Node | None:
    match node:
        case Call("/", (Call("+", (count, k)), Call("+", (total, kv)))) if _is_times_vocabulary(
            k, kv
        ):
            return call("/", call("+", count, k), total)
        case Call(function, _, keywords) if function == "add_k" or "k" in dict(keywords):
            return replace(node, keywords=(*keywords, ("spread", number(0))))
    return None


def _is_times_vocabulary(k: Node, kv: Node) -> bool:
    """Whether `kv` looks like k times the size of a vocabulary."""
    if (amount := numeric(k)) is not None:
        return numeric(kv) is None or numeric(kv) != amount
    return kv != k and any(base == k for base, _ in factors(kv)[1])


map_for_mle = _other_method(Method.MLE, Method.MAP)
WRONG_METHOD = (
    UsualMistake(
        "mle_for_map",
        "MLE for MAP",
        "This leaves out the prior, as maximum likelihood does. MAP needs it.",
        _other_method(Method.MAP, Method.MLE),
        guarded=True,
    ),
    UsualMistake(
        "mle_for_moments",
        "MLE for the method of moments",
        "This is what maximum likelihood gives. The method of moments is asked for.",
        _other_method(Method.MOMENTS, Method.MLE),
    ),
    UsualMistake(
        "moments_for_mle",
        "the method of moments for MLE",
        "This is what the method of moments gives. Maximum likelihood is asked for.",
        _other_method(Method.MLE, Method.MOMENTS),
    ),
    UsualMistake(
        "map_for_mle",
        "MAP for MLE",
        "This uses the prior, as MAP does. Maximum likelihood uses only the data.",
        map_for_mle,
    ),
)
TAILS_FOR_HEADS = UsualMistake(
    "tails_for_heads",
    "the two outcomes swapped",
    "The two outcomes are mixed up, like tails for heads. Check which one is counted.",
    _other_outcome,
    guarded=True,
)
SD_FOR_VARIANCE = UsualMistake(
    "sd_for_variance",
    "standard deviation for variance",
    "This is a standard deviation, and a variance is asked for.",
    lambda key: call("sqrt", key.tree),
    guarded=True,
)
MISCOUNTED = (
    TAILS_FOR_HEADS,
    UsualMistake(
        "n_minus_1",
        "N − 1 for N",
        "This divides by N − 1, as the unbiased sample variance does. That is not what is asked.",
        anywhere(_one_fewer),
        guarded=True,
    ),
    UsualMistake(
        "n_for_n_minus_1",
        "N for N − 1",
        "This divides by N, as maximum likelihood does. That is not what is asked.",
        anywhere(_one_more),
        guarded=True,
    ),
    UsualMistake(
        "variance_for_sd",
        "variance for standard deviation",
        "This is a variance, and a standard deviation is asked for.",
        _variance_for_sd,
        guarded=True,
    ),
    replace(SD_FOR_VARIANCE, rule=_sd_for_variance),
)
WRONG_PROBABILITY = (
    UsualMistake(
        "joint_for_conditional",
        "joint for conditional",
        "This is a joint probability, and a conditional one is asked for.",
        _other_probability("conditional", "joint"),
        guarded=True,
    ),
    UsualMistake(
        "condition_reversed",
        "the condition reversed",
        "The condition is reversed: this is the probability the other way round.",
        _other_probability("conditional", "conditional", reverse=True),
        guarded=True,
    ),
    UsualMistake(
        "conditional_for_joint",
        "conditional for joint",
        "This is a conditional probability, and a joint one is asked for.",
        _other_probability("joint", "conditional"),
        guarded=True,
    ),
    UsualMistake(
        "smoothing_without_kv",
        "smoothing without kV",
        "The smoothing is in the count but not in the total, so the estimates would not add to 1.",
        anywhere(_without_kv),
        guarded=True,
    ),
)
NO_LOGARITHM = UsualMistake(
    "likelihood_for_log",
    "likelihood for log-likelihood",
    "The logarithm has not been taken: this is the likelihood itself.",
    _without_logarithm,
    guarded=True,
    up_to="factor",
)
BASE_TEN = UsualMistake(
    "base_10",
    "base-10 logarithm",
    "This uses logarithms to base 10. Check which base is asked for.",
    anywhere(renaming(("ln", "log2"), "log10")),
)
NO_COEFFICIENT = UsualMistake(
    "no_coefficient",
    "binomial coefficient left out",
    "This is the probability of one particular sequence. A count can come about in many.",
    _no_coefficient,
)
LOST_SIGN = UsualMistake(
    "lost_sign",
    "a lost sign",
    "A sign has gone astray. Check each minus sign.",
    lambda key: call("neg", key.tree),
)
# For a key that is itself a natural logarithm.
WHOLE_IN_BASE_TEN = replace(BASE_TEN, rule=lambda key: call("/", key.tree, call("ln", number(10))))
# For a key that is made from the likelihood, where an ask has none of its own.
MODEL_MISTAKES = (
    *WRONG_METHOD,
    *MISCOUNTED,
    BASE_TEN,
    NO_COEFFICIENT,
    *WRONG_PROBABILITY,
    LOST_SIGN,
)
# For a key that the author wrote.
ANSWER_MISTAKES = (
    *WRONG_METHOD,
    *TAIL_MISTAKES,
    *MISCOUNTED,
    NO_LOGARITHM,
    BASE_TEN,
    *WRONG_PROBABILITY,
    *TEXT_MISTAKES,
    LOST_SIGN,
)


def usual_mistakes(key: RightAnswer) -> Iterator[Mistake]:
    """Those that apply to this key, the more telling first."""
    for usual in key.ask.mistakes if key.ask else ANSWER_MISTAKES:
        try:
            if (wrong := usual.rule(key)) is None or wrong == key.tree:
                continue
            key.estimates.closed(wrong)
        except ExerciseError:
            # The wrong method may not be derivable, and that must not break the right one.
            continue
        yield Mistake(usual.id, usual.title, usual.message, wrong, 0.0, usual.guarded, usual.up_to)
