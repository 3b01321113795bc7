"""A set that is sat on paper and marked by hand."""

import csv

import pytest

from tests.course.test_review import decide, sheet


@pytest.fixture
def exam(course):
    course.decide("paper: true")
    course.run("issue", "week1")
    return course


def enter(course, table, status=0):
    course.write("marks.csv", table)
    return course.run("review", "week1", "--in", "marks.csv", status=status).output


def test_nobody_has_a_mark_until_it_is_given(exam):
    assert "3 awaiting review" in exam.grade()
    assert "3 totals to review" in exam.run("review", "week1").output
    assert [(row["need"], row["max"]) for row in sheet(exam)] == [("total", "4")] * 3
    assert "1 graded, 2 awaiting review. Mean 3 of 4." in decide(exam, "s1", score="3")
    assert exam.scores() == {"s1": "3", "s2": "", "00417": ""}
    assert exam.rows()["s1"]["sums.sum"] == ""
    assert "Not answered" not in exam.page("s1")
    exam.run("term")
    rows = csv.DictReader(exam.read("results/term.csv").splitlines())
    assert [row["percent"] for row in rows] == ["75", "", ""]


def test_a_list_of_totals_reaches_the_students_and_the_report(exam):
    exam.decide("solutions: true")
    output = enter(exam, "ID;Score;Comment\nS1;3,5;Neat.\ns2;0\n00417;4\n")
    assert "3 graded" in output
    assert "No answers" not in output
    assert exam.scores() == {"s1": "3.5", "s2": "0", "00417": "4"}
    assert "3 written" in exam.run("return", "week1", "--mail-merge", "out").output
    assert "Neat." in exam.read("out/s1/feedback.html")
    exam.run("export", "long", "week1", "--out", "out")
    assert "s1,Sample One,graded,0,,,,3.5,4," in exam.read("out/week1-long.csv")
    report = exam.run("report", "week1").output
    assert "a mean of 2.5 of 4" in report
    assert "broken" not in report
    assert "--allow-lower" in enter(exam, "id,score\ns1,1\n", status=1)


@pytest.mark.parametrize(
    ("row", "fault"),
    [("s9,1", "no student 's9'"), ("s2,5", "more than the 4"), ("s1,2", "decided otherwise")],
)
def test_a_faulty_row_takes_nothing_in(exam, row, fault):
    output = enter(exam, f"id,score\ns1,1\n{row}\n", status=1)
    assert "marks.csv:3" in output
    assert fault in output
    assert len(sheet(exam)) == 3


def test_totals_for_a_set_that_is_not_on_paper_say_what_to_do(course):
    course.issue()
    assert "'paper: true'" in enter(course, "id,score\ns1,1\n", status=1)


def test_a_student_whose_total_is_set_is_not_missing(course):
    course.decide("overrides: [{student: s1, score: 3, reason: Oral}]")
    course.issue()
    output = course.grade()
    assert "1 graded, 2 missing. Mean 3 of 4, of those who handed in." in output
    assert "No answers from: s2, 00417." in output


def test_it_is_never_published(exam):
    assert "on paper" in exam.run("publish", "week1", "--mail-merge", "out", status=1).output
