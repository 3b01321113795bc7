"""Accounts: ways in which an answer that misses the key may still be right work."""

from dataclasses import dataclass, replace

from grader.exercise.compile.references import question_of
from grader.exercise.parts.base import PartKey
from grader.marking.question import Question
from grader.marking.tolerance import ROUNDING_ONLY
from grader.marking.values import leaves
from grader.notation.problems import Reason
from grader.notation.tree import Node
from grader.notation.values import Value


@dataclass(frozen=True, slots=True)
class Account:
    """One such way, by rounding or follow-through, for the answer or for some of its entries."""

    entries: tuple[bool, ...]  # a single one, unless the part is marked by entry
    parts: tuple[str, ...]  # the earlier answers that it rests on
    rounding_only: bool  # none of those was wrong
    value: Value | None = None  # what it comes to


def entry_count(part: PartKey) -> int:
    return len(leaves(part.reference)) if part.is_by_entry else 1


def agreement(part: PartKey, question: Question, answer: Node) -> tuple[bool, ...]:
    """Whether each entry would be right, if this were the question."""
    if not part.is_by_entry:
        return (part.matches(question, answer),)
    comparison = question.compare(answer)
    reasons = comparison.entries
    if len(reasons) != entry_count(part):
        reasons = (comparison.reason,) * entry_count(part)
    return tuple(reason is Reason.EQUAL for reason in reasons)


def rounds(part: PartKey, value: Value, answer: Node) -> tuple[bool, ...]:
    """Whether each entry is this value's, exactly or rounded as the sheet allows."""
    tolerance = replace(ROUNDING_ONLY, fewest=max(ROUNDING_ONLY.fewest, part.tolerance.fewest))
    return agreement(part, question_of(part.comparable(value), part.shape, tolerance), answer)
