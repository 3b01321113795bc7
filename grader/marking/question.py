"""A question: its public shape, its reference, and how close a number must come."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from flint import fmpq

from grader.errors import ExerciseError
from grader.marking.equivalence.expressions import ExpressionKey
from grader.marking.equivalence.space import Space, space_of
from grader.marking.kinds.numbers import DEFAULT_TOLERANCE, Tolerance
from grader.marking.shape import Kind, Shape
from grader.notation.edit import children, free_indices, free_names
from grader.notation.evaluate.arithmetic import OPERATIONS
from grader.notation.identity import SameTree
from grader.notation.parse.reader import read_formula
from grader.notation.problems import NotationError
from grader.notation.tree import Call, Entry, Name, Node, Number

if TYPE_CHECKING:
    from grader.marking.equivalence.equations import EquationKey

__all__ = ["Question", "Tolerance", "read_tolerance"]


@dataclass(frozen=True)
class Question:
    """Keep one for all the answers to a part: it holds the reference's values."""

    shape: Shape
    reference: Node
    tolerance: Tolerance = DEFAULT_TOLERANCE

    @cached_property
    def space(self) -> Space:
        return space_of(self.shape)

    def with_reference(self, reference: Node) -> "Question":
        other = Question(self.shape, reference, self.tolerance)
        vars(other)["space"] = self.space  # Finding it again would hash every symbol's data.
        return other

    @cached_property
    def expression(self) -> ExpressionKey:
        return ExpressionKey(self._formula(), self.space, self.shape.up_to)

    @cached_property
    def equation(self) -> "EquationKey":
        from grader.marking.equivalence.equations import EquationKey

        return EquationKey(self._formula(), self.space, self.shape.wrt)

    def _formula(self) -> Node:
        """The reference, once it is known to be one real formula in the symbols."""
        space, is_equation = self.space, self.shape.kind is Kind.EQUATION
        return _checked(SameTree(self.reference), space.names, space.vectors, is_equation)


@lru_cache(maxsize=256)
def _checked(
    reference: SameTree, names: tuple[str, ...], vectors: tuple[str, ...], is_equation: bool
) -> Node:
    tree = reference.tree
    if undeclared := free_names(tree).difference(names, free_indices(tree)):
        raise ExerciseError(f"The right answer uses '{min(undeclared)}', which is no symbol.")
    has_sides = is_equation and isinstance(tree, Call) and tree.function == "="
    for side in children(tree) if has_sides else (tree,):
        _require_real(side, vectors)
    return tree


def _require_real(tree: Node, vectors: Collection[str]) -> None:
    parts = children(tree)
    match tree:
        case Entry(name) | Call("at" | "len", (Name(name), *_)):
            if name not in vectors:
                raise ExerciseError(f"'{name}' is used as a vector.", "Give it a 'length'.")
            parts = parts[1:]
        case Name(name) if name in vectors:
            raise ExerciseError(f"The vector '{name}' is used as a number.", f"Write {name}_i.")
        case Call(function) if function not in OPERATIONS:
            raise ExerciseError(f"'{function}' cannot be part of a formula that is asked for.")
    for part in parts:
        _require_real(part, vectors)


def read_tolerance(fields: Mapping[str, object] | None) -> Tolerance:
    """From `relative` and `absolute`, a missing one being 0."""
    if fields is None:
        return DEFAULT_TOLERANCE
    if not isinstance(fields, Mapping) or fields.keys() - {"relative", "absolute"}:
        raise ExerciseError("A tolerance has the fields 'relative' and 'absolute', and no other.")
    return Tolerance(*(_amount(str(fields.get(key, 0))) for key in ("relative", "absolute")))


def _amount(text: str) -> fmpq:
    try:
        tree = read_formula(text, ())
    except NotationError:
        tree = None
    if not isinstance(tree, Number):
        fix = "Give a number that is not negative, such as 0.01 or 1%."
        raise ExerciseError(f"'{text}' is not a tolerance.", fix)
    return tree.value
