"""The grid about a single peak, against adaptive quadrature."""

from math import exp

import numpy as np
import pytest
from flint import fmpq
from scipy import stats as st

from grader.inference.bayes.peak_grid import PeakGrid
from grader.inference.bayes.posterior import Posterior
from grader.inference.bayes.prediction import Integrand
from grader.inference.bayes.quadrature import Quadrature
from grader.inference.model.model import NoEstimate
from grader.notation.figures import to_float
from grader.notation.parse.reader import read_formula

REAL, POSITIVE, UNIT = {}, {"min": 0}, {"min": 0, "max": 1}
WIDE = ["a ~ normal(0, 10)", "b ~ normal(0, 10)"]
GAMMAS = ["a ~ gamma(2, 0.5)", "b ~ gamma(2, 1)"]
SINGLE_PEAKS = {
    "logistic": (REAL, REAL, "z_i ~ bernoulli(sigmoid(a + b*t_i))", WIDE),
    "poisson": (REAL, REAL, "k_i ~ poisson(exp(a + b*(t_i + 20)))", WIDE),
    "normal": (REAL, POSITIVE, "x_i ~ normal(a, b)", ["a ~ normal(0, 10)", "b ~ gamma(2, 1)"]),
    "far from 0": (REAL, POSITIVE, "x_i + 5000 ~ normal(a, b)", "1/b"),
    "cauchy": (REAL, POSITIVE, "x_i ~ cauchy(a, b)", ["a ~ normal(0, 5)", "b ~ cauchy(0, 2)"]),
    "gamma": (POSITIVE, POSITIVE, "x_i ~ gamma(a, b)", GAMMAS),
    "weibull": (POSITIVE, POSITIVE, "x_i ~ weibull(a, b)", GAMMAS),
    "failures": (POSITIVE, UNIT, "k_i ~ negative_binomial(a, b)", "a ~ gamma(2, 0.5)"),
    "bounded above": ({"max": 0}, REAL, "x_i ~ normal(b - a*t_i, 1)", WIDE),
}


def posterior_of(model_of, a, b, likelihood, prior, size=12):
    random = np.random.default_rng(size)
    t = random.uniform(0, 3, size).round(1)
    columns = {
        "t": t,
        "x": random.gamma(3, 1, size).round(2),
        "k": random.poisson(2 + t),
        "z": random.binomial(1, 0.25 + t / 6),
    }
    data = {name: column.tolist() for name, column in columns.items()}
    return Posterior(*model_of(data, {"a": a, "b": b}, likelihood, prior=prior))


def value(integral, area):
    return integral.share * exp(integral.log - area.log)


@pytest.mark.parametrize("case", SINGLE_PEAKS.values(), ids=SINGLE_PEAKS)
def test_the_grid_agrees_with_adaptive_quadrature(model_of, case):
    posterior = posterior_of(model_of, *case)
    objective = posterior.objective
    grid, whole = PeakGrid.of(objective), Integrand(read_formula("1"))
    adaptive = Quadrature(objective, whole)
    area = adaptive.integral
    assert value(grid.integral(objective, whole), area) == pytest.approx(1, abs=1e-6)
    a, b = grid.peak
    inside = [(f"b > {b}",), (f"a + 2*b < {a + 2 * b}",), (f"a*b < {1.0001 * a * b}",)]
    for of, conditions in [("b", ()), ("a^2", ()), *(("1", each) for each in inside)]:
        integrand = Integrand(read_formula(of), tuple(map(read_formula, conditions)))
        expected = value(adaptive.of(objective, integrand), area)
        assert value(grid.integral(objective, integrand), area) == pytest.approx(expected, rel=2e-5)


def test_quantiles_and_tails_are_those_of_students_t(model_of):
    # The bound hides the conjugate form, and is too far off to matter.
    posterior = posterior_of(model_of, {"min": -1e6}, POSITIVE, "x_i ~ normal(a, b)", "1/b")
    x = np.array([*map(to_float, posterior.data["x"])])
    law = st.t(len(x) - 1, x.mean(), st.sem(x))
    assert posterior.law(read_formula("a")) is None
    assert PeakGrid.of(posterior.objective)
    for share in (fmpq(1, 200), fmpq(1, 2), fmpq(39, 40)):
        found = to_float(posterior.quantile(read_formula("a"), share))
        assert found == pytest.approx(law.ppf(to_float(share)), rel=1e-6)
    for level in (3, 5, 9):
        found = to_float(posterior.mean(read_formula(f"a > {level}")))
        assert found == pytest.approx(law.sf(level), rel=1e-4)


@pytest.mark.parametrize(
    "likelihood",
    [
        "x_i ~ normal(a^2 + b*t_i, 0.01)",
        "x_i ~ normal(a*b + a^2*t_i, 0.1)",
        "x_i ~ mixture([0.5, 0.5], [normal(a, 0.3), normal(b, 0.3)])",
        "x_i ~ laplace(a + b*t_i, 1)",
    ],
)
def test_several_peaks_or_a_kink_get_no_grid(model_of, likelihood):
    assert PeakGrid.of(posterior_of(model_of, REAL, REAL, likelihood, WIDE).objective) is None


def test_an_infinite_average_is_still_refused(model_of):
    prior = ["a ~ normal(0, 10)", "b ~ cauchy(0, 1)"]
    posterior = posterior_of(model_of, REAL, POSITIVE, "x_i ~ normal(a, b)", prior, size=5)
    assert to_float(posterior.mean(read_formula("b"))) > 0
    with pytest.raises(NoEstimate):
        posterior.mean(read_formula("b^7"))
