"""The asks `gradient_step` and `newton_step`: the parameters after a step towards the maximum."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Self

from flint import fmpq

from grader.document.passage import Passage, joined
from grader.errors import ExerciseError
from grader.exercise.asks.base import RightAnswer, UsualMistake
from grader.exercise.asks.function import FunctionAsk
from grader.exercise.asks.mistakes import WRONG_METHOD
from grader.exercise.asks.options import STEPS, Option
from grader.exercise.asks.passages import filled, matrix_table, point_text
from grader.exercise.asks.prompts import LOGARITHM_WORDS, iteration_text
from grader.exercise.asks.rules import each_number, instead
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.quantity import Compute, Dataset, ModelCall
from grader.exercise.spec.model_calls import model_call
from grader.inference.frequentist.comparison import sample_size
from grader.inference.frequentist.steps import (
    gradient,
    hessian,
    is_negative_definite,
    moved,
    newton_direction,
    require_free,
)
from grader.inference.model.formulas import derivative, slope_of
from grader.inference.model.model import Data, Model
from grader.inference.optimise.objective import Objective, real
from grader.inference.symbolic.algebra import ONE
from grader.notation.edit import call, numeric, substitute
from grader.notation.figures import rational
from grader.notation.print.text import plain
from grader.notation.tree import Name, Node
from grader.notation.values import Value


class _Rate(Option):
    def check(self, value: Node, model: Model) -> None:
        if (rate := numeric(value)) is not None and rate <= 0:
            cause = f"A rate of {plain(value)} does not go uphill."
            raise ExerciseError(cause, "Make it positive.")


RATE = _Rate("rate", "Give the size of a step as a multiple of the gradient, as in 'rate: 0.1'.")
_FULL_RATE = replace(RATE, default=ONE)


def _backwards(ask: "_StepAsk", tree: Node, estimates: Estimates) -> Node | None:
    start = substitute(ask.of[0], dict(ask.at))
    return call("-", call("+", start, start), tree) if ask.is_plain else None


def _step_alone(ask: "_StepAsk", tree: Node, estimates: Estimates) -> Node | None:
    return call("-", tree, substitute(ask.of[0], dict(ask.at))) if ask.is_plain else None


_MISTAKES = (
    UsualMistake(
        "descent_for_ascent",
        "a step the wrong way",
        "This step goes the wrong way. The log-likelihood is to be climbed.",
        each_number(_backwards),
        guarded=True,
    ),
    UsualMistake(
        "step_for_point",
        "the step for the new value",
        "This is the step itself. It has still to be added to the starting value.",
        each_number(_step_alone),
    ),
    UsualMistake(
        "no_step",
        "the starting point",
        "This is the starting point. The step has still to be taken.",
        lambda key: key.ask.start(key.estimates) if key.ask else None,
    ),
    UsualMistake(
        "maximum_for_step",
        "the maximum for the step",
        "This is the maximum itself. Take only the steps that are asked for.",
        each_number(lambda ask, *_: model_call(str(ask.method), ask.of[0], given=ask.given)),
    ),
    *WRONG_METHOD,
)


class _StepAsk(FunctionAsk):
    options = ("method", "of", "given", "at")

    @abstractmethod
    def direction(self, objective: Objective, at: Data) -> list[fmpq]: ...

    @abstractmethod
    def direction_working(self, objective: Objective, at: Data) -> Iterator[Passage]: ...

    @property
    def rate(self) -> Node:
        return self.option(self.declared[0])

    @property
    def count(self) -> int:
        return int(numeric(self.option(STEPS)) or 1)

    @property
    def is_plain(self) -> bool:
        """Whether it asks for a parameter itself, after one step."""
        return self.count == 1 and isinstance(self.of[0], Name)

    def completed(self, model: Model) -> Self:
        require_free(model)
        if not self.at:
            raise ExerciseError("A step needs a starting point.", "Add 'at', with each parameter.")
        self.option(self.declared[0])
        return super().completed(model)

    def start(self, estimates: Estimates) -> Node:
        at = dict(self.at)
        return self.for_each(lambda of: substitute(estimates.in_unknowns(of, self.given), at))

    def sentence(self, how: str, model: Model) -> str:
        start = iteration_text(self.at, self.count, how, model)
        values = "values" if len(self.of) > 1 else "value"
        return f"{start} Work out the new {values} of {self.of_text}."

    def path(self, objective: Objective, start: Data, rate: Value) -> list[Data]:
        points = [start]
        for _ in range(self.count):
            direction = self.direction(objective, points[-1])
            points.append(moved(objective, points[-1], direction, rational(real(rate))))
        return points

    def compute(self, call: ModelCall) -> Compute:
        of = call.compiled(call.estimates.in_unknowns(self.of[0], self.given))
        rate = call.compiled(self.rate)

        def value(dataset: Dataset, values: Data) -> Value:
            start = call.point(dataset, values)
            return of(dataset, self.path(call.objective(dataset), start, rate(dataset, values))[-1])

        return value

    def slope(self, tree: Node) -> Node:
        return model_call("formula_at", tree, at=self.at)

    def path_for(self, dataset: Dataset) -> tuple[Objective, list[Data]]:
        objective = dataset.objective(dataset.estimates.model(self.given), self.method)
        start = {name: self.value(tree, dataset) for name, tree in self.at}
        return objective, self.path(objective, start, self.value(self.rate, dataset))

    def working(self, dataset: Dataset) -> Passage:
        model, (objective, path) = dataset.estimates.model(self.given), self.path_for(dataset)
        passages: list[Passage] = []
        for before, after in pairwise(path):
            passages += self.direction_working(objective, before)
            passages.append(point_text("The step leads to", model.names, after))
        return joined(passages)


def _gradient_working(objective: Objective, at: Data) -> Passage:
    slopes = gradient(objective, at)
    name = "gradient" if len(slopes) > 1 else "derivative"
    lead = point_text("At", objective.model.names, at, ",")
    value = filled(f"the {name} is $g = ◊$.", tuple(slopes) if len(slopes) > 1 else slopes[0])
    return joined([lead, value], " ")


def _mean_gradient(key: RightAnswer) -> Node:
    ask, size = key.ask_as(GradientStepAsk), sample_size(key.estimates.model())
    return ask.choosing(RATE, call("/", ask.rate, size)).key(key.estimates)


class GradientStepAsk(_StepAsk):
    name = "gradient_step"
    declared = (RATE, STEPS)
    hints = (
        "Work out each partial derivative at the starting point, before changing any parameter.",
        "Add the rate times its derivative to each parameter.",
    )
    mistakes = (
        *_MISTAKES,
        UsualMistake(
            "mean_for_sum",
            "the mean gradient for the sum",
            "This averages the gradient over the observations. The log-likelihood is their sum.",
            _mean_gradient,
        ),
        UsualMistake(
            "no_rate",
            "the rate left out",
            "The gradient has not been multiplied by the rate.",
            instead(lambda ask: ask.choosing(RATE, ONE)),
        ),
    )

    def instruction(self, model: Model) -> str:
        how = f"gradient ascent on the {LOGARITHM_WORDS[self.method]}, at rate ⟦{plain(self.rate)}⟧"
        return self.sentence(how, model)

    def conventions(self, model: Model) -> Iterable[str]:
        yield "A step adds the rate times the gradient, summed over the data and not averaged."

    def direction(self, objective: Objective, at: Data) -> list[fmpq]:
        return gradient(objective, at)

    def equivalents(self, estimates: Estimates) -> Iterator[Node]:
        model = estimates.model(self.given)
        if self.is_plain and not any(parameter.length for parameter in model.parameters):
            slope = self.slope(derivative(model, self.method, self.of[0]))
            yield call("+", substitute(self.of[0], dict(self.at)), call("*", self.rate, slope))

    def direction_working(self, objective: Objective, at: Data) -> Iterator[Passage]:
        yield joined([_gradient_working(objective, at), Passage("Add the rate times that.")], " ")


class NewtonStepAsk(_StepAsk):
    name = "newton_step"
    declared = (_FULL_RATE, STEPS)
    hints = (
        "Work out the first and second derivatives at the starting point.",
        "The step goes to the peak of the parabola that has those derivatives.",
    )
    mistakes = _MISTAKES

    def instruction(self, model: Model) -> str:
        return self.sentence(f"Newton's method on the {LOGARITHM_WORDS[self.method]}", model) + (
            f" Scale each step by ⟦{plain(self.rate)}⟧." * (self.rate != ONE)
        )

    def conventions(self, model: Model) -> Iterable[str]:
        yield "Use the second derivatives for your data, and not their expectations."

    def direction(self, objective: Objective, at: Data) -> list[fmpq]:
        return newton_direction(objective, at)

    def caution(self, dataset: Dataset) -> str:
        objective, path = self.path_for(dataset)
        if all(is_negative_definite(hessian(objective, at)) for at in path[:-1]):
            return ""
        return (
            "the Hessian is not negative definite where a step starts, so the step does not head"
            " for a maximum. Unless that is the lesson, start nearer the estimate."
        )

    def equivalents(self, estimates: Estimates) -> Iterator[Node]:
        model, (of,) = estimates.model(self.given), self.of
        is_alone = len(model.names) == 1 and not model.parameters[0].length
        if self.is_plain and isinstance(of, Name) and is_alone:
            first = derivative(model, self.method, of)
            step = call("/", self.slope(first), self.slope(slope_of(model, first, of)))
            yield call("-", substitute(of, dict(self.at)), call("*", self.rate, step))

    def direction_working(self, objective: Objective, at: Data) -> Iterator[Passage]:
        yield _gradient_working(objective, at)
        curvatures, step = hessian(objective, at), self.direction(objective, at)
        if len(step) == 1:
            source = "The second derivative is $H = ◊$, so Newton's step is $-g/H = ◊$."
            yield filled(source, curvatures[0][0], step[0])
        else:
            yield Passage("The second derivatives make the Hessian $H$:")
            yield matrix_table(objective.form.unknowns, curvatures)
            yield filled("Newton's step is $-H^{-1} g = ◊$.", tuple(step))
        if not is_negative_definite(curvatures):
            yield Passage(
                f"Here $H$ is not negative{' definite' * (len(step) > 1)}, so the quadratic with"
                " these derivatives has no peak, and the step need not go uphill. In practice one"
                " would start elsewhere, or take a gradient step."
            )
