"""A factor, which is one line of a likelihood or a prior, and the pieces that build one."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace

from grader.errors import ExerciseError, Place
from grader.inference.families.family import Distribution
from grader.inference.symbolic.algebra import (
    ONE,
    add,
    depends,
    divide,
    factors,
    is_negated,
    multiply,
    product,
    subtract,
    terms,
    tidy,
)
from grader.inference.text.functions import FUNCTIONS
from grader.notation.edit import call, free_indices, replace_nodes
from grader.notation.functions import OF_VECTORS
from grader.notation.print.text import plain
from grader.notation.tree import Call, Entry, Items, Name, Node
from grader.notation.values import Value


@dataclass(frozen=True, slots=True)
class Factor:
    """One line of a likelihood or a prior."""

    density: Node  # of one observation, if there is an index
    index: str | None = None
    size: Node | None = None  # how many values the index takes
    conditions: tuple[Node, ...] = ()  # comparisons, outside which the density is zero
    whole: tuple[Node, ...] = ()  # what must be whole numbers
    observed: Node | None = None  # what stands before the ~
    distribution: Distribution | None = None  # None for a formula, a mixture or a censored value
    written: Node | None = None  # what stands after the ~
    # Hidden states: for each count or observation, its weight and the probability of each state.
    hidden: tuple[tuple[Node, tuple[Node, ...]], ...] = ()
    options: tuple[Node, ...] = ()  # the only values that the parameter before the ~ can take
    # Formulas in the parameters, each with the statistic that it equals at the maximum, if all can.
    matches: tuple[tuple[Node, Node], ...] = ()
    # How many values each observation looks back on. If any, they are not independent.
    lag: int = 0
    # A lagged line as it is printed: a formula, what is observed with its law, or a chain's rows.
    line: Node | None = None
    place: Place | None = None

    @property
    def is_censored(self) -> bool:
        return isinstance(self.written, Call) and "censored" in dict(self.written.keywords)

    def changed(self, change: Callable[[Node], Node]) -> Factor:
        def each(trees: tuple[Node, ...]) -> tuple[Node, ...]:
            return tuple(map(change, trees))

        old = self.distribution
        return replace(
            self,
            density=change(self.density),
            conditions=each(self.conditions),
            whole=each(self.whole),
            options=each(self.options),
            observed=self.observed and change(self.observed),
            distribution=old and Distribution(old.family, each(old.arguments)),
            written=self.written and change(self.written),
            matches=tuple((change(formula), change(value)) for formula, value in self.matches),
            hidden=tuple((change(weight), each(states)) for weight, states in self.hidden),
        )


def _without_data(tree: Node) -> list[Value]:
    raise ExerciseError(f"'{plain(tree)}' has no value here.")


@dataclass(frozen=True, slots=True)
class LineScope:
    """What a line may refer to."""

    parameters: Collection[str]
    sizes: Mapping[str, int]  # the vectors, each with its length in one set of data
    # Gives a name to a formula in the data: takes the name preferred, the formula and its meaning.
    define: Callable[[str, Node, str], str]
    # Gives the value of a formula in the data, for each sample of them.
    values: Callable[[Node], list[Value]] = _without_data

    def example(self, tree: Node) -> Value:
        return self.values(tree)[0]

    def fixed(self, tree: Node) -> Value | None:
        """The formula's value, if it has no parameter and is the same for all students."""
        if depends(tree, self.parameters) or free_indices(tree):
            return None
        first, *others = self.values(tree)
        return first if all(other == first for other in others) else None

    def per_entry(self, tree: Node, index: str) -> Node:
        """Whole vectors in arithmetic stand for their entries: `x` is `x_i`."""

        def entry(node: Node) -> Node | None:
            match node:
                case Name(name) if name in self.sizes:
                    return Entry(name, index)
                case Call(function) if function in FUNCTIONS or function in OF_VECTORS:
                    return node
            return None

        return replace_nodes(tree, entry)

    def vector(self, tree: Node, name: str, meaning: str) -> Entry:
        """The entry `i` of a vector, which is named first if it is a formula."""
        if isinstance(tree, Name | Entry) and tree.name in self.sizes:
            return Entry(tree.name, "i")
        if depends(tree, self.parameters) or isinstance(tree, Name):
            raise ExerciseError(f"'{plain(tree)}' must be a vector here.", "Give a list.")
        return Entry(self.define(name, tree, meaning), "i")


def index_of(*trees: Node) -> str:
    return next(iter(free_indices(Items(trees))), "i")


def hidden_states(cells: list[tuple[Node, Node]]) -> tuple[tuple[Node, tuple[Node, ...]], ...]:
    """Each probability that is a sum of positive terms has one hidden state a term."""
    states = [
        (weight, (cell,) if is_negated(weight) else _summands(cell)) for weight, cell in cells
    ]
    return tuple(states) if any(len(parts) > 1 for _, parts in states) else ()


def _summands(cell: Node) -> tuple[Node, ...]:
    coefficient, powers = factors(cell)
    for pair in powers:
        parts = terms(pair[0])
        if pair[1] == ONE and len(parts) > 1 and not any(map(is_negated, parts)):
            rest = product(coefficient, [other for other in powers if other != pair])
            return tuple(multiply(rest, part) for part in parts)
    return (cell,)


def sides(comparison: Node) -> tuple[Node, Node]:
    """The greater side of a comparison, and the lesser."""
    assert isinstance(comparison, Call)
    left, right = comparison.arguments
    return (left, right) if comparison.function.startswith(">") else (right, left)


def slack(comparison: Node) -> Node:
    """What the comparison says is not negative."""
    return subtract(*sides(comparison))


def adds_to_one(cells: tuple[Node, ...]) -> Node:
    return call("=", add(*cells), ONE)


def cells_of(tree: Node, scope: LineScope, what: str = "probabilities") -> tuple[Node, ...]:
    """The entries of a list, of a vector, or of arithmetic on them such as `[1, 3]/4`."""
    match tree:
        case Items(items):
            return tuple(tidy(scope.per_entry(item, index_of(tree))) for item in items)
        case Name(name) if name in scope.sizes:
            return tuple(Entry(name, k + 1) for k in range(scope.sizes[name]))
        case Call("/", (Items() | Name() as top, bottom)):
            return tuple(divide(cell, bottom) for cell in cells_of(top, scope))
        case Call("*", (Items() as many, one) | (one, Items() as many)):
            return tuple(multiply(one, cell) for cell in cells_of(many, scope))
        case Call("if", (test, yes, no)):
            branches = cells_of(yes, scope, what), cells_of(no, scope, what)
            if len(branches[0]) == len(branches[1]):
                return tuple(call("if", test, *pair) for pair in zip(*branches, strict=True))
    raise ExerciseError(f"'{plain(tree)}' is not a list of {what}.", "Write them as [a, b].")
