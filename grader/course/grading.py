"""One student's marks: which version of their answers counts, and every adjustment to it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from grader.course.adjustments import column
from grader.course.issued import IssuedSet, OwnExercise
from grader.course.marks import PartMark, Status, StudentMarks
from grader.course.received import Submission, is_blank
from grader.course.records import StudentRecord, read_student_record
from grader.course.roster import Student
from grader.course.times import show_time
from grader.document.results import Outcome, PartResult
from grader.errors import ExerciseError
from grader.exercise.scoring.marks import mark_answers
from grader.exercise.solution.worked import worked_solution
from grader.handout.answers import AnswerFile, read_answers
from grader.render.documents import Feedback, MarkedExercise

_NOTHING = Submission("", "")
_LAST = datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class Marked:
    marks: StudentMarks
    own: Sequence[OwnExercise] = ()
    results: Sequence[Sequence[PartResult]] = ()  # by exercise, dropped parts included
    version: Submission | None = None  # the one that counts


@dataclass(frozen=True, slots=True)
class _Attempt:
    version: Submission
    penalty: float | None  # None if it was on time
    own: Sequence[OwnExercise]  # with the data that the student had when it came
    file: AnswerFile
    results: list[list[PartResult]]
    free: float  # the points that everyone is given

    @property
    def score(self) -> float:
        earned = sum(result.score for results in self.results for result in results)
        return round(earned - (earned - self.free) * (self.penalty or 0), 4)


def mark_student(issued: IssuedSet, student: Student, versions: Sequence[Submission]) -> Marked:
    record = read_student_record(issued.problem_set, student)
    if record is None:
        return Marked(StudentMarks(student.id, Status.NOT_ISSUED, None, issued.most))
    marker = _Marker(issued, student, record)
    live = sorted((v for v in versions if not v.withdrawn), key=lambda v: v.came_by or _LAST)
    attempts = []
    for contender in marker.contenders(live):
        attempts.append(marker.attempt(*contender))
    best = max(attempts, key=lambda attempt: attempt.score)
    parts = marker.part_marks(best)
    marks = StudentMarks(
        student=student.id,
        status=_status(best),
        score=best.score,
        max=issued.most,
        parts=parts,
        penalty=best.penalty or 0,
        submission=describe(best.version),
        notes=(*_version_notes(best, attempts, live, record), *_line_notes(best.file)),
        rehearsal=best.version.rehearsal,
    )
    return Marked(marker.decided(marks), best.own, best.results, best.version)


def describe(version: Submission) -> str:
    commit = f" at commit {version.commit[:12]}" if version.commit else ""
    time = f", received {show_time(version.received)}" if version.received else ""
    return f"{version.source}{commit}{time}"


def _status(attempt: _Attempt) -> Status:
    if attempt.version is _NOTHING:
        return Status.MISSING
    unread = attempt.file.problems and not any(attempt.file.lines)
    if attempt.version.problem or unread:
        return Status.UNREADABLE
    return Status.GRADED if attempt.penalty is None else Status.LATE


def _version_notes(
    best: _Attempt, attempts: Sequence[_Attempt], live: Sequence[Submission], record: StudentRecord
) -> Iterator[str]:
    if best.version is _NOTHING:
        yield "No answers were received."
    if best.version.problem:
        yield f"{best.version.source} could not be read. {best.version.problem}"
    elif live and live[-1].problem:
        yield f"The last version could not be read, so an earlier one counts. {live[-1].problem}"
    if best.penalty == 1:
        yield "The answers came too late to earn marks."
    elif best.penalty is not None:
        yield f"The answers were late, which costs {best.penalty * 100:g}% of the score."
    if best is not attempts[-1]:
        yield "A late version does not count, as it would not have raised the score."
    if record.at(best.version.came_by or _LAST).draws != record.draws:
        yield "These answers came before new data were drawn, and are marked against the old data."


def _line_notes(file: AnswerFile) -> Iterator[str]:
    return (f"Line {problem.line}: {problem.message}" for problem in file.problems)


class _Marker:
    def __init__(self, issued: IssuedSet, student: Student, record: StudentRecord) -> None:
        self.issued = issued
        self.adjustments = issued.problem_set.adjustments
        self.student = student
        self.record = record
        self.free = [c for c in self.adjustments.full_marks if self.adjustments.is_free(student, c)]

    def contenders(self, live: Sequence[Submission]) -> list[tuple[Submission, float | None]]:
        """The last version on time, then the last at each penalty. The best of these counts.

        So a late version cannot do harm, and many guesses are no better than one.
        """
        deadlines = self.issued.problem_set.deadlines
        if len(live) > 1:
            # Neither a file that cannot be read nor a blank one takes the place of answers.
            live = [version for version in live if not is_blank(version.text)] or live
        last = {
            deadlines.penalty(self.student, version.received, version.late): version
            for version in live
        }
        penalties = sorted(last, key=lambda penalty: -1 if penalty is None else penalty)
        return [(last[penalty], penalty) for penalty in penalties] or [(_NOTHING, None)]

    def attempt(self, version: Submission, penalty: float | None) -> _Attempt:
        own = self.issued.exercises_in(self.record.at(version.came_by or _LAST), self.student)
        file = read_answers(version.text, self.issued.file_layout)
        results = []
        for exercise in own:
            results.append(self._results(exercise, file))
        free = sum(self.issued.points[name] for name in self.free)
        return _Attempt(version, penalty, own, file, results, free)

    def _results(self, own: OwnExercise, file: AnswerFile) -> list[PartResult]:
        typed = {part: file.answers[own.name][part] for part in self.issued.layout[own.name]}
        marked = mark_answers(own.key, typed)
        results = {result.part: result for result in marked}
        if corrected := set(self.issued.corrected(own.name)) - own.unmarked:
            for result in self._as_first_asked(own, corrected, typed):
                current = results[result.part]
                score = result.score / result.points * current.points if result.points else 0
                if score > current.score:
                    results[result.part] = replace(result, score=score, points=current.points)
        for problem in file.problems:
            if problem.exercise == own.name and problem.part in results:
                results[problem.part] = replace(
                    results[problem.part], outcome=Outcome.INVALID, message=problem.message
                )
        return [
            self._adjusted(own.name, results.get(part) or self._unmarked(own, part, typed[part]))
            for part in self.issued.layout[own.name]
        ]

    def _as_first_asked(
        self, own: OwnExercise, parts: set[str], typed: dict[str, str]
    ) -> list[PartResult]:
        """A student may not have seen an erratum, so the question as it was asked counts too."""
        results: list[PartResult] = []
        for edition in self.issued.exercises[own.name].editions:
            asked = OwnExercise(own.name, edition, own.stored, frozenset(edition.parts) - parts)
            # The erratum may be there because that question had no answer.
            with suppress(ExerciseError):
                results += mark_answers(asked.key, typed)
        return results

    def _unmarked(self, own: OwnExercise, part: str, typed: str) -> PartResult:
        name = column(own.name, part)
        outcome = Outcome.BLANK if name in self.adjustments.dropped else Outcome.CORRECT
        return PartResult(part, typed, outcome, 0, self.issued.points[name], None, "")

    def _adjusted(self, exercise: str, result: PartResult) -> PartResult:
        name = column(exercise, result.part)
        if name in self.adjustments.dropped:
            return replace(result, score=0, points=0)
        if override := self.adjustments.override(self.student, name):
            return replace(result, score=override.score)
        if name in self.free:
            return replace(result, score=result.points)
        return result

    def part_marks(self, attempt: _Attempt) -> tuple[PartMark, ...]:
        marks = []
        for own, results in zip(attempt.own, attempt.results, strict=True):
            keys = own.key.answers()
            marks += [
                PartMark(
                    exercise=own.name,
                    part=result.part,
                    typed=result.typed,
                    read_as=result.mark.read_as if result.mark else None,
                    outcome=result.outcome,
                    score=round(result.score, 4),
                    points=result.points,
                    message=result.message,
                    mistake=result.mistake,
                    key=keys.get(result.part, ""),
                    note=self.adjustments.note(self.student, name),
                    free=name in self.free,
                )
                for result in results
                if (name := column(own.name, result.part)) in self.issued.columns
            ]
        return tuple(marks)

    def decided(self, marks: StudentMarks) -> StudentMarks:
        """The marks after the instructor's decision about the whole set, if there is one."""
        if (reason := self.adjustments.excused.get(self.student.key)) is not None:
            note = f"Excused from this set. {reason}".strip()
            return replace(marks, status=Status.EXCUSED, score=None, notes=(note,))
        if override := self.adjustments.override(self.student):
            note = f"The total was set by the instructor: {override.reason}"
            return replace(marks, score=override.score, notes=(*marks.notes, note))
        return marks


def feedback(issued: IssuedSet, student: Student, marked: Marked, solutions: bool) -> Feedback:
    marks = marked.marks
    notes = [f"Marked: {marks.submission}.", *marks.notes] if marks.submission else [*marks.notes]
    adjustments = issued.problem_set.adjustments
    exercises = []
    for own, results in zip(marked.own, marked.results, strict=True):
        sheet = own.sheet()
        shown = {part.id for part in sheet.parts}
        decided = {
            result.part: note
            for result in results
            if (note := adjustments.note(student, column(own.name, result.part)))
        }
        notes += [f"{column(own.name, p)}: {note}" for p, note in decided.items() if p not in shown]
        on_sheet = tuple(result for result in results if result.part in shown)
        solution = (worked_solution(own.key)) if solutions else None
        exercises.append(MarkedExercise(sheet, on_sheet, solution, decided))
    return Feedback(issued.cover(student), marks.score, marks.max, tuple(exercises), tuple(notes))
