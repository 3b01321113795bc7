"""The ball back end with instruments: it counts work, and notes what is added to what."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from operator import is_
from types import MethodType
from typing import NamedTuple

from flint import arb, ctx, fmpq

from grader.notation.budget import Budget
from grader.notation.edit import free_indices, free_names, node_count
from grader.notation.evaluate import arithmetic
from grader.notation.evaluate.balls import Balls, combine, positions, terms
from grader.notation.evaluate.special import INCOMPLETE_FUNCTIONS, SPECIAL_FUNCTIONS
from grader.notation.evaluate.walk import Compiled, Scope
from grader.notation.figures import significant_figures
from grader.notation.problems import Failure, NoValueError
from grader.notation.tree import Number, Reduction
from grader.notation.values import Real, simplest

LEAST_FIGURES = 3  # of a decimal that may stand for a constant
# Work is counted, never timed, so that every machine gives the same verdict.
# A unit is about one operation at low precision.
MOST_WORK = 300_000
CHEAP_BITS = 400  # up to which an operation costs no more than at low precision
_MOST_WORK_AT_ONCE = 60_000
_RATION = 1 / 50
_DEAR = {"digamma": 12, "trigamma": 40}  # the cost of a call, where it is over the usual 6
_FAR_TAIL = arb(8)  # standard deviations, past which a tail asks for no more precision
_LONGEST_FRACTION = 600  # bits, past which a ball is quicker


class OverworkedError(Exception):
    """The answer has used up its allowance of work."""


def work_budget(limit: float = MOST_WORK) -> Budget:
    return Budget(limit, OverworkedError)


def _too_many_terms() -> NoValueError:
    return NoValueError("Its sums have too many terms.", Failure.TOO_LARGE)


def _rate(bits: int) -> float:
    return (bits / CHEAP_BITS) ** 1.6 if bits > CHEAP_BITS else 1.0


class _Reduced(NamedTuple):
    setting: tuple[int, range]  # the precision, and what the index ran through
    inputs: list[object]
    value: Real
    sums: list[Sequence[Real]]


class Meter(Balls):
    def __init__(self, allowance: float) -> None:
        self.budget = work_budget(allowance)
        self.spend = self.budget.spend
        self.rate = 1.0  # the cost of an operation at the precision in use
        self.extreme = False  # some value has left the range of floats
        self.has_decimals = False  # of enough figures to stand for constants
        self.literal_bits = 0  # of the longest number typed
        self.cost = 1.0  # of one evaluation, sums apart
        self._at_once = Budget(_MOST_WORK_AT_ONCE, _too_many_terms)
        self._sums: list[Sequence[Real]] = []
        self._body_sizes: dict[int, int] = {}
        self._last: dict[int, _Reduced] = {}

    def start(self, bits: int) -> list[Sequence[Real]]:
        """Begin an evaluation. The list gains each group of things that are, in effect, added."""
        self._sums = []
        self._at_once.spent = 0
        self.rate = _rate(bits)
        self.spend(self.cost * self.rate)
        return self._sums

    @contextmanager
    def rationed(self) -> Iterator[None]:
        """Within this, a value whose sums would take much of the work that is left is too large."""
        left = self.budget.limit - self.budget.spent
        self._at_once.limit = min(_MOST_WORK_AT_ONCE, left * _RATION)
        try:
            yield
        finally:
            self._at_once.limit = _MOST_WORK_AT_ONCE

    @property
    def is_rationed(self) -> bool:
        return self._at_once.limit < _MOST_WORK_AT_ONCE

    @property
    def had_too_many_terms(self) -> bool:
        """Whether the last evaluation was given up for the length of its sums."""
        return self._at_once.spent > self._at_once.limit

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
        return simplest(value)

    def reduce(
        self,
        tree: Reduction,
        body: Compiled[Real],
        scope: Scope,
        vectors: Sequence[str],
        ends: list[Real],
    ) -> Real:
        """A sum whose symbols have not moved, as Σ ln x in a search for a root, is not redone."""
        inputs = [scope.get(name) for name in (*free_names(tree), *free_indices(tree))]
        over = positions(scope, vectors, ends)
        last = self._last.get(id(tree))
        if last and last.setting == (ctx.prec, over) and all(map(is_, inputs, last.inputs)):
            self._sums += last.sums
            return last.value
        earlier = len(self._sums)
        if id(tree) not in self._body_sizes:
            self._body_sizes[id(tree)] = 2 + node_count(tree.body)
        work = len(over) * self._body_sizes[id(tree)]
        self._at_once.spend(work)
        self.spend(work * self.rate)
        values = terms(body, scope, tree.index, over)
        if tree.function in ("sum", "mean"):
            self._sums.append(values)
        value = combine(tree.function, values)
        self._last[id(tree)] = _Reduced((ctx.prec, over), inputs, value, self._sums[earlier:])
        return value

    def special(self, name: str, first: Real, *rest: Real) -> Real:
        """One of the `COSTLY` functions, charged for at the precision in use."""
        whole = type(first) is int and (not rest or type(rest[0]) is int)
        rate = _rate(ctx.prec)
        self.spend(4 if whole and name not in _DEAR else rate * max(6 * rate, _DEAR.get(name, 0)))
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
