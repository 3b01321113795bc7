"""Lagged lines, such as `x_i ~ normal(b*x[i - 1], s)`, which are conditional on the first values.

Each shifted entry becomes a vector of its own, and the line is then a regression like any other.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace

from grader.errors import ExerciseError
from grader.inference.families.factor import Factor, LineScope
from grader.inference.model.model import Model, cached_on_model
from grader.inference.symbolic.algebra import add, subtract
from grader.marking.shape import Symbol
from grader.notation.edit import call, free_names, map_children, number
from grader.notation.functions import OF_VECTORS
from grader.notation.lags import Shifted, shifted, shifted_entries
from grader.notation.print.latex import latex, latex_name
from grader.notation.tree import Call, Entry, Name, Node, Reduction


class Lags:
    """The shifts of one line."""

    def __init__(self, line: Node, indices: Collection[str], scope: LineScope) -> None:
        self.indices, self.scope = indices, scope
        entries = shifted_entries(_outside_sums(line), indices)
        shifts = [entry.shift for entry in entries] or [0]
        self.latest, self.order = max(shifts), max(shifts) - min(shifts)
        self.index = entries[0].letter if entries else "i"
        for entry in entries:
            if entry.vector not in scope.sizes or (self.order and entry.vector in scope.parameters):
                cause = f"'{entry.vector}' is not a list in the data, so it has no earlier entries."
                raise ExerciseError(cause, "Look back only along the data.")
            if scope.sizes[entry.vector] <= self.order:
                cause = f"'{entry.vector}' is too short to look {self.order} back."
                raise ExerciseError(cause, "Give it more values.")
        if not self.order and self.latest:
            raise ExerciseError("Every entry here is shifted alike.", "Write x_i, not x[i - 1].")

    def aligned(self, tree: Node) -> Node:
        """The tree in vectors that are equally long, so that one index runs over them all."""
        if isinstance(tree, Reduction):
            return tree
        if entry := shifted(tree, self.indices):
            return Entry(self._vector(entry), entry.letter)
        if isinstance(tree, Name) and tree.name in self.indices:
            cause = f"The index '{tree.name}' can only pick an entry, as in x[{tree.name} - 1]."
            raise ExerciseError(cause, "For a trend, add a list of times to the data.")
        return map_children(tree, self.aligned)

    def _vector(self, entry: Shifted) -> str:
        if not self.order:
            return entry.vector
        back, whole = self.latest - entry.shift, Name(entry.vector)
        first, last = self.order - back + 1, subtract(call("len", whole), number(back))
        name = entry.vector + ("now" if not back else "prev" if back == 1 else f"prev{back}")
        before = "the value before" if back == 1 else f"the value {back} before"
        meaning = f"{before} each of those" if back else f"{entry.vector} from value {first} on"
        return self.scope.define(name, call("slice", whole, number(first), last), meaning)

    def shown(self, tree: Node) -> Node:
        """The tree with subscripts for its shifts, to be printed and not evaluated."""
        if not (entry := shifted(tree, self.indices)):
            return map_children(tree, self.shown)
        return Entry(entry.vector, entry.letter + (f"{entry.shift:+}" if entry.shift else ""))

    def marked(self, factor: Factor, line: Node) -> Factor:
        return (
            replace(factor, lag=self.order, line=factor.line or self.shown(line))
            if self.order
            else factor
        )


def _outside_sums(tree: Node) -> Node:
    is_whole = isinstance(tree, Call) and tree.function in OF_VECTORS - {"at"}
    return (
        number(0) if is_whole or isinstance(tree, Reduction) else map_children(tree, _outside_sums)
    )


def source_of(symbol: Symbol) -> str | None:
    """The vector that this one is a part of."""
    match symbol.definition:
        case Call("slice", (Name(name), *_)):
            return name
    return None


def with_sources(symbols: Mapping[str, Symbol], model: Model) -> list[Symbol]:
    """The symbols, with each part of a vector tied to the whole, so that answers may use either."""
    sizes: dict[str, Symbol] = {}
    wholes: dict[str, Symbol] = {}
    tied: dict[str, Symbol] = {}
    meanings = {symbol.name: symbol.meaning for symbol in model.derived}
    for part in model.derived:
        if part.name not in symbols or not (source := source_of(part)):
            continue
        assert isinstance(part.definition, Call)
        own, size, part_size = symbols[part.name], model.lengths[source], model.lengths[part.name]
        first, last = (_in_lengths(end, model) for end in part.definition.arguments[1:])
        shorter = add(subtract(last, first), number(1))
        for name in free_names(size):
            least = add(subtract(size, shorter), number(2))
            sizes[name] = Symbol(name, least, integer=True, meaning=meanings.get(name, ""))
        for name in free_names(part_size):
            tied[name] = Symbol(name, integer=True, definition=shorter)
        so_far = wholes.get(source) or symbols.get(source) or Symbol(source, length=size)
        low, high = (x if x and not free_names(x) else None for x in (own.min, own.max))
        wholes[source] = replace(
            so_far,
            min=so_far.min or low,
            max=so_far.max or high,
            integer=so_far.integer or own.integer,
        )
        definition = call("slice", Name(source), first, last)
        tied[own.name] = Symbol(
            own.name, length=part_size, definition=definition, meaning=own.meaning
        )
    leading = sizes | wholes | tied
    return [*leading.values(), *(x for name, x in symbols.items() if name not in leading)]


def _in_lengths(tree: Node, model: Model) -> Node:
    match tree:
        case Call("len", (Name(name),)) if name in model.lengths:
            return model.lengths[name]
    return map_children(tree, lambda child: _in_lengths(child, model))


def unshifted(tree: Node, model: Model) -> Node:
    """The tree in the whole vectors, each sum starting after the values that are given."""
    parts = {
        x.name: x.definition
        for x in model.derived
        if isinstance(x.definition, Call) and source_of(x)
    }

    def ends(name: str) -> tuple[Node, Node, Node]:
        whole, first, last = parts[name].arguments
        return whole, first, subtract(call("len", whole), last)

    match tree:
        case Call("len", (Name(name),)) if name in parts:
            whole, first, back = ends(name)
            return subtract(call("len", whole), add(first, back, number(-1)))
        case Entry(name, str(index)) if name in parts:
            whole, _, back = ends(name)
            return call("at", whole, subtract(Name(index), back))
        case Reduction(function, index, body, None):
            if name := next(
                (x.vector for x in shifted_entries(body, index) if x.vector in parts), ""
            ):
                whole, first, back = ends(name)
                limits = add(first, back), call("len", whole)
                return Reduction(function, index, unshifted(body, model), limits)
    return map_children(tree, lambda child: unshifted(child, model))


@cached_on_model
def lag_symbols(model: Model) -> dict[str, str]:
    """For the LaTeX of an entry of each shifted copy, that of the entry which it is."""
    symbols = {}
    for index in {factor.index for factor in model.likelihood if factor.lag and factor.index}:
        for copy in model.derived:
            match unshifted(Entry(copy.name, index), model):
                case Call("at", (Name(vector), position)):
                    shifted = f"{latex_name(vector)}_{{{latex(position)}}}"
                    symbols[latex(Entry(copy.name, index))] = shifted
    return symbols
