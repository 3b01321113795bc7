"""Rounding and showing numbers."""

import pytest
from flint import arb, fmpq

from grader.notation.figures import (
    PLAIN_DATA,
    show_decimal,
    show_exact,
    show_number,
    show_rounded,
    show_to_place,
)


@pytest.mark.parametrize(
    ("value", "three_figures", "exact"),
    [
        (fmpq(107, 400), "0.268", "0.2675"),
        (fmpq(-1, 3), "-0.333", "-0.333333"),
        (fmpq(1, 2), "0.500", "0.5"),
        (fmpq(1, 2) ** 80, "8.27e-25", "8.27181e-25"),
        (999.9, "1000", "999.9"),
        (12345678, "1.23e7", "12345678"),
        (arb(-5000).exp(), "3.37e-2172", "3.36969e-2172"),
        (-arb("inf"), "-inf", "-inf"),
        (0, "0", "0"),
        (fmpq(1, 1024), "0.000977", "0.0009765625"),
        (2.88974990070284, "2.89", "2.88975"),
    ],
)
def test_showing_numbers(value, three_figures, exact):
    assert (show_number(value), show_exact(value)) == (three_figures, exact)


@pytest.mark.parametrize(
    ("value", "as_result", "as_data"),
    [
        (fmpq(1, 10**4), "0.0001", "0.0001"),
        (fmpq(-25, 10**7), "-2.5e-6", "-0.0000025"),
        (fmpq(1, 10**7), "1e-7", "1e-7"),
        (12 * 10**8, "1.2e9", "1200000000"),
        (10**17, "1e17", "1e17"),
        (10**17 + 1, None, None),
        (fmpq(1, 3), None, None),
    ],
)
def test_a_decimal_in_full(value, as_result, as_data):
    assert (show_decimal(value, 17), show_decimal(value, 17, PLAIN_DATA)) == (as_result, as_data)


def test_rounding_leaves_no_zeros_behind():
    assert [show_rounded(x, 3) for x in (0.25, 0.9996, -1234.5, 0)] == ["0.25", "1", "-1230", "0"]


@pytest.mark.parametrize(
    ("value", "place", "text"),
    [
        (0.1 * 3, -2, "0.30"),
        (-1500, 2, "-1500"),
        (2e7, 6, "2.0e7"),
        (1e-6, -7, "1.0e-6"),
        (0, -1, "0"),
    ],
)
def test_a_tick_is_shown_to_its_place(value, place, text):
    assert show_to_place(value, place) == text
