"""The ways in which a number can be worked out from the answers to earlier parts.

A route is the part's formula with earlier answers in the place of the quantities that they are
for. It is found once an exercise, and holds for every student.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from grader.exercise.compile.fingerprint import Likeness, Likenesses
from grader.exercise.compile.symbols import definitions
from grader.exercise.spec.quantities import is_estimate, is_model_call, method_of, setting
from grader.inference.symbolic.algebra import add, negate, terms
from grader.notation.edit import (
    call,
    free_indices,
    free_names,
    map_children,
    nodes,
    number,
    substitute,
)
from grader.notation.tree import Call, Entry, Items, Label, Name, Node, Number, Reduction, Table

ROUTES_LIMIT = 12
_EXPANSIONS_LIMIT = 200
_PREFIX = "answer to "
_TWO = number(2)


def answer_name(part_id: str) -> str:
    """The name that stands for a student's answer in a route. No entry can have it."""
    return _PREFIX + part_id


@dataclass(frozen=True)
class Route:
    tree: Node
    # A shortcut of the textbooks, which is the key's own formula only at the exact estimates.
    shortcut: bool = False

    @cached_property
    def parts(self) -> tuple[str, ...]:
        names = sorted(name for name in free_names(self.tree) if name.startswith(_PREFIX))
        return tuple(name.removeprefix(_PREFIX) for name in names)


def find_routes(key: Node, earlier: Mapping[str, Node], likenesses: Likenesses) -> list[Route]:
    """Every route to `key`, given the quantity that each earlier part is for."""
    found: dict[Node, Route] = {}
    # A student may have used some earlier answers, and worked the rest afresh.
    pending: list[frozenset[str]] = [frozenset()]
    for unused in pending:
        sources = {part: tree for part, tree in earlier.items() if part not in unused}
        route = Route(_Finder(sources, likenesses).through(key))
        if route.parts and route.tree not in found and len(found) < ROUTES_LIMIT:
            found[route.tree] = route
            pending += [unused | {part} for part in route.parts]
    routes = list(found.values())
    return routes + [Route(tree, True) for route in routes for tree in _shortcuts(route.tree)]


class _Finder:
    def __init__(self, earlier: Mapping[str, Node], likenesses: Likenesses) -> None:
        self.likenesses = likenesses
        self.estimates = likenesses.estimates
        self.entries = definitions(self.estimates.exercise, counting=True)
        self.allowance = _EXPANSIONS_LIMIT
        self.known: dict[Node | Likeness, Node] = {}
        for part, tree in earlier.items():
            self.learn(tree, Name(answer_name(part)))

    def learn(self, quantity: Node, answer: Node) -> None:
        if isinstance(quantity, Number | Label):
            return
        self.known[quantity] = answer
        self.known[self.likenesses.of(quantity) or quantity] = answer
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
                if exponent == _TWO:
                    self.known.setdefault(root, call("sqrt", answer))

    def through(self, node: Node) -> Node:
        if answer := self.known.get(node) or self.known.get(self.likenesses.of(node) or node):
            return answer
        if isinstance(node, Entry):
            whole = self.through(Name(node.name))
            if isinstance(whole, Name) or free_indices(whole):
                return substitute(node, {node.name: whole})
            return node
        if (longer := self.one_step(node)) is not None and self.allowance > 0:
            self.allowance -= 1
            if Route(found := self.through(longer)).parts:
                return found
        return node if is_model_call(node) else map_children(node, self.through)

    def one_step(self, node: Node) -> Node | None:
        """The quantity in terms of those that come just before it."""
        if isinstance(node, Name):
            return self.entries.get(node.name)
        if not isinstance(node, Call) or not is_model_call(node):
            return None
        if is_estimate(node):
            return self.estimate_step(node)
        likelihood = replace(node, function="likelihood")
        if node.function == "log_likelihood" and likelihood in self.known:
            return call("ln", likelihood)
        formula = self.estimates.at_point(node)
        return None if formula == node else formula

    def estimate_step(self, estimate: Call) -> Node | None:
        given = setting(estimate, "given")
        (of,) = estimate.arguments
        parameters = self.estimates.model(given).parameters
        if isinstance(of, Name):
            formula = self.estimates.derivation(method_of(estimate), given).steps.get(of.name)
        elif isinstance(of, Entry):
            return call("at", replace(estimate, arguments=(Name(of.name),)), _position(of))
        else:
            formula = of
        scalars = (Name(p.name) for p in parameters if p.length is None)
        each = {name.name: replace(estimate, arguments=(name,)) for name in scalars}
        vectors = {p.name for p in parameters} - each.keys()
        if formula is None or vectors & free_names(formula):
            return None
        return substitute(formula, each)


def _position(entry: Entry) -> Node:
    return number(entry.index) if isinstance(entry.index, int) else Name(entry.index)


def _shortcuts(tree: Node) -> Iterator[Node]:
    """Σ(y − m)² as Σy² − Σym and as Σy² − Σm², which is how it is done on a calculator."""
    for node in nodes(tree):
        if not isinstance(node, Reduction) or node.function not in ("sum", "mean"):
            continue
        match node.body:
            case Call("^", (residual, exponent)) if exponent == _TWO:
                seen, fitted = _seen_and_fitted(terms(residual))
            case _:
                continue
        if seen and fitted:
            y, m = add(*seen), negate(add(*fitted))
            for explained in (call("*", y, m), call("^", m, _TWO)):
                shortcut = replace(node, body=call("-", call("^", y, _TWO), explained))
                yield _swapped(tree, node, shortcut)


def _seen_and_fitted(parts: Sequence[Node]) -> tuple[list[Node], list[Node]]:
    """The first term that is an observation alone, and the rest, if they hold an earlier answer."""
    seen = [part for part in parts if free_indices(part) and not Route(part).parts][:1]
    fitted = [part for part in parts if part not in seen]
    return seen, fitted if any(Route(part).parts for part in fitted) else []


def _swapped(tree: Node, old: Node, new: Node) -> Node:
    return new if tree == old else map_children(tree, lambda child: _swapped(child, old, new))
