"""What a student is told of a version before the set is returned: readings, and any verdicts."""

from collections.abc import Iterator
from math import isinf
from textwrap import indent

from grader.course.config.roster import Student
from grader.course.config.times import show_time
from grader.course.grading.attempts import AttemptLog
from grader.course.grading.candidates import Candidate, attempt_log
from grader.course.grading.scripts import ScriptMarker
from grader.course.grading.selection import Selector
from grader.course.grading.student import describe
from grader.course.issue.issued import IssuedSet, OwnExercise
from grader.course.issue.stored import StudentRecord
from grader.course.marks import show_marks
from grader.course.submissions.record import Dossier
from grader.handout.check import Readability, check_answer
from grader.render.documents import outcome_in_words

_DOUBT = "This version has no verdicts yet: your instructor must first settle a doubt about it."


class Responder:
    def __init__(
        self, issued: IssuedSet, student: Student, record: StudentRecord, dossier: Dossier
    ) -> None:
        self.rules = issued.problem_set.attempts
        self.marker = ScriptMarker(issued, student, record, dossier.reviews)
        self.selector = Selector(self.marker, dossier)

    def earns_verdicts(self, file: str) -> bool:
        version = self.selector.candidate_of(file)
        return bool(self.rules) and version in self.selector.sure and version.penalty != 1

    def text(self, file: str) -> str:
        return "\n".join(self._lines(self.selector.candidate_of(file))) + "\n"

    def _lines(self, candidate: Candidate) -> Iterator[str]:
        issued, version = self.marker.issued, candidate.version
        assert version
        yield f"{issued.problem_set.name}: {describe(version.file)}"
        if due := issued.problem_set.deadlines.due_for(self.marker.student):
            yield f"Due {show_time(due)}." + (" This version is late." if candidate.penalty else "")
        if not self.rules:
            yield "This is how your answers are read. They have not been marked."
        elif candidate.has_answers and candidate not in self.selector.sure:
            yield _DOUBT
        if version.for_other_set:
            yield "This file is for another set."
            return
        yield from filter(None, [version.file.content.problem])
        yield from (f"Line {each.line}: {each.message}" for each in candidate.answers.problems)
        on_sheet = [each for each in self.selector.sure if each.sheet is candidate.sheet]
        for own in issued.exercises_in(self.marker.record, candidate.sheet):
            attempts = attempt_log(own, self.rules, on_sheet) if self.rules else None
            yield f"\n[{own.name}]"
            for part in own.key.ids:
                typed = candidate.answers.answers[own.name][part]
                lines = [*_reading(own, part, typed)]
                if attempts and not own.key.part(part).kind.needs_person:
                    lines += self._verdicts(attempts, part, typed)
                yield f"{part}:\n" + indent("\n".join(lines), "    ")

    def _verdicts(self, attempts: AttemptLog, part: str, typed: str) -> Iterator[str]:
        for number, answer in enumerate(self.marker.mark_told(attempts, part), 1):
            result = self.marker.adjusted(attempts.own.name, answer).result
            heading = outcome_in_words(result)
            said = result.message.removeprefix(f"{heading}.")
            verdict = f"{heading}, {show_marks(result.score)} out of {show_marks(result.points)}."
            yield f"Attempt {number}, {result.typed}: {verdict} {said.strip()}".strip()
        if not isinf(left := attempts.left(part)):
            is_ignored = typed and not left and not attempts.repeated(part, typed)
            yield f"Attempts left: {left:g}." + (" This answer is ignored." if is_ignored else "")


def _reading(own: OwnExercise, part: str, typed: str) -> Iterator[str]:
    check = check_answer(typed, own.key.part(part).shape)
    if check.status is Readability.BLANK:
        yield "No answer."
    elif check.status is Readability.UNREADABLE:
        yield f"CANNOT BE READ. {check.message}"
    else:
        yield f"Read as {check.read_as}  {check.message}".rstrip()
