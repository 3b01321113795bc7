"""Time every command as a whole process, in units of the CPU time of `import sympy`.

python benchmarks/commands.py                  classes of 30, 1,000 and 10,000
python benchmarks/commands.py 100000 --core    only the jobs on a class, with one set
python benchmarks/commands.py 1000 --library   those jobs for the whole library, in sets of three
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
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from grader.exercise.spec.library import library_names

OWN_EXERCISES = Path(__file__).parent / "exercises"  # none of them is in the library


def own(*names: str) -> str:
    return ", ".join(f"exercises/{name}.yaml" for name in names)


SETS = {
    "plain": "coin-mle, sentence-letters, coin-map",
    "plots": "fish-slope, fish-line, fish-uniform-noise",
    "other": "poisson-rate, bigram-model, normal-mean-variance",
    "numerical": "censored-lifetimes, genetic-linkage, beta-posterior",
    "own": own("half-normal", "third-success", "exposure"),
    "own-numerical": own("positive-counts", "highest-floods", "growth"),
}
PDF_STUDENTS = 100
WRONG_SHARE = 0.25
NUMBER = re.compile(r"-?[0-9.]+(e-?[0-9]+|/[0-9]+)?")
SLIPS = {"+": "-", "-": "+", "*": "/", "/": "*", "1": "2", "2": "3"}
HABITS = ((" ", " "), (" ", ""), ("*", " * "), ("ln", "log"), ("^", "**"), ("_i", "[i]"))
UNIT_RUNS = 15  # the unit is the median of the latest imports


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # of the largest process


def library_sets() -> dict[str, str]:
    """Every exercise in turn. A set's name says whether it has plots, which sets its target."""
    plotted = [name for name, path in library_names().items() if "plot(" in path.read_text("utf-8")]
    others = [name for name in library_names() if name not in plotted]
    return {
        f"{kind}{at // 3 + 1}": ", ".join((names * 2)[at : at + 3])
        for kind, names in (("plain", others), ("plots", plotted))
        for at in range(0, len(names), 3)
    }


def class_target(job: str) -> float | None:
    """In units, for a class of 1,000."""
    if job.startswith("issue"):
        return 45 if "plots" in job else 10
    return 20 if job.startswith("grade") else None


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
    shutil.copytree(OWN_EXERCISES, folder / "exercises")
    write_settings(folder, solutions=False)
    rows = "".join(f"s{n},Sample Student {n}\n" for n in range(students))
    (folder / "roster.csv").write_text(f"id,name\n{rows}", "utf-8")
    return folder


def retype(keys: Path, copy: Path, way: Callable[[str, random.Random], str]) -> None:
    chance = random.Random(0)

    def line(match: re.Match[str]) -> str:
        return match[1] + way(match[2], chance)

    shutil.copytree(keys, copy)
    for path in sorted(copy.glob("*/answers.txt")):
        text = re.sub(r"^(\w+ = )(.+)$", line, path.read_text("utf-8"), flags=re.MULTILINE)
        path.write_text(text, "utf-8")


def as_a_class_would(answer: str, chance: random.Random) -> str:
    """Three figures, any spacing, and a quarter wrong: a wrong number, or a slip in a formula."""
    is_wrong = chance.random() < WRONG_SHARE
    if NUMBER.fullmatch(answer):
        value = float(Fraction(answer)) * (chance.uniform(0.5, 1.5) if is_wrong else 1)
        return f"{value:.3g}" if is_wrong or "." in answer else answer
    places = [at for at, character in enumerate(answer) if character in SLIPS]
    if is_wrong and places:
        at = chance.choice(places)
        answer = answer[:at] + SLIPS[answer[at]] + answer[at + 1 :]
    return answer.replace(*chance.choice(HABITS))


def no_two_alike(answer: str, chance: random.Random) -> str:
    """A quarter are changed by a decimal of their own, so no work on them can be shared."""
    return f"{answer} + {chance.random():.4f}" if chance.random() < WRONG_SHARE else answer


def grade_afresh(course: Path, name: str, folder: str, solutions: bool) -> Cost:
    for earlier in ("received", "results"):
        shutil.rmtree(course / earlier / name, ignore_errors=True)
    write_settings(course, solutions)
    return grader(course, f"grade {name} --submissions {folder}")


def class_jobs(course: Path, core: bool) -> Iterator[tuple[str, Cost]]:
    for name in list(SETS)[:1] if core else SETS:
        yield f"issue {name}", grader(course, f"issue {name}")
        yield f"key {name}", grader(course, f"key {name} --out {name}")
        yield f"grade keys {name}", grade_afresh(course, name, name, solutions=False)
        retype(course / name, course / "class", as_a_class_would)
        yield f"grade class {name}", grade_afresh(course, name, "class", solutions=False)
        yield f"grade solved {name}", grade_afresh(course, name, "class", solutions=True)
        if not core:
            retype(course / name, course / "worst", no_two_alike)
            yield f"grade worst {name}", grade_afresh(course, name, "worst", solutions=True)
        for folder in (name, "class", "worst"):
            shutil.rmtree(course / folder, ignore_errors=True)
    first = next(iter(SETS))
    yield "regrade", grader(course, f"grade {first}")
    yield "report", grader(course, f"report {first}")
    yield "export long", grader(course, f"export long {first} --out exported")
    yield "explain", grader(course, f"explain {first} s1")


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
        print(f"{'job':34}{'students':>9}{'seconds':>9}{'units':>9}{'MB':>7}  target")

    def _import(self) -> float:
        return run(self.folder, "-c", "import sympy").seconds

    def show(self, job: str, students: int | str, cost: Cost, target: float | None) -> None:
        self.imports.extend(self._import() for _ in range(2))
        units = cost.seconds / statistics.median(self.imports)
        verdict = f"{target:g} {'met' if units <= target else 'MISSED'}" if target else ""
        figures = f"{cost.seconds:9.2f}{units:9.2f}{cost.megabytes:7.0f}"
        print(f"{job:34}{students:>9}{figures}  {verdict}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sizes", nargs="*", type=int, default=[30, 1000, 10000])
    parser.add_argument(
        "--core", action="store_true", help="only the jobs on a class, with one set"
    )
    parser.add_argument("--library", action="store_true", help="every exercise, in sets of three")
    options = parser.parse_args()
    if options.library:
        SETS.clear()
        SETS.update(library_sets())
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        os.environ["GRADER_CACHE"] = str(root / "cache")
        warm = make_course(root / "warm", PDF_STUDENTS)
        for name in SETS:
            grader(warm, f"issue {name}")
        table = Table(root)
        for command, target in () if options.core or options.library else single_jobs():
            students = PDF_STUDENTS if "pdf" in command else ""
            table.show(command, students, grader(warm, command), target)
        for size in options.sizes:
            for job, cost in class_jobs(make_course(root / str(size), size), options.core):
                table.show(job, size, cost, class_target(job) if size == 1000 else None)


if __name__ == "__main__":
    main()
