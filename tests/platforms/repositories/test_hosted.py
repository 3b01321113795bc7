"""Repositories on GitHub: push times, accounts, limits, and where the token goes."""

import subprocess
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import pytest

from grader.course.config.settings import load_course
from grader.errors import GraderError
from grader.platforms.repositories.github_api import GitHub
from grader.platforms.repositories.remotes import OnGitHub, find_remotes
from tests.platforms.repositories.fake_github import LOGIN, ORGANISATION, TOKEN, FakeGitHub
from tests.platforms.repositories.repositories import ANSWERS, git, listing, push

pytestmark = pytest.mark.usefixtures("token")
DUE = "due: 2020-03-01 17:00 UTC"


@pytest.fixture
def waits():
    return []


@pytest.fixture
def api(waits):
    return GitHub(str, stopped=SimpleNamespace(wait=waits.append))


def test_the_time_of_a_push_is_githubs_even_after_a_force_push(course, grader, github):
    [repository] = course.on_github(github, "s1", settings=DUE)
    start = git(repository, "rev-parse", "HEAD")
    for minute in range(4):
        github.set_clock(f"2020-03-01T16:0{minute}:00Z")
        push(repository, {ANSWERS: f"[sums]\ntotal = {minute}"})
    github.set_clock("2020-03-01T17:00:00Z")
    on_time = push(repository, {ANSWERS: course.half_right("s1")}, date="2030-01-01T00:00:00Z")
    github.set_clock("2020-03-01T17:00:01Z")
    late = push(repository, {ANSWERS: course.right("s1")}, onto=start, date="2020-01-01T00:00:00Z")
    grader("collect", "week1")
    grader("collect", "week1")
    versions = course.versions("s1")
    assert len(versions) == 6
    assert [(version.commit, version.received) for version in versions[4:]] == [
        (on_time, datetime(2020, 3, 1, 17, 0, 0, tzinfo=UTC)),
        (late, datetime(2020, 3, 1, 17, 0, 1, tzinfo=UTC)),
    ]
    assert course.scores() == {"s1": 1}


def test_pushes_within_one_second_keep_their_order(course, grader, github):
    [repository] = course.on_github(github, "s1")
    push(repository, {ANSWERS: course.half_right("s1")})
    push(repository, {"notes.txt": "working"})
    push(repository, {ANSWERS: course.right("s1")})
    assert course.states("collect", "week1") == {"s1": "received"}
    assert course.states("collect", "week1") == {"s1": "unchanged"}
    assert course.scores() == {"s1": 2}


def test_a_commit_that_github_has_lost_is_reported(course, grader, github):
    [repository] = course.on_github(github, "s1")
    start = git(repository, "rev-parse", "HEAD")
    push(repository, {ANSWERS: course.half_right("s1")})
    push(repository, {ANSWERS: course.right("s1")}, onto=start)
    git(repository, "gc", "--prune=now")
    assert "force-pushed away" in grader("collect", "week1").output
    assert course.scores() == {"s1": 2}


def test_a_push_that_github_records_only_later_gets_its_true_time(course, grader, github):
    [repository] = course.on_github(github, "s1", settings=DUE)
    push(repository, {ANSWERS: course.right("s1")})
    activity = (repository / "activity").read_text()
    (repository / "activity").write_text("")
    assert "no time of the push is known" in grader("collect", "week1").output
    (repository / "activity").write_text(activity)
    grader("collect", "week1")
    assert course.scores() == {"s1": 2}


def test_without_push_times_nothing_is_stored_as_late(course, grader, github):
    [repository] = course.on_github(github, "s1", settings=DUE)
    push(repository, {ANSWERS: course.right("s1")})
    facts = {"full_name": f"{ORGANISATION}/hw-s1", "default_branch": "main", "private": True}
    github.scripted = [(200, {}, facts), (403, {}, {"message": "Resource not accessible"})]
    assert "Resource not accessible" in grader("collect", "week1", status=1).output
    assert course.versions("s1") == []


def test_a_renamed_repository_is_followed(course, grader, github):
    course.on_github(github, "s1")
    push(github.create("renamed"), {ANSWERS: course.right("s1")})
    github.renamed["hw-s1"] = "renamed"
    assert course.states("collect", "week1") == {"s1": "received"}


def test_status_says_what_is_in_each_students_way(course, grader, github):
    ids = "done", "idle", "pending", "lapsed", "mistyped", "unnamed", "excused"
    done, *_ = course.on_github(github, *ids, settings="excused: {excused: illness}")
    github.accept("hw-done")
    github.accept("hw-idle")
    github.invitations["hw-lapsed"][0]["expired"] = True
    github.users.remove("user-mistyped")
    Path("roster.csv").write_text(
        Path("roster.csv").read_text().replace("user-unnamed", "") + "new,\n"
    )
    push(done, {ANSWERS: course.right("done")})
    assert list(course.states("status").values()) == [
        *("submitted", "not submitted", "not accepted", "not invited"),
        *("no account", "no account", "excused", "not issued"),
    ]
    assert course.versions("done") == []
    grader("publish", "week1", "--create")
    assert [i["expired"] for i in github.invitations["hw-lapsed"]] == [False]
    assert [i["permission"] for i in github.invitations["hw-pending"]] == ["push"]
    assert github.public == set()


def test_creating_goes_on_from_where_github_stopped_it(course, grader, github):
    course.on_github(github, "s1")
    github.users.add("user-s2")
    course.issue("id,github\ns2,user-s2\n")
    refusal = {"message": "Creation failed", "errors": [{"message": "was submitted too quickly"}]}
    github.scripted = [
        (200, {}, {"default_repository_permission": "none"}),
        (404, {}, {}),
        (422, {}, refusal),
    ]
    assert "again in an hour" in grader("publish", "week1", "--create", status=1).output
    assert course.states("publish", "week1", "--create") == {"s2": "sent"}


def test_students_who_could_read_every_repository_are_refused(course, grader, github):
    course.on_github(github, "s1")
    github.base_permission, github.members = "read", {"a", "b", "c", "user-s1"}
    assert (
        "these students are members: s1" in grader("publish", "week1", "--create", status=1).output
    )


def test_feedback_is_not_pushed_to_a_public_repository(course, grader, github):
    _, public = course.on_github(github, "s1", "s2")
    github.public.add("hw-s2")
    push(public, {ANSWERS: course.right("s2")})
    grader("collect", "week1")
    course.scores()
    assert course.states("return", "week1", status=1) == {"s1": "sent", "s2": "failed"}
    assert "week1/feedback.html" not in listing(public)


def test_the_token_goes_to_github_alone(course, grader, github, tmp_path, monkeypatch):
    elsewhere = FakeGitHub(tmp_path / "elsewhere")
    course.on_github(github, "s1")
    course.issue(f"id,repo\ns1,\ns2,{elsewhere.url}/{ORGANISATION}/hw-s2.git\n")
    commands, stored, real_run = [], [], subprocess.run

    def watched(command, **options):
        commands.extend(map(str, command))
        if command[1] == "-C":
            stored.extend(path.read_text() for path in Path(command[2]).glob("config"))
        return real_run(command, **options)

    monkeypatch.setattr(subprocess, "run", watched)
    output = grader("publish", "week1", status=1).output + grader("collect", "week1").output
    github.scripted = [(301, {"Location": f"{elsewhere.url}/api/v3/"}, {})]
    output += grader("collect", "week1", status=1).output
    elsewhere.close()
    assert "which is not GitHub" in output
    assert {authorization for *_, authorization in elsewhere.requests} == {None}
    assert "hw-s1.git" in "".join(stored)
    seen = "".join([output, *commands, *stored])
    assert (TOKEN in seen, LOGIN in seen) == (False, False)


def test_the_login_of_gh_serves_as_the_token(course, grader, github, tmp_path, monkeypatch):
    course.on_github(github, "s1")
    monkeypatch.delenv("GH_TOKEN")
    assert "gh auth login" in grader("collect", "week1", status=1).output
    (tmp_path / "bin/gh").write_text(f'#!/bin/sh\n[ "$1 $2" = "auth token" ] && echo {TOKEN}\n')
    assert course.states("collect", "week1") == {"s1": "not submitted"}
    monkeypatch.setenv("GH_TOKEN", "expired")
    assert "refused the token" in grader("collect", "week1", status=1).output
    assert course.scores() == {"s1": None}


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ([(403, {"retry-after": "7", "x-ratelimit-remaining": "0"}, {})], [7]),
        ([(429, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "0"}, {})], [1]),
        ([(403, {}, {"message": "secondary rate limit"})] * 3, [60, 120, 240]),
        ([(502, {}, None)] * 2, [1, 2]),
    ],
)
def test_limits_are_waited_out(github, api, waits, answers, expected):
    github.scripted = list(answers)
    assert api.exists(f"/orgs/{ORGANISATION}")
    assert waits == expected


def test_a_limit_that_never_lifts_is_an_error(github, api, waits):
    github.scripted = [(429, {"retry-after": "1"}, {"message": "Slow down"})] * 10
    with pytest.raises(GraderError, match=r"429 .* Slow down"):
        api.exists("/users/anyone")
    assert waits == [1] * 5


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("org/hw", OnGitHub("org", "hw")),
        ("{url}/org/hw.git", OnGitHub("org", "hw")),
        ("{url}/org/hw/tree/main", OnGitHub("org", "hw")),
        ("git@127.0.0.1:org/hw.git", OnGitHub("org", "hw")),
        ("https://git.example.org/org/hw", "https://git.example.org/org/hw"),
        ("https://127.0.0.1.example.org/org/hw", "https://127.0.0.1.example.org/org/hw"),
        ("org/hw.git", Path("org/hw.git")),
        ("exercises/hw", Path("exercises/hw")),
        ("--upload-pack=x", Path("--upload-pack=x")),
        ("ext::x", Path("ext::x")),
    ],
)
def test_what_the_repo_column_means(course, github, written, expected):
    Path("roster.csv").write_text(f"id,repo\ns1,{written.format(url=github.url)}\n")
    [remote] = find_remotes(load_course()).values()
    assert remote == (expected.resolve() if isinstance(expected, Path) else expected)


def test_a_token_in_the_roster_is_refused_and_not_shown(course, grader, github):
    course.issue(f"id,repo\ns1,{github.url.replace('://', '://secret@')}/org/hw\n")
    output = grader("collect", "week1", status=1).output
    assert "has a password or token" in output
    assert "secret" not in output
