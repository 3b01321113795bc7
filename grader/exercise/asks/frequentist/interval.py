"""The ask `confidence_interval`: Wald's, or that of the profile likelihood."""

from collections.abc import Callable, Iterable, Iterator
from typing import Self

from grader.document.passage import Passage, joined
from grader.errors import ExerciseError
from grader.exercise.asks.base import RightAnswer, Rule, UsualMistake
from grader.exercise.asks.critical_values import ONE_TAIL, normal_critical_value
from grader.exercise.asks.frequentist.standard_error import StandardErrorAsk, of_one_observation
from grader.exercise.asks.function import FunctionAsk
from grader.exercise.asks.options import LEVEL, WordOption
from grader.exercise.asks.passages import filled, hat, is_asked
from grader.exercise.asks.rules import instead
from grader.exercise.compile.caching import remembered
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.quantity import Compute, Dataset, ModelCall, from_float, model_function
from grader.exercise.spec.exercise import Settings
from grader.exercise.spec.model_calls import model_call
from grader.inference.frequentist.comparison import highest_log_likelihood
from grader.inference.frequentist.profile import profile_interval
from grader.inference.frequentist.regularity import require_regular
from grader.inference.frequentist.wald import entries_of, require_curvature
from grader.inference.model.model import Method, Model, NoEstimate
from grader.inference.optimise.objective import real
from grader.inference.symbolic.algebra import ONE, TWO
from grader.notation.edit import call, numeric, substitute
from grader.notation.figures import show_exact, to_float
from grader.notation.print.latex import latex
from grader.notation.print.text import plain
from grader.notation.tree import Entry, Items, Label, Name, Node
from grader.notation.values import Value, members

BY = WordOption("by", "How a confidence interval is made.", Label("wald"), ("wald", "profile"))
_PROFILE = "profile_interval"
_WALD_HINTS = (
    "Find the estimate and its standard error.",
    "Go so many standard errors each way that the normal's two tails hold the rest.",
)
_PROFILE_HINTS = (
    "Keep the values at which the log-likelihood is close enough to its maximum.",
    r"Twice the fall must equal the critical value of $\chi^2_1$. Solve on each side.",
)


def _with_error(wrong: Callable[[Node, Model], Node]) -> Rule:
    """The Wald interval with a wrong standard error."""

    def rule(key: RightAnswer) -> Node | None:
        ask = key.ask_as(ConfidenceIntervalAsk)
        error = wrong(ask.error.call(*ask.of), key.estimates.model())
        return ask.around(call("*", ask.critical, error)) if ask.is_wald else None

    return rule


def _no_critical_value(key: RightAnswer) -> Node | None:
    ask = key.ask_as(ConfidenceIntervalAsk)
    return ask.around(ask.error.call(*ask.of)) if ask.is_wald else None


def _drop_not_halved(key: RightAnswer) -> Node | None:
    ask = key.ask_as(ConfidenceIntervalAsk)
    return None if ask.is_wald else ask.profile(call("*", TWO, ask.critical))


def _ends_transformed(key: RightAnswer) -> Node | None:
    ask = key.ask_as(ConfidenceIntervalAsk)
    name = ask.error.only_parameter(key.model)
    if not ask.is_wald or name is None or name == ask.of[0]:
        return None
    ends = [substitute(ask.of[0], {name.name: call("at", ask.call(name), n)}) for n in (ONE, TWO)]
    return Items((call("min", *ends), call("max", *ends)))


class ConfidenceIntervalAsk(FunctionAsk):
    name = "confidence_interval"
    options = ("method", "of", "given")
    methods = (Method.MLE,)
    declared = (LEVEL, BY)
    kind = "interval"
    one_at_a_time = True
    mistakes = (
        ONE_TAIL,
        UsualMistake(
            "variance_for_se",
            "variance for standard error",
            "This uses the estimate's variance, where its standard error is needed.",
            _with_error(lambda error, _: call("^", error, TWO)),
            guarded=True,
        ),
        UsualMistake(
            "one_for_sample",
            "one observation for the sample",
            "This uses the spread of one observation. The estimate rests on the whole sample.",
            _with_error(of_one_observation),
        ),
        UsualMistake(
            "no_critical_value",
            "one standard error each way",
            "The standard error has still to be multiplied by the critical value.",
            _no_critical_value,
        ),
        UsualMistake(
            "wrong_level",
            "95% for another level",
            "This is a 95% interval. Check which level is asked for.",
            instead(lambda ask: LEVEL.default and ask.choosing(LEVEL, LEVEL.default)),
        ),
        UsualMistake(
            "wald_for_profile",
            "Wald interval for profile interval",
            "This is the Wald interval. The profile interval follows the likelihood itself.",
            instead(lambda ask: ask.choosing(BY, Label("wald"))),
        ),
        UsualMistake(
            "drop_not_halved",
            "the critical value not halved",
            "The log-likelihood falls by only half of the critical value, since it is doubled.",
            _drop_not_halved,
        ),
        UsualMistake(
            "ends_transformed",
            "the ends transformed",
            "This transforms the ends of the parameter's interval. The delta method is asked for.",
            _ends_transformed,
        ),
    )

    @property
    def is_wald(self) -> bool:
        return self.word(BY) == "wald"

    @property
    def error(self) -> StandardErrorAsk:
        return StandardErrorAsk(method=self.method, of=self.of, given=self.given)

    @property
    def critical(self) -> Node:
        level = self.option(LEVEL)
        return normal_critical_value(level) if self.is_wald else call("qchisq", level, ONE)

    def advice(self, estimates: Estimates) -> tuple[str, ...]:
        return (*super().advice(estimates), *(_WALD_HINTS if self.is_wald else _PROFILE_HINTS))

    def completed(self, model: Model) -> Self:
        if self.is_wald:
            require_curvature(model, "A Wald interval")
        require_regular(model, "A profile-likelihood interval")
        ask = super().completed(model)
        if isinstance(of := ask.of[0], Name) and of.name in model.lengths:
            cause = f"An interval is for one number, and '{of.name}' is a vector."
            raise ExerciseError(cause, f"Name an entry, as in 'of: {of.name}_1'.")
        return ask

    def instruction(self, model: Model) -> str:
        level = self.option(LEVEL)
        percent = show_exact(100 * x) if (x := numeric(level)) else f"⟦100*({plain(level)})⟧"
        kind = "Wald" if self.is_wald else "profile-likelihood"
        return f"Work out the {percent}% {kind} confidence interval for {self.of_text}."

    def conventions(self, model: Model) -> Iterable[str]:
        if not self.is_wald:
            yield r"Compare twice the fall in the log-likelihood with $\chi^2_1$."
            return
        delta = " and the delta method" * (not isinstance(self.of[0], Name | Entry))
        yield f"Use the normal critical value, with the observed information{delta}."

    @property
    def shown(self) -> tuple[Node, ...]:
        return self.of

    def around(self, margin: Node) -> Node:
        estimate = model_call("mle", self.of[0], given=self.given)
        return Items((call("-", estimate, margin), call("+", estimate, margin)))

    def profile(self, critical: Node) -> Node:
        return model_call(
            _PROFILE, *self.of, method=self.method, given=self.given, critical=critical
        )

    def definition(self, estimates: Estimates) -> Node:
        if self.is_wald:
            return self.around(call("*", self.critical, self.error.call(*self.of)))
        return self.profile(self.critical)

    def working(self, dataset: Dataset) -> Passage:
        low, high = members(self.value(self.call(*self.of), dataset))
        steps = self._wald_working(dataset) if self.is_wald else self._profile_working(dataset)
        return joined([*steps, filled("The interval runs from $◊$ to $◊$.", low, high)])

    def _wald_working(self, dataset: Dataset) -> Iterator[Passage]:
        # A part that asks for a standard error shows this already.
        if not is_asked(dataset.estimates, StandardErrorAsk, self.given):
            yield from self.error.information_working(dataset)
        yield from self.error.error_working(dataset)
        estimate = model_call("mle", self.of[0], given=self.given)
        trees = (estimate, self.critical, self.error.call(*self.of))
        yield filled(
            rf"$${hat(self.of[0])} \pm z \cdot \operatorname{{se}} = ◊ \pm ◊ \cdot ◊$$",
            *(self.value(tree, dataset) for tree in trees),
        )

    def _profile_working(self, dataset: Dataset) -> Iterator[Passage]:
        model = dataset.estimates.model(self.given)
        top = to_float(highest_log_likelihood(dataset.fit_by(Method.MLE, self.given)))
        critical = to_float(real(self.value(self.critical, dataset)))
        others = ", maximised over what else is unknown," * (len(model.names) > 1)
        yield filled(
            r"The log-likelihood's maximum is $◊$, and the critical value of $\chi^2_1$ is $◊$."
            f" So keep each value of ${latex(self.of[0])}$ at which the log-likelihood{others} is"
            " at least $◊$, the maximum less half the critical value. The ends are found"
            " numerically.",
            top,
            critical,
            top - critical / 2,
        )


@model_function(_PROFILE)
def _profile_call(call: ModelCall) -> Compute:
    critical = call.compiled(dict(call.tree.keywords)["critical"])
    call.estimates.derivation(Method.MLE, call.given)
    of = call.estimates.in_unknowns(call.of, call.given)
    return lambda dataset, values: _profile(
        dataset, call.given, of, to_float(real(critical(dataset, values)))
    )


@remembered
def _profile(dataset: Dataset, given: Settings, of: Node, critical: float) -> Value:
    fit = dataset.fit_by(Method.MLE, given)
    if fit.objective is None:
        raise NoEstimate(fit.problem or "")
    entries, is_vector = entries_of(of, fit.objective)
    if is_vector:
        raise ExerciseError(f"An interval is for one number, not {plain(of)}.", "Name an entry.")
    return tuple(map(from_float, profile_interval(fit, entries[0], critical)))
