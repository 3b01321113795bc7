"""A part made ready for any student: its wording, and how its key is found."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from grader.exercise.compile.routes import Route
from grader.exercise.compile.workings import Quantity
from grader.exercise.spec.exercise import Ask, Choice, Mistake, Part
from grader.exercise.spec.template import Template
from grader.marking.keys import answer_text
from grader.marking.marker import mark
from grader.marking.outcome import Mark
from grader.marking.question import Question
from grader.marking.shape import Kind, Shape
from grader.notation.tree import Node


@dataclass(frozen=True, eq=False, kw_only=True)
class Plan:
    part: Part
    prompt: Template
    ask: Ask | None = None  # with its defaults filled in
    conventions: tuple[str, ...] = ()
    reminder: str = ""  # of the model, where an earlier prompt has stated it
    # The earlier steps of the same recipe, latest first, from which this one may follow.
    steps: tuple[str, ...] = ()

    @cached_property
    def sources(self) -> tuple[str, ...]:
        """The earlier parts whose answers this one may follow from."""
        return self.steps

    @property
    def templates(self) -> tuple[Template, ...]:
        """What the sheet shows for this part."""
        return (self.prompt,)

    @property
    def trees(self) -> tuple[Node, ...]:
        """What must be worked out from the student's data to answer."""
        return ()


@dataclass(frozen=True, eq=False, kw_only=True)
class FormulaPlan(Plan):
    shape: Shape
    # Its shape is private: it may define another parameter as that parameter's estimator.
    question: Question
    own_numbers: frozenset[str]  # the symbols that a student may replace by their values
    accepted: tuple[Question, ...]
    mistakes: tuple[tuple[Mistake, Question], ...]
    routes: tuple[Route, ...]  # through earlier formulas
    estimators: Mapping[str, Node]  # that solve it, if it is an equation

    @cached_property
    def sources(self) -> tuple[str, ...]:
        return _sources(self.routes, self.steps)

    @cached_property
    def own_mark(self) -> Mark:
        """How the key itself is marked. Raises if it cannot be compared with anything."""
        return mark(self.question, self.text)

    @cached_property
    def text(self) -> str:
        return answer_text(self.shape, self.question.reference)


@dataclass(frozen=True, eq=False, kw_only=True)
class ValuePlan(Plan):
    quantity: Quantity
    kind: Kind | None
    accepted: tuple[Quantity, ...]
    mistakes: tuple[tuple[Mistake, Quantity], ...]
    routes: tuple[tuple[Route, Quantity], ...] = ()

    @cached_property
    def sources(self) -> tuple[str, ...]:
        return _sources((route for route, _ in self.routes), self.steps)

    @property
    def trees(self) -> tuple[Node, ...]:
        return (self.quantity.tree,)


@dataclass(frozen=True, eq=False, kw_only=True)
class ChoicePlan(Plan):
    choice: Choice
    labels: Quantity | None
    answer: Quantity | None
    conditions: dict[int, Quantity] = field(default_factory=dict)  # by the option's position
    accepted: tuple[Quantity, ...]
    mistakes: tuple[tuple[Mistake, Quantity], ...]

    @property
    def templates(self) -> tuple[Template, ...]:
        return (self.prompt, *(option.text for option in self.choice.options))

    @property
    def trees(self) -> tuple[Node, ...]:
        quantities = (self.answer, *self.conditions.values())
        return tuple(quantity.tree for quantity in quantities if quantity)


def _sources(routes: Iterable[Route], steps: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*(part for route in routes for part in route.parts), *steps]))
