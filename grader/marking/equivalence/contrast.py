"""What stays of a formula when a constant, or a positive factor, is disregarded."""

from collections.abc import Collection

from flint import ctx

from grader.marking.equivalence.formula import FIRST_BITS, Estimate, Evaluated, Formula
from grader.marking.shape import primed
from grader.notation.evaluate.arithmetic import absolute, divide, subtract
from grader.notation.evaluate.walk import Scope


class Contrast(Evaluated):
    """A formula at a point, set against itself at the point's second values of what is varied."""

    def __init__(self, formula: Formula, up_to: str, varied: Collection[str]) -> None:
        self.formula = formula
        self.up_to = up_to
        self.varied = varied

    def at(self, scope: Scope, bits: int = FIRST_BITS) -> Estimate:
        here = self.formula.at(scope, bits)
        there = self.formula.at(second_values(scope, self.varied), bits)
        sums = here.sums + there.sums
        before, ctx.prec = ctx.prec, bits
        try:
            if self.up_to == "factor":
                # The absolute value keeps the sign, so that a negative factor shows.
                return Estimate(divide(here.value, absolute(there.value)), sums, here.literal_bits)
            sums.append((here.value, there.value))
            return Estimate(subtract(here.value, there.value), sums, here.literal_bits)
        finally:
            ctx.prec = before


def second_values(scope: Scope, varied: Collection[str]) -> Scope:
    values = dict(scope)
    for name in varied:
        values[name] = scope[primed(name)]
    return values
