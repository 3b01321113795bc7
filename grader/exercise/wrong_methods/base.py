"""The record of a wrong method, and how another estimator is put in the place of a key's own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from grader.exercise.asks.base import RightAnswer, Rule
from grader.exercise.compile.estimates import Estimates
from grader.exercise.spec.exercise import Concern, Settings
from grader.exercise.spec.model_calls import model_call, replace_model_calls, setting
from grader.inference.model.model import Method, Model
from grader.notation.edit import free_names, nodes, substitute
from grader.notation.tree import Call, Name, Node


@dataclass(frozen=True, slots=True)
class WrongMethod:
    id: str
    title: str
    rule: Rule  # what the method makes of the right answer, or None where it does not apply
    # Follows "This is what you get". It holds no value, and does not give the right method away.
    how: str
    concern: Concern = Concern.METHOD

    @property
    def message(self) -> str:
        """A fact about the answer, which is true however the student came by it."""
        return f"This is what you get {self.how}"


def in_calls(change: Callable[[Call, Estimates], Node | None]) -> Rule:
    """The rule that changes each of the key's calls on the model."""

    def rule(key: RightAnswer) -> Node | None:
        is_formula = key.ask is not None and key.ask.is_formula
        tree = key.ask.quantity if key.ask and is_formula else key.tree
        if tree is None:
            return None
        wrong = replace_model_calls(tree, lambda call: change(call, key.estimates) or call)
        if wrong == tree or not is_formula:
            return None if wrong == tree else wrong
        # Nobody can type a formula with cases.
        has_cases = any(isinstance(x, Call) and x.function == "if" for x in nodes(wrong))
        return None if has_cases else key.estimates.closed(wrong)

    return rule


@dataclass(frozen=True, slots=True)
class FittedModel:
    """A model with its maximum likelihood estimates."""

    estimates: Estimates
    given: Settings

    @property
    def model(self) -> Model:
        return self.estimates.model(self.given)

    @property
    def scalars(self) -> list[str]:
        return [p.name for p in self.model.parameters if p.length is None]

    def at_estimates(self, tree: Node, others: Mapping[str, Node] | None = None) -> Node:
        right = {name: model_call("mle", Name(name), given=self.given) for name in self.scalars}
        return substitute(tree, {**right, **(others or {})})

    def estimator(self, name: str) -> Node | None:
        return self.estimates.derivation(Method.MLE, self.given).estimators.get(name)


# Gives a formula for each parameter that it estimates in its own way.
Estimator: TypeAlias = Callable[[FittedModel], Mapping[str, Node]]


def instead_of_mle(estimator: Estimator) -> Rule:
    def change(call: Call, estimates: Estimates) -> Node | None:
        if call.function != Method.MLE:
            return None
        fitted, of = FittedModel(estimates, setting(call, "given")), call.arguments[0]
        used = free_names(of) & set(fitted.model.names)
        if not used <= set(fitted.scalars) or used.isdisjoint(others := estimator(fitted)):
            return None
        return fitted.at_estimates(of, others)

    return in_calls(change)
