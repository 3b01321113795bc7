"""The versions of a student's answers that might count, merged and marked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from grader.course.config.attempt_rules import AttemptRules
from grader.course.grading.attempts import AttemptLog
from grader.course.grading.scripts import Script, ScriptMarker
from grader.course.issue.issued import OwnExercise
from grader.course.issue.stored import IssuedSheet
from grader.course.submissions.record import Version
from grader.handout.answers import AnswerFile

_Typed = dict[tuple[str, str], str]  # by exercise and part


@dataclass(eq=False)
class Candidate:
    marker: ScriptMarker
    version: Version | None  # None for a student who handed in nothing
    sheet: IssuedSheet
    penalty: float | None = None  # None if it is not known to be late
    merged: _Typed | None = None  # with the single answers that stand beside it, if any do

    @cached_property
    def answers(self) -> AnswerFile:
        text = self.version.file.content.text if self.version else ""
        return self.marker.issued.read_answers(text)

    @property
    def has_answers(self) -> bool:
        typed = (any(parts.values()) for parts in self.answers.answers.values())
        return any(typed) or any(problem.part for problem in self.answers.problems)

    @property
    def is_partial(self) -> bool:
        return bool(self.version and self.version.file.partial)

    @property
    def standing(self) -> AnswerFile:
        if (merged := self.merged) is None:
            return self.answers
        layout = self.answers.answers.items()
        answers = {e: {part: merged.get((e, part), "") for part in parts} for e, parts in layout}
        return replace(self.answers, answers=answers)

    @cached_property
    def script(self) -> Script:
        return self.marker.mark(self.standing, self.sheet)

    @property
    def score(self) -> float:
        return self.script.score(self.penalty)


def merge_versions(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Lay each version over those before it on its sheet.

    A single answer changes one part. A file changes every part, but for single answers that it
    leaves blank or as the last file had them. Gives the files with no time of their own that
    displace a single answer, which may really have come after them.
    """
    contested: dict[tuple[str, str], Candidate] = {}
    for sheet in {candidate.sheet.id for candidate in candidates}:
        standing: _Typed = {}
        singles: _Typed = {}
        last_file: _Typed = {}
        for candidate in (each for each in candidates if each.sheet.id == sheet):
            typed = candidate.answers.answers
            own = {(e, p): t for e, parts in typed.items() for p, t in parts.items() if t}
            if candidate.is_partial:
                singles, standing = singles | own, standing | own
                contested = {part: file for part, file in contested.items() if part not in own}
            else:
                changed = {
                    part for part in singles if own.get(part, "") not in ("", last_file.get(part))
                }
                if candidate.version and not candidate.version.file.received:
                    contested |= {part: candidate for part in changed if own[part] != singles[part]}
                singles = {part: text for part, text in singles.items() if part not in changed}
                standing, last_file = own | singles, own
            candidate.merged = standing if singles else None
    return list(dict.fromkeys(contested.values()))


def last_at_each_penalty(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The last on time, then the last at each penalty.

    So a late version cannot do harm, and many guesses are no better than one.
    """
    last = {candidate.penalty: candidate for candidate in candidates}
    return [last[p] for p in sorted(last, key=lambda p: -1 if p is None else p)]


def by_attempts(candidates: Sequence[Candidate], rules: AttemptRules) -> list[Candidate]:
    """For each sheet that was answered, its last version, marked on each part's best attempt."""
    best = []
    for last in {candidate.sheet.id: candidate for candidate in candidates}.values():
        on_sheet = [candidate for candidate in candidates if candidate.sheet is last.sheet]
        own = last.marker.issued.exercises_in(last.marker.record, last.sheet)
        merged = replace(last, penalty=None)
        logs = [attempt_log(exercise, rules, on_sheet) for exercise in own]
        merged.script = last.marker.mark_attempts(logs, last.answers.problems)
        best.append(merged)
    return best


def attempt_log(
    own: OwnExercise, rules: AttemptRules, candidates: Sequence[Candidate]
) -> AttemptLog:
    log, closing = AttemptLog(own, rules), last_at_each_penalty(candidates)
    for candidate in candidates:
        if candidate.version and candidate.version.told:
            log.tell(candidate.answers.answers[own.name], candidate.penalty)
        if candidate in closing:
            log.close(candidate.standing.answers[own.name], candidate.penalty)
    return log
