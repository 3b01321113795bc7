"""Families, links and lags through `grader solve`, against SciPy and statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, special, stats
from statsmodels.tsa.ar_model import AutoReg

ANY, POSITIVE, UNIT = {}, {"min": 0}, {"min": 0, "max": 1}
rng = np.random.default_rng(16)
u, v = rng.normal(size=(2, 40)).round(2)
hit = (0.3 + u - 0.5 * v + rng.normal(size=40) > 0).astype(int)
claims = rng.negative_binomial(2, 0.3, 40)
heavy = (3 + 2 * rng.standard_t(2, 40)).round(2)
sizes = rng.f(5, 8, 40).round(3)
series = np.array([1.0, 0.4])
for _ in range(28):
    series = np.append(series, round(1 + 0.5 * series[-1] - 0.3 * series[-2] + rng.normal(), 2))
points = rng.multivariate_normal([3, 50, 1], [[1, 4, 0], [4, 30, 1], [0, 1, 2]], 12).round(1)
wet = np.array([int(x) for x in "0011101000011110010000111110100"])
moves = np.array([int(x) for x in "1123321123213311222313"])
before = wet[:-1]


def maximum(log_densities, *start):
    options = {"xatol": 1e-9, "fatol": 1e-13, "maxiter": 9999, "maxfev": 9999}
    return optimize.minimize(
        lambda p: -log_densities(*p).sum(), start, method="Nelder-Mead", options=options
    ).x


def design(*columns):
    return sm.add_constant(np.column_stack(columns))


def autoregression(lags, **options):
    fit = AutoReg(series, lags, **options).fit()
    return [*fit.params, np.sqrt(fit.sigma2)]


def covariance(columns):
    return np.cov(columns.T, ddof=0)


def transitions(chain, states):
    counts = np.array([[sum((chain[:-1] == a) & (chain[1:] == b)) for b in states] for a in states])
    return counts / counts.sum(axis=1, keepdims=True)


PAIR, S = {"x": points[:, 0], "y": points[:, 1]}, covariance(points[:, :2])
CENTRE, SPREADS = points[:, :2].mean(axis=0), np.sqrt(S.diagonal())
WET, MOVES = transitions(wet, (0, 1)), transitions(moves, (1, 2, 3))
WEATHER = {"x": np.array(["dry", "wet"])[wet]}
TWO = {"p": UNIT, "q": UNIT}
# The data, the parameters, the likelihood, the expected estimates, and whether they must have
# formulas in the spec's own names.
MODELS = {
    "probit": (
        {"y": hit, "u": u, "v": v},
        "a b c",
        "y_i ~ bernoulli(Phi(a + b*u_i + c*v_i))",
        lambda: sm.Probit(hit, design(u, v)).fit(disp=0).params,
        False,
    ),
    "logit": (
        {"y": hit, "u": u},
        "a b",
        "y_i ~ bernoulli(sigmoid(a + b*u_i))",
        lambda: sm.Logit(hit, design(u)).fit(disp=0).params,
        False,
    ),
    "cauchit": (
        {"y": hit, "u": u},
        "a b",
        "y_i ~ bernoulli(pcauchy(a + b*u_i))",
        lambda: maximum(
            lambda a, b: stats.bernoulli.logpmf(hit, stats.cauchy.cdf(a + b * u)), 0, 1
        ),
        False,
    ),
    "tobit": (
        {"y": np.maximum(u, 0), "zero": (u <= 0).astype(int)},
        {"m": ANY, "s": POSITIVE},
        "dnorm(y_i, m, s)^(1 - zero_i)*pnorm(0, m, s)^zero_i",
        lambda: maximum(
            lambda m, s: np.where(u > 0, stats.norm.logpdf(u, m, s), stats.norm.logcdf(0, m, s)),
            0,
            1,
        ),
        False,
    ),
    "truncated poisson": (
        {"x": claims[claims > 1]},
        {"m": POSITIVE},
        "dpois(x_i, m)/ppois(1, m, lower.tail=FALSE)",
        lambda: maximum(
            lambda m: stats.poisson.logpmf(claims[claims > 1], m) - stats.poisson.logsf(1, m), 4
        ),
        False,
    ),
    "censored gamma": (
        {"x": sizes[sizes < 2], "c": [2] * sum(sizes >= 2)},
        "r",
        ["x_i ~ gamma(2, r)", 'c_j ~ gamma(2, r, censored="right")'],
        lambda: maximum(
            lambda r: np.where(
                sizes < 2, stats.gamma.logpdf(sizes, 2, 0, 1 / r), stats.gamma.logsf(2, 2, 0, 1 / r)
            ),
            1,
        ),
        False,
    ),
    "a wave": (
        {"y": series, "t": np.arange(30)},
        {"a": ANY, "b": ANY, "s": POSITIVE},
        "y_i ~ normal(a + b*cos(2*pi*t_i/12), s)",
        lambda: [
            *(fit := sm.OLS(series, design(np.cos(np.pi * np.arange(30) / 6))).fit()).params,
            np.sqrt(fit.ssr / 30),
        ],
        True,
    ),
    "negative binomial p": (
        {"x": claims},
        "p",
        "x_i ~ negative_binomial(2, p)",
        lambda: [2 / (2 + claims.mean())],
        True,
    ),
    "negative binomial": (
        {"x": claims},
        "r p",
        "x_i ~ negative_binomial(r, p)",
        lambda: maximum(lambda r, p: stats.nbinom.logpmf(claims, r, p), 2, 0.3),
        False,
    ),
    "negative binomial regression": (
        {"y": claims, "u": u},
        "a b",
        "y_i ~ negative_binomial(2, 2/(2 + exp(a + b*u_i)))",
        lambda: (
            sm.GLM(claims, design(u), sm.families.NegativeBinomial(alpha=0.5)).fit(tol=1e-12).params
        ),
        False,
    ),
    "t degrees": (
        {"x": (heavy - 3).round(2)},
        "d",
        "x_i ~ student_t(d)",
        lambda: maximum(lambda d: stats.t.logpdf(heavy - 3, d), 2),
        False,
    ),
    "t location and scale": (
        {"x": heavy},
        "m s",
        "x_i ~ student_t(4, m, s)",
        lambda: maximum(lambda m, s: stats.t.logpdf(heavy, 4, m, s), 3, 2),
        False,
    ),
    "chi squared": (
        {"x": sizes},
        "d",
        "x_i ~ chi_squared(d)",
        lambda: maximum(lambda d: stats.chi2.logpdf(sizes, d), 2),
        False,
    ),
    "f": (
        {"x": sizes},
        "d",
        "x_i ~ f(5, d)",
        lambda: maximum(lambda d: stats.f.logpdf(sizes, 5, d), 8),
        False,
    ),
    "cauchy": (
        {"x": heavy},
        "m s",
        "x_i ~ cauchy(m, s)",
        lambda: maximum(lambda m, s: stats.cauchy.logpdf(heavy, m, s), 3, 2),
        False,
    ),
    "logistic": (
        {"x": heavy},
        "m s",
        "x_i ~ logistic(m, s)",
        lambda: stats.logistic.fit(heavy),
        False,
    ),
    "inverse gamma scale": (
        {"x": sizes},
        "b",
        "x_i ~ inverse_gamma(3, b)",
        lambda: [3 / np.mean(1 / sizes)],
        True,
    ),
    "a parameter named f": (
        {"x": wet},
        {"f": {"min": 0, "max": 0.5}},
        "x_i ~ bernoulli(f(1 + 1))",
        lambda: [wet.mean() / 2],
        True,
    ),
    "bivariate normal": (
        PAIR,
        "a b u v c",
        "[x_i, y_i] ~ multivariate_normal([a, b], [[u, c], [c, v]])",
        lambda: [*CENTRE, S[0, 0], S[1, 1], S[0, 1]],
        True,
    ),
    "correlation": (
        PAIR,
        {"a": ANY, "b": ANY, "s": POSITIVE, "t": POSITIVE, "r": {"min": -1, "max": 1}},
        "[x_i, y_i] ~ multivariate_normal([a, b], [[s^2, r*s*t], [r*s*t, t^2]])",
        lambda: [*CENTRE, *SPREADS, S[0, 1] / SPREADS.prod()],
        True,
    ),
    "standard margins": (
        {"x": u, "y": v},
        "r",
        "[x_i, y_i] ~ multivariate_normal([0, 0], [[1, r], [r, 1]])",
        lambda: maximum(
            lambda r: stats.multivariate_normal.logpdf(np.c_[u, v], cov=[[1, r], [r, 1]]), 0.1
        ),
        False,
    ),
    "points with a known covariance": (
        {"z": points, "C": [[1, 4, 0], [4, 30, 1], [0, 1, 2]]},
        {"m": {"length": 3}},
        "z_i ~ multivariate_normal(m, C)",
        lambda: points.mean(axis=0),
        False,
    ),
    "spherical": (
        {"x": u, "y": v},
        "a b w",
        "[x_i, y_i] ~ multivariate_normal([a, b], w*[[1, 0], [0, 1]])",
        lambda: [u.mean(), v.mean(), (u.var() + v.var()) / 2],
        True,
    ),
    "ar1": (
        {"x": series},
        "b s",
        "x_i ~ normal(b*x[i - 1], s)",
        lambda: autoregression(1, trend="n"),
        True,
    ),
    "ar2": (
        {"x": series},
        "a b c s",
        "x[t] ~ normal(a + b*x[t-1] + c*x[t-2], s)",
        lambda: autoregression(2),
        False,
    ),
    "ar with an input": (
        {"x": series, "z": u[:30]},
        "b c s",
        "x_i ~ normal(b*x[i - 1] + c*z_i, s)",
        lambda: autoregression(1, trend="n", exog=u[:30]),
        True,
    ),
    "random walk": (
        {"x": series},
        "d s",
        "x_i - x[i - 1] ~ normal(d, s)",
        lambda: [np.diff(series).mean(), np.diff(series).std()],
        True,
    ),
    "branching": (
        {"x": [3, 5, 4, 9, 12, 11, 20]},
        "m",
        "x_i ~ poisson(m*x[i - 1])",
        lambda: [61 / 44],
        True,
    ),
    "two states": (
        {"x": wet},
        TWO,
        "x_i ~ bernoulli(p*x[i - 1] + q*(1 - x[i - 1]))",
        lambda: WET[::-1, 1],
        False,
    ),
    "two states by if": (
        {"x": wet},
        TWO,
        "x_i ~ bernoulli(if(x[i - 1] = 1, p, q))",
        lambda: WET[::-1, 1],
        False,
    ),
    "two states as a formula": (
        {"x": wet},
        {"p": UNIT},
        "if(x_i = x[i - 1], p, 1 - p)",
        lambda: [np.mean(wet[1:] == before)],
        False,
    ),
    "labelled states": (
        WEATHER,
        TWO,
        'x_i ~ choice(["dry", "wet"], if(x[i - 1] = "dry", [p, 1 - p], [1 - q, q]))',
        lambda: WET.diagonal(),
        False,
    ),
    "a row for each state": (
        {"x": moves},
        {name: {"length": 3} for name in "abc"},
        "x_i ~ choice([1, 2, 3], [a, b, c][x[i - 1]])",
        lambda: MOVES.ravel(),
        False,
    ),
    "a chain with an input": (
        {"x": wet, "z": u[:31]},
        "a b c",
        "x_i ~ bernoulli(sigmoid(a + b*x[i - 1] + c*z_i))",
        lambda: sm.Logit(wet[1:], design(before, u[1:31])).fit(disp=0).params,
        False,
    ),
}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", MODELS)
def test_estimates(solve, name):
    data, parameters, likelihood, expected, has_formulas = MODELS[name]
    data = {key: np.asarray(value).tolist() for key, value in data.items()}
    if isinstance(parameters, str):
        parameters = {name: {} for name in parameters.split()}
    found = solve(data, parameters, likelihood)
    estimates = np.hstack([found["mle"][name] for name in parameters])
    assert estimates == pytest.approx(np.asarray(expected()), rel=1e-5, abs=1e-7)
    if has_formulas:
        assert all(found["estimators"]["mle"].values())


def test_a_prior_from_a_newer_family(solve):
    found = solve(
        {"y": hit.tolist()}, {"a": {}}, "y_i ~ bernoulli(sigmoid(a))", prior="a ~ cauchy(0, 2.5)"
    )
    expected = maximum(
        lambda a: np.append(
            stats.bernoulli.logpmf(hit, special.expit(a)), stats.cauchy.logpdf(a, 0, 2.5)
        ),
        0.1,
    )
    assert [found["map"]["a"]] == pytest.approx(expected, rel=1e-5)
