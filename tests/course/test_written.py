"""Written parts, from the spec to feedback and every export."""

import csv
import io
import json
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader

from grader.api import ExerciseError, Outcome, load_exercise
from grader.platforms.gradescope.autograder import run

PROOF = """\
title: Proof
data: {a: "~ integers(1000, 9999)"}
text: Let a = {{ a }}.
parts:
  double: {prompt: 'Find 2a.', answer: 2*a}
  why:
    prompt: Explain why 2a is even.
    kind: written
    points: 3
    answer: Since {{ 2*a }} is $2 \\times {{ a }}$.
    rubric: [Names the factor., 'Finds {{ a }} whole.']
  other: {prompt: Say more., kind: written}
"""
TEXT = "<b>Because</b> $x$\n\n# 2a\ndouble = 7"


@pytest.fixture
def proof(course):
    course.write("roster.csv", "id,name,email\nada,Ada,ada@example.org\n")
    course.write("exercises/proof.yaml", PROOF)
    course.use("proof")
    course.issue()
    return course


def test_an_answer_awaits_a_marker_and_comes_back_as_text(proof):
    typed = f'1\n"""\n{TEXT}\n"""\n'
    proof.run("answer", "handouts/week1/ada", stdin=typed)
    assert "text of 7 words" in proof.run("check", "handouts/week1/ada").output
    proof.write("work/ada/answers.txt", proof.read("handouts/week1/ada/answers.txt"))
    proof.grade("--submissions", "work")
    assert proof.scores() == {"ada": ""}
    assert "             double = 7" in proof.run("explain", "week1", "ada").output
    proof.run("review", "week1", "--out", "review.csv")
    [row] = csv.DictReader(io.StringIO(proof.read("review.csv").lstrip("\ufeff")))
    assert (row["typed"], row["key"][:5]) == (TEXT, "Since")
    assert "Names the factor." in row["rubric"]
    with Path("review.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([row, (row | {"score": "2", "comment": "Good."}).values()])
    proof.run("review", "week1", "--in", "review.csv")
    proof.decide("solutions: true")
    proof.grade()
    assert proof.scores() == {"ada": "2"}
    page = proof.page("ada")
    assert "&lt;b&gt;Because&lt;/b&gt; $x$\n\n# 2a\ndouble = 7" in page
    assert "Good." in page
    assert "Since" in page
    assert "Names the factor" not in page


def test_no_handout_holds_the_model_answer_or_the_rubric(proof):
    for path in Path("handouts/week1/ada").iterdir():
        assert not any(word in path.read_text("utf-8") for word in ("Since", "factor."))
    assert 'why = """\nSince' in proof.read("k/ada/answers.txt")


def test_lint_practice_and_the_api_take_a_written_part(proof):
    report = json.loads(proof.run("lint", "exercises/proof.yaml", "--json").stdout)
    assert "'fault'" not in str(report)
    said = proof.run("practice", "exercises/proof.yaml", stdin="1\nIt is.\n").output
    assert "Names the factor." in said
    assert "Score: 0/1" in said
    variant = load_exercise("exercises/proof.yaml").draw("seed")
    result = variant.mark("why", variant.answers()["why"])
    assert (result.outcome, result.score, result.mark) == (Outcome.AWAITING, 0, None)
    assert variant.mark("why", " \n").outcome is Outcome.BLANK


def test_a_solution_is_the_model_answer_where_there_is_no_other(proof):
    proof.edit("exercises/proof.yaml", "answer: Since", "solution: Since")
    assert load_exercise("exercises/proof.yaml").draw("seed").answers()["why"].startswith("Since")
    proof.grade("--submissions", "k")


@pytest.mark.parametrize(
    ("part", "message"),
    [
        ("{kind: written, tolerance: 1%}", "no meaning for a written part"),
        ("{kind: written, choices: [a, b]}", "cannot be used with"),
        ("{kind: written, answer: [1, 2]}", "model answer in words"),
        ("{answer: 1, rubric: Words.}", "belongs with 'kind: written'"),
        ("{kind: number}", "needs 'ask' or 'answer' or 'choices'"),
    ],
)
def test_a_muddled_written_part_is_refused(tmp_path, part, message):
    (tmp_path / "x.yaml").write_text(f"title: X\nparts:\n  why: {part}\n")
    with pytest.raises(ExerciseError, match=message):
        load_exercise(tmp_path / "x.yaml")


def test_banks_have_an_essay_question_for_each_written_part(proof):
    proof.run("export", "moodle", "week1", "--out", "out", "--variants", 2)
    quiz = ElementTree.parse(next(Path("out").glob("*.xml")))
    types = [question.get("type") for question in quiz.iter("question")]
    assert types == ["category", "cloze", "cloze", *["category", "essay", "essay"] * 2]
    essay, cloze = (quiz.find(f"question[@type='{kind}']") for kind in ("essay", "cloze"))
    assert (essay.findtext("defaultgrade"), cloze.findtext("defaultgrade")) == ("3", "1")
    assert "Names the factor" in essay.findtext("graderinfo/text")
    assert "Since" not in essay.findtext("questiontext/text")
    proof.run("export", "canvas", "week1", "--out", "out", "--variants", 2)
    with zipfile.ZipFile(next(Path("out").glob("*qti.zip"))) as archive:
        assert b"".join(map(archive.read, archive.namelist())).count(b"essay_question") == 4


def test_only_the_keys_on_paper_have_the_rubric(proof):
    proof.run("export", "pdf", "week1", "--out", "out")
    files = {p.name: PdfReader(p).pages[0].extract_text() for p in Path("out").rglob("*.pdf")}
    assert (
        {name for name, text in files.items() if "Names the factor" in text}
        == {name for name in files if "key" in name or "solution" in name}
        != set()
    )


def test_gradescope_scores_the_rest_and_fails_no_written_answer(proof):
    said = " ".join(proof.run("export", "gradescope", "week1", "--out", "out").output.split())
    assert "points to 1," in said
    assert "A person marks this in Gradescope" in said
    zipfile.ZipFile("out/week1-autograder.zip").extractall("grade/source")
    proof.write("grade/submission/answers.txt", proof.read("k/ada/answers.txt"))
    upload = {"users": [{"email": "ada@example.org"}], "created_at": "2027-01-01T10:00:00+00:00"}
    proof.write("grade/submission_metadata.json", json.dumps(upload))
    run(Path("grade"))
    results = json.loads(proof.read("grade/results/results.json"))
    assert results["score"] == 1
    assert [test.get("status") for test in results["tests"]] == ["passed", None, None]
    assert "Since" in results["tests"][1]["output"]
