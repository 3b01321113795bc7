"""`answer` and `practice`, through a pipe and in a real pseudo-terminal of 80 columns."""

import os
import signal
import sys
import time

import pexpect
import pyte
import pytest

from grader.handout.answers import read_answers

ENTER, TAB, SHIFT_TAB, RIGHT, CTRL_C = "\r", "\t", "\x1b[Z", "\x1b[C", "\x03"
COIN = """\
title: A fixed coin
data: {N: 10, D: 7}
model:
  parameters: {theta: {min: 0, max: 1}}
  likelihood: D ~ binomial(N, theta)
text: A coin lands heads $D = {{ D }}$ times in $N = {{ N }}$ tosses.
parts:
  formula: {ask: estimator}
  mle: {ask: estimate}
"""


class Terminal:
    def __init__(self, *arguments):
        self.screen = pyte.Screen(80, 60)
        self.stream = pyte.Stream(self.screen)
        self.process = pexpect.spawn(
            sys.executable,
            ["-m", "grader", *map(str, arguments)],
            env={**os.environ, "TERM": "xterm"},
            dimensions=(60, 80),
            encoding="utf-8",
        )
        self.screen.write_process_input = self.process.send

    def shows(self, text, after=""):
        self.process.send(after)
        deadline = time.monotonic() + 60
        while text not in (shown := "\n".join(self.screen.display)):
            assert time.monotonic() < deadline and not self.process.flag_eof, shown
            self.process.expect([pexpect.TIMEOUT, pexpect.EOF, r".+"], timeout=0.2)
            if isinstance(self.process.after, str):
                self.stream.feed(self.process.after)
        return shown


@pytest.fixture
def terminal():
    if sys.platform == "win32":
        pytest.skip("Windows has no pseudo-terminal that pexpect can drive")
    started = []
    yield lambda *arguments: started.append(Terminal(*arguments)) or started[-1]
    for each in started:
        each.process.close(force=True)


@pytest.fixture
def coin(tmp_path):
    (tmp_path / "coin.yaml").write_text(COIN)
    return tmp_path / "coin.yaml"


def saved(handout):
    text = (handout / "answers.txt").read_text(encoding="utf-8")
    return list(read_answers(text, {"coin": ["formula", "mle", "side"]}).answers["coin"].values())


def test_the_reading_is_live_and_ctrl_c_keeps_the_draft(terminal, handout):
    student = terminal("answer", handout)
    student.shows("formula =")
    student.shows("can mean", after="D/2N")
    student.shows("read as D/N", after="\x7f\x7fn")
    student.shows("mle =", after=ENTER)
    student.shows("read as 2/3", after="2/3")
    student.shows("have not been marked", after=CTRL_C)
    assert saved(handout) == ["D/n", "2/3", ""]


def test_an_entered_answer_survives_a_kill(terminal, handout):
    student = terminal("answer", handout)
    student.shows("formula =")
    student.shows("mle =", after="D/N" + ENTER)
    student.process.kill(signal.SIGKILL)
    assert saved(handout) == ["D/N", "", ""]


def test_moving_between_parts_and_editing(grader, terminal, handout):
    grader("answer", handout, stdin="D/N\n2\n")
    student = terminal("answer", handout)
    student.shows("side =")
    student.shows("mle = 2", after=SHIFT_TAB)
    student.shows("read as 2/3", after=RIGHT + "/3")
    student.shows("formula = D/N", after=SHIFT_TAB)
    student.shows("read as N", after="N")
    student.shows("have not been marked", after=CTRL_C)
    assert saved(handout) == ["D/N", "2/3", ""]
    assert "# Unfinished, for coin formula: N\n" in (handout / "answers.txt").read_text("utf-8")


def test_an_unreadable_answer_is_mended_in_place(terminal, handout):
    student = terminal("answer", handout)
    student.shows("(1 mark)")
    student.shows("formula =")
    student.shows("Mend it", after="D/(N" + ENTER)
    student.shows("mle =", after=")" + ENTER)
    assert saved(handout) == ["D/(N)", "", ""]


def test_nothing_unreadable_replaces_a_readable_answer(grader, terminal, handout):
    grader("answer", handout, stdin="D/N\n2\na\n")
    grader("answer", handout, stdin="D/(\n")
    student = terminal("answer", handout)
    student.shows("formula = D/N")
    student.shows(":quit", after="quit" + ENTER)
    student.shows("Mend it", after="N/(D" + ENTER)
    assert saved(handout) == ["D/N", "2", "a"]
    student.shows("read as D/N", after="\x15" + ENTER)
    student.shows("formula = N/(D+", after="N/(D+" + ENTER)
    student.shows("Your earlier answer stands", after=ENTER)
    student.shows("mle = 2")
    # Keys that follow Ctrl-C must not make a chord of it.
    student.shows("have not been marked", after=CTRL_C + ">")
    assert saved(handout) == ["D/N", "2", "a"]


def test_piped_lines_answer_one_part_each(grader, handout):
    output = grader("answer", handout, stdin="D/2N\n\nb\n").output
    assert saved(handout) == ["D/2N", "", "b"]
    assert "Unreadable" in output
    assert "\x1b" not in output
    grader("answer", handout, stdin=":go mle\n0.5\n:back\n:b\nD/N\n")
    assert saved(handout) == ["D/N", "0.5", "b"]


def test_practice_marks_hints_and_solves(terminal, coin):
    student = terminal("practice", coin)
    student.shows("formula =")
    student.shows("Incorrect. 0/1", after="(N-D)/N" + ENTER)
    student.shows("Hint 1 of", after="?" + ENTER)
    student.shows("Correct. 1/1", after="D/N" + ENTER)
    student.shows("mle =")
    student.shows("Another variant?", after="70%" + ENTER)
    assert "\\" not in student.shows("Score: 2/2")


def test_practice_resumes(grader, coin):
    assert (
        "Score: 1/2 on variant 5." in grader("practice", coin, "--variant", 5, stdin="D/N").output
    )
    assert "Score: 2/2 on variant 5." in grader("practice", coin, "--resume", stdin="0.7").output


def test_piped_practice_is_plain_and_fits_80_columns(grader):
    output = grader("practice", "fish-slope", stdin="?\n:solution\n:new\n").output
    assert output.count("Part 1 of") == 2
    assert "Worked solution" in output
    assert max(map(len, output.splitlines())) <= 80
    assert not set(output) & set("\x1b\\$")
