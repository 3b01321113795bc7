"""What is true of a numeric key in every variant: whole, zero, an interval, a probability."""

import re
from collections.abc import Callable
from functools import cached_property
from itertools import islice

from grader.exercise.compile.quantity import Quantity
from grader.exercise.compile.samples import Samples
from grader.exercise.compile.symbols import inlined
from grader.inference.symbolic.algebra import negate, terms
from grader.marking.tolerance import is_whole
from grader.marking.values import is_real, reals
from grader.notation.edit import children
from grader.notation.figures import to_float
from grader.notation.tree import Items, Node
from grader.notation.values import Real, Value

_INTERVAL = re.compile(r"\b(?:interval|ci|(?:confidence|credible) (?:limits|bounds))\b", re.I)
_PROBABILITY = re.compile(
    r"\b(?:probabilit(?:y|ies)|chances?|shares?|proportions?|fractions?|p[- ]value|predictive"
    r"|conditional|joint|add k|bayes posterior|(?-i:P|Pr)(?= ?\())\b(?! density)",
    re.I,
)
_NEVER_NEGATIVE = re.compile(
    r"\b(?:variances?|standard (?:deviation|error)s?|squared error|sum of squares|how many"
    r"|counts?|density|perplexity|entropy|odds)\b",
    re.I,
)

Bounds = tuple[float | None, float | None]


class Traits:
    """Each is found on the samples, when it is first needed."""

    def __init__(self, quantity: Quantity, samples: Samples, wording: str, bounds: Bounds) -> None:
        """`bounds` are those that the model sets, and `wording` is what asks for the key."""
        self._quantity, self._samples = quantity, samples
        self._wording, self._bounds = wording.replace("_", " "), bounds

    @cached_property
    def has_wholes(self) -> bool:
        """Whether some entry is whole in every variant."""
        return bool(self._always(is_whole))

    @cached_property
    def zeros(self) -> frozenset[int]:
        """The positions of the entries that are 0 in every variant."""
        return self._always(lambda x: to_float(x) == 0 and is_whole(x))

    def _always(self, holds: Callable[[Real], bool]) -> frozenset[int]:
        found: frozenset[int] | None = None
        for value in self._samples.values(self._quantity):
            here = frozenset(n for n, x in enumerate(reals(value)) if holds(x))
            found = here if found is None else found & here
            if not found:
                break
        return found or frozenset()

    @cached_property
    def is_interval(self) -> bool:
        """Whether it is two ends in order, which are called an interval or are c − h and c + h."""
        tree = inlined(self._quantity.tree, self._samples.estimates.exercise, ())
        is_centred = _is_centred(tree)
        if not (is_centred or _INTERVAL.search(self._wording)):
            return False
        values = self._first()
        if not all(map(_is_ascending, values)):
            return False
        values = list(self._samples.values(self._quantity))
        # Two counts in an interval of time are no interval, and nor are a sum and a difference.
        counts = all(is_whole(x) for value in values for x in reals(value))
        named = is_centred and bool(_INTERVAL.search(self._wording))
        return bool(values) and all(map(_is_ascending, values)) and (named or not counts)

    @cached_property
    def bounds(self) -> Bounds:
        """Outside these an answer is impossible on its face."""
        numbers = [to_float(x) for value in self._first() for x in reals(value)]
        low, high = self._bounds
        if numbers and min(numbers) >= 0 and (low, high) == (None, None):
            if max(numbers) <= 1 and _PROBABILITY.search(self._wording):
                return 0, 1
            if _NEVER_NEGATIVE.search(self._wording):
                return 0, None
        return low, high

    def _first(self) -> list[Value]:
        return list(islice(self._samples.values(self._quantity), len(self._samples.first)))


def within(value: Value, bounds: Bounds) -> bool:
    low, high = bounds
    numbers = map(to_float, reals(value))
    return all((low is None or x >= low) and (high is None or x <= high) for x in numbers)


def _is_centred(tree: Node) -> bool:
    if not isinstance(tree, Items) or len(tree.items) != 2:
        return False
    low, high = (set(terms(end)) for end in children(tree))
    return bool(low & high and high - low) and {negate(x) for x in high - low} == low - high


def _is_ascending(value: Value) -> bool:
    if not isinstance(value, tuple) or len(value) != 2 or not all(map(is_real, value)):
        return False
    low, high = map(to_float, reals(value))
    return low < high
