import shutil
from pathlib import Path

import pytest

from grader.course.config.scaffold import create_course
from grader.course.config.settings import load_course
from grader.course.config.specs import course_spec_paths

STUDENTS = ("s1", "s2", "00417")


def test_a_new_course_goes_from_issue_to_full_marks(grader, course, tmp_path, monkeypatch):
    grader("init", tmp_path / "new")
    monkeypatch.chdir(tmp_path / "new")
    course.issue()
    assert sorted(path.name for path in Path("handouts/week1/sample1").iterdir()) == [
        "answers.txt",
        "handout.json",
        "sheet.html",
    ]
    assert [path.as_posix() for path in Path().rglob("coin-mle.yaml")] == [
        "exercises/coin-mle.yaml"
    ]
    course.write("k/sample2/answers.txt", course.read("k/sample1/answers.txt").split("\n", 2)[2])
    course.grade("--submissions", "k")
    rows = course.rows()
    assert list(rows["sample1"])[:3] == ["student", "score", "max"]
    assert [row["score"] == row["max"] for row in rows.values()] == [True, False, True]
    assert float(rows["sample2"]["score"]) > 0
    seed = load_course().seed.encode()
    assert not any(seed in content for content in course.files("handouts").values())


def test_data_outlast_edits_of_the_roster_the_set_and_the_seed(course):
    course.issue()
    before = [course.shown(student) for student in STUDENTS]
    assert len(set(before)) == 3
    course.write("roster.csv", "id\nnew\n00417\nS2\ns1\n")
    course.use("coin, sums")
    course.edit("course.yaml", "seed: sample", "seed: other")
    shutil.rmtree("handouts")
    course.issue()
    assert [course.shown(student, 1) for student in ("s1", "S2", "00417")] == before


def test_data_depend_on_no_other_student_or_exercise(course):
    course.issue()
    before = course.shown("s2")
    shutil.rmtree("issued")
    course.write("roster.csv", "id\ns2\n")
    course.use("coin, sums")
    course.issue()
    assert course.shown("s2", 1) == before


def test_issuing_again_changes_nothing(course):
    course.issue()
    course.answer("s1", "sum", "12", folder="handouts/week1")
    before = course.files("issued") | course.files("handouts")
    course.issue()
    assert course.files("issued") | course.files("handouts") == before


def test_one_student_is_drawn_again(course):
    course.issue()
    before = [course.shown(student) for student in STUDENTS]
    course.issue("--redraw", "s2")
    assert [course.shown(s) == old for s, old in zip(STUDENTS, before, strict=True)] == [
        True,
        False,
        True,
    ]


def test_joiners_have_no_mark_until_issued_and_leavers_are_named(course):
    course.issue()
    course.grade("--submissions", "k")
    course.write("roster.csv", "id\ns1\n00417\nnew\n")
    output = course.grade()
    assert course.scores() == {"s1": "4", "00417": "4", "new": ""}
    assert "No sheet, so no mark: new" in output
    assert "not graded: s2" in output
    assert not Path("results/week1/feedback/s2.html").exists()
    assert "Mark: 4/4" in course.run("explain", "week1", "s2").output


@pytest.mark.parametrize("command", ["issue", "grade"])
def test_an_id_that_lost_its_zeros_is_not_a_new_student(course, command):
    course.issue()
    course.edit("roster.csv", "00417", "417")
    assert "'417' was '00417'" in course.run(command, "week1", status=1).output


def test_an_exercise_must_be_issued_before_it_is_graded(course):
    assert "week1 has not been issued" in course.grade(status=1)
    course.issue()
    course.use("sums, coin")
    assert "'coin' in week1 has not been issued" in course.grade(status=1)


def test_the_library_never_stands_in_for_a_copy_that_was_issued(course):
    course.use("coin-mle")
    course.issue()
    Path("exercises/coin-mle.yaml").unlink()
    assert "was issued, but is now missing" in course.grade(status=1)


@pytest.mark.parametrize(
    ("exercises", "message"),
    [
        ("coin-mel", "course.yaml:6: 'coin-mel' is neither"),
        ("sums, exercises/sums.yaml", "Two exercises in this set are called 'sums'"),
    ],
)
def test_a_faulty_list_of_exercises(course, exercises, message):
    course.use(exercises)
    assert message in course.run("issue", "week1", status=1).output
    assert not Path("handouts").exists()


def test_an_exercise_that_failed_at_the_first_draw_can_be_rewritten(course):
    course.edit("exercises/sums.yaml", "parts:", "require: a < 0\nparts:")
    course.run("issue", "week1", status=1)
    course.edit("exercises/sums.yaml", "require: a < 0\n", "")
    course.edit("exercises/sums.yaml", "  sum:", "  total:")
    course.issue()
    assert "total =" in course.read("handouts/week1/s1/answers.txt")


def test_a_new_spec_whose_sheet_lacks_data_is_pointed_out_each_time(course):
    course.edit("exercises/sums.yaml", " and b = {{ b }}", "")
    notes = course.run("issue", "week1").stderr
    assert "Part 'sum' needs 'b', which the sheet does not show" in notes
    assert "--replace sums" in notes
    assert course.run("issue", "week1").stderr == notes


def test_keys_are_not_written_among_the_handouts(course):
    course.issue()
    output = course.run("key", "week1", "--out", "handouts/week1", status=1).output
    assert "goes to the students" in output


def test_keys_never_overwrite_answers(course):
    course.issue()
    course.write("in/s2/answers.txt", "[sums]\nsum = 1\n")
    assert "not a key" in course.run("key", "week1", "--out", "in", status=1).output
    assert course.files("in") == {"in/s2/answers.txt": b"[sums]\nsum = 1\n"}


def test_empty_settings_are_as_if_absent(course):
    course.decide("due: null", "late: ~", "extensions:", "excused: null", "overrides: []")
    course.issue()
    course.grade("--submissions", "k")
    assert set(course.scores().values()) == {"4"}


def test_a_course_has_its_listed_exercises_then_its_drafts(course):
    assert [path.name for path in course_spec_paths(load_course())] == ["sums.yaml", "coin.yaml"]


def test_next_year_has_the_exercises_and_a_new_seed(course):
    course.decide("due: 2020-03-05 12:00 UTC", "excused: [s1]")
    create_course(Path("../next"), previous=Path())
    following = load_course(Path("../next"))
    assert following.seed != "sample"
    assert following.problem_set("week1").exercises == ("exercises/sums.yaml",)
    assert following.problem_set("week1").deadlines.due is None
    assert course.read("../next/exercises/sums.yaml") == course.read("exercises/sums.yaml")


def test_demo(grader, tmp_path):
    output = grader("demo", tmp_path / "demo", "--students", "12").output
    assert "12 of 12 get full marks" in output
    grades = (tmp_path / "demo/results/week1/grades.csv").read_text(encoding="utf-8")
    right, mistaken, unreadable, absent, copier = (
        float(row.split(",")[1]) / float(row.split(",")[2]) for row in grades.splitlines()[1:6]
    )
    assert (right, absent) == (1, 0)
    assert all(0 < share < 1 for share in (mistaken, unreadable, copier))
    assert (tmp_path / "demo/results/week1/report.html").is_file()
    assert "not empty" in grader("demo", tmp_path / "demo", status=1).output
