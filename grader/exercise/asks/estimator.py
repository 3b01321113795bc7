"""The asks for the maximum: `estimator`, its formula, and `estimate`, its value."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import replace
from itertools import takewhile
from typing import ClassVar, Self

from grader.errors import ExerciseError
from grader.exercise.asks.base import Ask, FormulaAsk, LaterAnswer, NumberAsk, UsualMistake
from grader.exercise.asks.derivative import TO_EQUATION, SlopeAsk, unchanged
from grader.exercise.asks.hints import for_maximum, for_numbers
from grader.exercise.asks.mistakes import (
    BASE_TEN,
    LOST_SIGN,
    MISCOUNTED,
    NO_COEFFICIENT,
    WRONG_METHOD,
    WRONG_PROBABILITY,
    with_method,
)
from grader.exercise.asks.prompts import METHOD_WORDS, lagrangian_text, settings_text, with_hats
from grader.exercise.compile.elimination import solved_for
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.forms import AnswerForm
from grader.exercise.compile.quantity import Dataset
from grader.exercise.compile.symbols import without
from grader.exercise.spec.exercise import Settings
from grader.exercise.spec.fields import Field
from grader.exercise.spec.model_calls import model_call
from grader.inference.estimation.solution import substituted
from grader.inference.frequentist.moments import derive_moments
from grader.inference.model.formulas import multipliers
from grader.inference.model.model import Method, Model, NoEstimate
from grader.inference.symbolic.algebra import ONE, ZERO
from grader.marking.shape import Symbol
from grader.notation.edit import call, free_names, rename_index, replace_nodes, substitute
from grader.notation.print.text import plain
from grader.notation.tree import Entry, Items, Name, Node, Reduction

_VALUE = "value asked for"  # a name that no symbol can have
_MOMENT_HINTS = (
    "Find the mean of one observation as a formula in the parameters.",
    "Set it equal to the sample's mean. If that does not fix them, go on to the squares.",
)
_UPSIDE_DOWN = UsualMistake(
    "upside_down",
    "a fraction upside down",
    "A fraction is upside down. Check the step in which you solve for the parameter.",
    lambda key: call("/", ONE, key.tree),
)


class _MaximumAsk(Ask):
    methods = tuple(Method)
    transitions = (*TO_EQUATION, unchanged)
    mistakes = (
        *WRONG_METHOD,
        *MISCOUNTED,
        BASE_TEN,
        NO_COEFFICIENT,
        *WRONG_PROBABILITY,
        _UPSIDE_DOWN,
        LOST_SIGN,
    )

    @property
    def estimated(self) -> tuple[Node, ...]:
        return self.of

    def advice(self, estimates: Estimates) -> tuple[str, ...]:
        if self.method is Method.MOMENTS:
            return (*super().advice(estimates), *_MOMENT_HINTS)
        model = estimates.model(self.given)
        derivation, unknowns = estimates.derivation(self.method, self.given), self.unknowns(model)
        last = [] if self.is_formula else [for_numbers(derivation, unknowns)]
        return (*for_maximum(model, derivation, self.of, unknowns), *last)

    def conventions(self, model: Model) -> Iterable[str]:
        if self.method is Method.MOMENTS:
            yield "Use the lowest moments that fix the parameters, each as a plain mean."

    def label(self, model: Model) -> str:
        return with_hats(self.of[0], model.names, self.method) if len(self.of) == 1 else ""

    def conditions(self, estimates: Estimates) -> tuple[Node, ...]:
        if self.method is not Method.MOMENTS:
            return ()
        return estimates.formulas(derive_moments, self.given).listed("where")

    def subject(self, noun: str, model: Model) -> str:
        if set(self.unknowns(model)) <= set(self.free(model)):
            return f"the {METHOD_WORDS[self.method]} {noun} of {self.of_text}"
        maximised = lagrangian_text(self.method, model)
        return f"the multiplier {self.of_text} at the stationary point of the {maximised}"

    def estimator(self, of: Node, estimates: Estimates) -> Node:
        derivation = estimates.derivation(self.method, self.given)
        if (formula := derivation.estimator(of)) is None:
            cause = f"No formula was found for the estimator of {plain(of)}. {derivation.note}"
            equation = " or 'ask: equation'" * (self.method is not Method.MOMENTS)
            raise ExerciseError(cause.strip(), f"Use 'ask: estimate'{equation}.")
        return formula

    def can_solve(self, model: Model) -> bool:
        """Whether a slope that is set to zero can be checked against the answer."""
        unknowns = self.unknowns(model)
        if len(self.of) != 1 or len(unknowns) != 1:
            return False
        parameter = next((p for p in model.parameters if p.name == unknowns[0]), None)
        if parameter is None or parameter.total is not None:
            return self.is_whole_parameter
        return not (parameter.integer or parameter.length) and bool(_root(ONE, self.of[0]))

    @property
    def is_whole_parameter(self) -> bool:
        """Whether it asks for a whole parameter or a multiplier, and no function of one."""
        of = self.of[0]
        return isinstance(of, Name) or (isinstance(of, Entry) and isinstance(of.index, str))

    def constrained_root(self, slope: Node, model: Model) -> Node | None:
        """Of a vector with a total, or of its multiplier: what solves the Lagrangian's slope."""
        (unknown,) = self.unknowns(model)
        for vector, multiplier in multipliers(model).items():
            total = next(p.total for p in model.parameters if p.name == vector)
            if unknown in (vector, multiplier) and total:
                # The slope is taken to be w/p + sλ, whose root is p = −w/(sλ).
                ones: dict[Node, Node] = {Entry(vector, "i"): ONE}
                weight, shifted = (
                    substitute(replace_nodes(slope, ones.get), {multiplier: x}) for x in (ZERO, ONE)
                )
                if unknown == multiplier:
                    weight = call("/", weight, call("-", weight, shifted))
                scale = call("/", Reduction("sum", "j", rename_index(weight, "i", "j")), total)
                return scale if unknown == multiplier else call("/", weight, scale)
        return None

    def estimate(self, of: Node) -> Node:
        """`mle(of)` or `map(of)`, with the whole of a vector written one way."""
        if isinstance(of, Entry) and isinstance(of.index, str):
            of = Name(of.name)
        return model_call(str(self.method), of, given=self.given)


class EstimatorAsk(_MaximumAsk, FormulaAsk):
    name = "estimator"
    one_at_a_time = True
    options = (*FormulaAsk.options, "working")
    own_options: ClassVar[Mapping[str, object]] = {
        "working": {"type": "boolean", "description": "Whether to mark the whole derivation."}
    }

    def read_at(self, field: Field, model: Model, free: Set[str], known: Set[str]) -> Settings:
        return field.settings("at", model.data_names(self.method))

    def completed(self, model: Model) -> Self:
        return super().completed(model).entrywise(model)

    def instruction(self, model: Model) -> str:
        subject = self.subject("estimator", model)
        if self.at:
            return f"Work out what {subject} gives when {settings_text(self.at, model)}."
        return f"Find a formula for {subject}, in terms of the data."

    def formula(self, estimates: Estimates) -> Node:
        return self.estimator(self.of[0], estimates)

    @property
    def quantity(self) -> Node:
        return self.estimate(self.of[0])

    def form(self, key: Node, declared: tuple[Symbol, ...], estimates: Estimates) -> AnswerForm:
        """Another parameter stands for its own estimate, as b does in Σ(y − bx)²/N."""
        model = estimates.model(self.given)
        derivation = estimates.derivation(self.method, self.given)
        about = self.unknowns(model)
        # Only those solved before it: otherwise each of two estimators could be given as the other.
        before = takewhile(lambda name: name not in about, derivation.sequential)
        usable = set(before) if set(about) <= set(model.names) else set()
        symbols = self.symbols(declared, estimates)
        if lacking := free_names(key) - symbols.keys():
            # The moments are those of the values, where the likelihood has only their counts.
            symbols = self.symbols((*map(Symbol, sorted(lacking)), *declared), estimates)
            symbols = without(symbols, estimates.sampling(self.given).observed - lacking)
        symbols = without(symbols, {*about, *model.names} - usable)
        others = symbols.keys() & set(model.names)
        public = (
            replace(symbol, meaning="its estimate") if name in others else symbol
            for name, symbol in symbols.items()
        )
        private = (
            replace(symbol, definition=derivation.estimators[name]) if name in others else symbol
            for name, symbol in symbols.items()
        )
        shapes = self.shape(tuple(public), model), self.shape(tuple(private), model)
        if free_names(short := substituted(self.of[0], derivation.sequential)) <= symbols.keys():
            key = short
        own_numbers = _constants(model, self, estimates) & symbols.keys()
        return AnswerForm(*shapes, key, frozenset(own_numbers))

    def check(self, dataset: Dataset) -> None:
        fit = dataset.fit_by(self.method, self.given)
        if not fit.by_formula:
            cause = fit.problem or "The estimator's formula does not give the maximum."
            raise NoEstimate(cause, "Change the data, or add a condition under 'require'.")

    def rests_on(self, earlier: Ask, model: Model) -> bool:
        if self.at:
            return earlier.estimated == self.estimated and super().rests_on(earlier, model)
        if set(self.unknowns(model)) <= set(multipliers(model).values()):
            # A multiplier is found from the slope in its vector.
            vectors = (Name(x) for x, y in multipliers(model).items() if (Name(y),) == self.of)
            about = replace(self, of=tuple(vectors))
            return (
                isinstance(earlier, SlopeAsk) and bool(about.of) and about.rests_on(earlier, model)
            )
        return self.can_solve(model) and super().rests_on(earlier, model)

    def follows(self, answer: LaterAnswer, carried: Node, model: Model) -> bool:
        if self.at:
            return super().follows(answer, carried, model)
        if constrained := self.constrained_root(carried, model):
            return answer.matches(constrained, answer.tree)
        if (root := _root(answer.tree, self.of[0])) is None or not answer.is_substantial():
            return False
        # Their estimator must make their slope 0, wherever that slope is defined. A slope that is
        # 0 for every estimator leads to none.
        slopes = (substitute(carried, root), carried)
        solved, vacuous = (answer.matches(call("+", ONE, slope), ONE) for slope in slopes)
        return solved and not vacuous


class EstimateAsk(_MaximumAsk, NumberAsk):
    name = "estimate"
    options = ("method", "of", "given", "negative")

    def instruction(self, model: Model) -> str:
        return f"Work out {self.subject('estimate', model)} for your data."

    def number(self, of: Node, estimates: Estimates) -> Node:
        is_multiplier = free_names(of) & set(multipliers(estimates.model(self.given)).values())
        return self.estimator(of, estimates) if is_multiplier else self.estimate(of)

    def key_by(self, method: Method, estimates: Estimates) -> Node:
        return with_method(self.key(estimates), self.method, method)

    def rests_on(self, earlier: Ask, model: Model) -> bool:
        """The estimate of one parameter solves the equation, as its estimator does."""
        return self.can_solve(model) and super().rests_on(earlier, model)

    def follows(self, answer: LaterAnswer, carried: Node, model: Model) -> bool:
        if constrained := self.constrained_root(carried, model):
            return answer.is_value_of(constrained)
        (unknown,) = free_names(self.of[0])
        others = {name: self.estimate(Name(name)) for name in model.names if name != unknown}
        root = _root(Name(_VALUE), self.of[0]) or {}
        return answer.is_root_of(substitute(carried, others | root), _VALUE)


ASKS = (EstimatorAsk, EstimateAsk)


def _root(estimator: Node, of: Node) -> dict[str, Node] | None:
    """The parameter, given a formula for it or for a function of it."""
    names = sorted(free_names(of))
    root = solved_for(Name(names[0]), of, estimator) if len(names) == 1 else None
    return {names[0]: root} if root else None


def _constants(model: Model, ask: Ask, estimates: Estimates) -> set[str]:
    """The numbers that define the model, unlike the data: an estimator may have them put in."""
    exercise = estimates.exercise
    observed = _names(factor.observed for factor in model.likelihood)
    is_written_out = any(factor.observed is None for factor in model.likelihood)
    fixed = {entry.name for entry in exercise.data.entries if entry.fixed}
    of_data = model.data_names(Method.MLE)
    constants = model.data_names(ask.method) - of_data | _names(tree for _, tree in ask.given)
    if not is_written_out and not observed <= fixed:
        constants |= of_data & fixed
    return {name for name in constants - observed if name not in model.lengths}


def _names(trees: Iterable[Node | None]) -> frozenset[str]:
    return free_names(Items(tuple(tree for tree in trees if tree is not None)))
