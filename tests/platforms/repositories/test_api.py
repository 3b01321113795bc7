"""The API's version, and the pace of writing. Time passes only on a pretended clock."""

import json
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from grader.platforms.repositories.github_api import ApiError, GitHub

UNKNOWN_VERSION = {"message": "Bad Request", "errors": "That is not a supported version."}


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        server, version = self.server, self.headers.get("X-GitHub-Api-Version")
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        server.asked.append(version)
        server.now += server.latency
        if self.command != "GET":
            server.writes.append(server.now)
        known = version in (None, *server.versions)
        status, body = (server.status, {"message": "Said"}) if known else (400, UNKNOWN_VERSION)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    do_GET = do_POST = do_PUT = do_DELETE = answer

    def log_message(self, *_):
        pass


class Server(HTTPServer):
    """A GitHub that answers anything, and owns the clock."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.versions, self.status = ["2022-11-28", "2026-03-10"], 200
        self.now, self.latency, self.interrupted = 0.0, 0.125, False
        self.asked, self.writes, self.waits, self.told = [], [], [], []
        address = f"http://127.0.0.1:{self.server_port}"
        self.api = GitHub(self.told.append, "token", address, self, lambda: self.now)

    def wait(self, seconds):
        self.waits.append(seconds)
        self.now += seconds
        return self.interrupted

    def write(self, count):
        for number in range(count):
            self.api.call(("POST", "PUT", "DELETE")[number % 3], "/thing", {})

    def shortest_time_for(self, count):
        runs = zip(self.writes, self.writes[count - 1 :], strict=False)
        return min(last - first for first, last in runs)


@pytest.fixture
def server():
    with Server() as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_the_version_is_named(server):
    server.api.call("GET", "/thing")
    server.write(1)
    assert server.asked == ["2026-03-10"] * 2


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_an_older_enterprise_server_is_asked_for_its_own_version(server, method):
    server.versions = ["2022-11-28"]
    assert [server.api.call(method, "/thing") for _ in range(2)] == [{"message": "Said"}] * 2
    assert (server.asked, server.waits, server.told) == (["2026-03-10", None, None], [], [])


def test_threads_that_are_all_refused_the_version_all_go_on(server):
    server.versions = ["2022-11-28"]
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(server.api.exists, ["/thing"] * 8))


@pytest.mark.parametrize(("status", "requests"), [(400, 2), (451, 1)])
def test_another_refusal_is_reported(server, status, requests):
    server.status = status
    with pytest.raises(ApiError, match=f"{status} for /thing: Said"):
        server.write(1)
    assert len(server.asked) == requests


def test_a_small_class_never_waits_and_nor_does_reading(server):
    server.latency = 0
    server.write(80)
    assert all(server.api.exists("/thing") for _ in range(100))
    assert (server.waits, server.told) == ([], [])


def test_a_large_class_keeps_within_both_limits_and_waits_no_longer(server):
    server.write(600)
    assert 60 <= server.shortest_time_for(81) < 61
    assert 3600 <= server.shortest_time_for(501) < 3601
    assert server.now < 3600 + 2 * 60
    waits = [line.partition("Waiting ")[2] for line in server.told]
    assert waits == ["50 seconds."] * 6 + ["54 minutes.", "50 seconds."]


def test_threads_share_the_limits(server):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(server.write, [45] * 4))
    assert len(server.writes) == 180
    assert server.shortest_time_for(81) >= 60


def test_an_interrupted_wait_writes_nothing(server):
    server.interrupted = True
    with pytest.raises(ApiError, match="Stopped while waiting"):
        server.write(81)
    assert len(server.writes) == 80
