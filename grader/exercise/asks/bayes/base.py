"""What the asks that summarise a posterior share, whether it is the right one or a student's."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar, TypeAlias

from grader.document.results import Section
from grader.exercise.asks.bayes.working import posterior_section
from grader.exercise.asks.function import FunctionAsk
from grader.exercise.compile.caching import remembered
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.quantity import Compute, Dataset, ModelCall
from grader.exercise.data.formulas import Values
from grader.exercise.spec.model_calls import MODEL_FUNCTIONS
from grader.inference.bayes.posterior import Posterior
from grader.inference.bayes.submodels import independent_groups
from grader.inference.model.model import Method, Model, NoEstimate
from grader.notation.edit import free_names
from grader.notation.tree import Call, Items, Name, Node
from grader.notation.values import Value

Summary: TypeAlias = Callable[[Posterior, Dataset, Values], Value]


@remembered
def posterior_of(dataset: Dataset, model: Model) -> Posterior:
    return Posterior(model, dataset.data)


class SummaryAsk(FunctionAsk):
    """A subclass says what it makes of a posterior."""

    default_method = Method.MAP
    maximises = False
    by_name: ClassVar[dict[str, type[SummaryAsk]]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.by_name[cls.name] = cls
        MODEL_FUNCTIONS[cls.name] = replace(MODEL_FUNCTIONS[cls.name], section=cls._section)

    @abstractmethod
    def summary(self, call: ModelCall) -> Summary:
        """This runs once an exercise."""

    def compute(self, call: ModelCall) -> Compute:
        summary = self.summary(call)
        return lambda dataset, values: summary(posterior_of(dataset, call.model), dataset, values)

    def has_rivals(self, estimates: Estimates) -> bool:
        """An integral over several parameters costs too much to take for a mistake's sake."""
        return all(len(group) == 1 for group in independent_groups(estimates.model(self.given)))

    def subject(self, model: Model) -> Node:
        """What the posterior is needed of."""
        return self.of[0] if self.of else Items(tuple(map(Name, model.names)))

    def parameters(self, model: Model) -> frozenset[str]:
        return free_names(self.subject(model)) & set(model.names)

    def posterior(self, dataset: Dataset) -> Posterior:
        return posterior_of(dataset, dataset.estimates.model(self.given))

    @staticmethod
    def require(call: ModelCall, check: Callable[[Posterior], object]) -> None:
        """Refuse at once what no data could give, so that it is not drawn again and again."""
        failures = []
        for data in call.estimates.exercise.samples:
            try:
                check(Posterior(call.model, data))
            except NoEstimate as error:
                failures.append(error)
            else:
                return
        raise failures[0]

    @classmethod
    def _section(cls, call: Call, dataset: Dataset) -> Section | None:
        ask = _read(dataset.estimates, cls, call)
        model = dataset.estimates.model(ask.given)
        if not model.names:
            return None
        posterior = ask.posterior(dataset).linked_to(ask.subject(model))
        return _section_of(dataset, posterior)


@remembered
def _read(estimates: Estimates, ask: type[SummaryAsk], call: Call) -> SummaryAsk:
    return ask.from_call(call, estimates)


@remembered
def _section_of(dataset: Dataset, posterior: Posterior) -> Section:
    whole = dataset.estimates.model()
    return posterior_section(posterior, is_partial=posterior.model.names != whole.names)
