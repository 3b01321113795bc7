"""Averages over the posterior: exact where it is conjugate, and otherwise numerical."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from grader.errors import ExerciseError
from grader.inference.bayes.conjugacy import Conjugate, conjugate
from grader.inference.estimation.solution import substituted
from grader.inference.model.formulas import likelihood
from grader.inference.model.model import Data, Method, Model, NoEstimate, cached_on_model, compiled
from grader.inference.model.region import region
from grader.inference.optimise.objective import Objective, check_data, real
from grader.inference.symbolic.algebra import depends
from grader.inference.symbolic.calculus import NoDerivative, differentiate, has_jumps
from grader.inference.symbolic.intervals import never_negative
from grader.inference.symbolic.logarithm import Facts, logarithm
from grader.notation.edit import call, free_indices, free_names, nodes, substitute
from grader.notation.print.text import plain
from grader.notation.problems import NoValueError
from grader.notation.tree import Entry, Items, Name, Node
from grader.notation.values import Real, Value, members


@dataclass(frozen=True, slots=True)
class _Average:
    """The mean of a formula that counts as 0 wherever a condition fails."""

    of: Node
    conditions: tuple[Node, ...]
    exact: Callable[[Data], Value] | None

    def evaluate(self, posterior: Objective, extra: Data) -> Value:
        if self.exact is not None:
            return self.exact({**posterior.values, **extra})
        from grader.inference.bayes.integration import average

        return average(posterior.knowing(extra), self.of, self.conditions)


def posterior_mean(posterior: Objective, of: Node) -> Value:
    """The posterior mean of a parameter, or of a formula in the parameters."""
    return _mean_of(posterior.model, of).evaluate(posterior, {})


def predictive(posterior: Objective, outcome: Value) -> Real:
    """The probability, or density, of new data: a table of entries, or the one that is observed."""
    model, data = posterior.model, posterior.data
    if not isinstance(outcome, dict):
        observed = {name for f in model.likelihood if f.observed for name in free_names(f.observed)}
        if len(observed) != 1:
            raise ExerciseError("Say which data are new.", "Write them like {D: 1, N: 1}.")
        outcome = {observed.pop(): outcome}
    future, chance = _chance_of(model, frozenset(outcome))
    new = {k: members(v) if isinstance(data[k], tuple) else v for k, v in outcome.items()}
    values = future.values({**data, **new})
    check_data(future, Method.MLE, values)
    return real(chance.evaluate(posterior, {_new(name): v for name, v in values.items()}))


def _new(name: str) -> str:
    """New data get names of their own, so that one formula can hold old and new."""
    return f"new {name}"


@cached_on_model
def _mean_of(model: Model, of: Node) -> _Average:
    _require_prior(model)
    found = conjugate(model)
    if found is None or not _is_linear(of, model):
        return _planned(model, of, (), region(model, Method.MAP).facts)
    name = found.unknown.name
    formula = found.mean if of == Name(name) else substituted(of, {name: found.mean})
    return _Average(of, (), _if_proper([found], compiled(formula)))


def _is_linear(of: Node, model: Model) -> bool:
    unknowns = {n for n in nodes(of) if isinstance(n, Name | Entry) and n.name in model.names}
    try:
        slopes = Items(tuple(differentiate(of, unknown) for unknown in unknowns))
    except NoDerivative:
        return False
    return not depends(slopes, model.names) and not has_jumps(of, model.names)


@cached_on_model
def _chance_of(model: Model, new: frozenset[str]) -> tuple[Model, _Average]:
    """The lines of the likelihood that speak of the new data, and their posterior mean."""
    _require_prior(model)
    if unknown := new - model.data_names(Method.MLE):
        raise ExerciseError(f"'{min(unknown)}' is not among the data of the likelihood.")
    lines = [replace(model, likelihood=(factor,), prior=()) for factor in model.likelihood]
    kept = tuple(line.likelihood[0] for line in lines if new & _observed_in(line))
    if not kept:
        raise ExerciseError("None of the new data is an observation.", "Give what stands before ~.")
    future = replace(model, likelihood=kept, prior=())
    renaming = {name: Name(_new(name)) for name in future.known_names(Method.MLE)}
    before, after = region(model, Method.MAP), region(future, Method.MLE)
    known = {substitute(tree, renaming): within for tree, within in after.facts.known.items()}
    lengths = {_new(name): substitute(size, renaming) for name, size in future.lengths.items()}
    facts = Facts({**known, **before.facts.known}, {**lengths, **model.lengths})
    support = (c for c in after.conditions if depends(c, model.names) and depends(c, renaming))
    conditions = tuple(substitute(condition, renaming) for condition in support)
    chance = substitute(likelihood(future, Method.MLE), renaming)
    return future, _planned(model, chance, conditions, facts)


def _observed_in(line: Model) -> frozenset[str]:
    observed = line.likelihood[0].observed
    return line.data_names(Method.MLE) if observed is None else free_names(observed)


def _require_prior(model: Model) -> None:
    if not model.prior:
        raise ExerciseError("A posterior needs a prior, and the model has none.", "Add 'prior'.")
    for factor in model.prior:
        if not isinstance(factor.observed, Name | Entry | Items | None):
            cause = f"An average needs a prior for a parameter, not for {plain(factor.observed)}."
            raise ExerciseError(cause, "Make that formula the parameter.", factor.place)


def _planned(model: Model, of: Node, conditions: tuple[Node, ...], facts: Facts) -> _Average:
    found = conjugate(model)
    simple = not conditions and not free_indices(of) and never_negative(of, facts.known)
    tilted = found and simple and conjugate(model, logarithm(of, facts))
    if not found or not tilted:
        return _Average(of, conditions, None)
    # The formula times one density is a multiple of the other, and that multiple is its mean.
    ratio = compiled(call("/", call("*", of, found.density), tilted.density))
    inside, name = compiled(found.mean), found.unknown.name

    def exact(values: Data) -> Value:
        return ratio({**values, name: inside(values)})

    return _Average(of, conditions, _if_proper([found, tilted], exact))


def _if_proper(laws: list[Conjugate], compute: Callable[[Data], Value]) -> Callable[[Data], Value]:
    tests = [compiled(condition) for law in laws for condition in law.conditions]

    def checked(values: Data) -> Value:
        try:
            proper = all(all(members(test(values))) for test in tests)
        except NoValueError:
            proper = False
        if proper:
            return compute(values)
        cause = "The posterior has no such average: its integral is infinite."
        raise NoEstimate(cause, "Use more data, or another prior.")

    return checked
