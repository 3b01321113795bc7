"""Published estimation problems, from a spec that gives only the model and the data."""

import json
from pathlib import Path

import pytest
from flint import fmpq

from grader.inference.bayes.posterior import Posterior
from grader.notation.figures import to_float
from grader.notation.parse.reader import read_formula

POSITIVE = {"min": 0}
UNIT = {"min": 0, "max": 1}


@pytest.fixture(scope="module")
def published():
    """Each case names its source. `recomputed` is an independent check, to more figures."""
    lines = Path(__file__).with_name("published.jsonl").read_text(encoding="utf-8").splitlines()
    return {case["id"]: (case["data"], case["recomputed"]) for case in map(json.loads, lines)}


def close(expected):
    return pytest.approx(expected, rel=1e-12, abs=0)


def test_nist_noint1(solve):
    """NIST Statistical Reference Datasets, certified values."""
    data = {"x": list(range(60, 71)), "y": list(range(130, 141))}
    found = solve(data, {"b": {}, "v": POSITIVE}, "y_i ~ normal(b*x_i, variance=v)")
    assert found["mle"] == close({"b": 2.07438016528926, "v": 127.272727272727 / 11})
    assert found["estimators"]["mle"]["b"] == "sum(x_i*y_i)/sum(x_i^2)"


def test_nist_norris(solve, published):
    data, known = published["nist-norris"]
    found = solve(data, {"a": {}, "b": {}, "v": {}}, "y_i ~ normal(a + b*x_i, variance=v)")
    assert found["mle"] == close({"a": known["a"], "b": known["b"], "v": known["sse"] / 36})
    slope = "(N*sum(x_i*y_i) - sum(x_i)*sum(y_i))/(N*sum(x_i^2) - sum(x_i)^2)"
    assert found["estimators"]["mle"]["b"] == slope


def test_beta_binomial(solve, model_of):
    """Johnson, Ott and Dogucu, the bayesrules package."""
    spec = {"y": 5, "n": 10}, {"p": UNIT}, "y ~ binomial(n, p)"
    assert solve(*spec, prior="p ~ beta(3, 13)")["map"] == close({"p": 0.291666666666667})
    model, data = model_of(*spec, prior="p ~ beta(3, 13)")
    mean, square = (Posterior(model, data).mean(read_formula(of)) for of in ("p", "p^2"))
    assert mean == fmpq(8, 26)
    assert to_float(square - mean**2) == close(0.00788954635108481)


def test_locomotive(solve, model_of):
    """Allen Downey, Think Bayes."""
    spec = {"x": [60]}, {"N": {"integer": True}}, "x_i ~ integers(1, N)"
    assert solve(*spec, prior="N ~ integers(1, 1000)")["map"] == {"N": 60}
    model, data = model_of(*spec, prior="N ~ integers(1, 1000)")
    assert to_float(Posterior(model, data).mean(read_formula("N"))) == close(333.419893263708)


@pytest.mark.parametrize(
    "survivors", ["exp(-(c_j/scale)^shape)", 'c_j ~ weibull(shape, scale, censored="right")']
)
def test_censored_weibull(solve, published, survivors):
    data, known = published["censored-weibull"]
    found = solve(
        {"t": data["observed"], "c": data["right_censored"]},
        {"shape": POSITIVE, "scale": POSITIVE},
        ["t_i ~ weibull(shape, scale)", survivors],
    )
    assert found["mle"] == close(known)


def test_logistic_study_hours(solve, published):
    data, known = published["logistic-study-hours"]
    found = solve(data, {"a": {}, "b": {}}, "passed_i ~ bernoulli(1/(1 + exp(-(a + b*hours_i))))")
    assert found["mle"] == close(known)


def test_genetic_linkage(solve):
    """Dempster, Laird and Rubin (1977)."""
    cells = "c ~ multinomial([1/2 + t/4, (1 - t)/4, (1 - t)/4, t/4])"
    found = solve({"c": [125, 18, 20, 34]}, {"t": UNIT}, cells, em={"start": {"t": 0.5}})
    assert found["mle"] == close({"t": (15 + 53809**0.5) / 394})
    assert found["em"] == [close({"t": 59 / 97})]


@pytest.mark.parametrize(
    "likelihood",
    [
        "h_i ~ mixture([0.5, 0.5], [binomial(10, a), binomial(10, b)])",
        "binomial(10, h_i)*(a^h_i*(1 - a)^(10 - h_i) + b^h_i*(1 - b)^(10 - h_i))/2",
    ],
)
def test_two_coins(solve, likelihood):
    """Do and Batzoglou (2008)."""
    em = {"start": {"a": 0.6, "b": 0.5}, "steps": 10}
    found = solve({"h": [5, 9, 8, 4, 7]}, {"a": UNIT, "b": UNIT}, likelihood, em=em, status=1)
    assert found["em"][-1] == close({"a": 0.796744149475212, "b": 0.519658662204112})
    assert "not unique" in found["problems"]["mle"]


def test_gaussian_mixture_step(grader, spec_file, published):
    data, known = published["gaussian-mixture-one-em-step"]
    path = spec_file(
        {"x": data["x"]},
        {"w1": UNIT, "mu1": {}, "mu2": {}, "var1": POSITIVE, "var2": POSITIVE},
        "x_i ~ mixture([w1, 1 - w1], [normal(mu1, variance=var1), normal(mu2, variance=var2)])",
        em={"start": {"w1": 0.5, "mu1": 0, "mu2": 5, "var1": 1, "var2": 1}},
    )
    (step,) = json.loads(grader("solve", path, "--json", status=1).stdout)["em"]
    assert step == close({name: value for name, value in known.items() if "loglik" not in name})
    worked = grader("solve", path).stdout
    assert "-11.3689" in worked
    assert "-6.31555" in worked
