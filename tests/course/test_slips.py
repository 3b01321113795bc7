"""An instructor's ordinary slips leak no key, lose no work and send no wrong mark."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.platforms.repositories.repositories import ANSWERS, git, listing, push, show

PAST, FUTURE = "due: 2020-03-05 12:00 UTC", "due: 2999-01-01 12:00 UTC"
ALL_RIGHT = {"s1": "4", "s2": "4", "00417": "4"}


def follow(course, output, *extra):
    """Run the first command that the message gives."""
    return course.run(*shlex.split(re.search(r"`grader (.+?)`", output)[1]), *extra).output


def held(course, *options):
    return json.loads(course.grade(*options, "--json"))["held"]


def unheaded(text):
    return text.split("\n", 2)[2]


@pytest.fixture
def repos(course):
    """Three students with repositories, before anything is issued."""
    paths = {student: Path(f"../repos/{student}.git") for student in ALL_RIGHT}
    for path in paths.values():
        git(".", "init", "--bare", "--template=", "-b", "main", path)
    course.write("roster.csv", "id,repo\n" + "".join(f"{s},{path}\n" for s, path in paths.items()))
    return {student: path.resolve() for student, path in paths.items()}


def publish_and_push(course, repos):
    course.issue()
    course.run("publish", "week1")
    for student, repository in repos.items():
        push(repository, {ANSWERS: course.read(f"k/{student}/answers.txt")})


def rehearse(course):
    course.run("key", "week1", "--out", "keys")
    return course.grade("--submissions", "keys")


def test_a_rehearsal_is_never_returned(course, repos):
    course.issue()
    rehearse(course)
    assert course.scores() == ALL_RIGHT
    assert "3 not submitted" in course.run("status", "week1").output
    course.run("report", "week1")
    for command in (["return", "week1"], ["export", "moodle-gradebook", "week1", "--out", "out"]):
        assert "rehearsal" in course.run(*command, status=1).output
    course.run("publish", "week1")
    course.run("collect", "week1")
    course.grade()
    assert "Nobody's answers have come in" in course.run("return", "week1", status=1).output
    assert "week1/feedback.html" not in listing(repos["s1"])


def test_an_edited_key_is_no_work(course):
    course.issue()
    course.run("key", "week1", "--out", "keys")
    course.answer("s1", "sum", "0", folder="keys")
    course.grade("--submissions", "keys")
    assert (course.scores()["s1"], course.files("received")) == ("3", {})
    shutil.rmtree("k/s1")
    assert "No answers from: s1" in course.grade("--submissions", "k")


def test_a_rehearsal_displaces_no_real_result(course):
    course.issue()
    course.answer("s1", "product", "7")
    course.grade("--submissions", "k")
    before = course.rows()
    assert "The real results are as they were" in rehearse(course)
    assert course.rows() == before
    assert "rehearsal" in course.run("report", "week1", "--rehearsal").output
    course.grade()
    assert course.rows() == before


def test_a_key_that_a_student_pushes_is_held(course, repos):
    publish_and_push(course, repos)
    course.run("key", "week1", "--out", "keys")
    push(repos["s1"], {ANSWERS: course.read("keys/s1/answers.txt")})
    course.run("collect", "week1")
    assert "is a key" in held(course)["s1"]


def test_what_was_typed_among_the_handouts_is_not_sent(course, repos):
    course.issue()
    blank = course.read("handouts/week1/s1/answers.txt")
    course.answer("s1", "sum", "12345", folder="handouts/week1")
    course.write("handouts/week1/s1/sheet.html", "12345")
    course.run("publish", "week1")
    course.run("publish", "week1", "--mail-merge", "mail")
    assert show(repos["s1"], ANSWERS) == blank.strip() == course.read("mail/s1/answers.txt").strip()
    assert "Let a" in show(repos["s1"], "week1/sheet.html")
    assert "12345" in course.read("handouts/week1/s1/answers.txt")


def test_a_late_joiner_to_a_closed_set_is_held(course):
    course.decide(PAST)
    course.issue()
    course.write("roster.csv", course.read("roster.csv") + "new,Sample Four\n")
    course.run("issue", "week1")
    assert "Give them an extension" in held(course, "--submissions", "k")["new"]
    course.run("return", "week1", "--mail-merge", "mail", status=1)
    assert (Path("mail/s1").exists(), Path("mail/new").exists()) == (True, False)


@pytest.mark.parametrize(
    "later",
    [
        "{\\rtf1\\ansi [sums]\\par sum = 1\\par}",
        "[coin]\nformula = D/N\n",
        "# Sheet 0123abcd/week2/s1/0123abcd\n[sums]\nsum = 1\n",
        "[sums]\nsum =\n",
    ],
)
def test_good_answers_outlast_a_file_that_holds_none_for_the_set(course, later):
    course.issue()
    course.push("s1", course.read("k/s1/answers.txt"))
    course.push("s1", later)
    course.grade()
    assert course.scores()["s1"] == "4"


@pytest.mark.parametrize("command", ["issue", "grade", "publish"])
def test_a_renamed_set_keeps_its_data_and_work(course, repos, command):
    publish_and_push(course, repos)
    course.edit("course.yaml", "week1:", "first:")
    follow(course, course.run(command, "first", status=1).output)
    assert "drawn for 0 students" in course.run("issue", "first").output
    course.run("collect", "first")
    assert "3 graded. Mean 4 of 4" in course.run("grade", "first").output


@pytest.mark.parametrize("command", ["issue", "grade"])
def test_students_with_new_ids_keep_their_data_and_work(course, command):
    course.issue()
    course.grade("--submissions", "k")
    course.write("roster.csv", "id,name\n71,Sample One\n72,Sample Two\n73,Sample Zoë\n")
    follow(course, course.run(command, "week1", status=1).output)
    assert "drawn for 0 students" in course.run("issue", "week1").output
    course.grade()
    assert course.scores() == {"71": "4", "72": "4", "73": "4"}


def test_new_ids_with_nothing_to_know_them_by_are_paired_by_hand(course):
    course.write("roster.csv", "id\ns1\n")
    course.issue()
    course.write("roster.csv", "id\n71\n")
    assert "s1=NEW_ID" in course.run("issue", "week1", status=1).output
    course.run("rename", "students", "s1=71")
    course.grade("--submissions", "k")
    assert course.scores() == {"71": "4"}


@pytest.mark.parametrize("change", [("--redraw", "s1"), ("--replace", "sums")])
@pytest.mark.parametrize("headed", [True, False])
def test_work_that_is_not_yet_collected_is_marked_on_its_own_data(course, repos, change, headed):
    publish_and_push(course, repos)
    if not headed:
        push(repos["s1"], {ANSWERS: unheaded(course.read("k/s1/answers.txt"))})
    course.edit("exercises/sums.yaml", "a: ~ integers(1000, 9999)", "a: ~ integers(100, 999)")
    before = course.shown("s1")
    course.run("issue", "week1", *change)
    assert course.shown("s1") != before
    course.run("publish", "week1")
    course.run("collect", "week1")
    course.grade()
    assert course.scores() == ALL_RIGHT


def test_an_old_sheet_answered_after_the_new_one_went_out_is_held(course, repos):
    course.issue()
    course.run("publish", "week1")
    course.run("issue", "week1", "--redraw", "s1")
    course.run("publish", "week1")
    push(repos["s1"], {ANSWERS: course.read("k/s1/answers.txt")})
    course.run("collect", "week1")
    follow(course, held(course)["s1"])
    assert course.scores()["s1"] == "4"


@pytest.mark.parametrize("dropped_lines", [slice(0), slice(1, 2)], ids=["sheet", "title"])
def test_a_file_that_names_another_student_holds_both(course, dropped_lines):
    course.issue()
    lines = course.read("k/s2/answers.txt").splitlines(keepends=True)
    del lines[dropped_lines]
    course.write("k/s1/answers.txt", "".join(lines))
    reasons = held(course, "--submissions", "k")
    assert (set(reasons), course.scores()) == ({"s1", "s2"}, {"s1": "", "s2": "", "00417": "4"})
    follow(course, reasons["s1"])
    assert course.scores() == {"s1": "0", "s2": "4", "00417": "4"}


def test_only_the_new_files_of_a_fuller_download_are_late(course):
    course.decide(PAST, "late: {1 week: 50%}")
    course.issue()
    shutil.copytree("k/s1", "first/s1")
    course.grade("--submissions", "first")
    course.grade("--submissions", "k", "--received", "2020-03-08 12:00 UTC")
    assert course.scores() == {"s1": "4", "s2": "2", "00417": "2"}


def test_two_sections_both_count_and_one_can_be_taken_out(course):
    course.issue()
    shutil.move("k/s1", "a/s1")
    course.grade("--submissions", "a")
    output = course.grade("--submissions", "k")
    assert course.scores() == ALL_RIGHT
    follow(course, output)
    assert course.scores() == {"s1": "4", "s2": "0", "00417": "0"}
    follow(course, output, "--undo")
    assert course.scores() == ALL_RIGHT


def test_a_refused_run_adds_nothing(course):
    course.issue()
    shutil.copytree("k/s1", "first/s1")
    course.grade("--submissions", "first")
    course.record_returned("s1")
    before = course.files("received")
    course.answer("s1", "product", "7")
    assert "--allow-lower" in course.grade("--submissions", "k", status=1)
    course.grade()
    assert course.files("received") == before
    assert course.scores() == {"s1": "4", "s2": "0", "00417": "0"}


def test_two_clones_that_collect_apart_merge_and_the_earlier_time_stands(
    course, repos, time_machine, monkeypatch
):
    course.decide("due: 2030-01-02 12:00 UTC")
    time_machine.move_to("2030-01-01T00:00Z")
    publish_and_push(course, repos)
    git(".", "init", "-b", "main")
    git(".", "add", "--all")
    git(".", "commit", "-m", "Issue")
    git(".", "clone", ".", "../second")
    for clone, time in (("../second", "2030-01-02T00:00Z"), ("../course", "2030-01-03T00:00Z")):
        monkeypatch.chdir(clone)
        time_machine.move_to(time)
        course.run("collect", "week1")
        git(".", "add", "--all")
        git(".", "commit", "-m", "Collect")
    assert len(held(course)) == 3
    git(".", "pull", "--no-rebase", "--no-edit", "../second")
    course.grade()
    assert course.scores() == ALL_RIGHT


def test_repositories_that_are_not_there_hold_everyone(course, repos):
    publish_and_push(course, repos)
    Path("../repos").rename("../moved")
    course.run("collect", "week1", status=1)
    assert len(held(course)) == 3
    assert "3 held" in course.run("return", "week1", "--mail-merge", "mail", status=1).output


def test_a_collect_just_after_the_deadline_is_settled_by_one_command(course, repos):
    course.decide(PAST)
    publish_and_push(course, repos)
    course.run("collect", "week1")
    [reason] = set(held(course).values())
    follow(course, reason)
    assert course.scores() == ALL_RIGHT


def test_no_mark_leaves_while_a_repository_holds_later_work(course, repos):
    publish_and_push(course, repos)
    course.run("collect", "week1")
    course.grade()
    push(repos["s1"], {ANSWERS: "[sums]\nsum = 1"})
    output = course.run("return", "week1", status=1).output
    assert "held: s1\n    They have pushed work that is not collected" in output


def test_a_day_ends_at_the_same_clock_time(course):
    course.decide("due: 2026-10-31 20:00 America/New_York", "late: {1 day: 10%, 2 days: 50%}")
    course.issue()
    course.push("s1", course.read("k/s1/answers.txt"), "2026-11-01 19:30 America/New_York")
    course.push("s2", course.read("k/s2/answers.txt"), "2026-11-01 20:01 America/New_York")
    course.grade()
    assert course.scores() == {"s1": "3.6", "s2": "2", "00417": "0"}


@pytest.mark.parametrize("open_by", [[FUTURE], [PAST, "late: {9999 weeks: 50%}"]])
def test_no_verdict_goes_out_while_the_student_can_hand_in(course, open_by):
    course.decide(*open_by)
    course.issue()
    course.grade("--submissions", "k")
    assert "can hand in" in course.run("return", "week1", "--mail-merge", "m", status=1).output
    course.run("export", "canvas-gradebook", "week1", "--out", "m", status=1)
    assert not Path("m").exists()


@pytest.mark.parametrize(
    "command",
    [("publish", "week1", "--mail-merge"), ("export", "pdf", "week1", "--out")]
    + [("export", name, "week1", "--out") for name in ("moodle", "canvas")],
)
def test_a_sheet_that_shows_its_answer_does_not_go_out(course, command):
    course.edit("exercises/sums.yaml", "What is ab?", "What is ab = {{ a*b }}?")
    course.issue()
    course.issue()
    assert "product" in course.run(*command, "out", status=1).output
    assert not Path("out").exists()
    course.decide("lint_waived: {sums.product: A reading test}")
    course.run(*command, "out")


@pytest.mark.parametrize(
    ("names", "worksheet"),
    [
        (
            ("Participant", "Participant"),
            "Identifier,Status,Grade,Maximum Grade,Last modified (grade)\n{},,,4,-\n{},,,4,-\n",
        ),
        (
            ("Twin Sample", "Twin Sample"),
            "Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (grade)\n"
            "{},Twin Sample,,,4,-\n{},Twin Sample,,,4,-\n",
        ),
    ],
    ids=["blind", "namesakes"],
)
def test_moodle_files_are_told_apart_by_their_sheets(course, names, worksheet):
    course.write("roster.csv", "id,name\ns1,Twin Sample\ns2,Twin Sample\n")
    course.issue()
    course.answer("s2", "product", "7")
    for student, name, number in zip(("s1", "s2"), names, (9, 8), strict=True):
        path = f"in/{name}_{number}_assignsubmission_file/answers.txt"
        course.write(path, course.read(f"k/{student}/answers.txt"))
    assert "drafts" in course.grade("--submissions", "in")
    assert course.scores() == {"s1": "4", "s2": "1"}
    course.write("sheet.csv", worksheet.format("Participant 8", "Participant 9"))
    options = "--worksheet", "sheet.csv"
    told = course.run("export", "moodle-gradebook", "week1", "--out", "out", *options).output
    [filled] = course.files("out").values()
    assert re.findall(r"Participant (\d).*,(\d)[.0]*,4", filled.decode()) == [
        ("8", "1"),
        ("9", "4"),
    ]
    for output in (told, course.run("return", "week1", "--moodle-zip", "z.zip", *options).output):
        assert "worksheet first" in output
        assert "off by default" in output


def test_namesakes_whose_files_name_no_sheet_are_held(course):
    course.write("roster.csv", "id,name\ns1,Twin Sample\ns2,Twin Sample\n")
    course.issue()
    text = unheaded(course.read("k/s1/answers.txt"))
    course.write("in/Twin Sample_8_assignsubmission_file/answers.txt", text)
    follow(course, held(course, "--submissions", "in")["s1"])
    assert course.scores() == {"s1": "4", "s2": "0"}


def test_a_roster_on_a_second_sheet_or_in_another_encoding_names_the_cause(course):
    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    book.active.append(["Notes for staff"])
    book.create_sheet("Class").append(["id"])
    book.save("roster.xlsx")
    course.write("roster.csv", "学号,姓名\n1,样本学生\n".encode("gb18030"))
    assert re.search("encoding|UTF-8", course.run("issue", "week1", status=1).output)
    course.edit("course.yaml", "roster.csv", "roster.xlsx")
    assert re.search("first sheet.*Class", course.run("issue", "week1", status=1).output)


def test_check_names_a_file_for_another_sheet(course):
    course.issue()
    shutil.copy("k/s2/answers.txt", "handouts/week1/s1")
    assert "another sheet" in course.run("check", "handouts/week1/s1", status=1).output


def test_a_renamed_exercise_is_refused_once_students_have_it(course, repos):
    publish_and_push(course, repos)
    Path("exercises/sums.yaml").rename("exercises/adding.yaml")
    course.use("adding")
    assert "If you renamed an exercise" in course.run("issue", "week1", status=1).output
    course.run("issue", "week1", "--new")
    course.run("collect", "week1")
    assert len(held(course)) == 3


def test_an_added_exercise_costs_nothing_until_it_has_been_sent(course, repos):
    publish_and_push(course, repos)
    course.use("sums, coin")
    course.run("issue", "week1")
    course.run("collect", "week1")
    assert "`grader settle week1 s1 s2 00417 --complete`" in course.grade()
    course.run("publish", "week1")
    assert held(course) == {}


def test_keys_do_not_replace_handouts_that_are_waiting_to_be_mailed(course):
    course.issue()
    course.run("publish", "week1", "--mail-merge", "mail")
    assert "holds a handout" in course.run("key", "week1", "--out", "mail", status=1).output


def test_work_that_was_not_there_after_the_close_is_late_unasked(course, repos):
    course.decide(PAST)
    course.issue()
    course.run("collect", "week1")
    push(repos["s1"], {ANSWERS: course.read("k/s1/answers.txt")})
    course.run("collect", "week1")
    assert "came too late" in course.grade()


def test_answers_to_new_data_under_the_old_line_are_settled_on_the_new(course, repos):
    publish_and_push(course, repos)
    heading = course.read("k/s1/answers.txt").split("\n", 2)[:2]
    course.issue("--redraw", "s1")
    course.run("publish", "week1")
    push(repos["s1"], {ANSWERS: "\n".join([*heading, unheaded(course.read("k/s1/answers.txt"))])})
    course.run("collect", "week1")
    reason = held(course)["s1"]
    assert "0 on sheet 1, 4 on sheet 2" in reason
    follow(course, reason)
    course.run("issue", "week1", "--redraw", "s1")
    course.grade()
    assert course.scores() == ALL_RIGHT


def test_a_file_under_another_name_counts_and_one_on_another_branch_holds(course, repos):
    course.issue()
    course.run("publish", "week1")
    push(repos["s1"], {"week1/mine.txt": course.read("k/s1/answers.txt")})
    push(repos["s2"], {ANSWERS: course.read("k/s2/answers.txt")}, branch="HEAD:refs/heads/work")
    course.run("collect", "week1")
    assert "on the branch 'work'" in held(course)["s2"]
    assert course.scores() == {"s1": "4", "s2": "", "00417": "0"}


def test_the_work_of_a_student_who_is_off_the_roster_for_a_while_is_kept(course):
    course.issue()
    roster = course.read("roster.csv")
    course.write("roster.csv", roster.replace("s2,Sample Two\n", ""))
    course.grade("--submissions", "k")
    course.write("roster.csv", roster)
    course.grade()
    assert course.scores() == ALL_RIGHT


def test_two_clones_that_return_apart_merge_and_the_later_mark_is_protected(course, monkeypatch):
    course.issue()
    course.answer("s1", "product", "7")
    course.grade("--submissions", "k")
    git(".", "init", "-b", "main")
    git(".", "add", "--all")
    git(".", "commit", "-m", "Grade")
    git(".", "clone", ".", "../second")
    for clone, score in (("../course", 2), ("../second", 3)):
        monkeypatch.chdir(clone)
        course.decide(f"overrides: [{{student: s1, score: {score}, reason: Appeal}}]")
        course.grade()
        course.run("return", "week1", "--mail-merge", "../mail")
        git(".", "add", "returned")
        git(".", "commit", "-m", "Return")
    git(".", "pull", "--no-rebase", "--no-edit", "../course")
    course.edit("course.yaml", "score: 3", "score: 2.5")
    assert "s1: 3/4 -> 2.5/4" in course.grade(status=1)
    course.grade("--allow-lower")
    course.run("return", "week1", "--mail-merge", "../mail")
    assert course.read("returned/week1.jsonl").count("\n") == 4


def test_new_points_reach_work_on_an_exercise_that_was_replaced(course):
    course.issue()
    course.answer("s1", "product", "7")
    course.run("issue", "week1", "--replace", "sums")
    course.edit("exercises/sums.yaml", "points: 3", "points: 5")
    course.grade("--submissions", "k")
    assert course.scores() == {"s1": "1", "s2": "6", "00417": "6"}
