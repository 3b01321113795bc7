"""The asks for what is maximised: `likelihood`, `log_likelihood` and `lagrangian`."""

from abc import abstractmethod
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import lru_cache
from typing import ClassVar, Self

from grader.document.passage import listed, maths
from grader.errors import ExerciseError
from grader.exercise.asks.base import Ask, FormulaAsk, UsualMistake, Varies
from grader.exercise.asks.hints import for_likelihood, for_logarithm
from grader.exercise.asks.mistakes import (
    BASE_TEN,
    LOST_SIGN,
    MISCOUNTED,
    MODEL_MISTAKES,
    NO_COEFFICIENT,
    NO_LOGARITHM,
    WHOLE_IN_BASE_TEN,
    WRONG_METHOD,
    WRONG_PROBABILITY,
)
from grader.exercise.asks.prompts import (
    LOG_POSTERIOR,
    LOGARITHM_WORDS,
    NATURAL_LOGARITHMS,
    lagrangian_text,
    settings_text,
)
from grader.exercise.asks.rules import instead
from grader.exercise.compile.estimates import Estimates
from grader.exercise.spec.exercise import Settings
from grader.exercise.spec.model_calls import model_call
from grader.inference.model.formulas import (
    constraints,
    lagrangian,
    likelihood,
    log_likelihood,
    multipliers,
    slope_of,
)
from grader.inference.model.model import Method, Model
from grader.inference.model.statement import support_statement
from grader.inference.symbolic.algebra import ZERO, terms
from grader.marking.shape import Shape, Symbol
from grader.notation.edit import call, free_names, nodes
from grader.notation.tree import Entry, Name, Node, Number


def _logarithm(tree: Node, ask: Ask, model: Model) -> Node:
    return call("ln", tree)


def _constrained(tree: Node, ask: Ask, model: Model) -> Node:
    for multiplier, gap in constraints(model).items():
        tree = call("+", tree, call("*", Name(multiplier), gap))
    return tree


def termwise_slope(tree: Node, unknown: Name | Entry, model: Model) -> Node:
    """Term by term, since a class's formulas have most of their terms in common."""
    varying = (term for term in terms(tree) if unknown.name in free_names(term))
    slopes = [_slope_of_term(model, term, unknown) for term in varying]
    return call("+", *slopes) if len(slopes) > 1 else slopes[0] if slopes else ZERO


_slope_of_term = lru_cache(maxsize=1024)(slope_of)


class InParametersAsk(FormulaAsk):
    """A stage of the derivation that is a function of the parameters."""

    def conventions(self, model: Model) -> Iterable[str]:
        if self.method is Method.MAP and self.transitions:
            yield LOG_POSTERIOR

    def objective_text(self, model: Model, constrained: bool) -> str:
        if constrained:
            return "negative of the " * self.negative + lagrangian_text(self.method, model)
        return "negative " * self.negative + LOGARITHM_WORDS[self.method]

    def slope(self, tree: Node, unknown: Name | Entry, model: Model) -> Node:
        return termwise_slope(tree, unknown, model)

    def is_attempt(self, tree: Node, data: Collection[str], model: Model, varies: Varies) -> bool:
        about = self.unknowns(model)
        uses = [x for x in nodes(tree) if isinstance(x, Name | Entry) and x.name in about]
        own_numbers = len(uses) > 1 and any(isinstance(node, Number) for node in nodes(tree))
        if not uses or not (own_numbers or varies(tree, data)):
            return False
        # A constant slope leaves nothing to solve.
        return varies(self.slope(tree, uses[0], model), free_names(tree) & set(model.names))


class ObjectiveAsk(InParametersAsk):
    """A function to maximise, which is right up to something free of the parameters."""

    up_to = "constant"
    one_at_a_time = False

    @abstractmethod
    def noun(self, model: Model) -> str: ...

    def advice(self, estimates: Estimates) -> tuple[str, ...]:
        stage = for_logarithm if self.transitions else for_likelihood
        return (*dict.fromkeys(stage(estimates.model(self.given), self.method)), *self.hints)

    def instruction(self, model: Model) -> str:
        if self.at:
            at = settings_text(self.at, model)
            return f"Work out the {self.noun(model)} for your data at {at}."
        parameters = listed([maths(Name(name)) for name in self.free(model)])
        function = "" if self.lifts_totals else f", as a function of {parameters}"
        return f"Write down the {self.noun(model)}{function}."

    def conventions(self, model: Model) -> Iterable[str]:
        yield from super().conventions(model)
        if self.up_to == "constant":
            yield NATURAL_LOGARITHMS
            if not self.at:
                yield "Take the logarithm factor by factor."
        if self.at:
            yield _constant_factors(model)
            if self.method is Method.MAP:
                yield "Use the prior exactly as it is stated, and do not divide by the evidence."
        elif support_statement(model):
            yield "Give only the formula that holds where the likelihood is not zero."

    def shape(self, symbols: tuple[Symbol, ...], model: Model) -> Shape:
        lifted = multipliers(model).values() if self.lifts_totals else ()
        wrt = tuple(dict.fromkeys((*self.unknowns(model), *lifted)))
        return Shape("expression", symbols, wrt, self.up_to, expanded_log=self.up_to == "constant")

    def value_at(self, at: Settings, estimates: Estimates) -> Node:
        if self.lifts_totals:
            return super().value_at(at, estimates)
        value = model_call(self.name, method=self.method, given=self.given, at=at)
        return call("neg", value) if self.negative else value


# After the logarithm's own mistakes, for each function to maximise.
_LATER_MISTAKES = (NO_COEFFICIENT, *WRONG_PROBABILITY, LOST_SIGN)
_LOG_FOR_LIKELIHOOD = UsualMistake(
    "log_for_likelihood",
    "log-likelihood for likelihood",
    "This is a log-likelihood, and the likelihood itself is asked for.",
    instead(lambda ask: ask.changed_to(LogLikelihoodAsk)),
    guarded=True,
    up_to="constant",
)


class LikelihoodAsk(ObjectiveAsk):
    name = "likelihood"
    up_to = "factor"
    transitions = ()

    mistakes: ClassVar[tuple[UsualMistake, ...]] = (
        *WRONG_METHOD,
        *MISCOUNTED,
        _LOG_FOR_LIKELIHOOD,
        BASE_TEN,
        *_LATER_MISTAKES,
    )

    def noun(self, model: Model) -> str:
        prior = " times the prior" if self.method is Method.MAP else ""
        return "negative " * self.negative + f"likelihood{prior}"

    def formula(self, estimates: Estimates) -> Node:
        return self.signed(likelihood(estimates.model(self.given), self.method))

    def label(self, model: Model) -> str:
        at = self.arguments(model)
        return "-" * self.negative + f"L({at})" + f"\\,p({at})" * (self.method is Method.MAP)

    @property
    def is_likelihood(self) -> bool:
        return not self.at


class LogLikelihoodAsk(ObjectiveAsk):
    name = "log_likelihood"
    transitions = (_logarithm,)

    mistakes = (
        *WRONG_METHOD,
        *MISCOUNTED,
        replace(NO_LOGARITHM, rule=instead(lambda ask: ask.changed_to(LikelihoodAsk))),
        WHOLE_IN_BASE_TEN,
        *_LATER_MISTAKES,
    )

    def noun(self, model: Model) -> str:
        return self.objective_text(model, constrained=False)

    def formula(self, estimates: Estimates) -> Node:
        return self.signed(log_likelihood(estimates.model(self.given), self.method))

    def label(self, model: Model) -> str:
        return "-" * self.negative + rf"\ell({self.arguments(model)})"


class LagrangianAsk(ObjectiveAsk):
    name = "lagrangian"
    lifts_totals = True
    transitions = (_logarithm, _constrained)
    hints = ("Write the constraint as something that equals 0, and add that times the multiplier.",)
    mistakes = MODEL_MISTAKES

    def completed(self, model: Model) -> Self:
        if not multipliers(model):
            cause = "There is no Lagrangian, since no parameter has a 'total' to keep to."
            raise ExerciseError(cause, "Use 'ask: log_likelihood'.")
        return super().completed(model)

    def noun(self, model: Model) -> str:
        return self.objective_text(model, constrained=True)

    def formula(self, estimates: Estimates) -> Node:
        return self.signed(lagrangian(estimates.model(self.given), self.method))

    def label(self, model: Model) -> str:
        return "-" * self.negative + r"\mathcal{L}"


ASKS = (LikelihoodAsk, LogLikelihoodAsk, LagrangianAsk)


def _constant_factors(model: Model) -> str:
    families = {f.distribution.family.name for f in model.likelihood if f.distribution}
    if counted := sorted(families & {"binomial", "multinomial"}):
        return f"The data are counts, so keep the {counted[0]} coefficient."
    if families & {"bernoulli", "choice"}:
        return "The data are one sequence, so there is no binomial or multinomial coefficient."
    return "Keep every constant."
