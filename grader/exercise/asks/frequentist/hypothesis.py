"""The asks `likelihood_ratio` and `p_value`, under a hypothesis that fixes some parameters."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Self

from grader.document.passage import Passage, joined, listed, maths
from grader.errors import ExerciseError
from grader.exercise.asks.base import RightAnswer, Rule, UsualMistake
from grader.exercise.asks.function import FunctionAsk
from grader.exercise.asks.mistakes import LOST_SIGN, WHOLE_IN_BASE_TEN
from grader.exercise.asks.options import Option
from grader.exercise.asks.passages import filled, operand, point_text
from grader.exercise.asks.prompts import settings_text
from grader.exercise.compile.caching import remembered
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.quantity import Compute, Dataset, ModelCall, Quantity, from_float
from grader.exercise.spec.exercise import Settings
from grader.exercise.spec.fields import Field
from grader.exercise.spec.model_calls import estimates_of, model_call
from grader.inference.frequentist.comparison import (
    free_parameters,
    highest_log_likelihood,
    require_inside,
    require_nested,
)
from grader.inference.frequentist.regularity import require_regular
from grader.inference.model.model import Data, Method, Model, NoEstimate
from grader.inference.optimise.objective import value_at
from grader.inference.symbolic.algebra import ONE, TWO, ZERO, depends
from grader.notation.edit import call, substitute
from grader.notation.figures import rational, to_float
from grader.notation.tree import Call, Name, Node, Table
from grader.notation.values import Real, Value

# Two maxima that are found in floats can differ by this much when they are the same.
_NOISE = 1e-9


class _Hypothesis(Option):
    @property
    def schema(self) -> Mapping[str, object]:
        values = {"$ref": "#/$defs/value"}
        return {
            "type": "object",
            "description": self.description,
            "minProperties": 1,
            "additionalProperties": values,
        }

    def read(self, field: Field) -> Node:
        return Table(field.with_names(field.parameters).settings(self.name, field.parameters))

    def check(self, value: Node, model: Model) -> None:
        if not isinstance(value, Table):
            fix = f'Write it like hypothesis={{"{model.names[0]}": 0}}.'
            raise ExerciseError("A hypothesis gives values to parameters.", fix)
        require_nested(model, dict(value.rows))


HYPOTHESIS = _Hypothesis("hypothesis", "Give the parameters that it fixes, as in '{b: 0}'.")


def at_maximum(model: Model, given: Settings, fixed: Settings = ()) -> Node:
    """The log-likelihood at the estimates, as a part that asks for it would have it."""
    free = [name for name in model.names if name not in dict(fixed)]
    return _log_likelihood_at(estimates_of(free, (*given, *fixed)), model, given, fixed)


def _log_likelihood_at(at: dict[str, Node], model: Model, given: Settings, fixed: Settings) -> Node:
    at = at | {name: substitute(tree, at) for name, tree in fixed}
    point = tuple((name, at[name]) for name in model.names)
    return model_call("log_likelihood", method=Method.MLE, given=given, at=point)


@remembered
def _fits(dataset: Dataset, given: Settings, fixed: Settings) -> tuple[Real, Real, Data]:
    """The highest log-likelihood, the highest under the hypothesis, and where that is."""
    estimates = dataset.estimates
    model = estimates.model(given)
    names, point = tuple(dict(fixed)), dict[str, Value]()
    known = {n: FunctionAsk.value(t, dataset) for n, t in fixed if not depends(t, model.names)}
    require_inside(model, names, {**model.values(dataset.data), **known}, strictly=False)
    if len(fixed) < len(model.names):
        restricted = dataset.fit_by(Method.MLE, (*given, *fixed))
        if not restricted.maxima:
            raise NoEstimate(f"Under the hypothesis: {restricted.problem}")
        point |= restricted.maxima[0]
    point |= {name: Quantity.of(tree, estimates)(dataset, point) for name, tree in fixed}
    require_inside(model, names, {**model.values(dataset.data), **point}, strictly=False)
    top = highest_log_likelihood(dataset.fit_by(Method.MLE, given))
    return top, value_at(dataset.objective(model, Method.MLE), point, log=True), point


class _TestAsk(FunctionAsk):
    options = ("method", "given")
    methods = (Method.MLE,)
    declared = (HYPOTHESIS,)

    @property
    def fixed(self) -> Settings:
        table = self.option(HYPOTHESIS)
        return table.rows if isinstance(table, Table) else ()

    @property
    def ratio(self) -> "LikelihoodRatioAsk":
        return LikelihoodRatioAsk(method=self.method, given=self.given, chosen=self.chosen)

    def hypothesis_text(self, model: Model) -> str:
        return "the hypothesis that " + listed(
            [
                maths(call("=", Name(name), tree))
                if depends(tree, model.names)
                else settings_text(((name, tree),), model)
                for name, tree in self.fixed
            ]
        )


def _not_refitted(key: RightAnswer) -> Node | None:
    """The statistic with the other parameters left at their unrestricted estimates."""
    ask = key.ask_as(LikelihoodRatioAsk)
    model = key.model
    if len(ask.fixed) == len(model.names):
        return None
    below = _log_likelihood_at(estimates_of(model.names, ask.given), model, ask.given, ask.fixed)
    return call("*", TWO, call("-", at_maximum(model, ask.given), below))


class LikelihoodRatioAsk(_TestAsk):
    name = "likelihood_ratio"
    hints = (
        "Maximise the log-likelihood twice: freely, and with the hypothesis imposed.",
        "Parameters that the hypothesis leaves free must be estimated again under it.",
    )
    mistakes = (
        UsualMistake(
            "not_doubled",
            "the difference not doubled",
            "The difference of the log-likelihoods has still to be doubled.",
            lambda key: call("/", key.tree, TWO),
            guarded=True,
        ),
        UsualMistake(
            "not_refitted",
            "the other parameters not estimated again",
            "Under the hypothesis, the other parameters must be estimated afresh.",
            _not_refitted,
        ),
        UsualMistake(
            "ratio_for_statistic",
            "the ratio for the statistic",
            "This is the ratio of the likelihoods. Twice its logarithm is asked for.",
            lambda key: call("exp", call("/", call("neg", key.tree), TWO)),
        ),
        WHOLE_IN_BASE_TEN,
        LOST_SIGN,
    )

    def label(self, model: Model) -> str:
        return r"2(\hat\ell - \ell_0)"

    def bounds(self, model: Model) -> tuple[float | None, float | None]:
        return 0, None

    def instruction(self, model: Model) -> str:
        return f"Work out the likelihood-ratio statistic for {self.hypothesis_text(model)}."

    def conventions(self, model: Model) -> Iterable[str]:
        yield (
            r"It is $2(\hat\ell - \ell_0)$, where $\hat\ell$ is the highest log-likelihood and"
            r" $\ell_0$ is the highest under the hypothesis."
        )

    def equivalents(self, estimates: Estimates) -> Iterator[Node]:
        model = estimates.model(self.given)
        top = at_maximum(model, self.given)
        yield call("*", TWO, call("-", top, at_maximum(model, self.given, self.fixed)))
        if len(self.fixed) < len(model.names):
            both = (*self.given, *self.fixed)
            yield call("*", TWO, call("-", top, at_maximum(estimates.model(both), both)))

    def compute(self, call: ModelCall) -> Compute:
        call.estimates.derivation(Method.MLE, self.given)
        if len(self.fixed) < len(call.model.names):
            call.estimates.derivation(Method.MLE, (*self.given, *self.fixed))

        def value(dataset: Dataset, values: Data) -> Value:
            top, below, _ = _fits(dataset, self.given, self.fixed)
            if not math.isfinite(to_float(below)):
                raise NoEstimate("These data are impossible under the hypothesis.", "Change it.")
            statistic = to_float(2 * (rational(top) - rational(below)))
            return from_float(statistic) if statistic > _NOISE else 0

        return value

    def working(self, dataset: Dataset) -> Passage:
        top, below, point = _fits(dataset, self.given, self.fixed)
        difference = call("*", TWO, call("-", operand(top), operand(below)))
        is_simple = point.keys() <= dict(self.fixed).keys()
        lead = "The hypothesis sets" if is_simple else "Under the hypothesis it is highest at"
        return joined(
            [
                filled(r"At the estimate, the log-likelihood is $\hat\ell \approx ◊$.", top),
                point_text(lead, point, point),
                filled(r"There the log-likelihood is $\ell_0 \approx ◊$.", below),
                filled(
                    r"$$2(\hat\ell - \ell_0) = ◊ \approx ◊$$",
                    difference,
                    self.value(self.call(), dataset),
                ),
            ]
        )


def _tail(statistic: Node, freedom: Node) -> Node:
    return Call("pchisq", (statistic, freedom), (("lower.tail", ZERO),))


def _wrong_tail(wrong: Callable[[Node, Node], tuple[Node, Node]]) -> Rule:
    """`wrong` takes the statistic and its degrees of freedom, and gives those that were used."""

    def rule(key: RightAnswer) -> Node | None:
        ask = key.ask_as(PValueAsk)
        return _tail(*wrong(ask.ratio.call(), ask.freedom(key.model)))

    return rule


class PValueAsk(_TestAsk):
    name = "p_value"
    hints = (
        "Start from the likelihood-ratio statistic.",
        r"Count what the hypothesis fixes, and take the upper tail of that $\chi^2$.",
    )
    mistakes = (
        UsualMistake(
            "wrong_tail",
            "the lower tail for the upper",
            "This is the chance of a smaller statistic. Large ones count against the hypothesis.",
            lambda key: call("-", ONE, key.tree),
            guarded=True,
        ),
        UsualMistake(
            "one_tail_for_two",
            "one tail for two",
            "This is half of the p-value. The upper tail of χ² covers departures on both sides.",
            lambda key: call("/", key.tree, TWO),
            guarded=True,
        ),
        UsualMistake(
            "tail_doubled",
            "the tail doubled",
            "This is twice the p-value. The upper tail of χ² already covers both sides.",
            lambda key: call("*", key.tree, TWO),
            guarded=True,
        ),
        UsualMistake(
            "not_doubled",
            "the difference not doubled",
            "The difference of the log-likelihoods must be doubled before it is compared with χ².",
            _wrong_tail(lambda statistic, freedom: (call("/", statistic, TWO), freedom)),
        ),
        UsualMistake(
            "wrong_freedom",
            "a degree of freedom too many",
            "The degrees of freedom are wrong. Count only what the hypothesis fixes.",
            _wrong_tail(lambda statistic, freedom: (statistic, call("+", freedom, ONE))),
        ),
    )

    def label(self, model: Model) -> str:
        return r"p\text{-value}"

    def completed(self, model: Model) -> Self:
        require_regular(model, "A χ² p-value")
        return super().completed(model)

    def bounds(self, model: Model) -> tuple[float | None, float | None]:
        return 0, 1

    def freedom(self, model: Model) -> Node:
        return free_parameters(model, tuple(dict(self.fixed)))

    def instruction(self, model: Model) -> str:
        return (
            f"Work out the p-value of the likelihood-ratio test of {self.hypothesis_text(model)}."
        )

    def conventions(self, model: Model) -> Iterable[str]:
        yield r"Use the $\chi^2$ approximation."

    def definition(self, estimates: Estimates) -> Node:
        return _tail(self.ratio.call(), self.freedom(estimates.model(self.given)))

    def compute(self, call: ModelCall) -> Compute:
        tail, names = super().compute(call), tuple(dict(self.fixed))

        def value(dataset: Dataset, values: Data) -> Value:
            point = _fits(dataset, self.given, self.fixed)[2]
            at = {**call.model.values(dataset.data), **point}
            require_inside(call.model, names, at, strictly=True)
            return tail(dataset, values)

        return value

    def working(self, dataset: Dataset) -> Passage:
        trees = (self.freedom(dataset.estimates.model(self.given)), self.ratio.call(), self.call())
        freedom, statistic, p = (self.value(tree, dataset) for tree in trees)
        asked = (part.task.ask for part in dataset.estimates.exercise.parts)
        lead = (
            "Under the hypothesis the statistic is roughly $\\chi^2$, with a degree of freedom"
            " for each number that the hypothesis fixes."
        )
        last = filled(rf"{lead} $$p = P(\chi^2_{{◊}} > ◊) \approx ◊$$", freedom, statistic, p)
        return last if self.ratio in asked else joined([self.ratio.working(dataset), last])
