"""Routes: the ways in which a number can be calculated from the answers to earlier parts.

A route is the part's formula with earlier answers in the place of the quantities that they are
for. It is found once an exercise, and holds for every student.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

from grader.errors import Place
from grader.exercise.compile.caching import CacheOwner, remembered
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.fingerprints import Fingerprints
from grader.exercise.compile.quantity import Dataset, Quantity
from grader.exercise.compile.samples import with_entries
from grader.exercise.compile.symbols import definitions
from grader.exercise.data.formulas import LENGTH, Values
from grader.exercise.spec.exercise import Settings
from grader.exercise.spec.model_calls import (
    MODEL_FUNCTIONS,
    is_estimate,
    is_model_call,
    method_of,
    model_calls,
    setting,
)
from grader.inference.model.formulas import multipliers
from grader.inference.symbolic.algebra import TWO, add, negate, terms
from grader.inference.symbolic.calculus import differentiate
from grader.notation.edit import (
    call,
    free_indices,
    free_names,
    map_children,
    nodes,
    number,
    replace_nodes,
    substitute,
)
from grader.notation.tree import Call, Entry, Items, Label, Name, Node, Number, Reduction, Table
from grader.notation.values import Value

ROUTES_LIMIT = 12
_EXPANSIONS_LIMIT = 200
_PREFIX = "answer to "
_INVERSES = {"*": "/", "+": "-"}
_AT, _SLOPE = "formula at", "slope of"


def answer_name(part_id: str) -> str:
    """The name that stands for a student's answer in a route. No entry can have it."""
    return _PREFIX + part_id


@dataclass(frozen=True)
class Route:
    tree: Node
    # A shortcut of the textbooks, which is the key's own formula only at the exact estimates.
    shortcut: bool = False
    data: Settings = ()  # the entries of the data that take their values from earlier answers
    root_for: str = ""  # if set, the answer is the value of this unknown at which the tree is 0
    # The parts that lie nearer to the key, and that this route goes round.
    bypassed: frozenset[str] = field(default=frozenset(), compare=False)

    @cached_property
    def parts(self) -> tuple[str, ...]:
        used = free_names(Items((self.tree, *(tree for _, tree in self.data))))
        return tuple(x.removeprefix(_PREFIX) for x in sorted(used) if x.startswith(_PREFIX))

    @cached_property
    def formulas(self) -> tuple[str, ...]:
        """The parts whose answers it needs as formulas, and not just as values."""
        calls = (x for x in nodes(self.tree) if isinstance(x, Call) and x.function in (_AT, _SLOPE))
        return Route(Items(tuple(x.arguments[0] for x in calls))).parts

    def with_formulas(self, formulas: Mapping[str, Node]) -> Node:
        """The tree with these formulas for the answers to their parts."""

        def applied(node: Node) -> Node:
            node = map_children(node, applied)
            match node:
                case Entry(name, _) if name.removeprefix(_PREFIX) in formulas:
                    return substitute(node, {name: formulas[name.removeprefix(_PREFIX)]})
                case Name(name) if name.startswith(_PREFIX):
                    return formulas.get(name.removeprefix(_PREFIX), node)
                case Call(function, (formula,), point) if function == _AT:
                    return substitute(formula, dict(point))
                case Call(function, (formula, Name() | Entry() as of)) if function == _SLOPE:
                    return differentiate(formula, of)
            return node

        return applied(self.tree)


class CompiledRoute(CacheOwner):
    """A route to a value, ready for any student's data and answers."""

    def __init__(self, route: Route, place: Place, estimates: Estimates) -> None:
        self.route, self.parts = route, route.parts
        self.place, self.estimates = place, estimates

    def __call__(
        self,
        dataset: Dataset,
        answers: Values,
        formulas: Mapping[str, Node] | None = None,
        extra: Values | None = None,
    ) -> Value:
        """`answers` and `formulas` are by part. The latter are for `route.formulas`."""
        values = {**(extra or {}), **{answer_name(part): x for part, x in answers.items()}}
        if self.route.data:
            changes = {name: self.compiled(x)(dataset, values) for name, x in self.route.data}
            dataset = with_entries(dataset, changes)
        tree = self.route.with_formulas(formulas) if formulas else self.route.tree
        return self.compiled(tree)(dataset, values)

    @remembered
    def compiled(self, tree: Node) -> Quantity:
        return Quantity(tree, self.place, self.estimates)


def formula_at(part: str, point: Mapping[str, Node]) -> Node:
    """In a route, the student's formula for this part with other values for its unknowns."""
    return Call(_AT, (Name(answer_name(part)),), tuple(point.items()))


def slope_in(tree: Node, unknown: Name | Entry) -> Node:
    """In a route, the derivative of a tree that holds the student's formula."""
    return call(_SLOPE, tree, unknown)


def through(tree: Node, earlier: Mapping[str, Node], fingerprints: Fingerprints) -> Node:
    """The tree with earlier answers in the place of the quantities that they are for."""
    return _RouteFinder(earlier, fingerprints).through(tree)


def by_data(key: Node, earlier: Mapping[str, Node], fingerprints: Fingerprints) -> list[Route]:
    """The key on data in which the student's answers replace entries, such as their counts."""
    estimates, finder = fingerprints.estimates, _RouteFinder(earlier, fingerprints)
    closed = estimates.closed(key)
    needed = set(free_names(closed))
    if model_calls(closed):
        needed |= estimates.model().data_names(estimates.model().methods[-1])
    if LENGTH in needed and estimates.exercise.total:
        needed |= estimates.exercise.total.names
    data = []
    for entry in reversed(estimates.exercise.data.entries):
        if entry.name in needed:
            found = finder.through(Name(entry.name))
            if Route(found).parts and not free_indices(found):
                data.append((entry.name, found))
            elif not entry.drawn:
                needed |= entry.needs
    return [Route(key, data=tuple(data))] if data else []


def find_routes(
    key: Node,
    earlier: Mapping[str, Node],
    fingerprints: Fingerprints,
    formulas: Mapping[str, Node] | None = None,
) -> list[Route]:
    """Every route to `key`, given the quantity that each earlier part is for, or its formula."""
    found: dict[Node, Route] = {}
    # A student may have used some earlier answers, and worked the rest afresh.
    pending: list[frozenset[str]] = [frozenset()]
    for unused in pending:
        sources = {part: tree for part, tree in earlier.items() if part not in unused}
        finder = _RouteFinder(sources, fingerprints)
        finder.formulas = {x: part for part, x in (formulas or {}).items() if part not in unused}
        for route in (Route(tree, bypassed=unused) for tree in finder.ways_to(key)):
            if route.parts and route.tree not in found and len(found) < ROUTES_LIMIT:
                found[route.tree] = route
                pending += [unused | {part} for part in route.parts]
    routes = list(found.values())
    return routes + [
        replace(route, tree=tree, shortcut=True)
        for route in routes
        for tree in _shortcuts(route.tree)
    ]


class _RouteFinder:
    """Rewrites a key, putting in the earlier answers wherever their quantities stand."""

    def __init__(self, earlier: Mapping[str, Node], fingerprints: Fingerprints) -> None:
        self.fingerprints = fingerprints
        self.estimates = fingerprints.estimates
        self.entries = definitions(self.estimates.exercise, counting=True)
        self.expansions_left = _EXPANSIONS_LIMIT
        self.known: dict[Hashable, Node] = {}
        # The factors or terms of earlier keys, which a longer product or sum may hold.
        self.pieces: list[tuple[str, Counter[Hashable], Node]] = []
        self.formulas: dict[Node, str] = {}  # the earlier parts that ask for these formulas
        self._open: set[Node] = set()  # AIC may be had from BIC, and BIC from AIC
        for part, tree in earlier.items():
            self.learn(tree, Name(answer_name(part)))

    def learn(self, quantity: Node, answer: Node) -> None:
        if isinstance(quantity, Number | Label):
            return
        self.known[quantity] = answer
        for function in ("*", "+") if isinstance(quantity, Call) else ():
            if len(pieces := _pieces(quantity, function)) > 1:
                self.pieces.append((function, Counter(map(self.identity, pieces)), answer))
        self.known[self.fingerprints.of(quantity) or quantity] = answer
        first = self.fingerprints.of(quantity) and self.fingerprints.series(quantity)[0]
        if isinstance(first, dict):
            listed = self.fingerprints.of(call("entries", quantity))
            self.known.setdefault(listed or quantity, call("entries", answer))
        match quantity:
            case Name(name) if name in self.entries:
                self.learn(self.entries[name], answer)
            case Table(rows):
                for label, entry in rows:
                    self.learn(entry, call("at", answer, Label(label)))
            case Items(items):
                for position, entry in enumerate(items, 1):
                    self.learn(entry, call("at", answer, number(position)))
            case Call(_, (Call("^", (base, exponent)),)) if is_estimate(quantity):
                root = replace(quantity, arguments=(base,))
                if exponent == TWO:
                    self.known.setdefault(root, call("sqrt", answer))

    def through(self, node: Node) -> Node:
        if answer := self.known.get(node) or self.known.get(self.fingerprints.of(node) or node):
            match free_indices(node), answer:
                case (), _:
                    return answer
                case (index,), Name(name):
                    return Entry(name, index)
        if isinstance(node, Entry):
            whole = self.through(Name(node.name))
            if isinstance(whole, Name) or free_indices(whole):
                return substitute(node, {node.name: whole})
            return node
        if is_model_call(node) and (implied := self.implied(node)):
            return implied
        if regrouped := self.regrouped(node):
            return regrouped
        match node:
            case Call("formula_at", (formula,)) if formula in self.formulas:
                point = {name: self.through(tree) for name, tree in setting(node, "at")}
                return formula_at(self.formulas[formula], point)
        for found in self.rewritten(node):
            return found
        return node if is_model_call(node) else map_children(node, self.through)

    def ways_to(self, key: Node) -> list[Node]:
        """A standard error may come from the observed information, or from the expected."""
        first = self.through(key)
        has_others = is_model_call(key) and MODEL_FUNCTIONS[key.function].equivalents
        return [first, *self.rewritten(key)] if has_others and key not in self.known else [first]

    def rewritten(self, node: Node) -> Iterator[Node]:
        """Each other way to write the quantity that leads to an earlier answer."""
        others = MODEL_FUNCTIONS[node.function].equivalents if is_model_call(node) else None
        for longer in chain([self.expanded(node)], others(node, self.estimates) if others else ()):
            if longer is not None and self.expansions_left > 0 and node not in self._open:
                self.expansions_left -= 1
                self._open.add(node)
                found = self.through(longer)
                self._open.remove(node)
                if Route(found).parts:
                    yield found

    def implied(self, later: Call) -> Node | None:
        """The call under an earlier answer that settles it, as a posterior does its mean."""
        for known, answer in reversed(self.known.items()):
            if isinstance(known, Call) and is_model_call(known):
                implies = MODEL_FUNCTIONS[known.function].implies
                if found := implies and implies(known, answer, later, self.estimates):
                    return found
        return None

    def identity(self, piece: tuple[Node, bool]) -> Hashable:
        return self.fingerprints.of(piece[0]) or piece[0], piece[1]

    def regrouped(self, node: Node) -> Node | None:
        """t·s/√N as t times an earlier s/√N, and likewise for a sum."""
        for function, wanted, answer in reversed(self.pieces):
            pieces = _pieces(node, function)
            if len(pieces) <= wanted.total() or not wanted <= Counter(map(self.identity, pieces)):
                continue
            left = wanted.copy()
            for piece in pieces:
                left[self.identity(piece)] -= 1
                if left[self.identity(piece)] < 0:
                    operator = _INVERSES[function] if piece[1] else function
                    answer = call(operator, answer, self.through(piece[0]))
            return answer
        return None

    def expanded(self, node: Node) -> Node | None:
        """The quantity in terms of those that come just before it."""
        if isinstance(node, Name):
            return self.entries.get(node.name)
        if not isinstance(node, Call) or not is_model_call(node):
            return None
        if is_estimate(node):
            return self.expanded_estimate(node)
        likelihood = replace(node, function="likelihood")
        if node.function == "log_likelihood" and likelihood in self.known:
            return call("ln", likelihood)
        formula = self.estimates.at_point(node)
        return None if formula == node else formula

    def expanded_estimate(self, estimate: Call) -> Node | None:
        given = setting(estimate, "given")
        (of,) = estimate.arguments
        parameters = self.estimates.model(given).parameters
        if isinstance(of, Name):
            formula = self.estimates.derivation(method_of(estimate), given).sequential.get(of.name)
        elif isinstance(of, Entry):
            return call("at", replace(estimate, arguments=(Name(of.name),)), _position(of))
        else:
            formula = of
        scalars = (Name(p.name) for p in parameters if p.length is None)
        lagrange = map(Name, multipliers(self.estimates.model(given)).values())
        each = {name.name: replace(estimate, arguments=(name,)) for name in (*scalars, *lagrange)}
        vectors = {p.name for p in parameters} - each.keys()
        if formula is None or vectors & free_names(formula):
            return None
        return substitute(formula, each)


def _pieces(tree: Node, function: str, inverted: bool = False) -> list[tuple[Node, bool]]:
    """The factors of a product or terms of a sum, and whether each divides or is taken away."""
    if not isinstance(tree, Call) or tree.function not in (function, _INVERSES[function]):
        return [(tree, inverted)]
    flips = tree.function != function
    return [
        piece
        for n, argument in enumerate(tree.arguments)
        for piece in _pieces(argument, function, inverted != (flips and n > 0))
    ]


def _position(entry: Entry) -> Node:
    return number(entry.index) if isinstance(entry.index, int) else Name(entry.index)


def _shortcuts(tree: Node) -> Iterator[Node]:
    """Σ(y − m)² as Σy² − Σym and as Σy² − Σm², which is how it is done on a calculator."""
    for node in nodes(tree):
        if not isinstance(node, Reduction) or node.function not in ("sum", "mean"):
            continue
        match node.body:
            case Call("^", (residual, exponent)) if exponent == TWO:
                seen, fitted = _seen_and_fitted(terms(residual))
            case _:
                continue
        if seen and fitted:
            y, m = add(*seen), negate(add(*fitted))
            for explained in (call("*", y, m), call("^", m, TWO)):
                shortcut = replace(node, body=call("-", call("^", y, TWO), explained))
                yield replace_nodes(tree, dict[Node, Node]({node: shortcut}).get)


def _seen_and_fitted(parts: Sequence[Node]) -> tuple[list[Node], list[Node]]:
    """The first term that is an observation alone, and the rest, if they hold an earlier answer."""
    seen = [part for part in parts if free_indices(part) and not Route(part).parts][:1]
    fitted = [part for part in parts if part not in seen]
    return seen, fitted if any(Route(part).parts for part in fitted) else []
