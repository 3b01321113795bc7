"""Find students whose wrong numbers are right for a classmate's data.

Data are drawn independently, so whatever an honest student writes, a classmate's numbers match it
only as often as those of a variant drawn at random. Summing that chance over the class gives the
number of matches to expect among honest students, and a match is flagged only if that is tiny.
"""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from grader.course.analysis.rarity import (
    Column,
    Integers,
    Numbers,
    SortedColumn,
    Window,
    agreement_floors,
    column_of,
)

FLAG_BELOW = 0.01  # the matches at least as striking that an honest class is expected to hold
SAMPLE_SIZE = 1000  # variants from which chances are estimated; a small class is topped up
MOST_SOURCES = 5  # tried for each student: numbers that many classmates match are no evidence


@dataclass(frozen=True, slots=True)
class Response:
    """One student's numbers in one exercise."""

    key: Numbers
    accepted: Numbers  # what they typed, where it was right
    rejected: Numbers
    unexplained: Mapping[Column, Window]  # wrong, and not by a named mistake


NOT_GIVEN = Response({}, {}, {}, {})  # of a student who was dealt another exercise of a pool


@dataclass(frozen=True, slots=True)
class CopyMatch:
    student: int  # a row of the responses
    source: int
    exercises: tuple[str, ...]
    chance: float  # that one given classmate matches like this
    expected: float  # matches at least as striking, in an honest class with these answers

    @property
    def flagged(self) -> bool:
        return self.expected < FLAG_BELOW


class ClassResponses:
    """A class's responses at one exercise. `fresh_keys(n)` gives the keys of n new variants."""

    def __init__(
        self, responses: Sequence[Response], fresh_keys: Callable[[int], Sequence[Numbers]]
    ) -> None:
        self.responses = responses
        self._fresh_keys = fresh_keys
        self._given = [response for response in responses if response is not NOT_GIVEN]
        self._keys = self._index([response.key for response in responses])
        self._accepted = self._index([response.accepted for response in responses])
        self._rejected = self._index([response.rejected for response in responses])

    def _index(self, rows: Sequence[Numbers]) -> dict[Column, SortedColumn]:
        columns = {column for response in self.responses for column in response.unexplained}
        return {column: SortedColumn(column_of(rows, column)) for column in columns}

    def sources(self, student: int) -> Integers:
        """The classmates who account for every unexplained number, the fullest match first.

        Each number is right for the classmate's data, or is the classmate's own slip. At least
        one is right, since slips alone say nothing of whose data were used.
        """
        windows = self.responses[student].unexplained
        indexes = (self._keys, self._accepted, self._rejected)
        found = ([index[c].within(window) for index in indexes] for c, window in windows.items())
        rows = np.unique(np.concatenate(min(found, key=lambda runs: sum(map(len, runs)))))
        rows = rows[rows != student]
        rights = np.zeros(len(rows), int)
        for column, window in windows.items():
            key, accepted, slip = (window.holds(index[column].values[rows]) for index in indexes)
            right = key | accepted
            rows, rights = rows[right | slip], (rights + right)[right | slip]
        ranked: Integers = rows[np.argsort(-rights, kind="stable")]
        return ranked[: np.count_nonzero(rights)]

    def shared_slips(self, student: int, source: int) -> list[Column]:
        """The student's unexplained numbers that are wrong for the source's data too."""
        right = (self._keys, self._accepted)
        return [
            column
            for column, window in self.responses[student].unexplained.items()
            if not any(window.holds(index[column].values[[source]]) for index in right)
        ]

    def chance(self, student: int, slips: Sequence[Column] = ()) -> float:
        """The chance that one given classmate is a source, with these slips in common."""
        windows = self.responses[student].unexplained
        has_it = (len(self._given) - 1) / max(len(self.responses) - 1, 1)
        chance = has_it * math.prod(
            self._share(c, window) for c, window in windows.items() if c not in slips
        )
        if not slips:
            return chance
        # Whoever guesses one part guesses others, so only the rarest slip counts. And any
        # choice of the numbers could have been the slips.
        others = min(len(self._rejected[column].within(windows[column])) for column in slips) - 1
        choices: int = 2 ** min(len(windows), 1000)
        return min(1.0, chance * choices * others / (len(self._given) - 1))

    def hides_copies(self) -> bool:
        """Whether there are wrong numbers, yet too few keys for even a whole copy to be flagged."""
        if not any(response.unexplained for response in self.responses):
            return False
        return math.prod(self._floors.values()) * (len(self._given) - 1) >= FLAG_BELOW

    def _share(self, column: Column, window: Window) -> float:
        keys = self._sample_keys[column]
        # The source was picked for being in the window, so is no evidence of how full it is.
        inside = max(len(keys.within(window)) - 1, keys.expected_within(window))
        return min(1.0, max(inside / len(keys.values), self._floors.get(column, 1.0)))

    @cached_property
    def _sample(self) -> list[Numbers]:
        keys = [response.key for response in self._given]
        return [*keys, *self._fresh_keys(max(SAMPLE_SIZE - len(keys), 0))]

    @cached_property
    def _sample_keys(self) -> dict[Column, SortedColumn]:
        return self._index(self._sample)

    @cached_property
    def _floors(self) -> dict[Column, float]:
        return agreement_floors(self._sample[:SAMPLE_SIZE])


def find_matches(exercises: Mapping[str, ClassResponses]) -> list[CopyMatch]:
    """Each student's most striking match, if they have one, the most striking first.

    Every exercise lists the same students in the same order.
    """
    size = max((len(each.responses) for each in exercises.values()), default=0)
    candidates = {row: found for row in range(size) if (found := list(_candidates(exercises, row)))}
    if not candidates:
        return []
    chances = sorted(
        math.prod(exercises[name].chance(row) for name in names)
        for row in range(size)
        for names in _trials(exercises, row)
    )
    sums = list(accumulate(chances, initial=0.0))

    def weigh(student: int, source: int, names: tuple[str, ...]) -> CopyMatch:
        slips = {name: exercises[name].shared_slips(student, source) for name in names}
        chance = math.prod(exercises[name].chance(student, slips[name]) for name in names)
        # Only numbers at least this rare can match so strikingly, unless slips may be among them.
        rare = chance * len(chances) if any(slips.values()) else sums[bisect_right(chances, chance)]
        return CopyMatch(student, source, names, chance, (size - 1) * rare)

    best = (
        min((weigh(row, *candidate) for candidate in found), key=lambda match: match.expected)
        for row, found in candidates.items()
    )
    return sorted(best, key=lambda match: match.expected)


def _trials(exercises: Mapping[str, ClassResponses], student: int) -> list[tuple[str, ...]]:
    """What might have been copied: each exercise with wrong numbers, or all of them together."""
    names = tuple(name for name, each in exercises.items() if each.responses[student].unexplained)
    return [(name,) for name in names] + ([names] if len(names) > 1 else [])


def _candidates(
    exercises: Mapping[str, ClassResponses], student: int
) -> Iterator[tuple[int, tuple[str, ...]]]:
    found = []
    for names in _trials(exercises, student):
        if len(names) == 1:
            rows = exercises[names[0]].sources(student)
            found.append(rows)
        else:
            rows, times = np.unique(np.concatenate(found), return_counts=True)
            rows = rows[times == len(names)]
        yield from ((source, names) for source in rows[:MOST_SOURCES].tolist())
