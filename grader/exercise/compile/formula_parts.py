"""The form of a part whose answer is a formula: its symbols, and how it is compared."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import takewhile

from grader.errors import ExerciseError, did_you_mean
from grader.exercise.compile.asks.targets import SLOPES, UP_TO, unknowns
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.symbols import inlined, needs, with_data_symbols, without
from grader.exercise.spec.exercise import Answer, Ask, Asked, Part
from grader.exercise.spec.quantities import model_calls
from grader.inference.model.model import Method, Model
from grader.inference.model.symbols import default_symbols
from grader.inference.symbolic.formulas import multipliers
from grader.inference.symbolic.solution import substituted
from grader.marking.question import Question
from grader.marking.shape import Kind, Shape, Symbol
from grader.notation.edit import free_names
from grader.notation.print.text import plain
from grader.notation.tree import Items, Node, Table


@dataclass(frozen=True, slots=True)
class Form:
    shape: Shape
    private: Shape  # the same names, with definitions that would give an answer away
    reference: Node
    own_numbers: frozenset[str]

    def allows(self, tree: Node) -> bool:
        names = {symbol.name for symbol in self.shape.symbols}
        return free_names(tree) <= names and not model_calls(tree)

    def question(self, reference: Node, up_to: str | None = None) -> Question:
        if isinstance(reference, Items | Table):
            cause = "A formula part has one formula for its answer, not a list or a table."
            raise ExerciseError(cause, "Write the formula for entry i, as in 'c_i/N'.")
        if not self.allows(reference):
            names = ", ".join(symbol.name for symbol in self.shape.symbols)
            cause = f"'{plain(reference)}' cannot be written in this part's symbols ({names})."
            raise ExerciseError(
                cause, "Declare what is missing under 'symbols', or ask for a number."
            )
        shape = replace(self.private, up_to=up_to) if up_to and self.shape.up_to else self.private
        return Question(shape, reference)


def ask_form(part: Part, ask: Ask, tree: Node, estimates: Estimates) -> Form:
    model = estimates.model(ask.given)
    about = unknowns(ask, model)
    lifted = ask.what is Asked.LAGRANGIAN or (ask.what in SLOPES and bool(multipliers(model)))
    known = [Symbol(name, definition=estimates.closed(value)) for name, value in ask.given]
    defaults = (*default_symbols(model, ask.method, lifted), *known)
    symbols = with_data_symbols(
        defaults, part.symbols, set[str]().union(*map(needs, known)), estimates.exercise
    )
    data = symbols.keys() - {*estimates.model().names, *multipliers(model).values()}
    if ask.what is Asked.ESTIMATOR:
        return _estimator_form(ask, tree, without(symbols, set(about)), estimates)
    if ask.what is Asked.LAGRANGIAN:
        about = tuple(dict.fromkeys((*about, *multipliers(model).values())))
    shape = Shape(
        Kind.EQUATION if ask.what is Asked.EQUATION else Kind.EXPRESSION,
        tuple(symbols.values()),
        wrt=() if ask.what is Asked.DERIVATIVE else about,
        up_to=UP_TO.get(ask.what),
        expanded_log=UP_TO.get(ask.what) == "constant",
        may_end_in_zero=ask.what is Asked.DERIVATIVE,
    )
    return Form(shape, shape, tree, frozenset(data))


def _estimator_form(ask: Ask, tree: Node, symbols: dict[str, Symbol], estimates: Estimates) -> Form:
    """Another parameter stands for its own estimate, as b does in Σ(y − bx)²/N."""
    model = estimates.model(ask.given)
    derivation = estimates.derivation(ask.method, ask.given)
    solved = derivation.estimators
    about = unknowns(ask, model)
    # Only those solved before it: otherwise each of two estimators could be given as the other.
    before = takewhile(lambda name: name not in about, derivation.steps)
    usable = set(before) if set(about) <= set(model.names) else set()
    symbols = without(symbols, set(model.names) - usable)
    others = symbols.keys() & set(model.names)
    public = (
        replace(symbol, meaning="its estimate") if name in others else symbol
        for name, symbol in symbols.items()
    )
    private = (
        replace(symbol, definition=solved[name]) if name in others else symbol
        for name, symbol in symbols.items()
    )
    shape = Shape(Kind.EXPRESSION, tuple(public))
    constants = _constants(model, ask, estimates) & symbols.keys()
    if free_names(short := substituted(ask.of[0], derivation.steps)) <= symbols.keys():
        tree = short
    return Form(shape, replace(shape, symbols=tuple(private)), tree, frozenset(constants))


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


def answer_form(part: Part, answer: Answer, tree: Node, estimates: Estimates) -> Form:
    exercise, model = estimates.exercise, estimates.exercise.model
    defaults: tuple[Symbol, ...] = ()
    tree = estimates.closed(tree)
    if model is not None:
        lifted = not free_names(tree).isdisjoint(multipliers(model).values())
        defaults = default_symbols(model, Method.MLE, lifted)
    named = {symbol.name for symbol in (*defaults, *part.symbols)}
    whole_answer = {plain(tree)} - named
    tree = inlined(tree, exercise, named | exercise.text.shown - whole_answer)
    if model is not None:
        # What is only in the prior is a symbol where the formula has it.
        in_prior = default_symbols(model, model.methods[-1])
        defaults += tuple(s for s in in_prior if s.name in free_names(tree) - named)
    symbols = with_data_symbols(defaults, part.symbols, free_names(tree), exercise)
    wrt = answer.wrt or (model.names if model else ())
    if answer.kind is not Kind.EQUATION and not answer.up_to:
        wrt = ()
    elif not wrt or (answer.kind is Kind.EQUATION and len(wrt) > 1):
        cause = "Which symbol is the unknown here?"
        raise ExerciseError(cause, f"Say so, as in 'wrt: {min(free_names(tree), default='x')}'.")
    if strange := [name for name in wrt if name not in symbols]:
        fix = did_you_mean(strange[0], symbols, "Declare it under 'symbols'.")
        raise ExerciseError(f"'wrt' names '{strange[0]}', which is not a symbol here.", fix)
    shape = Shape(answer.kind or Kind.EXPRESSION, tuple(symbols.values()), wrt, answer.up_to)
    return Form(shape, shape, tree, frozenset())
