"""A part whose key is a value that is calculated from each student's data."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from flint import fmpq

from grader.document.display import show
from grader.document.passage import DataTable, Passage, literal
from grader.errors import ExerciseError
from grader.exercise.asks.base import Ask
from grader.exercise.compile.quantity import Dataset, Quantity
from grader.exercise.compile.references import as_kind, form_of, question_of
from grader.exercise.compile.routes import Route
from grader.exercise.parts.base import CompiledPart, Fill, KnownMistake, PartKey
from grader.exercise.parts.compiler import PartCompiler
from grader.exercise.spec.exercise import Mistake, Part
from grader.marking.question import Question
from grader.marking.values import reals
from grader.notation.evaluate.arithmetic import absolute
from grader.notation.figures import show_exact
from grader.notation.tree import Node
from grader.notation.values import Real, Value

_FIGURES = 6
_LONGEST_FRACTION = len("100/300")


class CompiledValue(CompiledPart):
    quantity: Quantity
    unnameable = "never has a value of the key's form"

    def __init__(
        self,
        spec: Part,
        compiler: PartCompiler,
        tree: Node,
        kind: str | None,
        ask: Ask | None = None,
    ) -> None:
        super().__init__(spec, compiler, ask)
        self.quantity, self.kind = compiler.quantity(tree, spec), kind
        mistakes = (*spec.mistakes, *compiler.usual_mistakes(spec, tree, ask))
        routes = [Route(compiler.resolved(way, to_answers=True)) for way in spec.follows]
        if not all(route.parts for route in routes):
            cause = "A formula under 'follows' uses no earlier answer."
            raise ExerciseError(cause, "Use part(\"id\") in it, or move it to 'accept'.")
        routes += compiler.routes(tree, False)
        compiler.quantities[spec.id] = tree
        self.accepted = tuple(compiler.quantity(other, spec) for other in spec.accept)
        self.mistakes = tuple((m, compiler.quantity(m.tree, spec)) for m in mistakes)
        self.value_routes = tuple((route, compiler.quantity(route.tree, spec)) for route in routes)

    def key(self, dataset: Dataset, order: tuple[int, ...] | None, fill: Fill) -> PartKey:
        return ValueKey(self, dataset)


class ValueKey(PartKey):
    compiled: CompiledValue
    value: Value

    def __init__(self, compiled: CompiledValue, dataset: Dataset) -> None:
        super().__init__(compiled, dataset)
        self.value, self.shape = as_kind(compiled.quantity(dataset), compiled.kind)

    def comparable(self, value: Value) -> Value:
        value, shape = as_kind(value, self.compiled.kind)
        if form_of(shape) != form_of(self.shape):
            cause = "A mistake or another accepted answer has a different form from the key."
            raise ExerciseError(cause, "Give it the same kind, length and labels.")
        if isinstance(value, dict):
            return {label: value[label] for label in self.shape.labels}
        return value

    def _values_of(self, wanted: Callable[[Mistake], bool]) -> Iterator[tuple[Mistake, Value]]:
        """What each mistake comes to. One that has no value here cannot be made here."""
        for mistake, quantity in self.compiled.mistakes:
            if wanted(mistake):
                with suppress(ExerciseError):
                    yield mistake, self.comparable(quantity(self.dataset))

    def candidates(self) -> Iterable[KnownMistake]:
        # A wrong label or a wrong yes is no evidence of any one mistake in the working.
        is_numeric, own = self.kind.is_numeric, self.compiled.spec.mistakes
        for mistake, value in self._values_of(lambda mistake: is_numeric or mistake in own):
            yield KnownMistake.of(mistake, question_of(value, self.shape, self.tolerance), value)

    def nameable(self) -> Iterable[KnownMistake]:
        return self.candidates()

    def wrong_values(self) -> Iterable[tuple[Mistake, Value]]:
        return self._values_of(lambda mistake: mistake.guarded) if self.kind.is_numeric else ()

    def close_mistakes(self) -> Iterable[Mistake]:
        for mistake, wrong in self.wrong_values():
            if all(map(self._passes, reals(wrong), reals(self.value))):
                yield mistake

    def _passes(self, number: Real, right: Real) -> bool:
        """Whether a number is marked right, as it is or once rounded as the sheet allows."""
        tolerance = self.tolerance
        # Rounding moves a number by no more than the tolerance, and most mistakes are far off.
        if absolute(number - right) > tolerance.allowed(right) + tolerance.allowed(number):
            return False
        return any(tolerance.admits(x, right) for x in (number, tolerance.as_promised(number)))

    def accepted(self) -> Iterable[Question]:
        return (self.question_for(quantity(self.dataset)) for quantity in self.compiled.accepted)

    def shown(self) -> Passage:
        if not self.kind.is_numeric:
            return super().shown()
        digits, numbers = self.tolerance.promised, list(reals(self.value))
        figures = max(_FIGURES, digits[0] + 1 if digits else 0)
        decimals = [show_exact(x, figures).replace("inf", "∞") for x in numbers]
        exact = [_fraction(x) or decimal for x, decimal in zip(numbers, decimals, strict=True)]
        # A fraction comes with its decimal, which is what most students will have.
        first, second = (self.kind.laid_out(self.shape, texts) for texts in (exact, decimals))
        cells = {name: " ≈ ".join(dict.fromkeys((first[name], second[name]))) for name in first}
        if not self.shape.labels:
            return literal(cells[""])
        return literal(DataTable(tuple(cells), (tuple(cells.values()),)))


def _fraction(value: Real) -> str | None:
    if not isinstance(value, fmpq) or value.height_bits() > 20:
        return None
    return text if "/" in (text := show(value)) and len(text) <= _LONGEST_FRACTION else None
