"""Courses as the first release stored them. Never write them again: read them as they are."""

import json
import re
import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).with_name("format1")


def test_a_course_of_format_1_is_graded_as_it_always_was(grader, tmp_path, monkeypatch):
    shutil.copytree(STORED, tmp_path / "course")
    monkeypatch.chdir(tmp_path / "course")
    assert "Marks changed" not in grader("grade", "week1").output
    graded = Path("results/week1/grades.csv").read_text(encoding="utf-8")
    assert graded == (STORED / "grades.csv").read_text(encoding="utf-8")
    assert "Data were drawn for 0 students" in grader("issue", "week1").output


@pytest.fixture
def term(grader, tmp_path, monkeypatch):
    """A course in mid-term, whose students are named for what befell them. Gives their marks."""
    shutil.copytree(STORED.with_name("format1-term"), tmp_path / "course")
    monkeypatch.chdir(tmp_path / "course")

    def marks():
        rows = Path("results/week1/grades.csv").read_text(encoding="utf-8").splitlines()[1:]
        return dict(row.split(",")[:2] for row in rows)

    return marks


def test_a_term_of_format_1_keeps_its_work_and_loses_its_keys(grader, term):
    stored = {path: path.read_bytes() for path in Path("received").rglob("*.json")}
    assert "again" in grader("return", "week1", "--mail-merge", "mail", status=1).output
    assert list(json.loads(grader("grade", "week1", "--json").stdout)["held"]) == ["broken"]
    assert term() == {
        "pushed": "3",
        "broken": "",
        "redrawn": "4",
        "rehearsed": "0",
        "replaced": "0",
        "waiting": "0",
    }
    grader("withdraw", "week1", "replaced", "--undo")
    grader("settle", "week1", "broken", "--complete")
    assert (term()["replaced"], term()["broken"]) == ("4", "0")
    assert {path: path.read_bytes() for path in stored} == stored


@pytest.mark.parametrize(
    "since", [(), ("issue", "week1"), ("issue", "week1", "--redraw", "pushed")]
)
def test_a_handout_of_format_1_is_still_answered_checked_and_marked(grader, term, since):
    shutil.copytree("handouts/week1", "in")
    a, b = map(
        int,
        re.search(r"a = (\d+) and b = (\d+)", Path("in/waiting/handout.json").read_text()).groups(),
    )
    if since:
        grader(*since)
    grader("answer", "in/waiting", stdin=f"{a + b}\n{a * b}\n")
    grader("check", "in/waiting")
    grader("grade", "week1", "--submissions", "in")
    assert (term()["waiting"], term()["pushed"], term()["redrawn"]) == ("4", "3", "4")


def test_a_sheet_takes_over_the_browsers_answers_only_while_its_data_are_of_format_1(grader, term):
    def inherits(student):
        return " data-inherits>" in Path(f"handouts/week1/{student}/sheet.html").read_text("utf-8")

    grader("issue", "week1")
    grader("issue", "week1", "--redraw", "pushed")
    assert (inherits("waiting"), inherits("pushed")) == (True, False)
