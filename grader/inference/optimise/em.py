"""The EM algorithm, for any likelihood whose probabilities are sums over hidden states.

The E step shares each observation among its states. With those shares as data the likelihood has
no sums left, and the M step maximises it like any other model's.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from flint import arb

from grader.errors import ExerciseError
from grader.inference.model.model import MAX_EM_STEPS, Data, Factor, Model, NoEstimate, compiled
from grader.inference.optimise.fitting import maximum_of
from grader.inference.optimise.objective import BITS, Objective
from grader.inference.symbolic.algebra import add, divide, multiply, power
from grader.inference.symbolic.derivation import Derivation, candidates
from grader.inference.symbolic.solution import is_peak
from grader.notation.evaluate.arithmetic import precision
from grader.notation.figures import to_float
from grader.notation.problems import NoValueError
from grader.notation.tree import Entry, Name, Node
from grader.notation.values import Value


@dataclass(frozen=True, slots=True)
class Completion:
    """The model as it would be if the hidden states were seen."""

    model: Model
    shares: Mapping[str, Node]  # for each state, its probability given the observation


@lru_cache(maxsize=64)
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
            expected = Objective(complete.model, observed.method, {**observed.data, **shares})
            path.append(_maximised(expected, start_at))
        except (NoEstimate, NoValueError) as error:
            raise NoEstimate(
                f"EM step {step} fails. {error.cause}", "Choose another start."
            ) from None
        with precision(BITS):
            # Exact fractions would multiply in length at every step.
            point = tuple(arb(x).mid() for x in observed.point(path[-1]))
    return tuple(path)


def _maximised(objective: Objective, start: tuple[float, ...]) -> dict[str, Value]:
    for solution in candidates(objective.model, objective.method)[0]:
        if (point := solution.point(objective)) and is_peak(objective, point):
            return objective.named(point)
    found = maximum_of(objective, Derivation(objective.method, None, start=start))
    return {name: found.estimate(Name(name)) for name in objective.model.names}
