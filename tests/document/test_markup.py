import re

import pytest

from grader.document.markup import read_markup, spelt_out
from grader.document.tex import DEPTH_LIMIT
from grader.errors import ExerciseError


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (r"$\thetta$", r"\thetta is not a command"),
        (r"$\frac{1$", "'}' is missing"),
        (r"$\frac{1}$", r"'\frac' lacks an argument"),
        (r"$x}$", "'}' closes nothing"),
        (r"$x^$", "'^' lacks an argument"),
        (r"$x^a^b$", "'^' is used twice over"),
        (r"$50% of x$", "'%' has a meaning of its own"),
        (r"$\left( x$", r"'\right' is missing"),
        (r"$$a \\ b$$", "is out of place"),
        (r"$$\begin{tabular} a \end{tabular}$$", "there is no environment 'tabular'"),
        (r"$\href{javascript:alert(1)}{x}$", r"\href is not a command"),
        (r"$\input{secret}$", r"\input is not a command"),
        (r"$\text{\input{secret}}$", r"\input is inside text"),
        (r"$\text{^^5cinput}$", "'^' is inside text"),
        ("$" + "{" * (DEPTH_LIMIT + 1) + "$", "groups nest more than"),
        (r"Find $\theta now.", r"starts '$\theta' is not closed"),
        ("![fish](https://example.org/fish.png)", "cannot load a picture"),
        ("*" * 2000 + "a" + "*" * 2000, "nest more than"),
        (">" * 30 + " a", "nest more than"),
        ("[notes](notes.pdf)", "leads nowhere"),
        ("&#xE000;0&#xE001;", "reserved"),
    ],
)
def test_faulty_markup_is_named(source, cause):
    with pytest.raises(ExerciseError, match=re.escape(cause)):
        read_markup(source)


def test_a_title_has_its_formulas_spelt_out():
    assert spelt_out(r"$\hat\sigma^2$ for *$5* or $6") == "σ̂² for *$5* or $6"
