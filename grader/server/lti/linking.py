"""What the platform is given when staff set it up: links to sets, and the tool's description."""

import secrets
from collections.abc import Sequence
from urllib.parse import urlsplit

from grader.course.config.settings import ProblemSet
from grader.errors import GraderError
from grader.server import Json
from grader.server.lti.client import SCORE_SCOPE
from grader.server.lti.launch import CLAIM, LAUNCH_PATH, LINKING_CLAIM, Launch
from grader.server.lti.tool import Tool
from grader.server.worker import Worker

_PERCENT = 100


def linking_request(launch: Launch) -> Json:
    """What the response will need, which the page that offers the sets carries."""
    settings = launch.group(LINKING_CLAIM + "deep_linking_settings")
    echoed = {CLAIM + "deployment_id": launch.claims[CLAIM + "deployment_id"]}
    if settings.get("data") is not None:
        echoed[LINKING_CLAIM + "data"] = settings["data"]
    return {
        "return_url": settings.get("deep_link_return_url"),
        "several": settings.get("accept_multiple") in (True, "true"),  # older Moodles send text
        "echoed": echoed,
    }


def linking_response(tool: Tool, echoed: Json, sets: Sequence[ProblemSet]) -> str:
    claims = {
        "iss": tool.registration.client_id,
        "aud": tool.registration.issuer,
        "nonce": secrets.token_hex(16),
        CLAIM + "message_type": "LtiDeepLinkingResponse",
        CLAIM + "version": "1.3.0",
        LINKING_CLAIM + "content_items": [_link(tool, each) for each in sets],
    }
    return tool.key.sign(echoed | claims)


def _link(tool: Tool, problem_set: ProblemSet) -> Json:
    title = problem_set.heading
    return {
        "type": "ltiResourceLink",
        "title": title,
        "url": tool.address(LAUNCH_PATH),
        "custom": {"set": problem_set.stored_name},
        "lineItem": {"label": title, "scoreMaximum": _column_maximum(tool, problem_set.name)},
    }


def _column_maximum(tool: Tool, name: str) -> float:
    """Each score is sent with its own maximum, and the platform scales it to this one."""
    try:
        most, _ = tool.service.pool.run(name, _max_score, name)
    except GraderError:
        return _PERCENT
    if most == round(most) and 0 < most <= _PERCENT:
        return round(most)
    # Moodle takes only a whole number, and by default none above 100.
    return most if most and tool.registration.is_canvas else _PERCENT


def _max_score(worker: Worker, name: str) -> float:
    return worker.served_set(name).issued.get().max_score


def tool_description(tool: Tool) -> Json:
    """For dynamic registration."""
    launch = tool.address(LAUNCH_PATH)
    return {
        "application_type": "web",
        "client_name": tool.service.served.get().course.title,
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "token_endpoint_auth_method": "private_key_jwt",
        "initiate_login_uri": tool.address("/lti/login"),
        "redirect_uris": [launch],
        "jwks_uri": tool.address("/lti/jwks"),
        "scope": SCORE_SCOPE,
        "https://purl.imsglobal.org/spec/lti-tool-configuration": {
            "domain": urlsplit(launch).netloc.removeprefix("www."),  # as Moodle compares it
            "target_link_uri": launch,
            "claims": ["iss", "sub", "name", "email"],
            "messages": [{"type": "LtiDeepLinkingRequest", "target_link_uri": launch}],
        },
    }
