"""Findings about mistakes and wrong methods that would earn full marks."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from grader.document.passage import listed
from grader.exercise.lint.findings import Finding, part_finding
from grader.exercise.lint.trial import FAULT_SHARES, how_often
from grader.exercise.spec.exercise import Concern
from grader.exercise.variant.defects import Code, PartMistake, passing_mistakes
from grader.exercise.variant.drawing import surveyed, varies
from grader.exercise.variant.keys import Key


def close_mistake_findings(keys: Sequence[Key]) -> Iterator[Finding]:
    prepared = keys[0].prepared
    counts = Counter(x for key in keys for x in passing_mistakes(key, most=Concern.NAMED))
    reported = {x for x in counts if counts[x] >= FAULT_SHARES[Code.CLOSE_MISTAKE] * len(keys)}
    for mistake in sorted(reported):
        cause = (
            f"{how_often(counts[mistake], len(keys))} the mistake '{mistake.title}' is within"
            f" tolerance of the right answer to '{mistake.part}', and would earn full marks."
        )
        fix = "Use data that tell them apart, such as a smaller sample, or a tighter tolerance."
        yield part_finding(prepared.parts[mistake.part], Code.CLOSE_MISTAKE, cause, fix)
    survey = surveyed(prepared, frozenset())
    said = {(mistake.part, mistake.title) for mistake in reported}
    by_part: dict[str, list[PartMistake]] = defaultdict(list)
    for mistake in survey.inescapable:
        if mistake.concern is not Concern.MINOR and (mistake.part, mistake.title) not in said:
            by_part[mistake.part].append(mistake)
    for part, mistakes in by_part.items():
        titles = listed([f"'{mistake.title}'" for mistake in mistakes])
        cause = f"A wrong method would earn full marks for '{part}': {titles}."
        if varies(prepared):
            most = max(survey.inescapable[mistake] for mistake in mistakes)
            often = f"{most} of {survey.variants} variants"
            cause += f" One is within tolerance in {often}, and redrawing cannot rule that out."
        fix = (
            "Give the part a tighter tolerance, or use data that tell the methods apart:"
            " fewer values, more noise, or a wider range."
        )
        # Fixed data are often real, and among so many methods one may well come close.
        yield part_finding(prepared.parts[part], Code.CLOSE_MISTAKE, cause, fix, varies(prepared))
