"""The form of a part whose answer is a formula: its symbols, and how it is compared."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from grader.errors import ExerciseError
from grader.exercise.spec.model_calls import model_calls
from grader.marking.kinds import answer_kind
from grader.marking.question import Question
from grader.marking.shape import Shape
from grader.notation.edit import free_names
from grader.notation.print.text import plain
from grader.notation.tree import Node


@dataclass(frozen=True, slots=True)
class AnswerForm:
    shape: Shape
    private: Shape  # the same names, with definitions that would give an answer away
    reference: Node
    own_numbers: frozenset[str] = frozenset()  # symbols that a student may replace by their values
    solutions: Mapping[str, Node] = field(default_factory=dict)  # of an equation, where known

    def allows(self, tree: Node) -> bool:
        names = {symbol.name for symbol in self.shape.symbols}
        return free_names(tree) <= names and not model_calls(tree)

    def question(self, reference: Node, up_to: str | None = None) -> Question:
        kind = answer_kind(self.shape.kind)
        reference = kind.reference(reference) if kind.by_entry else reference
        own = kind.formula_shape(reference, ())
        if own.columns and (own.length, own.columns) != (self.shape.length, self.shape.columns):
            cause = "A mistake or another accepted answer has a different size from the key."
            raise ExerciseError(cause, "Give it the same rows and columns.")
        if not self.allows(reference):
            names = ", ".join(symbol.name for symbol in self.shape.symbols)
            cause = f"'{plain(reference)}' cannot be written in this part's symbols ({names})."
            raise ExerciseError(
                cause, "Declare what is missing under 'symbols', or ask for a number."
            )
        shape = replace(self.private, up_to=up_to) if up_to and self.shape.up_to else self.private
        return Question(shape, reference)
