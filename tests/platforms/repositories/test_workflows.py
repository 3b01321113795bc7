"""The workflows that grader writes, linted, and run through a term's set."""

import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
import yaml

from grader.cli.output.job_summary import write_marks_summary
from grader.course.marks import Heading, MarksFile, Status, StudentMarks, write_marks
from grader.platforms.repositories.scaffolding import (
    COURSE_WORKFLOW,
    RESPOND_WORKFLOW,
    STUDENT_WORKFLOW,
    student_workflow_files,
)
from tests.platforms.repositories.fake_github import LOGIN, TOKEN
from tests.platforms.repositories.repositories import ANSWERS, git, listing, push, show
from tests.platforms.repositories.runner import Run

ACTION = Path(__file__).parents[3] / "action.yml"
HOSTILE = "[sums]\ntotal = ::error::x ##[error]y\nproduct = <script>alert(1)</script>\n::error::z\n"


@pytest.mark.parametrize(
    "command", [["actionlint"], ["zizmor", "--offline", "--pedantic", ACTION, ".github/workflows"]]
)
def test_the_workflows_pass_the_linters(grader, tmp_path, command):
    if not shutil.which(command[0]) and not os.environ.get("CI"):
        pytest.skip(f"{command[0]} is not installed")
    grader("init", tmp_path / "new")
    (tmp_path / "new" / STUDENT_WORKFLOW).write_bytes(
        student_workflow_files(True)[STUDENT_WORKFLOW]
    )
    git(tmp_path / "new", "init")
    done = subprocess.run(command, cwd=tmp_path / "new", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_next_year_has_the_same_sets_and_a_new_seed(course, grader):
    course.issue("id\ns1\n")
    grader("init", "../next", "--from", ".")
    settings = yaml.safe_load(Path("../next/course.yaml").read_text())
    assert settings["sets"] == {"week1": {"exercises": ["exercises/sums.yaml"]}}
    assert settings["seed"] != "f0123456789abcdef"
    kept = {path.name for path in Path("../next").iterdir()}
    assert kept == {".github", ".gitignore", "course.yaml", "exercises", "roster.csv"}


def test_an_upgrade_replaces_the_wheel_and_keeps_an_edited_workflow(grader, tmp_path):
    grader("init", tmp_path / "new")
    [wheel] = (tmp_path / "new/.github/grader").iterdir()
    wheel.rename(wheel.with_name("mle_grader-0.0.1-py3-none-any.whl"))
    (tmp_path / "new" / COURSE_WORKFLOW).write_text("edited")
    grader("init", tmp_path / "new", "--upgrade")
    assert list(wheel.parent.iterdir()) == [wheel]
    assert (tmp_path / "new" / COURSE_WORKFLOW).read_text() == "edited"
    with zipfile.ZipFile(wheel) as archive:
        assert "grader/exercises/likelihood/coin-mle.yaml" in archive.namelist()


@pytest.fixture
def origin(course, grader, tmp_path):
    """The instructor's repository, made by `init`."""
    Path("course.yaml").unlink()
    grader("init", ".")
    git(tmp_path, "init", "--bare", "-b", "main", "origin.git")
    git(".", "init", "-b", "main")
    git(".", "remote", "add", "origin", tmp_path / "origin.git")
    return tmp_path / "origin.git"


def save():
    git(".", "add", "--all")
    git(".", "commit", "-m", "Edit the course")
    git(".", "push", "--set-upstream", "origin", "main")


def hand_in(course, grader, github, repositories, tmp_path):
    """Thirty students' work, and the marks that it deserves."""
    expected = dict.fromkeys(repositories, 2)
    unusual = {
        "s01": course.half_right("s01"),
        "s02": HOSTILE,
        "s03": "[sums]\ntotal = =1+1\n",
        "s04": course.folder.parent / "keys/s04/answers.txt",
        "s05": course.right("s06").split("\n", 2)[2],
    }
    expected |= dict.fromkeys(unusual, 0) | {"s01": 1, "s07": 1, "s09": 0, "s10": None}
    github.set_clock("2020-03-01T16:59:00Z")
    for student in repositories.keys() - {"s00", "s07", "s08", "s09", "s10"}:
        push(repositories[student], {ANSWERS: unusual.get(student) or course.right(student)})
    git(tmp_path, "clone", repositories["s00"], "s00")
    (tmp_path / "s00" / ANSWERS).write_text(course.right("s00"), encoding="utf-8")
    grader("submit", tmp_path / "s00")
    github.set_clock("2020-03-02T09:00:00Z")
    for student in ("s07", "s08"):
        push(repositories[student], {ANSWERS: course.right(student)}, date="2020-01-01T00:00:00Z")
    push(repositories["s11"], {ANSWERS: "[sums]\ntotal = 1"}, onto="HEAD~")
    return expected


def test_a_terms_set_for_thirty_students(course, grader, github, origin, tmp_path, monkeypatch):
    rules = "due: 2020-03-01 17:00 UTC\nlate: {2 days: 50%}\nexcused: {s10: illness}\n"
    ids = [f"s{number:02}" for number in range(30)]
    with monkeypatch.context() as logged_in:
        logged_in.setenv("GH_TOKEN", TOKEN)
        extension = "extensions: {s08: 2099-01-01 12:00 UTC}"
        made = course.on_github(github, *ids, settings=rules + extension)
    repositories = dict(zip(ids, made, strict=True))
    save()
    linted = Run(tmp_path / "lint", origin, "push").workflow(COURSE_WORKFLOW)
    assert [job for job, result in linted.results.items() if result != "skipped"] == ["lint"]
    assert linted.results["lint"] == "success", linted.log

    expected = hand_in(course, grader, github, repositories, tmp_path)
    checked = Run(tmp_path / "check", repositories["s02"], "push").workflow(STUDENT_WORKFLOW)
    assert checked.results == {"check": "failure"}
    places = [line.split("::")[1] for line in checked.commands()]
    assert places == [f"error file={ANSWERS},line={line}" for line in (2, 3, 4)]
    assert "##[" not in checked.log

    def mark(name, event, **inputs):
        context = {f"inputs.{key}": value for key, value in inputs.items()}
        run = Run(tmp_path / name, origin, event, context | {"secrets.STUDENTS_TOKEN": TOKEN})
        results = run.workflow(COURSE_WORKFLOW).results
        assert [results[job] for job in ("collect", "grade", "report")] == ["success"] * 3, run.log
        assert run.commands() == []
        assert (TOKEN in run.log, LOGIN in run.log, "<script" in run.summary) == (False,) * 3
        git(".", "pull")
        return run

    github.allowance = 20
    nightly = mark("nightly", "schedule")
    results = nightly.artifacts / "results/week1"
    assert github.refusals > 0
    assert course.read_scores(results / "grades.csv") == expected
    assert "| s07 | 1 | 2 | late |" in nightly.summary
    assert r"- not submitted\: s09, s10" in nightly.summary
    for page in (results / "report.html", results / "feedback/s02.html"):
        assert "<script>alert" not in page.read_text(encoding="utf-8")
    assert course.scores() == expected
    for name in ("grades.csv", *(f"feedback/{student}.html" for student in ids)):
        assert Path("results/week1", name).read_bytes() == (results / name).read_bytes()
    grader("export", "long", "week1", "--out", tmp_path / "long")
    assert ",'=1+1," in (tmp_path / "long/week1-long.csv").read_text(encoding="utf-8")

    with monkeypatch.context() as logged_in:
        logged_in.setenv("GH_TOKEN", TOKEN)
        assert "29 sent, 1 held" in grader("return", "week1", status=1).output
    product = course.right("s09").split("product = ")[1].strip()
    assert product not in show(repositories["s09"], "week1/feedback.html")

    settings = Path("course.yaml").read_text().replace("2099-01-01", "2020-03-05")
    Path("course.yaml").write_text(settings + "    full_marks: [sums.total]\n")
    save()
    regrade = mark("regrade", "workflow_dispatch", **{"set": "week1", "return": True})
    assert course.read_scores(regrade.artifacts / "results/week1/grades.csv")["s01"] == 2
    assert product in show(repositories["s09"], "week1/feedback.html")
    assert git(origin, "log", "-1", "--format=%s") == "Record returned marks"
    assert (
        git(repositories["s07"], "rev-parse", "--short=7", "HEAD~2")
        in grader("explain", "week1", "s07").output
    )


def test_a_public_repository_marks_nothing(course, grader, origin, tmp_path, monkeypatch):
    course.settle()
    course.with_repositories("s1")
    save()
    run = Run(tmp_path / "run", origin, "schedule", private=False).workflow(COURSE_WORKFLOW)
    assert run.results == dict.fromkeys(run.results, "skipped") | {"private": "failure"}
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(run.folder / "event"))
    for command in ("collect", "grade", "merge", "report", "return"):
        assert "is public" in grader(command, "week1", status=1).output
    assert "is public" in grader("key", "week1", "--out", "keys", status=1).output
    assert "is public" in grader("explain", "week1", "s1", status=1).output


@pytest.mark.parametrize(
    ("inputs", "private", "passes", "said"),
    [
        ({"exercises": "exercises/*.yaml"}, False, True, "sums"),
        (
            {"command": "grade", "set": "week1", "submissions": "../keys"},
            True,
            True,
            "| s1 | 2 | 2 |",
        ),
        ({"command": "grade", "set": "week1"}, False, False, "only in a private repository"),
        ({"command": "mark"}, True, False, "must be lint or grade"),
    ],
)
def test_the_reusable_action(course, origin, tmp_path, inputs, private, passes, said):
    course.settle()
    course.issue("id\ns1\n")
    action = yaml.safe_load(ACTION.read_text())
    given = {name: fields["default"] for name, fields in action["inputs"].items()} | inputs
    run = Run(tmp_path / "run", origin, "push", private=private)
    # Building from the action's checkout would need an index, so it installs the same files packed.
    [wheel] = course.folder.glob(".github/grader/*.whl")
    run.variables["GITHUB_ACTION_PATH"] = str(wheel)
    context = run.context | {f"inputs.{name}": value for name, value in given.items()}
    context["steps.python.outputs.python-path"] = run.folder / "python/bin/python"
    assert run.steps(action["runs"]["steps"], context, course.folder) is passes, run.log
    assert said in run.log + run.summary


def test_a_summary_stays_within_githubs_limit_and_shows_text_as_text(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    students = (StudentMarks(f"_{n:090}_", Status.GRADED, 1, 2) for n in range(3000))
    write_marks(tmp_path / "marks", Heading({}, False, ""), students)
    for _ in range(8):
        write_marks_summary("week1", MarksFile(tmp_path / "marks"), ["<img>\n![a](b) | `c`"])
    summary = (tmp_path / "summary").read_text()
    assert 900_000 < len(summary) < 2**20
    assert r"- &lt;img&gt; \!\[a\](b) \| \`c\`" in summary
    assert "The other 1000 students are in grades.csv." in summary


def test_the_scheduled_job_replies_to_each_push_and_counts_attempts(
    course, grader, github, origin, tmp_path, monkeypatch
):
    with monkeypatch.context() as logged_in:
        logged_in.setenv("GH_TOKEN", TOKEN)
        settings = "attempts: 2\nattempt_penalty: 50%"
        worker, idler = course.on_github(github, "s1", "s2", settings=settings)
    save()
    git(tmp_path, "clone", worker, "s1")
    total = course.right("s1").split("total = ")[1].split()[0]

    def reply_to(name, answers):
        (tmp_path / "s1" / ANSWERS).write_text(answers, encoding="utf-8")
        assert "usually within 2 hours" in grader("submit", tmp_path / "s1").output
        run = Run(tmp_path / name, origin, "schedule", {"secrets.STUDENTS_TOKEN": TOKEN})
        assert run.workflow(RESPOND_WORKFLOW).results == {"respond": "success"}, run.log
        return show(worker, "week1/reply.txt")

    first = reply_to("first", "[sums]\ntotal = 1\nproduct = 1 +")
    assert "Attempt 1, 1: Incorrect, 0 out of 1." in first
    assert ("CANNOT BE READ" in first, total in first) == (True, False)
    assert f"Attempt 2, {total}: Correct, 0.5 out of 1." in reply_to("second", course.right("s1"))
    assert "week1/reply.txt" not in listing(idler)
    git(".", "pull")
    assert course.scores() == {"s1": 1.5, "s2": 0}
