"""Every wrong formula that one slip makes of a right one, in any place or in all alike."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import combinations

from grader.exercise.asks.base import Ask
from grader.exercise.compile.estimates import Estimates
from grader.exercise.data.formulas import LENGTH
from grader.exercise.diagnosis.base import RARE, Slip
from grader.exercise.diagnosis.pieces import (
    called,
    everywhere,
    is_leaf,
    open_nodes,
    pieces,
    spliced,
)
from grader.exercise.diagnosis.rules import SlipContext, slips_at
from grader.inference.model.formulas import log_likelihood
from grader.inference.symbolic.algebra import depends
from grader.notation.edit import children, free_names, map_children, node_count, nodes
from grader.notation.tree import Call, Entry, Items, Name, Node, Reduction, Table

LARGEST = 150  # nodes, in a formula in which slips are tried
_PLACED = ", in "
_PLACELESS = {"factor_missing", "term_missing", "wrong_number", "lost_sign", "complement"}
# A student who makes one of these makes it wherever it fits.
_HABITS = {
    *("factor_missing", "one_for_sample", "off_by_one", "wrong_power", "not_squared"),
    *("no_logarithm", "not_divided", "mean_for_sum", "sum_for_mean", "term_missing"),
}


def context_for(trees: list[Node], ask: Ask | None, estimates: Estimates) -> SlipContext:
    """The symbols of these formulas, and of the model behind them."""
    if estimates.exercise.model is None:
        used = free_names(Items(tuple(trees)))
        vectors = [x.name for tree in trees for x in nodes(tree) if isinstance(x, Entry)]
        scalars = _statistics(trees, frozenset())
        return SlipContext(frozenset(), used & {LENGTH}, scalars, list(dict.fromkeys(vectors)))
    model = estimates.model(ask.given if ask else ())
    if ask and ask.transitions is not None and ask.method in model.methods:
        trees = [*trees, log_likelihood(model, ask.method)]
    names = frozenset(estimates.model().names)
    sizes = [factor.size for factor in model.likelihood]
    laws = (factor.distribution for factor in model.likelihood)
    sizes += [law.arguments[0] for law in laws if law and law.family.name == "binomial"]
    counts = frozenset(size.name for size in sizes if isinstance(size, Name))
    entries = (x.name for tree in trees for x in nodes(tree) if isinstance(x, Entry))
    vectors = [name for name in dict.fromkeys(entries) if name not in names]
    scalars = _statistics([*trees, *map(Name, sorted(counts))], names)
    return SlipContext(names, counts, scalars, vectors)


def _statistics(trees: Sequence[Node], unknowns: Set[str]) -> list[Node]:
    """The counts and totals in these formulas, which are what a student mixes up."""

    def is_statistic(node: Node) -> bool:
        match node:
            case Name() | Entry(_, int()) | Reduction("sum", _, Entry()) | Call("len"):
                return True
            case Call("-" | "+", (Name(), Name())):
                return True
        return False

    found = (x for tree in trees for x in open_nodes(tree) if is_statistic(x))
    return [x for x in dict.fromkeys(found) if not depends(x, unknowns)]


def slips_in(tree: Node, context: SlipContext) -> Iterator[Slip]:
    if node_count(tree) > LARGEST:
        return
    repeats = Counter(open_nodes(tree))
    repeated = {node for node, count in repeats.items() if count > 1}
    for node in (node for node in repeats if node in repeated):
        for slip in slips_at(node, context):
            yield replace(slip, tree=everywhere(tree, {node: slip.tree}))
    yield from _swaps(tree, context)
    if isinstance(tree, Items | Table):
        yield from _in_each(tree, context)
    else:
        yield from _inside(tree, context)


def _in_each(tree: Items | Table, context: SlipContext) -> Iterator[Slip]:
    """The same slip in every entry that is built alike."""
    entries = children(tree)
    found = [
        list(_in_each(x, context) if isinstance(x, Items | Table) else _inside(x, context))
        for x in entries
    ]
    for pattern in dict.fromkeys(tuple(slip.id for slip in slips) for slips in found):
        alike = [n for n, x in enumerate(found) if tuple(slip.id for slip in x) == pattern]
        for position in range(len(pattern)):
            wrong = iter(
                [found[n][position].tree if n in alike else x for n, x in enumerate(entries)]
            )
            changed = map_children(tree, lambda _: next(wrong))  # noqa: B023 (used at once)
            yield replace(found[alike[0]][position], tree=changed)
    for name in sorted(_HABITS):
        firsts = [next((x for x in slips if x.id == name), None) for slips in found]
        if len(chosen := [x for x in firsts if x]) == len(entries) > 1:
            how = f"{chosen[0].how}, and likewise elsewhere"
            yield Slip(name, how, Items(tuple(x.tree for x in chosen)), RARE)


def _swaps(tree: Node, context: SlipContext) -> Iterator[Slip]:
    used = set(open_nodes(tree))
    for first, second in combinations([x for x in context.scalars if x in used], 2):
        if is_leaf(first) and is_leaf(second):
            how = f"{called(first)} and {called(second)} change places"
            yield Slip("swapped", how, everywhere(tree, {first: second, second: first}))
    names = [name for name in context.vectors if name in free_names(tree)]
    for one, other in combinations(names, 2):
        entries = (x for x in used if isinstance(x, Entry) and x.name in (one, other))
        swap: dict[Node, Node] = {
            x: Entry(other if x.name == one else one, x.index) for x in entries
        }
        yield Slip("swapped", f"«{one}» and «{other}» change places", everywhere(tree, swap))


def _inside(tree: Node, context: SlipContext) -> Iterator[Slip]:
    yield from slips_at(tree, context)
    parts, rebuild = pieces(tree)
    alike: dict[tuple[str, str], dict[int, tuple[str, Node]]] = {}
    for position, part in enumerate(parts):
        for slip in _inside(part, context):
            if not slip.is_rare:
                kind = slip.id, slip.how.rpartition(" is ")[2].partition(_PLACED)[0]
                alike.setdefault(kind, {}).setdefault(position, (slip.how, slip.tree))
            if slip.piece is None and not is_leaf(slip.tree):
                slip.piece = slip.tree
            slip.how += _place(tree, position, slip)
            slip.tree = rebuild(spliced(parts, position, slip.tree))
            yield slip
    for (name, _), found in alike.items():
        if len(found) > 1 and name in _HABITS:
            how = f"{next(iter(found.values()))[0]}, and likewise elsewhere"
            changed = [found[n][1] if n in found else x for n, x in enumerate(parts)]
            yield Slip(name, how, rebuild(changed), RARE)


def _place(tree: Node, position: int, slip: Slip) -> str:
    if not isinstance(tree, Call) or _PLACED in slip.how or slip.id not in _PLACELESS:
        return ""
    places = {("/", 1): "a denominator", ("^", 1): "an exponent", ("exp", 0): "an exponent"}
    place = places.get((tree.function, position))
    return _PLACED + place if place else ""
