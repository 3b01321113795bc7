"""The symbols that a formula part allows. They come from the spec, never from a student's draw."""

from collections.abc import Collection, Iterable, Sequence, Set
from dataclasses import fields, replace
from itertools import islice

from flint import arb

from grader.errors import ExerciseError
from grader.exercise.spec.exercise import Exercise
from grader.inference.model.lags import source_of
from grader.inference.text.functions import FUNCTIONS
from grader.marking.shape import Symbol
from grader.notation.edit import free_indices, free_names, nodes, number, substitute
from grader.notation.figures import to_float
from grader.notation.tree import Call, Entry, Items, Name, Node

# In nodes. Entries that each use the last twice would otherwise double the formula every time.
INLINED_LIMIT = 500
# The lengths at which a formula over a vector is tried, where the spec names none.
_SOME_LENGTH = Symbol("N", number(2), number(8), integer=True, meaning="the number of values")


def merged(defaults: Iterable[Symbol], declared: Iterable[Symbol]) -> dict[str, Symbol]:
    """The default symbols, with every field that the author has filled in."""
    symbols = {symbol.name: symbol for symbol in defaults}
    for symbol in declared:
        stated = {f.name: value for f in fields(symbol) if (value := getattr(symbol, f.name))}
        symbols[symbol.name] = replace(symbols.get(symbol.name, symbol), **stated)
    return symbols


def _tied(symbols: dict[str, Symbol], exercise: Exercise) -> dict[str, Symbol]:
    """The symbols, bound by what the data block says of them, such as N = heads + tails."""
    parameters = exercise.model.names if exercise.model else ()
    data = symbols.keys() - set(parameters)
    sizes = free_names(Items(tuple(s.length for s in symbols.values() if s.length)))
    for name, formula in definitions(exercise).items():
        free = name in data - sizes and not (symbols[name].definition or symbols[name].length)
        if free and free_names(formula) <= data:
            symbols[name] = replace(symbols[name], definition=formula)
    for name, symbol in list(symbols.items()):
        # `N = sum(c_i)` already says what `c` having the total N says, from the other end.
        for source in free_names(symbol.definition) & data if symbol.definition else ():
            symbols[source] = _unbound(symbols[source], {name})
    return symbols


def _unbound(symbol: Symbol, names: Set[str]) -> Symbol:
    low, high, total = (
        tree if tree is not None and free_names(tree).isdisjoint(names) else None
        for tree in (symbol.min, symbol.max, symbol.total)
    )
    return replace(symbol, min=low, max=high, total=total)


def needs(symbol: Symbol) -> frozenset[str]:
    return free_names(Items(tuple(symbol.formulas().values())))


def without(symbols: dict[str, Symbol], names: Set[str]) -> dict[str, Symbol]:
    """The symbols other than these, freed from bounds and definitions that use them."""
    return {
        name: _unbound(symbol, names)
        for name, symbol in symbols.items()
        if name not in names and not (symbol.definition and free_names(symbol.definition) & names)
    }


def definitions(exercise: Exercise, counting: bool = False) -> dict[str, Node]:
    """The data entries that are plain maths in other entries, or with `counting` any formula."""
    return {
        entry.name: entry.tree
        for entry in exercise.data.entries
        if entry.needs
        and not entry.drawn
        and (counting or not any(map(_is_counting, nodes(entry.tree))))
    }


def _is_counting(node: Node) -> bool:
    return isinstance(node, Call) and node.function in FUNCTIONS


def is_longer_than(tree: Node, limit: int) -> bool:
    """In nodes. It stops counting at the limit, since a tree may share vast subtrees."""
    return next(islice(nodes(tree), limit, None), None) is not None


def inlined(tree: Node, exercise: Exercise, kept: Collection[str], counting: bool = False) -> Node:
    """The tree with the formula of each entry in its place, unless the entry is to be kept."""
    for name, formula in reversed(definitions(exercise, counting).items()):
        # Only a formula with a free index can stand for one entry of a list.
        indexed = any(isinstance(node, Entry) and node.name == name for node in nodes(tree))
        if name in kept or (indexed and not free_indices(formula)):
            continue
        longer = substitute(tree, {name: formula})
        if not is_longer_than(longer, INLINED_LIMIT):
            tree = longer
    return tree


def with_data_symbols(
    defaults: Iterable[Symbol], declared: tuple[Symbol, ...], used: Set[str], exercise: Exercise
) -> dict[str, Symbol]:
    """All the symbols of a part: the model's, the author's, and the data that its key uses."""
    stated = merged((), declared)
    known = {
        s.name: s if s.name in stated and _has_domain(stated[s.name]) else _narrowed(s, exercise)
        for s in defaults
    }
    wanted = set(stated).union(used, *map(needs, declared)) - known.keys()
    for name, value in exercise.samples[0].items():
        if name not in wanted:
            continue
        if name not in stated or not _has_domain(stated[name]):
            known[name] = _like_samples(name, exercise)
        elif isinstance(value, tuple):
            known[name] = Symbol(name, length=Name(_SOME_LENGTH.name))
    symbols = merged(known.values(), declared)
    if _SOME_LENGTH.name in set(used).union(*map(needs, symbols.values())):
        symbols.setdefault(_SOME_LENGTH.name, _SOME_LENGTH)
    return _tied(symbols, exercise)


def _narrowed(symbol: Symbol, exercise: Exercise) -> Symbol:
    """A density that is a formula has no support, yet x may be dropped from it only if positive."""
    model = exercise.model
    if model is None or symbol.name in model.names or symbol.name not in exercise.samples[0]:
        return symbol
    written = free_names(Items(tuple(f.density for f in model.likelihood if f.observed is None)))
    if symbol.name not in written or _has_domain(symbol):
        return symbol
    return replace(
        _like_samples(symbol.name, exercise), length=symbol.length, meaning=symbol.meaning
    )


def _has_domain(symbol: Symbol) -> bool:
    return replace(symbol, meaning="", length=None) != Symbol(symbol.name)


def _like_samples(name: str, exercise: Exercise) -> Symbol:
    """A symbol of the entry's kind: whole, positive or a probability. No more is given away."""
    values = [sample[name] for sample in exercise.samples]
    entries = [x for value in values for x in (value if isinstance(value, tuple) else (value,))]
    numbers = [x for x in entries if not isinstance(x, str | tuple | dict)]
    if not numbers or len(numbers) < len(entries):
        cause = f"'{name}' does not hold numbers, so it cannot be a symbol in a formula."
        raise ExerciseError(cause, "Use an entry that counts them.")
    sizes = list(map(to_float, numbers))
    whole = all(not isinstance(x, arb) and x.denominator == 1 for x in numbers)
    low = None if min(sizes) < 0 else number(int(whole and min(sizes) > 0))
    high = number(1) if not whole and low is not None and max(sizes) < 1 else None
    length = Name(_SOME_LENGTH.name) if isinstance(values[0], tuple) else None
    return Symbol(name, low, high, whole, length)


def with_definitions(tree: Node, symbols: Sequence[Symbol]) -> Node:
    for symbol in reversed(symbols):
        # A part of a vector has no formula for its entry.
        if symbol.definition is not None and not source_of(symbol):
            tree = substitute(tree, {symbol.name: symbol.definition})
    return tree
