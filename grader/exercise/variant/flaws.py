"""What makes one variant unfit to hand out."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from grader.errors import ExerciseError
from grader.exercise.compile.guides import as_promised
from grader.exercise.compile.plans import FormulaPlan, Plan
from grader.exercise.compile.references import is_real, reals
from grader.exercise.data.formulas import placed
from grader.exercise.spec.exercise import Asked
from grader.exercise.variant.keys import Key, ValueKey
from grader.inference.model.model import NoEstimate
from grader.inference.text.counts import TieError
from grader.marking.outcome import Verdict
from grader.marking.question import Tolerance
from grader.notation.evaluate.arithmetic import absolute
from grader.notation.tree import Name
from grader.notation.values import Real, Value


class RejectedKeyError(ExerciseError):
    """Not even the key would earn the marks."""


class Code(StrEnum):
    SPEC = "spec"
    REQUIREMENT = "requirement"
    UNDEFINED = "undefined"
    NO_ESTIMATE = "no_estimate"
    TIE = "tie"
    CLOSE_MISTAKE = "close_mistake"
    HIDDEN_DATA = "hidden_data"
    LEAK = "leak"
    KEY_REJECTED = "key_rejected"
    FEW_ANSWERS = "few_answers"
    BAD_MISTAKE = "bad_mistake"
    BAD_ROUTE = "bad_route"
    LOOSE_COUNT = "loose_count"
    MISSPELT_LABEL = "misspelt_label"


@dataclass(frozen=True, slots=True)
class Flaw:
    code: Code
    error: ExerciseError
    part: str | None = None


_CODES = {NoEstimate: Code.NO_ESTIMATE, TieError: Code.TIE, RejectedKeyError: Code.KEY_REJECTED}


def flaw_of(error: ExerciseError, part: str | None = None) -> Flaw:
    codes = (code for kind, code in _CODES.items() if isinstance(error, kind))
    return Flaw(next(codes, Code.UNDEFINED), error, part)


def flaws(key: Key) -> Iterator[Flaw]:
    """Why the variant cannot be issued, cheapest test first."""
    return filter(None, checks(key))


def checks(key: Key) -> Iterator[Flaw | None]:
    """The flaws, with None before each of the costly tests."""
    yield None
    for requirement, quantity in key.prepared.requirements:
        try:
            requirement.insist(quantity(key.workings))
        except ExerciseError as error:
            yield Flaw(Code.REQUIREMENT, error)
            return
    for part_id in key.ids:
        yield None
        plan = key.prepared.plans[part_id]
        try:
            with placed(plan.part.place):
                _check_part(key, plan)
        except ExerciseError as error:
            yield flaw_of(error, part_id)
    yield None
    for quantity in key.prepared.quantities.values():
        try:
            if not isinstance(quantity.tree, Name):
                quantity(key.workings)
        except ExerciseError as error:
            yield flaw_of(error)


def _check_part(key: Key, plan: Plan) -> None:
    part = key.part(plan.part.id)
    if isinstance(plan, FormulaPlan) and plan.own_mark.verdict is not Verdict.CORRECT:
        cause = f"The checker rejects the key, {plan.text[:80]}. {plan.own_mark.message}"
        raise RejectedKeyError(cause, "Ask for a formula that students can type, or for a number.")
    if plan.part.accept:
        _ = part.alternatives
    if plan.ask is not None and plan.ask.what is Asked.ESTIMATOR:
        estimates = key.prepared.estimates
        derivation = estimates.derivation(plan.ask.method, plan.ask.given)
        fit = key.workings.fit(estimates.model(plan.ask.given), derivation)
        if not fit.by_formula:
            cause = fit.problem or "The estimator's formula does not give the maximum."
            raise NoEstimate(cause, "Change the data, or add a condition under 'require'.")


def close_mistakes(key: Key) -> set[tuple[str, str]]:
    """The part and id of each named mistake that would earn full marks in this variant."""
    return {
        (part.id, mistake.id)
        for part in key.parts
        if isinstance(part, ValueKey) and part.is_numeric
        for mistake, quantity in part.plan.mistakes
        if mistake.guarded
        and (wrong := part.wrong_value(quantity)) is not None
        and _all_pass(wrong, part)
    }


def _all_pass(wrong: Value, part: ValueKey) -> bool:
    """Whether a value is marked right, as it is or once rounded as the sheet allows."""
    if is_real(wrong) and is_real(part.value):
        return _passes(wrong, part.value, part.tolerance)
    pairs = zip(reals(wrong), reals(part.value), strict=True)
    return all(_passes(number, right, part.tolerance) for number, right in pairs)


def _passes(number: Real, right: Real, tolerance: Tolerance) -> bool:
    # Rounding moves a number by no more than the tolerance, and most mistakes are far off.
    if absolute(number - right) > tolerance.allowed(right) + tolerance.allowed(number):
        return False
    return any(tolerance.admits(x, right) for x in (number, as_promised(number, tolerance)))
