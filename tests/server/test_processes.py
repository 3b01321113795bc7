"""Real servers on loopback: races, kills, PostgreSQL, and collecting from another machine."""

import os
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest

from grader.server.listening import CONNECTIONS_KEPT
from grader.server.pool import WorkerPool
from grader.server.refusals import Refusal
from grader.server.worker import StudentSet, Worker
from tests.server.conftest import Visits, running, tokens_of


@pytest.mark.parametrize("database", ["sqlite:///shared.db", "postgres"])
def test_two_servers_give_no_extra_attempt_and_a_kill_loses_nothing(course, database, request):
    url = request.getfixturevalue(database) if database == "postgres" else database
    course.decide("attempts: 3")
    course.issue()
    tokens, (a, b) = tokens_of(course), course.numbers("s1")
    with ExitStack() as stack:
        command = "serve", "--port", 0, "--database", url, "--jobs", 1
        servers = [stack.enter_context(running(*command)) for _ in range(2)]
        clients = [httpx.Client(base_url=base, timeout=60, trust_env=False) for _, base in servers]
        sites = [Visits(stack.enter_context(client), tokens) for client in clients]

        def guess(number):
            return sites[number % 2].post("s1", "sets/week1/sums/sum/submit", number).status_code

        with ThreadPoolExecutor(20) as pool:
            assert Counter(pool.map(guess, range(20))) == {200: 3, 409: 17}
        sites[0].post("s1", "sets/week1/sums/product/draft", "a draft")
        assert "a draft" in sites[1].page("s1", "/sets/week1")
        assert sites[1].submit("s1", "product", a * b)["score"] == 3
        for process, _ in servers:
            process.kill()
            logged = process.stdout.read()  # it ends only when the marking processes have gone too
            assert not any(token in logged for token in tokens.values())
    course.run("collect", "week1")
    course.grade()
    assert course.scores()["s1"] == "3"
    assert course.run("explain", "week1", "s1").output.count("verdicts given") == 4


def test_another_clone_collects_over_http_and_waits_if_it_cannot(course, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    course.issue()
    with running("serve", "--port", 0, "--jobs", 1) as (_, address):
        with httpx.Client(base_url=address, timeout=60) as client:
            Visits(client, tokens_of(course, address)).submit(
                "s1", "sum", sum(course.numbers("s1"))
            )
        shutil.copytree(".", "../laptop", ignore=shutil.ignore_patterns(".server"))
        monkeypatch.chdir("../laptop")
        assert "1 received" in course.run("collect", "week1").output
        port = address.rpartition(":")[2]
        with (
            pytest.raises(pytest.fail.Exception, match="Cannot listen"),
            running("serve", "--port", port),
        ):
            pass
        shutil.rmtree(".server")
    course.grade()
    assert course.scores()["s1"] == "1"
    assert "did not give its answers" in course.run("return", "week1", status=1).output


def test_a_database_is_not_left_behind_or_shared_with_another_course(course, serve, monkeypatch):
    serve().submit("s1", "sum", 1)
    assert (
        "grader collect" in course.run("serve", "--database", "sqlite:///new.db", status=1).output
    )
    course.run("init", "../other")
    shutil.copytree(".server", "../other/.server")
    monkeypatch.chdir("../other")
    assert "another course" in course.run("serve", status=1).output


def _end_process(worker):
    os._exit(1)


def test_a_marking_process_passes_refusals_on_and_is_replaced_if_it_dies(course, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    course.issue()
    with closing(WorkerPool(Path.cwd(), 1, ["week1", "gone"])) as pool:
        with pytest.raises(Refusal, match="no such part"):
            pool.run("week1", Worker.check_part, StudentSet("week1", "s1"), "sums", "other")
        with pytest.raises(RuntimeError, match="TypeError"):
            pool.run("week1", Worker.read)
        with pytest.raises(Refusal, match="Try again"):
            pool.run("", _end_process)
        assert pool.run("week1", Worker.check_fitness, "week1")[0]


def test_idle_connections_do_not_fill_the_server(course):
    with running("serve", "--port", 0, "--jobs", 1) as (_, address), ExitStack() as stack:
        kept = []
        for _ in range(2 * CONNECTIONS_KEPT):
            connection = stack.enter_context(closing(HTTPConnection(urlsplit(address).netloc)))
            connection.request("GET", "/")
            with connection.getresponse() as response:
                assert b"Sample course" in response.read()
                kept.append(not response.will_close)
    assert sum(kept) == CONNECTIONS_KEPT
