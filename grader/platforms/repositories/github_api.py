"""GitHub's REST API: where it is, the token, paging and rate limits."""

import json
import os
import re
import shutil
import subprocess
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from email.message import Message
from http import HTTPStatus
from http.client import HTTPException
from threading import Event, Lock
from time import monotonic, time
from typing import Any
from urllib.parse import urljoin, urlsplit
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request

from grader.errors import GraderError

API_VERSION = "2026-03-10"
ATTEMPTS = 6
WAIT_LIMIT = 3700  # seconds; GitHub's longest limits last an hour
REQUEST_TIME_LIMIT = 30
WRITE_LIMITS = ((80, 60), (500, 3600))  # so many requests in so many seconds

_LONG_WAIT = 5  # seconds
_TOKEN_FIX = "Run `gh auth login`, or set GH_TOKEN (in the workflow, the secret STUDENTS_TOKEN)."
_NEXT_PAGE = re.compile(r'<([^>]+)>;\s*rel="next"')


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


@dataclass(frozen=True, slots=True)
class _Response:
    url: str
    status: int
    headers: Message
    body: bytes

    def json(self) -> Any:
        try:
            return json.loads(self.body or "null")
        except ValueError:
            raise ApiError(f"{self.url} did not answer in JSON (status {self.status}).") from None


@dataclass(slots=True)
class GitHub:
    tell: Callable[[str], None]
    token: str = field(default_factory=_find_token, repr=False)
    address: str = field(default_factory=_api_url)
    stopped: Event = field(default_factory=Event)  # ends any wait, as after Ctrl-C
    clock: Callable[[], float] = monotonic
    _versioned: bool = field(default=True, init=False)
    _write_times: deque[float] = field(
        default_factory=lambda: deque(maxlen=max(count for count, _ in WRITE_LIMITS)), init=False
    )
    _writing: Lock = field(default_factory=Lock, init=False)

    def call(self, method: str, path: str, body: object = None) -> Any:
        return self._request(method, self.address + path, body).json()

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
            yield from response.json()
            link = _NEXT_PAGE.search(response.headers.get("Link", ""))
            url = urljoin(url, link[1]) if link else ""

    def _request(self, method: str, url: str, body: object = None) -> _Response:
        send = self._send if method == "GET" else self._send_paced
        for attempt in range(ATTEMPTS):
            versioned = self._versioned  # another thread may change it meanwhile
            response = send(method, url, body)
            if response.status < HTTPStatus.MULTIPLE_CHOICES:
                return response
            if response.status == HTTPStatus.BAD_REQUEST and versioned:
                # Enterprise Server before 3.21 refuses the version. Its default serves as well.
                self._versioned = False
                continue
            if moved := response.headers.get("Location"):
                url = urljoin(url, moved)
                continue
            wait = _wait_after(response, attempt)
            if wait is None or wait > WAIT_LIMIT or attempt == ATTEMPTS - 1:
                break
            self.tell(f"GitHub is busy or limiting requests. Waiting {wait:.0f} seconds.")
            if self.stopped.wait(wait):
                break
        raise _failure(response)

    def _send_paced(self, method: str, url: str, body: object) -> _Response:
        """One write at a time, and no sooner than GitHub's limits on creating allow."""
        with self._writing:
            wait = self._wait_to_write()
            if wait >= _LONG_WAIT:
                length = f"{wait / 60:.0f} minutes" if wait >= 120 else f"{wait:.0f} seconds"
                self.tell(f"GitHub limits how fast things are created. Waiting {length}.")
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

    def _send(self, method: str, url: str, body: object) -> _Response:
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
        data = None if body is None else json.dumps(body).encode()
        # No redirect handler: urllib's would carry the token to any host.
        opener = OpenerDirector()
        for handler in (ProxyHandler(), HTTPHandler(), HTTPSHandler()):
            opener.add_handler(handler)
        try:
            request = Request(url, data, headers, method=method)
            with opener.open(request, timeout=REQUEST_TIME_LIMIT) as answer:
                return _Response(url, answer.status, answer.headers, answer.read())
        except (OSError, HTTPException) as error:
            cause = f"Cannot reach {self.address}: {getattr(error, 'reason', error)}."
            raise ApiError(cause, "Check the network, and run this again.") from None


def _wait_after(response: _Response, attempt: int) -> float | None:
    """The seconds to wait, by GitHub's rules, or None if trying again will not help."""
    headers = response.headers
    if response.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return 2.0**attempt
    if response.status not in (HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS):
        return None
    if headers.get("retry-after", "").isdigit():
        return float(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0" and "x-ratelimit-reset" in headers:
        return max(float(headers["x-ratelimit-reset"]) - time(), 0) + 1
    limited = response.status == HTTPStatus.TOO_MANY_REQUESTS or b"rate limit" in response.body
    return 60 * 2.0**attempt if limited else None


def _failure(response: _Response) -> GraderError:
    path = urlsplit(response.url).path
    if response.status == HTTPStatus.UNAUTHORIZED:
        return GraderError("GitHub refused the token: it is wrong, or has expired.", _TOKEN_FIX)
    if response.status == HTTPStatus.NOT_FOUND:
        return NotFound(f"GitHub has no {path}, or the token cannot see it.")
    if b"too quickly" in response.body:
        fix = "Run this again in an hour; it goes on from where it stopped."
        return GraderError("GitHub will create no more repositories for now.", fix)
    said = (response.json() or {}).get("message", "")
    return ApiError(f"GitHub answered {response.status} for {path}: {said.rstrip('.')}.")
