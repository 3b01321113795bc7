"""Let a decimal of three or more figures stand for a constant that rounds to it.

Taking the decimal as a ball would pass `1.00*(k+1)/(n+1)` for `(k+1)/(n+2)` at large n. So one
constant is fitted for each decimal, and the caller then requires equality at other points.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from flint import arb, arb_mat, fmpq

from grader.marking.equivalence.formula import MOST_BITS, Evaluable, Evaluation, MeteredFormula
from grader.marking.equivalence.meter import LEAST_FIGURES
from grader.notation.edit import replace_nodes
from grader.notation.evaluate.walk import Scope
from grader.notation.figures import last_place, significant_figures
from grader.notation.precision import precision
from grader.notation.problems import NoValueError
from grader.notation.tree import Name, Node, Number

_MOST_CONSTANTS = 8
_MOST_STEPS = 25
_SPARE_SAMPLES = 2
_ANY_SHIFT = arb(0, 1)


class _Decimal(NamedTuple):
    name: str
    value: fmpq
    reach: fmpq  # how far from it a constant may be


def fit_constants(
    answer: MeteredFormula,
    compared: Callable[[MeteredFormula], Evaluable],
    reference: Evaluable,
    samples: Iterable[tuple[Scope, Evaluation]],
) -> tuple[Evaluable, Scope] | None:
    """The answer with a name for each decimal, and the narrow ball that fits each name.

    The answer as typed differs at the first sample, so that one pins down a lone constant.
    """
    decimals: list[_Decimal] = []
    named = MeteredFormula(_with_names(answer.tree, decimals))
    if len(decimals) > _MOST_CONSTANTS:
        return None
    named.meter.literal_bits = answer.meter.literal_bits
    formula = compared(named)
    fit = _RoundingFit(formula, decimals)
    used, needed = [], 0.0
    wanted = 1 if len(decimals) == 1 else len(decimals) + _SPARE_SAMPLES
    for scope, right in samples:
        if not fit.may_match(scope, right):
            return None
        if typed := fit.as_typed(scope):
            used.append(scope)
            needed = max(needed, typed.needed_bits, right.needed_bits)
        if len(used) == wanted:
            break
    if not used or needed > MOST_BITS / 8:
        return None
    try:
        constants = fit.solve(used, reference, int(needed) + 160)
    except (NoValueError, ZeroDivisionError):
        return None
    return (formula, constants) if constants else None


def _with_names(tree: Node, decimals: list[_Decimal]) -> Node:
    """Equal decimals get one name, or `(1.00 - 1.00)*1e9` could stand for anything."""

    def rename(node: Node) -> Node | None:
        if not isinstance(node, Number) or significant_figures(node.decimal or "") < LEAST_FIGURES:
            return None
        reach = last_place(node) / 2
        for n, decimal in enumerate(decimals[: _MOST_CONSTANTS + 1]):
            if decimal.value == node.value:
                decimals[n] = decimal._replace(reach=min(reach, decimal.reach))
                return Name(decimal.name)
        decimals.append(_Decimal(f"#{len(decimals)}", node.value, reach))
        return Name(decimals[-1].name)

    return replace_nodes(tree, rename)


class _RoundingFit:
    """Gauss-Newton, on each constant's shift from its decimal in half units of the last place."""

    def __init__(self, formula: Evaluable, decimals: list[_Decimal]) -> None:
        self.formula = formula
        self.decimals = decimals

    def _with_constants(self, scope: Scope, shifts: Sequence[arb]) -> Scope:
        values = dict(scope)
        for (name, value, reach), shift in zip(self.decimals, shifts, strict=True):
            values[name] = value + shift * reach
        return values

    def _value(self, scope: Scope, shifts: Sequence[arb], bits: int) -> arb:
        return arb(self.formula.at(self._with_constants(scope, shifts), bits).value)

    def as_typed(self, scope: Scope) -> Evaluation | None:
        try:
            return self.formula.at({**scope, **{x.name: x.value for x in self.decimals}})
        except NoValueError:
            return None

    def may_match(self, scope: Scope, right: Evaluation) -> bool:
        """False if no constants that round to the decimals could give the right value."""
        try:
            return self._value(scope, [_ANY_SHIFT] * len(self.decimals), 128).overlaps(
                arb(right.value)
            )
        except NoValueError:
            return True

    def solve(self, scopes: Sequence[Scope], reference: Evaluable, accuracy: int) -> Scope | None:
        bits = 2 * accuracy
        with precision(bits):
            targets = [arb(reference.at(scope, bits).value) for scope in scopes]
            shifts = [arb(0)] * len(self.decimals)
            tiny = arb(2) ** -accuracy
            for _ in range(_MOST_STEPS):
                steps = self._steps(scopes, targets, shifts, tiny, bits)
                shifts = [_clamped(x + step) for x, step in zip(shifts, steps, strict=True)]
                if all(abs(step) < tiny for step in steps):
                    # One tie cannot be rounded both up and down, as `0.333 - 0.334` would need.
                    if any(x > 1 - tiny for x in shifts) and any(x < tiny - 1 for x in shifts):
                        return None
                    return self._with_constants({}, [x + tiny * _ANY_SHIFT for x in shifts])
        return None

    def _steps(
        self, scopes: Sequence[Scope], targets: list[arb], shifts: list[arb], tiny: arb, bits: int
    ) -> list[arb]:
        count = len(shifts)
        slopes, misses = [], []
        for scope, target in zip(scopes, targets, strict=True):
            here = self._value(scope, shifts, bits)
            moved = ([x + tiny * (k == n) for k, x in enumerate(shifts)] for n in range(count))
            row = [(self._value(scope, other, bits) - here) / tiny for other in moved]
            weight = sum(abs(slope) for slope in row)
            if weight > 0:
                slopes.append([(slope / weight).mid() for slope in row])
                misses.append([((target - here) / weight).mid()])
        if not slopes:
            raise ZeroDivisionError
        steps = _least_squares(slopes, misses, tiny)
        # A constant held at the end of its range leaves the rest to make up the difference.
        held = [abs(x) >= 1 and x * step > 0 for x, step in zip(shifts, steps, strict=True)]
        if any(held):
            free = [[x * (not stop) for x, stop in zip(row, held, strict=True)] for row in slopes]
            return _least_squares(free, misses, tiny)
        return steps


def _least_squares(slopes: list[list[arb]], misses: list[list[arb]], tiny: arb) -> list[arb]:
    """The shortest best step, since `0.399*1.00` does not pin down each constant."""
    matrix = arb_mat(slopes)
    normal = matrix.transpose() * matrix
    for n in range(normal.nrows()):
        normal[n, n] += tiny.sqrt()
    solution = normal.solve(matrix.transpose() * arb_mat(misses), algorithm="approx")
    return [step.mid() for step in solution.entries()]


def _clamped(shift: arb) -> arb:
    return arb(1) if shift > 1 else arb(-1) if shift < -1 else shift.mid()
