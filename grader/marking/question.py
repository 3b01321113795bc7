"""A question: its public shape, its reference, and how close a number must come."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from flint import fmpq

from grader.errors import ExerciseError
from grader.marking.expressions import ExpressionKey
from grader.marking.numbers import DEFAULT_TOLERANCE, Tolerance
from grader.marking.shape import Shape
from grader.marking.space import Space, space_of
from grader.notation.problems import NotationError
from grader.notation.reader import read_formula
from grader.notation.tree import Node, Number

if TYPE_CHECKING:
    from grader.marking.equations import EquationKey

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

    @cached_property
    def expression(self) -> ExpressionKey:
        return ExpressionKey(self.reference, self.space, self.shape.up_to)

    @cached_property
    def equation(self) -> "EquationKey":
        from grader.marking.equations import EquationKey

        return EquationKey(self.reference, self.space, self.shape.wrt)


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
