"""Equations that hold a student's own numbers, on data too long to sum over again and again."""

import pytest

RAIN = f"""
title: Rainfall
data: {{x: {[0.7, 1.3, 2.9, 1.1] * 100}}}
files: {{rain.csv: [x]}}
model:
  parameters: {{a: {{min: 0}}, b: {{min: 0}}}}
  likelihood: x_i ~ gamma(a, b)
text: See the file.
parts:
  shape: {{ask: equation, of: a}}
"""


@pytest.mark.parametrize(
    ("mean", "score"),
    [("sum(ln(x_i))/400", 1), ("sum(ln(x_i))/399", 0), ("0.2664", 1), ("0.2864", 0)],
)
def test_an_equation_on_long_data(student, mean, score):
    assert student(RAIN).last(shape=f"digamma(a) = ln(b) + {mean}").score == score
