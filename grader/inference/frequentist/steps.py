"""One step of gradient ascent, or of Newton's method, on a log-likelihood or log-posterior."""

from flint import fmpq, fmpq_mat

from grader.errors import ExerciseError
from grader.inference.model.formulas import log_likelihood
from grader.inference.model.model import Data, Method, Model, NoEstimate, cached_on_model, compiled
from grader.inference.optimise.objective import Objective, real
from grader.inference.symbolic.calculus import differentiate
from grader.inference.symbolic.unrolling import unrolled
from grader.notation.figures import rational, round_figures
from grader.notation.tree import Entry, Name, Node

_FIGURES = 40  # kept of a number that is not a short fraction


def require_free(model: Model) -> None:
    for parameter in model.parameters:
        if parameter.integer or parameter.total is not None:
            why = "is a whole number" if parameter.integer else "has a fixed total"
            cause = f"A step cannot be taken, since '{parameter.name}' {why}."
            raise ExerciseError(cause, "Write the model in real parameters that are free.")


@cached_on_model
def _slope(model: Model, method: Method, unknowns: tuple[Name | Entry, ...], *by: int) -> Node:
    if by:
        return differentiate(_slope(model, method, unknowns, *by[:-1]), unknowns[by[-1]])
    entries = [unknown.name for unknown in unknowns if isinstance(unknown, Entry)]
    return unrolled(log_likelihood(model, method), {name: entries.count(name) for name in entries})


def _derivative(objective: Objective, at: Data, *by: int) -> fmpq:
    tree = _slope(objective.model, objective.method, objective.form.unknowns, *by)
    return _short(rational(real(compiled(tree)({**objective.values, **at}))))


def _short(value: fmpq) -> fmpq:
    return value if value.height_bits() < 4 * _FIGURES else round_figures(value, _FIGURES)


def gradient(objective: Objective, at: Data) -> list[fmpq]:
    if not objective.value(objective.point(at)).is_finite():
        cause = f"The {objective.title} is zero where a step is to start."
        raise NoEstimate(cause, "Start inside the parameters' range, or take shorter steps.")
    return [_derivative(objective, at, k) for k in range(len(objective.names))]


def hessian(objective: Objective, at: Data) -> list[list[fmpq]]:
    each = range(len(objective.names))
    lower = {(j, k): _derivative(objective, at, j, k) for j in each for k in each if j <= k}
    return [[lower[min(j, k), max(j, k)] for k in each] for j in each]


def is_negative_definite(matrix: list[list[fmpq]]) -> bool:
    """By the signs of its leading minors."""
    sizes = range(1, len(matrix) + 1)
    return all((-1) ** k * fmpq_mat([row[:k] for row in matrix[:k]]).det() > 0 for k in sizes)


def newton_direction(objective: Objective, at: Data) -> list[fmpq]:
    slopes = fmpq_mat([[-slope] for slope in gradient(objective, at)])
    try:
        return list(fmpq_mat(hessian(objective, at)).solve(slopes).entries())
    except ZeroDivisionError:
        cause = "The Hessian is singular where the step starts."
        raise NoEstimate(cause, "Start from another point.") from None


def moved(objective: Objective, at: Data, direction: list[fmpq], rate: fmpq) -> Data:
    pairs = zip(objective.point(at), direction, strict=True)
    return objective.named(tuple(_short(rational(x) + rate * slope) for x, slope in pairs))
