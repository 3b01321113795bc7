"""What each way of writing an answer is read as, and what is never read."""

import re
from dataclasses import replace
from math import isclose
from pathlib import Path

import pytest

from grader import ExerciseError, compare
from grader.marking.answers import possible_readings, read_answer
from grader.marking.reading.cleaning.wording import words_of
from grader.marking.shape import Shape, shape_from_json, shape_to_json
from grader.marking.symbols import read_symbols
from grader.marking.values import value_of
from grader.notation.figures import to_float
from grader.notation.parse.reader import read_formula
from grader.notation.problems import NotationError

SYMBOLS = {
    "N": {"min": 2, "max": 6, "integer": True},
    "x": {"min": 1, "max": 3, "length": "N"},
    "y": {"length": "N"},
    "b": {"meaning": "its estimate"},
    "p": {"min": 0, "max": 1},
}
NUMBER = Shape("number", words=words_of(["Trout are weighed in grams, over $h$ minutes."]))
FORMULA = Shape("expression", read_symbols(SYMBOLS))


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("log(8, base=2)", 3),
        ("sqrt[3]{27}", 3),
        ("∛-8", -2),
        ("1.2 million", 1.2e6),
        ("1,234,567.5", 1234567.5),
        ("0.123 456", 0.123456),
        ("2.5E -3", 0.0025),
        (r"0.1\overline{6}", 1 / 6),
        ("(9 - 2 choose 2)", 21),
        ("three quarters", 0.75),
        ("0.333 (1/3)", 1 / 3),
        ("0.5 (0.5)", 0.25),
        ("0.3 (0.7)", 0.21),
        ("1179 (4717/4)", 1179),
        ("3 trout a minute", 3),
        ("lam = 2; exp(-lam)", 0.1353352832366127),
        ("round(2/3, 2)", 0.67),
        ("mean(c(1, 2, 6))", 3),
        ("np.mean([1,2,6])", 3),
        ("median(c(7, 1, 2, 6))", 4),
        ("var(c(1, 2, 6))", 7),
        ("np.var([1, 2, 6])", 14 / 3),
        ("np.std([1, 2, 6], ddof=1)", 7**0.5),
        ("cor(c(1, 2, 3), c(2, 4, 6))", 1),
        ("sum((c(1, 2, 6) - 3)^2)", 14),
        ("quantile(c(1, 2, 6), 0.75)", 4),
        ("det([[1, 2], [3, 4]])", -2),
        ("sum(dbinom(0:2, 4, 0.5))", 11 / 16),
        ("pbinom(2, size=4, prob=0.5, lower.tail=FALSE)", 5 / 16),
        ("dbinom(2,4,0.5,log=T)", -0.9808292530117262),
        ("binompdf(4,0.5,2)", 3 / 8),
        (r"\Phi^{-1}(0.975)", 1.959963984540054),
        (r"\sin^2(1) + \cos^2 1", 1),
        # These values are SciPy's.
        ("scipy.stats.norm.cdf(3, loc=1, scale=2)", 0.8413447460685429),
        ("stats.t.ppf(0.975, df=9)", 2.2621571628540993),
        ("chi2.sf(3, 1)", 0.08326451666355042),
        ("expon.pdf(1, scale=2)", 0.3032653298563167),
        ("uniform.cdf(3, 2, 4)", 0.25),
        ("geom.pmf(3, 0.5)", 0.125),
        ("hypergeom.pmf(1, 10, 4, 3)", 0.5),
        ("poisson.logpmf(0, 2)", -2),
    ],
)
def test_a_number_is_read(typed, value):
    assert isclose(to_float(value_of(read_answer(typed, NUMBER).tree)), value)


@pytest.mark.parametrize(
    "typed",
    [
        *("5 +- 0.98", "5+-1", "5 +/- 1", r"5 \pm 1", "log(8, bass=2)", "sqrt(4, n=3)"),
        *("norm.cdf(1, mean=3)", "round(2.5, 1, 2)", "mean(c(1, 2), trim=0.5)", "3 h", "3 kg"),
        *("3 bananas", "1 - weight", "12/trout", "557 or 558", "0.3 (or 0.4)", "not: 3", "x += 3"),
        *("2 + 1 over 3", r"\sum_{i=1..2}^{3} i", "E(2)", "1 + ... + 5"),
    ],
)
def test_no_number_is_read(typed):
    with pytest.raises(NotationError):
        read_answer(typed, NUMBER)


@pytest.mark.parametrize(
    ("typed", "readings"),
    [
        ("ln p/2", ("ln(p/2)", "ln(p)/2")),
        ("N/2p", ("N/(2*p)", "N/2*p")),
        ("e^2p", ("e^(2*p)", "e^2*p")),
        ("ln 2pN", ("ln(2*p*N)", "ln(2*p)*N", "ln(2)*p*N")),
        ("sum(y_i - b x_i)^2", ("sum((y_i - b*x_i)^2)", "(sum(y_i - b*x_i))^2")),
        ("1,500 p", ("1.500*p", "1500*p")),
        ("sort(c(3, 1, 2))[2]", ("2", "3")),
        ("2½", ("2.5", "1")),
        (
            "1/2p + b/2N",
            tuple(f"{x} + {y}" for y in ("b/(2*N)", "b/2*N") for x in ("1/(2*p)", "1/2*p")),
        ),
        ("1/2p + 1/2N + 1/2b", ()),
    ],
)
def test_an_answer_with_two_readings_is_invalid_and_has_each(typed, readings):
    with pytest.raises(NotationError, match=r"can mean .* or "):
        read_answer(typed, FORMULA)
    assert possible_readings(typed, FORMULA) == readings
    assert [read_answer(text, FORMULA).plain for text in readings] == list(readings)


@pytest.mark.parametrize(
    ("typed", "read_as"),
    [
        ("sum(x_i)^2", "sum(x_i)^2"),
        ("sum (x_i)^2", "sum(x_i^2)"),
        ("np.sum(y - b*x)**2", "(sum(y_i - b*x_i))^2"),
        ("2 sin p cos p", "2*sin(p)*cos(p)"),
        ("ln p / 2", "ln(p)/2"),
        ("ln N/ln 2", "ln(N)/ln(2)"),
        ("x_(1) + x_(N) + x_N", "min(x) + max(x) + x[N]"),
        ("x[0] + x[1]", "x_1 + x_2"),
        ("b-hat x-bar", "b*mean(x)"),
        ("p for p > 0", "p"),
        ("N p = 1.5", "N*p"),
    ],
)
def test_a_formula_is_read(typed, read_as):
    assert read_answer(typed, FORMULA).plain == read_as


@pytest.mark.parametrize("typed", ["p_hat", "p for p > 0.5", "sum(x, N)", "g(p)", "ben(p)"])
def test_no_formula_is_read(typed):
    with pytest.raises(NotationError):
        read_answer(typed, FORMULA)


@pytest.mark.parametrize(
    ("unit", "right", "wrong"),
    [
        ("g/cm", ["3 grams per centimetre", "3 g cm^-1", "3 g·cm⁻¹"], ["3 g", "3 cm/g"]),
        ("cm^2", ["3 cm²", "3 square centimeters", "3 cm squared"], ["3 cm", "3 m^2"]),
        ("per minute", ["3/min", "3 trout a minute"], ["3 minutes", "3 per hour"]),
        ("%", ["3%", "3 percent"], ["3 g"]),
        ("£", ["£3", "3 pounds"], ["€3"]),
        ("furlongs", ["3 furlongs", "3 furlong"], ["3 miles"]),
    ],
)
def test_only_a_parts_own_unit_is_dropped(unit, right, wrong):
    shape = replace(NUMBER, unit=unit)
    assert {read_answer(typed, shape).plain for typed in right} == {"3"}
    for typed in wrong:
        with pytest.raises(NotationError):
            read_answer(typed, shape)


def test_entries_that_are_named_are_put_in_the_order_asked_for():
    shape = Shape("vector", length=2, entry_names=("sigma", "mu"))
    assert read_answer("mu = 1, sigma_hat = 2", shape).plain == "[2, 1]"


def test_a_shape_from_an_older_handout_opens():
    stored = shape_to_json(NUMBER)
    for field in ("unit", "words", "entry_names", "entrywise", "written_out"):
        del stored[field]
    assert shape_from_json(stored) == Shape("number")


def test_an_unknown_name_before_a_bracket_is_no_factor():
    assert compare("Phi(-z)", "-Phi(z)").verdict == "incorrect"
    assert compare("p(1 - p)", "p - p^2").verdict == "correct"
    with pytest.raises(ExerciseError, match="'f' is not a function"):
        compare("f(2*x)", "2 f(x)")


def test_a_spec_keeps_its_reading_but_drops_nothing():
    assert read_formula("ln p/2") == read_formula("ln(p)/2")
    assert read_formula("sum(x_i - 1)^2") == read_formula("(sum(x_i - 1))^2")
    assert read_formula("log(n, base=2)") == read_formula("ln(n)/ln(2)")
    with pytest.raises(NotationError, match="cannot take 'bass='"):
        read_formula("log(n, bass=2)")


@pytest.mark.parametrize(
    ("typed", "suggested"),
    [("lg(p)", 0), (r"\int p", 0), ("qq(p)", 0), ("apron", 0), ("sqr(p)", 1), (r"\frca12", 1)],
)
def test_a_suggestion_is_made_only_where_it_is_likely(typed, suggested):
    assert compare("p", typed).message.count("Did you mean") == suggested


def manual_rows():
    text = (Path(__file__).parents[2] / "docs" / "notation.md").read_text(encoding="utf-8")
    for table in re.findall(r"\| typed \|.*\n.*\n((?:\|.*\n)+)", text):
        for row in table.splitlines():
            typed, *readings = (re.findall("`([^`]+)`", cell) for cell in row.split(" | "))
            yield from ((text, [x for cell in readings for x in cell]) for text in typed)


@pytest.mark.parametrize(("typed", "readings"), list(manual_rows()))
def test_the_manual_gives_each_reading(typed, readings):
    words = words_of(["trout, grams and centimetres"])
    found = set()
    for shape in [FORMULA] if "sum(x)" in typed else [NUMBER, FORMULA]:
        found = found or set(possible_readings(typed, replace(shape, words=words)))
    assert found == set(readings)


OPTIONS = ("The data are too weak to reject the claim.", "The claim is rejected.", "It is true.")


@pytest.mark.parametrize(
    ("typed", "letters"),
    [
        ("B reject the claim", ("B",)),
        ("A, do not reject", ("A",)),
        ("A reject the claim", ()),
        ("B, do not reject", ()),
        ("B, accept the claim", ()),
        ("B, like C", ()),
    ],
)
def test_words_after_a_letter_must_bear_it_out(typed, letters):
    shape = Shape("choice", labels=("A", "B", "C"), option_texts=OPTIONS)
    assert possible_readings(typed, shape) == letters
