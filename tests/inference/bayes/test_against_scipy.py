"""Posteriors of varied models, against SciPy's densities summed or integrated on a dense grid."""

from typing import NamedTuple

import numpy as np
import pytest
from flint import fmpq
from scipy import stats as st
from scipy.integrate import cumulative_simpson, simpson
from scipy.interpolate import CubicSpline
from scipy.optimize import brentq
from scipy.special import expit

from grader.inference.bayes.posterior import Posterior
from grader.inference.model.model import NoEstimate
from grader.notation.figures import to_float
from grader.notation.parse.reader import read_formula

X = np.array([1.3, 0.4, 2.9, 1.7, 0.8, 2.2])
T = np.array([0.5, 1, 1.5, 2, 3, 4])
K = np.array([2, 0, 5, 3, 7, 6])
B = np.array([0, 0, 1, 0, 1, 1])
U = np.array([0.81, 0.45, 0.93, 0.62, 0.77, 0.35])
DATA = {name: v.tolist() for name, v in zip("xtkbu", (X, T, K, B, U), strict=True)}
REAL, POSITIVE, UNIT = {}, {"min": 0}, {"min": 0, "max": 1}


def line(low, high, count=40_001):
    return np.linspace(low, high, count)


def ray(low, high, count=40_001):
    return np.geomspace(low, high, count)


class Case(NamedTuple):
    parameters: dict  # the first is summarised
    likelihood: object
    prior: object
    grids: list  # one of whole numbers is summed over
    density: object  # of each observation; each parameter is an array with a last axis of 1
    prior_density: object  # None if it is flat, and so improper
    family: str | None = None


CASES = {
    "exposures": Case(
        {"r": POSITIVE}, "k_i ~ poisson(r*t_i)", "r ~ gamma(3, scale=2)", [line(1e-9, 9)],
        lambda r: st.poisson.pmf(K, r * T), st.gamma(3, scale=2).pdf, "gamma",
    ),
    "typed power": Case(
        {"a": POSITIVE}, "a*u_i^(a - 1)", "a*exp(-a/2)", [line(1e-9, 20)],
        lambda a: st.powerlaw.pdf(U, a), st.gamma(2, scale=2).pdf, "gamma",
    ),
    "rayleigh": Case(
        {"v": POSITIVE}, "x_i/v*exp(-x_i^2/(2*v))", "v ~ inverse_gamma(3, 2)", [ray(0.01, 1e3)],
        lambda v: st.rayleigh.pdf(X, scale=v**0.5), st.invgamma(3, scale=2).pdf, "inverse_gamma",
    ),
    "geometric, typed prior": Case(
        {"p": UNIT}, "k_i + 1 ~ geometric(p)", "p - p^2", [line(1e-9, 1)],
        lambda p: st.geom.pmf(K + 1, p), st.beta(2, 2).pdf, "beta",
    ),
    "endpoint": Case(
        {"w": POSITIVE}, "x_i ~ uniform(0, w)", "w ~ pareto(2, 3)", [ray(2.9, 1e3)],
        lambda w: st.uniform.pdf(X, 0, w), st.pareto(3, scale=2).pdf, "pareto",
    ),
    "slope through the origin": Case(
        {"m": REAL}, "x_i ~ normal(m*t_i, variance=2)", "m ~ normal(1, 0.5)", [line(-3, 4)],
        lambda m: st.norm.pdf(X, m * T, 2**0.5), st.norm(1, 0.5).pdf, "normal",
    ),
    "median of a lognormal": Case(
        {"m": POSITIVE}, "x_i ~ lognormal(ln(m), 0.7)", "m ~ lognormal(0, 1)", [ray(0.01, 99)],
        lambda m: st.lognorm.pdf(X, 0.7, scale=m), st.lognorm(1).pdf, "lognormal",
    ),
    "censored lifetimes": Case(
        {"r": POSITIVE}, "x_i ~ exponential(r, censored=b_i)", "r ~ exponential(2)",
        [line(1e-9, 5)],
        lambda r: r ** (1 - B) * np.exp(-r * X), st.expon(scale=0.5).pdf, "gamma",
    ),
    "a window": Case(
        {"c": REAL}, "u_i ~ uniform(c - 0.5, c + 0.5)", "c ~ uniform(-2, 2)", [line(0.43, 0.85)],
        lambda c: np.ones(6) + 0 * c, st.uniform(-2, 4).pdf, "uniform",
    ),
    "prior for a square": Case(
        {"s": POSITIVE}, "x_i ~ normal(1, s)", "s^2 ~ inverse_gamma(2, 1)", [ray(0.05, 300)],
        lambda s: st.norm.pdf(X, 1, s), lambda s: st.invgamma.pdf(s * s, 2) * 2 * s,
    ),
    "lasso": Case(
        {"m": REAL}, "x_i ~ normal(m, 3)", "m ~ laplace(0, 0.5)", [line(-10, 10)],
        lambda m: st.norm.pdf(X, m, 3), st.laplace(0, 0.5).pdf,
    ),
    "laplace errors": Case(
        {"m": REAL}, "x_i ~ laplace(m, 1)", "m ~ normal(0, 10)", [line(-8, 12)],
        lambda m: st.laplace.pdf(X, m), st.norm(0, 10).pdf,
    ),
    "cauchy, several peaks": Case(
        {"m": REAL}, "0.05/(pi*(0.0025 + (x_i - m)^2))", "m ~ normal(0, 5)", [line(-20, 20)],
        lambda m: st.cauchy.pdf(X, m, 0.05), st.norm(0, 5).pdf,
    ),
    "spike and slab": Case(
        {"m": REAL}, "x_i ~ normal(m, 2)",
        "m ~ mixture([0.5, 0.5], [normal(0.7, 0.005), normal(0, 4)])", [line(-6, 9, 100_001)],
        lambda m: st.norm.pdf(X, m, 2),
        lambda m: (st.norm.pdf(m, 0.7, 0.005) + st.norm.pdf(m, 0, 4)) / 2,
    ),
    "logistic slope": Case(
        {"m": REAL}, "b_i ~ bernoulli(1/(1 + exp(-m*(t_i - 2))))", "m ~ normal(0, 2)",
        [line(-9, 15)],
        lambda m: st.bernoulli.pmf(B, expit(m * (T - 2))), st.norm(0, 2).pdf,
    ),
    "shape of a gamma": Case(
        {"a": POSITIVE}, "x_i ~ gamma(a, 2)", "a ~ lognormal(1, 1)", [line(1e-6, 15)],
        lambda a: st.gamma.pdf(X, a, scale=0.5), st.lognorm(1, scale=np.e).pdf,
    ),
    "truncated prior": Case(
        {"p": {"min": 0.5, "max": 1}}, "b_i ~ bernoulli(p)", "p ~ beta(2, 3)", [line(0.5, 1)],
        lambda p: st.bernoulli.pmf(B, p), lambda p: st.beta.pdf(p, 2, 3) / st.beta.sf(0.5, 2, 3),
    ),
    "triangular prior": Case(
        {"p": UNIT}, "k_i ~ binomial(8, p)", "min(p, 1 - p)", [line(0, 1)],
        lambda p: st.binom.pmf(K, 8, p), st.triang(0.5).pdf,
    ),
    "shifted exponential": Case(
        {"d": REAL}, "(x_i >= d)*exp(d - x_i)", "d ~ normal(0, 1)", [line(-8, 0.4)],
        lambda d: np.exp(d - X), st.norm.pdf,
    ),
    "number of trials": Case(
        {"n": {"integer": True}}, "k_i ~ binomial(n, 0.3)", "n ~ poisson(15)", [np.arange(200)],
        lambda n: st.binom.pmf(K, n, 0.3), st.poisson(15).pmf,
    ),
    "tanks": Case(
        {"n": {"integer": True}}, "k_i + 1 ~ integers(1, n)", "1", [np.arange(8, 100_000)],
        lambda n: np.ones(6) / n, None,
    ),
    "three coins": Case(
        {"p": UNIT}, "b_i ~ bernoulli(p)", "p ~ choice([0, 0.5, 0.75], [0.2, 0.5, 0.3])",
        [[0, 0.5, 0.75]], lambda p: st.bernoulli.pmf(B, p),
        lambda p: np.select([p == 0, p == 0.5], [0.2, 0.5], 0.3),
    ),
    "normal-inverse-gamma": Case(
        {"m": REAL, "v": POSITIVE}, "x_i ~ normal(m, variance=v)",
        ["m ~ normal(1, variance=v/2)", "v ~ inverse_gamma(3, 2)"],
        [line(-9, 12, 1201), ray(0.03, 300, 201)], lambda m, v: st.norm.pdf(X, m, v**0.5),
        lambda m, v: st.norm.pdf(m, 1, (v / 2) ** 0.5) * st.invgamma.pdf(v, 3, scale=2),
        "student_t",
    ),
    "flat prior for a spread": Case(
        {"s": POSITIVE, "m": REAL}, "x_i ~ normal(m, s)", "m ~ normal(0, 2)",
        [ray(0.1, 3e3, 801), line(-12, 12, 601)], lambda s, m: st.norm.pdf(X, m, s) * (
            st.norm.pdf(m, 0, 2) ** (1 / 6)), None,
    ),
    "weibull": Case(
        {"a": POSITIVE, "s": POSITIVE}, "x_i ~ weibull(a, s)",
        ["a ~ gamma(2, 1)", "s ~ gamma(2, 1)"],
        [ray(0.01, 12, 801), ray(0.005, 40, 601)], lambda a, s: st.weibull_min.pdf(X, a, scale=s),
        lambda a, s: st.gamma.pdf(a, 2) * st.gamma.pdf(s, 2),
    ),
    "a line": Case(
        {"m": REAL, "c": REAL}, "x_i ~ normal(c + m*t_i, 1)",
        ["c ~ normal(0, 3)", "m ~ normal(0, 1)"],
        [line(-3, 3, 801), line(-6, 8, 201)], lambda m, c: st.norm.pdf(X, c + m * T),
        lambda m, c: st.norm.pdf(c, 0, 3) * st.norm.pdf(m), "normal",
    ),
    "trials and chance": Case(
        {"p": UNIT, "n": {"integer": True}}, "k_i ~ binomial(n, p)",
        ["p ~ beta(2, 2)", "n ~ integers(1, 30)"], [line(0, 1, 2001), np.arange(1, 31)],
        lambda p, n: st.binom.pmf(K, n, p), lambda p, n: st.beta.pdf(p, 2, 2) / 30 + 0 * n,
    ),
    "change point": Case(
        {"c": {"integer": True}, "r": POSITIVE}, "k_i ~ poisson(if(t_i <= c, r, 5))",
        ["c ~ integers(1, 4)", "r ~ gamma(2, 1)"], [np.arange(1, 5), line(1e-9, 20, 4001)],
        lambda c, r: st.poisson.pmf(K, np.where(c >= T, r, 5)), lambda c, r: st.gamma.pdf(r, 2) / 4,
    ),
}  # fmt: skip


def is_summed(grid):
    return isinstance(grid, list) or grid.dtype.kind == "i"


def total(values, grid):
    return values.sum(axis=-1) if is_summed(grid) else simpson(values, x=grid)


def by_scipy(case):
    """The first parameter's mean, variance and 5% and 95% points, and the marginal likelihood."""
    axes = np.meshgrid(*case.grids, indexing="ij")
    joint = case.density(*(axis[..., None] for axis in axes)).prod(axis=-1)
    joint = np.nan_to_num(joint * (case.prior_density(*axes) if case.prior_density else 1))
    grid, *inner = case.grids
    marginal, x = total(joint, inner[0]) if inner else joint, np.array(grid)
    area = total(marginal, grid)
    mean = total(marginal * x, grid) / area
    variance = total(marginal * (x - mean) ** 2, grid) / area
    if is_summed(grid):
        ends = x[(marginal.cumsum() / area).searchsorted([0.05, 0.95])]
    else:
        below = CubicSpline(x, cumulative_simpson(marginal, x=x, initial=0) / area)
        ends = [brentq(lambda at, p=p: below(at) - p, x[0], x[-1]) for p in (0.05, 0.95)]
    return mean, variance, list(ends), area


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_posterior_agrees_with_scipy(model_of, case):
    model, data = model_of(DATA, case.parameters, case.likelihood, prior=case.prior)
    posterior, of = Posterior(model, data), read_formula(model.names[0])
    with np.errstate(all="ignore"):
        mean, variance, ends, area = by_scipy(case)
    close = 1e-6 if len(case.grids) == 1 else 1e-5
    law = posterior.law(of)
    assert (law and law.family.name) == case.family
    assert to_float(posterior.mean(of)) == pytest.approx(mean, rel=close)
    assert to_float(posterior.variance(of)) == pytest.approx(variance, rel=close)
    found = [to_float(posterior.quantile(of, fmpq(k, 20))) for k in (1, 19)]
    assert found == pytest.approx(ends, abs=20 * close * variance**0.5)
    if case.prior_density:
        assert to_float(posterior.marginal_likelihood()) == pytest.approx(area, rel=close, abs=0)
    else:
        with pytest.raises(NoEstimate, match="improper"):
            posterior.marginal_likelihood()
