"""The student's work on the exercises about a whole posterior, with SciPy for their software."""

from scipy import stats

from tests.library.student import dot, works
from tests.library.wrong_student import errs


@works
def gamma_poisson(page):
    counts = page.numbers("the desk takes")
    a, b = page.number("shape a ="), page.number("rate b =")
    return from_gamma(page, a + sum(counts), b + len(counts))


def from_gamma(page, shape, rate):
    level = page.number("Give the", "interval") / 100
    return {
        "posterior": f"Gamma({shape:g}, {rate:g})",
        "mean": shape / rate,
        "variance": shape / rate**2,
        "interval": [*map(float, stats.gamma(shape, scale=1 / rate).interval(level))],
        "next_count": float(stats.nbinom(shape, rate / (rate + 1)).pmf(page.number("exactly"))),
    }


@works
def which_die(page):
    return from_rolls(page, page.column(1), page.numbers("in this order,"))


def from_rolls(page, held, rolls):
    sides = page.column(0)
    products = [
        count / sum(held) * (s >= max(rolls)) / s ** len(rolls)
        for s, count in zip(sides, held, strict=True)
    ]
    posterior = [product / sum(products) for product in products]
    following = page.number("it shows")
    return {
        "evidence": sum(products),
        "posterior": dict(zip(page.labels(0), posterior, strict=True)),
        "map": sides[posterior.index(max(posterior))],
        "mean": dot(posterior, sides),
        "next_roll": dot(posterior, [(s >= following) / s for s in sides]),
    }


def by_part(attempts, parts):
    return {part: [attempt[part] for attempt in attempts] for part in parts}


@errs
def gamma_poisson(page):  # noqa: F811
    counts = page.numbers("the desk takes")
    a, b, total, n = page.number("shape a ="), page.number("rate b ="), sum(counts), len(counts)
    slips = [(a, b), (total, n), (a + total, b + 1), (a + total, 1 / b + n), (a + total - 1, b + n)]
    attempts = [from_gamma(page, *slip) for slip in slips]
    return by_part(attempts, ["posterior", "mean", "variance", "interval"])


@errs
def which_die(page):  # noqa: F811
    held, rolls = page.column(1), page.numbers("in this order,")
    attempts = [from_rolls(page, [1] * 5, rolls), from_rolls(page, held, [max(rolls)])]
    return by_part(attempts, ["evidence", "posterior", "mean", "next_roll"])
