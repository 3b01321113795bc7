"""The conditions under which an expectation's formula holds, such as α > 2, from its poles.

An expectation grows without bound as a parameter nears a pole, and is infinite beyond it, where
the formula goes on to give values that mean nothing.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import sympy

from grader.errors import GraderError
from grader.inference.expectation.quadrature import float_of
from grader.inference.expectation.sampling_model import SamplingModel
from grader.inference.expectation.translation import Algebra, NoFormula, factored
from grader.inference.model.model import Data
from grader.notation.edit import call
from grader.notation.evaluate.symbolic import Expr
from grader.notation.figures import to_exact
from grader.notation.problems import NoValueError
from grader.notation.tree import Items, Name, Node

_FAR, _NEAR = 1e-4, 1e-7  # from a root, to tell a pole from a 0/0


def conditions(
    algebra: Algebra, sampling: SamplingModel, moments: Iterable[Expr], inside: Data
) -> Items:
    """Each is `name > bound` or `name < bound`. At `inside` the moments are finite."""
    sizes = [o.size.name for o in sampling.observations if isinstance(o.size, Name)]
    names = [*(p.name for p in sampling.model.parameters if not p.length), *sizes]
    nearest: dict[tuple[str, int], tuple[float, Node]] = {}
    for moment in moments:
        for name, root in _roots(algebra, moment, names):
            with suppress(GraderError, NoFormula, NoValueError):
                bound = algebra.neatest(root)
                end = float_of(bound, inside)
                gap = float_of(Name(name), inside) - end
                side = 1 if gap > 0 else -1
                far, near, beyond = (
                    {**inside, name: to_exact(end + side * step)} for step in (_FAR, _NEAR, -_FAR)
                )
                binds = (side > 0 and end > 1) if name in sizes else sampling.allows(beyond)
                tree = algebra.tree(moment)
                binds = binds and abs(float_of(tree, near)) > 1.5 * abs(float_of(tree, far))
                if binds and abs(gap) < nearest.get((name, side), (float("inf"),))[0]:
                    nearest[name, side] = abs(gap), bound
    return Items(
        tuple(
            call(">" if side > 0 else "<", Name(name), bound)
            for (name, side), (_, bound) in sorted(nearest.items())
        )
    )


def _roots(algebra: Algebra, moment: Expr, names: list[str]) -> Iterator[tuple[str, Expr]]:
    """Where a denominator, or the argument of a gamma function or a logarithm, is 0."""
    moment = algebra.attempt(factored, moment) or moment
    bases = [power.base for power in moment.atoms(sympy.Pow) if not power.exp.is_positive]
    bases += [part.args[0] for part in moment.atoms(sympy.gamma, sympy.log)]
    bases += [part.args[0] + 1 for part in moment.atoms(sympy.factorial)]
    for base in sorted(bases, key=sympy.default_sort_key):
        for part in sympy.fraction(sympy.together(base)):
            name = next((name for name in names if part.has(algebra.symbol(Name(name)))), None)
            if name and not (slope := part.diff(x := algebra.symbol(Name(name)))).has(x):
                yield name, -part.subs(x, 0) / slope
