"""Practice on a course's server, with the exercises whose answers are no longer secret."""

from pathlib import Path
from typing import Any

from flask import Blueprint, redirect, url_for
from werkzeug import Response

from grader.course.config.pools import exercise_name
from grader.course.config.settings import Course
from grader.course.config.specs import own_path
from grader.course.config.times import now
from grader.errors import GraderError
from grader.exercise.spec.library import find_exercise
from grader.server import Json
from grader.server.practice import ACTIONS, fresh_variant
from grader.server.refusals import not_found
from grader.server.routes.auth import authenticated
from grader.server.service import Service, User
from grader.server.web import Body, practice_sheet, read_body, with_back_link
from grader.server.worker import Worker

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


def practice_titles(user: User) -> dict[str, str]:
    def title(name: str, entry: str) -> str:
        try:
            return user.served.title_of(_path(user.course, entry)) or name
        except GraderError:  # its own page says so
            return name

    return {name: title(name, entry) for name, entry in practice_exercises(user.course).items()}


def _spec(user: User, exercise: str) -> Path:
    if not (entry := practice_exercises(user.course).get(exercise)):
        raise not_found("exercise to practise")
    return _path(user.course, entry)


def _path(course: Course, entry: str) -> Path:
    own = own_path(course.folder, entry)
    return own if own.is_file() else find_exercise(entry, course.folder)


def _page(worker: Worker, spec: Path, variant: int, solved: bool) -> str:
    return worker.practice(spec, variant).page(solved)


def _act(worker: Worker, spec: Path, variant: int, action: str, part: str, body: Body) -> Json:
    return worker.practice(spec, variant).act(action, part, body.answer, body.earlier)


@routes.get(_PAGE)
@authenticated()
def fresh(_: Service, user: User, exercise: str) -> Response:
    return redirect(url_for(".sheet", token=user.token, exercise=exercise, variant=fresh_variant()))


@routes.get(f"{_PAGE}/{_VARIANT}")
@authenticated()
def sheet(service: Service, user: User, exercise: str, variant: int) -> str:
    page = service.run(user, "", _page, _spec(user, exercise), variant, False)
    api = url_for("api.sets").removesuffix("sets") + f"practice/{variant}"
    where: dict[str, Any] = {"token": user.token, "exercise": exercise}
    links = {
        "solution": url_for(".solution", variant=variant, **where),
        "another": url_for(".fresh", **where),
    }
    return practice_sheet(page, api, user.token, str(variant), **links)


@routes.get(f"{_PAGE}/{_VARIANT}/solution")
@authenticated()
def solution(service: Service, user: User, exercise: str, variant: int) -> str:
    page = service.run(user, "", _page, _spec(user, exercise), variant, True)
    back = url_for(".sheet", token=user.token, exercise=exercise, variant=variant)
    return with_back_link(page, back, "Your answers")


@routes.post(f"/api/practice/{_VARIANT}/<exercise>/<part>/<{ACTIONS}:action>")
@authenticated()
def act(service: Service, user: User, variant: int, exercise: str, part: str, action: str) -> Json:
    return service.run(user, "", _act, _spec(user, exercise), variant, action, part, read_body())
