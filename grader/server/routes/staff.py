"""The staff's pages: the sets, a set's progress, and one student's history."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter

from flask import Blueprint, render_template, request, url_for

from grader.course.config.adjustments import column
from grader.course.config.roster import Student, fold
from grader.course.config.settings import ProblemSet
from grader.course.config.times import show_time
from grader.course.grading.selection import penalty_of
from grader.course.grading.student import mark_student
from grader.course.issue.issued import IssuedSet
from grader.course.issue.stored import issued_keys
from grader.course.marks import StudentMarks
from grader.course.submissions.entries import RecordEntry
from grader.errors import GraderError
from grader.server import Json
from grader.server.refusals import not_found
from grader.server.routes.auth import authenticated
from grader.server.service import Service, User
from grader.server.web import with_back_link
from grader.server.worker import StudentSet, Worker

routes = Blueprint("staff", __name__, url_prefix="/s/<token>/staff/<name>")


def staff_title(problem_set: ProblemSet) -> str:
    """Students know a set by its title, and commands by its name."""
    return f"{problem_set.title} ({problem_set.name})" if problem_set.title else problem_set.name


def staff_home(service: Service, user: User) -> str:
    sets = []
    for problem_set in user.course.sets.values():
        answers = service.database.answers(problem_set.stored_name)
        deadlines = problem_set.deadlines
        row = {
            "name": problem_set.name,
            "title": staff_title(problem_set),
            "paper": problem_set.paper,
            "opens": deadlines.opens and show_time(deadlines.opens),
            "due": deadlines.due and show_time(deadlines.due),
            "issued": len(issued_keys(problem_set)),
            "started": len({answer.student for answer in answers}),
        }
        sets.append(row | _faults(service, user, problem_set.name))
    return render_template("staff_home.html", title="Sets", sets=sets)


def _faults(service: Service, user: User, name: str) -> Json:
    """What keeps students from opening the set, or else what keeps an edit from being served."""
    try:
        service.check_fitness(user.served.set_named(name))
        return {"reload_faults": service.run(user, name, Worker.reload_faults, name)}
    except GraderError as error:
        return {"fault": str(error)}


def _entries(service: Service, user: User, name: str) -> list[RecordEntry]:
    return service.database.entries(user.problem_set(name).stored_name)


@dataclass(frozen=True, slots=True)
class Activity:
    student: Student
    answered: int
    last: str


def _progress(
    worker: Worker, name: str, served: Sequence[RecordEntry]
) -> tuple[list[Activity], dict[str, int]]:
    """Who has answered how much, and how many have answered each part. Nothing is marked."""
    record, issued = worker.record(name, served), worker.served_set(name).issued.get()
    activity, by_part = [], Counter(dict.fromkeys(issued.columns, 0))
    for student in record.roster:
        files = [version.file for version in record.dossier(student).versions if version.is_work]
        answered = {name for file in files for name, _ in _typed(file.content.text, issued)}
        by_part.update(answered & by_part.keys())
        activity.append(
            Activity(student, len(answered), _to_the_second(files[-1].came_by) if files else "")
        )
    return activity, by_part


def _typed(text: str, issued: IssuedSet) -> list[tuple[str, str]]:
    answers = issued.read_answers(text).answers
    return [
        (column(e, p), typed) for e, parts in answers.items() for p, typed in parts.items() if typed
    ]


def _to_the_second(time: datetime) -> str:
    return show_time(time.replace(microsecond=0))


@routes.get("")
@authenticated(staff=True)
def progress(service: Service, user: User, name: str) -> str:
    activity, by_part = service.run(user, name, _progress, name, _entries(service, user, name))
    sought = request.args.get("find", "")
    details = attrgetter("id", "name", "email", "section")
    shown = [each for each in activity if fold(sought) in fold(" ".join(details(each.student)))]
    started = sum(bool(each.answered) for each in activity)
    counts = {"started": started, "students": len(activity), "by_part": by_part}
    title = staff_title(user.problem_set(name))
    return render_template(
        "progress.html", title=title, name=name, shown=shown, sought=sought, **counts
    )


@dataclass(frozen=True, slots=True)
class Event:
    time: str
    source: str
    answers: list[tuple[str, str]]
    remarks: list[str]


def _history(
    worker: Worker, student_set: StudentSet, with_page: bool
) -> tuple[StudentMarks, str | None, list[Event]]:
    work = worker.work(student_set)
    issued, student = work.issued, work.student
    marked = mark_student(issued, student, work.dossier, True if with_page else None)
    events = []
    for version in work.dossier.versions:
        file = version.file
        facts = {
            "late": penalty_of(issued.problem_set, student, file) is not None,
            "verdict given": version.told,
            "withdrawn": version.withdrawn,
            file.content.problem: file.content.problem,
        }
        source = "server" if file.partial else file.source
        remarks = [fact for fact, holds in facts.items() if holds]
        events.append(
            Event(_to_the_second(file.came_by), source, _typed(file.content.text, issued), remarks)
        )
    return marked.marks, marked.page, events


def _student_set(
    service: Service, user: User, name: str, student_id: str
) -> tuple[Student, StudentSet]:
    if not (student := user.course.roster.find(student_id)):
        raise not_found("student")
    return student, service.student_set(user.problem_set(name), student)


@routes.get("/students/<student_id>")
@authenticated(staff=True)
def history(service: Service, user: User, name: str, student_id: str) -> str:
    student, student_set = _student_set(service, user, name, student_id)
    marks, _, events = service.run(user, name, _history, student_set, False)
    title = f"{staff_title(user.problem_set(name))}: {student.name or student.id}"
    return render_template(
        "history.html", title=title, name=name, student=student, marks=marks, events=events
    )


@routes.get("/students/<student_id>/feedback")
@authenticated(staff=True)
def feedback(service: Service, user: User, name: str, student_id: str) -> str:
    _, page, _ = service.run(
        user, name, _history, _student_set(service, user, name, student_id)[1], True
    )
    if not page:
        raise not_found("page, as this student has no mark yet")
    back = url_for(".history", token=user.token, name=name, student_id=student_id)
    return with_back_link(page, back, "Their history")
