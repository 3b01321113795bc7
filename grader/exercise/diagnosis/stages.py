"""Slips in the model, the logarithm or the calculus, carried to the stage that is asked for."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from grader.errors import GraderError
from grader.exercise.asks.base import Ask
from grader.exercise.asks.derivative import DerivativeAsk
from grader.exercise.asks.likelihood import LikelihoodAsk, LogLikelihoodAsk
from grader.exercise.compile.estimates import Estimates
from grader.exercise.diagnosis.base import RARE, Slip
from grader.exercise.diagnosis.pieces import called, spliced
from grader.exercise.diagnosis.rules import SlipContext
from grader.exercise.diagnosis.slips import LARGEST, slips_in
from grader.exercise.wrong_methods.models import rewritten
from grader.inference.families.factor import Factor
from grader.inference.model.formulas import joint_density, likelihood, log_likelihood
from grader.inference.model.model import Method, Model
from grader.inference.symbolic.algebra import (
    ONE,
    TWO,
    depends,
    distribute,
    factors,
    is_log,
    multiply,
    negate,
    plain_product,
    plain_sum,
    split,
    subtract,
    terms,
)
from grader.notation.edit import call, free_names, node_count, nodes, replace_nodes, substitute
from grader.notation.tree import Call, Items, Name, Node, Number, Reduction

_ONE_PARAMETER = {
    "exponential": "exponential",
    "poisson": "Poisson",
    "geometric": "geometric",
    "bernoulli": "Bernoulli",
}
_WITH_RATE = ("exponential", "gamma", "weibull", "laplace")
_HELD = "parameter held fixed"  # a name that no symbol can have
_MOST_CARRIED = 60


class StageSlips:
    """The slips that come before an ask's own stage."""

    def __init__(self, ask: Ask, estimates: Estimates, context: SlipContext) -> None:
        self.ask, self.estimates, self.context = ask, estimates, context
        self.model = estimates.model(ask.given)
        self.stage = len(ask.transitions or ())
        log = log_likelihood(self.model, ask.method)
        self.log = log if ask.at else _varying(log, self.model)

    @classmethod
    def of(cls, ask: Ask | None, estimates: Estimates, context: SlipContext) -> "StageSlips | None":
        if ask is None or ask.transitions is None or ask.method is Method.MOMENTS:
            return None
        found = cls(ask, estimates, context)
        return found if node_count(found.log) <= LARGEST else None

    @property
    def is_slope(self) -> bool:
        """Whether the slips are slopes: for the derivative, or for what sets it to zero."""
        return self.stage >= len(DerivativeAsk.transitions)

    def carried(self, log: Node) -> Node:
        if not self.stage:
            return negate(call("exp", log)) if self.ask.negative else call("exp", log)
        start = replace(self.ask.changed_to(LogLikelihoodAsk), negative=False)
        return self.ask.carried(log, start, self.model)

    @cached_property
    def right(self) -> Node:
        return self.carried(self.log)

    def _carry(self, slips: Iterator[Slip]) -> Iterator[Slip]:
        for slip in slips:
            with suppress(GraderError):
                yield replace(slip, tree=self.carried(slip.tree), piece=None)

    def of_method(self) -> Iterator[Slip]:
        """A wrong model, rule of calculus or logarithm. These explain more than algebra does."""
        yield from self._carry(self._models())
        if self.is_slope and not self.model.lengths.keys() & set(self.ask.unknowns(self.model)):
            (unknown, *_) = self.ask.unknowns(self.model)
            for slip in self._carry(_calculus(self.log, unknown)):
                yield replace(slip, tree=substitute(slip.tree, {_HELD: Name(unknown)}))
        if self.stage:
            yield from self._carry(_logarithms(self.log))

    def of_algebra(self) -> Iterator[Slip]:
        """Slips of algebra in the stages before this one."""
        if self.stage > len(DerivativeAsk.transitions):
            yield from _placed(slips_in(self.right, self.context), "in the derivative")
        if self.is_slope:
            usual = [x for x in slips_in(self.log, self.context) if not x.is_rare][:_MOST_CARRIED]
            yield from self._carry(_placed(usual, "in the log-likelihood"))
        elif not self.stage:
            yield from slips_in(_collected(self.log), self.context)
        elif self.stage == len(LogLikelihoodAsk.transitions):
            for slip in slips_in(self._term_by_term(), self.context):
                yield replace(slip, tree=self.carried(slip.tree))
            before = slips_in(likelihood(self.model, self.ask.method), self.context)
            logged = (replace(x, tree=call("ln", x.tree)) for x in before)
            yield from self._carry(_placed(logged, "in the likelihood"))

    def _term_by_term(self) -> Node:
        """The log-likelihood before it is simplified, as in Σ(y·ln p + (1 − y)·ln(1 − p))."""
        first, *others = self.model.factors(self.ask.method)
        powers = [x for x in factors(first.density)[1] if depends(Items(x), self.model.names)]
        if others or not first.index or not powers:
            return self.log
        logs = [multiply(exponent, call("ln", base)) for base, exponent in powers]
        return Reduction("sum", first.index, plain_sum(logs))

    def other_stages(self) -> Iterator[Slip]:
        """A right formula for something else. None of these leads on to an estimator."""
        if not self.is_slope:
            return
        yield Slip("not_differentiated", "the log-likelihood is not differentiated", self.log)
        plain_likelihood = self.ask.changed_to(LikelihoodAsk).key(self.estimates)
        others = [
            ("no_logarithm", "the likelihood is differentiated, not its logarithm", x)
            for x in (plain_likelihood, _collected(self.log))
        ]
        others += [("twice", "the log-likelihood is differentiated twice", self.right)]
        yield from self._carry(Slip(*each) for each in others)
        for parameter in self.model.parameters:
            name = parameter.name
            for of in () if parameter.length else (Name(name), call("^", Name(name), TWO)):
                with suppress(GraderError):
                    ask = replace(self.ask.changed_to(DerivativeAsk), of=(of,), at=())
                    what = f"«{name}»" if isinstance(of, Name) else f"the square of «{name}»"
                    how = f"you differentiate with respect to {what}"
                    yield Slip("other_variable", how, ask.key(self.estimates))

    def _log_of(self, *lines: Factor) -> Node:
        return log_likelihood(replace(self.model, likelihood=lines), Method.MLE)

    def _models(self) -> Iterator[Slip]:
        model, lines = self.model, self.model.factors(self.ask.method)
        if any(factor.index for factor in lines):
            how = "one observation is used for the whole sample"
            yield Slip("one_for_sample", how, _for_one(self.log, model))
        yield from _parameterisations(self.log, model)
        for factor in lines if len(lines) > 1 else ():
            rest = self._log_of(*(x for x in lines if x is not factor))
            if factor in model.prior:
                yield Slip("prior_left_out", "the prior, or part of it, is left out", rest)
                yield from self._priors(factor, rest)
            elif len(model.likelihood) == 1:
                yield Slip("data_left_out", "only the prior is used, and not the data", rest)
            else:
                what = called(factor.observed) if factor.observed else "some of the data"
                yield Slip("data_left_out", f"what {what} contributes is left out", rest)
        first, *others = lines
        if first.index and not others:
            added = Reduction("sum", first.index, first.density)
            how = "the observations' probabilities are added, and not multiplied"
            yield Slip("sum_for_product", how, call("ln", added))
        law = first.distribution
        if law and first.index and law.family.name in _ONE_PARAMETER:
            for family, title in _ONE_PARAMETER.items():
                if family != law.family.name:
                    with suppress(GraderError):
                        other = rewritten(first, Call(family, law.arguments), model)
                        how = f"the data are taken to be {title}, which they are not"
                        yield Slip("other_family", how, self._log_of(other, *others), RARE)

    def _priors(self, prior: Factor, rest: Node) -> Iterator[Slip]:
        log, density = self._log_of(prior), joint_density(prior)
        how = "the prior is added with no logarithm taken of it"
        yield Slip("prior_not_logged", how, call("+", rest, density))
        how = "the logarithms of the likelihood and the prior are multiplied, and not added"
        yield Slip("product_for_sum", how, call("*", _varying(rest, self.model), log), RARE)
        how = "the prior's logarithm is subtracted, and not added"
        yield Slip("prior_subtracted", how, call("-", rest, log))
        how = "the prior is added to the likelihood, and not multiplied by it"
        yield Slip("prior_added", how, call("ln", call("+", call("exp", rest), density)), RARE)
        for size in sorted(self.context.sizes):
            how = "the prior is counted once for each observation"
            yield Slip("prior_repeated", how, call("+", rest, call("*", Name(size), log)))


def _placed(slips: Iterable[Slip], where: str) -> Iterator[Slip]:
    return (replace(slip, how=f"{where}, {slip.how}", piece=None) for slip in slips)


def _varying(log: Node, model: Model) -> Node:
    return plain_sum([x for x in terms(log) if depends(x, model.names)] or [log])


def _for_one(log: Node, model: Model) -> Node:
    sizes = {factor.size for factor in model.likelihood}

    def single(node: Node) -> Node | None:
        if isinstance(node, Reduction) and node.function == "sum":
            return node.body
        return ONE if isinstance(node, Name) and node in sizes else None

    return replace_nodes(log, single)


def _parameterisations(log: Node, model: Model) -> Iterator[Slip]:
    laws = [factor.distribution for factor in model.likelihood if factor.distribution]
    spreads = [law.arguments[1] for law in laws if law.family.name in ("normal", "lognormal")]
    written = [x.written for x in model.likelihood if isinstance(x.written, Call)]
    rates = free_names(Items(tuple(x for x in written if x.function in _WITH_RATE)))
    for parameter in (p for p in model.parameters if not p.length):
        name, symbol = parameter.name, Name(parameter.name)
        others: list[tuple[str, str, Node]] = []
        if symbol in spreads:
            how = f"«{name}» is taken for the variance, and not the standard deviation"
            others = [("variance_for_sd", how, call("sqrt", symbol))]
        elif call("sqrt", symbol) in spreads:
            how = f"«{name}» is taken for the standard deviation, and not the variance"
            others = [("sd_for_variance", how, call("^", symbol, TWO))]
        elif parameter.max == ONE:
            how = f"«{name}» and 1 − «{name}» change places"
            others = [("tails_for_heads", how, call("-", ONE, symbol))]
        elif parameter.max is None and name in rates:
            how = f"«{name}» is taken for its reciprocal, as a rate for a mean or the reverse"
            others = [("other_parameterisation", how, call("/", ONE, symbol))]
        yield from (Slip(slip, how, substitute(log, {name: new})) for slip, how, new in others)


def _weighted_log(term: Node) -> tuple[Node, Node] | None:
    """The w and u of a term w·ln(u)."""
    log, weight = split(term, is_log)
    return (weight, log.arguments[0]) if isinstance(log, Call) and is_log(log) else None


def _collected(log: Node) -> Node:
    """The likelihood with its product worked out, as in λ^N·exp(−λΣt)."""
    pairs = [(term, _weighted_log(term)) for term in terms(log)]
    powers: list[Node] = [call("^", pair[1], pair[0]) for _, pair in pairs if pair]
    if rest := [term for term, pair in pairs if not pair]:
        powers.append(call("exp", plain_sum(rest)))
    return plain_product(powers)


def _logarithms(log: Node) -> Iterator[Slip]:
    """Slips in taking the logarithm of a product of powers."""
    parts = terms(log)
    pairs = [_weighted_log(term) for term in parts]
    if len(parts) > 1:
        how = "the logarithm of a product is taken as the product of the logarithms"
        yield Slip("product_for_sum", how, plain_product(parts), RARE)
    changes: dict[str, Callable[[Node, Node], Node]] = {
        "an exponent is left on its logarithm, and not brought down in front": (
            lambda weight, inner: call("^", call("ln", inner), weight)
        ),
        "an exponent is made a factor inside the logarithm, and not in front of it": (
            lambda weight, inner: call("ln", multiply(weight, inner))
        ),
    }
    for how, change in changes.items():
        new = [change(*pair) if pair else term for term, pair in zip(parts, pairs, strict=True)]
        if new != parts:
            yield Slip("log_of_power", how, plain_sum(new), RARE)
    if any(pairs) and not all(pairs):
        kept = [term for term, pair in zip(parts, pairs, strict=True) if pair]
        rest = plain_sum([term for term in parts if term not in kept])
        how = "the exponential is left as it was, though its logarithm is due"
        yield Slip("no_logarithm", how, plain_sum([*kept, call("exp", rest)]), RARE)


def _calculus(log: Node, unknown: str) -> Iterator[Slip]:
    """For each wrong rule of differentiation, a function whose true slope is what it gives."""
    symbol, increment = Name(unknown), call("-", Name(unknown), Name(_HELD))

    def held(tree: Node) -> Node:
        return substitute(tree, {unknown: Name(_HELD)})

    def changed(old: Node, new: Node) -> Node:
        return replace_nodes(log, {old: new}.get)

    outer = [
        node
        for node in dict.fromkeys(nodes(log))
        if isinstance(node, Call)
        and node.function in ("ln", "exp", "^")
        and depends(node.arguments[0], [unknown])
    ]
    for node in (node for node in outer if node.arguments[0] != symbol):
        inner, *rest = node.arguments
        how = "the chain rule's sign is lost: the inside of a bracket has a derivative too"
        mirrored = subtract(distribute(TWO, held(inner)), inner)
        yield Slip("chain_rule_sign", how, changed(node, call(node.function, mirrored, *rest)))
        how = "the chain rule's factor, the derivative of the inside of a bracket, is left out"
        for sign in "+-":
            plain_slope = call(node.function, call(sign, held(inner), increment), *rest)
            yield Slip("chain_rule_factor", how, changed(node, plain_slope))
    logs = [node for node in outer if is_log(node)]
    rules: dict[str, Callable[[Node], Node]] = {
        "u": lambda inner: call("/", call("^", inner, TWO), TWO),
        "1": lambda inner: inner,
        "−1/u": lambda inner: negate(call("ln", inner)),
    }
    for slope, rule in rules.items():
        how = f"the derivative of ln(u) is taken to be {slope}"
        for chosen in [logs, *([x] for x in logs if len(logs) > 1)] if logs else ():
            integrals: dict[Node, Node] = {x: rule(x.arguments[0]) for x in chosen}
            wrong = replace_nodes(log, integrals.get)
            yield Slip("slope_of_log", how, wrong, slope != "u")
    parts = terms(log)
    for position, term in enumerate(parts if len(parts) > 1 else ()):
        as_it_was = plain_sum(spliced(parts, position, call("*", held(term), increment)))
        if unknown in free_names(term):
            yield Slip("not_differentiated", "one term is not differentiated", as_it_was)
        elif not isinstance(term, Number):
            how = f"a term that is free of «{unknown}» is kept, though its derivative is 0"
            yield Slip("constant_kept", how, as_it_was)
