import csv
import io
import json
from pathlib import Path

import openpyxl
import pytest

GARBLED = "=twelve, or so"


@pytest.fixture
def garbled(course):
    """Everyone's product is unreadable: s1's and 00417's alike."""
    course.write("roster.csv", "id,name,section\ns1,Sample Zoë,A\ns2,Sample Two,A\n00417,Three,B\n")
    course.issue()
    for student, typed in (("s1", GARBLED), ("s2", "a lot"), ("00417", GARBLED)):
        course.answer(student, "product", typed)
    course.grade("--submissions", "k")
    return course


def sheet(course, *options):
    Path("review.csv").unlink(missing_ok=True)
    course.run("review", "week1", "--out", "review.csv", *options)
    return list(csv.DictReader(io.StringIO(course.read("review.csv").lstrip("\ufeff"))))


def save(rows, encoding="utf-8", **dialect):
    with Path("review.csv").open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return "review.csv"


def decide(course, student, status=0, **cells):
    rows = sheet(course, "--all")
    save([row | cells if row["student"] == student else row for row in rows])
    return course.run("review", "week1", "--in", "review.csv", status=status).output


def test_identical_answers_stand_together_and_stay_text(garbled):
    rows = sheet(garbled)
    assert [(row["typed"], row["identical"]) for row in rows] == [
        *[(f"'{GARBLED}", "2")] * 2,
        ("a lot", "1"),
    ]
    assert [row["student"] for row in sheet(garbled, "--section", "b")] == ["00417"]
    assert len(sheet(garbled, "--part", "sums.product")) == 3
    assert sheet(garbled, "--part", "sum") == []


def test_what_was_meant_is_marked_on_each_students_own_data(garbled):
    a, b = garbled.numbers("s1")
    assert "of which 1 follow" in decide(garbled, "s1", meant=f"{a}*{b}", comment="Use digits.")
    garbled.grade()
    assert garbled.scores() == {"s1": "4", "s2": "1", "00417": "1"}
    for shown in (garbled.page("s1"), garbled.run("explain", "week1", "s1").output):
        assert all(text in shown for text in (GARBLED, f"{a}*{b}", "Use digits."))
    assert [row["student"] for row in sheet(garbled)] == ["s2"]


def test_a_score_does_not_pass_to_the_same_text_under_another_key(garbled):
    decide(garbled, "s1", score="3")
    assert garbled.scores() == {"s1": "4", "s2": "1", "00417": "1"}


def test_a_decision_lapses_with_its_text(garbled):
    rows = [row | {"score": "2"} for row in sheet(garbled)]
    garbled.run("review", "week1", "--in", save(rows))
    garbled.answer("s2", "product", "even more")
    garbled.grade("--submissions", "k")
    assert garbled.scores() == {"s1": "3", "s2": "1", "00417": "3"}
    output = garbled.run("review", "week1", "--in", "review.csv").output
    assert "New decisions: 0" in output
    assert "the answer has changed or is not in this set's record: review.csv:4" in output


def as_workbook(rows):
    book = openpyxl.Workbook()
    book.active.append(list(rows[0]))
    for row in rows:
        book.active.append([float(c) if c.replace(".", "").isdigit() else c for c in row.values()])
    book.save("review.xlsx")
    return "review.xlsx"


def only(rows, *names):
    return [{name: row[name] for name in names} for row in rows]


@pytest.mark.parametrize(
    "saved",
    [
        as_workbook,
        lambda rows: save(rows[::-1], "utf-16", delimiter="\t"),
        lambda rows: save([r | {"score": "1,5"} for r in rows], "cp1252", delimiter=";"),
        lambda rows: save(
            [r | {"student": r["student"].lstrip("0"), "typed": "#NAME?"} for r in rows]
        ),
        lambda rows: save(only(rows, "comment", "score", "typed", "part", "exercise", "student")),
        lambda rows: save([{f" {k.upper()}": v for k, v in r.items()} for r in rows], quoting=1),
    ],
    ids=["workbook", "unicode text", "german", "converted", "few columns", "headings"],
)
def test_the_sheet_is_read_however_it_is_saved(garbled, saved):
    rows = [row | {"score": "1.5", "comment": "Très bien,\nmais…"} for row in sheet(garbled)]
    garbled.run("review", "week1", "--in", saved(rows))
    assert set(garbled.scores().values()) == {"2.5"}
    assert "Très bien," in garbled.page("00417")


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"score": "4"}, "more than the 3"),
        ({"score": "-1"}, "not a score"),
        ({"score": "1/2"}, "not a score"),
        ({"score": "02-Jan"}, "not a score"),
        ({"meant": "2027-01-02"}, "into the date"),
        ({"meant": "1 +"}, "cannot be read either"),
        ({"score": "1", "part": "sum"}, "Sort whole rows"),
    ],
)
def test_a_faulty_row_is_named_and_nothing_is_taken_in(garbled, cells, message):
    before = garbled.files("received")
    output = decide(garbled, "s2", status=1, **cells)
    assert "review.csv:4: " in output
    assert message in output
    assert garbled.files("received") == before


def test_a_sheet_with_work_in_it_is_not_written_over(garbled):
    save([row | {"score": "1"} for row in sheet(garbled)])
    again = "review", "week1", "--out", "review.csv"
    assert "--in review.csv" in garbled.run(*again, status=1).output
    garbled.run("review", "week1", "--in", "review.csv")
    assert "nothing to review" in garbled.run(*again).output
    garbled.run("review", "week1", "--out", "roster.csv", status=1)


def test_a_held_student_is_given_a_total_until_their_work_changes(course):
    course.issue()
    course.write("k/s1/other.txt", "[sums]\nsum = 1")
    [row] = course.grade("--submissions", "k") and sheet(course)
    assert (row["need"], row["max"]) == ("total", "4")
    assert "grader withdraw" in row["why"]
    decide(course, "s1", score="3.5", comment="Seen on paper")
    assert course.scores()["s1"] == "3.5"
    assert "Seen on paper" in course.page("s1")
    course.write("more/s1.txt", "[sums]\nsum = 2")
    assert json.loads(course.grade("--submissions", "more", "--json"))["changed"] == 1
    assert course.scores()["s1"] == "0"


def test_an_old_sheet_does_not_undo_another_markers_decision(garbled):
    untouched = sheet(garbled)
    decide(garbled, "s2", score="1")
    unedited = sheet(garbled, "--all")
    decide(garbled, "s2", score="2")
    assert "New decisions: 0" in garbled.run("review", "week1", "--in", save(unedited)).output
    late = save([row | {"score": "0"} for row in untouched if row["student"] == "s2"])
    assert "another marker" in garbled.run("review", "week1", "--in", late).output
    assert garbled.scores()["s2"] == "3"


def test_a_marker_can_change_their_own_sheet_and_take_it_in_again(garbled):
    rows = sheet(garbled)
    for score in ("2", "3", "2"):
        garbled.run("review", "week1", "--in", save([row | {"score": score} for row in rows]))
        assert garbled.scores()["s2"] == str(1 + int(score))


def test_a_comment_stays_with_the_data_that_it_is_about(garbled):
    assert sheet(garbled, "--section", "B")[0]["identical"] == "2"
    decide(garbled, "s1", meant="12", comment="Yours was 12")
    assert ("Yours was" in garbled.page("s1"), "Yours was" in garbled.page("00417")) == (
        True,
        False,
    )
