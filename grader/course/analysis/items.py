"""Item analysis: how hard each part was, whom it told apart, and which variants were harder."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from grader.course.analysis.rarity import Floats

Feature: TypeAlias = float | str  # one thing about a variant, such as its N or its species

BINS = 10
FEWEST_IN_GROUP = 8
MOST_GROUPS = 40  # of a number with more values, only the outer quarters are looked at
HARDER_BELOW = 0.05  # the chance of any finding in a set whose variants are all equally hard


@dataclass(frozen=True, slots=True)
class Spread:
    mean: float
    deviation: float
    quartiles: tuple[float, ...]  # five: the lowest and highest marks too
    counts: tuple[int, ...]  # students in each tenth of the marks available


@dataclass(frozen=True, slots=True)
class HarderVariants:
    column: str  # the part, or the exercise
    description: str
    students: int
    share: float  # of the marks that they earned
    share_of_others: float
    chance: float  # allowing for every group that was looked at


def spread(scores: Sequence[float], available: float) -> Spread:
    marks = np.array(scores)
    tenths = np.floor(np.round(BINS * marks / (available or 1), 9)).clip(0, BINS - 1).astype(int)
    return Spread(
        mean=float(marks.mean()),
        deviation=float(marks.std(ddof=1)) if len(marks) > 1 else 0.0,
        quartiles=tuple(np.quantile(marks, [0, 0.25, 0.5, 0.75, 1]).tolist()),
        counts=tuple(np.bincount(tenths, minlength=BINS).tolist()),
    )


def discrimination(scores: Floats, totals: Floats) -> float | None:
    """The correlation of a part's marks with those on all other parts, if both vary."""
    rest = np.round(totals - scores, 9)
    if not np.ptp(scores) or not np.ptp(rest):
        return None
    return float(np.corrcoef(scores, rest)[0, 1])


def harder_variants(
    shares: Mapping[str, Floats], features: Mapping[str, Sequence[Feature]], exercises: int
) -> HarderVariants | None:
    """The kind of variant of one exercise that most clearly cost marks, if any did.

    `shares` are the students' marks, from 0 to 1, for each part and for the whole. Variants are
    dealt at random, so a group's marks are a random sample of the class's unless it was harder.
    """
    groups = [group for name, values in features.items() for group in _groups(name, values)]
    looks = len(groups) * len(shares) * exercises
    findings = []
    for column, marks in shares.items():
        slopes, log_moments = _log_moments(marks)
        for description, rows in groups:
            # Chernoff's bound, since a normal tail is far too thin where few students lose marks.
            share = float(marks[rows].mean())
            chance = looks * math.exp(len(rows) * float((log_moments + slopes * share).min()))
            if chance < HARDER_BELOW:
                others = float(np.delete(marks, rows).mean())
                findings.append(
                    HarderVariants(column, description, len(rows), share, others, chance)
                )
    return min(findings, key=lambda finding: finding.chance, default=None)


def _log_moments(marks: Floats) -> tuple[Floats, Floats]:
    slopes = np.concatenate([[0.0], np.geomspace(0.01, 50, 60)])
    values, counts = np.unique(marks, return_counts=True)
    return slopes, np.log(np.exp(-np.outer(slopes, values)) @ counts / len(marks))


def _groups(name: str, values: Sequence[Feature]) -> Iterator[tuple[str, list[int]]]:
    """The students who share a value of a feature, and those in its lowest and highest quarter."""
    rows: dict[str, list[int]] = defaultdict(list)
    numbers = sorted(value for value in values if isinstance(value, float))
    distinct = len(set(values))
    if distinct <= MOST_GROUPS or not numbers:
        for row, value in enumerate(values):
            rows[f"{name} is {value if isinstance(value, str) else format(value, 'g')}"].append(row)
    if distinct > 4 and len(numbers) == len(values):
        low, high = numbers[len(numbers) // 4], numbers[-1 - len(numbers) // 4]
        column = np.array(values)
        rows[f"{name} is at most {low:g}"] = np.flatnonzero(column <= low).tolist()
        rows[f"{name} is at least {high:g}"] = np.flatnonzero(column >= high).tolist()
    for description, members in rows.items():
        if FEWEST_IN_GROUP <= len(members) <= len(values) - FEWEST_IN_GROUP:
            yield description, members
