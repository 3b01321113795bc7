"""A part with `kind: written`: its model answer and rubric, for the person who marks it."""

from collections.abc import Iterable, Set
from dataclasses import replace
from functools import cached_property

from grader.document.passage import Passage, joined
from grader.exercise.compile.quantity import Dataset
from grader.exercise.parts.base import CompiledPart, Fill, KnownMistake, PartKey, Task
from grader.exercise.parts.compiler import PartCompiler
from grader.exercise.spec.exercise import Part
from grader.exercise.spec.fields import Field
from grader.exercise.spec.template import Template
from grader.inference.model.model import Model
from grader.marking.kinds.written import WRITTEN
from grader.marking.question import Question
from grader.render.text import plain_text

_FOR_A_PROGRAM = ("tolerance", "accept", "mistakes", "follows", "follow_through", "symbols")
_NO_MODEL_ANSWER = Passage("There is no model answer.")


class WrittenTask(Task):
    key, options = f"kind: {WRITTEN.kind}", ("kind", "answer", "rubric")
    kind = WRITTEN.kind
    multiline = True

    def __init__(self, field: Field, symbols: Set[str], model: Model | None) -> None:
        super().__init__(field, symbols, model)
        for key in (key for key in _FOR_A_PROGRAM if key in field):
            cause = f"'{key}' has no meaning for a written part, which a person marks."
            raise field[key].error(cause, "Remove it, or tell the marker under 'rubric'.")
        if "answer" in field and not isinstance(field["answer"].raw, str):
            cause = "The 'answer' of a written part is a model answer in words."
            raise field["answer"].error(cause, "Put it in single quotes, or after 'answer: |'.")
        self.answer = field["answer"].template() if "answer" in field else None
        self.rubric = tuple(entry.template() for entry in field.each("rubric"))

    def compile(self, spec: Part, compiler: PartCompiler) -> CompiledPart:
        if self.answer:
            return CompiledWritten(spec, compiler, self.answer, self.rubric)
        return CompiledWritten(replace(spec, solution=None), compiler, spec.solution, self.rubric)


class CompiledWritten(CompiledPart):
    def __init__(
        self,
        spec: Part,
        compiler: PartCompiler,
        answer: Template | None,
        rubric: tuple[Template, ...],
    ) -> None:
        super().__init__(spec, compiler)
        self.answer, self.rubric = answer, rubric

    def key(self, dataset: Dataset, order: tuple[int, ...] | None, fill: Fill) -> PartKey:
        return WrittenKey(self, dataset, fill)

    @property
    def after_release(self) -> tuple[Template, ...]:
        return (*super().after_release, *self.rubric, *filter(None, [self.answer]))


class WrittenKey(PartKey):
    compiled: CompiledWritten
    shape = WRITTEN

    def __init__(self, compiled: CompiledWritten, dataset: Dataset, fill: Fill) -> None:
        super().__init__(compiled, dataset)
        self._fill = fill

    def candidates(self) -> Iterable[KnownMistake]:
        return ()

    def accepted(self) -> Iterable[Question]:
        return ()

    def shown(self) -> Passage:
        return self._fill(self.compiled.answer) if self.compiled.answer else _NO_MODEL_ANSWER

    def shown_rubric(self) -> Passage | None:
        points = [self._fill(template) for template in self.compiled.rubric]
        if len(points) < 2:
            return next(iter(points), None)
        items = (replace(x, source="- " + x.source.strip().replace("\n", "\n  ")) for x in points)
        return joined(items, "\n")

    @cached_property
    def text(self) -> str:
        return plain_text(self.shown()).strip()
