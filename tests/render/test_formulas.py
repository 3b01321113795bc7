import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.document.markup import read_markup
from grader.document.passage import Maths, Passage, literal, slot
from grader.document.tex import DEPTH_LIMIT, read_tex
from grader.document.text_maths import maths_text
from grader.errors import ExerciseError
from grader.notation.tree import Items, Label
from grader.render.formulas.mathml import mathml
from grader.render.text import plain_text
from tests.render.samples import maths

LEGIBLE = [
    (r"\hat\theta_{\text{MAP}} = \frac{D+1}{N+2}", "θ̂_MAP = (D + 1)/(N + 2)"),
    (r"\binom{N}{D}\theta^D(1-\theta)^{N-D}", "C(N, D) θ^D (1 − θ)^(N − D)"),
    (r"{N \choose D}", "C(N, D)"),
    (r"\frac{\sum_i x_i y_i}{\sum_i x_i^2}", "(Σᵢ xᵢ yᵢ)/(Σᵢ xᵢ²)"),
    (r"\sum_{i=1}^{N} \ln x_i", "Σ[i=1..N] ln xᵢ"),
    (r"-\frac{1}{2\sigma^2}\sum_i (y_i - b x_i)^2", "−(1/(2σ²)) Σᵢ (yᵢ − b xᵢ)²"),
    (r"\frac12 x", "(1/2) x"),
    (r"\frac{a}{b c}", "a/(b c)"),
    (r"\frac{a}{\frac{b}{c}}", "a/(b/c)"),
    (r"\frac{(a)(b)}{(c)+(d)}", "((a)(b))/((c) + (d))"),
    (r"{\frac{a}{b}}^2", "(a/b)²"),
    (r"\left(\frac{a}{b}\right)^{k}", "(a/b)^k"),
    (r"e^{-\lambda x}", "e^(−λ x)"),
    (r"2^{3^4}", "2^(3⁴)"),
    (r"10^{-3}", "10⁻³"),
    (r"\frac{\partial \ell}{\partial \theta}", "∂ℓ/∂θ"),
    (r"\frac{P(a, b)}{P(b)}", "P(a, b)/P(b)"),
    (r"P(s = \text{a} \mid f = \text{l})", "P(s = a | f = l)"),
    (r"\sqrt{2\pi}\,\sigma + \sqrt[3]{x}", "√(2π) σ + ³√(x)"),
    (r"x_i \sim \mathcal{N}(\mu, \sigma^2)", "xᵢ ~ N(μ, σ²)"),
    (r"\mathrm{Beta}(2, 2)", "Beta(2, 2)"),
    (r"\operatorname*{arg\,max}_\theta L(\theta)", "arg max_θ L(θ)"),
    (r"\max_i |y_i - b x_i|", "maxᵢ |yᵢ − b xᵢ|"),
    (r"\bar x \not= \overline{xy}", "x̄ ≠ bar(x y)"),
    (r"\{0, 1, \ldots, n\}", "{0, 1, …, n}"),
    (r"1{,}000 \times 50\%", "1,000 × 50%"),
    (r"\text{a \& b\_c}", "a & b_c"),
    (r"\begin{cases} 1 & \text{if } x > 0 \\ 0 & \text{else}\end{cases}", "{1 if x > 0; 0 else}"),
    (r"\begin{cases} 2 & x > 0 \end{cases}", "{2 if x > 0}"),
    (r"{\rm Var}(x) + {\cal L} \hspace{1cm} \argmax_h h", "Var(x) + ℒ   arg max_h h"),
    (r"\underbrace{a + b}_{\text{sum}} \textcolor{red}{c}", "(a + b)_sum c"),
    (r"\begin{matrix} a \\[2pt] b \end{matrix}", "a\nb"),
    (r"\begin{aligned} ab &= c \\ &= d \end{aligned}", "a b = c\n    = d"),
]


@pytest.mark.parametrize(("tex", "text"), LEGIBLE)
def test_formula_as_text(tex, text):
    assert maths_text(read_tex(tex)) == text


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
