"""The observed information at an estimate, and the standard errors that it gives."""

from dataclasses import dataclass

import numpy as np

from grader.errors import ExerciseError
from grader.inference.estimation.fitting import Fit
from grader.inference.expectation.observation import NoExpectation
from grader.inference.expectation.quadrature import float_of
from grader.inference.frequentist.information import inverse
from grader.inference.frequentist.regularity import has_kinks, require_regular
from grader.inference.model.formulas import log_likelihood
from grader.inference.model.model import Data, Method, Model, NoEstimate, cached_on_model
from grader.inference.optimise.objective import Objective
from grader.inference.optimise.surface import Surface
from grader.inference.symbolic.calculus import differentiate
from grader.inference.symbolic.unrolling import entry_by_entry, unrolled
from grader.inference.tape import Numeric
from grader.notation.edit import free_indices, nodes, substitute
from grader.notation.figures import to_exact, to_float
from grader.notation.print.text import plain
from grader.notation.tree import Call, Entry, Name, Node

OTHER_DATA_FIX = "Change the data, or add a condition under 'require'."
# The slope at a peak inside the range is 0. This is in standard errors, squared.
_FLAT = 1e-6


def require_curvature(model: Model, what: str) -> None:
    require_regular(model, what)
    if has_kinks(log_likelihood(model, Method.MLE), model):
        cause = f"{what} is not valid here: the log-likelihood has corners, and no curvature."
        raise ExerciseError(cause, "Use 'cramer_rao', which rests on the expected information.")


@dataclass(frozen=True)
class Curvature:
    """Of the log-likelihood at its maximum, in the coordinates that are free to move."""

    surface: Surface
    peak: Numeric
    log_likelihood: float
    information: Numeric
    covariance: Numeric

    def values_at(self, free: Numeric) -> Data:
        objective = self.surface.objective
        point = tuple(map(to_exact, self.surface.point(free)))
        return {**objective.values, **objective.named(point)}

    def gradient(self, of: Node, free: Numeric) -> Numeric:
        """Of one number that is a formula in the parameters."""
        surface, values = self.surface, self.values_at(free)
        slopes = _slopes(surface.objective.model, of, surface.objective.form.unknowns)
        moves = surface.point(np.eye(len(free))) - surface.point(np.zeros(len(free)))
        return moves @ [float_of(slope, values) for slope in slopes]

    def standard_error(self, of: Node) -> float:
        slopes = self.gradient(of, self.peak)
        if not slopes.any():
            cause = f"The delta method fails, since {plain(of)} has no slope at the estimate."
            raise NoEstimate(cause, OTHER_DATA_FIX)
        return float(np.sqrt(slopes @ self.covariance @ slopes))


@cached_on_model
def _slopes(model: Model, of: Node, unknowns: tuple[Name | Entry, ...]) -> list[Node]:
    return [differentiate(of, unknown) for unknown in unknowns]


def entries_of(of: Node, objective: Objective) -> tuple[list[Node], bool]:
    """A formula with each vector parameter written out, and whether it is a vector itself."""
    names = objective.names
    sizes = {name: names.count(name) for name in names if name in objective.model.lengths}
    if not sizes:
        return [of], False
    indexed = substitute(of, {name: Entry(name, "i") for name in sizes if Name(name) in _bare(of)})
    each = unrolled(indexed, sizes)
    return entry_by_entry(each, sizes), bool(free_indices(each))


def _bare(tree: Node) -> set[Name]:
    """The names that stand alone in a formula, and not before a position in brackets."""
    picked = {n.arguments[0] for n in nodes(tree) if isinstance(n, Call) and n.function == "at"}
    return {node for node in nodes(tree) if isinstance(node, Name)} - picked


def curvature(fit: Fit) -> Curvature:
    """Raises NoEstimate unless the estimate is one smooth peak inside the parameters' range."""
    if fit.objective is None or fit.problem:
        raise NoEstimate(fit.problem or "")
    on_edge = NoEstimate(
        "The estimate is on the edge of its range, where a standard error or a Wald interval is"
        " not valid.",
        f"{OTHER_DATA_FIX} With one parameter, 'by: profile' still gives an interval.",
    )
    if fit.on_boundary:
        raise on_edge
    surface = Surface(fit.objective)
    peak = np.array([*map(to_float, fit.objective.point(fit.maxima[0]))])[surface.free]
    with np.errstate(all="ignore"):
        value, gradient, hessian = surface.local_shape(peak)
    try:
        covariance = inverse(-hessian)
    except NoExpectation as error:
        raise NoEstimate(error.cause, error.fix) from None
    if not gradient @ covariance @ gradient < _FLAT:
        raise on_edge
    return Curvature(surface, peak, value, -hessian, covariance)
