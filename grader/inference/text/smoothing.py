"""The ways to smooth n-gram counts: add-k, interpolation, Kneser–Ney and Good–Turing."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from flint import fmpq

from grader.errors import ExerciseError, did_you_mean
from grader.inference.text.arguments import as_amount, as_vector, as_whole
from grader.inference.text.counts import entries, smoothed
from grader.notation.figures import rational
from grader.notation.values import Value

Words: TypeAlias = tuple[str, ...]

_ROUNDING = fmpq(1, 1000)
_OPTIONS = ("k", "vocabulary", "weights", "discount", "continuation")


@dataclass(frozen=True)
class Tally:
    """The counts of the n-grams of one order."""

    grams: Counter[Words]

    @cached_property
    def histories(self) -> Counter[Words]:
        totals: Counter[Words] = Counter()
        for gram, count in self.grams.items():
            totals[gram[:-1]] += count
        return totals

    @cached_property
    def last_words(self) -> frozenset[str]:
        return frozenset([gram[-1] for gram in self.grams])

    @cached_property
    def followers(self) -> Counter[Words]:
        """How many distinct words follow each history."""
        return Counter([gram[:-1] for gram in self.grams])

    @cached_property
    def continuations(self) -> "Tally":
        """The order below, each n-gram counted once for each distinct word before it."""
        return Tally(Counter([gram[1:] for gram in self.grams]))


# Takes an n-gram, and gives each order's part of its probability, the highest first.
Estimator: TypeAlias = Callable[[Words], list[fmpq]]


def estimator(
    tally_of: Callable[[int], Tally],
    n: int,
    size: int,
    k: Value,
    spread: Value,
    weights: Value | None = None,
    discount: Value | None = None,
    continuation: Value = 1,
    **unknown: Value,
) -> Estimator:
    """`size` is V. `spread=0` is the usual mistake of not sharing out what smoothing takes."""
    for name in unknown:
        fix = did_you_mean(name, _OPTIONS, f"The options are {', '.join(_OPTIONS)}.")
        raise ExerciseError(f"An n-gram model has no option '{name}'.", fix)
    if discount is not None and (weights is not None or k != 0):
        cause = "Kneser–Ney smoothing, by 'discount', does not go with 'k' or 'weights'."
        raise ExerciseError(cause, "Choose one.")
    if discount is None and continuation != 1:
        raise ExerciseError("'continuation' goes only with 'discount'.", "Add one, or remove it.")
    top = tally_of(n)
    if discount is not None:
        lower = (
            tally_of(order + 1).continuations if continuation else tally_of(order)
            for order in range(n - 1, 0, -1)
        )
        return _discounted([top, *lower], as_discount(discount), rational(as_amount(spread)))

    def share(tally: Tally, gram: Words) -> fmpq:
        return smoothed(tally.grams[gram], tally.histories[gram[:-1]], k, size, spread)

    if weights is None:
        return lambda gram: [share(top, gram)]
    shares, tallies = _weights(weights, n), [tally_of(order) for order in range(n, 0, -1)]

    def interpolated(gram: Words) -> list[fmpq]:
        estimates = [
            share(tally, gram[start:]) if k != 0 or tally.histories[gram[start:-1]] else fmpq(0)
            for start, tally in enumerate(tallies)
        ]
        return [weight * x for weight, x in zip(shares, [*estimates, fmpq(1, size)], strict=False)]

    return interpolated


def as_discount(value: Value) -> fmpq:
    if (discount := rational(as_amount(value))) > 1:
        raise ExerciseError("A discount is from 0 to 1.", "The usual one is 0.75.")
    return discount


def _weights(value: Value, n: int) -> list[fmpq]:
    weights = [rational(as_amount(weight)) for weight in as_vector(value)]
    if len(weights) not in (n, n + 1) or abs(sum(weights, fmpq(0)) - 1) > _ROUNDING:
        cause = f"'weights' needs {n} numbers that add up to 1, for the longest n-gram first."
        raise ExerciseError(cause, "One more at the end is the weight of 1/V.")
    return weights


def _discounted(tallies: Sequence[Tally], discount: fmpq, spread: fmpq) -> Estimator:
    """Each order but the lowest gives up the discount from each count, to the order below."""

    def terms(gram: Words) -> list[fmpq]:
        found, weight = [], fmpq(1)
        for start, tally in enumerate(tallies):
            history, count = gram[start:-1], tally.grams[gram[start:]]
            total = tally.histories[history]
            if not history:
                found.append(weight * smoothed(count, total))
            elif total:
                found.append(weight * (count - discount) / total if count else fmpq(0))
                weight *= spread * discount * tally.followers[history] / total
            else:
                found.append(fmpq(0))
        return found

    return terms


def _counts(counts: Value) -> list[int]:
    found = [as_whole(count, least=0, user="Good–Turing") for count in entries(counts)]
    if not any(found):
        raise ExerciseError("There is nothing to count, so this is 0/0.", "Add data.")
    return found


def counts_of_counts(counts: Value) -> dict[str, Value]:
    """For each count r that occurs, how many outcomes have it."""
    return {str(r): times for r, times in sorted(Counter(_counts(counts)).items())}


def good_turing_count(counts: Value, r: Value, unseen: Value | None = None) -> fmpq:
    """r* = (r + 1)·N(r + 1)/N(r). N(0) is `unseen`, or else the number of zeros."""
    times, seen = Counter(_counts(counts)), as_whole(r, least=0)
    if unseen is not None:
        times[0] = as_whole(unseen, least=1, user="'unseen'")
    if not times[seen]:
        fix = "Require that one does." if seen else "Say how many there are, with unseen=…"
        raise ExerciseError(f"No outcome has the count {seen}.", fix)
    return fmpq((seen + 1) * times[seen + 1], times[seen])


def good_turing(counts: Value, r: Value, unseen: Value | None = None) -> fmpq:
    """The probability of one outcome that has the count r."""
    return good_turing_count(counts, r, unseen) / sum(_counts(counts))


def unseen_mass(counts: Value) -> fmpq:
    """Good–Turing's probability that the next outcome is a new one."""
    found = _counts(counts)
    return fmpq(found.count(1), sum(found))
