"""The autograder's own scripts, run in Gradescope's folder layout."""

import json
import os
import shutil
import site
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from grader.platforms.gradescope import autograder

DEADLINES = """\
due: 2027-03-05 23:59 America/New_York
late: {1 day: 50%}
extensions: {s3: 2027-03-12 23:59 America/New_York}
"""
ON_TIME, LATE = "2027-03-05T19:30:00.123456-08:00", "2027-03-06T09:00:00-08:00"


@pytest.fixture
def course(make_course):
    return make_course(settings=DEADLINES).issue()


@pytest.fixture
def root(course, tmp_path):
    [archive], _ = course.export("gradescope")
    root = tmp_path / "autograder"
    with zipfile.ZipFile(archive) as files:
        files.extractall(root / "source")
        assert files.getinfo("run_autograder").external_attr >> 16 & 0o111
    (root / "submission").mkdir()
    return root


def upload(root, files, emails=("zoe@example.org",), time=ON_TIME, earlier=()):
    for name, text in files.items():
        path = root / "submission" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
    metadata = {
        "created_at": time,
        "users": [{"email": email, "id": 1, "name": "Sample"} for email in emails],
        "previous_submissions": [{"submission_time": at, "score": score} for at, score in earlier],
    }
    (root / "submission_metadata.json").write_text(json.dumps(metadata), encoding="utf-8")


def results(root):
    return json.loads((root / "results" / "results.json").read_text(encoding="utf-8"))


def marked(root, *arguments, **keywords):
    upload(root, *arguments, **keywords)
    autograder.run(root)
    return results(root)


@pytest.mark.skipif(sys.platform == "win32", reason="Gradescope's scripts are for Linux")
def test_the_scripts_install_this_grader_and_mark_with_it(course, root):
    # With no index, pip installs the wheel alone, and its dependencies are lent by this Python.
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    offline = {**os.environ, "PATH": path, "PIP_NO_INDEX": "1", "PIP_NO_DEPS": "1"}
    subprocess.run(["bash", "source/setup.sh"], cwd=root, env=offline, check=True)
    [packages] = root.glob("source/venv/lib/*/site-packages")
    assert (packages / "grader" / "platforms/gradescope/autograder.py").is_file()
    (packages / "lent.pth").write_text("\n".join(site.getsitepackages()), encoding="utf-8")
    Path(shutil.copy(root / "source" / "run_autograder", root)).chmod(0o755)
    upload(root, {"answers.txt": course.answers("00417")})
    subprocess.run(["./run_autograder"], cwd=root, check=True)
    assert results(root)["score"] == 8
    assert [test["max_score"] for test in results(root)["tests"]] == [2, 1, 1, 1, 1, 1, 1]


def test_each_student_is_marked_on_their_own_data(course, root):
    files = {"week1/answers (1).txt": course.answers("s2")}
    assert marked(root, files, ["Second@Example.org"])["score"] == 8
    assert "NOT MARKED" in marked(root, files)["output"]
    files = dict.fromkeys(files, course.answers("s2").split("\n", 2)[2])
    tests = {test["name"]: test["status"] for test in marked(root, files)["tests"]}
    assert (tests["beads.members"], tests["beads.true_ones"]) == ("failed", "passed")


def test_nothing_shown_at_once_tells_right_from_wrong(course, root):
    course.answer("00417", share="0.9", total="<b>")
    told = marked(root, {"answers.txt": course.answers("00417")})
    assert {test["visibility"] for test in told["tests"]} == {"after_published"}
    assert told["output_format"] == "text"
    assert "beads.share: 0.9\nbeads.total: CANNOT BE READ." in told["output"]


@pytest.mark.parametrize(
    ("student", "email", "time", "earlier", "score"),
    [
        ("00417", "zoe@example.org", ON_TIME, [], 8),
        ("00417", "zoe@example.org", LATE, [], 4),
        ("00417", "zoe@example.org", LATE, [(ON_TIME, 7.0)], 7),
        ("00417", "zoe@example.org", LATE, [(ON_TIME, 3.0)], 4),
        ("00417", "zoe@example.org", LATE, [("2027-03-01T00:00:00Z", 8.0), (ON_TIME, 5.0)], 5),
        ("s3", "third@example.org", LATE, [], 8),
    ],
)
def test_lateness_is_judged_as_grade_judges_it(course, root, student, email, time, earlier, score):
    files = {"answers.txt": course.answers(student)}
    assert marked(root, files, [email], time, earlier)["score"] == score


@pytest.mark.parametrize(
    ("files", "emails", "message"),
    [
        ({}, ["zoe@example.org"], "No answers were received."),
        ({"answers.pdf": "%PDF\0"}, ["zoe@example.org"], "answers.pdf could not be read."),
        ({}, ["stranger@example.org"], "NOT MARKED. No sheet is on record for stranger@"),
        ({}, ["zoe@example.org", "third@example.org"], "NOT MARKED. Each student has data"),
    ],
)
def test_what_cannot_be_marked_is_explained(root, files, emails, message):
    assert message in marked(root, files, emails)["output"]


def test_an_upload_of_the_wrong_file_costs_no_earlier_marks(root):
    assert marked(root, {"a.pdf": "%PDF\0"}, earlier=[("2027-03-01T00:00:00Z", 6.0)])["score"] == 6


def test_a_late_upload_is_not_told_whether_it_did_better(course, root):
    files = {"answers.txt": course.answers("00417")}
    worse, better = (marked(root, files, time=LATE, earlier=[(ON_TIME, s)]) for s in (7.0, 1.0))
    assert worse["output"] == better["output"]


def test_a_link_to_the_key_is_not_followed(course, root):
    (root / "submission" / "answers.txt").symlink_to(Path("answers/00417/answers.txt").resolve())
    assert marked(root, {})["score"] == 0


def test_the_seed_stays_at_home(root):
    files = [path for path in (root / "source" / "course").rglob("*") if path.is_file()]
    assert len(files) > 5
    assert not any(b"secret-seed" in path.read_bytes() for path in files)


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("id\ns1\n", "the roster has none"),
        ("id,email\ns1,a@example.org\ns2,A@example.org\n", "2 students have the address a@"),
    ],
)
def test_a_roster_that_gradescope_cannot_match_is_refused(make_course, roster, message):
    course = make_course(roster=roster).issue()
    assert message in course.run("export", "gradescope", "week1", "--out", "out", status=1).output
