"""Refuse an answer that has no real value, or one too large to compute with."""

from collections.abc import Iterator

from grader.marking.equivalence.domain import Point
from grader.marking.equivalence.formula import MeteredFormula, magnitude
from grader.marking.equivalence.meter import OverworkedError
from grader.marking.equivalence.sign_changes import critical_points
from grader.marking.equivalence.space import Space, scopes
from grader.notation.edit import children, free_names, numeric, over_all_entries
from grader.notation.evaluate.arithmetic import is_infinite
from grader.notation.evaluate.balls import LONGEST_SUM
from grader.notation.figures import LARGEST_EXPONENT
from grader.notation.functions import ADDITIVE_OPERATORS
from grader.notation.problems import Failure, NotationError, NoValueError, Reason, too_large
from grader.notation.tree import Call, Node, Number, Reduction

_LARGEST_BITS = LARGEST_EXPONENT * 3.3220 + 100  # a decimal digit is under 3.3220 bits


def require_value(tree: Node, space: Space, at: int) -> None:
    """Refuse a formula that has no real value anywhere, or a constant past the limit."""
    if numeric(tree) is not None:
        return
    # A sum up to 500 may run over all of a student's data, though no sample point is so long.
    if varied := {
        x for x in space.vectors if not isinstance(space.domain.symbols[x].length, Number)
    }:
        tree = over_all_entries(tree, lambda name, last: name in varied and 1 <= last < LONGEST_SUM)
    formula = MeteredFormula(tree)
    if _has_first_value(formula, space) and not formula.meter.extreme:
        return
    try:
        failure = _failure_everywhere(formula, space)
        if formula.meter.extreme or failure:
            _refuse_huge_constants(tree, at)
    except OverworkedError:
        failure = NoValueError("It takes too much work.", Failure.TOO_LARGE)
    if failure and failure.reason is Failure.TOO_LARGE:
        raise too_large(failure.cause, at)
    if failure:
        raise NotationError("This has no real value.", failure.cause, at, Reason.NO_REAL_VALUE)


def _has_first_value(formula: MeteredFormula, space: Space) -> bool:
    """The usual case, which needs no search."""
    try:
        if space.vectors and space.indices(formula.tree):
            return False
        return not is_infinite(formula.at(space.sampler.first.values).value)
    except (NoValueError, OverworkedError):
        return False


def _points(formula: MeteredFormula, space: Space) -> Iterator[Point]:
    yield space.sampler.first
    if not space.prover.is_never_real(formula.tree):
        yield from space.sampler.spread()
        parts = space.prover.critical_parts(formula.tree)
        yield from critical_points(parts, space, formula.meter.spend)


def _failure_everywhere(formula: MeteredFormula, space: Space) -> NoValueError | None:
    sampler, indices = space.sampler, space.indices(formula.tree)
    failure = None
    for point in _points(formula, space):
        for scope in scopes(point, indices):
            try:
                value = formula.settled(scope).value
            except NoValueError as error:
                if error.reason is Failure.TOO_LARGE and point is sampler.first:
                    _refuse_huge_constants(formula.tree, 0)
                failure = failure or error
            else:
                if not (scope and is_infinite(value)):
                    return None
                failure = failure or NoValueError("It is infinite.")
    return failure


def _refuse_huge_constants(tree: Node, at: int) -> bool:
    """Whether the tree is a constant. Raises if it, or a constant in it, is past the limit."""
    inner = [_refuse_huge_constants(child, at) for child in children(tree)]
    if not isinstance(tree, Call | Reduction):
        return not free_names(tree)
    if not all(inner) or isinstance(tree, Reduction):
        return False
    try:
        huge = (
            tree.function not in ADDITIVE_OPERATORS
            and abs(magnitude(MeteredFormula(tree).at({}).value)) > _LARGEST_BITS
        )
    except NoValueError as error:
        huge = error.reason is Failure.TOO_LARGE
    if huge:
        cause = f"A value here is past the limit of 10^{LARGEST_EXPONENT}, or of one over that."
        raise too_large(cause, tree.at or at)
    return True
