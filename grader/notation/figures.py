"""Decimals: reading them, rounding to significant figures, and showing them.

Rounding is exact and goes half away from zero, so 107/400 shows as 0.268 everywhere.
"""

import math
from functools import lru_cache

from flint import arb, fmpq, fmpz

from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Call, Node, Number
from grader.notation.values import Real

LARGEST_EXPONENT = 1_000_000
# Past this, a power of ten stays a power, so that reading it takes no time or memory.
_LARGEST_EXPANDED = 5000
# A longer decimal is more likely a float from a numerical search than anything exact.
_SHORT_FIGURES = 10
_TEN = fmpq(10)
_HALF = fmpq(1, 2)
_DIGITS_A_BIT = math.log10(2)


@lru_cache(maxsize=1024)
def read_number(text: str) -> Node:
    """The exact value of digits with an optional point, exponent and percent sign."""
    if text.isdigit():
        return Number(fmpq(fmpz(text)))
    mantissa, _, exponent = text.rstrip("%").lower().partition("e")
    power = int(exponent or 0)
    if abs(power) > LARGEST_EXPONENT:
        cause = f"This number is past the limit of 10^{LARGEST_EXPONENT}."
        raise NotationError(cause, "", None, Reason.TOO_LARGE)
    power -= 2 * text.endswith("%")
    if abs(power) > _LARGEST_EXPANDED:
        size: Node = Number(fmpq(abs(power)))
        scale = Call("^", (Number(_TEN), size if power > 0 else Call("neg", (size,))))
        return Call("*", (read_number(mantissa), scale))
    whole, _, fraction = mantissa.partition(".")
    return Number(_power_of_ten(power - len(fraction)) * fmpz(whole + fraction), text)


def significant_figures(decimal: str) -> int:
    return len(decimal.rstrip("%").lower().partition("e")[0].replace(".", "").lstrip("0"))


def last_place(number: Number) -> fmpq:
    """The value of one unit in the last figure typed."""
    if number.decimal is None or number.value == 0:
        return fmpq(1)
    return _power_of_ten(_exponent(number.value) + 1 - significant_figures(number.decimal))


def rational(value: Real | float) -> fmpq:
    """The exact value, or the middle of a ball."""
    if isinstance(value, fmpq):
        return value
    if isinstance(value, float):
        return to_exact(value)
    return fmpq(value) if isinstance(value, int) else value.mid().fmpq()


def to_exact(value: float) -> fmpq:
    """The shortest decimal that is this float."""
    mantissa, _, exponent = repr(float(value)).partition("e")
    whole, _, fraction = mantissa.partition(".")
    return int(whole + fraction) * _power_of_ten(int(exponent or 0) - len(fraction))


def to_float(value: Real | float) -> float:
    """The nearest float, which is 0 or infinite out of range."""
    if isinstance(value, (arb, float)):
        return float(value)
    try:
        return float(value) if isinstance(value, int) else int(value.p) / int(value.q)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def _exponent(size: fmpq) -> int:
    """The power of ten of a positive number's first figure."""
    guess = math.floor((size.p.bit_length() - size.q.bit_length() + 1) * _DIGITS_A_BIT)
    return guess if size >= _power_of_ten(guess) else guess - 1


@lru_cache(maxsize=64)
def _power_of_ten(exponent: int) -> fmpq:
    return _TEN**exponent


def _digits(size: fmpq, figures: int) -> tuple[int, int]:
    exponent = _exponent(size)
    digits = int((size * _power_of_ten(figures - 1 - exponent) + _HALF).floor())
    return (digits // 10, exponent + 1) if digits == 10**figures else (digits, exponent)


def round_figures(value: Real | float, figures: int) -> fmpq:
    exact = rational(value)
    if exact == 0:
        return exact
    digits, exponent = _digits(abs(exact), figures)
    return (digits if exact > 0 else -digits) * _power_of_ten(exponent + 1 - figures)


def show_number(value: Real | float, figures: int = 3) -> str:
    """The value to this many significant figures, in a form that reads back."""
    if isinstance(value, (arb, float)) and not arb(value).is_finite():
        return "inf" if value > 0 else "-inf" if value < 0 else "nan"
    if isinstance(value, arb) and value.contains(0):
        return "0"
    scale = 0
    if isinstance(value, arb) and not 1e-300 < abs(float(value)) < 1e300:
        # The exact middle of such a ball may have billions of digits.
        middle, _, power = value.mid_rad_10exp(figures + 10)
        value, scale = fmpq(middle), int(power)
    exact = rational(value)
    if exact == 0:
        return "0"
    digits, exponent = _digits(abs(exact), figures)
    return ("-" if exact < 0 else "") + _with_point(str(digits), exponent + scale)


def _with_point(digits: str, exponent: int) -> str:
    if exponent < -4 or exponent >= max(len(digits), 7):
        return f"{digits[0]}.{digits[1:]}".rstrip(".") + f"e{exponent}"
    if exponent < 0:
        return "0." + "0" * (-exponent - 1) + digits
    return f"{digits[: exponent + 1]:0<{exponent + 1}}.{digits[exponent + 1 :]}".rstrip(".")


def show_exact(value: Real | float, figures: int = 6) -> str:
    """The value itself if it is a short decimal, and otherwise rounded to `figures`."""
    if isinstance(value, float) and math.isfinite(value):
        value = to_exact(value)
    if isinstance(value, (int, fmpq)):
        below = int(value.denominator)
        if below == 1 and -(10**15) < value < 10**15:
            return str(value)
        # Only a denominator of twos and fives gives a decimal that ends.
        if below > 10**40 or not pow(10, below.bit_length(), below):
            most = max(figures, _SHORT_FIGURES)
            digits, exponent = _digits(abs(fmpq(value)), most)
            if digits * _power_of_ten(exponent + 1 - most) == abs(value):
                return ("-" if value < 0 else "") + _with_point(str(digits).rstrip("0"), exponent)
    return show_number(value, figures)
