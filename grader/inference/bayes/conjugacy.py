"""Recognising a posterior as one of the families, from the shape of its logarithm's slope."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from grader.inference.families.family import Distribution
from grader.inference.families.table import FAMILIES
from grader.inference.model.formulas import log_likelihood, slope_of
from grader.inference.model.model import Method, Model, cached_on_model
from grader.inference.model.region import region
from grader.inference.symbolic.algebra import (
    ONE,
    ZERO,
    add,
    apply,
    depends,
    divide,
    negate,
    split,
    subtract,
    terms,
    tidy,
)
from grader.inference.symbolic.calculus import NoDerivative, has_jumps
from grader.notation.edit import substitute, uses_index
from grader.notation.tree import Entry, Name, Node


@dataclass(frozen=True)
class Conjugate:
    distribution: Distribution
    unknown: Name | Entry

    @cached_property
    def mean(self) -> Node:
        return self.distribution.formula(self.distribution.family.mean, self.unknown)

    @cached_property
    def density(self) -> Node:
        return self.distribution.formula(self.distribution.family.density, self.unknown)

    @cached_property
    def conditions(self) -> tuple[Node, ...]:
        """What makes it a distribution, rather than something with an infinite integral."""
        requires = self.distribution.family.requires
        return tuple(self.distribution.formula(text, self.unknown) for text in requires)


@cached_on_model
def conjugate(model: Model, extra: Node = ZERO) -> Conjugate | None:
    """The posterior's family and arguments, after adding `extra` to its logarithm."""
    where = region(model, Method.MAP)
    if len(model.parameters) != 1 or model.parameters[0].integer or where.joint:
        return None
    (parameter,) = model.parameters
    unknown = Name(parameter.name) if parameter.length is None else Entry(parameter.name, "i")
    log = add(log_likelihood(model, Method.MAP), extra)
    if has_jumps(log, model.names):
        return None
    try:
        slope = slope_of(model, log, unknown)
        curvature = slope_of(model, slope, unknown)
    except NoDerivative:
        return None
    weights = _weights(slope, parameter.name)
    over, over_rest = divide(ONE, unknown), divide(ONE, subtract(ONE, unknown))
    first = add(weights.get(over, ZERO), ONE)
    bounds = where.bounds(parameter.name)
    arguments: tuple[Node, ...]
    if isinstance(unknown, Entry):
        fits = (
            parameter.total == ONE
            and bounds in ((ZERO, ONE), (ZERO, None))
            and weights.keys() <= {over}
        )
        if not fits or not uses_index(first, "i"):
            return None
        family, arguments = "dirichlet", (first,)
    elif bounds == (ZERO, ONE) and weights.keys() <= {over, over_rest}:
        family, arguments = "beta", (first, subtract(ONE, weights.get(over_rest, ZERO)))
    elif bounds == (ZERO, None) and weights.keys() <= {over, ONE}:
        family, arguments = "gamma", (first, add(negate(weights.get(ONE, ZERO))))
    elif bounds == (None, None) and not depends(curvature, [parameter.name]):
        precision = add(negate(curvature))
        mean = divide(tidy(substitute(slope, {parameter.name: ZERO})), precision)
        family, arguments = "normal", (mean, apply("sqrt", divide(ONE, precision)))
    else:
        return None
    return Conjugate(Distribution(FAMILIES[family], arguments), unknown)


def _weights(slope: Node, name: str) -> Mapping[Node, Node]:
    """The slope as a sum of functions of the parameter, each with a weight that is free of it."""
    weights: dict[Node, Node] = {}
    for term in terms(slope):
        shape, weight = split(term, lambda node: depends(node, [name]))
        weights[shape] = add(weights.get(shape, ZERO), weight)
    return weights
