"""Intervals as students type them, and how their ends are judged."""

import numpy as np
import pytest
from scipy import stats

from grader import compare


def verdict(typed, low=3.53913, high=6.46087):
    return compare([repr(float(low)), repr(float(high))], typed, kind="interval").verdict


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "(3.54, 6.46)",
            "[3.54,6.46]",
            "3.54, 6.46",
            "(3.54; 6.46)",
            "(3.54, 6.46]",
            "]3.54; 6.46[",
        ),
        *("[3,54; 6,46]", "(3,54, 6,46)", "3.54 to 6.46", "from 3.54 to 6.46", "[3.54 to 6.46]"),
        *("between 3.54 and 6.46", "3.54–6.46", "3.54 - 6.46", "3.54..6.46", "(3.54 – 6.46)"),
        *("3.54 < λ < 6.46", "3.54<=lambda<=6.46", "6.46 ≥ π ≥ 3.54", r"$3.54 \le \mu \leq 6.46$"),
        *("3.54 < mu_1 - mu_2 < 6.46", "5 ± 1.46", "5+-1.46", "(5 +/- 1.46)", r"5 \pm 1.46"),
        *("5 ± 1.96*sqrt(5/9)", "5 ± qnorm(0.975)*0.745", "(10 ± 2.92)/2", "lambda = 5 ± 1.46"),
        *("5 ± 1.46 = (3.54, 6.46)", "5 + c(-1, 1)*1.46", "[5 - 1.46, 5 + 1.46]"),
        *("CI = [3.54, 6.46]", "95% CI: (3.54, 6.46)", "95% CI (3.54, 6.46)", "λ ∈ [3.54, 6.46]"),
        *(r"\lambda \in \left(3.54,\ 6.46\right)", "the interval is (3.54, 6.46)"),
        *("lower = 3.54, upper = 6.46", "upper: 6.46; lower: 3.54", "[1] 3.539129 6.460871"),
        *("c(3.54, 6.46)", "   2.5 %   97.5 %\n3.539129 6.460871", "2.5 % 97.5 %\nrate 3.54 6.46"),
        *("95 percent confidence interval:\n 3.539129 6.460871", "[3.53913 6.46087]", "3.54 6.46"),
        *("array([3.54, 6.46])", "(np.sqrt(12.53), 6.4609)"),
        "ConfidenceInterval(low=np.float64(3.5391), high=np.float64(6.4609))",
        '[1] 3.54 6.46\nattr(,"conf.level")\n[1] 0.95',
    ],
)
def test_right(typed):
    assert verdict(typed) == "correct"


@pytest.mark.parametrize("typed", ["[3.54, 6.5]", "5 ± 0.745", "λ > 3.54", "[-3.54, 6.46]"])
def test_wrong(typed):
    assert verdict(typed) == "incorrect"


@pytest.mark.parametrize(
    "typed",
    [
        *("5", "3,54", "(6.46, 3.54)", "[3.54, 5, 6.46]", "5 ± 29.2%", "5 ± 1 ± 0.46", "5 ±", "<"),
        *("3.54 < λ > 6.46", "λ < 3.54 or λ > 6.46", "not 3.54 6.46", "λ not in (3.54, 6.46)"),
        *("3.54 6.46 million", "minus 3.54 6.46", "[3.54, 6.46", "3.54 < 6.46", "[,]", "to"),
    ],
)
def test_unreadable(typed):
    assert verdict(typed) == "invalid"


def test_negative_and_infinite_ends():
    assert verdict("-2.5 to -1", -2.5, -1) == verdict("[-2.5 -1.0]", -2.5, -1) == "correct"
    for typed in ("theta > 2.5", "(2.5, ∞)", "[1] 2.5 Inf"):
        assert compare(["2.5", "inf"], typed, kind="interval").verdict == "correct"


def test_a_table_s_critical_value_passes_and_z_for_t_does_not():
    rng = np.random.default_rng(0)
    for _ in range(60):
        centre, error = rng.uniform(-500, 500), 10 ** rng.uniform(-1, 2)
        p, df = rng.choice([0.95, 0.975, 0.995]), rng.integers(3, 60)
        t, z = stats.t.ppf(p, df), stats.norm.ppf(p)
        ends = centre - t * error, centre + t * error
        assert verdict(f"{centre} ± {t:.2f}*{error}", *ends) == "correct"
        assert verdict(f"{centre} ± {z}*{error}", *ends) == "incorrect"
