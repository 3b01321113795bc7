"""An exercise as its author wrote it, with every formula and template read."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

from grader.errors import ExerciseError, Place
from grader.exercise.data.block import DataBlock
from grader.exercise.data.formulas import Formula
from grader.exercise.spec.template import Template
from grader.inference.model.model import Method, Model
from grader.marking.question import Tolerance
from grader.marking.shape import Kind, Symbol
from grader.notation.print.text import plain
from grader.notation.tree import Node
from grader.notation.values import Value

# For all the formulas that are worked out in finding one student's variant.
STEPS_LIMIT = 20_000_000

Settings: TypeAlias = tuple[tuple[str, Node], ...]


class Asked(StrEnum):
    LIKELIHOOD = "likelihood"
    LOG_LIKELIHOOD = "log_likelihood"
    LAGRANGIAN = "lagrangian"
    DERIVATIVE = "derivative"
    EQUATION = "equation"
    ESTIMATOR = "estimator"
    ESTIMATE = "estimate"
    POSTERIOR = "posterior"
    POSTERIOR_MEAN = "posterior_mean"
    PREDICTIVE = "predictive"
    EM_STEP = "em_step"


@dataclass(frozen=True)
class Requirement:
    tree: Node
    place: Place

    @cached_property
    def text(self) -> str:
        return plain(self.tree)

    def insist(self, value: Value) -> None:
        """Raise unless the condition has worked out to be true."""
        if not isinstance(value, bool):
            cause = f"'{self.text}' is not one condition."
            raise ExerciseError(cause, "Compare two numbers, as in 'min(x) > 0'.", self.place)
        if not value:
            cause = f"The data do not meet '{self.text}'."
            raise ExerciseError(cause, "Loosen the condition, or change the data.", self.place)


@dataclass(frozen=True, slots=True)
class Ask:
    """A part whose key is derived from the model."""

    what: Asked
    method: Method
    of: tuple[Node, ...] = ()
    given: Settings = ()
    at: Settings = ()
    negative: bool = False
    steps: int = 1


@dataclass(frozen=True, slots=True)
class Answer:
    """A part whose key is the author's formula."""

    tree: Node
    kind: Kind | None = None  # None: whatever the formula works out to
    up_to: str | None = None
    wrt: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Option:
    text: Template
    right: Node | None = None
    message: str = ""


@dataclass(frozen=True, slots=True)
class Choice:
    """A part with options, which are either written out or the values of a formula."""

    options: tuple[Option, ...] = ()
    labels: Node | None = None
    answer: Node | None = None
    several: bool = False
    shuffle: bool = True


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


@dataclass(frozen=True, slots=True)
class Part:
    id: str
    place: Place
    task: Ask | Answer | Choice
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

    @property
    def after_release(self) -> tuple[Template, ...]:
        """The texts that are seen only in practice, or once solutions are released."""
        return (*self.hints, *filter(None, [self.solution]))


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
    total: Formula | None  # N, where `symbols` defines it as something other than a length
    text: Template
    text_place: Place
    require: tuple[Requirement, ...]
    parts: tuple[Part, ...]
