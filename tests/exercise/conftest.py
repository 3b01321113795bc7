from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

import pytest

from grader.exercise.loading import parse_exercise
from grader.exercise.prepared import prepare
from grader.exercise.scoring.marks import mark_answers
from grader.exercise.variant.drawing import draw_variant
from grader.exercise.variant.keys import Key, make_key
from grader.exercise.variant.sheets import sheet_of
from grader.render.text import plain_text

CONTRACT = """\
title: Is this coin fair?
data:                                   # in order; `~` draws; students see only what the text shows
  bias: ~ uniform(0.2, 0.8)
  N: ~ integers(12, 40)
  tosses: ~ choice(["heads", "tails"], [bias, 1 - bias], size=N)
  D: count(tosses, "heads")
model:
  parameters:
    theta: {min: 0, max: 1}
  likelihood: D ~ binomial(N, theta)
  prior: theta*(1 - theta)
text: |
  A coin is tossed $N$ times and lands heads $D$ times. Your tosses: {{ tosses }}
parts:                                  # keyed by a stable id
  log_likelihood: {ask: log_likelihood}
  slope: {ask: derivative}
  formula: {ask: estimator}
  mle: {ask: estimate}
  map: {ask: estimate, method: map, points: 2}
  tails: {prompt: 'How many tails did you see?', answer: N - D}
"""


@dataclass(frozen=True)
class Student:
    key: Key

    def marks(self, **answers):
        return {result.part: result for result in mark_answers(self.key, answers)}

    def last(self, **answers):
        """The result of the last answer given."""
        return self.marks(**answers)[list(answers)[-1]]

    def reads(self, part_id):
        """A part's prompt and guide, as one line of plain text."""
        part = next(part for part in sheet_of(self.key).parts if part.id == part_id)
        return " ".join(f"{plain_text(part.prompt)} {plain_text(part.guide)}".split())


@pytest.fixture(scope="session")
def coin():
    """The example of the design."""
    return CONTRACT


@pytest.fixture(scope="session")
def prepared():
    made = {}

    def make(text):
        if text not in made:
            made[text] = prepare(parse_exercise(dedent(text), Path("spec.yaml")))
        return made[text]

    return make


@pytest.fixture(scope="session")
def student(prepared):
    def make(text, name="s1"):
        exercise = prepared(text)
        return Student(make_key(exercise, draw_variant(exercise, ("seed", name))))

    return make
