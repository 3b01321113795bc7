"""The asks `bias`, `variance` and `mse`, of an estimator by a method or of the author's own."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Self

from grader.document.passage import Passage, maths
from grader.errors import ExerciseError
from grader.exercise.asks.base import RightAnswer, Rule, UsualMistake
from grader.exercise.asks.frequentist.parametric import RATE_FOR_SCALE, ParametricAsk
from grader.exercise.asks.mistakes import LOST_SIGN, SD_FOR_VARIANCE
from grader.exercise.asks.options import Option
from grader.exercise.asks.passages import filled
from grader.exercise.asks.prompts import BIAS, METHOD_WORDS, with_capitals
from grader.exercise.compile.caching import remembered
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.quantity import from_float
from grader.exercise.compile.samples import Samples
from grader.exercise.compile.symbols import inlined
from grader.exercise.spec.model_calls import model_call, model_calls
from grader.inference.expectation.formulas import Formulas
from grader.inference.frequentist.comparison import sample_size
from grader.inference.frequentist.risk import derive_risk, infinite, risk_at
from grader.inference.model.model import Data, Method, Model
from grader.inference.symbolic.algebra import TWO, ZERO, multiply
from grader.notation.edit import call, free_names, replace_nodes, substitute
from grader.notation.print.text import plain
from grader.notation.tree import Name, Node
from grader.notation.values import Value

_CLASS_SIZE = 100

ESTIMATOR = Option("estimator", "An estimator of your own, as a formula in the data: '2*mean(x)'.")


class _RiskAsk(ParametricAsk):
    declared = (ESTIMATOR,)
    maximises = False
    stage = "variance"  # how far the derivation must go
    methods = (Method.MLE, Method.MAP, Method.MOMENTS)

    @property
    def own(self) -> Node | None:
        return dict(self.chosen).get(ESTIMATOR.name)

    def completed(self, model: Model) -> Self:
        if self.own and self.method is not Method.MLE:
            raise ExerciseError("'estimator' and 'method' each name an estimator.", "Keep one.")
        return super().completed(model)

    def estimator_text(self, model: Model) -> str:
        if self.own:
            return f"{_shown(self.own, model)} as an estimator of {self.of_text}"
        return f"the {METHOD_WORDS[self.method]} estimator of {self.of_text}"

    @property
    def shown(self) -> tuple[Node, ...]:
        return (*self.of, *filter(None, [self.own]))

    def estimator(self, estimates: Estimates) -> Node:
        return _estimator(estimates, replace(self, at=()))

    def formulas(self, estimates: Estimates) -> Formulas:
        about = self.estimator(estimates), self.target(estimates)
        return estimates.formulas(derive_risk, self.given, *about)

    def formula(self, estimates: Estimates) -> Node | None:
        return self.formulas(estimates).trees.get(self.name)

    def conditions(self, estimates: Estimates) -> tuple[Node, ...]:
        return self.formulas(estimates).listed(f"where {self.stage}")

    def key(self, estimates: Estimates) -> Node:
        finite = self.formulas(estimates).trees.get("finite")
        if finite and (finite == ZERO or self.stage == "variance") and not self.at:
            raise infinite(self.name, finite != ZERO)
        return super().key(estimates)

    def numerically(self, estimates: Estimates, values: Data) -> Value:
        about = self.estimator(estimates), self.target(estimates)
        keys = _distinct_keys(estimates, self)
        return from_float(risk_at(estimates.sampling(self.given), self.name, *about, values, keys))

    def other(self, ask: type["_RiskAsk"]) -> "_RiskAsk":
        return ask(method=self.method, of=self.of, given=self.given, at=self.at, chosen=self.chosen)

    def _is_derived_earlier(self, estimates: Estimates) -> bool:
        written = (part.task.ask for part in estimates.exercise.parts)
        asks = [x.completed(estimates.model(x.given)) for x in written if isinstance(x, _RiskAsk)]
        if self not in asks or self.formula(estimates) is None:
            return False
        return any(
            ask.stage in (self.stage, "variance")
            and ask.other(BiasAsk) == replace(self.other(BiasAsk), at=ask.at)
            for ask in asks[: asks.index(self)]
        )

    def formula_working(self, estimates: Estimates) -> Iterator[Passage]:
        yield filled("Write the estimator as $T = ◊$.", self.estimator(estimates))
        if self._is_derived_earlier(estimates):
            yield Passage("Its expectations were found in an earlier part.")
            return
        yield from self.facts(estimates, self.stage)
        if mean := self.formulas(estimates).trees.get("mean"):
            yield filled(r"$$\operatorname{E}[T] = ◊$$", mean)
        if self.stage == "variance" and (square := self.formulas(estimates).trees.get("square")):
            yield filled(r"$$\operatorname{E}[T^2] = ◊$$", square)


@remembered
def _estimator(estimates: Estimates, ask: _RiskAsk) -> Node:
    """As a formula in the observations and in numbers that are not random."""
    model, exercise = estimates.model(ask.given), estimates.exercise
    written = ask.own or model_call(str(ask.method), ask.of[0], given=ask.given)
    if model_calls(formula := estimates.closed(written)):
        cause = f"The {ask.name} of an estimator needs its formula, and {plain(written)} has none."
        fix = "Ask for 'cramer_rao' or 'standard_error', its large-sample value."
        raise ExerciseError(cause, fix)
    kept = model.known_names(Method.MLE) | estimates.sampling(ask.given).observed
    formula = inlined(formula, exercise, kept)
    # What the data block makes from the observations, or makes them from, is random too.
    random = set(estimates.sampling(ask.given).observed)
    for entry in exercise.data.entries:
        random |= {entry.name} if random & set(entry.needs) else set()
    if strays := sorted(free_names(formula) & random - kept):
        cause = f"'{strays[0]}' is made from the observations in a way that cannot be averaged."
        raise ExerciseError(cause, "Write the estimator with sum, mean, max and min of them.")
    return _with_sizes(formula, model)


@remembered
def _distinct_keys(estimates: Estimates, ask: _RiskAsk) -> int:
    """About how many different values a class needs, which share the time for simulation."""
    samples, model, seen = Samples(estimates), estimates.model(ask.given), set()
    datasets = [*samples.first, *samples.further]
    at = ask.at if ask.at != ask.in_parameters else ()
    for dataset in datasets:
        with suppress(ExerciseError):
            point = {name: ask.value(x, dataset) for name, x in replace(ask, at=at).point(model)}
            seen.add(ask.simulation_case(estimates, {**dataset.values, **point}))
    return _CLASS_SIZE if len(seen) > max(1, len(datasets) // 2) else max(1, len(seen))


def _with_sizes(tree: Node, model: Model) -> Node:
    sizes: dict[Node, Node] = {call("len", Name(x)): size for x, size in model.lengths.items()}
    return replace_nodes(tree, sizes.get)


def _shown(estimator: Node, model: Model) -> str:
    return maths(with_capitals(_with_sizes(estimator, model)))


def _from_parts(combine: Callable[[Node, Node], Node]) -> Rule:
    """A wrong way to put the bias and the variance together."""

    def rule(key: RightAnswer) -> Node | None:
        assert isinstance(key.ask, _RiskAsk)
        other = key.ask.other
        bias, variance = (other(ask).key(key.estimates) for ask in (BiasAsk, VarianceAsk))
        is_unbiased = other(BiasAsk).formula(key.estimates) == ZERO
        return None if is_unbiased else combine(bias, variance)

    return rule


def _mean_for_bias(key: RightAnswer) -> Node | None:
    assert key.ask is not None
    return call("+", key.tree, substitute(key.ask.of[0], dict(key.ask.at)))


class BiasAsk(_RiskAsk):
    name = stage = "bias"
    hints = (
        "Write the estimator as a formula in the observations, and find its expectation.",
        "Expectation passes through sums. For a maximum or a reciprocal, find a density first.",
    )
    mistakes = (
        UsualMistake(
            "mean_for_bias",
            "the expectation for the bias",
            "This is the estimator's expectation. The true value has still to be subtracted.",
            _mean_for_bias,
        ),
        replace(
            LOST_SIGN, message="The sign is wrong: subtract the true value from the expectation."
        ),
    )

    @property
    def is_never_negative(self) -> bool:
        return False

    def subject(self, model: Model) -> str:
        return f"the bias of {self.estimator_text(model)}"

    def conventions(self, model: Model) -> Iterable[str]:
        yield BIAS

    def left_side(self) -> str:
        return r"\text{bias}"


def _of_one_observation(key: RightAnswer) -> Node | None:
    size = sample_size(key.estimates.model())
    return multiply(size, key.tree) if free_names(size) & free_names(key.formula) else None


_ONE_FOR_SAMPLE = UsualMistake(
    "one_for_sample",
    "one observation for the sample",
    "This is too large by the number of observations. Averaging over a sample reduces a variance.",
    _of_one_observation,
    guarded=True,
)


class VarianceAsk(_RiskAsk):
    name = "variance"
    hints = (
        "Write the estimator as a formula in the observations.",
        r"Variances of independent terms add, and a constant factor comes out squared."
        r" Failing that, use $\operatorname{E}[T^2] - \operatorname{E}[T]^2$.",
    )
    mistakes = (
        _ONE_FOR_SAMPLE,
        UsualMistake(
            "mse_for_variance",
            "mean squared error for variance",
            "This is the mean squared error. A variance is measured from the estimator's own mean.",
            _from_parts(lambda bias, variance: call("+", variance, call("^", bias, TWO))),
        ),
        SD_FOR_VARIANCE,
        RATE_FOR_SCALE,
    )

    def label(self, model: Model) -> str:
        return r"\text{variance}"

    def completed(self, model: Model) -> Self:
        # The variance of a formula is the same whatever it estimates.
        of = self.of or tuple(map(Name, model.names[:1] if self.own else ()))
        return super(VarianceAsk, replace(self, of=of)).completed(model)

    def subject(self, model: Model) -> str:
        return (
            f"the variance of {_shown(self.own, model) if self.own else self.estimator_text(model)}"
        )

    def left_side(self) -> str:
        return r"\operatorname{Var}(T) = \operatorname{E}[T^2] - \operatorname{E}[T]^2"


class MseAsk(_RiskAsk):
    name = "mse"
    hints = (
        "Find the estimator's bias and its variance.",
        "The mean squared error is the variance plus the square of the bias.",
    )
    mistakes = (
        UsualMistake(
            "variance_for_mse",
            "variance for mean squared error",
            "This is the variance. The estimator is biased, and that adds to its error.",
            _from_parts(lambda bias, variance: variance),
        ),
        UsualMistake(
            "bias_not_squared",
            "the bias not squared",
            "The bias must be squared before it is added to the variance.",
            _from_parts(lambda bias, variance: call("+", variance, bias)),
        ),
        _ONE_FOR_SAMPLE,
        RATE_FOR_SCALE,
    )

    def label(self, model: Model) -> str:
        return r"\text{MSE}"

    def subject(self, model: Model) -> str:
        return f"the mean squared error of {self.estimator_text(model)}"

    def left_side(self) -> str:
        return r"\text{MSE} = \text{variance} + \text{bias}^2"

    def equivalents(self, estimates: Estimates) -> Iterator[Node]:
        bias, variance = (self.other(ask).call(*self.of) for ask in (BiasAsk, VarianceAsk))
        yield call("+", variance, call("^", bias, TWO))

    def formula_working(self, estimates: Estimates) -> Iterator[Passage]:
        yield from super().formula_working(estimates)
        trees = self.formulas(estimates).trees
        if "mse" in trees:
            source = r"$$\text{bias} = ◊, \qquad \text{variance} = ◊$$"
            yield filled(source, trees["bias"], trees["variance"])
