"""A part with `working: true`: the whole derivation of an estimator, marked line by line."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from grader.document.passage import Passage, listed, maths
from grader.errors import ExerciseError
from grader.exercise.asks.base import Ask
from grader.exercise.asks.derivative import DerivativeAsk
from grader.exercise.asks.prompts import LOGARITHM_WORDS
from grader.exercise.compile.caching import remembered
from grader.exercise.compile.forms import AnswerForm
from grader.exercise.compile.guides import Guides, share_in_words
from grader.exercise.compile.quantity import Dataset
from grader.exercise.data.formulas import placed
from grader.exercise.parts.base import Fill, Judged, PartKey
from grader.exercise.parts.compiler import PartCompiler
from grader.exercise.parts.formula import CompiledFormula, FormulaKey
from grader.exercise.parts.own_numbers import over_own_entries, uses_own_numbers, with_own_numbers
from grader.exercise.spec.exercise import Part
from grader.exercise.working.checker import Checker
from grader.exercise.working.findings import Credit, credit
from grader.exercise.working.model_answer import ModelAnswer, model_answers
from grader.exercise.working.report import WorkingReport
from grader.exercise.working.stages import TrueStages
from grader.exercise.working.trials import LineComparer, Trials, with_required
from grader.inference.symbolic.algebra import ZERO
from grader.marking.equivalence.formula import FIRST_BITS
from grader.marking.equivalence.meter import MOST_WORK, work_budget
from grader.marking.marker import reading_of
from grader.marking.outcome import Mark, Reading, Verdict
from grader.marking.shape import Shape, Symbol
from grader.notation.edit import free_names, nodes
from grader.notation.precision import precision
from grader.notation.problems import Reason
from grader.notation.tree import Node, Number

_TRIALS = 3


def compile_working(spec: Part, compiler: PartCompiler, key: Node, ask: Ask) -> "CompiledWorking":
    if ask.at or ask.method not in LOGARITHM_WORDS:
        cause = "'working' is for a formula that is found by maximising."
        raise ExerciseError(cause, f"Remove 'working', or '{'at' if ask.at else 'method'}'.")
    if whole := [p.name for p in compiler.estimates.model(ask.given).parameters if p.integer]:
        cause = f"'working' needs a derivative, and '{whole[0]}' is a whole number."
        raise ExerciseError(cause, "Remove 'working'.")
    return CompiledWorking(spec, compiler, ask.form(key, spec.symbols, compiler.estimates), ask)


class CompiledWorking(CompiledFormula):
    """To later parts it is the estimator's formula, as the last line gives it."""

    def __init__(self, spec: Part, compiler: PartCompiler, form: AnswerForm, ask: Ask) -> None:
        super().__init__(spec, compiler, form, ask.quantity, ask)
        # Its earlier stages are its own lines.
        self.stages, self.formula_routes = (), ()
        symbols = ask.changed_to(DerivativeAsk).symbols(spec.symbols, self.estimates)
        self.symbols = tuple(({x.name: x for x in form.shape.symbols} | symbols).values())
        with precision(FIRST_BITS):
            stages = with_required(TrueStages.for_ask(ask, self.symbols, form, self.estimates))
        self.true_stages = (stages, *[stages.with_other_sign()] * bool(stages.multipliers))
        self.objective = LOGARITHM_WORDS[ask.method]
        self.solved: tuple[ModelAnswer, Mark] | None = None  # the same for every student

    def key(self, dataset: Dataset, order: tuple[int, ...] | None, fill: Fill) -> PartKey:
        return WorkingKey(self, dataset)

    @cached_property
    def public_shape(self) -> Shape:
        unknowns = self.true_stages[0].unknowns
        # A parameter's bound may be the answer, as max(x) is for a uniform's upper end.
        symbols = (
            replace(x, min=None, max=None) if x.name in unknowns else x for x in self.symbols
        )
        return Shape("working", tuple(symbols), unknowns, multiline=True)

    @remembered
    def reading(self, typed: str, shape: Shape) -> Reading | Mark:
        return reading_of(typed, self.public_shape)

    def guide(self, guides: Guides, follow_through: str) -> Passage:
        stages = self.true_stages[0]
        slopes = listed([maths(stages.variable(name)) for name in stages.required])
        subject = "the Lagrangian's" if stages.multipliers else "its"
        share = self.spec.follow_through
        notes = [
            *self.conventions,
            f"Show your working. The {self.objective}, {subject} derivative with respect to"
            f" {slopes}, and the solution each earn a third of the marks.",
            "A stage with a wrong line earns nothing.",
            f"One that follows from your own wrong line earns {share_in_words(share)} its marks."
            * bool(share),
        ]
        form = replace(self.form, shape=self.public_shape, reference=stages.lagrangian)
        return guides.formula(form, notes, "")

    def model_answers(self) -> Iterator[ModelAnswer]:
        assert self.ask
        return model_answers(self.true_stages[0], self.ask, self.question.reference, self.estimates)

    @remembered
    def trials(self, stages: TrueStages, symbols: tuple[Symbol, ...], count: int) -> Trials:
        return Trials(stages, symbols, count)


class WorkingKey(FormulaKey):
    compiled: CompiledWorking

    def __init__(self, compiled: CompiledWorking, dataset: Dataset) -> None:
        super().__init__(compiled, dataset)
        self.shape = compiled.public_shape

    @property
    def text(self) -> str:
        return self._solved()[0].text

    def shown(self) -> Passage:
        return self._solved()[0].passage

    def own_mark(self) -> Mark:
        return self._solved()[1]

    def _solved(self) -> tuple[ModelAnswer, Mark]:
        """The fullest model answer that earns the marks, or else the last."""
        compiled = self.compiled
        for answer in () if compiled.solved else compiled.model_answers():
            compiled.solved = answer, self.mark(answer.text)
            if compiled.solved[1].verdict is Verdict.CORRECT:
                break
        assert compiled.solved
        return compiled.solved

    def mark(self, typed: str) -> Mark:
        return self.judge(typed)[0]

    @remembered
    def judge(self, typed: str) -> Judged:
        if isinstance(reading := self.compiled.reading(typed, self.shape), Mark):
            return reading, None
        reading = over_own_entries(reading, self.dataset.values)
        with placed(self.compiled.spec.place):
            marks = []
            for stages in self.compiled.true_stages:
                marks.append(self._marked(reading, stages))
                if marks[-1][0].verdict is Verdict.CORRECT:
                    break
            mark, earned = max(marks, key=lambda pair: pair[1].share)
            is_wrong = earned.final and not self._is_key(earned.final)
            return mark, self.diagnose(earned.final) if is_wrong and earned.final else None

    def _marked(self, reading: Reading, stages: TrueStages) -> tuple[Mark, Credit]:
        compiled = self.compiled
        budget = work_budget(MOST_WORK / len(compiled.true_stages))
        checker = Checker(stages, lambda tree: self._comparer(stages, tree), budget)
        with precision(FIRST_BITS):
            unchecked = checker.check(reading.lines)
        earned = credit(checker.findings, stages, compiled.spec.follow_through, self._is_key)
        if earned.final and not compiled.form.allows(earned.final):  # it holds a spare constant
            earned = replace(earned, final=None)
        if unchecked:  # A line that was not checked may contradict the answer.
            earned = replace(earned, solution=0)
        report = WorkingReport(reading.lines, checker.findings, compiled.objective)
        is_right = earned.share == 1
        mark = Mark(
            Verdict.CORRECT if is_right else Verdict.INCORRECT,
            Reason.EQUAL if is_right else Reason.DIFFERENT,
            replace(reading, tree=earned.final or ZERO),
            f"{report.message(earned, unchecked)} {reading.warning}".strip(),
            share=earned.share,
            lines=report.line_marks(unchecked),
        )
        return mark, earned

    @remembered
    def _is_key(self, final: Node) -> bool:
        if not self.compiled.form.allows(final):
            return False
        return any(self.matches(x, final) for x in (self.question, *self.accepted()))

    def _comparer(self, stages: TrueStages, tree: Node) -> LineComparer:
        """A line in symbols must hold for all data, and one in numbers for the student's own."""
        data = frozenset(x.name for x in stages.symbols).difference(stages.unknowns)
        groups = [self._trials(stages, self.compiled.form.own_numbers, _TRIALS)]
        if uses_own_numbers(tree, stages.log_likelihood, data):
            groups.append(self._trials(stages, data, 1))
        decimals = (x.decimal for x in nodes(tree) if isinstance(x, Number) and x.decimal)
        is_rounded = any(x != "0.5" or not free_names(tree) & data for x in decimals)
        return LineComparer(tuple(groups), stages.unknowns, is_rounded)

    @remembered
    def _trials(self, stages: TrueStages, own: frozenset[str], count: int) -> Trials:
        private = replace(self.shape, symbols=stages.symbols)
        symbols = with_own_numbers(private, own, self.dataset.values).symbols
        return self.compiled.trials(stages, symbols, count)
