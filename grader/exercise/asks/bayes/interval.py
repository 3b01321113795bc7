"""The ask `credible_interval`: the posterior's quantiles, with equal tails."""

from collections.abc import Iterable
from typing import Self

from flint import fmpq

from grader.document.passage import Passage
from grader.errors import ExerciseError
from grader.exercise.asks.base import RightAnswer, Rule, UsualMistake
from grader.exercise.asks.bayes.base import Summary, SummaryAsk
from grader.exercise.asks.bayes.mistakes import WRONG_POSTERIOR
from grader.exercise.asks.bayes.moments import PosteriorMeanAsk, PosteriorVarianceAsk
from grader.exercise.asks.bayes.working import interval_working
from grader.exercise.asks.critical_values import normal_critical_value
from grader.exercise.asks.options import LEVEL
from grader.exercise.compile.quantity import Dataset, ModelCall
from grader.exercise.data.formulas import Values
from grader.exercise.spec.model_calls import model_call
from grader.inference.bayes.posterior import Posterior
from grader.inference.model.model import Model, NoEstimate
from grader.inference.optimise.objective import real
from grader.inference.symbolic.algebra import ONE, TWO
from grader.notation.edit import call, free_indices
from grader.notation.figures import rational
from grader.notation.print.text import plain
from grader.notation.tree import Items, Name, Node
from grader.notation.values import Value


def _one_tail(key: RightAnswer) -> Node:
    ask = key.ask_as(CredibleIntervalAsk)
    level = call("-", call("*", TWO, ask.option(LEVEL)), ONE)
    return ask.choosing(LEVEL, level).key(key.estimates)


def _as_if_normal(takes_root: bool) -> Rule:
    def rule(key: RightAnswer) -> Node:
        ask = key.ask_as(CredibleIntervalAsk)
        mean, variance = (
            model_call(moment.name, *ask.of, given=ask.given)
            for moment in (PosteriorMeanAsk, PosteriorVarianceAsk)
        )
        z = normal_critical_value(ask.option(LEVEL))
        reach = call("*", z, call("sqrt", variance) if takes_root else variance)
        return Items((call("-", mean, reach), call("+", mean, reach)))

    return rule


def _tails(level: Value) -> tuple[fmpq, fmpq]:
    if not 0 < (share := rational(real(level))) < 1:
        raise NoEstimate("The level is not between 0 and 1.", "Write 0.95 or 95%.")
    return (1 - share) / 2, (1 + share) / 2


class CredibleIntervalAsk(SummaryAsk):
    name = "credible_interval"
    declared = (LEVEL,)
    kind = "interval"
    one_at_a_time = True
    hints = (
        "Find the posterior. The interval's ends are two of its quantiles.",
        "Share what the interval leaves out equally between the two tails.",
    )
    mistakes = (
        UsualMistake(
            "one_tail",
            "one tail for two",
            "This leaves the whole of the remainder in each tail. The two tails share it.",
            _one_tail,
        ),
        UsualMistake(
            "normal_approximation",
            "a normal approximation for the quantiles",
            "This treats the posterior as normal. Use the quantiles of the posterior itself.",
            _as_if_normal(takes_root=True),
        ),
        UsualMistake(
            "variance_for_sd",
            "variance for standard deviation",
            "A variance stands where the standard deviation belongs.",
            _as_if_normal(takes_root=False),
        ),
        *WRONG_POSTERIOR,
    )

    def completed(self, model: Model) -> Self:
        ask = super().completed(model)
        (of,) = ask.of
        if free_indices(of) or (isinstance(of, Name) and of.name in model.lengths):
            name = min(ask.parameters(model))
            cause = f"An interval is for one number, and {plain(of)} is a vector."
            raise ExerciseError(cause, f"Name an entry, as in 'of: {name}_1'.")
        return ask

    def instruction(self, model: Model) -> str:
        percent = f"⟦100*({plain(self.option(LEVEL))})⟧%"
        return f"Work out the {percent} credible interval for {self.of_text}."

    def conventions(self, model: Model) -> Iterable[str]:
        if self.parameters(model) <= model.whole_names or any(f.options for f in model.prior):
            yield "Each end is the least value whose cumulative probability reaches its quantile."
        yield "Leave equal probability in the two tails."

    def summary(self, call: ModelCall) -> Summary:
        level = call.compiled(self.option(LEVEL))

        def ends(posterior: Posterior, dataset: Dataset, values: Values) -> Value:
            return tuple(posterior.quantile(call.of, p) for p in _tails(level(dataset, values)))

        return ends

    def working(self, dataset: Dataset) -> Passage:
        tails = _tails(self.value(self.option(LEVEL), dataset))
        return interval_working(self.posterior(dataset), self.of[0], tails)
