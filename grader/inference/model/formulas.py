"""The likelihood, its logarithm, the Lagrangian and their derivatives, as trees."""

from itertools import chain, count

from grader.errors import ExerciseError
from grader.inference.families.factor import Factor
from grader.inference.model.model import Method, Model, cached_on_model
from grader.inference.model.region import region
from grader.inference.symbolic.algebra import (
    ONE,
    add,
    depends,
    distribute,
    divide,
    multiply,
    plain_product,
    power,
    rewrite,
    subtract,
)
from grader.inference.symbolic.calculus import NoDerivative, differentiate, has_jumps
from grader.inference.symbolic.logarithm import logarithm
from grader.notation.edit import call, free_names, nodes, uses_index
from grader.notation.print.text import plain
from grader.notation.tree import Call, Entry, Items, Name, Node, Reduction


@cached_on_model
def likelihood(model: Model, method: Method) -> Node:
    """The likelihood inside its support; for MAP, times the prior."""
    return plain_product([joint_density(factor) for factor in model.factors(method)])


def joint_density(factor: Factor) -> Node:
    if factor.index is None or factor.size is None:
        return factor.density
    if uses_index(factor.density, factor.index):
        return Reduction("prod", factor.index, factor.density)
    match factor.density:
        case Call("/", (top, bottom)) if top == ONE:
            return divide(ONE, power(bottom, factor.size))
    return power(factor.density, factor.size)


@cached_on_model
def log_likelihood(model: Model, method: Method) -> Node:
    facts = region(model, method).facts
    return add(*(logarithm(joint_density(factor), facts) for factor in model.factors(method)))


def multipliers(model: Model) -> dict[str, str]:
    """For each vector parameter with a total, the name of its Lagrange multiplier."""
    taken = {*model.names, *model.known_names(model.methods[-1])}
    spellings = chain(("lambda", "mu", "nu", "kappa"), (f"lambda{k}" for k in count(1)))
    free = (name for name in spellings if name not in taken)
    return {p.name: next(free) for p in model.parameters if p.total is not None}


def constraints(model: Model) -> dict[str, Node]:
    """By multiplier, the formula that a total makes zero."""
    names = multipliers(model)
    return {
        names[p.name]: subtract(Reduction("sum", "i", Entry(p.name, "i")), p.total)
        for p in model.parameters
        if p.total is not None
    }


def lagrangian(model: Model, method: Method) -> Node:
    penalties = (multiply(Name(name), gap) for name, gap in constraints(model).items())
    return add(log_likelihood(model, method), *penalties)


def derivative(model: Model, method: Method, of: Node) -> Node:
    """The slope of the Lagrangian in a parameter, or in a formula of one such as `sigma^2`."""
    unknowns = {*model.names, *multipliers(model).values()}
    of = model.variable(of.name) if isinstance(of, Name) else of
    inner = {n for n in nodes(of) if isinstance(n, Name | Entry) and n.name in unknowns}
    if len(inner) != 1 or not free_names(of):
        cause = f"A derivative cannot be taken with respect to '{plain(of)}'."
        raise ExerciseError(cause, "Name one parameter, or a formula in one.")
    unknown = inner.pop()
    slope = slope_of(model, lagrangian(model, method), unknown)
    return distribute(divide(ONE, differentiate(of, unknown)), slope)


def slope_of(model: Model, tree: Node, unknown: Name | Entry) -> Node:
    """A derivative, with the model's own symbols for the lengths of vectors."""
    lengths: dict[Node, Node] = {call("len", Name(v)): size for v, size in model.lengths.items()}
    return rewrite(differentiate(tree, unknown), lambda node: lengths.get(node, node))


@cached_on_model
def is_linear(model: Model, of: Node) -> bool:
    """In the model's parameters."""
    unknowns = {n for n in nodes(of) if isinstance(n, Name | Entry) and n.name in model.names}
    try:
        slopes = Items(tuple(differentiate(of, unknown) for unknown in unknowns))
    except NoDerivative:
        return False
    return not depends(slopes, model.names) and not has_jumps(of, model.names)
