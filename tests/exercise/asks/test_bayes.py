import pytest

from grader.errors import ExerciseError
from grader.exercise.loading import parse_exercise
from grader.exercise.prepared import prepare
from grader.exercise.scoring.marks import mark_answers
from grader.exercise.solution.worked import worked_solution
from grader.exercise.variant.drawing import draw_variant
from grader.exercise.variant.keys import make_key
from grader.render.text import plain_text

SPEC = """
title: A posterior
data: {{x: [1, 2, 6], t: [1, 2, 4], c: [3, 0, 5], w: '["a", "b", "a"]'}}
model: {{parameters: {}, likelihood: "{}", prior: "{}"}}
text: The data are {{{{ x }}}}, {{{{ t }}}}, {{{{ c }}}} and {{{{ w }}}}.
parts: {}
"""
COUNTS = "{r: {min: 0}}", "x_i ~ poisson(r)"
LINE = "{a: {}, b: {}, v: {min: 0}}", "x_i ~ normal(a + b*t_i, variance=v)", "1/v"
DIE = "{p: {length: 3}}", "c ~ multinomial(p)", "p ~ dirichlet(1)"
DICE = "{s: {}}", "x_i ~ integers(1, s)", "s ~ choice([4, 6, 8])"
COINS = "{p: {}}", "c_3 ~ binomial(6, p)", "p ~ choice([0.5, 1/3])"


@pytest.fixture
def key(tmp_path):
    def make(*pieces):
        prepared = prepare(parse_exercise(SPEC.format(*pieces), tmp_path / "spec.yaml"))
        return make_key(prepared, draw_variant(prepared, ("seed",)))

    return make


@pytest.mark.parametrize(
    ("model", "part", "expected"),
    [
        (DIE, "{ask: posterior_distribution}", "Dirichlet(4, 1, 6)"),
        (DIE, "{ask: posterior_distribution, of: p_1 + p_2}", "Beta(5, 6)"),
        (DIE, "{ask: posterior_variance, of: p_1 - p_2}", "(5/11 - 9/121)/12"),
        (DIE, "{ask: marginal_likelihood}", "1/45"),
        (LINE, "{ask: posterior_distribution, of: v}", "InverseGamma(1/2, 1/7)"),
        (LINE, "{ask: posterior_distribution, of: 1/v}", "Gamma(1/2, 1/7)"),
        (LINE, "{ask: posterior_distribution, of: b}", "Cauchy(12/7, sqrt(3)/7)"),
        (COINS, "{ask: posterior}", "2/6: 128/857, 0.50: 729/857"),
        (
            (*COUNTS, "r*exp(-r)"),
            """{prompt: Go., answer: 'marginal_likelihood()/marginal_likelihood(given={"r": 1})'}""",  # noqa: E501
            "10!/4^11*exp(3)",
        ),
    ],
)
def test_keys(key, model, part, expected):
    assert key(*model, f"{{only: {part}}}").part("only").mark(expected).reason == "equal"


@pytest.mark.parametrize(
    ("model", "part", "message"),
    [
        ((*COUNTS, "r ~ lognormal(0, 1)"), "{ask: posterior_distribution}", "no family"),
        ((*COUNTS, "1/r"), "{ask: marginal_likelihood}", "improper"),
        ((*COUNTS, "r^(-12)"), "{ask: posterior_variance}", "infinite"),
        ((*COUNTS, "1"), "{ask: credible_interval, level: 95}", "between 0 and 1"),
        (("{b: {}}", "x_i ~ normal(b*x[i - 1], 1)", "1"), "{ask: predictive, of: 1}", "earlier"),
        (DIE, "{ask: credible_interval}", "Name an entry"),
        (LINE, "{ask: posterior_distribution}", "one parameter at a time"),
    ],
)
def test_what_has_no_answer_is_refused(key, model, part, message):
    with pytest.raises(ExerciseError, match=message):
        key(*model, f"{{only: {part}}}")


@pytest.mark.parametrize(
    "earlier",
    [
        "Gamma(1e300, 1e-300)",
        "Gamma(1e-300, 1e300)",
        "Gamma(1e9, 1e9)",
        "Gamma(0, 0)",
        "Gamma(inf, 1)",
        "Beta(1e-200, 3)",
        "Normal(1e400, 1)",
        "Normal(-50, 0.001)",
        "Pareto(1, 0.5)",
        "Uniform(2, 1)",
        "t(1, 0, 1)",
        "Dirichlet(1, 2, 3)",
        "Poisson(3)",
    ],
)
def test_a_wild_posterior_earns_nothing_later(key, earlier):
    asks = ("posterior_distribution", "posterior_mean", "posterior_variance", "credible_interval")
    parts = ", ".join(f"p{k}: {{ask: {ask}}}" for k, ask in enumerate(asks))
    found = key(*COUNTS, "r ~ gamma(2, 1)", f"{{{parts}, p4: {{ask: predictive, of: 2}}}}")
    answers = {"p0": earlier, "p1": "77", "p2": "77", "p3": "[77, 78]", "p4": "0.77"}
    assert [result.score for result in mark_answers(found, answers)] == [0] * 5


@pytest.mark.parametrize(
    ("model", "shown"),
    [((*COUNTS, "r ~ gamma(2, 1)"), "= 9 + 2 = 11"), (DICE, "The products add up to")],
)
def test_the_solution_finds_the_posterior_once_and_maximises_nothing(key, model, shown):
    parts = "{a: {ask: posterior_distribution}, b: {ask: posterior_variance}}"
    (section,) = worked_solution(key(*model, parts)).sections
    assert shown in plain_text(section.body)
