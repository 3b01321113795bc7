"""Worked solutions show the algebra, say why it is a maximum, and put the numbers in."""

from unicodedata import normalize

import pytest

from grader.exercise.loading import load_exercise
from grader.exercise.prepared import prepare
from grader.exercise.solution.worked import worked_solution
from grader.exercise.variant.drawing import draw_key
from grader.inference.estimation import isolation
from grader.inference.model.model import Method
from grader.notation.edit import call, number
from grader.notation.print.text import plain
from grader.render.text import plain_text, solution_text

X = "{x: [1.2, 3.4, 0.5, 7, 2]}"


def spec(data, parameters, likelihood, part="ask: estimate"):
    first = parameters[1:].partition(":")[0]
    return f"""
    title: t
    data: {data}
    model: {{parameters: {parameters}, likelihood: {likelihood!r}}}
    parts: {{a: {{{part}, of: {first}}}}}
    """


def solution(key):
    return " ".join(solution_text(worked_solution(key)).split())


def assert_in_order(pieces, text):
    text = normalize("NFC", text)
    for piece in (normalize("NFC", piece) for piece in pieces):
        assert piece in text
        text = text.partition(piece)[2]


LIBRARY = {
    "coin-mle": ["D(1 − θ) = (N − D) θ", "N θ = D", "θ̂ = D/N", "nowhere positive"],
    "fish-line": [
        "normal equation: Σᵢ yᵢ = N a + b Σᵢ xᵢ",
        "â = ȳ − b̂ x̄",
        "normal equation: Σᵢ xᵢ yᵢ = a Σᵢ xᵢ + b Σᵢ xᵢ²",
        "Put in the formula for a",
        "σ̂ = √((Σᵢ (yᵢ − â − b̂ xᵢ)²)/N)",
        "negative definite",
    ],
    "genetic-linkage": ["(c₁ + c₂ + c₃ + c₄) θ² +", "±", "only the larger", "is out of range"],
    "die-lagrange": ["πᵢ = −cᵢ/λ", "Σᵢ πᵢ = 1", "λ = −Σᵢ cᵢ", "π̂ᵢ = cᵢ/(Σⱼ cⱼ)", "concave"],
    "hidden-die": ["p̂₂ + p̂₃ = c₂/(c₁ + c₂ + c₃ + c₄)", "not unique"],
    "capture-recapture": ["((T − M)(T − n))/", "k T ≤ M n", "T̂ = ⌊(M n)/k⌋"],
    "uniform-endpoint": ["−N/θ is negative", "θ̂ = max(xᵢ)"],
    "geometric-trials": ["Part value", "ℓ(p) = N ln(p) + (Σᵢ xᵢ − N) ln(1 − p) = "],
}


@pytest.mark.parametrize("name", LIBRARY)
def test_library_solutions_take_a_textbooks_steps(name):
    text = solution(draw_key(prepare(load_exercise(name)), ("s",)))
    assert_in_order(LIBRARY[name], text)
    assert "closed form" not in text
    assert "slopes" not in text
    assert ("Differentiate" in text) == ("∂" in text)


@pytest.mark.parametrize(
    ("model", "pieces"),
    [
        ((X, "{t: {min: 0}}", "x_i ~ normal(t, t)"), ["N t² + t Σᵢ xᵢ − Σᵢ xᵢ² = 0", "−5.31360"]),
        (("{x: [1, 3, 0]}", "{b: {}}", "x_i ~ poisson(exp(b))"), ["Take logarithms: b̂ = ln(x̄)"]),
        (("{x: [-1, -3]}", "{m: {min: 0}}", "x_i ~ normal(m, 1)"), ["m = x̄", "m̂ = max(x̄, 0)"]),
        (
            ("{D: 7, p: 0.3}", "{n: {min: D, integer: true}}", "D ~ binomial(n, p)"),
            ["n(1 − p) ≥ n − D", "n ≤ D/p", "= 23"],
        ),
        (
            (X, "{a: {min: 0}, r: {min: 0}}", "x_i ~ gamma(a, r)"),
            ["r̂ = (N â)/(Σᵢ xᵢ)", "solved numerically", "negative definite"],
        ),
        ((X, "{m: {}}", "x_i ~ cauchy(m, 1)"), ["numerically", "It is negative"]),
        (
            ("{D: 1, N: 1}", "{p: {min: 0, max: 1}}", "D ~ binomial(N, p)"),
            ["N p = D", "on the edge"],
        ),
        ((X, "{r: {}}", "x_i ~ normal(r*x[i - 1], 1)"), ["r̂ = (Σᵢ xᵢ xᵢ₋₁)/(Σᵢ xᵢ₋₁²)"]),
        (
            (X, "{t: {min: 0}}", "x_i ~ uniform(0, t)", "ask: estimate, method: moments"),
            ["x̄ = t/2", "Multiply through by 2", "t̂ = 2 x̄"],
        ),
    ],
)
def test_an_authors_own_model_gets_steps_too(student, model, pieces):
    assert_in_order(pieces, solution(student(spec(*model)).key))


def test_concavity_is_not_claimed_across_a_pole(student):
    text = solution(student(spec(X, "{m: {}}", "(m - 3)^2*exp(-(x_i - m)^2)")).key)
    assert "concave" not in text


def test_a_false_step_is_caught_and_the_result_is_given_plainly(student, monkeypatch):
    def wrong(parts):
        return call("=", parts[0], number(1))

    monkeypatch.setattr(isolation, "balanced", wrong)
    key = student(spec("{D: 3, N: 11}", "{q: {min: 0, max: 1}}", "D ~ binomial(N, q)")).key
    (line,) = key.prepared.estimates.steps(Method.MLE).lines
    assert [*map(plain, line.equations)] == ["q = D/N"]


@pytest.mark.parametrize(
    ("answer", "working"),
    [
        ("p*q/(1 - p)", "(p q)/(1 − p) = (0.2 · 3)/(1 − 0.2) = 0.75"),
        ("total", "Σᵢ xᵢ = 1.5 + 2 + ⋯ + 3 = 18.5"),
        ("sum((x_i - mean(x))^2)/4", "(1.5 − 3.7)² + (2 − 3.7)² + ⋯ + (3 − 3.7)² = 26.8"),
        ("x[2]/q", "x₂/q = 2/3 ≈ 0.666667"),
        ("sum(ln(x_i))^2", "≈ 5.66296² ≈ 32.0691"),
        ("[p + 1, q^2]", "p + 1 = 0.2 + 1 = 1.2 q² = 3² = 9"),
        ('ngram_probability(["a b", "a c"], "b", "a")', "The two counts are 1 and 2."),
        ("entropy([1, 3])", "1 0.25 2 0.75"),
    ],
)
def test_an_answer_is_worked_out_with_the_students_numbers(student, answer, working):
    key = student(f"""
    title: t
    data: {{x: [1.5, 2, 4, 8, 3], p: 0.2, q: 3, total: sum(x)}}
    text: '{{{{ x }}}} {{{{ p }}}} {{{{ q }}}}'
    parts: {{a: {{prompt: p, answer: {answer!r}}}}}
    """).key
    assert working in " ".join(plain_text(worked_solution(key).parts[0].working).split())
