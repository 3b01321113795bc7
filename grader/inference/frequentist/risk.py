"""The bias, variance and mean squared error of an estimator, as formulas and as numbers."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

import numpy as np

from grader.inference.expectation.formulas import Formulas
from grader.inference.expectation.observation import NoExpectation
from grader.inference.expectation.quadrature import QuadratureRule, float_of
from grader.inference.expectation.sampling_model import SamplingModel
from grader.inference.expectation.simulation import exact_law, finite_moments, simulate
from grader.inference.expectation.statistic import as_statistic
from grader.inference.model.model import Data
from grader.inference.tape import Numeric
from grader.notation.edit import number
from grader.notation.tree import Node

_CHECK_DRAWS = 100_000
_CHECK_ERRORS = 5  # how many standard errors a right formula may be from a simulation
_MOST_NUMBERS = 60_000_000  # drawn for all of a part's keys together
_KEY_ERROR = 0.001  # the error that a key may have, as a share of it: a fifth of the tolerance
_NEGLIGIBLE = 1e-7  # a bias of this share of the estimator's spread is 0
_ORDERS = {"mean": 1, "bias": 1, "variance": 2, "mse": 2}


def infinite(name: str, finite: int) -> NoExpectation:
    """The refusal for an estimator that has only this many moments."""
    lack = "an infinite variance" if finite else "no finite mean"
    cause = f"The {name} is not finite: the observations' tails give the estimator {lack}."
    return NoExpectation(cause, "Ask about another estimator, or other values of the parameters.")


def derive_risk(sampling: SamplingModel, estimator: Node, target: Node) -> Formulas:
    """The estimator's `mean`, mean `square`, `bias`, `variance` and `mse`, as far as found.

    `where bias` and `where variance` are their conditions. `finite` is how many moments it has, if
    that is too few at every trial.
    """
    from grader.inference.expectation.conditions import conditions
    from grader.inference.expectation.laws import expectation
    from grader.inference.expectation.sums import Sums
    from grader.inference.expectation.translation import NoFormula

    statistic, sums, found = as_statistic(estimator, sampling), Sums(sampling), dict[str, Node]()
    algebra = sums.algebra
    laws = {id(x): _SamplingDistribution(sampling, statistic, target, x) for x in sampling.trials}

    def keep(name: str, expression: object) -> None:
        tree = algebra.neatest(expression)
        if not sampling.agrees(lambda values: laws[id(values)].admits(name, tree)):
            raise NoFormula
        found[name] = tree

    def where(order: int, *moments: object) -> Node:
        inside = (law.values for law in laws.values() if law.finite >= order)
        return conditions(algebra, sampling, moments, next(inside))

    if (finite := max(law.finite for law in laws.values())) < 2:
        found["finite"] = number(finite)
    if not finite:
        return Formulas(found)
    with suppress(NoFormula):
        random, truth = sums.expression(statistic), algebra.expression(target)
        keep("mean", mean := expectation(sums, random))
        keep("bias", mean - truth)
        found |= {"where bias": where(1, mean), **sums.findings("bias")}
        if finite < 2:
            raise NoFormula
        square = expectation(sums, random**2)
        keep("variance", square - mean**2)
        keep("mse", square - 2 * truth * mean + truth**2)
        found["where variance"] = where(2, mean, square)
        found |= {"square": algebra.neatest(square), **sums.findings("variance")}
    return Formulas(found)


def risk_at(
    sampling: SamplingModel, name: str, estimator: Node, target: Node, values: Data, keys: int = 1
) -> float:
    """The bias, the variance or the mse where it has no formula, as one of so many keys."""
    statistic = as_statistic(estimator, sampling)
    each = sum(observation.count(values) for observation in sampling.observations)
    most = _MOST_NUMBERS // each // keys
    draws, by_law = min(_CHECK_DRAWS, most // 4), True
    while True:
        numbers = _SamplingDistribution(sampling, statistic, target, values, draws, by_law)
        value, error = numbers.of(name)
        if name == "bias" and abs(value) + error <= _NEGLIGIBLE * numbers.spread:
            return 0
        if error <= _KEY_ERROR * abs(value):
            return value
        if numbers.is_exact:  # A lattice does not settle at a jump or a pole.
            by_law = False
            continue
        needed = draws * (error / _KEY_ERROR / (value or _NEGLIGIBLE)) ** 2
        if needed > most or draws > most / 2:
            break
        draws = int(min(most, max(1.5 * needed, 2 * draws)))
    cause = (
        f"The {name} has no formula, and simulation gives only {value:.3g} ± {error:.1g},"
        " which is too rough to mark by."
    )
    fix = "Give it as an 'answer', with a 'tolerance' to suit."
    shared = "Give all students the same 'at' and sample size, so that one simulation serves."
    raise NoExpectation(cause, shared if keys > 1 else fix)


class _SamplingDistribution:
    """The estimator's distribution at one value of the parameters."""

    def __init__(
        self,
        sampling: SamplingModel,
        statistic: Node,
        target: Node,
        values: Data,
        draws: int = _CHECK_DRAWS,
        by_law: bool = True,
    ) -> None:
        self.values, self._target = values, target
        self._problem = sampling, statistic, values
        self._draws, self._by_law = draws, by_law

    @cached_property
    def finite(self) -> int:
        return finite_moments(*self._problem)

    @cached_property
    def _laws(self) -> list[tuple[QuadratureRule | None, Numeric]]:
        """One, or a lattice and a coarser one."""
        if not self._by_law or (law := exact_law(*self._problem)) is None:
            return [(None, simulate(*self._problem, self._draws))]
        is_lattice = law[0].is_continuous and law[0].is_exhaustive
        return [law, *filter(None, [exact_law(*self._problem, 2) if is_lattice else None])]

    @property
    def is_exact(self) -> bool:
        return self._laws[0][0] is not None

    def _mean(self, of: Callable[[Numeric], Numeric]) -> tuple[float, float]:
        if means := [grid.mean(of(estimates)) for grid, estimates in self._laws if grid]:
            return means[0], abs(means[0] - means[-1])
        terms = of(self._laws[0][1])
        # With an infinite moment or a rare event, a few samples decide, and the error is no guide.
        squares = (terms - terms.mean()) ** 2
        if squares.max() >= 0.2 * squares.sum() or not np.ptp(terms):
            cause = "This rests on a few rare samples, so it is infinite or cannot be simulated."
            raise NoExpectation(cause, "Use a larger sample, or another estimator.")
        batches = terms.mean(axis=1)
        return float(batches.mean()), float(batches.std(ddof=1) / np.sqrt(len(batches)))

    @cached_property
    def _centre(self) -> float:
        return self._mean(lambda estimates: estimates)[0]

    @cached_property
    def spread(self) -> float:
        return self._mean(lambda estimates: abs(estimates - self._centre))[0]

    def of(self, name: str) -> tuple[float, float]:
        """The quantity, and its standard error."""
        if self.finite < (order := _ORDERS[name]):
            raise infinite(name, self.finite)
        truth = float_of(self._target, self.values)
        origin = self._centre if name == "variance" else truth * (name != "mean")
        return self._mean(lambda estimates: (estimates - origin) ** order)

    def admits(self, name: str, formula: Node) -> bool:
        value, error = self.of(name)
        size = abs(self._centre) + self.spread if _ORDERS[name] == 1 else abs(value)
        return abs(float_of(formula, self.values) - value) <= _CHECK_ERRORS * error + 2e-4 * size
