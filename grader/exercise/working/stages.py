"""The true stages of a derivation, as trees. They are found once an exercise."""

from __future__ import annotations

from dataclasses import dataclass, replace

from grader.exercise.asks.base import Ask
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.forms import AnswerForm
from grader.inference.model.formulas import (
    derivative,
    joint_density,
    lagrangian,
    likelihood,
    log_likelihood,
    multipliers,
)
from grader.inference.symbolic.algebra import TWO, add, depends, negate, terms
from grader.marking.shape import Symbol
from grader.notation.edit import call, free_names, substitute
from grader.notation.tree import Entry, Name, Node


@dataclass(frozen=True, eq=False)
class TrueStages:
    symbols: tuple[Symbol, ...]  # the data, every parameter and every multiplier
    of: Node  # what the estimator is for
    target: str  # the unknown in it
    usable: frozenset[str]  # the unknowns that the final formula may hold
    multipliers: tuple[str, ...]
    likelihood: Node
    log_likelihood: Node
    lagrangian: Node  # the log-likelihood again, if there is no constraint
    pieces: tuple[Node, ...]  # the logarithms of its factors, and of their entries
    slopes: dict[str, Node]  # by unknown
    estimators: dict[str, Node]  # each in the data and those before it
    required: tuple[str, ...] = ()  # the unknowns whose derivatives must be shown

    @classmethod
    def for_ask(
        cls, ask: Ask, symbols: tuple[Symbol, ...], form: AnswerForm, estimates: Estimates
    ) -> TrueStages:
        model, method = estimates.model(ask.given), ask.method
        multiplier_names = tuple(multipliers(model).values())
        unknowns = (*model.names, *multiplier_names)
        factors = model.factors(method)
        prior = [joint_density(x) for x in factors if x not in model.likelihood]
        pieces = [tree for x in factors for tree in (joint_density(x), x.density)]
        pieces += [likelihood(model, model.methods[0])] + [call("*", *prior)] * (len(prior) > 1)
        return cls(
            symbols=symbols,
            of=ask.of[0],
            target=ask.unknowns(model)[0],
            usable=frozenset(x.name for x in form.shape.symbols).intersection(unknowns),
            multipliers=multiplier_names,
            likelihood=likelihood(model, method),
            log_likelihood=log_likelihood(model, method),
            lagrangian=lagrangian(model, method),
            pieces=tuple(call("ln", tree) for tree in dict.fromkeys(pieces)),
            slopes={name: derivative(model, method, Name(name)) for name in unknowns},
            estimators=dict(estimates.derivation(method, ask.given).sequential),
        )

    @property
    def unknowns(self) -> tuple[str, ...]:
        return tuple(self.slopes)

    def variable(self, unknown: str) -> Node:
        is_vector = any(x.name == unknown and x.length for x in self.symbols)
        return Entry(unknown, "i") if is_vector else Name(unknown)

    @property
    def variables(self) -> list[Node]:
        """What a derivative with no label may be with respect to: σ² is as usual as σ."""
        spreads = (x.name for x in self.symbols if x.min and not (x.max or x.length))
        squares = [call("^", Name(name), TWO) for name in spreads if name in self.slopes]
        asked = [self.of] * (len(free_names(self.of)) == 1)
        return list(dict.fromkeys([*map(self.variable, self.unknowns), *asked, *squares]))

    @property
    def objectives(self) -> list[Node]:
        """The ways to write what is maximised. Terms in other parameters alone may be dropped."""
        kept = add(*(x for x in terms(self.log_likelihood) if depends(x, self.required)))
        return list(dict.fromkeys((self.log_likelihood, kept, self.lagrangian)))

    def with_other_sign(self) -> TrueStages:
        """The stages for a student who subtracts the constraint."""
        flipped = {name: call("neg", Name(name)) for name in self.multipliers}

        def each(trees: dict[str, Node]) -> dict[str, Node]:
            changed = {name: substitute(tree, flipped) for name, tree in trees.items()}
            return {name: negate(x) if name in flipped else x for name, x in changed.items()}

        return replace(
            self,
            lagrangian=substitute(self.lagrangian, flipped),
            slopes=each(self.slopes),
            estimators=each(self.estimators),
        )
