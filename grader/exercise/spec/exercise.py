"""An exercise as its author wrote it, with every formula and template read."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

from grader.errors import ExerciseError, Place
from grader.exercise.data.block import DataBlock, draw_data
from grader.exercise.data.formulas import SpecFormula, evaluate_formula
from grader.exercise.spec.model_calls import model_calls
from grader.exercise.spec.template import Template
from grader.inference.model.model import Model
from grader.marking.shape import Symbol
from grader.marking.tolerance import Tolerance
from grader.notation.print.text import plain
from grader.notation.tree import Node
from grader.notation.values import Value

# For all the formulas that are evaluated in finding one student's variant.
VARIANT_BUDGET = 20_000_000
SAMPLE_ATTEMPTS = 200

Settings: TypeAlias = tuple[tuple[str, Node], ...]


@dataclass(frozen=True)
class Requirement:
    tree: Node
    place: Place

    @cached_property
    def text(self) -> str:
        return plain(self.tree)

    def check(self, value: Value) -> None:
        """Raise unless the condition is true."""
        if not isinstance(value, bool):
            cause = f"'{self.text}' is not one condition."
            raise ExerciseError(cause, "Compare two numbers, as in 'min(x) > 0'.", self.place)
        if not value:
            cause = f"The data do not meet '{self.text}'."
            raise ExerciseError(cause, "Loosen the condition, or change the data.", self.place)


class Concern(IntEnum):
    """The order in which mistakes are drawn away, where the data cannot rule out all of them."""

    NAMED = 0  # the author's own, and the usual slips
    METHOD = 1  # another estimator, or another model
    MINOR = 2  # a rare method, or one that has lost the marks of an earlier part already


@dataclass(frozen=True, slots=True)
class Mistake:
    """A wrong answer that feedback can name."""

    id: str
    title: str
    message: str  # shown before solutions are released
    tree: Node
    credit: float = 0.0
    # Whether a variant is unfit to issue if this mistake would pass for the key in it.
    guarded: bool = True
    up_to: str | None = None  # how a formula is compared, if not as the key is
    concern: Concern = Concern.NAMED


@dataclass(frozen=True, slots=True)
class Part:
    id: str
    place: Place
    task: Any  # its `parts.base.Task`: an ask, an answer or choices
    prompt: Template | None
    points: float
    tolerance: Tolerance
    follow_through: float
    symbols: tuple[Symbol, ...]
    accept: tuple[Node, ...]
    mistakes: tuple[Mistake, ...]
    follows: tuple[Node, ...]
    hints: tuple[Template, ...]
    solution: Template | None
    unit: str = ""
    sets_follow_through: bool = False  # the part has a share of its own


@dataclass(frozen=True, eq=False)
class Exercise:
    name: str
    path: Path
    source: str
    title: str
    data: DataBlock
    # A few data sets from fixed streams, which tell what kind of thing each entry is.
    samples: tuple[dict[str, Value], ...]
    model: Model | None
    model_source: str  # what a stored derivation must have been made from
    total: SpecFormula | None  # N, where `symbols` defines it as something other than a length
    text: Template
    text_place: Place
    require: tuple[Requirement, ...]
    parts: tuple[Part, ...]
    pictures: dict[str, bytes]  # by their paths in its folder
    handed_files: tuple[str, ...]  # the names of each student's data files


def draw_samples(data: DataBlock, require: tuple[Requirement, ...]) -> Iterator[dict[str, Value]]:
    """Data sets like those that students will get, as far as can be told without the model."""
    conditions = [condition for condition in require if not model_calls(condition.tree)]
    attempts = SAMPLE_ATTEMPTS if any(entry.drawn for entry in data.entries) else 1
    errors = []
    for attempt in range(attempts):
        try:
            values = draw_data(data, ("sample", str(attempt)), ())
            for condition in conditions:
                condition.check(evaluate_formula(condition.tree, values, condition.place))
        except ExerciseError as error:
            errors.append(error)
        else:
            yield values
    if len(errors) == attempts:
        raise errors[0]
