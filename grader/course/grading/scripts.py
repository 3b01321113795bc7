"""A student's script: one version of their answers, marked on one of their sheets."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from grader.course.config.adjustments import column
from grader.course.config.roster import Student
from grader.course.issue.editions import ReplacedExerciseError
from grader.course.issue.issued import IssuedSet, OwnExercise
from grader.course.issue.stored import IssuedSheet, StudentRecord
from grader.course.marks import PartMark
from grader.document.results import Outcome, PartResult
from grader.errors import ExerciseError
from grader.exercise.scoring.marks import mark_answers
from grader.handout.answers import AnswerFile

_REPLACED = "Your sheet had an earlier form of this exercise. You have the share that you earned."


@dataclass(frozen=True, slots=True)
class ScriptExercise:
    own: OwnExercise
    shown: Sequence[PartResult]  # by part of the student's sheet, dropped ones included
    counted: Sequence[PartResult]  # by part of the set: the same, unless it has been replaced


@dataclass(frozen=True, slots=True)
class Script:
    exercises: Sequence[ScriptExercise]
    free: float  # the points that everyone is given

    def score(self, penalty: float | None = None) -> float:
        earned = sum(result.score for each in self.exercises for result in each.counted)
        return round(earned - (earned - self.free) * (penalty or 0), 4)


class ScriptMarker:
    def __init__(self, issued: IssuedSet, student: Student, record: StudentRecord) -> None:
        self.issued = issued
        self.adjustments = issued.problem_set.adjustments
        self.student = student
        self.record = record
        self.free = [c for c in self.adjustments.full_marks if self.adjustments.is_free(student, c)]

    def mark(self, file: AnswerFile, sheet: IssuedSheet) -> Script:
        exercises = [
            self._marked(own, file) for own in self.issued.exercises_in(self.record, sheet)
        ]
        return Script(exercises, sum(self.issued.points[name] for name in self.free))

    def _marked(self, own: OwnExercise, file: AnswerFile) -> ScriptExercise:
        try:
            results = self._results(own, file)
        except ExerciseError as error:
            raise ReplacedExerciseError(str(error)) if own.replaced else error from None
        parts = self.issued.layout[own.name]
        points = {part: self.issued.points[column(own.name, part)] for part in parts}
        if {result.part: result.points for result in results} == points or not own.replaced:
            adjusted = [self._adjusted(own.name, result) for result in results]
            return ScriptExercise(own, adjusted, adjusted)
        # The parts differ from the set's, so only the exercise's share can be carried over.
        scale = sum(points.values()) / (sum(result.points for result in results) or 1)
        shown = [replace(r, score=r.score * scale, points=r.points * scale) for r in results]
        share = sum(result.score for result in shown) / (sum(points.values()) or 1)
        outcome = Outcome.CORRECT if share == 1 else Outcome.INCORRECT
        spread = (
            PartResult(p, "", outcome, share * n, n, None, _REPLACED) for p, n in points.items()
        )
        return ScriptExercise(own, shown, [self._adjusted(own.name, each) for each in spread])

    def _results(self, own: OwnExercise, file: AnswerFile) -> list[PartResult]:
        typed = {part: file.answers[own.name][part] for part in own.parts}
        results = {result.part: result for result in mark_answers(own.key, typed)}
        corrected = set() if own.replaced else set(self.issued.corrected(own.name)) - own.unmarked
        for result in self._as_first_asked(own, corrected, typed) if corrected else ():
            current = results[result.part]
            score = result.score / result.points * current.points if result.points else 0
            if score > current.score:
                results[result.part] = replace(result, score=score, points=current.points)
        for problem in file.problems:
            if problem.exercise == own.name and problem.part in results:
                results[problem.part] = replace(
                    results[problem.part], outcome=Outcome.INVALID, message=problem.message
                )
        return [results.get(part) or self._unmarked(own, part, typed[part]) for part in own.parts]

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

    def part_marks(self, script: Script) -> tuple[PartMark, ...]:
        marks = []
        for exercise in script.exercises:
            own, results = exercise.own, exercise.counted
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
