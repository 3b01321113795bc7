"""Other ways to fit a line, and to measure the spread about it."""

from collections.abc import Callable
from typing import TypeAlias

from grader.exercise.asks.base import Rule
from grader.exercise.spec.exercise import Concern
from grader.exercise.wrong_methods.base import FittedModel, WrongMethod, instead_of_mle
from grader.exercise.wrong_methods.regressions import Regression, regressions
from grader.inference.symbolic.algebra import ONE
from grader.notation.edit import number
from grader.notation.tree import Node

_XY = "sum((x_i - mean(x_j))*(y_i - mean(y_j)))"
_XX, _YY = _XY.replace("y_", "x_"), _XY.replace("x_", "y_")
# The height at the largest x, and at the smallest.
_LAST = "(sum(if(x_i = max(x_j), y_i, 0))/sum(if(x_i = max(x_j), 1, 0)))"
_FIRST = _LAST.replace("max", "min")

_Test: TypeAlias = Callable[[Regression], bool]


def _simple(line: Regression) -> bool:
    return len(line.slopes) == 1


def _proportional(line: Regression) -> bool:
    return _simple(line) and line.intercept is None


def _slope(through_origin: str | None, with_intercept: str | None, counts: bool = False) -> Rule:
    """Another slope, for each kind of line. With `counts`, for rates and shares as well."""

    def estimator(fitted: FittedModel) -> dict[str, Node]:
        found: dict[str, Node] = {}
        for line in filter(_simple, regressions(fitted.model)):
            ((name, x),) = line.slopes.items()
            text = with_intercept if line.intercept else through_origin
            if text and (counts or line.is_additive):
                found[name] = line.formula(text, x=x)
                if line.intercept:
                    at_means = "mean(y_i) - b*mean(x_i)"
                    found[line.intercept] = line.formula(at_means, x=x, b=found[name])
        return found

    return instead_of_mle(estimator)


def _either(text: str, counts: bool = False) -> Rule:
    return _slope(text, text, counts)


def _no_intercept(fitted: FittedModel) -> dict[str, Node]:
    found: dict[str, Node] = {}
    for line in regressions(fitted.model):
        if line.intercept and _simple(line):
            ((name, x),) = line.slopes.items()
            found |= {name: line.formula("sum(x_i*y_i)/sum(x_i^2)", x=x), line.intercept: number(0)}
    return found


def _one_at_a_time(fitted: FittedModel) -> dict[str, Node]:
    return {
        name: line.formula(f"{_XY}/{_XX}" if line.intercept else "sum(x_i*y_i)/sum(x_i^2)", x=x)
        for line in regressions(fitted.model)
        if len(line.slopes) > 1
        for name, x in line.slopes.items()
    }


def _spread(text: str, applies: _Test = lambda _: True) -> Rule:
    """Another scale, in the residuals `r_i` and the number `p` of coefficients."""

    def estimator(fitted: FittedModel) -> dict[str, Node]:
        found: dict[str, Node] = {}
        for line in filter(applies, regressions(fitted.model)):
            r, p = fitted.at_estimates(line.residual), number(_coefficients(line))
            x = next(iter(line.slopes.values()), ONE)
            found |= line.with_scale(line.formula(text, r=r, p=p, x=x))
        return found

    return instead_of_mle(estimator)


def _coefficients(line: Regression) -> int:
    return len(line.slopes) + bool(line.intercept)


METHODS = (
    WrongMethod(
        "ratio_of_sums",
        "the ratio of the sums",
        _either("sum(y_i)/sum(x_i)", counts=True),
        "by dividing one total, or mean, by the other. This model's estimate is another.",
    ),
    WrongMethod(
        "mean_of_ratios",
        "the mean of the ratios",
        _either("mean(y_i/x_i)", counts=True),
        "by averaging each observation's own ratio. The model does not weigh them all alike.",
    ),
    WrongMethod(
        "median_of_ratios",
        "the median of the ratios",
        _slope("median(y_i/x_i)", None),
        "from the median of the observations' own ratios. This model's estimate is another.",
        Concern.MINOR,
    ),
    WrongMethod(
        "least_squares",
        "unweighted least squares",
        _slope("sum(x_i*y_i)/sum(x_i^2)", f"{_XY}/{_XX}", counts=True),
        "by plain least squares, which suits normal noise of one size. This model has other noise.",
    ),
    WrongMethod(
        "with_intercept",
        "a line with an intercept",
        _slope(f"{_XY}/{_XX}", None),
        "from a line with an intercept, as a calculator fits it. This model has none.",
    ),
    WrongMethod(
        "no_intercept",
        "a line through the origin",
        instead_of_mle(_no_intercept),
        "from a line through the origin. This model has an intercept.",
    ),
    WrongMethod(
        "inverse_regression",
        "the inverse regression",
        _slope("sum(y_i^2)/sum(x_i*y_i)", f"{_YY}/{_XY}"),
        "by measuring the errors along the other axis. Check which variable has the noise.",
    ),
    WrongMethod(
        "axes_swapped",
        "the two variables swapped",
        _slope("sum(x_i*y_i)/sum(y_i^2)", f"{_XY}/{_YY}"),
        "with the two variables swapped. Check which is predicted from which.",
    ),
    WrongMethod(
        "ratio_of_spreads",
        "the ratio of the spreads",
        _slope(None, f"sqrt({_YY}/{_XX})*{_XY}/abs({_XY})"),
        "from the ratio of the standard deviations, as if the correlation were perfect.",
        Concern.MINOR,
    ),
    WrongMethod(
        "end_points",
        "the line through the end points",
        _either(f"({_LAST} - {_FIRST})/(max(x_i) - min(x_i))"),
        "with the slope between the two end points. The points between them count too.",
    ),
    WrongMethod(
        "farthest_point",
        "the line through the farthest point",
        _slope(f"{_LAST}/max(x_i)", None),
        "from the line through the farthest point alone. The other points count too.",
        Concern.MINOR,
    ),
    WrongMethod(
        "one_at_a_time",
        "each predictor fitted alone",
        instead_of_mle(_one_at_a_time),
        "by fitting each predictor alone. The model fits them together.",
    ),
    WrongMethod(
        "degrees_of_freedom",
        "the degrees of freedom for N",
        _spread("sqrt(sum(r_i^2)/(N - p))", lambda line: _coefficients(line) > 0),
        "by dividing by the degrees of freedom, as the unbiased estimate does. That is not asked.",
    ),
    WrongMethod(
        "mean_deviation",
        "the mean absolute deviation",
        _spread("mean(abs(r_i))"),
        "by averaging the sizes of the errors. This model's estimate is another.",
    ),
    WrongMethod(
        "root_mean_square",
        "the root mean square error",
        _spread("sqrt(mean(r_i^2))"),
        "from the mean squared error, which suits normal noise. This model has other noise.",
    ),
    WrongMethod(
        "not_averaged",
        "a sum of squares for a mean",
        _spread("sqrt(sum(r_i^2))"),
        "from the sum of the squared errors, with no regard to how many there are.",
    ),
    WrongMethod(
        "about_sample_mean",
        "the spread about the sample mean",
        _spread(f"sqrt({_YY}/N)", lambda line: bool(line.slopes) or not line.intercept),
        "from the spread about the sample's mean. The model has another centre.",
    ),
    WrongMethod(
        "sample_sd",
        "the sample standard deviation",
        _spread(f"sqrt({_YY}/(N - 1))", lambda line: bool(line.slopes) or not line.intercept),
        "from the sample standard deviation, with N − 1. The model has another centre.",
    ),
    WrongMethod(
        "spread_with_intercept",
        "the spread about a line with an intercept",
        _spread(f"sqrt(({_YY} - {_XY}^2/{_XX})/N)", _proportional),
        "from the errors about a line with an intercept. This model has none.",
        Concern.MINOR,
    ),
)
