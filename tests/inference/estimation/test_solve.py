"""`grader solve` as it is read, and what it says of a model that is at fault."""

import pytest

UNIT = {"min": 0, "max": 1}
COIN = {"N": 3, "D": 2}, {"theta": UNIT}, "D ~ binomial(N, theta)"


def test_the_recipe_comes_in_order(grader, spec_file):
    printed = grader("solve", spec_file(*COIN, prior="theta*(1 - theta)")).stdout
    lines = [
        "L(θ) = C(N, D) θ^D (1 − θ)^(N − D)",
        "D ln(θ) + (N − D) ln(1 − θ)",
        "D/θ − (N − D)/(1 − θ)",
        "θ̂ = D/N",
        "θ̂ = 2/3 ≈ 0.666667",
        "θ̂ = (2 + 1)/(3 + 2) = 0.6",
        "Beta(4, 3)",
    ]
    positions = [printed.index(line) for line in lines]
    assert positions == sorted(positions)


def test_latex_and_a_page_with_plots(grader, spec_file, tmp_path):
    path, page = spec_file(*COIN, prior="theta*(1 - theta)"), tmp_path / "solution.html"
    assert r"\hat{\theta} = \frac{D}{N}" in grader("solve", path, "--latex", "--html", page).stdout
    html = page.read_text(encoding="utf-8")
    assert html.count("<svg") == 2
    assert "The posterior is highest at θ = 0.600." in html


def test_a_boundary_is_explained(grader, spec_file):
    printed = grader("solve", spec_file({"x": [1, 3]}, {"t": {}}, "x_i ~ uniform(0, t)")).stdout
    assert "Elsewhere it is zero" in " ".join(printed.split())
    assert "no stationary point" in printed


def test_without_a_maximum_no_estimate_is_shown(grader, spec_file):
    result = grader("solve", spec_file({"N": 0, "D": 0}, *COIN[1:]), status=1)
    assert "not unique" in result.stderr
    assert "θ̂" not in result.stdout


@pytest.mark.parametrize(
    ("parameters", "likelihood", "message"),
    [
        ({"theta": {}}, "x_i ~ poisson(thetta)", "Did you mean 'theta'?"),
        ({"t": {}}, "x_i ~ poison(t)", "Did you mean 'poisson'?"),
        ({"t": {}}, "x_i ~ normal(t, sdev=1)", "no argument 'sdev'"),
        ({"t": {}, "u": {}}, "x_i ~ poisson(t)", "'u' is in neither"),
        ({"t": {}}, "n_i ~ poisson(t)", "'n"),
        ({"t": {}}, "x_i ~ normal(t*y_i, 1)", "'x' has 3 entries and 'y' has 2"),
        ({"t": {}}, "x_i ~ normal(t*y_j, 1)", "two free indices"),
        ({"t": {}}, "t*normal(0, 1)", "only straight after ~"),
        ({"t": {}}, 'x_i ~ gamma(t, 1, censored="right")', "cannot be censored"),
        ({"p": {}, "q": {}}, "y ~ multinomial([p, q])", "not always 1"),
        ({"p": {}}, "x ~ multinomial([p, 1 - p])", "3 counts but 2 probabilities"),
        ({"p": {"total": 1}}, "x ~ multinomial(p)", "Give it a length"),
        ({"p": {"length": "10^12"}}, "x ~ multinomial(p)", "from 1 to 10,000"),
        ({"p": {"length": 2}}, "y ~ multinomial([p_1, p_3])", "no entry 3"),
        ({"t": {"min": "t"}}, "x_i ~ poisson(t)", "cannot depend"),
        ({"t": {}}, "x_i ~ mixture([t], 3)", "list of families"),
        ({"t": {}}, "w_i ~ poisson(t)", "label"),
        ({"t": {}}, 'w_i ~ choice(["a", "c"], [t, 1 - t])', "'b' is in the data"),
    ],
)
def test_a_fault_is_named_with_its_place(grader, spec_file, parameters, likelihood, message):
    data = {"x": [1, 2, 3], "y": [4, 5], "n": 3, "w": '["a", "b"]'}
    error = grader("solve", spec_file(data, parameters, likelihood), status=1).stderr
    assert message in error
    assert "model.yaml:" in error


def test_the_text_gives_the_certified_slope_in_full(grader, tmp_path):
    """NIST's StRD data set NoInt1."""
    data = f"{{x: {list(range(60, 71))}, y: {list(range(130, 141))}}}"
    model = "{parameters: {b: {}, s: {min: 0}}, likelihood: 'y_i ~ normal(b*x_i, s)'}"
    (tmp_path / "nist.yaml").write_text(f"title: NoInt1\ndata: {data}\nmodel: {model}\n")
    assert "2.07438016528926" in grader("solve", tmp_path / "nist.yaml").output
