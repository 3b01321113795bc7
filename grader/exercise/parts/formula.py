"""A part whose key is a formula in symbols, the same for every student."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from grader.document.passage import Maths, Passage, literal
from grader.document.sheet import SheetPart
from grader.errors import ExerciseError
from grader.exercise.asks.base import Ask
from grader.exercise.asks.prompts import hat_for
from grader.exercise.compile.caching import remembered
from grader.exercise.compile.forms import AnswerForm
from grader.exercise.compile.guides import Guides
from grader.exercise.compile.quantity import Dataset
from grader.exercise.compile.symbols import with_definitions
from grader.exercise.data.formulas import SpecFormula
from grader.exercise.parts.base import CompiledPart, Fill, Judged, KnownMistake, PartKey
from grader.exercise.parts.compiler import PartCompiler
from grader.exercise.parts.own_numbers import (
    counts_entries,
    over_own_entries,
    through_estimate,
    unrounded,
    uses_own_numbers,
    with_own_numbers,
    with_symbols_back,
    with_wholes_as_rounded,
)
from grader.exercise.parts.traits import within
from grader.exercise.spec.exercise import Part
from grader.inference.symbolic.algebra import ZERO
from grader.marking.equivalence.expressions import is_affordable
from grader.marking.kinds import answer_kind
from grader.marking.marker import is_right, mark_reading, reading_of
from grader.marking.outcome import Mark, Verdict
from grader.marking.question import Question
from grader.marking.shape import Shape, Symbol
from grader.marking.values import leaves
from grader.notation.defined.table import DENSITIES
from grader.notation.edit import free_indices, free_names, node_count, nodes
from grader.notation.tree import Call, Entry, Name, Node
from grader.notation.values import Value

REMEMBERED_LIMIT = 2000
# In nodes. A derivative can be as long as the square of what it is taken of.
SIZE_LIMIT = 200


class RejectedKeyError(ExerciseError):
    """Not even the key would earn the marks."""


@dataclass(slots=True)
class _Known:
    mark: Mark  # against the key in symbols, which is the same for everyone
    judged: Judged | None = None  # unless that depends on the student's data


class CompiledFormula(CompiledPart):
    in_symbols = True

    def __init__(
        self,
        spec: Part,
        compiler: PartCompiler,
        form: AnswerForm,
        quantity: Node | None,
        ask: Ask | None = None,
    ) -> None:
        """`quantity` is what the formula is for, if it is for one value."""
        super().__init__(spec, compiler, ask)
        if spec.follows:
            raise ExerciseError("'follows' is for an answer in numbers.", "Remove it.")

        def question(reference: Node) -> Question:
            return form.question(self.estimates.closed(compiler.resolved(reference)))

        self.form, self.symbols = form, form.shape.symbols
        self.mistakes = [KnownMistake.of(m, question(m.tree)) for m in spec.mistakes] + [
            KnownMistake.of(usual, form.question(usual.tree, usual.up_to))
            for usual in compiler.usual_mistakes(spec, form.reference, ask, is_formula=True)
            if form.allows(usual.tree)
        ]
        compiler.fingerprints.declare(self.symbols)
        formula = with_definitions(form.reference, form.private.symbols)
        if not answer_kind(form.shape.kind).has_unknown:
            self.formula_routes = tuple(compiler.routes(quantity or formula, True, ask))
        if quantity is not None:
            compiler.quantities[spec.id] = quantity
        compiler.formulas[spec.id] = formula
        self.question = form.question(form.reference)
        self.accepted = tuple(map(question, spec.accept))
        # As typed, and also as read, so that spacing and spelling make no new answer.
        self._known: dict[Hashable, _Known] = {}

    def key(self, dataset: Dataset, order: tuple[int, ...] | None, fill: Fill) -> PartKey:
        return FormulaKey(self, dataset)

    def guide(self, guides: Guides, follow_through: str) -> Passage:
        idle = self.ask.idle_symbols(self.estimates.model(self.ask.given)) if self.ask else set()
        form = replace(self.form, shape=self.public_shape)
        return guides.formula(form, self.conventions, follow_through, idle)

    @remembered
    def formula_sheet_part(self, prompt: Passage, guide: Passage) -> SheetPart:
        return SheetPart(self.spec.id, prompt, guide, self.spec.points, self.public_shape)

    @cached_property
    def public_shape(self) -> Shape:
        keys = [question.reference for question in (self.question, *self.accepted)]
        called = {node.function for key in keys for node in nodes(key) if isinstance(node, Call)}
        # Of the asks, only a likelihood writes a density out. The slope of Phi may be called phi.
        is_density = bool(self.form.shape.up_to) if self.ask else "Phi" not in called
        return replace(
            self.public(self.form.shape),
            entrywise=bool(free_indices(self.question.reference)),
            written_out=is_density and called.isdisjoint(DENSITIES),
        )

    @cached_property
    def shown(self) -> Passage:
        key = self.question.kind.as_answer(self.question.reference)
        # In an estimator, another parameter stands for its own estimate.
        names = self.estimates.model().names if self.ask and self.ask.estimated else ()
        return literal(Maths(key, lambda node: hat_for(node, names)))

    def known(self, typed: str) -> _Known:
        """An answer's remembered mark. A class repeats the same formulas, right and wrong."""
        if typed in self._known:
            return self._known[typed]
        if isinstance(reading := reading_of(typed, self.public_shape), Mark):
            return _Known(reading)
        known = self._known.get(reading.identity) or _Known(mark_reading(self.question, reading))
        if len(self._known) < REMEMBERED_LIMIT:
            self._known[typed] = self._known[reading.identity] = known
        return known

    @remembered
    def uses_own_numbers(self, answer: Node) -> bool:
        side = self.question.kind.reference(answer)  # The 0 of `… = 0` is nobody's own number.
        return uses_own_numbers(side, self.question.reference, self.form.own_numbers)

    @remembered
    def is_substantial(self, answer: Node) -> bool:
        kind, shape = self.question.kind, self.question.shape
        tree = kind.reference(answer)
        if isinstance(tree, Name):  # N may stand for a sum
            tree = with_definitions(tree, shape.symbols)
        if isinstance(tree, Name | Entry) or node_count(tree) > SIZE_LIMIT:
            return False
        reference, space = self.question.reference, kind.space(shape)
        if not all(is_affordable(entry, reference, space) for entry in leaves(tree)):
            return False
        model = self.estimates.exercise.model
        data = [s.name for s in shape.symbols if not (model and s.name in model.names)]
        if model is None or self.ask is None:
            return self._varies(tree, data)
        return self.ask.is_attempt(tree, data, model, self._varies)

    def _varies(self, tree: Node, names: Collection[str]) -> bool:
        if free_names(tree).isdisjoint(names):
            return False
        loose = Shape("expression", self.question.shape.symbols, tuple(sorted(names)), "constant")
        return not all(is_right(Question(loose, entry), ZERO) for entry in leaves(tree))

    @remembered
    def in_data(self, tree: Node, estimated: tuple[str, ...]) -> SpecFormula:
        symbols = [symbol for symbol in self.question.shape.symbols if symbol.name not in estimated]
        return SpecFormula(with_definitions(tree, symbols), self.spec.place)


class FormulaKey(PartKey):
    compiled: CompiledFormula

    def __init__(self, compiled: CompiledFormula, dataset: Dataset) -> None:
        super().__init__(compiled, dataset)
        self.shape, self.question = compiled.form.shape, compiled.question

    def candidates(self) -> Iterable[KnownMistake]:
        return self.compiled.mistakes

    def accepted(self) -> Iterable[Question]:
        return self.compiled.accepted

    def own_mark(self) -> Mark:
        """The mark of the key itself."""
        return self.compiled.known(self.text).mark

    def check(self) -> None:
        if (own := self.own_mark()).verdict is not Verdict.CORRECT:
            cause = f"The checker rejects the key, {self.text[:80]}. {own.message}"
            fix = "Ask for a formula that students can type, or for a number."
            raise RejectedKeyError(cause, fix)
        super().check()

    def judge(self, typed: str) -> Judged:
        """A formula in symbols has the same mark, and is the same mistake, whoever types it."""
        known = self.compiled.known(typed)
        if known.judged:
            return known.judged
        judged = self._diagnosed(self._reconsidered(known.mark))
        wrong = known.mark.tree if known.mark.verdict is Verdict.INCORRECT else None
        if wrong is None or not (self.is_personal(wrong) or counts_entries(wrong)):
            known.judged = judged
        return judged

    def matches(self, question: Question, answer: Node) -> bool:
        return is_right(question, answer) or self._matches_own(question, answer)

    def diagnose(self, answer: Node) -> KnownMistake | None:
        own = len(self.compiled.spec.mistakes)
        for position, mistake in enumerate(self.compiled.mistakes):
            # The checker may refuse a derived formula, which is no fault of the exercise.
            with suppress(*[ExerciseError] * (position >= own)):
                if self.matches(mistake.question, answer):
                    return mistake
        return None

    def is_possible(self, value: Value) -> bool:
        ask = self.compiled.ask
        return ask is None or within(value, ask.bounds(self.compiled.estimates.model(ask.given)))

    def is_personal(self, answer: Node | None) -> bool:
        return answer is not None and self.compiled.uses_own_numbers(answer)

    def own_symbols(self, answer: Node) -> tuple[Symbol, ...]:
        return self._with_own_numbers(self.shape).symbols if self.is_personal(answer) else ()

    def sheet_part(self, prompt: Passage, guide: Passage) -> SheetPart:
        return self.compiled.formula_sheet_part(prompt, guide)

    def shown(self) -> Passage:
        return self.compiled.shown

    def _reconsidered(self, result: Mark) -> Mark:
        if result.verdict is Verdict.INCORRECT and (reading := result.reading):
            whole = over_own_entries(reading, self.dataset.values)
            result = result if whole == reading else mark_reading(self.question, whole)
        return super()._reconsidered(result)

    def _also_right(self, answer: Node) -> bool:
        return self._matches_own(self.question, answer) or super()._also_right(answer)

    def _with_own_numbers(self, shape: Shape) -> Shape:
        return with_own_numbers(shape, self.compiled.form.own_numbers, self.dataset.values)

    def _matches_own(self, question: Question, answer: Node) -> bool:
        if not self.is_personal(answer):
            return False
        # With a symbol put back, as N for 500, it needs no sums over the whole of the data.
        names = self.compiled.form.own_numbers.intersection(x.name for x in question.shape.symbols)
        in_symbols = with_symbols_back(answer, names, self.dataset.values)
        if in_symbols != answer and is_right(question, in_symbols):
            return True
        own = Question(self._with_own_numbers(question.shape), question.reference)
        try:
            return any(is_right(own, tree) for tree in self._readings(answer, own))
        except ExerciseError:
            # The formula, sound in general, has no value for these data: nothing can equal it.
            return False

    def _readings(self, answer: Node, own: Question) -> Iterator[Node]:
        """The answer as typed, and then as it may have been before its numbers were rounded."""
        yield answer
        rounded, form = with_wholes_as_rounded(answer), self.compiled.form
        if own.kind.has_unknown:
            exact = unrounded(rounded, own.reference, form.own_numbers, self.dataset.values)
            yield from (tree for tree in exact if tree != answer)
            yield from through_estimate(rounded, form.solutions, self.dataset.values)
        elif rounded is not answer:
            yield rounded
