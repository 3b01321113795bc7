"""Decide whether a formula equals the reference wherever that is defined."""

import math
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cached_property
from itertools import chain

from grader.errors import ExerciseError
from grader.marking.equivalence.agreement import Agreement, agreement, differ
from grader.marking.equivalence.comparison import Comparison, Witness
from grader.marking.equivalence.domain import Point
from grader.marking.equivalence.formula import (
    DOUBTFUL,
    Contrast,
    Evaluable,
    Evaluation,
    MeteredFormula,
)
from grader.marking.equivalence.meter import MOST_WORK, OverworkedError, work_budget
from grader.marking.equivalence.rounding import fit_constants
from grader.marking.equivalence.sampling import first_values, second_values
from grader.marking.equivalence.sign_changes import critical_points
from grader.marking.equivalence.singularities import failure_at, is_lone
from grader.marking.equivalence.smoothness import Sign
from grader.marking.equivalence.space import Space, scopes, with_our_index
from grader.notation.edit import call, free_indices, nodes
from grader.notation.evaluate.arithmetic import absolute, is_infinite
from grader.notation.evaluate.walk import Scope
from grader.notation.problems import Failure, NoValueError, Reason
from grader.notation.tree import Call, Name, Node, Number, Reduction
from grader.notation.values import Real

_EQUAL = Comparison(Reason.EQUAL)
_UNCERTAIN = Comparison(Reason.UNCERTAIN)
_DIFFERENCES = {
    None: "your answer is {}, not {}",
    "constant": "your answer changes by {}, but should change by {}",
    "factor": "your answer's size is multiplied by {}, but should be multiplied by {}",
}
# Where the reference itself needs more precision than this, a proof is too dear to insist on.
_EXTREME_BITS = 2000
_WELL_PROVED = 8

# Values of the symbols, and the reference's value there.
Sample = tuple[Scope, Evaluation]


class ExpressionKey:
    def __init__(self, reference: Node, space: Space, up_to: str | None) -> None:
        self.tree = reference
        self.space = space
        self.up_to = up_to
        self.indices = space.indices(reference)
        self.formula = self.compared(MeteredFormula(reference, math.inf))
        self._samples: dict[tuple[Point, str], list[Sample]] = {}
        if not any(self.samples(point, self.indices) for point in self.points()):
            raise ExerciseError("The right answer has no real value on its symbols' domain.")

    def compared(self, formula: MeteredFormula) -> Evaluable:
        return Contrast(formula, self.up_to, self.space.sampler.varied) if self.up_to else formula

    def critical_parts(self, tree: Node) -> list[Node]:
        parts = self.space.prover.critical_parts(tree)
        if self.up_to == "factor" and self.space.prover.sign(tree) is not Sign.POSITIVE:
            parts.append(tree)
        return parts

    @cached_property
    def own_parts(self) -> list[Node]:
        return self.critical_parts(self.tree)

    @cached_property
    def has_kinks(self) -> bool:
        return self.space.prover.has_kinks(self.tree)

    @cached_property
    def _own_points(self) -> list[Point]:
        found: list[Point] = []
        # These points are an extra, so a reference too costly to search keeps those found so far.
        with suppress(OverworkedError):
            found.extend(critical_points(self.own_parts, self.space, work_budget().spend))
        return found

    def has_explored(self, part: Node) -> bool:
        """Whether the reference's own points lie around this part's zeros too."""
        if isinstance(part, Call) and part.function == "-":
            return part in self.own_parts or call("-", *part.arguments[::-1]) in self.own_parts
        return part in self.own_parts

    def points(self) -> Iterator[Point]:
        yield from self.space.sampler.thorough()
        yield from self._own_points

    def samples(self, point: Point, indices: dict[str, list[str]]) -> list[Sample]:
        """As `evaluate`, but remembered: for the points that every answer is tried at."""
        key = point, repr(indices) if indices else ""
        found = self._samples.get(key)
        if found is None:
            found = self._samples[key] = self.evaluate(point, indices)
        return found

    def evaluate(self, point: Point, indices: dict[str, list[str]]) -> list[Sample]:
        """The reference for each entry at the point, leaving out where it is undefined."""
        if indices and not self.indices:
            alone = self.evaluate(point, {})
            return [(scope, right) for _, right in alone for scope in scopes(point, indices)]
        found = []
        for scope in scopes(point, indices):
            try:
                found.append((scope, self.formula.settled(scope)))
            except NoValueError as error:
                if error.reason is Failure.WRONG_TYPE:
                    raise ExerciseError(f"The right answer has no value. {error}") from error
        return found

    def compare(self, answer: Node) -> Comparison:
        answer = with_our_index(answer, self.indices)
        if answer == self.tree:
            return _EQUAL
        try:
            return _AnswerTrial(self, MeteredFormula(answer)).comparison()
        except OverworkedError:
            return _UNCERTAIN


def _is_extreme(right: Evaluation) -> bool:
    return right.needed_bits > _EXTREME_BITS


class _AnswerTrial:
    """One answer's comparison with the key."""

    def __init__(self, key: ExpressionKey, answer: MeteredFormula) -> None:
        self.key = key
        self.sampler = key.space.sampler
        self.answer = answer
        self.formula = key.compared(answer)
        self.trees = (key.tree, answer.tree)
        self.indices = key.space.indices(*self.trees) if key.space.vectors else key.indices
        self.constants: Scope = {}
        self.proved = 0  # how many samples have agreed beyond doubt
        self.doubts = 0
        self.wrong_at: Sample | None = None

    def comparison(self) -> Comparison:
        exact = self._compare()
        return (
            self._fitted(exact, self.wrong_at)
            if self.wrong_at and self.answer.meter.has_decimals
            else exact
        )

    def _fitted(self, exact: Comparison, wrong: Sample) -> Comparison:
        """Equal after all, if its decimals stand for constants that round to them."""
        key = self.key
        others = (x for point in key.points() for x in key.samples(point, self.indices))
        samples = chain([wrong], (x for x in others if x[0] is not wrong[0]))
        fitted = fit_constants(self.answer, key.compared, key.formula, samples)
        if fitted is None:
            return exact
        self.formula, self.constants = fitted
        return _EQUAL if self._compare() is _EQUAL else exact

    def _compare(self) -> Comparison:
        key, first = self.key, self.sampler.first
        if fault := self._glance(first, key.samples(first, self.indices)):
            return fault
        if self.answer.meter.had_too_many_terms:  # No other point is smaller.
            return _UNCERTAIN
        parts = key.critical_parts(self.answer.tree)
        kinked = key.has_kinks or (bool(parts) and key.space.prover.has_kinks(self.answer.tree))
        # Analytic formulas that agree generically can differ only in where they are defined.
        identical = not kinked and self._agrees_generically()
        if not identical or key.space.domain.sizes:
            # Only whole values have been seen to agree, and `binomial(n, k)` is 0 at most of them.
            parts += key.space.prover.support_edges(self.answer.tree)
        if identical and not parts and not key.own_parts:
            return _EQUAL
        self.proved = self.doubts = 0
        if fault := next(filter(None, self._faults(parts, identical, kinked)), None):
            return fault
        # An analytic answer that differed would do so nearly everywhere, not just at a few edges.
        excused = 0 if kinked else self.proved // 3
        return _EQUAL if identical or (self.proved and self.doubts <= excused) else _UNCERTAIN

    def _faults(
        self, parts: list[Node], identical: bool, kinked: bool
    ) -> Iterator[Comparison | None]:
        """The fault, if any, at the usual points, around the answer's kinks, and far out."""
        key = self.key
        check = self._glance if identical else self._examine
        for point in key.points():
            samples = key.samples(point, self.indices)
            dear = any(_is_extreme(x) for _, x in samples)
            if self.proved >= _WELL_PROVED:
                dear = dear or self.answer.meter.budget.spent > MOST_WORK / 3
            elif dear:
                mild = self.sampler.mild.get(point, point)
                milder = key.samples(mild, self.indices)
                dear = bool(milder) and not any(_is_extreme(x) for _, x in milder)
                if dear:
                    yield check(mild, milder)
            with self._may_pass_over(kinked):
                fault = (self._glance if dear else check)(point, samples)
            yield fault
        unexplored = [part for part in parts if not key.has_explored(part)]
        for point in critical_points(unexplored, key.space, self.answer.meter.spend):
            yield check(point, key.evaluate(point, self.indices))
        for point in self.sampler.extremes if parts or key.has_kinks else ():
            with self._may_pass_over(kinked):
                fault = self._glance(point, key.samples(point, self.indices))
            yield fault

    def _may_pass_over(self, kinked: bool) -> AbstractContextManager[None]:
        """A smooth answer that is well proved need not be tried where its sums are very long.

        Σ ln k for ln(x!) has thousands of terms at the edge of a count's range.
        """
        is_settled = not kinked and self.proved >= _WELL_PROVED
        return self.answer.meter.rationed() if is_settled else nullcontext()

    def _glance(self, point: Point, samples: list[Sample]) -> Comparison | None:
        """Look only for a fault that shows at the first precision, as most do."""
        for scope, right in samples:
            try:
                given = self.formula.at(self._with_constants(scope)).value
            except NoValueError as error:
                if error.reason not in DOUBTFUL and (fault := self._without_value(point, scope)):
                    return fault
            else:
                if differ(given, right.value):
                    return self._difference(scope, given, right)
        return None

    def _agrees_generically(self) -> bool:
        for point in self.sampler.generic:
            samples = self.key.samples(point, self.indices)
            if any(_is_extreme(right) for _, right in samples):
                samples = self.key.samples(self.sampler.mild[point], self.indices) or samples
            if not samples:
                return False
            try:
                for scope, right in samples:
                    if self._agreement(scope, right) is not Agreement.EQUAL:
                        return False
            except NoValueError:
                return False
        return bool(self.sampler.generic)

    def _agreement(self, scope: Scope, right: Evaluation) -> Agreement:
        return agreement(self.formula, self.key.formula, self._with_constants(scope), right)

    def _with_constants(self, scope: Scope) -> Scope:
        return {**scope, **self.constants} if self.constants else scope

    def _examine(self, point: Point, samples: list[Sample]) -> Comparison | None:
        """Prove or disprove equality at the point, or count it as in doubt."""
        for scope, right in samples:
            try:
                found = self._agreement(scope, right)
            except NoValueError as error:
                if error.reason is Failure.TOO_LARGE and self.answer.meter.is_rationed:
                    continue
                if error.reason in DOUBTFUL:
                    found = Agreement.UNCERTAIN
                elif fault := self._without_value(point, scope):
                    return fault
                else:
                    continue
            if found is Agreement.DIFFERENT:
                given = self.formula.settled(self._with_constants(scope)).value
                return self._difference(scope, given, right)
            if found is Agreement.EQUAL:
                self.proved += 1
            elif not _is_extreme(right) and not is_infinite(right.value):
                self.doubts += 1
        return None

    def _without_value(self, point: Point, scope: Scope) -> Comparison | None:
        """The fault, unless this is a lone point at which the answer divides by zero."""
        failure = failure_at(self.answer, scope)
        if failure is None:
            if failure_at(self.answer, second_values(scope, self.sampler.varied)):
                return None  # The second values are tried in their own right elsewhere.
            return Comparison(Reason.DIFFERENT, self._witness(scope, "your answer is 0"))
        if is_lone(failure, self.answer, self.key.space, point, scope):
            return None
        witness = self._witness(scope, "your answer has no real value")
        return Comparison(Reason.PARTLY_UNDEFINED, witness)

    def _difference(self, scope: Scope, given: Real, right: Evaluation) -> Comparison:
        self.wrong_at = scope, right
        numbers = given, right.value
        if self.key.up_to == "factor":
            if given * right.value < 0:
                own, other = ("negative", "positive")[:: 1 if given < 0 else -1]
                witness = self._witness(scope, f"your answer is {own}, but should be {other}")
                return Comparison(Reason.DIFFERENT, witness)
            numbers = absolute(given), absolute(right.value)
        text = _DIFFERENCES[self.key.up_to]
        return Comparison(Reason.DIFFERENT, Witness(scope, self.trees, text, numbers))

    def _witness(self, scope: Scope, text: str) -> Witness:
        return Witness(first_values(scope), self.trees, text)


def is_affordable(tree: Node, reference: Node, space: Space) -> bool:
    """Whether a student's formula is cheap enough to be a reference, whose work has no limit.

    It must be evaluated at all of the sample points within one answer's allowance.
    """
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
