"""Evaluate formulas, and the calls on the model inside them, on one student's data."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TypeAlias

from flint import arb

from grader.errors import Place
from grader.exercise.compile.caching import CacheOwner, remembered
from grader.exercise.compile.estimates import Estimates
from grader.exercise.data.formulas import LENGTH, SpecFormula, Values, placed
from grader.exercise.spec.exercise import Settings
from grader.exercise.spec.model_calls import (
    MODEL_FUNCTIONS,
    ModelFunction,
    argument_error,
    method_of,
    replace_model_calls,
    setting,
    stand_in,
)
from grader.inference.estimation.derivation import Derivation
from grader.inference.estimation.fitting import Fit, Fitter
from grader.inference.frequentist.moments import MomentDerivation
from grader.inference.model.model import Method, Model
from grader.inference.optimise.objective import Objective, value_at
from grader.notation.edit import free_indices, free_names
from grader.notation.evaluate.shared import KNOWN_SUMS
from grader.notation.figures import to_exact, to_float
from grader.notation.tree import Call, Node, Table
from grader.notation.values import Real, Value


class Dataset(Fitter, CacheOwner):
    """One student's data, with each fit to them made at most once."""

    def __init__(self, estimates: Estimates, data: Values, thorough: bool = False) -> None:
        super().__init__(data, thorough)
        self.estimates = estimates
        self.calls: dict[object, Value] = {}  # the value of each call on the model

    def fit(self, model: Model, derivation: Derivation) -> Fit:
        if isinstance(derivation, MomentDerivation):
            return self._by_moments(derivation)
        return super().fit(model, derivation)

    @remembered
    def _by_moments(self, derivation: MomentDerivation) -> Fit:
        return derivation.fit(self.data)

    def fit_by(self, method: Method, given: Settings) -> Fit:
        return self.fit(self.estimates.model(given), self.estimates.derivation(method, given))

    @remembered
    def under(self, estimates: Estimates) -> Dataset:
        """The same data, for another model."""
        other = Dataset(estimates, self.data)
        other.sums = self.sums
        return other

    @cached_property
    def values(self) -> Values:
        """The data, and the names that the model brings in, such as N."""
        model, total = self.estimates.exercise.model, self.estimates.exercise.total
        values = {**self.data, **(model.values(self.data) if model else {}), KNOWN_SUMS: self.sums}
        return {**values, LENGTH: total(values)} if total else values


Compute: TypeAlias = Callable[[Dataset, Values], Value]


class Quantity:
    """A formula that may call on the model. Making one derives all that it will need."""

    def __init__(self, tree: Node, place: Place, estimates: Estimates) -> None:
        self.tree = tree
        self.place = place
        self._estimates = estimates
        self._calls: dict[str, Compute] = {}
        with placed(place):
            self._formula = SpecFormula(replace_model_calls(tree, self._lift), place)

    @staticmethod
    def of(tree: Node, estimates: Estimates) -> Quantity:
        """A formula that grader made itself, compiled once an exercise."""
        return _own_quantity(estimates, tree)

    def __call__(self, dataset: Dataset, extra: Values | None = None) -> Value:
        values = dataset.values
        if extra and extra is not values:
            values = {**values, **extra}
        if self._calls:
            with placed(self.place):
                calls = {name: compute(dataset, values) for name, compute in self._calls.items()}
            values = {**values, **calls}
        return self._formula(values)

    def _lift(self, call: Call) -> Node:
        name = f"{call.function} {len(self._calls)}"
        compute: Compute = MODEL_FUNCTIONS[call.function].compile(
            ModelCall(call, self.place, self._estimates)
        )
        token = self._estimates.token(call)

        def once(dataset: Dataset, values: Values) -> Value:
            if values is not dataset.values:
                return compute(dataset, values)
            if token not in dataset.calls:
                dataset.calls[token] = compute(dataset, values)
            return dataset.calls[token]

        self._calls[name] = once
        return stand_in(name, free_indices(call))


@remembered
def _own_quantity(estimates: Estimates, tree: Node) -> Quantity:
    return Quantity(tree, estimates.model().place, estimates)


class ModelCall:
    """One call on the model, with its options compiled."""

    def __init__(self, tree: Call, place: Place, estimates: Estimates) -> None:
        self.tree, self.place, self.estimates = tree, place, estimates
        self.given, self.method = setting(tree, "given"), method_of(tree)
        self.model = estimates.model(self.given)
        self._at = [(name, self.compiled(formula)) for name, formula in setting(tree, "at")]

    @property
    def of(self) -> Node:
        return self.tree.arguments[0]

    def compiled(self, tree: Node) -> Quantity:
        return Quantity(tree, self.place, self.estimates)

    def objective(self, dataset: Dataset) -> Objective:
        return dataset.objective(self.model, self.method)

    def point(self, dataset: Dataset, values: Values) -> dict[str, Value]:
        """The values under `at`."""
        return {name: quantity(dataset, values) for name, quantity in self._at}


_Compile: TypeAlias = Callable[[ModelCall], Compute]


def model_function(*names: str, public: bool = False) -> Callable[[_Compile], _Compile]:
    """Register how these calls are compiled. An author may write one that is `public`."""

    def register(compile_call: _Compile) -> _Compile:
        def checked(call: ModelCall) -> Compute:
            if public:
                _check_argument(call.tree, call.model)
            return compile_call(call)

        for name in names:
            method = Method(name) if name in tuple(Method) else Method.MAP
            MODEL_FUNCTIONS[str(name)] = ModelFunction(checked, public, method)
        return compile_call

    return register


@model_function(*Method, public=True)
def _estimate(call: ModelCall) -> Compute:
    derivation = call.estimates.derivation(call.method, call.given)
    return lambda dataset, _: dataset.fit(call.model, derivation).estimate(call.of)


@model_function("likelihood", "log_likelihood")
def _objective_at(call: ModelCall) -> Compute:
    log = call.tree.function == "log_likelihood"
    return lambda dataset, at: value_at(call.objective(dataset), call.point(dataset, at), log)


@model_function("formula_at")
def _formula_at(call: ModelCall) -> Compute:
    """A formula in the parameters, at the values under `at`."""
    formula = call.compiled(call.of)
    return lambda dataset, values: formula(dataset, {**values, **call.point(dataset, values)})


def _check_argument(call: Call, model: Model) -> None:
    names = model.names
    strange = any(key != "given" or not isinstance(tree, Table) for key, tree in call.keywords)
    if strange or len(call.arguments) != 1 or free_names(call.arguments[0]).isdisjoint(names):
        raise argument_error(call.function, model)


def from_float(value: float) -> Real:
    """A short decimal if the float is one but for noise, and otherwise a ball, as for a root."""
    short = to_exact(float(f"{value:.5g}"))
    return short if abs(to_float(short) - value) <= 1e-10 * abs(value) else arb(value)
