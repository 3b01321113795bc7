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


WAITS = """
title: Waits
data:
  N: ~ integers(LEAST, LEAST + 1)
  x: ~ exponential(2, size=N, decimals=2)
model: {parameters: {b: {min: 0}}, likelihood: 'x_i ~ exponential(b)'}
text: '{{ N }} waits: {{ x }}'
parts:
  log: {ask: log_likelihood}
  equation: {ask: equation}
  formula: {ask: estimator}
  working: {ask: estimator, working: true}
"""


@pytest.mark.parametrize("count", [12, 120, 2500])
def test_a_sum_up_to_the_count_of_ones_own_data_runs_over_all_of_them(student, count):
    total = rf"\sum_{{i=1}}^{{{count}}} x_i"
    answers = {
        "log": f"N ln(b) - b {total}",
        "equation": f"N/b = {total}",
        "formula": f"N/{total}",
        "working": f"l = N ln(b) - b {total}\nN/b - {total} = 0\nb = N/{total}",
    }
    counts = set()
    for name in "abcdef":
        one = student(WAITS.replace("LEAST", str(count)), name)
        counts.add(own := one.key.variant.values["N"])
        for part, typed in answers.items():
            assert one.last(**{part: typed}).outcome == ("correct" if own == count else "incorrect")
    assert counts == {count, count + 1}
