"""Pools, opening times and sections."""

import json
from pathlib import Path

import pytest
from pypdf import PdfReader

POOL = "{pick: 1, from: [sums, twice]}"
TWICE = """\
title: Twice
data: {a: "~ integers(1000, 9999)"}
text: Let a = {{ a }}.
parts:
  double: {prompt: 'Find 2a.', answer: 2*a}
  triple: {prompt: 'Find 3a.', answer: 3*a}
  half: {prompt: 'Find a/2.', answer: a/2}
"""
STUDENTS = [f"s{number}" for number in range(12)]


@pytest.fixture
def pooled(course):
    course.write("roster.csv", "id,email\n" + "".join(f"{s},{s}@example.org\n" for s in STUDENTS))
    course.write("exercises/twice.yaml", TWICE)
    course.use(f"coin, {POOL}")
    course.issue()
    return course


def given(course):
    handouts = (json.loads(course.read(f"handouts/week1/{s}/handout.json")) for s in STUDENTS)
    return [[exercise["name"] for exercise in handout["exercises"]] for handout in handouts]


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_student_has_one_of_a_pool_and_all_are_worth_the_same(pooled, jobs):
    assert set(map(tuple, given(pooled))) == {("coin", "sums"), ("coin", "twice")}
    student = STUDENTS[given(pooled).index(["coin", "twice"])]
    pooled.answer(student, "half", "0")
    pooled.grade("--submissions", "k", "--jobs", jobs)
    rows = pooled.rows()
    assert {row["max"] for row in rows.values()} == {"8"}
    assert pooled.scores() == dict.fromkeys(STUDENTS, "8") | {student: "6.6667"}
    assert (rows[student]["twice.double"], rows[student]["sums.sum"]) == ("1.3333", "")
    pooled.run("export", "gradescope", "week1", "--out", "out")


def test_picks_outlast_a_redraw_a_new_seed_and_a_longer_pool(pooled):
    before = given(pooled)
    pooled.write("exercises/third.yaml", TWICE)
    pooled.edit("course.yaml", "twice]", "twice, third]")
    pooled.edit("course.yaml", "seed: sample", "seed: other")
    pooled.issue("--redraw", "s1")
    assert given(pooled) == before


def test_a_pool_is_not_changed_under_students_answers(pooled):
    pooled.grade("--submissions", "k")
    pooled.edit("course.yaml", "sums, twice", "sums")
    assert "A pool has changed" in pooled.grade(status=1)
    assert "Undo the change" in pooled.run("issue", "week1", status=1).output


def test_remedies_leave_a_pool_level(pooled):
    pooled.decide("drop: [twice.half]", "full_marks: [sums.sum]")
    pooled.grade("--submissions", "k")
    assert set(pooled.scores().values()) == {"8"}
    pooled.run("withdraw", "week1", "--all")
    assert list(pooled.scores().values()) == [str(int("sums" in own)) for own in given(pooled)]


def test_numbered_papers_use_the_pool(pooled):
    pooled.run("export", "pdf", "week1", "--out", "out", "--variants", 8)
    papers = sorted(Path("out/week1-variants-sheets").iterdir())
    texts = ["".join(page.extract_text() for page in PdfReader(path).pages) for path in papers]
    assert {("Sums" in text, "Twice" in text) for text in texts} == {(True, False), (False, True)}


def test_next_year_keeps_the_pool(pooled):
    pooled.run("init", "../next", "--from", ".")
    assert f"exercises: [coin, {POOL}]" in pooled.read("../next/course.yaml")


@pytest.fixture
def sections(course):
    course.write("roster.csv", 'id,Groups\ns1,Monday\ns2,"Lab 2, Friday"\n00417,\n')
    return course


def test_nothing_is_published_before_it_opens(sections):
    sections.decide("opens: 2999-01-01 09:00 UTC")
    sections.issue()
    publish = "publish", "week1", "--mail-merge", "mail"
    assert "opens at 2999-01-01 09:00 UTC" in sections.run(*publish, status=1).output
    assert not Path("mail").exists()
    sections.decide("sections: {monday: {opens: 2020-01-01 09:00 UTC}}")
    assert "1 written, 2 not open" in sections.run(*publish).output
    assert [path.name for path in Path("mail").iterdir() if path.is_dir()] == ["s1"]
    sections.write("in/s1.txt", sections.read("k/s1/answers.txt"))
    sections.grade("--submissions", "in")
    assert "1 written, 2 held" in sections.run("return", *publish[1:], status=1).output


def test_a_section_has_its_own_deadline_and_is_in_each_table(sections):
    sections.decide(
        "due: 2020-01-03 12:00 UTC",
        "late: {1 week: 50%}",
        "sections: {Monday: 2020-01-01 12:00 UTC, Friday: 2020-01-05 12:00 UTC}",
    )
    sections.issue()
    assert "2020-01-05" in sections.read("handouts/week1/s2/sheet.html")
    sections.grade("--submissions", "k", "--received", "2020-01-02 12:00 UTC")
    assert sections.scores() == {"s1": "2", "s2": "4", "00417": "4"}
    sections.run("export", "long", "week1", "--out", "out")
    sections.run("return", "week1", "--mail-merge", "out")
    sections.run("term")
    tables = "results/week1/grades", "results/term", "out/week1-long", "out/mail-merge"
    assert all("Monday" in sections.read(f"{table}.csv") for table in tables)


def test_solutions_wait_for_the_last_section(sections):
    sections.decide("due: 2020-01-03 12:00 UTC", "sections: {Friday: 2999-01-05 12:00 UTC}")
    sections.issue()
    assert "without solutions" in sections.grade("--submissions", "k")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["due: 2020-01-03 12:00 UTC", "sections: {Mondy: 2020-01-01 12:00 UTC}"], "'monday'"),
        (["sections: {Monday: 2020-01-01 12:00 UTC}"], "Add 'due'"),
        (["due: 2020-01-03 12:00 UTC", "opens: 2020-01-04 12:00 UTC"], "before it opens"),
    ],
)
def test_faulty_times_are_refused(sections, lines, message):
    sections.decide(*lines)
    assert message in sections.run("issue", "week1", status=1).output


@pytest.mark.parametrize("called", ["S2", "sample two", "Two, Sample", "two", "two@example.org"])
def test_explain_takes_a_name_or_an_email(course, called):
    course.write("roster.csv", "id,name,email\ns1,Sample One,\ns2,Sample Two,two@example.org\n")
    course.issue()
    assert "Sample Two (s2)" in course.run("explain", "week1", called).output
    assert "could be any of s1" in course.run("explain", "week1", "sample", status=1).output
