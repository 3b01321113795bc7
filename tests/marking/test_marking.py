"""Reasons, messages, limits and the faults of a question."""

import json
import subprocess
import sys

import pytest
from flint import ctx

from grader import ExerciseError, compare
from grader.marking.answers import read_answer
from grader.marking.marker import mark
from grader.marking.question import Question
from grader.marking.shape import Shape, shape_from_json, shape_to_json
from grader.marking.symbols import read_symbols
from grader.notation.evaluate import arithmetic
from grader.notation.parse.reader import read_formula
from grader.notation.problems import NotationError

COIN = {
    "N": {"min": 2, "max": 50, "integer": True},
    "D": {"min": 1, "max": "N-1", "integer": True},
    "theta": {"min": 0, "max": 1},
}
DATA = {"N": {"min": 2, "max": 8, "integer": True}, "x": {"min": 1, "max": 3, "length": "N"}}


@pytest.mark.parametrize(
    ("reference", "typed", "reason"),
    [
        ("1/3", "33.3%", "equal"),
        ("1/3", "0.33", "too_few_figures"),
        ("1/3", "0.34", "different"),
        ("0.35", "35%", "equal"),
        ("0.35", "35", "percentage"),
        ("0.1^3*0.7^2", "4.9*10^(-4)", "equal"),
        ("0.1^3*0.7^2", "4.9e-4", "equal"),
        ("0.1^3*0.7^2", "0.00049", "equal"),
        ("0.5^80", "0", "different"),
        ("0.5^80", "8.272e-25", "equal"),
        ("0", "ln(6) - ln(2) - ln(3)", "equal"),
        ("0", "ln(6) - ln(2) - ln(3) + exp(-300)", "different"),
        ("sqrt(2)", "1.005*sqrt(2)", "equal"),
        ("1000", "1,000", "ambiguous"),
        ("1/3", "1/0", "no_real_value"),
        ("1/3", " ", "empty"),
        (["1/3", "2/3"], "[0.33, 0.667]", "too_few_figures"),
        (["1/3", "2/3"], "[0.33, 0.5]", "different"),
        (["1/3", "2/3"], "[1/3]", "wrong_length"),
        ({"a": "1", "b": "0"}, "a: 1", "wrong_labels"),
    ],
)
def test_numbers(reference, typed, reason):
    assert compare(reference, typed).reason == reason


@pytest.mark.parametrize(
    ("reference", "typed", "symbols", "reason"),
    [
        ("sigma/sqrt(n)", "sqrt(sigma^2/n)", {"sigma": {"min": 0}, "n": {"min": 0}}, "equal"),
        ("sigma/sqrt(n)", "sqrt(sigma^2/n)", {"sigma": {}, "n": {"min": 0}}, "different"),
        *(
            ("(k+1)/(n+2)", typed, {"n": {"min": 3000, "max": 9000}, "k": {"min": 0}}, "different")
            for typed in ("(k+1)/(n+1)", "1.00*(k+1)/(n+1)")
        ),
        ("x", "exp(ln(x))", {"x": {"min": -1, "max": 30}}, "partly_undefined"),
        ("x", "x + exp(-10^6)", {"x": {"min": 1, "max": 2}}, "uncertain"),
        ("D/N", "k/N", COIN, "undeclared_name"),
        ("S/N", "mean(x)", {**DATA, "S": {"definition": "sum(x_i)"}}, "equal"),
        ("sum(x_i)", "7", {"x": {"length": 3, "definition": "[1, 2, 4]"}}, "equal"),
    ],
)
def test_expressions(reference, typed, symbols, reason):
    assert compare(reference, typed, symbols=symbols).reason == reason


@pytest.mark.parametrize(
    ("reference", "typed", "symbols", "reason"),
    [
        ("h - 2/3", "h = 0.667", {"h": {"min": 0, "max": 1}}, "different_solutions"),
        ("h - 2/3", "h - 2/3", {"h": {"min": 0, "max": 1}}, "not_an_equation"),
        ("h - 2", "(h - 2)(2h - 1) = 0", {"h": {"min": 0, "max": 9, "integer": True}}, "equal"),
        ("h - 2", "(h - 2)(h - 9) = 0", {"h": {"max": 9, "integer": True}}, "different_solutions"),
        ("x_i/h_i - 1", "h_j = x_j", {**DATA, "h": {"min": 0, "length": "N"}}, "equal"),
        ("x_i/h_i - 1", "h_i = 2", {**DATA, "h": {"min": 0, "length": "N"}}, "different_solutions"),
    ],
)
def test_equations(reference, typed, symbols, reason):
    assert compare(reference, typed, kind="equation", symbols=symbols, wrt=["h"]).reason == reason


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("D/2N", "Column 4: This can mean D/(2*N) or (D/2)*N. Type the one you mean."),
        ("ln 2N", "Column 5: This can mean ln(2*N) or ln(2)*N. Type the one you mean."),
        ("e^2N", "Column 4: This can mean e^(2*N) or e^2*N. Type the one you mean."),
        ("p = thetta", "Column 5: 'thetta' is not a name in this question. Did you mean 'theta'?"),
        ("θ² + k", "Column 6: 'k' is not a name in this question. You may use N, D, theta."),
        ("$(D/N$", "Column 2: This '(' is not closed. Add ')'."),
        ("D/N +", "Column 5: Something is missing after '+'. Add it."),
        (
            r"\fract{D}{N}",
            r"Column 1: The command '\fract' cannot be read here. Did you mean '\frac'?",
        ),
        ("N/D = D/N", "Correct. 'N/D' is not equal to the last part, which is what counts."),
        ("theta = 1 - (N-D)/N = D/N", "Correct."),
    ],
)
def test_messages(typed, message):
    assert compare("D/N", typed, symbols=COIN).message == message


def test_a_counter_example_is_small_true_and_kept_out_of_the_message():
    result = compare("D/N", "D/(N+2)", symbols=COIN)
    assert result.counter_example == "At D = 5, N = 10, your answer is 0.4167, not 0.5."
    assert result.message == "This is not the right answer."


def test_a_counter_example_up_to_a_constant_shows_a_change():
    result = compare("D*theta", "theta", symbols=COIN, up_to="constant", wrt=["theta"])
    assert result.counter_example == (
        "At D = 5, as theta goes from 0.5 to 0.8, "
        "your answer changes by 0.3, but should change by 1.5."
    )


@pytest.mark.parametrize(
    "typed",
    [
        "9^9^9^9",
        "100000000!",
        "1e-9999999",
        "(" * 101 + "N" + ")" * 101,
        "(" * 10_000,
        "N" * 1_000_000,
        "N^" * 1500 + "N",
        "-" * 3000 + "N",
        "Σ" * 300 + "x_i",
        "sum(sum(sum(i*j*k, i=1..999), j=1..999), k=1..999)",
    ],
    ids=lambda typed: typed[:12],
)
def test_past_a_limit(typed):
    assert compare("N", typed, symbols=DATA).reason == "too_large"


@pytest.mark.parametrize(
    "typed",
    [
        "(" * 100 + "N" + ")" * 100,
        "N" + "-N+N" * 999,
        "N" + "/N*N" * 999,
        "-(0-1*" * 99 + "N" + ")" * 99,
    ],
    ids=lambda typed: typed[:12],
)
def test_just_within_the_limits(typed):
    result = compare("N", typed, symbols=DATA)
    assert result.reason == "equal"
    assert result.read_as.count("N") == result.latex.count("N") == typed.count("N")


@pytest.mark.parametrize(
    ("typed", "taken"),
    [
        ("D ln(theta) + (N-D) ln(1-theta)", True),
        ("D ln(theta/(1-theta)) + N ln(1-theta) + ln(C(N,D) 2^N)", True),
        ("D/2 ln(2 pi theta^2) + ln(theta(1-theta))", True),
        ("ln(theta^D (1-theta)^(N-D))", False),
        ("ln(theta^D) + ln((1-theta)^(N-D))", False),
        ("ln(theta^2 (1-theta)) + 3", False),
        ("ln(theta^2 - theta^3)", False),
    ],
)
def test_the_logarithm_must_be_taken(typed, taken):
    shape = Shape("expression", read_symbols(COIN), ("theta",), "constant", expanded_log=True)
    assert (mark(Question(shape, read_formula("theta")), typed).reason != "log_not_taken") == taken


@pytest.mark.parametrize(("typed", "reason"), [("a, b", "wrong_length"), ("z", "wrong_labels")])
def test_an_unreadable_choice(typed, reason):
    with pytest.raises(NotationError) as error:
        read_answer(typed, Shape("choice", labels=("a", "b")))
    assert error.value.reason == reason


@pytest.mark.parametrize(
    ("shape", "reference", "text"),
    [
        (Shape("number"), "0.5^80", "8.27181e-25"),
        (Shape("number"), "-2/6", "-1/3"),
        (Shape("vector", length=2), "[ln(2), -inf]", "[0.693147, -inf]"),
        (Shape("table", labels=("a, b", "7")), '{"a, b": 1, "7": 0}', '"a, b": 1, 7: 0'),
        (Shape("set"), '["<s>", ",", "inf", "2", "e"]', '{<s>, ",", "inf", "2", e}'),
        (Shape("equation", read_symbols(COIN), ("theta",)), "N*theta - D", "N*theta - D = 0"),
    ],
)
def test_a_key_is_correct_as_written(shape, reference, text):
    question = Question(shape, read_formula(reference))
    assert question.key_text == text
    assert mark(question, text).reason == "equal"


@pytest.mark.parametrize(
    ("typed", "letters"),
    [("Cod", "b"), ("sea bass, cod", "b, c"), ("a", "a"), ("cod, a", "a, b"), ("no, never.", "e")],
)
def test_a_choice_may_be_typed_as_its_text(typed, letters):
    texts = ("salmon", "cod", "sea bass", "a", "No, never.")
    shape = Shape("choice", labels=tuple("abcde"), several=True, option_texts=texts)
    assert read_answer(typed, shape).plain == letters


@pytest.mark.parametrize(
    ("typed", "read_as"),
    [
        ("dL/dθ = D/θ - N = 0", "D/theta - N"),
        ("D/θ - n/d = 0", "D/theta - N/D"),
        ("dL/dθ = 0", "0"),
        (r"\frac{\partial L}{\partial \theta} = 0", "0"),
        ("L'(theta) = 0", "0"),
    ],
)
def test_a_derivative_may_be_set_to_zero(typed, read_as):
    shape = Shape("expression", read_symbols(COIN), may_end_in_zero=True)
    assert read_answer(typed, shape).plain == read_as


def test_a_shape_survives_json():
    shape = Shape("expression", read_symbols(DATA), ("x",), "factor", expanded_log=True)
    assert shape_from_json(json.loads(json.dumps(shape_to_json(shape)))) == shape


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"reference": "1/0"}, "has no value"),
        ({"reference": "1 +"}, "cannot be read"),
        ({"reference": "ln(x)", "symbols": {"x": {"max": 0}}}, "no real value"),
        ({"reference": "x", "symbols": {"x": {"min": 2, "max": 1}}}, "No values fit"),
        ({"reference": "x", "symbols": {"x": {"min": "y"}, "y": {"max": "x"}}}, "on each other"),
        ({"reference": "x", "symbols": {"x": {"mni": 0}}}, "Did you mean 'min'"),
        ({"reference": "x < 1"}, "cannot be part of a formula"),
        ({"reference": "x_i", "symbols": {"x": {}}}, "used as a vector"),
        ({"reference": "2*x", "symbols": {"x": {"length": 2}}}, "used as a number"),
        ({"reference": "x", "symbols": {"x": {"definition": "[1, 2]"}}}, "its definition"),
        ({"reference": []}, "is empty"),
        ({"reference": "x", "up_to": "factor"}, "needs 'wrt'"),
        ({"reference": "1", "kind": "vectr"}, "Did you mean 'vector'"),
        ({"reference": "1", "tolerance": {"relative": -1}}, "not a tolerance"),
    ],
)
def test_a_broken_question_gets_no_verdict(arguments, cause):
    with pytest.raises(ExerciseError, match=cause):
        compare(answer="1", **arguments)


@pytest.mark.parametrize(
    ("arguments", "verdict"),
    [
        (["-1/2", "-0.5"], "correct"),
        (["[1/2, max(1, 2)]", "[0.5, 2]"], "correct"),
        (["{a, b}", "{b}"], "incorrect"),
        (["a: 1, b: 2", "b: 2, a: 1"], "correct"),
        (["1", "1.04", "--tolerance", "5%"], "correct"),
        (["x", "sqrt(x^2)", "--symbols", '{"x": {"min": 0}}'], "correct"),
        (["ln(x)", "ln(2x)", "--up-to", "constant", "--wrt", "x"], "correct"),
        (["2*x - 1", "x = 1/2", "--kind", "equation", "--wrt", "x"], "correct"),
    ],
)
def test_command(grader, arguments, verdict):
    assert json.loads(grader("compare", "--json", *arguments).output)["verdict"] == verdict


def test_a_faulty_case_costs_no_other_in_a_batch(grader):
    good = '{"id": "a", "kind": "number", "reference": "1/2", "answer": "½", "expect": "invalid"}'
    result = grader("compare", "--batch", stdin=f'{good}\n\n{{"id": "b"}}\n[\n{good}\n', status=1)
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(line["id"], line["verdict"]) for line in lines] == [
        ("a", "correct"),
        ("b", None),
        (None, None),
        ("a", "correct"),
    ]
    assert ":3: A case needs a 'reference'" in result.stderr


def test_fresh_processes_agree_and_stay_light():
    script = """if True:
        import sys
        from grader import compare
        print(compare("x*y + z", "x*y + min(z, 900)").counter_example)
        print({"sympy", "numpy", "scipy", "jsonschema"} & set(sys.modules))"""
    command = [sys.executable, "-c", script]
    (output,) = {subprocess.check_output(command, text=True) for _ in range(5)}
    assert output.startswith("At ")
    assert output.endswith("set()\n")


@pytest.mark.parametrize("typed", ["p^N C_i", "p^{N}C_i", "p^NC_i"])
def test_a_power_before_a_vector_named_c_is_no_binomial_coefficient(typed):
    symbols = {"N": {"min": 2, "max": 5, "integer": True}, "C": {"length": "N"}, "p": {"min": 0}}
    result = compare("C_i*p^N", typed, symbols=symbols)
    assert result.reason == ("ambiguous" if typed == "p^NC_i" else "equal")


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("p = 1 - 0.05^(1/800)", "correct"),
        ("800 ln(1-p) = ln(0.05)", "correct"),
        ("(1-p)^801 = 0.05", "incorrect"),
    ],
)
def test_an_equation_with_a_high_power_is_solved(answer, verdict):
    question = {"kind": "equation", "symbols": {"p": {"min": 0, "max": 1}}, "wrt": "p"}
    assert compare("(1-p)^800 = 0.05", answer, **question).verdict == verdict


@pytest.mark.parametrize("order", ["yax", "xay", "axy"])
@pytest.mark.parametrize(("side", "verdict"), [("", "incorrect"), ("-", "correct")])
def test_an_odd_power_keeps_its_sign_in_an_equation(order, side, verdict):
    question = {"kind": "equation", "symbols": {name: {} for name in order}, "wrt": "x"}
    assert compare("y = (x-a)^5999", f"y = {side}(a-x)^5999", **question).verdict == verdict


def test_special_functions_count_against_an_equations_allowance(monkeypatch):
    # erf(999) is 1 to a million figures, so the equation is solved at the highest precision.
    precisions, trigamma = [], arithmetic.OPERATIONS["trigamma"]
    monkeypatch.setitem(
        arithmetic.OPERATIONS, "trigamma", lambda x: precisions.append(ctx.prec) or trigamma(x)
    )
    symbols = {"s": {"min": 0}, "t": {"min": 0}}
    answer = "s*erf(999) = trigamma(s)"
    result = compare("1/t - s", answer, kind="equation", symbols=symbols, wrt=["t"])
    assert result.verdict == "incorrect"
    assert precisions
    assert sum(bits > 10_000 for bits in precisions) <= 1


BY_POLE = "1/(exp(t) - a) = 1000000"  # Its root is closer to its pole than a step of the grid.


@pytest.mark.parametrize(
    ("reference", "answer", "verdict"),
    [
        ("exp(t) = a + 1/1000000", BY_POLE, "correct"),
        ("exp(t) = a + 1/1000001", BY_POLE, "incorrect"),
        (BY_POLE, "t = ln(a + 1/1000000)", "correct"),
        (BY_POLE, "t = ln(a + 1/1000001)", "incorrect"),
        ("exp(t) = a", "1/(exp(t) - a) = 0", "incorrect"),
    ],
)
def test_a_root_that_the_search_misses_is_tried_at_its_value(reference, answer, verdict):
    symbols = {"a": {"min": 2, "max": 9}, "t": {"min": 0}}
    assert compare(reference, answer, kind="equation", symbols=symbols, wrt="t").verdict == verdict


def test_an_equation_may_be_divided_by_a_sum_that_holds_the_unknown():
    counts = {"min": 0, "integer": True, "length": "N"}
    symbols = {
        "N": {"min": 2, "integer": True},
        "x": {"length": "N"},
        "y": counts,
        "a": {},
        "b": {},
    }
    question = {"kind": "equation", "symbols": symbols, "wrt": "b"}
    answer = "sum(x_i y_i)/sum(x_i exp(b x_i)) = exp(a)"
    assert compare("sum(x_i*(y_i - exp(a + b*x_i)))", answer, **question).verdict == "correct"


def test_roots_that_all_but_coincide_are_not_waited_for():
    question = {"kind": "equation", "symbols": {"a": {"min": 2, "max": 9}, "t": {}}, "wrt": "t"}
    assert compare("t^2 = a", "(t^2 - a)^2 + 1e-2000 = 0", **question).verdict == "incorrect"


@pytest.mark.parametrize(
    ("term", "reason"),
    [
        ("x_i ln(t) - sum(ln(k), k=1..x_i)", "equal"),
        ("x_i ln(t) - sum(ln(k), k=2..x_i)", "equal"),
        ("sum(ln(t) - ln(k), k=1..x_i)", "equal"),
        ("sum(ln(t) - ln(k), k=2..x_i)", "different"),
        ("x_i ln(t) - sum(t, k=60..x_i)", "different"),
        ("x_i ln(t) - sum(t, k=3000..x_i)", "different"),
    ],
)
def test_a_sum_may_be_as_long_as_a_count(term, reason):
    counts = {"min": 0, "integer": True, "length": "N"}
    symbols = {"N": {"min": 1, "integer": True}, "x": counts, "t": {"min": 0}}
    question = {"symbols": symbols, "up_to": "constant", "wrt": "t"}
    assert compare("sum(x_i) ln(t) - N t", f"sum({term} - t)", **question).reason == reason


def test_a_ratio_of_gammas_may_be_written_as_a_sum():
    counts = {"min": 0, "integer": True, "length": "N"}
    symbols = {"N": {"min": 1, "integer": True}, "x": counts, "r": {"min": 0}}
    key, answer = "sum(digamma(x_i + r) - digamma(r))", "sum(sum(1/(r + k), k=0..x_i - 1))"
    assert compare(key, answer, symbols=symbols).reason == "equal"
