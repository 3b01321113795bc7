"""The ball back end with instruments: it counts work, and notes what is added to what."""

from collections.abc import Callable, Sequence
from types import MethodType

from flint import arb, ctx, fmpq

from grader.notation.budget import Budget
from grader.notation.edit import node_count
from grader.notation.evaluate import arithmetic
from grader.notation.evaluate.balls import Balls, combine, positions, terms
from grader.notation.evaluate.special import INCOMPLETE_FUNCTIONS, SPECIAL_FUNCTIONS
from grader.notation.evaluate.walk import Compiled, Scope
from grader.notation.figures import significant_figures
from grader.notation.problems import Failure, NoValueError
from grader.notation.tree import Number, Reduction
from grader.notation.values import Real

LEAST_FIGURES = 3  # of a decimal that may stand for a constant
# Work is counted, never timed, so that every machine gives the same verdict.
# A unit is about one operation at low precision.
MOST_WORK = 300_000
_MOST_WORK_AT_ONCE = 60_000
_FAR_TAIL = arb(8)  # standard deviations, past which a tail asks for no more precision
_LONGEST_FRACTION = 600  # bits, past which a ball is quicker


class OverworkedError(Exception):
    """The answer has used up its allowance of work."""


def _too_many_terms() -> NoValueError:
    return NoValueError("Its sums have too many terms.", Failure.TOO_LARGE)


def _rate(bits: int) -> float:
    return (bits / 400) ** 1.6 if bits > 400 else 1.0


class Meter(Balls):
    def __init__(self, allowance: float) -> None:
        self.budget = Budget(allowance, OverworkedError)
        self.spend = self.budget.spend
        self.rate = 1.0  # the cost of an operation at the precision in use
        self.extreme = False  # some value has left the range of floats
        self.has_decimals = False  # of enough figures to stand for constants
        self.literal_bits = 0  # of the longest number typed
        self.cost = 1.0  # of one evaluation, sums apart
        self._at_once = Budget(_MOST_WORK_AT_ONCE, _too_many_terms)
        self._sums: list[Sequence[Real]] = []
        self._body_sizes: dict[int, int] = {}

    def start(self, bits: int) -> list[Sequence[Real]]:
        """Begin an evaluation. The list gains each group of things that are, in effect, added."""
        self._sums = []
        self._at_once.spent = 0
        self.rate = _rate(bits)
        self.spend(self.cost * self.rate)
        return self._sums

    def operation(self, name: str) -> Callable[..., Real] | None:
        self.cost += 2
        watched = _WATCHED.get(name)
        return MethodType(watched, self) if watched else self.operations.get(name)

    def number(self, number: Number) -> Real:
        value = number.value
        bits = value.height_bits()
        if bits > self.literal_bits:
            self.literal_bits = bits
        if bits > 1000:
            self.cost += bits / 50
        if number.decimal and significant_figures(number.decimal) >= LEAST_FIGURES:
            self.has_decimals = True
        return int(value.p) if value.q == 1 else value

    def reduce(
        self,
        tree: Reduction,
        body: Compiled[Real],
        scope: Scope,
        vectors: Sequence[str],
        ends: list[Real],
    ) -> Real:
        over = positions(scope, vectors, ends)
        if id(tree) not in self._body_sizes:
            self._body_sizes[id(tree)] = 2 + node_count(tree.body)
        work = len(over) * self._body_sizes[id(tree)]
        self._at_once.spend(work)
        self.spend(work * self.rate)
        values = terms(body, scope, tree.index, over)
        if tree.function in ("sum", "mean"):
            self._sums.append(values)
        return combine(tree.function, values)

    def special(self, name: str, first: Real, *rest: Real) -> Real:
        """One of the `COSTLY` functions, charged for at the precision in use."""
        whole = type(first) is int and (not rest or type(rest[0]) is int)
        self.spend(4 if whole else 6 * _rate(ctx.prec) ** 2)
        with self.budget:  # An incomplete gamma or beta function counts its own steps.
            return arithmetic.OPERATIONS[name](first, *rest)

    def _add(self, *addends: Real) -> Real:
        self._sums.append(addends)
        return arithmetic.add(*addends) if len(addends) == 2 else arithmetic.total(addends)

    def _subtract(self, left: Real, right: Real) -> Real:
        self._sums.append((left, right))
        return arithmetic.subtract(left, right)

    def _exp(self, x: Real) -> Real:
        self._sums.append((1, x))
        return self._checked(arithmetic.exp(x))

    def _power(self, base: Real, exponent: Real) -> Real:
        if type(exponent) is not int:
            self._sums.append((1, exponent))
        elif exponent >= 0 and not isinstance(base, arb):
            bits = base.bit_length() if isinstance(base, int) else base.height_bits()
            if bits * exponent <= _LONGEST_FRACTION:
                exact: Real = base**exponent
                return exact
            base = arb(base) if type(base) is fmpq else base
        return self._checked(arithmetic.power(base, exponent))

    def _checked(self, value: Real) -> Real:
        if type(value) is arb:
            self.extreme |= not 1e-300 < abs(float(value)) < 1e300
        elif (bits := arithmetic.exact_bits(value)) > 1000:
            self.spend(bits / 200)
        return value


def _costly(name: str) -> Callable[..., Real]:
    def apply(meter: Meter, first: Real, *rest: Real) -> Real:
        value = meter.special(name, first, *rest)
        # Near 0 these are a constant plus a small term, and far out erf is 1 less one.
        meter._sums.append((1, first, *rest))
        if name in ("erf", "erfc"):
            meter._sums.append((1, abs(arb(first)).erfc()))
        elif name in ("Phi", "lnPhi"):
            meter._sums.append((1, abs(arb(first)).min(_FAR_TAIL).erfc()))
        elif name == "tanh":
            meter._sums.append((1, (-2 * abs(arb(first))).exp()))
        return meter._checked(value)

    return apply


COSTLY = ("factorial", "binomial", *SPECIAL_FUNCTIONS, *INCOMPLETE_FUNCTIONS)
_WATCHED: dict[str, Callable[..., Real]] = {
    "+": Meter._add,
    "-": Meter._subtract,
    "exp": Meter._exp,
    "^": Meter._power,
    **{name: _costly(name) for name in COSTLY},
}
