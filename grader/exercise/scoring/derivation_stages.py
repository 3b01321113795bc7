"""Follow-through from a student's own wrong formula to a later stage of the derivation."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from grader.errors import GraderError
from grader.exercise.asks.base import Ask
from grader.exercise.compile.memory import remembered
from grader.exercise.compile.quantity import Quantity
from grader.exercise.compile.routes import Route, answer_name
from grader.exercise.compile.symbols import with_definitions
from grader.exercise.parts.base import CompiledPart, PartKey
from grader.exercise.variant.keys import Key
from grader.marking.question import Question
from grader.marking.shape import Shape, Symbol
from grader.marking.values import reals, value_of
from grader.notation.edit import free_names, substitute
from grader.notation.figures import to_float
from grader.notation.tree import Node
from grader.notation.values import Real


def follows_from_formulas(
    key: Key, part: PartKey, answer: Node, wrong: Mapping[str, Node]
) -> tuple[str, ...]:
    """The earlier parts from whose wrong formulas the answer follows, if any."""
    ways: list[tuple[tuple[str, ...], Route | None]]
    ways = [(route.parts, route) for route in part.compiled.formula_routes]
    ways += [((name,), None) for name in part.compiled.stages]
    for names, route in ways:
        if not wrong.keys() >= set(names):
            continue
        used = [(key.part(name), wrong[name]) for name in names]
        # Their formula may have no logarithm, derivative or value, and then nothing follows.
        with suppress(GraderError):
            if all(earlier.compiled.is_substantial(tree) for earlier, tree in used):
                later = _Later(part, answer, used)
                if later.follows_route(route) if route else later.follows_stage():
                    return names
    return ()


@dataclass
class _Later:
    """An answer, set against earlier formulas. It is what an ask knows as a `LaterAnswer`."""

    part: PartKey
    tree: Node
    used: Sequence[tuple[PartKey, Node]]

    def follows_route(self, route: Route) -> bool:
        theirs = {answer_name(earlier.id): tree for earlier, tree in self.used}
        reference = substitute(self.part.compiled.estimates.closed(route.tree), theirs)
        return self.matches(reference, self.tree)

    def follows_stage(self) -> bool:
        [(earlier, theirs)], compiled = self.used, self.part.compiled
        if compiled.ask is None:
            return False
        carried = _carried(earlier.compiled, earlier.kind.reference(theirs), compiled.ask)
        return compiled.ask.follows(self, carried, compiled.estimates.model(compiled.ask.given))

    def is_substantial(self) -> bool:
        return self.part.compiled.is_substantial(self.tree)

    def matches(self, reference: Node, answer: Node) -> bool:
        shape = self.part.question.shape
        # Their formulas may hold symbols that this part has no use for, such as σ.
        declared = [*(x for earlier, _ in self.used for x in earlier.shape.symbols), *shape.symbols]
        # A formula written in their own numbers holds only for their own data.
        declared += [x for earlier, tree in self.used for x in earlier.own_symbols(tree)]
        symbols = {symbol.name: symbol for symbol in declared}
        others = map(Symbol, sorted(free_names(reference) - symbols.keys()))
        shape = replace(shape, symbols=(*symbols.values(), *others))
        return self.part.matches(_question(self.part.compiled, shape, reference), answer)

    def is_value_of(self, tree: Node) -> bool:
        value = _quantity(self.part.compiled, tree)(self.part.dataset)
        return self.part.matches(self.part.question_for(value), self.tree)

    def is_root_of(self, slope: Node, unknown: str) -> bool:
        """Whether their slope passes through 0 within tolerance of their number."""
        if not self.part.kind.is_scalar:
            return False
        quantity, x = _quantity(self.part.compiled, slope), value_of(self.tree)
        gap = self.part.tolerance.allowed(x)

        def slope_at(near: Real) -> float:
            return to_float(next(reals(quantity(self.part.dataset, {unknown: near}))))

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
    tree = with_definitions(theirs, earlier.symbols)
    return end.carried(tree, earlier.ask or end, earlier.estimates.model(end.given))


@remembered
def _question(part: CompiledPart, shape: Shape, reference: Node) -> Question:
    return Question(shape, reference)


@remembered
def _quantity(part: CompiledPart, tree: Node) -> Quantity:
    return Quantity(tree, part.spec.place, part.estimates)
