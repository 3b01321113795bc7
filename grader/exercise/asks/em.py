"""The ask `em_step`: the parameters after some steps of the EM algorithm."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

from grader.errors import ExerciseError
from grader.exercise.asks.base import NumberAsk
from grader.exercise.asks.mistakes import MODEL_MISTAKES
from grader.exercise.asks.options import STEPS
from grader.exercise.asks.prompts import METHOD_WORDS, iteration_text
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.quantity import Compute, ModelCall, model_function
from grader.exercise.spec.fields import Field
from grader.exercise.spec.model_calls import model_call
from grader.inference.estimation.em import em_steps
from grader.inference.model.model import Model
from grader.notation.edit import number, numeric
from grader.notation.tree import Node


@dataclass(frozen=True, kw_only=True)
class EmStepAsk(NumberAsk):
    name = "em_step"
    options = ("method", "of", "given", "at", "steps")
    own_options: ClassVar = {STEPS.name: STEPS.schema}
    hints = (
        "E step: share each observation among the hidden states, by how likely each makes it.",
        "M step: estimate the parameters as if those shares had been observed.",
    )
    mistakes = MODEL_MISTAKES

    steps: int = 1

    def with_options(self, field: Field, model: Model) -> Self:
        return replace(super().with_options(field, model), steps=int(field.get("steps", "1")))

    def completed(self, model: Model) -> Self:
        at = self.at or (tuple(model.em.start.items()) if model.em else ())
        if not at:
            raise ExerciseError("EM needs a starting point.", "Add 'at', with each parameter.")
        return replace(super().completed(model), at=at)

    def instruction(self, model: Model) -> str:
        how = f"the EM algorithm for the {METHOD_WORDS[self.method]} estimate"
        start = iteration_text(self.at, self.steps, how, model)
        return f"{start} Work out the new value of {self.of_text}."

    def number(self, of: Node, estimates: Estimates) -> Node:
        method, steps = self.method, number(self.steps)
        return model_call(self.name, of, method=method, given=self.given, at=self.at, steps=steps)


@model_function(EmStepAsk.name)
def _em_step(call: ModelCall) -> Compute:
    of, steps = call.compiled(call.of), int(numeric(dict(call.tree.keywords)["steps"]) or 1)
    return lambda dataset, values: of(
        dataset, em_steps(call.objective(dataset), call.point(dataset, values), steps)[-1]
    )


ASKS = (EmStepAsk,)
