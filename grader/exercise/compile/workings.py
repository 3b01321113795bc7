"""Working out formulas, and the calls on the model inside them, for one student's data."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TypeAlias

from grader.errors import ExerciseError, Place
from grader.exercise.compile.estimates import Estimates
from grader.exercise.data.formulas import LENGTH, Formula, Values, placed
from grader.exercise.spec.quantities import (
    MODEL_FUNCTIONS,
    is_estimate,
    method_of,
    replace_model_calls,
    setting,
    stand_in,
)
from grader.inference.bayes.posterior import posterior_mean, predictive
from grader.inference.model.model import Method, Model, NoEstimate
from grader.inference.optimise.em import em_steps
from grader.inference.optimise.fitting import Fit, maximum_of
from grader.inference.optimise.objective import Objective, value_at
from grader.inference.symbolic.derivation import Derivation
from grader.notation.edit import free_indices, free_names
from grader.notation.problems import NoValueError
from grader.notation.tree import Call, Node, Number, Table
from grader.notation.values import Value


class Workings:
    """One student's data, with each fit to them made at most once."""

    def __init__(self, estimates: Estimates, data: Values, thorough: bool = False) -> None:
        self.estimates = estimates
        self.data = data
        self._thorough = thorough
        self._fits: dict[Derivation, Fit] = {}
        self._objectives: dict[tuple[Model, Method], Objective] = {}

    @cached_property
    def values(self) -> Values:
        """The data, and the names that the model brings in, such as N."""
        model, total = self.estimates.exercise.model, self.estimates.exercise.total
        values = {**self.data, **model.values(self.data)} if model else self.data
        return {**values, LENGTH: total(values)} if total else values

    def objective(self, model: Model, method: Method) -> Objective:
        if (model, method) not in self._objectives:
            self._objectives[model, method] = Objective(model, method, self.data)
        return self._objectives[model, method]

    def fit(self, model: Model, derivation: Derivation) -> Fit:
        if (found := self._fits.get(derivation)) is None:
            try:
                objective = self.objective(model, derivation.method)
            except (NoEstimate, NoValueError) as error:
                found = Fit.failed(error)
            else:
                found = maximum_of(objective, derivation, self._thorough)
            self._fits[derivation] = found
        return found


_Compute: TypeAlias = Callable[[Workings, Values], Value]


class Quantity:
    """A formula that may call on the model. Making one derives all that it will need."""

    def __init__(self, tree: Node, place: Place, estimates: Estimates) -> None:
        self.tree = tree
        self.place = place
        self._placed = placed(place)
        self._estimates = estimates
        self._calls: dict[str, _Compute] = {}
        with placed(place):
            self._formula = Formula(replace_model_calls(tree, self._lift), place)

    def __call__(self, workings: Workings, extra: Values | None = None) -> Value:
        values = {**workings.values, **extra} if extra else workings.values
        if self._calls:
            found = dict(values)
            with self._placed:
                for name, compute in self._calls.items():
                    found[name] = compute(workings, values)
            values = found
        return self._formula(values)

    def _lift(self, call: Call) -> Node:
        name = f"{call.function} {len(self._calls)}"
        self._calls[name] = self._compile(call)
        return stand_in(name, free_indices(call))

    def _compile(self, call: Call) -> _Compute:
        given, method = setting(call, "given"), method_of(call)
        model = self._estimates.model(given)
        _check_argument(call, model)
        at = [(name, self._inner(tree)) for name, tree in setting(call, "at")]

        def point(workings: Workings, values: Values) -> dict[str, Value]:
            return {name: quantity(workings, values) for name, quantity in at}

        if call.function in ("likelihood", "log_likelihood"):
            log = call.function == "log_likelihood"
            return lambda w, values: value_at(w.objective(model, method), point(w, values), log)
        (of,) = call.arguments
        if is_estimate(call):
            derivation = self._estimates.derivation(method, given)
            return lambda w, _: w.fit(model, derivation).estimate(of)
        if call.function == "posterior_mean":
            return lambda w, _: posterior_mean(w.objective(model, Method.MAP), of)
        inner = self._inner(of)
        if call.function == "predictive":
            return lambda w, values: predictive(w.objective(model, Method.MAP), inner(w, values))
        if call.function == "em_step":
            count = dict(call.keywords)["steps"]
            steps = int(count.value) if isinstance(count, Number) else 1
            return lambda w, values: inner(
                w, em_steps(w.objective(model, method), point(w, values), steps)[-1]
            )
        return lambda w, values: inner(w, {**values, **point(w, values)})

    def _inner(self, tree: Node) -> Quantity:
        return Quantity(tree, self.place, self._estimates)


def _check_argument(call: Call, model: Model) -> None:
    names = [parameter.name for parameter in model.parameters]
    strange = any(key != "given" or not isinstance(tree, Table) for key, tree in call.keywords)
    if call.function in MODEL_FUNCTIONS and (
        strange or len(call.arguments) != 1 or free_names(call.arguments[0]).isdisjoint(names)
    ):
        cause = f"{call.function}(…) takes one parameter, or one formula in the parameters."
        raise ExerciseError(cause, f"Write it like {call.function}({names[0]}).")
