"""Asks that are also functions for an `answer`.

`{ask: confidence_interval, of: b, level: 0.9}` and `confidence_interval(b, level=0.9)` are one
call on the model, so they have one value, one check of their options and one follow-through.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from grader.errors import ExerciseError, did_you_mean
from grader.exercise.asks.base import NumberAsk
from grader.exercise.asks.options import Option, WordOption
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.quantity import Compute, Dataset, ModelCall, Quantity
from grader.exercise.spec.fields import Field
from grader.exercise.spec.model_calls import (
    MODEL_FUNCTIONS,
    ModelFunction,
    argument_error,
    method_of,
    model_call,
    setting,
)
from grader.inference.model.model import Model
from grader.notation.edit import free_names
from grader.notation.tree import Call, Label, Name, Node, Table
from grader.notation.values import Value

_SETTINGS = ("given", "at")


@dataclass(frozen=True, kw_only=True)
class FunctionAsk(NumberAsk):
    """A subclass with a `name` is a function of that name too. It gives `definition` or `compute`.

    Its `options` are those of `Ask` that it takes; the names in `declared` are added to them.
    """

    options: ClassVar[tuple[str, ...]] = ("of", "given")
    declared: ClassVar[tuple[Option, ...]] = ()
    takes_several: ClassVar[bool] = False  # its function takes all of `of` at once

    chosen: tuple[tuple[str, Node], ...] = ()  # the declared options that are not at their default

    def __init_subclass__(cls) -> None:
        cls.own_options = {option.name: option.schema for option in cls.declared}
        cls.options = tuple(dict.fromkeys((*cls.options, *cls.own_options)))
        if "name" in vars(cls):
            MODEL_FUNCTIONS[cls.name] = ModelFunction(
                lambda call: cls.from_call(call.tree, call.estimates).compute(call),
                is_public=True,
                method=cls.default_method,
                expand=cls._expand,
                equivalents=lambda call, known: cls.from_call(call, known).equivalents(known),
            )

    def definition(self, estimates: Estimates) -> Node | None:
        """The number as a formula in other calls on the model, which follow-through goes by."""
        return None

    def equivalents(self, estimates: Estimates) -> Iterable[Node]:
        """Other formulas for the number, by which a student may reach it from earlier answers."""
        return ()

    def compute(self, call: ModelCall) -> Compute:
        """The number for any data. This runs once an exercise, with the one `of` of the call."""
        definition = self.definition(call.estimates)
        assert definition is not None
        return call.compiled(definition)

    def has_rivals(self, estimates: Estimates) -> bool:
        return True

    def option(self, option: Option) -> Node:
        value = dict(self.chosen).get(option.name, option.default)
        if value is None:
            raise ExerciseError(f"{self.name} needs '{option.name}'.", option.description)
        return value

    def word(self, option: WordOption) -> str:
        value = self.option(option)
        assert isinstance(value, Label)
        return value.text

    def choosing(self, option: Option, value: Node) -> Self:
        """The ask with one option set."""
        chosen = {**dict(self.chosen), option.name: value}
        kept = (o.name for o in self.declared if chosen.get(o.name, o.default) != o.default)
        return replace(self, chosen=tuple((name, chosen[name]) for name in kept))

    def with_options(self, field: Field, model: Model) -> Self:
        ask = super().with_options(field, model)
        for option in (option for option in self.declared if option.name in field):
            ask = ask.choosing(option, option.read(field))
        return ask

    def completed(self, model: Model) -> Self:
        for option in self.declared:
            if value := dict(self.chosen).get(option.name):
                option.check(value, model)
        return super().completed(model) if "of" in self.options else self

    def unknowns(self, model: Model) -> tuple[str, ...]:
        return super().unknowns(model) if self.of else tuple(self.free(model))

    def key(self, estimates: Estimates) -> Node:
        return super().key(estimates) if self.of else self.call()

    def number(self, of: Node, estimates: Estimates) -> Node:
        return self.call(of)

    def call(self, *of: Node) -> Call:
        """The ask as its function. Defaults are left out, so that it has one spelling."""
        method = None if self.method is self.default_method else self.method
        chosen: dict[str, Any] = dict(self.chosen)
        return model_call(self.name, *of, method=method, given=self.given, at=self.at, **chosen)

    def each(self) -> list[Self]:
        """The ask for each entry of `of` alone."""
        return [replace(self, of=(of,)) for of in self.of] or [self]

    @staticmethod
    def value(tree: Node, dataset: Dataset) -> Value:
        """A formula's value for one student, as a worked solution needs it."""
        return Quantity.of(tree, dataset.estimates)(dataset)

    @classmethod
    def from_call(cls, call: Call, estimates: Estimates) -> Self:
        allowed = [name for name in cls.options if name != "of"]
        for keyword, value in call.keywords:
            if keyword not in allowed:
                fix = did_you_mean(keyword, allowed, f"It takes {', '.join(allowed)}.")
                raise ExerciseError(f"{cls.name}(…) has no option '{keyword}'.", fix)
            if keyword in _SETTINGS and not isinstance(value, Table):
                fix = f'Write it like {keyword}={{"{estimates.model().names[0]}": 1}}.'
                raise ExerciseError(f"'{keyword}' gives values to parameters.", fix)
        given, at = (setting(call, keyword) for keyword in _SETTINGS)
        model = estimates.model(given)
        cls.check_method(method_of(call), model, f'method="{method_of(call)}"')
        if at and dict(at).keys() != set(model.names):
            cause = f"In {cls.name}(…), 'at' must give a value to each unknown parameter."
            raise ExerciseError(cause, f"They are: {', '.join(model.names)}.")
        ask = cls(method=method_of(call), of=cls._read_of(call, model), given=given, at=at)
        for option in cls.declared:
            if written := dict(call.keywords).get(option.name):
                ask = ask.choosing(option, written)
        return ask.completed(model)

    @classmethod
    def _read_of(cls, call: Call, model: Model) -> tuple[Node, ...]:
        if "of" not in cls.options:
            if call.arguments:
                fix = f"Write {cls.name}(), and give any option by its name."
                raise ExerciseError(f"{cls.name}(…) is about the whole model.", fix)
            return ()
        of = call.arguments or tuple(map(Name, model.names))
        too_many = len(of) > 1 and not cls.takes_several
        if too_many or any(free_names(tree).isdisjoint(model.names) for tree in of):
            raise argument_error(cls.name, model)
        return of

    @classmethod
    def _expand(cls, call: Call, estimates: Estimates) -> Node | None:
        return cls.from_call(call, estimates).definition(estimates)
