"""What must hold for any formula, and for any text at all."""

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from grader import compare, make_question, mark
from grader.marking.answers import read_answer
from grader.marking.shape import Shape
from grader.notation.parse.reader import read_formula
from grader.notation.print.latex import latex
from grader.notation.print.text import plain, unicode_text

SYMBOLS = {
    "N": {"min": 2, "max": 5, "integer": True},
    "x": {"min": 1, "max": 3, "length": "N"},
    "a": {"min": 0.5, "max": 2},
    "theta": {"min": 0, "max": 1},
}
LEAVES = ["a", "theta", "N", "2", "0.25", "pi", "mean(x)", "sum(x_i^2)", "prod(x_i + a)"]
# Each keeps a positive formula positive, so that every rewriting below is valid.
FORMS = ["({}) + ({})", "({})*({})", "({})/({})", "sqrt({})", "({})^2", "ln(1 + ({}))", "({})^(-a)"]
EQUAL = [
    "exp(ln({f}))",
    "(({f})*({g}))/({g})",
    "({f}) + ({g}) - ({g})",
    "sqrt(({f})^2)",
    "((({f}) + ({g}))^2 - (({f}) - ({g}))^2)/(4*({g}))",
    "sum(({f})/N, k=1..N)",
    "max({f}, -({g}))",
]
CHANGED = [
    "({f})*(1 + 1e-{k})",
    "({f}) + 1e-{k}*({g})",
    "({f}) + exp(-{k}*a)",
    "({f}) + max(0, theta - 0.9999)",
    "({f})*(1 + max(0, N - 4)/10^{k})",
    "-({f})",
]


def combined(parts):
    return st.builds(str.format, st.sampled_from(FORMS), parts, parts)


positive = st.recursive(st.sampled_from(LEAVES), combined, max_leaves=5)


@given(positive, positive, st.sampled_from(EQUAL))
def test_an_equal_formula_is_correct(f, g, form):
    assert compare(f, form.format(f=f, g=g), symbols=SYMBOLS).reason == "equal"


@given(positive, positive, st.sampled_from(CHANGED), st.integers(1, 400))
def test_a_small_change_is_incorrect(f, g, form, k):
    assert compare(f, form.format(f=f, g=g, k=k), symbols=SYMBOLS).verdict == "incorrect"


SIGNED = [*FORMS, "({}) - ({})", "-({})", "abs({})", "({})^({})", "factorial({})", "min({}, {})"]
any_formula = st.recursive(
    st.sampled_from([*LEAVES, "1e-5", "sum(x_i*x_j, j)*x_1", "sum(k, k=2..N)"]),
    lambda parts: st.builds(str.format, st.sampled_from(SIGNED), parts, parts),
    max_leaves=8,
)


@settings(max_examples=300)
@given(any_formula)
def test_a_printed_tree_reads_back_the_same(text):
    tree = read_formula(plain(read_formula(text, SYMBOLS)), SYMBOLS)
    assert read_formula(plain(tree), SYMBOLS) == tree


@given(any_formula, st.sampled_from([plain, latex, unicode_text]))
def test_each_printed_notation_means_the_same(text, write):
    question = make_question("a", symbols=SYMBOLS)
    assume(mark(question, text).verdict != "invalid")
    printed = write(read_formula(text, SYMBOLS))
    assert compare(text, printed, symbols=SYMBOLS).reason in ("equal", "uncertain")


WORDS = r"""a x x_i x_j x_1 N theta e pi inf 0 1 2 0.5 1e9 1,5 .. + - * / ^ ! % ( ) [ ] { } | , ; :
    = _ " ' $ & \\ ln log log_2 exp sqrt sum prod mean max min C gamma floor len range for in i i=1
    \frac \sqrt \sum \sum_i \binom \left \right \bar \hat \text{ \begin{pmatrix} \end{pmatrix}
    \{ \} \choose Σ Π √ ² ⁻ ᵢ ½ ∞ θ ⌊ ⌋ … heads tails xbar const"""
PIECES = WORDS.split()
QUESTIONS = [
    make_question("2/3"),
    make_question("a*mean(x)", symbols=SYMBOLS),
    make_question("a*ln(theta)", symbols=SYMBOLS, up_to="constant", wrt=["theta"]),
    make_question("theta - 1/N", symbols=SYMBOLS, kind="equation", wrt=["theta"]),
    make_question(["1", "2"]),
    make_question(["1", "a", "(a, 2)"], kind="set"),
    make_question({"heads": "1", "tails": "0"}),
]
soup = st.lists(st.sampled_from([*PIECES, " ", " "]), max_size=9).map("".join)


@settings(max_examples=600)
@given(st.one_of(st.text(max_size=20), soup))
def test_any_text_gets_a_verdict(text):
    for question in QUESTIONS:
        result = mark(question, text)
        assert result.message
        assert (result.verdict == "invalid") == (result.read_as is None) == (result.latex is None)


@given(st.lists(st.sampled_from("abcd"), min_size=1, unique=True), st.sampled_from([", ", " ", ""]))
def test_choices_read_in_any_order(chosen, separator):
    shape = Shape("choice", labels=tuple("abcd"), several=True)
    reading = read_answer(separator.join(chosen).upper(), shape)
    assert reading.plain == ", ".join(sorted(chosen))
