"""Averages over the posterior: exact where it is conjugate, and otherwise by summing or integrating."""

from dataclasses import replace
from functools import lru_cache

from grader.errors import ExerciseError
from grader.inference.algebra import depends
from grader.inference.calculus import NoDerivative, differentiate, has_steps
from grader.inference.conjugacy import Conjugate, conjugate
from grader.inference.formulas import likelihood
from grader.inference.logarithm import Facts, logarithm
from grader.inference.model import Data, Method, Model, NoEstimate, compiled
from grader.inference.objective import Objective, check_data, members, real
from grader.inference.ranges import never_negative
from grader.inference.region import region
from grader.inference.solution import substituted
from grader.notation.edit import call, free_indices, free_names, nodes, substitute
from grader.notation.printing import plain
from grader.notation.problems import NoValueError
from grader.notation.tree import Entry, Items, Name, Node
from grader.notation.values import Real, Value


def posterior_mean(model: Model, data: Data, of: Node) -> Value:
    """The posterior mean of a parameter, or of a formula in the parameters."""
    objective = _posterior(model, data)
    if (found := conjugate(model)) and (formula := posterior_mean_formula(model, of)):
        _require_proper(found, objective.values)
        return compiled(formula)(objective.values)
    return _average(objective, of, (), region(model, Method.MAP).facts)


@lru_cache(maxsize=256)
def posterior_mean_formula(model: Model, of: Node) -> Node | None:
    """None unless the posterior is conjugate and `of` is linear in its parameter."""
    if (found := conjugate(model)) is None:
        return None
    if of == Name(found.unknown.name):
        return found.mean
    unknowns = {n for n in nodes(of) if isinstance(n, Name | Entry) and n.name in model.names}
    try:
        slopes = Items(tuple(differentiate(of, unknown) for unknown in unknowns))
    except NoDerivative:
        return None
    if depends(slopes, model.names) or has_steps(of, model.names):
        return None
    return substituted(of, {found.unknown.name: found.mean})


def predictive(model: Model, data: Data, outcome: Value) -> Real:
    """The probability, or density, of new data. `outcome` gives the entries that are new."""
    objective = _posterior(model, data)
    if not isinstance(outcome, dict):
        observed = {name for f in model.likelihood if f.observed for name in free_names(f.observed)}
        if len(observed) != 1:
            raise ExerciseError("Say which data are new.", "Write them like {D: 1, N: 1}.")
        outcome = {observed.pop(): outcome}
    future = _future(model, frozenset(outcome))
    new = {k: members(v) if isinstance(data.get(k), tuple) else v for k, v in outcome.items()}
    values = future.values({**data, **new})
    check_data(future, Method.MLE, values)
    # The new data get names of their own, so that one formula can hold both.
    renaming = {name: Name(f"new {name}") for name in future.known_names(Method.MLE)}
    objective.values |= {f"new {name}": values[name] for name in renaming}
    where = region(future, Method.MLE)
    facts = Facts(
        {
            **region(model, Method.MAP).facts.known,
            **{substitute(t, renaming): k for t, k in where.facts.known.items()},
        },
        {f"new {name}": substitute(size, renaming) for name, size in future.lengths.items()}
        | dict(model.lengths),
    )
    support = [c for c in where.conditions if depends(c, model.names) and depends(c, renaming)]
    conditions = tuple(substitute(condition, renaming) for condition in support)
    chance = substitute(likelihood(future, Method.MLE), renaming)
    return real(_average(objective, chance, conditions, facts))


@lru_cache(maxsize=64)
def _future(model: Model, new: frozenset[str]) -> Model:
    """The lines of the likelihood that speak of the new data."""
    lines = [replace(model, likelihood=(factor,), prior=()) for factor in model.likelihood]
    for name in new - model.data_names(Method.MLE):
        raise ExerciseError(f"'{name}' is not among the data of the likelihood.")
    kept = [line.likelihood[0] for line in lines if new & _observed_in(line)]
    if not kept:
        raise ExerciseError("None of the new data is an observation.", "Give what stands before ~.")
    return replace(model, likelihood=tuple(kept), prior=())


def _observed_in(line: Model) -> frozenset[str]:
    observed = line.likelihood[0].observed
    return line.data_names(Method.MLE) if observed is None else free_names(observed)


def _posterior(model: Model, data: Data) -> Objective:
    if not model.prior:
        raise ExerciseError("A posterior needs a prior, and the model has none.", "Add 'prior'.")
    for factor in model.prior:
        if not isinstance(factor.observed, Name | Entry | Items | None):
            cause = f"An average needs a prior for a parameter, not for {plain(factor.observed)}."
            raise ExerciseError(cause, "Make that formula the parameter.", factor.place)
    return Objective(model, Method.MAP, data)


def _require_proper(found: Conjugate, values: Data) -> None:
    try:
        proper = all(all(members(compiled(condition)(values))) for condition in found.conditions)
    except NoValueError:
        proper = False
    if not proper:
        raise NoEstimate(
            "The posterior has no such average: its integral is infinite.",
            "Use more data, or another prior.",
        )


def _average(objective: Objective, of: Node, conditions: tuple[Node, ...], facts: Facts) -> Value:
    """The mean of a formula that counts as 0 wherever a condition fails."""
    model, values = objective.model, objective.values
    found = conjugate(model)
    if found and not conditions and not free_indices(of) and never_negative(of, facts.known):
        extra = logarithm(of, facts)
        if tilted := conjugate(model, extra):
            for distribution in (found, tilted):
                _require_proper(distribution, values)
            # The formula times one density is a multiple of the other, and the multiple is the mean.
            ratio = call("/", call("*", of, found.density), tilted.density)
            return compiled(ratio)({**values, found.unknown.name: compiled(found.mean)(values)})
    from grader.inference.integration import average

    return average(objective, of, conditions)
