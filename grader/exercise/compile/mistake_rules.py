"""Rules that turn a right answer into what a usual slip makes of it, or None where it cannot."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

from grader.exercise.compile.asks.targets import SLOPES, is_formula, key_tree
from grader.exercise.compile.estimates import Estimates
from grader.exercise.spec.exercise import Ask, Asked
from grader.exercise.spec.quantities import is_estimate, model_calls
from grader.inference.model.model import Factor, Method
from grader.inference.symbolic.algebra import factors, terms
from grader.notation.edit import call, free_names, map_children, nodes, number, numeric, substitute
from grader.notation.tree import Call, Entry, Name, Node, Reduction

_ONE = number(1)
_TWO = number(2)
_ESTIMATES = (Asked.ESTIMATOR, Asked.ESTIMATE)


@dataclass(frozen=True, slots=True)
class RightAnswer:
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


Rule: TypeAlias = Callable[[RightAnswer], Node | None]
_Change: TypeAlias = Callable[[Node], Node | None]


def _rewritten(tree: Node, change: _Change) -> Node:
    return change(tree) or map_children(tree, lambda child: _rewritten(child, change))


def anywhere(change: _Change) -> Rule:
    """The rule that makes one change at every place of the formula where it fits."""

    def rule(key: RightAnswer) -> Node | None:
        changed = _rewritten(key.formula, change)
        return None if changed == key.formula else changed

    return rule


def other_method(right: Method, wrong: Method) -> Rule:
    def swap(node: Node) -> Node | None:
        fits = isinstance(node, Call) and node.function == right
        return replace(node, function=str(wrong)) if isinstance(node, Call) and fits else None

    def rule(key: RightAnswer) -> Node | None:
        model = key.estimates.exercise.model
        if model is None or wrong not in model.methods:
            return None
        # Nobody uses a prior that the sheet never puts to use, and deriving with it can be slow.
        if wrong is Method.MAP and not _asks_map(key):
            return None
        if key.ask is None or key.asks(Asked.ESTIMATE):
            return _rewritten(key.tree, swap)
        if key.ask.method is not right or key.asks(Asked.POSTERIOR_MEAN, Asked.PREDICTIVE):
            return None
        return key.instead(replace(key.ask, method=wrong))

    return rule


def _asks_map(key: RightAnswer) -> bool:
    asks = (part.task for part in key.estimates.exercise.parts if isinstance(part.task, Ask))
    given = key.ask.given if key.ask else ()
    return any((ask.method, ask.given) == (Method.MAP, given) for ask in asks)


def mode_for_mean(key: RightAnswer) -> Node | None:
    if key.ask is None or not key.asks(Asked.POSTERIOR_MEAN):
        return None
    return key.instead(replace(key.ask, what=Asked.ESTIMATE))


def other_outcome(key: RightAnswer) -> Node | None:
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


def one_fewer(node: Node) -> Node | None:
    match node:
        case Call("/", (top, count)) if _is_count(count) and _sums_squared_errors(top):
            return call("/", top, call("-", count, _ONE))
        case Reduction("mean", index) if _sums_squared_errors(node):
            entry = next(n for n in nodes(node) if isinstance(n, Entry) and n.index == index)
            count = call("len", Name(entry.name))
            return call("/", replace(node, function="sum"), call("-", count, _ONE))
    return None


def one_more(node: Node) -> Node | None:
    match node:
        case Call("/", (top, Call("-", (count, less)))) if less == _ONE and _is_count(count):
            return call("/", top, count) if _sums_squared_errors(top) else None
    return None


def variance_for_sd(key: RightAnswer) -> Node | None:
    match key.formula:
        case Call("sqrt", (inner,)) if _sums_squared_errors(inner):
            return inner
    return call("^", key.tree, _TWO) if _asks_spread(key, lambda sd: sd) else None


def sd_for_variance(key: RightAnswer) -> Node | None:
    squares = isinstance(key.formula, Call) and key.formula.function == "/"
    if (squares and _sums_squared_errors(key.formula)) or _asks_spread(key, _squared):
        return call("sqrt", key.tree)
    return None


def _squared(sd: Node) -> Node:
    if isinstance(sd, Call) and sd.function == "sqrt":
        return sd.arguments[0]
    return call("^", sd, _TWO)


def _asks_spread(key: RightAnswer, spread: Callable[[Node], Node]) -> bool:
    if key.ask is not None and key.asks(*_ESTIMATES):
        of = key.ask.of
    elif isinstance(key.tree, Call) and is_estimate(key.tree):
        of = key.tree.arguments
    else:
        return False
    normals = (factor.distribution for factor in key.factors("normal", "lognormal"))
    return any(normal and of == (spread(normal.arguments[1]),) for normal in normals)


def upside_down(key: RightAnswer) -> Node | None:
    return call("/", _ONE, key.tree) if key.asks(*_ESTIMATES) else None


def lost_sign(key: RightAnswer) -> Node | None:
    return None if key.asks(Asked.EQUATION) else call("neg", key.tree)


def term_sign(position: int) -> Rule:
    def rule(key: RightAnswer) -> Node | None:
        if not (key.ask and is_formula(key.ask)) or key.asks(Asked.ESTIMATOR):
            return None
        parts = terms(key.tree)
        if len(parts) < 2:
            return None
        parts[position] = call("neg", parts[position])
        return call("+", *parts)

    return rule


def base_ten(key: RightAnswer) -> Node | None:
    if key.asks(Asked.LOG_LIKELIHOOD):
        return call("/", key.tree, call("ln", number(10)))
    return None if key.asks(*SLOPES) else anywhere(_in_base_ten)(key)


def _in_base_ten(node: Node) -> Node | None:
    fits = isinstance(node, Call) and node.function in ("ln", "log2")
    return replace(node, function="log10") if isinstance(node, Call) and fits else None


def no_logarithm(key: RightAnswer) -> Node | None:
    if key.ask is not None and key.asks(Asked.LOG_LIKELIHOOD):
        return key.instead(replace(key.ask, what=Asked.LIKELIHOOD))
    match key.formula:
        case Call("ln", (inner,)) if key.ask is None:
            return inner
    return None


def logarithm(key: RightAnswer) -> Node | None:
    if key.ask is None or not key.asks(Asked.LIKELIHOOD):
        return None
    return key.instead(replace(key.ask, what=Asked.LOG_LIKELIHOOD))


def no_coefficient(key: RightAnswer) -> Node | None:
    def dropped(node: Node) -> Node | None:
        return _ONE if isinstance(node, Call) and node.function == "binomial" else None

    at_a_point = key.ask is not None and key.ask.at and not key.asks(*SLOPES)
    return anywhere(dropped)(key) if at_a_point else None


def renamed(old: str, new: str, reverse: bool = False) -> Rule:
    def change(node: Node) -> Node | None:
        if not (isinstance(node, Call) and node.function == old and len(node.arguments) == 4):
            return None
        first, second = node.arguments[:2], node.arguments[2:]
        return Call(new, second + first if reverse else first + second)

    return anywhere(change)


def without_kv(node: Node) -> Node | None:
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
