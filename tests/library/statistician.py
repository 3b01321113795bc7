"""The student's work on the exercises in inference, from the sheet and SciPy's tables."""

import math
from statistics import fmean, linear_regression, pstdev, stdev

from scipy import optimize, stats

from tests.library.student import Choose, dot, works
from tests.library.wrong_student import ERRING


def errs_in(name):
    return lambda function: ERRING.setdefault(name, function)


@works
def moments_and_likelihood(page):
    x = page.numbers("depths in metres:")
    return {
        "expectation": "theta/2",
        "moments_formula": "2 sum(x_i)/N",
        "moments": 2 * fmean(x),
        "likelihood_formula": "max(x)",
        "mle": str(max(x)),
        "possible": "yes" if 2 * fmean(x) >= max(x) else "no",
    }


@works
def bias_and_variance(page):
    n, theta = page.number("N =", "value_a"), page.number("θ =", "value_a")
    a, b = theta**2 / (3 * n), 2 * theta**2 / (n + 1) / (n + 2)
    return {
        "bias_a": "0",
        "variance_a": "4 (theta^2/12)/N",
        "bias_b": "N theta/(N + 1) - theta",
        "variance_b": "N theta^2/(N + 2) - (N theta/(N + 1))^2",
        "error_b": "2 theta^2/((N + 1)(N + 2))",
        "value_a": a,
        "value_b": b,
        "better": Choose(["longest" if b < a else "twice"]),
    }


@works
def smoothing_trade_off(page):
    n, theta = int(page.number("N =", "mle_value")), page.number("θ =", "mle_value")

    def error(estimator):
        return sum(stats.binom.pmf(d, n, theta) * (estimator(d) - theta) ** 2 for d in range(n + 1))

    plain, smoothed = error(lambda d: d / n), error(lambda d: (d + 1) / (n + 2))
    return {
        "mle_error": "theta (1 - theta)/N",
        "bias": "(N theta + 1)/(N + 2) - theta",
        "variance": "N theta (1 - theta)/(N + 2)^2",
        "error": "(N theta (1 - theta) + (1 - 2 theta)^2)/(N + 2)^2",
        "mle_value": plain,
        "value": smoothed,
        "better": "yes" if smoothed < plain else "no",
    }


@works
def fisher_information(page):
    x = page.numbers("seconds:")
    return {
        "derivative": "sum(x_i)/lambda - N",
        "information": "N/lambda",
        "bound": "lambda/N",
        "silence_bound": "exp(-lambda)^2 lambda/N",
        "rate": fmean(x),
        "error": math.sqrt(sum(x)) / len(x),
    }


@works
def confidence_interval(page):
    t, years = page.numbers("in years:"), page.number("more than")
    n, rate = len(t), 1 / fmean(t)
    error = rate / math.sqrt(n)

    def fall(x):
        return n * math.log(rate / x) - (rate - x) * sum(t) - 3.84 / 2

    return {
        "rate": rate,
        "error": error,
        "wald": [rate - 1.96 * error, rate + 1.96 * error],
        "profile": [optimize.brentq(fall, rate, far) for far in (rate / 9, rate * 9)],
        "survival": math.exp(-rate * years),
        "survival_error": years * math.exp(-rate * years) * error,
        "meaning": Choose(["holds the true rate"]),
    }


@works
def t_interval(page):
    x, claim = page.numbers("they are:"), page.number("says that μ is")
    test, error = stats.ttest_1samp(x, claim), stats.sem(x)
    margin = round(stats.t.ppf(0.975, len(x) - 1), 3) * error
    return {
        "mean": fmean(x),
        "spread": stdev(x),
        "error": error,
        "interval": [fmean(x) - margin, fmean(x) + margin],
        "statistic": test.statistic,
        "p_value": test.pvalue,
        "reject": "yes" if test.pvalue < 0.05 else "no",
    }


@works
def likelihood_ratio(page):
    n, d, claim = page.number("N ="), page.number("D ="), page.number("with probability")
    test = stats.power_divergence([d, n - d], [n * claim, n - n * claim], lambda_="log-likelihood")
    return {
        "mle": d / n,
        "best": stats.binom.logpmf(d, n, d / n),
        "claimed": stats.binom.logpmf(d, n, claim),
        "statistic": test.statistic,
        "p_value": test.pvalue,
        "decision": Choose(["is rejected" if test.pvalue < 0.05 else "too weak"]),
    }


@works
def model_choice(page):
    x, y = page.column(0), page.column(1)
    answers, scores = {}, {}
    lines = {"simple": (dot(x, y) / dot(x, x), 0), "full": linear_regression(x, y)}
    for k, (name, (b, a)) in enumerate(lines.items(), 2):
        errors = [v - a - b * u for u, v in zip(x, y, strict=True)]
        sigma = math.sqrt(dot(errors, errors) / len(x))
        deviance = -2 * stats.norm.logpdf(errors, scale=sigma).sum()
        scores[name] = deviance + 2 * k
        answers[f"{name}_spread"] = sigma
        answers[f"{name}_aic"] = f"{scores[name]:.1f}"
        answers[f"{name}_bic"] = f"{deviance + k * math.log(len(x)):.1f}"
    return answers | {"choice": Choose([min(scores, key=scores.get)])}


@works
def logistic_regression(page):
    x, y = page.column(0), page.column(1)
    b, rate = page.number("b =", "step"), page.number("at rate", "step")
    misses = [v - 1 / (1 + math.exp(-b * u)) for u, v in zip(x, y, strict=True)]
    return {
        "log_likelihood": "sum(y_i (a + b x_i) - ln(1 + exp(a + b x_i)))",
        "derivative_a": "sum(y_i - 1/(1 + exp(-(a + b x_i))))",
        "derivative_b": "sum(x_i (y_i - 1/(1 + exp(-(a + b x_i)))))",
        "slope_a": sum(misses),
        "slope_b": dot(x, misses),
        "step": {"a": rate * sum(misses), "b": b + rate * dot(x, misses)},
    }


@errs_in("moments-and-likelihood")
def _(page):
    x = page.numbers("depths in metres:")
    return {"moments": [max(x), fmean(x)], "mle": [2 * fmean(x), max(x) * (1 + 1 / len(x))]}


@errs_in("fisher-information")
def _(page):
    x = page.numbers("seconds:")
    return {"error": [fmean(x) / len(x), math.sqrt(fmean(x)), math.sqrt(fmean(x) / (len(x) - 1))]}


@errs_in("confidence-interval")
def _(page):
    t = page.numbers("in years:")
    rate, error = 1 / fmean(t), 1 / fmean(t) / math.sqrt(len(t))
    z, student = ([rate - q * error, rate + q * error] for q in (1.96, stats.t.ppf(0.975, len(t))))
    return {"wald": [student, [rate - 1.645 * error, rate + 1.645 * error]], "profile": [z]}


@errs_in("t-interval")
def _(page):
    x, claim = page.numbers("they are:"), page.number("says that μ is")
    error, test = stats.sem(x), stats.ttest_1samp(x, claim)
    criticals = (1.96, stats.t.ppf(0.95, len(x) - 1))
    return {
        "spread": [pstdev(x)],
        "interval": [[fmean(x) - q * error, fmean(x) + q * error] for q in criticals],
        "p_value": [test.pvalue / 2, 2 * stats.norm.sf(abs(test.statistic))],
    }
