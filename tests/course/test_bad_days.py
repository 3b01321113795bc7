"""Shards, several processes, killed runs, a full disk and two runs at once."""

import itertools
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from grader.course.config.settings import load_course
from grader.course.grading import scripts as grading


class Killed(BaseException):
    pass


@pytest.fixture
def issued(course):
    course.write("roster.csv", "id\n" + "".join(f"s{n}\n" for n in range(7, 0, -1)))
    course.issue()
    course.answer("s2", "product", "7")
    shutil.rmtree("k/s3")
    return course


def test_serial_parallel_and_sharded_results_are_identical(issued):
    issued.grade("--submissions", "k", "--jobs", "1")
    serial = issued.files("results")
    shutil.rmtree("results")
    issued.grade("--submissions", "k", "--jobs", "2")
    assert issued.files("results") == serial
    for count in (1, 3, 9):
        shutil.rmtree("results")
        shutil.rmtree("received")
        for index in range(count, 0, -1):
            assert not Path("results/week1/marks.jsonl").exists()
            issued.grade("--submissions", "k", "--shard", f"{index}/{count}")
        assert issued.files("results") == serial


def test_a_shard_writes_its_grades_but_not_over_a_whole_class(issued):
    issued.grade("--submissions", "k", "--shard", "1/3")
    assert issued.scores() == {"s7": "4", "s6": "4"}
    issued.grade("--submissions", "k")
    issued.grade("--shard", "1/2")
    assert len(issued.scores()) == 7


def test_merge_needs_every_shard_of_the_same_course(issued):
    issued.grade("--submissions", "k", "--shard", "1/2", "--no-merge")
    assert "2/2" in issued.run("merge", "week1", status=1).output
    issued.decide("drop: [sums.sum]")
    issued.grade("--submissions", "k", "--shard", "2/2", "--no-merge")
    assert "1/2" in issued.run("merge", "week1", status=1).output
    issued.grade("--shard", "1/2", "--no-merge")
    issued.run("merge", "week1")
    assert list(issued.scores().values()) == ["3", "3", "3", "3", "0", "0", "3"]


def test_a_shard_from_before_a_whole_grading_is_not_merged(issued):
    issued.grade("--submissions", "k", "--shard", "2/2")
    issued.answer("s1", "product", "7")
    issued.grade("--submissions", "k")
    issued.grade("--shard", "1/2")
    assert issued.scores()["s1"] == "1"


@pytest.fixture
def bug(monkeypatch):
    """Marking fails on the answer 7, which s2 gave."""
    mark_answers = grading.mark_answers

    def faulty(key, typed, last):
        if "7" in typed.values():
            raise IndexError("out of range")
        return mark_answers(key, typed, last)

    monkeypatch.setattr(grading, "mark_answers", faulty)


def test_our_own_bug_leaves_one_student_unmarked_and_the_others_graded(issued, bug):
    output = issued.grade("--submissions", "k", status=1)
    assert "s2: grader failed on these answers: IndexError in faulty" in output
    assert list(issued.scores().values()) == ["4", "4", "4", "4", "0", "", "4"]
    assert "had sums.product = 7" in issued.run("explain", "week1", "s2").output
    issued.run("report", "week1")
    assert "held: s2" in issued.run("return", "week1", "--mail-merge", "mail", status=1).output
    assert len(list(Path("mail").glob("*/feedback.html"))) == 6
    assert '"s2"' not in issued.read("returned/week1.jsonl")
    issued.decide("overrides: [{student: s2, score: 1, reason: Marked by hand}]")
    issued.grade()
    assert issued.scores()["s2"] == "1"
    assert "Marked by hand" in issued.page("s2")


def test_a_student_who_becomes_unmarked_keeps_no_old_page(issued, request):
    issued.grade("--submissions", "k")
    request.getfixturevalue("bug")
    assert "s2: 1/4 -> not marked" in issued.grade(status=1)
    assert not Path("results/week1/feedback/s2.html").exists()


def test_a_return_killed_at_any_point_has_recorded_what_it_sent(issued, monkeypatch):
    issued.grade("--submissions", "k")
    for _ in killed_runs(monkeypatch, lambda: issued.run("return", "week1", "--mail-merge", "m")):
        for page in Path("m").glob("*/feedback.html"):
            assert f'"{page.parent.name}"' in issued.read("returned/week1.jsonl")
        shutil.rmtree("returned", ignore_errors=True)
        shutil.rmtree("m", ignore_errors=True)


def test_a_return_that_is_refused_records_nothing(issued):
    issued.grade("--submissions", "k")
    assert "No student has a repository" in issued.run("return", "week1", status=1).output
    assert issued.files("returned") == {}


@pytest.mark.parametrize("shard", ["0/2", "3/2", "1", "a/b"])
def test_a_shard_that_makes_no_sense_is_wrong_usage(course, shard):
    assert "I/N" in course.grade("--shard", shard, status=2)


def killed_runs(monkeypatch, run):
    """Stop a run before its first rename, then its second, and so on, with no tidying up."""
    rename = os.replace
    for allowed in itertools.count():
        calls = itertools.count()

        def replace(source, target, calls=calls, allowed=allowed):
            if next(calls) >= allowed:
                raise Killed
            rename(source, target)

        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", replace)
            patch.setattr("grader.course.grading.class_grading.remove_folder", lambda _: None)
            try:
                run()
            except Killed:
                pass
            else:
                assert allowed > 3
                return
        yield


def test_an_issue_killed_at_any_point_is_finished_by_the_next(course, monkeypatch):
    course.run("issue", "week1")
    whole = course.files("handouts")
    shutil.rmtree("issued")
    shutil.rmtree("handouts")
    for _ in killed_runs(monkeypatch, lambda: course.run("issue", "week1")):
        course.run("issue", "week1")
        assert course.files("handouts") == whole
        shutil.rmtree("issued")
        shutil.rmtree("handouts")


def test_a_grading_killed_at_any_point_leaves_whole_results(course, monkeypatch):
    course.issue()
    shutil.copytree("k", "worse")
    course.answer("s1", "sum", "0", folder="worse")
    course.grade("--submissions", "k")
    shutil.copytree("received", "received-before")
    for _ in killed_runs(monkeypatch, lambda: course.grade("--submissions", "worse")):
        assert list(course.scores().values()) in (["4", "4", "4"], ["3", "4", "4"])
        assert all(course.page(s).rstrip().endswith("</html>") for s in course.scores())
        assert "s1: 4/4 -> 3/4" in course.grade("--submissions", "worse")
        shutil.rmtree("received")
        shutil.copytree("received-before", "received")
        course.grade()


def test_a_full_disk_leaves_the_earlier_results(issued):
    resource = pytest.importorskip("resource")
    issued.grade("--submissions", "k")
    before = issued.files("results")
    issued.decide("drop: [sums.sum]")
    run = subprocess.run(
        [sys.executable, "-B", "-m", "grader", "grade", "week1"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert (run.returncode, "Traceback" in run.stderr) == (1, False)
    assert "Cannot write" in run.stderr
    assert issued.files("results") == before


@pytest.mark.parametrize("command", ["issue", "grade", "merge"])
def test_a_second_run_is_kept_out(issued, command):
    with load_course().problem_set("week1").locked():
        assert "Another grader command" in issued.run(command, "week1", status=1).output


@pytest.mark.parametrize(
    "path",
    ["issued/week1/students/s1.json", "issued/week1/exercises/sums.json", "received/week1/s1.json"],
)
@pytest.mark.parametrize(
    ("content", "message"),
    [("<<<<<<< HEAD", "damaged"), ('{"format": 1}', "damaged"), ('{"format": 3}', "newer grader")],
)
def test_a_record_that_cannot_be_read_is_nobodys_zero(issued, path, content, message):
    issued.grade("--submissions", "k")
    issued.write(path, content)
    assert message in issued.grade(status=1)
    assert issued.scores()["s1"] == "4"
