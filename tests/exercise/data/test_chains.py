"""Drawing series, chains and points."""

import numpy as np
import pytest
import yaml

from grader.errors import ExerciseError
from grader.exercise.loading import parse_exercise


@pytest.fixture
def drawn(tmp_path):
    def draw(**data):
        text = yaml.safe_dump(
            {"title": "Draws", "data": data, "parts": {"one": {"answer": 1}}}, sort_keys=False
        )
        return parse_exercise(text, tmp_path / "draws.yaml").samples[0]

    return draw


def floats(value):
    return np.array(value, dtype=object).astype(float)


def test_an_autoregression_follows_its_coefficients(drawn):
    line = "~ normal(z_i + 0.5*x[i - 1] - 0.3*x[i - 2], 1, size=400, start=[2, 3], decimals=2)"
    data = drawn(z="~ normal(0, 3, size=400)", x=line)
    x, z = floats(data["x"]), floats(data["z"])
    assert (len(x), *x[:2]) == (400, 2, 3)
    fitted = np.linalg.lstsq(np.c_[z[2:], x[1:-1], x[:-2]], x[2:])[0]
    assert fitted == pytest.approx([1, 0.5, -0.3], abs=0.06)


def test_a_chain_follows_its_rows(drawn):
    line = '~ choice(["a", "b"], P[x[t - 1]], size=600, start="b")'
    x = np.array(drawn(P={"a": [0.2, 0.8], "b": [1, 0]}, x=line)["x"])
    assert x[0] == "b"
    assert set(x[1:][x[:-1] == "b"]) == {"a"}
    assert np.mean(x[1:][x[:-1] == "a"] == "b") == pytest.approx(0.8, abs=0.07)


def test_points_have_their_covariance_and_each_coordinate_its_rounding(drawn):
    z = floats(drawn(z="~ multivariate_normal([1, 900], [[4, 600], [600, 250000]], size=900)")["z"])
    assert np.cov(z.T) == pytest.approx(np.array([[4, 600], [600, 250000]]), rel=0.2)
    assert (z[:, 1] % 1 == 0).all()
    assert (z[:, 0] % 1 != 0).any()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("~ normal(x[i - 1], 1, size=5)", "a size and a start"),
        ("~ normal(x[i + 1], 1, size=5, start=0)", "look back"),
        ("~ normal(x[i - 2], 1, size=5, start=0)", "needs that many"),
        ("~ normal(x[i - 1] + len(x), 1, size=5, start=0)", "Only the earlier"),
        ("~ normal(x[i - 1], 1, size=10^6, start=0)", "5,000"),
        ("~ multivariate_normal([0, 0], [[1, 2], [2, 1]])", "positive definite"),
        ("~ multivariate_normal([0], [[1, 0], [0, 1]])", "1 means"),
    ],
)
def test_bad_draws_say_why(drawn, line, message):
    with pytest.raises(ExerciseError, match=message):
        drawn(x=line)
