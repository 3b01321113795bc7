"""The public API gives the marks of `grader grade`, from one thread or many."""

import csv
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from flint import ctx

from grader.api import GraderError, Outcome, load_exercise, precision
from grader.notation.budget import OverBudgetError, operation_budget

NAMES = ("coin-mle", "fish-slope", "genetic-linkage", "sentence-letters")
STUDENTS = [f"s{n}" for n in range(6)]


@pytest.fixture
def frequent_switches():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(before)


def draw(exercise, student):
    return exercise.draw("sample", "week1", student)


def work(variant, student):
    """Right, wrong, unreadable and blank answers, in an order that differs by student."""
    ways = ("{}", "{}", "2*({})", "({}", "")
    return {
        part: ways[(at + STUDENTS.index(student)) % len(ways)].format(answer)
        for at, (part, answer) in enumerate(variant.answers().items())
    }


def marked(exercise, student):
    variant = draw(exercise, student)
    typed = work(variant, student)
    return [variant.mark(part, typed[part], typed) for part in exercise.parts]


def summary(results):
    return [(r.part, r.outcome, r.score, r.message, r.mark and r.mark.read_as) for r in results]


def test_threads_give_the_serial_marks(frequent_switches):
    def jobs(exercises):
        return [(exercise, student) for student in STUDENTS for exercise in exercises]

    serial = [summary(marked(*job)) for job in jobs([load_exercise(name) for name in NAMES])]
    with ThreadPoolExecutor(8) as pool:
        fresh = list(pool.map(load_exercise, NAMES))
        assert list(pool.map(lambda job: summary(marked(*job)), jobs(fresh))) == serial
    seen = {outcome for results in serial for _, outcome, *_ in results}
    assert seen >= {Outcome.CORRECT, Outcome.INCORRECT, Outcome.INVALID, Outcome.BLANK}


def test_the_marks_are_those_of_grade(grader, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sets = f"sets:\n  week1:\n    exercises: [{', '.join(NAMES)}]\n"
    Path("course.yaml").write_text(f"title: Sample\nseed: sample\n{sets}")
    Path("roster.csv").write_text("id,name\n" + "".join(f"{s},Sample {s}\n" for s in STUDENTS))
    grader("issue", "week1")
    exercises = [load_exercise(name) for name in NAMES]
    for student in STUDENTS:
        lines = []
        for exercise in exercises:
            typed = work(draw(exercise, student), student)
            lines += [f"[{exercise.name}]", *(f"{part} = {text}" for part, text in typed.items())]
        Path("work", student).mkdir(parents=True)
        Path("work", student, "answers.txt").write_text("\n".join(lines), encoding="utf-8")
    grader("grade", "week1", "--submissions", "work")
    with Path("results/week1/grades.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["student"]: row for row in csv.DictReader(file)}
    for student in STUDENTS:
        for exercise in exercises:
            for result in marked(exercise, student):
                graded = float(rows[student][f"{exercise.name}.{result.part}"])
                assert graded == pytest.approx(result.score, abs=0.005)


def test_the_callers_precision_changes_no_mark_and_is_kept():
    exercise = load_exercise("fish-slope")
    expected = summary(marked(exercise, "s0"))
    with precision(4):
        assert summary(marked(load_exercise("fish-slope"), "s0")) == expected
        assert ctx.prec == 4


def test_one_threads_spent_budget_is_not_anothers():
    exercise = load_exercise("fish-slope")
    with operation_budget(0), ThreadPoolExecutor(1) as pool:
        with pytest.raises(OverBudgetError):
            draw(exercise, "s0")
        assert pool.submit(marked, exercise, "s0").result()[0].outcome is Outcome.CORRECT


def test_a_stored_variant_has_the_same_sheet_and_key():
    variant = draw(load_exercise("sentence-letters"), "s1")
    again = load_exercise("sentence-letters").restore(json.loads(json.dumps(variant.to_json())))
    assert (again.sheet(), again.answers()) == (variant.sheet(), variant.answers())


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda e: draw(e, "s0").mark("mle", "1", {"formla": "D"}), "Did you mean 'formula'"),
        (lambda e: draw(e, "s0").mark("mle", 0.5), "not text"),
        (lambda e: e.restore({"N": 3}), "not a stored variant"),
        (lambda e: e.restore({"values": {}, "orders": {}}), "was not drawn"),
        (lambda e: load_exercise("coin-ml"), "Did you mean 'coin-mle'"),
    ],
)
def test_a_wrong_call_is_told_why(call, cause):
    with pytest.raises(GraderError, match=cause):
        call(load_exercise("coin-mle"))


def test_the_command_line_does_not_import_the_api():
    code = "import sys, grader.cli; sys.exit(bool({'grader.api', 'numpy'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True)
