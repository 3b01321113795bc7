"""What every ask provides: options, prompt, key, hints, solution, mistakes and follow-through."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, fields, replace
from typing import ClassVar, Protocol, Self, TypeAlias, TypeVar

from grader.document.passage import Passage, listed, maths
from grader.errors import ExerciseError
from grader.exercise.asks.hints import starting_point
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.forms import AnswerForm
from grader.exercise.compile.quantity import Dataset
from grader.exercise.compile.symbols import needs, with_data_symbols
from grader.exercise.data.formulas import placed
from grader.exercise.spec.exercise import Settings
from grader.exercise.spec.fields import Field
from grader.exercise.spec.model_calls import model_call
from grader.inference.families.factor import Factor
from grader.inference.model.formulas import multipliers
from grader.inference.model.model import Method, Model
from grader.inference.model.symbols import default_symbols
from grader.inference.symbolic.algebra import add, negate, terms
from grader.marking.shape import Shape, Symbol
from grader.notation.edit import call, free_names, numeric
from grader.notation.figures import to_float
from grader.notation.print.latex import latex
from grader.notation.print.text import plain
from grader.notation.tree import Entry, Items, Name, Node, Table

# Carries a student's formula from one stage of the derivation to the next, towards an ask.
Transition: TypeAlias = Callable[[Node, "Ask", Model], Node]
# Whether a formula's value changes with these symbols, which that of D − D does not.
Varies: TypeAlias = Callable[[Node, Collection[str]], bool]
_Other = TypeVar("_Other", bound="Ask")


@dataclass(frozen=True, slots=True)
class RightAnswer:
    """A key, from which the usual mistakes are made."""

    tree: Node
    formula: Node  # in the data alone, as far as it can be
    ask: Ask | None
    estimates: Estimates
    asked: tuple[Ask, ...]  # in the whole exercise

    def ask_as(self, kind: type[_Other]) -> _Other:
        """For a rule that belongs to one ask."""
        assert isinstance(self.ask, kind)
        return self.ask

    @property
    def model(self) -> Model:
        """With the parameters that the ask gives put in."""
        return self.estimates.model(self.ask.given if self.ask else ())

    def factors(self, *families: str) -> Iterator[Factor]:
        model = self.estimates.exercise.model
        for factor in model.likelihood if model else ():
            if factor.distribution and factor.distribution.family.name in families:
                yield factor


Rule: TypeAlias = Callable[[RightAnswer], Node | None]


@dataclass(frozen=True, slots=True)
class UsualMistake:
    id: str
    title: str
    message: str  # holds no value, since it is shown before solutions are released
    rule: Rule  # what the mistake makes of the right answer, or None where it cannot be made
    # Whether to redraw data on which it would pass for the key. A key of 0 has no sign to lose.
    guarded: bool = False
    up_to: str | None = None


class LaterAnswer(Protocol):
    """A student's answer to an ask, which may follow from their own earlier formula."""

    tree: Node

    def is_substantial(self) -> bool: ...

    def matches(self, reference: Node, answer: Node) -> bool:
        """Whether `answer` would be right if `reference` were the key."""

    def is_value_of(self, tree: Node) -> bool: ...

    def is_root_of(self, slope: Node, unknown: str) -> bool: ...


@dataclass(frozen=True, kw_only=True)
class Ask(ABC):
    """A subclass is an ask, and an instance holds the options that one part gave it."""

    name: ClassVar[str]
    options: ClassVar[tuple[str, ...]] = ("method", "of", "given")
    own_options: ClassVar[Mapping[str, object]] = {}  # the JSON Schema of those that it brings in
    methods: ClassVar[tuple[Method, ...]] = (Method.MLE, Method.MAP)
    default_method: ClassVar[Method] = Method.MLE
    kind: ClassVar[str | None] = None  # of its answer; by default, whatever suits the key
    hints: ClassVar[tuple[str, ...]] = ()  # they say what to do, and never what comes of it
    mistakes: ClassVar[tuple[UsualMistake, ...]] = ()  # the more telling first
    maximises: ClassVar[bool] = True  # its solution starts with the recipe for the maximum
    needs_maximum: ClassVar[bool] = True  # or else only that recipe's first steps
    # Whether `of` must be a single thing. By default that is so only where it names a vector.
    one_at_a_time: ClassVar[bool | None] = None
    # The operations from the likelihood to this stage of the derivation, if it is one.
    transitions: ClassVar[tuple[Transition, ...] | None] = None

    method: Method
    of: tuple[Node, ...] = ()
    given: Settings = ()
    at: Settings = ()
    negative: bool = False

    @classmethod
    def read(cls, field: Field, model: Model) -> Ask:
        method = Method(field.get("method", cls.default_method))
        culprit = field["method" if "method" in field else "ask"]
        with placed(culprit.place):
            cls.check_method(method, model, f"'{culprit.keys[-1]}: {culprit.raw}'")
        given = field.settings("given", field.parameters)
        if field.parameters <= dict(given).keys():
            raise field["given"].error("'given' leaves no parameter unknown.", "Use 'at' instead.")
        ask = cls(method=method, given=given, negative=field.flag("negative"))
        return ask.with_options(field, model)

    @classmethod
    def check_method(cls, method: Method, model: Model, written: str) -> None:
        if method not in cls.methods:
            fix = f"Its method is {' or '.join(cls.methods)}."
            raise ExerciseError(f"{written} has no meaning for {cls.name}.", fix)
        if method is Method.MAP and not model.prior:
            cause = f"{written} needs a prior, and the model has none."
            raise ExerciseError(cause, "Add 'prior' to the model.")

    def with_options(self, field: Field, model: Model) -> Self:
        """The ask with `of`, `at` and its own options read."""
        free = field.parameters - dict(self.given).keys()
        known = free.union(multipliers(model).values())
        of = tuple(_read_of(entry, known) for entry in field.each("of"))
        return replace(self, of=of, at=self.read_at(field, model, free, known))

    def read_at(self, field: Field, model: Model, free: Set[str], known: Set[str]) -> Settings:
        at = field.settings("at", known)
        if at and (unset := sorted(free - dict(at).keys())):
            raise field["at"].error(f"'at' gives no value for '{unset[0]}'.", "Add one.")
        return at

    def completed(self, model: Model) -> Self:
        """The ask with its defaults filled in, checked against the model."""
        of = self.of or tuple(map(Name, model.names))
        has_vector = any(Name(p.name) in of for p in model.parameters if p.length is not None)
        if len(of) > 1 and (has_vector if self.one_at_a_time is None else self.one_at_a_time):
            cause = f"'ask: {self.name}' takes one parameter at a time."
            raise ExerciseError(cause, f"Say which, as in 'of: {plain(of[0])}'.")
        return replace(self, of=of)

    def changed_to(self, other: type[_Other]) -> _Other:
        """Another ask with the same options."""
        shared = {field.name: getattr(self, field.name) for field in fields(Ask)}
        return other(**shared)

    @abstractmethod
    def instruction(self, model: Model) -> str:
        """The sentence of a generated prompt that says what is wanted."""

    def conventions(self, model: Model) -> Iterable[str]:
        """What a student could otherwise only guess. They go with an author's prompt too."""
        return ()

    def inferred_ranges(self, estimates: Estimates) -> Iterable[str]:
        """What its key takes the data to range over, where the model leaves that open."""
        return ()

    def idle_symbols(self, model: Model) -> Set[str]:
        """Those that an answer may use, but that it would mislead to offer."""
        return frozenset()

    def label(self, model: Model) -> str:
        """In LaTeX, what its answer is equal to. It stands before the box."""
        return ""

    def advice(self, estimates: Estimates) -> tuple[str, ...]:
        """Its hints, for these options and this model."""
        return (starting_point(estimates.model(self.given), self.method), *self.hints)

    @abstractmethod
    def key(self, estimates: Estimates) -> Node:
        """The formula that is asked for, or the calls on the model that give the number."""

    def form(self, key: Node, declared: tuple[Symbol, ...], estimates: Estimates) -> AnswerForm:
        """The symbols of a formula, and how it is compared."""
        raise TypeError(f"{self.name} asks for no formula")

    def check(self, dataset: Dataset) -> None:
        """Raise ExerciseError if the key does not hold for these data, so that they are redrawn."""
        return

    def caution(self, dataset: Dataset) -> str:
        """What an author should know of a key that is right, but may not be what was meant."""
        return ""

    def conditions(self, estimates: Estimates) -> tuple[Node, ...]:
        """Its formula holds only under these, such as α > 2."""
        return ()

    def start(self, estimates: Estimates) -> Node | None:
        """The starting point of an iteration, if the tolerance is to fit the size of the step."""
        return None

    def has_rivals(self, estimates: Estimates) -> bool:
        """Whether its usual mistakes are rivals: values that the tolerance must exclude."""
        return False

    def working(self, dataset: Dataset) -> Passage | None:
        """This part's own solution, which follows the model's recipe."""
        return None

    def bounds(self, model: Model) -> tuple[float | None, float | None]:
        """The least and the most that its number could be, whatever the data."""
        names = [of.name for of in self.estimated if isinstance(of, Name | Entry)]
        found = [p for p in model.parameters if p.name in names]
        if len(self.estimated) != 1 or not found:
            return None, None
        ends = (numeric(end) if end else None for end in (found[0].min, found[0].max))
        low, high = (None if end is None else to_float(end) for end in ends)
        return low, high

    def key_by(self, method: Method, estimates: Estimates) -> Node:
        """The key if the other method were used."""
        return replace(self, method=method).key(estimates)

    def rests_on(self, earlier: Ask, model: Model) -> bool:
        """Whether the other ask's formula is an earlier stage of the same derivation."""
        return (
            self.transitions is not None
            and earlier.transitions is not None
            and earlier.is_formula
            and len(earlier.transitions) < len(self.transitions) + bool(self.at)
            and (earlier.method, earlier.given) == (self.method, self.given)
            and set(self.unknowns(model)) <= set(earlier.unknowns(model))
        )

    def carried(self, tree: Node, start: Ask, model: Model) -> Node:
        """What correct work makes of an earlier stage's formula. It stops at the equation."""
        tree = call("neg", tree) if start.negative else tree
        for transition in (self.transitions or ())[len(start.transitions or ()) :]:
            tree = transition(tree, self, model)
        return call("neg", tree) if self.negative else tree

    def follows(self, answer: LaterAnswer, carried: Node, model: Model) -> bool:
        """Whether the answer is right, given what the student's earlier formula was carried to."""
        return False

    def is_attempt(self, tree: Node, data: Collection[str], model: Model, varies: Varies) -> bool:
        """Whether a wrong formula leaves real work for the next stage."""
        return varies(tree, data)

    @property
    def is_formula(self) -> bool:
        return False

    @property
    def answer_kind(self) -> str | None:
        return self.kind

    @property
    def is_likelihood(self) -> bool:
        """Whether stating the model's density would give the answer away."""
        return False

    @property
    def estimated(self) -> tuple[Node, ...]:
        """What its answer is the estimate or the estimator of."""
        return ()

    @property
    def quantity(self) -> Node | None:
        """The one number that its formula is for, which later parts may be calculated from."""
        return None

    @property
    def shown(self) -> tuple[Node, ...]:
        """The formulas that a generated prompt writes out, whose numbers it must give too."""
        return ()

    @property
    def of_text(self) -> str:
        return listed([maths(tree) for tree in self.of])

    def labelled(self, before: str, after: str = "") -> str:
        """A label with `of` inside it. Several are answered as a table, which has its own."""
        return f"{before}{latex(self.of[0])}{after}" if len(self.of) == 1 else ""

    def unknowns(self, model: Model) -> tuple[str, ...]:
        """The parameters, or multipliers, that the ask is about."""
        names = free_names(Items(self.of))
        return tuple(name for name in (*model.names, *multipliers(model).values()) if name in names)

    def given_symbols(self, estimates: Estimates) -> list[Symbol]:
        return [Symbol(name, definition=estimates.closed(value)) for name, value in self.given]

    def free(self, model: Model) -> list[str]:
        """The parameters that are not given."""
        return [name for name in model.names if name not in dict(self.given)]


class NumberAsk(Ask):
    """Asks for a number for each entry of `of`, as a table if there are several."""

    @abstractmethod
    def number(self, of: Node, estimates: Estimates) -> Node: ...

    def key(self, estimates: Estimates) -> Node:
        return self.for_each(lambda of: self.number(of, estimates))

    def for_each(self, number: Callable[[Node], Node]) -> Node:
        if len(self.of) == 1:
            return number(self.of[0])
        return Table(tuple((plain(of), number(of)) for of in self.of))


class FormulaAsk(Ask):
    """Asks for a formula, or with `at` for its value."""

    options: ClassVar[tuple[str, ...]] = ("method", "of", "given", "at", "negative")
    kind = "expression"
    # Whether a multiplier takes the place of each parameter's fixed total.
    lifts_totals: ClassVar[bool] = False

    @abstractmethod
    def formula(self, estimates: Estimates) -> Node: ...

    @property
    def is_formula(self) -> bool:
        return not self.at

    @property
    def answer_kind(self) -> str | None:
        return None if self.at else self.kind

    def key(self, estimates: Estimates) -> Node:
        if not self.at:
            return self.formula(estimates)
        each = points(self.at, estimates.model(self.given))
        values = [self.value_at(at, estimates) for at in each]
        return values[0] if len(values) == 1 else Items(tuple(values))

    def value_at(self, at: Settings, estimates: Estimates) -> Node:
        formula = self.formula(estimates)
        needed = free_names(formula) & set(multipliers(estimates.model(self.given)).values())
        if unset := sorted(needed - dict(at).keys()):
            raise ExerciseError(f"'at' gives no value for the multiplier '{unset[0]}'.", "Add one.")
        return model_call("formula_at", formula, at=at)

    def arguments(self, model: Model) -> str:
        """What the formula is a function of, for a label; or the values that it is taken at."""
        names = self.free(model)
        values = [dict(self.at).get(name, Name(name)) for name in names]
        if all(numeric(x) is not None for x in values):
            return ", ".join(map(latex, values))
        return ", ".join(latex(Name(name)) for name in names)

    def signed(self, tree: Node) -> Node:
        return add(*map(negate, terms(tree))) if self.negative else tree

    def entrywise(self, model: Model) -> Self:
        """A formula for a vector is one for its entry i."""
        vectors: dict[Node, Node] = {
            Name(p.name): Entry(p.name, "i") for p in model.parameters if p.length is not None
        }
        return replace(self, of=tuple(vectors.get(of, of) for of in self.of))

    def form(self, key: Node, declared: tuple[Symbol, ...], estimates: Estimates) -> AnswerForm:
        model, symbols = estimates.model(self.given), self.symbols(declared, estimates)
        data = symbols.keys() - {*estimates.model().names, *multipliers(model).values()}
        shape = self.shape(tuple(symbols.values()), model)
        return AnswerForm(shape, shape, key, frozenset(data))

    def shape(self, symbols: tuple[Symbol, ...], model: Model) -> Shape:
        return Shape(str(self.kind), symbols)

    def symbols(self, declared: tuple[Symbol, ...], estimates: Estimates) -> dict[str, Symbol]:
        known = self.given_symbols(estimates)
        of_model = default_symbols(estimates.model(self.given), self.method, self.lifts_totals)
        used = set[str]().union(*map(needs, known))
        return with_data_symbols((*of_model, *known), declared, used, estimates.exercise)

    def follows(self, answer: LaterAnswer, carried: Node, model: Model) -> bool:
        if self.at:
            return answer.is_value_of(model_call("formula_at", carried, at=self.at))
        return answer.matches(carried, answer.tree)


def _read_of(field: Field, unknowns: Set[str]) -> Node:
    tree = field.with_names(field.parameters | unknowns).formula()
    if not free_names(tree) & unknowns:
        cause = f"'of: {field.raw}' holds no parameter that is unknown here."
        raise field.error(cause, f"Use {' or '.join(sorted(unknowns))}.")
    return tree


def points(at: Settings, model: Model) -> list[Settings]:
    """A list given for one number, as in `theta: [0.5, 0.6]`, is several points."""
    scalars = {parameter.name for parameter in model.parameters if parameter.length is None}
    lists = {name: tree.items for name, tree in at if name in scalars and isinstance(tree, Items)}
    if len(lengths := {len(items) for items in lists.values()} or {1}) > 1:
        raise ExerciseError("The lists under 'at' differ in length.", "Give one value a point.")
    return [
        tuple((name, lists[name][n] if name in lists else tree) for name, tree in at)
        for n in range(lengths.pop())
    ]
