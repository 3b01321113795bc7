"""A sum by columns is the same as its terms written out, whether it has a value or not."""

import random

import pytest
from flint import arb, fmpq

from grader.notation.evaluate.arithmetic import EXACT_BITS, exact_bits
from grader.notation.evaluate.exact import evaluate
from grader.notation.evaluate.shared import KNOWN_SUMS
from grader.notation.parse.reader import read_formula
from grader.notation.problems import NoValueError

FORMS = ("({} + {})", "({} - {})", "({}*{})", "({}/{})", "(-{})", "({})^2", "abs({})", "ln({})")
FORMS += ("exp({}/50)", "sqrt({})", "({} > {})", "max({}, {})", "if({} > 0, {}, 1)")
DATA = {
    "x": (3, fmpq(-1, 2), 0, 7),
    "y": (fmpq(5, 4), 2, arb("2.5"), 1),
    "w": (1, arb.pos_inf(), 2, 3),
    "m": fmpq(1, 3),
}


def body(chance, depth):
    if not depth:
        return chance.choice(["x_i", "x_i", "y_i", "y_i", "y_i", "w_i", "m", "2"])
    return chance.choice(FORMS).format(*(body(chance, chance.randrange(depth)) for _ in "ab"))


def outcome(text, known):
    try:
        return evaluate(read_formula(text, tuple(DATA)), {**DATA, KNOWN_SUMS: known})
    except NoValueError:
        return None


def test_random_bodies():
    chance, known, valued = random.Random(0), {}, 0
    for _ in range(400):
        term = f"x_i + {body(chance, 4)}"
        found = outcome(f"sum({term})", known)
        expected = outcome(" + ".join(f"({term})".replace("_i", f"_{k}") for k in range(1, 5)), {})
        assert type(found) is type(expected), term
        assert found == expected or found.overlaps(expected), term
        valued += found is not None
    assert 200 < valued < 400


@pytest.mark.parametrize("x", [("a", "b"), ((1, 2), "b")])
def test_labels_are_not_added(x):
    with pytest.raises(NoValueError, match="needs a number"):
        evaluate(read_formula("sum(x_i + x_i)", ("x",)), {"x": x})


def test_fractions_do_not_grow_without_limit():
    squares = evaluate(read_formula("x_i*x_i", ("x",)), {"x": (3**5000, 2)})
    assert max(map(exact_bits, squares)) <= EXACT_BITS
