"""The asks for the posterior itself: `posterior`, its density, and `posterior_distribution`."""

from dataclasses import dataclass, replace
from typing import Self

from grader.document.display import show
from grader.document.passage import Passage
from grader.exercise.asks.base import Ask
from grader.exercise.asks.bayes.base import Summary, SummaryAsk
from grader.exercise.asks.bayes.mistakes import NOT_NORMALISED, WRONG_POSTERIOR
from grader.exercise.asks.bayes.own_posterior import carried_into
from grader.exercise.asks.bayes.working import law_working
from grader.exercise.asks.likelihood import LikelihoodAsk
from grader.exercise.asks.mistakes import MODEL_MISTAKES
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.quantity import Compute, Dataset, ModelCall
from grader.exercise.spec.fields import Field
from grader.exercise.spec.model_calls import MODEL_FUNCTIONS
from grader.inference.bayes.posterior import Posterior
from grader.inference.model.model import Method, Model, NoEstimate
from grader.inference.model.statement import density_letter
from grader.notation.edit import free_names
from grader.notation.print.text import plain
from grader.notation.tree import Items, Name, Node
from grader.notation.values import Value

_BAYES_RULE = "By Bayes' rule, the posterior is proportional to likelihood times prior."


def _with_listed_prior(model: Model) -> set[str]:
    """The parameters whose prior lists their values."""
    return {f.observed.name for f in model.prior if f.options and isinstance(f.observed, Name)}


def _is_discrete(of: Node, model: Model) -> bool:
    return free_names(of) & set(model.names) <= _with_listed_prior(model) | model.whole_names


class PosteriorAsk(LikelihoodAsk):
    name = "posterior"
    options = ("of", "given")
    default_method = Method.MAP
    is_likelihood = False
    hints = (_BAYES_RULE,)
    mistakes = MODEL_MISTAKES

    def label(self, model: Model) -> str:
        return rf"{density_letter(model)}({self.arguments(model)} \mid \text{{data}})"

    @classmethod
    def read(cls, field: Field, model: Model) -> Ask:
        """A prior on a few values has no formula that a student could type."""
        ask = super().read(field, model)
        if _with_listed_prior(model) - dict(ask.given).keys():
            return PosteriorDistributionAsk.read(field, model)
        return ask

    def noun(self, model: Model) -> str:
        return "posterior density"


@dataclass(frozen=True, kw_only=True)
class PosteriorDistributionAsk(SummaryAsk):
    """A family and its parameters; or a table, for a parameter with a few values."""

    name = "posterior_distribution"
    one_at_a_time = True
    mistakes = (*NOT_NORMALISED, *WRONG_POSTERIOR)

    is_table: bool = False

    def advice(self, estimates: Estimates) -> tuple[str, ...]:
        by_table = "Work out that product for each value, and divide by their total."
        by_family = "Drop each factor that is free of the parameter. Whose density is left?"
        return (*super().advice(estimates), _BAYES_RULE, by_table if self.is_table else by_family)

    @property
    def answer_kind(self) -> str:
        return "table" if self.is_table else "distribution"

    def with_options(self, field: Field, model: Model) -> Self:
        ask = super().with_options(field, model)
        of = Items(ask.of or tuple(map(Name, ask.free(model))))
        return replace(ask, is_table=_is_discrete(of, model))

    def bounds(self, model: Model) -> tuple[float | None, float | None]:
        return (0, 1) if self.is_table else (None, None)

    def instruction(self, model: Model) -> str:
        if self.is_table:
            return f"Work out the posterior probability of each value of {self.of_text}."
        return f"Name the posterior distribution of {self.of_text}, with its parameters."

    def summary(self, call: ModelCall) -> Summary:
        return lambda posterior, *_: self._answer(posterior, call.model)

    def compute(self, call: ModelCall) -> Compute:
        self.require(call, lambda posterior: self._answer(posterior, call.model))
        return super().compute(call)

    def _answer(self, posterior: Posterior, model: Model) -> Value:
        (of,) = self.of
        if _is_discrete(of, model):
            return {show(value): chance for value, chance in posterior.table(of)}
        if law := posterior.law(of):
            return law.answer
        raise NoEstimate(
            f"The posterior of {plain(of)} is of no family that has a name.",
            "Ask for its formula with 'ask: posterior', or for a number with posterior_mean,"
            " posterior_variance or credible_interval.",
        )

    def working(self, dataset: Dataset) -> Passage | None:
        if self.is_table:
            return Passage("Divide each product of prior and likelihood by their total.")
        return law_working(self.posterior(dataset), self.of[0])


MODEL_FUNCTIONS[PosteriorDistributionAsk.name] = replace(
    MODEL_FUNCTIONS[PosteriorDistributionAsk.name], implies=carried_into
)
