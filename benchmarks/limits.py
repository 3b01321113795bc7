"""Print the slowest of each sort of job, in units of one `import sympy`, against its limit."""

import argparse
import shutil
import statistics
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from answers import timed
from commands import OWN_EXERCISES, RUNS, Checkout, make_course, write_work

from grader.exercise.spec.library import library_names

CLASS_SETS = ("coins", "counts", "regression")
Times = Iterator[tuple[float, str]]  # CPU seconds, and what took them


def issue_textbook(checkout: Checkout) -> Times:
    for path in sorted(OWN_EXERCISES.glob("*.yaml")):
        make_course(checkout.scratch / path.stem, 100, {"one": f"exercises/{path.name}"})
        shutil.rmtree(checkout.scratch / "cache", ignore_errors=True)
        yield checkout.seconds(path.stem, "issue one"), path.stem


def lint_library(checkout: Checkout) -> Times:
    for name in library_names():
        yield checkout.seconds(".", f"lint {name}"), name


def issue_class(checkout: Checkout) -> Times:
    for name in CLASS_SETS:
        make_course(checkout.scratch / name, 1000)
        yield checkout.seconds(name, f"issue {name}"), name


def grade_keys(checkout: Checkout) -> Times:
    for name in CLASS_SETS:
        if not (checkout.scratch / name).exists():
            make_course(checkout.scratch / name, 1000)
            checkout.seconds(name, f"issue {name}")
        checkout.seconds(name, f"key {name} --out work")
        yield checkout.seconds(name, f"grade {name} --submissions work"), name


def start_cold(checkout: Checkout) -> Times:
    make_course(checkout.scratch / "cold" / "coins", 1)
    checkout = Checkout(checkout.source, checkout.scratch / "cold")
    checkout.seconds("coins", "issue coins")
    write_work(checkout, "coins")
    course = checkout.scratch / "coins"
    shutil.copy(course / "work/s0/answers.txt", course / "handouts/coins/s0")
    for command in ("check handouts/coins/s0", "compare D/N 1-(N-D)/N"):
        runs = (checkout.seconds("coins", command, check=False) for _ in range(RUNS))
        yield statistics.median(runs), command.split()[0]


class Job(NamedTuple):
    title: str
    limit: float
    times: Callable[[Checkout], Times]


JOBS = {
    "textbook": Job("Issue a textbook exercise to 100, from an empty cache", 20, issue_textbook),
    "lint": Job("`lint` a library exercise, 500 variants", 40, lint_library),
    "answers": Job("Mark one odd answer", 2, lambda _: timed()),
    "issue": Job("Issue three library exercises to 1,000", 15, issue_class),
    "grade": Job("Grade their keys", 20, grade_keys),
    "cold": Job("A cold `check` or `compare`", 0.5, start_cold),
}


def row(job: Job, checkout: Checkout) -> str:
    """The unit is measured before and after each job, since a machine's pace drifts."""
    units = [checkout.python_seconds(".", ["-c", "import sympy"]) for _ in range(RUNS)]
    times = sorted(job.times(checkout), reverse=True)
    units += [checkout.python_seconds(".", ["-c", "import sympy"]) for _ in range(RUNS)]
    unit = statistics.median(units)
    found = [(seconds / unit, what) for seconds, what in times]
    shown = [each for each in found if each[0] > job.limit] or found[:1]
    slowest = "; ".join(f"{what[:60]} {size:.{2 if size < 1 else 1}f}" for size, what in shown)
    within = f"{sum(size <= job.limit for size, _ in found)} of {len(found)}"
    median = statistics.median(size for size, _ in found)
    return f"| {job.title} | {job.limit} | {within} | {median:.2g} | {slowest} | {unit:.2f} s |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=JOBS)
    names = parser.parse_args().jobs
    print("| Job | Limit | Within it | Median | The slowest, or every miss | Unit |")
    print("| --- | --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        checkout = Checkout(Path(__file__).resolve().parents[1], Path(scratch))
        for name in names:
            print(row(JOBS[name], checkout), flush=True)


if __name__ == "__main__":
    main()
