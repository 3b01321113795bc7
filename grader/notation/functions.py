"""The built-in operators and functions: their names, and how many arguments they take."""

import sys

from grader.notation.defined.table import DEFINITIONS

MANY = sys.maxsize

# The least and the most arguments. Every back end has an entry for each of these.
_BASIC = {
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
TRIGONOMETRIC = tuple(
    f"{inverse}{name}{hyperbolic}"
    for inverse in ("", "a")
    for hyperbolic in ("", "h")
    for name in ("sin", "cos", "tan")
)
# The regularised incomplete gamma and beta functions and their inverses, under SciPy's names.
INCOMPLETE = {
    **dict.fromkeys(("gammainc", "gammaincc", "gammaincinv", "gammainccinv"), (2, 2)),
    **dict.fromkeys(("betainc", "betaincinv"), (3, 3)),
}
MATRIX_FUNCTIONS = {"matmul": (2, MANY), "transpose": (1, 1), "inverse": (1, 1), "det": (1, 1)}
FUNCTIONS = {
    **_BASIC,
    **dict.fromkeys(("Phi", "lnPhi", "probit", *TRIGONOMETRIC), (1, 1)),
    **INCOMPLETE,
    **MATRIX_FUNCTIONS,
    "sort": (1, 1),
    "quantile": (2, 2),
    "slice": (3, 3),
    # The walk gives every back end these, from their formulas.
    **{
        name: (1, len(definition.names) + len(definition.flags))
        for name, definition in DEFINITIONS.items()
    },
}
# Names such as `sd`, `dt` and `pf` suit data and symbols too, so a declared name hides these.
SHADOWABLE = frozenset(FUNCTIONS.keys() - _BASIC.keys())
# Those that take a whole vector, and not each entry in turn.
OF_VECTORS = frozenset(
    {"at", "len", "sort", "quantile", "slice", *MATRIX_FUNCTIONS}
    | {name for name, definition in DEFINITIONS.items() if definition.vectors}
)
TRUTH_VALUES = {"TRUE": 1, "True": 1, "T": 1, "FALSE": 0, "False": 0, "F": 0}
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
    name.lower(): name
    for name in (*FUNCTIONS, *REDUCTIONS, "log", "log1p", "expm1", "range", "zip")
} | {
    **{f"arc{name[1:]}": name for name in TRIGONOMETRIC if name.startswith("a")},
    **{f"ar{name}": f"a{name}" for name in ("sinh", "cosh", "tanh")},
    **{f"arc{name}": f"a{name}" for name in ("sec", "csc", "cot")},
    "phi": "dnorm",  # The capital is told apart before a name's case is forgiven.
    "cosec": "csc",
    "expit": "sigmoid",
    "invlogit": "sigmoid",
    "corr": "cor",
    "stdev": "sd",
    "sorted": "sort",
    "inv": "inverse",
    "solve": "inverse",
    "determinant": "det",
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
