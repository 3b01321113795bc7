"""The addresses that a platform is given, and the staff's pages for it."""

import json
from collections import Counter, defaultdict
from http import HTTPStatus

from flask import Blueprint, current_app, redirect, render_template, request, url_for
from werkzeug import Response

from grader.course.config.roster import fold
from grader.platforms.served.accounts import PlatformAccount
from grader.server import Json
from grader.server.lti.client import PlatformFault, may_be_deleted
from grader.server.lti.launch import LAUNCH_PATH, begin_login, finish_login
from grader.server.lti.ledger import LineItem
from grader.server.lti.linking import linking_request, linking_response, tool_description
from grader.server.lti.matching import IDENTIFIERS, student_of
from grader.server.lti.tool import Tool
from grader.server.refusals import Refusal, log, not_found
from grader.server.routes.auth import authenticated
from grader.server.service import Service, User
from grader.server.sessions import session_token

routes = Blueprint("lti", __name__)

ACCOUNTS_SHOWN = 100


def _tool() -> Tool:
    tool: Tool = current_app.extensions["lti"]
    return tool


@routes.errorhandler(PlatformFault)
def platform_failed(fault: PlatformFault) -> tuple[str, int]:
    log.error("%s", fault)
    message = f"{fault} Try again, and tell your instructor if it lasts."
    page = render_template("notice.html", title="A request to the platform failed", message=message)
    return page, HTTPStatus.BAD_GATEWAY


@routes.get("/lti/jwks")
def key_set() -> Json:
    return _tool().key.key_set()


@routes.get("/lti/key.pem")
def public_key() -> Response:
    return Response(_tool().key.public_pem, mimetype="text/plain")


@routes.get("/lti/register")
def register() -> str:
    """Only the issuer in course.yaml is ever called, and it checks its own token."""
    tool, token = _tool(), request.args.get("registration_token")
    issuer = tool.registration.issuer
    if not (token and request.args.get("openid_configuration", "").startswith(f"{issuer}/")):
        message = f"Give this address to the Moodle at {issuer}, as the URL of a new tool."
        raise Refusal(HTTPStatus.BAD_REQUEST, message)
    client_id = tool.client.register(token, tool_description(tool))
    return render_template("lti_registered.html", title="Registered", client_id=client_id)


@routes.route("/lti/login", methods=["GET", "POST"])
def login() -> Response:
    return redirect(begin_login(_tool(), request.values))


@routes.route(LAUNCH_PATH, methods=["GET", "POST"])
def launched() -> Response | str:
    tool = _tool()
    launch, served = finish_login(tool, request.form), tool.service.served.get()
    registration, is_staff = tool.registration, launch.has_role("Instructor")
    if not (is_staff or (launch.has_role("Learner") and not launch.is_deep_linking)):
        raise Refusal(HTTPStatus.FORBIDDEN, "Your role in this course does not open this page.")
    if launch.is_deep_linking:
        return render_template(
            "lti_choose.html",
            title="Link to a set",
            token=session_token(served.access),
            sets=served.course.sets.values(),
            asked=linking_request(launch),
        )
    problem_set = launch.problem_set(served.course)
    if problem_set and launch.line_item:
        where = registration.issuer, launch.context, problem_set.stored_name
        tool.ledger.put(LineItem(launch.line_item, *where))
    elif launch.line_item and is_staff:  # it may have been a set's
        tool.ledger.forget(launch.line_item)
    if is_staff:
        return redirect(url_for("student.home", token=session_token(served.access)), 303)
    account = launch.account(registration)
    student = student_of(account, tool.service.accounts, tool.roster_index, registration.match)
    token = session_token(served.access, student.key, account.id)
    if problem_set:
        return redirect(url_for("student.sheet", token=token, name=problem_set.name), 303)
    return redirect(url_for("student.home", token=token), 303)


@routes.post("/s/<token>/lti/link")
@authenticated(staff=True)
def link(service: Service, user: User) -> str:
    """The response is signed only now, as a platform refuses one that is minutes old."""
    try:
        asked = json.loads(request.form["asked"])
        echoed, return_url = dict(asked["echoed"]), asked["return_url"]
        if not return_url.startswith(("https://", "http://")):
            raise ValueError
    except (AttributeError, KeyError, TypeError, ValueError):
        raise Refusal(
            HTTPStatus.BAD_REQUEST, "The platform gave no address to return to."
        ) from None
    sets = [user.problem_set(name) for name in request.form.getlist("set")]
    signed = linking_response(_tool(), echoed, sets)
    return render_template("lti_return.html", title="Linking", url=return_url, signed=signed)


@routes.get("/s/<token>/lti")
@authenticated(staff=True)
def overview(service: Service, user: User) -> str:
    tool, roster = _tool(), user.course.roster
    accounts = service.accounts.of(tool.registration.issuer)
    bound = {each.student for each in accounts}
    rows = [_account_row(tool, each, bound) for each in accounts]
    sought = fold(request.args.get("find", ""))
    found = [row for row in rows if sought and sought in fold(row["words"])]
    return render_template(
        "lti.html",
        title="Sign-ins and marks sent",
        columns=_columns(tool, user, accounts),
        waiting=[row for row in rows if not (row["student"] or row["account"].settled)],
        may_be_deleted=may_be_deleted,
        found=found[:ACCOUNTS_SHOWN],
        absent=[student for student in roster if student.key not in bound],
    )


def _account_row(tool: Tool, account: PlatformAccount, bound: set[str | None]) -> Json:
    index = tool.roster_index
    student = index.roster.find(account.student) if account.student else None
    named = sorted(index.named(account.claims, IDENTIFIERS), key=lambda each: each.key)
    return {
        "account": account,
        "student": student,
        "named": [(each, each.key in bound) for each in named],
        "words": " ".join([*account.claims.values(), student.id if student else ""]),
    }


def _columns(tool: Tool, user: User, accounts: list[PlatformAccount]) -> list[Json]:
    items, columns = tool.ledger.line_items(tool.registration.issuer), []
    names = {each.id: each.student or each.claims.get("name", each.sub) for each in accounts}
    for problem_set in user.course.sets.values():
        own = [item for item in items if item.set_name == problem_set.stored_name]
        deliveries = [each for item in own for each in tool.ledger.deliveries(item).values()]
        faults: dict[tuple[str, str], list[str]] = defaultdict(list)
        for failed in (each for each in deliveries if each.fault):
            faults[failed.line_item, failed.fault].append(names.get(failed.account, ""))
        sent = Counter(json.loads(each.sent)["gradingProgress"] for each in deliveries if each.sent)
        columns.append({"name": problem_set.name, "linked": own, "sent": sent, "faults": faults})
    return columns


@routes.post("/s/<token>/lti")
@authenticated(staff=True)
def settle(service: Service, user: User) -> Response:
    tool, form = _tool(), request.form
    if "account" in form:
        if form["account"] not in (a.id for a in service.accounts.of(tool.registration.issuer)):
            raise not_found("account")
        given = "" if "nobody" in form else form["student"]
        if not (student := user.course.roster.find(given)) and "nobody" not in form:
            message = f"There is no student '{given}'. Go back, and give an id from the roster."
            raise Refusal(HTTPStatus.BAD_REQUEST, message)
        service.accounts.settle(form["account"], student.key if student else None)
    if "forget" in form:
        tool.ledger.forget(form["forget"])
    tool.ledger.retry_now()
    return redirect(url_for(".overview", token=user.token), 303)
