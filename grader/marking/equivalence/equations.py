"""Decide whether an equation has the same solutions as the reference, on the domain."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain, islice
from math import inf
from typing import Any, NamedTuple

from flint import arb

from grader.errors import ExerciseError
from grader.marking.equivalence.comparison import Comparison, Witness
from grader.marking.equivalence.domain import Point, Unknown
from grader.marking.equivalence.expressions import ExpressionKey
from grader.marking.equivalence.formula import DOUBTFUL, MeteredFormula
from grader.marking.equivalence.meter import MOST_WORK, OverworkedError, work_budget
from grader.marking.equivalence.roots import Equation, vanishing_factors
from grader.marking.equivalence.sign_changes import critical_points
from grader.marking.equivalence.space import Space, scopes, with_our_index
from grader.notation.edit import call, difference, free_names, substitute
from grader.notation.evaluate.walk import Scope
from grader.notation.figures import rational
from grader.notation.precision import precision
from grader.notation.problems import Failure, NoValueError, Reason
from grader.notation.tree import Call, Node
from grader.notation.values import Real

_FEWEST_WITH_ROOTS = 6
_LONGEST_USED = 12
_PASSED_OVER = (Failure.DIVISION_BY_ZERO, *DOUBTFUL)
_SPARE_BITS = 50  # of an equation's precision, beyond those at which its smallest term shows
_COMPARING_BITS = 12_000


class _Setting(NamedTuple):
    """Values of the other symbols, and the reference's solutions there."""

    name: str
    others: Scope
    unknown: Unknown
    solutions: list[Real] | None
    bits: int = 0  # the precision of those


class EquationKey:
    def __init__(self, reference: Node, space: Space, wrt: tuple[str, ...]) -> None:
        if not wrt or not space.domain.symbols.keys() >= set(wrt):
            raise ExerciseError("An equation needs its unknown.", "Name a symbol under 'wrt'.")
        self.space = space
        self.wrt = wrt
        self.side = self._side(reference)
        self.indices = space.indices(self.side)
        self._equation = Equation(self.side, inf)
        self._unsolved = 0  # settings at which the reference has roots that cannot be found
        self._settings: dict[tuple[Point, tuple[str, ...]], list[_Setting]] = {}
        if not any(True for _ in self._all_settings(self.indices)):
            raise ExerciseError("The right equation has no real value on its symbols' domain.")

    def _side(self, tree: Node) -> Node:
        """The side that equals zero, with symbols that follow from the unknown written out."""
        if isinstance(tree, Call) and tree.function == "=":
            tree = difference(*tree.arguments)
        following = self.space.domain.defined_from(self.wrt).difference(self.wrt)
        for name, symbol in reversed(self.space.domain.symbols.items()):
            if name in following and symbol.definition:
                tree = substitute(tree, {name: symbol.definition})
        return tree

    def compare(self, answer: Node) -> Comparison:
        side = with_our_index(self._side(answer), self.indices)
        if side == self.side or self._is_rearranged(side):
            return Comparison(Reason.EQUAL)
        return self._compare(Equation(side, MOST_WORK), self.space.indices(self.side, side))

    def _is_rearranged(self, side: Node) -> bool:
        """Whether terms have only been moved or rewritten, which is quicker to see than roots."""
        prover = self.space.prover
        if prover.has_poles(side) or prover.critical_parts(side) or prover.has_poles(self.side):
            return False
        # A rounded constant moves the solutions, so it gets no allowance here.
        keys = [] if MeteredFormula(side).meter.has_decimals else self._signed_keys
        return any(key.compare(side).reason is Reason.EQUAL for key in keys)

    @cached_property
    def _signed_keys(self) -> list[ExpressionKey]:
        if self.space.prover.critical_parts(self.side):
            return []
        return [ExpressionKey(x, self.space, None) for x in (self.side, call("neg", self.side))]

    def _compare(self, equation: Equation, indices: dict[str, list[str]]) -> Comparison:
        shared_roots = 0
        balance = 0  # A setting is passed over only while that is the exception.
        for setting in chain(self._all_settings(indices), self._special(equation, indices)):
            try:
                witness = self._witness(setting, equation)
            except OverworkedError:
                # Roots that have to be searched for are dear, so fewer settings must do.
                enough = balance > 0 and shared_roots >= _FEWEST_WITH_ROOTS
                return Comparison(Reason.EQUAL if enough else Reason.UNCERTAIN)
            except NoValueError:
                balance -= 2
                continue
            if witness:
                return Comparison(Reason.DIFFERENT_SOLUTIONS, witness)
            balance += 1
            shared_roots += bool(setting.solutions)
        # The few settings that are easy, such as those where a side is 0, prove nothing alone.
        enough = balance > 0 and (shared_roots >= _FEWEST_WITH_ROOTS or not self._unsolved)
        return Comparison(Reason.EQUAL if enough else Reason.UNCERTAIN)

    def _witness(self, setting: _Setting, answer: Equation) -> Witness | None:
        """Where their solutions differ, if they do. Raises NoValueError if that cannot be told.

        A search can miss a root, so one that only one equation seems to have is put into the other.
        """
        name, unknown = setting.name, setting.unknown
        witness = partial(Witness, setting.others, (self.side, answer.formula.tree))
        missing = f"{name} = {{}} should solve your equation, but does not"
        extra = f"{name} = {{}} solves your equation, but should not"
        for root in setting.solutions or ():
            if answer.is_plainly_not_zero(unknown.scope(root)):  # which spares the search
                return witness(missing, (root,))
        bits = setting.bits
        try:
            bits = max(answer.needed_bits(unknown), bits)
            if bits > setting.bits + _SPARE_BITS and arb in map(type, setting.solutions or ()):
                setting = self._solved(setting, bits)
            roots = answer.solutions(unknown, bits, setting.solutions or ())
            found = self._in_domain(roots, setting)
        except NoValueError as error:
            if error.reason in _PASSED_OVER:
                raise
            found = []
        right = setting.solutions
        if found is None or right is None:
            whose = "the right" if right is None else "your"
            text = f"a whole range of {name} solves {whose} equation"
            return None if found is right else witness(text)
        for unmatched, other, text in (
            (_unmatched(found, right), self._equation, extra),
            (_unmatched(right, found), answer, missing),
        ):
            for root in unmatched:
                if not other.is_zero(unknown.scope(root), bits):
                    return witness(text, (root,))
        return None

    def _special(self, equation: Equation, indices: dict[str, list[str]]) -> Iterator[_Setting]:
        """Settings at which the answer bends, or a factor without the unknown is zero."""
        side = equation.formula.tree
        parts = [*self.space.prover.critical_parts(side), *vanishing_factors(side)]
        parts = [part for part in parts if free_names(part).isdisjoint(self.wrt)]
        with suppress(OverworkedError):
            for point in critical_points(parts, self.space, work_budget().spend):
                yield from self._solve_at(point, indices)

    def _solved(self, setting: _Setting, bits: int) -> _Setting:
        roots = self._equation.solutions(setting.unknown, bits)
        return setting._replace(solutions=self._in_domain(roots, setting), bits=bits)

    def _all_settings(self, indices: dict[str, list[str]]) -> Iterator[_Setting]:
        """Settings without solutions say little, so go on until enough have some."""
        with_roots = 0
        for point in self.space.sampler.thorough():
            for setting in self._settings_at(point, indices):
                with_roots += bool(setting.solutions)
                yield setting
        for point in self.space.sampler.spare if with_roots < _FEWEST_WITH_ROOTS else ():
            yield from (x for x in self._settings_at(point, indices) if x.solutions)

    def _settings_at(self, point: Point, indices: dict[str, list[str]]) -> list[_Setting]:
        key = point, tuple(indices)
        if key not in self._settings:
            self._settings[key] = list(self._solve_at(point, indices))
        return self._settings[key]

    def _solve_at(self, point: Point, indices: dict[str, list[str]]) -> Iterator[_Setting]:
        usual = self.space.sampler.first.values
        if any(
            point.values[name] > usual[name] + _LONGEST_USED for name in self.space.domain.sizes
        ):
            return
        for scope in islice(scopes(point, indices), 3):
            for name in self.wrt:
                entry = next((scope[i] - 1 for i in indices if name in indices[i]), 0)
                unknown = self._unknown(name, scope, entry)
                others = {key: value for key, value in scope.items() if key != name}
                setting = _Setting(
                    name, scope if name in self.space.vectors else others, unknown, []
                )
                if self._is_new(setting, indices):
                    try:
                        yield self._solved(setting, self._equation.needed_bits(unknown))
                    except NoValueError as error:
                        self._unsolved += error.reason in DOUBTFUL

    def _is_new(self, setting: _Setting, indices: dict[str, list[str]]) -> bool:
        """Points that differ only in the unknown give one setting."""
        seen = (
            x for key, found in self._settings.items() if key[1] == tuple(indices) for x in found
        )
        return not any(x.name == setting.name and x.others == setting.others for x in seen)

    def _unknown(self, name: str, scope: Scope, entry: int) -> Unknown:
        def with_value(value: Any) -> Scope:
            if isinstance(vector := scope[name], tuple):
                value = (*vector[:entry], value, *vector[entry + 1 :])
            return {**scope, name: value}

        low, high = self.space.domain.ranges(name, scope)[entry]
        if self.space.domain.symbols[name].integer:
            low, high = (None if low is None else low - 1), (None if high is None else high + 1)
        return Unknown(low, high, with_value)

    def _in_domain(self, roots: list[Real] | None, setting: _Setting) -> list[Real] | None:
        """Drop roots that are not whole when they must be, or that put others out of range."""
        domain = self.space.domain
        symbol = domain.symbols[setting.name]
        if roots and symbol.integer:
            roots = [root for root in roots if arb(root).contains_integer()]
        if roots and not symbol.total and symbol.name in domain.bounding:
            kept = (setting.unknown.scope(rational(root)) for root in roots)
            inside = [domain.point(lambda *_: 0.5, kept=values) for values in kept]
            roots = [root for root, point in zip(roots, inside, strict=True) if point]
        return roots


def _unmatched(roots: list[Real], others: list[Real]) -> list[Real]:
    with precision(_COMPARING_BITS):
        return [root for root in roots if all(root != other for other in others)]
