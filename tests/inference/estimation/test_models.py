"""Textbook models through `grader solve --json`. Expected values never come from grader."""

from fractions import Fraction
from math import exp
from pathlib import Path

import numpy as np
import pytest
import yaml
from scipy import optimize, stats

ANY = {}
POSITIVE = {"min": 0}
UNIT = {"min": 0, "max": 1}
X = [1.2, 3.4, 0.7, 2.2, 5.0]
LOGISTIC = "y_i ~ bernoulli(1/(1 + exp(-(a + b*x_i))))"

CASES = yaml.safe_load(Path(__file__).with_name("models.yaml").read_text(encoding="utf-8"))


def numbers(value):
    return [*map(numbers, value)] if isinstance(value, list) else float(Fraction(value))


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_model(solve, case):
    spec = {key: case[key] for key in ("data", "parameters", "likelihood", "prior") if key in case}
    found = solve(**spec, status=int("problem" in case))
    if "problem" in case:
        assert found["mle"] is None
        assert found["estimators"]["mle"] == dict.fromkeys(case["parameters"])
        assert case["problem"] in found["problems"]["mle"]
        return
    method = "map" if "prior" in case else "mle"
    expected = {
        name: pytest.approx(numbers(v), rel=1e-12, abs=0) for name, v in case[method].items()
    }
    assert found[method] == expected
    if "estimators" in case:
        assert found["estimators"][method] == case["estimators"]


x = np.array(X)
k = np.array([0, 0, 1, 7, 2, 12, 0, 3])
t = np.arange(1, 7)
y = np.array([0, 0, 1, 0, 1, 1])
ABO = np.array([186, 38, 13, 284])

# data, parameters, likelihood, the log-likelihood by scipy.stats, and a start for SciPy
NUMERICAL = {
    "gamma": (
        {"x": X},
        {"a": ANY, "r": ANY},
        "x_i ~ gamma(a, r)",
        lambda a, r: stats.gamma.logpdf(x, a, scale=1 / r),
        [2, 1],
    ),
    "beta": (
        {"x": [0.2, 0.5, 0.9]},
        {"a": ANY, "b": ANY},
        "x_i ~ beta(a, b)",
        lambda a, b: stats.beta.logpdf([0.2, 0.5, 0.9], a, b),
        [2, 1],
    ),
    "Gumbel": (
        {"x": X},
        {"m": ANY, "b": POSITIVE},
        "exp(-(x_i - m)/b - exp(-(x_i - m)/b))/b",
        lambda m, b: stats.gumbel_r.logpdf(x, m, b),
        [2, 1],
    ),
    "Cauchy, the highest of four peaks": (
        {"x": [-5, 0.1, 4.9, 5.2, 30]},
        {"m": ANY},
        "1/(pi*(1 + (x_i - m)^2))",
        lambda m: stats.cauchy.logpdf([-5, 0.1, 4.9, 5.2, 30], m),
        [5],
    ),
    "negative binomial": (
        {"x": k.tolist()},
        {"r": POSITIVE, "p": UNIT},
        "gamma(x_i + r)/(gamma(r)*factorial(x_i))*p^r*(1 - p)^x_i",
        lambda r, p: stats.nbinom.logpmf(k, r, p),
        [0.6, 0.2],
    ),
    "zero-inflated Poisson": (
        {"x": k.tolist()},
        {"w": UNIT, "r": POSITIVE},
        "w*0^x_i + (1 - w)*exp(-r)*r^x_i/factorial(x_i)",
        lambda w, r: np.log(w * (k == 0) + (1 - w) * stats.poisson.pmf(k, r)),
        [0.4, 5],
    ),
    "logarithmic series": (
        {"x": [1, 2, 4, 1]},
        {"p": UNIT},
        "-p^x_i/(x_i*ln(1 - p))",
        lambda p: stats.logser.logpmf([1, 2, 4, 1], p),
        [0.7],
    ),
    "truncated, where floats cancel": (
        {"x": [0.1, 0.2, 0.4]},
        {"r": ANY},
        "r*exp(-r*x_i)/(1 - exp(-r))",
        lambda r: stats.truncexpon.logpdf([0.1, 0.2, 0.4], r, scale=1 / r),
        [4],
    ),
    "Gompertz": (
        {"x": X},
        {"a": POSITIVE, "b": POSITIVE},
        "a*exp(b*x_i)*exp(-a/b*(exp(b*x_i) - 1))",
        lambda a, b: stats.gompertz.logpdf(x, a / b, scale=1 / b),
        [0.2, 0.4],
    ),
    "Tobit": (
        {"x": X, "c": [0, 0]},
        {"m": ANY, "s": ANY},
        ["x_i ~ normal(m, s)", 'c_j ~ normal(m, s, censored="left")'],
        lambda m, s: [*stats.norm.logpdf(x, m, s), 2 * stats.norm.logcdf(0, m, s)],
        [1, 2],
    ),
    "probit": (
        {"x": t.tolist(), "y": y.tolist()},
        {"a": ANY, "b": ANY},
        "y_i ~ bernoulli((1 + erf((a + b*x_i)/sqrt(2)))/2)",
        lambda a, b: stats.bernoulli.logpmf(y, stats.norm.cdf(a + b * t)),
        [-2, 1],
    ),
    "Poisson regression": (
        {"x": t.tolist(), "y": k[:6].tolist()},
        {"b": {"length": 2}},
        "y_i ~ poisson(exp(b_1 + b_2*x_i))",
        lambda a, b: stats.poisson.logpmf(k[:6], np.exp(a + b * t)),
        [-2, 1],
    ),
    "blood groups": (
        {"c": ABO.tolist()},
        {"p": UNIT, "q": {"min": 0, "max": "1 - p"}},
        "c ~ multinomial([p*(2 - p - 2*q), q*(2 - q - 2*p), 2*p*q, (1 - p - q)^2])",
        lambda p, q: (
            ABO * np.log([p * (2 - p - 2 * q), q * (2 - q - 2 * p), 2 * p * q, (1 - p - q) ** 2])
        ),
        [0.2, 0.05],
    ),
    "ordered mixture": (
        {"x": X},
        {"w": UNIT, "a": ANY, "b": {"min": "a"}, "s": POSITIVE},
        "x_i ~ mixture([w, 1 - w], [normal(a, s), normal(b, s)])",
        lambda w, a, b, s: np.log(w * stats.norm.pdf(x, a, s) + (1 - w) * stats.norm.pdf(x, b, s)),
        [0.6, 1.4, 4.2, 0.7],
    ),
}


@pytest.mark.parametrize("case", NUMERICAL.values(), ids=NUMERICAL)
def test_numerical_maximum_agrees_with_scipy(solve, case):
    *model, log_density, start = case
    options = {"xatol": 1e-10, "fatol": 1e-14, "maxfev": 2000}
    best = optimize.minimize(
        lambda p: -np.sum(log_density(*p)), start, method="Nelder-Mead", options=options
    )
    assert np.hstack(list(solve(*model)["mle"].values())) == pytest.approx(best.x, rel=2e-6)


@pytest.mark.parametrize("unit", ["1e-9", "1e9"])
def test_a_change_of_unit_changes_only_the_scale(solve, unit):
    model = {"k": POSITIVE, "s": POSITIVE}, "x_i ~ weibull(k, s)"
    shape = optimize.brentq(
        lambda k: 1 / k + np.log(x).mean() - np.average(np.log(x), weights=x**k), 1, 3, xtol=1e-15
    )
    scale = np.mean(x**shape) ** (1 / shape) * float(unit)
    found = solve({"x": [f"{value}*{unit}" for value in X]}, *model)["mle"]
    assert found == pytest.approx({"k": shape, "s": scale}, rel=1e-12, abs=0)


def test_an_offset_changes_only_the_intercept(solve):
    near, far = (
        solve({"x": (t + offset).tolist(), "y": y.tolist()}, {"a": ANY, "b": ANY}, LOGISTIC)["mle"]
        for offset in (0, 10**9)
    )
    fitted = [1 / (1 + exp(-near["a"] - near["b"] * value)) for value in t]
    assert (sum(fitted), t @ fitted) == pytest.approx((y.sum(), t @ y), rel=1e-12)
    assert far == pytest.approx({"a": near["a"] - 1e9 * near["b"], "b": near["b"]}, rel=1e-12)


def test_one_method_with_a_maximum_is_enough(solve):
    found = solve({"N": 5, "D": 0}, {"p": UNIT}, "D ~ binomial(N, p)", prior="p ~ beta(0.5, 0.5)")
    assert (found["mle"], found["map"], list(found["problems"])) == ({"p": 0}, None, ["map"])


def test_a_valley_too_long_and_narrow_for_floats(solve):
    values = ["1000000000.2", "1000000000.7", "1000000003"]
    found = solve({"x": values}, {"a": ANY, "r": ANY}, "x_i ~ gamma(a, r)")["mle"]
    rate = 1e9 / np.var([0.2, 0.7, 3])
    assert found == pytest.approx({"a": 1e9 * rate, "r": rate}, rel=1e-8)
