"""Print the tables of docs/performance.md: each command's CPU time as a whole process."""

import argparse
import os
import platform
import random
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

OWN_EXERCISES = Path(__file__).parent / "exercises"  # none of them is in the library


def own(*names: str) -> str:
    return ", ".join(f"exercises/{name}.yaml" for name in names)


SETS = {
    "coins": "coin-mle, sentence-letters, coin-map",
    "counts": "poisson-rate, bigram-model, normal-mean-variance",
    "censoring": "censored-lifetimes, genetic-linkage, beta-posterior",
    "regression": "fish-slope, fish-line, fish-uniform-noise",
    "closed-forms": own("half-normal", "third-success", "exposure"),
    "numerical": own("positive-counts", "highest-floods", "growth"),
}
COMMANDS = (
    "check handouts/coins/s1",
    "compare 1/2 0.5",
    "practice coin-mle",
    "solve coin-mle",
    "lint coin-mle",
    "export pdf coins --out pdf",
)
PDF_STUDENTS = 100
RUNS = 5
WRONG_SHARE = 0.25
NUMBER = re.compile(r"-?[0-9.]+(e-?[0-9]+|/[0-9]+)?")
SLIPS = {"+": "-", "-": "+", "*": "/", "/": "*", "1": "2", "2": "3"}
HABITS = ((" ", " "), (" ", ""), ("*", " * "), ("ln", "log"), ("^", "**"), ("_i", "[i]"))


@dataclass(frozen=True)
class Checkout:
    """A copy of grader's source, and a folder for its courses and its cache."""

    source: Path
    scratch: Path

    def seconds(self, course: str, command: str, check: bool = True) -> float:
        """The CPU time of one of grader's commands and its workers."""
        return self.python_seconds(course, ["-m", "grader", *command.split()], check)

    def python_seconds(self, course: str, arguments: list[str], check: bool = True) -> float:
        paths = {"PYTHONPATH": str(self.source), "GRADER_CACHE": str(self.scratch / "cache")}
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(
            [sys.executable, *arguments],
            cwd=self.scratch / course,
            env=os.environ | paths,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,  # or a terminal would get progress bars
            check=check,
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def cell(checkouts: list[Checkout], course: str, command: str, runs: int = 1) -> str:
    """The median seconds, and their ratio to those of any other checkout, run turn about."""
    turns = [[each.seconds(course, command) for each in checkouts] for _ in range(runs)]
    own, *others = map(statistics.median, zip(*turns, strict=True))
    return f"{own:.{2 if own < 1 else 1}f}" + "".join(f" ({own / x:.1f}×)" for x in others)


def make_course(
    folder: Path, students: int, sets: dict[str, str] = SETS, solutions: bool = False
) -> None:
    shutil.copytree(OWN_EXERCISES, folder / "exercises", dirs_exist_ok=True)
    listed = "".join(
        f"  {name}:\n    exercises: [{exercises}]\n    solutions: {str(solutions).lower()}\n"
        for name, exercises in sets.items()
    )
    (folder / "course.yaml").write_text(f"title: Sample\nseed: sample\nsets:\n{listed}", "utf-8")
    rows = "".join(f"s{n},Sample Student {n}\n" for n in range(students))
    (folder / "roster.csv").write_text(f"id,name\n{rows}", "utf-8")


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


def write_work(checkout: Checkout, name: str) -> None:
    """Each student's key retyped, and without the comments that mark it as a key."""
    checkout.seconds(name, f"key {name} --out work")
    chance = random.Random(0)
    for path in sorted(checkout.scratch.glob(f"{name}/work/*/answers.txt")):
        text = re.sub(r"(?m)^#(?! Sheet).*\n", "", path.read_text("utf-8"))
        text = re.sub(r"(?m)(?<= = ).+$", lambda key: as_a_class_would(key[0], chance), text)
        path.write_text(text, "utf-8")


def class_row(checkouts: list[Checkout], name: str, students: int) -> list[str]:
    for checkout in checkouts:
        make_course(checkout.scratch / name, students)
    cells = [cell(checkouts, name, f"issue {name}")]
    for checkout in checkouts:
        write_work(checkout, name)
    cells.append(cell(checkouts, name, f"grade {name} --submissions work"))
    for checkout in checkouts:
        make_course(checkout.scratch / name, students, solutions=True)
    return cells + [cell(checkouts, name, f"{command} {name}") for command in ("grade", "report")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("students", nargs="?", type=int, default=1000)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--against", type=Path, help="another checkout, to give ratios to")
    options = parser.parse_args()
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    with tempfile.TemporaryDirectory() as scratch:
        sources = filter(None, (Path(__file__).parents[1], options.against))
        checkouts = [Checkout(x.resolve(), Path(scratch, str(n))) for n, x in enumerate(sources)]
        for checkout in checkouts:
            make_course(checkout.scratch / "small", PDF_STUDENTS)
            for name in dict.fromkeys(("coins", *options.sets)):  # which caches the derivations
                checkout.seconds("small", f"issue {name}")
        print("| Command | Seconds |\n| --- | --- |")
        for command in COMMANDS:
            print(f"| `grader {command}` | {cell(checkouts, 'small', command, RUNS)} |", flush=True)
        print("\n| Set | `issue` | `grade` | `grade`, with worked solutions | `report` |")
        print("| --- | --- | --- | --- | --- |")
        for name in options.sets:
            row = " | ".join(class_row(checkouts, name, options.students))
            print(f"| {name} | {row} |", flush=True)


if __name__ == "__main__":
    main()
