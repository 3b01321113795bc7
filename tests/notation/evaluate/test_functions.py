"""Distribution functions, statistics and matrices, against SciPy and NumPy, in each back end."""

import math

import mpmath
import numpy as np
import pytest
from flint import arb, fmpq
from scipy import special, stats

from grader.inference.symbolic.calculus import differentiate
from grader.inference.tape import BALLS, FLOATS, Tape
from grader.notation.defined.distributions import R_FAMILIES
from grader.notation.defined.matrices import written_out
from grader.notation.evaluate.balls import Balls
from grader.notation.evaluate.exact import evaluate
from grader.notation.evaluate.symbolic import from_sympy, to_sympy
from grader.notation.evaluate.walk import compile_tree
from grader.notation.figures import to_float
from grader.notation.functions import TRIGONOMETRIC
from grader.notation.parse.reader import read_formula
from grader.notation.precision import precision
from grader.notation.print.latex import latex
from grader.notation.print.text import plain
from grader.notation.problems import NotationError, NoValueError
from grader.notation.tree import Name

SCIPY = {
    "norm": {"3, 2": stats.norm(3, 2)},
    "t": {f"{df}": stats.t(df) for df in (1, 2.5, 9, 250, 100000)},
    "chisq": {f"{df}": stats.chi2(df) for df in (1, 7, 3000)},
    "f": {"3, 12": stats.f(3, 12), "40, 900": stats.f(40, 900)},
    "gamma": {"2.5, 3": stats.gamma(2.5, scale=1 / 3), "0.2, scale=4": stats.gamma(0.2, scale=4)},
    "invgamma": {"3, 2": stats.invgamma(3, scale=2)},
    "beta": {"2, 5.5": stats.beta(2, 5.5), "700, 40": stats.beta(700, 40)},
    "exp": {"rate=2": stats.expon(scale=0.5)},
    "unif": {"-1, 3": stats.uniform(-1, 4)},
    "lnorm": {"sdlog=0.5, 1": stats.lognorm(0.5, scale=math.e)},
    "weibull": {"1.5, 2": stats.weibull_min(1.5, scale=2)},
    "cauchy": {"1, 2": stats.cauchy(1, 2)},
    "logis": {"1, 2": stats.logistic(1, 2)},
    "laplace": {"1, 2": stats.laplace(1, 2)},
    "pareto": {"2, 3": stats.pareto(3, scale=2)},
    "bern": {"0.35": stats.bernoulli(0.35)},
    "binom": {"20, 0.3": stats.binom(20, 0.3), "5000, 0.93": stats.binom(5000, 0.93)},
    "pois": {"3.5": stats.poisson(3.5), "800": stats.poisson(800)},
    "geom": {"0.2": stats.geom(0.2, loc=-1)},
    "nbinom": {"2.5, 0.4": stats.nbinom(2.5, 0.4), "3, mu=9": stats.nbinom(3, 0.25)},
    "hyper": {"10, 7, 8": stats.hypergeom(17, 10, 8)},
}
DATA = {"x": (4, 1, fmpq(15, 2), 2, 9), "y": (3, 1, 4, 1, 5), "A": ((2, 1), (5, 3))}


def value(text, values=DATA):
    def floats(x):
        return [floats(entry) for entry in x] if isinstance(x, tuple) else to_float(x)

    return floats(evaluate(read_formula(text, values), values))


def close(x, rel=1e-8):
    return pytest.approx(x, rel=rel, abs=0)


@pytest.mark.parametrize("name", [law.name for law in R_FAMILIES])
def test_each_family_agrees_with_scipy(name):
    for arguments, law in SCIPY[name].items():
        density = getattr(law, "pmf", None) or law.pdf
        for p in (1e-6, 0.025, 0.3, 0.9):
            x = float(f"{law.ppf(p):.12g}")
            assert value(f"q{name}({p}, {arguments})") == close(law.ppf(p))
            assert value(f"q{name}({p}, {arguments}, lower.tail=F)") == close(law.isf(p))
            assert value(f"d{name}({x}, {arguments})") == close(density(x))
            assert value(f"p{name}({x}, {arguments})") == close(law.cdf(x))
            assert value(f"p{name}({x}, {arguments}, lower.tail=FALSE)") == close(law.sf(x))
            with precision(192):
                on_balls = compile_tree(read_formula(f"q{name}({p}, {arguments})"), Balls())({})
            assert to_float(on_balls) == close(law.ppf(p))
        ends = [value(f"{f}{name}({x}, {arguments})") for f in "dp" for x in ("-inf", "inf")]
        assert ends == [0, 0, 0, 1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Phi(-37)", special.ndtr(-37)),
        ("pnorm(-1000, log.p=TRUE)", special.log_ndtr(-1000)),
        ("qnorm(1e-300)", special.ndtri(1e-300)),
        ("qnorm(1 - 1e-300)", -special.ndtri(1e-300)),
        ("qnorm(-5000, log=TRUE)", special.ndtri_exp(-5000)),
        ("pnorm(9, 0, 1, FALSE)", special.ndtr(-9)),
        ("pt(-30, 400)", stats.t.cdf(-30, 400)),
        ("pt(-6, 10^7)", stats.t.cdf(-6, 10**7)),
        ("qt(1e-100, df=30)", stats.t.ppf(1e-100, 30)),
        ("qt(0.975, inf)", special.ndtri(0.975)),
        ("qt(0.5, 4)", 0),
        ("pchisq(1200, 3, lower=FALSE)", stats.chi2.sf(1200, 3)),
        ("pchisq(2000, 500, lower=FALSE)", stats.chi2.sf(2000, 500)),
        (
            "pchisq(9000, 500, lower=FALSE, log=TRUE)",
            float(mpmath.log(mpmath.gammainc(250, 4500, regularized=True))),
        ),
        ("qchisq(1e-200, 4, lower.tail=FALSE)", stats.chi2.isf(1e-200, 4)),
        ("qgamma(0.01, 0.01)", stats.gamma.ppf(0.01, 0.01)),
        ("ppois(999000, 10^6)", stats.poisson.cdf(999000, 10**6)),
        ("pbinom(499000, 10^6, 0.5)", stats.binom.cdf(499000, 10**6, 0.5)),
        ("qbinom(0.5, 1, 0.5) + qbinom(11/16, 4, 0.5)", 2),
        ("dbinom(2.5, 5, 0.5) + dexp(-1) + dunif(2) + pbinom(-1, 5, 0.5) + ppois(3, 0) - 1", 0),
        ("dnorm(x=2, sd=3, log=TRUE)", stats.norm.logpdf(2, 0, 3)),
        ("sum(dpois(y, 2, log=TRUE))", stats.poisson.logpmf(DATA["y"], 2).sum()),
        (
            "dmultinom([1, 2, 1], prob=[1, 3, 1])",
            stats.multinomial.pmf([1, 2, 1], 4, [0.2, 0.6, 0.2]),
        ),
        ("ddirichlet([0.2, 0.8], [2, 3])", stats.beta.pdf(0.2, 2, 3)),
        (
            "dmvnorm([1, 2], [0, 1], [[2, 1], [1, 3]])",
            stats.multivariate_normal.pdf([1, 2], [0, 1], [[2, 1], [1, 3]]),
        ),
        ("logit(sigmoid(-40))", -40),
        ("4*arctan(1) + sec(0) + acot(0)", 1.5 * math.pi + 1),
        ("var(x)", np.var([4, 1, 7.5, 2, 9], ddof=1)),
        ("sd(x, ddof=0)", np.std([4, 1, 7.5, 2, 9])),
        (
            "sd(ln(y)) + sd(y_i^2)",
            np.std(np.log(DATA["y"]), ddof=1) + np.std(np.square(DATA["y"]), ddof=1),
        ),
        ("cov(y, x)", np.cov([4, 1, 7.5, 2, 9], DATA["y"])[0, 1]),
        ("cor(x, 2*y)", np.corrcoef([4, 1, 7.5, 2, 9], DATA["y"])[0, 1]),
        ("sort(x)[2]", 2),
        ("quantile(x, [0, 0.1, 0.6, 1])", np.quantile([4, 1, 7.5, 2, 9], [0, 0.1, 0.6, 1])),
        ("det(A*sqrt(2))", 2),
        ("matmul([1, 2], inverse(A))", [-7, 3]),
        ("matmul(transpose(A), A, [1, 0])", [29, 17]),
        ("matmul(x, y)", 90),
    ],
)
def test_values(text, expected):
    assert value(text) == close(expected)
    tree = read_formula(text, DATA)
    assert read_formula(plain(tree), DATA) == tree


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pt(2)", "needs its argument 'df'"),
        ("pt(2, 5, 1)", "too many arguments"),
        ("pt(2, 5, ncp=1)", "no argument 'ncp'"),
        ("var(x, y)", "too many arguments"),
        ("pgamma(2, 3, rate=1, scale=1)", "rate twice"),
        ("pnorm(2, lower.tail=3)", "TRUE or FALSE"),
        ("pnorm(2, 0, -1)", "needs sd > 0"),
        ("qt(1.5, 3)", "needs p <= 1"),
        ("asin(2)", "from -1 to 1"),
        ("pchisq(3, 10^30)", "at most 10,000,000"),
        ("sinh(10^100)", "too large"),
        ("inverse([[1, 2], [2, 4]])", "singular"),
        ("det([[1, 2], [3]])", "equally long"),
        ("matmul(A, x)", "2 columns by 5 rows"),
        ("quantile(x, 75)", "from 0 to 1"),
        ("sum(qbeta(k/10^5, 10^6, 10^6), k=1..9999)", "steps"),
    ],
)
def test_bad_calls_say_why(text, message):
    with pytest.raises((NotationError, NoValueError), match=message):
        value(text)


@pytest.mark.parametrize(
    "text",
    [
        *(f"{name}({'1 + ' * (name == 'acosh')}t)" for name in TRIGONOMETRIC),
        *(f"{name}(t)" for name in ("Phi", "lnPhi", "probit", "sigmoid", "logit", "cot", "asech")),
        *("pnorm(1, t, 2*t, lower.tail=FALSE)", "dgamma(2, 3, scale=t, log=TRUE)", "pt(t, 5)"),
        *("pchisq(t, 3)", "ppois(2, t)", "pbinom(2, 7, t)", "qt(t, 4)", "qgamma(t, 2)"),
    ],
)
def test_every_back_end_agrees_on_values_and_slopes(text):
    tree, at, step = read_formula(text), fmpq(3, 10), fmpq(1, 10**9)
    exact = to_float(evaluate(tree, {"t": at}))
    assert to_float(evaluate(from_sympy(to_sympy(tree)), {"t": at})) == close(exact)
    rise = evaluate(tree, {"t": at + step}) - evaluate(tree, {"t": at - step})
    tape = Tape([Name("t")])
    slots = [tape.record(tree), tape.record(differentiate(tree, Name("t")))]
    for arithmetic, point in ((FLOATS, np.float64(0.3)), (BALLS, arb(at))):
        found = [float(x) for x in tape.bind(evaluate, arithmetic)([point], slots)]
        assert found == close([exact, to_float(rise / (2 * step))], 1e-6)


@pytest.mark.parametrize(
    "text",
    ["inverse([[t, 1, 0], [2, 3, t], [0, 1, 4]])", "matmul(transpose([[t, 1], [2, 3]]), [1, t])/2"],
)
def test_a_matrix_of_formulas_is_written_out(text):
    tree = read_formula(text)
    assert evaluate(written_out(tree), {"t": 5}) == evaluate(tree, {"t": 5})


def test_declared_names_come_before_functions():
    assert value("sd(1 + dt) + var", {"sd": 2, "dt": 3, "var": 5}) == 13


def test_latex():
    assert latex(read_formula("Phi(z) + arcsin(z)")) == r"\Phi(z) + \arcsin(z)"
