"""The steps for a parameter that is a whole number: compare its likelihood with the one before."""

from collections.abc import Iterator

from grader.inference.estimation.isolation import Line, Witnesses
from grader.inference.model.formulas import likelihood
from grader.inference.model.model import Method, Model
from grader.inference.model.region import region
from grader.inference.symbolic.algebra import (
    ONE,
    ZERO,
    add,
    depends,
    divide,
    factors,
    multiply,
    negate,
    power,
    subtract,
    tidy,
)
from grader.inference.symbolic.rearranging import (
    collected,
    denominator,
    multiplied_out,
    negate_terms,
    times,
)
from grader.notation.edit import call, substitute
from grader.notation.print.latex import latex
from grader.notation.tree import Call, Name, Node


def by_neighbours(
    model: Model, method: Method, name: str, level: Node, witnesses: Witnesses
) -> list[Line]:
    """The lines that end in `name <= level`; none if the ratio does not lead there."""
    unknown, whole = Name(name), likelihood(model, method)
    before = {name: subtract(unknown, ONE)}
    ratio = multiply(ONE, *_ratios(whole, name))
    below = denominator(ratio)
    above = multiply(ratio, below)
    gap = multiplied_out(subtract(below, above), lambda _: True, region(model, method).facts)
    coefficients = collected(gap, name)
    if coefficients.keys() != {unknown, ONE}:
        return []
    slope, limit = coefficients[unknown], negate_terms(coefficients[ONE])
    agreements = [
        *witnesses.values(call("/", call("*", ratio, substitute(whole, before)), whole)),
        *witnesses.values(call("/", call("/", limit, slope), level)),
    ]
    signs = [*witnesses.values(slope), *witnesses.values(below)]
    if not signs or min(signs) <= 0 or any(abs(x - 1) > 1e-9 for x in agreements):
        return []
    symbol = latex(unknown)
    opening = (
        f"${symbol}$ is a whole number, so compare each value with the one before. Most factors"
        rf" cancel: $$\frac{{L({symbol})}}{{L({symbol} - 1)}} = {latex(ratio)}$$ This is at least"
        " 1 when"
    )
    return [
        Line(opening, (call(">=", above, below),), name),
        Line("Multiply out, and cancel:", (call("<=", times(slope, unknown), limit),), name),
        *[Line("That is,", (call("<=", unknown, level),), name)] * (slope != ONE),
    ]


def _ratios(tree: Node, name: str) -> Iterator[Node]:
    """Each factor that holds the unknown, over what it is when the unknown is 1 less."""

    def earlier(node: Node) -> Node:
        return tidy(substitute(node, {name: subtract(Name(name), ONE)}))

    for base, exponent in factors(tree)[1]:
        match base:
            case _ if not depends(base, [name]):
                if (rise := subtract(exponent, earlier(exponent))) != ZERO:
                    yield power(base, rise)
            case Call("binomial", (n, k)):
                top, *bottom = (call("factorial", x) for x in (n, k, subtract(n, k)))
                yield from _ratios(power(divide(top, multiply(*bottom)), exponent), name)
            case Call("factorial", (n,)) if add(n, negate(earlier(n))) == ONE:
                yield power(n, exponent)
            case _:
                yield divide(power(base, exponent), earlier(power(base, exponent)))
