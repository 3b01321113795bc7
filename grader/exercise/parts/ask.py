"""A part with an `ask`: its key is derived from the model."""

from collections.abc import Set
from dataclasses import replace

from grader.exercise.asks import ASKS
from grader.exercise.asks.base import Ask
from grader.exercise.asks.passages import conditions_text
from grader.exercise.parts.base import CompiledPart, Task
from grader.exercise.parts.compiler import PartCompiler
from grader.exercise.parts.formula import CompiledFormula
from grader.exercise.parts.value import CompiledValue
from grader.exercise.parts.working import compile_working
from grader.exercise.spec.exercise import Part
from grader.exercise.spec.fields import Field
from grader.inference.model.model import Model


class AskTask(Task):
    key = "ask"
    options = tuple(dict.fromkeys(option for ask in ASKS.values() for option in ask.options))
    ask: Ask

    def __init__(self, field: Field, symbols: Set[str], model: Model | None) -> None:
        super().__init__(field, symbols, model)
        asked = ASKS[field.get("ask")]
        if model is None:
            cause = f"'ask: {asked.name}' needs a model, and this exercise has none."
            raise field["ask"].error(cause, "Add a 'model', or give this part an 'answer'.")
        for key in self.options:
            if key in field and key not in asked.options:
                fix = f"Remove it: this ask takes {', '.join(asked.options)}."
                raise field[key].error(f"'{key}' has no meaning for 'ask: {asked.name}'.", fix)
        self.ask = asked.read(field, model)
        self.kind = self.ask.answer_kind
        self.multiline = field.flag("working")

    def compile(self, spec: Part, compiler: PartCompiler) -> CompiledPart:
        estimates = compiler.estimates
        ask = self.ask.completed(estimates.model(self.ask.given))
        ask = replace(ask, at=tuple((name, compiler.resolved(tree)) for name, tree in ask.at))
        # The worked solution needs the derivation, whether or not the key does.
        if ask.maximises:
            estimates.derivation(ask.method, ask.given)
        key, self.kind = ask.key(estimates), ask.answer_kind
        compiled: CompiledPart
        if self.multiline:
            compiled = compile_working(spec, compiler, key, ask)
        elif ask.is_formula:
            form = ask.form(key, spec.symbols, estimates)
            compiled = CompiledFormula(spec, compiler, form, ask.quantity, ask)
        else:
            compiled = CompiledValue(spec, compiler, key, self.kind, ask)
        if not ask.at and (assumed := ask.conditions(estimates)):
            compiled.conventions += (f"Assume that {conditions_text(assumed)}.",)
        compiler.asks[spec.id] = ask
        return compiled
