"""A student's pages: their sets, a sheet, and its feedback."""

from flask import Blueprint, render_template, url_for

from grader.course.config.settings import ProblemSet
from grader.course.config.times import now, show_time
from grader.course.issue.stored import is_issued
from grader.course.submissions.entries import SolutionsSeen
from grader.errors import GraderError
from grader.platforms.served.answers import typed_digest
from grader.server import Json
from grader.server.routes.auth import authenticated
from grader.server.routes.practice import practice_titles
from grader.server.routes.staff import staff_home
from grader.server.service import Service, User
from grader.server.web import live_sheet, with_back_link
from grader.server.worker import Released, StudentSet, Worker

routes = Blueprint("student", __name__, url_prefix="/s/<token>")


@routes.get("", strict_slashes=False)
@authenticated()
def home(service: Service, user: User) -> str:
    if user.is_staff:
        return staff_home(service, user)
    practice = practice_titles(user)
    return render_template(
        "home.html", title="Your sets", sets=overview(service, user), practice=practice
    )


def overview(service: Service, user: User) -> list[Json]:
    issued = (each for each in user.course.sets.values() if is_issued(each, user.student))
    return [_times(each, user) | _progress(service, user, each) for each in issued]


def _times(problem_set: ProblemSet, user: User) -> Json:
    deadlines, student, time = problem_set.deadlines, user.student, now()
    opens, due = deadlines.yet_to_open(student, time), deadlines.due_for(student)
    closes = deadlines.closes_for(student)
    return {
        "name": problem_set.name,
        "title": problem_set.heading,
        "opens": opens and show_time(opens),
        "due": due and show_time(due),
        "closes": show_time(closes) if closes and closes != due else None,
        "late": bool(due and time > due),
        "closed": problem_set.paper or bool(closes and time > closes),
        "paper": problem_set.paper,
    }


def _progress(service: Service, user: User, problem_set: ProblemSet) -> Json:
    if problem_set.deadlines.yet_to_open(user.student, now()):
        return {}
    try:
        service.open_set(user, problem_set.name, for_mark=True)
        student_set = service.student_set(problem_set, user.student)
        states, released = service.run(user, problem_set.name, _standing, student_set)
    except GraderError:  # one broken set must not hide the others
        return {"waiting": "This set cannot be opened just now."}
    parts = states.values()
    answering = {
        "parts": len(parts),
        "answered": sum(bool(part["handed_in"]) for part in parts),
        "so_far": sum(part.get("best", 0) for part in parts) if problem_set.attempts else None,
    }
    return ({} if problem_set.paper else answering) | {
        "score": released.score,
        "max": released.max,
        "has_feedback": not released.waiting,
        "waiting": released.waiting,
    }


def _standing(worker: Worker, student_set: StudentSet) -> tuple[dict[str, Json], Released]:
    return worker.states(student_set)[1], worker.released(student_set, with_page=False)


@routes.get("/sets/<name>")
@authenticated()
def sheet(service: Service, user: User, name: str) -> str:
    problem_set = service.open_set(user, name)
    student_set = service.student_set(problem_set, user.student)
    identity, page, parts = service.run(user, name, Worker.sheet, student_set)
    add_drafts(service, problem_set, user, identity, parts)
    times, rules = _times(problem_set, user), problem_set.attempts
    state = {
        "mode": "attempts" if rules else "hand in",
        "api": url_for("api.states", name=name),
        "token": user.token,
        "sheet": identity,
        "closed": times["closed"],
        "parts": parts,
    }
    notices = problem_set.adjustments.notices
    return live_sheet(page, state, title=times["title"], times=times, rules=rules, notices=notices)


def add_drafts(
    service: Service, problem_set: ProblemSet, user: User, sheet: str, parts: dict[str, Json]
) -> None:
    drafts = service.database.drafts(problem_set.stored_name, user.holder)
    for key, part in parts.items():
        exercise, _, part_id = key.rpartition("/")
        draft = drafts.get((sheet, exercise, part_id))
        # A draft that was handed in has no claim over an answer given since, by any route.
        is_old = draft and typed_digest(draft) in part["superseded"]
        part["draft"] = None if is_old else draft


@routes.get("/sets/<name>/feedback")
@authenticated()
def feedback(service: Service, user: User, name: str) -> str:
    problem_set = service.open_set(user, name, for_mark=True)
    student_set = service.student_set(problem_set, user.student)
    released = service.run(user, name, Worker.released, student_set, True)
    if released.first_solutions:  # a later extension must not let them hand these in
        seen = SolutionsSeen(user.holder, now())
        service.database.add_reviews(problem_set.stored_name, [seen])
    if not released.page:
        return render_template("notice.html", title="No feedback yet", message=released.waiting)
    return with_back_link(released.page, url_for(".home", token=user.token), "Your sets")
