import csv
import shutil
from pathlib import Path

import pytest
from finalgrade.canvas.read import read_canvas

CANVAS_ROSTER = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (5)
    Points Possible,,,,,10.00
"Sample, Zoë",77,00417,zoe,A,8.50
"Sample, Second",78,,second,B,
"""

WORKSHEET = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (grade)
Participant 412,Zoë Sample,ZOE@example.org,Submitted,,8.00,Yes,-
Participant 413,Second Sample,second@example.org,Submitted,1.00,8.00,No,"1 March 2027, 9:00 AM"
Participant 414,Other Sample,other@example.org,No submission,,8.00,Yes,-
"""


def rows(path):
    return list(csv.reader(path.read_text(encoding="utf-8").splitlines()))


@pytest.fixture
def graded(make_course):
    course = make_course(settings="excused: [s3]").issue()
    course.answer("s2", share="=1+1", total="-3")
    course.grade()
    return course


def test_canvas_gradebook_is_read_by_another_reader(graded):
    [path], _ = graded.export("canvas-gradebook")
    assert rows(path) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "week1"],
        ["    Points Possible", "", "", "", "", "8.00"],
        ["Zoë Sample", "", "00417", "zoe@example.org", "", "8.00"],
        ["'=Second Sample", "", "s2", "second@example.org", "", "5.00"],
        ["Third Sample", "", "s3", "third@example.org", "", "EX"],
    ]
    book = read_canvas(path)
    assert book["df_score"]["week1"].dropna().to_dict() == {
        "zoe@example.org": 8,
        "second@example.org": 5,
    }
    assert book["points"]["week1"] == 8


def test_a_canvas_roster_keeps_its_identity_columns(make_course):
    course = make_course(roster=CANVAS_ROSTER).issue()
    shutil.rmtree("answers/78")
    course.grade()
    [path], notes = course.export("canvas-gradebook")
    assert rows(path)[2:] == [
        ["Sample, Zoë", "77", "00417", "zoe", "A", "8.00"],
        ["Sample, Second", "78", "", "second", "B", "0.00"],
    ]
    assert "no Canvas ID" not in notes


def test_moodle_gradebook_leaves_the_excused_blank_and_says_so(graded):
    [path], notes = graded.export("moodle-gradebook")
    assert [row[1:] for row in rows(path)] == [
        ["ID number", "Email address", "week1"],
        ["00417", "zoe@example.org", "8.00"],
        ["s2", "second@example.org", "5.00"],
        ["s3", "third@example.org", ""],
    ]
    assert "s3: Excused" in notes


def test_rounding_a_mark_is_named(make_course):
    course = make_course(
        settings="overrides: [{student: s2, score: 3.125, reason: Appeal}]"
    ).issue()
    course.grade()
    [path], notes = course.export("moodle-gradebook")
    assert rows(path)[2][-1] == "3.13"
    assert "s2: The mark is rounded" in notes


def test_long_table_has_a_row_a_student_and_part(graded):
    [path], _ = graded.export("long")
    table = list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))
    assert len(table) == 3 * 7
    second = [(r["part"], r["score"], r["max"], r["typed"]) for r in table if r["student"] == "s2"]
    assert second[:2] == [("share", "0", "2", "'=1+1"), ("total", "0", "1", "'-3")]
    assert sum(float(row["score"]) for row in table if row["student"] == "00417") == 8


@pytest.mark.parametrize("format_name", ["canvas-gradebook", "moodle-gradebook", "long"])
def test_missing_or_outdated_marks_are_refused(make_course, format_name):
    course = make_course().issue()
    arguments = ("export", format_name, "week1", "--out", "out")
    assert "no marks yet" in course.run(*arguments, status=1).output
    course.grade()
    course.configure("drop: [beads.tiny]")
    assert "grader grade week1" in course.run(*arguments, status=1).output
    assert not Path("out").exists()


@pytest.mark.parametrize(
    "saved",
    [
        WORKSHEET.encode(),
        WORKSHEET.replace("\n", "\r\n").encode("utf-8-sig"),
        f"Marks for week 1\n\n{WORKSHEET.replace('Grade,Max', 'GRADE,Max')}".encode("cp1252"),
    ],
)
def test_a_worksheet_is_filled_in_and_otherwise_unchanged(graded, saved):
    Path("sheet.csv").write_bytes(saved)
    [path], notes = graded.export("moodle-gradebook", "--worksheet", "sheet.csv")
    filled = WORKSHEET.replace("Submitted,,", "Submitted,8.00,").replace("1.00", "5.00")
    assert path.read_text(encoding="utf-8") == filled
    for named in ("row ", "Matches nobody", "s3: Not in the worksheet", "s2: The grade is locked"):
        assert named in notes


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "8.00",
            "100.00",
            "sheet.csv:2: The maximum grade here is '100.00', but week1 is out of 8.",
        ),
        ("second@", "zoe@", "sheet.csv:3: This row and row 2 are both 00417."),
        ("@example.org", "@example.com", "No row of this worksheet is a student on the roster."),
        ("Grade,Max", "Bewertung,Max", "sheet.csv:1: A worksheet has one column headed 'Grade'"),
    ],
)
def test_a_worksheet_that_would_misplace_a_mark_is_refused(graded, old, new, message):
    Path("sheet.csv").write_text(WORKSHEET.replace(old, new), encoding="utf-8")
    arguments = ("export", "moodle-gradebook", "week1", "--out", "out", "--worksheet", "sheet.csv")
    assert message in graded.run(*arguments, status=1).output


def test_an_option_of_another_format_is_wrong_usage(grader):
    result = grader("export", "long", "week1", "--out", "out", "--variants", 3, status=2)
    assert "--variants does not apply to long" in result.output
