"""The first release's draws, keys and marks, for its library and for every way to draw.

That release wrote `issued/` and `marks.csv`. Never write them again. The specs come from `issued/`,
so the library may change.
"""

import csv
import json
import re
import shutil
from itertools import groupby
from pathlib import Path

import pytest

from grader.exercise.loading import load_exercise
from grader.exercise.prepared import prepare
from grader.exercise.spec.library import library_names
from grader.exercise.variant.defects import passing_mistakes
from grader.exercise.variant.keys import make_key
from grader.exercise.variant.variant import variant_from_json

RECORDED = Path(__file__).parent
ISSUED = Path("issued/library")
# The draws on which a wrong method earns full marks, and which a new course does not get.
REDRAWN = {
    "follow1": "censored-lifetimes fish-line fish-slope poisson-rate two-catches",
    "mixed": "fish-line fish-slope normal-prior two-catches",
    "rounded": "fish-line fish-slope normal-mean-variance two-catches",
}


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def by_part(rows, *columns):
    return {(r["student"], r["exercise"], r["part"]): [r[c] for c in columns] for r in rows}


MARKS = read_csv(RECORDED / "marks.csv")


@pytest.fixture
def course(tmp_path, monkeypatch):
    """The course before anything is issued."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(RECORDED / "roster.csv", tmp_path)
    Path("exercises").mkdir()
    for record in (RECORDED / ISSUED / "exercises").iterdir():
        source = read_json(record)["editions"][0]["source"]
        Path(f"exercises/{record.stem}.yaml").write_text(source, encoding="utf-8")
    specs = ", ".join(dict.fromkeys(f"exercises/{row['exercise']}.yaml" for row in MARKS))
    settings = f"title: Recorded\nseed: recorded\nsets: {{library: {{exercises: [{specs}]}}}}"
    Path("course.yaml").write_text(settings, encoding="utf-8")


@pytest.fixture
def issued(course):
    shutil.copytree(RECORDED / ISSUED, ISSUED)


def test_the_same_seed_draws_the_same_data_unless_a_wrong_method_passes(grader, course):
    def variants(folder):
        records = map(read_json, (folder / ISSUED / "students").glob("*.json"))
        drawn = {(r["student"], n): d["variant"] for r in records for n, d in r["draws"].items()}
        return {name: (variant["values"], variant["orders"]) for name, variant in drawn.items()}

    grader("issue", "library")
    now, then = variants(Path()), variants(RECORDED)
    assert now.keys() == then.keys()
    changed = [draw for draw in then if now[draw] != then[draw]]
    assert sorted(changed) == [(s, name) for s in REDRAWN for name in REDRAWN[s].split()]
    for student, name in changed:
        prepared = prepare(load_exercise(f"exercises/{name}.yaml"))
        stored = dict(zip(("values", "orders"), then[student, name], strict=True))
        key = make_key(prepared, variant_from_json(prepared, stored))
        assert any(passing_mistakes(key)), (student, name)


def test_stored_draws_have_the_same_keys(grader, issued):
    grader("key", "library", "--out", "keys")
    keys = {}
    for path in Path("keys").glob("*/answers.txt"):
        _, *pieces = re.split(r"(?m)^\[(.+)\]$", path.read_text(encoding="utf-8"))
        for exercise, text in zip(pieces[::2], pieces[1::2], strict=True):
            for part, key in re.findall(r"(?m)^(\w+) = (.*)$", text):
                keys[path.parent.name, exercise, part] = [key]
    assert keys == by_part(MARKS, "key")


def test_stored_draws_give_the_same_marks(grader, issued):
    Path("work").mkdir()
    for (student, exercise), rows in groupby(MARKS, lambda r: (r["student"], r["exercise"])):
        with Path(f"work/{student}.txt").open("a", encoding="utf-8") as file:
            file.writelines([f"[{exercise}]\n", *(f"{r['part']} = {r['typed']}\n" for r in rows)])
    grader("grade", "library", "--submissions", "work")
    grader("export", "long", "library", "--out", "out")
    rows = read_csv(Path("out/library-long.csv"))
    assert by_part(rows, "outcome", "score") == by_part(MARKS, "outcome", "score")
    # More mistakes have names now, and those that had one keep it.
    named = by_part([row for row in MARKS if row["mistake"]], "mistake")
    assert named.items() <= by_part(rows, "mistake").items()


def test_a_course_that_issued_the_old_library_takes_the_new(grader, issued):
    for name, path in library_names().items():
        shutil.copy(path, f"exercises/{name}.yaml")
    grader("key", "library", "--out", "keys")
    assert len(list(Path("keys").glob("*/answers.txt"))) == len(REDRAWN)
