import csv
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import mkdtemp

import pytest

from grader.course.config.settings import load_course
from grader.server.app import course_app
from grader.server.running import open_service
from tests.course.conftest import course as course


def tokens_of(course, url="http://127.0.0.1:9"):
    output = course.run("links", "--url", url, "--out", "links.csv", "--staff").output
    rows = csv.DictReader(course.read("links.csv").splitlines())
    tokens = {row["student"]: row["link"].rpartition("/")[2] for row in rows}
    return tokens | {"staff": re.search(r"/s/(\w+)", output)[1]}


class Visits:
    """Requests by name, through Flask's test client or a real HTTP client."""

    def __init__(self, client, tokens):
        self.client, self.tokens = client, tokens

    def post(self, who, path, answer, **more):
        headers = {"Authorization": f"Bearer {self.tokens.get(who, who)}"}
        return self.client.post(
            f"/api/{path}", json={"answer": str(answer), **more}, headers=headers
        )

    def submit(self, who, part, answer, status=200, exercise="sums", **more):
        response = self.post(who, f"sets/week1/{exercise}/{part}/submit", answer, **more)
        assert response.status_code == status, response.text
        return response.json() if callable(response.json) else response.json

    def page(self, who, path="", status=200):
        response = self.client.get(f"/s/{self.tokens.get(who, who)}{path}", follow_redirects=True)
        assert response.status_code == status, response.text
        return response.text


@pytest.fixture
def serve(course):
    """Issue the set with these settings, and serve it in this process."""
    with ExitStack() as stack:

        def start(*settings):
            course.decide(*settings)
            course.issue()
            service = stack.enter_context(open_service(load_course(), None, processes=0))
            return Visits(course_app(service).test_client(), tokens_of(course))

        yield start


@contextmanager
def running(*arguments):
    """A command that serves, as a process of its own. Gives it and the first address it prints."""
    command = [sys.executable, "-m", "grader", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        try:
            printed = []
            for line in process.stdout:
                printed.append(line)
                if address := re.search(r"http://127\S+", line):
                    break
            else:
                pytest.fail("".join(printed))
            yield process, address[0]
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def postgres():
    """The URL of a new PostgreSQL cluster, which listens only on a socket in its own folder."""
    if sys.platform != "linux":
        pytest.skip("PostgreSQL is tested on Linux.")
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not (initdb := shutil.which("initdb") or next(reversed(installed), None)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed.")
    folder = Path(mkdtemp(prefix="pg"))
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    if user:
        shutil.chown(folder, user)

    def run(program, *arguments):
        command = [Path(initdb).with_name(program), "-D", folder / "data", *arguments]
        subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    run("initdb", "--auth=trust", "--username=grader", "--encoding=UTF8", "--no-sync")
    run("pg_ctl", "start", "--wait", "-o", f"-k {folder} -c listen_addresses=")
    yield f"postgresql://grader@/postgres?host={folder}"
    run("pg_ctl", "stop", "--mode=immediate")
    shutil.rmtree(folder)
