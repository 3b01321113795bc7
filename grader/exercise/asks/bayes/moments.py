"""The asks `posterior_mean` and `posterior_variance`."""

from grader.document.passage import Passage, joined
from grader.exercise.asks.base import RightAnswer, UsualMistake
from grader.exercise.asks.bayes.base import Summary, SummaryAsk, posterior_of
from grader.exercise.asks.bayes.mistakes import WRONG_POSTERIOR
from grader.exercise.asks.bayes.working import mean_working, variance_working
from grader.exercise.asks.estimator import EstimateAsk
from grader.exercise.asks.mistakes import LOST_SIGN, SD_FOR_VARIANCE
from grader.exercise.compile.quantity import Compute, Dataset, ModelCall, model_function
from grader.exercise.spec.model_calls import model_call
from grader.inference.model.model import Model
from grader.inference.symbolic.algebra import TWO
from grader.notation.edit import call
from grader.notation.tree import Node

_FIND_POSTERIOR = "Is the posterior a distribution that you know?"


def _mode(key: RightAnswer) -> Node | None:
    """One real parameter's is read off the integration's nodes, far quicker than a search."""
    if key.ask is None:
        return None
    first, *others = key.model.parameters
    if others or first.integer or first.length or len(key.ask.of) > 1:
        return key.ask.changed_to(EstimateAsk).key(key.estimates)
    return model_call("posterior_mode", *key.ask.of, given=key.ask.given)


@model_function("posterior_mode")
def _posterior_mode(call: ModelCall) -> Compute:
    return lambda dataset, _: posterior_of(dataset, call.model).mode(call.of)


_MODE_FOR_MEAN = UsualMistake(
    "mode_for_mean",
    "the posterior's mode for its mean",
    "This is the mode of the posterior, the MAP estimate, and not its mean.",
    _mode,
    guarded=True,
)


def _second_moment(key: RightAnswer) -> Node | None:
    if key.ask is None or len(key.ask.of) > 1:
        return None
    mean = model_call(PosteriorMeanAsk.name, *key.ask.of, given=key.ask.given)
    return call("+", key.tree, call("^", mean, TWO))


class PosteriorMeanAsk(SummaryAsk):
    name = "posterior_mean"
    hints = (_FIND_POSTERIOR,)
    mistakes = (_MODE_FOR_MEAN, *WRONG_POSTERIOR, LOST_SIGN)

    def label(self, model: Model) -> str:
        return self.labelled(r"\operatorname{E}[", r" \mid \text{data}]")

    def instruction(self, model: Model) -> str:
        return f"Work out the posterior mean of {self.of_text} for your data."

    def summary(self, call: ModelCall) -> Summary:
        return lambda posterior, *_: posterior.mean(call.of)

    def working(self, dataset: Dataset) -> Passage:
        return joined(mean_working(self.posterior(dataset), of) for of in self.of)


class PosteriorVarianceAsk(SummaryAsk):
    name = "posterior_variance"
    hints = (_FIND_POSTERIOR, "A variance is the mean of the square, less the square of the mean.")
    mistakes = (
        SD_FOR_VARIANCE,
        UsualMistake(
            "second_moment",
            "the mean of the square for the variance",
            "This is the mean of the square. The square of the mean must be taken from it.",
            _second_moment,
        ),
        *WRONG_POSTERIOR,
    )

    def label(self, model: Model) -> str:
        return self.labelled(r"\operatorname{Var}(", r" \mid \text{data})")

    def instruction(self, model: Model) -> str:
        return f"Work out the posterior variance of {self.of_text} for your data."

    def summary(self, call: ModelCall) -> Summary:
        return lambda posterior, *_: posterior.variance(call.of)

    def working(self, dataset: Dataset) -> Passage:
        return joined(variance_working(self.posterior(dataset), of) for of in self.of)
