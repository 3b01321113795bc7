"""Time every command as a whole process, in units of the CPU time of `import sympy`.

python benchmarks/commands.py                  classes of 30, 1,000 and 10,000
python benchmarks/commands.py 100000 --core    only issue, key and grade
"""

import argparse
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SETS = {
    "plain": "coin-mle, sentence-letters, coin-map",
    "plots": "fish-slope, fish-line, fish-uniform-noise",
    "other": "poisson-rate, bigram-model, normal-mean-variance",
}
# In units, for a class of 1,000.
TARGETS = {"issue plain": 10, "issue plots": 45, "issue other": 10, "grade plain": 20}
PDF_STUDENTS = 100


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


def make_course(folder: Path, students: int) -> Path:
    folder.mkdir()
    sets = "".join(
        # A past due date makes every feedback page carry its worked solution.
        f"  {name}:\n    exercises: [{exercises}]\n    due: 2020-01-01 12:00 UTC\n"
        for name, exercises in SETS.items()
    )
    (folder / "course.yaml").write_text(f"title: Sample\nseed: sample\nsets:\n{sets}", "utf-8")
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


def class_jobs(course: Path, core: bool) -> Iterator[tuple[str, Cost]]:
    for name in list(SETS)[:1] if core else SETS:
        yield f"issue {name}", grader(course, f"issue {name}")
        yield f"key {name}", grader(course, f"key {name} --out {name}")
        spoil(course / name)
        yield f"grade {name}", grader(course, f"grade {name} --submissions {name}")
    if not core:
        yield "regrade plain", grader(course, "grade plain")
        yield "report plain", grader(course, "report plain")
        yield "export long", grader(course, "export long plain --out exported")
        yield "explain", grader(course, "explain plain s1")


def single_jobs() -> Iterator[tuple[str, float | None]]:
    """Commands whose cost does not depend on the class, with their targets."""
    yield from (("--help", 0.4), ("check handouts/plain/s1", 0.4), ("compare 1/2 0.5", 0.4))
    yield from (("practice coin-mle", 2), ("export pdf plain --out pdf", 12))
    untargeted = ("list", "init ../new", "solve coin-mle", "lint coin-mle")
    banks = ("export moodle plain --out bank", "export canvas plain --out bank")
    yield from ((command, None) for command in (*untargeted, *banks))


def show(job: str, students: int | str, cost: Cost, unit: float, target: float | None) -> None:
    units = cost.seconds / unit
    verdict = f"{target:g} {'met' if units <= target else 'MISSED'}" if target else ""
    print(f"{job:32}{students:>9}{units:9.2f}{cost.megabytes:7.0f}  {verdict}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sizes", nargs="*", type=int, default=[30, 1000, 10000])
    parser.add_argument("--core", action="store_true", help="only issue, key and grade, on one set")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        os.environ["GRADER_CACHE"] = str(root / "cache")
        unit = statistics.median(run(root, "-c", "import sympy").seconds for _ in range(5))
        print(f"One unit is {unit:.3f} s of CPU.")
        print(f"{'job':32}{'students':>9}{'units':>9}{'MB':>7}  target")
        warm = make_course(root / "warm", PDF_STUDENTS)
        for name in SETS:
            grader(warm, f"issue {name}")
        for command, target in () if options.core else single_jobs():
            show(
                command,
                PDF_STUDENTS if "pdf" in command else "",
                grader(warm, command),
                unit,
                target,
            )
        for size in options.sizes:
            for job, cost in class_jobs(make_course(root / str(size), size), options.core):
                show(job, size, cost, unit, TARGETS.get(job) if size == 1000 else None)


if __name__ == "__main__":
    main()
