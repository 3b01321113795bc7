"""An author's own exercises, with no mistakes written in them, against plain-Python methods."""

import json
import math
from statistics import fmean, median, pvariance

import pytest

from grader.exercise.compile import estimates
from grader.exercise.lint.checks import lint_exercise
from grader.exercise.loading import parse_exercise
from grader.exercise.prepared import prepare
from grader.exercise.variant import drawing, survey
from grader.exercise.variant.drawing import draw_variant


def spec(data, parameters, likelihood, parts, prior=None):
    model = {"parameters": parameters, "likelihood": likelihood}
    model |= {"prior": prior} if prior else {}
    text = "; ".join(f"{{{{ {name} }}}}" for name in data)
    return json.dumps({"title": "T", "data": data, "model": model, "text": text, "parts": parts})


def dot(x, y):
    return sum(a * b for a, b in zip(x, y, strict=True))


def ratios(x, y):
    return [b / a for a, b in zip(x, y, strict=True)]


POSITIVE = {"min": 0}
ESTIMATE = {"it": {"ask": "estimate"}}
MAP = {"it": {"ask": "estimate", "method": "map"}}


def resistor(amps="~ uniform(1, 5, size=6, decimals=1)", volts=None, parts=None):
    data = {"amps": amps, "volts": volts or "~ normal(6*amps_i, 2, decimals=1)"}
    parts = parts or {"it": {"ask": "estimate", "of": "R"}}
    return spec(data, {"R": {}, "v": POSITIVE}, "volts_i ~ normal(R*amps_i, variance=v)", parts)


def slopes(amps, volts):
    centred = [x - fmean(amps) for x in amps]
    return {
        "ratio_of_sums": sum(volts) / sum(amps),
        "mean_of_ratios": fmean(ratios(amps, volts)),
        "inverse_regression": dot(volts, volts) / dot(amps, volts),
        "with_intercept": dot(centred, volts) / dot(centred, amps),
    }


CASES = {
    "a slope": (resistor(), slopes),
    "a slope in a density that is typed out": (
        resistor().replace(
            "volts_i ~ normal(R*amps_i, variance=v)", "exp(-(R*amps_i - volts_i)^2/(2*v))/sqrt(v)"
        ),
        slopes,
    ),
    "a prediction alone": (
        resistor(parts={"it": {"prompt": "At 7 A?", "answer": "7*mle(R)"}}),
        lambda amps, volts: {name: 7 * b for name, b in slopes(amps, volts).items()},
    ),
    "a rate from unequal exposures": (
        spec(
            {"t": "~ uniform(1, 9, size=5, decimals=1)", "k": "~ poisson(6*t_i)"},
            {"rho": POSITIVE},
            "k_i ~ poisson(rho*t_i)",
            ESTIMATE,
        ),
        lambda t, k: {
            "mean_of_ratios": fmean(ratios(t, k)),
            "least_squares": dot(t, k) / dot(t, t),
        },
    ),
    "a weighted mean": (
        spec(
            {"s": "~ uniform(1, 4, size=5, decimals=1)", "y": "~ normal(20, s_i, decimals=1)"},
            {"m": {}},
            "y_i ~ normal(m, s_i)",
            ESTIMATE,
        ),
        lambda s, y: {
            "sample_mean": fmean(y),
            "median": median(y),
            "midrange": (min(y) + max(y)) / 2,
        },
    ),
    "a density as a formula": (
        spec(
            {"x": "~ pareto(1, 9, size=7, decimals=2)"}, {"a": POSITIVE}, "a/x_i^(a + 1)", ESTIMATE
        ),
        lambda x: {
            "function_of_mean": 1 / math.log(fmean(x)),
            "one_fewer": 6 / sum(map(math.log, x)),
        },
    ),
    "a gamma's shape": (
        spec(
            {"x": "~ gamma(3, 1, size=7, decimals=1)"},
            {"a": POSITIVE, "b": POSITIVE},
            "x_i ~ gamma(a, b)",
            {"it": {"ask": "estimate", "of": "a"}},
        ),
        lambda x: {"moments_for_mle": fmean(x) ** 2 / pvariance(x)},
    ),
    "the method of moments": (
        spec(
            {"x": "~ uniform(0, 20, size=40, decimals=1)"},
            {"top": POSITIVE},
            "x_i ~ uniform(0, top)",
            {"it": {"ask": "estimate", "method": "moments"}},
        ),
        lambda x: {"mle_for_moments": max(x)},
    ),
    "a MAP estimate": (
        spec(
            {"k": "~ poisson(9, size=12)", "a": "~ integers(10, 25)"},
            {"mu": POSITIVE},
            "k_i ~ poisson(mu)",
            MAP,
            "mu ~ gamma(a, 2)",
        ),
        lambda k, a: {
            "mle_for_map": fmean(k),
            "mean_for_mode": (sum(k) + a) / 14,
            "prior_misread": (sum(k) + a - 1) / 12.5,
        },
    ),
    "survivors that are flagged": (
        spec(
            {"t": "~ exponential(0.1, size=8, decimals=1)", "c": "~ bernoulli(0.2, size=8)"},
            {"r": POSITIVE},
            "t_i ~ exponential(r, censored=c_i)",
            ESTIMATE,
        ),
        lambda t, c: {
            "survivors_ignored": (8 - sum(c)) / (sum(t) - dot(t, c)),
            "survivors_as_failures": 8 / sum(t),
        },
    ),
}


def floats(value):
    return list(map(float, value)) if isinstance(value, tuple) else float(value)


@pytest.mark.parametrize("name", CASES)
def test_no_wrong_method_passes_and_each_is_named(student, name):
    text, methods = CASES[name]
    for number in range(8):
        one = student(text, str(number))
        assert one.last(it=f"{one.key.part('it').numbers[0]:.3g}").score == 1
        data = {entry: floats(value) for entry, value in one.key.variant.values.items()}
        for method, value in methods(**data).items():
            for figures in (3, 6):
                result = one.last(it=f"{value:.{figures}g}")
                assert result.score == 0, (number, method)
                assert method in result.mistake.split(" or "), (number, method)


FIXED = resistor(
    [1, 2, 3, 6], [9, 9, 24, 33], {x: {"ask": x, "of": "R"} for x in ("estimator", "estimate")}
)


@pytest.mark.parametrize(
    ("part", "typed", "mistake"),
    [
        ("estimate", "6.25", "ratio_of_sums"),
        ("estimate", "75/12", "ratio_of_sums"),
        ("estimate", "6.75", "mean_of_ratios"),
        ("estimate", "4.8", "end_points"),
        ("estimate", "6.76", None),  # near the mean of the ratios, which does not make it that
        ("estimator", "mean(volts)/mean(amps)", "ratio_of_sums"),
        ("estimator", "sum(volts_i/amps_i)/N", "mean_of_ratios"),
        ("estimator", "sum(volts_i)/sum(amps_i^2)", "factor_missing"),
    ],
)
def test_a_method_is_named_only_where_the_answer_is_its_own(student, part, typed, mistake):
    result = student(FIXED).last(**{part: typed})
    assert (result.score, result.mistake) == (0, mistake)


def test_a_number_that_fits_two_methods_is_not_put_down_to_one(student):
    data = {"z": "~ integers(0, 2)", "x": ["1", "2", "2", "8 + z", "9", "10", "15"]}
    text = spec(data, {"m": {}}, "x_i ~ normal(m, 1)", ESTIMATE)
    students = (student(text, str(n)) for n in range(20))
    result = next(one for one in students if one.key.variant.values["z"] == 0).last(it="8")
    assert result.mistake == "median or midrange"
    assert "More than one mistake" in result.message


def test_a_wrong_model_is_named_in_a_formula(student):
    lines = ["t_i ~ exponential(r)", 'c_j ~ exponential(r, censored="right")']
    parts = {"it": {"ask": "log_likelihood"}}
    one = student(spec({"t": [12.9, 8.9, 10.8], "c": [18, 19]}, {"r": POSITIVE}, lines, parts))
    assert one.last(it="N ln(r) - r sum(t_i)").mistake == "survivors_ignored"


def close_mistakes(exercise):
    return [x for x in lint_exercise(exercise, 30).findings if x.code == "close_mistake"]


def test_what_cannot_be_drawn_away_still_issues_and_is_a_fault(prepared):
    exercise = prepared(resistor(volts="~ normal(6*amps_i, 0.01, decimals=2)"))
    assert len(draw_variant(exercise, ("seed",)).values["volts"]) == 6
    (finding,) = close_mistakes(exercise)
    assert finding.fault
    assert "'the ratio of the sums'" in finding.error.cause


def test_what_can_be_drawn_away_is_no_finding_and_fixed_data_get_a_note(prepared):
    assert close_mistakes(prepared(resistor())) == []
    (finding,) = close_mistakes(prepared(resistor([60, 61, 62, 63], [130, 131, 132, 133])))
    assert not finding.fault


def test_lint_says_why_variants_are_redrawn(prepared):
    report = lint_exercise(prepared(resistor()), 30).to_json()
    reasons = report["redrawn_because"]
    assert sum(reasons.values()) == report["redrawn"]
    assert any("'the ratio of the sums' would pass" in reason for reason in reasons)


def spread(size, **options):
    data = {"x": f"~ normal(9, 3, size={size}, decimals=2)"}
    parts = {"it": {"ask": "estimate", "of": "s", **options}}
    return spec(data, {"m": {}, "s": POSITIVE}, "x_i ~ normal(m, s)", parts)


def test_the_other_divisor_is_a_fault_only_under_a_loose_tolerance(prepared):
    (finding,) = close_mistakes(prepared(spread(200)))
    assert not finding.fault
    loose = close_mistakes(prepared(spread(8, tolerance="10%")))
    assert any(x.fault and "'N − 1 for N'" in x.error.cause for x in loose)


def test_a_survey_that_stops_early_is_not_taken_at_its_word(prepared, monkeypatch):
    monkeypatch.setattr(survey, "_VARIANTS", 1)
    (finding,) = close_mistakes(prepared(resistor(volts="~ normal(7*amps_i, 0.01, decimals=2)")))
    assert "30 of 30 variants" in finding.error.cause


def test_a_rival_is_kept_out_after_a_rounded_estimate_too(prepared):
    data = {"x": "~ normal(50, 15, size=150, decimals=0)"}
    parts = {"fit": {"ask": "estimate"}, "bic": {"ask": "bic"}}
    exercise = prepared(spec(data, {"m": {}, "s": POSITIVE}, "x_i ~ normal(m, s)", parts))
    assert "bic" not in {x.part for x in close_mistakes(exercise)}


def test_a_wrong_models_derivation_is_stored(prepared, monkeypatch):
    first = prepared(CASES["survivors that are flagged"][0])
    stored = json.loads(json.dumps(first.stored()))
    monkeypatch.setattr(estimates, "derive", None)
    again = prepare(first.exercise, stored)
    assert "survivors_ignored" in {mistake.id for mistake, _ in again.parts["it"].guarded}


def test_a_tie_that_passes_when_rounded_down_counts_as_passing(prepared):
    # The mean is 19.52, and the midrange 19.65, which a student may write as 19.6.
    data = {"x": [17.3, 18.2, 19.0, 21.1, 22.0]}
    (finding,) = close_mistakes(prepared(spec(data, {"m": {}}, "x_i ~ normal(m, 1)", ESTIMATE)))
    assert "'the midrange'" in finding.error.cause


LARGE_LINE = """
title: A straight line
data:
  x: ~ uniform(0, 10, size=500, decimals=2)
  y: ~ normal(2 + 0.8*x_i, 3, decimals=2)
  X: transpose([repeated(1, 500), x])
model:
  parameters: {a: {}, b: {}, sigma: {min: 0}}
  likelihood: y_i ~ normal(a + b*x_i, sigma)
text: The inputs {{ x }} gave {{ y }}.
parts:
  mle: {ask: estimate}
  covariance: {kind: matrix, prompt: Go., answer: 'mle(sigma)^2*inverse(matmul(transpose(X), X))'}
"""


def test_the_survey_of_a_large_exercise_is_not_charged_to_its_first_student(tmp_path, monkeypatch):
    monkeypatch.setattr(drawing, "VARIANT_BUDGET", 1_000_000)
    prepared = prepare(parse_exercise(LARGE_LINE, tmp_path / "line.yaml"))
    assert len(drawing.draw_variant(prepared, ("one",)).values["y"]) == 500
    assert drawing.surveyed(prepared, frozenset()).is_conclusive
