"""The OpenID Connect login, and the checked message that it ends in. No cookie is needed."""

import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from http import HTTPStatus
from typing import Any

import httpx
import jwt
import sqlalchemy as sql

from grader.course.config.lti import LtiRegistration
from grader.course.config.roster import fold
from grader.course.config.settings import Course, ProblemSet
from grader.platforms.served.accounts import PlatformAccount
from grader.platforms.served.database import SCHEMA, text_column
from grader.server import Json
from grader.server.lti.client import SCORE_SCOPE
from grader.server.lti.tool import Tool
from grader.server.refusals import Refusal, log

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
LINKING_CLAIM = "https://purl.imsglobal.org/spec/lti-dl/claim/"
GRADES_CLAIM = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
LAUNCH_PATH = "/lti/launch"
LOGIN_SECONDS = 600

_MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
_CLOCK_SKEW = 60  # seconds
_LOGGED = 100  # characters of a value that anyone can send
_AGAIN = "Open it again from your course's page."
_LOGINS = sql.Table(
    "grader_lti_logins",
    SCHEMA,
    text_column("id", key=True),  # a digest of the state and the nonce
    sql.Column("ends", sql.Double, nullable=False, index=True),
)


@dataclass(frozen=True, slots=True)
class Launch:
    claims: Json

    def group(self, name: str) -> Json:
        found = self.claims.get(name)
        return found if isinstance(found, dict) else {}

    @property
    def context(self) -> str:
        return _text(self.group(CLAIM + "context").get("id"))

    @property
    def is_deep_linking(self) -> bool:
        return self.claims.get(CLAIM + "message_type") == "LtiDeepLinkingRequest"

    def has_role(self, role: str) -> bool:
        """In this course. Canvas also lists the roles that they have anywhere else."""
        roles = self.claims.get(CLAIM + "roles")
        return isinstance(roles, list) and any(
            each in (role, f"{_MEMBERSHIP}#{role}") or each.startswith(f"{_MEMBERSHIP}/{role}#")
            for each in map(_text, roles)
        )

    @property
    def line_item(self) -> str:
        """The gradebook column of the link that was followed, if scores may be sent to it."""
        service = self.group(GRADES_CLAIM)
        return _text(service.get("lineitem")) if SCORE_SCOPE in str(service.get("scope")) else ""

    def problem_set(self, course: Course) -> ProblemSet | None:
        """The one in the link's parameter `set`, or else the one that the link is named after.

        The link's address is not asked, as a student in Canvas can launch any.
        """
        sets = course.sets.values()
        if name := _text(self.group(CLAIM + "custom").get("set")):
            if found := [each for each in sets if name in (each.name, each.stored_name)]:
                return found[0]
            message = f"This link is to a set '{name}', and there is none. Tell your instructor."
            raise Refusal(HTTPStatus.NOT_FOUND, message)
        title = fold(_text(self.group(CLAIM + "resource_link").get("title")))
        found = [each for each in sets if title and title in (fold(each.name), fold(each.title))]
        return found[0] if len(found) == 1 else None

    def account(self, registration: LtiRegistration) -> PlatformAccount:
        custom = self.group(CLAIM + "custom") if registration.is_canvas else {}
        said = {
            "name": self.claims.get("name"),
            "username": self.group(CLAIM + "ext").get("user_username") or custom.get("username"),
            "email": self.claims.get("email"),
            "id_number": self.group(CLAIM + "lis").get("person_sourcedid"),
            "canvas_id": custom.get("canvas_id"),
        }
        # A variable that the platform cannot fill in comes back as $Its.name.
        known = {name: text for name in said if (text := _text(said[name]))[:1] not in ("", "$")}
        issuer, sub = registration.issuer, _text(self.claims["sub"])
        return PlatformAccount(_digest(issuer, sub)[:20], issuer, sub, self.context, known)


def begin_login(tool: Tool, asked: Mapping[str, str]) -> str:
    """The address at which the platform will vouch for the user."""
    registration, issuer = tool.registration, asked.get("iss", "")
    if not (issuer and asked.get("login_hint")):
        raise Refusal(HTTPStatus.BAD_REQUEST, "Come here from your course's page.")
    given = {"issuer": issuer.rstrip("/"), "client_id": asked.get("client_id")}
    for name, value in given.items():
        own = getattr(registration, name)
        if not own or (value and value != own):
            _log_refusal(f"its {name} is {(value or '')[:_LOGGED]!r}, and course.yaml has {own!r}")
            message = (
                f"This request has the {name} '{value or ''}', and 'lti' in course.yaml has "
                f"{'another' if own else 'none'}. Tell your instructor."
            )
            raise Refusal(HTTPStatus.FORBIDDEN, message, title="Sign-in is not set up")
    state, nonce = secrets.token_hex(20), secrets.token_hex(20)
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": registration.client_id,
        "redirect_uri": tool.address(LAUNCH_PATH),
        "state": state,
        "nonce": nonce,
    }
    hints = {name: asked[name] for name in ("login_hint", "lti_message_hint") if name in asked}
    with tool.service.database.transaction() as connection:
        connection.execute(sql.delete(_LOGINS).where(_LOGINS.c.ends < time.time()))
        row = {"id": _digest(state, nonce), "ends": time.time() + LOGIN_SECONDS}
        connection.execute(sql.insert(_LOGINS), row)
    return str(httpx.URL(registration.auth_url).copy_merge_params(query | hints))


def finish_login(tool: Tool, form: Mapping[str, str]) -> Launch:
    """The platform's message, if it answers a login begun here, and comes from this course."""
    if not form.get("id_token"):
        cause = f" It said: {form['error'][:100]}." if form.get("error") else ""
        raise Refusal(HTTPStatus.UNAUTHORIZED, f"The platform did not sign you in.{cause} {_AGAIN}")
    launch = Launch(_verified(tool, form["id_token"]))
    login = _LOGINS.c.id == _digest(form.get("state", ""), _text(launch.claims["nonce"]))
    with tool.service.database.transaction() as connection:
        spent = connection.execute(sql.delete(_LOGINS).where(login, _LOGINS.c.ends > time.time()))
    if not spent.rowcount:
        raise Refusal(HTTPStatus.UNAUTHORIZED, f"This sign-in is used or too old. {_AGAIN}")
    is_link = launch.claims[CLAIM + "message_type"] == "LtiResourceLinkRequest"
    if not (is_link or launch.is_deep_linking) or launch.claims[CLAIM + "version"] != "1.3.0":
        raise Refusal(HTTPStatus.BAD_REQUEST, "grader takes only LTI 1.3 links and deep linking.")
    if not launch.context or launch.context not in tool.registration.contexts:
        served = list(tool.registration.contexts)
        _log_refusal(f"its course is {launch.context[:_LOGGED]!r}, and course.yaml has {served}")
        message = "This link is in a course that this server does not serve."
        if launch.context and launch.has_role("Instructor"):
            message += f" If it should, put `course: {launch.context}` under 'lti' in course.yaml."
        raise Refusal(HTTPStatus.FORBIDDEN, message, title="For another course")
    return launch


def _verified(tool: Tool, token: str) -> Json:
    registration = tool.registration
    required = [CLAIM + name for name in ("message_type", "version", "deployment_id")]
    try:
        key = tool.client.public_key(jwt.get_unverified_header(token).get("kid"))
        if key is None:
            raise jwt.InvalidKeyError
        claims = jwt.decode(
            token,
            key,
            ["RS256"],
            {"require": ["exp", "iat", "sub", "nonce", *required], "verify_sub": False},
            audience=registration.client_id,
            issuer=[registration.issuer, f"{registration.issuer}/"],
            leeway=_CLOCK_SKEW,
        )
        if claims.get("azp", registration.client_id) != registration.client_id:
            raise jwt.InvalidAudienceError
        if not _text(claims["sub"]):
            raise jwt.MissingRequiredClaimError("sub")
    except jwt.PyJWTError as error:
        cause = f"{type(error).__name__} {getattr(error, 'claim', '')}".strip()
        wrong_client = f"it is not for the client_id {registration.client_id!r} of course.yaml"
        _log_refusal(wrong_client if isinstance(error, jwt.InvalidAudienceError) else cause)
        message = f"The platform's message is not valid ({cause}). {_AGAIN}"
        raise Refusal(HTTPStatus.UNAUTHORIZED, message) from None
    return claims


def _log_refusal(cause: str) -> None:
    log.warning("An LTI launch was refused: %s.", cause)


def _text(value: Any) -> str:
    """Platforms send some ids as numbers."""
    text = str(value) if isinstance(value, str | int) else ""
    return text.encode(errors="replace").decode().replace("\0", "").strip()


def _digest(*texts: str) -> str:
    return sha256(ascii(texts).encode()).hexdigest()
