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


def python(folder: Path, *arguments: str) -> float:
    """The CPU seconds of the process and its workers."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
    subprocess.run([sys.executable, *arguments], cwd=folder, check=True, **quiet)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def grader(folder: Path, command: str) -> float:
    return python(folder, "-m", "grader", *command.split())


def make_course(folder: Path, students: int, solutions: bool = False) -> Path:
    shutil.copytree(OWN_EXERCISES, folder / "exercises", dirs_exist_ok=True)
    sets = "".join(
        f"  {name}:\n    exercises: [{exercises}]\n    solutions: {str(solutions).lower()}\n"
        for name, exercises in SETS.items()
    )
    (folder / "course.yaml").write_text(f"title: Sample\nseed: sample\nsets:\n{sets}", "utf-8")
    rows = "".join(f"s{n},Sample Student {n}\n" for n in range(students))
    (folder / "roster.csv").write_text(f"id,name\n{rows}", "utf-8")
    return folder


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


def write_work(course: Path, name: str) -> None:
    """Each student's key retyped, and without the comments that mark it as a key."""
    grader(course, f"key {name} --out work/{name}")
    chance = random.Random(0)
    for path in sorted(course.glob(f"work/{name}/*/answers.txt")):
        text = re.sub(r"(?m)^#.*\n", "", path.read_text("utf-8"))
        text = re.sub(r"(?m)(?<= = ).+$", lambda key: as_a_class_would(key[0], chance), text)
        path.write_text(text, "utf-8")


def class_row(folder: Path, name: str, students: int) -> list[float]:
    course = make_course(folder, students)
    seconds = [grader(course, f"issue {name}")]
    write_work(course, name)
    seconds.append(grader(course, f"grade {name} --submissions work/{name}"))
    make_course(course, students, solutions=True)
    return [*seconds, grader(course, f"grade {name}"), grader(course, f"report {name}")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("students", nargs="?", type=int, default=1000)
    students = parser.parse_args().students
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        os.environ["GRADER_CACHE"] = str(root / "cache")
        small = make_course(root / "small", PDF_STUDENTS)
        for name in SETS:  # which also caches the derivations
            grader(small, f"issue {name}")
        print("| Command | Seconds |\n| --- | --- |")
        unit = statistics.median(python(small, "-c", "import sympy") for _ in range(RUNS))
        print(f'| `python -c "import sympy"`, for scale | {unit:.2f} |')
        for command in COMMANDS:
            seconds = statistics.median(grader(small, command) for _ in range(RUNS))
            print(f"| `grader {command}` | {seconds:.2f} |", flush=True)
        print("\n| Set | `issue` | `grade` | `grade`, with worked solutions | `report` |")
        print("| --- | --- | --- | --- | --- |")
        for name in SETS:
            row = " | ".join(f"{x:.1f}" for x in class_row(root / name, name, students))
            print(f"| {name} | {row} |", flush=True)


if __name__ == "__main__":
    main()
