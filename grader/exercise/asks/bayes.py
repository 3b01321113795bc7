"""The asks about the whole posterior: `posterior`, `posterior_mean` and `predictive`."""

from dataclasses import replace
from typing import Self

from grader.exercise.asks.base import NumberAsk, UsualMistake
from grader.exercise.asks.estimator import EstimateAsk
from grader.exercise.asks.likelihood import LATER_MISTAKES, LikelihoodAsk
from grader.exercise.asks.mistakes import (
    BASE_TEN,
    LOST_SIGN,
    MISCOUNTED,
    WRONG_METHOD,
    WRONG_PROBABILITY,
)
from grader.exercise.asks.prompts import settings_text
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.quantity import Compute, ModelCall, model_function
from grader.exercise.spec.fields import Field
from grader.exercise.spec.model_calls import model_call
from grader.inference.bayes.posterior import posterior_mean, predictive
from grader.inference.model.model import Method, Model
from grader.notation.print.text import plain
from grader.notation.tree import Node, Table

_NUMBER_MISTAKES = (*MISCOUNTED, BASE_TEN, *WRONG_PROBABILITY, LOST_SIGN)
_MODE_FOR_MEAN = UsualMistake(
    "mode_for_mean",
    "the posterior's mode for its mean",
    "This is the mode of the posterior, the MAP estimate, and not its mean.",
    lambda key: key.ask.changed_to(EstimateAsk).key(key.estimates) if key.ask else None,
)


class PosteriorAsk(LikelihoodAsk):
    name = "posterior"
    options = ("of", "given")
    default_method = Method.MAP
    is_likelihood = False
    hints = ("By Bayes' rule, the posterior is proportional to likelihood times prior.",)
    mistakes = (*WRONG_METHOD, *MISCOUNTED, BASE_TEN, *LATER_MISTAKES)

    def noun(self, model: Model) -> str:
        return "posterior density"


class PosteriorMeanAsk(NumberAsk):
    name = "posterior_mean"
    options = ("of", "given")
    default_method = Method.MAP
    hints = ("Multiply the likelihood by the prior. Is the result a distribution that you know?",)
    mistakes = (_MODE_FOR_MEAN, *_NUMBER_MISTAKES)

    def instruction(self, model: Model) -> str:
        return f"Work out the posterior mean of {self.of_text} for your data."

    def number(self, of: Node, estimates: Estimates) -> Node:
        return model_call(self.name, of, given=self.given)


@model_function(PosteriorMeanAsk.name, public=True)
def _posterior_mean(call: ModelCall) -> Compute:
    return lambda dataset, _: posterior_mean(call.objective(dataset), call.of)


class PredictiveAsk(NumberAsk):
    """Its `of` is the next observation, or a table of new data."""

    name = "predictive"
    options = ("of", "given", "at")
    default_method = Method.MAP
    hints = ("Find the posterior, and average the chance of the next observation over it.",)
    mistakes = _NUMBER_MISTAKES

    def with_options(self, field: Field, model: Model) -> Self:
        return replace(self, of=(_read_outcome(field, model),))

    def instruction(self, model: Model) -> str:
        chance = (
            "probability" if any(f.observed in f.whole for f in model.likelihood) else "density"
        )
        if isinstance(new := self.of[0], Table):
            outcome = f"new data with {settings_text(new.rows, model)}"
        else:
            outcome = f"the next observation being ⟦{plain(new)}⟧"
        lead = "Averaging over the posterior for your data"
        return f"{lead}, work out the predictive {chance} of {outcome}."

    def number(self, of: Node, estimates: Estimates) -> Node:
        return model_call(self.name, of, given=self.given)


@model_function(PredictiveAsk.name)
def _predictive(call: ModelCall) -> Compute:
    outcome = call.compiled(call.of)
    return lambda dataset, values: predictive(call.objective(dataset), outcome(dataset, values))


ASKS = (PosteriorAsk, PosteriorMeanAsk, PredictiveAsk)


def _read_outcome(field: Field, model: Model) -> Node:
    if ("of" in field) == ("at" in field):
        fix = "Give either the next observation, as 'of: 1', or new data, as 'at: {D: 2, N: 3}'."
        raise field.error("What is to be predicted must be said in one way.", fix)
    if "of" in field:
        if any(factor.index is None and factor.observed for factor in model.likelihood):
            cause = "The data are one count, so there is no one next observation."
            raise field["of"].error(cause, "Describe the new data, as in 'at: {D: 1, N: 1}'.")
        return field["of"].formula()
    return Table(field.settings("at", model.data_names(Method.MLE)))
