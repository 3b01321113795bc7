"""Which wrong methods can be drawn away, judged once an exercise on a few dozen variants."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from grader.exercise.spec.exercise import Concern
from grader.exercise.variant.defects import PartMistake, passing_mistakes
from grader.exercise.variant.keys import Key
from grader.notation.budget import OverBudgetError, operation_budget

_VARIANTS = 200
_BUDGET = 5_000_000
# The share of the variants that must be left once a mistake is drawn away, and their least number.
_LEFT = {Concern.NAMED: 0.02, Concern.METHOD: 0.02, Concern.MINOR: 0.1}
_FEWEST_LEFT = 3
_PLENTY = 6  # variants on which none passes, after which the survey may stop


@dataclass(frozen=True, slots=True)
class Survey:
    variants: int
    # The mistakes that pass too often to be drawn away, each with how often.
    inescapable: Mapping[PartMistake, int]

    @property
    def is_conclusive(self) -> bool:
        return self.variants >= _FEWEST_LEFT


def survey(keys: Iterable[Key]) -> Survey:
    found: list[frozenset[PartMistake]] = []
    clean = 0
    with suppress(OverBudgetError), operation_budget(_BUDGET):
        for key in islice(keys, _VARIANTS):
            found.append(frozenset(passing_mistakes(key)))
            clean += not found[-1]
            if clean >= max(_PLENTY, max(_LEFT.values()) * len(found)):
                return Survey(len(found), {})
    return Survey(len(found), _inescapable(found))


def _inescapable(found: Sequence[frozenset[PartMistake]]) -> dict[PartMistake, int]:
    """Rule out one mistake after another, the gravest and rarest first, while variants are left."""
    counts = Counter(mistake for passing in found for mistake in passing)
    left, inescapable = found, {}
    for mistake in sorted(counts, key=lambda x: (x.concern, counts[x], x)):
        fewer = [passing for passing in left if mistake not in passing]
        enough = max(_FEWEST_LEFT, _LEFT[mistake.concern] * len(found))
        if len(fewer) >= min(enough, len(left)):
            left = fewer
        else:
            inescapable[mistake] = counts[mistake]
    return inescapable
