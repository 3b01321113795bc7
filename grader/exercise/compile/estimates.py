"""The formulas derived from an exercise's model, each derived once and then stored."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from grader.errors import ExerciseError
from grader.exercise.compile.caching import CacheOwner, remembered
from grader.exercise.spec.exercise import Exercise, Settings
from grader.exercise.spec.model_calls import (
    MODEL_FUNCTIONS,
    is_estimate,
    method_of,
    replace_model_calls,
    setting,
)
from grader.inference.estimation.derivation import Derivation, derive
from grader.inference.estimation.solving_steps import SolvingSteps, solving_steps
from grader.inference.expectation.formulas import Derive, Formulas, derived
from grader.inference.expectation.sampling_model import SamplingModel
from grader.inference.frequentist.moments import MomentDerivation, derive_moments
from grader.inference.model.formulas import likelihood, log_likelihood
from grader.inference.model.model import Method, Model
from grader.notation.edit import substitute
from grader.notation.print.text import plain
from grader.notation.tree import Call, Node


class Estimates(CacheOwner):
    """Most methods take `given`, the parameters that a part treats as known."""

    def __init__(self, exercise: Exercise, stored: Mapping[str, Any] | None = None) -> None:
        self.exercise = exercise
        self._models: dict[Settings, Model] = {}
        self._derivations: dict[str, Derivation] = {}
        self._samplings: dict[Settings, SamplingModel] = {}
        self._formulas: dict[str, Formulas] = {}
        self._moments: dict[Settings, Derivation] = {}
        self._tokens: dict[Call, object] = {}
        self.others: dict[str, Estimates | None] = {}  # under wrong models, by their names
        self._stored_others: Mapping[str, Any] = {}
        if stored and stored["model"] == exercise.model_source:
            self._stored_others = stored.get("others", {})
            self._formulas = {
                k: Formulas.from_json(x) for k, x in stored.get("formulas", {}).items()
            }
            self._derivations = {
                name: Derivation.from_json(plain_data)
                for name, plain_data in stored["derivations"].items()
            }

    def stored(self) -> dict[str, Any]:
        derivations = {name: found.to_json() for name, found in self._derivations.items()}
        stored: dict[str, Any] = {"model": self.exercise.model_source, "derivations": derivations}
        further = {
            "formulas": {name: found.to_json() for name, found in self._formulas.items()},
            "others": {name: other.stored() for name, other in self.others.items() if other},
        }
        return stored | {key: found for key, found in further.items() if found}

    def under(self, name: str, change: Callable[[Model], Model | None]) -> "Estimates | None":
        """The estimates if the model were changed in this way, where it can be."""
        if name not in self.others:
            model, stored = change(self.model()), self._stored_others.get(name)
            exercise = replace(self.exercise, model=model)
            self.others[name] = Estimates(exercise, stored) if model else None
        return self.others[name]

    def token(self, call: Call) -> object:
        """The same for equal calls on the model, and quick to look up, which a tree is not."""
        return self._tokens.setdefault(call, object())

    def model(self, given: Settings = ()) -> Model:
        whole = self.exercise.model
        if whole is None:
            raise ExerciseError("An estimate needs a model, and there is none.", "Add a 'model'.")
        if given and given not in self._models:
            self._models[given] = whole.given({name: self.closed(tree) for name, tree in given})
        return self._models[given] if given else whole

    def derivation(self, method: Method, given: Settings = ()) -> Derivation:
        model = self.model(given)
        if method is Method.MOMENTS:
            if given not in self._moments:
                found = self.formulas(derive_moments, given)
                self._moments[given] = MomentDerivation.of(found, self.sampling(given))
            return self._moments[given]
        if method not in model.methods:
            cause = "A MAP estimate needs a prior, and the model has none."
            raise ExerciseError(cause, "Add 'prior' to the model, or use mle(…).")
        name = _name(method, given)
        if name not in self._derivations:
            self._derivations[name] = derive(model, method, self.exercise.samples)
        return self._derivations[name]

    @remembered
    def steps(self, method: Method, given: Settings = ()) -> SolvingSteps:
        """The algebra that leads to a derivation's formulas."""
        derivation = self.derivation(method, given)
        return solving_steps(self.model(given), derivation, self.exercise.samples)

    def sampling(self, given: Settings = ()) -> SamplingModel:
        if given not in self._samplings:
            self._samplings[given] = SamplingModel(self.model(given), self.exercise.samples)
        return self._samplings[given]

    def formulas(self, derive: Derive, given: Settings, *about: Node) -> Formulas:
        """What a derivation over the sampling distribution gives."""
        name = "; ".join([_name(derive.__name__, given), *map(plain, about)])
        if name not in self._formulas:
            self._formulas[name] = derived(derive, self.sampling(given), *about)
        return self._formulas[name]

    def in_unknowns(self, tree: Node, given: Settings) -> Node:
        """A formula in the parameters, with those that are given put in."""
        return substitute(tree, {name: self.closed(value) for name, value in given})

    def closed(self, tree: Node) -> Node:
        """The tree with a formula in the data for each call on the model that has one."""
        return replace_model_calls(tree, self._closed_call)

    @remembered
    def _closed_call(self, call: Call) -> Node:
        if is_estimate(call):
            derivation = self.derivation(method_of(call), setting(call, "given"))
            return derivation.estimator(call.arguments[0]) or call
        formula = self.at_point(call)
        return call if formula == call else self.closed(formula)

    def at_point(self, call: Call) -> Node:
        """A call that has a formula in the data and other calls, written out. Others stay."""
        if expand := MODEL_FUNCTIONS[call.function].expand:
            return expand(call, self) or call
        at = dict(setting(call, "at"))
        if call.function == "formula_at":
            return substitute(call.arguments[0], at)
        if call.function in ("likelihood", "log_likelihood"):
            model, method = self.model(setting(call, "given")), method_of(call)
            log = call.function == "log_likelihood"
            return substitute(
                log_likelihood(model, method) if log else likelihood(model, method), at
            )
        return call


def _name(what: str, given: Settings) -> str:
    return ", ".join([what, *(f"{name} = {plain(tree)}" for name, tree in given)])
