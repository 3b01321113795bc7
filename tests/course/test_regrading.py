import json
import re
import shutil
from pathlib import Path

import pytest

SUMS = "exercises/sums.yaml"


@pytest.fixture
def graded(course):
    """s1 has everything right, s2 has the product wrong, and 00417 is absent."""
    course.issue()
    course.answer("s2", "product", "7")
    shutil.rmtree("k/00417")
    course.grade("--submissions", "k")
    return course


def test_a_fixed_key_moves_marks_both_ways_and_lists_the_moves(course):
    course.use("coin")
    course.issue()
    tosses, heads = course.numbers("s2")
    course.answer("s2", "best", f"({heads} + 1)/({tosses} + 2)")
    course.grade("--submissions", "k")
    assert course.scores() == {"s1": "4", "s2": "2", "00417": "4"}
    stored = course.files("issued")
    course.edit("exercises/coin.yaml", "ask: estimate,", "ask: estimate, method: map,")
    output = course.grade()
    assert course.scores() == {"s1": "2", "s2": "4", "00417": "2"}
    assert "s1: 4/4 -> 2/4\n    coin.best: 2 -> 0, the key was" in output
    assert "s2: 2/4 -> 4/4" in course.read("results/week1/changes.txt")
    assert course.files("issued") == stored
    assert "Marks changed" not in course.grade()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a: ~ integers(1000, 9999)", "a: ~ integers(1, 9)"),
        ("What is ab?", "What is the product of a and b?"),
        ("title: Sums", "# A comment\ntitle: Sums"),
    ],
)
def test_an_edit_that_leaves_the_keys_leaves_the_marks(graded, old, new):
    graded.edit(SUMS, old, new)
    graded.grade()
    assert graded.scores() == {"s1": "4", "s2": "1", "00417": "0"}


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("'What is a + b?', answer: a + b", "'What is a - b?', answer: a - b", "sum"),
        ("  sum:", "  total:", "total"),
        ("parts:\n", "parts:\n  half: {prompt: 'Half of a?', answer: a/2}\n", "half"),
    ],
)
@pytest.mark.parametrize("command", ["grade", "issue"])
def test_an_edit_that_disagrees_with_the_sheets_is_refused(graded, command, old, new, named):
    before = graded.files("results") | graded.files("handouts") | graded.files("issued")
    graded.edit(SUMS, old, new)
    output = graded.run(command, "week1", status=1).output
    assert re.search(rf"sums\.yaml:\d+: .*'{named}'", output)
    assert graded.files("results") | graded.files("handouts") | graded.files("issued") == before


def test_a_constant_changed_after_issue_is_refused(course):
    course.use("coin")
    course.edit("exercises/coin.yaml", "N: ~ integers(12, 40)", "N: 20")
    course.issue()
    course.edit("exercises/coin.yaml", "N: 20", "N: 30")
    assert re.search(r"coin\.yaml:4: .*'N'", course.grade("--submissions", "k", status=1))
    course.issue("--replace", "coin")
    assert course.numbers("s1")[0] == 30


def test_issuing_in_between_does_not_get_an_edit_past_the_check(graded):
    graded.edit(SUMS, "What is a + b?", "What is a - b?")
    graded.run("issue", "week1")
    graded.edit(SUMS, "answer: a + b", "answer: a - b")
    assert "The question of part 'sum' has changed" in graded.grade(status=1)


def test_a_joiner_is_not_held_to_a_spec_from_before_they_joined(course):
    course.edit(SUMS, "parts:", "require: a > 999\nparts:")
    course.issue()
    course.edit(SUMS, "require: a > 999\n", "")
    course.edit(SUMS, "a: ~ integers(1000, 9999)", "a: ~ integers(100, 999)")
    course.write("roster.csv", course.read("roster.csv") + "new,Sample Four\n")
    course.issue()
    course.grade("--submissions", "k")
    assert course.scores() == dict.fromkeys(("s1", "s2", "00417", "new"), "4")


def test_a_data_file_changed_after_issue_is_refused(course):
    course.write("exercises/w.csv", "w\n2\n5\n")
    course.edit(SUMS, "text: Let", '  w: column("w.csv", "w")\ntext: It is {{ sum(w_i) }}. Let')
    course.edit(SUMS, "answer: a*b", "answer: a*sum(w_i)")
    course.issue()
    course.write("exercises/w.csv", "w\r\n2\r\n5\r\n")
    course.grade("--submissions", "k")
    course.write("exercises/w.csv", "w\n2\n50\n")
    assert "w.csv: This data file has changed" in course.grade(status=1)
    assert set(course.scores().values()) == {"4"}


def test_an_exercise_taken_out_of_the_set_is_no_slip_of_the_students(course):
    course.use("sums, coin")
    course.issue()
    course.edit("course.yaml", "sums, coin", "sums")
    assert "not read" not in course.grade("--submissions", "k")
    assert set(course.scores().values()) == {"4"}


def test_an_exercise_is_not_replaced_once_answers_are_in(graded):
    assert "have come in" in graded.run("issue", "week1", "--replace", "sums", status=1).output


def test_a_part_taken_out_of_the_spec_no_longer_counts(graded):
    graded.write(SUMS, re.sub(r"  sum:.*\n", "", graded.read(SUMS)))
    output = graded.grade()
    assert "sums.sum no longer counts" in output
    assert "is not read" not in output + graded.page("s1")
    assert graded.rows()["s2"] == {"student": "s2", "score": "0", "max": "3", "sums.product": "0"}


def test_a_broken_exercise_is_nobodys_zero(graded):
    a, _ = graded.numbers("s2")
    graded.edit(SUMS, "answer: a*b", f"answer: b/(a - {a})")
    assert re.search(r"sums\.yaml:8: .*\n.*(s2|No mark)", graded.grade(status=1))
    assert graded.scores() == {"s1": "4", "s2": "1", "00417": "0"}
    graded.decide("full_marks: {sums.product: It had no answer}", "solutions: true")
    graded.grade()
    assert graded.scores() == {"s1": "4", "s2": "4", "00417": "3"}
    assert "It had no answer" in graded.page("s2")


@pytest.mark.parametrize(
    ("decision", "scores", "most", "told"),
    [
        ("drop: {sums.product: Too hard}", ["1", "1", "0"], "1", "Too hard"),
        ("full_marks: [sums.product]", ["4", "4", "3"], "4", "Everyone has full marks"),
        ("excused: {s2: Illness}", ["4", "", "0"], "4", "Illness"),
        (
            "overrides: [{student: s2, part: sums.product, score: 1.5, reason: A slip}]",
            ["4", "2.5", "0"],
            "4",
            "A slip",
        ),
        ("overrides: [{student: s2, score: 3, reason: Oral exam}]", ["4", "3", "0"], "4", "Oral"),
    ],
)
def test_decisions(graded, decision, scores, most, told):
    graded.decide(decision, "solutions: true")
    assert "Marks changed" in graded.grade()
    assert list(graded.scores().values()) == scores
    assert graded.rows()["s2"]["max"] == most
    assert told in graded.page("s2")


@pytest.mark.parametrize(
    ("decision", "message"),
    [
        ("drop: [sums.prodcut]", "Did you mean 'sums.product'?"),
        ("excused: [s9]", "There is no student 's9'"),
        ("overrides: [{student: s2, score: 3}]", "has no 'reason'"),
        ("overrides: [{student: s2, score: 30, reason: x}]", "more than the 4 available"),
        ("extensions: {s1: 2027-01-01 10:00 UTC}", "needs a due date"),
        ("excuse: [s1]", "Did you mean 'excused'?"),
    ],
)
def test_a_mistyped_decision_is_refused(graded, decision, message):
    graded.decide(decision)
    output = graded.grade(status=1)
    assert "course.yaml:7" in output
    assert message in output


def test_another_answer_is_accepted_too(graded):
    graded.edit(SUMS, "answer: a*b,", "answer: a*b, accept: [7],")
    graded.grade()
    assert graded.scores() == {"s1": "4", "s2": "4", "00417": "0"}


def test_after_an_erratum_both_questions_count(graded):
    a, b = graded.numbers("s2")
    graded.answer("s2", "sum", a - b)
    graded.edit(SUMS, "'What is a + b?', answer: a + b", "'What is a - b?', answer: a - b")
    graded.decide("errata: {sums.sum: Subtract instead.}")
    graded.run("issue", "week1")
    assert "Subtract instead." in graded.read("handouts/week1/s1/sheet.html")
    graded.grade("--submissions", "k")
    assert [row["sums.sum"] for row in graded.rows().values()] == ["1", "1", "0"]


def test_lowering_a_returned_mark_takes_a_flag(graded):
    graded.record_returned("s1")
    shutil.rmtree("results")
    graded.edit(SUMS, "answer: a*b", "answer: 7")
    assert "s1: 4/4 -> 1/4" in graded.grade(status=1)
    assert "s1: 4/4 -> 1/4" in graded.grade("--allow-lower")
    graded.grade()
    assert graded.scores() == {"s1": "1", "s2": "4", "00417": "0"}


def test_a_spell_without_a_mark_does_not_let_a_returned_one_fall(graded):
    graded.record_returned("s1")
    graded.decide("excused: [s1]")
    graded.grade()
    graded.edit("course.yaml", "excused: [s1]", "")
    graded.edit(SUMS, "answer: a*b", "answer: 7")
    assert "s1: 4/4 -> 1/4" in graded.grade(status=1)


@pytest.mark.parametrize(("late", "score"), [("{1 day: 50%}", "3.5"), ("{1 hour: 50%}", "3")])
def test_lateness_does_not_cost_the_marks_that_everyone_is_given(course, late, score):
    course.decide("due: 2020-01-01 12:00 UTC", f"late: {late}", "full_marks: [sums.product]")
    course.issue()
    shutil.rmtree("k/00417")
    course.grade("--submissions", "k", "--received", "2020-01-01 18:00 UTC")
    assert course.scores() == {"s1": score, "s2": score, "00417": "3"}
    assert course.rows()["s1"]["sums.product"] == "3"


def test_answers_are_marked_against_the_data_that_the_student_then_had(graded):
    old = graded.shown("s2")
    graded.run("issue", "week1", "--redraw", "s2")
    assert "marked against the old data" in graded.grade("--submissions", "k")
    assert graded.scores()["s2"] == "1"
    assert old in graded.run("explain", "week1", "s2").output
    graded.write("new/s2.txt", f"[sums]\nproduct = {'*'.join(map(str, graded.numbers('s2')))}")
    assert "old data" not in graded.grade("--submissions", "new")
    assert graded.scores()["s2"] == "3"


def test_data_from_before_an_exercise_was_replaced_are_never_used(course):
    course.issue()
    course.issue("--redraw", "s2", "--replace", "sums")
    course.grade("--submissions", "k", "--received", "2020-01-01 12:00 UTC")
    assert set(course.scores().values()) == {"4"}


def test_dropping_a_part_does_not_lower_full_marks(graded):
    graded.record_returned("s1", "s2")
    graded.decide("drop: [sums.product]")
    graded.grade()
    assert graded.scores()["s1"] == "1"


def test_pages_with_solutions_are_not_returned_after_an_extension_is_given(graded):
    graded.decide("due: 2020-01-01 12:00 UTC")
    graded.grade()
    graded.decide("extensions: {s2: 2999-01-01 12:00 UTC}")
    output = graded.run("return", "week1", "--mail-merge", "mail", status=1).output
    assert "changed after grading" in output
    assert not Path("mail").exists()


def test_explain(graded):
    graded.decide(
        "due: 2020-01-01 12:00 UTC",
        "extensions: {s2: 2020-01-03 12:00 UTC}",
        "overrides: [{student: s2, part: sums.product, score: 2, reason: A slip}]",
    )
    a, b = graded.numbers("s2")
    output = graded.run("explain", "week1", "S2").output
    for expected in (
        "Mark: 3/4",
        "Last graded: 1/4",
        "Extension: 2020-01-03 12:00 UTC",
        "s2/answers.txt: on time",
        graded.shown("s2"),
        f"typed    7\n    read as  7\n    key      {a * b}",
        "A slip",
    ):
        assert expected in output
    report = json.loads(graded.run("explain", "week1", "s2", "--json").output)
    assert (report["score"], report["graded"], len(report["versions"])) == (3, "1/4", 1)
