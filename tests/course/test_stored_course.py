"""`format1` is a course as the first release stored it. Never write it again: read it as it is."""

import shutil
from pathlib import Path

STORED = Path(__file__).with_name("format1")


def test_a_course_of_format_1_is_graded_as_it_always_was(grader, tmp_path, monkeypatch):
    shutil.copytree(STORED, tmp_path / "course")
    monkeypatch.chdir(tmp_path / "course")
    assert "Marks changed" not in grader("grade", "week1").output
    graded = Path("results/week1/grades.csv").read_text(encoding="utf-8")
    assert graded == (STORED / "grades.csv").read_text(encoding="utf-8")
    assert "Data were drawn for 0 students" in grader("issue", "week1").output
