"""Students who use a wrong method on each library exercise, from the sheet alone.

Nothing here uses grader's own arithmetic. Each function reads a page and returns, for each part,
what the wrong methods come to.
"""

import math
import re
from collections import Counter
from statistics import fmean, median, pstdev, pvariance, stdev, variance

from tests.library.student import bigram_chance, bigrams, dot, letter_pairs, quoted

ERRING = {}


def errs(function):
    ERRING[function.__name__.replace("_", "-")] = function
    return function


def midrange(x):
    return (min(x) + max(x)) / 2


def centred(x):
    return [value - fmean(x) for value in x]


def end_points(x, y):
    (x0, y0), *_, (x1, y1) = sorted(zip(x, y, strict=True))
    return (y1 - y0) / (x1 - x0)


def any_slopes(x, y):
    ratios = [v / u for u, v in zip(x, y, strict=True)]
    return [sum(y) / sum(x), fmean(ratios), end_points(x, y)]


def slopes_through_origin(x, y):
    ratios = [v / u for u, v in zip(x, y, strict=True)]
    with_intercept = dot(centred(x), y) / dot(centred(x), x)
    inverse, swapped = dot(y, y) / dot(x, y), dot(x, y) / dot(y, y)
    farthest = ratios[x.index(max(x))]
    return [*any_slopes(x, y), median(ratios), with_intercept, inverse, swapped, farthest]


def slopes_with_intercept(x, y):
    u, v = centred(x), centred(y)
    others = [dot(v, v) / dot(u, v), dot(u, v) / dot(v, v), stdev(y) / stdev(x)]
    return [*any_slopes(x, y), dot(x, y) / dot(x, x), *others]


def errors(x, y, b):
    return [v - b * u for u, v in zip(x, y, strict=True)]


def spreads(x, y):
    e, n = errors(x, y, dot(x, y) / dot(x, x)), len(x)
    free = errors(centred(x), centred(y), dot(centred(x), y) / dot(centred(x), x))
    roots = [dot(e, e) / (n - 1), dot(e, e), dot(free, free) / n]
    return [*map(math.sqrt, roots), dot(e, e) / n, fmean(map(abs, e)), pstdev(y), stdev(y)]


def sums(x, y):
    return {"sum_xy": [sum(x) * sum(y)], "sum_xx": [sum(x) ** 2]}


@errs
def fish_slope(page):
    x, y = page.column(0), page.column(1)
    return {**sums(x, y), "slope": slopes_through_origin(x, y), "sigma": spreads(x, y)}


@errs
def least_squares(page):
    x, y = page.column(0), page.column(1)
    e = errors(x, y, dot(x, y) / dot(x, x))
    return {**fish_slope(page), "least": [dot(e, e) / 2, dot(e, e) / len(x), sum(map(abs, e))]}


@errs
def two_catches(page):
    x, y, u, v = map(page.column, range(4))
    return {
        "north_slope": slopes_through_origin(x, y),
        "south_slope": slopes_through_origin(u, v),
        "south_spread": spreads(u, v),
    }


@errs
def fish_line(page):
    x, y, length = page.column(0), page.column(1), page.number("for a trout")
    slopes = slopes_with_intercept(x, y)
    return {
        **sums(x, y),
        "slope": slopes,
        "intercept": [0.0, *(fmean(y) - b * fmean(x) for b in slopes)],
        "prediction": [fmean(y) + b * (length - fmean(x)) for b in slopes if b != slopes[3]],
    }


@errs
def fish_uniform_noise(page):
    x, y = page.column(0), page.column(1)
    e, rival = (
        errors(x, y, b) for b in (page.number("known: b ="), page.number("b =", "rival_width"))
    )
    largest = max(map(abs, e))
    return {
        "width": [max(e), (max(e) - min(e)) / 2, 2 * largest, 2 * fmean(map(abs, e))],
        "rival_width": [max(rival), largest],
    }


@errs
def normal_mean_variance(page):
    x = page.numbers("are:")
    return {
        "mean": [median(x), midrange(x), sum(x) / (len(x) - 1)],
        "variance": [
            variance(x),
            pstdev(x),
            len(x) * pvariance(x),
            fmean(map(abs, centred(x))) ** 2,
        ],
        "unbiased": [pvariance(x), stdev(x)],
    }


@errs
def poisson_rate(page):
    x, calls = page.numbers("hours:"), int(page.number("exactly"))
    rates = [median(x), midrange(x), sum(x) / (len(x) - 1), 1 / fmean(x)]
    chances = [rate**calls * math.exp(-rate) / math.factorial(calls) for rate in rates[:3]]
    return {"rate": [*rates, sum(x)], "chance": [*chances, x.count(calls) / len(x)]}


@errs
def exponential_rate(page):
    t, wait = page.numbers("in minutes:"), page.number("is over")
    rate, right = 1 / fmean(t), math.exp(-wait / fmean(t))
    rates = [
        fmean(t),
        1 / median(t),
        1 / midrange(t),
        fmean(1 / x for x in t),
        (len(t) - 1) / sum(t),
    ]
    others = [1 - right, rate * right, fmean(x > wait for x in t)]
    return {"rate": rates, "long_gap": [*others, *(math.exp(-r * wait) for r in rates)]}


@errs
def geometric_trials(page):
    x, tries = page.numbers("are:"), page.number("takes over")
    p, miss = 1 / fmean(x), 1 - 1 / fmean(x)
    guess = page.number("at p =", "value")
    value = sum(math.log(guess * (1 - guess) ** (throws - 1)) for throws in x)
    return {
        "value": [value / math.log(10), math.exp(value), value + len(x) * math.log(1 - guess)],
        "mle": [1 / (1 + fmean(x)), fmean(1 / k for k in x), 1 / median(x), fmean(x), miss],
        "long_round": [miss ** (tries - 1), miss ** (tries - 1) * p, 1 - miss**tries],
    }


@errs
def custom_density(page):
    x, low = page.numbers("give:"), page.number("x <", "worn")
    theta, mean = -1 / fmean(map(math.log, x)) - 1, fmean(x)
    in_base_ten = -1 / fmean(map(math.log10, x)) - 1
    return {
        "mle": [theta + 1, (2 * mean - 1) / (1 - mean), -1 / math.log(mean) - 1, in_base_ten],
        "worn": [low**theta, (theta + 1) * low**theta, 1 - low ** (theta + 1)],
    }


@errs
def uniform_endpoint(page):
    x, n = page.numbers("in minutes:"), int(page.number("N ="))
    return {
        "generous": [1 / page.number("θ =", "generous"), max(x) ** -n],
        "short": [page.number("θ =", "short") ** -n],
        "mle": [2 * fmean(x), max(x) * (n + 1) / n, fmean(x)],
    }


@errs
def capture_recapture(page):
    tagged, netted, both = (int(page.number(f"{name} =")) for name in "Mnk")
    ratio, chapman = tagged * netted / both, (tagged + 1) * (netted + 1) // (both + 1) - 1
    return {
        "fewest": [tagged + netted, max(tagged, netted)],
        "mle": [math.floor(ratio + 0.5), math.ceil(ratio), chapman],
    }


@errs
def censored_lifetimes(page):
    t = page.numbers(r"failed, at ages \S+ of")
    ages, s = t + page.numbers(r"ended, at ages \S+ of"), page.number("s =", "value")

    def log_likelihood(x):
        return sum(math.log(2 * age / s**2) - (age / s) ** 2 for age in x)

    return {
        "exponential": [fmean(t), fmean(ages), len(t) / sum(ages)],
        "value": [log_likelihood(t), log_likelihood(ages)],
    }


@errs
def coin_mle(page):
    heads, tosses = page.number("D ="), page.number("N =")
    return {"mle": [1 - heads / tosses, tosses / heads, heads / (tosses - heads)]}


@errs
def coin_likelihood(page):
    tosses = page.find(r"((?:heads|tails)(?:, (?:heads|tails))+)").split(", ")
    d, t, hs = tosses.count("heads"), tosses.count("tails"), page.numbers("at h =", "values")
    right = [h**d * (1 - h) ** t for h in hs]
    return {
        "values": [[math.comb(d + t, d) * p for p in right], [h**t * (1 - h) ** d for h in hs]],
        "logarithm": [math.log10(right[0]), math.log(math.comb(d + t, d) * right[0]), right[0]],
        "mle": [t / (d + t), d / t, 0.5],
    }


@errs
def coin_map(page):
    d, n, t = page.number("see D ="), page.number("N ="), page.number("θ =", "density")
    return {
        "constant": [1 / 6, 4],
        "density": [t * (1 - t)],
        "map": [d / n, (d + 2) / (n + 4), (d + 1) / (n + 1), (n - d + 1) / (n + 2)],
    }


@errs
def beta_posterior(page):
    d, n = page.number("D ="), page.number("N =")
    a0, b0 = page.number("with a ="), page.number("and b =")
    a, b = a0 + d, b0 + n - d
    mle, mode, mean = d / n, (a - 1) / (a + b - 2), a / (a + b)
    return {
        "mle": [mode, 1 - mle],
        "parameters": [[a, b0 + n], [a - 1, b - 1], [a0 + n - d, b0 + d]],
        "mode": [mle, mean, (a0 - 1) / (a0 + b0 - 2)],
        "mean": [mle, mode, a0 / (a0 + b0)],
        "next_toss": [mean, 1 - mode, 1 - mle],
        "two_heads": [mean**2, mode**2, mle**2],
    }


@errs
def normal_prior(page):
    z, x, y = page.numbers("level μ are"), page.column(0), page.column(1)
    s, t, m = (page.number(name) for name in ("deviation s =", "deviation t =", "mean m ="))
    weights = [0, s / t, (t / s) ** 2, s**2 / t, s / t**2]
    levels = [(sum(z) + w * m) / (len(z) + w) for w in (*weights, len(z), len(z) * (s / t) ** 2)]
    return {"level": levels, "ridge": [dot(x, y) / (dot(x, x) + w) for w in weights]}


@errs
def small_sample(page):
    heads = int(page.find(r"it lands \W*(\w+)") == "heads")
    rolls = page.numbers("and get:")
    faces, n = [rolls.count(face) for face in range(1, 7)], len(rolls)
    return {
        "mle": [0.5, (heads + 1) / 3],
        "add_one": [heads + 1.0, (heads + 1) / 2, float(heads)],
        "add_half": [(heads + 1) / 3, (heads + 0.5) / 3],
        "die": [[c / n for c in faces], [(c + 1) / n for c in faces]],
        "unseen": [0.0, 1 / (n + 6), 0.5 / n, 0.5 / (n + 1), 0.5 / (n + 6)],
    }


@errs
def smoothing_is_a_prior(page):
    counts, k = page.column(1), page.number("Take k =")
    a = page.number(r"prior Beta ?\(", "beta")
    tables = [
        {
            word: (c + top) / (sum(counts) + bottom)
            for word, c in zip(page.labels(0), counts, strict=True)
        }
        for top, bottom in ((0, 0), (1, 5), (k, 0), (k, k))
    ]
    return {"smoothed": tables, "dirichlet": [k, k - 1], "beta": [a, 2 * a - 2]}


@errs
def die_lagrange(page):
    c = page.column(1)
    return {"estimates": [[1 / 6] * 6, [(count + 1) / (sum(c) + 6) for count in c], c]}


@errs
def fish_species(page):
    catch = Counter(page.find(r"in order:\W*([a-z, ]+[a-z])").split(", "))
    shares = [count / catch.total() for count in catch.values()]
    return {
        "probabilities": [{name: (c + 1) / (catch.total() + 4) for name, c in catch.items()}],
        "error_rate": [max(shares), 1 - dot(shares, shares), 0.75],
    }


@errs
def genetic_linkage(page):
    a, b, c, d = page.column(1)
    total, linear = a + b + c + d, a - 2 * (b + c) - d
    guess = page.number("Starting from θ =")
    mle, other = (linear + math.sqrt(linear**2 + 8 * total * d)) / (2 * total), 2 * a / (2 + guess)
    return {
        "mle": [4 * d / total, (a - b - c + d) / total, 2 * d / (2 * d + b + c)],
        "em_step": [mle, (a + d) / total, (other + d) / (other + b + c + d)],
    }


@errs
def hidden_die(page):
    c, guess = page.column(1), page.numbers("guess to be")
    halved = [c[0], c[1] / 2, c[1] / 2, c[2], c[3] / 2, c[3] / 2]
    return {
        "expected": [c[1] / 2, sum(c) * guess[1], c[1] * guess[1]],
        "em_step": [[count / sum(c) for count in halved], guess],
        "total": [guess[1] + guess[2], 1 / 3],
    }


@errs
def valid_distribution(page):
    known = [page.number(word, "missing") for word in ("sun probability", "cloud", "rain")]
    weights = page.numbers("proportional to")
    return {"missing": [sum(known), 0.25], "loaded_die": [weights, [w / 6 for w in weights]]}


@errs
def sentence_letters(page):
    pairs = letter_pairs(page)
    f, s = page.find(r"f = \W+(\w)", "joint"), page.find(r"s = \W+(\w)", "joint")
    firsts, seconds = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    both, n = pairs.count(f + s), len(pairs)
    return {
        "first_letters": [{x.lower() for x in firsts}, {x.upper() for x in firsts}],
        "p_first": [1 / len(set(firsts)), firsts.count(f) / len(set(firsts))],
        "p_second": [1 / len(set(seconds)), seconds.count(s) / len(set(seconds))],
        "joint": [firsts.count(f) * seconds.count(s) / n**2, both / firsts.count(f)],
        "conditional": [both / n, both / seconds.count(s), seconds.count(s) / n],
    }


@errs
def bayes_rule(page):
    p, q, r = (
        page.number(pattern) for pattern in (r"gives P.*?\) =", r", P\(s.*?\) =", r"and P.*?\) =")
    )
    rate, hit = page.number("illness with probability"), page.number("positive with probability")
    alarm = page.number("have it, and")
    return {
        "reversed": [r, r * p, r * q / p],
        "positive": [hit * rate, hit + alarm, hit * rate + alarm],
        "ill": [hit, hit * rate, hit / (hit + alarm), hit * rate / (hit * rate + alarm)],
    }


@errs
def bigram_model(page):
    corpus = page.labels(0)
    words, pairs = " ".join(corpus).split(), [pair for line in corpus for pair in bigrams(line)]
    verb, word = page.find(r"P\((\w+)", "bigram"), page.find(r"(\w+)\)", "bigram")
    together, ends = pairs.count((word, verb)), pairs.count((word, "</s>"))
    chain = [bigram_chance(page, *pair) for pair in bigrams(quoted(page, "sentence"))]
    return {
        "tokens": [len(words), len(words) + 2 * len(corpus)],
        "unigram": [words.count(word) / (len(words) + marks * len(corpus)) for marks in (0, 2)],
        "bigram": [together / n for n in (len(pairs), words.count(verb), words.count(word) - ends)],
        "start": [words.count(quoted(page, "start")) / len(pairs)],
        "end": [ends / len(corpus)],
        "sentence": [math.prod(chain[:-1]), math.prod(chain[1:])],
    }


@errs
def perplexity(page):
    size = len(set(" ".join(page.labels(0)).split())) + 2
    familiar, strange = bigrams(quoted(page, "familiar")), bigrams(quoted(page, "strange"))
    k, plain = page.number("with k ="), math.prod(bigram_chance(page, *x) for x in familiar)

    def smoothed(pairs, size):
        return math.prod(bigram_chance(page, *pair, k, size) for pair in pairs)

    return {
        "size": [size - 2, size - 1, size + 1],
        "familiar": [plain ** (-1 / m) for m in (1, len(familiar) - 1, len(familiar) + 1)],
        "strange": [0],
        "smoothed": [smoothed(strange[:-1], size), *(smoothed(strange, size + d) for d in (-1, 1))],
        "smoothed_perplexity": [
            smoothed(strange, size) ** (-1 / (len(strange) + d)) for d in (-1, 1)
        ],
    }


@errs
def naive_bayes(page):
    classes, words = page.labels(1), {"good": [], "bad": []}
    for review, name in zip(page.labels(0), classes, strict=True):
        words[name] += review.split()
    known, word = {*words["good"], *words["bad"]}, page.find(r"P\((\w+)", "word_good")
    test = [w for w in re.findall(r"\w+", page.find("classify is ‘(.*?)’")) if w in known]

    def chances(own):
        count = own.count(word)
        return [count / len(own), *((count + 1) / (len(own) + v) for v in (0, len(set(own))))]

    no_prior = {
        name: math.prod((own.count(w) + 1) / (len(own) + len(known)) for w in test)
        for name, own in words.items()
    }
    return {
        "prior": [0.5, len(words["good"]) / sum(map(len, words.values()))],
        "word_good": chances(words["good"]),
        "word_bad": chances(words["bad"]),
        "joint": [no_prior],
        "posterior": [no_prior["good"] / sum(no_prior.values())],
    }
