"""GitHub's REST API: where it is, the token, paging and rate limits."""

import os
import re
import shutil
import subprocess
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from http import HTTPStatus
from threading import Event, Lock
from time import monotonic, time
from typing import Any
from urllib.parse import urljoin, urlsplit

import httpx

from grader.errors import GraderError

API_VERSION = "2026-03-10"
ATTEMPTS = 6
WAIT_LIMIT = 3700  # seconds; GitHub's longest limits last an hour
REQUEST_TIME_LIMIT = 30
WRITE_LIMITS = ((80, 60), (500, 3600))  # so many requests in so many seconds

_LONG_WAIT = 5  # seconds
_TOKEN_FIX = "Run `gh auth login`, or set GH_TOKEN (in the workflow, the secret STUDENTS_TOKEN)."


class ApiError(GraderError):
    """One request failed. Others may still succeed."""


class NotFound(ApiError):
    """It does not exist, or the token cannot see it: GitHub does not say which."""


def server_url() -> str:
    return (os.environ.get("GITHUB_SERVER_URL") or "https://github.com").rstrip("/")


def _api_url() -> str:
    server = server_url()
    usual = "https://api.github.com" if server == "https://github.com" else f"{server}/api/v3"
    return (os.environ.get("GITHUB_API_URL") or usual).rstrip("/")


def _find_token() -> str:
    token = (os.environ.get("GH_TOKEN") or os.environ.get("GITHUB_TOKEN") or _gh_token()).strip()
    # An HTTP library would quote such a token in its own error.
    if not re.fullmatch(r"[!-~]*", token):
        raise GraderError("The token holds a space or a stray character.", "Copy it again.")
    return token


def _gh_token() -> str:
    if not (gh := shutil.which("gh")):
        return ""
    command = [gh, "auth", "token", "--hostname", urlsplit(server_url()).netloc]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    return "" if done.returncode else done.stdout


def _new_client() -> httpx.Client:
    # No connection is kept, so there is nothing to close.
    return httpx.Client(
        timeout=REQUEST_TIME_LIMIT, limits=httpx.Limits(max_keepalive_connections=0)
    )


def _json(response: httpx.Response) -> Any:
    try:
        return response.json() if response.content else None
    except ValueError:
        cause = f"{response.url} did not answer in JSON (status {response.status_code})."
        raise ApiError(cause) from None


@dataclass(slots=True)
class GitHub:
    notify: Callable[[str], None]
    token: str = field(default_factory=_find_token, repr=False)
    address: str = field(default_factory=_api_url)
    stopped: Event = field(default_factory=Event)  # ends any wait, as after Ctrl-C
    clock: Callable[[], float] = monotonic
    _versioned: bool = field(default=True, init=False)
    _write_times: deque[float] = field(
        default_factory=lambda: deque(maxlen=max(count for count, _ in WRITE_LIMITS)), init=False
    )
    _client: httpx.Client = field(default_factory=_new_client, init=False)
    _writing: Lock = field(default_factory=Lock, init=False)

    def call(self, method: str, path: str, body: object = None) -> Any:
        return _json(self._request(method, self.address + path, body))

    def exists(self, path: str) -> bool:
        try:
            self.call("GET", path)
        except NotFound:
            return False
        return True

    def pages(self, path: str) -> Iterator[Any]:
        """Every item of a list, however many pages it takes."""
        url = f"{self.address}{path}{'&' if '?' in path else '?'}per_page=100"
        while url:
            response = self._request("GET", url)
            yield from _json(response)
            link = response.links.get("next")
            url = urljoin(url, link["url"]) if link else ""

    def _request(self, method: str, url: str, body: object = None) -> httpx.Response:
        send = self._send if method == "GET" else self._send_paced
        for attempt in range(ATTEMPTS):
            versioned = self._versioned  # another thread may change it meanwhile
            response = send(method, url, body)
            if response.status_code < HTTPStatus.MULTIPLE_CHOICES:
                return response
            if response.status_code == HTTPStatus.BAD_REQUEST and versioned:
                # Enterprise Server before 3.21 refuses the version. Its default serves as well.
                self._versioned = False
                continue
            if moved := response.headers.get("Location"):
                url = urljoin(url, moved)
                continue
            wait = _wait_after(response, attempt)
            if wait is None or wait > WAIT_LIMIT or attempt == ATTEMPTS - 1:
                break
            self.notify(f"GitHub is busy or limiting requests. Waiting {wait:.0f} seconds.")
            if self.stopped.wait(wait):
                break
        raise _failure(response)

    def _send_paced(self, method: str, url: str, body: object) -> httpx.Response:
        """One write at a time, and no sooner than GitHub's limits on creating allow."""
        with self._writing:
            wait = self._wait_to_write()
            if wait >= _LONG_WAIT:
                length = f"{wait / 60:.0f} minutes" if wait >= 120 else f"{wait:.0f} seconds"
                self.notify(f"GitHub limits how fast things are created. Waiting {length}.")
            if wait and self.stopped.wait(wait):
                raise ApiError("Stopped while waiting for GitHub.", "Run this again.")
            try:
                return self._send(method, url, body)
            finally:
                # GitHub counted it at some moment before now, even if its answer was lost.
                self._write_times.append(self.clock())

    def _wait_to_write(self) -> float:
        times, now = self._write_times, self.clock()
        ends = [times[-count] + period for count, period in WRITE_LIMITS if len(times) >= count]
        return max([now, *ends]) - now

    def _send(self, method: str, url: str, body: object) -> httpx.Response:
        if not self.token:
            raise ApiError("A repository on GitHub needs a token, and there is none.", _TOKEN_FIX)
        if urlsplit(url)[:2] != urlsplit(self.address)[:2]:
            raise ApiError(
                f"GitHub's answer points to {urlsplit(url).netloc}, which is not GitHub."
            )
        headers = {
            "Accept": "application/vnd.github+json",
            "Authorization": f"Bearer {self.token}",
            "Content-Type": "application/json",
            "User-Agent": "mle-grader",
        }
        if self._versioned:
            headers["X-GitHub-Api-Version"] = API_VERSION
        # A redirect is followed by the caller, so that the token goes to no other host.
        try:
            return self._client.request(method, url, json=body, headers=headers)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = f"Cannot reach {self.address}: {error}."
            raise ApiError(cause, "Check the network, and run this again.") from None


def _wait_after(response: httpx.Response, attempt: int) -> float | None:
    """The seconds to wait, by GitHub's rules, or None if trying again will not help."""
    headers = response.headers
    if response.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return 2.0**attempt
    if response.status_code not in (HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS):
        return None
    if headers.get("retry-after", "").isdigit():
        return float(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0" and "x-ratelimit-reset" in headers:
        return max(float(headers["x-ratelimit-reset"]) - time(), 0) + 1
    limited = (
        response.status_code == HTTPStatus.TOO_MANY_REQUESTS or b"rate limit" in response.content
    )
    return 60 * 2.0**attempt if limited else None


def _failure(response: httpx.Response) -> GraderError:
    path = response.url.path
    if response.status_code == HTTPStatus.UNAUTHORIZED:
        return GraderError("GitHub refused the token: it is wrong, or has expired.", _TOKEN_FIX)
    if response.status_code == HTTPStatus.NOT_FOUND:
        return NotFound(f"GitHub has no {path}, or the token cannot see it.")
    if b"too quickly" in response.content:
        fix = "Run this again in an hour; it goes on from where it stopped."
        return GraderError("GitHub will create no more repositories for now.", fix)
    said = (_json(response) or {}).get("message", "")
    return ApiError(f"GitHub answered {response.status_code} for {path}: {said.rstrip('.')}.")
