import csv
import json
import re
from pathlib import Path

import pytest

from grader.course.config.scaffold import create_course
from grader.course.config.settings import load_course
from grader.course.config.times import now, parse_time
from grader.course.grading.gate import clear_marks
from grader.course.grading.returned import returning
from grader.course.submissions.entries import PUSHED, Content, Disclosure, Submission, short_digest
from grader.course.submissions.journal import add_entries
from grader.course.submissions.record import open_record
from tests.work import write_right_answers

COIN = """\
title: A coin
data:
  bias: ~ uniform(0.1, 0.3)
  N: ~ integers(12, 40)
  D: ~ binomial(N, bias)
model:
  parameters:
    theta: {min: 0, max: 1}
  likelihood: D ~ binomial(N, theta)
  prior: theta*(1 - theta)
text: |
  In {{ N }} tosses a coin lands heads {{ D }} times. The prior is Beta(2, 2).
parts:
  formula: {ask: estimator}
  best: {ask: estimate, prompt: 'What is the MAP estimate?', points: 2}
  tails: {prompt: 'How many tails?', answer: N - D}
"""
SUMS = """\
title: Sums
data:
  a: ~ integers(1000, 9999)
  b: ~ integers(1000, 9999)
text: Let a = {{ a }} and b = {{ b }}.
parts:
  sum: {prompt: 'What is a + b?', answer: a + b, tolerance: {absolute: 0.1, relative: 0}}
  product: {prompt: 'What is ab?', answer: a*b, points: 3, tolerance: {absolute: 0.1, relative: 0}}
"""
SETTINGS = """\
title: Sample course
seed: sample
roster: roster.csv
sets:
  week1:
    exercises: [exercises/sums.yaml]
"""


class SampleCourse:
    """A course in the working folder, used through the commands."""

    def __init__(self, run):
        self.run = run

    def write(self, path, content):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, path):
        return Path(path).read_text(encoding="utf-8")

    def edit(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new))

    def decide(self, *lines):
        """Add settings to the set."""
        self.write("course.yaml", self.read("course.yaml") + "".join(f"    {x}\n" for x in lines))

    def use(self, exercises):
        self.edit("course.yaml", "[exercises/sums.yaml]", f"[{exercises}]")

    def issue(self, *options):
        self.run("issue", "week1", *options)
        write_right_answers(self.run, "k")

    def answer(self, student, part, typed, folder="k"):
        path = f"{folder}/{student}/answers.txt"
        lines = self.read(path).splitlines()
        assert any(line.startswith(f"{part} =") for line in lines)
        lines = [f"{part} = {typed}" if line.startswith(f"{part} =") else line for line in lines]
        self.write(path, "\n".join(lines))

    def grade(self, *options, status=0):
        return self.run("grade", "week1", *options, status=status).output

    def record_returned(self, *students):
        course = load_course()
        record = open_record(course, course.problem_set("week1"))
        with returning(clear_marks(course, record, with_feedback=False), students) as delivered:
            delivered.update(students)

    def push(self, student, text, time=None, problem=""):
        """Put a version in the record as `collect` does from GitHub, which gives its time."""
        time = parse_time(time) if time else now()
        commit = short_digest(text, time)
        pushed = Submission(commit, student, Content.of(text, problem), PUSHED, time, time, commit)
        add_entries(load_course().problem_set("week1"), [pushed])

    def submit(self, student, exercise, part, typed, time=None, told=True):
        """Put one answer in the record as the server does."""
        time = parse_time(time) if time else now()
        name, content = short_digest(typed, time), Content.of(f"[{exercise}]\n{part} = {typed}")
        answer = Submission(name, student, content, "server", time, time, partial=True)
        add_entries(
            load_course().problem_set("week1"), [answer, Disclosure(student, time, name, told)]
        )

    def numbers(self, student):
        return [int(number) for number in re.findall(r"\d+", self.shown(student))[:2]]

    def rows(self):
        lines = self.read("results/week1/grades.csv").splitlines()
        return {row["student"]: row for row in csv.DictReader(lines)}

    def scores(self):
        return {student: row["score"] for student, row in self.rows().items()}

    def page(self, student):
        return self.read(f"results/week1/feedback/{student}.html")

    def shown(self, student, exercise=0):
        """The text that a student sees."""
        handout = json.loads(self.read(f"handouts/week1/{student}/handout.json"))
        return handout["exercises"][exercise]["text"]

    def files(self, folder):
        paths = (path for path in Path(folder).rglob("[!.]*") if path.is_file())
        return {path.as_posix(): path.read_bytes() for path in paths}


@pytest.fixture
def course(grader, tmp_path, monkeypatch):
    create_course(tmp_path / "course")
    monkeypatch.chdir(tmp_path / "course")
    sample = SampleCourse(grader)
    sample.write("course.yaml", SETTINGS)
    sample.write("roster.csv", "id,name\ns1,Sample One\ns2,Sample Two\n00417,Sample Zoë\n")
    sample.write("exercises/sums.yaml", SUMS)
    sample.write("exercises/coin.yaml", COIN)
    return sample
