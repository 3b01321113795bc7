"""What every request to a course's server goes through: who asks, for which set, and their turn."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

from grader.course.config.roster import Student
from grader.course.config.settings import Course, ProblemSet
from grader.course.config.times import now, show_time
from grader.course.issue.stored import is_issued
from grader.platforms.served.access import STAFF
from grader.platforms.served.accounts import Accounts
from grader.platforms.served.database import Database
from grader.server.desk import Desk, Seat
from grader.server.limits import ANSWERS_AN_EXERCISE, Share
from grader.server.markers import Markers
from grader.server.readings import Json
from grader.server.refusals import Refusal
from grader.server.sessions import SESSION, session_holder
from grader.server.watching import ServedCourse, ServedSet, Watched, watch_course
from grader.server.web import Body

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Visitor:
    holder: str  # Student.key, or STAFF
    token: str
    served: ServedCourse

    @property
    def course(self) -> Course:
        return self.served.course

    @property
    def is_staff(self) -> bool:
        return self.holder == STAFF

    @property
    def student(self) -> Student:
        if self.is_staff:
            raise Refusal(HTTPStatus.FORBIDDEN, "This is for students, and yours is a staff link.")
        return self.course.roster.require(self.holder)


class Service:
    def __init__(self, folder: Path, database: Database, markers: Markers) -> None:
        self.served = watch_course(folder)
        self.database = database
        self.accounts = Accounts(database)
        self.markers = markers
        self.shares: dict[str, Share] = defaultdict(Share)
        self._fitness: WeakKeyDictionary[ServedSet, Watched[bool]] = WeakKeyDictionary()

    def visitor(self, token: str) -> Visitor:
        served = self.served.get()
        if holder := served.holders.get(token.lower()):
            return Visitor(holder, token, served)
        if session := SESSION.fullmatch(token):
            return Visitor(session_holder(session, served, self.accounts), token, served)
        message = (
            "This link is not known here, or has been replaced. Ask your instructor for yours."
        )
        raise Refusal(HTTPStatus.UNAUTHORIZED, message)

    def open_set(self, visitor: Visitor, name: str) -> ProblemSet:
        """The set, if this student may see it now."""
        served, student = visitor.served.set_named(name), visitor.student
        problem_set = served.problem_set
        if opens := problem_set.deadlines.yet_to_open(student, now()):
            raise Refusal(HTTPStatus.FORBIDDEN, f"This set opens at {show_time(opens)}.")
        if not is_issued(problem_set, student):
            raise Refusal(HTTPStatus.NOT_FOUND, "You have no sheet for this set yet.")
        self.check_fitness(served)
        return problem_set

    def check_fitness(self, served: ServedSet) -> None:
        """No sheet goes out that gives an answer away. Lint runs again only after an edit."""
        name, sources = served.problem_set.name, served.sources
        if served not in self._fitness:
            self._fitness[served] = Watched(
                lambda: self.markers.run(name, Desk.check_fitness, name)[0],
                lambda: sources,
                keeps_last=False,
            )
        self._fitness[served].get()

    def run(
        self,
        visitor: Visitor,
        set_name: str,
        job: Callable[Concatenate[Desk, Arguments], Result],
        *args: Arguments.args,
        **_: Arguments.kwargs,
    ) -> Result:
        """Do the job at a marking desk, and charge its time to the visitor."""
        result, seconds = self.markers.run(set_name, job, *args)
        self.shares[visitor.holder].marking.spend(0 if visitor.is_staff else seconds)
        return result

    def seat(self, problem_set: ProblemSet, student: Student) -> Seat:
        """With all of the student's work on the set."""
        key = problem_set.stored_name, student.key
        return Seat(
            problem_set.name, student.key, self.database.answers(*key), self.database.reviews(*key)
        )

    def submit(
        self, visitor: Visitor, set_name: str, exercise: str, part: str, body: Body, time: datetime
    ) -> Json:
        """The reply goes out only once the answer is stored, after all that it was marked with."""
        problem_set = self.open_set(visitor, set_name)
        while True:
            earlier = self.database.answers(problem_set.stored_name, visitor.holder, exercise)
            if len(earlier) >= ANSWERS_AN_EXERCISE:
                message = (
                    f"You have given {ANSWERS_AN_EXERCISE:,} answers here, which is the limit."
                )
                raise Refusal(HTTPStatus.FORBIDDEN, message)
            seat = Seat(set_name, visitor.holder, earlier, sheet=body.sheet)
            reply, answer = self.run(
                visitor, set_name, Desk.submit, seat, exercise, part, body.answer, time
            )
            if answer is None or self.database.add_answer(answer):
                return reply
