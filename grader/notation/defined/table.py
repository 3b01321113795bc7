"""Every function that is defined by a formula, by name."""

from grader.notation.defined.definition import LOG, Definition
from grader.notation.defined.distributions import R_FAMILIES, definitions

_SQUARES = "sum((x_i - mean(x))^2)"
_PRODUCTS = "sum((x_i - mean(x))*(y_i - mean(y)))"
_RECIPROCALS = {"sec": "cos", "csc": "sin", "sech": "cosh", "csch": "sinh", "coth": "tanh"}
STATISTICS = {
    "var": Definition("x, ddof=1", f"{_SQUARES}/(len(x) - ddof)", vectors=1),
    "sd": Definition("x, ddof=1", f"sqrt({_SQUARES}/(len(x) - ddof))", vectors=1),
    "cov": Definition("x, y, ddof=1", f"{_PRODUCTS}/(len(x) - ddof)", vectors=2),
    "cor": Definition("x, y", f"{_PRODUCTS}/sqrt({_SQUARES}*sum((y_i - mean(y))^2))", vectors=2),
}
_JOINT_DENSITIES = {
    "dmultinom": Definition(
        "x, size, prob",
        "factorial(size)*prod((prob_i/sum(prob))^x_i/factorial(x_i))",
        requires="size = sum(x)",
        flags=(LOG,),
        vectors=3,
    ),
    "ddirichlet": Definition(
        "x, alpha",
        "gamma(sum(alpha))*prod(x_i^(alpha_i - 1)/gamma(alpha_i))",
        requires="min(alpha) > 0 and min(x) >= 0 and sum(x) = 1",
        flags=(LOG,),
        vectors=2,
    ),
    "dmvnorm": Definition(
        "x, mean, sigma",
        "exp(-matmul(x - mean, inverse(sigma), x - mean)/2)/sqrt(det(2*pi*sigma))",
        flags=(LOG,),
        vectors=3,
    ),
}
DEFINITIONS: dict[str, Definition] = {
    "sigmoid": Definition("x", "1/(1 + exp(-x))"),
    "logit": Definition("p", "ln(x/(1 - x))"),
    "cot": Definition("x", "cos(x)/sin(x)"),
    **{name: Definition("x", f"1/{other}(x)") for name, other in _RECIPROCALS.items()},
    **{f"a{name}": Definition("x", f"a{other}(1/x)") for name, other in _RECIPROCALS.items()},
    "acot": Definition("x", "atan(1/x)", edges=(("x = 0", "pi/2"),)),
    **STATISTICS,
    **_JOINT_DENSITIES,
    **{name: definition for family in R_FAMILIES for name, definition in definitions(family)},
}
DENSITIES = frozenset({*_JOINT_DENSITIES, *(f"d{family.name}" for family in R_FAMILIES)})
