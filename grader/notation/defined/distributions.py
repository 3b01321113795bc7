"""R's density, distribution and quantile functions (`dnorm`, `pnorm`, `qnorm`) of each family."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from grader.notation.defined.definition import LOG, LOG_P, LOWER_TAIL, Definition


class RFamily(NamedTuple):
    """A family under R's name and arguments. Each tail has its own formula, so none cancels.

    `inference/families/scalar.py` takes some of these, and worked solutions print them.
    """

    name: str
    arguments: str
    requires: str
    density: str
    cdf: str
    survival: str
    # In x, the probability below the quantile, and that above it. Counts have neither.
    quantile: str = ""
    upper_quantile: str = ""
    low: str = "-inf"
    high: str = "inf"
    has_low: bool = True  # the density's formula holds at `low` itself
    alternatives: Mapping[str, tuple[str, str]] = {}
    has_ncp: bool = False  # R's next argument is one that is not supported


def _piecewise(positive: str, negative: str, centre: str = "0") -> str:
    return f"if(x > {centre}, {positive}, {negative})"


_PROBABILITY = "prob >= 0 and prob <= 1"
_T_TAIL = "betainc(df/2, 1/2, df/(df + x^2))/2"
_T_SIZE = "sqrt(df/betaincinv(df/2, 1/2, 2*min(x, 1 - x)) - df)"
_LAPLACE_TAIL = "exp(-abs(x - location)/scale)/2"
_LAPLACE_SIZE = "scale*sign(1 - 2*x)*ln(2*min(x, 1 - x))"
_HYPERGEOMETRIC = "binomial(m, {0})*binomial(n, k - {0})/binomial(m + n, k)"

R_FAMILIES = (
    RFamily(
        "norm",
        "mean=0, sd=1",
        "sd > 0",
        "exp(-(x - mean)^2/(2*sd^2))/(sqrt(2*pi)*sd)",
        "Phi((x - mean)/sd)",
        "Phi((mean - x)/sd)",
        "mean + sd*probit(x)",
        "mean - sd*probit(x)",
    ),
    RFamily(
        "t",
        "df",
        "df > 0",
        "gamma((df + 1)/2)/(sqrt(df*pi)*gamma(df/2))*(1 + x^2/df)^(-(df + 1)/2)",
        _piecewise(f"1 - {_T_TAIL}", _T_TAIL),
        _piecewise(_T_TAIL, f"1 - {_T_TAIL}"),
        f"sign(2*x - 1)*{_T_SIZE}",
        f"sign(1 - 2*x)*{_T_SIZE}",
        has_ncp=True,
    ),
    RFamily(
        "chisq",
        "df",
        "df > 0",
        "x^(df/2 - 1)*exp(-x/2)/(2^(df/2)*gamma(df/2))",
        "gammainc(df/2, x/2)",
        "gammaincc(df/2, x/2)",
        "2*gammaincinv(df/2, x)",
        "2*gammainccinv(df/2, x)",
        low="0",
        has_ncp=True,
    ),
    RFamily(
        "f",
        "df1, df2",
        "df1 > 0 and df2 > 0",
        "gamma((df1 + df2)/2)/(gamma(df1/2)*gamma(df2/2))*(df1/df2)^(df1/2)"
        "*x^(df1/2 - 1)*(1 + df1*x/df2)^(-(df1 + df2)/2)",
        "betainc(df1/2, df2/2, df1*x/(df1*x + df2))",
        "betainc(df2/2, df1/2, df2/(df1*x + df2))",
        "df2/(df1*(1/betaincinv(df1/2, df2/2, x) - 1))",
        "df2/df1*(1/betaincinv(df2/2, df1/2, x) - 1)",
        low="0",
        has_ncp=True,
    ),
    RFamily(
        "gamma",
        "shape, rate=1",
        "shape > 0 and rate > 0",
        "rate^shape*x^(shape - 1)*exp(-rate*x)/gamma(shape)",
        "gammainc(shape, rate*x)",
        "gammaincc(shape, rate*x)",
        "gammaincinv(shape, x)/rate",
        "gammainccinv(shape, x)/rate",
        low="0",
        alternatives={"scale": ("rate", "1/scale")},
    ),
    RFamily(
        "invgamma",
        "shape, scale=1",
        "shape > 0 and scale > 0",
        "scale^shape*x^(-shape - 1)*exp(-scale/x)/gamma(shape)",
        "gammaincc(shape, scale/x)",
        "gammainc(shape, scale/x)",
        "scale/gammainccinv(shape, x)",
        "scale/gammaincinv(shape, x)",
        low="0",
        has_low=False,
    ),
    RFamily(
        "beta",
        "shape1, shape2",
        "shape1 > 0 and shape2 > 0",
        "gamma(shape1 + shape2)/(gamma(shape1)*gamma(shape2))*x^(shape1 - 1)*(1 - x)^(shape2 - 1)",
        "betainc(shape1, shape2, x)",
        "betainc(shape2, shape1, 1 - x)",
        "betaincinv(shape1, shape2, x)",
        "1 - betaincinv(shape2, shape1, x)",
        low="0",
        high="1",
        has_ncp=True,
    ),
    RFamily(
        "exp",
        "rate=1",
        "rate > 0",
        "rate*exp(-rate*x)",
        "1 - exp(-rate*x)",
        "exp(-rate*x)",
        "-ln(1 - x)/rate",
        "-ln(x)/rate",
        low="0",
    ),
    RFamily(
        "unif",
        "min=0, max=1",
        "max > min",
        "1/(max - min)",
        "(x - min)/(max - min)",
        "(max - x)/(max - min)",
        "min + x*(max - min)",
        "max - x*(max - min)",
        low="min",
        high="max",
    ),
    RFamily(
        "lnorm",
        "meanlog=0, sdlog=1",
        "sdlog > 0",
        "exp(-(ln(x) - meanlog)^2/(2*sdlog^2))/(sqrt(2*pi)*sdlog*x)",
        "Phi((ln(x) - meanlog)/sdlog)",
        "Phi((meanlog - ln(x))/sdlog)",
        "exp(meanlog + sdlog*probit(x))",
        "exp(meanlog - sdlog*probit(x))",
        low="0",
        has_low=False,
    ),
    RFamily(
        "weibull",
        "shape, scale=1",
        "shape > 0 and scale > 0",
        "shape/scale*(x/scale)^(shape - 1)*exp(-(x/scale)^shape)",
        "1 - exp(-(x/scale)^shape)",
        "exp(-(x/scale)^shape)",
        "scale*(-ln(1 - x))^(1/shape)",
        "scale*(-ln(x))^(1/shape)",
        low="0",
    ),
    RFamily(
        "cauchy",
        "location=0, scale=1",
        "scale > 0",
        "scale/(pi*(scale^2 + (x - location)^2))",
        "1/2 + atan((x - location)/scale)/pi",
        "1/2 - atan((x - location)/scale)/pi",
        "location - scale*cot(pi*x)",
        "location + scale*cot(pi*x)",
    ),
    RFamily(
        "logis",
        "location=0, scale=1",
        "scale > 0",
        "exp(-(x - location)/scale)/(scale*(1 + exp(-(x - location)/scale))^2)",
        "sigmoid((x - location)/scale)",
        "sigmoid((location - x)/scale)",
        "location + scale*logit(x)",
        "location - scale*logit(x)",
    ),
    RFamily(
        "laplace",
        "location=0, scale=1",
        "scale > 0",
        f"{_LAPLACE_TAIL}/scale",
        _piecewise(f"1 - {_LAPLACE_TAIL}", _LAPLACE_TAIL, "location"),
        _piecewise(_LAPLACE_TAIL, f"1 - {_LAPLACE_TAIL}", "location"),
        f"location + {_LAPLACE_SIZE}",
        f"location - {_LAPLACE_SIZE}",
    ),
    RFamily(
        "pareto",
        "minimum, shape",
        "minimum > 0 and shape > 0",
        "shape*minimum^shape/x^(shape + 1)",
        "1 - (minimum/x)^shape",
        "(minimum/x)^shape",
        "minimum/(1 - x)^(1/shape)",
        "minimum/x^(1/shape)",
        low="minimum",
    ),
    RFamily(
        "bern",
        "prob",
        _PROBABILITY,
        "prob^x*(1 - prob)^(1 - x)",
        "1 - prob",
        "prob",
        low="0",
        high="1",
    ),
    RFamily(
        "binom",
        "size, prob",
        f"size >= 0 and size = floor(size) and {_PROBABILITY}",
        "binomial(size, x)*prob^x*(1 - prob)^(size - x)",
        "betainc(size - floor(x), floor(x) + 1, 1 - prob)",
        "betainc(floor(x) + 1, size - floor(x), prob)",
        low="0",
        high="size",
    ),
    RFamily(
        "pois",
        "lambda",
        "lambda >= 0",
        "lambda^x*exp(-lambda)/factorial(x)",
        "gammaincc(floor(x) + 1, lambda)",
        "gammainc(floor(x) + 1, lambda)",
        low="0",
    ),
    RFamily(
        "geom",
        "prob",
        "prob > 0 and prob <= 1",
        "prob*(1 - prob)^x",
        "1 - (1 - prob)^(floor(x) + 1)",
        "(1 - prob)^(floor(x) + 1)",
        low="0",
    ),
    RFamily(
        "nbinom",
        "size, prob",
        "size > 0 and prob > 0 and prob <= 1",
        "binomial(x + size - 1, x)*prob^size*(1 - prob)^x",
        "betainc(size, floor(x) + 1, prob)",
        "betainc(floor(x) + 1, size, 1 - prob)",
        low="0",
        alternatives={"mu": ("prob", "size/(size + mu)")},
    ),
    RFamily(
        "hyper",
        "m, n, k",
        "m >= 0 and n >= 0 and k >= 0 and k <= m + n",
        _HYPERGEOMETRIC.format("x"),
        f"sum({_HYPERGEOMETRIC.format('i')}, i=0..floor(x))",
        f"sum({_HYPERGEOMETRIC.format('i')}, i=floor(x) + 1..min(m, k))",
        low="max(0, k - n)",
        high="min(m, k)",
    ),
)


def definitions(family: RFamily) -> Iterator[tuple[str, Definition]]:
    counts = not family.quantile
    shared = Definition(
        "",
        "",
        requires=family.requires,
        flags=(LOWER_TAIL, LOG_P),
        flags_in_order=not (family.has_ncp or family.alternatives),
        alternatives=family.alternatives,
    )
    below = f"x {'<' if family.has_low and family.low != '-inf' else '<='} {family.low}"
    above = f"x {'>=' if family.high == 'inf' else '>'} {family.high}"
    outside = (below, above, "x != floor(x)") if counts else (below, above)
    density = shared._replace(
        arguments=f"x, {family.arguments}",
        formula=family.density,
        edges=tuple((condition, "0") for condition in outside),
        flags=(LOG,),
    )
    below, above = f"x {'<' if counts else '<='} {family.low}", f"x >= {family.high}"
    cdf = shared._replace(
        arguments=f"q, {family.arguments}",
        formula=family.cdf,
        upper=family.survival,
        edges=((below, "0"), (above, "1")),
        upper_edges=((below, "1"), (above, "0")),
    )
    # As in R, a probability that the cdf reaches but for rounding counts as reached.
    tail = f"p{family.name}(j, {', '.join(cdf.names[1:])}"
    quantile = shared._replace(
        arguments=f"p, {family.arguments}",
        formula=family.quantile or f"{tail}) >= x - min(x, 1 - x)/10^30",
        upper=family.upper_quantile or f"{tail}, lower.tail=FALSE) <= x + min(x, 1 - x)/10^30",
        requires=f"x >= 0 and x <= 1 and {family.requires}",
        edges=(("x = 0", family.low), ("x = 1", family.high)),
        upper_edges=(("x = 0", family.high), ("x = 1", family.low)),
        search_from=family.low if counts else "",
    )
    yield from (
        (f"d{family.name}", density),
        (f"p{family.name}", cdf),
        (f"q{family.name}", quantile),
    )
