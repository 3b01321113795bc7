"""Whether a student's formula is cheap enough to serve as a reference, whose work has no limit."""

from contextlib import suppress

from grader.marking.equivalence.formula import MeteredFormula
from grader.marking.equivalence.meter import OverworkedError
from grader.marking.equivalence.space import Space, scopes
from grader.notation.edit import free_indices, nodes
from grader.notation.problems import NoValueError
from grader.notation.tree import Name, Node, Number, Reduction


def is_affordable(tree: Node, reference: Node, space: Space) -> bool:
    """Whether it can be evaluated at all of the sample points within one answer's allowance."""
    has_odd_sums = _has_odd_sums(tree)
    if len(free_indices(tree)) <= len(free_indices(reference)) and not has_odd_sums:
        return True
    formula, sampler = MeteredFormula(tree), space.sampler
    indices = space.indices(tree)
    # As in marking, a formula that is smooth throughout needs only the generic points.
    is_smooth = not space.prover.critical_parts(tree) and not has_odd_sums
    try:
        for point in sampler.generic if is_smooth else (*sampler.thorough(), *sampler.extremes):
            for scope in scopes(point, indices):
                with suppress(NoValueError):
                    formula.settled(scope)
    except OverworkedError:
        return False
    return True


def _has_odd_sums(tree: Node) -> bool:
    """Whether a limit is evaluated, or an inner sum must be redone for each term of an outer."""
    return any(
        free_indices(node) or not all(isinstance(end, Name | Number) for end in node.limits or ())
        for node in nodes(tree)
        if isinstance(node, Reduction)
    )
