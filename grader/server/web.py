"""What the course's app and the local ones share: headers, error pages, bodies and sheets."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

from flask import Flask, Response, jsonify, make_response, render_template, request, send_file
from markupsafe import Markup
from werkzeug.exceptions import HTTPException

from grader.errors import GraderError
from grader.render.documents import marks
from grader.render.environment import TEMPLATES
from grader.server.limits import BODY_LIMIT
from grader.server.refusals import NotReady, Refusal, log

# A page's address holds its token and no cookie is set, so a page works in another site's frame,
# and no other site can act for its user.
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src data:; base-uri 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}
_UNFIT_TEXT = re.compile("[\0\ud800-\udfff]")


def make_app() -> Flask:
    app = Flask("grader.server")
    app.config.update(MAX_CONTENT_LENGTH=BODY_LIMIT, SEND_FILE_MAX_AGE_DEFAULT=300)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.add_template_filter(marks)
    app.add_url_rule("/styles/<any(page, sheet, solution):name>.css", "style", _style)
    app.after_request(_add_headers)
    app.register_error_handler(Exception, _error_response)
    return app


def _style(name: str) -> Response:
    return send_file(TEMPLATES / f"{name}.css", "text/css")


def _add_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _error_response(error: Exception) -> Response:
    refusal = error if isinstance(error, Refusal) else _as_refusal(error)
    if request.path.startswith("/api/"):
        response = jsonify({"outcome": "refused", "message": refusal.message, **refusal.details})
    else:
        page = render_template("notice.html", title=refusal.title, message=refusal.message)
        response = make_response(page)
    response.status_code = refusal.status
    if seconds := refusal.details.get("retry_after"):
        response.retry_after = seconds
    return response


def _as_refusal(error: Exception) -> Refusal:
    if isinstance(error, HTTPException):
        status = HTTPStatus(error.code or 500)
        if status is HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
            return Refusal(status, f"That is over the limit of {BODY_LIMIT:,} bytes.")
        return Refusal(status, error.description or status.phrase)
    # A fault's own words may hold a key, so they go to the log. The address holds a token.
    if not isinstance(error, NotReady):
        trace = None if isinstance(error, GraderError) else error
        log.error("%s: %s", request.endpoint, error, exc_info=trace)
    message = "The server could not do that. Try again, and tell your instructor if it lasts."
    return Refusal(HTTPStatus.SERVICE_UNAVAILABLE, message)


def bearer_token() -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


@dataclass(frozen=True, slots=True)
class Body:
    answer: str
    sheet: str = ""
    earlier: Mapping[str, str] = field(default_factory=dict)  # in practice: the other answers


def read_body() -> Body:
    try:
        given: Any = request.get_json(force=True, silent=True)
        body = Body(given["answer"], given.get("sheet", ""), given.get("earlier", {}))
        texts = (body.answer, body.sheet, *body.earlier.values())
        is_text = all(isinstance(text, str) and not _UNFIT_TEXT.search(text) for text in texts)
    except (AttributeError, KeyError, RecursionError, TypeError):
        is_text = False
    if not is_text:
        raise Refusal(HTTPStatus.BAD_REQUEST, 'Send JSON of the form {"answer": "text"}.')
    return body


def live_sheet(page: str, state: Mapping[str, Any], **context: object) -> str:
    """The exercises of a sheet's page, with the script that reads and hands in their answers."""
    start, end = page.find("<section data-exercise"), page.rfind("</section>") + len("</section>")
    return render_template("sheet.html", exercises=Markup(page[start:end]), state=state, **context)


def practice_sheet(page: str, api: str, token: str, variant: str, **links: str) -> str:
    state = {"mode": "practice", "api": api, "token": token, "sheet": f"practice/{variant}"}
    return live_sheet(page, state, title="Practice", **links)


def with_back_link(page: str, address: str, label: str) -> str:
    """A page that was made to stand alone, with a link at its top. A frame has no Back button."""
    link = Markup('<body>\n<nav style="margin-bottom: 1em"><a href="{}">← {}</a></nav>').format(
        address, label
    )
    return page.replace("<body>", link, 1)
