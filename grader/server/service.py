"""What the routes share: identifying the user, opening a set, running jobs, storing answers."""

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
from grader.server import Json
from grader.server.limits import ANSWERS_AN_EXERCISE, Quota
from grader.server.pool import WorkerPool
from grader.server.refusals import Refusal
from grader.server.reloading import Reloader, ServedCourse, ServedSet, course_reloader
from grader.server.sessions import SESSION, session_holder
from grader.server.web import Body
from grader.server.worker import StudentSet, Worker

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class User:
    holder: str  # of the token: Student.key, or STAFF
    token: str
    served: ServedCourse

    @property
    def course(self) -> Course:
        return self.served.course

    def problem_set(self, name: str) -> ProblemSet:
        return self.served.set_named(name).problem_set

    @property
    def is_staff(self) -> bool:
        return self.holder == STAFF

    @property
    def student(self) -> Student:
        if self.is_staff:
            message = "This is for students, and yours is a staff link."
            raise Refusal(HTTPStatus.FORBIDDEN, message, title="For students only")
        return self.course.roster.require(self.holder)


class Service:
    def __init__(self, folder: Path, database: Database, pool: WorkerPool) -> None:
        self.served = course_reloader(folder)
        self.database = database
        self.accounts = Accounts(database)
        self.pool = pool
        self.quotas: dict[str, Quota] = defaultdict(Quota)
        self._fitness: WeakKeyDictionary[ServedSet, Reloader[bool]] = WeakKeyDictionary()

    def user(self, token: str) -> User:
        served = self.served.get()
        if holder := served.holders.get(token.lower()):
            return User(holder, token, served)
        if session := SESSION.fullmatch(token):
            return User(session_holder(session, served, self.accounts), token, served)
        message = (
            "This link is not known here, or has been replaced. Ask your instructor for yours."
        )
        raise Refusal(HTTPStatus.UNAUTHORIZED, message)

    def open_set(self, user: User, name: str, for_mark: bool = False) -> ProblemSet:
        """The set, if this student may see it now. Of one on paper, they see only the mark."""
        served, student = user.served.set_named(name), user.student
        problem_set = served.problem_set
        if problem_set.paper and not for_mark:
            message = "This set is sat on paper. Your mark will be here once it is returned."
            raise Refusal(HTTPStatus.FORBIDDEN, message, title="On paper")
        if opens := problem_set.deadlines.yet_to_open(student, now()):
            message = f"This set opens at {show_time(opens)}."
            raise Refusal(HTTPStatus.FORBIDDEN, message, title="Not open yet")
        if not is_issued(problem_set, student):
            raise Refusal(HTTPStatus.NOT_FOUND, "You have no sheet for this set yet.")
        self.check_fitness(served)
        return problem_set

    def check_fitness(self, served: ServedSet) -> None:
        """No sheet goes out that gives an answer away. Lint runs again only after an edit."""
        name, sources = served.problem_set.name, served.sources
        if served not in self._fitness:
            self._fitness[served] = Reloader(
                lambda: self.pool.run(name, Worker.check_fitness, name)[0],
                lambda: sources,
                keeps_last=False,
            )
        self._fitness[served].get()

    def run(
        self,
        user: User,
        set_name: str,
        job: Callable[Concatenate[Worker, Arguments], Result],
        *args: Arguments.args,
        **_: Arguments.kwargs,
    ) -> Result:
        """Do the job in the pool, and charge its time to the user."""
        result, seconds = self.pool.run(set_name, job, *args)
        self.quotas[user.holder].marking.spend(0 if user.is_staff else seconds)
        return result

    def student_set(self, problem_set: ProblemSet, student: Student) -> StudentSet:
        """With all of the student's work on the set."""
        key = problem_set.stored_name, student.key
        return StudentSet(
            problem_set.name, student.key, self.database.answers(*key), self.database.reviews(*key)
        )

    def submit(
        self, user: User, set_name: str, exercise: str, part: str, body: Body, time: datetime
    ) -> Json:
        """The reply goes out only once the answer is stored, after all that it was marked with."""
        problem_set = self.open_set(user, set_name)
        while True:
            earlier = self.database.answers(problem_set.stored_name, user.holder, exercise)
            if len(earlier) >= ANSWERS_AN_EXERCISE:
                message = (
                    f"You have given {ANSWERS_AN_EXERCISE:,} answers here, which is the limit."
                )
                raise Refusal(HTTPStatus.FORBIDDEN, message)
            student_set = StudentSet(set_name, user.holder, earlier, sheet=body.sheet)
            reply, answer = self.run(
                user, set_name, Worker.submit, student_set, exercise, part, body.answer, time
            )
            if answer is None or self.database.add_answer(answer):
                return reply
