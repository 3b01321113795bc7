"""Linting a set's exercises before their sheets go out."""

from collections.abc import Iterator, Mapping

from grader.course.config.adjustments import column
from grader.course.config.settings import COURSE_FILE, ProblemSet
from grader.errors import GraderError, SeveralErrors, command
from grader.exercise.lint.findings import Finding
from grader.exercise.prepared import Prepared
from grader.exercise.spec.library import library_names
from grader.exercise.variant.defects import Code
from grader.files import read_text

_VARIANTS = 20
_UNFIT = (Code.LEAK, Code.HIDDEN_DATA)
_UNFAIR = (*_UNFIT, Code.CLOSE_MISTAKE, Code.MISSPELT_LABEL)


def unfair_findings(problem_set: ProblemSet, prepared: Prepared) -> Iterator[Finding]:
    name = prepared.exercise.name
    original = library_names().get(name)
    if original and read_text(original) == prepared.exercise.source:
        return
    from grader.exercise.lint.checks import lint_exercise

    try:
        findings = lint_exercise(prepared, _VARIANTS, thorough=False).findings
    except GraderError:
        # That came up in variants which nobody was given.
        return
    adjustments = problem_set.adjustments
    exempt = {*adjustments.dropped, *adjustments.full_marks, *adjustments.lint_waived}
    for found in findings:
        if found.fault and found.code in _UNFAIR and column(name, found.part or "") not in exempt:
            yield found


def refuse_unfit(problem_set: ProblemSet, exercises: Mapping[str, Prepared]) -> None:
    """No sheet goes out that gives an answer away, or lacks what an answer needs."""
    for name, prepared in exercises.items():
        if unfit := [f for f in unfair_findings(problem_set, prepared) if f.code in _UNFIT]:
            part = column(name, unfit[0].part or "")
            fix = (
                f"Mend it and run {command('issue', problem_set.name, '--replace', name)}. If lint "
                f"is mistaken, add `lint_waived: [{part}]` to the set in {COURSE_FILE}."
            )
            refusal = GraderError("No sheet was sent or written.", fix)
            raise SeveralErrors([*(found.error for found in unfit), refusal])
