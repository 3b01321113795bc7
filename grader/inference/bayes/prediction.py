"""The chance of new data as a formula in the parameters, whose posterior mean predicts them."""

from dataclasses import dataclass, field, replace

from grader.errors import ExerciseError
from grader.inference.bayes.submodels import lines_of, observed_names
from grader.inference.expectation.observation import Observation, X
from grader.inference.families.factor import Factor
from grader.inference.model.formulas import likelihood
from grader.inference.model.model import Data, Method, Model, NoEstimate, cached_on_model, compiled
from grader.inference.model.region import region
from grader.inference.optimise.objective import check_data
from grader.inference.symbolic.algebra import depends
from grader.inference.symbolic.facts import Facts
from grader.notation.edit import call, free_entries, free_names, substitute
from grader.notation.print.text import plain
from grader.notation.tree import Name, Node
from grader.notation.values import Value, members


@dataclass(frozen=True, slots=True)
class Integrand:
    """A formula that counts as 0 wherever a condition fails."""

    of: Node
    conditions: tuple[Node, ...] = ()
    facts: Facts | None = field(default=None, compare=False)  # about the new data


def chance_of(model: Model, data: Data, outcome: Value) -> tuple[Integrand, Data]:
    """For a table of new entries, or the one that is observed; with the values that it needs."""
    outcome = new_data(model, outcome)
    future, chance = _planned(model, frozenset(outcome))
    new = {k: members(v) if isinstance(data[k], tuple) else v for k, v in outcome.items()}
    values = future.values({**data, **new})
    try:
        check_data(future, Method.MLE, values)
    except NoEstimate as error:
        raise _impossible(error.cause.replace("these data", "the new data")) from None
    return chance, {_new(name): value for name, value in values.items()}


def new_data(model: Model, outcome: Value) -> dict[str, Value]:
    """The next observation under its name. In a typed density that is the vector it runs over."""
    if isinstance(outcome, dict):
        return outcome
    observed: set[str] = set()
    for line in model.likelihood:
        entries = (entry.name for entry in free_entries(line.density))
        observed.update(free_names(line.observed) if line.observed else entries)
    if len(observed := observed - set(model.names)) != 1:
        names = sorted(observed or model.data_names(Method.MLE))
        fix = f"Give each of {', '.join(names)} a new value under 'at', in place of 'of'."
        raise ExerciseError("Say which data are new.", fix)
    return {observed.pop(): outcome}


def require_possible(observation: Observation, new: Value, data: Data) -> None:
    """A typed density has a value outside its range too, and that is no density."""
    name = Name(observation.name)
    ends = ((">=", observation.low), ("<=", observation.high))
    tests = [call(sign, X, end) for sign, end in ends if end and free_names(end) <= data.keys()]
    tests += [call("=", X, call("floor", X))] * observation.is_whole
    for test in tests:
        if not all(compiled(test)({**data, X.name: x}) for x in members(new)):
            wanted = plain(substitute(test, {X.name: name}))
            raise _impossible(f"The density holds for {wanted}, which the new data break.")


def _impossible(why: str) -> ExerciseError:
    cause = f"What is to be predicted cannot happen. {why}"
    return ExerciseError(cause, "Give this part a value that the model can produce.")


def _new(name: str) -> str:
    """New data get names of their own, so that one formula can hold old and new."""
    return f"new {name}"


@cached_on_model
def lines_for(model: Model, new: frozenset[str]) -> tuple[Factor, ...]:
    """The lines of the likelihood that speak of the new data."""
    if any(factor.lag for factor in model.likelihood):
        cause = "A model with a line that uses an earlier value has no 'predictive'."
        raise ExerciseError(cause, "Write out what to average, as in posterior_mean(b*x[N]).")
    if unknown := new - model.data_names(Method.MLE):
        raise ExerciseError(f"'{min(unknown)}' is not among the data of the likelihood.")
    kept = tuple(line.likelihood[0] for line in lines_of(model) if new & observed_names(line))
    if not kept:
        raise ExerciseError("None of the new data is an observation.", "Give what stands before ~.")
    return kept


@cached_on_model
def _planned(model: Model, new: frozenset[str]) -> tuple[Model, Integrand]:
    future = replace(model, likelihood=lines_for(model, new), prior=())
    renaming = {name: Name(_new(name)) for name in future.known_names(Method.MLE)}
    after = region(future, Method.MLE)
    known = {substitute(tree, renaming): within for tree, within in after.facts.known.items()}
    lengths = {_new(name): substitute(size, renaming) for name, size in future.lengths.items()}
    support = (c for c in after.conditions if depends(c, model.names) and depends(c, renaming))
    conditions = tuple(substitute(condition, renaming) for condition in support)
    chance = substitute(likelihood(future, Method.MLE), renaming)
    return future, Integrand(chance, conditions, Facts(known, lengths))
