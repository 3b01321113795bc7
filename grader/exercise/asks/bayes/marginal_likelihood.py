"""The ask `marginal_likelihood`: the likelihood, averaged over the prior."""

from collections.abc import Iterable

from grader.document.passage import Passage
from grader.exercise.asks.base import RightAnswer, UsualMistake
from grader.exercise.asks.bayes.base import Summary, SummaryAsk, posterior_of
from grader.exercise.asks.bayes.working import marginal_working
from grader.exercise.compile.quantity import Compute, Dataset, ModelCall, model_function
from grader.exercise.spec.model_calls import estimates_of, model_call
from grader.inference.families.factor import Factor
from grader.inference.model.model import Method, Model
from grader.inference.symbolic.algebra import ONE, depends, split
from grader.notation.edit import call, nodes, uses_index
from grader.notation.tree import Call, Node, Reduction

_COUNTING = ("binomial", "factorial")


def _constant(factor: Factor, model: Model) -> Node:
    return split(factor.density, lambda node: depends(node, model.names))[1]


def _maximum(key: RightAnswer) -> Node | None:
    """Only where the sheet has the student find it, since deriving it can be slow."""
    if key.ask is None or not any(ask.method is Method.MLE for ask in key.asked):
        return None
    at = tuple(estimates_of(key.model.names, key.ask.given).items())
    return model_call("likelihood", method=Method.MLE, given=key.ask.given, at=at)


def _without_counting(key: RightAnswer) -> Node | None:
    """The key without the binomial coefficients and factorials, which hold no parameter."""
    if key.ask is None:
        return None
    model, wrong = key.model, key.tree
    for factor in model.likelihood:
        constant = _constant(factor, model)
        if any(isinstance(n, Call) and n.function in _COUNTING for n in nodes(constant)):
            indexed = factor.index is not None and uses_index(constant, factor.index)
            whole = Reduction("prod", str(factor.index), constant) if indexed else constant
            wrong = call("/", wrong, whole)
    return wrong


def _prior_as_typed(key: RightAnswer) -> Node | None:
    return call("*", key.tree, model_call("prior_area", given=key.ask.given if key.ask else ()))


@model_function("prior_area")
def _prior_area(call: ModelCall) -> Compute:
    return lambda dataset, _: posterior_of(dataset, call.model).prior_area()


class MarginalLikelihoodAsk(SummaryAsk):
    name = "marginal_likelihood"
    options = ("given",)
    hints = (
        "Average the likelihood over the prior.",
        "By Bayes' rule it is also likelihood times prior over posterior, at any one point.",
    )
    mistakes = (
        UsualMistake(
            "constants_dropped",
            "the likelihood's constants dropped",
            "A factorial or a binomial coefficient is missing. Here every constant counts.",
            _without_counting,
        ),
        UsualMistake(
            "prior_not_normalised",
            "the prior not normalised",
            "The prior must first be scaled so that its area is 1.",
            _prior_as_typed,
        ),
        UsualMistake(
            "maximum_for_average",
            "the likelihood's maximum for its average",
            "This is the likelihood at its maximum, and not its average over the prior.",
            _maximum,
        ),
        UsualMistake(
            "log_for_likelihood",
            "the logarithm for the number itself",
            "This is the logarithm of what is asked for.",
            lambda key: call("ln", key.tree),
        ),
    )

    def label(self, model: Model) -> str:
        return r"p(\text{data})"

    def bounds(self, model: Model) -> tuple[float | None, float | None]:
        return 0, None

    def instruction(self, model: Model) -> str:
        return "Work out the marginal likelihood of your data."

    def conventions(self, model: Model) -> Iterable[str]:
        if any(_constant(factor, model) != ONE for factor in model.likelihood):
            yield "Keep every constant of the likelihood."
        if any(not factor.written for factor in model.prior):
            yield "Scale the prior to an area of 1."

    def summary(self, call: ModelCall) -> Summary:
        return lambda posterior, *_: posterior.marginal_likelihood()

    def compute(self, call: ModelCall) -> Compute:
        self.require(call, lambda posterior: posterior.prior_area())
        return super().compute(call)

    def working(self, dataset: Dataset) -> Passage:
        return marginal_working(self.posterior(dataset))
