"""A statistical model as read from a spec: parameters, likelihood and prior."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import TypeAlias

from grader.errors import ExerciseError, Place, did_you_mean
from grader.inference.model.families import Distribution
from grader.inference.symbolic.algebra import depends, tidy
from grader.inference.text.functions import FUNCTIONS
from grader.marking.shape import Symbol
from grader.notation.edit import free_names, substitute
from grader.notation.evaluate.exact import evaluator
from grader.notation.identity import SameTree
from grader.notation.tree import Node
from grader.notation.values import Value

Data: TypeAlias = Mapping[str, Value]


MAX_EM_STEPS = 1_000


class Method(StrEnum):
    MLE = "mle"
    MAP = "map"


class NoEstimate(ExerciseError):
    """For these data there is no maximum, or what is asked differs between the maxima."""


def compiled(tree: Node) -> Callable[[Data], Value]:
    """The tree as a function of the data, with the functions of counts and text."""
    return _compiled_object(SameTree(tree))


@lru_cache(maxsize=4096)
def _compiled_object(key: SameTree) -> Callable[[Data], Value]:
    # Hashing a model's formula for each student would cost more than working it out.
    return _compiled_tree(key.tree)


@lru_cache(maxsize=4096)
def _compiled_tree(tree: Node) -> Callable[[Data], Value]:
    return evaluator(tree, FUNCTIONS)


@dataclass(frozen=True, slots=True)
class Factor:
    """One line of a likelihood or a prior."""

    density: Node  # of one observation, if there is an index
    index: str | None = None
    size: Node | None = None  # how many values the index takes
    conditions: tuple[Node, ...] = ()  # comparisons, outside which the density is zero
    whole: tuple[Node, ...] = ()  # what must be whole numbers
    observed: Node | None = None  # what stands before the ~
    distribution: Distribution | None = None  # None for a formula, a mixture or a censored value
    written: Node | None = None  # what stands after the ~
    # Hidden states: for each count or observation, its weight and the probability of each state.
    hidden: tuple[tuple[Node, tuple[Node, ...]], ...] = ()
    options: tuple[Node, ...] = ()  # the only values that the parameter before the ~ can take
    place: Place | None = None

    def changed(self, change: Callable[[Node], Node]) -> Factor:
        def each(trees: tuple[Node, ...]) -> tuple[Node, ...]:
            return tuple(map(change, trees))

        old = self.distribution
        return replace(
            self,
            density=change(self.density),
            conditions=each(self.conditions),
            whole=each(self.whole),
            options=each(self.options),
            observed=self.observed and change(self.observed),
            distribution=old and Distribution(old.family, each(old.arguments)),
            written=self.written and change(self.written),
            hidden=tuple((change(weight), each(states)) for weight, states in self.hidden),
        )


@dataclass(frozen=True, slots=True)
class EmPlan:
    start: Mapping[str, Node]
    steps: int


@dataclass(frozen=True, eq=False)
class Model:
    """Compared by identity, so that work done for a model is cheap to look up."""

    parameters: tuple[Symbol, ...]
    likelihood: tuple[Factor, ...]
    prior: tuple[Factor, ...]
    derived: tuple[Symbol, ...]  # names that the model adds to the data, each with its definition
    lengths: Mapping[str, Node]  # of each vector, data or parameter
    em: EmPlan | None
    place: Place

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in self.parameters)

    @property
    def methods(self) -> tuple[Method, ...]:
        return (Method.MLE, Method.MAP) if self.prior else (Method.MLE,)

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
        for name, definition in self._definitions:
            values[name] = definition(values)
        for name in self.lengths:
            if isinstance(table := values.get(name), dict):
                values[name] = tuple(table.values())
        return values

    @cached_property
    def _definitions(self) -> list[tuple[str, Callable[[Data], Value]]]:
        return [(s.name, compiled(s.definition)) for s in self.derived if s.definition is not None]
