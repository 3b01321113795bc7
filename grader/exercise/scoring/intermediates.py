"""What a key comes to when a student rounds its intermediate results.

Each such value is found by calculating it. A wider tolerance would pass wrong methods as well.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from flint import fmpq

from grader.errors import ExerciseError
from grader.exercise.compile.caching import remembered
from grader.exercise.compile.quantity import Quantity
from grader.exercise.compile.symbols import inlined
from grader.exercise.data.formulas import SpecFormula
from grader.exercise.diagnosis.floats import Floats, floats
from grader.exercise.parts.base import CompiledPart, PartKey
from grader.exercise.scoring.rounders import ROUND, FloatSum, Rounder
from grader.exercise.spec.model_calls import is_model_call, replace_model_calls, stand_in
from grader.inference.symbolic.algebra import is_negated
from grader.marking.values import reals
from grader.notation.edit import call, free_indices, indexed_vectors, map_children, number
from grader.notation.evaluate.arithmetic import is_infinite
from grader.notation.figures import round_figures, to_float
from grader.notation.tree import Call, Items, Name, Node, Reduction, Table
from grader.notation.values import Value

# Further off than this, too many figures have been lost for the answer to be of any use.
_REACH = 0.1
_FIGURES = (3, 4)
_MOST_RESULTS = 24
# Where rounding scatters the result more widely, it cannot be told from a near miss.
_WIDEST_SCATTER = 0.25
_SLIGHT = 0.01
_MOST_VALUES = 4  # beyond the tolerance
_JUMPS = ("floor", "ceil", "round", "sign", "if")


class _RoundableFormula:
    """A key's formula, in which any intermediate result can be rounded. Each has a number."""

    def __init__(self, part: CompiledPart, key: Node, shown: frozenset[str]) -> None:
        self.estimates, self.place = part.estimates, part.spec.place
        self.calls: dict[str, Quantity] = {}  # those that have no formula
        self.above: list[tuple[int, ...]] = []  # for each result, those that use it
        self._results: dict[Node, int] = {}
        self.sums: set[int] = set()
        self.estimated: set[int] = set()
        self.terms: set[int] = set()  # the results inside sums
        self._rounder = Rounder(frozenset(), False, 0)
        self._summed: set[str] = set()
        self._vectors: dict[str, Floats] = {}  # the student's values of those
        tree = self._with_rounding(inlined(key, self.estimates.exercise, shown), (), True)
        self._functions: dict[str, Callable[..., Value]] = {ROUND: lambda *x: self._rounder(*x)}
        self._formula = SpecFormula(self._with_float_sums(tree), self.place, self._functions)
        self._formula.is_constant = False

    def _with_float_sums(self, tree: Node) -> Node:
        sample = self.estimates.exercise.samples[0]
        if (found := FloatSum.of(tree, sample)) is None:
            return map_children(tree, self._with_float_sums)
        name = f"sum {len(self._functions)}"
        self._functions[name] = lambda *x: found(self._rounder, self._vectors, *x)
        self._summed |= found.vectors
        return call(name, *map(self._with_float_sums, found.operands))

    def _with_rounding(self, tree: Node, above: tuple[int, ...], is_last: bool = False) -> Node:
        if isinstance(tree, Items | Table):
            return map_children(tree, lambda entry: self._with_rounding(entry, above, is_last))
        is_estimate = is_model_call(tree)
        if is_estimate:
            tree = self.estimates.closed(tree) if is_last else self._written_out(tree)
        if not isinstance(tree, Call | Reduction) and not is_estimate:
            return tree
        if is_last or len(self.above) >= _MOST_RESULTS or is_negated(tree):
            return self._inside(tree, above)
        # What is calculated once and used twice is rounded alike in both places.
        result = self._results.setdefault(tree, len(self.above))
        self.above += [above] * (result == len(self.above))
        self.estimated |= {result} if is_estimate else set()
        self.terms |= {result} if free_indices(tree) else set()
        size: Node = number(1)
        if isinstance(tree, Reduction) and tree.function in ("sum", "mean"):
            self.sums.add(result)
            for vector in indexed_vectors(tree.body, tree.index)[: tree.function == "sum"]:
                size = call("len", Name(vector))
        return call(ROUND, self._inside(tree, (*above, result)), number(result), size)

    def _written_out(self, tree: Node) -> Node:
        """One level of a call on the model, so that the calls inside it can be rounded."""
        if isinstance(tree, Call) and (longer := self.estimates.at_point(tree)) != tree:
            return longer
        return self.estimates.closed(tree)

    def _inside(self, tree: Node, above: tuple[int, ...]) -> Node:
        if not is_model_call(tree):
            # To round before taking a whole part is to take the wrong one.
            if isinstance(tree, Call) and tree.function in _JUMPS:
                return replace_model_calls(tree, lambda x: self._inside(x, above))
            return map_children(tree, lambda child: self._with_rounding(child, above))
        name = f"call {len(self.calls)}"
        self.calls[name] = Quantity(tree, self.place, self.estimates)
        return stand_in(name, free_indices(tree))

    @cached_property
    def _habits(self) -> list[tuple[frozenset[int], bool]]:
        """What a student may round, and whether sums go by way of means; the usual first."""
        results = range(len(self.above))
        outer = {result for result in results if result not in self.terms}
        usual = [self.estimated, self.sums, outer, set(results), self.terms]
        depths = sorted({len(above) for above in self.above})
        usual += [{n for n in results if len(self.above[n]) == depth} for depth in depths]
        usual += [{n} for n in results] + [{n, *self.above[n]} for n in results]
        usual += [self.sums | self.estimated, self.sums | self.terms]
        sets = dict.fromkeys(frozenset(habit) for habit in usual if habit)
        by_means = [(x, True) for x in sets if x in (self.sums, outer, self.sums | self.estimated)]
        return [
            *((x, False) for x in list(sets)[:3]),
            *by_means,
            *((x, False) for x in list(sets)[3:]),
        ]

    def values(self, part: PartKey, figures: int) -> Iterator[Value]:
        known = {name: quantity(part.dataset) for name, quantity in self.calls.items()}
        values = {**part.dataset.values, **known}
        self._vectors = {name: floats(values[name]) for name in self._summed}
        rounders = [Rounder(results, by_means, figures) for results, by_means in self._habits]
        if not part.tolerance.is_whole:
            rounders.append(Rounder(frozenset(self.sums), False, figures, rounds_wholes=True))
        for rounder in rounders:
            self._rounder = rounder
            with suppress(ExerciseError):
                found = [part.comparable(self._formula(values))]
                if rounder.met_tie:
                    self._rounder = replace(rounder, ties_up=False)
                    found.append(part.comparable(self._formula(values)))
                # Whole sums are seldom rounded, and never where a difference of them is needed.
                if not rounder.rounds_wholes or _miss(_floats(found[0]), part.numbers) < _SLIGHT:
                    yield from found


@remembered
def _roundable(part: CompiledPart, key: Node, shown: frozenset[str]) -> _RoundableFormula:
    return _RoundableFormula(part, key, shown)


def rounded_on_the_way(
    part: PartKey, answer: Sequence[float], shown: frozenset[str]
) -> list[Value]:
    """The values that honest rounding leads to, of those that the answer may be a rounding of."""
    quantity, right = part.compiled.quantity, part.numbers
    if quantity is None or not part.tolerance.is_default:
        return []
    if not 0 < (miss := _miss(answer, right)) <= _REACH:
        return []
    formula, found = _roundable(part.compiled, quantity.tree, shown), {}
    far: set[tuple[fmpq, ...]] = set()
    for figures in (part.tolerance.asked,) if part.tolerance.asked > _FIGURES[0] else _FIGURES:
        values = {tuple(_floats(value)): value for value in formula.values(part, figures)}
        scatter = max((_miss(numbers, right) for numbers in values), default=0)
        for numbers, value in values.items() if scatter <= _WIDEST_SCATTER else ():
            ends = tuple(round_figures(x, figures) for x in reals(value) if not is_infinite(x))
            if not all(map(part.tolerance.admits, ends, reals(part.value or 0))):
                if ends not in far and len(far) >= _MOST_VALUES:
                    continue
                far.add(ends)
            if any(_miss([x], [y]) < _SLIGHT for x, y in zip(answer, numbers, strict=False)):
                found[numbers] = value
        if scatter < 2 * miss:  # With more figures the values are closer still to the key.
            break
    return list(found.values())


def _floats(value: Value) -> list[float]:
    return list(map(to_float, reals(value)))


def _miss(numbers: Sequence[float], right: Sequence[float]) -> float:
    """The largest relative error."""
    pairs = ((x, y) for x, y in zip(numbers, right, strict=False) if x != y)
    return max(
        (abs(x / y - 1) if y and math.isfinite(y) else math.inf for x, y in pairs), default=0
    )
