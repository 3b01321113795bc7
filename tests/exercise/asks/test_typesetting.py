"""Worked solutions show typeset maths, and not the syntax in which it is typed."""

import pytest

from grader.document.passage import DataTable, Maths
from grader.exercise.solution.worked import worked_solution
from grader.render.text import plain_text

SPEC = """
title: A line
data: {x: [1, 2, 4, 5], y: [1.3, 1.9, 4.6, 4.9]}
model:
  parameters: {SLOPE: {}, sigma: {min: 0}}
  likelihood: y_i ~ normal(SLOPE*x_i, sigma)
text: '{{ x }} {{ y }}'
parts:
  error: {ask: standard_error, of: SLOPE}
  information: {ask: fisher_information, at: {SLOPE: 1, sigma: 2}}
"""


@pytest.fixture
def working(student):
    def of(part_id, slope="b"):
        parts = worked_solution(student(SPEC.replace("SLOPE", slope)).key).parts
        return next(part.working for part in parts if part.part == part_id)

    return of


def test_a_matrix_is_a_table_only_if_plain_text_can_show_its_labels(working):
    tables = [x for x in working("error").values if isinstance(x, DataTable)]
    assert [table.header for table in tables] == [("", "b", "σ")] * 2
    typeset = working("error", "b_north")
    assert not any(isinstance(x, DataTable) for x in typeset.values)
    assert r"are for $b_{\mathrm{north}}$ and $\sigma$." in typeset.source
    assert r"\hat{b}_{\mathrm{north}}" in typeset.source
    assert tables[0].rows[0][1] in plain_text(typeset)


def test_a_covariance_of_zero_is_shown_as_zero(working):
    tables = [x for x in working("error").values if isinstance(x, DataTable)]
    assert [table.rows[0][2] for table in tables] == ["0", "0"]


def test_the_information_at_a_point_is_a_matrix(working):
    last = working("information").values[-1]
    assert isinstance(last, Maths)
    assert last.tex == r"\begin{pmatrix} 11.5 & 0 \\ 0 & 2 \end{pmatrix}"


def test_hints_name_earlier_values_by_their_subscripts(student):
    spec = """
    title: A series
    data: {x: [2, 1, 2, 1.5, 0.5, 1]}
    model: {parameters: {b: {}}, likelihood: 'x_i ~ normal(b*x[i - 1], 1)'}
    text: '{{ x }}'
    parts: {slope: {ask: derivative}}
    """
    (part,) = worked_solution(student(spec).key).parts
    assert "$x_{i} - b x_{i - 1}$" in part.hints[-1].source


def test_a_covariance_matrix_is_typeset_in_the_prompt(student):
    spec = """
    title: Pairs
    data: {x: [1, 2, 4], y: [2, 2, 5]}
    model:
      parameters: {m: {}}
      likelihood: '[x_i, y_i] ~ multivariate_normal([m, m], [[2, 1], [1, 2]])'
    text: '{{ x }} {{ y }}'
    parts: {m: {ask: estimate}}
    """
    assert "covariance = (2, 1; 1, 2)" in student(spec).reads("m")
