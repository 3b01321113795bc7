"""Outcome spaces, counts and probabilities, where each observation is equally likely.

A table maps labels to values. Its order is the order of the labels where they are given, and
otherwise sorted, so that it says nothing about the order or frequency of the data.
"""

from __future__ import annotations

from collections import Counter
from itertools import compress

from flint import fmpq

from grader.errors import ExerciseError
from grader.inference.text.arguments import (
    CELL_LIMIT,
    as_amount,
    as_label,
    as_real,
    as_table,
    as_vector,
    as_whole,
    check_size,
)
from grader.notation.figures import rational
from grader.notation.values import Value


class TieError(ExerciseError):
    """More than one answer is right, where only one can be given."""


def outcomes(data: Value) -> tuple[Value, ...]:
    """The distinct members of a list."""
    distinct = dict(zip(_labels(data), as_vector(data), strict=True))
    return tuple(sorted(distinct.values(), key=_order))


def _order(member: Value) -> tuple[int | fmpq, str, str]:
    label = as_label(member)
    size = member if isinstance(member, int | fmpq) else 0
    return size, label.casefold(), label


def pairs(first: Value, second: Value) -> tuple[Value, ...]:
    return tuple(paired(first, second))


def paired(first: Value, second: Value) -> list[tuple[Value, Value]]:
    return list(zip(_of_same_length(first, second), as_vector(second), strict=True))


def _of_same_length(first: Value, second: Value) -> tuple[Value, ...]:
    """The first list, once it is known to match the second."""
    left, right = as_vector(first), as_vector(second)
    if len(left) != len(right):
        cause = f"One list has {len(left)} entries and the other has {len(right)}."
        raise ExerciseError(cause, "Give one entry of each for every observation.")
    return left


def combined(*lists: Value) -> tuple[Value, ...]:
    """One list after another."""
    return tuple(member for part in lists for member in as_vector(part))


def repeated(member: Value, times: Value) -> tuple[Value, ...]:
    return (member,) * as_whole(times, least=0, most=CELL_LIMIT)


def count(data: Value, outcome: Value) -> int:
    return _labels(data).count(as_label(outcome))


def counts(data: Value, labels: Value | None = None) -> dict[str, Value]:
    """How often each label occurs. Given labels may include some that never do."""
    tally = Counter(_labels(data))
    listed = dict.fromkeys(_labels(outcomes(data) if labels is None else labels))
    if unlisted := [label for label in tally if label not in listed]:
        raise ExerciseError(f"'{unlisted[0]}' is in the data but not among the labels.", "Add it.")
    return {label: tally[label] for label in listed}


def _labels(data: Value) -> list[str]:
    return list(map(as_label, as_vector(data)))


def where(data: Value, other: Value, outcome: Value) -> tuple[Value, ...]:
    """The entries of `data` at which `other` has this outcome."""
    label = as_label(outcome)
    return tuple(compress(_of_same_length(data, other), map(label.__eq__, _labels(other))))


def probability(data: Value, outcome: Value) -> fmpq:
    return smoothed(count(data, outcome), len(as_vector(data)))


def joint(data: Value, outcome: Value, other: Value, other_outcome: Value) -> fmpq:
    return smoothed(count(where(data, other, other_outcome), outcome), len(as_vector(data)))


def conditional(data: Value, outcome: Value, given: Value, given_outcome: Value) -> fmpq:
    return probability(_given(data, given, given_outcome), outcome)


def _given(data: Value, given: Value, outcome: Value) -> tuple[Value, ...]:
    if not (kept := where(data, given, outcome)):
        cause = f"The condition '{as_label(outcome)}' never holds, so nothing can be given it."
        raise ExerciseError(cause, "Draw the condition from the data, with ~ sample(…).")
    return kept


def marginal_table(data: Value, labels: Value | None = None) -> Value:
    return add_k(counts(data, labels), 0)


def conditional_table(data: Value, given: Value, given_outcome: Value) -> Value:
    """Every outcome of `data` is listed, so the labels do not show which are possible."""
    return marginal_table(_given(data, given, given_outcome), outcomes(data))


def joint_table(rows: Value, columns: Value) -> dict[str, Value]:
    """A table of tables: the outer labels are the outcomes of `rows`."""
    tally = Counter((as_label(row), as_label(column)) for row, column in paired(rows, columns))
    down, across = _labels(outcomes(rows)), _labels(outcomes(columns))
    check_size(len(down) * len(across))
    total = tally.total()
    return {row: {column: fmpq(tally[row, column], total) for column in across} for row in down}


def add_k(counts: Value, k: Value = 1, spread: Value = 1) -> Value:
    """Smoothed shares of a table or a vector of counts."""
    found = list(map(_exact_amount, entries(counts)))
    total = sum(found)
    shares = [smoothed(entry, total, k, len(found), spread) for entry in found]
    return dict(zip(counts, shares, strict=True)) if isinstance(counts, dict) else tuple(shares)


def smoothed(
    count: int | fmpq, total: int | fmpq, k: Value = 0, size: int = 0, spread: Value = 1
) -> fmpq:
    """(count + k)/(total + k·size). `spread=0` is the usual mistake of leaving out k·size."""
    extra = _exact_amount(k)
    denominator = total + extra * size * _exact_amount(spread)
    if denominator == 0:
        raise ExerciseError("There is nothing to count, so this is 0/0.", "Add data, or smooth.")
    return rational(count + extra) / denominator


def _exact_amount(value: Value) -> int | fmpq:
    amount = as_amount(value)
    return amount if isinstance(amount, int) else rational(amount)


def most_common(data: Value) -> Value:
    label = argmax(counts(data))
    return next(member for member in as_vector(data) if as_label(member) == label)


def argmax(table: Value) -> str:
    """The label of the largest entry. A tie is a fault, since either answer would be right."""
    values = {label: rational(as_real(value)) for label, value in as_table(table).items()}
    if not values:
        raise ExerciseError("An empty table has no largest entry.", "Add data.")
    largest = max(values.values())
    best, *tied = (label for label, value in values.items() if value == largest)
    if tied:
        raise TieError(f"'{best}' and '{tied[0]}' tie.", "Draw data in which one is ahead.")
    return best


def labelled(labels: Value, entries: Value) -> dict[str, Value]:
    """A table from a list of labels and a list of entries."""
    rows = paired(labels, entries)
    table = {as_label(label): entry for label, entry in rows}
    if len(table) < len(rows):
        raise ExerciseError("A label occurs twice.", "Give each entry its own.")
    return table


def labels(table: Value) -> tuple[Value, ...]:
    return tuple(as_table(table))


def entries(table: Value) -> tuple[Value, ...]:
    return tuple(table.values()) if isinstance(table, dict) else as_vector(table)
