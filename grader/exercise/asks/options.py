"""The options that an ask declares, such as `level`: their schema, reading and checks."""

from collections.abc import Mapping
from dataclasses import dataclass

from grader.errors import ExerciseError
from grader.exercise.spec.fields import Field
from grader.inference.model.model import Model
from grader.notation.edit import numeric
from grader.notation.parse.reader import read_formula
from grader.notation.print.text import plain
from grader.notation.tree import Label, Node


@dataclass(frozen=True)
class Option:
    """An option of some asks, whose value is a formula in the data."""

    name: str
    description: str
    default: Node | None = None

    @property
    def schema(self) -> Mapping[str, object]:
        return {"type": ["string", "number"], "minLength": 1, "description": self.description}

    def read(self, field: Field) -> Node:
        """`field` is the whole part."""
        return field[self.name].formula()

    def check(self, value: Node, model: Model) -> None:
        """Raise ExerciseError if the value cannot be right for any data."""
        return


@dataclass(frozen=True)
class WordOption(Option):
    """One of a few words."""

    words: tuple[str, ...] = ()

    @property
    def schema(self) -> Mapping[str, object]:
        return {"enum": list(self.words), "description": self.description}

    def read(self, field: Field) -> Node:
        return Label(field.get(self.name))

    def check(self, value: Node, model: Model) -> None:
        if value not in [*map(Label, self.words)]:
            fix = "Use " + " or ".join(f'{self.name}="{word}"' for word in self.words) + "."
            raise ExerciseError(f"'{self.name}' cannot be {plain(value)}.", fix)


class _Level(Option):
    def check(self, value: Node, model: Model) -> None:
        if (level := numeric(value)) is not None and not 0 < level < 1:
            cause = f"A level of {plain(value)} is not between 0 and 1."
            raise ExerciseError(cause, "Write 0.95 or 95%.")


class _StepCount(Option):
    @property
    def schema(self) -> Mapping[str, object]:
        return {"type": "integer", "minimum": 1, "maximum": 100, "description": self.description}

    def check(self, value: Node, model: Model) -> None:
        if numeric(value) not in range(1, 101):
            cause = f"'{self.name}' must be a whole number from 1 to 100."
            raise ExerciseError(cause, "Change it.")


STEPS = _StepCount("steps", "The number of steps.", read_formula("1"))
LEVEL = _Level("level", "The level of an interval, as in 0.9 or 90%.", read_formula("0.95"))
