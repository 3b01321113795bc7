"""Reading specs, printing, rounding, and the three back ends."""

import json

import pytest
from flint import arb, fmpq

from grader.notation.budget import OverBudgetError, operation_budget
from grader.notation.edit import free_indices, free_names, substitute
from grader.notation.evaluate.balls import Balls
from grader.notation.evaluate.exact import evaluate, tree_of
from grader.notation.evaluate.symbolic import from_sympy, to_sympy
from grader.notation.evaluate.walk import compile_tree
from grader.notation.figures import show_exact, show_number, to_float
from grader.notation.functions import FUNCTIONS
from grader.notation.parse.reader import read_draw, read_formula
from grader.notation.print.latex import latex
from grader.notation.print.text import plain, unicode_text
from grader.notation.problems import NotationError, NoValueError
from grader.notation.storage import tree_from_json, tree_to_json

VALUES = {"x": (1, 2, 6), "N": 3, "p": fmpq(1, 4), "t": {"a": 1, "2": 3}, "count": 5}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-2^2 + 2^3^2", 508),
        ("010 + 2e-05", fmpq(500001, 50000)),
        ("x_i - mean(x)", (-2, -1, 3)),
        ("x/sum(x)", (fmpq(1, 9), fmpq(2, 9), fmpq(2, 3))),
        ("sum(x_i*sum(x_j*x_i))", 369),
        ("sum(k^2, k=1..N)", 14),
        ("sum(x_i > 1)", 2),
        ("median(x) + max(x) + len(x) + x[2]", 13),
        ('t["a"] + t[2]', 4),
        ("t/sum(t)", {"a": fmpq(1, 4), "2": fmpq(3, 4)}),
        ("twice(count, plus=N) + count", 18),
        ("0 < p <= 1 and not N = 2", True),
        ("0 < N < 2", False),
        ("if(N = 3, 1, 1/0)", 1),
        ('[1,500, "“a”"]', (1, 500, "“a”")),
        ("sqrt(p) + 8^(1/3) + log2(8) + 0^0", fmpq(13, 2)),
        ("round(-0.125, 2)", fmpq(-13, 100)),
        ("exp(-ln(0))", arb("inf")),
    ],
)
def test_exact_values(text, value):
    tree = read_formula(text, VALUES, ["twice"])
    assert evaluate(tree, VALUES, {"twice": lambda x, plus: 2 * x + plus}) == value
    assert tree_from_json(json.loads(json.dumps(tree_to_json(tree)))) == tree
    assert read_formula(plain(tree), VALUES, ["twice"]) == tree


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("1/(N - 3)", "division_by_zero"),
        ("sqrt(-p)", "no_real_value"),
        ("x[4]", "no_real_value"),
        ('t["b"]', "wrong_type"),
        ('"a" + 1', "wrong_type"),
        ("x + [1, 2]", "wrong_type"),
        ("sum(N)", "wrong_type"),
        ("9^9^9^9", "too_large"),
        ("sum(sum(i*j, j=1..10^5), i=1..10^5)", "too_large"),
    ],
)
def test_no_value(text, reason):
    with pytest.raises(NoValueError) as error:
        evaluate(read_formula(text, VALUES), VALUES)
    assert error.value.reason == reason


def test_centring_a_vector_takes_linear_work_from_a_shared_total():
    tree, values = read_formula("sum((x_i - mean(x))^2)"), {"x": tuple(range(1000))}
    with operation_budget(15_000):
        assert evaluate(tree, values) == 83_333_250
        with pytest.raises(OverBudgetError):
            evaluate(tree, values)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2*cuont", "Column 3: 'cuont' is not declared. Did you mean 'count'?"),
        ("n", "Column 1: 'n' is not declared. Did you mean 'N'?"),
        ("ln(1, 2, 3)", "Column 1: 'ln' takes one argument, not 3."),
        ("1/2 N", "Column 5: This can mean 1/(2*N) or (1/2)*N. Type the one you mean."),
        ("x.__class__", "Column 2: '.' cannot be read here. Remove it."),
    ],
)
def test_faults_in_a_spec(text, message):
    with pytest.raises(NotationError) as error:
        read_formula(text, VALUES)
    assert str(error.value) == message


def test_only_the_first_word_of_a_draw_is_a_family():
    draw = read_draw("gamma(gamma(3), rate=p)", VALUES)
    assert (draw.function, [key for key, _ in draw.keywords]) == ("gamma", ["rate"])
    assert evaluate(draw.arguments[0]) == 2


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"{name}({', '.join(['2.5 + p', '2'][:n])})"
            for name, (n, _) in FUNCTIONS.items()
            if name != "len"
        ),
        "sum((x_i - mean(x))^2)/N - prod(x_i^p)*e^pi",
    ],
)
def test_the_back_ends_agree(text):
    tree, values = read_formula(text), {name: VALUES[name] for name in ("x", "N", "p")}
    exact = pytest.approx(to_float(evaluate(tree, values)), rel=1e-9)
    assert to_float(compile_tree(tree, Balls())(values)) == exact
    assert to_float(evaluate(from_sympy(to_sympy(tree)), values)) == exact


@pytest.mark.parametrize(
    ("text", "textbook"),
    [
        ("-theta + 1", "1 - theta"),
        ("sum(y_i*x_i)*sum(x_i^2)^(-1)", "sum(x_i*y_i)/sum(x_i^2)"),
        ("ln(theta)*D/2", "D*ln(theta)/2"),
    ],
)
def test_sympy_comes_back_as_a_textbook_writes_it(text, textbook):
    assert plain(from_sympy(to_sympy(read_formula(text)))) == textbook


@pytest.mark.parametrize(
    ("text", "as_latex", "as_unicode"),
    [
        ("-N/2*ln(sigma^2)", r"-\frac{N}{2} \ln(\sigma^{2})", "−N/2·ln(σ²)"),
        ("sum(x_i)*mu_0", r"\left(\sum_{i} x_{i}\right) \mu_{0}", "(Σxᵢ)·μ₀"),
        ("2*(1/3)", r"2 \cdot \frac{1}{3}", "2·(1/3)"),
        ("(a/b)^2 - (c - d)", r"\left(\frac{a}{b}\right)^{2} - (c - d)", "(a/b)² − (c − d)"),
        ('"50% $_"', r"\text{50\% \$\_}", "50% $_"),
    ],
)
def test_printing(text, as_latex, as_unicode):
    tree = read_formula(text)
    assert (latex(tree), unicode_text(tree)) == (as_latex, as_unicode)


def test_substitution_respects_indices():
    tree = read_formula("p_i/sum(p_j*a)")
    changed = substitute(tree, {"p": read_formula("c_i + 1"), "a": read_formula("2")})
    assert plain(changed) == "(c_i + 1)/sum((c_j + 1)*2)"
    assert (free_names(changed), free_indices(changed)) == ({"c"}, ("i",))


@pytest.mark.parametrize(
    ("value", "three_figures", "exact"),
    [
        (fmpq(107, 400), "0.268", "0.2675"),
        (fmpq(-1, 3), "-0.333", "-0.333333"),
        (fmpq(1, 2), "0.500", "0.5"),
        (fmpq(1, 2) ** 80, "8.27e-25", "8.27181e-25"),
        (999.9, "1000", "999.9"),
        (12345678, "1.23e7", "12345678"),
        (arb(-5000).exp(), "3.37e-2172", "3.36969e-2172"),
        (-arb("inf"), "-inf", "-inf"),
        (0, "0", "0"),
        (fmpq(1, 1024), "0.000977", "0.0009765625"),
        (2.88974990070284, "2.89", "2.88975"),
    ],
)
def test_showing_numbers(value, three_figures, exact):
    assert (show_number(value), show_exact(value)) == (three_figures, exact)


def test_a_ball_becomes_a_tree_of_many_figures():
    root = evaluate(read_formula("-sqrt(2)"))
    assert plain(tree_of(root)) == "-1.414213562373095048801688724209698078570"


@pytest.mark.parametrize("word", ["not ", "-", "ln "])
def test_a_long_chain_of_prefixes_is_refused(word):
    with pytest.raises(NotationError, match="nested too deeply"):
        read_formula(word * 5000 + "1")


@pytest.mark.parametrize(
    ("text", "value"),
    [("not 1 < 2 or 2 < 3 and not 3 < 2", True), ("1 < 3 < 2", False), ("not not 1 = 1", True)],
)
def test_logic_binds_more_loosely_than_comparisons(text, value):
    assert evaluate(read_formula(text)) is value


def test_a_long_decimal_in_a_formula_is_printed_whole():
    assert plain(tree_of(fmpq(123456789012345, 10**14))) == "1.23456789012345"
