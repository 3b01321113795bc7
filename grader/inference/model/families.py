"""The table of distributions. Each is a density and a support, and nothing about its estimates."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from grader.errors import ExerciseError, did_you_mean
from grader.inference.symbolic.algebra import tidy
from grader.notation.edit import substitute
from grader.notation.parse.reader import read_formula
from grader.notation.tree import Call, Name, Node

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@dataclass(frozen=True, slots=True)
class Family:
    """Formulas are in the arguments and `x`, the value observed."""

    name: str
    arguments: tuple[str, ...]
    density: str = ""  # empty where the value is a vector or a label
    support: tuple[str, ...] = ()  # comparisons that x must meet
    requires: tuple[str, ...] = ()  # comparisons that the arguments must meet
    whole: tuple[str, ...] = ()  # which of x and the arguments are whole numbers
    survival: str = ""  # the probability of a value above x
    mean: str = ""  # for the families that a posterior is recognised as
    # Another keyword for an argument: that argument, and its formula in the keyword.
    alternatives: Mapping[str, tuple[str, str]] = field(default_factory=dict, compare=False)
    # Takes a NumPy generator, the size, and the arguments.
    draw: Callable[..., ArrayLike] | None = field(default=None, compare=False)


_PROBABILITY = ("p >= 0", "p <= 1")
_BY_SCALE = {"scale": ("rate", "1/scale")}

_ALL = (
    Family(
        "bernoulli",
        ("p",),
        "p^x*(1 - p)^(1 - x)",
        support=("x >= 0", "x <= 1"),
        requires=_PROBABILITY,
        whole=("x",),
        draw=lambda rng, size, p: rng.binomial(1, p, size),
    ),
    Family(
        "binomial",
        ("n", "p"),
        "binomial(n, x)*p^x*(1 - p)^(n - x)",
        support=("x >= 0", "x <= n"),
        requires=("n >= 0", *_PROBABILITY),
        whole=("x", "n"),
        draw=lambda rng, size, n, p: rng.binomial(n, p, size),
    ),
    Family("multinomial", ("p",)),
    Family("choice", ("labels", "p")),
    Family(
        "poisson",
        ("rate",),
        "rate^x*exp(-rate)/factorial(x)",
        support=("x >= 0",),
        requires=("rate >= 0",),
        whole=("x",),
        draw=lambda rng, size, rate: rng.poisson(rate, size),
    ),
    Family(
        "geometric",
        ("p",),
        "p*(1 - p)^(x - 1)",
        support=("x >= 1",),
        requires=("p > 0", "p <= 1"),
        whole=("x",),
        survival="(1 - p)^x",
        draw=lambda rng, size, p: rng.geometric(p, size),
    ),
    Family(
        "integers",
        ("low", "high"),
        "1/(high - low + 1)",
        support=("x >= low", "x <= high"),
        requires=("high >= low",),
        whole=("x", "low", "high"),
        survival="(high - min(max(x, low - 1), high))/(high - low + 1)",
        draw=lambda rng, size, low, high: rng.integers(low, high, size, endpoint=True),
    ),
    Family(
        "hypergeometric",
        ("population", "marked", "drawn"),
        "binomial(marked, x)*binomial(population - marked, drawn - x)/binomial(population, drawn)",
        support=("x >= 0", "x <= marked", "x <= drawn", "drawn - x <= population - marked"),
        requires=("marked >= 0", "drawn >= 0", "population >= marked", "population >= drawn"),
        whole=("x", "population", "marked", "drawn"),
        draw=lambda rng, size, n, marked, drawn: rng.hypergeometric(
            marked, n - marked, drawn, size
        ),
    ),
    Family(
        "uniform",
        ("low", "high"),
        "1/(high - low)",
        support=("x >= low", "x <= high"),
        requires=("high > low",),
        survival="(high - min(max(x, low), high))/(high - low)",
        draw=lambda rng, size, low, high: rng.uniform(low, high, size),
    ),
    Family(
        "normal",
        ("mean", "sd"),
        "exp(-(x - mean)^2/(2*sd^2))/(sqrt(2*pi)*sd)",
        requires=("sd > 0",),
        survival="(1 - erf((x - mean)/(sqrt(2)*sd)))/2",
        mean="mean",
        alternatives={"variance": ("sd", "sqrt(variance)")},
        draw=lambda rng, size, mean, sd: rng.normal(mean, sd, size),
    ),
    Family(
        "lognormal",
        ("mu", "sigma"),
        "exp(-(ln(x) - mu)^2/(2*sigma^2))/(sqrt(2*pi)*sigma*x)",
        support=("x > 0",),
        requires=("sigma > 0",),
        survival="(1 - erf((ln(x) - mu)/(sqrt(2)*sigma)))/2",
        alternatives={"variance": ("sigma", "sqrt(variance)")},
        draw=lambda rng, size, mu, sigma: rng.lognormal(mu, sigma, size),
    ),
    Family(
        "laplace",
        ("location", "scale"),
        "exp(-abs(x - location)/scale)/(2*scale)",
        requires=("scale > 0",),
        survival="if(x < location, 2 - exp((x - location)/scale), exp((location - x)/scale))/2",
        alternatives={"rate": ("scale", "1/rate")},
        draw=lambda rng, size, location, scale: rng.laplace(location, scale, size),
    ),
    Family(
        "exponential",
        ("rate",),
        "rate*exp(-rate*x)",
        support=("x >= 0",),
        requires=("rate > 0",),
        survival="exp(-rate*x)",
        alternatives=_BY_SCALE,
        draw=lambda rng, size, rate: rng.exponential(1 / rate, size),
    ),
    Family(
        "gamma",
        ("shape", "rate"),
        "rate^shape*x^(shape - 1)*exp(-rate*x)/gamma(shape)",
        support=("x >= 0",),
        requires=("shape > 0", "rate > 0"),
        mean="shape/rate",
        alternatives=_BY_SCALE,
        draw=lambda rng, size, shape, rate: rng.gamma(shape, 1 / rate, size),
    ),
    Family(
        "weibull",
        ("shape", "scale"),
        "shape/scale*(x/scale)^(shape - 1)*exp(-(x/scale)^shape)",
        support=("x >= 0",),
        requires=("shape > 0", "scale > 0"),
        survival="exp(-(x/scale)^shape)",
        draw=lambda rng, size, shape, scale: scale * rng.weibull(shape, size),
    ),
    Family(
        "pareto",
        ("minimum", "shape"),
        "shape*minimum^shape/x^(shape + 1)",
        support=("x >= minimum", "x > 0"),
        requires=("minimum > 0", "shape > 0"),
        survival="(minimum/max(x, minimum))^shape",
        draw=lambda rng, size, minimum, shape: minimum * (1 + rng.pareto(shape, size)),
    ),
    Family(
        "beta",
        ("a", "b"),
        "gamma(a + b)/(gamma(a)*gamma(b))*x^(a - 1)*(1 - x)^(b - 1)",
        support=("x >= 0", "x <= 1"),
        requires=("a > 0", "b > 0"),
        mean="a/(a + b)",
        draw=lambda rng, size, a, b: rng.beta(a, b, size),
    ),
    Family("dirichlet", ("alpha",)),
)
FAMILIES = {family.name: family for family in _ALL}


@dataclass(frozen=True, slots=True)
class Distribution:
    family: Family
    arguments: tuple[Node, ...]

    def formula(self, text: str, x: Node) -> Node:
        """One of the family's formulas, for these arguments and the value `x`."""
        names = dict(zip(self.family.arguments, self.arguments, strict=False))
        return tidy(substitute(family_formula(text), {**names, "x": x}))


@cache
def family_formula(text: str) -> Node:
    return read_formula(text)


def bind(call: Call) -> Distribution:
    """The distribution that a call such as `normal(0, variance=v)` names."""
    if call.function not in FAMILIES:
        fix = did_you_mean(call.function, FAMILIES, f"Use one of: {', '.join(FAMILIES)}.")
        raise ExerciseError(f"'{call.function}' is not a known distribution.", fix)
    family = FAMILIES[call.function]
    usage = f"Write {family.name}({', '.join(family.arguments)})."
    if len(call.arguments) > len(family.arguments):
        raise ExerciseError(f"'{family.name}' is given too many arguments.", usage)
    given = dict(zip(family.arguments, call.arguments, strict=False))
    for keyword, value in call.keywords:
        name, formula = family.alternatives.get(keyword, (keyword, ""))
        if name not in family.arguments:
            fix = did_you_mean(keyword, (*family.arguments, *family.alternatives), usage)
            raise ExerciseError(f"'{family.name}' has no argument '{keyword}'.", fix)
        if name in given:
            raise ExerciseError(f"'{family.name}' is given its {name} twice.", usage)
        tree = family_formula(formula) if formula else Name(keyword)
        given[name] = substitute(tree, {keyword: value})
    # Without probabilities, a choice is uniform.
    needed = family.arguments[:1] if family.name == "choice" else family.arguments
    if missing := [name for name in needed if name not in given]:
        raise ExerciseError(f"'{family.name}' needs its argument '{missing[0]}'.", usage)
    return Distribution(family, tuple(given[name] for name in family.arguments if name in given))
