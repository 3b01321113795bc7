"""Evaluating in exact numbers, in balls and in SymPy."""

import json

import pytest
from flint import arb, fmpq

from grader.notation.evaluate.balls import Balls
from grader.notation.evaluate.exact import evaluate, tree_of
from grader.notation.evaluate.symbolic import from_sympy, to_sympy
from grader.notation.evaluate.walk import compile_tree
from grader.notation.figures import (
    to_float,
)
from grader.notation.functions import FUNCTIONS, SHADOWABLE
from grader.notation.parse.reader import read_formula
from grader.notation.print.text import plain
from grader.notation.problems import NoValueError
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


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"{name}({', '.join(['2.5 + p', '2'][:n])})"
            for name, (n, _) in FUNCTIONS.items()
            if name != "len" and name not in SHADOWABLE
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


def test_a_ball_becomes_a_tree_of_many_figures():
    root = evaluate(read_formula("-sqrt(2)"))
    assert plain(tree_of(root)) == "-1.414213562373095048801688724209698078570"
