from math import exp, pi, sqrt

import pytest
from flint import fmpq

from grader.errors import ExerciseError
from grader.inference.bayes.posterior import Posterior
from grader.inference.estimation.em import em_steps
from grader.inference.model.model import Method, NoEstimate
from grader.inference.optimise.objective import Objective
from grader.notation.figures import to_float
from grader.notation.parse.reader import read_formula
from grader.notation.values import members

COIN = {"N": 3, "D": 2}, {"t": {}}, "D ~ binomial(N, t)"
CALLS = {"x": [1, 0, 4]}, {"r": {}}, "x_i ~ poisson(r)"
LEVEL = {"x": [1, 2]}, {"m": {}}, "x_i ~ normal(m, 1)"
DIE = {"c": [3, 0, 5]}, {"p": {"length": 3}}, "c ~ multinomial(p)"
WAITS = {"x": [1, 3]}, {"t": {}}, "x_i ~ uniform(0, t)"
BOTH = {"x": [1, 2, 6]}, {"m": {}, "v": {"min": 0}}, "x_i ~ normal(m, variance=v)"


def floats(value):
    return [to_float(entry) for entry in members(value)]


@pytest.mark.parametrize(
    ("spec", "prior", "of", "expected"),
    [
        (COIN, "t*(1 - t)", "t", [4 / 7]),
        (COIN, "t*(1 - t)", "t/(1 - t)", [2]),
        (COIN, "1 + t", "t", [(1 / 20 + 1 / 30) / (1 / 12 + 1 / 20)]),
        (CALLS, "r ~ gamma(2, 1)", "2*r + 1", [4.5]),
        (CALLS, "r ~ gamma(2, 1)", "exp(-r)", [0.8**7]),
        (LEVEL, "m ~ normal(0, 1)", "m", [1]),
        (LEVEL, "m ~ normal(0, 1)", "m^2", [4 / 3]),
        (LEVEL, "m ~ normal(0, 1)", "m > 1", [0.5]),
        (DIE, "p ~ dirichlet(1)", "p", [4 / 11, 1 / 11, 6 / 11]),
        (DIE, "p ~ dirichlet(1)", "p_1 + p_2", [5 / 11]),
        (WAITS, "t ~ pareto(2, 1)", "t", [4.5]),
        (BOTH, "v^(-5)", "v", [7 / 4]),
        (BOTH, "1/v", "m > 3 + sqrt(7/3)", [0.5 - 0.5 / sqrt(3)]),
    ],
)
def test_posterior_mean(model_of, spec, prior, of, expected):
    model, data = model_of(*spec, prior=prior)
    mean = Posterior(model, data).mean(read_formula(of, model.names, vectors=model.lengths))
    assert floats(mean) == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize(
    ("spec", "prior", "new", "expected"),
    [
        (COIN, "t*(1 - t)", {"N": 1, "D": 1}, 4 / 7),
        (COIN, "t*(1 - t)", {"N": 2, "D": 1}, 2 * 4 / 7 * 3 / 8),
        (CALLS, "r ~ gamma(2, 1)", 1, 7 * 0.8**7 * 0.2),
        (LEVEL, "m ~ normal(0, 1)", 3, exp(-1.5) / sqrt(2 * pi * 4 / 3)),
        (BOTH, "1/v", 3, 1 / sqrt(8 * 28 / 3)),
        (DIE, "p ~ dirichlet(1)", {"c": (0, 1, 0)}, 1 / 11),
        (WAITS, "t ~ pareto(2, 1)", 6, 81 / (4 * 6**4)),
    ],
)
def test_predictive(model_of, spec, prior, new, expected):
    assert to_float(Posterior(*model_of(*spec, prior=prior)).predictive(new)) == pytest.approx(
        expected, rel=1e-7
    )


@pytest.mark.parametrize(
    ("spec", "prior", "of"),
    [
        (({"N": 3, "D": 0}, *COIN[1:]), "1/(t*(1 - t))", "t"),
        (WAITS, "1", "t"),
        (WAITS, "t ~ pareto(2, 1)", "t^4"),
        (({"x": [0]}, {"m": {}}, "1/(1 + (x_i - m)^2)"), "1", "m"),
    ],
)
def test_an_infinite_integral_is_refused(model_of, spec, prior, of):
    with pytest.raises(NoEstimate, match="integral"):
        Posterior(*model_of(*spec, prior=prior)).mean(read_formula(of))


def test_em_shares_a_count_among_its_hidden_faces(model_of):
    model, data = model_of({"c": [2, 6]}, DIE[1], "c ~ multinomial([p_1, p_2 + p_3])")
    start = {"p": (fmpq(1, 2), fmpq(1, 6), fmpq(1, 3))}
    (step,) = em_steps(Objective(model, Method.MLE, data), start, 1)
    assert floats(step["p"]) == pytest.approx([0.25, 0.25, 0.5], rel=1e-12)


def test_em_needs_hidden_states(model_of):
    model, data = model_of(*COIN)
    with pytest.raises(ExerciseError, match="needs hidden states"):
        em_steps(Objective(model, Method.MLE, data), {"t": fmpq(1, 2)}, 1)


def test_one_posterior_serves_several_predictions(model_of):
    spec = {"N": 3, "D": 2}, {"t": {"min": 0, "max": 1}}, "D ~ binomial(N, t)"
    shared = Posterior(*model_of(*spec, prior="1 + t^2"))
    chances = [to_float(shared.predictive({"N": 2, "D": heads})) for heads in range(3)]
    moments = [1 / (k + 3) - 1 / (k + 4) + 1 / (k + 5) - 1 / (k + 6) for k in range(3)]
    assert sum(chances) == pytest.approx(1)
    assert chances[2] == pytest.approx(moments[2] / moments[0])


def test_a_prior_on_a_few_values_has_a_map_estimate(solve):
    prior = "s ~ choice([4, 6, 8, 12, 20])"
    found = solve({"x": [5, 3]}, {"s": {}}, "x_i ~ integers(1, s)", prior=prior)
    assert found["map"] == {"s": 6}


def test_a_narrow_peak_far_from_zero_is_found(model_of):
    spec = {"x": [10**6, 10**6 + 0.02]}, {"m": {}}, "x_i ~ normal(m, 0.01)"
    found = Posterior(*model_of(*spec, prior="m ~ laplace(0, 1000)"))
    m = read_formula("m")
    assert to_float(found.mean(m)) == pytest.approx(10**6 + 0.01, abs=1e-4)
    assert to_float(found.variance(m)) == pytest.approx(0.01**2 / 2, rel=1e-3)
