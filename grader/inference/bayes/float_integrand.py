"""The formula that is averaged over a posterior, evaluated in floats at many points at once."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from grader.inference.bayes.prediction import Integrand
from grader.inference.families.factor import slack
from grader.inference.model.model import Method, Model, cached_on_model
from grader.inference.model.region import region
from grader.inference.optimise.objective import Objective, ObjectiveForm
from grader.inference.symbolic.algebra import TWO, depends
from grader.inference.symbolic.facts import Facts
from grader.inference.symbolic.intervals import never_negative
from grader.inference.symbolic.logarithm import logarithm
from grader.inference.symbolic.stable import stabilised, with_weights
from grader.inference.symbolic.unrolling import unrolled
from grader.inference.tape import FLOATS, Numeric, Tape
from grader.notation.edit import call, children, nodes
from grader.notation.functions import COMPARISONS
from grader.notation.tree import Call, Node


class FloatIntegrand:
    """Each method takes an array with a point in each row."""

    def __init__(self, objective: Objective, integrand: Integrand) -> None:
        self._recording = _record(
            objective.model, objective.form, integrand.of, integrand.conditions
        )
        self._run = objective.bind(self._recording.tape, FLOATS)
        self.has_conditions = bool(integrand.conditions)
        self.kinks = self._recording.kinks

    def read(self, points: Numeric, slots: Sequence[int]) -> list[Numeric]:
        return self._run([*points.T[:, :, None]], slots)

    def logs_and_signs(self, points: Numeric) -> tuple[Numeric, Numeric]:
        """The logarithm of the formula's size, and its sign, whether or not the conditions hold."""
        (factor,) = self.read(points, [self._recording.factor])
        factor = np.broadcast_to(np.ravel(factor), len(points))
        if self._recording.is_logarithm:
            return factor, np.ones(len(points))
        return np.log(abs(factor)), np.nan_to_num(np.sign(factor))

    def least_slack(self, points: Numeric) -> Numeric:
        """At least 0 where every condition holds."""
        least = np.full(len(points), np.inf)
        for gap in self.read(points, self._recording.conditions):
            least = np.minimum(least, np.atleast_2d(gap).min(axis=1, initial=np.inf))
        return least


@dataclass(frozen=True, slots=True)
class _RecordedIntegrand:
    tape: Tape
    factor: int
    is_logarithm: bool
    conditions: tuple[int, ...]
    # Formulas that are 0 at a kink or a narrow peak, each with the positions of its unknowns.
    kinks: tuple[tuple[int, frozenset[int]], ...]


@cached_on_model
def _record(
    model: Model, form: ObjectiveForm, of: Node, conditions: tuple[Node, ...]
) -> _RecordedIntegrand:
    names = [unknown.name for unknown in form.unknowns]
    sizes = {name: names.count(name) for name in model.names if name in model.lengths}
    facts = region(model, Method.MAP).facts
    is_logarithm = never_negative(of, facts.known)
    factor = unrolled(of, sizes)
    if is_logarithm:
        factor = _stable(logarithm(factor, facts), model, facts)
    slacks = [unrolled(slack(condition), sizes) for condition in conditions]
    tape = Tape(form.unknowns)
    holds = tuple(map(tape.record, slacks))
    slot = tape.record(with_weights(factor, model.names))
    sharp = (kink for tree in (form.log, factor) for kink in _kinks(tree, ("ln", "logsumexp")))
    placed = [
        (tape.record(tree), frozenset(k for k, u in enumerate(form.unknowns) if u in nodes(tree)))
        for tree in dict.fromkeys((*sharp, *form.joint, *slacks))
        if depends(tree, model.names)
    ]
    return _RecordedIntegrand(tape, slot, is_logarithm, holds, tuple(placed))


def _stable(logs: Node, model: Model, facts: Facts) -> Node:
    """Safe from overflow. Inside `exp` its constant terms are kept."""
    if not depends(logs, model.names):
        return logs
    return children(stabilised(call("exp", logs), model.names, facts))[0]


@cached_on_model
def is_smooth(model: Model, tree: Node) -> bool:
    """Whether it has no kink, and no normal component of a mixture, which may be a spike."""
    return not any(depends(kink, model.names) for kink in _kinks(tree, ("logsumexp",)))


def _kinks(tree: Node, logarithms: Collection[str], inside: bool = False) -> Iterator[Node]:
    """Also whatever is squared inside one of these logarithms, since that makes a peak."""
    match tree:
        case Call("abs" | "sign", (inner,)):
            yield inner
        case Call(function, (left, right)) if function in (*COMPARISONS, "min", "max"):
            yield call("-", left, right)
        case Call("^", (base, exponent)) if inside and exponent == TWO:
            yield base
    inside = inside or (isinstance(tree, Call) and tree.function in logarithms)
    for child in children(tree):
        yield from _kinks(child, logarithms, inside)
