"""The chance of new data as a formula in the parameters, whose posterior mean predicts them."""

from dataclasses import dataclass, field, replace

from grader.errors import ExerciseError
from grader.inference.bayes.submodels import lines_of, observed_names
from grader.inference.families.factor import Factor
from grader.inference.model.formulas import likelihood
from grader.inference.model.model import Data, Method, Model, cached_on_model
from grader.inference.model.region import region
from grader.inference.optimise.objective import check_data
from grader.inference.symbolic.algebra import depends
from grader.inference.symbolic.logarithm import Facts
from grader.notation.edit import free_names, substitute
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
    if not isinstance(outcome, dict):
        observed = {name for f in model.likelihood if f.observed for name in free_names(f.observed)}
        if len(observed) != 1:
            raise ExerciseError("Say which data are new.", "Write them like {D: 1, N: 1}.")
        outcome = {observed.pop(): outcome}
    future, chance = _planned(model, frozenset(outcome))
    new = {k: members(v) if isinstance(data[k], tuple) else v for k, v in outcome.items()}
    values = future.values({**data, **new})
    check_data(future, Method.MLE, values)
    return chance, {_new(name): value for name, value in values.items()}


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
