"""Routes: the ways in which a number can be calculated from the answers to earlier parts.

A route is the part's formula with earlier answers in the place of the quantities that they are
for. It is found once an exercise, and holds for every student.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

from grader.errors import ExerciseError
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.quantity import Dataset
from grader.exercise.compile.symbols import definitions
from grader.exercise.data.formulas import SpecFormula
from grader.exercise.spec.model_calls import (
    MODEL_FUNCTIONS,
    is_estimate,
    is_model_call,
    method_of,
    model_calls,
    setting,
)
from grader.inference.symbolic.algebra import add, negate, terms
from grader.marking.values import is_real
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
from grader.notation.evaluate.arithmetic import is_infinite
from grader.notation.figures import rational, round_figures
from grader.notation.tree import Call, Entry, Items, Label, Name, Node, Number, Reduction, Table

ROUTES_LIMIT = 12
_EXPANSIONS_LIMIT = 200
_PREFIX = "answer to "
_TWO = number(2)
_FIGURES = 12
# Unrelated answers to one set of data are often both 2/3, and hardly ever both 37/113.
_SIMPLE_DENOMINATOR = 50

Fingerprint: TypeAlias = tuple[str, ...]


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


class Fingerprints:
    """A formula's values on the fixed samples, which show that D/N and mle(theta) are one."""

    def __init__(self, estimates: Estimates) -> None:
        self.estimates = estimates
        self._samples = [Dataset(estimates, data) for data in estimates.exercise.samples]
        self._found: dict[Node, Fingerprint | None] = {}

    def of(self, tree: Node) -> Fingerprint | None:
        if tree not in self._found:
            try:
                self._found[tree] = self._evaluate(self.estimates.closed(tree))
            except ExerciseError:
                # Undefined on some sample: it can still be matched as it is written.
                self._found[tree] = None
        return self._found[tree]

    def _evaluate(self, tree: Node) -> Fingerprint | None:
        names = free_names(tree)
        known = names <= self._samples[0].values.keys() | self.estimates.exercise.data.names
        if not names or not known or free_indices(tree) or model_calls(tree):
            return None
        formula = SpecFormula(tree, self.estimates.exercise.text_place)
        values = [formula(sample.values) for sample in self._samples]
        numbers = [rational(x) for x in values if is_real(x) and not is_infinite(x)]
        if len(numbers) < len(values):
            return None
        if len(set(numbers)) < 3 and all(x.denominator < _SIMPLE_DENOMINATOR for x in numbers):
            return None
        return tuple(str(round_figures(x, _FIGURES)) for x in numbers)


def find_routes(key: Node, earlier: Mapping[str, Node], fingerprints: Fingerprints) -> list[Route]:
    """Every route to `key`, given the quantity that each earlier part is for."""
    found: dict[Node, Route] = {}
    # A student may have used some earlier answers, and worked the rest afresh.
    pending: list[frozenset[str]] = [frozenset()]
    for unused in pending:
        sources = {part: tree for part, tree in earlier.items() if part not in unused}
        route = Route(_Finder(sources, fingerprints).through(key))
        if route.parts and route.tree not in found and len(found) < ROUTES_LIMIT:
            found[route.tree] = route
            pending += [unused | {part} for part in route.parts]
    routes = list(found.values())
    return routes + [Route(tree, True) for route in routes for tree in _shortcuts(route.tree)]


class _Finder:
    def __init__(self, earlier: Mapping[str, Node], fingerprints: Fingerprints) -> None:
        self.fingerprints = fingerprints
        self.estimates = fingerprints.estimates
        self.entries = definitions(self.estimates.exercise, counting=True)
        self.allowance = _EXPANSIONS_LIMIT
        self.known: dict[Node | Fingerprint, Node] = {}
        for part, tree in earlier.items():
            self.learn(tree, Name(answer_name(part)))

    def learn(self, quantity: Node, answer: Node) -> None:
        if isinstance(quantity, Number | Label):
            return
        self.known[quantity] = answer
        self.known[self.fingerprints.of(quantity) or quantity] = answer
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
        if answer := self.known.get(node) or self.known.get(self.fingerprints.of(node) or node):
            return answer
        if isinstance(node, Entry):
            whole = self.through(Name(node.name))
            if isinstance(whole, Name) or free_indices(whole):
                return substitute(node, {node.name: whole})
            return node
        if is_model_call(node) and (implied := self.implied(node)):
            return implied
        if (longer := self.expanded(node)) is not None and self.allowance > 0:
            self.allowance -= 1
            if Route(found := self.through(longer)).parts:
                return found
        return node if is_model_call(node) else map_children(node, self.through)

    def implied(self, later: Call) -> Node | None:
        """The call under an earlier answer that settles it, as a posterior does its mean."""
        for known, answer in reversed(self.known.items()):
            if isinstance(known, Call) and is_model_call(known):
                implies = MODEL_FUNCTIONS[known.function].implies
                if found := implies and implies(known, answer, later, self.estimates):
                    return found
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
                yield replace_nodes(tree, dict[Node, Node]({node: shortcut}).get)


def _seen_and_fitted(parts: Sequence[Node]) -> tuple[list[Node], list[Node]]:
    """The first term that is an observation alone, and the rest, if they hold an earlier answer."""
    seen = [part for part in parts if free_indices(part) and not Route(part).parts][:1]
    fitted = [part for part in parts if part not in seen]
    return seen, fitted if any(Route(part).parts for part in fitted) else []
