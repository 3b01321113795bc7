"""Derivatives of trees. Needs no SymPy, so it also serves while marking."""

from collections.abc import Callable, Collection

from grader.errors import ExerciseError
from grader.inference.symbolic.algebra import (
    HALF,
    ONE,
    TWO,
    ZERO,
    add,
    apply,
    depends,
    distribute,
    divide,
    factors,
    multiply,
    negate,
    power,
    product,
    split,
    subtract,
    terms,
)
from grader.notation.defined.formulas import expanded
from grader.notation.defined.matrices import written_out
from grader.notation.edit import (
    free_names,
    indexed_vectors,
    nodes,
    number,
    numeric,
    rename_index,
    uses_index,
)
from grader.notation.functions import COMPARISONS
from grader.notation.print.text import plain
from grader.notation.tree import Call, Constant, Entry, Name, Node, Reduction

_JUMPS = frozenset((*COMPARISONS, "floor", "ceil", "round", "sign", "and", "or", "not"))


class NoDerivative(ExerciseError):
    """The formula uses something that has no derivative."""


def _erf_slope(u: Node) -> Node:
    return divide(multiply(TWO, apply("exp", negate(power(u, TWO)))), apply("sqrt", Constant("pi")))


def _normal_density(u: Node, log_divisor: Node = ZERO) -> Node:
    exponent = subtract(negate(multiply(HALF, power(u, TWO))), log_divisor)
    return divide(apply("exp", exponent), apply("sqrt", multiply(TWO, Constant("pi"))))


def _inverse_root(first: Node, second: Node) -> Node:
    return divide(ONE, apply("sqrt", add(first, second)))


def _gamma_density(a: Node, x: Node) -> Node:
    log = subtract(multiply(subtract(a, ONE), apply("ln", x)), add(x, apply("lgamma", a)))
    return apply("exp", log)


def _beta_density(a: Node, b: Node, x: Node) -> Node:
    powers = (power(base, subtract(shape, ONE)) for base, shape in ((x, a), (subtract(ONE, x), b)))
    top = multiply(apply("gamma", add(a, b)), *powers)
    return divide(top, multiply(apply("gamma", a), apply("gamma", b)))


# In the last argument, the shapes being fixed.
_TAIL_SLOPES: dict[str, Callable[..., Node]] = {
    "gammainc": _gamma_density,
    "gammaincc": lambda a, x: negate(_gamma_density(a, x)),
    "betainc": _beta_density,
}
_SLOPES: dict[str, Callable[[Node], Node]] = {
    "ln": lambda u: divide(ONE, u),
    "log2": lambda u: divide(ONE, multiply(u, apply("ln", TWO))),
    "log10": lambda u: divide(ONE, multiply(u, apply("ln", number(10)))),
    "exp": lambda u: apply("exp", u),
    "sqrt": lambda u: divide(HALF, apply("sqrt", u)),
    "abs": lambda u: divide(u, apply("abs", u)),
    "gamma": lambda u: multiply(apply("gamma", u), apply("digamma", u)),
    "factorial": lambda u: multiply(apply("factorial", u), apply("digamma", add(u, ONE))),
    "digamma": lambda u: apply("trigamma", u),
    "erf": _erf_slope,
    "erfc": lambda u: negate(_erf_slope(u)),
    "lgamma": lambda u: apply("digamma", u),
    "Phi": _normal_density,
    "lnPhi": lambda u: _normal_density(u, apply("lnPhi", u)),
    "probit": lambda u: divide(ONE, _normal_density(apply("probit", u))),
    "sin": lambda u: apply("cos", u),
    "cos": lambda u: negate(apply("sin", u)),
    "tan": lambda u: divide(ONE, power(apply("cos", u), TWO)),
    "asin": lambda u: _inverse_root(ONE, negate(power(u, TWO))),
    "acos": lambda u: negate(_inverse_root(ONE, negate(power(u, TWO)))),
    "atan": lambda u: divide(ONE, add(ONE, power(u, TWO))),
    "sinh": lambda u: apply("cosh", u),
    "cosh": lambda u: apply("sinh", u),
    "tanh": lambda u: subtract(ONE, power(apply("tanh", u), TWO)),
    "asinh": lambda u: _inverse_root(power(u, TWO), ONE),
    "acosh": lambda u: _inverse_root(power(u, TWO), negate(ONE)),
    "atanh": lambda u: divide(ONE, subtract(ONE, power(u, TWO))),
}


def differentiate(tree: Node, of: Name | Entry) -> Node:
    """The derivative with respect to a scalar, one entry, or the entry at a free index."""
    if of.name not in free_names(tree):
        return ZERO
    match tree:
        case Name() | Entry() if tree == of:
            return ONE
        case Entry(index=int()) if isinstance(of, Entry) and isinstance(of.index, int):
            return ZERO
        case Call("+" | "-" | "neg") if len(parts := terms(tree)) > 1:
            return add(*(differentiate(term, of) for term in parts))
        case Call("*" | "/" | "^" | "neg"):
            return _of_product(tree, of)
        case Call():
            return _of_call(tree, of)
        case Reduction():
            return _of_reduction(tree, of)
    raise _no_derivative(tree, of)


def _of_product(tree: Node, of: Name | Entry) -> Node:
    coefficient, powers = factors(tree)
    parts = []
    for position, (base, exponent) in enumerate(powers):
        before = product(coefficient, powers[:position])
        after = product(ONE.value, powers[position + 1 :])
        if (slope := differentiate(base, of)) != ZERO:
            if isinstance(base, Call) and base.function in ("*", "/") and numeric(exponent) is None:
                # Keeps (x/s)^k whole, as books do.
                change = multiply(power(base, exponent), divide(slope, base))
            else:
                change = multiply(slope, power(base, subtract(exponent, ONE)))
            parts.append(multiply(before, exponent, change, after))
        if (slope := differentiate(exponent, of)) != ZERO:
            parts.append(multiply(before, slope, power(base, exponent), apply("ln", base), after))
    return add(*parts)


def _of_call(tree: Call, of: Name | Entry) -> Node:
    match tree.function, tree.arguments:
        case function, (inner,) if function in _SLOPES:
            return multiply(differentiate(inner, of), _SLOPES[function](inner))
        case "binomial", (n, k):
            top, *bottom = (apply("factorial", part) for part in (n, k, subtract(n, k)))
            quotient = divide(top, multiply(*bottom))
            return multiply(tree, distribute(divide(ONE, quotient), differentiate(quotient, of)))
        case "min" | "max", _:
            return differentiate(by_absolute_value(tree), of)
        case "if", (condition, yes, no):
            return Call("if", (condition, differentiate(yes, of), differentiate(no, of)))
        case "logsumexp", logs:
            shares = (apply("exp", subtract(log, tree)) for log in logs)
            return add(*map(multiply, shares, (differentiate(log, of) for log in logs)))
        case function, _ if function in _JUMPS:
            return ZERO
        case function, (*shapes, x) if function in _TAIL_SLOPES:
            if all(differentiate(shape, of) == ZERO for shape in shapes):
                return multiply(differentiate(x, of), _TAIL_SLOPES[function](*shapes, x))
        case function, (*shapes, p) if (tail := function.removesuffix("inv")) in _TAIL_SLOPES:
            if all(differentiate(shape, of) == ZERO for shape in shapes):
                return divide(differentiate(p, of), _TAIL_SLOPES[tail](*shapes, tree))
        case _ if (formula := expanded(written_out(tree))) != tree:
            return differentiate(formula, of)
    raise _no_derivative(tree, of)


def _of_reduction(tree: Reduction, of: Name | Entry) -> Node:
    if tree.function == "prod":
        logs = Reduction("sum", tree.index, apply("ln", tree.body), tree.limits)
        return multiply(tree, differentiate(logs, of))
    vectors = indexed_vectors(tree.body, tree.index)
    if isinstance(of, Entry) and of.name in vectors:
        if tree.function != "sum" or tree.limits is not None:
            raise _no_derivative(tree, of)
        # Only one term of the sum holds the entry.
        slope = differentiate(tree.body, Entry(of.name, tree.index))
        return rename_index(slope, tree.index, of.index)
    if tree.function not in ("sum", "mean"):
        raise _no_derivative(tree, of)
    slope = differentiate(tree.body, of)
    if slope == ZERO:
        return ZERO
    varying, fixed = split(slope, lambda node: uses_index(node, tree.index))
    if varying != ONE or tree.limits is not None:
        return multiply(fixed, Reduction(tree.function, tree.index, varying, tree.limits))
    if tree.function == "mean":
        return fixed
    count = apply("len", Name(vectors[0])) if vectors else Reduction("sum", tree.index, ONE)
    return multiply(count, fixed)


def has_jumps(tree: Node, names: Collection[str]) -> bool:
    """Whether the formula jumps as these move, which its derivative does not show."""
    calls = (node for node in nodes(tree) if isinstance(node, Call))
    return any(node.function in _JUMPS and depends(node, names) for node in calls)


def by_absolute_value(extreme: Call) -> Node:
    """`min` or `max` of scalars written with `abs`, so that there is one kind of kink."""
    result, *others = extreme.arguments
    for other in others:
        gap = apply("abs", subtract(result, other))
        signed = gap if extreme.function == "max" else negate(gap)
        result = multiply(HALF, add(result, other, signed))
    return result


def _no_derivative(tree: Node, of: Node) -> NoDerivative:
    return NoDerivative(f"'{plain(tree)}' has no derivative with respect to {plain(of)}.")
