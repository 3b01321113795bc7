"""What NumPy, SciPy, R and calculators call things, and what each stands for."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from grader.notation.defined.definition import LOWER_TAIL
from grader.notation.defined.formulas import Keywords, formula_tree
from grader.notation.edit import call, number, substitute
from grader.notation.problems import NotationError
from grader.notation.tree import Call, Node

Apply = Callable[[str, list[Node], Keywords, int], Node]

# Each function's arguments, with any default, and its formula.
FORMULAS: dict[str, tuple[tuple[str, ...], str]] = {
    "float": (("x",), "x"),
    "int": (("x",), "sign(x)*floor(abs(x))"),
    "round": (("x", "digits=0"), "sign(x)*floor(abs(x)*10^digits + 1/2)/10^digits"),
    "Fraction": (("numerator", "denominator=1"), "numerator/denominator"),
    "square": (("x",), "x^2"),
    "cbrt": (("x",), "sign(x)*abs(x)^(1/3)"),
    "lchoose": (("n", "k"), "ln(binomial(n, k))"),
    "lfactorial": (("x",), "ln(factorial(x))"),
    "perm": (("n", "k"), "factorial(n)/factorial(n - k)"),
    "beta": (("a", "b"), "gamma(a)*gamma(b)/gamma(a + b)"),
    "lbeta": (("a", "b"), "lgamma(a) + lgamma(b) - lgamma(a + b)"),
    "binompdf": (("n", "p", "x"), "dbinom(x, n, p)"),
    "binomcdf": (("n", "p", "x"), "pbinom(x, n, p)"),
    "poissonpdf": (("mu", "x"), "dpois(x, mu)"),
    "poissoncdf": (("mu", "x"), "ppois(x, mu)"),
    "normalcdf": (("a", "b", "mu=0", "sigma=1"), "pnorm(b, mu, sigma) - pnorm(a, mu, sigma)"),
    "invNorm": (("p", "mu=0", "sigma=1"), "qnorm(p, mu, sigma)"),
}
# In lower case. Each is a function only before a bracket, where no declared name is spelt so.
CALL_SPELLINGS = {name.lower(): name for name in FORMULAS} | {
    **dict.fromkeys(("float64", "float32", "int64", "numeric", "decimal", "item"), "float"),
    **dict.fromkeys(("array", "asarray", "tensor", "list", "tuple"), "list"),
    **dict.fromkeys(("dot", "inner", "vdot", "crossprod"), "dot"),
    **{name: name for name in ("norm", "rep", "full", "ones")},
    "repeat": "rep",
    "rational": "Fraction",
    "frac": "Fraction",
    "trunc": "int",
    "ceiling": "ceil",
    "npr": "perm",
    "betaln": "lbeta",
    "loggamma": "lgamma",
    "absolute": "abs",
    "maximum": "max",
    "minimum": "min",
    "amax": "max",
    "amin": "min",
    "fsum": "sum",
    "fmean": "mean",
    "variance": "var",
    "pvariance": "np.var",
    "pstdev": "np.sd",
    "t": "transpose",
}
# After `np.` or as a method, where they differ from R's.
NUMPY_SPELLINGS = {
    "var": "np.var",
    "std": "np.sd",
    "cov": "np.cov",
    "corrcoef": "np.cor",
    "size": "len",
}


class _ScipyFamily(NamedTuple):
    """A distribution of scipy.stats, in terms of R's."""

    name: str
    shapes: tuple[str, ...] = ()
    arguments: tuple[str, ...] = ()  # R's, where they are not the shapes
    least: int | None = None  # of a count: what SciPy calls the value that R calls 0


_SCIPY_FAMILIES = {
    "norm": _ScipyFamily("norm"),
    "t": _ScipyFamily("t", ("df",)),
    "chi2": _ScipyFamily("chisq", ("df",)),
    "f": _ScipyFamily("f", ("dfn", "dfd")),
    "beta": _ScipyFamily("beta", ("a", "b")),
    "gamma": _ScipyFamily("gamma", ("a",)),
    "expon": _ScipyFamily("exp"),
    "uniform": _ScipyFamily("unif"),
    "cauchy": _ScipyFamily("cauchy"),
    "logistic": _ScipyFamily("logis"),
    "weibull_min": _ScipyFamily("weibull", ("c",)),
    "binom": _ScipyFamily("binom", ("n", "p"), least=0),
    "poisson": _ScipyFamily("pois", ("mu",), least=0),
    "geom": _ScipyFamily("geom", ("p",), least=1),
    "nbinom": _ScipyFamily("nbinom", ("n", "p"), least=0),
    "hypergeom": _ScipyFamily("hyper", ("M", "n", "N"), ("n", "M - n", "N"), least=0),
}
_METHODS = {"pdf": "d", "pmf": "d", "cdf": "p", "sf": "p", "ppf": "q", "isf": "q"}
LIBRARY_CALLS = frozenset(
    f"{family}.{log}{method}"
    for family in _SCIPY_FAMILIES
    for method, letter in _METHODS.items()
    for log in ("", "log")[: 1 + (letter != "q")]
)


def library_call(
    function: str, arguments: list[Node], keywords: Keywords, at: int, apply: Apply
) -> Node:
    if function in FORMULAS:
        names, formula = FORMULAS[function]
        return substitute(formula_tree(formula), _bound(function, names, arguments, keywords, at))
    name, _, spelt = function.partition(".")
    family, method = _SCIPY_FAMILIES[name], spelt.removeprefix("log")
    letter, is_count = _METHODS[method], family.least is not None
    first = "q" if letter == "q" else "k" if is_count else "x"
    names = (first, *family.shapes, "loc=0", *["scale=1"] * (not is_count))
    given = _bound(function, names, arguments, keywords, at)
    shapes = [substitute(formula_tree(text), given) for text in family.arguments or family.shapes]
    tail = [(LOWER_TAIL, number(0))] * method.endswith("sf")
    origin = _unless_identity("+", given["loc"], number(family.least or 0))
    scale = given.get("scale", number(1))
    if letter == "q":
        standard = apply(f"q{family.name}", [given[first], *shapes], tail, at)
        return _unless_identity("+", _unless_identity("*", standard, scale), origin)
    point = _unless_identity("/", _unless_identity("-", given[first], origin), scale)
    value = apply(letter + family.name, [point, *shapes], tail, at)
    value = _unless_identity("/", value, scale) if letter == "d" else value
    return value if method == spelt else Call("ln", (value,), (), at)


def _unless_identity(operator: str, left: Node, right: Node) -> Node:
    return left if right == number(int(operator in "*/")) else call(operator, left, right)


def _bound(
    function: str, names: Sequence[str], arguments: list[Node], keywords: Keywords, at: int
) -> dict[str, Node]:
    """Each argument under its name."""
    defaults = {name: default for name, _, default in (text.partition("=") for text in names)}
    given = dict(zip(defaults, arguments, strict=False))
    fits = len(arguments) <= len(names) and dict(keywords).keys() <= defaults.keys() - given.keys()
    given = {key: number(int(x)) for key, x in defaults.items() if x} | given | dict(keywords)
    if not fits or len(given) < len(names):
        cause = f"These arguments of '{function}' cannot be read."
        raise NotationError(cause, f"Write {function}({', '.join(names)}).", at)
    return given
