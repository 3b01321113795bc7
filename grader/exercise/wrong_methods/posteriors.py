"""Other summaries of the posterior, and the prior used where it should not be, or left out."""

from grader.exercise.asks.base import Rule
from grader.exercise.asks.mistakes import map_for_mle
from grader.exercise.compile.estimates import Estimates
from grader.exercise.spec.exercise import Concern
from grader.exercise.spec.model_calls import model_call, setting
from grader.exercise.wrong_methods.base import WrongMethod, in_calls
from grader.notation.tree import Call, Node


def _summary(right: str, wrong: str) -> Rule:
    def change(call: Call, estimates: Estimates) -> Node | None:
        given = setting(call, "given")
        if call.function != right:
            return None
        # An integral over several parameters costs too much to take for a mistake's sake.
        if wrong == "posterior_mean" and len(estimates.model(given).parameters) > 1:
            return None
        return model_call(wrong, *call.arguments, given=given)

    return in_calls(change)


METHODS = (
    WrongMethod(
        "map_for_mle",
        "MAP for MLE",
        map_for_mle,
        "by using the prior, as MAP does. Maximum likelihood uses only the data.",
        Concern.MINOR,
    ),
    WrongMethod(
        "mean_for_mode",
        "the posterior's mean for its mode",
        _summary("map", "posterior_mean"),
        "from the mean of the posterior. The MAP estimate is its mode.",
    ),
    WrongMethod(
        "mle_for_mean",
        "MLE for the posterior mean",
        _summary("posterior_mean", "mle"),
        "by leaving out the prior, as maximum likelihood does. The posterior needs it.",
    ),
)
