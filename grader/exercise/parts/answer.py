"""A part with an `answer`: its key is the author's formula."""

from collections.abc import Set
from dataclasses import replace

from grader.errors import ExerciseError, did_you_mean
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.forms import AnswerForm
from grader.exercise.compile.symbols import inlined, with_data_symbols
from grader.exercise.parts.base import CompiledPart, Task
from grader.exercise.parts.compiler import PartCompiler
from grader.exercise.parts.formula import CompiledFormula
from grader.exercise.parts.value import CompiledValue
from grader.exercise.spec.exercise import Part
from grader.exercise.spec.fields import Field
from grader.exercise.spec.model_calls import outside_model_calls
from grader.inference.model.formulas import multipliers
from grader.inference.model.model import Method, Model
from grader.inference.model.symbols import default_symbols
from grader.marking.kinds import answer_kind
from grader.marking.reading.form import factorials
from grader.marking.shape import Symbol
from grader.notation.edit import free_names
from grader.notation.print.text import plain
from grader.notation.tree import Items, Node


class AnswerTask(Task):
    key, options = "answer", ("kind", "up_to", "wrt")

    def __init__(self, field: Field, symbols: Set[str], model: Model | None) -> None:
        super().__init__(field, symbols, model)
        self.kind, self.up_to = field.get("kind") or None, field.get("up_to") or None
        if self.kind and answer_kind(self.kind).with_symbols and _has_symbols(field, symbols):
            self.kind = answer_kind(self.kind).with_symbols
        self.in_symbols = bool(self.kind and answer_kind(self.kind).in_symbols)
        self.has_unknown = bool(self.kind and answer_kind(self.kind).has_unknown)
        if self.up_to and (
            self.has_unknown or not self.in_symbols or answer_kind(str(self.kind)).by_entry
        ):
            raise field["up_to"].error("'up_to' applies to a formula.", "Add 'kind: expression'.")
        if "wrt" in field and not (self.up_to or self.has_unknown):
            cause = "'wrt' means nothing by itself."
            raise field["wrt"].error(cause, "Add 'up_to' or 'kind: equation'.")
        self.wrt = tuple(str(entry.raw) for entry in field.each("wrt"))
        self.tree = self.read_answer(field["answer"])

    def compile(self, spec: Part, compiler: PartCompiler) -> CompiledPart:
        tree = compiler.resolved(self.tree)
        if not self.in_symbols:
            return CompiledValue(spec, compiler, tree, self.kind)
        form = _form(spec, self, tree, compiler.estimates)
        if cancelled := _cancelled(form, compiler):
            form = replace(
                form,
                shape=replace(form.shape, cancelled=cancelled),
                private=replace(form.private, cancelled=cancelled),
            )
        return CompiledFormula(spec, compiler, form, None if form.shape.wrt else tree)


def _cancelled(form: AnswerForm, compiler: PartCompiler) -> tuple[str, ...]:
    """The unknowns whose factorials the key is rid of: to keep them restates the question."""
    if form.shape.wrt or factorials(form.reference):
        return ()
    model = compiler.exercise.model
    given = [*compiler.formulas.values(), *(x.density for x in (model.likelihood if model else ()))]
    inside = Items(tuple(call for formula in given for call in factorials(formula)))
    return tuple(
        x for x in compiler.fingerprints.unknowns(inside) if x in free_names(form.reference)
    )


def _has_symbols(field: Field, symbols: Set[str]) -> bool:
    """Whether the part declares symbols, or its key leaves a parameter unestimated."""
    if "symbols" in field:
        return True
    names = outside_model_calls(field["answer"].with_names(symbols).formula())
    return not names.isdisjoint(field.parameters)


def _form(part: Part, answer: AnswerTask, tree: Node, estimates: Estimates) -> AnswerForm:
    exercise, model = estimates.exercise, estimates.exercise.model
    defaults: tuple[Symbol, ...] = ()
    tree = estimates.closed(tree)
    if model is not None:
        lifted = not free_names(tree).isdisjoint(multipliers(model).values())
        defaults = default_symbols(model, Method.MLE, lifted)
    named = {symbol.name for symbol in (*defaults, *part.symbols)}
    whole_answer = {plain(tree)} - named
    tree = inlined(tree, exercise, named | exercise.text.shown - whole_answer)
    if model is not None:
        # What is only in the prior is a symbol where the formula has it.
        in_prior = default_symbols(model, model.methods[-1])
        defaults += tuple(s for s in in_prior if s.name in free_names(tree) - named)
    symbols = with_data_symbols(defaults, part.symbols, free_names(tree), exercise)
    wrt = answer.wrt or (model.names if model else ())
    if not answer.has_unknown and not answer.up_to:
        wrt = ()
    elif not wrt or (answer.has_unknown and len(wrt) > 1):
        cause = "Which symbol is the unknown here?"
        raise ExerciseError(cause, f"Say so, as in 'wrt: {min(free_names(tree), default='x')}'.")
    if strange := [name for name in wrt if name not in symbols]:
        fix = did_you_mean(strange[0], symbols, "Declare it under 'symbols'.")
        raise ExerciseError(f"'wrt' names '{strange[0]}', which is not a symbol here.", fix)
    shape = answer_kind(str(answer.kind)).formula_shape(tree, tuple(symbols.values()))
    shape = replace(shape, wrt=wrt, up_to=answer.up_to)
    return AnswerForm(shape, shape, tree)
