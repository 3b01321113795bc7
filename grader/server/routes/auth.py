"""The decorator that checks a request's token and quota, and gives the view its user."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any

from flask import current_app, g

from grader.course.config.times import now
from grader.server.refusals import Refusal
from grader.server.service import Service
from grader.server.web import bearer_token

View = Callable[..., Any]


def authenticated(*, staff: bool = False) -> Callable[[View], View]:
    """The view takes the service and the user first. A page has its token in its address."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(token: str = "", **names: str) -> Any:
            g.arrived = now()  # waiting for a turn must not make an answer late
            service: Service = current_app.extensions["grader"]
            g.user = user = service.user(token or bearer_token())
            if staff and not user.is_staff:
                raise Refusal(HTTPStatus.FORBIDDEN, "This is for staff.", title="For staff only")
            if user.is_staff:  # several people may share that link
                g.course_fault = service.served.fault
                return view(service, user, **names)
            with service.quotas[user.holder].turn():
                return view(service, user, **names)

        return guarded

    return decorate
