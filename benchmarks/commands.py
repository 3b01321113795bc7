"""Time every command as a whole process, in units of the CPU time of `import sympy`.

python benchmarks/commands.py                  classes of 30, 1,000 and 10,000
python benchmarks/commands.py 100000 --core    only the jobs on a class, with one set
"""

import argparse
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SETS = {
    "plain": "coin-mle, sentence-letters, coin-map",
    "plots": "fish-slope, fish-line, fish-uniform-noise",
    "other": "poisson-rate, bigram-model, normal-mean-variance",
    "numerical": "censored-lifetimes, genetic-linkage, beta-posterior",
}
# In units, for a class of 1,000.
TARGETS = {f"{job} {name}": 20 for job in ("grade right", "grade wrong") for name in SETS}
TARGETS |= {f"issue {name}": 45 if name == "plots" else 10 for name in SETS}
PDF_STUDENTS = 100
UNIT_RUNS = 5  # the unit is the median of the latest imports


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # of the largest process


def run(folder: Path, *arguments: str) -> Cost:
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
    process = subprocess.Popen([sys.executable, *arguments], cwd=folder, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{' '.join(arguments)} failed")
    scale = 1e6 if sys.platform == "darwin" else 1e3
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / scale)


def grader(folder: Path, command: str) -> Cost:
    return run(folder, "-m", "grader", *command.split())


def write_settings(folder: Path, solutions: bool) -> None:
    sets = "".join(
        f"  {name}:\n    exercises: [{exercises}]\n    solutions: {str(solutions).lower()}\n"
        for name, exercises in SETS.items()
    )
    (folder / "course.yaml").write_text(f"title: Sample\nseed: sample\nsets:\n{sets}", "utf-8")


def make_course(folder: Path, students: int) -> Path:
    folder.mkdir()
    write_settings(folder, solutions=False)
    rows = "".join(f"s{n},Sample Student {n}\n" for n in range(students))
    (folder / "roster.csv").write_text(f"id,name\n{rows}", "utf-8")
    return folder


def spoil(keys: Path) -> None:
    """Make a quarter of the answers wrong, each in its own way, since wrong ones cost more."""
    chance = random.Random(0)

    def answer(line: re.Match[str]) -> str:
        return f"{line[0]} + {chance.random():.4f}" if chance.random() < 0.25 else line[0]

    for path in sorted(keys.glob("*/answers.txt")):
        text = re.sub(r"^\w+ = .+$", answer, path.read_text("utf-8"), flags=re.MULTILINE)
        path.write_text(text, "utf-8")


def grade_afresh(course: Path, name: str, solutions: bool) -> Cost:
    for earlier in ("received", "results"):
        shutil.rmtree(course / earlier / name, ignore_errors=True)
    write_settings(course, solutions)
    return grader(course, f"grade {name} --submissions {name}")


def class_jobs(course: Path, core: bool) -> Iterator[tuple[str, Cost]]:
    """Grading is timed at its cheapest, and then with wrong answers and worked solutions."""
    for name in list(SETS)[:1] if core else SETS:
        yield f"issue {name}", grader(course, f"issue {name}")
        yield f"key {name}", grader(course, f"key {name} --out {name}")
        yield f"grade right {name}", grade_afresh(course, name, solutions=False)
        spoil(course / name)
        yield f"grade wrong {name}", grade_afresh(course, name, solutions=True)
    yield "regrade plain", grader(course, "grade plain")
    yield "report plain", grader(course, "report plain")
    yield "export long", grader(course, "export long plain --out exported")
    yield "explain", grader(course, "explain plain s1")


def single_jobs() -> Iterator[tuple[str, float | None]]:
    """Commands whose cost does not depend on the class, with their targets."""
    yield from (("--help", 0.4), ("check handouts/plain/s1", 0.4), ("compare 1/2 0.5", 0.4))
    yield "practice coin-mle", 2
    yield from ((f"export pdf {name} --out pdf", 12) for name in ("plain", "plots"))
    untargeted = ("list", "init ../new", "solve coin-mle", "lint coin-mle", "demo ../demo")
    banks = ("export moodle plain --out bank", "export canvas plain --out bank")
    yield from ((command, None) for command in (*untargeted, *banks))


class Table:
    """Prints each job in a unit measured beside it, since a machine's speed drifts."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.imports = deque((self._import() for _ in range(UNIT_RUNS)), UNIT_RUNS)
        print(f"{'job':32}{'students':>9}{'seconds':>9}{'units':>9}{'MB':>7}  target")

    def _import(self) -> float:
        return run(self.folder, "-c", "import sympy").seconds

    def show(self, job: str, students: int | str, cost: Cost, target: float | None) -> None:
        self.imports.extend(self._import() for _ in range(2))
        units = cost.seconds / statistics.median(self.imports)
        verdict = f"{target:g} {'met' if units <= target else 'MISSED'}" if target else ""
        figures = f"{cost.seconds:9.2f}{units:9.2f}{cost.megabytes:7.0f}"
        print(f"{job:32}{students:>9}{figures}  {verdict}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sizes", nargs="*", type=int, default=[30, 1000, 10000])
    parser.add_argument(
        "--core", action="store_true", help="only the jobs on a class, with one set"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        os.environ["GRADER_CACHE"] = str(root / "cache")
        warm = make_course(root / "warm", PDF_STUDENTS)
        for name in SETS:
            grader(warm, f"issue {name}")
        table = Table(root)
        for command, target in () if options.core else single_jobs():
            students = PDF_STUDENTS if "pdf" in command else ""
            table.show(command, students, grader(warm, command), target)
        for size in options.sizes:
            for job, cost in class_jobs(make_course(root / str(size), size), options.core):
                table.show(job, size, cost, TARGETS.get(job) if size == 1000 else None)


if __name__ == "__main__":
    main()
