import pytest

from grader.document.tex import read_tex
from grader.document.text_maths import maths_text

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
