import pytest
from flint import fmpq

from grader.inference.model import formulas
from grader.inference.model.model import Method
from grader.inference.model.statement import statement
from grader.inference.model.symbols import default_symbols
from grader.inference.optimise.objective import Objective, value_at
from grader.notation.figures import to_float
from grader.notation.parse.reader import read_formula
from grader.notation.print.text import plain

UNIT = {"min": 0, "max": 1}
COIN = {"N": 3, "D": 2}, {"t": UNIT}, "D ~ binomial(N, t)"
FISH = {"x": [1, 2], "y": [2, 5]}, {"b": {}, "s": {}}, "y_i ~ normal(b*x_i, s)"
DIE = {"c": [3, 0, 5]}, {"p": {"length": "len(c)"}}, "c ~ multinomial(p)"
WAITS = {"x": [1, 2]}, {"t": {}}, "x_i ~ uniform(0, t)"


@pytest.mark.parametrize(
    ("spec", "log", "of", "slope"),
    [
        (COIN, "ln(binomial(N, D)) + D*ln(t) + (N - D)*ln(1 - t)", "t", "D/t - (N - D)/(1 - t)"),
        (
            FISH,
            "-sum((y_i - b*x_i)^2)/(2*s^2) - N*ln(2*pi)/2 - N*ln(s)",
            "s^2",
            "sum((y_i - b*x_i)^2)/(2*s^4) - N/(2*s^2)",
        ),
        (
            DIE,
            "ln(factorial(sum(c_i))) + sum(c_i*ln(p_i)) - sum(ln(factorial(c_i)))",
            "p",
            "c_i/p_i + lambda",
        ),
        (WAITS, "-N*ln(t)", "t", "-N/t"),
        # Neither factor need be positive, so the logarithm is not split.
        (
            ({"x": [1, 2]}, {"t": {}}, "t*x_i*exp(-t*x_i^2)"),
            "sum(ln(t*x_i)) - t*sum(x_i^2)",
            "t",
            "N/t - sum(x_i^2)",
        ),
        (({"x": [1, 2]}, {"t": {}}, "exp(-x_i)/t^2"), "-sum(x_i) - N*ln(t^2)", "t", "-2*N/t"),
    ],
)
def test_logarithm_and_derivative(model_of, spec, log, of, slope):
    model, _ = model_of(*spec)
    assert plain(formulas.log_likelihood(model, Method.MLE)) == log
    assert plain(formulas.derivative(model, Method.MLE, read_formula(of))) == slope


def test_a_sequence_has_no_binomial_coefficient(model_of):
    sequence = model_of({"x": [1, 1, 0]}, {"t": UNIT}, "x_i ~ bernoulli(t)")
    at = {"t": fmpq(7, 10)}
    for (model, data), expected in ((sequence, 147), (model_of(*COIN), 441)):
        assert value_at(Objective(model, Method.MLE, data), at, log=False) == fmpq(expected, 1000)


def test_values_at_the_edges(model_of):
    model, data = model_of(*WAITS)
    assert value_at(Objective(model, Method.MLE, data), {"t": fmpq(3, 2)}, log=False) == 0
    assert value_at(Objective(model, Method.MLE, data), {"t": 2}, log=False) == fmpq(1, 4)
    model, data = model_of(*COIN)
    assert (
        to_float(value_at(Objective(model, Method.MLE, {"N": 3, "D": 3}), {"t": 1}, log=True)) == 0
    )


def test_given_fixes_a_parameter(model_of):
    model = model_of(*FISH)[0].given({"s": read_formula("1")})
    assert model.names == ("b",)
    assert (
        plain(formulas.derivative(model, Method.MLE, read_formula("b"))) == "sum(x_i*(y_i - b*x_i))"
    )


@pytest.mark.parametrize(
    ("spec", "domains"),
    [
        (COIN, ["whole N from 0", "whole D from 0 to N", "t from 0 to 1"]),
        (FISH, ["whole N from 1", "x[N]", "y[N]", "b", "s from 0"]),
        (DIE, ["whole K from 1", "whole c[K] from 0", "p[K] from 0"]),
        (WAITS, ["whole N from 1", "x[N] from 0", "t from max(x)"]),
        # N counts trials here, though it happens to equal the length too.
        (
            ({"N": 2, "x": [1, 2]}, {"t": UNIT}, "x_i ~ binomial(N, t)"),
            ["whole M from 1", "whole N from 0", "whole x[M] from 0 to N", "t from 0 to 1"],
        ),
    ],
)
def test_domains_come_from_the_supports(model_of, spec, domains):
    def described(symbol):
        fields = {"[{}]": symbol.length, " from {}": symbol.min, " to {}": symbol.max}
        rest = "".join(form.format(plain(tree)) for form, tree in fields.items() if tree)
        return "whole " * symbol.integer + symbol.name + rest

    assert list(map(described, default_symbols(model_of(*spec)[0], Method.MLE))) == domains


def test_a_statement_says_which_convention_it_uses(model_of):
    model, _ = model_of({"x": [1]}, {"r": {}}, "x_i ~ poisson(r)", prior="r ~ gamma(2, scale=3)")
    assert r"\text{shape} = 2, \text{scale} = 3" in statement(model, Method.MAP)
    assert "prior" not in statement(model, Method.MLE)
