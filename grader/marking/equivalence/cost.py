"""Whether a student's formula is cheap enough to serve as a reference, whose work has no limit."""

from contextlib import suppress

from grader.marking.equivalence.formula import Formula
from grader.marking.equivalence.meter import OverworkedError
from grader.marking.equivalence.space import scopes
from grader.marking.question import Question
from grader.notation.edit import free_indices, nodes
from grader.notation.problems import NoValueError
from grader.notation.tree import Name, Node, Number, Reduction


def is_affordable(tree: Node, like: Question) -> bool:
    """Whether it can be worked out at all of a question's points within one answer's allowance."""
    has_odd_sums = _has_odd_sums(tree)
    if len(free_indices(tree)) <= len(free_indices(like.reference)) and not has_odd_sums:
        return True
    formula, sampler = Formula(tree), like.space.sampler
    indices = like.space.indices(tree)
    # As in marking, a formula that is smooth throughout needs only the generic points.
    is_smooth = not like.space.prover.critical_parts(tree) and not has_odd_sums
    try:
        for point in sampler.generic if is_smooth else (*sampler.thorough(), *sampler.extremes):
            for scope in scopes(point, indices):
                with suppress(NoValueError):
                    formula.settled(scope)
    except OverworkedError:
        return False
    return True


def _has_odd_sums(tree: Node) -> bool:
    """Whether a limit is worked out, or an inner sum must be redone for each term of an outer."""
    return any(
        free_indices(node) or not all(isinstance(end, Name | Number) for end in node.limits or ())
        for node in nodes(tree)
        if isinstance(node, Reduction)
    )
