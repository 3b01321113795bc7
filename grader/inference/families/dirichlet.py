"""The Dirichlet family, of probabilities that add up to 1."""

import numpy as np
from numpy.random import Generator

from grader.errors import ExerciseError
from grader.inference.families.factor import Factor, LineScope, adds_to_one, cells_of, index_of
from grader.inference.families.family import Distribution, Drawn, Family
from grader.inference.families.sampling import as_floats
from grader.inference.symbolic.algebra import (
    ONE,
    ZERO,
    add,
    apply,
    depends,
    divide,
    multiply,
    power,
    tidy,
)
from grader.notation.edit import call, free_indices, number, rename_index
from grader.notation.tree import Items, Name, Node, Reduction
from grader.notation.values import Value


def _factor(observed: Node, distribution: Distribution, scope: LineScope) -> Factor:
    p = scope.vector(observed, "p", "the proportions") if not isinstance(observed, Items) else None
    alpha = distribution.arguments[0]
    if p is None or (isinstance(alpha, Items) and depends(alpha, scope.parameters)):
        shares = cells_of(observed, scope)
        alphas = (
            cells_of(alpha, scope) if isinstance(alpha, Items | Name) else (alpha,) * len(shares)
        )
        if len(alphas) != len(shares):
            raise ExerciseError("'dirichlet' needs one alpha for each entry.")
        each = [_term(*pair) for pair in zip(shares, alphas, strict=True)]
        density = multiply(apply("gamma", add(*alphas)), *each)
        total = adds_to_one(shares)
    else:
        if isinstance(alpha, Items) and len(alpha.items) != scope.sizes[p.name]:
            raise ExerciseError("'dirichlet' needs one alpha for each entry.")
        if isinstance(alpha, Items) and len(set(alpha.items)) == 1:
            alpha = alpha.items[0]
        elif isinstance(alpha, Items):
            alpha = scope.vector(alpha, "alpha", "the parameters of the Dirichlet prior")
        alpha = tidy(scope.per_entry(rename_index(alpha, index_of(alpha), "i"), "i"))
        shares, alphas = (p,), (alpha,)
        size = call("len", Name(p.name))
        weight = Reduction("sum", "i", alpha) if free_indices(alpha) else multiply(size, alpha)
        # With every alpha 1 no entry is left for a product to run over.
        terms = ONE if alpha == ONE else Reduction("prod", "i", _term(p, alpha))
        density = multiply(apply("gamma", weight), terms)
        total = call("=", Reduction("sum", "i", p), ONE)
    signs = (*(call(">=", s, ZERO) for s in shares), *(call(">", a, ZERO) for a in alphas))
    whole = observed if p is None else Name(p.name)
    return Factor(density, conditions=(*signs, total), observed=whole, distribution=distribution)


def _term(share: Node, alpha: Node) -> Node:
    return divide(power(share, add(alpha, number(-1))), apply("gamma", alpha))


def _draw(rng: Generator, size: int | None, given: Value) -> Drawn:
    alpha = np.asarray(as_floats(given, "alpha"))
    if alpha.ndim == 0 and size is not None:
        alpha = np.full(size, alpha)
    if alpha.ndim == 0 or size not in (None, alpha.size) or (alpha <= 0).any():
        raise ExerciseError(
            "'dirichlet' draws one vector, from a positive alpha for each entry.",
            "Write dirichlet([2, 2, 2]), or dirichlet(2, size=3).",
        )
    return tuple(rng.dirichlet(alpha).tolist())


DIRICHLET = Family(
    "dirichlet",
    ("alpha",),
    "gamma(sum(alpha_i))*prod(x_i^(alpha_i - 1)/gamma(alpha_i))",
    requires=("alpha_i > 0",),
    mean="alpha_i/sum(alpha_i)",
    variance="alpha_i*(sum(alpha_i) - alpha_i)/(sum(alpha_i)^2*(sum(alpha_i) + 1))",
    mode="max(alpha_i - 1, 0)/sum(max(alpha_i - 1, 0))",
    draw=_draw,
    factor=_factor,
    on_simplex=True,
)
