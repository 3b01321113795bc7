"""Numbers as a platform's answer box can take them: decimals, of limited size and precision."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal

from flint import arb, fmpq

from grader.marking.tolerance import Tolerance, is_whole
from grader.notation.figures import rational
from grader.notation.values import Real

# Platforms compare doubles, which hold this many figures with one to spare.
_FIGURES = Context(prec=14, Emin=MIN_EMIN, Emax=MAX_EMAX)


@dataclass(frozen=True, slots=True)
class BoxLimits:
    places: int  # decimal places that are compared reliably
    digits: int  # before the point


@dataclass(frozen=True, slots=True)
class Target:
    """The numbers within `margin` of `value` earn `credit`."""

    value: Decimal
    margin: Decimal
    credit: float = 1
    message: str = ""

    def scaled(self, power: int) -> "Target":
        value, margin = (_FIGURES.scaleb(number, power) for number in (self.value, self.margin))
        return replace(self, value=value, margin=margin)


def target_for(number: Real, tolerance: Tolerance) -> Target | None:
    """None if no decimal would be accepted: the number is infinite, or 1/3 with no tolerance."""
    if isinstance(number, arb) and not number.is_finite():
        return None
    exact = fmpq((rational(number) + fmpq(1, 2)).floor()) if is_whole(number) else rational(number)
    margin = tolerance.allowed(exact)
    value = _decimal(exact)
    if not margin and fmpq(*value.as_integer_ratio()) != exact:
        return None
    return Target(value, _decimal(rational(margin)))


def fitting_powers(variants: Sequence[Sequence[Target]], limits: BoxLimits) -> list[int] | None:
    """For each variant, the power of ten that brings its answers within a platform's limits.

    Variants share a power where they can, so that it is no hint at the size of the answer.
    """
    ranges = [_workable_powers(targets, limits) for targets in variants]
    if not all(ranges):
        return None
    needed = max(powers[0] for powers in ranges)
    common = needed if needed > 0 else min(0, *(powers[-1] for powers in ranges))
    return [min(max(common, powers[0]), powers[-1]) for powers in ranges]


def fits(target: Target, limits: BoxLimits) -> bool:
    return 0 in _workable_powers([target], limits)


def _workable_powers(targets: Sequence[Target], limits: BoxLimits) -> range:
    lowest, highest = -(10**9), 10**9
    for target in targets:
        if target.margin:
            lowest = max(lowest, -limits.places - target.margin.adjusted())
        elif target.value:
            lowest = max(lowest, -limits.places - int(target.value.as_tuple().exponent))
        if target.value:
            highest = min(highest, limits.digits - 1 - target.value.adjusted())
    return range(lowest, highest + 1)


def _decimal(number: fmpq) -> Decimal:
    return _FIGURES.divide(int(number.p), int(number.q)).normalize(_FIGURES)


def written(number: Decimal | float) -> str:
    """Without an exponent, which Canvas does not read."""
    return f"{_FIGURES.create_decimal(number).normalize(_FIGURES):f}"
