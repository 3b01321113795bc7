import shutil
from pathlib import Path

import pytest

from tests.platforms.repositories.repositories import ANSWERS, git, listing, push, show


@pytest.fixture
def repository(course, grader):
    [repository] = course.with_repositories("s1", branch="trunk")
    grader("publish", "week1")
    return repository


@pytest.fixture
def clone(course, repository, tmp_path):
    git(tmp_path, "clone", repository, "clone")
    (tmp_path / "clone" / ANSWERS).write_text(course.right("s1"), encoding="utf-8")
    return tmp_path / "clone"


@pytest.mark.parametrize("named", ["", "week1", ANSWERS])
def test_only_the_answers_are_handed_in(course, grader, repository, clone, named):
    (clone / "diary.txt").write_text("private")
    git(clone, "add", "diary.txt")
    output = grader("submit", clone / named).output
    assert f"commit  {git(repository, 'rev-parse', 'HEAD')}" in output
    assert "diary.txt" not in listing(repository)
    assert git(clone, "status", "--short") == "A  diary.txt"
    grader("collect", "week1")
    assert course.scores() == {"s1": 2}


def test_submitting_twice_gives_the_same_receipt(grader, repository, clone):
    grader("submit", clone)
    commit = git(repository, "rev-parse", "HEAD")
    assert commit in grader("submit", clone).output


@pytest.mark.parametrize("move", [("-b", "mine"), ("--detach",)])
def test_work_on_another_branch_reaches_the_one_that_counts(
    course, grader, repository, clone, move
):
    git(clone, "checkout", *move)
    assert "branch trunk" in grader("submit", clone).output
    assert show(repository, ANSWERS) == course.right("s1").strip()


def test_what_the_instructor_pushed_meanwhile_is_taken_in(course, grader, repository, clone):
    push(repository, {"week0/feedback.html": "marks"})
    grader("submit", clone)
    assert (clone / "week0/feedback.html").read_text() == "marks"
    assert show(repository, ANSWERS) == course.right("s1").strip()


def test_a_clash_with_an_edit_made_online_loses_neither(course, grader, repository, clone):
    push(repository, {ANSWERS: course.half_right("s1")})
    output = grader("submit", clone, status=1).output
    assert f"{ANSWERS} was changed both here and" in output
    assert "NOT handed in" in output
    assert (clone / ANSWERS).read_text(encoding="utf-8") == course.right("s1")
    assert show(repository, ANSWERS) == course.half_right("s1").strip()


def test_an_unreadable_line_is_named_and_the_rest_is_handed_in(grader, repository, clone):
    (clone / ANSWERS).write_text("[sums]\ntotal = 12\nproduct = (3")
    output = grader("submit", clone).output
    assert "answers.txt:3" in output
    assert "Unreadable lines earn nothing" in output
    assert "total = 12" in show(repository, ANSWERS)


def test_no_receipt_without_a_push(grader, repository, clone):
    shutil.rmtree(repository)
    output = grader("submit", clone, status=1).output
    assert "NOT handed in" in output
    assert "Receipt" not in output


def test_a_folder_that_would_not_be_collected_is_refused(grader, clone):
    shutil.copytree(clone / "week1", clone / "copy")
    assert "not collected from this folder" in grader("submit", clone / "copy", status=1).output
    assert "not in a git repository" in grader("submit", Path("handouts/week1/s1"), status=1).output
