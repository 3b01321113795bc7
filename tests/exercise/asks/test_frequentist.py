"""The frequentist asks as a student meets them: keys, mistakes, follow-through and refusals."""

import pytest

from grader.errors import GraderError
from grader.exercise.prepared import prepare
from grader.exercise.solution.worked import worked_solution
from grader.inference.frequentist import risk
from grader.render.text import plain_text

TIMES = "x: [1.2, 0.7, 3.1, 2.2, 0.4, 1.9, 1.1]"
COUNTS = "x: [3, 7, 4, 6, 2, 5, 8, 4, 6]"
POSITIVE, SHARE = "t: {min: 0}", "t: {min: 0, max: 1}"
NORMAL = (TIMES, "m: {}, s: {min: 0}", "x_i ~ normal(m, s)")
POISSON = (COUNTS, POSITIVE, "x_i ~ poisson(t)")
UNIFORM = (TIMES, POSITIVE, "x_i ~ uniform(0, t)")
GAMMA = (TIMES, "a: {min: 0}, b: {min: 0}", "x_i ~ gamma(a, b)")
COIN = ("D: 4, N: 12", SHARE, "D ~ binomial(N, t)")
NO_HEADS = ("D: 0, N: 12", SHARE, "D ~ binomial(N, t)")
GENES = ("c: [30, 50, 20]", SHARE, "c ~ multinomial([t^2, 2*t*(1 - t), (1 - t)^2])")
DIE = ("c: [8, 12, 20]", "p: {length: 3, total: 1, min: 0}", "c ~ multinomial(p)")
LINE = (
    "x: [1, 2, 3, 4, 5, 6], y: [1.2, 2.9, 2.7, 4.4, 5.9, 5.8]",
    "a: {}, b: {}, s: {min: 0}",
    "y_i ~ normal(a + b*x_i, s)",
)
LABELS = (
    "x: [3, 0, 2, 1, 3, 2, 1, 0, 2, 1]",
    SHARE,
    "x_i ~ choice([0, 1, 2, 3], [2*t/3, t/3, 2*(1 - t)/3, (1 - t)/3])",
)


def spec(model, **parts):
    data, parameters, likelihood = model
    listed = "".join(f"  {name}: {{{part}}}\n" for name, part in parts.items())
    return (
        f"title: T\ndata: {{{data}}}\nmodel:\n  parameters: {{{parameters}}}\n"
        f"  likelihood: {likelihood}\nparts:\n{listed}"
    )


@pytest.mark.parametrize(
    ("model", "part", "right"),
    [
        (GAMMA, "ask: estimator, method: moments, of: a", "mean(x)^2/(mean(x_i^2) - mean(x)^2)"),
        (LABELS, "ask: estimator, method: moments", "7/6 - mean(x)/2"),
        (NORMAL, "ask: fisher_information, of: s^2", "N/(2 s^4)"),
        (NORMAL, "ask: variance, estimator: var(x)", "2 s^4/(N - 1)"),
        (NORMAL, "ask: variance, estimator: '(x_1 + 2*x[N])/3'", "5 s^2/9"),
        (NORMAL, "ask: bias, of: s^2, given: {m: 0}", "0"),
        (GAMMA, "ask: cramer_rao, of: a/b", "a/(N b^2)"),
        (GENES, "ask: fisher_information", "2N/(t(1 - t))"),
        (GENES, "ask: variance", "t(1 - t)/200"),
        (COIN, "ask: fisher_information, per: observation", "1/(t(1 - t))"),
        (POISSON, "ask: variance, estimator: mean(x_i = 0)", "exp(-t)(1 - exp(-t))/N"),
        ((TIMES, "t: {}", "x_i ~ student_t(3, t, 1)"), "ask: fisher_information", "2N/3"),
        ((TIMES, POSITIVE, "2*(t - x_i)/t^2"), "ask: variance, method: moments", "t^2/(2N)"),
        (LINE, "ask: variance, of: b", "s^2/sum((x_i - mean(x))^2)"),
        (UNIFORM, "ask: mse, estimator: (N + 1)/N*mle(t)", "t^2/(N(N + 2))"),
        ((TIMES, POSITIVE, "x_i ~ exponential(t)"), "ask: mse", "(N + 2) t^2/((N - 1)(N - 2))"),
        ((TIMES, "t: {}", "(x_i >= t)*exp(t - x_i)"), "ask: bias", "1/N"),
        ((TIMES, "t: {}", "1/(pi*(1 + (x_i - t)^2))"), "ask: fisher_information", "N/2"),
    ],
)
def test_a_formula_is_derived(student, model, part, right):
    one = student(spec(model, asked=part))
    assert one.last(asked=right).outcome == "correct"
    assert one.last(asked=f"{right} + 1/7").outcome == "incorrect"
    assert all(plain_text(section.body) for section in worked_solution(one.key).sections)
    assert plain_text(worked_solution(one.key).parts[0].working or one.key.parts[0].shown())


@pytest.mark.parametrize(
    ("model", "formula", "expected"),
    [
        (POISSON, "fisher_information(t)", [9 / 5]),
        (POISSON, 'variance(t, at={"t": 2})', [2 / 9]),
        (POISSON, "confidence_interval(t, level=0.9)[2]", [5 + 1.644853627 * 5**0.5 / 3]),
        (POISSON, 'newton_step(t, at={"t": 4}, steps=2)', [4.992]),
        (UNIFORM, "moments(t)", [2 * 10.6 / 7]),
        (UNIFORM, 'likelihood_ratio(hypothesis={"t": 6.2})', [14 * 0.69314718056]),
        (
            NO_HEADS,
            'confidence_interval(t, by="profile")',
            [0, 1 - 2.718281828 ** (-3.841458821 / 24)],
        ),
        (DIE, "standard_error(p)", [(p * (1 - p) / 40) ** 0.5 for p in (0.2, 0.3, 0.5)]),
        # From scipy.stats.power_divergence.
        (DIE, 'p_value(hypothesis={"p": [1/3, 1/3, 1/3]})', [0.063394956]),
        # The median of 7 uniform values is Beta(4, 4).
        (UNIFORM, 'variance(t, estimator=median(x), at={"t": 1})', [1 / 36]),
        # N times the logarithm of the ratio of two least-squares errors, from NumPy.
        (LINE, 'likelihood_ratio(hypothesis={"a": b})', [0.84899815]),
    ],
)
def test_each_number_is_a_function(student, model, formula, expected):
    key = student(spec(model, asked=f"prompt: Value, answer: '{formula}'")).key
    assert key.part("asked").numbers == pytest.approx(expected, rel=2e-5)


def test_a_profile_interval_of_several_parameters_is_that_of_the_model_written_in_it(student):
    part = "ask: confidence_interval, by: profile, of: "
    centred = (*LINE[:2], "y_i ~ normal(a + b*(x_i - 8), s)")
    direct = student(spec(centred, asked=part + "a")).key.part("asked").numbers
    assert student(spec(LINE, asked=part + "a + 8*b")).key.part("asked").numbers == pytest.approx(
        direct
    )


def test_an_earlier_formula_is_taken_at_the_estimate(student):
    later = "prompt: Value, answer: '1/sqrt(part(\"information\"))'"
    key = student(spec(POISSON, information="ask: fisher_information", asked=later)).key
    assert key.part("asked").numbers == pytest.approx([5**0.5 / 3])


def test_an_entry_named_like_a_function_keeps_its_meaning(student):
    model = ("D: 4, N: 12, bias: 0.25", *COIN[1:])
    key = student(spec(model, asked="prompt: Value, answer: bias(1 - bias)")).key
    assert key.part("asked").numbers == (3 / 16,)


COURSE = spec(
    POISSON,
    rate="ask: estimate",
    information="ask: fisher_information",
    bound="ask: cramer_rao, of: exp(-t)",
    error="ask: standard_error",
    wald="ask: confidence_interval, tolerance: 0.000001",
    ratio="ask: likelihood_ratio, hypothesis: {t: 3.5}",
    p="ask: p_value, hypothesis: {t: 3.5}",
    aic="ask: aic",
    bic="ask: bic",
    slope="ask: derivative, at: {t: 4}",
    step="ask: gradient_step, at: {t: 4}, rate: 0.1",
)
RISK = spec(UNIFORM, bias="ask: bias", variance="ask: variance", error="ask: mse")


@pytest.mark.parametrize(
    ("part", "typed", "mistake"),
    [
        ("information", "1/t", "one_for_sample"),
        ("information", "t/N", "variance_for_information"),
        ("bound", "t/N", "no_delta"),
        ("error", "0.5556", "variance_for_se"),
        ("error", "2.236", "one_for_sample"),
        ("wald", "5 ± 1.2260015", "one_tail_for_two"),
        ("ratio", "2.55", "not_doubled"),
        ("p", "0.01196", "one_tail_for_two"),
        ("aic", "36.98", "parameter_not_counted"),
        ("step", "3.775", "descent_for_ascent"),
    ],
)
def test_a_usual_mistake_is_named(student, part, typed, mistake):
    result = student(COURSE).last(**{part: typed})
    assert (result.score, result.mistake) == (0, mistake)


@pytest.mark.parametrize(
    ("exercise", "answers"),
    [
        (COURSE, {"information": "2N/t", "bound": "t exp(-2t)/(2N)"}),
        (COURSE, {"information": "2N/t", "error": "0.527"}),
        (COURSE, {"rate": "4", "error": "0.6667"}),
        (COURSE, {"rate": "4", "error": "0.5963"}),
        (COURSE, {"rate": "4", "error": "0.5", "wald": "4 ± 0.979982"}),
        (COURSE, {"ratio": "3.841", "p": "0.05"}),
        (COURSE, {"aic": "50", "bic": "50.2"}),
        (COURSE, {"slope": "3", "step": "4.3"}),
        (RISK, {"bias": "t/N", "variance": "t^2/N", "error": "t^2/N + t^2/N^2"}),
    ],
)
def test_work_from_a_wrong_answer_follows(student, exercise, answers):
    result = student(exercise).last(**answers)
    assert (result.outcome, result.score) == ("follows", 0.5)


def test_a_tables_critical_value_earns_the_marks_at_any_tolerance(student):
    assert student(COURSE).last(wald="5 ± 1.96*sqrt(5/9)").outcome == "correct"
    assert student(COURSE).last(wald="5 ± 1.97*sqrt(5/9)").outcome == "incorrect"


CENSORED = (f"{TIMES}, z: [0, 0, 1, 0, 0, 1, 0]", POSITIVE, "x_i ~ exponential(t, censored=z_i)")
CURVE = (LINE[0], "a: {}, b: {}", "y_i ~ normal(a*exp(b*x_i), 1)")


@pytest.mark.parametrize(
    ("model", "part", "why"),
    [
        (UNIFORM, "ask: fisher_information", "the support moves with 't'"),
        (UNIFORM, "ask: confidence_interval, by: profile", "the support moves"),
        (UNIFORM, "ask: p_value, hypothesis: {t: 5}", "the support moves"),
        ((TIMES, "t: {min: max(x)}", "2*x_i/t^2"), "ask: cramer_rao", "the support moves"),
        ((COUNTS, "t: {}", "x_i ~ binomial(t, 0.4)"), "ask: standard_error", "a whole number"),
        ((TIMES, "t: {}", "x_i ~ laplace(t, 1)"), "ask: standard_error", "has corners"),
        (NO_HEADS, "ask: confidence_interval", "on the edge of its range"),
        (COIN, "ask: likelihood_ratio, hypothesis: {t: 2}", "outside the parameters' range"),
        ((TIMES, POSITIVE, "x_i ~ normal(t, 1)"), "ask: p_value, hypothesis: {t: 0}", "not χ²"),
        (CURVE, "ask: p_value, hypothesis: {a: 0}", "'b' has no effect"),
        ((TIMES, POSITIVE, "2*(t - x_i)/t^2"), "ask: standard_error", "the support moves"),
        ((TIMES, POSITIVE, "(max(x) <= t)/t^N"), "ask: p_value, hypothesis: {t: 5}", "moves"),
        (COIN, "ask: p_value", "needs 'hypothesis'"),
        (COIN, "ask: confidence_interval, level: 95", "not between 0 and 1"),
        (COIN, "ask: gradient_step, at: {t: 0.5}", "needs 'rate'"),
        (COIN, "ask: bias, at: {t: 2}", "outside the parameters' range"),
        (COIN, "ask: derivative, method: moments", "has no meaning for derivative"),
        (COIN, "ask: bias, of: 1/t, at: {t: 0.5}", "no finite value for some samples"),
        (CENSORED, "ask: fisher_information", "how values come to be censored"),
        (GAMMA, "ask: bias, of: a", "needs its formula"),
        (UNIFORM, "ask: variance, estimator: median(x)", "with 'at: {t: mle(t)}'"),
        (
            (TIMES, "t: {}", "1/(pi*(1 + (x_i - t)^2))"),
            "ask: estimate, method: moments",
            "not finite",
        ),
        ((COUNTS, POSITIVE, "t^x_i*exp(-t)"), "ask: fisher_information", "does not add up to 1"),
        (DIE, "ask: newton_step, at: {p: [0.2, 0.3, 0.5]}", "fixed total"),
    ],
)
def test_what_is_not_valid_is_refused(student, model, part, why):
    with pytest.raises(GraderError, match=r"spec\.yaml:") as caught:
        student(spec(model, asked=part))
    assert why in str(caught.value)


def test_a_formula_that_the_numbers_contradict_is_dropped(student, monkeypatch, tmp_path):
    from grader.inference.expectation import laws

    right = laws.expectation
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path))
    monkeypatch.setattr(laws, "expectation", lambda *arguments: 1.02 * right(*arguments))
    with pytest.raises(GraderError, match="No formula was found"):
        student(spec(POISSON, wrong="ask: bias, estimator: 2*mean(x)"))


def test_a_stored_exercise_is_not_derived_again(prepared, monkeypatch, tmp_path):
    first = prepared(RISK)
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path))
    monkeypatch.delattr(risk, "as_statistic")
    again = prepare(first.exercise, first.stored())
    assert again.parts["error"].form.reference == first.parts["error"].form.reference
