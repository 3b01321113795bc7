"""The asks for the slope: `derivative`, and `equation`, which sets it to zero."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Self

from grader.exercise.asks.base import Ask, LaterAnswer
from grader.exercise.asks.hints import for_slope
from grader.exercise.asks.likelihood import InParametersAsk, LagrangianAsk, termwise_slope
from grader.exercise.asks.mistakes import LOST_SIGN, MISCOUNTED, WRONG_METHOD, WRONG_PROBABILITY
from grader.exercise.asks.prompts import NATURAL_LOGARITHMS, settings_text
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.forms import AnswerForm
from grader.inference.model.formulas import derivative, multipliers
from grader.inference.model.model import Model
from grader.inference.symbolic.algebra import ONE, ZERO
from grader.inference.symbolic.calculus import differentiate
from grader.marking.shape import Shape, Symbol
from grader.notation.edit import call, free_indices, nodes
from grader.notation.print.latex import latex
from grader.notation.tree import Entry, Name, Node


def _unknown(ask: Ask, model: Model) -> Name | Entry:
    names = ask.unknowns(model)
    found = next(n for n in nodes(ask.of[0]) if isinstance(n, Name | Entry) and n.name in names)
    is_vector = any(p.name == found.name and p.length is not None for p in model.parameters)
    return Entry(found.name, "i") if is_vector and isinstance(found, Name) else found


def _chain_factor(ask: Ask, model: Model) -> Node:
    """What turns a derivative in σ² into one in σ."""
    of = ask.of[0]
    return ONE if isinstance(of, Name) else differentiate(of, _unknown(ask, model))


def _differentiated(tree: Node, ask: Ask, model: Model) -> Node:
    return call("/", termwise_slope(tree, _unknown(ask, model), model), _chain_factor(ask, model))


def unchanged(tree: Node, ask: Ask, model: Model) -> Node:
    """A slope stands for its equation too, and for that equation's root."""
    return tree


_TO_DERIVATIVE = (*LagrangianAsk.transitions, _differentiated)
TO_EQUATION = (*_TO_DERIVATIVE, unchanged)


class SlopeAsk(InParametersAsk):
    one_at_a_time = True
    lifts_totals = True

    def completed(self, model: Model) -> Self:
        return super().completed(model).entrywise(model)

    def is_constrained(self, model: Model) -> bool:
        totals = multipliers(model)
        return not {*totals, *totals.values()}.isdisjoint(self.unknowns(model))

    def subject(self, model: Model) -> str:
        objective = self.objective_text(model, self.is_constrained(model))
        return f"the {objective} with respect to {self.of_text}"

    def advice(self, estimates: Estimates) -> tuple[str, ...]:
        model = estimates.model(self.given)
        return (*self.hints, *for_slope(model, self.method, self.of[0], self.unknowns(model)))

    def formula(self, estimates: Estimates) -> Node:
        return self.signed(derivative(estimates.model(self.given), self.method, self.of[0]))

    def slope(self, tree: Node, unknown: Name | Entry, model: Model) -> Node:
        return tree

    def carried(self, tree: Node, start: Ask, model: Model) -> Node:
        if _differentiated in (start.transitions or ()):
            tree = call(
                "/", call("*", tree, _chain_factor(start, model)), _chain_factor(self, model)
            )
        return super().carried(tree, start, model)


class DerivativeAsk(SlopeAsk):
    name = "derivative"
    transitions = _TO_DERIVATIVE

    mistakes = (*WRONG_METHOD, *MISCOUNTED, *WRONG_PROBABILITY, LOST_SIGN)

    def instruction(self, model: Model) -> str:
        if not self.at:
            return f"Differentiate {self.subject(model)}."
        at = settings_text(self.at, model)
        return f"Work out the derivative of {self.subject(model)}, for your data, at {at}."

    def conventions(self, model: Model) -> Iterable[str]:
        yield from super().conventions(model)
        yield NATURAL_LOGARITHMS
        yield "Do not rescale the derivative."

    def label(self, model: Model) -> str:
        function = r"\mathcal{L}" if self.is_constrained(model) else r"\ell"
        of = latex(self.of[0])
        of = of if isinstance(self.of[0], Name | Entry) else f"({of})"
        return "-" * self.negative + rf"\partial {function}/\partial {of}"

    def shape(self, symbols: tuple[Symbol, ...], model: Model) -> Shape:
        return Shape("expression", symbols, may_end_in_zero=True)


class EquationAsk(SlopeAsk):
    name = kind = "equation"
    options = ("method", "of", "given", "negative")
    transitions = TO_EQUATION
    hints = ("At a smooth peak the derivative is 0.",)
    mistakes = (*WRONG_METHOD, *MISCOUNTED, *WRONG_PROBABILITY)

    def instruction(self, model: Model) -> str:
        return f"Write down the equation that sets to zero the derivative of {self.subject(model)}."

    def shape(self, symbols: tuple[Symbol, ...], model: Model) -> Shape:
        return Shape(self.kind, symbols, self.unknowns(model))

    def form(self, key: Node, declared: tuple[Symbol, ...], estimates: Estimates) -> AnswerForm:
        estimators = estimates.derivation(self.method, self.given).estimators
        solutions = {name: tree for name, tree in estimators.items() if not free_indices(tree)}
        return replace(super().form(key, declared, estimates), solutions=solutions)

    def follows(self, answer: LaterAnswer, carried: Node, model: Model) -> bool:
        # Any two equations without a solution are the same, so `1 = 0` must be kept out.
        if answer.matches(carried, call("=", ONE, ZERO)) and not answer.is_substantial():
            return False
        return super().follows(answer, carried, model)


ASKS = (DerivativeAsk, EquationAsk)
