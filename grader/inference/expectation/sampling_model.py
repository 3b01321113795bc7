"""A model read as a way of making data: its observations, and parameters to try formulas at."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import cycle, product

import numpy as np
from flint import fmpq

from grader.errors import ExerciseError
from grader.inference.estimation.derivation import derive
from grader.inference.estimation.fitting import Fitter
from grader.inference.expectation.observation import (
    NoExpectation,
    Observation,
    X,
    for_one,
    implied_ends,
    sources,
)
from grader.inference.expectation.quadrature import float_of, grid_of, in_floats
from grader.inference.families.factor import Factor
from grader.inference.families.family import Distribution
from grader.inference.model.model import Data, Method, Model, compiled
from grader.inference.model.region import bound_on, extreme, region, tightest
from grader.inference.optimise.objective import real
from grader.inference.symbolic.algebra import ONE, ZERO, add, depends, multiply, negate, rewrite
from grader.inference.symbolic.calculus import differentiate
from grader.inference.symbolic.unrolling import unrolled
from grader.notation.edit import call, free_entries, nodes, number, numeric, substitute
from grader.notation.evaluate.exact import tree_of
from grader.notation.figures import round_figures, to_float
from grader.notation.print.text import plain
from grader.notation.problems import NoValueError
from grader.notation.tree import Call, Entry, Items, Name, Node, Number, Reduction
from grader.notation.values import Value, members

_TRIAL_SIZE = 24  # observations of each vector
_NUDGES = ("21/20", "7/10", "13/10")
_GUESSES = ("37/100", "3/20", "47/20", "47/5", "-13/10")
_TRIALS = 5
_NO_EXPECTATION_FIX = "Ask for a 'standard_error', which needs none."


class SamplingModel:
    """The samples are data like the students'. They tell what a typed density is a density of."""

    def __init__(self, model: Model, samples: Sequence[Data]) -> None:
        self.model, self.samples = model, samples
        self.facts = region(model, Method.MLE).facts

    @cached_property
    def observations(self) -> tuple[Observation, ...]:
        if any(factor.lag for factor in self.model.likelihood):
            raise _not_independent("an observation")
        found = tuple(map(self._observation, self.model.likelihood))
        for one in found:
            fixed = Items((one.density, *filter(None, (one.low, one.high))))
            used = sources(self.model, Items((fixed, *map(Name, one.covariates))))
            for other in found:
                twice = other is not one and other.name == one.name
                if twice or used & sources(self.model, Name(other.name)):
                    raise _not_independent(one.name)
        return found

    @cached_property
    def trials(self) -> list[dict[str, Value]]:
        """A few short sets of data, each with parameters that could have made it."""
        found = [v for v in self._tried if all(_is_normalised(o, v) for o in self.observations)]
        if not found:
            cause = "The model's density could not be integrated to 1, so it gives no expectations."
            raise NoExpectation(cause, _NO_EXPECTATION_FIX)
        return found

    @cached_property
    def _tried(self) -> list[dict[str, Value]]:
        found: list[dict[str, Value]] = []
        unsure = {name for factor in self.model.likelihood for name in self._candidates(factor)}
        sure = [condition for condition in self._requirements if not depends(condition, unsure)]
        for position, point in enumerate(self._points()):
            data = self.samples[position % len(self.samples)]
            values = {**self._resized(self.model.values(data), position), **point}
            if _meets(values, sure) and len(found) < _TRIALS:
                found.append(values)
        if not found:
            cause = "No values of the parameters were found at which the model could be tried."
            raise NoExpectation(cause, "Give each parameter its 'min' and 'max'.")
        return found

    def agrees(self, test: Callable[[Data], bool]) -> bool:
        """Whether a formula passes its test at every trial where the numbers have a value."""
        verdicts = []
        for values in self.trials:
            with suppress(NoExpectation, NoValueError):
                verdicts.append(test(values))
        return bool(verdicts) and all(verdicts)

    def allows(self, values: Data) -> bool:
        """Whether the parameters are in their range, as it is before any data are seen."""
        return _meets(values, [c for c in self._requirements if not depends(c, self.observed)])

    @cached_property
    def observed(self) -> frozenset[str]:
        """The data that are random. For a family, that is known without trying its density."""
        lines = self.model.likelihood
        if any(factor.observed is None and len(self._candidates(factor)) > 1 for factor in lines):
            return frozenset(observation.name for observation in self.observations)
        named = (factor.observed for factor in lines if isinstance(factor.observed, Name))
        firsts = (name for factor in lines for name in self._candidates(factor)[:1])
        return frozenset((*firsts, *(tree.name for tree in named)))

    @cached_property
    def _requirements(self) -> list[Node]:
        conditions = region(self.model, Method.MLE).conditions
        return [condition for condition in conditions if depends(condition, self.model.names)]

    def _points(self) -> Iterator[dict[str, Value]]:
        """Near the estimates, and then far from them, where a formula's signs may differ."""
        model, derivation = self.model, derive(self.model, Method.MLE, self.samples)
        fits = (Fitter(data).fit(model, derivation) for data in self.samples)
        estimate = next((fit.maxima[0] for fit in fits if fit.maxima), {})
        vectors = {p.name: estimate.get(p.name) for p in model.parameters if p.length}
        if None in vectors.values():
            return
        scalars = [name for name in model.names if name not in vectors]

        def point(values: Sequence[fmpq]) -> dict[str, Value]:
            named = dict(zip(scalars, values, strict=True))
            wholes = {name: int(named[name].ceil()) for name in model.whole_names & named.keys()}
            return {**estimate, **named, **wholes}

        for nudge in map(fmpq, _NUDGES[:2] if estimate else ()):
            yield point([round_figures(real(estimate[name]), 4) * nudge for name in scalars])
        for guess in map(fmpq, reversed(_GUESSES)):
            # The first takes the guess's sign, so that a location is tried below 0.
            yield point(
                [(abs(guess) if k else guess) * fmpq(7 + k, 7) for k in range(len(scalars))]
            )
        if estimate:
            yield point([round_figures(real(estimate[name]), 6) for name in scalars])

    def _resized(self, values: dict[str, Value], position: int) -> dict[str, Value]:
        """With few enough observations to simulate, and enough for an estimator's moments."""
        kept = _TRIAL_SIZE - 3 * (position % 3)
        sizes = {f.size for f in self.model.likelihood if isinstance(f.size, Name)}
        sizes -= {parameter.length for parameter in self.model.parameters}
        for name, size in self.model.lengths.items():
            if size in sizes and name in values and (entries := members(values[name])):
                assert isinstance(size, Name)
                values[name] = tuple(entries[k * len(entries) // kept] for k in range(kept))
                values[size.name] = kept
        return values

    def _candidates(self, factor: Factor) -> list[str]:
        """The data that a line may be the law of."""
        if _counts_of(factor):
            return [_counts_of(factor)]
        tree = factor.observed or factor.density
        entries = [entry.name for entry in free_entries(tree) if entry.index == factor.index]
        names = entries or [node.name for node in nodes(tree) if isinstance(node, Name)]
        return [name for name in dict.fromkeys(names) if name not in self.model.names]

    def _observation(self, factor: Factor) -> Observation:
        if factor.is_censored:
            cause = (
                "The model does not say how values come to be censored, so it gives no expectation."
            )
            raise NoExpectation(cause, _NO_EXPECTATION_FIX)
        if factor.distribution and factor.distribution.family.factor:
            return self._categorical(factor, factor.distribution)
        names = self._candidates(factor)
        if isinstance(factor.observed, Name | Entry) and names:
            return self._stated(factor, names[0])
        best, most = None, len(self._tried) // 2
        for observation in (o for name in names for o in self._ranges(self._stated(factor, name))):
            # A trial may lie outside a range of the parameters that the author has left unsaid.
            count = sum(_is_normalised(observation, values) for values in self._tried)
            if count == len(self._tried):
                return observation
            best, most = (observation, count) if count > most else (best, most)
        if best:
            return best
        raise NoExpectation(
            f"'{plain(factor.density)}' does not add up to 1 over any range that was tried, so"
            " expectations cannot be taken.",
            "Keep its constants and write its range as a factor, as in '(x_i > 2)*…', or name a"
            " family.",
        )

    def _stated(self, factor: Factor, name: str) -> Observation:
        """The law of this entry of the data, over the range that the line itself gives."""

        def one(tree: Node) -> Node:
            return for_one(tree, factor.index, name)

        density, law = one(factor.density), factor.distribution
        if factor.observed is not None and one(factor.observed) != X:
            slope = differentiate(one(factor.observed), X)
            is_unit = numeric(slope) in (1, -1)
            density, law = density if is_unit else multiply(call("abs", slope), density), None
        ends = (*self._declared_ends(factor, name), *implied_ends(self.model, factor))
        conditions = (*factor.conditions, *ends)
        bounds = [b for c in conditions if (b := bound_on(X.name, one(c), False))]
        lows, highs = ([b for side, b in bounds if side is lower] for lower in (True, False))
        return Observation(
            name,
            density,
            factor.size or ONE,
            extreme("max", tightest(lows, self.facts.known, lower=True)),
            extreme("min", tightest(highs, self.facts.known, lower=False)),
            is_whole=X in map(one, factor.whole),
            is_vector=factor.index is not None,
            distribution=law and Distribution(law.family, tuple(map(one, law.arguments))),
            known=self.facts,
        )

    def _declared_ends(self, factor: Factor, name: str) -> Iterator[Node]:
        """`min: max(x)` on a parameter says that no observation is above it."""
        for p in self.model.parameters if factor.written is None and factor.index else ():
            for bound, function, sign in ((p.min, "max", ">="), (p.max, "min", "<=")):
                if isinstance(bound, Reduction) and bound.function == function:
                    each = substitute(bound.body, {name: Entry(name, str(factor.index))})
                    yield call(sign, Name(p.name), each)

    def _ranges(self, stated: Observation) -> Iterator[Observation]:
        """The usual ranges that hold the data. A density that is typed seldom states its own."""
        values = self._tried[0]
        if any(isinstance(x, str | tuple | dict) for x in members(values[stated.name])):
            return
        seen = [to_float(real(x)) for x in members(values[stated.name])]
        rows = list(stated.rows(values))
        leaves = (node for node in nodes(stated.density) if isinstance(node, Name | Number))
        own = [n for n in leaves if n != X and not depends(n, self.model.names)]
        ends = list(dict.fromkeys([ZERO, ONE, negate(ONE), *own, *map(negate, own)]))

        def holding(side: int) -> list[Node | None]:
            return [
                end
                for end in ends
                if all(side * (x - float_of(end, row)) >= 0 for x, row in zip(seen, cycle(rows)))
            ]

        below = in_floats([stated.log_density], rows[0])(np.array([-1.5, -20.5]))[0]
        lows = [None, *holding(1)] if np.isfinite(below).all() else [*holding(1), None]
        highs = [stated.high] if stated.high else [None, *holding(-1)]
        wholes = (False, True) if all(x % 1 == 0 for x in seen) else (False,)
        for high, low, is_whole in product(highs, [stated.low] if stated.low else lows, wholes):
            yield replace(stated, low=low, high=high, is_whole=is_whole)
            if is_whole and stated.low:
                # The bound may be a strict one, as in x > 0.
                yield replace(stated, low=add(stated.low, ONE), high=high, is_whole=True)

    def _categorical(self, factor: Factor, law: Distribution) -> Observation:
        counts = _counts_of(factor)
        if not counts or law.family.on_simplex:
            cause = f"Expectations are not derived for this use of '{law.family.name}'."
            raise NoExpectation(cause, _NO_EXPECTATION_FIX)
        values = self.model.values(self.samples[0])
        size = len(members(values[counts]))
        written = unrolled(factor.density, {counts: size})
        cells = [_cell(written, counts, k, size) for k in range(size)]
        outcomes, name = [number(k + 1) for k in range(size)], counts
        if isinstance(factor.observed, Name) and factor.observed.name != counts:
            labels = members(compiled(law.arguments[0])(values))
            if all(isinstance(label, int | fmpq) for label in labels):
                listed = law.arguments[0]
                outcomes = [*listed.items] if isinstance(listed, Items) else [*map(tree_of, labels)]
                name = factor.observed.name
        return Observation(
            name,
            add(*(multiply(c, call("=", X, x)) for c, x in zip(cells, outcomes, strict=True))),
            Reduction("sum", "i", Entry(counts, "i")),
            outcomes=tuple(outcomes),
            counts=counts,
            known=self.facts,
        )


def _not_independent(name: str) -> NoExpectation:
    cause = (
        f"The law of {name} depends on other values that are random, and expectations are derived"
        " only for independent observations."
    )
    return NoExpectation(cause, _NO_EXPECTATION_FIX)


def _meets(values: Data, conditions: Sequence[Node]) -> bool:
    try:
        return all(all(members(compiled(condition)(values))) for condition in conditions)
    except NoValueError:
        return False


def _counts_of(factor: Factor) -> str:
    """The vector of counts in a categorical line."""
    is_categorical = factor.distribution and factor.distribution.family.factor
    whole = [tree.name for tree in factor.whole if isinstance(tree, Entry)]
    return whole[0] if is_categorical and whole and factor.index is None else ""


def _is_normalised(observation: Observation, values: Data) -> bool:
    try:
        return abs(grid_of(observation, next(observation.rows(values))).mass - 1) < 1e-4
    except (ExerciseError, NoValueError):
        return False


def _cell(density: Node, counts: str, position: int, size: int) -> Node:
    """The probability of one category, which is that of a single draw that falls in it."""
    single = Items(tuple(number(int(k == position)) for k in range(size)))

    def without_factorials(node: Node) -> Node:
        return ONE if isinstance(node, Call) and node.function == "factorial" else node

    return rewrite(substitute(density, {counts: single}), without_factorials)
