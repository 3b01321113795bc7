"""A question: its public shape, its reference, and how close a number must come."""

from dataclasses import dataclass
from functools import cached_property

from grader.marking.kinds import answer_kind
from grader.marking.kinds.base import AnswerKind, Comparer
from grader.marking.shape import Shape
from grader.marking.tolerance import DEFAULT_TOLERANCE, Tolerance
from grader.notation.tree import Node


@dataclass(frozen=True)
class Question:
    """Keep one for all the answers to a part: it holds the reference's values."""

    shape: Shape
    reference: Node
    tolerance: Tolerance = DEFAULT_TOLERANCE

    @property
    def kind(self) -> AnswerKind:
        return answer_kind(self.shape.kind)

    @cached_property
    def compare(self) -> Comparer:
        return self.kind.comparer(self.shape, self.reference, self.tolerance)

    @cached_property
    def key_text(self) -> str:
        """What to type for full marks."""
        return self.kind.plain(self.kind.as_answer(self.reference))
