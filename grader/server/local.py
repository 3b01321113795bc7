"""The apps behind `answer --web` and `practice --web`, for one person on their own machine."""

import secrets
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path
from threading import Lock
from urllib.parse import quote

from flask import Flask, redirect, request, url_for
from werkzeug import Response

from grader.exercise.prepared import Prepared
from grader.files import read_text
from grader.handout.folder import HandoutFolder
from grader.handout.record import SHEET_FILE
from grader.server import Json
from grader.server.practice import ACTIONS, PracticeVariant, fresh_variant
from grader.server.readings import reading_json
from grader.server.refusals import Refusal, not_found
from grader.server.web import (
    bearer_token,
    live_sheet,
    make_app,
    practice_sheet,
    read_body,
    with_back_link,
)


def _private_app() -> tuple[Flask, str]:
    """With its token, which keeps out other users of the machine and other sites' scripts."""
    app, token = make_app(), secrets.token_hex(16)

    @app.before_request
    def check_token() -> None:
        given = request.path.split("/")[2] if request.path.startswith("/s/") else bearer_token()
        is_public = request.endpoint in ("static", "style")
        if not (is_public or secrets.compare_digest(given.encode(), token.encode())):
            raise Refusal(HTTPStatus.UNAUTHORIZED, "Open the address that the command printed.")

    return app, token


def handout_app(path: Path) -> tuple[Flask, str]:
    """The app, and the path of its page."""
    (app, token), folder, lock = _private_app(), HandoutFolder(path), Lock()
    handout = folder.handout
    shapes = {(exercise.name, part.id): part.shape for exercise, part in handout.parts}
    page = read_text(path / SHEET_FILE)

    @app.get(f"/s/{token}")
    def sheet() -> str:
        saved = folder.answers()
        parts = {f"{name}/{part}": {"handed_in": saved[name][part]} for name, part in shapes}
        state = {
            "mode": "file",
            "api": "/api",
            "token": token,
            "sheet": handout.sheet,
            "parts": parts,
        }
        times = {"due": handout.due}
        return live_sheet(
            page, state, title=handout.set_name, times=times, file=folder.path.resolve()
        )

    @app.post("/api/<exercise>/<part>/<any(read, submit):action>")
    def act(exercise: str, part: str, action: str) -> Json:
        if (exercise, part) not in shapes:
            raise not_found("part")
        typed = read_body().answer
        if action == "read":
            return reading_json(typed, shapes[exercise, part])
        with lock:
            folder.save(exercise, part, typed)
            return {"outcome": "received", "typed": folder.answers()[exercise][part]}

    return app, f"/s/{token}"


def practice_app(prepared: Prepared, first: str | None) -> tuple[Flask, str]:
    """The app, and the path of its first page."""
    app, token = _private_app()
    drawn = lru_cache(8)(lambda variant: PracticeVariant(prepared, variant))

    @app.get(f"/s/{token}")
    def fresh() -> Response:
        return redirect(url_for("sheet", variant=fresh_variant()))

    @app.get(f"/s/{token}/<variant>")
    def sheet(variant: str) -> str:
        api = f"/api/{quote(variant, safe='')}"
        links = {"solution": url_for("solution", variant=variant), "another": url_for("fresh")}
        return practice_sheet(drawn(variant).page(solved=False), api, token, variant, **links)

    @app.get(f"/s/{token}/<variant>/solution")
    def solution(variant: str) -> str:
        back = url_for("sheet", variant=variant)
        return with_back_link(drawn(variant).page(solved=True), back, "Your answers")

    @app.post(f"/api/<variant>/<exercise>/<part>/<{ACTIONS}:action>")
    def act(variant: str, exercise: str, part: str, action: str) -> Json:
        body = read_body()
        return drawn(variant).act(action, part, body.answer, body.earlier)

    return app, f"/s/{token}/{quote(first or str(fresh_variant()), safe='')}"
