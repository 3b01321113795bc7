import json
import re
from pathlib import Path

import pytest

from tests.work import write_right_answers

# Every kind of part, with keys that the tests can work out from the text of the question.
BEADS = """\
title: Beads <&> bags
data:
  red: ~ integers(11, 40)
  blue: ~ integers(51, 90)
  x: [1, 2, 3]
  y: [red, blue, red + blue]
text: |
  A bag holds {{ red }} red and {{ blue }} blue beads, so $\\frac{r}{r + b}$ are red. {1:SA:=text}

  {{ plot(points(x, y), x_label="count", y_label="beads") }}
parts:
  share:
    prompt: What share is red?
    answer: red/(red + blue)
    points: 2
    mistakes:
      blue: {answer: blue/(red + blue), message: 'Not <blue> {#1} ~ & \\ red.', credit: 0.25}
  total: {prompt: 'How many beads?', answer: red + blue, tolerance: 0}
  tiny: {prompt: 'Find the small one.', answer: red*0.5^80}
  both: {prompt: 'Give both counts.', answer: [red, blue]}
  most: {prompt: 'Which are most?', choices: [red, blue, green], answer: '"blue"'}
  true_ones:
    prompt: Which are in the bag?
    several: true
    shuffle: false
    choices:
      - {text: Red, right: red > 0}
      - {text: Green}
      - {text: Blue, right: blue > 0}
  members: {prompt: 'Which counts are there?', answer: [red, blue], kind: set}
"""

ROSTER = """\
id,name,email
00417,Zoë Sample,zoe@example.org
s2,=Second Sample,second@example.org
s3,Third Sample,third@example.org
"""


class Course:
    """A course in the working directory, with the one set `week1`."""

    def __init__(self, grader, exercises, settings, roster):
        self.run = grader
        Path("exercises").mkdir()
        for name, spec in exercises.items():
            if spec:
                Path(f"exercises/{name}.yaml").write_text(spec, encoding="utf-8")
        Path("roster.csv").write_text(roster, encoding="utf-8")
        self.names = list(exercises)
        self.configure(settings)

    def configure(self, settings):
        lines = [f"exercises: [{', '.join(self.names)}]", *settings.splitlines()]
        fields = "".join(f"    {line}\n" for line in lines)
        text = f"title: A <sample> course\nseed: secret-seed\nsets:\n  week1:\n{fields}"
        Path("course.yaml").write_text(text, encoding="utf-8")

    def issue(self):
        """Issue the set, and put everyone's right answers in `answers/`."""
        self.run("issue", "week1")
        write_right_answers(self.run, "answers")
        return self

    def answers(self, student):
        return Path(f"answers/{student}/answers.txt").read_text(encoding="utf-8")

    def answer(self, student, **typed):
        text = self.answers(student)
        for part, answer in typed.items():
            text = re.sub(f"(?m)^{part} = .*", lambda _, line=f"{part} = {answer}": line, text)
        Path(f"answers/{student}/answers.txt").write_text(text, encoding="utf-8")

    def grade(self):
        self.run("grade", "week1", "--submissions", "answers")

    def export(self, format_name, *options):
        """The files written, and the notes as lines."""
        result = self.run("export", format_name, "week1", "--out", "out", "--json", *options)
        told = json.loads(result.stdout)
        notes = "\n".join(f"{note['subject']}: {note['text']}" for note in told["notes"])
        return [Path(file) for file in told["files"]], notes


@pytest.fixture
def make_course(grader, tmp_path, monkeypatch):
    """`exercises` gives each one's spec, or None for the library's."""
    monkeypatch.chdir(tmp_path)

    def make(exercises=None, settings="", roster=ROSTER):
        return Course(grader, exercises or {"beads": BEADS}, settings, roster)

    return make
