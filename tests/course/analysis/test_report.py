"""The report as a place to work from: names, sections, pools, and answers that await a marker."""

import csv
import json
import shutil
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest

from grader.course.analysis.report import make_report
from grader.course.analysis.report_page import write_report_page
from grader.course.config.settings import load_course
from grader.render.plots.labels import Rectangle, place_names
from tests.browser import PHONE, accessibility_faults, chromium, open_page, scrolls_sideways

__all__ = ["chromium", "open_page"]

POOLED = """\
title: Sevenths
data: {a: "~ integers(1000, 9999)", b: "~ integers(1000, 9999)", c: "~ integers(1000, 9999)"}
text: Let a = {{ a }}, b = {{ b }} and c = {{ c }}.
parts:
  p: {prompt: 'Find $a/7$.', answer: a/7}
  q: {prompt: 'Find b/7.', answer: b/7}
  r: {prompt: 'Find c/7.', answer: c/7}
"""
PROOF = """\
title: Proof
parts:
  two: {prompt: 'What is 1 + 1?', answer: 2}
  why: {prompt: Why?, kind: written, points: 2, answer: Because.}
"""
NAMES = {"s1": "Zoë <b>Ó'Neil</b>", "s2": "Ada Byron"}
STUDENTS = [f"s{number}" for number in range(20)]
PAGE = Path("results/week1/report.html")


@pytest.fixture
def term(course):
    """s0 is missing, s1 leaves the proof blank, s2 to s5 miss `two`, and s19 copies."""
    rows = (
        f"{s},{NAMES.get(s, 'Pat')},{s}@example.org,{'AB'[n % 2]}" for n, s in enumerate(STUDENTS)
    )
    course.write("roster.csv", "\n".join(["id,name,email,section", *rows]))
    for name, spec in {"x": POOLED, "y": POOLED, "proof": PROOF}.items():
        course.write(f"exercises/{name}.yaml", spec)
    course.use("proof, {pick: 1, from: [x, y]}")
    course.issue()
    files = {s: course.read(f"k/{s}/answers.txt") for s in STUDENTS}
    course.given = {s: "x" if "[x]" in files[s] else "y" for s in STUDENTS}
    heading = f"[{course.given['s19']}]"
    course.source = [s for s in STUDENTS[:19] if heading in files[s]][-1]
    own, copied = files["s19"].split(heading)[0], files[course.source].split(heading)[1]
    course.write("k/s19/answers.txt", own + heading + copied)
    shutil.rmtree("k/s0")
    course.edit("k/s1/answers.txt", "Because.", "")
    for student in STUDENTS[2:6]:
        course.answer(student, "two", "3")
    course.grade("--submissions", "k")
    return course


def report(course):
    found = json.loads(course.run("report", "week1", "--json").stdout)
    return found | {"parts": {part["column"]: part for part in found["parts"]}}


def test_each_part_of_a_pool_is_judged_among_those_who_had_it(term):
    found, copied = report(term), term.given["s19"]
    size = [term.given[s] for s in STUDENTS[1:]].count(copied)
    assert found["parts"][f"{copied}.p"]["students"] == size
    assert found["parts"][f"{copied}.p"]["facility"] == pytest.approx(1 - 1 / size)
    assert found["parts"]["x.q"]["question"] == "Find b/7."
    assert [(x["student"], x["source"]) for x in found["copying"]["flags"]] == [
        ("s19", term.source)
    ]


def test_an_answer_that_awaits_a_marker_is_no_zero(term):
    found = report(term)
    why = found["parts"]["proof.why"]
    assert (why["facility"], why["may_be_broken"], why["outcomes"]["awaiting"]) == (None, False, 18)
    assert found["parts"]["proof.two"]["facility"] == pytest.approx(15 / 19)
    assert (found["spread"]["mean"], sum(found["spread"]["counts"])) == (4, 1)
    assert "Awaiting review: s2, s3" in term.run("report", "week1").output
    term.run("review", "week1", "--out", "r.csv")
    rows = list(csv.DictReader(term.read("r.csv").lstrip("\ufeff").splitlines(keepends=True)))
    with Path("r.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([rows[0], *((row | {"score": "1.5"}).values() for row in rows)])
    term.run("review", "week1", "--in", "r.csv")
    term.grade()
    found = report(term)
    why = found["parts"]["proof.why"]
    assert (why["facility"], why["may_be_broken"]) == (pytest.approx(0.75 * 18 / 19), False)
    assert [(x["section"], x["students"], x["statuses"]) for x in found["sections"]] == [
        ("A", 10, {"graded": 9, "missing": 1}),
        ("B", 10, {"graded": 10}),
    ]
    assert found["sections"][0]["mean"] == pytest.approx(5.5 - 2 / 9)


def ids(page):
    return page.locator("#students tbody td:nth-child(2)").all_inner_texts()


def test_students_are_searched_filtered_and_sorted_by_keyboard(term, open_page):
    term.run("report", "week1")
    page = open_page(PAGE)
    assert accessibility_faults(page) == []
    parts = page.locator("#parts tbody th b").all_inner_texts()
    assert (parts[0], parts[-1]) == ("1a proof.two", "1b proof.why")
    assert "1a two" in page.locator("#spread svg").last.text_content()
    search = page.get_by_label("Name, id or email")
    for words, found in (("o'neil zoe", ["s1"]), ("S12@EX", ["s12"]), ("nobody", [])):
        search.fill(words)
        assert ids(page) == found
    page.get_by_role("link", name="1 missing").press("Enter")
    assert ids(page) == ["s0"]
    assert page.locator("#list-emails").input_value() == "s0@example.org"
    page.get_by_role("link", name="B", exact=True).press("Enter")
    assert ids(page) == STUDENTS[1::2]
    page.locator("#list-section").select_option(index=0)
    by_mark = page.locator("#students").get_by_role("button", name="Mark")
    for first in (["s0", "s1"], ["s1", "s0"]):
        by_mark.press("Enter")
        assert ids(page)[:2] == first
    link = page.locator("#students").get_by_role("link", name=NAMES["s1"])
    assert "Ó&#39;Neil" in (PAGE.parent / link.get_attribute("href")).read_text(encoding="utf-8")
    assert not scrolls_sideways(open_page(PAGE, PHONE))


def test_a_class_of_thousands_is_shown_a_page_at_a_time(term, open_page):
    course = load_course()
    found = make_report(course, course.problem_set("week1"))
    more = (replace(found.students[1], student=f"n{number}") for number in range(5000))
    write_report_page(
        course.problem_set("week1"), replace(found, students=(*found.students, *more))
    )
    page = open_page(PAGE)
    assert len(ids(page)) == 100
    page.get_by_label("Name, id or email").fill("n49")
    assert page.get_by_role("status").inner_text() == "The first 100 of 111 found among 5,020."
    page.get_by_role("button", name="Show them all").click()
    assert ids(page)[-1] == "n4999"


def test_the_names_of_points_in_a_crowd_do_not_overlap():
    points = [(200 + number % 3, 100) for number in range(12)]
    placed = list(place_names(points, [(14, 12)] * 12, Rectangle(150, 100, 100, 100)))
    boxes = [Rectangle(*name.centre, 7, 6) for name in placed]
    assert len(boxes) == 12
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
