"""The versions of a student's answers that might count, and what they come to together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from grader.course.config.attempt_rules import AttemptRules
from grader.course.grading.attempts import AttemptLog
from grader.course.grading.scripts import Script, ScriptMarker
from grader.course.issue.issued import OwnExercise
from grader.course.issue.stored import IssuedSheet
from grader.course.submissions.record import Version
from grader.handout.answers import AnswerFile, Answers, read_answers


@dataclass(eq=False)
class Candidate:
    marker: ScriptMarker
    version: Version | None  # None for a student who handed in nothing
    sheet: IssuedSheet
    penalty: float | None = None  # None if it is not known to be late
    beneath: Answers | None = None  # earlier answers, which stand where this gives none

    @cached_property
    def answers(self) -> AnswerFile:
        text = self.version.file.content.text if self.version else ""
        return read_answers(text, self.marker.issued.file_layout, self.marker.issued.multiline)

    @property
    def has_answers(self) -> bool:
        typed = (any(parts.values()) for parts in self.answers.answers.values())
        return any(typed) or any(problem.part for problem in self.answers.problems)

    @property
    def is_partial(self) -> bool:
        return bool(self.version and self.version.file.partial)

    @property
    def standing(self) -> AnswerFile:
        return replace(self.answers, answers=_laid_over(self.answers.answers, self.beneath))

    @cached_property
    def script(self) -> Script:
        return self.marker.mark(self.standing, self.sheet)

    @property
    def score(self) -> float:
        return self.script.score(self.penalty)


def _laid_over(answers: Answers, beneath: Answers | None) -> Answers:
    if not beneath:
        return answers
    return {
        name: {part: typed or beneath[name][part] for part, typed in parts.items()}
        for name, parts in answers.items()
    }


def stack(candidates: Sequence[Candidate]) -> None:
    """A single answer adds to all that came before. A file's blanks keep the single answers."""
    singles: dict[str, Answers] = {}
    latest: dict[str, Answers] = {}
    for candidate in candidates:
        sheet = candidate.sheet.id
        candidate.beneath = (latest if candidate.is_partial else singles).get(sheet)
        latest[sheet] = candidate.standing.answers
        if candidate.is_partial:
            singles[sheet] = _laid_over(candidate.answers.answers, singles.get(sheet))


def contenders(candidates: Sequence[Candidate]) -> list[Candidate]:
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
    log, closing = AttemptLog(own, rules), contenders(candidates)
    for candidate in candidates:
        if candidate.version and candidate.version.told:
            log.tell(candidate.answers.answers[own.name], candidate.penalty)
        if candidate in closing:
            log.close(candidate.standing.answers[own.name], candidate.penalty)
    return log
