"""The asks `aic` and `bic`."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from grader.document.passage import Passage
from grader.errors import ExerciseError
from grader.exercise.asks.base import RightAnswer, Rule, UsualMistake
from grader.exercise.asks.frequentist.hypothesis import at_maximum
from grader.exercise.asks.function import FunctionAsk
from grader.exercise.asks.mistakes import BASE_TEN
from grader.exercise.asks.passages import filled, operand
from grader.exercise.asks.rules import instead
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.quantity import Compute, Dataset, ModelCall, model_function
from grader.exercise.spec.model_calls import model_call
from grader.inference.frequentist.comparison import (
    free_parameters,
    highest_log_likelihood,
    sample_size,
)
from grader.inference.model.formulas import log_likelihood
from grader.inference.model.model import Method, Model
from grader.inference.symbolic.algebra import TWO, ZERO, add, depends, terms
from grader.notation.edit import call, numeric, replace_nodes
from grader.notation.tree import Call, Node

_HIGHEST = "highest_log_likelihood"


@model_function(_HIGHEST)
def _highest(call: ModelCall) -> Compute:
    derivation = call.estimates.derivation(Method.MLE, call.given)
    return lambda dataset, _: highest_log_likelihood(dataset.fit(call.model, derivation))


def _from_ask(wrong: Callable[["_CriterionAsk", Model], Node | None]) -> Rule:
    def rule(key: RightAnswer) -> Node | None:
        assert isinstance(key.ask, _CriterionAsk)
        return wrong(key.ask, key.model)

    return rule


def _without_constants(ask: "_CriterionAsk", model: Model) -> Node | None:
    parts = terms(log_likelihood(model, Method.MLE))
    constant = add(*(term for term in parts if not depends(term, model.names)))
    return None if constant == ZERO else call("+", ask.call(), call("*", TWO, constant))


_MISTAKES = (
    UsualMistake(
        "parameter_not_counted",
        "a parameter not counted",
        "One parameter has not been counted. Every one that is estimated counts, a spread too.",
        _from_ask(lambda ask, model: call("-", ask.call(), ask.penalty(model))),
    ),
    UsualMistake(
        "constants_dropped",
        "the constants dropped",
        "This leaves out the log-likelihood's constant terms, and they are to be kept.",
        _from_ask(_without_constants),
    ),
    UsualMistake(
        "not_doubled",
        "the log-likelihood not doubled",
        "The log-likelihood must be doubled.",
        _from_ask(lambda ask, _: call("+", ask.call(), ask.highest)),
    ),
    UsualMistake(
        "lost_sign",
        "a lost sign",
        "Twice the log-likelihood is subtracted, so that a better fit gives a lower value.",
        _from_ask(lambda ask, model: ask.made_of(call("neg", ask.highest), model)),
    ),
)


class _CriterionAsk(FunctionAsk):
    options = ("method", "given")
    methods = (Method.MLE,)
    hints = (
        "Put the estimates into the log-likelihood, with all its constants.",
        "Count the parameters that were estimated, and add the penalty for each.",
    )

    @abstractmethod
    def penalty(self, model: Model) -> Node:
        """For each free parameter."""

    @property
    def highest(self) -> Node:
        return model_call(_HIGHEST, method=Method.MLE, given=self.given)

    def made_of(self, highest: Node, model: Model) -> Node:
        penalties = call("*", free_parameters(model, model.names), self.penalty(model))
        return call("-", penalties, call("*", TWO, highest))

    def instruction(self, model: Model) -> str:
        return f"Work out the model's {self.name.upper()} for your data."

    def definition(self, estimates: Estimates) -> Node:
        return self.made_of(self.highest, estimates.model(self.given))

    def equivalents(self, estimates: Estimates) -> Iterator[Node]:
        model = estimates.model(self.given)
        yield self.made_of(at_maximum(model, self.given), model)
        other = self.changed_to(BicAsk if isinstance(self, AicAsk) else AicAsk)
        with suppress(ExerciseError):
            assert isinstance(other, _CriterionAsk)
            gap = call("-", self.made_of(ZERO, model), other.made_of(ZERO, model))
            yield call("+", other.call(), gap)

    def working(self, dataset: Dataset) -> Passage:
        model = dataset.estimates.model(self.given)
        trees = (self.highest, free_parameters(model, model.names), self.call())
        top, count, value = (self.value(tree, dataset) for tree in trees)
        penalty = replace_nodes(self.penalty(model), lambda node: self._numeral(node, dataset))
        sums = call("-", call("*", operand(count), penalty), call("*", TWO, operand(top)))
        return filled(
            r"At the estimate the log-likelihood is $\hat\ell \approx ◊$, and $k = ◊$."
            rf" $$\text{{{self.name.upper()}}} = ◊ \approx ◊$$",
            top,
            count,
            sums,
            value,
        )

    def _numeral(self, node: Node, dataset: Dataset) -> Node | None:
        is_logarithm = isinstance(node, Call) and node.function == "ln"
        return None if is_logarithm else operand(self.value(node, dataset))


class AicAsk(_CriterionAsk):
    name = "aic"
    mistakes = (
        *_MISTAKES,
        UsualMistake(
            "bic_for_aic",
            "BIC for AIC",
            "This has BIC's penalty, which grows with the sample. AIC's does not.",
            instead(lambda ask: ask.changed_to(BicAsk)),
        ),
    )

    def label(self, model: Model) -> str:
        return r"\text{AIC}"

    def penalty(self, model: Model) -> Node:
        return TWO

    def conventions(self, model: Model) -> Iterable[str]:
        yield r"It is $2k - 2\hat\ell$ for $k$ free parameters, with every constant kept in $\ell$."


class BicAsk(_CriterionAsk):
    name = "bic"
    mistakes = (
        *_MISTAKES,
        UsualMistake(
            "aic_for_bic",
            "AIC for BIC",
            "This has AIC's penalty. BIC's grows with the number of observations.",
            instead(lambda ask: ask.changed_to(AicAsk)),
        ),
        BASE_TEN,
    )

    def label(self, model: Model) -> str:
        return r"\text{BIC}"

    def penalty(self, model: Model) -> Node:
        return call("ln", sample_size(model))

    def conventions(self, model: Model) -> Iterable[str]:
        is_counted = all(factor.size is None for factor in model.likelihood)
        units = "trials" if is_counted and numeric(sample_size(model)) is None else "observations"
        yield (
            rf"It is $k \ln n - 2\hat\ell$ for $k$ free parameters and $n$ {units}, with every"
            r" constant kept in $\ell$."
        )
