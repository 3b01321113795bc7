"""The right answers for one student's variant."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator
from copy import copy
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import filterfalse

from grader.document.passage import Passage
from grader.errors import ExerciseError
from grader.exercise.compile.plans import ChoicePlan, FormulaPlan, Plan, ValuePlan
from grader.exercise.compile.prepared import Prepared
from grader.exercise.compile.references import as_kind, form_of, question_of, reals
from grader.exercise.compile.workings import Quantity, Workings
from grader.exercise.data.formulas import placed
from grader.exercise.spec.exercise import Mistake
from grader.exercise.spec.template import Template, fill
from grader.exercise.variant.choices import Options, labelled
from grader.exercise.variant.own_numbers import (
    through_estimate,
    unrounded,
    uses_own_numbers,
    with_own_numbers,
    with_wholes_as_rounded,
)
from grader.exercise.variant.variant import Variant
from grader.marking.keys import answer_text, worked_out
from grader.marking.kinds.numbers import DEFAULT_TOLERANCE
from grader.marking.marker import is_right, mark
from grader.marking.outcome import Mark, Verdict
from grader.marking.question import Question
from grader.marking.shape import Kind, Shape
from grader.marking.writing import answer_plain
from grader.notation.figures import to_float
from grader.notation.identity import SameTree
from grader.notation.problems import Reason
from grader.notation.tree import Items, Label, Node
from grader.notation.values import Value

_NUMERIC = (Kind.NUMBER, Kind.VECTOR, Kind.TABLE)
_KEY_FIGURES = (6, 9, 12, 17, 32)


@dataclass(frozen=True, slots=True)
class KnownMistake:
    id: str
    title: str
    message: str
    credit: float
    question: Question
    value: Value | None = None

    @property
    def reference(self) -> Node:
        return self.question.reference


def _known(mistake: Mistake, question: Question, value: Value | None = None) -> KnownMistake:
    return KnownMistake(mistake.id, mistake.title, mistake.message, mistake.credit, question, value)


class PartKey(ABC):
    """One part's key. Its subclasses are the three ways in which a key comes about."""

    shape: Shape
    value: Value | None = None  # None for a formula; for a choice, the right letters
    options: tuple[Passage, ...] = ()

    def __init__(self, plan: Plan, workings: Workings) -> None:
        self.plan = plan
        self.workings = workings
        self.id = plan.part.id
        self.points = plan.part.points
        self.tolerance = plan.part.tolerance

    @property
    @abstractmethod
    def question(self) -> Question: ...

    @property
    def reference(self) -> Node:
        return self.question.reference

    @property
    def text(self) -> str:
        """What to type for full marks."""
        if self.tolerance.is_usual:
            return answer_text(self.shape, self.reference)
        roundings = (worked_out(self.reference, figures) for figures in _KEY_FIGURES)
        passing = (tree for tree in roundings if is_right(self.question, tree))
        return answer_plain(self.shape.kind, next(passing, self.reference))

    @property
    def numbers(self) -> tuple[float, ...]:
        if self.value is None or not self.is_numeric:
            return ()
        return tuple(map(to_float, reals(self.value)))

    @property
    def is_numeric(self) -> bool:
        return self.shape.kind in _NUMERIC

    @property
    def alternatives(self) -> tuple[Node, ...]:
        return tuple(question.reference for question in self._accepted())

    @property
    def mistakes(self) -> tuple[KnownMistake, ...]:
        """The named mistakes that this key does not accept."""
        return tuple(m for m in self.candidates() if not self.matches(self.question, m.reference))

    def mark(self, typed: str) -> Mark:
        """Mark an answer by this key alone, with no regard to the student's other answers."""
        with placed(self.plan.part.place):
            return self.reconsidered(mark(self.question, typed))

    def reconsidered(self, result: Mark) -> Mark:
        """The mark, once the other right answers have been tried."""
        answer = result.tree if result.verdict is Verdict.INCORRECT else None
        return accepted(result) if answer and self._also_right(answer) else result

    def matches(self, question: Question, answer: Node) -> bool:
        return is_right(question, answer)

    def diagnose(self, answer: Node) -> KnownMistake | None:
        """The named mistake that a wrong answer is, if any."""
        return next((m for m in self.candidates() if self.matches(m.question, answer)), None)

    @abstractmethod
    def candidates(self) -> Iterable[KnownMistake]:
        """The named mistakes that have a value here, whether or not it differs from the key."""

    @abstractmethod
    def _accepted(self) -> Iterable[Question]:
        """The other answers that the author accepts."""

    def _also_right(self, answer: Node) -> bool:
        return any(self.matches(question, answer) for question in self._accepted())


def accepted(result: Mark) -> Mark:
    return Mark(Verdict.CORRECT, Reason.EQUAL, result.reading, "Correct.")


# The key, each named mistake and each later step ask these of the same answer.
@lru_cache(maxsize=256)
def _is_personal(plan: FormulaPlan, answer: SameTree) -> bool:
    return uses_own_numbers(answer.tree, plan.question.reference, plan.own_numbers)


@lru_cache(maxsize=256)
def _as_rounded(answer: SameTree) -> Node:
    return with_wholes_as_rounded(answer.tree)


class FormulaKey(PartKey):
    plan: FormulaPlan

    def __init__(self, plan: FormulaPlan, workings: Workings) -> None:
        super().__init__(plan, workings)
        self.shape = plan.shape
        self._own: list[tuple[Shape, Question]] = []

    @property
    def question(self) -> Question:
        return self.plan.question

    @property
    def text(self) -> str:
        return self.plan.text

    def is_personal(self, answer: Node) -> bool:
        return _is_personal(self.plan, SameTree(answer))

    def matches(self, question: Question, answer: Node) -> bool:
        if super().matches(question, answer):
            return True
        return self.is_personal(answer) and self._matches_own(question, answer)

    @property
    def mistakes(self) -> tuple[KnownMistake, ...]:
        plain_match = super().matches
        return tuple(m for m in self.candidates() if not plain_match(self.question, m.reference))

    def candidates(self) -> Iterable[KnownMistake]:
        return (_known(mistake, question) for mistake, question in self.plan.mistakes)

    def _accepted(self) -> Iterable[Question]:
        return self.plan.accepted

    def _also_right(self, answer: Node) -> bool:
        own = self.is_personal(answer) and self._matches_own(self.question, answer)
        return own or super()._also_right(answer)

    def _matches_own(self, question: Question, answer: Node) -> bool:
        own = self._with_own_numbers(question)
        readings = self._readings(answer, own)
        try:
            return any(is_right(own, tree) for tree in readings)
        except ExerciseError:
            # The formula, sound in general, has no value for these data: nothing can equal it.
            return False

    def _with_own_numbers(self, question: Question) -> Question:
        """The key and its named mistakes mostly have one shape, and then share its points."""
        for shape, own in self._own:
            if shape == question.shape:
                return own.with_reference(question.reference)
        shape = with_own_numbers(question.shape, self.plan.own_numbers, self.workings.values)
        self._own.append((question.shape, Question(shape, question.reference)))
        return self._own[-1][1]

    def _readings(self, answer: Node, own: Question) -> Iterator[Node]:
        """The answer as typed, and then as it may have been before its numbers were rounded."""
        yield answer
        rounded, values = _as_rounded(SameTree(answer)), self.workings.values
        if own.shape.kind is Kind.EQUATION:
            yield from unrounded(rounded, own.reference, self.plan.own_numbers, values)
            yield from through_estimate(rounded, self.plan.estimators, values)
        elif rounded is not answer:
            yield rounded


class ValueKey(PartKey):
    plan: ValuePlan
    value: Value

    def __init__(self, plan: ValuePlan, workings: Workings) -> None:
        super().__init__(plan, workings)
        self.value, self.shape = as_kind(plan.quantity(workings), plan.kind)
        self._question: Question | None = None

    @property
    def question(self) -> Question:
        if self._question is None:
            self._question = question_of(self.value, self.shape, self.tolerance)
        return self._question

    def comparable(self, value: Value) -> Value:
        """Another value as an answer to this part. Raises if it has another shape."""
        value, shape = as_kind(value, self.plan.kind)
        if shape is not self.shape and form_of(shape) != form_of(self.shape):
            cause = "A mistake or another accepted answer has a different form from the key."
            raise ExerciseError(cause, "Give it the same kind, length and labels.")
        if isinstance(value, dict):
            return {label: value[label] for label in self.shape.labels}
        return value

    def question_for(self, value: Value) -> Question:
        return question_of(self.comparable(value), self.shape, self.tolerance)

    def wrong_value(self, quantity: Quantity) -> Value | None:
        """What a mistake comes to. One that has no value here cannot be made here."""
        try:
            return self.comparable(quantity(self.workings))
        except ExerciseError:
            return None

    def candidates(self) -> Iterable[KnownMistake]:
        for mistake, quantity in self.plan.mistakes:
            # A wrong label or a wrong yes is no evidence of any one slip in the working.
            telling = self.is_numeric or mistake in self.plan.part.mistakes
            if telling and (value := self.wrong_value(quantity)) is not None:
                yield _known(mistake, question_of(value, self.shape, self.tolerance), value)

    def _accepted(self) -> Iterable[Question]:
        return (self.question_for(quantity(self.workings)) for quantity in self.plan.accepted)


@lru_cache(maxsize=1024)
def _choice_question(letters: tuple[str, ...], shape: Shape) -> Question:
    return question_of(letters, shape, DEFAULT_TOLERANCE)


class ChoiceKey(PartKey):
    plan: ChoicePlan
    value: tuple[str, ...]

    def __init__(self, plan: ChoicePlan, key: Key) -> None:
        super().__init__(plan, key.workings)
        if plan.labels is None:
            passages = tuple(key.fill(option.text) for option in plan.choice.options)
        else:
            passages = labelled(plan.labels(self.workings))
        order = key.variant.orders.get(self.id, tuple(range(len(passages))))
        if len(order) != len(passages):
            cause = f"The sheet has {len(order)} options, and the exercise now has {len(passages)}."
            raise ExerciseError(cause, "Undo that edit.")
        self._options = Options(passages, order, plan.choice.several)
        right = self._options.named(plan.answer(self.workings)) if plan.answer else self._true()
        self._options.check(right)
        self.shape = self._options.shape
        self.options = self._options.listed
        self.value = self._options.letters(right)
        self._wrong = set(order) - right

    @property
    def question(self) -> Question:
        return _choice_question(self.value, self.shape)

    def _true(self) -> set[int]:
        truths = {n: condition(self.workings) for n, condition in self.plan.conditions.items()}
        if not all(isinstance(truth, bool) for truth in truths.values()):
            raise ExerciseError("'right' must be true or false.", "Compare two numbers in it.")
        return {n for n, truth in truths.items() if truth}

    def _question(self, positions: set[int]) -> Question:
        return _choice_question(self._options.letters(positions), self.shape)

    def _explained(self) -> Iterable[KnownMistake]:
        for n, option in enumerate(self.plan.choice.options):
            if option.message and n in self._wrong:
                name, letters = f"option {n + 1}", self._options.letters({n})
                question = self._question({n})
                yield KnownMistake(
                    name.replace(" ", "_"), name, option.message, 0, question, letters
                )

    def candidates(self) -> Iterable[KnownMistake]:
        for mistake, quantity in self.plan.mistakes:
            positions = self._options.named(quantity(self.workings))
            yield _known(mistake, self._question(positions), self._options.letters(positions))
        yield from self._explained()

    def diagnose(self, answer: Node) -> KnownMistake | None:
        chosen = answer.items if isinstance(answer, Items) else ()
        letters = {(item.text,) for item in chosen if isinstance(item, Label)}
        among = (mistake for mistake in self._explained() if mistake.value in letters)
        return super().diagnose(answer) or next(among, None)

    def _accepted(self) -> Iterable[Question]:
        named = (self._options.named(quantity(self.workings)) for quantity in self.plan.accepted)
        return map(self._question, named)


class Key:
    """A part's key is made when it is first wanted, so a broken part does not stop the others."""

    def __init__(
        self, prepared: Prepared, variant: Variant, without: Collection[str], thorough: bool
    ) -> None:
        self.prepared = prepared
        self.variant = variant
        self.workings = Workings(prepared.estimates, variant.values, thorough)
        self.ids = tuple(filterfalse(without.__contains__, prepared.plans))
        self._parts: dict[str, PartKey] = {}
        self._all: tuple[PartKey, ...] = ()

    @property
    def parts(self) -> tuple[PartKey, ...]:
        self._all = self._all or tuple(map(self.part, self.ids))
        return self._all

    def part(self, part_id: str) -> PartKey:
        if part_id not in self._parts:
            self._parts[part_id] = self._make(self.prepared.plans[part_id])
        return self._parts[part_id]

    def _make(self, plan: Plan) -> PartKey:
        if isinstance(plan, FormulaPlan):
            return FormulaKey(plan, self.workings)
        with placed(plan.part.place):
            if isinstance(plan, ValuePlan):
                return ValueKey(plan, self.workings)
            if isinstance(plan, ChoicePlan):
                return ChoiceKey(plan, self)
        raise TypeError(plan)

    def reordered(self, orders: dict[str, tuple[int, ...]]) -> Key:
        """The key for the same data, with options in another order."""
        if orders == self.variant.orders:
            return self
        key = copy(self)
        key.variant = replace(self.variant, orders=orders)
        key._parts = {name: part for name, part in self._parts.items() if name not in orders}
        key._all = ()
        return key

    def answers(self) -> dict[str, str]:
        """What to type for full marks, by part."""
        return {part.id: part.text for part in self.parts}

    def fill(self, template: Template) -> Passage:
        """One of the exercise's texts, with this student's values."""
        return fill(template, self.workings.values, self.value)

    def value(self, tree: Node) -> Value:
        """The value of a formula in one of the exercise's texts."""
        return self.prepared.quantities[id(tree)](self.workings)


def make_key(
    prepared: Prepared, variant: Variant, without: Collection[str] = (), thorough: bool = False
) -> Key:
    """`thorough` checks each closed form against a numerical search."""
    return Key(prepared, variant, without, thorough)
