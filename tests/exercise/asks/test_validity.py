"""Keys that tell a wrong method from the right one, and asks that say when they do not hold."""

import math
from pathlib import Path

import pytest

from grader.errors import GraderError
from grader.exercise.lint.checks import lint_file
from grader.exercise.loading import parse_exercise
from grader.exercise.prepared import prepare
from grader.exercise.solution.worked import worked_solution
from grader.exercise.variant.drawing import draw_variant
from grader.exercise.variant.sheets import sheet_of
from grader.inference.expectation.sampling_model import SamplingModel
from grader.inference.frequentist.risk import risk_at
from grader.notation.parse.reader import read_formula
from grader.notation.tree import Name
from grader.render.text import plain_text

FLASHES = ("x: [14.7, 4.7, 4.9, 3.3, 5.4]", "t: {}", "1/(pi*(1 + (x_i - t)^2))")
LOSSES = "x: [1.09, 0.13, 0.44, 1.14, 0.02, 0.66]"
POSITIVE, PRIOR = "t: {min: 0}", "\n  prior: t ~ gamma(5, 1)"
LOMAX = (LOSSES, POSITIVE, "t/(1 + x_i)^(t + 1)" + PRIOR)
COUNTS = (f"x: {[950, 1010, 1100, 870, 1040] * 20}", POSITIVE, "x_i ~ poisson(t)")
COIN = ("D: 412, N: 1000", "t: {min: 0, max: 1}", "D ~ binomial(N, t)\n  prior: t ~ beta(5, 2)")
NORMAL = (LOSSES, "m: {}, s: {min: 0}", "x_i ~ normal(m, s)")


def spec(model, **parts):
    data, parameters, likelihood = model
    listed = "".join(f"  {name}: {{{part}}}\n" for name, part in parts.items())
    return (
        f"title: T\ndata: {{{data}}}\ntext: '{{{{ {data[0]} }}}}'\nmodel:\n"
        f"  parameters: {{{parameters}}}\n  likelihood: {likelihood}\nparts:\n{listed}"
    )


def findings(tmp_path, text):
    (path := tmp_path / "spec.yaml").write_text(text)
    return [(finding.fault, str(finding.error)) for finding in lint_file(str(path), 3).findings]


@pytest.mark.parametrize(
    ("model", "part", "rivals"),
    [
        (FLASHES, "ask: newton_step, at: {t: 4.9}", ["mle(t)", "4.9"]),
        (FLASHES, "ask: gradient_step, at: {t: 4.9}, rate: 0.01", ["4.9", '9.8 - part("a")']),
        (FLASHES, "ask: gradient_step, at: {t: 4.9}, rate: 0.1", ['0.9*part("a") + 0.49']),
        (FLASHES, """prompt: Step, answer: 'newton_step(t, at={"t": 4.9})'""", ["mle(t)"]),
        (COUNTS, "ask: aic", ["bic()", "aic() - 2"]),
        (COUNTS, "ask: bic", ["aic()"]),
        (COIN, "ask: posterior_mean", ["mle(t)", "map(t)"]),
        (COIN, "ask: predictive, at: {D: 1, N: 1}", ["mle(t)"]),
    ],
)
def test_a_wrong_method_fails_and_the_key_passes_as_the_sheet_rounds_them(
    student, model, part, rivals
):
    others = {f"r{n}": f"prompt: Rival, answer: '{rival}'" for n, rival in enumerate(rivals)}
    right, *wrong = student(spec(model, a=part, **others)).key.parts
    figures = right.tolerance.promised[0]
    for digits in (figures, figures + 1, 12):
        assert right.mark(f"{right.numbers[0]:.{digits}g}").verdict == "correct"
        for rival in wrong:
            assert right.mark(f"{rival.numbers[0]:.{digits}g}").verdict == "incorrect"


def test_each_entry_of_a_step_is_judged_against_its_own_move(student):
    part = "ask: gradient_step, at: {m: 0.6, s: 2}, rate: 0.001"
    one = student(spec(NORMAL, a=part))
    assert one.last(a=one.key.part("a").text).outcome == "correct"
    assert one.last(a="m: 0.6, s: 2").outcome == "incorrect"


def test_newtons_step_may_be_the_maximum_of_a_quadratic(student):
    part = "ask: newton_step, at: {m: 0}, given: {s: 1}"
    assert student(spec(NORMAL, a=part)).last(a="0.58").outcome == "correct"


def test_a_step_from_where_there_is_no_peak_is_remarked_on(student, tmp_path):
    text = spec(FLASHES, a="ask: newton_step, at: {t: 0}")
    assert "no peak" in plain_text(worked_solution(student(text).key).parts[0].working)
    assert [fault for fault, x in findings(tmp_path, text) if "negative definite" in x] == [False]


def test_the_next_observation_of_a_typed_density_is_predicted(student):
    key = student(spec(LOMAX, a="ask: predictive, of: 1", b="ask: predictive, at: {x: [1]}")).key
    rate = 1 + math.log(2.09 * 1.13 * 1.44 * 2.14 * 1.02 * 1.66)
    expected = 11 / 2 * rate**11 / (rate + math.log(2)) ** 12
    assert key.part("a").numbers == key.part("b").numbers == pytest.approx([expected])


@pytest.mark.parametrize(
    ("model", "new"),
    [
        (LOMAX, -0.5),
        ((LOSSES, POSITIVE, "(x_i > 0)*" + LOMAX[2]), -0.5),
        (("x: [0.2, 0.9, 0.7]", POSITIVE, "t*x_i^(t - 1)" + PRIOR), 1.5),
        (("x: [2, 0, 3]", POSITIVE, "t^x_i/(1 + t)^(x_i + 1)" + PRIOR), 1.5),
    ],
)
def test_an_impossible_outcome_is_blamed_on_its_part(student, model, new):
    with pytest.raises(GraderError, match="cannot happen") as raised:
        student(spec(model, a=f"ask: predictive, of: {new}"))
    assert raised.value.place.line == 9


def test_each_fault_of_a_spec_is_counted_and_placed_once(tmp_path):
    parts = {
        name: f"ask: {name}, hypothesis: {{t: -1}}" for name in ("p_value", "likelihood_ratio")
    }
    found = findings(tmp_path, spec(COUNTS, **parts))
    assert [x.count("spec.yaml") for _, x in found] == [1, 1]
    assert all("outside the parameters' range" in x for _, x in found)


PARETO = ("x: [2.9, 2.1, 4.4, 2.3, 3.0, 2.6]", POSITIVE, "t*2^t/x_i^(t + 1)")
SHARES = ("x: [0.9, 0.5, 0.8, 0.7, 0.95, 0.6, 0.85, 0.75]", "t: {min: -1}", "(t + 1)*x_i^t")
WAITS = (LOSSES, POSITIVE, "x_i ~ exponential(t)")


@pytest.mark.parametrize(
    ("model", "part", "cause"),
    [
        (FLASHES, "ask: variance, estimator: mean(x)", "no finite mean"),
        (FLASHES, "ask: bias, estimator: max(x), at: {t: 1}", "no finite mean"),
        ((LOSSES, "t: {}", "x_i ~ student_t(2, t, 1)"), "ask: mse, estimator: mean(x)", "infinite"),
        (PARETO, "ask: variance, estimator: mean(x), at: {t: 1.5}", "needs t > 2"),
    ],
)
def test_an_infinite_moment_is_named(student, model, part, cause):
    with pytest.raises(GraderError, match=cause):
        student(spec(model, a=part))


@pytest.mark.parametrize(
    ("model", "part", "condition", "same_there"),
    [
        (PARETO, "ask: variance, estimator: mean(x)", "t > 2", "4t/(N (t - 1)^2 abs(t - 2))"),
        (PARETO, "ask: bias, estimator: mean(x)", "t > 1", "2t/abs(t - 1) - t"),
        (PARETO, "ask: estimator, method: moments", "t > 1", "mean(x)/(mean(x) - 2)"),
        (WAITS, "ask: variance", "N > 2", "N^2 t^2/((N - 1)^2 (N - 2))"),
    ],
)
def test_a_formula_states_where_it_holds_and_is_judged_there(
    student, model, part, condition, same_there
):
    one = student(spec(model, a=part))
    assert one.last(a=same_there).outcome == "correct"
    asked, solution = sheet_of(one.key).parts[0], worked_solution(one.key)
    assert condition in plain_text(asked.prompt) + plain_text(asked.guide)
    shown = (*(section.body for section in solution.sections), solution.parts[0].working)
    assert any(condition in plain_text(passage) for passage in shown if passage)


@pytest.mark.parametrize(
    ("model", "estimator", "name", "expected"),
    [
        # On a lattice. The sum of 6 waits is a gamma, and 0.3505 is from 10 million samples.
        (WAITS, "1/mean(x)", "variance", 36 * 4 / (25 * 4)),
        (SHARES, "prod(x)^(1/N)", "bias", (24 / 25) ** 8 - 2),
        (SHARES, "(2*mean(x) - 1)/(1 - mean(x))", "bias", 0.3505),
        # By simulation: the gaps between ordered waits are independent exponentials.
        (WAITS, "median(x)", "bias", (1 / 6 + 1 / 5 + 1 / 4 + 1 / 6) / 2 - 2),
        (WAITS, "median(x)", "variance", (1 / 36 + 1 / 25 + 1 / 16 + 1 / 36) / 4),
    ],
)
def test_a_number_with_no_formula_is_well_inside_the_tolerance(model, estimator, name, expected):
    exercise = parse_exercise(spec(model, a="ask: estimate"), Path("spec.yaml"))
    sampling = SamplingModel(exercise.model, exercise.samples)
    values = {**exercise.model.values(exercise.samples[0]), "t": 2}
    tree = read_formula(estimator, ("x", "N"))
    found = risk_at(sampling, name, tree, Name("t"), values)
    assert found == pytest.approx(expected, rel=0.002)


def test_a_moments_estimate_of_zero_is_zero(student):
    model = ("y: [0, 1, 1, 0], x: [1, 2, 3, 4]", "b: {}", "y_i ~ bernoulli(Phi(b*x_i))")
    assert student(spec(model, a="ask: estimate, method: moments")).key.part("a").numbers == (0,)


def test_follow_through_is_kept_where_a_statistic_is_zero(tmp_path):
    model = ("D: 3, E: 5", "p: {min: 0, max: 1}, q: {min: 0, max: 1}", "")
    model = (*model[:2], '["D ~ binomial(8, p)", "E ~ binomial(8, q)"]')
    text = spec(model, a="ask: estimate", b="ask: likelihood_ratio, hypothesis: {q: 1 - p}")
    assert not [x for _, x in findings(tmp_path, text) if "follows from" in x]


def test_a_variant_in_which_a_wrong_posterior_gives_the_key_is_redrawn():
    model = ("D: '~ integers(4, 6)', N: 10", COIN[1], COIN[2])
    prepared = prepare(parse_exercise(spec(model, a="ask: posterior_distribution"), Path("s.yaml")))
    # With 5 of 10, it makes no difference which outcome is counted.
    assert {draw_variant(prepared, (str(n),)).values["D"] for n in range(20)} == {4, 6}
