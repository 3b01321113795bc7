"""A student's script: their answers marked on one of their sheets, after every decision."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from math import isinf

from grader.course.config.adjustments import column
from grader.course.config.roster import Student
from grader.course.grading.attempts import Attempt, AttemptLog
from grader.course.issue.editions import ReplacedExerciseError
from grader.course.issue.issued import IssuedSet, OwnExercise
from grader.course.issue.stored import IssuedSheet, StudentRecord
from grader.course.marks import PartMark
from grader.course.submissions.entries import Review, review_ref
from grader.document.results import Outcome, PartResult
from grader.errors import ExerciseError
from grader.exercise.scoring.marks import mark_answers
from grader.handout.answers import AnswerFile, Problem

_REPLACED = "Your sheet had an earlier form of this exercise. You have the share that you earned."


@dataclass(frozen=True, slots=True)
class MarkedAnswer:
    result: PartResult
    note: str = ""  # what the student is told of a decision or a penalty
    review: Review | None = None
    late: bool = False


@dataclass(frozen=True, slots=True)
class ScriptExercise:
    own: OwnExercise
    shown: Sequence[MarkedAnswer]  # by part of the student's sheet, dropped ones included
    counted: Sequence[MarkedAnswer]  # by part of the set: the same, unless it has been replaced
    in_play: Sequence[MarkedAnswer]  # each answer whose mark could move the total


@dataclass(frozen=True, slots=True)
class Script:
    exercises: Sequence[ScriptExercise]
    free: float  # the points that everyone is given

    def score(self, penalty: float | None = None) -> float:
        earned = sum(answer.result.score for each in self.exercises for answer in each.counted)
        return round(earned - (earned - self.free) * (penalty or 0), 4)

    @property
    def has_late_attempt(self) -> bool:
        return any(answer.late for each in self.exercises for answer in each.counted)


class ScriptMarker:
    def __init__(
        self,
        issued: IssuedSet,
        student: Student,
        record: StudentRecord,
        reviews: Mapping[str, Review],
    ) -> None:
        self.issued = issued
        self.adjustments = issued.problem_set.adjustments
        self.student = student
        self.record = record
        self.reviews = reviews
        self.free = {c for c in self.adjustments.full_marks if self.adjustments.is_free(student, c)}

    def mark(self, file: AnswerFile, sheet: IssuedSheet) -> Script:
        exercises = []
        for own in self.issued.exercises_in(self.record, sheet):
            answers = self._answers(own, file.answers[own.name], file.problems)
            exercises.append(self._exercise(own, answers, list(answers.values())))
        return self._script(exercises)

    def mark_attempts(self, logs: Sequence[AttemptLog], problems: Sequence[Problem]) -> Script:
        exercises = []
        for log in logs:
            answers, in_play = self._answers(log.own, {}, problems), []
            for part in log.own.key.ids:
                tried = [self.mark_attempt(log, attempt) for attempt in log.attempts(part)]
                tried = tried or [answers[part]]
                # Of equal marks the latest is shown, unless a late one gained nothing.
                answers[part] = max(reversed(tried), key=lambda a: (a.result.score, not a.late))
                in_play += tried
            exercises.append(self._exercise(log.own, answers, in_play))
        return self._script(exercises)

    def mark_attempt(self, log: AttemptLog, attempt: Attempt) -> MarkedAnswer:
        """One attempt, after the penalties for earlier ones and for lateness."""
        answer = self._answers(log.own, attempt.answers, last=attempt.part)[attempt.part]
        result, lost = answer.result, min(1, attempt.earlier * log.rules.penalty)
        score = max(0, result.score - lost * result.points) * (1 - (attempt.late or 0))
        allowed = log.allowed(attempt.part)
        of = "" if isinf(allowed) else f" of {allowed:g}"
        cost = f", which costs {lost * 100:g}% of the marks" if lost and result.score else ""
        notes = [
            f"This is attempt {attempt.earlier + 1}{of}{cost}." if attempt.earlier else "",
            f"It was late, which costs {attempt.late * 100:g}%." if attempt.late else "",
            answer.note,
        ]
        note, late = " ".join(filter(None, notes)), attempt.late is not None
        return MarkedAnswer(replace(result, score=score), note, answer.review, late)

    def mark_told(self, log: AttemptLog, part: str) -> list[MarkedAnswer]:
        """The attempts at a part whose verdicts the student has had, oldest first."""
        return [self.mark_attempt(log, attempt) for attempt in log.told(part)]

    def _script(self, exercises: Sequence[ScriptExercise]) -> Script:
        own = {column(each.own.name, a.result.part) for each in exercises for a in each.counted}
        return Script(exercises, sum(self.issued.points[name] for name in own & self.free))

    def _exercise(
        self, own: OwnExercise, answers: Mapping[str, MarkedAnswer], in_play: Sequence[MarkedAnswer]
    ) -> ScriptExercise:
        parts = self.issued.layout[own.name]
        points = {part: self.issued.points[column(own.name, part)] for part in parts}
        in_play = [answer for answer in in_play if self.adjusted(own.name, answer) is answer]
        worth = {part: answer.result.points for part, answer in answers.items()}
        if worth == points or not own.replaced:
            adjusted = [self.adjusted(own.name, answer) for answer in answers.values()]
            return ScriptExercise(own, adjusted, adjusted, in_play)
        # The parts differ from the set's, so only the exercise's share can be carried over.
        scale = sum(points.values()) / (sum(worth.values()) or 1)
        shown = [
            replace(a, result=replace(r, score=r.score * scale, points=r.points * scale))
            for a, r in ((answer, answer.result) for answer in answers.values())
        ]
        share = sum(answer.result.score for answer in shown) / (sum(points.values()) or 1)
        outcome = Outcome.CORRECT if share == 1 else Outcome.INCORRECT
        spread = (
            MarkedAnswer(PartResult(part, "", outcome, share * n, n, None, _REPLACED))
            for part, n in points.items()
        )
        return ScriptExercise(own, shown, [self.adjusted(own.name, a) for a in spread], in_play)

    def _answers(
        self,
        own: OwnExercise,
        typed: Mapping[str, str],
        problems: Sequence[Problem] = (),
        last: str | None = None,
    ) -> dict[str, MarkedAnswer]:
        """By the key, and then by whoever reviewed them. Parts after `last` are not marked."""
        typed = {part: typed.get(part, "") for part in own.parts}
        spoilt = {p.part: p.message for p in problems if p.exercise == own.name and p.part in typed}
        reviews = dict(self._reviews(own, typed, spoilt)) if self.reviews else {}
        meant = typed | {part: review.meant for part, review in reviews.items() if review.meant}
        with _as_replaced(own):
            results = self._results(own, meant, last)
        answers = {}
        for part in own.parts:
            result = results.get(part) or self._unmarked(own, part, typed[part])
            if part in spoilt and part in results and not meant[part]:
                result = replace(result, outcome=Outcome.INVALID, message=spoilt[part])
            review = reviews.get(part)
            answers[part] = (
                _reviewed(result, typed[part], review) if review else MarkedAnswer(result)
            )
        return answers

    def _reviews(
        self, own: OwnExercise, typed: Mapping[str, str], spoilt: Mapping[str, str]
    ) -> Iterator[tuple[str, Review]]:
        for part, text in typed.items():
            ref = review_ref(self.student.key, column(own.name, part), text or spoilt.get(part, ""))
            if ref in self.reviews:
                yield part, self.reviews[ref]

    def _results(
        self, own: OwnExercise, typed: dict[str, str], last: str | None
    ) -> dict[str, PartResult]:
        results = {result.part: result for result in mark_answers(own.key, typed, last)}
        corrected = set() if own.replaced else set(self.issued.corrected(own.name)) & set(results)
        for result in self._as_first_asked(own, corrected, typed) if corrected else ():
            current = results[result.part]
            score = result.score / result.points * current.points if result.points else 0
            if score > current.score:
                results[result.part] = replace(result, score=score, points=current.points)
        return results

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
        return PartResult(part, typed, outcome, 0, self.issued.points.get(name, 0), None, "")

    def adjusted(self, exercise: str, answer: MarkedAnswer) -> MarkedAnswer:
        """The answer itself, unless course.yaml sets the part's mark."""
        result, name = answer.result, column(exercise, answer.result.part)
        if name in self.adjustments.dropped:
            return MarkedAnswer(replace(result, score=0, points=0))
        if override := self.adjustments.override(self.student, name):
            if result.outcome is Outcome.AWAITING:
                result = replace(result, outcome=Outcome.REVIEWED, message="")
            return MarkedAnswer(replace(result, score=override.score))
        if name in self.free:
            return MarkedAnswer(replace(result, score=result.points))
        return answer

    def note(self, exercise: str, answer: MarkedAnswer) -> str:
        decided = self.adjustments.note(self.student, column(exercise, answer.result.part))
        return f"{decided} {answer.note}".strip()

    def part_marks(self, script: Script) -> tuple[PartMark, ...]:
        marks = []
        for exercise in script.exercises:
            own, keys = exercise.own, exercise.own.key.answers()
            for answer in exercise.counted:
                result = answer.result
                if (name := column(own.name, result.part)) not in self.issued.columns:
                    continue
                mark = PartMark(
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
                    note=self.note(own.name, answer),
                    free=name in self.free,
                )
                marks.append(mark)
        return tuple(marks)


@contextmanager
def _as_replaced(own: OwnExercise) -> Iterator[None]:
    try:
        yield
    except ExerciseError as error:
        raise ReplacedExerciseError(str(error)) if own.replaced else error from None


def _reviewed(result: PartResult, typed: str, review: Review) -> MarkedAnswer:
    result = replace(result, typed=typed)
    if review.share is not None:
        score = review.share * result.points
        result = replace(result, outcome=Outcome.REVIEWED, score=score, message="", mistake=None)
    taken = f"A marker took this to mean: {review.meant}" if review.meant else ""
    comment = f"Marker's comment: {review.comment}" if review.comment else ""
    return MarkedAnswer(result, "\n".join(filter(None, (taken, comment))), review)
