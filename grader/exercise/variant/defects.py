"""Defects: what makes one variant unfit to hand out."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from grader.errors import ExerciseError
from grader.exercise.data.formulas import placed
from grader.exercise.parts.formula import RejectedKeyError
from grader.exercise.spec.exercise import Concern
from grader.exercise.variant.keys import Key
from grader.exercise.variant.rounded_routes import from_rounded_keys
from grader.inference.model.model import NoEstimate
from grader.inference.text.counts import TieError
from grader.notation.tree import Name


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
    FOLLOW_THROUGH = "follow_through"
    MISSPELT_LABEL = "misspelt_label"


@dataclass(frozen=True, slots=True)
class Defect:
    code: Code
    error: ExerciseError
    part: str | None = None


class UnmetRequirementError(ExerciseError):
    """A draw fails `require`, and so may have entries with no value."""


_CODES = {
    UnmetRequirementError: Code.REQUIREMENT,
    NoEstimate: Code.NO_ESTIMATE,
    TieError: Code.TIE,
    RejectedKeyError: Code.KEY_REJECTED,
}


def defect_of(error: ExerciseError, part: str | None = None) -> Defect:
    codes = (code for kind, code in _CODES.items() if isinstance(error, kind))
    return Defect(next(codes, Code.UNDEFINED), error, part)


def defects(key: Key) -> Iterator[Defect]:
    """Why the variant cannot be issued, cheapest test first."""
    unmet = unmet_requirement(key)
    return iter([unmet]) if unmet else key_defects(key)


def unmet_requirement(key: Key) -> Defect | None:
    for requirement, quantity in key.prepared.requirements:
        try:
            requirement.check(quantity(key.dataset))
        except ExerciseError as error:
            return Defect(Code.REQUIREMENT, error)
    return None


def key_defects(key: Key) -> Iterator[Defect]:
    for part_id in key.ids:
        try:
            with placed(key.prepared.parts[part_id].spec.place):
                key.part(part_id).check()
        except ExerciseError as error:
            yield defect_of(error, part_id)
    for quantity in key.prepared.quantities.values():
        try:
            if not isinstance(quantity.tree, Name):
                quantity(key.dataset)
        except ExerciseError as error:
            yield defect_of(error)


def close_mistakes(key: Key) -> set[tuple[str, str]]:
    """The part and id of each named mistake that is within the spec's tolerance of the key."""
    return {(part.id, mistake.id) for part in key.parts for mistake in part.close_mistakes()}


class PartMistake(NamedTuple):
    part: str
    id: str
    title: str
    concern: Concern
    position: int  # among the part's guarded mistakes

    def is_close(self, key: Key) -> bool:
        """Whether it is within tolerance of the key itself."""
        part = key.part(self.part)
        _, quantity = part.compiled.guarded[self.position]
        return part.value is not None and part.would_pass(quantity, [part.value])


def passing_mistakes(
    key: Key, but: Container[PartMistake] = (), most: Concern = Concern.MINOR
) -> Iterator[PartMistake]:
    """The mistakes and wrong methods that would earn full marks in this variant."""
    for part in key.parts:
        mistakes = (
            (PartMistake(part.id, mistake.id, mistake.title, mistake.concern, position), quantity)
            for position, (mistake, quantity) in enumerate(part.compiled.guarded)
            if mistake.concern <= most
        )
        wanted = [(mistake, quantity) for mistake, quantity in mistakes if mistake not in but]
        if wanted and part.value is not None:
            rights = [part.value, *from_rounded_keys(key, part)]
            yield from (mistake for mistake, wrong in wanted if part.would_pass(wrong, rights))
