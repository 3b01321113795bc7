"""Asks for a formula in the true parameters, such as a bias, or with `at` for its value."""

from abc import abstractmethod
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import ClassVar, Self

from grader.document.passage import Passage, joined, listed
from grader.errors import ExerciseError
from grader.exercise.asks.base import RightAnswer, UsualMistake, Varies, points
from grader.exercise.asks.function import FunctionAsk
from grader.exercise.asks.passages import conditions_text, filled, point_text
from grader.exercise.asks.prompts import settings_text
from grader.exercise.compile.caching import remembered
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.forms import AnswerForm
from grader.exercise.compile.quantity import Compute, Dataset, ModelCall
from grader.exercise.compile.symbols import needs, with_data_symbols, without
from grader.exercise.spec.exercise import Settings
from grader.exercise.spec.model_calls import estimates_of, model_call
from grader.inference.expectation.formulas import Formulas
from grader.inference.expectation.observation import NoExpectation
from grader.inference.families.table import FAMILIES
from grader.inference.model.model import Data, Method, Model, NoEstimate, compiled
from grader.inference.model.region import region
from grader.inference.model.statement import distribution_latex
from grader.inference.model.symbols import default_symbols
from grader.inference.symbolic.algebra import ONE, ZERO, divide, tidy
from grader.inference.symbolic.intervals import never_negative
from grader.marking.kinds import answer_kind
from grader.marking.shape import Symbol
from grader.notation.edit import call, free_names, nodes, number, numeric, replace_nodes, substitute
from grader.notation.print.latex import latex
from grader.notation.print.text import plain
from grader.notation.tree import Call, Entry, Items, Label, Name, Node, Reduction
from grader.notation.values import Value

# Formulas such as λ²/(N − 2) do not hold for the smallest samples.
_LEAST_SIZE = 5
_TOTAL = "the number of observations"
_IS_NEGATIVE = call("<", Name("x"), ZERO)


@dataclass(frozen=True, kw_only=True)
class ParametricAsk(FunctionAsk):
    """As a function it is a number: at the estimate, unless it is given `at`."""

    options: ClassVar[tuple[str, ...]] = ("method", "of", "given", "at")
    methods: ClassVar[tuple[Method, ...]] = (Method.MLE,)
    one_at_a_time = True

    in_parameters: Settings = ()

    def inferred_ranges(self, estimates: Estimates) -> Iterator[str]:
        """An expectation is over a range, which a typed density does not state."""
        sampling = estimates.sampling(self.given)
        if all(factor.written for factor in sampling.model.likelihood):
            return
        for factor, one in zip(sampling.model.likelihood, sampling.observations, strict=True):
            if factor.distribution or factor.written or one.covariates:
                continue
            name = latex(Entry(one.name, factor.index or "i") if one.is_vector else Name(one.name))
            low, high = (latex(end) if end else "" for end in (one.low, one.high))
            low, high = low or r"-\infty", high or r"\infty"
            values = "whole numbers" if one.is_whole else "real numbers"
            yield f"Take ${name}$ to range over the {values} from ${low}$ to ${high}$."

    @abstractmethod
    def subject(self, model: Model) -> str: ...

    @abstractmethod
    def formulas(self, estimates: Estimates) -> Formulas:
        """What was derived for it."""

    @abstractmethod
    def formula(self, estimates: Estimates) -> Node | None: ...

    @abstractmethod
    def numerically(self, estimates: Estimates, values: Data) -> Value:
        """Where there is no formula. `values` holds the data and the parameters."""

    @abstractmethod
    def formula_working(self, estimates: Estimates) -> Iterator[Passage]:
        """The worked solution, as far as the formula."""

    @abstractmethod
    def left_side(self) -> str:
        """Its name in LaTeX, as the worked solution writes it."""

    def label(self, model: Model) -> str:
        return self.left_side()

    @property
    def is_formula(self) -> bool:
        return not self.at

    @property
    def answer_kind(self) -> str | None:
        return None if self.at else "expression"

    @property
    def quantity(self) -> Node | None:
        """Its function, at the parameters themselves."""
        return replace(self, at=self.in_parameters).call(*self.of)

    def completed(self, model: Model) -> Self:
        in_parameters = tuple((name, Name(name)) for name in model.names)
        return replace(super().completed(model), in_parameters=in_parameters)

    def instruction(self, model: Model) -> str:
        if self.at:
            return f"Work out {self.subject(model)}, at {settings_text(self.at, model)}."
        return f"Find {self.subject(model)}."

    def key(self, estimates: Estimates) -> Node:
        formula = self.formula(estimates)
        if self.at:
            each = [replace(self, at=at) for at in points(self.at, estimates.model(self.given))]
            calls = tuple(ask.call(*ask.of) for ask in each)
            return calls[0] if len(calls) == 1 else Items(calls)
        if formula is None:
            example = ", ".join(f"{name}: mle({name})" for name in self.free(estimates.model()))
            cause = f"No formula was found for 'ask: {self.name}' in this model."
            raise ExerciseError(cause, f"Ask for its value instead, with 'at: {{{example}}}'.")
        return formula

    @property
    def shown(self) -> tuple[Node, ...]:
        return self.of

    def has_rivals(self, estimates: Estimates) -> bool:
        """A key that may be simulated has no figures to spare."""
        return self.formula(estimates) is not None

    def target(self, estimates: Estimates) -> Node:
        return estimates.in_unknowns(self.of[0], self.given)

    def point(self, model: Model) -> Settings:
        return self.at or tuple(estimates_of(self.free(model), self.given, self.method).items())

    def definition(self, estimates: Estimates) -> Node | None:
        formula = self.formula(estimates)
        return formula and model_call("formula_at", formula, at=self.point(estimates.model()))

    def compute(self, call: ModelCall) -> Compute:
        estimates, formula = call.estimates, self.formula(call.estimates)
        sampling, known = estimates.sampling(self.given), estimates.exercise.data.names
        # In a number, `part("id")` of a formula in the parameters is taken at the estimate.
        is_open = self.at == self.in_parameters and not dict(self.at).keys() & known
        settings = (replace(self, at=()) if is_open else self).point(call.model)
        point = [(name, call.compiled(tree)) for name, tree in settings]
        conditions = self.conditions(estimates)

        def value(dataset: Dataset, values: Data) -> Value:
            at = {**dataset.values, **{name: find(dataset, values) for name, find in point}}
            if not sampling.allows(at):
                cause = f"The {self.name} is wanted outside the parameters' range."
                raise NoEstimate(cause, "Change 'at'.")
            for condition in conditions:
                if not compiled(condition)(at):
                    cause = f"The {self.name} is not finite here: that needs {plain(condition)}."
                    raise NoEstimate(cause, "Change 'at', or the data.")
            found = compiled(formula)(at) if formula else self._simulated_once(estimates, at)
            return self._require_finite(found)

        return value

    def simulation_case(self, estimates: Estimates, values: Data) -> str:
        """Equal for all students who have these parameters and N, and so the same key."""
        model, sampling = estimates.model(self.given), estimates.sampling(self.given)
        names = model.known_names(Method.MLE) | free_names(Items(self.shown)) | {*model.names}
        fixed = sorted(names & values.keys() - sampling.observed)
        sizes = [o.count(values) for o in sampling.observations]
        return repr([sizes, *(values[name] for name in fixed)])

    def _simulated_once(self, estimates: Estimates, values: Data) -> Value:
        """A simulation takes seconds, whether it ends in a number or in a refusal."""
        found = _simulated(estimates, replace(self, at=()))
        if (case := self.simulation_case(estimates, values)) not in found:
            try:
                found[case] = self.numerically(estimates, values)
            except NoExpectation as error:
                found[case] = error
        if isinstance(outcome := found[case], NoExpectation):
            raise NoExpectation(outcome.cause, outcome.fix)
        return outcome

    def _require_finite(self, value: Value) -> Value:
        """Past the parameters at which a moment is finite, its formula turns negative."""
        is_bounded = self.is_never_negative and not isinstance(value, tuple)
        if is_bounded and compiled(_IS_NEGATIVE)({"x": value}):
            raise NoExpectation(f"The {self.name} is not finite here.", "Change 'at', or the data.")
        return value

    def bounds(self, model: Model) -> tuple[float | None, float | None]:
        return (0 if self.is_never_negative else None), None

    @property
    def is_never_negative(self) -> bool:
        return True

    def form(self, key: Node, declared: tuple[Symbol, ...], estimates: Estimates) -> AnswerForm:
        model = estimates.model(self.given)
        known = self.given_symbols(estimates)
        used = free_names(key).union(*map(needs, known))
        symbols = with_data_symbols(
            (*default_symbols(model, Method.MLE), *known), declared, used, estimates.exercise
        )
        key = _with_total(key, symbols, estimates)
        symbols = _before_the_data(symbols, free_names(key), model, estimates)
        data = symbols.keys() - set(estimates.model().names)
        listing = tuple(symbols.values())
        shape = answer_kind(str(self.answer_kind)).formula_shape(key, listing)
        sizes = {size.name for size in model.lengths.values() if isinstance(size, Name)}
        larger = (
            replace(s, min=number(_LEAST_SIZE)) if s.name in sizes and s.max is None else s
            for s in listing
        )
        compared = tuple(_restricted(self.conditions(estimates), s, symbols) for s in larger)
        return AnswerForm(shape, replace(shape, symbols=compared), key, frozenset(data))

    def is_attempt(self, tree: Node, data: Collection[str], model: Model, varies: Varies) -> bool:
        return varies(tree, [*data, *model.names])

    def working(self, dataset: Dataset) -> Passage:
        estimates = dataset.estimates
        model = estimates.model(self.given)
        passages = [*self.formula_working(estimates)]
        if formula := self.formula(estimates):
            passages.append(filled(f"$${self.left_side()} = ◊$$", formula))
            if conditions := self.conditions(estimates):
                where = conditions_text(conditions)
                passages.append(Passage(f"This holds for {where}. Otherwise it is not finite."))
        else:
            passages.append(Passage("This has no closed form, so it is found numerically."))
        for at in points(self.at, model) if self.at else ():
            values = {name: self.value(tree, dataset) for name, tree in at}
            sizes = sorted(free_names(formula or ZERO) - {*values, *model.lengths})
            passages.append(
                point_text("With", [*values, *sizes], {**dataset.values, **values}, ":")
            )
            ask = replace(self, at=at)
            value = self.value(ask.call(*ask.of), dataset)
            passages.append(filled(rf"$${self.left_side()} \approx ◊$$", value))
        return joined(passages)

    def facts(self, estimates: Estimates, stage: str) -> Iterator[Passage]:
        """What the derivation found out about the observations, on its way to this stage."""
        found = self.formulas(estimates)
        moments, laws = found.rows(f"moments {stage}"), found.listed(f"laws {stage}")
        # Where a statistic has a named law, the moments only served to recognise it.
        if moments and not laws:
            each = [rf"$\operatorname{{E}}[{latex(a)}] = {latex(b)}$" for a, b in moments]
            yield Passage(f"From the model, {listed(each)}.")
        for row in laws:
            match row:
                case Items((Label("max" | "min" as end), extreme, at, chance, size)):
                    side = r"\le" if end == "max" else ">"
                    yield filled(
                        f"We have $◊ {side} ◊$ just when that holds for every observation. They are"
                        f" independent, so $$P(◊ {side} ◊) = ◊$$",
                        *(extreme, at) * 2,
                        call("^", chance, size),
                    )
                    slope = "derivative" if end == "max" else "derivative, with its sign changed,"
                    yield Passage(f"The {slope} is the density. Integrate to get each expectation.")
                case Items((Label(name), total, *arguments)):
                    names = FAMILIES[name].arguments
                    law = distribution_latex(
                        name, dict(zip(names, map(latex, arguments), strict=True))
                    )
                    yield Passage(rf"Here ${latex(total)} \sim {law}$.")


@remembered
def _simulated(estimates: Estimates, ask: ParametricAsk) -> dict[str, Value | NoExpectation]:
    return {}


def _restricted(conditions: tuple[Node, ...], symbol: Symbol, known: Collection[str]) -> Symbol:
    """The symbol over the part of its range where the formula holds."""
    for condition in conditions:
        match condition:
            case Call(sign, (Name(symbol.name), bound)) if free_names(bound) <= {*known}:
                if sign == "<":
                    symbol = replace(symbol, max=call("-", bound, ONE) if symbol.integer else bound)
                elif symbol.integer:
                    least = call("+", call("floor", bound), ONE)
                    is_looser = (numeric(bound) or 0) < (numeric(symbol.min or ZERO) or 0)
                    symbol = symbol if is_looser else replace(symbol, min=least)
                else:
                    symbol = replace(symbol, min=bound)
    return symbol


def _with_total(key: Node, symbols: dict[str, Symbol], estimates: Estimates) -> Node:
    """The key with a symbol for the total of the counts, which is added to the others."""
    seen = estimates.sampling().observed
    for total in (n for n in nodes(key) if isinstance(n, Reduction) and free_names(n) <= seen):
        if isinstance(total.body, Entry) and total.function == "sum":
            stated = (name for name, s in symbols.items() if s.definition == total)
            taken = {*symbols, *(entry.name for entry in estimates.exercise.data.entries)}
            samples = [estimates.model().values(data) for data in estimates.exercise.samples]
            same = (n for n in "Nn" if all(v.get(n) == compiled(total)(v) for v in samples))
            name = next(chain(stated, same, (n for n in "NnMm" if n not in taken)), "trials")
            symbols[name] = Symbol(name, ONE, integer=True, definition=total, meaning=_TOTAL)
            return replace_nodes(key, dict[Node, Node]({total: Name(name)}).get)
    return key


def _before_the_data(
    symbols: dict[str, Symbol], needed: frozenset[str], model: Model, estimates: Estimates
) -> dict[str, Symbol]:
    """The symbols other than what is observed, each over its range before any data are seen."""
    needed = needed.union(*(needs(symbols[n]) for n in needed if symbols[n].meaning == _TOTAL))
    seen = estimates.sampling().observed - needed
    # N stays what it is, whichever observations it is defined by.
    freed = {
        name: replace(s, definition=None) if name in needed and needs(s) & seen else s
        for name, s in symbols.items()
    }
    kept, known = without(freed, seen), region(model, Method.MLE).facts.known
    for parameter in (p for p in model.parameters if p.name in kept):
        symbol = kept[parameter.name]
        if symbol.min is None and never_negative(Name(symbol.name), known):
            kept[symbol.name] = replace(symbol, min=ZERO)
    return kept


def _other_parametrisation(key: RightAnswer) -> Node | None:
    model = key.estimates.model()
    rates = (factor.distribution for factor in key.factors("exponential", "gamma"))
    trees = [rate.arguments[-1] for rate in rates if rate]
    names = [n for n in model.names if Name(n) in trees or divide(ONE, Name(n)) in trees]
    if not (names and key.ask and key.ask.is_formula):
        return None
    return tidy(substitute(key.tree, {name: divide(ONE, Name(name)) for name in names}))


RATE_FOR_SCALE = UsualMistake(
    "rate_for_scale",
    "rate for scale",
    "This takes a rate for a scale, or the reverse. Check which of them the model's parameter is.",
    _other_parametrisation,
)
