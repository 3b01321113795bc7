"""Decimals: reading them, rounding them, and the one way of showing them.

Rounding is exact and goes half away from zero, so 107/400 shows as 0.268 everywhere.
"""

import math

from flint import arb, fmpq, fmpz

from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Call, Node, Number
from grader.notation.values import Real

LARGEST_EXPONENT = 1_000_000
# Past this, a power of ten stays a power, so that reading it takes no time or memory.
_LARGEST_EXPANDED = 5000
# A longer decimal is more likely a float from a numerical search than anything exact.
_SHORT_FIGURES = 10
# The powers of ten at which a number is written without an exponent.
PLAIN = range(-4, 7)
PLAIN_DATA = range(-6, 17)  # on a sheet, where entries are read down a column
_LONGEST_WHOLE = 10**15
_TEN = fmpq(10)
_DIGITS_A_BIT = math.log10(2)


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
    return Number(_TEN ** (power - len(fraction)) * fmpz(whole + fraction), text)


def significant_figures(decimal: str) -> int:
    return len(decimal.rstrip("%").lower().partition("e")[0].replace(".", "").lstrip("0"))


def last_place(number: Number) -> fmpq:
    """The value of one unit in the last figure typed."""
    if number.decimal is None or number.value == 0:
        return fmpq(1)
    return _TEN ** (_expansion(number.value, 0)[1] + 1 - significant_figures(number.decimal))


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
    return int(whole + fraction) * _TEN ** (int(exponent or 0) - len(fraction))


def to_float(value: Real | float) -> float:
    """The nearest float, which is 0 or infinite out of range."""
    if isinstance(value, (arb, float)):
        return float(value)
    try:
        return float(value) if isinstance(value, int) else int(value.p) / int(value.q)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def _expansion(exact: fmpq, count: int) -> tuple[str, int, bool]:
    """Over `count` figures of a number that is not 0, the first one's power, and if that is all."""
    top, below = abs(int(exact.p)), int(exact.q)
    shift = count - math.floor((top.bit_length() - below.bit_length() - 1) * _DIGITS_A_BIT)
    scale = int(fmpz(10) ** abs(shift))
    whole, rest = divmod(top, below * scale) if shift < 0 else divmod(top * scale, below)
    digits = str(whole)
    return digits, len(digits) - 1 - shift, not rest


def _rounded(digits: str, exponent: int, figures: int) -> tuple[str, int]:
    if digits[figures] < "5":
        return digits[:figures], exponent
    raised = str(int(digits[:figures]) + 1)
    return raised[:figures], exponent + len(raised) - figures


def round_figures(value: Real | float, figures: int) -> fmpq:
    if not (exact := rational(value)):
        return exact
    digits, exponent = _rounded(*_expansion(exact, figures)[:2], figures)
    return int(_sign(exact) + digits) * _TEN ** (exponent + 1 - figures)


def _sign(exact: fmpq) -> str:
    return "-" if int(exact.p) < 0 else ""


def show_number(value: Real | float, figures: int = 3, plain: range = PLAIN) -> str:
    """The value to this many significant figures, in a form that reads back."""
    scale = 0
    if isinstance(value, (arb, float)):
        ball = value if isinstance(value, arb) else arb(value)
        if not ball.is_finite():
            return "inf" if value > 0 else "-inf" if value < 0 else "nan"
        if ball.contains(0):
            return "0"
        if ball is value and not 1e-300 < abs(float(ball)) < 1e300:
            # The exact middle of such a ball may have billions of digits.
            middle, _, power = ball.mid_rad_10exp(figures + 10)
            value, scale = fmpq(middle), int(power)
    if not (exact := rational(value)):
        return "0"
    digits, exponent, _ = _expansion(exact, figures)
    return _sign(exact) + _with_point(*_rounded(digits, exponent + scale, figures), plain)


def _with_point(digits: str, exponent: int, plain: range) -> str:
    if exponent not in plain and not 0 <= exponent < len(digits):
        return f"{digits[0]}.{digits[1:]}".rstrip(".") + f"e{exponent}"
    if exponent < 0:
        return "0." + "0" * (-exponent - 1) + digits
    return f"{digits[: exponent + 1]:0<{exponent + 1}}.{digits[exponent + 1 :]}".rstrip(".")


def show_decimal(value: int | fmpq, figures: int, plain: range = PLAIN) -> str | None:
    """The value in full, or None if it is no decimal of at most this many significant figures."""
    if not (exact := rational(value)):
        return "0"
    digits, exponent, is_all = _expansion(exact, figures)
    digits = digits.rstrip("0")
    fits = is_all and len(digits) <= figures
    return _sign(exact) + _with_point(digits, exponent, plain) if fits else None


def show_exact(value: Real | float, figures: int = 6) -> str:
    """The value itself if it is a short decimal, and otherwise rounded to `figures`."""
    if isinstance(value, arb) or (isinstance(value, float) and not math.isfinite(value)):
        return show_number(value, figures)
    exact = rational(value)
    if exact.q == 1 and abs(whole := int(exact.p)) < _LONGEST_WHOLE:
        return str(whole)
    return show_decimal(exact, max(figures, _SHORT_FIGURES)) or show_number(exact, figures)


def show_rounded(value: Real | float, figures: int, plain: range = PLAIN) -> str:
    """A finite value to at most this many significant figures: 0.25, not 0.250."""
    if not (exact := rational(value)):
        return "0"
    digits, exponent = _rounded(*_expansion(exact, figures)[:2], figures)
    return _sign(exact) + _with_point(digits.rstrip("0"), exponent, plain)


def show_to_place(value: float, place: int) -> str:
    """A multiple of 10^place, down to that place, so that an axis's ticks are written alike."""
    count = round(value / 10.0**place)
    plain = range(PLAIN_DATA.start, PLAIN.stop) if place >= PLAIN_DATA.start else range(0)
    return show_number(count * _TEN**place, len(str(abs(count))), plain)
