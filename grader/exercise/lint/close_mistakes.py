"""Findings about mistakes and wrong methods that would earn full marks."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from grader.document.passage import listed
from grader.exercise.lint.findings import Finding, part_finding
from grader.exercise.lint.trial import FAULT_SHARES, how_often
from grader.exercise.parts.base import CompiledPart
from grader.exercise.spec.exercise import Concern
from grader.exercise.variant.defects import Code, PartMistake, passing_mistakes
from grader.exercise.variant.drawing import surveyed, varies
from grader.exercise.variant.keys import Key

# These differ from the key by about one part in N, so in a large sample they are as good as it.
_DIVISORS = ("n_minus_1", "n_for_n_minus_1", "degrees_of_freedom", "bias_corrected")


def close_mistake_findings(keys: Sequence[Key]) -> Iterator[Finding]:
    prepared = keys[0].prepared
    named = _usual((x for key in keys for x in passing_mistakes(key, most=Concern.NAMED)), keys)
    methods, surveyed_variants = _inescapable(keys)
    said = {(mistake.part, mistake.title) for mistake in named}
    found = [*sorted(named), *(x for x in methods if (x.part, x.title) not in said)]
    for part, compiled in prepared.parts.items():
        own = [x for x in found if x.part == part]
        harmless = [x for x in own if _is_harmless(x, compiled)]
        for mistake in (x for x in own if x in named and x not in harmless):
            cause = (
                f"{how_often(named[mistake], len(keys))} the mistake '{mistake.title}' is within"
                f" tolerance of the right answer to '{part}', and would earn full marks."
            )
            fix = "Use data that tell them apart, such as a smaller sample, or a tighter tolerance."
            yield part_finding(compiled, Code.CLOSE_MISTAKE, cause, fix)
        if wrong := [x for x in own if x not in named and x not in harmless]:
            cause = f"A wrong method would earn full marks for '{part}': {_titles(wrong)}."
            if varies(prepared):
                often = f"{max(methods[x] for x in wrong)} of {surveyed_variants} variants"
                cause += f" One is within tolerance in {often}, and redrawing cannot rule that out."
            fix = (
                "Give the part a tighter tolerance, or use data that tell the methods apart:"
                " fewer values, more noise, or a wider range."
            )
            # Fixed data are often real, and among so many methods one may well come close.
            yield part_finding(compiled, Code.CLOSE_MISTAKE, cause, fix, varies(prepared))
        if harmless:
            cause = (
                f"With these data {_titles(harmless)} can hardly be told from the key of '{part}'."
            )
            fix = "If the part is meant to test that, give it a tighter tolerance or fewer values."
            yield part_finding(compiled, Code.CLOSE_MISTAKE, cause, fix, fault=False)


def _usual(passing: Iterable[PartMistake], keys: Sequence[Key]) -> dict[PartMistake, int]:
    least = FAULT_SHARES[Code.CLOSE_MISTAKE] * len(keys)
    return {mistake: count for mistake, count in Counter(passing).items() if count >= least}


def _inescapable(keys: Sequence[Key]) -> tuple[Mapping[PartMistake, int], int]:
    """The methods that cannot be drawn away, with how often each passes, and in how many."""
    survey = surveyed(keys[0].prepared, frozenset())
    found = {x: n for x, n in survey.inescapable.items() if x.concern is not Concern.MINOR}
    if survey.is_conclusive or not varies(keys[0].prepared):
        return found, survey.variants
    # On costly data the survey stops early, and what it has seen may be chance.
    return _usual((x for key in keys for x in found if x.is_close(key)), keys), len(keys)


def _is_harmless(mistake: PartMistake, compiled: CompiledPart) -> bool:
    """An author who has named the mistake, or chosen the tolerance, has a fault to mend."""
    is_named = any(own.id == mistake.id for own in compiled.spec.mistakes)
    return mistake.id in _DIVISORS and compiled.spec.tolerance.is_default and not is_named


def _titles(mistakes: Iterable[PartMistake]) -> str:
    return listed([f"'{mistake.title}'" for mistake in mistakes])
