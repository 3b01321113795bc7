"""Requests to the platform: for its keys, for an access token, and to post a score."""

import re
import time
from threading import Lock
from typing import Any
from urllib.parse import urlsplit

import httpx
import jwt

from grader.course.config.lti import LtiRegistration
from grader.server import Json
from grader.server.lti.keys import ToolKey

SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
TIMEOUT = 10  # seconds

_KEYS_KEPT = 3600  # seconds
_KEYS_ASKED_EVERY = 2  # at most, whatever keys are named
_REPLY_SHOWN = 200


class PlatformFault(Exception):
    """Its words hold no token. With no status, any other request would have failed too."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class PlatformClient:
    def __init__(self, registration: LtiRegistration) -> None:
        self.registration = registration
        # No connection is kept, so none is found dead or needs closing.
        self._http = httpx.Client(timeout=TIMEOUT, limits=httpx.Limits(max_keepalive_connections=0))
        self._lock = Lock()
        self._keys: dict[str | None, jwt.PyJWK] = {}
        self._keys_read = self._keys_asked = self._token_ends = float("-inf")
        self._keys_fault = self._token = ""

    def public_key(self, key_id: str | None) -> jwt.PyJWK | None:
        """A key that is not known may be a new one, so the platform is asked again."""
        with self._lock:
            moment = time.monotonic()
            is_known = key_id in self._keys and moment < self._keys_read + _KEYS_KEPT
            if not is_known and moment > self._keys_asked + _KEYS_ASKED_EVERY:
                self._read_keys()
            if key_id not in self._keys and self._keys_fault:
                raise PlatformFault(self._keys_fault)
            return self._keys.get(key_id)

    def _read_keys(self) -> None:
        url = self.registration.keys_url
        try:
            keys = jwt.PyJWKSet(self._json("GET", url, "keys")["keys"]).keys
            self._keys, self._keys_fault = {key.key_id: key for key in keys}, ""
            self._keys_read = time.monotonic()
        except jwt.PyJWTError:
            self._keys_fault = f"{url} gave no key that can be used."
        except PlatformFault as fault:
            self._keys_fault = str(fault)
        self._keys_asked = time.monotonic()

    def access_token(self, key: ToolKey) -> str:
        if time.time() > self._token_ends:
            client, url = self.registration.client_id, self.registration.token_url
            form = {
                "grant_type": "client_credentials",
                "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
                "client_assertion": key.sign({"iss": client, "sub": client, "aud": url}),
                "scope": SCORE_SCOPE,
            }
            reply = self._json("POST", url, "access_token", data=form)
            self._token = str(reply["access_token"])
            self._token_ends = time.time() + 0.9 * float(reply.get("expires_in", 3600))
        return self._token

    def post_score(self, token: str, line_item: str, score: Json) -> None:
        headers = {"Content-Type": "application/vnd.ims.lis.v1.score+json"}
        try:
            self._request("POST", _scores_url(line_item), token, json=score, headers=headers)
        except PlatformFault as fault:
            if fault.status == httpx.codes.UNAUTHORIZED:
                self._token_ends = float("-inf")
            raise

    def register(self, token: str, tool: Json) -> str:
        """Moodle's dynamic registration. Gives the client id."""
        url = f"{self.registration.issuer}/mod/lti/openid-registration.php"
        return str(self._json("POST", url, "client_id", token=token, json=tool)["client_id"])

    def _json(self, method: str, url: str, needed: str, **options: Any) -> Json:
        try:
            reply: Json = self._request(method, url, **options).json()
            reply[needed]
        except PlatformFault as fault:
            raise PlatformFault(str(fault)) from None
        except (KeyError, TypeError, ValueError):
            raise PlatformFault(f"The reply from {url} has no '{needed}'.") from None
        return reply

    def _request(
        self, method: str, url: str, token: str = "", headers: Json | None = None, **options: Any
    ) -> httpx.Response:
        headers = (headers or {}) | ({"Authorization": f"Bearer {token}"} if token else {})
        try:
            response = self._http.request(method, url, headers=headers, **options)
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise PlatformFault(f"{url} cannot be reached ({type(error).__name__}).") from None
        if response.is_success:
            return response
        said = response.text if "json" in response.headers.get("Content-Type", "") else ""
        # A reply may quote what it was sent.
        for secret in filter(None, (token, options.get("data", {}).get("client_assertion"))):
            said = said.replace(secret, "…")
        said = " ".join(f"{response.reason_phrase} {said}".replace("\0", "").split())
        status = response.status_code
        raise PlatformFault(f"{url} answered {status} {said[:_REPLY_SHOWN].rstrip('.')}.", status)


def _scores_url(line_item: str) -> str:
    parts = urlsplit(line_item)  # Moodle's has a query, which must stay last
    return parts._replace(path=f"{parts.path.rstrip('/')}/scores").geturl()


def may_be_deleted(line_item: str, fault: str) -> bool:
    """Whether the column itself refused a score, and not for a bad token or too many requests."""
    refusal = rf"{re.escape(_scores_url(line_item))} answered 4(?!01|29)"
    return bool(re.match(refusal, fault))
