"""A data file for each student: what it holds, and every route that it takes."""

import base64
import csv
import io
import re
import subprocess
import zipfile
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest

from grader.api import GraderError, load_exercise
from tests.browser import PHONE, accessibility_faults, chromium, open_page

__all__ = ["chromium", "open_page"]

LAB = """\
title: Lab
data:
  age: ~ integers(18, 80, size=40)
  noise: ~ normal(0, 3, size=40)
  spend: age/3 + round(noise)
  town: ~ choice(["Köln", "St Ives, Cambs", "the 'Bay'"], size=40)
files: {survey.csv: [age, spend, town]}
text: A survey.
parts:
  total: {prompt: Add up the spending., answer: sum(spend), tolerance: 0}
  oldest: {prompt: Find the mean age., answer: mean(age)}
"""


@pytest.fixture
def lab(course):
    course.write("roster.csv", "id,email\nada,ada@example.org\nbob,bob@example.org\n")
    course.write("exercises/lab.yaml", LAB)
    course.use("lab")
    course.issue()
    course.own = Path("handouts/week1/ada/survey.csv").read_bytes()
    return course


def total(data):
    return sum(Fraction(row["spend"]) for row in csv.DictReader(io.StringIO(data.decode())))


def test_the_key_is_exactly_what_the_file_gives(lab):
    assert lab.own != Path("handouts/week1/bob/survey.csv").read_bytes()
    assert lab.own.startswith(b"age,spend,town\n")
    assert lab.own.endswith(b"\n")
    rows = list(csv.DictReader(io.StringIO(lab.own.decode())))
    assert {row["town"] for row in rows} == {"Köln", "St Ives, Cambs", "the 'Bay'"}
    assert all(re.fullmatch(r"-?\d+(\.\d+)?", row["spend"]) for row in rows)
    lab.answer("ada", "total", total(lab.own))
    lab.write("k/ada/survey.csv", lab.own)
    assert "survey" not in lab.grade("--submissions", "k")
    assert lab.scores() == {"ada": "2", "bob": "2"}
    lab.write("later/ada/survey.csv", lab.own)
    lab.run("grade", "week1", "--submissions", "later")
    assert lab.scores() == {"ada": "2", "bob": "2"}


def test_lint_counts_the_columns_as_shown_and_no_others(lab):
    lab.run("lint", "exercises/lab.yaml", "--variants", 30)
    lab.edit("exercises/lab.yaml", "[age, spend, town]", "[spend]")
    said = lab.run("lint", "exercises/lab.yaml", "--variants", 30, status=1).output
    assert "needs 'age'" in said


def test_the_sheet_hands_the_file_over_and_keeps_answers_by_it(lab, open_page):
    page = open_page(Path("handouts/week1/ada/sheet.html"), PHONE)
    with page.expect_download() as download:
        page.get_by_role("link", name="survey.csv").click()
    assert download.value.suggested_filename == "survey.csv"
    assert download.value.path().read_bytes() == lab.own
    page.get_by_role("button", name="Show as text").click()
    assert page.get_by_label("Text of the file").input_value() == lab.own.decode()
    assert accessibility_faults(page) == []
    page.get_by_label("total =").fill("5")
    lab.issue("--redraw", "ada")
    page.reload()
    assert page.get_by_label("total =").input_value() == ""


def test_it_is_published_by_every_route(lab):
    Path("handouts/week1/ada/survey.csv").write_text("typed over")
    lab.run("publish", "week1", "--mail-merge", "mail")
    assert Path("mail/ada/survey.csv").read_bytes() == lab.own
    assert "survey.csv" in lab.read("mail/mail-merge.csv")
    rows = "Participant 1,Ada,ada@example.org\nParticipant 2,Bob,bob@example.org\n"
    lab.write("sheet.csv", "Identifier,Full name,Email address\n" + rows)
    lab.run("publish", "week1", "--moodle-zip", "m.zip", "--worksheet", "sheet.csv")
    assert zipfile.ZipFile("m.zip").read("Ada_1_assignsubmission_file_survey.csv") == lab.own
    subprocess.run(["git", "init", "-q", "--bare", "-b", "main", "../ada.git"], check=True)
    lab.write("roster.csv", "id,repo\nada,../ada.git\n")
    lab.run("publish", "week1")
    show = ["git", "-C", "../ada.git", "show", "main:week1/survey.csv"]
    assert subprocess.run(show, capture_output=True, check=True).stdout == lab.own


def test_papers_and_banks_have_each_variants_own_file(lab):
    lab.edit("exercises/lab.yaml", "tolerance: 0", "tolerance: 0.01%")
    lab.run("export", "pdf", "week1", "--out", "out")
    assert Path("out/week1-sheets/ada/survey.csv").read_bytes() == lab.own
    for name in ("pdf", "moodle", "canvas"):
        lab.run("export", name, "week1", "--out", "out", "--variants", 2)
    assert len({path.read_bytes() for path in Path("out").glob("*/variant-*/survey.csv")}) == 2
    for question in ElementTree.parse(next(Path("out").glob("*.xml"))).iter("questiontext"):
        text, file = question.findtext("text"), question.find("file")
        assert f'href="@@PLUGINFILE@@{file.get("path")}survey.csv"' in text
        key = float(re.search(r"NUMERICAL:=([\d.]+)", text)[1])
        assert key == pytest.approx(float(total(base64.b64decode(file.text))), rel=1e-5)
    with zipfile.ZipFile("out/week1-canvas-qti.zip") as archive:
        assert sum(name.endswith("/survey.csv") for name in archive.namelist()) == 2


def test_practice_preview_and_the_api_give_the_file(lab):
    for command in (("practice",), ("preview", "--text")):
        said = lab.run(*command, "exercises/lab.yaml", stdin="").output
        assert (
            Path(re.search("survey.csv is at (.*)", said)[1]).read_text("utf-8").count("\n") == 41
        )
    variant = load_exercise("exercises/lab.yaml").draw("seed")
    assert variant.mark("total", str(total(variant.files()["survey.csv"]))).score == 1


def test_an_edit_that_changes_the_files_values_is_refused(lab):
    lab.edit("exercises/lab.yaml", "age/3", "age/4")
    assert "'spend' was" in lab.grade("--submissions", "k", status=1)
    lab.edit("exercises/lab.yaml", "age/4", "age/3")
    lab.edit("exercises/lab.yaml", "spend, town]", "spend, town, noise]")
    lab.grade("--submissions", "k")
    lab.edit("exercises/lab.yaml", "sum(spend)", "sum(noise)")
    assert "The text has changed" in lab.grade(status=1)


def test_two_exercises_share_a_name_only_if_nobody_has_both(lab):
    lab.write("exercises/other.yaml", LAB.replace("survey", "Survey"))
    lab.edit("course.yaml", "[lab]", "[lab, other]")
    assert "both hand out a file" in lab.run("issue", "week1", status=1).output
    lab.edit("course.yaml", "[lab, other]", "[{pick: 1, from: [lab, other]}]")
    lab.issue()


def drawn(tmp_path, files):
    data = "{x: [1/3, 2e-9], t: [1 > 0, 0 > 1], n: 3, w: [NA, b], "
    data += "m: [[1, 2], [3, 4]], c: {a: 1, b: 2}}"
    spec = f"title: X\ndata: {data}\nfiles: {files}\nparts: {{p: {{answer: sum(x)}}}}\n"
    (tmp_path / "x.yaml").write_text(spec)
    return load_exercise(tmp_path / "x.yaml").draw("seed")


def test_each_sort_of_entry_has_its_columns(tmp_path):
    assert drawn(tmp_path, "{a.csv: [x, t, m, c], b.tsv: n}").files() == {
        "a.csv": b"x,t,m1,m2,c_label,c\n0.333333,TRUE,1,2,a,1\n2e-9,FALSE,3,4,b,2\n",
        "b.tsv": b"n\n3\n",
    }


@pytest.mark.parametrize(
    ("files", "message"),
    [
        *(
            (f"{{'{name}': [x]}}", "cannot be the name")
            for name in ("answers.txt", "sheet.html", "../a.csv", ".a.csv", "NUL.csv", "a/b.csv")
        ),
        ("{a.csv: [x], A.csv: [x]}", "cannot be the name"),
        ("{a.csv: [y]}", "not an entry"),
        ("{a.csv: [x, x]}", "two columns"),
        ("{a.csv: [x, n]}", "differ in length"),
        ("{a.csv: [w]}", "missing value"),
        ("{a.csv: [[x]]}", "must be text"),
        ("[x]", "must be 'key: value'"),
    ],
)
def test_a_file_that_cannot_be_written_is_refused(tmp_path, files, message):
    with pytest.raises(GraderError, match=f"x.yaml:3: .*{message}"):
        drawn(tmp_path, files)
