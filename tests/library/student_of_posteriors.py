"""The student's work on the exercises about a whole posterior, with SciPy for their software."""

from scipy import stats

from tests.library.student import dot, works


@works
def gamma_poisson(page):
    counts = page.numbers("the desk takes")
    shape = page.number("shape a =") + sum(counts)
    rate = page.number("rate b =") + len(counts)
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
    sides, held, rolls = page.column(0), page.column(1), page.numbers("in this order,")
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
