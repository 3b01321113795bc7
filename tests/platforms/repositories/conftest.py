import csv
import json
import os
from pathlib import Path

import pytest

from grader.course.config.settings import load_course
from grader.course.submissions.record import open_record
from tests.platforms.repositories.fake_github import ORGANISATION, TOKEN, FakeGitHub
from tests.platforms.repositories.repositories import git
from tests.work import write_right_answers

SPEC = """\
title: Two numbers
data:
  a: ~ integers(100, 999)
  b: ~ integers(1000, 9999)
text: The numbers are {{ a }} and {{ b }}.
parts:
  total: {prompt: 'What is their sum?', answer: a + b}
  product: {prompt: 'What is their product?', answer: a * b}
"""


@pytest.fixture(autouse=True)
def github(tmp_path, monkeypatch):
    """Every test has its own GitHub, no token, a `gh` that is logged out, and a bare git."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "gh").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "bin" / "gh").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    for name in ("GH_TOKEN", "GITHUB_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    fake = FakeGitHub(tmp_path / "github")
    monkeypatch.setenv("GITHUB_SERVER_URL", fake.url)
    monkeypatch.setenv("GITHUB_API_URL", f"{fake.url}/api/v3")
    yield fake
    fake.close()


@pytest.fixture
def token(monkeypatch):
    monkeypatch.setenv("GH_TOKEN", TOKEN)


class SampleCourse:
    """A course with one two-mark exercise, in the current folder."""

    def __init__(self, grader, folder):
        self.grader, self.folder = grader, folder

    def settle(self, settings="", top="", exercises="exercises/sums.yaml"):
        lines = "".join(f"    {line}\n" for line in settings.splitlines())
        Path("course.yaml").write_text(
            f"title: Sample\nseed: f0123456789abcdef\n{top}"
            f"sets:\n  week1:\n    exercises: [{exercises}]\n{lines}"
        )

    def issue(self, roster):
        Path("roster.csv").write_text(roster, encoding="utf-8")
        self.grader("issue", "week1")
        write_right_answers(self.grader, self.folder.parent / "keys")

    def with_repositories(self, *ids, branch="main"):
        repositories = [self.folder.parent / "repos" / f"{student}.git" for student in ids]
        for repository in repositories:
            git(self.folder, "init", "--bare", "--template=", "-b", branch, repository)
        self.issue("id,repo\n" + "".join(f"{path.stem},{path}\n" for path in repositories))
        return repositories

    def on_github(self, github, *ids, settings=""):
        self.settle(settings, f"github: {{organisation: {ORGANISATION}, prefix: hw-}}\n")
        github.users |= {f"user-{student}" for student in ids}
        self.issue("id,github\n" + "".join(f"{student},user-{student}\n" for student in ids))
        self.grader("publish", "week1", "--create")
        return [github.path(f"hw-{student}") for student in ids]

    def right(self, student):
        return (self.folder.parent / "keys" / student / "answers.txt").read_text(encoding="utf-8")

    def half_right(self, student):
        return self.right(student).replace("total = ", "total = -")

    def states(self, *arguments, status=0):
        report = json.loads(self.grader(*arguments, "--json", status=status).stdout)
        return {outcome["student"]: outcome["state"] for outcome in report["week1"]}

    def versions(self, student):
        course = load_course()
        dossier = open_record(course, course.sets["week1"]).dossier(course.roster.require(student))
        return [version.file for version in dossier.versions]

    def scores(self, *options):
        self.grader("grade", "week1", "--jobs", 1, *options)
        return self.read_scores(Path("results/week1/grades.csv"))

    @staticmethod
    def read_scores(path):
        rows = csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())
        return {row["student"]: float(row["score"]) if row["score"] else None for row in rows}


@pytest.fixture
def course(grader, tmp_path, monkeypatch):
    folder = tmp_path / "course"
    (folder / "exercises").mkdir(parents=True)
    (folder / "exercises" / "sums.yaml").write_text(SPEC)
    monkeypatch.chdir(folder)
    sample = SampleCourse(grader, folder)
    sample.settle()
    return sample
