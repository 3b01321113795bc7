"""The expected information and the Cramér–Rao bound, as formulas and as numbers."""

from contextlib import suppress
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from grader.errors import ExerciseError
from grader.inference.expectation.formulas import Formulas
from grader.inference.expectation.observation import NoExpectation, Observation
from grader.inference.expectation.quadrature import expectations, float_of
from grader.inference.expectation.sampling_model import SamplingModel
from grader.inference.frequentist.regularity import has_kinks
from grader.inference.model.model import Data, Model
from grader.inference.symbolic.algebra import divide, multiply
from grader.inference.symbolic.calculus import differentiate
from grader.inference.tape import Numeric
from grader.notation.tree import Items, Name, Node

if TYPE_CHECKING:
    from grader.inference.expectation.sums import Sums
    from grader.notation.evaluate.symbolic import Expr

_AGREEMENT = 1e-4
_LARGEST_INVERSE = 4


def require_scalars(model: Model) -> None:
    for parameter in model.parameters:
        if parameter.length is not None:
            cause = f"The expected information is not derived for the vector '{parameter.name}'."
            fix = "Give each free entry a parameter of its own, as in [a, b, 1 - a - b]."
            raise ExerciseError(cause, fix)


def information_at(sampling: SamplingModel, values: Data) -> Numeric:
    """The variance of the score, by quadrature."""
    names = [*map(Name, sampling.model.names)]
    total = np.zeros(len(names) ** 2)
    for observation in sampling.observations:
        scores = [_score(observation, name) for name in names]
        products = [multiply(*pair) for pair in product(scores, scores)]
        total += expectations(observation, products, values)
    return total.reshape(len(names), -1)


def _score(observation: Observation, name: Name) -> Node:
    if observation.outcomes:
        return divide(differentiate(observation.density, name), observation.density)
    return differentiate(observation.log_density, name)


def bound_at(sampling: SamplingModel, of: Node, values: Data) -> float:
    slopes = [float_of(differentiate(of, Name(name)), values) for name in sampling.model.names]
    return float(slopes @ inverse(information_at(sampling, values)) @ slopes)


def inverse(information: Numeric) -> Numeric:
    """Raises if the data cannot tell the parameters apart."""
    with np.errstate(all="ignore"):
        scales = np.outer(*[np.sqrt(information.diagonal())] * 2)
        correlations = information / scales
    if not np.isfinite(correlations).all() or np.linalg.eigvalsh(correlations)[0] < 1e-11:
        cause = "The information is singular, so it has no inverse."
        raise NoExpectation(cause, "Check that the data can tell all the parameters apart.")
    return np.linalg.inv(correlations) / scales


def derive_information(sampling: SamplingModel, *of: Node) -> Formulas:
    """The `information` matrix, by rows, and the `bound` for a formula in the parameters."""
    import sympy

    from grader.inference.expectation.sums import Sums
    from grader.inference.expectation.translation import NoFormula

    model, sums, found = sampling.model, Sums(sampling), dict[str, Node]()
    algebra = sums.algebra
    parameters = [algebra.symbol(Name(name)) for name in model.names]
    with suppress(NoFormula):
        matrix = sympy.zeros(len(parameters))
        for observation in sampling.observations:
            matrix += _information_of(observation, sums, parameters)
        rows = [Items(tuple(map(algebra.neatest, row))) for row in matrix.tolist()]
        if not sampling.agrees(lambda values: _matches(rows, sampling, values)):
            return Formulas()
        found |= {"information": Items(tuple(rows)), **sums.findings("information")}
        if of and len(parameters) <= _LARGEST_INVERSE:
            slopes = sympy.Matrix([algebra.expression(of[0])]).jacobian(parameters)
            # With a symbol for each entry, inverting is quick however long they are.
            stand = {entry: sympy.Dummy() for entry in matrix if entry != 0}
            plain = matrix.applyfunc(lambda entry: stand.get(entry, 0))
            ratio = (slopes * plain.adjugate() * slopes.T)[0] / plain.det()
            bound = algebra.neatest(ratio.xreplace({d: entry for entry, d in stand.items()}))
            if sampling.agrees(lambda v: _close(float_of(bound, v), bound_at(sampling, of[0], v))):
                found["bound"] = bound
    return Formulas(found)


def _information_of(observation: Observation, sums: "Sums", parameters: list["Expr"]) -> "Expr":
    """By the chain rule, from the information about the arguments of its law."""
    import sympy

    law, algebra = sums.laws[observation], sums.algebra
    stands = {s: law.arguments.get(s, s) for s in law.density.free_symbols - {law.x}}
    moving = sorted((s for s in stands if stands[s].has(*parameters)), key=sympy.default_sort_key)
    is_smooth = not has_kinks(observation.density, sums.model) and not law.outcomes
    inner = sympy.zeros(len(moving))
    for row, first in enumerate(moving):
        for column, second in enumerate(moving[: row + 1]):
            if observation.outcomes:
                body = law.density.diff(first) * law.density.diff(second) / law.density**2
            elif is_smooth:
                body = -law.log_density.diff(first, second)
            else:
                body = law.log_density.diff(first) * law.log_density.diff(second)
            entry = algebra.require(sympy.factor, law.in_arguments(body))
            inner[row, column] = inner[column, row] = entry
    if not moving:
        return sympy.zeros(len(parameters))
    chain = sympy.Matrix([stands[symbol] for symbol in moving]).jacobian(parameters)
    each = chain.T * inner.xreplace(law.arguments) * chain
    return each.applyfunc(lambda entry: sums.total(observation, entry))


def _matches(rows: list[Items], sampling: SamplingModel, values: Data) -> bool:
    expected = information_at(sampling, values)
    found = np.array([[float_of(entry, values) for entry in row.items] for row in rows])
    scales = np.outer(*[np.sqrt(expected.diagonal())] * 2)
    # Quadrature is rough across the jump in the score at a kink.
    is_rough = any(has_kinks(o.density, sampling.model) for o in sampling.observations)
    return bool((abs(found - expected) <= _AGREEMENT * (100 if is_rough else 1) * scales).all())


def _close(found: float, expected: float) -> bool:
    return abs(found - expected) <= 100 * _AGREEMENT * abs(expected)
