"""The families whose value is one number. A record says nothing of estimates, which are derived."""

from typing import Any

from grader.inference.families.family import Family
from grader.notation.defined.distributions import R_FAMILIES

_PROBABILITY = ("p >= 0", "p <= 1")


def _as_in_r(name: str, r_name: str, **fields: Any) -> Family:
    """A family whose arguments and formulas are those of R's functions, unless they are given."""
    source = next(family for family in R_FAMILIES if family.name == r_name)
    shared: dict[str, Any] = {
        "arguments": tuple(x.partition("=")[0] for x in source.arguments.split(", ")),
        "density": source.density,
        "requires": tuple(source.requires.split(" and ")),
        "survival": source.survival,
        "alternatives": source.alternatives,
    }
    return Family(name, **shared | fields)


DISCRETE = (
    Family(
        "bernoulli",
        ("p",),
        "p^x*(1 - p)^(1 - x)",
        support=("x >= 0", "x <= 1"),
        requires=_PROBABILITY,
        whole=("x",),
        survival="if(x < 1, p, 0)",
        draw=lambda rng, size, p: rng.binomial(1, p, size),
    ),
    Family(
        "binomial",
        ("n", "p"),
        "binomial(n, x)*p^x*(1 - p)^(n - x)",
        support=("x >= 0", "x <= n"),
        requires=("n >= 0", *_PROBABILITY),
        whole=("x", "n"),
        survival="if(x < n, betainc(x + 1, n - x, p), 0)",
        draw=lambda rng, size, n, p: rng.binomial(n, p, size),
    ),
    Family(
        "poisson",
        ("rate",),
        "rate^x*exp(-rate)/factorial(x)",
        support=("x >= 0",),
        requires=("rate >= 0",),
        whole=("x",),
        survival="gammainc(x + 1, rate)",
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
        note="the number of trials, counted from 1",
        draw=lambda rng, size, p: rng.geometric(p, size),
    ),
    Family(
        "negative_binomial",
        ("r", "p"),
        "gamma(x + r)/(gamma(r)*factorial(x))*p^r*(1 - p)^x",
        support=("x >= 0",),
        requires=("r > 0", "p > 0", "p <= 1"),
        whole=("x",),
        survival="betainc(x + 1, r, 1 - p)",
        note="the number of failures before the r-th success",
        draw=lambda rng, size, r, p: rng.negative_binomial(r, p, size),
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
)
CONTINUOUS = (
    Family(
        "uniform",
        ("low", "high"),
        "1/(high - low)",
        support=("x >= low", "x <= high"),
        requires=("high > low",),
        survival="(high - min(max(x, low), high))/(high - low)",
        mean="(low + high)/2",
        variance="(high - low)^2/12",
        quantile="low + x*(high - low)",
        draw=lambda rng, size, low, high: rng.uniform(low, high, size),
    ),
    _as_in_r(
        "normal",
        r_name="norm",
        survival="(1 - erf((x - mean)/(sqrt(2)*sd)))/2",
        mean="mean",
        variance="sd^2",
        mode="mean",
        quantile="qnorm(x, mean, sd)",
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
        mean="exp(mu + sigma^2/2)",
        variance="(exp(sigma^2) - 1)*exp(2*mu + sigma^2)",
        mode="exp(mu - sigma^2)",
        quantile="exp(qnorm(x, mu, sigma))",
        note="the parameters are those of its natural logarithm",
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
    _as_in_r(
        "exponential",
        r_name="exp",
        support=("x >= 0",),
        alternatives={"scale": ("rate", "1/scale")},
        draw=lambda rng, size, rate: rng.exponential(1 / rate, size),
    ),
    _as_in_r(
        "gamma",
        r_name="gamma",
        support=("x >= 0",),
        mean="shape/rate",
        variance="shape/rate^2",
        mode="max(shape - 1, 0)/rate",
        quantile="qgamma(x, shape, rate)",
        draw=lambda rng, size, shape, rate: rng.gamma(shape, 1 / rate, size),
    ),
    _as_in_r(
        "inverse_gamma",
        r_name="invgamma",
        support=("x > 0",),
        mean="if(shape > 1, scale/(shape - 1), inf)",
        variance="if(shape > 2, scale^2/((shape - 1)^2*(shape - 2)), inf)",
        mode="scale/(shape + 1)",
        quantile="scale/qgamma(1 - x, shape)",
        draw=lambda rng, size, shape, scale: scale / rng.gamma(shape, 1.0, size),
    ),
    _as_in_r(
        "weibull",
        r_name="weibull",
        support=("x >= 0",),
        draw=lambda rng, size, shape, scale: scale * rng.weibull(shape, size),
    ),
    _as_in_r(
        "pareto",
        r_name="pareto",
        support=("x >= minimum", "x > 0"),
        survival="(minimum/max(x, minimum))^shape",
        mean="if(shape > 1, shape*minimum/(shape - 1), inf)",
        variance="if(shape > 2, shape*minimum^2/((shape - 1)^2*(shape - 2)), inf)",
        mode="minimum",
        quantile="minimum/(1 - x)^(1/shape)",
        draw=lambda rng, size, minimum, shape: minimum * (1 + rng.pareto(shape, size)),
    ),
    Family(
        "beta",
        ("a", "b"),
        "gamma(a + b)/(gamma(a)*gamma(b))*x^(a - 1)*(1 - x)^(b - 1)",
        support=("x >= 0", "x <= 1"),
        requires=("a > 0", "b > 0"),
        survival="betainc(b, a, 1 - x)",
        mean="a/(a + b)",
        variance="a*b/((a + b)^2*(a + b + 1))",
        mode="max(a - 1, 0)/(max(a - 1, 0) + max(b - 1, 0))",
        quantile="qbeta(x, a, b)",
        draw=lambda rng, size, a, b: rng.beta(a, b, size),
    ),
    Family(
        "student_t",
        ("df", "location", "scale"),
        "gamma((df + 1)/2)/(sqrt(pi)*sqrt(df)*gamma(df/2)*scale)"
        "*(1 + (x - location)^2/(df*scale^2))^(-(df + 1)/2)",
        requires=("df > 0", "scale > 0"),
        survival="1/2 - sign(x - location)"
        "*betainc(1/2, df/2, (x - location)^2/(df*scale^2 + (x - location)^2))/2",
        mean="if(df > 1, location, inf)",
        variance="if(df > 2, scale^2*df/(df - 2), inf)",
        mode="location",
        quantile="location + scale*qt(x, df)",
        defaults={"location": 0, "scale": 1},
        draw=lambda rng, size, df, location, scale: location + scale * rng.standard_t(df, size),
    ),
    _as_in_r(
        "chi_squared",
        r_name="chisq",
        support=("x >= 0",),
        draw=lambda rng, size, df: rng.chisquare(df, size),
    ),
    _as_in_r(
        "f",
        r_name="f",
        density="gamma((df1 + df2)/2)/(gamma(df1/2)*gamma(df2/2))*df1^(df1/2)*df2^(df2/2)"
        "*x^(df1/2 - 1)/(df1*x + df2)^((df1 + df2)/2)",
        support=("x >= 0",),
        draw=lambda rng, size, df1, df2: rng.f(df1, df2, size),
    ),
    _as_in_r(
        "cauchy",
        r_name="cauchy",
        draw=lambda rng, size, location, scale: location + scale * rng.standard_cauchy(size),
    ),
    _as_in_r(
        "logistic",
        r_name="logis",
        survival="1/(1 + exp((x - location)/scale))",
        draw=lambda rng, size, location, scale: rng.logistic(location, scale, size),
    ),
)
