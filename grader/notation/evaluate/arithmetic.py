"""Real arithmetic that is exact while that is cheap, and otherwise in balls.

A ball always holds the true value. Where there is no value, or the balls are too wide to say
whether there is one, NoValueError tells which.
"""

import math
import operator
from collections.abc import Callable, Sequence
from functools import reduce

from flint import arb, fmpq, fmpz

from grader.notation.evaluate.special import (
    INCOMPLETE_FUNCTIONS,
    SPECIAL_FUNCTIONS,
    SpecialFunction,
)
from grader.notation.precision import precision as precision
from grader.notation.problems import Failure, NoValueError
from grader.notation.values import Real

# Exact values with more bits than this become balls, which bounds the cost of any operation.
EXACT_BITS = 8192
# Nothing past about e^1e60 is evaluated, since even its exponent would be costly.
_LARGEST_LOGARITHM = 1e60
_LARGEST_GAMMA = 1e19
_BOUNDED_ARGUMENT = frozenset({"sin", "cos", "tan", "sinh", "cosh"})
_EXACT_FACTORIAL = 900
_SHORT_PRODUCT = 20
_BATCH = 16
_NEAR_ONE = 1e-20
INFINITY = arb.pos_inf()


def constant(name: str) -> arb:
    return arb.pi() if name == "pi" else arb.const_e() if name == "e" else INFINITY


def is_infinite(x: Real) -> bool:
    return type(x) is arb and not x.is_finite() and (x > 0 or x < 0)


def exact_bits(x: Real) -> int:
    return x.height_bits() if isinstance(x, fmpq) else x.bit_length() if isinstance(x, int) else 0


def whole(x: Real) -> int | None:
    """The value as an int, if it is exactly one of moderate size."""
    if isinstance(x, int):
        return x
    if isinstance(x, fmpq):
        return int(x.p) if x.q == 1 else None
    return int(x.mid().fmpq().p) if x.is_integer() and abs(x) < 1e18 else None


def _uncertain() -> NoValueError:
    return NoValueError("The value is too uncertain to work out.", Failure.UNCERTAIN)


def _too_large() -> NoValueError:
    return NoValueError("A value is too large to work out.", Failure.TOO_LARGE)


def absolute(x: Real) -> Real:
    return x.__abs__()  # The built-in loses the type of a union.


def sign(x: Real) -> int:
    if x > 0:
        return 1
    if x < 0:
        return -1
    if x == 0:
        return 0
    raise _uncertain()


def _with_infinity(operation: Callable[[float, float], float], x: Real, y: Real) -> Real:
    """Balls lose an infinity's sign, so work with floats that stand for the operands."""
    left, right = (sign(z) * (math.inf if is_infinite(z) else 1.0) for z in (x, y))
    result = operation(left, right)
    if math.isnan(result):
        raise NoValueError("Infinities cancel here, which gives no value.")
    return arb(result) if result else 0


def add(x: Real, y: Real) -> Real:
    result = x + y
    if type(result) is arb and not result.is_finite():
        return _with_infinity(operator.add, _infinite_part(x), _infinite_part(y))
    return result


def _infinite_part(x: Real) -> Real:
    if is_infinite(x):
        return x
    if isinstance(x, arb) and not x.is_finite():
        raise _uncertain()
    return 0


def subtract(x: Real, y: Real) -> Real:
    result = x - y
    return add(x, -y) if type(result) is arb and not result.is_finite() else result


def multiply(x: Real, y: Real) -> Real:
    result = x * y
    if isinstance(result, arb):
        return result if result.is_finite() else _with_infinity(operator.mul, x, y)
    return result if exact_bits(result) <= EXACT_BITS else +arb(result)


def divide(x: Real, y: Real) -> Real:
    if y == 0:
        raise NoValueError("It divides by zero.", Failure.DIVISION_BY_ZERO)
    result = (fmpq(x) if isinstance(x, int) else x) / y
    if type(result) is arb and not result.is_finite():
        return _with_infinity(operator.truediv, x, y)
    return result


def total(values: Sequence[Real]) -> Real:
    if len(values) > _BATCH:
        # A few fractions cannot grow long, so only the totals of batches need checking.
        batches = [sum(values[k : k + _BATCH]) for k in range(0, len(values), _BATCH)]
        if all(x.is_finite() for x in batches if isinstance(x, arb)):
            values = batches
    result: Real = 0
    for value in values:
        before, result = result, result + value
        if isinstance(result, fmpq):
            result = result if result.height_bits() <= EXACT_BITS else +arb(result)
        elif isinstance(result, arb) and not result.is_finite():
            result = add(before, value)
    return result


def product(values: Sequence[Real]) -> Real:
    return reduce(multiply, values) if values else 1


def power(base: Real, exponent: Real) -> Real:
    count = whole(exponent)
    if count is not None and count.bit_length() < 64:
        return _whole_power(base, count)
    if base > 0:
        if isinstance(exponent, fmpq) and (root := _exact_root(base, exponent.q)) is not None:
            return power(root, fmpq(exponent.p))
        return 1 if base == 1 else exp(multiply(ln(base), exponent))
    if sign(base) == 0:
        return _whole_power(0, sign(exponent))
    if count is not None:
        return power(-base, exponent) * (-1 if count % 2 else 1)
    if isinstance(exponent, arb) and exponent.contains_integer():
        raise _uncertain()
    raise NoValueError("It takes a fractional power of a negative number.")


def _whole_power(base: Real, count: int) -> Real:
    if count < 0:
        return divide(1, _whole_power(base, -count))
    if not isinstance(base, arb):
        if exact_bits(base) * count <= EXACT_BITS:
            exact: Real = base**count
            return exact
        base = arb(base)
    if base != 0 or base.is_exact() or not count:
        return base**count
    reach = base.abs_upper() ** count
    return reach.union(-reach if count % 2 else arb(0))


def _exact_root(x: Real, degree: int | fmpz) -> fmpq | None:
    if isinstance(x, arb) or not 2 <= degree <= 64:
        return None
    exact, count = fmpq(x), int(degree)
    root = fmpq(exact.p.root(count), exact.q.root(count))
    return root if root**count == exact else None


def sqrt(x: Real) -> Real:
    if sign(x) < 0:
        raise NoValueError("It takes the square root of a negative number.")
    root = _exact_root(x, 2)
    return root if root is not None else x if is_infinite(x) else arb(x).sqrt()


def exp(x: Real) -> Real:
    ball = arb(x)
    if not abs(float(ball)) < _LARGEST_LOGARITHM:
        if is_infinite(ball):
            return INFINITY if ball > 0 else 0
        raise _too_large()
    result = ball.exp()
    if not result.is_finite():
        raise _uncertain()
    return 1 if ball.is_zero() else result


def ln(x: Real) -> Real:
    ball = arb(x)
    if ball > 0:
        if type(x) is fmpq and abs(ball - 1) < _NEAR_ONE:
            return arb(x - 1).log1p()
        return ball.log() if ball.is_finite() else INFINITY
    if sign(ball) == 0:
        raise NoValueError("It takes the logarithm of zero.", Failure.LOG_OF_ZERO)
    raise NoValueError("It takes the logarithm of a negative number.")


def logarithm(base: int, x: Real) -> Real:
    result = divide(ln(x), ln(base))
    count = arb(result).unique_fmpz()
    return int(count) if count is not None and power(base, int(count)) == x else result


def _within_domain(name: str, function: SpecialFunction, x: Real) -> Real:
    ball, (low, high) = arb(x), function.domain
    if ball < low or ball > high:
        raise NoValueError(f"'{name}' needs a value from {low:g} to {high:g}.")
    for end, value in zip(function.domain, function.ends, strict=True):
        if value is not None and ball == end:
            return arb(value) if math.isinf(value) else int(value)
    if not is_infinite(ball) and name in _BOUNDED_ARGUMENT and abs(ball) > _LARGEST_LOGARITHM:
        raise _too_large()
    result = function.on_ball(ball)
    if not result.is_finite():
        raise (
            NoValueError(f"'{name}' has no value at infinity.") if is_infinite(x) else _uncertain()
        )
    return 0 if result.is_zero() else result


def _special(name: str, function: SpecialFunction) -> Callable[[Real], Real]:
    def apply(x: Real) -> Real:
        if not function.has_poles:
            return _within_domain(name, function, x)
        ball, count = arb(x), whole(x)
        if count is not None and count <= 0:
            cause = "It takes the factorial of a negative whole number."
            raise NoValueError(cause, Failure.DIVISION_BY_ZERO)
        if not abs(float(ball)) < _LARGEST_GAMMA:
            raise _too_large()
        result = function.on_ball(ball)
        if not result.is_finite():
            raise _uncertain()
        return result

    return apply


_SPECIAL = {name: _special(name, function) for name, function in SPECIAL_FUNCTIONS.items()}


def probit(p: Real) -> Real:
    # A fraction near 1 keeps its distance from 1, which a ball would lose.
    return -_SPECIAL["probit"](1 - p) if 2 * p > 1 else _SPECIAL["probit"](p)


def compare(x: Real, y: Real) -> int:
    """The sign of x - y. Infinities of one sign are equal."""
    return 1 if x > y else -1 if x < y else 0 if x == y else sign(x - y)


def gamma(x: Real) -> Real:
    count = whole(x)
    if count is None or not 0 < count <= _EXACT_FACTORIAL:
        return _SPECIAL["gamma"](x)
    return math.factorial(count - 1)


def binomial(n: Real, k: Real) -> Real:
    top, chosen = whole(n), whole(k)
    if chosen is not None and (chosen < 0 or (top is not None and 0 <= top < chosen)):
        return 0
    if chosen is not None and top is not None:
        if top < 0:
            return binomial(chosen - top - 1, chosen) * (-1 if chosen % 2 else 1)
        if min(top, min(chosen, top - chosen) * top.bit_length()) <= EXACT_BITS:
            return int(fmpz.bin_uiui(top, chosen)) if top < 2**63 else math.comb(top, chosen)
    if chosen is not None and chosen <= _SHORT_PRODUCT:
        return divide(product([n - less for less in range(chosen)]), math.factorial(chosen))
    return multiply(gamma(n + 1), arb(k + 1).rgamma() * arb(n - k + 1).rgamma())


def floor(x: Real) -> Real:
    if not isinstance(x, arb):
        return x if isinstance(x, int) else int(x.floor())
    if not abs(x) < 1e300:
        raise _too_large()
    result = x.floor().unique_fmpz()
    if result is None:
        raise _uncertain()
    return int(result)


def maximum(*values: Real) -> Real:
    def larger(x: Real, y: Real) -> Real:
        return x if x >= y else y if y >= x else arb(x).max(arb(y))

    return reduce(larger, values)


def minimum(*values: Real) -> Real:
    return -maximum(*(-value for value in values))


def median(values: Sequence[Real]) -> Real:
    ordered = sorted(values)
    return divide(add(ordered[len(ordered) // 2], ordered[(len(ordered) - 1) // 2]), 2)


def rounded(x: Real, decimals: Real = 0) -> Real:
    """Half away from zero, as figures are shown."""
    scale = power(10, decimals)
    size = divide(floor(absolute(x) * scale + fmpq(1, 2)), scale)
    return -size if x < 0 else size


OPERATIONS: dict[str, Callable[..., Real]] = {
    **_SPECIAL,
    **INCOMPLETE_FUNCTIONS,
    "probit": probit,
    "+": lambda x, y, *rest: total((x, y, *rest)) if rest else add(x, y),
    "-": subtract,
    "*": lambda x, y, *rest: product((x, y, *rest)) if rest else multiply(x, y),
    "/": divide,
    "^": power,
    "neg": operator.neg,
    "ln": ln,
    "log2": lambda x: logarithm(2, x),
    "log10": lambda x: logarithm(10, x),
    "exp": exp,
    "sqrt": sqrt,
    "abs": abs,
    "binomial": binomial,
    "factorial": lambda x: gamma(x + 1),
    "gamma": gamma,
    "sign": sign,
    "floor": floor,
    "ceil": lambda x: -floor(-x),
    "round": rounded,
    "min": minimum,
    "max": maximum,
}
REDUCERS: dict[str, Callable[[Sequence[Real]], Real]] = {
    "sum": total,
    "prod": product,
    "mean": lambda values: divide(total(values), len(values)),
    "median": median,
    "min": lambda values: minimum(*values),
    "max": lambda values: maximum(*values),
}
