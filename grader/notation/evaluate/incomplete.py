"""The regularised incomplete gamma and beta functions and their inverses, on balls.

Arb's own are used for small shapes. For large ones it falls back on quadrature, which may take
seconds, so a series or a continued fraction is used instead, and each term is counted.
"""

from collections.abc import Callable

from flint import arb, ctx

from grader.notation.budget import spend_operations
from grader.notation.precision import precision
from grader.notation.problems import Failure, NoValueError
from grader.notation.values import Real

LARGEST_SHAPE = 10**7
_SMALL_SHAPE = 100
_MOST_TERMS = 200_000
_MOST_STEPS = 100
_MOST_CANCELLED = 12  # in natural logarithms
_SPARE_BITS = 48
_OPERATIONS_A_CALL, _OPERATIONS_A_TERM = 30, 3
_OPERATIONS_IN_ARB = 50  # for its incomplete beta function


def _spend(operations: int) -> None:
    spend_operations(int(operations * max(1, ctx.prec / 400) ** 2))


def _uncertain() -> NoValueError:
    return NoValueError("The value is too uncertain to work out.", Failure.UNCERTAIN)


def _too_slow() -> NoValueError:
    return NoValueError("A tail probability takes too many steps to work out.", Failure.TOO_LARGE)


def _shape(value: Real) -> arb:
    shape = arb(value)
    if shape <= 0:
        raise NoValueError("A distribution's shape must be positive.")
    if shape > LARGEST_SHAPE:
        cause = f"A distribution's shape, size or count may be at most {LARGEST_SHAPE:,}."
        raise NoValueError(cause, Failure.TOO_LARGE)
    if not shape > 0:
        raise _uncertain()
    return shape


def _series(top: arb, growth: arb, bottom: arb) -> arb:
    """1 + r₀ + r₀r₁ + …, for rₖ = (top + k·growth)/(bottom + k), which tend to `growth`."""
    term = total = arb(1)
    small = arb(2) ** -ctx.prec
    for _ in range(_MOST_TERMS // 16):
        _spend(16 * _OPERATIONS_A_TERM)
        for _ in range(16):
            term = term * top / bottom
            total, top, bottom = total + term, top + growth, bottom + 1
        ratio = (top / bottom).max(growth)
        if ratio < 1 and (rest := term / (1 - ratio)) < small * total:
            return total + arb(0, rest.abs_upper())
    raise _too_slow()


def _over_fraction(front: arb, first: arb, parts: Callable[[int], tuple[arb, arb]]) -> arb:
    """front/(first + p₁/(q₁ + p₂/(q₂ + …))), by Lentz's method, with an estimate of its error.

    Balls would widen at each step, so only their middles are carried.
    """
    value = above = first.mid()
    below, small = arb(0), arb(2) ** (8 - ctx.prec)
    settled = False
    for k in range(1, _MOST_TERMS):
        if k % 8 == 0:
            _spend(32 * _OPERATIONS_A_TERM)
        p, q = parts(k)
        above, below = (q + p / above).mid(), (1 / (q + p * below)).mid()
        change = above * below
        value = (value * change).mid()
        if settled and abs(change - 1) < small:
            error = small * k * k + 4 * front.rad() / front.mid()
            return front / value * arb(1, error.abs_upper())
        settled = abs(change - 1) < small
        if not value.is_finite():
            raise _uncertain()
    raise _too_slow()


def _gamma_front(a: arb, x: arb) -> arb:
    """x times the density."""
    return (a * x.log() - x - a.lgamma()).exp()


def _gamma_tail(a: arb, x: arb, upper: bool) -> arb:
    _spend(_OPERATIONS_A_CALL)
    is_above = x > a + 1
    if a < _SMALL_SHAPE and (upper or is_above):
        tail, is_above = x.gamma_upper(a, regularized=1), True
    elif a < _SMALL_SHAPE:
        tail = x.gamma_lower(a, regularized=1)
    elif is_above and (x - a) ** 2 > _MOST_CANCELLED * a:
        first = x + 1 - a
        tail = _over_fraction(_gamma_front(a, x), first, lambda k: (k * (a - k), first + 2 * k))
    else:
        tail, is_above = _gamma_front(a, x) / a * _series(x, arb(0), a + 1), False
    return tail if upper == is_above else 1 - tail


def _beta_front(a: arb, b: arb, x: arb, y: arb) -> arb:
    """x(1 - x) times the density."""
    return (a * x.log() + b * y.log() + (a + b).lgamma() - a.lgamma() - b.lgamma()).exp()


def _beta_below(a: arb, b: arb, x: arb, y: arb) -> arb:
    """`y` is 1 - x, given apart so that neither loses figures."""
    _spend(_OPERATIONS_A_CALL)
    if x > (a + 1) / (a + b + 2):
        return 1 - _beta_below(b, a, y, x)
    if a + b < _SMALL_SHAPE:
        _spend(_OPERATIONS_IN_ARB)
        return x.beta_lower(a, b, regularized=1)
    front = _beta_front(a, b, x, y)
    # Near the middle the fraction is slow, and the series of the nearer end is quick.
    if front > arb(-_MOST_CANCELLED).exp():
        if x > y:
            return 1 - front / b * _series((a + b) * y, y, b + 1)
        return front / a * _series((a + b) * x, x, a + 1)

    def parts(k: int) -> tuple[arb, arb]:
        m = k // 2
        top = -(a + m) * (a + b + m) if k % 2 else m * (b - m)
        return top * x / ((a + k - 1) * (a + k)), arb(1)

    return _over_fraction(front / a, arb(1), parts)


def _accurate(compute: Callable[[], arb]) -> arb:
    """The value at the first of a few higher precisions that is enough, or at the last."""
    wanted = ctx.prec
    for bits in (wanted + _SPARE_BITS, 2 * wanted + 256, 4 * wanted + 2048):
        with precision(bits):
            value = compute()
        if value.is_finite() and value.rel_accuracy_bits() >= wanted // 2:
            break
    if not value.is_finite():
        raise _uncertain()
    return +value


def _inside(x: Real, high: float, what: str) -> bool:
    """Whether the value is strictly between 0 and `high`, and not at either."""
    if x < 0 or x > arb(high):
        raise NoValueError(f"{what} must be from 0 to {high:g}.")
    if x == 0 or x == arb(high):
        return False
    if x > 0 and (x < 1 if high == 1 else arb(x).is_finite()):
        return True
    raise _uncertain()


def incomplete_gamma(a: Real, x: Real, upper: bool) -> Real:
    _shape(a)
    if not _inside(x, float("inf"), "The limit of an incomplete gamma function"):
        return int((x == 0) == upper)
    if not x < 10**60:
        raise NoValueError("A value is too large to work out.", Failure.TOO_LARGE)
    return _accurate(lambda: _gamma_tail(arb(a), arb(x), upper))


def incomplete_beta(a: Real, b: Real, x: Real) -> Real:
    _shape(a), _shape(b)
    if not _inside(x, 1, "The limit of an incomplete beta function"):
        return int(x == 1)
    return _accurate(lambda: _beta_below(arb(a), arb(b), arb(x), arb(1 - x)))


def _solved(tail: Callable[[arb], tuple[arb, arb]], p: arb, start: arb) -> arb:
    """Where a tail is `p`. `tail` gives its value and slope.

    Its logarithm is concave, so Newton's method on that converges from anywhere.
    """
    u, target = start.mid(), p.log()
    small = arb(2) ** (_SPARE_BITS // 2 - ctx.prec)
    for stride in range(_MOST_STEPS):
        value, slope = tail(u)
        step = (target - value.log()) * value / slope
        if not step.is_finite():
            break
        if step.contains(0) or abs(step) < small:
            reach = 4 * step.abs_upper() + small * (1 + u.abs_upper())
            ends = tail(u - reach)[0], tail(u + reach)[0]
            if ends[0] < p < ends[1] or ends[1] < p < ends[0]:
                return u + arb(0, reach.abs_upper())
            break
        # A tail may fall as fast as exp(-exp(u)), and then a full step would go far past.
        u = (u + step.max(arb(-(2**stride))).min(arb(2**stride))).mid()
    raise _uncertain()


def inverse_gamma(a: Real, p: Real, upper: bool) -> Real:
    _shape(a)
    if not _inside(p, 1, "A probability"):
        return 0 if (p == 0) != upper else arb.pos_inf()
    if 2 * p > 1:
        p, upper = 1 - p, not upper

    def tail(u: arb) -> tuple[arb, arb]:
        shape, x = arb(a), u.exp()
        return _gamma_tail(shape, x, upper), _gamma_front(shape, x) * (-1 if upper else 1)

    return _accurate(lambda: _solved(tail, arb(p), arb(a).log()).exp())


def inverse_beta(a: Real, b: Real, p: Real) -> Real:
    _shape(a), _shape(b)
    if not _inside(p, 1, "A probability"):
        return int(p == 1)
    sign = 1
    if 2 * p > 1:
        a, b, p, sign = b, a, 1 - p, -1

    def tail(u: arb) -> tuple[arb, arb]:
        point = arb(a), arb(b), 1 / (1 + (-u).exp()), 1 / (1 + u.exp())
        return _beta_below(*point), _beta_front(*point)

    return _accurate(lambda: 1 / (1 + (-sign * _solved(tail, arb(p), (arb(a) / b).log())).exp()))
