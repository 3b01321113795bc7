"""One derivation serves every student, and is right for data that it was never checked on."""

import json
import subprocess
import sys
from itertools import count

import pytest
from flint import fmpq

from grader.inference.estimation import closed_form
from grader.inference.estimation.derivation import Derivation, derive
from grader.inference.estimation.fitting import Fitter
from grader.inference.model.model import Method, NoEstimate
from grader.inference.optimise.maximum import maximise
from grader.inference.optimise.objective import Objective
from grader.notation.figures import to_float
from grader.notation.parse.reader import read_formula
from grader.notation.print.text import plain

UNIT = {"min": 0, "max": 1}
COIN = {"N": 3, "D": 2}, {"t": UNIT}, "D ~ binomial(N, t)"


@pytest.fixture
def fit_to(model_of):
    """Derive on one set of data, store the result, and fit another."""

    def run(other, *spec, **more):
        model, data = model_of(*spec, **more)
        stored = json.dumps(derive(model, model.methods[-1], [data]).to_json())
        return Fitter(other).fit(model, Derivation.from_json(json.loads(stored)))

    return run


def estimate(found, of):
    return found.estimate(read_formula(of, ["t", "a", "b", "m", "p", "T"], vectors=["p"]))


def test_a_formula_gives_an_exact_estimate(fit_to):
    found = fit_to({"N": 7, "D": 3}, *COIN)
    assert (estimate(found, "t/(1 - t)"), found.by_formula) == (fmpq(3, 4), True)


def test_a_formula_is_not_used_outside_the_bounds(fit_to):
    found = fit_to({"N": 10, "D": 9}, COIN[0], {"t": {"min": 0, "max": 0.7}}, COIN[2])
    assert (estimate(found, "t"), found.by_formula, found.on_boundary) == (fmpq(7, 10), False, True)


def test_a_stationary_point_may_be_a_minimum(fit_to):
    assert "no maximum" in fit_to({"N": 0, "D": 0}, *COIN, prior="t ~ beta(0.5, 0.5)").problem


def test_the_other_root_may_be_higher(fit_to):
    found = fit_to(
        {"x": (-1, -2, -4)}, {"x": [1, 2, 4]}, {"a": {}}, "x_i ~ normal(a, variance=a^2)"
    )
    assert to_float(estimate(found, "a")) == pytest.approx((7 - 301**0.5) / 6)


def test_other_data_may_have_several_peaks(fit_to):
    found = fit_to({"x": (0, 30, 30)}, {"x": [-2, 0, 2]}, {"m": {}}, "1/(1 + (x_i - m)^2)")
    assert to_float(estimate(found, "m")) == pytest.approx(29.98, abs=0.01)


def test_other_data_may_be_separable(fit_to):
    spec = {"x": [1, 2, 3, 4], "y": [0, 1, 0, 1]}, {"a": {}, "b": {}}
    other = {"x": (1, 2, 3, 4), "y": (0, 0, 1, 1)}
    assert "no maximum" in fit_to(other, *spec, "y_i ~ bernoulli(1/(1 + exp(-a - b*x_i)))").problem


@pytest.mark.parametrize(
    ("other", "spec", "unique", "value", "not_unique"),
    [
        (
            {"c": (2, 6)},
            ({"c": [3, 4]}, {"p": {"length": 3}}, "c ~ multinomial([p_1, p_2 + p_3])"),
            "p_2 + p_3",
            0.75,
            "p_2*p_3",
        ),
        (
            {"x": (1, 2, 4, 9)},
            ({"x": [1, 2, 4]}, {"m": {}, "b": {}}, "x_i ~ laplace(m, b)"),
            "b",
            2.5,
            "m",
        ),
        (
            {"x": (1, 5)},
            ({"x": [1, 2]}, {"a": {"min": 0}, "b": {"min": 0}}, "x_i ~ poisson(a*b)"),
            "a*b",
            3,
            "a",
        ),
        ({"x": (3, 5)}, ({"x": [1, 2]}, {"a": {}}, "x_i ~ normal(a^2, 1)"), "abs(a)", 2, "a"),
        ({"k": 8}, ({"k": 7}, {"T": {}}, "k ~ hypergeometric(T, 50, 40)"), "ceil(T/2)", 125, "T"),
    ],
)
def test_a_function_of_several_maxima_may_be_unique(fit_to, other, spec, unique, value, not_unique):
    found = fit_to(other, *spec)
    assert to_float(estimate(found, unique)) == pytest.approx(value, rel=1e-12)
    with pytest.raises(NoEstimate, match="not unique"):
        estimate(found, not_unique)


def test_past_the_time_limit_the_numbers_remain(model_of, monkeypatch, tmp_path):
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path))
    monkeypatch.setattr(closed_form, "TIME_LIMIT", 0.05)
    monkeypatch.setattr(closed_form, "roots", lambda *_: any(False for _ in count()))
    model, data = model_of(*COIN)
    derivation = derive(model, Method.MLE, [data])
    assert "time limit" in derivation.note
    assert to_float(estimate(Fitter(data).fit(model, derivation), "t")) == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    "damage", [lambda text: "", lambda text: "[]", lambda text: text.replace('"/"', '"*"')]
)
def test_a_damaged_cache_is_made_again(model_of, monkeypatch, tmp_path, damage):
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path))
    model, data = model_of(*COIN)
    derive(model, Method.MLE, [data])
    for path in (files := list(tmp_path.rglob("*.json"))):
        path.write_text(damage(path.read_text(encoding="utf-8")), encoding="utf-8")
    assert files
    assert plain(derive(model_of(*COIN)[0], Method.MLE, [data]).estimators["t"]) == "D/N"


def test_a_cached_derivation_needs_neither_sympy_nor_scipy(model_of, spec_file):
    model, data = model_of(*COIN)
    derive(model, Method.MLE, [data])
    script = f"""
import sys
from grader.exercise.loading import load_exercise
from grader.inference.estimation.derivation import derive
from grader.inference.estimation.fitting import Fitter
spec = load_exercise({str(spec_file(*COIN))!r})
derivation = derive(spec.model, spec.model.methods[0], spec.samples)
found = Fitter(dict(N=4, D=1)).fit(spec.model, derivation)
print(found.maxima[0]["t"], "sympy" in sys.modules, "scipy" in sys.modules)
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert printed.stdout.split() == ["1/4", "False", "False"]


def test_a_transcendental_equation_is_not_put_to_sympy(model_of, monkeypatch, tmp_path):
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path))
    monkeypatch.setattr("sympy.solve", None)
    prior = "r ~ lognormal(-1.5, 0.7)"
    model, data = model_of({"t": [3, 8]}, {"r": {"min": 0}}, "t_i ~ exponential(r)", prior=prior)
    assert derive(model, Method.MAP, [data]).note == "No closed form was found."


MIXTURE = (
    {"w": {"min": 0, "max": 1}, "a": {}, "b": {"min": "a"}},
    "x_i ~ mixture([w, 1 - w], [normal(a, 1), normal(b, 1)])",
)
TWO_CLUSTERS = [-0.6, 0.4, 5.1, 5.5, 5.9, 6.0, 6.2, 6.4, 6.7, 7.3]


def test_a_mixtures_usual_peak_is_found_from_the_start(model_of):
    model, data = model_of({"x": TWO_CLUSTERS}, *MIXTURE)
    derivation = Derivation.from_json(derive(model, Method.MLE, [data]).to_json())
    assert derivation.has_other_peaks
    alike = Objective(model, Method.MLE, model_of({"x": [*TWO_CLUSTERS, 1]}, *MIXTURE)[1])
    (highest,) = maximise(alike)
    assert derivation.newton_maximum(alike) == pytest.approx([*map(to_float, highest)])


def test_a_student_whose_outliers_make_a_higher_peak_gets_that_one(model_of):
    model, data = model_of({"x": TWO_CLUSTERS}, *MIXTURE)
    _, unlike = model_of({"x": [*TWO_CLUSTERS, 12.9, 13.4, 14]}, *MIXTURE)
    fit = Fitter(unlike).fit(model, derive(model, Method.MLE, [data]))
    assert to_float(estimate(fit, "b")) == pytest.approx(40.3 / 3, rel=1e-4)


@pytest.mark.parametrize("x", [(0, 0.4, 20, 20.2, 20.3), (0, 0.4, 20, 20.4)])
def test_a_peak_with_a_rival_as_high_is_left_to_the_search(model_of, x):
    def cauchy(values):
        return model_of({"x": values}, {"m": {}}, "x_i ~ cauchy(m, 1)")

    model, data = cauchy([-2, 0.1, 0.3, 0.9, 3])
    derivation = derive(model, Method.MLE, [data])
    assert derivation.newton_maximum(Objective(model, Method.MLE, data))
    assert derivation.newton_maximum(Objective(model, Method.MLE, cauchy(x)[1])) is None
