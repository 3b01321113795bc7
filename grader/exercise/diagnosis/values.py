"""Diagnose a wrong number, or several, by what each slip comes to on the student's data."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from grader.exercise.asks.base import points
from grader.exercise.compile.symbols import inlined
from grader.exercise.data.formulas import Values
from grader.exercise.diagnosis.base import RARE, Diagnosis, Slip
from grader.exercise.diagnosis.by_hand import HandFormula, by_hand, from_earlier
from grader.exercise.diagnosis.floats import (
    TO_FIGURES,
    TO_PLACES,
    FloatPoint,
    Floats,
    FloatTape,
    as_rows,
    crossings,
    is_open,
    with_densities,
)
from grader.exercise.diagnosis.numerals import Numerals
from grader.exercise.diagnosis.pieces import called, everywhere, open_nodes
from grader.exercise.diagnosis.rewritings import as_students_write, textbook_lines
from grader.exercise.diagnosis.rules import slips_of_whole
from grader.exercise.diagnosis.slips import LARGEST, context_for, slips_in
from grader.exercise.diagnosis.stages import StageSlips
from grader.exercise.parts.base import CompiledPart, PartKey
from grader.exercise.prepared import Prepared
from grader.exercise.spec.model_calls import (
    is_estimate,
    is_model_call,
    method_of,
    model_call,
    replace_model_calls,
    setting,
)
from grader.inference.estimation.solution import substituted
from grader.inference.symbolic.algebra import ONE, TWO
from grader.marking.shape import Symbol
from grader.marking.values import is_real
from grader.notation.edit import (
    call,
    free_indices,
    free_names,
    node_count,
    substitute,
)
from grader.notation.figures import show_exact
from grader.notation.tree import Call, Items, Name, Node, Reduction

_KEY = "value of the key"  # a name that no symbol can have
_MOST_OTHERS = 6
_MOST_ENTRIES = 5000  # in the data: with more, nobody works by hand, and each slip costs too much
_AROUND = np.geomspace(0.45, 2.2, 18)


class ValueDiagnoser:
    """One part's slips, made when they are first needed."""

    def __init__(self, compiled: CompiledPart, tree: Node, prepared: Prepared) -> None:
        self.compiled, self.estimates, self.shown = compiled, compiled.estimates, prepared.shown
        exercise = self.estimates.exercise
        self.model = exercise.model
        lengths = self.model.lengths if self.model else {}
        self._symbols = [Symbol(name, length=size) for name, size in lengths.items()]
        # Each of these shows more of the working than the one before.
        forms = [inlined(tree, exercise, self.shown)]
        for _ in range(3):
            forms.append(inlined(self._written_out(forms[-1]), exercise, self.shown))
        forms = [x for x in dict.fromkeys(map(with_densities, forms)) if node_count(x) <= LARGEST]
        forms = [form for form in forms if not is_model_call(form)]
        books = textbook_lines(compiled.ask.estimated, self.estimates) if compiled.ask else []
        self.forms = [*((0, form) for form in books), *enumerate(forms, len(books))]
        context = context_for([*books, *forms], compiled.ask, self.estimates)
        sample = exercise.samples[0]
        numbers = [Name(x) for x in sorted(self.shown) if x in sample and is_real(sample[x])]
        vectors = {x for x, value in sample.items() if isinstance(value, tuple | dict)}
        scalars = [x for x in context.scalars if not (isinstance(x, Name) and x.name in vectors)]
        others = [x for x in numbers if x not in scalars][:_MOST_OTHERS]
        lists = [x for x in sorted(self.shown & vectors) if _is_like(sample, x, context.vectors)]
        self.context = replace(
            context,
            scalars=scalars,
            vectors=list(dict.fromkeys([*context.vectors, *lists]))[:_MOST_OTHERS],
            others=others,
            is_probability=compiled.bounds == (0, 1),
        )
        keys = {name: part.quantity.tree for name, part in prepared.parts.items() if part.quantity}
        counted = inlined(tree, exercise, self.shown, counting=True)
        self._by_hand = by_hand(tree, self.estimates) or by_hand(counted, self.estimates)
        self._by_hand += from_earlier((way.route for way in compiled.value_routes), keys)
        self.stages = StageSlips.of(compiled.ask, self.estimates, self.context)

    def _written_out(self, tree: Node) -> Node:
        """With a formula for each call on the model, in which other estimates stay calls."""

        def one_level(estimate: Call) -> Node:
            if not is_estimate(estimate):
                return self.estimates.at_point(estimate)
            method, given = method_of(estimate), setting(estimate, "given")
            derivation = self.estimates.derivation(method, given)
            closed = self.estimates.closed(estimate)
            if is_model_call(closed) or free_indices(closed) or not derivation.sequential:
                return closed
            short = substituted(estimate.arguments[0], derivation.sequential)
            names = free_names(short) & set(self.estimates.model(given).names)
            if not names or not names.isdisjoint(free_names(estimate.arguments[0])):
                return closed
            return substitute(short, {x: model_call(method, Name(x), given=given) for x in names})

        return replace_model_calls(tree, one_level)

    @cached_property
    def _slips(self) -> tuple[list[Slip], list[int], FloatTape]:
        """The slips, and for each the place on the tape of the right formula that it is made in."""
        key: Node = Name(_KEY)
        groups = [(key, list(self._carried()))]
        for depth, tree in self.forms:
            for form in as_students_write(tree, self._symbols, expand=False):
                # In a prediction, a slip inside the estimate is less likely than one outside it.
                found = (x for x in slips_in(form, self.context) if not (depth and x.is_rare))
                slips = [replace(x, rarity=2 * x.rarity + (depth > 0)) for x in found]
                groups.append((form, [*slips, *_rounded_early(form)]))
        groups.append((key, [*slips_of_whole(key, self.context), *self._given_back()]))
        is_second_way = any(is_open(form) for _, form in self.forms)
        for formula in (x for x in self._by_hand if node_count(x.tree) <= LARGEST // 2):
            own = context_for([formula.tree], self.compiled.ask, self.estimates)
            own = replace(own, scalars=[x for x in own.scalars if not self._is_list(x, formula)])
            found = (x for x in formula.slips(own) if not (is_second_way and x.is_rare))
            slips = [replace(x, rarity=2 * x.rarity + is_second_way) for x in found]
            groups.append((formula.whole, [*slips, *_rounded_early(formula.whole)]))

        for _, tree in self.forms[:2]:
            forms = as_students_write(tree, self._symbols, expand=False)
            groups += [(form, list(_stopped_short(form))) for form in forms]
        slips = [slip for _, group in groups for slip in group]
        origins = [len(slips) + n for n, (_, group) in enumerate(groups) for _ in group]
        trees = [*(slip.tree for slip in slips), *(form for form, _ in groups)]
        return slips, origins, FloatTape(trees, self.estimates)

    def _is_list(self, tree: Node, formula: HandFormula) -> bool:
        """Whether it is a list or a quantity in words, neither of which is taken for a number."""
        sample = self.estimates.exercise.samples[0]
        return isinstance(tree, Name) and (
            tree.name in formula.quantities or isinstance(sample.get(tree.name), tuple | dict)
        )

    def _given_back(self) -> Iterator[Slip]:
        for tree in (*self.context.scalars, *self.context.others):
            if isinstance(tree, Name) and tree.name in self.shown:
                yield Slip("given_back", f"{called(tree)} is copied from the question", tree, RARE)

    def _carried(self) -> Iterator[Slip]:
        """Wrong models, for a stage of the recipe that is asked for at a point."""
        ask, stages = self.compiled.ask, self.stages
        if not (ask and stages and ask.at and not ask.estimated):
            return
        each = [dict(at) for at in points(ask.at, stages.model)]
        for slip in stages.of_method():
            yield replace(slip, tree=Items(tuple(substitute(slip.tree, at) for at in each)))

    @cached_property
    def _slopes(self) -> tuple[list[Slip], FloatTape]:
        assert self.stages is not None
        slips = [x for x in self.stages.of_method() if not x.is_rare]
        later = (x for x in self.stages.of_algebra() if not x.is_rare)
        slips += [replace(slip, rarity=2) for slip in later]
        return slips, FloatTape([slip.tree for slip in slips], self.estimates)

    def diagnose(
        self, part: PartKey, typed: Numerals, wrong: NDArray[np.bool_]
    ) -> Diagnosis | None:
        """`wrong` picks the entries that are to be explained."""
        values, right = part.dataset.values, np.array(part.numbers)
        if sum(len(x) for x in values.values() if isinstance(x, tuple)) > _MOST_ENTRIES:
            return None
        assert part.value is not None
        slips, origins, tape = self._slips
        outputs = tape(FloatPoint({**values, _KEY: part.value}, dataset=part.dataset))
        table = np.full((len(outputs), len(right)), np.nan)
        for row, output in zip(table, outputs, strict=True):
            if getattr(output, "size", 1) == len(right):
                row[:] = output
        # A formula may fail to give the key, as the likelihood's does outside its support.
        is_right = np.isclose(table, right, rtol=1e-6, atol=0).all(axis=1)
        table = table[: len(slips)]
        table[~is_right[origins] | is_right[: len(slips)]] = np.nan
        typed, table, right = typed.only(wrong), table[:, wrong], right[wrong]
        found = _fitting(slips, table, typed, right)
        if not found and (roots := self._roots(part, typed)) is not None:
            found = _fitting([*slips, *self._slopes[0]], np.vstack([table, roots]), typed, right)
        return self._diagnosis(found, part) if found else None

    def _roots(self, part: PartKey, typed: Numerals) -> Floats | None:
        """Where each wrong slope is zero, if that is anywhere near the answer."""
        ask, (value, *others) = self.compiled.ask, typed.values
        if not (ask and self.stages and len(ask.estimated) == 1) or ask.at or others or not value:
            return None
        model, of = self.stages.model, ask.of[0]
        if not isinstance(of, Name) or model.names != (of.name,) or model.parameters[0].length:
            return None
        slips, tape = self._slopes
        margin = typed.margins[0]
        grid = np.sort([*(value * _AROUND), value - margin, value + margin])
        point = FloatPoint({**part.dataset.values, of.name: 0}, {of.name: grid[:, None]})
        rows, gaps = np.nonzero(crossings(as_rows(tape(point), len(grid))))
        roots = np.full((len(slips), 1), np.nan)
        middles = (grid[gaps + 1] + grid[gaps + 2]) / 2
        order = np.argsort(-np.abs(middles - value))  # so that the nearest is written last
        roots[rows[order], 0] = middles[order]
        return roots

    def _diagnosis(self, slips: Sequence[Slip], part: PartKey) -> Diagnosis:
        values = part.dataset.values
        in_model = self.model.known_names(self.model.methods[-1]) if self.model else frozenset()

        def symbol(name: str) -> str:
            if name not in values or not is_real(value := values[name]):
                return name
            if name in self.shown:
                return f"{name} ({show_exact(value)})" if name in in_model else show_exact(value)
            return name if name in in_model else "a number"

        first, *others = slips
        if not others:
            return Diagnosis(first.id, first.sentence(symbol))
        each = " ".join(f"({n}) {slip.sentence(symbol)}" for n, slip in enumerate(slips, 1))
        message = f"More than one mistake gives this value, so it may be any of these. {each}"
        return Diagnosis(" or ".join(dict.fromkeys(slip.id for slip in slips)), message)


def _fitting(slips: Sequence[Slip], table: Floats, typed: Numerals, right: Floats) -> list[Slip]:
    """The likeliest slips that give the answer, unless that may well be chance."""
    if not (fits := typed.fit(table)).any():
        return []
    rarities = np.array([slip.rarity for slip in slips])
    rivals = rarities <= (rarity := int(rarities[fits].min()))
    if rarity > 1 and all(map(_is_simple, table[fits & rivals][0].tolist())):
        return []
    distinct: dict[str, Slip] = {}
    for n in np.flatnonzero(fits & rivals).tolist():
        distinct.setdefault(f"{table[n].sum():.8g}", slips[n])
    found = list({slip.how: slip for slip in distinct.values()}.values())
    return found if len(found) <= 2 and typed.beats_chance(table[rivals], right, rarity) else []


def _is_simple(value: float) -> bool:
    """Counts give a fraction such as 1/8 in many ways, most of them by chance."""
    return 0 < value < 1 and any(abs(value * n - round(value * n)) < 1e-9 for n in range(2, 13))


def _is_like(data: Values, name: str, others: Sequence[str]) -> bool:
    """Whether it is a list of numbers as long as one of the others."""
    lists = {x: value for x, value in data.items() if isinstance(value, tuple)}
    sizes = {len(lists[other]) for other in others if other in lists}
    return name in lists and len(lists[name]) in sizes and all(map(is_real, lists[name]))


def _stopped_short(tree: Node) -> Iterator[Slip]:
    for node in dict.fromkeys(open_nodes(tree)):
        if node is not tree and isinstance(node, Call | Reduction) and not free_indices(node):
            how = f"you stop at {called(node, 'quantity')}, which is only a step on the way"
            yield Slip("unfinished", how, node, not isinstance(node, Reduction))


def _rounded_early(tree: Node) -> Iterator[Slip]:
    """Rounding to two figures or fewer. With three, the answer still earns its marks."""
    for node in dict.fromkeys(open_nodes(tree)):
        is_calculated = isinstance(node, Call) and node.function in ("/", "ln", "sqrt", "exp")
        is_mean = isinstance(node, Reduction) and node.function == "mean"
        if node is not tree and (is_calculated or is_mean or is_model_call(node)):
            what = "a step on the way" if is_calculated else called(node, "quotient")
            for rounding, digits in ((TO_FIGURES, TWO), (TO_PLACES, TWO), (TO_PLACES, ONE)):
                how = f"{what} is rounded too early. Round only at the end"
                wrong = everywhere(tree, {node: call(rounding, node, digits)})
                yield Slip("rounded_early", how, wrong, digits == ONE)
