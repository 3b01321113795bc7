"""Practice on a course's server, with the exercises whose answers are no longer secret."""

from pathlib import Path

from flask import Blueprint, redirect, url_for
from werkzeug import Response

from grader.course.config.pools import exercise_name
from grader.course.config.settings import Course
from grader.course.config.specs import own_path
from grader.course.config.times import now
from grader.exercise.spec.library import find_exercise
from grader.server.desk import Desk
from grader.server.practising import ACTIONS, fresh_variant
from grader.server.readings import Json
from grader.server.refusals import not_found
from grader.server.routes.visiting import visited
from grader.server.service import Service, Visitor
from grader.server.web import Body, live_sheet, read_body, with_way_back

routes = Blueprint("practice", __name__)

_PAGE = "/s/<token>/practice/<exercise>"
_VARIANT = "<int(max=999999):variant>"


def practice_exercises(course: Course) -> dict[str, str]:
    """As course.yaml writes each, by name. A formula is the same in every variant, so an exercise
    of a set whose solutions are not out is never offered."""
    offered, secret = list(course.practice), set()
    for problem_set in course.sets.values():
        deadlines = problem_set.deadlines
        is_over = deadlines.closes or problem_set.returned.exists()
        if is_over and deadlines.solutions_released(now()) and problem_set.draws.exists():
            offered += problem_set.exercises
        else:
            secret |= set(map(exercise_name, problem_set.exercises))
    return {name: entry for entry in offered if (name := exercise_name(entry)) not in secret}


def _spec(visitor: Visitor, exercise: str) -> Path:
    course = visitor.course
    if not (entry := practice_exercises(course).get(exercise)):
        raise not_found("exercise to practise")
    own = own_path(course.folder, entry)
    return own if own.is_file() else find_exercise(entry, course.folder)


def _page(desk: Desk, spec: Path, variant: int, solved: bool) -> str:
    return desk.practice(spec, variant).page(solved)


def _act(desk: Desk, spec: Path, variant: int, action: str, part: str, body: Body) -> Json:
    return desk.practice(spec, variant).act(action, part, body.answer, body.earlier)


@routes.get(_PAGE)
@visited()
def fresh(_: Service, visitor: Visitor, exercise: str) -> Response:
    return redirect(
        url_for(".sheet", token=visitor.token, exercise=exercise, variant=fresh_variant())
    )


@routes.get(f"{_PAGE}/{_VARIANT}")
@visited()
def sheet(service: Service, visitor: Visitor, exercise: str, variant: int) -> str:
    page = service.run(visitor, "", _page, _spec(visitor, exercise), variant, False)
    api = url_for("api.sets").removesuffix("sets") + f"practice/{variant}"
    state = {"mode": "practice", "api": api, "token": visitor.token, "sheet": f"practice/{variant}"}
    return live_sheet(
        page,
        state,
        title="Practice",
        solution=url_for(".solution", token=visitor.token, exercise=exercise, variant=variant),
        another=url_for(".fresh", token=visitor.token, exercise=exercise),
    )


@routes.get(f"{_PAGE}/{_VARIANT}/solution")
@visited()
def solution(service: Service, visitor: Visitor, exercise: str, variant: int) -> str:
    page = service.run(visitor, "", _page, _spec(visitor, exercise), variant, True)
    back = url_for(".sheet", token=visitor.token, exercise=exercise, variant=variant)
    return with_way_back(page, back, "Your answers")


@routes.post(f"/api/practice/{_VARIANT}/<exercise>/<part>/<{ACTIONS}:action>")
@visited()
def act(
    service: Service, visitor: Visitor, variant: int, exercise: str, part: str, action: str
) -> Json:
    return service.run(
        visitor, "", _act, _spec(visitor, exercise), variant, action, part, read_body()
    )
