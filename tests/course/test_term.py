import csv
import shutil

import pytest

from tests.work import write_right_answers

SETS = ("week1", "week2", "exam")


@pytest.fixture
def term(course):
    """s1 has 25%, 100% and 75%; s2 is absent from week2; 00417 has full marks."""
    course.write(
        "course.yaml",
        "title: T\nseed: s\nterm:\n  weights: {week1: 1, week2: 1, exam: 3}\nsets:\n"
        + "".join(f"  {name}:\n    exercises: [sums]\n" for name in SETS),
    )
    for name in SETS:
        course.run("issue", name)
        write_right_answers(course.run, name, name)
    course.answer("s1", "product", "0", folder="week1")
    course.answer("s1", "sum", "0", folder="exam")
    shutil.rmtree("week2/s2")
    for name in SETS:
        course.run("grade", name, "--submissions", name)
    return course


def table(course, *options):
    output = course.run("term", *options).output
    rows = csv.DictReader(course.read("results/term.csv").splitlines())
    return {row["student"]: row for row in rows}, output


@pytest.mark.parametrize(
    ("rule", "percents"),
    [
        ("", ["70", "80", "100"]),
        ("drop_lowest: 1", ["81.25", "100", "100"]),
        ("drop_lowest: 9", ["100", "100", "100"]),
        ("drop_lowest: 2\n  never_drop: [exam]", ["75", "100", "100"]),
    ],
)
def test_weights_and_dropping(term, rule, percents):
    term.edit("course.yaml", "term:\n", f"term:\n  {rule}\n")
    rows, output = table(term)
    assert [row["percent"] for row in rows.values()] == percents
    assert [rows["s1"][name] for name in SETS] == ["25", "100", "75"]
    assert "Final for 3 of 3" in output


def test_an_excused_set_leaves_the_weights(term):
    term.decide("excused: [s1]")
    assert "Unsettled: exam, for s2, 00417" in table(term)[1]
    term.run("grade", "exam")
    rows, _ = table(term)
    assert (rows["s1"]["percent"], rows["s1"]["exam"]) == ("62.5", "excused")


def test_what_is_unsettled_has_no_grade_and_reaches_no_gradebook(term):
    term.decide("due: 2020-01-01 12:00 UTC", "extensions: {s1: 2999-01-01 12:00 UTC}")
    term.run("grade", "exam")
    rows, output = table(term, "--export", "canvas-gradebook")
    assert [rows["s1"][name] for name in ("percent", "so_far", "unsettled")] == ["", "62.5", "exam"]
    assert "Unsettled: exam, for s1. They can hand in until" in output
    exported = term.read("results/term-canvas-gradebook.csv").splitlines()
    assert [line.rpartition(",")[2] for line in exported] == [
        "term",
        "100.00",
        "",
        "80.00",
        "100.00",
    ]


def test_a_set_that_is_to_come_is_unsettled_unless_it_has_no_weight(term):
    term.write("course.yaml", term.read("course.yaml") + "  last: {exercises: [sums]}\n")
    assert "No weight, so not counted: last" in table(term)[1]
    term.edit("course.yaml", "exam: 3", "exam: 3, last: 1")
    rows, output = table(term)
    assert {row["percent"] for row in rows.values()} == {""}
    assert "last, for everyone. It has not been issued" in output


def test_a_weight_for_no_set_is_refused(term):
    term.edit("course.yaml", "exam: 3", "exan: 3")
    assert "Did you mean 'exam'" in term.run("term", status=1).output
