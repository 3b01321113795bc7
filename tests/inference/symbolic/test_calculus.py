"""Tidying keeps a formula's value, and a derivative is the limit of differences."""

from flint import arb, fmpq
from hypothesis import assume, given
from hypothesis import strategies as st

from grader.inference.symbolic.algebra import tidy
from grader.inference.symbolic.calculus import differentiate
from grader.inference.symbolic.facts import Facts
from grader.inference.symbolic.logarithm import logarithm
from grader.notation.edit import call
from grader.notation.evaluate.exact import evaluate
from grader.notation.figures import rational
from grader.notation.parse.reader import read_formula
from grader.notation.problems import NoValueError
from grader.notation.tree import Name

LEAVES = ["t", "t", "a", "2", "0.3", "1/3", "(t^2 + 1)^a", "sum(x_i*t + a)", "prod(x_i + t)"]
FORMULAS = st.recursive(
    st.sampled_from(LEAVES).map(read_formula),
    lambda inner: st.one_of(
        st.builds(call, st.sampled_from(["+", "-", "*", "/", "min"]), inner, inner),
        st.builds(call, st.sampled_from(["neg", "abs", "sqrt", "ln", "erf"]), inner),
        st.builds(
            call,
            st.just("^"),
            inner,
            st.sampled_from(["2", "3", "-1", "-2", "0.5"]).map(read_formula),
        ),
    ),
    max_leaves=6,
)
POINTS = st.sampled_from([fmpq(-13, 7), fmpq(5, 11), fmpq(23, 9)])


def value(tree, t):
    try:
        found = evaluate(tree, {"t": t, "a": fmpq(-7, 5), "x": (1, fmpq(5, 2))})
    except NoValueError:
        found = arb("nan")
    return rational(found) if arb(found).is_finite() else None


def assert_close(found, expected):
    assert abs(found - expected) <= (1 + abs(expected)) / 10**15


@given(FORMULAS, POINTS)
def test_tidying_keeps_the_value(tree, t):
    assume((expected := value(tree, t)) is not None)
    assert_close(value(tidy(tree), t), expected)


@given(FORMULAS, POINTS)
def test_the_logarithm_holds_whatever_the_signs(tree, t):
    assume((expected := value(call("ln", tree), t)) is not None)
    assume("prod" not in repr(tree))  # each factor of a product over data is taken to be a density
    assert_close(value(logarithm(tidy(tree), Facts({}, {})), t), expected)


@given(FORMULAS, POINTS)
def test_the_derivative_is_the_slope(tree, t):
    step = fmpq(1, 10**20)
    left, right = value(tree, t - step), value(tree, t + step)
    slope = value(differentiate(tidy(tree), Name("t")), t)
    assume(None not in (left, right, slope))
    assert_close(slope, (right - left) / (2 * step))
