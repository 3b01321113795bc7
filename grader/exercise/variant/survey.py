"""Which wrong methods can be drawn away, judged once an exercise on a few dozen variants."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from grader.exercise.spec.exercise import Concern
from grader.exercise.variant.defects import PartMistake, close_mistakes, passing_mistakes
from grader.exercise.variant.keys import Key
from grader.notation.budget import OverBudgetError, operation_budget

_VARIANTS = 200
_BUDGET = 15_000_000
# The share of the variants that must be left once a mistake is drawn away, and their least number.
_LEFT = {Concern.NAMED: 0.02, Concern.METHOD: 0.02, Concern.MINOR: 0.1}
_FEWEST_LEFT = 3
_ENOUGH_FOR_MINOR = 50
_PLENTY = 6  # variants on which none passes, after which the survey may stop


@dataclass(frozen=True, slots=True)
class Survey:
    variants: int
    # The mistakes that pass too often to be drawn away, each with how often.
    inescapable: Mapping[PartMistake, int]
    likely: tuple[PartMistake, ...]  # the others that were seen to pass, the commonest first
    # The part and id of each named mistake that is close to the key whatever is drawn.
    always_close: frozenset[tuple[str, str]]

    @property
    def is_conclusive(self) -> bool:
        return self.variants >= _FEWEST_LEFT

    def is_fair(self, key: Key) -> bool:
        """Whether no mistake passes, of those that can be drawn away."""
        if not self.is_conclusive:
            return True
        return not (self.is_plainly_unfair(key) or self.lets_a_mistake_pass(key))

    def lets_a_mistake_pass(self, key: Key) -> bool:
        return any(passing_mistakes(key, but=self.inescapable))

    def is_plainly_unfair(self, key: Key) -> bool:
        """A quick test, which most unfair draws fail without their other parts being evaluated."""
        return any(mistake.is_close(key) for mistake in self.likely)


def survey(keys: Iterable[Key]) -> Survey:
    found: list[frozenset[PartMistake]] = []
    is_settled = False
    close: set[tuple[str, str]] | None = None
    with suppress(OverBudgetError), operation_budget(_BUDGET):
        for key in islice(keys, _VARIANTS):
            close = close_mistakes(key) if close is None else close and close & close_mistakes(key)
            if not is_settled:
                found.append(frozenset(passing_mistakes(key)))
                is_settled = _has_plenty_left(found)
            if is_settled and not close:
                break
    counts = Counter(mistake for passing in found for mistake in passing)
    inescapable = _inescapable(found, counts)
    likely = tuple(mistake for mistake, _ in counts.most_common() if mistake not in inescapable)
    return Survey(len(found), inescapable, likely, frozenset(close or ()))


def _has_plenty_left(found: Sequence[frozenset[PartMistake]]) -> bool:
    """A minor mistake that has passed on nearly every variant is not waited for."""
    counts = Counter(chain.from_iterable(found)) if len(found) >= _ENOUGH_FOR_MINOR else {}
    hopeless = {x for x, n in counts.items() if x.concern is Concern.MINOR and n >= len(found) - 1}
    clean = sum(passing <= hopeless for passing in found)
    return clean >= max(_PLENTY, max(_LEFT.values()) * len(found))


def _inescapable(
    found: Sequence[frozenset[PartMistake]], counts: Mapping[PartMistake, int]
) -> dict[PartMistake, int]:
    """Rule out one mistake after another, the gravest and rarest first, while variants are left."""
    left, inescapable = found, {}
    for mistake in sorted(counts, key=lambda x: (x.concern, counts[x], x)):
        fewer = [passing for passing in left if mistake not in passing]
        enough = max(_FEWEST_LEFT, _LEFT[mistake.concern] * len(found))
        if len(fewer) >= min(enough, len(left)):
            left = fewer
        else:
            inescapable[mistake] = counts[mistake]
    return inescapable
