"""Diagnose a wrong formula, by comparing its numeric fingerprint with those of the slips."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import compress
from random import Random

import numpy as np
from numpy.typing import NDArray

from grader.errors import GraderError
from grader.exercise.compile.caching import CacheOwner, remembered
from grader.exercise.compile.symbols import with_definitions
from grader.exercise.data.formulas import SpecFormula, Values
from grader.exercise.diagnosis.base import Diagnosis, Slip
from grader.exercise.diagnosis.by_hand import from_earlier
from grader.exercise.diagnosis.comparing import Comparer, Fingerprint, hides_a_term, is_steady
from grader.exercise.diagnosis.floats import (
    FloatPoint,
    Floats,
    FloatTape,
    as_rows,
    crossings,
    floats,
)
from grader.exercise.diagnosis.formula_facts import FormulaFacts
from grader.exercise.diagnosis.rewritings import as_students_write, textbook_lines
from grader.exercise.diagnosis.rules import SlipContext, slips_of_whole
from grader.exercise.diagnosis.slips import LARGEST, context_for, slips_in
from grader.exercise.diagnosis.stages import StageSlips
from grader.exercise.parts.formula import CompiledFormula
from grader.exercise.prepared import Prepared
from grader.inference.symbolic.algebra import add, depends, terms
from grader.marking.equivalence.domain import Grain
from grader.marking.equivalence.meter import work_budget
from grader.notation.edit import free_names, node_count, nodes
from grader.notation.tree import Name, Node, Number

_SIZES = (0.4, 0.55, 0.7)  # where each point's vectors are among the small lengths
_ROWS = 4  # values of the parameters, for each set of data
_ATTEMPTS = 20

_BRACKET = 1 + np.array([-3e-6, -1e-6, 1e-6, 3e-6])
_SCAN = np.geomspace(1e-5, 1e5, 600)
# For the pieces of an answer that floats cannot evaluate. Past these it gets no diagnosis.
_FINGERPRINT_OPERATIONS, _ROOT_OPERATIONS = 20_000, 50_000


class FormulaDiagnoser(CacheOwner):
    """One part's slips, with their fingerprints. Each is made when it is first needed."""

    def __init__(self, compiled: CompiledFormula, prepared: Prepared) -> None:
        self.compiled, self.estimates, self._prepared = compiled, compiled.estimates, prepared
        question = compiled.question
        self.shape, self.kind = question.shape, question.kind
        self.key = self.kind.reference(question.reference)
        self.domain = self.kind.space(self.shape).domain
        model = self.estimates.exercise.model
        free = [s.name for s in self.shape.symbols if s.definition is None]
        self.unknowns = self.shape.wrt or tuple(x for x in free if model and x in model.names)
        ask = compiled.ask
        is_share = bool(ask and ask.bounds(self.estimates.model(ask.given)) == (0, 1))
        self.context = replace(
            context_for([self.key], ask, self.estimates), is_probability=is_share
        )
        self.stages = StageSlips.of(ask, self.estimates, self.context)
        self.is_root = bool(ask and ask.estimated)

    def diagnose(self, answer: Node, own: Values | None) -> Diagnosis | None:
        """`own` holds the student's data, if the answer may have them put in."""
        answer = self.kind.reference(answer)
        if node_count(answer) > LARGEST:
            return None
        if not free_names(answer) and not self.shape.up_to and not self.kind.has_unknown:
            # With so little to it, it would match many slips and be none of them.
            needs_symbols = free_names(self.key) - self.compiled.form.own_numbers
            message = "This is a plain number, and a formula in the symbols is asked for."
            return Diagnosis("symbol_missing", message) if needs_symbols else None
        if own is None or not self._has_own_numbers(answer, own):
            return self._in_symbols(answer)
        return self._diagnosed(answer, self._comparer(own))

    def _has_own_numbers(self, answer: Node, own: Values) -> bool:
        """With every symbol still there, a number that is no datum is part of the formula."""
        names = free_names(self.key) & self.compiled.form.own_numbers
        data = [own.get(name) for name in names]
        numbers = (node for node in nodes(answer) if isinstance(node, Number))
        return not names <= free_names(answer) or any(x.decimal or x.value in data for x in numbers)

    @remembered
    def _in_symbols(self, answer: Node) -> Diagnosis | None:
        return self._diagnosed(answer, self._general)

    def _diagnosed(self, answer: Node, comparer: Comparer) -> Diagnosis | None:
        with work_budget(_FINGERPRINT_OPERATIONS):
            mine = comparer.fingerprint(answer)
        if mine is None or comparer.matches(mine, comparer.table(self._key_tape))[0]:
            return None
        facts = FormulaFacts(answer, self.key, comparer, self.compiled)
        if found := facts.lacks_parameters():
            return found
        for slips, tape in self._tiers():
            if (fits := comparer.matches(mine, table := comparer.table(tape))).any():
                # What fits with no constant dropped is the likelier.
                exact = fits & np.isclose(table, mine.values, rtol=1e-6, atol=0).all(axis=(1, 2))
                slip = slips[int((exact if exact.any() else fits).argmax())]
                if comparer.is_blind_to(answer) and not comparer.is_blind_to(slip.tree):
                    return facts.proved()
                return Diagnosis(slip.id, slip.sentence() + facts.pointer(slip.piece))
            # A sign in the student's own form is plainer than a slip at an earlier stage.
            if (repair := facts.repair) and repair.id == "lost_sign":
                return repair
        return self._by_root(answer, mine, comparer) or facts.proved()

    @cached_property
    def _key_tape(self) -> FloatTape:
        return FloatTape([self.key], self.estimates)

    def _tiers(self) -> Iterator[tuple[list[Slip], FloatTape]]:
        yield self._likelier
        yield self._less_likely

    def _taped(self, slips: Sequence[Slip]) -> tuple[list[Slip], FloatTape]:
        ordered = sorted(slips, key=lambda slip: slip.rarity)
        return ordered, FloatTape([slip.tree for slip in ordered], self.estimates)

    @cached_property
    def _likelier(self) -> tuple[list[Slip], FloatTape]:
        key = self.key
        if self.shape.up_to == "constant":
            key = add(*(x for x in terms(key) if depends(x, self.unknowns)))
        slips = [*self.stages.of_method()] if self.stages and not self.is_root else []
        forms = as_students_write(key, self.shape.symbols, expand=True)
        forms += textbook_lines(ask.estimated, self.estimates) if (ask := self.compiled.ask) else []
        if right := self._general.fingerprint(key):
            for n in np.flatnonzero(self._general.matches(right, self._general.values(forms))):
                slips += slips_in(forms[n], self.context)
            routes = from_earlier(self.compiled.formula_routes, self._earlier)
            wholes = [key, *(route.whole for route in routes)]
            fits = self._general.matches(right, self._general.values(wholes))[1:]
            for route in compress(routes, fits):
                # What goes wrong in adding up earlier answers is the plainest account.
                position = 0 if len(terms(route.tree)) > 1 else len(slips)
                slips[position:position] = route.slips(SlipContext())
        return self._taped(slips)

    @cached_property
    def _less_likely(self) -> tuple[list[Slip], FloatTape]:
        slips = [*self._other_parts()]
        if self.stages and not self.is_root:
            slips += [*self.stages.other_stages(), *self.stages.of_algebra()]
        return self._taped([*slips, *slips_of_whole(self.key, self.context)])

    def usual(self) -> list[Slip]:
        return [slip for slip in self._likelier[0] if not slip.is_rare]

    def _other_parts(self) -> Iterator[Slip]:
        for name, tree in self._earlier.items():
            yield Slip("other_part", f"you answer '{name}', and not this part", tree)

    @cached_property
    def _earlier(self) -> dict[str, Node]:
        """The keys of the formulas before this one."""
        found = {}
        for name, other in self._prepared.parts.items():
            if other is self.compiled:
                break
            if isinstance(other, CompiledFormula) and not other.question.kind.by_entry:
                formula = other.question.kind.reference(other.question.reference)
                found[name] = with_definitions(formula, other.question.shape.symbols)
        return found

    @cached_property
    def _slopes(self) -> tuple[list[Slip], FloatTape]:
        assert self.stages is not None
        right = Slip("", "", self.stages.right)
        return self._taped([right, *self.stages.of_method(), *self.stages.of_algebra()])

    def _by_root(self, answer: Node, mine: Fingerprint, comparer: Comparer) -> Diagnosis | None:
        """The wrong slope that an estimator makes zero, or whose root an equation has."""
        ask, stages = self.compiled.ask, self.stages
        if self.kind.has_unknown and len(self.unknowns) == 1:
            (unknown,) = self.unknowns
            roots = [self._telling_roots(answer, point, unknown) for point in comparer.points]
            tiers = list(self._tiers())
        elif ask and stages and self.is_root and isinstance(of := ask.of[0], Name):
            if comparer.is_blind_to(answer):
                return None
            unknown, roots, tiers = of.name, [x[:1] for x in mine.values], [self._slopes]
        elif stages and stages.is_slope and not self.is_root and len(self.unknowns) == 1:
            return self._rescaled(answer, comparer)
        else:
            return None
        for slips, tape in tiers:
            fits = np.ones(len(slips), bool)
            for point, found in zip(comparer.points, roots, strict=True):
                fits &= self._vanish(tape, len(slips), point, unknown, found)
            if fits.any():
                slip = slips[int(fits.argmax())]
                return Diagnosis(slip.id, slip.sentence()) if slip.id else None
        return None

    def _telling_roots(self, equation: Node, point: FloatPoint, unknown: str) -> Floats:
        """Those at which every term counts, since another equation may share the others."""
        with work_budget(_ROOT_OPERATIONS):
            roots = _roots(FloatTape([equation], self.estimates), point, unknown)
        there = FloatPoint(point.values, {unknown: roots[:, None]})
        return roots[~hides_a_term(equation, there, self.estimates)] if len(roots) else roots

    def _rescaled(self, answer: Node, comparer: Comparer) -> Diagnosis | None:
        (unknown,) = self.unknowns
        ratio = comparer.values([answer])[0] / comparer.table(self._key_tape)[0]
        is_vector = any(point.varied[unknown].shape[1] > 1 for point in comparer.points)
        if is_vector or is_steady(ratio, axis=1):
            return None
        tape = FloatTape([answer], self.estimates)
        for point in comparer.points:
            if not self._vanish(tape, 1, point, unknown, _roots(self._key_tape, point, unknown))[0]:
                return None
        message = "This is zero where the derivative is, but it has been multiplied by something."
        return Diagnosis("rescaled", f"{message} Give the derivative itself.")

    def _vanish(
        self, tape: FloatTape, count: int, point: FloatPoint, unknown: str, roots: Floats
    ) -> NDArray[np.bool_]:
        found = np.zeros(count, bool)
        values = {**self._other_estimates(point.values), unknown: 0, **point.values}
        for root in roots[:3]:
            near = FloatPoint(values, {unknown: (root * _BRACKET)[:, None]})
            found |= crossings(as_rows(tape(near), len(_BRACKET)))[:, 0]
        return found

    def _other_estimates(self, values: Values) -> Values:
        ask, found = self.compiled.ask, {}
        if ask and self.is_root:
            for name, tree in self.estimates.derivation(ask.method, ask.given).estimators.items():
                if name not in values and Name(name) != ask.of[0]:
                    with suppress(GraderError):
                        found[name] = SpecFormula(tree, self.compiled.spec.place)(values)
        return found

    @cached_property
    def _general(self) -> Comparer:
        return self._comparer({})

    def _comparer(self, own: Values) -> Comparer:
        kept = {name: own[name] for name in self.compiled.form.own_numbers if name in own}
        # With all of the data put in, one point is like another.
        is_all = kept and free_names(self.key) <= {*kept, *self.unknowns}
        points = [self._point(size, kept) for size in (_SIZES[:1] if is_all else _SIZES)]
        up_to = "multiple" if self.kind.has_unknown else self.shape.up_to
        found = [point for point in points if point]
        return Comparer(found, self.unknowns, up_to, self.estimates, frozenset(kept))

    def _point(self, size: float, own: Values) -> FloatPoint | None:
        random = Random(f"diagnosis {size}")

        def drawn(kept: Values) -> Values | None:
            def choose(name: str, _: int) -> float:
                if name in self.domain.sizes:
                    return (size + 0.13 * sorted(self.domain.sizes).index(name)) % 0.9
                return random.uniform(0.36, 0.72)

            tries = (self.domain.point(choose, Grain.RELAXED, kept) for _ in range(_ATTEMPTS))
            return next((point.values for point in tries if point), None)

        if (first := drawn(own) or drawn({})) is None:
            return None
        varied = self.domain.defined_from(self.unknowns)
        data = {name: value for name, value in first.items() if name not in varied}
        rows = [first, *(drawn(data) or first for _ in range(_ROWS - 1) if varied)]
        columns = {name: np.array([floats(row[name]) for row in rows]) for name in varied}
        # A student's data may be outside the range for which the formula is promised.
        return FloatPoint({**first, **own}, columns)


def _roots(tape: FloatTape, point: FloatPoint, unknown: str) -> Floats:
    """Where an equation's two sides cross, in the parameter's range or out of it."""

    def at(grid: Floats) -> Floats:
        return as_rows(tape(FloatPoint(point.values, {unknown: grid[:, None]})), len(grid))

    grid, found = np.concatenate([-_SCAN[::-1], _SCAN]), []
    for gap in np.flatnonzero(crossings(at(grid))[0])[:3]:
        low, high = grid[gap + 1], grid[gap + 2]
        for _ in range(3):
            finer = np.linspace(low, high, 200)
            signs = np.sign(at(finer)[0])
            after = max(int((signs != signs[0]).argmax()), 1)
            low, high = finer[after - 1], finer[after]
        found.append(low)
    return np.array(found)
