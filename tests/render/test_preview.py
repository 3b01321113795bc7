import re
from pathlib import Path

import pytest

SPEC = """\
title: Doubling
data: {x: '~ integers(100000, 999999)'}
text: Your number is {{ x }}.
parts:
  double: {prompt: Double it., answer: 2*x, hints: [Add it to itself.]}
"""
COURSE = f"""\
title: Sample
seed: {"5f" * 16}
roster: roster.csv
sets:
  a: {{exercises: [double.yaml]}}
"""


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("double.yaml").write_text(SPEC, encoding="utf-8")


def number_in(text):
    return int(re.search(r"Your number is (\d+)", text)[1])


def test_sheet_and_solution_stand_side_by_side(grader, open_page):
    assert "double-preview.html" in grader("preview", "double.yaml").output
    sheet, solution = open_page(Path("double-preview.html")).locator("section").all()
    assert sheet.bounding_box()["y"] == solution.bounding_box()["y"]
    assert str(2 * number_in(sheet.inner_text())) in solution.inner_text()
    assert "Add it to itself." in solution.inner_text()


def test_a_variant_is_the_same_each_time_and_differs_from_the_next(grader):
    first, again, second = (
        number_in(grader("preview", "double.yaml", "--text", "--variant", n).output)
        for n in (1, 1, 2)
    )
    assert first == again != second


def test_a_students_sheet_preview_and_solution_have_the_same_data(grader):
    Path("roster.csv").write_text("id\n007\n008\n", encoding="utf-8")
    Path("course.yaml").write_text(COURSE, encoding="utf-8")
    grader("issue", "a")
    number = number_in(Path("handouts/a/008/sheet.html").read_text(encoding="utf-8"))
    preview = grader("preview", "double", "--issued", "a", "008", "--text").output
    assert number_in(preview) == number
    assert f"Answer: {2 * number}" in preview
    refusal = grader("preview", "coin-mle", "--issued", "a", "008", status=1).output
    assert "008 was not given 'coin-mle' in a. They have: double." in refusal


def test_bad_latex_is_reported_with_its_line(grader):
    Path("double.yaml").write_text(SPEC.replace("Your", r"$\thetta$"), encoding="utf-8")
    assert (
        r"double.yaml:3: In the formula $\thetta$"
        in grader("preview", "double.yaml", status=1).output
    )
