"""`publish`, `collect`, `status` and `return` on bare repositories, with no token."""

import io
import shutil
import subprocess
import sys
import time
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest

from grader.course.config.settings import load_course
from grader.course.submissions.entries import NOT_A_FILE, TOO_LARGE
from grader.platforms.repositories import collecting
from grader.platforms.repositories.clones import visit_all
from grader.platforms.repositories.remotes import find_remotes
from tests.platforms.repositories.fake_github import TOKEN
from tests.platforms.repositories.repositories import ANSWERS, git, listing, push, show


@pytest.fixture(autouse=True)
def nothing_is_contacted(github):
    yield
    assert github.requests == []


@pytest.mark.parametrize("branch", ["main", "master", "term/two"])
def test_a_set_goes_out_and_comes_back_on_any_default_branch(course, grader, branch):
    first, second = course.with_repositories("s1", "s2", branch=branch)
    assert course.states("publish", "week1") == {"s1": "sent", "s2": "sent"}
    assert course.states("publish", "week1") == {"s1": "unchanged", "s2": "unchanged"}
    assert git(first, "branch", "--format=%(refname:short)") == branch
    commit = push(first, {ANSWERS: course.right("s1")})
    assert course.states("status", "week1") == {"s1": "submitted", "s2": "not submitted"}
    assert course.states("collect", "week1") == {"s1": "received", "s2": "not submitted"}
    assert course.states("collect") == {"s1": "unchanged", "s2": "not submitted"}
    assert [version.commit for version in course.versions("s1")] == [commit]
    assert course.scores() == {"s1": 2, "s2": 0}
    assert course.states("return", "week1") == {"s1": "sent", "s2": "sent"}
    for repository in (first, second):
        page = Path(f"results/week1/feedback/{repository.stem}.html").read_text(encoding="utf-8")
        assert show(repository, "week1/feedback.html") == page.strip()
    assert Path("returned/week1.jsonl").is_file()


def test_a_student_gets_their_handout_and_a_checker_but_no_spec(course, grader):
    [repository] = course.with_repositories("s1")
    Path("handouts/week1/s1/key.txt").write_text("left here by mistake")
    grader("publish", "week1")
    wheel, *others = listing(repository)
    assert others == [
        *(".github/workflows/check.yml", "README.md"),
        *(ANSWERS, "week1/handout.json", "week1/sheet.html"),
    ]
    data = subprocess.check_output(["git", "-C", repository, "show", f"HEAD:{wheel}"])
    names = zipfile.ZipFile(io.BytesIO(data)).namelist()
    assert "grader/cli/commands/student/check_command.py" in names
    assert not [name for name in names if name.startswith("grader/exercises/")]


@pytest.mark.parametrize("name", [ANSWERS, "week1/Answers.TXT"])
def test_publishing_again_never_touches_answers(course, grader, name):
    [repository] = course.with_repositories("s1")
    push(repository, {name: "[sums]\ntotal = 7", "README.md": "Mine", "week1/sheet.html": "spoilt"})
    grader("publish", "week1")
    assert [path for path in listing(repository) if "nswers" in path] == [name]
    assert (show(repository, name), show(repository, "README.md")) == ("[sums]\ntotal = 7", "Mine")
    assert "Two numbers" in show(repository, "week1/sheet.html")


def test_a_push_that_races_with_ours_is_kept(course):
    [repository] = course.with_repositories("s1")

    def visit(_, clone):
        push(repository, {ANSWERS: "total = 1"})
        return clone.push(lambda _: {"ours.txt": b"ours"}, "Ours")

    [(_, changed)] = visit_all(find_remotes(load_course()), visit, pytest.fail)
    assert changed is True
    assert listing(repository) == ["ours.txt", ANSWERS]


def test_links_in_a_repository_are_not_written_through(course, grader, tmp_path):
    [repository] = course.with_repositories("s1")
    (tmp_path / "elsewhere").mkdir()
    push(repository, {"week1": tmp_path / "elsewhere"})
    grader("publish", "week1")
    assert "week1/sheet.html" in listing(repository)
    assert list((tmp_path / "elsewhere").iterdir()) == []


def test_every_way_of_writing_a_path(course, grader, tmp_path):
    places = [
        tmp_path / "a b.git",
        tmp_path / "é.git",
        course.folder / "repos/c",
        tmp_path / "d.git",
    ]
    for place in places:
        git(tmp_path, "init", "--bare", place)
    written = [places[0], places[1].as_uri(), "repos/c", "../d.git", "repos/gone", "gone/e.git"]
    course.issue("id,repo\n" + "".join(f"s{n},{text}\n" for n, text in enumerate(written)))
    assert (
        list(course.states("publish", "week1", status=1).values()) == ["sent"] * 4 + ["failed"] * 2
    )


def test_one_bad_repository_costs_only_that_student(course, grader):
    ids = "good", "empty", "missing", "broken", "link", "huge", "binary"
    good, _, missing, broken, link, huge, binary = course.with_repositories(*ids)
    push(good, {ANSWERS: course.right("good").encode("utf-16")})
    shutil.rmtree(missing)
    (broken / "HEAD").unlink()
    push(link, {ANSWERS: course.folder.parent / "keys/link/answers.txt"})
    push(huge, {ANSWERS: course.right("huge") + "#" * 5_000_000})
    push(binary, {ANSWERS: b"PK\3\4\0\0\0\1\2\3\0"})
    states = list(course.states("collect", "week1").values())
    assert states == ["received", "not submitted", "no repository", "failed", *["received"] * 3]
    assert [course.versions(name)[0].content.problem for name in ("link", "huge")] == [
        NOT_A_FILE,
        TOO_LARGE,
    ]
    assert course.scores() == dict.fromkeys(ids, 0) | {"good": 2, "broken": None, "missing": None}


def test_a_repository_that_could_not_be_read_gives_no_mark_until_it_is(course, grader):
    _, unseen, seen = course.with_repositories("s1", "unseen", "seen")
    push(seen, {ANSWERS: course.half_right("seen")})
    grader("collect", "week1")
    course.scores()
    for repository in (unseen, seen):
        push(repository, {ANSWERS: course.right(repository.stem)})
        (repository / "HEAD").rename(repository / "hidden")
    grader("collect", "week1")
    assert "failed for unseen after grading" in grader("return", "week1", status=1).output
    assert course.scores() == {"s1": 0, "unseen": None, "seen": None}
    assert "1 missing, 2 held" in grader("grade", "week1").output
    for repository in (unseen, seen):
        (repository / "hidden").rename(repository / "HEAD")
    states = course.states("return", "week1", status=1)
    assert states == {"s1": "sent", "unseen": "held", "seen": "held"}
    grader("collect", "week1")
    assert course.scores() == {"s1": 0, "unseen": 2, "seen": 2}
    assert set(course.states("return", "week1").values()) == {"sent", "unchanged"}


def test_an_unreadable_last_version_is_pointed_out(course, grader):
    [repository] = course.with_repositories("s1")
    push(repository, {ANSWERS: course.right("s1")})
    push(repository, {ANSWERS: b"PK\3\4\0\0\0\1\2\3\0"})
    grader("collect", "week1")
    assert "s1: The last version could not be read" in grader("grade", "week1").output
    assert course.scores() == {"s1": 2}


def test_nothing_reached_is_a_failure(course, grader):
    shutil.rmtree(*course.with_repositories("s1"))
    assert "There is no repository at" in grader("collect", "week1", status=1).output


def test_force_pushes_lose_no_version(course, grader):
    [repository] = course.with_repositories("s1")
    grader("publish", "week1")
    start = git(repository, "rev-parse", "HEAD")
    first = push(repository, {ANSWERS: course.half_right("s1")})
    second = push(repository, {ANSWERS: course.right("s1")})
    grader("collect", "week1")
    assert course.scores() == {"s1": 2}
    push(repository, {}, onto=first)
    grader("collect", "week1")
    push(repository, {}, onto=start)
    grader("collect", "week1")
    assert [version.commit for version in course.versions("s1")] == [first, second, first]
    assert course.scores() == {"s1": 1}


def test_one_student_cannot_fill_the_store(course, grader, monkeypatch):
    monkeypatch.setattr(collecting, "STORED_LIMIT", 25_000)
    [repository] = course.with_repositories("s1")
    for number in range(4):
        push(repository, {ANSWERS: f"total = {number}\n" + "#" * 10_000})
    push(repository, {ANSWERS: course.right("s1")})
    grader("collect", "week1")
    assert [bool(v.content.problem) for v in course.versions("s1")] == [False, False, True, False]
    assert course.scores() == {"s1": 2}


def test_a_forged_date_does_not_make_work_on_time(course, grader):
    course.settle("due: 2020-03-01 17:00 UTC")
    [repository] = course.with_repositories("s1")
    push(repository, {ANSWERS: course.right("s1")}, date="2020-02-01T00:00:00Z")
    before = datetime.now(UTC)
    assert "first seen after the deadline" in grader("collect", "week1").output
    assert before <= course.versions("s1")[0].seen <= datetime.now(UTC)
    assert course.scores() == {"s1": None}
    grader("settle", "week1", "--received", "seen")
    assert course.scores() == {"s1": 0}


@pytest.mark.parametrize("later", ["[sums]\ntotal = 0", Path("/etc/hostname"), None])
def test_a_late_push_does_not_displace_work_that_was_on_time(course, grader, later):
    [repository] = course.with_repositories("s1")
    push(repository, {ANSWERS: course.right("s1")}, date="2099-01-01T00:00:00Z")
    grader("collect", "week1")
    course.settle(f"due: {datetime.now(UTC).isoformat()}\nlate: {{1 day: 10%}}")
    push(repository, {ANSWERS: later})
    grader("collect", "week1")
    if isinstance(later, str):
        # It may have been pushed in time, and would then be the one that counts.
        assert course.scores() == {"s1": None}
        grader("settle", "week1", "--received", "seen")
    assert course.scores() == {"s1": 2}


def test_the_only_branch_counts_when_the_default_was_never_made(course, grader):
    [repository] = course.with_repositories("s1", branch="master")
    push(repository, {ANSWERS: course.right("s1")}, branch="HEAD:refs/heads/work")
    grader("collect", "week1")
    assert course.scores() == {"s1": 2}


def test_answers_on_a_side_branch_are_pointed_out(course, grader):
    [repository] = course.with_repositories("s1")
    grader("publish", "week1")
    push(repository, {ANSWERS: course.right("s1")}, branch="HEAD:refs/heads/draft")
    assert "on the branch 'draft', but only 'main' counts" in grader("collect", "week1").output


def test_answers_uploaded_to_the_top_count_for_their_own_set_only(course, grader):
    shutil.copy("exercises/sums.yaml", "exercises/more.yaml")
    with Path("course.yaml").open("a") as settings:
        settings.write("  week2:\n    exercises: [exercises/more.yaml]\n")
    own, other, both, unclear = course.with_repositories("s1", "s2", "s3", "s4")
    grader("publish", "week1")
    push(own, {"answers.txt": course.right("s1")})
    push(other, {"answers.txt": "[more]\ntotal = 1"})
    push(both, {"answers.txt": course.half_right("s3"), ANSWERS: course.right("s3")})
    push(unclear, {"answers.txt": "total = 1"})
    output = grader("collect", "week1").output
    assert "s3\n    week1/answers.txt counts, but a different answers.txt is at the top" in output
    assert "s4\n    The answers.txt at the top is not read" in output
    assert course.versions("s2") == []
    assert course.scores() == {"s1": 2, "s2": 0, "s3": 2, "s4": 0}


def test_answers_are_found_as_browsers_and_windows_name_them(course, grader):
    copied, recased, both = course.with_repositories("s1", "s2", "s3")
    grader("publish", "week1")
    downloads = {"week1/answers (2).txt": course.half_right, "week1/answers (10).txt": course.right}
    push(copied, {path: answers("s1") for path, answers in downloads.items()})
    push(recased, {"Week1/answers.txt": course.right("s2")})
    push(both, {ANSWERS: course.half_right("s3"), "week1/answers-1.txt": course.right("s3")})
    output = grader("collect", "week1").output
    assert "week1/answers.txt counts, but a different week1/answers-1.txt is there too" in output
    assert course.scores() == {"s1": 2, "s2": 2, "s3": 1}


def test_a_blank_file_in_a_folder_does_not_displace_collected_work(course, grader):
    [repository] = course.with_repositories("s1")
    push(repository, {ANSWERS: course.right("s1")})
    grader("collect", "week1")
    assert course.scores("--submissions", "handouts/week1") == {"s1": 2}


def test_publishing_sends_an_erratum_even_from_a_fresh_clone_of_the_course(course, grader):
    [repository] = course.with_repositories("s1")
    shutil.rmtree("handouts")
    course.settle("errata: {sums.total: Add the two numbers.}")
    grader("publish", "week1")
    assert "Add the two numbers." in show(repository, "week1/sheet.html")


@pytest.mark.parametrize("command", ["publish", "collect", "return"])
def test_a_repository_cannot_be_shared(course, grader, command):
    [repository] = course.with_repositories("s1")
    course.issue(f"id,repo\ns1,{repository}\ns2,{repository.as_uri()}/\n")
    course.scores()
    assert "'s1' and 's2' have the same repository" in grader(command, "week1", status=1).output
    assert git(repository, "branch") == ""


def test_feedback_that_did_not_arrive_is_not_recorded(course, grader, token):
    _, refusing = course.with_repositories("s1", "s2")
    push(refusing, {ANSWERS: course.right("s2")})
    grader("collect", "week1")
    (refusing / "hooks").mkdir()
    (refusing / "hooks/pre-receive").write_text("#!/bin/sh\necho '##[error]no' $GH_TOKEN; exit 1\n")
    (refusing / "hooks/pre-receive").chmod(0o755)
    course.scores()
    output = grader("return", "week1", status=1).output
    assert "failed: s2" in output
    assert ("##[" in output, TOKEN in output) == (False, False)
    returned = Path("returned/week1.jsonl").read_text()
    assert ('"s1"' in returned, '"s2"' in returned) == (True, False)


def test_a_killed_collect_is_finished_by_the_next(course, grader):
    ids = [f"s{number}" for number in range(18)]
    for repository in course.with_repositories(*ids):
        push(repository, {ANSWERS: course.right(repository.stem)})
    for stored in (1, 10):
        with subprocess.Popen([sys.executable, "-m", "grader", "collect", "week1"]) as run:
            while run.poll() is None and len(list(Path().glob("received/*/*.json"))) < stored:
                time.sleep(0.002)
            run.kill()
        assert all(len(course.versions(student)) <= 1 for student in ids)
        assert set(course.scores().values()) <= {2, None}
    grader("collect", "week1")
    assert [len(course.versions(student)) for student in ids] == [1] * 18
    assert course.scores() == dict.fromkeys(ids, 2)


def test_two_collects_cannot_run_at_once(course, grader):
    course.with_repositories("s1")
    with load_course().sets["week1"].locked():
        assert "Another grader command" in grader("collect", "week1", status=1).output


@pytest.mark.parametrize(
    ("command", "cause"),
    [("publish", "grader issue week1"), ("collect", "not been issued"), ("return", "no marks yet")],
)
def test_a_step_out_of_order_is_named(course, grader, command, cause):
    Path("roster.csv").write_text("id,repo\ns1,../s1.git\n")
    assert cause in grader(command, "week1", status=1).output


def test_without_attempts_a_reply_has_readings_alone_and_goes_once(course, grader):
    [repository] = course.with_repositories("s1")
    push(repository, {ANSWERS: course.half_right("s1")})
    assert "replies: 1 sent" in grader("respond").output
    reply = show(repository, "week1/reply.txt")
    assert (reply.count("Read as"), "orrect" in reply) == (2, False)
    assert "replies" not in grader("respond").output


def test_a_reply_that_does_not_arrive_costs_one_attempt_at_most(course, grader):
    course.settle("attempts: 2")
    [repository] = course.with_repositories("s1")
    (repository / "hooks").mkdir()
    hook = repository / "hooks/pre-receive"
    for guess in (1, 2, 3):
        hook.unlink(missing_ok=True)
        push(repository, {ANSWERS: f"[sums]\ntotal = {guess}"})
        hook.write_text("#!/bin/sh\nexit 1\n")
        hook.chmod(0o755)
        grader("respond", status=1)
    hook.unlink()
    push(repository, {ANSWERS: course.right("s1")})
    grader("respond")
    assert "Attempts left: 1." in show(repository, "week1/reply.txt")
    grader("respond")
    assert show(repository, "week1/reply.txt").count("Correct") == 2
