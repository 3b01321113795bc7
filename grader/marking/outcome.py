"""What marking an answer comes to."""

from dataclasses import dataclass
from enum import StrEnum

from grader.notation.tree import Node


class Verdict(StrEnum):
    CORRECT = "correct"
    INCORRECT = "incorrect"
    INVALID = "invalid"


@dataclass(frozen=True, slots=True)
class Mark:
    verdict: Verdict
    reason: str  # a reason code
    tree: Node | None  # the answer as read
    read_as: str | None
    latex: str | None
    message: str  # never gives the right answer away
    counter_example: str | None = None  # may give it away
