"""The ask `predictive`: the chance of new data, averaged over the posterior."""

from contextlib import suppress
from dataclasses import replace
from typing import Self

from grader.document.passage import Passage
from grader.errors import ExerciseError
from grader.exercise.asks.bayes.base import Summary, SummaryAsk
from grader.exercise.asks.bayes.mistakes import PLUGGED_IN, WRONG_POSTERIOR
from grader.exercise.asks.bayes.working import predictive_working
from grader.exercise.asks.mistakes import LOST_SIGN
from grader.exercise.asks.prompts import settings_text
from grader.exercise.compile.caching import remembered
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.quantity import Dataset, ModelCall
from grader.exercise.data.formulas import Values
from grader.exercise.spec.exercise import Settings
from grader.exercise.spec.fields import Field
from grader.inference.bayes.posterior import Posterior
from grader.inference.bayes.prediction import lines_for, new_data, require_possible
from grader.inference.expectation.observation import NoExpectation, Observation
from grader.inference.families.categorical import CHOICE
from grader.inference.families.factor import Factor
from grader.inference.model.model import Method, Model
from grader.notation.edit import free_names
from grader.notation.print.text import plain
from grader.notation.tree import Call, Items, Name, Node, Table
from grader.notation.values import Value


class PredictiveAsk(SummaryAsk):
    """Its `of` is the next observation, or a table of new data."""

    name = "predictive"
    options = ("of", "given", "at")
    hints = ("Find the posterior, and average the chance of the next observation over it.",)
    mistakes = (*PLUGGED_IN, *WRONG_POSTERIOR, LOST_SIGN)

    def with_options(self, field: Field, model: Model) -> Self:
        return replace(self, of=(_read_outcome(field, model),))

    @classmethod
    def _read_of(cls, call: Call, model: Model) -> tuple[Node, ...]:
        if len(call.arguments) != 1 or "at" in dict(call.keywords):
            fix = 'Write predictive(3), or predictive({"D": 2, "N": 3}).'
            raise ExerciseError("predictive(…) takes the next observation, or new data.", fix)
        return call.arguments

    def subject(self, model: Model) -> Node:
        new = self.of[0]
        lines = lines_for(model, frozenset(dict(new.rows))) if isinstance(new, Table) else None
        used = free_names(Items(tuple(f.density for f in lines or model.likelihood)))
        return Items(tuple(Name(name) for name in model.names if name in used))

    def instruction(self, model: Model) -> str:
        is_counted = any(
            f.observed in f.whole or (f.whole and f.distribution and f.distribution.family.factor)
            for f in model.likelihood
        )
        chance = "probability" if is_counted else "density"
        if isinstance(new := self.of[0], Table):
            outcome = f"new data with {settings_text(new.rows, model)}"
        else:
            outcome = f"the next observation being ⟦{plain(new)}⟧"
        lead = "Averaging over the posterior for your data"
        return f"{lead}, work out the predictive {chance} of {outcome}."

    def summary(self, call: ModelCall) -> Summary:
        outcome = call.compiled(call.of)
        typed = _typed_observations(call.estimates, self.given)

        def chance(posterior: Posterior, dataset: Dataset, values: Values) -> Value:
            new = new_data(call.model, outcome(dataset, values))
            for observation in (o for o in typed if o.name in new):
                require_possible(observation, new[observation.name], dataset.values)
            return posterior.predictive(new)

        return chance

    def working(self, dataset: Dataset) -> Passage:
        return predictive_working(self.posterior(dataset), self.value(self.of[0], dataset))


@remembered
def _typed_observations(estimates: Estimates, given: Settings) -> tuple[Observation, ...]:
    """With the ranges over which their densities add up to 1. A family states its own."""
    if any(f.observed is None and f.index for f in estimates.model(given).likelihood):
        with suppress(NoExpectation):
            return tuple(o for o in estimates.sampling(given).observations if not o.distribution)
    return ()


def _is_one_count(factor: Factor) -> bool:
    """A sequence of labels is summed up by counts too, but it has a next label."""
    is_sequence = factor.distribution is not None and factor.distribution.family is CHOICE
    return factor.index is None and factor.observed is not None and not is_sequence


def _read_outcome(field: Field, model: Model) -> Node:
    if ("of" in field) == ("at" in field):
        fix = "Give either the next observation, as 'of: 1', or new data, as 'at: {D: 2, N: 3}'."
        raise field.error("What is to be predicted must be said in one way.", fix)
    if "of" in field:
        if any(map(_is_one_count, model.likelihood)):
            cause = "The data are one count, so there is no one next observation."
            raise field["of"].error(cause, "Describe the new data, as in 'at: {D: 1, N: 1}'.")
        return field["of"].formula()
    return Table(field.settings("at", model.data_names(Method.MLE)))
