"""The asks `fisher_information` and `cramer_rao`."""

from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import replace
from itertools import combinations_with_replacement
from typing import Self

from grader.document.passage import Passage, maths
from grader.errors import ExerciseError
from grader.exercise.asks.base import RightAnswer, Rule, UsualMistake
from grader.exercise.asks.frequentist.parametric import RATE_FOR_SCALE, ParametricAsk
from grader.exercise.asks.mistakes import LOST_SIGN
from grader.exercise.asks.options import WordOption
from grader.exercise.asks.passages import filled, is_asked
from grader.exercise.asks.rules import instead
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.quantity import from_float
from grader.inference.expectation.formulas import Formulas
from grader.inference.expectation.quadrature import float_of
from grader.inference.frequentist.comparison import sample_size
from grader.inference.frequentist.information import (
    bound_at,
    derive_information,
    information_at,
    require_scalars,
)
from grader.inference.frequentist.regularity import has_kinks, require_regular
from grader.inference.model.formulas import derivative, log_likelihood, slope_of
from grader.inference.model.model import Data, Method, Model
from grader.inference.symbolic.algebra import ONE, divide, multiply
from grader.inference.symbolic.calculus import differentiate
from grader.marking.kinds import answer_kind
from grader.notation.edit import call, free_names, number, substitute
from grader.notation.print.latex import latex
from grader.notation.print.text import plain
from grader.notation.tree import Items, Label, Name, Node
from grader.notation.values import Value

PER = WordOption(
    "per",
    "Whether the information is that of the whole sample, or of one observation.",
    Label("sample"),
    ("sample", "observation"),
)


def _entrywise(tree: Node, change: Callable[[Node], Node]) -> Node:
    if isinstance(tree, Items):
        return Items(tuple(_entrywise(item, change) for item in tree.items))
    return change(tree)


def _per(word: str) -> Rule:
    return instead(lambda ask: ask.word(PER) != word and ask.choosing(PER, Label(word)))


def _reciprocal(key: RightAnswer) -> Node | None:
    return call("/", ONE, key.tree) if key.ask and len(key.ask.of) == 1 else None


class _InformationAsk(ParametricAsk):
    needs_maximum = False

    def completed(self, model: Model) -> Self:
        require_regular(model, "The Fisher information")
        require_scalars(model)
        return super().completed(model)

    def matrix(self, estimates: Estimates) -> list[tuple[Node, ...]]:
        """By rows, in all the parameters. Empty if it has no formula."""
        return self.formulas(estimates).rows("information")

    def formula_working(self, estimates: Estimates) -> Iterator[Passage]:
        model = estimates.model(self.given)
        if has_kinks(log_likelihood(model, Method.MLE), model):
            yield Passage("The information is the expected product of the log-likelihood's slopes.")
            return
        yield Passage("The information is minus the expected second derivative of $\\ell$.")
        for first, second in combinations_with_replacement(map(Name, self.about(model)), 2):
            below = rf"\partial {latex(first)}" + (
                "^2" if first == second else rf"\,\partial {latex(second)}"
            )
            curvature = slope_of(model, derivative(model, Method.MLE, first), second)
            yield filled(rf"$$\frac{{\partial^2 \ell}}{{{below}}} = ◊$$", curvature)
        yield from self.facts(estimates, "information")

    def about(self, model: Model) -> tuple[str, ...]:
        return model.names


class FisherInformationAsk(_InformationAsk):
    name = "fisher_information"
    declared = (PER,)
    takes_several = True
    one_at_a_time = False
    hints = (
        "Differentiate the log-likelihood twice, and change the sign.",
        "Then take the expectation: the answer must not hold the observations.",
    )
    mistakes = (
        UsualMistake(
            "one_for_sample",
            "one observation for the sample",
            "This is the information in one observation, and that of the sample is asked for.",
            _per("observation"),
            guarded=True,
        ),
        UsualMistake(
            "sample_for_one",
            "the sample for one observation",
            "This is the whole sample's information, and that of one observation is asked for.",
            _per("sample"),
            guarded=True,
        ),
        UsualMistake(
            "variance_for_information",
            "variance for information",
            "This is a variance. The information is its reciprocal.",
            _reciprocal,
        ),
        replace(LOST_SIGN, rule=lambda key: _entrywise(key.tree, lambda x: call("neg", x))),
        RATE_FOR_SCALE,
    )

    def completed(self, model: Model) -> Self:
        ask = super().completed(model)
        held = [free_names(of) & set(model.names) for of in ask.of]
        if any(len(names) != 1 for names in held) or len(set(held)) < len(held):
            cause = f"The information for '{plain(Items(ask.of))}' depends on what is held fixed."
            raise ExerciseError(cause, "Use a formula in one parameter, or ask for 'cramer_rao'.")
        return ask

    @property
    def answer_kind(self) -> str | None:
        kind = "matrix" if self.at else answer_kind("matrix").with_symbols
        return kind if len(self.of) > 1 else super().answer_kind

    @property
    def is_never_negative(self) -> bool:
        return len(self.of) == 1

    def about(self, model: Model) -> tuple[str, ...]:
        return tuple(min(free_names(of) & set(model.names)) for of in self.of)

    def subject(self, model: Model) -> str:
        if len(self.of) > 1:
            return f"the Fisher information matrix for {self.of_text}, in that order"
        return f"the Fisher information for {self.of_text}"

    def conventions(self, model: Model) -> Iterable[str]:
        whose = "the whole sample" if self.word(PER) == "sample" else "one observation"
        others = ", with the other parameters fixed" * (len(self.of) < len(self.free(model)))
        yield f"Use the expected information of {whose}{others}."

    def idle_symbols(self, model: Model) -> Set[str]:
        sizes = Items(tuple(factor.size for factor in model.likelihood if factor.size))
        return frozenset() if self.word(PER) == "sample" else free_names(sizes)

    def left_side(self) -> str:
        return f"I{'_1' * (self.word(PER) != 'sample')}({', '.join(map(latex, self.of))})"

    def formulas(self, estimates: Estimates) -> Formulas:
        return estimates.formulas(derive_information, self.given)

    def _divisors(self, model: Model) -> list[list[tuple[int, int, Node]]]:
        """For each entry: its place in the whole matrix, and what that is to be divided by."""
        size = sample_size(model) if self.word(PER) == "observation" else ONE
        each = [
            (model.names.index(name), differentiate(of, Name(name)))
            for of, name in zip(self.of, self.about(model), strict=True)
        ]
        return [[(j, k, multiply(size, a, b)) for k, b in each] for j, a in each]

    def formula(self, estimates: Estimates) -> Node | None:
        if not (matrix := self.matrix(estimates)):
            return None
        rows = [
            Items(tuple(divide(matrix[j][k], below) for j, k, below in row))
            for row in self._divisors(estimates.model(self.given))
        ]
        return Items(tuple(rows)) if len(rows) > 1 else rows[0].items[0]

    def numerically(self, estimates: Estimates, values: Data) -> Value:
        matrix = information_at(estimates.sampling(self.given), values)
        rows = [
            tuple(from_float(matrix[j, k] / float_of(below, values)) for j, k, below in row)
            for row in self._divisors(estimates.model(self.given))
        ]
        return tuple(rows) if len(rows) > 1 else rows[0][0]

    def formula_working(self, estimates: Estimates) -> Iterator[Passage]:
        yield from super().formula_working(estimates)
        for of, name in zip(self.of, self.about(estimates.model(self.given)), strict=True):
            if of != Name(name):
                slope = maths(differentiate(of, Name(name)))
                yield Passage(
                    f"Each derivative in {maths(of)} is that in {maths(Name(name))} over {slope}."
                )
        if self.word(PER) == "observation":
            yield Passage("For one observation, divide by their number.")


def _of_one_observation(key: RightAnswer) -> Node | None:
    size = sample_size(key.estimates.model())
    return None if size == ONE else multiply(size, key.tree)


def _without_slope(power: int) -> Rule:
    def rule(key: RightAnswer) -> Node | None:
        ask = key.ask_as(CramerRaoAsk)
        if len(names := ask.unknowns(key.model)) > 1 or isinstance(ask.of[0], Name):
            return None
        slope = differentiate(ask.of[0], Name(names[0]))
        at = substitute(slope, dict(ask.at))
        return divide(key.tree, call("^", at, number(power)))

    return rule


def _others_known(key: RightAnswer) -> Node | None:
    ask = key.ask_as(CramerRaoAsk)
    if len(ask.unknowns(key.model)) > 1 or len(key.model.names) == 1:
        return None
    return call("/", ONE, ask.changed_to(FisherInformationAsk).key(key.estimates))


class CramerRaoAsk(_InformationAsk):
    name = "cramer_rao"
    hints = (
        "Start from the Fisher information of the whole sample.",
        r"For a function $g(\theta)$, the bound is $g'(\theta)^2/I(\theta)$.",
    )
    mistakes = (
        UsualMistake(
            "one_for_sample",
            "one observation for the sample",
            "This uses the information in one observation. The bound is for the whole sample.",
            _of_one_observation,
            guarded=True,
        ),
        UsualMistake(
            "no_delta",
            "the derivative left out",
            "This is the bound for the parameter itself. A function needs its derivative too.",
            _without_slope(2),
            guarded=True,
        ),
        UsualMistake(
            "slope_not_squared",
            "the derivative not squared",
            "The derivative of the function must be squared, as a variance is.",
            _without_slope(1),
        ),
        UsualMistake(
            "information_for_variance",
            "information for its reciprocal",
            "This is the information. The bound on the variance is its reciprocal.",
            _reciprocal,
        ),
        UsualMistake(
            "others_known",
            "the other parameters taken as known",
            "This inverts one entry of the information. Invert the whole matrix.",
            _others_known,
        ),
        RATE_FOR_SCALE,
    )

    def subject(self, model: Model) -> str:
        return f"the Cramér–Rao bound on the variance of an unbiased estimator of {self.of_text}"

    def conventions(self, model: Model) -> Iterable[str]:
        others = ", with the other parameters unknown too" * (len(self.free(model)) > 1)
        yield f"The estimator uses the whole sample{others}."

    def left_side(self) -> str:
        return r"\text{bound}"

    def formulas(self, estimates: Estimates) -> Formulas:
        return estimates.formulas(derive_information, self.given, self.target(estimates))

    def formula(self, estimates: Estimates) -> Node | None:
        return self.formulas(estimates).trees.get("bound")

    def numerically(self, estimates: Estimates, values: Data) -> Value:
        return from_float(bound_at(estimates.sampling(self.given), self.target(estimates), values))

    def equivalents(self, estimates: Estimates) -> Iterator[Node]:
        model = estimates.model(self.given)
        if len(model.names) == 1:
            (name,) = map(Name, model.names)
            information = replace(self, of=(name,)).changed_to(FisherInformationAsk)
            slope = substitute(differentiate(self.of[0], name), dict(self.point(model)))
            top = call("^", slope, number(2))
            yield call("/", top, information.call(name))
            each = information.choosing(PER, Label("observation")).call(name)
            yield call("/", top, call("*", sample_size(model), each))

    def formula_working(self, estimates: Estimates) -> Iterator[Passage]:
        if not is_asked(estimates, FisherInformationAsk, self.given):
            yield from super().formula_working(estimates)
        names = [*map(Name, estimates.model(self.given).names)]
        if matrix := self.matrix(estimates):
            whole = Items(tuple(map(Items, matrix))) if len(names) > 1 else matrix[0][0]
            yield filled(f"$$I({', '.join(map(latex, names))}) = ◊$$", whole)
        slopes = [differentiate(self.of[0], name) for name in names]
        if len(names) > 1:
            gradient = ", ".join(map(latex, slopes))
            yield Passage(
                rf"The bound is $g^{{T}} I^{{-1}} g$, where $g = ({gradient})$ is the gradient"
                f" of {self.of_text}."
            )
        elif slopes == [ONE]:
            yield Passage("The bound is the reciprocal of the information.")
        else:
            yield Passage(
                f"The derivative of {self.of_text} is {maths(slopes[0])}. The bound is its square,"
                " over the information."
            )
