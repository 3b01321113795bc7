"""Changing any part of an answer that bears on its value changes the reading, or spoils it."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from grader.marking.answers import possible_readings, read_answer
from grader.marking.reading.cleaning.wording import words_of
from grader.marking.shape import Shape
from grader.marking.symbols import read_symbols
from grader.notation.problems import NotationError

# The wording holds every word that the changes below add, as a real sheet may.
WORDS = words_of(
    [
        "Trout weigh grams. Is it not less than half, twice, or minus a thousand times the square "
        "root? Over a million are squared, doubled, or more negative than the inverse, in percent."
    ]
)
SYMBOLS = {
    "N": {"min": 9, "max": 12, "integer": True},
    "x": {"min": 1, "max": 3, "length": "N"},
    "y": {"min": 1, "max": 3, "length": "N"},
    "b": {"min": 1},
}
NUMBER = Shape("number", words=WORDS)
FORMULA = Shape("expression", read_symbols(SYMBOLS), words=WORDS)
# Each # is a digit that bears on the value.
NUMBERS = r"""#.# | # #00 | #,#00,000 | #e-# | #.# e-# | #% | # million | # in #0 | log(#0, base=#)
    | log(#0, #) | log_#(#0) | \log_{#} #0 | \sqrt[#]{#0} | sqrt[#]{#0} | ln^# # | round(1/#7, #)
    | Fraction(#, #) | np.float64(#.#) | 1#C# | (1# - # choose #) | mean(c(#, #, 1)) | sum(#:1#)
    | var(c(1, #, 1#), ddof=#/10) | pnorm(#, sd=#, lower.tail=FALSE) | t.cdf(#, df=#, loc=#)
    | binom.pmf(#, 1#, 0.#) | sum(k^#, k=#..1#) | \sum_{k=#}^{1#} k | 0.#\overline{#} | \frac##"""
FORMULAS = r"""x_# b^# | x_(#) | x[#] | np.var(x, ddof=#) | cov(#x, y^#) | (#*x).sum()**# | x @ y**#
    | \|x - #y\|^# | x'(y - #) | sum(x[i]**# for i in range(#)) | x_1 + ... + x_#
    | sum from i=# to N of x_i^# | S/# where S = sum(x^#) | \frac{#}{N}\sum_{i=#}^N x_i"""
DRESS = [
    *("{}", "$${}$$", "**{}**", "ans = {}", r"\hat c \approx {}", "about {} (3 s.f.)", "{};"),
    *("{}  # 12", "[1] {}", "The answer is {}.", r"\boxed{{{}}}", "so z = {}", "{} (in grams)"),
]
BEFORE = ["not ", "minus ", "negative ", "twice ", "half ", "less than ", "-", "< ", "7 or ", "7; "]
BEFORE += ["the inverse of ", "square root ", "over ", "f", "7\n", "7, "]
AFTER = [" squared", " doubled", " thousand", " or 77", " minus 7", " times 7", " or less", " ± 7"]
AFTER += [" percent", ", 77", "\n77", " (or 77)", " and a half", " (not)", " per million", "!"]


def forms(text):
    return [form.strip() for form in re.split(r"\s\|\s", text)]


CASES = [(NUMBER, x) for x in forms(NUMBERS)] + [(FORMULA, x) for x in forms(FORMULAS)]
digits = st.lists(st.integers(2, 8), min_size=5, max_size=5)


def filled(form, digits):
    given = iter(digits)
    return re.sub("#", lambda _: str(next(given)), form)


def readings(typed, shape):
    try:
        return {read_answer(typed, shape).plain}
    except NotationError:
        return set(possible_readings(typed, shape))


@settings(max_examples=400)
@given(st.sampled_from(CASES), digits, st.integers(0, 4), st.sampled_from(DRESS))
def test_another_digit_changes_the_reading(case, digits, position, dress):
    shape, form = case
    changed = list(digits)
    changed[position % form.count("#")] += 1
    before, after = (readings(dress.format(filled(form, x)), shape) for x in (digits, changed))
    assert before == readings(filled(form, digits), shape) != set()
    assert before.isdisjoint(after)


@settings(max_examples=600)
@given(
    st.sampled_from(CASES),
    digits,
    st.sampled_from([*(f"{x}{{}}" for x in BEFORE), *(f"{{}}{x}" for x in AFTER)]),
    st.sampled_from(DRESS),
)
def test_a_word_or_value_that_is_added_changes_the_reading(case, digits, addition, dress):
    shape, form = case
    typed = filled(form, digits)
    added = readings(dress.format(addition.format(typed)), shape)
    assert added.isdisjoint(readings(typed, shape))
