"""The usual wrong answers, derived from a part's key. A new one is a rule and a table entry.

A message names the slip and holds no value, since it is shown before solutions are released.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

from grader.errors import ExerciseError
from grader.exercise.allowed import inlined
from grader.exercise.asks import SLOPES, is_formula, key_tree
from grader.exercise.estimates import Estimates
from grader.exercise.quantities import is_estimate, model_calls
from grader.exercise.spec import Ask, Asked, Mistake
from grader.inference.algebra import factors, numeric, terms
from grader.inference.model import Factor, Method
from grader.notation.edit import call, free_names, map_children, nodes, number, substitute
from grader.notation.tree import Call, Entry, Name, Node, Reduction

_ONE = number(1)
_TWO = number(2)
_ESTIMATES = (Asked.ESTIMATOR, Asked.ESTIMATE)


@dataclass(frozen=True, slots=True)
class _Key:
    tree: Node
    formula: Node  # in the data alone, as far as it can be
    ask: Ask | None
    estimates: Estimates

    def asks(self, *what: Asked) -> bool:
        return self.ask is not None and self.ask.what in what

    def instead(self, ask: Ask) -> Node:
        return key_tree(ask, self.estimates)

    def factors(self, *families: str) -> Iterator[Factor]:
        model = self.estimates.exercise.model
        for factor in model.likelihood if model else ():
            if factor.distribution and factor.distribution.family.name in families:
                yield factor


_Rule: TypeAlias = Callable[[_Key], Node | None]
_Change: TypeAlias = Callable[[Node], Node | None]


def _rewritten(tree: Node, change: _Change) -> Node:
    return change(tree) or map_children(tree, lambda child: _rewritten(child, change))


def _anywhere(change: _Change) -> _Rule:
    """The rule that makes one change at every place of the formula where it fits."""

    def rule(key: _Key) -> Node | None:
        changed = _rewritten(key.formula, change)
        return None if changed == key.formula else changed

    return rule


def _other_method(right: Method, wrong: Method) -> _Rule:
    def swap(node: Node) -> Node | None:
        fits = isinstance(node, Call) and node.function == right
        return replace(node, function=str(wrong)) if isinstance(node, Call) and fits else None

    def rule(key: _Key) -> Node | None:
        model = key.estimates.exercise.model
        if model is None or wrong not in model.methods:
            return None
        if key.ask is None or key.asks(Asked.ESTIMATE):
            return _rewritten(key.tree, swap)
        if key.ask.method is not right or key.asks(Asked.POSTERIOR_MEAN, Asked.PREDICTIVE):
            return None
        return key.instead(replace(key.ask, method=wrong))

    return rule


def _mode_for_mean(key: _Key) -> Node | None:
    if key.ask is None or not key.asks(Asked.POSTERIOR_MEAN):
        return None
    return key.instead(replace(key.ask, what=Asked.ESTIMATE))


def _other_outcome(key: _Key) -> Node | None:
    formula = key.estimates.closed(key.tree)
    if model_calls(formula):
        return None
    for factor in key.factors("binomial", "bernoulli"):
        seen, family = factor.observed, factor.distribution
        if family and isinstance(seen, Name | Entry) and seen.name in free_names(formula):
            trials = family.arguments[0] if family.family.name == "binomial" else _ONE
            return substitute(formula, {seen.name: call("-", trials, seen)})
    return None


def _is_square(tree: Node) -> bool:
    return isinstance(tree, Call) and tree.function == "^" and tree.arguments[1] == _TWO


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
            return call("/", top, call("-", count, _ONE))
        case Reduction("mean", index) if _sums_squared_errors(node):
            entry = next(n for n in nodes(node) if isinstance(n, Entry) and n.index == index)
            count = call("len", Name(entry.name))
            return call("/", replace(node, function="sum"), call("-", count, _ONE))
    return None


def _one_more(node: Node) -> Node | None:
    match node:
        case Call("/", (top, Call("-", (count, less)))) if less == _ONE and _is_count(count):
            return call("/", top, count) if _sums_squared_errors(top) else None
    return None


def _variance_for_sd(key: _Key) -> Node | None:
    match key.formula:
        case Call("sqrt", (inner,)) if _sums_squared_errors(inner):
            return inner
    return call("^", key.tree, _TWO) if _asks_spread(key, lambda sd: sd) else None


def _sd_for_variance(key: _Key) -> Node | None:
    squares = isinstance(key.formula, Call) and key.formula.function == "/"
    if (squares and _sums_squared_errors(key.formula)) or _asks_spread(key, _squared):
        return call("sqrt", key.tree)
    return None


def _squared(sd: Node) -> Node:
    if isinstance(sd, Call) and sd.function == "sqrt":
        return sd.arguments[0]
    return call("^", sd, _TWO)


def _asks_spread(key: _Key, spread: Callable[[Node], Node]) -> bool:
    if key.ask is not None and key.asks(*_ESTIMATES):
        of = key.ask.of
    elif isinstance(key.tree, Call) and is_estimate(key.tree):
        of = key.tree.arguments
    else:
        return False
    normals = (factor.distribution for factor in key.factors("normal", "lognormal"))
    return any(normal and of == (spread(normal.arguments[1]),) for normal in normals)


def _upside_down(key: _Key) -> Node | None:
    return call("/", _ONE, key.tree) if key.asks(*_ESTIMATES) else None


def _lost_sign(key: _Key) -> Node | None:
    return None if key.asks(Asked.EQUATION) else call("neg", key.tree)


def _term_sign(position: int) -> _Rule:
    def rule(key: _Key) -> Node | None:
        if not (key.ask and is_formula(key.ask)) or key.asks(Asked.ESTIMATOR):
            return None
        parts = terms(key.tree)
        if len(parts) < 2:
            return None
        parts[position] = call("neg", parts[position])
        return call("+", *parts)

    return rule


def _base_ten(key: _Key) -> Node | None:
    if key.asks(Asked.LOG_LIKELIHOOD):
        return call("/", key.tree, call("ln", number(10)))
    return None if key.asks(*SLOPES) else _anywhere(_in_base_ten)(key)


def _in_base_ten(node: Node) -> Node | None:
    fits = isinstance(node, Call) and node.function in ("ln", "log2")
    return replace(node, function="log10") if isinstance(node, Call) and fits else None


def _no_logarithm(key: _Key) -> Node | None:
    if key.ask is not None and key.asks(Asked.LOG_LIKELIHOOD):
        return key.instead(replace(key.ask, what=Asked.LIKELIHOOD))
    match key.formula:
        case Call("ln", (inner,)) if key.ask is None:
            return inner
    return None


def _logarithm(key: _Key) -> Node | None:
    if key.ask is None or not key.asks(Asked.LIKELIHOOD):
        return None
    return key.instead(replace(key.ask, what=Asked.LOG_LIKELIHOOD))


def _no_coefficient(key: _Key) -> Node | None:
    def dropped(node: Node) -> Node | None:
        return _ONE if isinstance(node, Call) and node.function == "binomial" else None

    at_a_point = key.ask is not None and key.ask.at and not key.asks(*SLOPES)
    return _anywhere(dropped)(key) if at_a_point else None


def _renamed(old: str, new: str, reverse: bool = False) -> _Rule:
    def change(node: Node) -> Node | None:
        if not (isinstance(node, Call) and node.function == old and len(node.arguments) == 4):
            return None
        first, second = node.arguments[:2], node.arguments[2:]
        return Call(new, second + first if reverse else first + second)

    return _anywhere(change)


def _without_kv(node: Node) -> Node | None:
    match node:
        case Call("/", (Call("+", (count, k)), Call("+", (total, kv)))) if _spreads(k, kv):
            return call("/", call("+", count, k), total)
        case Call(function, _, keywords) if function == "add_k" or "k" in dict(keywords):
            return replace(node, keywords=(*keywords, ("spread", number(0))))
    return None


def _spreads(k: Node, kv: Node) -> bool:
    """Whether `kv` looks like k times the size of a vocabulary."""
    if (amount := numeric(k)) is not None:
        return numeric(kv) is None or numeric(kv) != amount
    return kv != k and any(base == k for base, _ in factors(kv)[1])


@dataclass(frozen=True, slots=True)
class _Usual:
    id: str
    title: str
    message: str
    rule: _Rule
    # A slip that can be made anywhere is no reason to redraw: a key of 0 has no sign to lose.
    guarded: bool = True
    up_to: str | None = None


_SIGN = ("lost_sign", "a lost sign", "A sign has gone astray. Check each minus sign.")
_USUAL = (
    _Usual(
        "mle_for_map",
        "MLE for MAP",
        "This leaves out the prior, as maximum likelihood does. MAP needs it.",
        _other_method(Method.MAP, Method.MLE),
    ),
    _Usual(
        "map_for_mle",
        "MAP for MLE",
        "This uses the prior, as MAP does. Maximum likelihood uses only the data.",
        _other_method(Method.MLE, Method.MAP),
        guarded=False,
    ),
    _Usual(
        "mode_for_mean",
        "the posterior's mode for its mean",
        "This is the mode of the posterior, the MAP estimate, and not its mean.",
        _mode_for_mean,
    ),
    _Usual(
        "tails_for_heads",
        "the two outcomes swapped",
        "The two outcomes are mixed up, like tails for heads. Check which one is counted.",
        _other_outcome,
    ),
    _Usual(
        "n_minus_1",
        "N − 1 for N",
        "This divides by N − 1, as the unbiased sample variance does. That is not what is asked.",
        _anywhere(_one_fewer),
    ),
    _Usual(
        "n_for_n_minus_1",
        "N for N − 1",
        "This divides by N, as maximum likelihood does. That is not what is asked.",
        _anywhere(_one_more),
    ),
    _Usual(
        "variance_for_sd",
        "variance for standard deviation",
        "This is a variance, and a standard deviation is asked for.",
        _variance_for_sd,
    ),
    _Usual(
        "sd_for_variance",
        "standard deviation for variance",
        "This is a standard deviation, and a variance is asked for.",
        _sd_for_variance,
    ),
    _Usual(
        "likelihood_for_log",
        "likelihood for log-likelihood",
        "The logarithm has not been taken: this is the likelihood itself.",
        _no_logarithm,
        up_to="factor",
    ),
    _Usual(
        "log_for_likelihood",
        "log-likelihood for likelihood",
        "This is a log-likelihood, and the likelihood itself is asked for.",
        _logarithm,
        up_to="constant",
    ),
    _Usual(
        "base_10",
        "base-10 logarithm",
        "This uses logarithms to base 10. Check which base is asked for.",
        _base_ten,
        guarded=False,
    ),
    _Usual(
        "no_coefficient",
        "binomial coefficient left out",
        "This is the probability of one particular sequence. A count can come about in many.",
        _no_coefficient,
        guarded=False,
    ),
    _Usual(
        "joint_for_conditional",
        "joint for conditional",
        "This is a joint probability, and a conditional one is asked for.",
        _renamed("conditional", "joint"),
    ),
    _Usual(
        "condition_reversed",
        "the condition reversed",
        "The condition is reversed: this is the probability the other way round.",
        _renamed("conditional", "conditional", reverse=True),
    ),
    _Usual(
        "conditional_for_joint",
        "conditional for joint",
        "This is a conditional probability, and a joint one is asked for.",
        _renamed("joint", "conditional"),
    ),
    _Usual(
        "smoothing_without_kv",
        "smoothing without kV",
        "The smoothing is in the count but not in the total, so the estimates would not add to 1.",
        _anywhere(_without_kv),
    ),
    _Usual(
        "upside_down",
        "a fraction upside down",
        "A fraction is upside down. Check the step in which you solve for the parameter.",
        _upside_down,
        guarded=False,
    ),
    _Usual(*_SIGN, _lost_sign, guarded=False),
    _Usual(*_SIGN, _term_sign(-1), guarded=False),
    _Usual(*_SIGN, _term_sign(0), guarded=False),
)


def usual_mistakes(tree: Node, ask: Ask | None, estimates: Estimates) -> Iterator[Mistake]:
    """Those that apply to this key, the more telling first."""
    formula = estimates.closed(tree)
    if ask is None:
        formula = inlined(formula, estimates.exercise, (), counting=True)
    key = _Key(tree, formula, ask, estimates)
    for usual in _USUAL:
        try:
            wrong = usual.rule(key)
        except ExerciseError:
            # The wrong method may have no closed form, so there is no such formula to type.
            continue
        if wrong is not None and wrong != tree:
            yield Mistake(
                usual.id,
                usual.title,
                usual.message,
                wrong,
                guarded=usual.guarded,
                up_to=usual.up_to,
            )
