"""The quick way to a peak with kinks, against the full search."""

import numpy as np
import pytest

from grader.inference.estimation.derivation import derive
from grader.inference.model.model import Method
from grader.inference.optimise.barrier_path import has_plain_kinks, nearest_maximum
from grader.inference.optimise.maximum import maximise
from grader.inference.optimise.objective import Objective
from grader.inference.optimise.surface import Surface
from grader.notation.figures import to_float

LINE, SCALED = {"a": {}, "b": {}}, {"a": {}, "b": {}, "s": {"min": 0}}
LASSO = {"prior": ["a ~ laplace(0, 0.1)", "b ~ laplace(0, 0.1)"]}
MODELS = {
    "least deviations": (LINE, "y_i ~ laplace(a + b*x_i, 1)", {}),
    "with its scale": (SCALED, "y_i ~ laplace(a + b*x_i, s)", {}),
    "in large units": (SCALED, "5000*y_i ~ laplace(a + b*x_i, s)", {}),
    "lasso": (LINE, "y_i ~ normal(a*z_i + b*x_i, 2)", LASSO),
    "logistic lasso": (LINE, "c_i ~ bernoulli(sigmoid(a*z_i + b*x_i))", LASSO),
}


def sample(seed, size=9):
    random = np.random.default_rng(seed)
    x, z = random.integers(1, 9, size), random.normal(0, 3, size).round(1)
    y = (2 + 0.8 * x + random.laplace(size=size)).round(1)
    columns = {"x": x, "y": y, "z": z, "c": random.binomial(1, 0.8, size)}
    return {name: column.tolist() for name, column in columns.items()}


@pytest.mark.parametrize(("parameters", "likelihood", "prior"), MODELS.values(), ids=MODELS)
def test_it_finds_the_maximum_unless_there_are_many(model_of, parameters, likelihood, prior):
    made = [model_of(sample(seed), parameters, likelihood, **prior) for seed in range(8)]
    model, method = made[0][0], Method.MAP if prior else Method.MLE
    start = derive(model, method, [data for _, data in made[:3]]).start
    assert start
    for _, data in made:
        objective = Objective(model, method, data)
        maxima = maximise(objective)
        with np.errstate(all="ignore"):
            found = nearest_maximum(Surface(objective), np.array(start))
        if len(maxima) > 1:
            assert found is None
        else:
            assert found == pytest.approx([*map(to_float, maxima[0])], rel=1e-8, abs=0)


@pytest.mark.parametrize("centre", ["a*max(x_i - b, 0)", "a*abs(x_i - b)", "abs(a*b - x_i)"])
def test_a_kink_that_may_make_false_peaks_is_left_to_the_search(model_of, centre):
    model, data = model_of(sample(0), LINE, f"y_i ~ normal({centre}, 1)")
    assert not has_plain_kinks(Surface(Objective(model, Method.MLE, data)))
