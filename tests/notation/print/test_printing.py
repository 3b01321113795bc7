"""Printing as plain text, Unicode and LaTeX."""

import pytest
from flint import fmpq

from grader.notation.evaluate.exact import tree_of
from grader.notation.parse.reader import read_formula
from grader.notation.print.latex import latex
from grader.notation.print.text import plain, unicode_text


@pytest.mark.parametrize(
    ("text", "as_latex", "as_unicode"),
    [
        ("-N/2*ln(sigma^2)", r"-\frac{N}{2} \ln(\sigma^{2})", "−N/2·ln(σ²)"),
        ("sum(x_i)*mu_0", r"\left(\sum_{i} x_{i}\right) \mu_{0}", "(Σxᵢ)·μ₀"),
        ("2*(1/3)", r"2 \cdot \frac{1}{3}", "2·(1/3)"),
        ("(a/b)^2 - (c - d)", r"\left(\frac{a}{b}\right)^{2} - (c - d)", "(a/b)² − (c − d)"),
        ('"50% $_"', r"\text{50\% \$\_}", "50% $_"),
    ],
)
def test_printing(text, as_latex, as_unicode):
    tree = read_formula(text)
    assert (latex(tree), unicode_text(tree)) == (as_latex, as_unicode)


def test_a_long_decimal_in_a_formula_is_printed_whole():
    assert plain(tree_of(fmpq(123456789012345, 10**14))) == "1.23456789012345"
