"""The JSON interface, which the pages' script and the command line both use."""

from base64 import b64encode

from flask import Blueprint, g

from grader.course.issue.stored import read_student_record
from grader.course.submissions.journal import entry_json
from grader.server.desk import Desk, Seat
from grader.server.readings import Json
from grader.server.routes.student import add_drafts, overview
from grader.server.routes.visiting import visited
from grader.server.service import Service, Visitor
from grader.server.web import read_body

routes = Blueprint("api", __name__, url_prefix="/api")

_PART = "/sets/<name>/<exercise>/<part>"


@routes.get("/sets")
@visited()
def sets(service: Service, visitor: Visitor) -> Json:
    course, student = visitor.course, visitor.student
    sheets = filter(None, (read_student_record(each, student) for each in course.sets.values()))
    course_id = next((each.latest.id.partition("/")[0] for each in sheets), "")
    owner = {"course": course.title, "id": course_id, "student": student.id}
    return owner | {"sets": overview(service, visitor)}


@routes.get("/sets/<name>/handout")
@visited()
def handout(service: Service, visitor: Visitor, name: str) -> Json:
    service.open_set(visitor, name)
    files = service.run(visitor, name, Desk.handout, Seat(name, visitor.holder))
    return {"files": {file: b64encode(data).decode() for file, data in files.items()}}


@routes.get("/sets/<name>")
@visited()
def states(service: Service, visitor: Visitor, name: str) -> Json:
    problem_set = service.open_set(visitor, name)
    sheet, parts = service.run(
        visitor, name, Desk.states, service.seat(problem_set, visitor.student)
    )
    add_drafts(service, problem_set, visitor, sheet, parts)
    return {"sheet": sheet, "parts": parts}


@routes.post(f"{_PART}/read")
@visited()
def read(service: Service, visitor: Visitor, name: str, exercise: str, part: str) -> Json:
    service.open_set(visitor, name)
    body = read_body()
    seat = Seat(name, visitor.holder, sheet=body.sheet)
    return service.run(visitor, name, Desk.read, seat, exercise, part, body.answer)


@routes.post(f"{_PART}/draft")
@visited()
def draft(service: Service, visitor: Visitor, name: str, exercise: str, part: str) -> Json:
    problem_set, body = service.open_set(visitor, name), read_body()
    seat = Seat(name, visitor.holder, sheet=body.sheet)
    sheet = service.run(visitor, name, Desk.check_part, seat, exercise, part)
    key = problem_set.stored_name, visitor.holder, exercise, part
    service.database.put_draft(key, sheet, body.answer)
    return {}


@routes.post(f"{_PART}/submit")
@visited()
def submit(service: Service, visitor: Visitor, name: str, exercise: str, part: str) -> Json:
    return service.submit(visitor, name, exercise, part, read_body(), g.arrived)


@routes.get("/record/<name>")
@visited(staff=True)
def record(service: Service, visitor: Visitor, name: str) -> Json:
    stored_name = visitor.served.set_named(name).problem_set.stored_name
    return {"entries": list(map(entry_json, service.database.entries(stored_name)))}
