from datetime import UTC, datetime

import pytest

from grader.course.config.roster import Student
from grader.course.config.settings import load_course
from grader.course.config.times import parse_time, show_time
from grader.errors import GraderError

PAST = "due: 2020-03-05 23:59 America/New_York"
FUTURE = "2999-01-01 12:00 UTC"


@pytest.mark.parametrize(
    ("text", "utc"),
    [
        ("2027-03-05 23:59 America/New_York", (2027, 3, 6, 4, 59)),
        ("2027-07-01 9:00 Europe/London", (2027, 7, 1, 8, 0)),
        ("2027-03-06T03:30:00Z", (2027, 3, 6, 3, 30)),
        ("2027-03-06 03:30:15 +05:30", (2027, 3, 5, 22, 0, 15)),
    ],
)
def test_times(text, utc):
    assert parse_time(text) == parse_time(show_time(parse_time(text))) == datetime(*utc, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2027-03-05 23:59", "no time zone"),
        ("2027-03-05", "is not a time"),
        ("05/03/2027 23:59 UTC", "is not a time"),
        ("2027-02-30 12:00 UTC", "day"),
        ("2027-07-01 12:00 EST", "does not name one time zone"),
        ("2027-07-01 12:00 Europe/Londn", "Europe/London"),
        ("2027-07-01 12:00 ../../etc/passwd", "does not name one time zone"),
        ("2027-03-28 01:30 Europe/London", "clocks change"),
        ("2027-10-31 01:30 Europe/London", "clocks change"),
    ],
)
def test_unclear_times_are_refused(text, message):
    with pytest.raises(GraderError, match=message):
        parse_time(text)


def test_a_due_date_without_a_zone_is_refused_with_its_line(course):
    course.decide("due: 2027-03-05 23:59")
    assert "course.yaml:7: '2027-03-05 23:59' has no time zone" in course.grade(status=1)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("late: {1 day: 90%, 2 days: 50%}", "not the share kept"),
        ("late: {1 day: 10%, 24 hours: 50%}", "longer than the last"),
        (f"extensions: {{s1: {FUTURE}, S1: {FUTURE}}}", "'S1' has two extensions"),
    ],
)
def test_deadlines_that_could_mean_two_things_are_refused(course, setting, message):
    course.decide(PAST, setting)
    assert message in course.grade(status=1)


@pytest.mark.parametrize(
    ("received", "student", "penalty"),
    [
        ("2027-03-06T03:30:00Z", "s1", None),
        ("2027-03-06T04:59:00Z", "s1", None),
        ("2027-03-06T04:59:01Z", "s1", 0),
        ("2027-03-07T04:59:00Z", "s1", 0.1),
        ("2027-03-07T04:59:01Z", "s1", 0.5),
        ("2027-03-09T05:00:00Z", "s1", 1),
        ("2027-03-09T05:00:00Z", "s2", None),
        ("2027-03-10T13:00:00Z", "s2", 0.1),
    ],
)
def test_penalties(course, received, student, penalty):
    course.decide(
        "due: 2027-03-05 23:59 America/New_York",
        "late: {3 days: 50%, 5 minutes: 0%, 1 day: 10%}",
        "extensions: {S2: 2027-03-10 12:00 UTC}",
    )
    deadlines = load_course().problem_set("week1").deadlines
    assert deadlines.penalty(Student(student), parse_time(received)) == penalty
    assert deadlines.closes == parse_time("2027-03-13 12:00 UTC")


@pytest.mark.parametrize(
    ("versions", "score"),
    [
        ([("03-01", "right"), ("03-02", "sum")], "1"),
        ([("03-01", "right"), ("03-07", "sum")], "4"),
        ([("03-01", "sum"), ("03-07", "right")], "3.6"),
        ([("03-07", "right"), ("03-08", "sum")], "3.6"),
        ([("03-08", "right"), ("03-09", "sum")], "0.5"),
        ([("03-01", "sum"), ("03-20", "right")], "1"),
        ([("03-20", "right")], "0"),
        ([("03-01", "right"), ("03-02", "unreadable")], "4"),
    ],
)
def test_which_version_counts(course, versions, score):
    course.decide(PAST, "late: {1 day: 10%, 3 days: 50%}")
    course.issue()
    texts = {"right": course.read("k/s1/answers.txt"), "unreadable": ""}
    course.answer("s1", "product", "0")
    texts["sum"] = course.read("k/s1/answers.txt")
    for day, text in versions:
        course.push("s1", texts[text], f"2020-{day} 00:00 UTC", "" if texts[text] else "A link.")
    course.grade()
    row = course.rows()["s1"]
    assert row["score"] == score
    assert float(row["sums.sum"]) + float(row["sums.product"]) == pytest.approx(float(score))


def test_a_folder_gives_no_time_so_nobody_in_it_is_late(course):
    course.decide(PAST)
    course.issue()
    assert "count as on time" in course.grade("--submissions", "k")
    assert set(course.scores().values()) == {"4"}


def test_the_instructor_says_when_a_folder_came(course):
    course.decide(PAST, "late: {1 day: 25%}")
    course.issue()
    course.write("first/s1.txt", course.read("k/s1/answers.txt"))
    course.grade("--submissions", "first", "--received", "2020-03-05 12:00 UTC")
    output = course.grade("--submissions", "k", "--received", "2020-03-06 12:00 UTC")
    assert course.scores() == {"s1": "4", "s2": "3", "00417": "3"}
    assert "s2: The answers were late, which costs 25%" in output


def test_a_file_is_not_late_if_it_was_held_before_the_time_given(course, time_machine):
    course.decide(PAST)
    course.issue()
    time_machine.move_to("2030-01-01T12:00Z")
    course.grade("--submissions", "k")
    time_machine.move_to("2030-01-03T12:00Z")
    course.grade("--submissions", "k", "--received", "2030-01-02 12:00 UTC")
    assert set(course.scores().values()) == {"4"}


@pytest.mark.parametrize(
    ("settings", "released"),
    [
        ([], False),
        (["solutions: true"], True),
        ([PAST], True),
        ([PAST, "solutions: false"], False),
        ([f"due: {FUTURE}", "solutions: true"], False),
        ([PAST, f"extensions: {{s2: {FUTURE}}}"], False),
        ([PAST, "late: {1 week: 5%}", "extensions: {s2: 9999-12-31 23:59 UTC}"], False),
        ([PAST, "late: {9999 weeks: 50%}"], False),
    ],
)
def test_solutions_wait_for_the_last_deadline(course, settings, released):
    course.decide(*settings)
    course.edit("course.yaml", "seed: sample", "seed: f00dfeed")
    course.issue()
    key = course.read("k/s1/answers.txt").split("product = ")[1].strip()
    course.answer("s1", "product", "7")
    course.grade("--submissions", "k")
    assert (key in course.page("s1")) == released
    assert ("Worked solutions " in course.page("s1")) != released
    assert "f00dfeed" not in course.page("s1")


def test_a_time_of_receipt_in_the_future_is_refused(course, time_machine):
    time_machine.move_to("2030-06-01T12:00Z", tick=False)
    course.issue()
    ahead, present = "2030-06-01 13:01 Europe/London", "2030-06-01 13:00 Europe/London"
    refusal = f"in the future: it is now {present}"
    assert refusal in course.grade("--submissions", "k", "--received", ahead, status=2)
    assert course.files("received") == {}
    course.grade("--submissions", "k", "--received", present)
    record = course.files("received")
    assert refusal in course.run("settle", "week1", "s1", "--received", ahead, status=2).output
    assert course.files("received") == record
