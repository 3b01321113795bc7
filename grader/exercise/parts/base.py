"""What every part provides: its task as written, its compiled form, and one student's key."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self, TypeAlias

from grader.document.passage import Passage, literal
from grader.document.sheet import SheetPart
from grader.errors import ExerciseError
from grader.exercise.asks.base import Ask
from grader.exercise.compile.caching import CacheOwner, remembered
from grader.exercise.compile.guides import Guides, precision_guide, value_guide
from grader.exercise.compile.quantity import Dataset, Quantity
from grader.exercise.compile.references import question_of
from grader.exercise.compile.routes import CompiledRoute, Route
from grader.exercise.data.formulas import SpecFormula, placed
from grader.exercise.parts.compiler import PartCompiler
from grader.exercise.spec.exercise import Concern, Mistake, Part
from grader.exercise.spec.fields import Field
from grader.exercise.spec.template import Template
from grader.inference.model.model import Model
from grader.marking.kinds import answer_kind
from grader.marking.kinds.base import AnswerKind
from grader.marking.marker import is_right, mark_reading, reading_of
from grader.marking.outcome import Mark, Reading, Verdict
from grader.marking.question import Question
from grader.marking.reading.cleaning.wording import prose_of
from grader.marking.shape import Shape, Symbol
from grader.marking.tolerance import USUAL_FIGURES, Tolerance
from grader.marking.values import evaluated, leaves, reals
from grader.notation.edit import numeric
from grader.notation.figures import to_float
from grader.notation.print.text import plain
from grader.notation.problems import Reason
from grader.notation.tree import Node
from grader.notation.values import Value
from grader.render.text import plain_text

Fill: TypeAlias = Callable[[Template], Passage]

KEY_FIGURES = (6, 9, 12, 17, 32)


class Task(ABC):
    """What a part asks, as its author wrote it. A subclass is a type of part."""

    key: ClassVar[str]  # the key, or `key: value`, that makes a part of this type
    options: ClassVar[tuple[str, ...]]  # the keys that go only with it
    has_options = False
    multiline = False  # as its shape will say
    ask: Ask | None = None
    kind: str | None = None  # of the answer, where that is known without any data

    def __init__(self, field: Field, symbols: Set[str], model: Model | None) -> None:
        self._symbols = symbols

    @classmethod
    def claims(cls, field: Field) -> bool:
        name, _, value = cls.key.partition(": ")
        return name in field and value in ("", field.raw[name])

    def read_answer(self, entry: Field) -> Node:
        """The key, another accepted answer, or a mistake."""
        if self.kind is None:
            return entry.condition()
        kind = answer_kind(self.kind)
        return kind.reference(
            entry.with_names(self._symbols if kind.in_symbols else ()).condition()
        )

    @abstractmethod
    def compile(self, spec: Part, compiler: PartCompiler) -> CompiledPart: ...


class CompiledPart(CacheOwner, ABC):
    """A part made ready for any student: its wording, and how its key is found."""

    in_symbols = False  # its key is one formula for the whole class
    is_shuffled = False
    takes_unit = False
    quantity: Quantity | None = None  # its key, if that is a value calculated from the data
    rivals: Sequence[tuple[Mistake, Quantity]] = ()  # the mistakes that its tolerance keeps out
    symbols: tuple[Symbol, ...] = ()
    formula_routes: tuple[Route, ...] = ()  # through earlier formulas
    value_routes: tuple[CompiledRoute, ...] = ()  # through the values of earlier answers
    unnameable = "is the right answer"  # why feedback could never name one of the author's mistakes

    def __init__(self, spec: Part, compiler: PartCompiler, ask: Ask | None = None) -> None:
        self.spec, self.ask, self.estimates = spec, ask, compiler.estimates
        wording = compiler.wordings.of(spec, ask)
        self.prompt, self.conventions = wording.prompt, wording.conventions
        self.reminder, self.label = wording.reminder, wording.label
        self._words = compiler.wordings.words
        self.stages = compiler.stages_before(ask) if ask else ()
        if spec.unit and not self.takes_unit:
            raise ExerciseError("'unit' is for an answer in numbers.", "Remove it.")
        self.followed: dict[Hashable, Any] = {}  # what follow-through has found for the class

    @abstractmethod
    def key(self, dataset: Dataset, order: tuple[int, ...] | None, fill: Fill) -> PartKey:
        """`order` is that of the student's options, if they were shuffled."""

    def take_routes(self, routes: Sequence[Route]) -> None:
        """For a key that is a value."""
        place, values = self.spec.place, (route for route in routes if not route.root_for)
        self.value_routes = tuple(CompiledRoute(route, place, self.estimates) for route in values)
        self.formula_routes = tuple(route for route in routes if route.root_for)

    @cached_property
    def sources(self) -> tuple[str, ...]:
        """The earlier parts whose answers this one may follow from."""
        routes = (*self.formula_routes, *(way.route for way in self.value_routes))
        return tuple(dict.fromkeys([*(x for route in routes for x in route.parts), *self.stages]))

    @cached_property
    def guarded(self) -> tuple[tuple[Mistake, Quantity], ...]:
        """The mistakes and wrong methods that the data must tell from the key."""
        return ()

    @property
    def bounds(self) -> tuple[float | None, float | None]:
        """Outside these a number is impossible on its face."""
        return None, None

    @property
    def templates(self) -> tuple[Template, ...]:
        """What the sheet shows for this part."""
        return (self.prompt,)

    @property
    def after_release(self) -> tuple[Template, ...]:
        """The texts that are seen only by markers, in practice, or once solutions are released."""
        return (*self.spec.hints, *filter(None, [self.spec.solution]))

    @property
    def trees(self) -> tuple[Node, ...]:
        """What must be calculated from the student's data to answer."""
        return (self.quantity.tree,) if self.quantity else ()

    @property
    def messages(self) -> list[str]:
        """The author's feedback, which is shown before any solution."""
        return [mistake.message for mistake in self.spec.mistakes]

    def guide(self, guides: Guides, follow_through: str) -> Passage:
        """As much of the guide as is the same for every student."""
        return Passage(follow_through)

    def is_substantial(self, tree: Node, /) -> bool:
        """Whether a wrong answer is a formula from which the next stage takes real work."""
        return False

    def in_data(self, tree: Node, estimated: tuple[str, ...], /) -> SpecFormula:
        """An answer, in terms of the data and the parameters that the student has estimated."""
        return SpecFormula(tree, self.spec.place)

    @remembered
    def reading(self, typed: str, shape: Shape) -> Reading | Mark:
        """Students with different data still often type the same number, set or letter."""
        return reading_of(typed, self.public(shape))

    def public(self, shape: Shape) -> Shape:
        """The shape with what the sheet says, so that `check` and `grade` read an answer alike."""
        of = self.ask.of if self.ask and len(self.ask.of) == shape.length else ()
        names = tuple(map(plain, of))
        unit, prompt = self.spec.unit, prose_of(self.prompt.source)
        return replace(shape, unit=unit, words=self._words, prompt=prompt, entry_names=names)

    @remembered
    def sheet_part(
        self, prompt: Passage, note: str, shape: Shape, options: tuple[Passage, ...], precision: str
    ) -> SheetPart:
        """Students who see the same part get the same object, so it is rendered once."""
        guide = value_guide(self.public(shape), precision, note)
        # These decide the number, and a question bank takes the prompt without the guide.
        if self.conventions:
            prompt = replace(prompt, source=" ".join([prompt.source.rstrip(), *self.conventions]))
        return SheetPart(self.spec.id, prompt, guide, self.spec.points, self.public(shape), options)


@dataclass(frozen=True, slots=True)
class KnownMistake:
    id: str
    title: str
    message: str
    credit: float
    question: Question
    value: Value | None = None
    is_method: bool = False  # another estimator or model, derived from the exercise's own

    @property
    def reference(self) -> Node:
        return self.question.reference

    @classmethod
    def of(cls, mistake: Mistake, question: Question, value: Value | None = None) -> Self:
        words = mistake.id, mistake.title, mistake.message
        return cls(*words, mistake.credit, question, value, mistake.concern is not Concern.NAMED)


Judged: TypeAlias = tuple[Mark, KnownMistake | None]


class PartKey(CacheOwner, ABC):
    """One student's key to one part."""

    shape: Shape
    value: Value | None = None  # None for a formula; for a choice, the right letters
    options: tuple[Passage, ...] = ()

    def __init__(self, compiled: CompiledPart, dataset: Dataset) -> None:
        self.compiled = compiled
        self.dataset = dataset
        self.id = compiled.spec.id
        self.points = compiled.spec.points
        # The figures that the student's sheet asks for, by part, as `Variant.figures` has them.
        self.issued_figures: Mapping[str, int] | None = {}

    @cached_property
    def tolerance(self) -> Tolerance:
        return self.compiled.spec.tolerance

    @abstractmethod
    def candidates(self) -> Iterable[KnownMistake]:
        """The named mistakes that have a value here, whether or not it differs from the key."""

    @abstractmethod
    def accepted(self) -> Iterable[Question]:
        """The other answers that the author accepts."""

    @cached_property
    def question(self) -> Question:
        return question_of(() if self.value is None else self.value, self.shape, self.tolerance)

    def question_for(self, value: Value) -> Question:
        """The question that would have this value for its key."""
        return question_of(self.comparable(value), self.shape, self.tolerance)

    def question_after(self, value: Value) -> Question:
        """The question that would be asked if a route from earlier answers gave the key."""
        return self.question_for(value)

    def comparable(self, value: Value) -> Value:
        """Another value as an answer to this part. Raises if it has another shape."""
        return value

    @property
    def kind(self) -> AnswerKind:
        return answer_kind(self.shape.kind)

    @property
    def reference(self) -> Node:
        return self.question.reference

    @property
    def text(self) -> str:
        """What to type for full marks."""
        tolerance = self.tolerance
        if self.kind.in_symbols or (
            tolerance.is_default and tolerance.admits_three_figures and not tolerance.is_whole
        ):
            return self.question.key_text
        roundings = (evaluated(self.reference, figures) for figures in KEY_FIGURES)
        passing = (tree for tree in roundings if is_right(self.question, tree))
        return self.kind.plain(next(passing, self.reference))

    @property
    def numbers(self) -> tuple[float, ...]:
        if self.value is None or not self.kind.is_numeric:
            return ()
        return tuple(map(to_float, reals(self.value)))

    @property
    def is_interval(self) -> bool:
        return self.kind.is_interval

    @property
    def is_by_entry(self) -> bool:
        return self.kind.by_entry

    @property
    def zeros(self) -> Set[int]:
        """The positions of the entries that are 0 in every variant, and so earn nothing."""
        return {n for n, entry in enumerate(leaves(self.reference)) if numeric(entry) == 0}

    def is_possible(self, value: Value) -> bool:
        """False for what no data could make the answer, such as a probability of 2."""
        return True

    @property
    def tabled(self) -> list[Value]:
        """What the key comes to with a table's critical values, which is right too."""
        return []

    @property
    def alternatives(self) -> tuple[Node, ...]:
        return tuple(question.reference for question in self.accepted())

    @property
    def mistakes(self) -> tuple[KnownMistake, ...]:
        """The named mistakes that this key does not accept."""
        return tuple(m for m in self.candidates() if not is_right(self.question, m.reference))

    def nameable(self) -> Iterable[KnownMistake]:
        """The mistakes that feedback could name, on these data or on others like them."""
        return self.mistakes

    def close_mistakes(self) -> Iterable[Mistake]:
        """The named mistakes that are within the spec's own tolerance of the key."""
        return ()

    def would_pass(self, wrong: Quantity, rights: Iterable[Value], /) -> bool:
        """Whether one of the guarded mistakes would be taken for any of these values."""
        return False

    def check(self) -> None:
        """Raise ExerciseError if this part is unfit to hand out."""
        _ = self.alternatives
        if self.compiled.ask:
            self.compiled.ask.check(self.dataset)

    def mark(self, typed: str) -> Mark:
        """Mark an answer by this key alone, with no regard to the student's other answers."""
        with placed(self.compiled.spec.place):
            if isinstance(reading := self.compiled.reading(typed, self.shape), Mark):
                return reading
            return self._reconsidered(mark_reading(self.question, reading))

    def judge(self, typed: str) -> Judged:
        """The mark by this key alone, and the named mistake that a wrong answer is."""
        return self._diagnosed(self.mark(typed))

    def matches(self, question: Question, answer: Node) -> bool:
        return is_right(question, answer)

    def diagnose(self, answer: Node) -> KnownMistake | None:
        return next((m for m in self.candidates() if self.matches(m.question, answer)), None)

    def is_personal(self, answer: Node | None) -> bool:
        """Whether an answer's mark may rest on this student's data."""
        return True

    def own_symbols(self, answer: Node) -> tuple[Symbol, ...]:
        """The symbols with this student's values, if the answer is written in those."""
        return ()

    def sheet_part(self, prompt: Passage, guide: Passage) -> SheetPart:
        precision = precision_guide(self.tolerance) if self.kind.is_numeric else ""
        ask = self.compiled.ask
        if ask and ask.estimated and self.tolerance.is_whole and self.kind.is_scalar:
            # The estimate of a whole number, such as a die's sides, has nothing to round.
            precision *= abs(self.numbers[0]) >= 10**USUAL_FIGURES
        return self.compiled.sheet_part(prompt, guide.source, self.shape, self.options, precision)

    def shown(self) -> Passage:
        """The key as a solution gives it."""
        return literal(self.text)

    def shown_rubric(self) -> Passage | None:
        """What a person who marks it should look for."""
        return None

    @property
    def rubric(self) -> str:
        rubric = self.shown_rubric()
        return plain_text(rubric) if rubric else ""

    def _reconsidered(self, result: Mark) -> Mark:
        """The mark, once the other right answers have been tried."""
        answer = result.tree if result.verdict is Verdict.INCORRECT else None
        return as_correct(result) if answer and self._also_right(answer) else result

    def _also_right(self, answer: Node) -> bool:
        return any(self.matches(question, answer) for question in self.accepted())

    def _diagnosed(self, result: Mark) -> Judged:
        wrong = result.tree if result.verdict is Verdict.INCORRECT else None
        return result, self.diagnose(wrong) if wrong else None


def as_correct(result: Mark) -> Mark:
    return Mark(Verdict.CORRECT, Reason.EQUAL, result.reading, "Correct.")
