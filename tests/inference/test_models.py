"""Textbook models through `grader solve --json`. Expected values never come from grader."""

from math import exp, log, sqrt

import numpy as np
import pytest
from scipy import optimize, stats

ANY = {}
POSITIVE = {"min": 0}
UNIT = {"min": 0, "max": 1}
WHOLE = {"integer": True}
SHARES = {"min": 0, "max": 1, "length": 3, "total": 1}
X = [1.2, 3.4, 0.7, 2.2, 5.0]  # sum 12.5, sum of squares 43.33
LOGISTIC = "y_i ~ bernoulli(1/(1 + exp(-(a + b*x_i))))"
LINE = {"a": ANY, "b": ANY, "s": POSITIVE}
TWO_BELLS = "w*exp(-(x_i - a)^2/(2*s^2))/s + (1 - w)*exp(-(x_i - b)^2/(2*{0}^2))/{0}"

# data, parameters, likelihood, then for each parameter its value and its formula
CLOSED_FORMS = {
    "coin": ({"N": 3, "D": 2}, {"p": UNIT}, "D ~ binomial(N, p)", {"p": (2 / 3, "D/N")}),
    "all heads, no bounds given": ({"N": 3, "D": 3}, {"p": ANY}, "D ~ binomial(p=p, n=N)", {"p": (1, "D/N")}),
    "stopped by a bound": ({"N": 10, "D": 9}, {"p": {"min": 0.2, "max": 0.6}}, "D ~ binomial(N, p)", {"p": (0.6, "min(D/N, 0.6)")}),
    "log odds": ({"N": 10, "D": 7}, {"a": ANY}, "D ~ binomial(N, e^a/(1 + e^a))", {"a": (log(7 / 3), "ln(D/(N - D))")}),
    "a number observed": ({}, {"p": UNIT}, "7 ~ binomial(10, p)", {"p": (0.7, "7/10")}),
    "geometric, with no index": ({"y": [1, 4, 3]}, {"p": UNIT}, "y ~ geometric(p)", {"p": (3 / 8, "1/mean(y)")}),
    "exposures": ({"y": [1, 2, 3], "t": [1, 0.5, 2]}, {"r": ANY}, "y_i ~ poisson(r*t_i)", {"r": (6 / 3.5, "sum(y_i)/sum(t_i)")}),
    "a residual of exactly 0": ({"x": [0.1, 0.2, 0.3]}, {"m": ANY, "v": ANY}, "x_i ~ normal(m, variance=v)", {"m": (0.2, "mean(x)"), "v": (0.02 / 3, "sum((x_i - mean(x))^2)/N")}),
    "a huge offset": ({"x": ["1000000000000.001", "1000000000000.003"]}, {"m": ANY, "s": ANY}, "x_i ~ normal(m, s)", {"m": (1e12, "mean(x)"), "s": (0.001, "sqrt(sum((x_i - mean(x))^2)/N)")}),
    "known errors": ({"x": [1, 2, 3], "u": [1, 0.5, 2]}, {"m": ANY}, "x_i ~ normal(m, u_i)", {"m": (9.75 / 5.25, "sum(x_i/u_i^2)/sum(1/u_i^2)")}),
    "a formula": ({"x": [0.1, 0.5]}, {"t": {"min": -1}}, "(t + 1)*x_i^t", {"t": (-2 / log(0.05) - 1, "-N/sum(ln(x_i)) - 1")}),
    "Rayleigh": ({"x": X}, {"s": POSITIVE}, "x_i/s^2*exp(-x_i^2/(2*s^2))", {"s": (sqrt(4.333), "sqrt(sum(x_i^2)/(2*N))")}),
    "Weibull of known shape": ({"x": X, "k": 2}, {"s": ANY}, "x_i ~ weibull(k, s)", {"s": (sqrt(43.33 / 5), "(sum(x_i^k)/N)^(1/k)")}),
    "survivors": ({"t": [1, 2, 4], "c": [5, 5]}, {"r": POSITIVE}, ["t_i ~ exponential(r)", "exp(-r*c_j)"], {"r": (3 / 17, "len(t)/(sum(c_j) + sum(t_i))")}),
    "survivors by flag": ({"t": [1, 2, 4, 5, 5], "c": [0, 0, 0, 1, 1]}, {"m": POSITIVE}, "t_i ~ exponential(scale=m, censored=c_i)", {"m": (17 / 3, "mean(t)/(1 - mean(c))")}),
    "uniform": ({"x": X}, {"a": ANY, "b": ANY}, "x_i ~ uniform(a, b)", {"a": (0.7, "min(x)"), "b": (5, "max(x)")}),
    "uniform about 0": ({"x": [1, -3, 2]}, {"w": POSITIVE}, "x_i ~ uniform(-w, w)", {"w": (3, "max(abs(x_i))")}),
    "a comparison as support": ({"x": X}, {"t": POSITIVE}, "(x_i <= t)*2*x_i/t^2", {"t": (5, "max(x)")}),
    "a bound from the data": ({"x": X}, {"m": {"max": "min(x)"}, "r": POSITIVE}, "r*exp(-r*(x_i - m))", {"m": (0.7, "min(x)"), "r": (1 / 1.8, "1/(mean(x) - min(x))")}),
    "Pareto": ({"x": [2, 4, 8]}, {"m": ANY, "a": ANY}, "x_i ~ pareto(m, a)", {"m": (2, "min(x)"), "a": (1 / log(2), "N/(sum(ln(x_i)) - N*ln(min(x)))")}),
    "Laplace": ({"x": X}, {"m": ANY, "b": ANY}, "x_i ~ laplace(m, b)", {"m": (2.2, "median(x)"), "b": (1.3, "sum(abs(x_i - median(x)))/N")}),
    "tanks": ({"x": [60, 12, 99]}, {"T": WHOLE}, "x_i ~ integers(1, T)", {"T": (99, "max(x)")}),
    "recapture": ({"M": 500000, "n": 400000, "k": 7}, {"T": ANY}, "k ~ hypergeometric(T, M, n)", {"T": (28571428571, "floor(M*n/k)")}),
    "one face only": ({"c": [0, 7, 0]}, {"p": SHARES}, "c ~ multinomial(p)", {"p": ([0, 1, 0], "c_i/sum(c_j)")}),
    "labels": ({"w": '["a", "b", "a"]'}, {"p": {"length": 3}}, 'w_i ~ choice(["a", "b", "c"], p)', {"p": ([2 / 3, 1 / 3, 0], "c_i/sum(c_j)")}),
    "Hardy-Weinberg": ({"c": [10, 38, 13]}, {"t": UNIT}, "c ~ multinomial([t^2, 2*t*(1 - t), (1 - t)^2])", {"t": (58 / 122, "(2*c_1 + c_2)/(2*(c_1 + c_2 + c_3))")}),
}  # fmt: skip


@pytest.mark.parametrize("case", CLOSED_FORMS.values(), ids=CLOSED_FORMS)
def test_closed_form(solve, case):
    *model, expected = case
    found = solve(*model)
    for name, (value, formula) in expected.items():
        assert found["mle"][name] == pytest.approx(value, rel=1e-12, abs=0)
        assert found["estimators"]["mle"][name] == formula


# data, parameters, likelihood, prior, the MAP
PRIORS = {
    "lecture": ({"N": 3, "D": 2}, {"t": UNIT}, "D ~ binomial(N, t)", "t*(1 - t)", {"t": 3 / 5}),
    "no tosses": ({"N": 0, "D": 0}, {"t": UNIT}, "D ~ binomial(N, t)", "t*(1 - t)", {"t": 1 / 2}),
    "no measurements": ({"x": []}, {"m": ANY}, "x_i ~ normal(m, 1)", "m ~ normal(3, 2)", {"m": 3}),
    "no waits": ({"x": []}, {"t": ANY}, "x_i ~ uniform(0, t)", "t ~ pareto(2, 1)", {"t": 2}),
    "gamma": ({"x": [1, 0, 4]}, {"r": ANY}, "x_i ~ poisson(r)", "r ~ gamma(2, scale=3)", {"r": 1.8}),
    "add-one": ({"c": [3, 0, 5]}, {"p": SHARES}, "c ~ multinomial(p)", "p ~ dirichlet(2)", {"p": [4 / 11, 1 / 11, 6 / 11]}),
    "labels": ({"w": '["a", "a", "b"]'}, {"p": SHARES}, 'w_i ~ choice(["a", "b", "c"], p)', "p ~ dirichlet([2, 2, 5])", {"p": [3 / 9, 2 / 9, 4 / 9]}),
    "lasso at 0": ({"x": [1, 2], "y": [0.1, 0.3]}, {"b": ANY}, "y_i ~ normal(b*x_i, 1)", "b ~ laplace(0, 1)", {"b": 0}),
    "lasso": ({"x": [1, 2], "y": [1, 3]}, {"b": ANY}, "y_i ~ normal(b*x_i, 1)", "exp(-abs(b))", {"b": 6 / 5}),
    "normal and inverse gamma": ({"x": [1, 2, 4]}, {"m": ANY, "v": POSITIVE}, "x_i ~ normal(m, variance=v)", ["m ~ normal(0, variance=v)", "v^(-3)*exp(-2/v)"], {"m": 1.75, "v": 1.275}),
}  # fmt: skip


@pytest.mark.parametrize("case", PRIORS.values(), ids=PRIORS)
def test_map(solve, case):
    *model, prior, expected = case
    found = solve(*model, prior=prior)["map"]
    assert found == {name: pytest.approx(v, rel=1e-12, abs=0) for name, v in expected.items()}


x = np.array(X)
k = np.array([0, 0, 1, 7, 2, 12, 0, 3])
t = np.arange(1, 7)
y = np.array([0, 0, 1, 0, 1, 1])
ABO = np.array([186, 38, 13, 284])

# data, parameters, likelihood, the log-likelihood by scipy.stats, and a start for SciPy
NUMERICAL = {
    "gamma": ({"x": X}, {"a": ANY, "r": ANY}, "x_i ~ gamma(a, r)", lambda a, r: stats.gamma.logpdf(x, a, scale=1 / r), [2, 1]),
    "beta": ({"x": [0.2, 0.5, 0.9]}, {"a": ANY, "b": ANY}, "x_i ~ beta(a, b)", lambda a, b: stats.beta.logpdf([0.2, 0.5, 0.9], a, b), [2, 1]),
    "Gumbel": ({"x": X}, {"m": ANY, "b": POSITIVE}, "exp(-(x_i - m)/b - exp(-(x_i - m)/b))/b", lambda m, b: stats.gumbel_r.logpdf(x, m, b), [2, 1]),
    "Cauchy, the highest of four peaks": ({"x": [-5, 0.1, 4.9, 5.2, 30]}, {"m": ANY}, "1/(pi*(1 + (x_i - m)^2))", lambda m: stats.cauchy.logpdf([-5, 0.1, 4.9, 5.2, 30], m), [5]),
    "negative binomial": ({"x": k.tolist()}, {"r": POSITIVE, "p": UNIT}, "gamma(x_i + r)/(gamma(r)*factorial(x_i))*p^r*(1 - p)^x_i", lambda r, p: stats.nbinom.logpmf(k, r, p), [0.6, 0.2]),
    "zero-inflated Poisson": ({"x": k.tolist()}, {"w": UNIT, "r": POSITIVE}, "w*0^x_i + (1 - w)*exp(-r)*r^x_i/factorial(x_i)", lambda w, r: np.log(w * (k == 0) + (1 - w) * stats.poisson.pmf(k, r)), [0.4, 5]),
    "logarithmic series": ({"x": [1, 2, 4, 1]}, {"p": UNIT}, "-p^x_i/(x_i*ln(1 - p))", lambda p: stats.logser.logpmf([1, 2, 4, 1], p), [0.7]),
    "truncated, where floats cancel": ({"x": [0.1, 0.2, 0.4]}, {"r": ANY}, "r*exp(-r*x_i)/(1 - exp(-r))", lambda r: stats.truncexpon.logpdf([0.1, 0.2, 0.4], r, scale=1 / r), [4]),
    "Gompertz": ({"x": X}, {"a": POSITIVE, "b": POSITIVE}, "a*exp(b*x_i)*exp(-a/b*(exp(b*x_i) - 1))", lambda a, b: stats.gompertz.logpdf(x, a / b, scale=1 / b), [0.2, 0.4]),
    "Tobit": ({"x": X, "c": [0, 0]}, {"m": ANY, "s": ANY}, ["x_i ~ normal(m, s)", 'c_j ~ normal(m, s, censored="left")'], lambda m, s: [*stats.norm.logpdf(x, m, s), 2 * stats.norm.logcdf(0, m, s)], [1, 2]),
    "probit": ({"x": t.tolist(), "y": y.tolist()}, {"a": ANY, "b": ANY}, "y_i ~ bernoulli((1 + erf((a + b*x_i)/sqrt(2)))/2)", lambda a, b: stats.bernoulli.logpmf(y, stats.norm.cdf(a + b * t)), [-2, 1]),
    "Poisson regression": ({"x": t.tolist(), "y": k[:6].tolist()}, {"b": {"length": 2}}, "y_i ~ poisson(exp(b_1 + b_2*x_i))", lambda a, b: stats.poisson.logpmf(k[:6], np.exp(a + b * t)), [-2, 1]),
    "blood groups": ({"c": ABO.tolist()}, {"p": UNIT, "q": {"min": 0, "max": "1 - p"}}, "c ~ multinomial([p*(2 - p - 2*q), q*(2 - q - 2*p), 2*p*q, (1 - p - q)^2])", lambda p, q: ABO * np.log([p * (2 - p - 2 * q), q * (2 - q - 2 * p), 2 * p * q, (1 - p - q) ** 2]), [0.2, 0.05]),
    "ordered mixture": ({"x": X}, {"w": UNIT, "a": ANY, "b": {"min": "a"}, "s": POSITIVE}, "x_i ~ mixture([w, 1 - w], [normal(a, s), normal(b, s)])", lambda w, a, b, s: np.log(w * stats.norm.pdf(x, a, s) + (1 - w) * stats.norm.pdf(x, b, s)), [0.6, 1.4, 4.2, 0.7]),
}  # fmt: skip


@pytest.mark.parametrize("case", NUMERICAL.values(), ids=NUMERICAL)
def test_numerical_maximum_agrees_with_scipy(solve, case):
    *model, log_density, start = case
    options = {"xatol": 1e-10, "fatol": 1e-14, "maxfev": 2000}
    best = optimize.minimize(
        lambda p: -np.sum(log_density(*p)), start, method="Nelder-Mead", options=options
    )
    assert np.hstack(list(solve(*model)["mle"].values())) == pytest.approx(best.x, rel=2e-6)


# Worked by hand, or by trying every candidate.
CORNERS = {
    "least greatest residual": ({"x": [1, 2, 3, 4], "y": [2.1, 3.7, 6.4, 7.9]}, {"b": ANY, "w": POSITIVE}, "y_i ~ uniform(b*x_i - w, b*x_i + w)", {"b": 2.02, "w": 0.34}),
    "midrange far from 0": ({"x": ["1000000001.2", "1000000001.4", "1000000002.2"]}, {"m": ANY, "w": POSITIVE}, "x_i ~ uniform(m - w, m + w)", {"m": 1000000001.7, "w": 0.5}),
    "bounds that meet": ({"x": [1.2, 2.2]}, {"a": ANY}, "x_i ~ uniform(a, a + 1)", {"a": 1.2}),
    "least absolute residuals": ({"x": [0, 1, 2, 3, 4], "y": [1, 3, 9, 7, 9]}, LINE, "y_i ~ laplace(a + b*x_i, s)", {"a": 1, "b": 2, "s": 0.8}),
    "triangular": ({"x": [0.1, 0.2, 0.4, 0.45, 0.9]}, {"c": UNIT}, "2*min(x_i/c, (1 - x_i)/(1 - c))", {"c": 0.1}),
    "a peak with no curvature": ({"x": [-1, 1]}, {"m": ANY}, "1/(1 + (x_i - m)^2)", {"m": 0}),
    "one component only": ({"x": [0.1, -0.3]}, {"w": UNIT}, "w*exp(-x_i^2/2) + (1 - w)*exp(-(x_i - 3)^2/2)", {"w": 1}),
    "shares within bounds": ({"c": [30, 1, 4]}, {"p": {**SHARES, "min": 0.1, "max": 0.6}}, "c ~ multinomial(p)", {"p": [0.6, 0.1, 0.3]}),
    "a whole rate": ({"x": [3, 9, 4]}, {"a": {**WHOLE, "min": 0}}, "x_i ~ poisson(a)", {"a": 5}),
    "whole shares": ({"c": [3, 9, 4]}, {"m": {**WHOLE, "min": 0, "max": 10, "length": 3, "total": 10}}, "c ~ multinomial(m/10)", {"m": [2, 6, 2]}),
    "binomial n and p": ({"x": [16, 18, 22, 25, 27]}, {"n": WHOLE, "p": UNIT}, "x_i ~ binomial(n, p)", {"n": 99, "p": 21.6 / 99}),
    "change point": ({"t": t.tolist(), "y": [5, 6, 4, 1, 0, 1]}, {"k": {**WHOLE, "min": 1, "max": 5}, "a": POSITIVE, "b": POSITIVE}, "y_i ~ poisson(if(t_i <= k, a, b))", {"k": 3, "a": 5, "b": 2 / 3}),
}  # fmt: skip


@pytest.mark.parametrize("case", CORNERS.values(), ids=CORNERS)
def test_maximum_at_a_corner(solve, case):
    *model, expected = case
    found = solve(*model)["mle"]
    assert found == {name: pytest.approx(v, rel=1e-12, abs=0) for name, v in expected.items()}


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


# data, parameters, likelihood, words in the reason
NO_SINGLE_MAXIMUM = {
    "separable": ({"x": [1, 2, 3, 4], "y": [0, 0, 1, 1]}, {"a": ANY, "b": ANY}, LOGISTIC, "no maximum"),
    "separable but for a tie": ({"x": [1, 2, 2, 4], "y": [0, 0, 1, 1]}, {"a": ANY, "b": ANY}, LOGISTIC, "no maximum"),
    "zero variance": ({"x": [3, 3]}, {"m": ANY, "s": ANY}, "x_i ~ normal(m, s)", "as s nears 0"),
    "equal gamma values": ({"x": [2, 2]}, {"a": ANY, "r": ANY}, "x_i ~ gamma(a, r)", "no maximum"),
    "free variances": ({"x": [1, 2, 6, 7]}, {"w": UNIT, **LINE, "u": POSITIVE}, TWO_BELLS.format("u"), "without limit"),
    "no recapture": ({"k": 0}, {"T": WHOLE}, "k ~ hypergeometric(T, 50, 40)", "as T rises"),
    "a missing bound": ({"x": X}, {"m": ANY}, "exp(-(x_i - m))", "as m rises"),
    "a limit at an open bound": ({"x": [1, 1]}, {"r": POSITIVE}, "r^x_i/(factorial(x_i)*(exp(r) - 1))", "as r falls"),
    "no data": ({"N": 0, "D": 0}, {"p": UNIT}, "D ~ binomial(N, p)", "not unique"),
    "two middle values": ({"x": [1, 2, 2.0000001, 7]}, {"m": ANY}, "x_i ~ laplace(m, 1)", "not unique"),
    "a sliding interval": ({"x": [1.2, 1.7]}, {"a": ANY}, "x_i ~ uniform(a, a + 1)", "not unique"),
    "only a product": ({"x": [1, 2, 4]}, {"a": POSITIVE, "b": POSITIVE}, "x_i ~ poisson(a*b)", "not unique"),
    "either sign": ({"x": X}, {"a": ANY}, "x_i ~ normal(a^2, 1)", "not unique"),
    "swapped components": ({"x": [1, 2, 1.5, 6, 7]}, {"w": UNIT, **LINE}, TWO_BELLS.format("s"), "values of w, a, b."),
    "two whole numbers": ({"k": 8}, {"T": WHOLE}, "k ~ hypergeometric(T, 50, 40)", "not unique"),
    "too wide for the interval": ({"x": [1.2, 2.7]}, {"a": ANY}, "x_i ~ uniform(a, a + 1)", "zero"),
    "more heads than tosses": ({"N": 3, "D": 5}, {"p": UNIT}, "D ~ binomial(N, p)", "needs D <= N"),
    "half a count": ({"x": [1, 2.5]}, {"r": ANY}, "x_i ~ poisson(r)", "whole number, which these data break at entry 2"),
}  # fmt: skip


@pytest.mark.parametrize("case", NO_SINGLE_MAXIMUM.values(), ids=NO_SINGLE_MAXIMUM)
def test_no_single_maximum_is_named(solve, case):
    data, parameters, likelihood, reason = case
    found = solve(data, parameters, likelihood, status=1)
    assert found["mle"] is None
    assert found["estimators"]["mle"] == dict.fromkeys(parameters)
    assert reason in found["problems"]["mle"]


def test_one_method_with_a_maximum_is_enough(solve):
    found = solve({"N": 5, "D": 0}, {"p": UNIT}, "D ~ binomial(N, p)", prior="p ~ beta(0.5, 0.5)")
    assert (found["mle"], found["map"], list(found["problems"])) == ({"p": 0}, None, ["map"])
