"""A line of a likelihood as a regression: what is observed, its centre and its spread."""

from collections.abc import Mapping
from dataclasses import dataclass

from grader.inference.families.factor import Factor
from grader.inference.model.model import Model, cached_on_model
from grader.inference.symbolic.algebra import (
    ONE,
    TWO,
    ZERO,
    add,
    depends,
    distribute,
    is_negated,
    negate,
    subtract,
    terms,
    tidy,
)
from grader.inference.symbolic.calculus import NoDerivative, differentiate
from grader.notation.defined.formulas import formula_tree
from grader.notation.edit import call, free_names, nodes, substitute, uses_index
from grader.notation.tree import Call, Name, Node

# For each family: what is averaged, its centre, and the scale of its additive noise.
_CENTRES = {
    "normal": ("x", "mean", "sd"),
    "lognormal": ("ln(x)", "mu", "sigma"),
    "laplace": ("x", "location", "scale"),
    "logistic": ("x", "location", None),
    "cauchy": ("x", "location", None),
    "uniform": ("x", "(low + high)/2", None),
    "poisson": ("x", "rate", None),
    "binomial": ("x", "n*p", None),
    "exponential": ("x", "1/rate", None),
}


@dataclass(frozen=True, slots=True)
class Regression:
    """Observations whose centre is linear in the parameters."""

    y: Node  # less any known term of the centre
    size: Node
    intercept: str | None
    slopes: Mapping[str, Node]  # each with what it multiplies
    residual: Node
    is_additive: bool  # the noise does not grow with the centre, so a student thinks of a line
    scale: Node | None  # of the noise, if that is one parameter of this line alone, or its root

    def formula(self, text: str, **others: Node) -> Node:
        """A formula in `y_i`, `N` and the others, for these observations."""
        return substitute(formula_tree(text), {"y": self.y, "N": self.size, **others})

    def with_scale(self, scale: Node) -> dict[str, Node]:
        match self.scale:
            case Name(name):
                return {name: scale}
            case Call("sqrt", (Name(name),)):
                return {name: call("^", scale, TWO)}
        return {}


@cached_on_model
def regressions(model: Model) -> tuple[Regression, ...]:
    return tuple(filter(None, (_regression(factor, model) for factor in model.likelihood)))


def own_parameters(factor: Factor, model: Model) -> set[str]:
    """The scalar parameters that no other line of the likelihood bears on."""
    others = [other.density for other in model.likelihood if other is not factor]
    scalars = {p.name for p in model.parameters if p.length is None}
    return scalars.difference(*map(free_names, others))


def _written_out(density: Node, model: Model) -> tuple[Node, Node, None] | None:
    """What is observed and its centre, if a typed density has one residual in it."""
    residuals = {
        node.arguments[0]
        for node in nodes(density)
        if isinstance(node, Call) and (node.function, *node.arguments[1:]) in (("^", TWO), ("abs",))
        if len(terms(node.arguments[0])) > 1 and depends(node, model.names)
    }
    if len(residuals) != 1:
        return None
    parts = terms(residuals.pop())
    y = add(*(term for term in parts if not depends(term, model.names)))
    centre = subtract(y, add(*parts))
    return (
        (negate(y), distribute(negate(ONE), centre), None) if is_negated(y) else (y, centre, None)
    )


def _centred(factor: Factor, model: Model) -> tuple[Node, Node, Node | None] | None:
    law, observed = factor.distribution, factor.observed
    if observed is None:
        return _written_out(factor.density, model)
    if law is None or law.family.name not in _CENTRES:
        return None
    y, centre, scale = _CENTRES[law.family.name]
    spread = law.formula(scale, observed) if scale else None
    return law.formula(y, observed), law.formula(centre, observed), spread


def _regression(factor: Factor, model: Model) -> Regression | None:
    law, index, size = factor.distribution, factor.index, factor.size
    if not (index and size and (found := _centred(factor, model))):
        return None
    y, centre, scale = found
    if not uses_index(y, index):
        return None
    own = own_parameters(factor, model)
    unknown = [name for name in model.names if depends(centre, [name])]
    try:
        weights = {name: tidy(differentiate(centre, Name(name))) for name in unknown}
    except NoDerivative:
        return None
    weights = {name: weight for name, weight in weights.items() if weight != ZERO}
    if not weights.keys() <= own or any(depends(t, model.names) for t in (y, *weights.values())):
        return None
    slopes = {name: weight for name, weight in weights.items() if uses_index(weight, index)}
    constant = [name for name in weights if name not in slopes]
    if [weights[name] for name in constant] not in ([], [ONE]):
        return None
    is_own = bool(scale) and free_names(scale or ZERO) <= own - weights.keys()
    return Regression(
        y=subtract(y, tidy(substitute(centre, dict.fromkeys(unknown, ZERO)))),
        size=size,
        intercept=constant[0] if constant else None,
        slopes=slopes,
        residual=call("-", y, centre),
        is_additive=not law or law.family.name not in ("poisson", "binomial", "exponential"),
        scale=scale if scale and is_own else None,
    )
