"""The built-in operators and functions: their names, and how many arguments they take."""

import sys

MANY = sys.maxsize

# The least and the most arguments. Every back end has an entry for each of these.
FUNCTIONS = {
    "ln": (1, 1),
    "log2": (1, 1),
    "log10": (1, 1),
    "exp": (1, 1),
    "sqrt": (1, 1),
    "abs": (1, 1),
    "binomial": (2, 2),
    "factorial": (1, 1),
    "gamma": (1, 1),
    "lgamma": (1, 1),
    "digamma": (1, 1),
    "trigamma": (1, 1),
    "erf": (1, 1),
    "erfc": (1, 1),
    "sign": (1, 1),
    "floor": (1, 1),
    "ceil": (1, 1),
    "min": (2, MANY),
    "max": (2, MANY),
    "len": (1, 1),
}
SPEC_FUNCTIONS = {"round": (1, 2), "if": (3, 3)}
REDUCTIONS = ("sum", "prod", "mean", "median", "min", "max")
BIG_OPERATORS = ("sum", "prod")  # the reductions that are written Σ and Π
LOGARITHMS = ("ln", "log2", "log10")
ADDITIVE_OPERATORS = frozenset({"+", "-", "neg"})
RATIONAL_OPERATORS = ADDITIVE_OPERATORS | {"*", "/"}
ARITHMETIC_OPERATORS = RATIONAL_OPERATORS | {"^"}
ORDERINGS = ("<", "<=", ">", ">=")
COMPARISONS = ("=", "!=", *ORDERINGS)
CONSTANTS = {"pi": "pi", "e": "e", "inf": "inf", "infinity": "inf", "infty": "inf"}

# Every spelling, in lower case. Those that are no function above are rewritten as they are read.
SPELLINGS = {
    name: name for name in (*FUNCTIONS, *REDUCTIONS, "log", "log1p", "expm1", "range", "zip")
} | {
    "log_2": "log2",
    "log_10": "log10",
    "log_e": "ln",
    "loge": "ln",
    "fabs": "abs",
    "binom": "binomial",
    "ncr": "binomial",
    "nck": "binomial",
    "comb": "binomial",
    "choose": "binomial",
    "nchoosek": "binomial",
    "fact": "factorial",
    "gammaln": "lgamma",
    "pow": "^",
    "power": "^",
    "product": "prod",
    "avg": "mean",
    "average": "mean",
    "bar": "mean",
    "length": "len",
}
