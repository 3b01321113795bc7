"""The bias, variance and mean squared error of an estimator, as formulas and as numbers."""

from contextlib import suppress
from functools import cached_property

import numpy as np

from grader.inference.expectation.formulas import Formulas
from grader.inference.expectation.observation import NoExpectation
from grader.inference.expectation.quadrature import QuadratureRule, float_of
from grader.inference.expectation.sampling_model import SamplingModel
from grader.inference.expectation.simulation import exact_law, simulate
from grader.inference.expectation.statistic import as_statistic
from grader.inference.model.model import Data
from grader.inference.tape import Numeric
from grader.notation.tree import Node

_CHECK_DRAWS = 100_000
_CHECK_ERRORS = 5  # how many standard errors a right formula may be from a simulation
_MOST_NUMBERS = 30_000_000  # drawn for one key
_KEY_ERROR = 0.0015  # the standard error that a simulated key may have, as a share of it


def derive_risk(sampling: SamplingModel, estimator: Node, target: Node) -> Formulas:
    """The estimator's `mean`, mean `square`, `bias`, `variance` and `mse`, as far as found."""
    from grader.inference.expectation.laws import expectation
    from grader.inference.expectation.sums import Sums
    from grader.inference.expectation.translation import NoFormula

    statistic, sums, found = as_statistic(estimator, sampling), Sums(sampling), dict[str, Node]()
    algebra = sums.algebra
    laws = {id(values): _Numbers(sampling, statistic, target, values) for values in sampling.trials}

    def keep(name: str, expression: object) -> None:
        tree = algebra.neatest(expression)
        if not sampling.agrees(lambda values: laws[id(values)].admits(name, tree)):
            raise NoFormula
        found[name] = tree

    with suppress(NoFormula):
        random, truth = sums.expression(statistic), algebra.expression(target)
        keep("mean", mean := expectation(sums, random))
        keep("bias", mean - truth)
        found |= sums.findings("bias")
        square = expectation(sums, random**2)
        keep("variance", square - mean**2)
        keep("mse", square - 2 * truth * mean + truth**2)
        found |= {"square": algebra.neatest(square), **sums.findings("variance")}
    return Formulas(found)


def risk_at(
    sampling: SamplingModel, name: str, estimator: Node, target: Node, values: Data
) -> float:
    """The bias, the variance or the mse where it has no formula."""
    statistic = as_statistic(estimator, sampling)
    each = sum(observation.count(values) for observation in sampling.observations)
    draws, most = _CHECK_DRAWS, _MOST_NUMBERS // each
    while True:
        value, error = _Numbers(sampling, statistic, target, values, min(draws, most)).of(name)
        if error <= _KEY_ERROR * abs(value) or error == 0:
            return value
        if (
            draws >= most
            or (draws := int(1.5 * draws * (error / _KEY_ERROR / value) ** 2)) > 3 * most
        ):
            cause = (
                f"The {name} has no formula, and simulation gives only {value:.3g} ± {error:.1g},"
                " which is too rough to mark by."
            )
            raise NoExpectation(cause, "Give it as an 'answer', with a 'tolerance' to suit.")


class _Numbers:
    """The estimator's distribution at one value of the parameters."""

    def __init__(
        self,
        sampling: SamplingModel,
        statistic: Node,
        target: Node,
        values: Data,
        draws: int = _CHECK_DRAWS,
    ) -> None:
        self.values, self._target = values, target
        self._problem = sampling, statistic, values
        self._draws = draws

    @cached_property
    def _law(self) -> tuple[QuadratureRule | None, Numeric]:
        return exact_law(*self._problem) or (None, simulate(*self._problem, self._draws))

    def _mean(self, terms: Numeric) -> tuple[float, float]:
        if grid := self._law[0]:
            return grid.mean(terms), 0.0
        # With an infinite moment or a rare event, a few samples decide, and the error is no guide.
        squares = (terms - terms.mean()) ** 2
        if squares.max() >= 0.2 * squares.sum() or (terms == terms[0]).all():
            raise NoExpectation("This rests on samples that are too rare to simulate.")
        return float(terms.mean()), float(np.sqrt(squares.mean() / len(terms)))

    def of(self, name: str) -> tuple[float, float]:
        """The quantity, and its standard error."""
        estimates, truth = self._law[1], float_of(self._target, self.values)
        if name in ("mean", "bias"):
            return self._mean(estimates - truth * (name == "bias"))
        return self._mean((estimates - (truth if name == "mse" else self.of("mean")[0])) ** 2)

    def admits(self, name: str, formula: Node) -> bool:
        value, error = self.of(name)
        size = abs(self.of("mean")[0]) if name == "bias" else abs(value)
        if name in ("mean", "bias"):
            size += self._mean(abs(self._law[1] - self.of("mean")[0]))[0]
        return abs(float_of(formula, self.values) - value) <= _CHECK_ERRORS * error + 2e-4 * size
