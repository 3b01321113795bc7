import json
import re
import shutil
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from grader.course.analysis.items import discrimination, harder_variants, spread
from grader.course.analysis.report_page import odds
from tests.browser import PHONE, accessibility_faults, chromium, open_page, scrolls_sideways
from tests.platforms.exports.conftest import make_course as make_course

__all__ = ["chromium", "open_page"]

SPEC = """\
title: Sums
data:
  sign: ~ choice(["plus", "minus"], [0.5, 0.5])
  a: ~ uniform(1, 9, decimals=3)
  b: ~ uniform(1, 9, decimals=3)
  c: ~ uniform(1, 9, decimals=3)
text: '{{ sign }}, {{ a }}, {{ b }}, {{ c }}'
parts:
  first:
    prompt: Find a/7.
    answer: a/7
    mistakes: {product: {answer: 7*a, message: You multiplied.}}
  second: {prompt: Find b/7., answer: b/7}
  third: {prompt: Find c/7., answer: c/7}
  signed: {prompt: Give the sign., answer: 'if(sign = "plus", 1, -1)'}
  broken: {prompt: Give 2., answer: 3}
"""
STUDENTS = [f"s{number}" for number in range(60)]


def typed(course, student, part):
    return course.answers(student).split(f"\n{part} = ")[1].split("\n")[0]


@pytest.fixture
def course(make_course):
    """s0 copies s10, s1 to s3 multiply, s4 and s5 cannot be read, s6 is absent."""
    course = make_course({"sums": SPEC}, roster="\n".join(["id", *STUDENTS])).issue()
    for student in STUDENTS:
        course.answer(student, signed="1", broken="2")
    copied = ("first", "second", "third")
    course.answer(
        "s0", **{part: f"{float(Fraction(typed(course, 's10', part))):.4g}" for part in copied}
    )
    course.answer("s0", signed="", broken="")
    for student in ("s1", "s2", "s3"):
        course.answer(student, first=float(typed(course, student, "first")) * 49)
    course.answer("s4", second="<script>alert(1)</script>")
    course.answer("s5", second="<script>alert(2)</script>")
    shutil.rmtree("answers/s6")
    course.grade()
    return course


def test_the_report_finds_what_was_planted_and_changes_no_mark(course):
    before = Path("results/week1/grades.csv").read_bytes()
    report = json.loads(course.run("report", "week1", "--json").stdout)
    assert Path("results/week1/grades.csv").read_bytes() == before
    assert report["statuses"] == {"graded": 59, "missing": 1}
    assert report["parts"][0]["facility"] == pytest.approx(55 / 59)
    assert [part["column"] for part in report["parts"] if part["may_be_broken"]] == ["sums.broken"]
    mistakes = {(m["column"], m["description"]): m["students"] for m in report["mistakes"]}
    assert (mistakes["sums.broken", "2"], mistakes["sums.first", "You multiplied."]) == (58, 3)
    groups = [[answer["students"] for answer in group["answers"]] for group in report["unreadable"]]
    assert groups == [[["s4"], ["s5"]]]
    [harder] = report["harder"]
    assert (harder["column"], harder["description"]) == ("sums.signed", "sign is minus")
    [flag] = report["copying"]["flags"]
    assert (flag["student"], flag["source"]) == ("s0", "s10")
    assert [row["column"] for row in flag["evidence"]] == [
        "sums.first",
        "sums.second",
        "sums.third",
    ]


def test_the_page_is_whole_accessible_and_inert(course, open_page):
    assert "s0 gave numbers that fit the data of s10" in course.run("report", "week1").output
    page = open_page(Path("results/week1/report.html"))
    assert page.locator("svg").count() == 2
    assert page.locator("main script, img").count() == 0
    assert "<script>alert(1)</script>" in page.text_content("#unreadable")
    assert "1 in " in page.text_content("#copying")
    assert accessibility_faults(page) == []
    assert not scrolls_sideways(open_page(Path("results/week1/report.html"), PHONE))


@pytest.mark.parametrize(
    ("present", "line"), [(0, "Nobody has handed in"), (1, "1 handed in, with a mean of 8.0 of 8.")]
)
def test_a_class_too_small_for_statistics_still_gets_a_page(make_course, present, line):
    course = make_course().issue()
    for student in ["00417", "s2", "s3"][present:]:
        Path(f"answers/{student}/answers.txt").write_bytes(b"\0\1\0\0\0")
    course.grade()
    assert line in course.run("report", "week1").output
    page = Path("results/week1/report.html").read_text(encoding="utf-8")
    assert re.search("Unreadable</a>: .*s2.*s3", page)


def test_spread_puts_full_marks_and_exact_tenths_in_the_right_bar():
    found = spread([0, 0.3, 2.1, 3], 3)
    assert found.counts == (1, 1, 0, 0, 0, 0, 0, 1, 0, 1)
    assert found.quartiles == pytest.approx((0, 0.225, 1.2, 2.325, 3))


@pytest.mark.parametrize(
    ("scores", "rest", "expected"),
    [
        ([0, 0, 1, 1], [0, 1, 2, 3], pytest.approx(2 / 5**0.5)),
        ([1, 0], [0, 5], pytest.approx(-1)),
        ([1, 1], [0, 5], None),
        ([0.1, 0.7], [0.2, 0.2], None),
    ],
)
def test_discrimination_leaves_the_part_out_of_the_total(scores, rest, expected):
    assert discrimination(np.array(scores), np.array(scores) + rest) == expected


@pytest.mark.parametrize("right", [0.5, 0.98])
def test_variants_of_equal_difficulty_are_not_called_harder(right):
    random = np.random.default_rng(1)
    for _ in range(20):
        features = {"N": random.integers(12, 41, 400) * 1.0, "bias": random.random(400)}
        shares = {"part": (random.random(400) < right) * 1.0}
        assert harder_variants(shares, {k: v.tolist() for k, v in features.items()}, 1) is None


def test_a_harder_end_of_a_range_is_found():
    random = np.random.default_rng(2)
    size = random.permutation(400) * 1.0
    shares = {"part": (random.random(400) < np.where(size < 300, 0.8, 0.4)) * 1.0}
    assert harder_variants(shares, {"N": size.tolist()}, 1).description == "N is at least 299"


@pytest.mark.parametrize(
    ("chance", "text"),
    [(0.01, "1 in 100"), (1 / 12_999, "1 in 12,000"), (0, "under 1 in 1,000,000,000,000")],
)
def test_odds_are_rounded_against_the_finding(chance, text):
    assert odds(chance) == text


def test_a_copy_of_a_library_exercise_is_found_among_honest_slips(make_course):
    students = STUDENTS[:30]
    exercises = dict.fromkeys(["sentence-letters", "fish-slope"])
    course = make_course(exercises, roster="\n".join(["id", *students])).issue()
    for number, student in enumerate(students[10:]):
        course.answer(student, slope=12 + number / 10, sigma=30, p_first="1/3", joint="0.1")
    for student, source, copied in (("s0", "s1", 0), ("s2", "s3", 1)):
        sections = [course.answers(who).split("[fish-slope]") for who in (student, source)]
        sections[0][copied] = sections[1][copied]
        text = "[fish-slope]".join(sections[0]).split("\n", 2)[2]
        Path(f"answers/{student}/answers.txt").write_text(text, encoding="utf-8")
    course.grade()
    flags = json.loads(course.run("report", "week1", "--json").stdout)["copying"]["flags"]
    assert {(flag["student"], flag["source"], *flag["exercises"]) for flag in flags} == {
        ("s0", "s1", "sentence-letters"),
        ("s2", "s3", "fish-slope"),
    }


@pytest.mark.parametrize("remedy", ["drop", "full_marks"])
def test_a_broken_part_that_has_its_remedy_stops_nothing(course, remedy):
    broken = SPEC.replace("Give 2., answer: 3", "Give 2., answer: 3/(a - a)")
    Path("exercises/sums.yaml").write_text(broken, encoding="utf-8")
    course.configure(f"{remedy}: [sums.broken]")
    course.grade()
    told = course.run("report", "week1").output
    assert "s0 gave numbers that fit the data of s10" in told
    assert "may be broken" not in told
    assert "sums.broken: " in course.export("moodle", "--variants", 2)[1]
    assert len(course.export("pdf", "--variants", 2)[0]) == 3


@pytest.mark.parametrize("answer", ["x", "labelled(names, x)"])
def test_a_copy_is_found_though_it_has_the_wrong_length_or_labels(make_course, answer):
    spec = f"""\
title: Lists
data:
  N: ~ integers(4, 9)
  x: ~ uniform(1, 9, size=N, decimals=2)
  names: ~ sample(["a", "b", "c", "d", "e", "f", "g", "h", "j"], size=N)
text: '{{{{ names }}}} and {{{{ x }}}}'
parts:
  p: {{prompt: Copy them., answer: '{answer}'}}
"""
    course = make_course({"lists": spec}, roster="\n".join(["id", *STUDENTS[:10]])).issue()
    lengths = {student: typed(course, student, "p").count(",") for student in STUDENTS[:10]}
    source = next(student for student, length in lengths.items() if length != lengths["s0"])
    course.answer("s0", p=typed(course, source, "p"))
    course.grade()
    told = course.run("report", "week1").output
    assert "Unreadable answers to review: 1." in told
    assert f"s0 gave numbers that fit the data of {source}" in told
