"""Moments, information and risk for typed densities, against SciPy's distributions."""

import json
from dataclasses import dataclass

import numpy as np
import pytest
from scipy import integrate
from scipy import stats as st

TIMES = [0.42, 1.31, 0.77, 2.9, 1.05, 3.8, 1.9, 0.66, 5.1]
SHARES = [0.12, 0.45, 0.33, 0.71, 0.28, 0.52, 0.64, 0.39, 0.83]
SIGNED = [-0.6, 0.45, 0.33, 0.71, -0.28, 0.52, 0.64, -0.39, 0.13]
COUNTS = [3, 1, 4, 1, 5, 2, 6, 2, 1]
N = 9


@dataclass
class Case:
    likelihood: str
    data: list
    bounds: dict
    law: object  # takes b
    truth: float
    is_regular: bool = True
    order: int = 1  # of the lowest moment that depends on b


class Linear(st.rv_continuous):
    def _pdf(self, x, b):
        return (1 + b * x) / 2


POSITIVE, SHARE = {"min": 0}, {"min": 0, "max": 1}
CASES = {
    "maxwell": Case(
        "sqrt(2/pi)*x_i^2*exp(-x_i^2/(2*b^2))/b^3",
        TIMES,
        POSITIVE,
        lambda b: st.maxwell(scale=b),
        1.5,
    ),
    "half-normal": Case(
        "2*b/pi*exp(-x_i^2*b^2/pi)",
        TIMES,
        POSITIVE,
        lambda b: st.halfnorm(scale=np.sqrt(np.pi / 2) / b),
        0.6,
    ),
    "erlang": Case(
        "x_i^2*exp(-x_i/b)/(2*b^3)", TIMES, POSITIVE, lambda b: st.gamma(3, scale=b), 0.8
    ),
    "lomax": Case("b/(1 + x_i)^(b + 1)", TIMES, POSITIVE, st.lomax, 4.5),
    "inverse power": Case("x_i^((1 - b)/b)/b", SHARES, POSITIVE, lambda b: st.powerlaw(1 / b), 1.3),
    "beta(1, b)": Case("b*(1 - x_i)^(b - 1)", SHARES, POSITIVE, lambda b: st.beta(1, b), 2.5),
    "symmetric beta": Case(
        "x_i ~ beta(b, b)", SHARES, POSITIVE, lambda b: st.beta(b, b), 2.5, order=2
    ),
    "muon decay": Case("(1 + b*x_i)/2", SIGNED, {"min": -1, "max": 1}, Linear(a=-1, b=1), 0.4),
    "double exponential": Case(
        "exp(-abs(x_i)/b)/(2*b)", SIGNED, POSITIVE, lambda b: st.laplace(scale=b), 0.7, order=2
    ),
    "gumbel": Case("exp(-(x_i - b) - exp(-(x_i - b)))", TIMES, {}, st.gumbel_r, 1.2),
    "weibull of shape 3": Case(
        "x_i ~ weibull(3, b)", TIMES, POSITIVE, lambda b: st.weibull_min(3, scale=b), 2.2
    ),
    "inverse gaussian": Case(
        "sqrt(1/(pi*x_i^3))*exp(-(x_i - b)^2/(b^2*x_i))",
        TIMES,
        POSITIVE,
        lambda b: st.invgauss(b / 2, scale=2),
        1.6,
    ),
    "mean equals variance": Case(
        "x_i ~ normal(b, variance=b)", TIMES, POSITIVE, lambda b: st.norm(b, np.sqrt(b)), 2
    ),
    "logarithmic series": Case("-b^x_i/(x_i*ln(1 - b))", COUNTS, SHARE, st.logser, 0.7),
    "failures before the third success": Case(
        "binomial(x_i + 2, 2)*b^3*(1 - b)^x_i", COUNTS, SHARE, lambda b: st.nbinom(3, b), 0.45
    ),
    "binomial counts": Case("x_i ~ binomial(8, b)", COUNTS, SHARE, lambda b: st.binom(8, b), 0.3),
    "falling triangle": Case(
        "(x_i < b)*2*(b - x_i)/b^2", TIMES, POSITIVE, lambda b: st.triang(0, scale=b), 7, False
    ),
    "symmetric uniform": Case(
        "x_i ~ uniform(-b, b)", SIGNED, POSITIVE, lambda b: st.uniform(-b, 2 * b), 2, False, 2
    ),
    "serial numbers": Case(
        "x_i ~ integers(1, b)", COUNTS, {}, lambda b: st.randint(1, b + 1), 11, False
    ),
}


def log_density(law, x):
    return law.logpdf(x) if hasattr(law, "logpdf") else law.logpmf(x)


def information(case):
    def square(x):
        above, below = (log_density(case.law(case.truth + h), x) for h in (1e-5, -1e-5))
        return ((above - below) / 2e-5) ** 2

    law = case.law(case.truth)
    if hasattr(law, "pmf"):
        return law.expect(square, ub=min(400, law.support()[1]), maxcount=5000)
    ends = law.ppf([1e-11, 0.5, 1 - 1e-11])
    return sum(
        integrate.quad(lambda x: square(x) * law.pdf(x), a, b)[0] for a, b in (ends[:2], ends[1:])
    )


@pytest.mark.parametrize("name", CASES)
def test_the_formulas_agree(name, keys_of):
    case = CASES[name]
    law, at = case.law(case.truth), {"b": case.truth}
    own = {"estimator": "mean(x)", "at": at}
    asked = {
        "bias": ({"ask": "bias", **own}, law.mean() - case.truth),
        "mse": ({"ask": "mse", **own}, law.var() / N + (law.mean() - case.truth) ** 2),
    }
    if case.is_regular:
        each = information(case)
        asked["information"] = {"ask": "fisher_information", "at": at}, N * each
        asked["bound"] = {"ask": "cramer_rao", "of": "b^2", "at": at}, 4 * case.truth**2 / N / each
    parts = {part: options for part, (options, _) in asked.items()}
    parts["moments"] = {"ask": "estimate", "method": "moments"}
    model = {"parameters": {"b": case.bounds}, "likelihood": case.likelihood}
    found = keys_of(
        json.dumps({"title": "T", "data": {"x": case.data}, "model": model, "parts": parts})
    )
    for part, (_, expected) in asked.items():
        assert found[part] == pytest.approx((expected,), rel=1e-4, abs=1e-9), part
    (estimate,) = found["moments"]
    wanted = np.mean(np.array(case.data, float) ** case.order)
    moment = (
        (estimate + 1) / 2 if name == "serial numbers" else case.law(estimate).moment(case.order)
    )
    assert moment == pytest.approx(wanted, rel=1e-6)
