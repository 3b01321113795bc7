"""Sums whose terms are rounded in floats, against the same in exact arithmetic."""

import pytest

from grader.exercise.scoring import intermediates
from grader.notation.figures import to_float

SPEC = """
title: Sums
data:
  x: ~ uniform(0.5, 30, size=60, decimals=2)
  y: ~ integers(0, 90, size=60)
text: '{{ x }} {{ y }}'
parts:
  squares: {prompt: A, answer: sqrt(sum((x_i - mean(x))^2)/(N - 1))}
  ties: {prompt: B, answer: sum(x_i*y_i)/sum(y_i^2) - mean(-x_i/4)}
  logs: {prompt: C, answer: 'N/sum(ln(x_i/min(x))) + sum(max(x_i/3, y_i))'}
"""


@pytest.mark.parametrize("name", ["squares", "ties", "logs"])
def test_floats_round_as_exact_numbers_do(student, monkeypatch, name):
    key = student(SPEC).key
    part = key.part(name)

    def values():
        tree, shown = part.compiled.quantity.tree, key.prepared.shown
        formula = intermediates._RoundableFormula(part.compiled, tree, shown)
        return list(map(to_float, formula.values(part, 3)))

    in_floats = values()
    monkeypatch.setattr(intermediates.FloatSum, "of", lambda *_: None)
    assert in_floats == pytest.approx(values(), rel=1e-10)
    assert len(set(in_floats)) > 3
