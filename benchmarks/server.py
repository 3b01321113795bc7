"""Print the server's figures in docs/performance.md: CPU an answer, and an exam's waiting times."""

import argparse
import asyncio
import csv
import os
import platform
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path

import httpx
import psutil
from commands import SETS, Checkout, as_a_class_would

from grader.platforms.served.access import course_access
from grader.platforms.served.database import Database

SET = "exam"
FULL_CLASS = 2000  # which opens the exam within a minute; a smaller class does so at the same rate
THINKING_SECONDS = 30  # between a student's answers, on average
TIMEOUT = 20  # seconds, as on the page


@dataclass
class Candidate:
    id: str
    token: str
    answers: list[tuple[str, str]]  # each part's path, and what is typed there
    shown: float = 0  # the sum of the marks that the server gave


@dataclass
class Tally:
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: Counter[str] = field(default_factory=Counter)
    acknowledged: set[tuple[str, str]] = field(default_factory=set)


@dataclass(frozen=True)
class Server:
    process: psutil.Process
    address: str

    def cpu(self) -> float:
        """Seconds so far, with its marking processes."""
        family = (self.process, *self.process.children(recursive=True))
        return sum(sum(each.cpu_times()[:2]) for each in family)


def issue(checkout: Checkout, exercises: str, size: int) -> list[Candidate]:
    folder = checkout.scratch / "issued"
    folder.mkdir()
    settings = f"title: Sample\nseed: sample\nsets:\n  {SET}:\n    exercises: [{exercises}]\n"
    (folder / "course.yaml").write_text(f"{settings}    attempts: 3\n", "utf-8")
    rows = "".join(f"s{n},Sample Student {n}\n" for n in range(size))
    (folder / "roster.csv").write_text(f"id,name\n{rows}", "utf-8")
    shutil.copytree(Path(__file__).parent / "exercises", folder / "exercises")
    checkout.seconds("issued", f"issue {SET}")
    checkout.seconds("issued", f"key {SET} --out ../keys")
    access, chance, candidates = course_access(folder), random.Random(0), []
    for name in (f"s{n}" for n in range(size)):
        key = (checkout.scratch / "keys" / name / "answers.txt").read_text("utf-8")
        answers = [
            (f"{exercise}/{part}", as_a_class_would(typed, chance))
            for exercise, lines in re.findall(r"(?ms)^\[(.+?)\]$(.*?)(?=^\[|\Z)", key)
            for part, typed in re.findall(r"(?m)^([\w.-]+) = (.+)$", lines)
        ]
        candidates.append(Candidate(name, access.token(name), answers))
    return candidates


@contextmanager
def serving(checkout: Checkout, course: str, database: str) -> Iterator[Server]:
    """It ends by being killed, so that an answer counts as kept only if it is in the database."""
    command = [sys.executable, "-m", "grader", "serve", "--port", "0", "--database", database]
    paths = {"PYTHONPATH": str(checkout.source), "GRADER_CACHE": str(checkout.scratch / "cache")}
    with subprocess.Popen(
        command, cwd=checkout.scratch / course, env=os.environ | paths, stdout=subprocess.PIPE
    ) as process:
        try:
            found = (re.search(r"http://127[\d.:]+", line.decode()) for line in process.stdout)
            server = Server(psutil.Process(process.pid), next(filter(None, found))[0])
            before = -1.0
            while (spent := server.cpu()) > before + 0.05:  # until it has loaded the set
                before = spent
                time.sleep(1)
            yield server
        finally:
            process.kill()


@contextmanager
def postgres() -> Iterator[str]:
    """A new cluster with its default settings, which listens only on a socket in its own folder."""
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not (initdb := shutil.which("initdb") or next(reversed(installed), None)):
        sys.exit("PostgreSQL is not installed. Leave it out with `--figures cpu exam`.")
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program: str, *arguments: str) -> None:
            command = [Path(initdb).with_name(program), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--auth=trust", "--username=grader", "--encoding=UTF8")
        run("pg_ctl", "start", "--wait", "-o", f"-k {folder} -c listen_addresses=")
        try:
            yield f"postgresql://grader@/postgres?host={folder}"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


def fresh_course(checkout: Checkout, name: str) -> str:
    """A copy of the issued course. Gives the URL of a SQLite database for it."""
    ignored = shutil.ignore_patterns("handouts")
    shutil.copytree(checkout.scratch / "issued", checkout.scratch / name, ignore=ignored)
    return f"sqlite:///{checkout.scratch / name}.db"


def import_sympy() -> float:
    before = os.times()
    subprocess.run([sys.executable, "-c", "import sympy"], check=True)
    return sum(os.times()[2:4]) - sum(before[2:4])


def cpu_figure(checkout: Checkout, candidates: list[Candidate], count: int) -> None:
    """Only the first student is left out, who pays for lint and for late imports."""
    first, *others = candidates
    answers = [(each, *answer) for each in others for answer in each.answers][:count]
    database, imports = fresh_course(checkout, "cpu"), [import_sympy() for _ in range(3)]
    with (
        serving(checkout, "cpu", database) as server,
        httpx.Client(base_url=server.address, timeout=120, trust_env=False) as client,
    ):

        def submit(candidate: Candidate, part: str, typed: str) -> str:
            headers = {"Authorization": f"Bearer {candidate.token}"}
            path = f"/api/sets/{SET}/{part}/submit"
            reply = client.post(path, json={"answer": typed}, headers=headers)
            return str(reply.raise_for_status().json()["outcome"])

        for answer in first.answers:
            submit(first, *answer)
        before = server.cpu()
        outcomes = Counter(submit(*answer) for answer in answers)
        spent = server.cpu() - before
    sympy = statistics.median(imports + [import_sympy() for _ in range(3)])
    each = spent / len(answers)
    print(
        f"{len(answers):,} answers ({', '.join(f'{n} {x}' for x, n in outcomes.most_common())}) "
        f"took {1000 * each:.1f} ms of CPU each. `import sympy` took {sympy:.2f} s, "
        f"so 1,000 answers cost {1000 * each / sympy:.1f} of them.\n",
        flush=True,
    )


async def sit_exam(servers: list[Server], candidates: list[Candidate], thinking: float) -> Tally:
    """Each student has their own connections, and requests go to the servers in turn."""
    tally, addresses = Tally(), cycle(server.address for server in servers)
    tls = httpx.create_ssl_context()  # never used, but each client would make its own

    async def sit(candidate: Candidate) -> None:
        chance, headers = (
            random.Random(candidate.id),
            {"Authorization": f"Bearer {candidate.token}"},
        )

        async def ask(kind: str, path: str, typed: str | None = None) -> httpx.Response | None:
            method, body = ("GET", None) if typed is None else ("POST", {"answer": typed})
            started, reply = time.perf_counter(), None
            try:
                sent = client.request(method, next(addresses) + path, json=body, headers=headers)
                reply = (await sent).raise_for_status()
            except httpx.HTTPStatusError as error:
                tally.errors[str(error.response.status_code)] += 1
            except httpx.HTTPError as error:
                tally.errors[type(error).__name__] += 1
            tally.seconds[kind].append(time.perf_counter() - started)
            return reply

        await asyncio.sleep(chance.uniform(0, 60 * len(candidates) / FULL_CLASS))
        async with httpx.AsyncClient(verify=tls, timeout=TIMEOUT, trust_env=False) as client:
            await ask("open the sheet", f"/s/{candidate.token}/sets/{SET}")
            candidate.shown = 0
            for part, typed in candidate.answers:
                await asyncio.sleep(chance.uniform(0, 2 * thinking))
                await ask("read an answer", f"/api/sets/{SET}/{part}/read", typed)
                if reply := await ask("mark an answer", f"/api/sets/{SET}/{part}/submit", typed):
                    tally.acknowledged.add((candidate.id, part))
                    candidate.shown += reply.json().get("best", 0)

    await asyncio.gather(*map(sit, candidates))
    return tally


def exam_figure(
    checkout: Checkout, candidates: list[Candidate], thinking: float, shared: str | None
) -> None:
    course = "shared" if shared else "alone"
    own = fresh_course(checkout, course)
    url = shared or own
    with ExitStack() as stack:
        servers = [
            stack.enter_context(serving(checkout, course, url)) for _ in range(2 if shared else 1)
        ]
        before, started = sum(map(Server.cpu, servers)), time.perf_counter()
        tally = asyncio.run(sit_exam(servers, candidates, thinking))
        spent, lasted = sum(map(Server.cpu, servers)) - before, time.perf_counter() - started
    with closing(Database(url)) as database:
        kept = {(each.student, f"{each.exercise}/{each.part}") for each in database.answers(SET)}
    checkout.seconds(course, f"collect {SET}")
    checkout.seconds(course, f"grade {SET}")
    grades = (checkout.scratch / course / "results" / SET / "grades.csv").read_text("utf-8")
    graded = {row["student"]: float(row["score"]) for row in csv.DictReader(grades.splitlines())}
    differing = sum(abs(graded[each.id] - each.shown) > 0.001 for each in candidates)
    print(
        f"{'Two servers on PostgreSQL' if shared else 'One server on SQLite'}: "
        f"{len(candidates):,} students for {lasted:.0f} s, with {spent:.0f} s of the servers' CPU. "
        f"Errors: {dict(tally.errors) or 0}. Answers acknowledged: {len(tally.acknowledged):,}; "
        f"lost: {len(tally.acknowledged - kept)}. Marks unlike those of `grade`: {differing}.\n"
    )
    print("| Request | Number | Median, ms | 99th percentile, ms |\n| --- | --- | --- | --- |")
    for kind, seconds in tally.seconds.items():
        cuts = statistics.quantiles(seconds, n=100, method="inclusive")
        print(f"| {kind} | {len(seconds):,} | {1000 * cuts[49]:.0f} | {1000 * cuts[98]:.0f} |")
    print(flush=True)


def main() -> None:
    figures = "cpu", "exam", "postgres"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("students", nargs="?", type=int, default=FULL_CLASS)
    parser.add_argument("--figures", nargs="+", choices=figures, default=figures)
    parser.add_argument("--set", choices=SETS, default="coins")
    parser.add_argument("--answers", type=int, default=1000, help="for the CPU figure")
    parser.add_argument("--thinking", type=float, default=THINKING_SECONDS, help="mean seconds")
    options = parser.parse_args()
    if options.students < 2:
        parser.error("Give at least 2 students.")
    _, most_files = psutil.Process().rlimit(psutil.RLIMIT_NOFILE)
    psutil.Process().rlimit(psutil.RLIMIT_NOFILE, (most_files, most_files))
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    with tempfile.TemporaryDirectory() as scratch:
        checkout = Checkout(Path(__file__).resolve().parents[1], Path(scratch))
        candidates = issue(checkout, SETS[options.set], options.students)
        if "cpu" in options.figures:
            cpu_figure(checkout, candidates, options.answers)
        if "exam" in options.figures:
            exam_figure(checkout, candidates, options.thinking, None)
        if "postgres" in options.figures:
            with postgres() as url:
                exam_figure(checkout, candidates, options.thinking, url)


if __name__ == "__main__":
    main()
