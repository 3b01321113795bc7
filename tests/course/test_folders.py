import json
import shutil
from pathlib import Path, PurePosixPath

import pytest

from grader.course.config.roster import Roster, Student
from grader.course.submissions.folders import match_files

ROSTER = Roster(
    [
        Student("ab12", "Sample One", "one@example.org"),
        Student("00417", "Same Name"),
        Student("1", "Same Name"),
        Student("sam.b"),
        Student("sam", "Michał Sample"),
    ]
)


@pytest.mark.parametrize(
    ("name", "owner"),
    [
        ("ab12/answers.txt", "ab12"),
        ("download/AB12/week1/Answers.TXT", "ab12"),
        ("ab12/answers-1.txt", "ab12"),
        ("ab12.txt", "ab12"),
        ("ab12.txt.txt", "ab12"),
        ("ab12_answers.txt", "ab12"),
        ("answers-00417.txt", "00417"),
        ("week1 ab12 final.txt", "ab12"),
        ("one@example.org.txt", "ab12"),
        ("Sample One/answers.txt", "ab12"),
        ("One, Sample.txt", "ab12"),
        ("sample_one_answers.txt", "ab12"),
        ("Anyone (ab12).txt", "ab12"),
        ("Michal Sample.txt", "sam"),
        ("sam.b.txt", "sam.b"),
        ("answers-1.txt", ""),
        ("answers (1).txt", ""),
        ("417/answers.txt", ""),
        ("sam-other.txt", ""),
        ("Same Name.txt", "00417 or 1"),
        ("ab12_00417.txt", "00417 or ab12"),
        ("ab12/00417/answers.txt", "00417 or ab12"),
        ("ab12/00417.txt", "00417 or ab12"),
    ],
)
def test_whose_file_it_is(name, owner):
    delivery = match_files([(PurePosixPath(name), Path(name))], ROSTER)
    [file] = delivery.files
    assert (file.match.student or " or ".join(file.match.candidates)) == owner


def test_one_bad_answer_or_file_costs_only_itself(course):
    course.issue()
    course.answer("s2", "sum", "9^9^9^9")
    course.write("k/00417/answers.txt", b"\x89PNG\0\0\xff\xfe\0")
    course.write("k/stranger/answers.txt", "[sums]")
    course.write("k/.DS_Store", b"\0")
    report = json.loads(course.grade("--submissions", "k", "--json"))
    assert course.scores() == {"s1": "4", "s2": "3", "00417": "0"}
    assert report["students"]["unreadable"] == ["00417"]
    assert report["answers"]["invalid"] == 1
    assert report["unmatched"] == ["stranger/answers.txt: matches no student"]
    assert "not a text file" in course.page("00417")


def test_a_link_or_a_huge_file_is_not_read(course):
    course.issue()
    course.write("in/s2/answers.txt", course.read("k/s2/answers.txt") + "#" * 1_000_000)
    Path("in/s1").mkdir()
    Path("in/s1/answers.txt").symlink_to(Path("k/s1/answers.txt").resolve())
    Path("in/00417").symlink_to(Path("k/00417").resolve())
    output = course.grade("--submissions", "in")
    assert set(course.scores().values()) == {"0"}
    assert "is a link" in output
    assert "larger than the limit" in output


def test_folders_nested_too_deep_cost_only_that_student(course):
    course.issue()
    shutil.move("k/s1/answers.txt", "answers.txt")
    course.write(f"k/s1/{'a/' * 30}answers.txt", course.read("answers.txt"))
    assert "1 unreadable" in course.grade("--submissions", "k")
    assert course.scores() == {"s1": "0", "s2": "4", "00417": "4"}


def test_two_files_from_one_student(course):
    course.issue()
    shutil.copytree("handouts/week1", "in")
    course.write("in/s1/answers (1).txt", course.read("k/s1/answers.txt"))
    course.write("in/s2/answers.txt", course.read("k/s2/answers.txt"))
    course.write("in/s2/other.txt", "[sums]\nsum = 1")
    output = course.grade("--submissions", "in")
    assert course.scores() == {"s1": "4", "s2": "", "00417": "0"}
    assert "Held: s2. s2/answers.txt and s2/other.txt came together" in output


def test_a_part_answered_twice_is_unreadable(course):
    course.issue()
    course.write("k/s1/answers.txt", course.read("k/s1/answers.txt") + "sum = 1\n")
    report = json.loads(course.grade("--submissions", "k", "--json"))
    assert (course.scores()["s1"], report["answers"]["invalid"]) == ("3", 1)
    assert "has two answers" in course.page("s1")


def test_the_wrong_folder_wipes_no_marks(course):
    course.issue()
    course.grade("--submissions", "k")
    assert "No file in these" in course.grade("--submissions", "exercises", status=1)
    course.grade()
    assert set(course.scores().values()) == {"4"}


def test_what_a_student_types_stays_text(course):
    course.issue()
    course.grade("--submissions", "k")
    course.answer("s1", "sum", "<script>x</script> ##[error]\x1b[2J")
    course.write("k/::error::.txt", "")
    output = course.grade("--submissions", "k") + course.run("explain", "week1", "s1").output
    assert "<script>x" not in course.page("s1")
    assert "##[" not in output
    assert "\x1b" not in output
    assert not any(line.lstrip().startswith("::") for line in output.splitlines())


@pytest.mark.parametrize(
    "uploads",
    [["sheet.html"], ["my work.html"], ["sheet.html", "answers.txt", "handout.json"]],
    ids=["alone", "renamed", "beside a blank file"],
)
@pytest.mark.parametrize("zipped", [False, True])
def test_the_sheet_in_place_of_answers_goes_to_a_person(course, uploads, zipped):
    course.issue()
    for name in uploads:
        content = course.read(f"handouts/week1/s1/{'sheet.html' if 'html' in name else name}")
        course.write(f"in/Sample One_103_assignsubmission_file/{name}", content)
    shutil.copytree("handouts/week1/s2", "in/s2")
    shutil.copy("k/s2/answers.txt", "in/s2")
    output = course.grade(
        "--submissions", shutil.make_archive("in", "zip", "in") if zipped else "in"
    )
    assert "1 graded, 1 missing, 1 unreadable" in output
    assert "s2" not in output
    course.run("review", "week1", "--out", "review.csv")
    for shown in (output, course.read("review.csv"), course.run("explain", "week1", "s1").output):
        assert "This is the sheet, not answers.txt" in shown
