"""Standard errors, intervals, tests, criteria and steps, against statsmodels and SciPy."""

import json
from dataclasses import dataclass

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize
from scipy import stats as st
from statsmodels.tools.numdiff import approx_fprime, approx_hess3

DATA = {
    "u": [-1.6, -1.1, -0.7, -0.4, -0.1, 0.2, 0.4, 0.8, 1.1, 1.3, 1.7, 2.1],
    "v": [3, 1, 4, 1, 5, 2, 6, 5, 3, 5, 2, 4],
    "year": [1991, 1993, 1996, 1998, 2001, 2004, 2006, 2009, 2012, 2015, 2018, 2020],
    "g": [1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3],
    "y": [0.3, 1.9, 1.1, 2.6, 1.8, 3.4, 2.2, 4.1, 3.3, 5.2, 4.0, 6.1],
    "t": [0.42, 1.31, 0.77, 2.9, 1.05, 3.8, 1.9, 0.66, 5.1, 2.4, 7.3, 3.1],
    "w": [0.12, 0.45, 0.33, 0.71, 0.28, 0.52, 0.64, 0.39, 0.83, 0.47, 0.58, 0.21],
    "k": [0, 2, 1, 0, 4, 1, 7, 3, 2, 9, 5, 14],
    "z": [0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1],
    "hits": [1, 0, 2, 1, 2, 1, 4, 3, 2, 5, 1, 4],
    "c": [43, 25, 19, 13],
    "D": 9,
    "F": 21,
}
U, V, YEAR, G, Y, T, W, K, Z, HITS, C = (np.array(x) for x in list(DATA.values())[:11])
LINE = sm.add_constant(U)
FAMILY, LINK = sm.families, sm.families.links


@dataclass
class Case:
    likelihood: object
    start: dict  # by parameter: a value near the estimate
    loglike: object
    null: float  # the hypothesis, for the last parameter
    bounds: str = ""  # the parameters that are positive
    size: int = 12

    @property
    def names(self):
        return list(self.start)

    def at(self, x):
        with np.errstate(all="ignore"):
            return np.nan_to_num(np.sum(self.loglike(*x)), nan=-1e9, neginf=-1e9)

    def maximum(self, last=None):
        """The highest point and its height, perhaps with the last parameter held."""
        start = np.array([*self.start.values()], float)
        held = [] if last is None else [last]
        x = start[: len(start) - len(held)]
        for _ in range(2 * bool(len(x))):
            options = {"xatol": 1e-9, "fatol": 1e-13, "maxfev": 4000}
            x = optimize.minimize(
                lambda x: -self.at([*x, *held]), x, method="Nelder-Mead", options=options
            ).x
        return np.array([*x, *held]), self.at([*x, *held])


def fitted(likelihood, names, model, null=0):
    """A model that statsmodels has, with its own log-likelihood."""
    start = dict(zip(names, model.fit(disp=0).params, strict=True))
    return Case(likelihood, start, lambda *x: model.loglike(np.array(x)), null)


def glm(response, family, **options):
    return sm.GLM(response, LINE, family, **options)


def log_mix(p, first, second):
    return np.log(p * first + (1 - p) * second)


CASES = {
    "probit": fitted("z_i ~ bernoulli(Phi(a + b*u_i))", "ab", sm.Probit(Z, LINE)),
    "logit, two covariates": fitted(
        "z_i ~ bernoulli(sigmoid(a + d*v_i + b*u_i))", "adb", sm.Logit(Z, np.c_[np.ones(12), V, U])
    ),
    "cloglog": fitted(
        "z_i ~ bernoulli(1 - exp(-exp(a + b*u_i)))", "ab", glm(Z, FAMILY.Binomial(LINK.CLogLog()))
    ),
    "grouped logit": fitted(
        "hits_i ~ binomial(v_i, 1/(1 + exp(-a - b*u_i)))",
        "ab",
        glm(np.c_[HITS, V - HITS], FAMILY.Binomial()),
    ),
    "poisson with exposure": fitted(
        "k_i ~ poisson(v_i*exp(a + b*u_i))", "ab", sm.Poisson(K, LINE, exposure=V), 0.5
    ),
    "poisson on years": fitted(
        "k_i ~ poisson(exp(a + b*(year_i - 2000)))",
        "ab",
        sm.Poisson(K, sm.add_constant(YEAR - 2000)),
    ),
    "quadratic": Case(
        "y_i ~ normal(a + d*u_i + b*u_i^2, s)",
        {"s": 0.7, "a": 2.5, "d": 1.2, "b": 0.1},
        lambda s, a, d, b: st.norm.logpdf(Y, a + d * U + b * U**2, s),
        0,
        "s",
    ),
    "weighted regression": Case(
        "y_i ~ normal(b*v_i, variance=s*v_i)",
        {"s": 1, "b": 0.9},
        lambda s, b: st.norm.logpdf(Y, b * V, np.sqrt(s * V)),
        1,
        "s",
    ),
    "michaelis-menten": Case(
        "y_i ~ normal(a*t_i/(b + t_i), 0.9)",
        {"a": 4.5, "b": 0.8},
        lambda a, b: st.norm.logpdf(Y, a * T / (b + T), 0.9),
        1.5,
        "ab",
    ),
    "gamma regression": Case(
        "t_i ~ gamma(s, s/exp(a + b*u_i))",
        {"s": 3, "a": 0.7, "b": 0.5},
        lambda s, a, b: st.gamma.logpdf(T, s, scale=np.exp(a + b * U) / s),
        0,
        "s",
    ),
    "censored weibull": Case(
        "t_i ~ weibull(b, s, censored=z_i)",
        {"s": 4, "b": 1.2},
        lambda s, b: np.where(
            Z, st.weibull_min(b, scale=s).logsf(T), st.weibull_min(b, scale=s).logpdf(T)
        ),
        1,
        "sb",
    ),
    "censored lognormal": Case(
        "t_i ~ lognormal(b, s, censored=z_i)",
        {"s": 1, "b": 1},
        lambda s, b: np.where(
            Z, st.lognorm(s, scale=np.exp(b)).logsf(T), st.lognorm(s, scale=np.exp(b)).logpdf(T)
        ),
        0.5,
        "s",
    ),
    "gumbel": Case(
        "exp(-(y_i - m)/b - exp(-(y_i - m)/b))/b",
        {"m": 2, "b": 1.4},
        lambda m, b: st.gumbel_r.logpdf(Y, m, b),
        1,
        "b",
    ),
    "inverse gaussian": Case(
        "sqrt(b/(2*pi*t_i^3))*exp(-b*(t_i - m)^2/(2*m^2*t_i))",
        {"m": 2.5, "b": 2.5},
        lambda m, b: st.invgauss.logpdf(T, m / b, scale=b),
        1,
        "mb",
    ),
    "log-logistic": Case(
        "(b/a)*(t_i/a)^(b - 1)/(1 + (t_i/a)^b)^2",
        {"a": 2, "b": 2},
        lambda a, b: st.fisk.logpdf(T, b, scale=a),
        1,
        "ab",
    ),
    "kumaraswamy": Case(
        "a*b*w_i^(a - 1)*(1 - w_i^a)^(b - 1)",
        {"a": 2, "b": 3},
        lambda a, b: np.log(a * b) + (a - 1) * np.log(W) + (b - 1) * np.log(1 - W**a),
        1,
        "ab",
    ),
    "maxwell": Case(
        "sqrt(2/pi)*t_i^2*exp(-t_i^2/(2*b^2))/b^3",
        {"b": 2},
        lambda b: st.maxwell.logpdf(T, scale=b),
        1.5,
        "b",
    ),
    "student's t location": Case(
        "gamma(2.5)/(sqrt(4*pi)*s)*(1 + ((y_i - b)/s)^2/4)^(-2.5)",
        {"s": 1.4, "b": 3},
        lambda s, b: st.t.logpdf(Y, 4, b, s),
        2,
        "s",
    ),
    "negative binomial": Case(
        "gamma(k_i + r)/(gamma(r)*factorial(k_i))*(r/(r + b))^r*(b/(r + b))^k_i",
        {"r": 1, "b": 4},
        lambda r, b: st.nbinom.logpmf(K, r, r / (r + b)),
        2,
        "rb",
    ),
    "zero-inflated poisson": Case(
        "p*(k_i = 0) + (1 - p)*b^k_i*exp(-b)/factorial(k_i)",
        {"p": 0.16, "b": 4.7},
        lambda p, b: log_mix(p, K == 0, st.poisson.pmf(K, b)),
        4,
        "pb",
    ),
    "logarithmic series": Case(
        "-b^v_i/(v_i*ln(1 - b))", {"b": 0.87}, lambda b: st.logser.logpmf(V, b), 0.7, "b"
    ),
    "normal with known ratio": Case(
        "y_i ~ normal(b, b/2)", {"b": 3}, lambda b: st.norm.logpdf(Y, b, b / 2), 4, "b"
    ),
    "two samples": Case(
        ["y_i ~ normal(a, s)", "t_j ~ normal(a + b, s)"],
        {"s": 1.8, "a": 3, "b": -0.4},
        lambda s, a, b: st.norm.logpdf(Y, a, s) + st.norm.logpdf(T, a + b, s),
        0,
        "s",
        24,
    ),
    "two proportions": Case(
        ["D ~ binomial(30, p)", "F ~ binomial(40, p + b)"],
        {"p": 0.3, "b": 0.2},
        lambda p, b: st.binom.logpmf(9, 30, p) + st.binom.logpmf(21, 40, p + b),
        0,
        "p",
        70,
    ),
    "multinomial with two parameters": Case(
        "c ~ multinomial([a*b, a*(1 - b), (1 - a)*b, (1 - a)*(1 - b)])",
        {"a": 0.68, "b": 0.62},
        lambda a, b: st.multinomial.logpmf(C, 100, np.outer([a, 1 - a], [b, 1 - b]).ravel()),
        0.5,
        "ab",
        100,
    ),
    "mixing weight": Case(
        "y_i ~ mixture([b, 1 - b], [normal(1.5, 1), normal(4.5, 1)])",
        {"b": 0.5},
        lambda b: log_mix(b, st.norm.pdf(Y, 1.5), st.norm.pdf(Y, 4.5)),
        0.2,
        "b",
    ),
    "autoregression": Case(
        "y_i ~ normal(a + b*y[i - 1], s)",
        {"s": 1.3, "a": 2, "b": 0.4},
        lambda s, a, b: st.norm.logpdf(Y[1:], a + b * Y[:-1], s),
        0,
        "s",
        11,
    ),
    "cauchy": Case(
        "y_i ~ cauchy(b, s)", {"s": 1, "b": 2.8}, lambda s, b: st.cauchy.logpdf(Y, b, s), 2, "s"
    ),
}


def spec_of(case, parts):
    parameters = {name: {"min": 0} if name in case.bounds else {} for name in case.names}
    model = {"parameters": parameters, "likelihood": case.likelihood}
    return json.dumps({"title": "T", "data": DATA, "model": model, "parts": parts})


@pytest.mark.parametrize("name", CASES)
def test_the_numbers_agree(name, keys_of):
    case = CASES[name]
    top, height = case.maximum()
    covariance = np.linalg.inv(-approx_hess3(top, case.at))
    errors, k = np.sqrt(covariance.diagonal()), len(top)
    ratio = 2 * (height - case.maximum(case.null)[1])
    start = np.round(top * 0.95, 3)
    slope = approx_fprime(start, case.at, centered=True).ravel()
    product = top.prod()
    at, hypothesis = dict(zip(case.names, start, strict=True)), {"b": case.null}
    asked = {
        "errors": ({"ask": "standard_error"}, errors),
        "delta": (
            {"ask": "standard_error", "of": "*".join(case.names)},
            [np.sqrt(product / top @ covariance @ (product / top))],
        ),
        "wald": (
            {"ask": "confidence_interval", "of": "b", "level": 0.9},
            st.norm.interval(0.9, top[-1], errors[-1]),
        ),
        "ratio": ({"ask": "likelihood_ratio", "hypothesis": hypothesis}, [ratio]),
        "p": ({"ask": "p_value", "hypothesis": hypothesis}, [st.chi2.sf(ratio, 1)]),
        "aic": ({"ask": "aic"}, [2 * k - 2 * height]),
        "bic": ({"ask": "bic"}, [k * np.log(case.size) - 2 * height]),
        "gradient": ({"ask": "gradient_step", "at": at, "rate": 0.01}, start + 0.01 * slope),
        "newton": (
            {"ask": "newton_step", "at": at},
            start - np.linalg.solve(approx_hess3(start, case.at), slope),
        ),
    }
    parts = {part: options for part, (options, _) in asked.items()}
    parts["profile"] = {"ask": "confidence_interval", "of": "b", "by": "profile"}
    found = keys_of(spec_of(case, parts))
    for part, (_, expected) in asked.items():
        assert found[part] == pytest.approx(tuple(expected), rel=2e-4), part
    low, high = found["profile"]
    assert low < top[-1] < high
    for end in (low, high):
        assert 2 * (height - case.maximum(end)[1]) == pytest.approx(st.chi2.ppf(0.95, 1), rel=1e-4)
