"""GitHub, played on loopback: its REST API, and git over HTTP from real bare repositories."""

import base64
import json
import os
import re
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.platforms.repositories.repositories import git

TOKEN = "sample_token_0123456789"
LOGIN = base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()
ORGANISATION = "sample-org"
PAGE = 3  # small, so that every list needs paging

_HOOK = """#!/bin/sh
while read before after ref; do echo "$before $after $ref $(cat ../../clock)" >> activity; done
"""


class FakeGitHub:
    def __init__(self, root):
        self.root = root
        self.users, self.members, self.public = set(), set(), set()
        self.collaborators, self.invitations, self.renamed = {}, {}, {}
        self.base_permission = "none"
        self.requests = []  # (method, path, authorization)
        self.scripted = []  # answers to give before any other
        self.allowance = None  # requests until the rate limit strikes
        self.reset = self.refusals = 0
        self._lock = threading.Lock()
        (root / "hooks").mkdir(parents=True)
        (root / "hooks" / "post-receive").write_text(_HOOK)
        (root / "hooks" / "post-receive").chmod(0o755)
        self.set_clock("2020-02-01T09:00:00Z")
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self.server.github = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def set_clock(self, timestamp):
        (self.root / "clock").write_text(timestamp)

    def path(self, name):
        return self.root / ORGANISATION / f"{name}.git"

    def create(self, name):
        git(self.root, "init", "--bare", "--template=", "-b", "main", self.path(name))
        with (self.path(name) / "config").open("a") as config:
            config.write(f"[core]\nhooksPath = {self.root / 'hooks'}\n")
        (self.path(name) / "activity").touch()
        self.collaborators[name], self.invitations[name] = set(), []
        return self.path(name)

    def accept(self, name):
        self.collaborators[name] |= {i["invitee"]["login"] for i in self.invitations[name]}
        self.invitations[name] = []

    def api(self, method, target, body):
        with self._lock:
            if self.scripted:
                return self.scripted.pop(0)
            if self.allowance == 0:
                self.allowance, self.reset = None, int(time.time()) + 1
            elif self.allowance:
                self.allowance -= 1
            if time.time() < self.reset:
                self.refusals += 1
                limits = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(self.reset)}
                return 403, limits, {"message": "API rate limit exceeded"}
        path, query = urlsplit(target).path, dict(parse_qsl(urlsplit(target).query))
        found = self._find(method, path.removeprefix("/api/v3"), query, body)
        if isinstance(found, list):
            start = int(query.get("after", 0))
            link = f'<{self.url}{path}?{urlencode(query | {"after": start + PAGE})}>; rel="next"'
            return 200, {"Link": link} if found[start + PAGE :] else {}, found[start : start + PAGE]
        return found or (404, {}, {"message": "Not Found"})

    def _find(self, method, path, query, body):
        match method, path.split("/")[1:]:
            case "GET", ["users", login] if login in self.users:
                return 200, {}, {"login": login}
            case "GET", ["orgs", name] if name == ORGANISATION:
                return 200, {}, {"default_repository_permission": self.base_permission}
            case "GET", ["orgs", _, "members"]:
                return [{"login": login} for login in sorted(self.members)]
            case "POST", ["orgs", _, "repos"]:
                self.create(body["name"])
                self.public |= set() if body.get("private") else {body["name"]}
                return 201, {}, {}
            case _, ["repos", _, name, *_] if name in self.renamed:
                moved = f"{self.url}/api/v3{path.replace(name, self.renamed[name])}"
                return 301, {"Location": moved}, {"message": "Moved Permanently"}
            case _, ["repos", _, name, *rest] if name in self.collaborators:
                return self._in_repository(method, name, rest, query, body)
        return None

    def _in_repository(self, method, name, rest, query, body):
        match method, rest:
            case "GET", []:
                facts = {"full_name": f"{ORGANISATION}/{name}", "default_branch": "main"}
                return 200, {}, facts | {"private": name not in self.public}
            case "GET", ["activity"]:
                return self._activity(name, query["ref"])
            case "GET", ["collaborators", login] if login in self.collaborators[name]:
                return 204, {}, None
            case "PUT", ["collaborators", login] if login in self.users:
                invitation = {"id": len(self.requests), "invitee": {"login": login}}
                self.invitations[name].append(invitation | {"expired": False} | body)
                return 201, {}, invitation
            case "GET", ["invitations"]:
                return self.invitations[name]
            case "DELETE", ["invitations", number]:
                self.invitations[name] = [
                    i for i in self.invitations[name] if i["id"] != int(number)
                ]
                return 204, {}, None
        return None

    def _activity(self, name, branch):
        lines = (line.split() for line in (self.path(name) / "activity").read_text().splitlines())
        return [
            {"id": number, "before": before, "after": after, "ref": ref, "timestamp": timestamp}
            for number, (before, after, ref, timestamp) in enumerate(lines)
            if ref == f"refs/heads/{branch}"
        ][::-1]


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        github, authorization = self.server.github, self.headers.get("Authorization")
        github.requests.append((self.command, self.path, authorization))
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path.startswith("/api/") and authorization == f"Bearer {TOKEN}":
            status, headers, answer = github.api(self.command, self.path, json.loads(body or "0"))
            self.send(status, headers, b"" if answer is None else json.dumps(answer).encode())
        elif authorization == f"Basic {LOGIN}":
            self.send(200, *self.git_backend(body))
        else:
            self.send(401, {}, b'{"message": "Bad credentials"}')

    do_GET = do_POST = do_PUT = do_DELETE = answer

    def git_backend(self, body):
        variables = {
            "GIT_PROJECT_ROOT": str(self.server.github.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": "token",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": urlsplit(self.path).path,
            "QUERY_STRING": urlsplit(self.path).query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
        }
        output = subprocess.run(
            ["git", "http-backend"], input=body, env=os.environ | variables, capture_output=True
        ).stdout
        head, _, content = output.partition(b"\r\n\r\n")
        return dict(re.findall(r"([\w-]+): ([^\r]*)", head.decode())), content

    def send(self, status, headers, content):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
