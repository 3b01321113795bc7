"""The `lti` section of `course.yaml`: the platform that signs students in and takes their marks."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

# Canvas's issuers, which every institution shares, and the host that serves each.
_CANVAS_HOSTS = {
    f"https://canvas{stage}.instructure.com": f"https://sso{stage}.canvaslms.com"
    for stage in ("", ".beta", ".test")
}
_CANVAS_PATHS = "/api/lti/authorize_redirect", "/login/oauth2/token", "/api/lti/security/jwks"
_MOODLE_PATHS = "/mod/lti/auth.php", "/mod/lti/token.php", "/mod/lti/certs.php"

# By default a Moodle user can edit their ID number, and a Canvas user can add any email address.
_CANVAS_MATCH = "id_number", "username", "canvas_id"
_MOODLE_MATCH = "username", "email"


@dataclass(frozen=True, slots=True)
class LtiRegistration:
    issuer: str
    client_id: str
    contexts: tuple[str, ...]  # the platform's ids of the courses that are this one
    match: tuple[str, ...]  # the claims that are trusted to say who a user is
    is_canvas: bool
    auth_url: str
    token_url: str
    keys_url: str


def read_registration(fields: Mapping[str, Any]) -> LtiRegistration:
    issuer = fields["issuer"].rstrip("/")
    is_canvas = issuer in _CANVAS_HOSTS
    host, paths = _CANVAS_HOSTS.get(issuer, issuer), _CANVAS_PATHS if is_canvas else _MOODLE_PATHS
    names = "auth_url", "token_url", "keys_url"
    contexts = fields.get("course") or ()
    return LtiRegistration(
        issuer,
        fields.get("client_id", ""),
        (contexts,) if isinstance(contexts, str) else tuple(contexts),
        tuple(fields.get("match", _CANVAS_MATCH if is_canvas else _MOODLE_MATCH)),
        is_canvas,
        *(fields.get(name, host + path) for name, path in zip(names, paths, strict=True)),
    )
