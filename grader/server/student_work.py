"""One student's work on a set: the state of each part, and the reply to a new answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from http import HTTPStatus
from math import isinf

from grader.course.config.roster import Student
from grader.course.config.times import show_time
from grader.course.grading.attempts import AttemptLog
from grader.course.grading.candidates import Candidate, attempt_log
from grader.course.grading.scripts import MarkedAnswer, ScriptMarker
from grader.course.grading.selection import Selector
from grader.course.issue.issued import IssuedSet, OwnExercise
from grader.course.issue.stored import StudentRecord
from grader.course.submissions.record import Dossier
from grader.errors import ExerciseError
from grader.exercise.parts.base import PartKey
from grader.handout.answers import with_answer
from grader.handout.identity import sheet_line
from grader.platforms.served.answers import ServedAnswer, typed_digest
from grader.render.documents import Paper
from grader.server import Json
from grader.server.readings import reading_json, verdict_json
from grader.server.refusals import Refusal, log, not_found

_RECEIVED = {"outcome": "received", "heading": "Handed in", "message": "Your answer is handed in."}


@dataclass(frozen=True)
class StudentWork:
    issued: IssuedSet
    student: Student
    record: StudentRecord
    exercises: dict[str, OwnExercise]  # of their latest sheet
    dossier: Dossier

    @cached_property
    def marker(self) -> ScriptMarker:
        return ScriptMarker(self.issued, self.student, self.record, self.dossier.reviews)

    @cached_property
    def versions(self) -> list[Candidate]:
        """Those on their latest sheet that are in no doubt, whichever way they came."""
        sure = Selector(self.marker, self.dossier).undoubted
        return [candidate for candidate in sure if candidate.sheet is self.record.latest]

    @property
    def sheet_id(self) -> str:
        return self.record.latest.id

    def paper(self) -> Paper:
        return self.issued.paper(self.student, self.exercises.values(), self.sheet_id)

    def part(self, exercise: str, part: str) -> PartKey:
        if exercise not in self.exercises or part not in self.exercises[exercise].parts:
            raise not_found("part")
        if part not in self.exercises[exercise].key.ids:
            raise Refusal(
                HTTPStatus.GONE,
                "This part is no longer marked, so needs no answer.",
                {"not_marked": True},
            )
        return self.exercises[exercise].key.part(part)

    def standing(self, exercise: str, part: str) -> str:
        """The last answer that they have handed in."""
        return self.versions[-1].standing.answers[exercise][part] if self.versions else ""

    def attempts(self, exercise: str) -> AttemptLog | None:
        rules = self.issued.problem_set.attempts
        return attempt_log(self.exercises[exercise], rules, self.versions) if rules else None

    def part_states(self) -> dict[str, Json]:
        """By exercise/part."""
        states = {}
        for name, own in self.exercises.items():
            attempts = self.attempts(name)
            for part in own.key.ids:
                given = [each.answers.answers[name][part] for each in self.versions]
                last = self.standing(name, part)
                older = set(map(typed_digest, filter(None, given))) - {typed_digest(last)}
                state: Json = {"handed_in": last, "superseded": sorted(older)}
                if attempts and not own.key.part(part).kind.needs_person:
                    told = self.marker.mark_told(attempts, part)
                    state |= self._progress(attempts, part, told)
                    state |= {"verdict": self._verdict(name, told[-1])} if told else {}
                states[f"{name}/{part}"] = state
        return states

    def submit(
        self, exercise: str, part: str, typed: str, time: datetime, earlier: Sequence[ServedAnswer]
    ) -> tuple[Json, ServedAnswer | None]:
        """The reply, and what must be stored before it is sent."""
        key, problem_set = self.part(exercise, part), self.issued.problem_set
        if (closes := problem_set.deadlines.closes_for(self.student)) and time > closes:
            raise Refusal(HTTPStatus.FORBIDDEN, f"This set closed at {show_time(closes)}.")
        issued, heading = self.issued, sheet_line(self.sheet_id) if self.sheet_id else ""
        text = with_answer(heading, issued.file_layout, exercise, part, typed, issued.multiline)
        typed = issued.read_answers(text).answers[exercise][part]
        # Another machine's clock may be ahead, and the order of answers must not change.
        time = max([time, *(each.time + timedelta(microseconds=1) for each in earlier[-1:])])
        where = problem_set.stored_name, self.student.key, exercise, len(earlier), part
        answer = ServedAnswer(*where, text, time, told=False)
        is_new = bool(typed) and typed != self.standing(exercise, part)
        reading = reading_json(typed, key.shape)
        reply = _RECEIVED | {"typed": typed, "read_as": reading["read_as"]}
        if not reading["readable"]:
            reply |= {
                "outcome": "invalid",
                "heading": "Cannot be read",
                "message": reading["message"],
            }
        attempts = self.attempts(exercise)
        if attempts is None:
            return reply, answer if is_new else None
        try:
            told = self.marker.mark_told(attempts, part)
            if not attempts.left(part):
                last = {"verdict": self._verdict(exercise, told[-1])}
                details = self._progress(attempts, part, told) | last
                raise Refusal(
                    HTTPStatus.CONFLICT, "You have no attempts left at this part.", details
                )
            if reading["readable"] and not key.kind.needs_person:
                attempts.tell({part: typed}, problem_set.deadlines.penalty(self.student, time))
            if attempt := attempts.repeated(part, typed):
                is_new = len(attempts.told(part)) > len(told)
                told += [self.marker.mark_attempt(attempts, attempt)] * is_new
                reply |= self._verdict(exercise, told[attempt.earlier])
                answer = replace(answer, told=True)
            reply = {"score": 0} | reply | self._progress(attempts, part, told)
        except ExerciseError as error:
            log.error("%s", error)
            later = "Your answer is handed in, but cannot be marked now. It has cost no attempt."
            return reply | _RECEIVED | {"message": later}, replace(answer, told=False)
        return reply, answer if is_new else None

    def _verdict(self, exercise: str, answer: MarkedAnswer) -> Json:
        answer = self.marker.adjusted(exercise, answer)
        verdict = verdict_json(answer.result, self.marker.note(exercise, answer))
        return verdict | {"score": round(answer.result.score, 4)}

    def _progress(self, attempts: AttemptLog, part: str, told: Sequence[MarkedAnswer]) -> Json:
        """`attempts_left` is None if they are unlimited."""
        left, name = attempts.left(part), attempts.own.name
        scores = (self.marker.adjusted(name, answer).result.score for answer in told)
        return {
            "best": round(max(scores, default=0), 4),
            "max": round(attempts.own.key.part(part).points, 4),
            "attempts_left": None if isinf(left) else int(left),
        }
