"""Each family's density, survival function and draws are those of scipy.stats."""

from collections import Counter

import numpy as np
import pytest
from flint import fmpq
from scipy import stats

from grader.errors import ExerciseError
from grader.exercise.data.streams import generator
from grader.inference.families.family import Family
from grader.inference.families.sampling import distinct_positions, sampler
from grader.inference.families.table import FAMILIES, bind
from grader.notation.evaluate.exact import evaluate
from grader.notation.figures import to_float
from grader.notation.parse.reader import read_draw, read_formula

LAWS = {
    "bernoulli(0.3)": stats.bernoulli(0.3),
    "binomial(p=0.3, n=8)": stats.binom(8, 0.3),
    "poisson(2.5)": stats.poisson(2.5),
    "geometric(0.3)": stats.geom(0.3),
    "integers(-1, 4)": stats.randint(-1, 5),
    "hypergeometric(20, 7, 5)": stats.hypergeom(20, 7, 5),
    "uniform(-1, 4)": stats.uniform(-1, 5),
    "normal(2, variance=9)": stats.norm(2, 3),
    "lognormal(1, 0.5)": stats.lognorm(0.5, scale=np.e),
    "laplace(2, 3)": stats.laplace(2, 3),
    "exponential(scale=3)": stats.expon(scale=3),
    "gamma(3, 2)": stats.gamma(3, scale=0.5),
    "weibull(3, 2)": stats.weibull_min(3, scale=2),
    "pareto(0.5, 5)": stats.pareto(5, scale=0.5),
    "beta(2, 1)": stats.beta(2, 1),
    "inverse_gamma(5, 2)": stats.invgamma(5, scale=2),
    "negative_binomial(2.5, 0.4)": stats.nbinom(2.5, 0.4),
    "student_t(5)": stats.t(5),
    "student_t(5, 2, scale=3)": stats.t(5, 2, 3),
    "chi_squared(3)": stats.chi2(3),
    "f(4, 9)": stats.f(4, 9),
    "cauchy(2, 3)": stats.cauchy(2, 3),
    "logistic(2, 3)": stats.logistic(2, 3),
}


def draw(text, size):
    distribution = bind(read_draw(text))
    arguments = [evaluate(tree) for tree in distribution.arguments]
    return sampler(distribution.family, arguments)(np.random.default_rng(1), size)


def test_every_family_of_numbers_is_checked():
    named = {text.partition("(")[0] for text in LAWS}
    assert named == {name for name, family in FAMILIES.items() if not family.factor}


@pytest.mark.parametrize(("text", "law"), LAWS.items(), ids=LAWS)
def test_family(text, law):
    distribution = bind(read_draw(text))
    family = distribution.family
    expected = {
        family.density: law.pmf if "x" in family.whole else law.pdf,
        family.survival: law.sf,
    }
    for formula in filter(None, expected):
        value = evaluate(distribution.formula(formula, read_formula("x")), {"x": fmpq(1)})
        assert to_float(value) == pytest.approx(expected[formula](1))
    points = law.ppf([0.1, 0.3, 0.5, 0.7, 0.9])
    below = np.mean(np.array(draw(text, 4000))[:, None] <= points, axis=0)
    assert below == pytest.approx(law.cdf(points), abs=0.03)


def test_draws_of_vectors_and_labels():
    assert draw("multinomial([0, 1])", 7) == (0, 7)
    assert draw('choice(["a", "b"], [0, 1])', 2) == ("b", "b")
    assert sum(draw("dirichlet([1, 2, 3])", None)) == pytest.approx(1)
    assert draw("binomial([3, 5], 1)", None) == (3, 5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("normal(0, -1)", "needs sd > 0"),
        ("binomial(2.5, 0.5)", "whole number"),
        ("poisson(1e30)", "too large"),
        ("normal([1, 2], 1)", "different lengths"),
        ('choice(["a", "b"], [0.5, 0.6])', "adds up to 1"),
        ("normal(0)", "needs its argument 'sd'"),
        ("normal(0, 1, variance=2)", "its sd twice"),
        ("normel(0, 1)", "Did you mean 'normal'"),
    ],
)
def test_bad_arguments_are_named(text, cause):
    with pytest.raises(ExerciseError, match=cause):
        draw(text, 3)


def test_every_ordered_sample_is_equally_likely_across_streams():
    streams = (generator(("seed", str(student))) for student in range(6000))
    samples = Counter(tuple(distinct_positions(rng, 5, 3)) for rng in streams)
    assert all(len(set(sample)) == 3 for sample in samples)
    assert len(samples) == 5 * 4 * 3
    assert stats.chisquare(list(samples.values())).pvalue > 0.001


def test_a_stream_is_named_by_its_words_and_not_by_their_letters():
    first, again, other = (generator(x).random() for x in (("ab", "c"), ("ab", "c"), ("a", "bc")))
    assert first == again != other


def test_a_label_of_probability_zero_is_never_chosen():
    drawn = Counter(draw('choice(["a", "b", "c", "d"], [0, 0.25, 0.75, 0])', 4000))
    assert drawn.keys() == {"b", "c"}
    assert drawn["b"] == pytest.approx(1000, abs=100)


@pytest.mark.parametrize("requirement", ["p < 1", "1>p", "0 < p < 1", "p*(1 - p) > 0"])
def test_a_requirement_is_any_comparison_that_the_grammar_reads(requirement):
    family = Family("fixed", ("p",), requires=(requirement,), draw=lambda rng, size, p: p)
    assert sampler(family, [fmpq(1, 2)])(None, None) == 0.5
    for broken in (1, (fmpq(1, 2), 1)):
        with pytest.raises(ExerciseError, match="which these arguments break"):
            sampler(family, [broken])
