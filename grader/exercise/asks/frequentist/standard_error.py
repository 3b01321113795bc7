"""The ask `standard_error`: from the observed information, and by the delta method."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Self

from grader.document.passage import Passage, joined, maths
from grader.errors import ExerciseError
from grader.exercise.asks.base import UsualMistake
from grader.exercise.asks.frequentist.information import CramerRaoAsk
from grader.exercise.asks.function import FunctionAsk
from grader.exercise.asks.passages import filled, hat, matrix_table, with_constants, without_noise
from grader.exercise.asks.prompts import with_hats
from grader.exercise.asks.rules import each_number
from grader.exercise.compile.caching import remembered
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.quantity import Compute, Dataset, ModelCall, from_float
from grader.exercise.spec.exercise import Settings
from grader.exercise.spec.model_calls import estimates_of
from grader.inference.frequentist.comparison import sample_size
from grader.inference.frequentist.wald import Curvature, curvature, entries_of, require_curvature
from grader.inference.model.formulas import derivative, slope_of
from grader.inference.model.model import Data, Method, Model
from grader.inference.symbolic.algebra import ONE, TWO, add, negate
from grader.inference.symbolic.calculus import differentiate
from grader.notation.edit import call, free_names, substitute
from grader.notation.tree import Entry, Name, Node
from grader.notation.values import Value

_BY_HAND = 3  # parameters, beyond which nobody inverts the information in symbols


@remembered
def _curvature_of(dataset: Dataset, given: Settings) -> Curvature:
    return curvature(dataset.fit_by(Method.MLE, given))


def _observed_information(model: Model) -> Node | None:
    """As a formula, if there is one parameter."""
    if len(model.names) > 1 or model.parameters[0].length:
        return None
    name = Name(model.names[0])
    return add(negate(slope_of(model, derivative(model, Method.MLE, name), name)))


def of_one_observation(error: Node, model: Model) -> Node:
    return call("*", error, call("sqrt", sample_size(model)))


def _without_delta(ask: "StandardErrorAsk", tree: Node, estimates: Estimates) -> Node | None:
    name = ask.only_parameter(estimates.model(ask.given))
    return ask.call(name) if name and name != ask.of[0] else None


class StandardErrorAsk(FunctionAsk):
    name = "standard_error"
    options = ("method", "of", "given")
    methods = (Method.MLE,)
    hints = (
        "The observed information is minus the log-likelihood's second derivative at the estimate.",
        "Its inverse estimates the variance. For a function of the parameter, scale the standard"
        " error by the size of that function's slope.",
    )
    mistakes = (
        UsualMistake(
            "variance_for_se",
            "variance for standard error",
            "This is the estimate's variance. The standard error is its square root.",
            each_number(lambda ask, tree, _: call("^", tree, TWO)),
            guarded=True,
        ),
        UsualMistake(
            "one_for_sample",
            "one observation for the sample",
            "This is the spread of one observation. The estimate rests on the whole sample.",
            each_number(lambda ask, tree, known: of_one_observation(tree, known.model())),
        ),
        UsualMistake(
            "no_delta",
            "the delta method left out",
            "This is the parameter's own standard error. A function of it needs the delta method.",
            each_number(_without_delta),
        ),
        UsualMistake(
            "information_for_variance",
            "information for its reciprocal",
            "The information has not been inverted: more information means a smaller error.",
            each_number(lambda ask, tree, _: call("/", ONE, tree)),
        ),
    )

    def label(self, model: Model) -> str:
        if len(self.of) != 1:
            return ""
        # The sheet may give a constant by its value, and never by the data block's name for it.
        is_named = free_names(self.of[0]) <= {*model.names}
        return r"\text{se}" + f"({with_hats(self.of[0], model.names)})" * is_named

    def completed(self, model: Model) -> Self:
        require_curvature(model, "A standard error from the information")
        return super().completed(model)

    def bounds(self, model: Model) -> tuple[float | None, float | None]:
        return 0, None

    def instruction(self, model: Model) -> str:
        each = "s" * (len(self.of) > 1)
        subject = f"the maximum-likelihood estimate{each} of {self.of_text}"
        return f"Work out the standard error{each} of {subject}."

    def conventions(self, model: Model) -> Iterable[str]:
        delta = ", and the delta method" * any(not isinstance(x, Name | Entry) for x in self.of)
        yield f"Use the observed information at the estimate{delta}."

    @property
    def shown(self) -> tuple[Node, ...]:
        return self.of

    def only_parameter(self, model: Model) -> Name | None:
        """The parameter, if `of` is a formula in just one."""
        names = free_names(self.of[0]) & set(model.names)
        return Name(min(names)) if len(names) == 1 and names.isdisjoint(model.lengths) else None

    def _at_estimate(self, tree: Node, model: Model) -> Node:
        return substitute(tree, estimates_of(model.names, self.given))

    def equivalents(self, estimates: Estimates) -> Iterator[Node]:
        model = estimates.model(self.given)
        if (name := self.only_parameter(model)) and name != self.of[0]:
            slope = self._at_estimate(differentiate(self.of[0], name), model)
            yield call("*", call("abs", slope), self.call(name))
        elif information := _observed_information(model):
            yield call("/", ONE, call("sqrt", self._at_estimate(information, model)))
        # In an exponential family the expected information is the same, and students use that.
        if len(model.names) <= _BY_HAND and estimates.derivation(Method.MLE, self.given).solution:
            with suppress(ExerciseError):
                bound = self.changed_to(CramerRaoAsk).completed(model)
                if isinstance(bound, CramerRaoAsk) and bound.formula(estimates):
                    yield call("sqrt", bound.call(*self.of))

    def compute(self, call: ModelCall) -> Compute:
        call.estimates.derivation(Method.MLE, self.given)
        of = call.estimates.in_unknowns(self.of[0], self.given)

        def value(dataset: Dataset, values: Data) -> Value:
            peak = _curvature_of(dataset, self.given)
            entries, is_vector = entries_of(of, peak.surface.objective)
            errors = tuple(from_float(peak.standard_error(entry)) for entry in entries)
            return errors if is_vector else errors[0]

        return value

    def working(self, dataset: Dataset) -> Passage:
        return joined([*self.information_working(dataset), *self.error_working(dataset)])

    def information_working(self, dataset: Dataset) -> Iterator[Passage]:
        peak, model = _curvature_of(dataset, self.given), dataset.estimates.model(self.given)
        if information := _observed_information(model):
            yield Passage(
                "The observed information is minus the second derivative at the estimate."
            )
            formula = with_hats(information, model.names)
            yield filled(rf"$$J = {formula} \approx ◊$$", peak.information[0, 0])
            return
        free = [peak.surface.objective.form.unknowns[k] for k in peak.surface.free]
        yield Passage(
            "The observed information $J$ is minus the second derivatives at the estimate:"
        )
        yield matrix_table(free, without_noise(peak.information))
        yield Passage("Its inverse estimates the variances and covariances of the estimates:")
        yield matrix_table(free, without_noise(peak.covariance))

    def error_working(self, dataset: Dataset) -> Iterator[Passage]:
        peak = _curvature_of(dataset, self.given)
        for whole in self.of:
            written = dataset.estimates.in_unknowns(whole, self.given)
            for of in entries_of(written, peak.surface.objective)[0]:
                error, slopes = peak.standard_error(of), peak.gradient(of, peak.peak)
                left = r"\operatorname{se}"
                if isinstance(of, Name | Entry):
                    left += f"({hat(of)})"
                    middle = r"\frac{1}{\sqrt{J}}" if len(slopes) == 1 else r"\sqrt{◊}"
                    variance = [error**2] * (len(slopes) > 1)
                    yield filled(rf"$${left} = {middle} \approx ◊$$", *variance, error)
                    continue
                shown = with_constants(of, dataset)
                if len(slopes) == 1:
                    yield filled(
                        f"At the estimate, the derivative of {maths(shown)} is $g = ◊$.", slopes[0]
                    )
                    middle = r"\frac{|g|}{\sqrt{J}}"
                else:
                    lead = f"At the estimate, the gradient of {maths(shown)} is"
                    yield filled(f"{lead} $g = ◊$.", tuple(slopes))
                    middle = r"\sqrt{g^{T} J^{-1} g}"
                yield filled(rf"$${left} = {middle} \approx ◊$$", error)
