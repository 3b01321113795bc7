"""What every kind of answer provides: inference from a key, guide, reading, comparing, writing."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeAlias

from grader.errors import ExerciseError
from grader.marking.equivalence.comparison import Comparison
from grader.marking.equivalence.space import NO_SYMBOLS, Space
from grader.marking.reading.spans import Span
from grader.marking.shape import Shape, Symbol
from grader.marking.tolerance import Tolerance
from grader.marking.values import evaluated
from grader.notation.print.latex import latex
from grader.notation.print.text import plain
from grader.notation.problems import Reason
from grader.notation.tree import Items, Node, Table
from grader.notation.values import Value

if TYPE_CHECKING:
    from grader.marking.reading.working.statements import WorkingLine

Comparer: TypeAlias = Callable[[Node], Comparison]
# Turns text that must not be read as markup into a slot of the guide.
Verbatim: TypeAlias = Callable[[str], str]


class AnswerKind(ABC):
    name: str
    noun: str  # "a formula"
    in_symbols = False  # a formula in the part's symbols, the same for every student
    has_unknown = False  # compared by its solutions for the symbol under `wrt`
    is_numeric = False  # numbers within a tolerance, each with its own box in a question bank
    is_scalar = False  # one number
    by_entry = False  # it earns the share of its entries that are right
    is_interval = False  # two ends, which are judged against the width
    is_unordered = False  # members in any order
    has_options = False  # chosen from the shape's labels, in a question bank too
    is_typeset = True  # its reading is shown as maths, not as words
    boxes_note = ""  # what a question bank's boxes change about the question
    needs_person = False  # no program can mark it
    is_cleaned = True  # markup and words are dropped before it is read
    longest = 4000  # characters in an answer
    is_long = False  # it needs a taller box on paper
    with_symbols = ""  # the kind that it becomes if the author's key holds symbols

    def from_value(self, value: Value, declared: bool) -> tuple[Value, Shape] | None:
        """A key's value and shape as this kind, if it suits. `declared`: the author named it."""
        return None

    def from_entries(self, entries: object) -> tuple[Shape, Node] | None:
        """The shape and reference for a list or mapping given to `grader.compare`, if it suits."""
        return None

    def reference(self, tree: Node) -> Node:
        """The form in which an author's formula is kept."""
        return tree

    def formula_shape(self, reference: Node, symbols: tuple[Symbol, ...]) -> Shape:
        """The shape of a key that is written in these symbols."""
        if isinstance(reference, Items | Table):
            cause = "A formula part has one formula for its answer, not a list or a table."
            raise ExerciseError(cause, "Write the formula for entry i, as in 'c_i/N'.")
        return Shape(self.name, symbols)

    def space(self, shape: Shape) -> Space:
        return NO_SYMBOLS

    @abstractmethod
    def guide(self, shape: Shape, verbatim: Verbatim) -> str:
        """The sentence under the prompt that says what to type."""

    @abstractmethod
    def read(self, span: Span, shape: Shape) -> Node:
        """Raises NotationError unless there is just one reading. It never sees the key."""

    def lines(self, span: Span, shape: Shape) -> "tuple[WorkingLine, ...]":
        """How each line is read, if the kind is read a line at a time."""
        return ()

    def warning(self, span: Span, shape: Shape, tree: Node) -> str:
        """What a student should know about an answer that was read as `tree`."""
        return ""

    @abstractmethod
    def comparer(self, shape: Shape, reference: Node, tolerance: Tolerance) -> Comparer:
        """Made once for all the answers to a question."""

    def as_answer(self, reference: Node) -> Node:
        """The reference as a student would give it."""
        return reference

    def plain(self, tree: Node) -> str:
        return plain(tree)

    def latex(self, tree: Node) -> str:
        return latex(tree)

    def entry_names(self, shape: Shape) -> list[str]:
        """What feedback calls each entry, if the kind is marked by entry."""
        return []

    def boxes(self, value: Value) -> list[tuple[str, Value]]:
        """The label and number of each box in a question bank, if the kind is numeric."""
        return [("", value)]

    def framed(self, value: Value, numerals: str) -> str:
        """A cell of `laid_out`, with what the key holds beside its numbers."""
        return numerals

    def laid_out(self, shape: Shape, numerals: Sequence[str]) -> dict[str, str]:
        """A numeric key in a worked solution: a cell for each label, or one cell under ""."""
        return {"": ", ".join(numerals)}


class ValueKind(AnswerKind):
    """A kind with no symbols, which is compared entry by entry."""

    @abstractmethod
    def compare_entries(self, answer: Node, reference: Node, tolerance: Tolerance) -> list[Reason]:
        """A reason for each entry."""

    def comparer(self, shape: Shape, reference: Node, tolerance: Tolerance) -> Comparer:
        return lambda answer: by_entries(self.compare_entries(answer, reference, tolerance))

    def as_answer(self, reference: Node) -> Node:
        return evaluated(reference, 6)

    def items(self, tree: Node) -> tuple[Node, ...]:
        if not isinstance(tree, Items):
            raise ExerciseError(f"The right answer is not {self.noun}.")
        return tree.items


class FormulaKind(AnswerKind):
    """A kind that is written in the part's symbols."""

    in_symbols = is_long = True

    def guide(self, shape: Shape, verbatim: Verbatim) -> str:
        return f"Type {self.noun}."


def by_entries(reasons: list[Reason]) -> Comparison:
    """A hint such as "give more figures" is given only if it covers every wrong entry."""
    wrong = set(reasons) - {Reason.EQUAL} or {Reason.EQUAL}
    return Comparison(wrong.pop() if len(wrong) == 1 else Reason.DIFFERENT, None, tuple(reasons))
