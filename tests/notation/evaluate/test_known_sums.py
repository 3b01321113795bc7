from flint import fmpq

from grader.notation.evaluate.exact import evaluate
from grader.notation.evaluate.shared import KNOWN_SUMS
from grader.notation.parse.reader import read_formula


def value(text, known, **values):
    return evaluate(read_formula(text, tuple(values)), {**values, KNOWN_SUMS: known})


def test_formulas_on_the_same_data_share_a_sum():
    known, x = {}, (1, 2, 4)
    assert value("sum(x_i^2)/3", known, x=x) == 7
    assert value("1 + sum(x_i^2)", known, x=x) == 22
    assert len(known) == 2  # the squares, and their sum


def test_a_sum_is_taken_afresh_when_anything_in_it_differs():
    known, x = {}, (1, 2, 4)
    for mean in (0, 1, fmpq(1, 2), fmpq(3, 2)):
        assert value("sum(x_i - m)", known, x=x, m=mean) == 7 - 3 * mean
    assert value("sum(x_i - m)", known, x=(5, 6), m=0) == 11
    assert value("max(x_i - m)", known, x=x, m=0) == 4


def test_an_inner_sum_follows_the_outer_index():
    assert value("sum(max(x_j*x_i))", {}, x=(1, -2, 4)) == 4 + 4 + 16
    assert value("sum(sum(x_j*x_i, j, 1, i), i, 1, 3)", {}, x=(1, 2, 4)) == 1 + 6 + 28


def test_a_sum_with_a_function_of_the_callers_is_not_shared():
    tree, values = read_formula("sum(f(x_i)^2)", ("x",), ("f",)), {"x": (1, 2), KNOWN_SUMS: {}}
    assert [evaluate(tree, values, {"f": f}) for f in (abs, lambda x: 2 * x)] == [5, 20]
