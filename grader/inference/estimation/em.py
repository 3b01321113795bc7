"""The EM algorithm, for any likelihood whose probabilities are sums over hidden states.

The E step shares each observation among its states. With those shares as data the likelihood has
no sums left, and the M step maximises it like any other model's.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from flint import arb

from grader.errors import ExerciseError
from grader.inference.estimation.derivation import Derivation, candidates
from grader.inference.estimation.fitting import Fitter
from grader.inference.families.factor import Factor
from grader.inference.model.model import (
    MAX_EM_STEPS,
    Data,
    Method,
    Model,
    NoEstimate,
    cached_on_model,
    compiled,
)
from grader.inference.optimise.neighbours import is_local_maximum
from grader.inference.optimise.objective import BITS, Objective
from grader.inference.symbolic.algebra import add, divide, multiply, power
from grader.notation.figures import to_float
from grader.notation.precision import precision
from grader.notation.problems import NoValueError
from grader.notation.tree import Entry, Name, Node
from grader.notation.values import Value


@dataclass(frozen=True, slots=True)
class Completion:
    """The model as it would be if the hidden states were seen."""

    model: Model
    shares: Mapping[str, Node]  # for each state, its probability given the observation


@cached_on_model
def completion(model: Model) -> Completion:
    if not any(factor.hidden for factor in model.likelihood):
        cause = "EM needs hidden states, and no probability in this likelihood is a sum."
        raise ExerciseError(cause, "Use mixture(…), or cells such as [p_1 + p_2, p_3].")
    shares: dict[str, Node] = {}
    lengths = dict(model.lengths)

    def completed(factor: Factor) -> Factor:
        powers = []
        for count, states in factor.hidden:
            if len(states) == 1:
                powers.append(power(states[0], count))
                continue
            for state in states:
                # A space keeps this apart from any name in a spec.
                name = f"share {len(shares) + 1}"
                shares[name] = divide(state, add(*states))
                share: Node = Name(name)
                if factor.index is not None and factor.size is not None:
                    share, lengths[name] = Entry(name, factor.index), factor.size
                powers.append(power(state, multiply(count, share)))
        return replace(factor, density=multiply(*powers), hidden=()) if powers else factor

    likelihood = tuple(map(completed, model.likelihood))
    return Completion(replace(model, likelihood=likelihood, lengths=lengths), shares)


def em_steps(observed: Objective, start: Data, steps: int) -> tuple[dict[str, Value], ...]:
    """The parameters after each step."""
    if not 1 <= steps <= MAX_EM_STEPS:
        raise ExerciseError(f"The number of EM steps must be from 1 to {MAX_EM_STEPS:,}.")
    complete = completion(observed.model)
    point = observed.point(start)
    if not observed.value(point).is_finite():
        raise NoEstimate("EM cannot start where the likelihood is zero.", "Choose another start.")
    path = []
    for step in range(1, steps + 1):
        current = {**observed.values, **observed.named(point)}
        try:
            shares = {name: compiled(tree)(current) for name, tree in complete.shares.items()}
            start_at = tuple(map(to_float, point))
            expected = Fitter({**observed.data, **shares})
            path.append(_maximised(expected, complete.model, observed.method, start_at))
        except (NoEstimate, NoValueError) as error:
            raise NoEstimate(
                f"EM step {step} fails. {error.cause}", "Choose another start."
            ) from None
        with precision(BITS):
            # Exact fractions would multiply in length at every step.
            point = tuple(arb(x).mid() for x in observed.point(path[-1]))
    return tuple(path)


def _maximised(
    fitter: Fitter, model: Model, method: Method, start: tuple[float, ...]
) -> dict[str, Value]:
    objective = fitter.objective(model, method)
    for solution in candidates(model, method)[0]:
        if (point := solution.point(objective)) and is_local_maximum(objective, point):
            return objective.named(point)
    found = fitter.fit(model, Derivation(method, None, start=start))
    return {name: found.estimate(Name(name)) for name in model.names}
