"""Whether an answer that misses the key rightly follows from the student's earlier answers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from grader.document.results import Outcome, PartResult
from grader.errors import GraderError
from grader.exercise.compile.quantity import Quantity
from grader.exercise.compile.routes import Route, answer_name
from grader.exercise.parts.base import PartKey
from grader.exercise.scoring.derivation_stages import follows_from_formulas
from grader.exercise.scoring.rounding import carried_further, follows_by_arithmetic, is_same
from grader.exercise.variant.keys import Key
from grader.marking.values import reals
from grader.notation.edit import free_names
from grader.notation.figures import to_float
from grader.notation.tree import Name, Node
from grader.notation.values import Value

_TRIVIAL = {0.0, 1.0, -1.0, float("inf"), float("-inf")}


@dataclass(frozen=True, slots=True)
class Followed:
    parts: tuple[str, ...]
    rounding_only: bool  # every earlier answer that it rests on was accepted


@dataclass(frozen=True, slots=True)
class _Earlier:
    value: Value
    right: Value | None  # the key, where the answer is a number
    accepted: bool


def follows(
    key: Key, part: PartKey, answer: Node, results: Mapping[str, PartResult]
) -> Followed | None:
    """The best account of the answer: rounding first, and then a wrong earlier answer."""
    read = {name: r.mark.tree for name, r in results.items() if r.mark and r.mark.tree}
    work = _Work(key, read, {name for name in read if results[name].outcome is Outcome.CORRECT})
    wrong = {name: tree for name, tree in read.items() if name not in work.accepted}
    if part.kind.is_numeric:
        found = sorted(work.by_routes(part, answer), key=lambda way: not way.rounding_only)
        if found and found[0].rounding_only:
            return found[0]
        if used := follows_by_arithmetic(part, answer, work.accepted_numbers()):
            return Followed(used, rounding_only=True)
        if found:
            return found[0]
    used = follows_from_formulas(key, part, answer, wrong)
    return Followed(used, rounding_only=False) if used else None


class _Work:
    """A student's earlier answers, as values."""

    def __init__(self, key: Key, read: Mapping[str, Node], accepted: set[str]) -> None:
        self.key = key
        self.read = read
        self.accepted = accepted
        self._earlier: dict[str, _Earlier | None] = {}

    def accepted_numbers(self) -> dict[str, tuple[Value, Value]]:
        """What was typed and what is right, for each accepted answer that is in numbers."""
        numeric = (
            name for name in self.read if name in self.accepted and self.key.part(name).numbers
        )
        found = {name: self.earlier(name) for name in numeric}
        return {name: (e.value, e.right) for name, e in found.items() if e and e.right is not None}

    def by_routes(self, part: PartKey, answer: Node) -> Iterator[Followed]:
        for route, quantity in part.compiled.value_routes:
            found = {name: e for name in route.parts if (e := self.earlier(name))}
            if len(found) < len(route.parts):
                continue
            try:
                if self._leads_to(part, answer, route, quantity, found):
                    yield Followed(route.parts, all(e.accepted for e in found.values()))
            except GraderError:
                # Their earlier answer leads nowhere, as a negative variance has no root.
                continue

    def _leads_to(
        self, part: PartKey, answer: Node, route: Route, way: Quantity, found: dict[str, _Earlier]
    ) -> bool:
        def through(values: Mapping[str, Value]) -> Value:
            return way(part.dataset, {answer_name(name): v for name, v in values.items()})

        typed = {name: earlier.value for name, earlier in found.items()}
        rights = {name: e.right for name, e in found.items() if e.right is not None}
        rounded = {
            name: (typed[name], right) for name, right in rights.items() if found[name].accepted
        }
        tries = (typed, *({**typed, **further} for further in carried_further(rounded)))
        if not any(part.matches(part.question_for(through(values)), answer) for values in tries):
            return False
        # A route must give the key from the right answers, as a shortcut does only at a maximum.
        checkable = rights.keys() == typed.keys()
        return is_same(through(rights), part.value) if checkable else not route.shortcut

    def earlier(self, name: str) -> _Earlier | None:
        """An earlier answer, if there is one that later work can rest on."""
        if name in self.read and name not in self._earlier:
            try:
                self._earlier[name] = self._value(name, self.key.part(name))
            except GraderError:
                self._earlier[name] = None
        return self._earlier.get(name)

    def _value(self, name: str, part: PartKey) -> _Earlier | None:
        tree, accepted = self.read[name], name in self.accepted
        if part.kind.in_symbols:
            return self._of_formula(part, tree, accepted)
        value = part.comparable(part.compiled.in_data(tree, ())({}))
        trivial = _TRIVIAL.issuperset(map(to_float, reals(value))) and not part.kind.is_unordered
        return _Earlier(value, part.value, accepted) if accepted or not trivial else None

    def _of_formula(self, part: PartKey, tree: Node, accepted: bool) -> _Earlier | None:
        if not accepted and not part.compiled.is_substantial(tree):
            return None
        estimates = self._estimates_of(part, tree)
        values = {**part.dataset.values, **{name: e.value for name, e in estimates.items()}}
        value = part.compiled.in_data(tree, tuple(estimates))(values)
        return _Earlier(value, None, accepted and all(e.accepted for e in estimates.values()))

    def _estimates_of(self, part: PartKey, tree: Node) -> dict[str, _Earlier]:
        """Their own numbers for the other parameters in their estimator, such as b in σ²."""
        found = {}
        for name in self.read:
            ask = self.key.part(name).compiled.ask
            if ask is None or part.compiled.ask is None or ask.is_formula or ask.at:
                continue
            alike = (ask.method, ask.given) == (part.compiled.ask.method, part.compiled.ask.given)
            parameters = [p for p in free_names(tree) if ask.estimated == (Name(p),)]
            if alike and parameters and (earlier := self.earlier(name)):
                found[parameters[0]] = earlier
        return found
