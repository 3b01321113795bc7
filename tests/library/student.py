"""A student who works every library exercise from the sheet alone.

Nothing here uses grader's own arithmetic. Each function reads a page and returns what to type for
each part: text as it is, a number to round, or the words of the options to choose.
"""

import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from grader.document.passage import DataTable
from grader.render.text import plain_text

NUMBER = r"-?\d+(?:\.\d+)?(?:/\d+)?"
WORKERS = {}


def works(function):
    WORKERS[function.__name__.replace("_", "-")] = function
    return function


def read(passage):
    return " ".join(plain_text(passage, width=10_000).replace("−", "-").split())


def number(text):
    above, _, below = text.partition("/")
    return float(above) / float(below or 1)


def rounded(value):
    return float(f"{value:.3g}")


@dataclass
class Choose:
    """The options that hold any of these words."""

    words: list[str]


class Page:
    def __init__(self, sheet):
        self.parts = {part.id: part for part in sheet.parts}
        self.text = " ".join([read(sheet.text), *(read(part.prompt) for part in sheet.parts)])
        self.tables = [value for value in sheet.text.values if isinstance(value, DataTable)]

    def find(self, pattern, part=None):
        return re.search(pattern, read(self.parts[part].prompt) if part else self.text)[1]

    def numbers(self, before, part=None):
        found = self.find(rf"{before} ?({NUMBER}(?:, {NUMBER})*)", part)
        return [number(item) for item in found.split(", ")]

    def number(self, before, part=None):
        return self.numbers(before, part)[0]

    def labels(self, column):
        return [row[column] for row in self.tables[0].rows]

    def column(self, column):
        return [number(cell) for cell in self.labels(column)]

    def typed(self, part, answer, figures=3):
        if isinstance(answer, Choose):
            options = zip(self.parts[part].shape.labels, self.parts[part].options, strict=True)
            wanted = [re.compile(word) for word in answer.words]
            return ", ".join(
                letter for letter, text in options if any(w.search(read(text)) for w in wanted)
            )
        if isinstance(answer, list):
            return "[" + ", ".join(self.typed(part, item, figures) for item in answer) + "]"
        if isinstance(answer, dict):
            return ", ".join(f"{k}: {self.typed(part, v, figures)}" for k, v in answer.items())
        if isinstance(answer, set):
            return "{" + ", ".join(answer) + "}"
        figures = max(self.figures(part), figures)
        return f"{answer:.{figures}g}" if isinstance(answer, float) else str(answer)

    def figures(self, part):
        """As few as the sheet allows."""
        asked = re.search(r"(\d+) significant figures", read(self.parts[part].guide))
        return int(asked[1]) if asked else 3


def work(sheet):
    page = Page(sheet)
    return {part: page.typed(part, it) for part, it in WORKERS[sheet.exercise](page).items()}


def dot(x, y):
    return sum(a * b for a, b in zip(x, y, strict=True))


def through_origin(x, y):
    """The slope, and the squared errors that the slope as written down leaves."""
    b = dot(x, y) / dot(x, x)
    return b, sum((v - rounded(b) * u) ** 2 for u, v in zip(x, y, strict=True))


def sums(x, y):
    return {"sum_xy": f"{dot(x, y):.1f}", "sum_xx": f"{dot(x, x):.0f}"}


def letter_pairs(page):
    return [word[:2] for word in page.find(r"([A-Z][^.]*)\.").split()]


@works
def valid_distribution(page):
    tables = dict(zip("ABCD", map(page.column, range(1, 5)), strict=True))
    valid = [name for name, p in tables.items() if min(p) >= 0 and math.isclose(sum(p), 1)]
    known = [page.number(word, "missing") for word in ("sun probability", "cloud", "rain")]
    weights = page.numbers("proportional to")
    return {
        "valid": Choose([f"Table {name}" for name in valid]),
        "missing": 1 - sum(known),
        "fair_die": ["1/6"] * 6,
        "loaded_die": [weight / sum(weights) for weight in weights],
    }


@works
def sentence_letters(page):
    pairs = letter_pairs(page)
    f, s = page.find(r"f = \W+(\w)", "joint"), page.find(r"s = \W+(\w)", "joint")
    firsts, seconds = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    return {
        "first_letters": set(firsts),
        "second_letters": set(seconds),
        "p_first": f"{firsts.count(f)}/{len(pairs)}",
        "p_second": seconds.count(s) / len(pairs),
        "joint": pairs.count(f + s) / len(pairs),
        "conditional": pairs.count(f + s) / firsts.count(f),
    }


@works
def bayes_rule(page):
    pairs = letter_pairs(page)
    f, s = page.find(r"f = \W+(\w)", "reversed"), page.find(r"s = \W+(\w)", "reversed")
    rate, hit = page.number("illness with probability"), page.number("positive with probability")
    positive = rate * hit + (1 - rate) * page.number("have it, and")
    return {
        "rule": "r p / q",
        "reversed": pairs.count(f + s) / sum(pair[1] == s for pair in pairs),
        "positive": positive,
        "ill": rate * hit / rounded(positive),
    }


@works
def coin_likelihood(page):
    tosses = page.find(r"((?:heads|tails)(?:, (?:heads|tails))+)").split(", ")

    def likelihood(h):
        return math.prod(h if toss == "heads" else 1 - h for toss in tosses)

    candidates = page.numbers("at h =", "values")
    return {
        "formula": "h^D (1-h)^(N-D)",
        "values": list(map(likelihood, candidates)),
        "best": Choose([f"^{max(candidates, key=likelihood):g}0?$"]),
        "logarithm": math.log(likelihood(page.number("at h =", "logarithm"))),
        "mle": tosses.count("heads") / len(tosses),
    }


@works
def coin_mle(page):
    return {
        "likelihood": "C(N,D) theta^D (1-theta)^(N-D)",
        "log_likelihood": "D ln(theta) + (N-D) ln(1-theta) + const",
        "derivative": "D/theta - (N-D)/(1-theta)",
        "formula": "theta_ML = D/N",
        "mle": page.number("D =") / page.number("N ="),
    }


@works
def coin_map(page):
    heads, tosses, t = page.number("see D ="), page.number("N ="), page.number("θ =", "density")
    return {
        "constant": 6,
        "density": 6 * t * (1 - t),
        "log_posterior": f"{heads + 1:g} ln(theta) + {tosses - heads + 1:g} ln(1-theta)",
        "derivative": "(D+1)/θ - (N-D+1)/(1-θ)",
        "formula": "(D+1)/(N+2)",
        "map": (heads + 1) / (tosses + 2),
        "no_data": "1/2",
    }


@works
def fish_species(page):
    catch = Counter(page.find(r"in order:\W*([a-z, ]+[a-z])").split(", "))
    ((mode, most),) = catch.most_common(1)
    return {
        "counts": dict(catch),
        "formula": "c_i/sum(c_j)",
        "probabilities": {species: count / catch.total() for species, count in catch.items()},
        "single_answer": Choose([mode]),
        "error_rate": 1 - most / catch.total(),
    }


@works
def die_lagrange(page):
    counts = page.column(1)
    return {
        "lagrangian": "Σ c_i ln(π_i) + λ(Σ π_i - 1)",
        "derivative": "c_i/pi_i + lambda",
        "stationary": "-c_i/lambda",
        "multiplier": "-sum(c_i)",
        "formula": "c_i/N",
        "estimates": [count / sum(counts) for count in counts],
    }


@works
def hidden_die(page):
    pairs, guess = letter_pairs(page), page.numbers("guess to be")
    seen = {
        re.sub(r"\W", "", label): count
        for label, count in zip(page.labels(0), page.column(1), strict=True)
    }
    chance = Counter()
    for pair, p in zip(pairs, guess, strict=True):
        chance[pair] += p
    expected = [seen[pair] * p / chance[pair] for pair, p in zip(pairs, guess, strict=True)]
    return {
        "log_likelihood": "c_1 ln(p_1) + c_2 ln(p_2+p_3) + c_3 ln(p_4) + c_4 ln(p_5+p_6)",
        "expected": expected[1],
        "em_step": [count / sum(expected) for count in expected],
        "total": seen[page.find(r"‘(\w\w)’", "total")] / sum(expected),
        "estimable": Choose(["^p₁$", "p₅ . p₆", "p₁ . p₄"]),
    }


@works
def genetic_linkage(page):
    a, b, c, d = page.column(1)
    total, linear = a + b + c + d, a - 2 * (b + c) - d
    guess = page.number("Starting from θ =")
    hidden = a * guess / (2 + guess)
    return {
        "log_likelihood": "c_1 ln(2+θ) + (c_2+c_3) ln(1-θ) + c_4 ln θ",
        "derivative": "c_1/(2+θ) - (c_2+c_3)/(1-θ) + c_4/θ",
        "mle": (linear + math.sqrt(linear**2 + 8 * total * d)) / (2 * total),
        "em_step": (hidden + d) / (hidden + b + c + d),
    }


@works
def fish_slope(page):
    x, y = page.column(0), page.column(1)
    b, squares = through_origin(x, y)
    return {
        "likelihood": "prod(1/(sigma*sqrt(2 pi)) * exp(-(y_i - b x_i)^2/(2 sigma^2)))",
        "log_likelihood": "-N ln(sigma) - Σ(y_i - b x_i)²/(2σ²)",
        "derivative": "sum(x_i (y_i - b x_i))/sigma^2",
        "formula": "sum(x_i y_i)/sum(x_i^2)",
        **sums(x, y),
        "slope": b,
        "variance_formula": "sum((y_i - b x_i)^2)/N",
        "sigma": math.sqrt(squares / len(x)),
    }


@works
def fish_line(page):
    x, y = page.column(0), page.column(1)
    across = [value - fmean(x) for value in x]
    b = rounded(dot(across, y) / dot(across, across))
    a = rounded(fmean(y) - b * fmean(x))
    return {
        "log_likelihood": "-N/2 ln(2 pi sigma^2) - sum((y_i - a - b x_i)^2)/(2 sigma^2)",
        "derivative_a": "sum(y_i - a - b x_i)/sigma^2",
        "derivative_b": "sum(x_i (y_i - a - b x_i))/sigma^2",
        "slope_formula": "sum((x_i - xbar)(y_i - ybar))/sum((x_i - xbar)^2)",
        **sums(x, y),
        "slope": b,
        "intercept": a,
        "prediction": a + b * page.number("for a trout"),
    }


@works
def fish_uniform_noise(page):
    fish = list(zip(page.column(0), page.column(1), strict=True))
    slopes = page.number("known: b ="), page.number("b =", "rival_width")
    width = {b: max(abs(y - b * x) for x, y in fish) for b in slopes}
    return {
        "likelihood": "1/(2w)^N",
        "why": Choose(["shrinks"]),
        "formula": "max(|y_i - b x_i|)",
        "width": width[slopes[0]],
        "rival_width": width[slopes[1]],
        "better": Choose([f"= {min(width, key=width.get):g}$"]),
    }


@works
def least_squares(page):
    x, y = page.column(0), page.column(1)
    b, squares = through_origin(x, y)
    return {
        "squares": "Σ(y_i - b x_i)^2",
        "negative_log": "0.5 sum((y_i - b x_i)^2)",
        "formula": "sum(x_i y_i)/sum(x_i^2)",
        **sums(x, y),
        "slope": b,
        "other_sigma": Choose(["same"]),
        "least": squares,
        "sigma": math.sqrt(rounded(squares) / len(x)),
    }


@works
def two_catches(page):
    north = through_origin(page.column(0), page.column(1))
    south = through_origin(page.column(2), page.column(3))
    return {
        "larger_slope": Choose(["North" if north[0] > south[0] else "South"]),
        "larger_spread": Choose(["North" if north[1] > south[1] else "South"]),
        "north_slope": north[0],
        "south_slope": south[0],
        "south_spread": math.sqrt(south[1] / 8),
    }


@works
def small_sample(page):
    heads = int(page.find(r"it lands \W*(\w+)") == "heads")
    rolls = page.numbers("and get:")
    return {
        "mle": heads,
        "add_one": f"{heads + 1}/3",
        "add_half": (heads + 0.5) / 2,
        "die": [(rolls.count(face) + 1) / (len(rolls) + 6) for face in range(1, 7)],
        "unseen": (rolls.count(page.number("never showed a")) + 0.5) / (len(rolls) + 3),
        "why": Choose(["impossible"]),
    }


@works
def smoothing_is_a_prior(page):
    counts, k = page.column(1), page.number("Take k =")
    shares = [(count + k) / (sum(counts) + 5 * k) for count in counts]
    return {
        "smoothed": dict(zip(page.labels(0), shares, strict=True)),
        "log_posterior": "sum((c_i + k) ln(p_i))",
        "formula": "(c_i + k)/(N + kV)",
        "dirichlet": k + 1,
        "beta": page.number(r"prior Beta ?\(", "beta") - 1,
    }


@works
def beta_posterior(page):
    heads = page.number("D =")
    a, b = page.number("with a =") + heads, page.number("and b =") + page.number("N =") - heads
    return {
        "mle": heads / page.number("N ="),
        "posterior": "theta^(D+a-1) (1-theta)^(N-D+b-1)",
        "parameters": [a, b],
        "mode": (a - 1) / (a + b - 2),
        "mean": a / (a + b),
        "next_toss": b / (a + b),
        "two_heads": a / (a + b) * (a + 1) / (a + b + 1),
    }


@works
def normal_prior(page):
    z, x, y = page.numbers("level μ are"), page.column(0), page.column(1)
    weight = (page.number("deviation s =") / page.number("deviation t =")) ** 2
    return {
        "derivative": "sum(z_j - mu)/s^2 - (mu - m)/t^2",
        "level_formula": "(t^2 sum(z_j) + s^2 m)/(N t^2 + s^2)",
        "level": (sum(z) + weight * page.number("mean m =")) / (len(z) + weight),
        "penalty": "(s/t)^2",
        "ridge_formula": "sum(x_i y_i)/(sum(x_i^2) + s^2/t^2)",
        "ridge": dot(x, y) / (dot(x, x) + weight),
    }


def bigrams(sentence):
    return list(pairwise(["<s>", *sentence.split(), "</s>"]))


def bigram_chance(page, before, word, k=0, size=0):
    seen = [pair for sentence in page.labels(0) for pair in bigrams(sentence)]
    return (seen.count((before, word)) + k) / (sum(a == before for a, _ in seen) + k * size)


def quoted(page, part):
    return page.find("‘(.*?)’", part)


@works
def bigram_model(page):
    tokens = [word for sentence in page.labels(0) for _, word in bigrams(sentence)]
    verb, before = page.find(r"P\((\w+)", "bigram"), page.find(r"(\w+)\)", "bigram")
    chain = bigrams(quoted(page, "sentence"))
    return {
        "tokens": len(tokens),
        "unigram": tokens.count(quoted(page, "unigram")) / len(tokens),
        "bigram": bigram_chance(page, before, verb),
        "start": bigram_chance(page, "<s>", quoted(page, "start")),
        "end": bigram_chance(page, quoted(page, "end"), "</s>"),
        "sentence": math.prod(bigram_chance(page, *pair) for pair in chain),
    }


@works
def perplexity(page):
    size = len({word for sentence in page.labels(0) for word in sentence.split()}) + 2
    familiar, strange = bigrams(quoted(page, "familiar")), bigrams(quoted(page, "strange"))
    k = page.number("with k =")
    smoothed = math.prod(bigram_chance(page, *pair, k, size) for pair in strange)
    plain = math.prod(bigram_chance(page, *pair) for pair in familiar)
    return {
        "size": size,
        "familiar": plain ** (-1 / len(familiar)),
        "strange": "infinity",
        "smoothed": smoothed,
        "smoothed_perplexity": rounded(smoothed) ** (-1 / len(strange)),
    }


@works
def naive_bayes(page):
    classes, words = page.labels(1), {"good": [], "bad": []}
    for review, name in zip(page.labels(0), classes, strict=True):
        words[name] += review.split()
    known = {*words["good"], *words["bad"]}

    def chance(word, name):
        return (words[name].count(word) + 1) / (len(words[name]) + len(known))

    test = [word for word in page.find("classify is ‘(.*?)’").split() if word in known]
    prior = {name: classes.count(name) / len(classes) for name in words}
    joint = {
        name: rounded(prior[name] * math.prod(chance(w, name) for w in test)) for name in words
    }
    word = page.find(r"P\((\w+)", "word_good")
    return {
        "prior": prior["good"],
        "word_good": chance(word, "good"),
        "word_bad": chance(word, "bad"),
        "joint": joint,
        "posterior": joint["good"] / sum(joint.values()),
    }


@works
def poisson_rate(page):
    rate, calls = rounded(fmean(page.numbers("hours:"))), int(page.number("exactly"))
    return {
        "likelihood": "prod(lambda^x_i e^(-lambda)/x_i!)",
        "log_likelihood": "ln(lambda) sum(x_i) - N lambda",
        "derivative": "sum(x_i)/lambda - N",
        "formula": "xbar",
        "rate": rate,
        "chance": rate**calls * math.exp(-rate) / math.factorial(calls),
    }


@works
def exponential_rate(page):
    rate = rounded(1 / fmean(page.numbers("in minutes:")))
    return {
        "likelihood": "λ^N exp(-λ Σt_i)",
        "log_likelihood": "N ln λ - λ Σt_i",
        "derivative": "N/λ - Σt_i",
        "formula": "N/Σt_i",
        "rate": rate,
        "long_gap": math.exp(-rate * page.number("is over")),
    }


@works
def geometric_trials(page):
    x, guess = page.numbers("are:"), page.number("at p =", "value")
    p = rounded(1 / fmean(x))
    return {
        "likelihood": "p^N (1-p)^(sum(x_i) - N)",
        "log_likelihood": "N ln(p) + (sum(x_i) - N) ln(1-p)",
        "value": sum(math.log(guess * (1 - guess) ** (throws - 1)) for throws in x),
        "derivative": "N/p - sum(x_i - 1)/(1-p)",
        "formula": "1/mean(x)",
        "mle": p,
        "long_round": (1 - p) ** page.number("takes over"),
    }


@works
def normal_mean_variance(page):
    x = page.numbers("are:")
    squares = sum((height - rounded(fmean(x))) ** 2 for height in x)
    return {
        "log_likelihood": "-N ln(σ) - Σ(x_i - μ)²/(2σ²)",
        "derivative_mu": "Σ(x_i - μ)/σ²",
        "derivative_sigma": "-N/σ + Σ(x_i - μ)²/σ³",
        "mean": fmean(x),
        "variance_formula": "sum((x_i - xbar)^2)/N",
        "variance": squares / len(x),
        "unbiased": squares / (len(x) - 1),
        "why": Choose(["closer to their own"]),
    }


@works
def custom_density(page):
    theta = rounded(-1 / fmean(map(math.log, page.numbers("give:"))) - 1)
    return {
        "likelihood": "(theta+1)^N prod(x_i)^theta",
        "log_likelihood": "N ln(theta+1) + theta sum(ln(x_i))",
        "derivative": "N/(theta+1) + sum(ln x_i)",
        "formula": "-N/sum(ln(x_i)) - 1",
        "mle": theta,
        "worn": page.number("x <", "worn") ** (theta + 1),
    }


@works
def uniform_endpoint(page):
    x = page.numbers("in minutes:")
    return {
        "likelihood": "1/theta^N",
        "derivative": "-N/theta",
        "generous": page.number("θ =", "generous") ** -len(x),
        "short": 0,
        "formula": "max(x)",
        "mle": max(x),
    }


@works
def capture_recapture(page):
    tagged, netted, both = (int(page.number(f"{name} =")) for name in "Mnk")
    fewest = tagged + netted - both

    def likelihood(total):
        return math.comb(total - tagged, netted - both) / math.comb(total, netted)

    return {
        "fewest": fewest,
        "likelihood": "C(M,k) C(T-M, n-k)/C(T,n)",
        "ratio": "(T-M)(T-n)/(T(T-M-n+k))",
        "mle": next(t for t in range(fewest, 10_000) if likelihood(t + 1) < likelihood(t)),
    }


@works
def censored_lifetimes(page):
    t = page.numbers(r"failed, at ages \S+ of")
    ages = t + page.numbers(r"ended, at ages \S+ of")
    s = page.number("s =", "value")

    def score(k):
        powers = [age**k for age in ages]
        return 1 / k + fmean(map(math.log, t)) - dot(powers, map(math.log, ages)) / sum(powers)

    return {
        "survivor": Choose([r"^S\(c\)"]),
        "log_likelihood": "-N ln(s) - (sum(t_i) + sum(c_j))/s",
        "formula": "(sum(t_i) + sum(c_j))/N",
        "exponential": sum(ages) / len(t),
        "value": sum(math.log(2 * age / s**2) for age in t) - dot(ages, ages) / s**2,
        "shape": min((tenths / 10 for tenths in range(10, 51)), key=lambda k: abs(score(k))),
    }


def rounding_on_the_way(name, page):
    """Other honest answers, in which a sum, mean or product was written down to three figures."""
    r = rounded
    match name:
        case "custom-density":
            logs = list(map(math.log, page.numbers("give:")))
            totals = r(sum(logs)), sum(map(r, logs)), len(logs) * r(fmean(logs))
            return {"mle": [-len(logs) / total - 1 for total in totals]}
        case "exponential-rate":
            mean, wait = fmean(page.numbers("in minutes:")), page.number("is over")
            powers = wait / r(mean), r(wait / mean), r(r(1 / mean) * wait)
            return {"rate": [1 / r(mean)], "long_gap": [math.exp(-power) for power in powers]}
        case "geometric-trials":
            mean, tries = fmean(page.numbers("are:")), page.number("takes over")
            return {"mle": [1 / r(mean)], "long_round": [r(1 - 1 / mean) ** tries]}
        case "poisson-rate":
            rate, calls = fmean(page.numbers("hours:")), int(page.number("exactly"))
            return {"chance": [r(rate**calls) * r(math.exp(-rate)) / math.factorial(calls)]}
        case "bayes-rule":
            rate, alarm = page.number("illness with probability"), page.number("have it, and")
            ill, well = r(rate * page.number("positive with probability")), r((1 - rate) * alarm)
            return {"positive": [ill + well], "ill": [ill / r(ill + well)]}
        case "fish-slope" | "least-squares":
            x, y = page.column(0), page.column(1)
            b = dot(x, y) / dot(x, x)
            errors = [r(v - r(b) * u) for u, v in zip(x, y, strict=True)]
            return {"sigma": [math.sqrt(r(dot(errors, errors) / len(x)))]}
        case "fish-line":
            x, y = page.column(0), page.column(1)
            across = [value - fmean(x) for value in x]
            b = r(dot(across, y) / dot(across, across))
            return {"intercept": [r(fmean(y)) - b * r(fmean(x))]}
    return {}
