"""What each `ask` wants from the model: a formula, or a number."""

from collections.abc import Callable
from dataclasses import replace

from flint import fmpq

from grader.errors import ExerciseError
from grader.exercise.compile.estimates import Estimates
from grader.exercise.spec.exercise import Ask, Asked, Settings
from grader.exercise.spec.quantities import model_call
from grader.inference.model.model import Method, Model
from grader.inference.symbolic.algebra import add, negate, terms
from grader.inference.symbolic.formulas import (
    derivative,
    lagrangian,
    likelihood,
    log_likelihood,
    multipliers,
)
from grader.notation.edit import call, free_names
from grader.notation.print.text import plain
from grader.notation.tree import Entry, Items, Name, Node, Number, Table

# The steps that are right up to something free of the parameters, and what that is.
UP_TO = {
    Asked.LIKELIHOOD: "factor",
    Asked.POSTERIOR: "factor",
    Asked.LOG_LIKELIHOOD: "constant",
    Asked.LAGRANGIAN: "constant",
}
SLOPES = (Asked.DERIVATIVE, Asked.EQUATION)
# The asks whose answer is a formula, and how far into the recipe each comes.
STAGES = {
    Asked.LIKELIHOOD: 0,
    Asked.POSTERIOR: 0,
    Asked.LOG_LIKELIHOOD: 1,
    Asked.LAGRANGIAN: 2,
    Asked.DERIVATIVE: 3,
    Asked.EQUATION: 4,
    Asked.ESTIMATOR: 5,
}

_OBJECTIVES: dict[Asked, Callable[[Model, Method], Node]] = {
    Asked.LIKELIHOOD: likelihood,
    Asked.POSTERIOR: likelihood,
    Asked.LOG_LIKELIHOOD: log_likelihood,
    Asked.LAGRANGIAN: lagrangian,
}


def is_formula(ask: Ask) -> bool:
    return ask.what in STAGES and not ask.at


def as_step(ask: Ask) -> Ask:
    """An estimate of one parameter comes where its estimator does: either solves the equation."""
    solves = ask.what is Asked.ESTIMATE and len(ask.of) == 1 and isinstance(ask.of[0], Name)
    return replace(ask, what=Asked.ESTIMATOR) if solves else ask


def completed(ask: Ask, estimates: Estimates) -> Ask:
    """The ask with its defaults filled in, checked against the model."""
    model = estimates.model(ask.given)
    if ask.what is Asked.LAGRANGIAN and not multipliers(model):
        cause = "There is no Lagrangian, since no parameter has a 'total' to keep to."
        raise ExerciseError(cause, "Use 'ask: log_likelihood'.")
    if ask.what is Asked.PREDICTIVE:
        return ask
    if ask.what is Asked.EM_STEP and not ask.at:
        if model.em is None:
            raise ExerciseError("EM needs a starting point.", "Add 'at', with each parameter.")
        ask = replace(ask, at=tuple(model.em.start.items()))
    of = ask.of or tuple(Name(parameter.name) for parameter in model.parameters)
    if ask.what not in (*SLOPES, Asked.ESTIMATOR) and not _has_vector(of, model):
        return replace(ask, of=of)
    if len(of) > 1 and ask.what not in UP_TO:
        cause = f"'ask: {ask.what}' takes one parameter at a time."
        raise ExerciseError(cause, f"Say which, as in 'of: {plain(of[0])}'.")
    if ask.what in (*SLOPES, Asked.ESTIMATOR):
        of = (_entrywise(of[0], model),)
    return replace(ask, of=of)


def _has_vector(trees: tuple[Node, ...], model: Model) -> bool:
    return any(Name(p.name) in trees for p in model.parameters if p.length is not None)


def _entrywise(of: Node, model: Model) -> Node:
    """A formula for a vector is one for its entry i."""
    return Entry(of.name, "i") if isinstance(of, Name) and _has_vector((of,), model) else of


def unknowns(ask: Ask, model: Model) -> tuple[str, ...]:
    """The parameters, or multipliers, that the ask is about."""
    names = free_names(Items(ask.of))
    known = [*(parameter.name for parameter in model.parameters), *multipliers(model).values()]
    return tuple(name for name in known if name in names)


def key_tree(ask: Ask, estimates: Estimates) -> Node:
    """The formula that is asked for, or the calls on the model that give the number."""
    if is_formula(ask):
        return _formula(ask, estimates)
    if ask.what not in STAGES:
        if len(ask.of) == 1:
            return _estimate(ask, ask.of[0], estimates)
        return Table(tuple((plain(of), _estimate(ask, of, estimates)) for of in ask.of))
    points = _points(ask.at, estimates.model(ask.given))
    values = [_value_at(replace(ask, at=at), estimates) for at in points]
    return values[0] if len(values) == 1 else Items(tuple(values))


def _formula(ask: Ask, estimates: Estimates) -> Node:
    model = estimates.model(ask.given)
    if ask.what is Asked.ESTIMATOR:
        return _estimator(ask, estimates)
    if ask.what in SLOPES:
        return _signed(derivative(model, ask.method, ask.of[0]), ask)
    return _signed(_OBJECTIVES[ask.what](model, ask.method), ask)


def _signed(tree: Node, ask: Ask) -> Node:
    return add(*map(negate, terms(tree))) if ask.negative else tree


def _estimator(ask: Ask, estimates: Estimates) -> Node:
    derivation = estimates.derivation(ask.method, ask.given)
    formula = derivation.estimator(ask.of[0])
    if formula is None:
        cause = f"No formula was found for the estimator of {plain(ask.of[0])}. {derivation.note}"
        raise ExerciseError(cause.strip(), "Use 'ask: estimate' or 'ask: equation'.")
    return formula


def _estimate(ask: Ask, of: Node, estimates: Estimates) -> Node:
    if ask.what is Asked.EM_STEP:
        step = model_call("em_step", of, method=ask.method, given=ask.given, at=ask.at)
        return replace(step, keywords=(*step.keywords, ("steps", Number(fmpq(ask.steps)))))
    if ask.what is not Asked.ESTIMATE:
        return model_call(ask.what, of, given=ask.given)
    if not free_names(of).isdisjoint(multipliers(estimates.model(ask.given)).values()):
        return _estimator(replace(ask, of=(of,)), estimates)
    return estimate_call(ask, of)


def estimate_call(ask: Ask, of: Node) -> Node:
    """`mle(of)` or `map(of)`, with the whole of a vector written one way."""
    if isinstance(of, Entry) and isinstance(of.index, str):
        of = Name(of.name)
    return model_call(str(ask.method), of, given=ask.given)


def _points(at: Settings, model: Model) -> list[Settings]:
    """A list given for one number, as in `theta: [0.5, 0.6]`, is several points."""
    scalars = {parameter.name for parameter in model.parameters if parameter.length is None}
    lists = {name: tree.items for name, tree in at if name in scalars and isinstance(tree, Items)}
    if len(lengths := {len(items) for items in lists.values()} or {1}) > 1:
        raise ExerciseError("The lists under 'at' differ in length.", "Give one value a point.")
    return [
        tuple((name, lists[name][n] if name in lists else tree) for name, tree in at)
        for n in range(lengths.pop())
    ]


def _value_at(ask: Ask, estimates: Estimates) -> Node:
    if ask.what in (Asked.LIKELIHOOD, Asked.LOG_LIKELIHOOD):
        value = model_call(ask.what, method=ask.method, given=ask.given, at=ask.at)
        return call("neg", value) if ask.negative else value
    formula = _formula(ask, estimates)
    needed = free_names(formula) & set(multipliers(estimates.model(ask.given)).values())
    if unset := sorted(needed - dict(ask.at).keys()):
        raise ExerciseError(f"'at' gives no value for the multiplier '{unset[0]}'.", "Add one.")
    return model_call("formula_at", formula, at=ask.at)
