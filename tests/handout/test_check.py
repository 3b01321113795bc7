import json
import subprocess
import sys

import pytest


def write(handout, lines, encoding="utf-8"):
    (handout / "answers.txt").write_text(f"[coin]\n{lines}\n", encoding=encoding)


def test_a_wrong_answer_is_readable_and_not_marked(grader, handout):
    write(handout, "formula = d/(n+7)\nmle = 99")
    output = grader("check", handout).output
    assert "read as 99" in output
    assert "2 readable, 1 blank" in output
    assert "have not been marked" in output


def test_unreadable_lines_are_named(grader, handout, monkeypatch):
    monkeypatch.chdir(handout)
    write(handout, "formula = D/2N\nmel = 1\nside = a\nside = b")
    report = json.loads(grader("check", handout, "--json", status=1).output)
    assert [part["status"] for part in report["parts"]] == ["unreadable", "blank", "unreadable"]
    assert [problem["line"] for problem in report["problems"]] == [2, 3, 5]
    assert "answers.txt:2: formula: Column" in grader("check", status=1).output


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_notepad_and_word_processors(grader, handout, encoding):
    write(handout, "Mle = –0.7² × ½", encoding)
    saved = json.loads(grader("check", handout, "--json").output)
    write(handout, "mle = -0.7^2 × ½")
    assert (
        saved["parts"][1]["read_as"]
        == json.loads(grader("check", handout, "--json").output)["parts"][1]["read_as"]
    )


def test_the_handout_is_found_from_its_file_or_its_repository(grader, handout):
    for path in (handout / "answers.txt", handout.parent):
        assert "3 blank" in grader("check", path).output
    (handout / "handout.json").unlink()
    assert "There is no handout.json here" in grader("check", handout, status=1).output


def test_a_damaged_handout_is_named(grader, handout):
    (handout / "handout.json").write_text('{"format": 1, "exercises": [{}]}')
    assert "damaged" in grader("check", handout, status=1).output


def test_a_workflow_gets_annotations_and_no_other_command(grader, handout, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(handout.parent))
    write(
        handout, "mle = ::error::x\n\n::warning::" + "y ::add-mask::z " * 9 + "\n##[group]\n\x1b[2J"
    )
    output = grader("check", handout, status=1).output
    commands = [line.split("::")[1] for line in output.split("\n") if line.lstrip()[:2] == "::"]
    assert commands == [f"error file=week1/answers.txt,line={line}" for line in (2, 4, 6)]
    assert "##[" not in output
    assert "\x1b[2J" not in output


@pytest.mark.parametrize("arguments", [["--help"], ["check"], ["compare", "1/3", "0.333"]])
def test_quick_commands_import_nothing_heavy(handout, arguments):
    write(handout, "formula = D/N")
    command = [sys.executable, "-X", "importtime", "-m", "grader", *arguments]
    done = subprocess.run(command, cwd=handout, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"sympy", "numpy", "scipy", "jsonschema", "rich", "yaml"}


def test_the_file_that_is_named_is_the_one_checked(grader, handout, tmp_path, monkeypatch):
    (tmp_path / "a" / "b").mkdir(parents=True)
    beside, elsewhere = handout / "answers (1).txt", tmp_path / "a" / "b" / "answers.txt"
    for path in (beside, elsewhere):
        path.write_text("[coin]\nformula = D/(N")
    monkeypatch.chdir(elsewhere.parent)
    assert "1 unreadable" in " ".join(grader("check", beside, status=1).output.split())
    assert "name this file again" in grader("check", elsewhere, status=1).output
    monkeypatch.chdir(handout)
    assert "1 unreadable" in " ".join(grader("check", elsewhere, status=1).output.split())


def test_a_download_beside_the_file_is_never_passed_over(grader, handout, monkeypatch):
    monkeypatch.chdir(handout)
    (handout / "answers (1).txt").write_text("[coin]\nformula = D/N")
    for command in ("check", "submit"):
        assert "is blank, but there are answers in" in grader(command, status=1).output
    for command in ("answer", "submit"):
        assert "only on answers.txt" in grader(command, "answers (1).txt", status=1).output
    write(handout, "mle = 1")
    assert "answers (1).txt" in grader("check").output
    write(handout, "formula = D/N\nmle = 1")
    assert "answers (1).txt" not in grader("check").output
