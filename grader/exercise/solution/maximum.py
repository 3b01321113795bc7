"""Why a stationary point is a maximum: concavity where that can be proved, or else the numbers."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from grader.document.passage import Passage, listed
from grader.errors import GraderError
from grader.exercise.asks.passages import filled, matrix_table, without_noise
from grader.inference.estimation.fitting import Fit
from grader.inference.model.formulas import derivative, log_likelihood, multipliers, slope_of
from grader.inference.model.model import Data, Method, Model, cached_on_model
from grader.inference.model.region import region
from grader.inference.optimise.objective import Objective
from grader.inference.optimise.surface import Surface
from grader.inference.symbolic.algebra import ONE, ZERO, depends, factors, terms
from grader.inference.symbolic.calculus import NoDerivative, has_jumps
from grader.inference.symbolic.intervals import Known, never_negative
from grader.inference.symbolic.rearranging import collected, negate_terms
from grader.inference.tape import Numeric
from grader.marking.values import reals
from grader.notation.edit import node_count, nodes
from grader.notation.figures import to_float
from grader.notation.print.latex import latex
from grader.notation.tree import Call, Entry, Name, Node, Reduction

_LARGEST_MATRIX = 5
_LONGEST_FORMULA = 60  # nodes
_FLAT = 1e-4  # the distance to the stationary point, in standard errors
_NEGLIGIBLE = 1e-9


@cached_on_model
def _is_smooth(model: Model, method: Method) -> bool:
    log = log_likelihood(model, method)
    kinks = (x for x in nodes(log) if isinstance(x, Call) and x.function in ("abs", "min", "max"))
    has_kinks = any(depends(kink, model.names) for kink in kinks)
    return not (model.whole_names or has_kinks or has_jumps(log, model.names))


def is_stationary(found: Fit) -> bool:
    """Whether the maximum is a smooth peak inside the range."""
    objective = found.objective
    if objective is None or found.on_boundary or not _is_smooth(objective.model, objective.method):
        return False
    return bool(objective.totals) or _hessian(objective, found) is not None


def with_exact_zeros(objective: Objective, found: Fit) -> Data:
    """The maximum, with 0 for an estimate that only the search's rounding keeps from it."""
    maximum = dict(found.maxima[0])
    sizes = [abs(to_float(x)) for x in objective.point(maximum)]
    if found.by_formula or not any(0 < size < _NEGLIGIBLE for size in sizes):
        return maximum
    if is_stationary(found) and (hessian := _hessian(objective, found)) is not None:
        for k, unknown in enumerate(objective.form.unknowns):
            if isinstance(unknown, Name) and sizes[k] * np.sqrt(-hessian[k, k]) < _NEGLIGIBLE:
                maximum[unknown.name] = 0
    return maximum


def why_a_maximum(found: Fit) -> Iterator[Passage]:
    """Nothing where the steps have shown it already, or where it cannot be shown."""
    if (objective := found.objective) is None or (found.on_boundary and not found.problem):
        return
    model, method = objective.model, objective.method
    if not _is_smooth(model, method):
        return
    proof = _concavity(model, method)
    if proof and all(_is_never_positive(weight, objective) for weight in proof.weights):
        yield proof.passage
    elif not found.problem and not objective.totals:
        yield from _by_numbers(objective, found)


def _is_never_positive(weight: Node, objective: Objective) -> bool:
    try:
        return all(to_float(x) <= 0 for x in reals(objective.statistic(weight)))
    except GraderError:
        return False


@cached_on_model
def _second_derivative(model: Model, method: Method, unknown: Name | Entry) -> Node | None:
    try:
        return slope_of(model, derivative(model, method, unknown), unknown)
    except NoDerivative:
        return None


def _second(unknown: Node) -> str:
    return rf"\frac{{\partial^2 \ell}}{{\partial {latex(unknown)}^2}}"


@dataclass(frozen=True, slots=True)
class _Concavity:
    passage: Passage
    weights: list[Node]  # formulas in the data. The proof holds if none is positive.


@cached_on_model
def _concavity(model: Model, method: Method) -> _Concavity | None:
    """For a sum of functions of one unknown each, or of logarithms of totals."""
    log, known = log_likelihood(model, method), region(model, method).facts.known
    total = ", and a fixed total is a linear constraint" * bool(multipliers(model))
    ending = rf"So $\ell$ is concave{total}: a stationary point is a maximum."
    entries = (x for x in nodes(log) if isinstance(x, Entry) and x.name in model.names)
    if any(isinstance(entry.index, int) for entry in entries):
        counted = [x for name in model.names for x in collected(log, name).items() if x[0] != ONE]
        if any(depends(n, model.names) or not _is_log_of_total(x) for x, n in counted):
            return None
        claim = "The logarithm is concave, and no count is negative."
        return _Concavity(Passage(f"{claim} {ending}"), [negate_terms(n) for _, n in counted])
    lines, weights = [], list[Node]()
    for name in model.names:
        unknown = model.variable(name)
        second = _second_derivative(model, method, unknown)
        if not second or second == ZERO or _is_linked(model, method, unknown):
            return None
        parts = collected(second, name)
        if _has_pole(second, known, name) or not all(never_negative(x, known) for x in parts):
            return None
        weights += parts.values()
        lines.append(f"$${_second(unknown)} = {latex(second)}$$")
    if len(lines) == 1 and not model.lengths.keys() & model.names:
        claim = "This is nowhere positive."
    else:
        claim = "No second derivative is positive, and the mixed ones are zero."
    return _Concavity(Passage("\n\n".join([*lines, f"{claim} {ending}"])), weights)


def _is_linked(model: Model, method: Method, unknown: Name | Entry) -> bool:
    """Whether its derivative holds another parameter, or another entry of its own."""
    slope, name = derivative(model, method, unknown), unknown.name
    sums = (x for x in nodes(slope) if isinstance(x, Reduction) and isinstance(unknown, Entry))
    return depends(slope, set(model.names) - {name}) or any(depends(x, [name]) for x in sums)


def _is_log_of_total(tree: Node) -> bool:
    if not isinstance(tree, Call) or tree.function != "ln":
        return False
    return all(isinstance(term, Entry) for term in terms(tree.arguments[0]))


def _has_pole(tree: Node, known: Known, name: str) -> bool:
    """Whether it may be infinite inside the range, as for ln(x²), which has two concave halves."""
    products = (x for x in nodes(tree) if isinstance(x, Call) and x.function == "/")
    bases = (base for x in products for base, _ in factors(x.arguments[1])[1])
    return any(depends(base, [name]) and not never_negative(base, known) for base in bases)


def _hessian(objective: Objective, found: Fit) -> Numeric | None:
    """At the estimate, if the gradient is zero there and the Hessian is negative definite."""
    point = np.array([to_float(x) for x in objective.point(found.maxima[0])])
    surface = Surface(objective)
    if len(surface.free) < len(point):
        return None
    with np.errstate(all="ignore"), suppress(GraderError, np.linalg.LinAlgError):
        _, gradient, hessian = surface.local_shape(point)
        np.linalg.cholesky(-hessian)
        if gradient @ np.linalg.solve(-hessian, gradient) < _FLAT**2:
            return hessian
    return None


def _by_numbers(objective: Objective, found: Fit) -> Iterator[Passage]:
    if (hessian := _hessian(objective, found)) is None:
        return
    unknowns = objective.form.unknowns
    if len(unknowns) == 1:
        second = _second_derivative(objective.model, objective.method, unknowns[0])
        left = _second(unknowns[0])
        if second and node_count(second) <= _LONGEST_FORMULA:
            yield Passage(f"$${left} = {latex(second)}$$")
        yield filled(
            r"At the estimate the second derivative is about $◊$. It is negative, so $\ell$ has a"
            " peak there.",
            hessian.item(),
        )
    elif len(unknowns) <= _LARGEST_MATRIX:
        hessian = without_noise(hessian)
        minors = [float(np.linalg.det(hessian[:k, :k])) for k in range(1, len(unknowns) + 1)]
        yield Passage(r"At the estimates, the second derivatives of $\ell$ are:")
        yield matrix_table(unknowns, hessian.tolist())
        yield filled(
            f"The leading minors of this matrix are {listed(['$◊$'] * len(minors))}. They start"
            r" negative and alternate in sign, so it is negative definite, and this is a peak.",
            *minors,
        )
    else:
        yield Passage("The matrix of second derivatives is negative definite at the estimates.")
