"""What goes wrong with a request: a refusal for its sender, or a fault for the log."""

import logging
from http import HTTPStatus
from typing import Any

from grader.errors import GraderError

LOG_FORMAT = "%(asctime)s %(message)s"

_TITLES = {
    HTTPStatus.UNAUTHORIZED: "Not signed in",
    HTTPStatus.FORBIDDEN: "Not open to you",
    HTTPStatus.NOT_FOUND: "Nothing here",
    HTTPStatus.TOO_MANY_REQUESTS: "Wait a moment",
    HTTPStatus.SERVICE_UNAVAILABLE: "Try again soon",
}

log = logging.getLogger("grader.server")


class NotReady(GraderError):
    """A fault in the course, which has been logged already."""


class Refusal(Exception):
    def __init__(
        self,
        status: HTTPStatus,
        message: str,
        details: dict[str, Any] | None = None,
        title: str = "",
    ) -> None:
        super().__init__(status, message, details, title)
        self.status = status
        self.message = message
        self.details = details or {}
        self.title = title or _TITLES.get(status, "That did not work")  # of its page


def not_found(what: str) -> Refusal:
    return Refusal(HTTPStatus.NOT_FOUND, f"There is no such {what}.")
