"""Follow-through from a student's own wrong formula to a later stage of the derivation."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import dropwhile

from grader.errors import GraderError
from grader.exercise.asks.base import Ask
from grader.exercise.compile.caching import remembered
from grader.exercise.compile.quantity import Quantity
from grader.exercise.compile.routes import Route
from grader.exercise.compile.symbols import with_definitions
from grader.exercise.parts.base import CompiledPart, PartKey
from grader.exercise.scoring.accounts import Account, agreement, entry_count
from grader.exercise.spec.model_calls import is_estimate
from grader.exercise.variant.keys import Key
from grader.inference.model.formulas import multipliers
from grader.inference.symbolic.algebra import ONE, ZERO
from grader.inference.symbolic.calculus import differentiate
from grader.marking.question import Question
from grader.marking.shape import Shape, Symbol
from grader.marking.tolerance import is_whole
from grader.marking.values import leaves, reals, value_of
from grader.notation.edit import call, free_names, replace_nodes, substitute
from grader.notation.figures import rational, to_float
from grader.notation.tree import Name, Node
from grader.notation.values import Real


def by_formulas(
    key: Key, part: PartKey, answer: Node, wrong: Mapping[str, Node]
) -> Iterator[Account]:
    """The accounts that start from wrong formulas."""
    ways: list[tuple[tuple[str, ...], Route | None]]
    ways = [(route.parts, route) for route in part.compiled.formula_routes]
    ways += [((name,), None) for name in part.compiled.stages]
    numbers = ((key.part(name).compiled.quantity, tree) for name, tree in wrong.items())
    estimates = {
        x.tree: tree for x, tree in numbers if x and is_estimate(x.tree) and len(leaves(tree)) == 1
    }
    for names, route in ways:
        # Their formula may have no logarithm, derivative or value, and then nothing follows.
        with suppress(GraderError):
            blamed = tuple(name for name in names if name in wrong)
            if not blamed or (theirs := their_formulas(key, names, wrong)) is None:
                continue
            later = _Later(
                part, answer, [(key.part(x), wrong.get(x, theirs[x])) for x in names], estimates
            )
            entries = later.follows_route(route, theirs) if route else later.follows_stage()
            if any(entries):
                yield Account(entries, blamed, False)
            if all(entries):
                return


def their_formulas(
    key: Key, names: Iterable[str], wrong: Mapping[str, Node]
) -> dict[str, Node] | None:
    """The student's formula for each part where it is wrong, and otherwise the key.

    None if a wrong one leaves no real work to do.
    """
    found = {}
    for part in map(key.part, names):
        tree = wrong.get(part.id, part.reference)
        if part.id in wrong and not _is_substantial(part, tree):
            return None
        found[part.id] = with_definitions(part.kind.reference(tree), part.question.shape.symbols)
    return found


def _is_substantial(part: PartKey, tree: Node) -> bool:
    if part.kind.in_symbols:
        return part.compiled.is_substantial(tree)
    return part.kind.is_scalar and value_of(tree) not in (0, 1) and part.is_possible(value_of(tree))


@dataclass
class _Later:
    """An answer, set against earlier formulas. It is what an ask knows as a `LaterAnswer`."""

    part: PartKey
    tree: Node
    used: Sequence[tuple[PartKey, Node]]
    estimates: Mapping[Node, Node]  # their own wrong numbers, by the call that each is for

    def follows_route(self, route: Route, theirs: Mapping[str, Node]) -> tuple[bool, ...]:
        reference = self.part.compiled.estimates.closed(route.with_formulas(theirs))
        if not route.root_for:
            return agreement(self.part, self._question(reference), self.tree)
        if self.part.kind.in_symbols:
            solved = call("+", ONE, substitute(reference, {route.root_for: self.tree}))
            follows = self.is_substantial() and self.matches(solved, ONE)
        else:
            follows = self.is_root_of(reference, route.root_for)
        return (follows,) * entry_count(self.part)

    def follows_stage(self) -> tuple[bool, ...]:
        [(earlier, theirs)], compiled = self.used, self.part.compiled
        if compiled.ask is None:
            return (False,)
        carried = _carried(earlier.compiled, earlier.kind.reference(theirs), compiled.ask)
        follows = compiled.ask.follows(self, carried, compiled.estimates.model(compiled.ask.given))
        return (follows,) * entry_count(self.part)

    def is_substantial(self) -> bool:
        return self.part.compiled.is_substantial(self.tree)

    def matches(self, reference: Node, answer: Node) -> bool:
        return self.part.matches(self._question(reference), answer)

    def _question(self, reference: Node) -> Question:
        shape = self.part.question.shape
        # Their formulas may hold symbols that this part has no use for, such as σ.
        declared = [*(x for earlier, _ in self.used for x in earlier.shape.symbols), *shape.symbols]
        # A formula written in their own numbers holds only for their own data.
        declared += [x for earlier, tree in self.used for x in earlier.own_symbols(tree)]
        symbols = {symbol.name: symbol for symbol in declared}
        others = map(Symbol, sorted(free_names(reference) - symbols.keys()))
        shape = replace(shape, symbols=(*symbols.values(), *others))
        return _question(self.part.compiled, shape, reference)

    def is_value_of(self, tree: Node) -> bool:
        value = _quantity(self.part.compiled, tree)(self.part.dataset)
        return self.part.matches(self.part.question_for(value), self.tree)

    def is_root_of(self, slope: Node, unknown: str) -> bool:
        """Whether their slope passes through 0 within tolerance of their number."""
        slopes = dict.fromkeys((slope, replace_nodes(slope, self.estimates.get)))
        return self.part.kind.is_scalar and any(self._is_root(x, unknown) for x in slopes)

    def _is_root(self, slope: Node, unknown: str) -> bool:
        quantity, x = _quantity(self.part.compiled, slope), value_of(self.tree)
        if not math.isfinite(to_float(x)):
            return False
        gap = max(rational(self.part.tolerance.allowed(x)), abs(rational(x)) / 10**9)

        def slope_at(near: Real) -> float:
            return to_float(next(reals(quantity(self.part.dataset, {unknown: near}))))

        if is_whole(x) and x not in (0, 1) and slope_at(x) == 0 != slope_at(x + 1):
            return True
        before, after = slope_at(x - gap), slope_at(x + gap)
        # A pole changes the sign too, but does not lie between its neighbours.
        return (
            x not in (0, 1)
            and before * after < 0
            and min(before, after) <= slope_at(x) <= max(before, after)
        )


# Many students make the same mistake, and mistakes that differ in one term often meet again.
@remembered
def _carried(earlier: CompiledPart, theirs: Node, end: Ask) -> Node:
    start, model = earlier.ask or end, earlier.estimates.model(end.given)
    theirs = with_definitions(theirs, earlier.symbols)
    tree = end.carried(theirs, start, model)
    if not end.estimated or multipliers(model):
        return tree
    # A parameter that is solved for later, as an intercept is after the slope, is put in first.
    sequential = earlier.estimates.derivation(end.method, end.given).sequential
    about = end.unknowns(model)
    for name in reversed(list(dropwhile(lambda name: name not in about, sequential))):
        if name not in about and name in free_names(tree):
            other = replace(end, of=(Name(name),))
            own = other.rests_on(start, model) and _linear_root(
                other.carried(theirs, start, model), name
            )
            tree = substitute(tree, {name: own or sequential[name]})
    return tree


def _linear_root(slope: Node, name: str) -> Node | None:
    gradient = differentiate(slope, Name(name))
    if name in free_names(gradient) or gradient == ZERO:
        return None
    return call("neg", call("/", substitute(slope, {name: ZERO}), gradient))


@remembered
def _question(part: CompiledPart, shape: Shape, reference: Node) -> Question:
    return Question(shape, reference)


@remembered
def _quantity(part: CompiledPart, tree: Node) -> Quantity:
    return Quantity(tree, part.spec.place, part.estimates)
