"""A statistical model as read from a spec: parameters, likelihood and prior."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property, lru_cache, wraps
from typing import Any, Concatenate, ParamSpec, TypeAlias, TypeVar

from grader.errors import ExerciseError, Place, did_you_mean
from grader.inference.families.factor import Factor
from grader.inference.symbolic.algebra import depends, tidy
from grader.inference.text.functions import FUNCTIONS
from grader.marking.shape import Symbol
from grader.notation.edit import free_names, substitute
from grader.notation.evaluate.exact import evaluator
from grader.notation.tree import Entry, Name, Node
from grader.notation.values import Value

Data: TypeAlias = Mapping[str, Value]
_P = ParamSpec("_P")
_T = TypeVar("_T")

MAX_EM_STEPS = 1_000


class Method(StrEnum):
    MLE = "mle"
    MAP = "map"
    MOMENTS = "moments"  # maximises nothing, so it is not among a model's `methods`


class NoEstimate(ExerciseError):
    """For these data there is no maximum, or what is asked differs between the maxima."""


@lru_cache(maxsize=4096)
def compiled(tree: Node) -> Callable[[Data], Value]:
    """The tree as a function of the data, with the functions of counts and text."""
    return evaluator(tree, FUNCTIONS)


@dataclass(frozen=True, slots=True)
class EmPlan:
    start: Mapping[str, Node]
    steps: int


@dataclass(frozen=True, eq=False)
class Model:
    parameters: tuple[Symbol, ...]
    likelihood: tuple[Factor, ...]
    prior: tuple[Factor, ...]
    derived: tuple[Symbol, ...]  # names that the model adds to the data, each with its definition
    lengths: Mapping[str, Node]  # of each vector, data or parameter
    em: EmPlan | None
    place: Place
    cache: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in self.parameters)

    @cached_property
    def whole_names(self) -> frozenset[str]:
        return frozenset(parameter.name for parameter in self.parameters if parameter.integer)

    @property
    def methods(self) -> tuple[Method, ...]:
        return (Method.MLE, Method.MAP) if self.prior else (Method.MLE,)

    def variable(self, name: str) -> Name | Entry:
        """A scalar itself, or a vector's entry i."""
        return Entry(name, "i") if name in self.lengths else Name(name)

    def factors(self, method: Method) -> tuple[Factor, ...]:
        return self.likelihood + (self.prior if method is Method.MAP else ())

    def given(self, values: Mapping[str, Node]) -> Model:
        """The model with some parameters fixed, each at a formula in the data."""
        for name in values:
            if name not in self.names:
                fix = did_you_mean(name, self.names, f"They are: {', '.join(self.names)}.")
                raise ExerciseError(f"'{name}' is not a parameter of the model.", fix)

        def fix_in(tree: Node) -> Node:
            return tidy(substitute(tree, values)) if depends(tree, values) else tree

        free = [
            replace(p, min=p.min and fix_in(p.min), max=p.max and fix_in(p.max))
            for p in self.parameters
            if p.name not in values
        ]
        return replace(
            self,
            parameters=tuple(free),
            likelihood=tuple(factor.changed(fix_in) for factor in self.likelihood),
            prior=tuple(factor.changed(fix_in) for factor in self.prior),
        )

    def trees(self, method: Method) -> Iterator[Node]:
        """Every formula that the method rests on."""
        for factor in self.factors(method):
            yield from (factor.density, *factor.conditions)
            yield from filter(None, [factor.size])
        for p in self.parameters:
            yield from filter(None, (p.min, p.max, p.length, p.total))

    def known_names(self, method: Method) -> frozenset[str]:
        """The names in the model that are not parameters, derived ones included."""
        return frozenset[str]().union(*map(free_names, self.trees(method))) - set(self.names)

    def data_names(self, method: Method) -> frozenset[str]:
        """The entries of the data that the method needs."""
        names = self.known_names(method)
        for symbol in reversed(self.derived):
            if symbol.name in names and symbol.definition is not None:
                names = names - {symbol.name} | free_names(symbol.definition)
        return names

    def values(self, data: Data) -> dict[str, Value]:
        """The data with the derived names, and without hidden values named like a parameter."""
        values = {name: value for name, value in data.items() if name not in self.names}
        for symbol in self.derived:
            if symbol.definition is not None:
                values[symbol.name] = compiled(symbol.definition)(values)
        for name in self.lengths:
            if isinstance(table := values.get(name), dict):
                values[name] = tuple(table.values())
        return values


def cached_on_model(
    function: Callable[Concatenate[Model, _P], _T],
) -> Callable[Concatenate[Model, _P], _T]:
    """Keep each result with the model that it is derived from, for as long as that lives."""

    @wraps(function)
    def cached(model: Model, /, *arguments: _P.args, **keywords: _P.kwargs) -> _T:
        key = function, arguments, *keywords.items()
        if key not in model.cache:
            model.cache[key] = function(model, *arguments, **keywords)
        result: _T = model.cache[key]
        return result

    return cached
