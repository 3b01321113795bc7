from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.document.passage import Maths, Passage, literal, slot
from grader.document.tex import read_tex
from grader.document.text_maths import maths_text
from grader.errors import ExerciseError
from grader.notation.tree import Items, Label
from grader.render.formulas.mathml import mathml
from grader.render.text import plain_text
from tests.render.samples import maths


@pytest.mark.parametrize(
    ("tex", "elements"),
    [
        (r"x_i^2", "<msubsup><mi>x</mi><mrow><mi>i</mi></mrow><mrow><mn>2</mn></mrow></msubsup>"),
        (r"\frac{1}{N}", "<mfrac><mn>1</mn><mi>N</mi></mfrac>"),
        (r"\text{<b>}", "<mtext>&lt;b&gt;</mtext>"),
        (r"\ln x", '<mi mathvariant="normal">ln</mi><mspace width="0.167em"/><mi>x</mi>'),
        (r"\mathbb{R}", "<mi>ℝ</mi>"),
        (r"\boldsymbol\pi", "<mi>𝝅</mi>"),
    ],
)
def test_formula_as_mathml(tex, elements):
    assert mathml(read_tex(tex)) == f"<math><mrow>{elements}</mrow></math>"


@pytest.mark.parametrize(
    ("tex", "value", "text"),
    [
        ("x = {}", "2.5e-07", "x = 2.5 × 10⁻⁷"),
        ("{}^2", "-3", "(−3)²"),
        ("{}^2", "3", "3²"),
        ("{}^2", maths("a + b"), "(a + b)²"),
        (r"\frac{{{}}}{{2}}", maths("a + b"), "(a + b)/2"),
        (r"f = \text{{‘{}’}}", "t", "f = ‘t’"),
        (r"x \text{{add-{}}}", "3", "x add-3"),
        ("f = {}", r"\alpha_{%", r"f = \alpha_{%"),
        (r"\text{{the {} one}}", "$", "the $ one"),
    ],
)
def test_value_inside_a_formula(tex, value, text):
    assert plain_text(Passage(f"${tex.format(slot(0))}$", (value,))) == text


PIECES = r"""
    x 2 0.5 + - = , ( ) { } { } ^ _ | & \\ \frac \sqrt [ ] \hat \text \left \right . \sum \ln
    \mathrm \mathbf \begin{cases} \end{cases} \begin{aligned} \end{aligned} \choose \not < '
    \rm \underbrace \color \operatorname * \underset \big \, é \begin{array} \end{array} \limits
"""


@given(st.lists(st.sampled_from(PIECES.split()), max_size=12).map(" ".join) | st.text(max_size=20))
def test_any_latex_is_refused_or_is_well_formed(tex):
    try:
        box = read_tex(tex)
    except ExerciseError:
        return
    if tex.isprintable():
        assert ElementTree.fromstring(mathml(box, True)).tag == "math"
        assert isinstance(maths_text(box), str)


@given(st.text(st.characters(categories=("L", "N", "P", "S")), min_size=1, max_size=12))
def test_any_label_is_shown_as_it_is(label):
    assert label in plain_text(literal(Maths(Items((Label(label),)))))
