"""The JSON interface, which the pages' script and the command line both use."""

from base64 import b64encode

from flask import Blueprint, g

from grader.course.issue.stored import read_student_record
from grader.course.submissions.journal import entry_json
from grader.server import Json
from grader.server.routes.auth import authenticated
from grader.server.routes.student import add_drafts, overview
from grader.server.service import Service, User
from grader.server.web import read_body
from grader.server.worker import StudentSet, Worker

routes = Blueprint("api", __name__, url_prefix="/api")

_PART = "/sets/<name>/<exercise>/<part>"


@routes.get("/sets")
@authenticated()
def sets(service: Service, user: User) -> Json:
    course, student = user.course, user.student
    sheets = filter(None, (read_student_record(each, student) for each in course.sets.values()))
    course_id = next((each.latest.id.partition("/")[0] for each in sheets), "")
    owner = {"course": course.title, "id": course_id, "student": student.id}
    return owner | {"sets": overview(service, user)}


@routes.get("/sets/<name>/handout")
@authenticated()
def handout(service: Service, user: User, name: str) -> Json:
    service.open_set(user, name)
    files = service.run(user, name, Worker.handout, StudentSet(name, user.holder))
    return {"files": {file: b64encode(data).decode() for file, data in files.items()}}


@routes.get("/sets/<name>")
@authenticated()
def states(service: Service, user: User, name: str) -> Json:
    problem_set = service.open_set(user, name)
    sheet, parts = service.run(
        user, name, Worker.states, service.student_set(problem_set, user.student)
    )
    add_drafts(service, problem_set, user, sheet, parts)
    return {"sheet": sheet, "parts": parts}


@routes.post(f"{_PART}/read")
@authenticated()
def read(service: Service, user: User, name: str, exercise: str, part: str) -> Json:
    service.open_set(user, name)
    body = read_body()
    student_set = StudentSet(name, user.holder, sheet=body.sheet)
    return service.run(user, name, Worker.read, student_set, exercise, part, body.answer)


@routes.post(f"{_PART}/draft")
@authenticated()
def draft(service: Service, user: User, name: str, exercise: str, part: str) -> Json:
    problem_set, body = service.open_set(user, name), read_body()
    student_set = StudentSet(name, user.holder, sheet=body.sheet)
    sheet = service.run(user, name, Worker.check_part, student_set, exercise, part)
    key = problem_set.stored_name, user.holder, exercise, part
    service.database.put_draft(key, sheet, body.answer)
    return {}


@routes.post(f"{_PART}/submit")
@authenticated()
def submit(service: Service, user: User, name: str, exercise: str, part: str) -> Json:
    return service.submit(user, name, exercise, part, read_body(), g.arrived)


@routes.get("/record/<name>")
@authenticated(staff=True)
def record(service: Service, user: User, name: str) -> Json:
    stored_name = user.problem_set(name).stored_name
    return {"entries": list(map(entry_json, service.database.entries(stored_name)))}
