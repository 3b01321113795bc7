"""Whether an answer that misses the key rightly follows from the student's earlier answers."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from grader.document.results import Outcome, PartResult
from grader.errors import GraderError
from grader.exercise.compile.routes import CompiledRoute
from grader.exercise.diagnosis.numerals import number_entries
from grader.exercise.parts.base import PartKey
from grader.exercise.scoring.accounts import Account, agreement, rounds
from grader.exercise.scoring.derivation_stages import by_formulas, their_formulas
from grader.exercise.scoring.rounding import by_arithmetic, by_rounding, carried_further, is_same
from grader.exercise.scoring.salvage import meanings
from grader.exercise.variant.keys import Key
from grader.marking.equivalence.meter import OverworkedError
from grader.marking.outcome import Mark, Verdict
from grader.marking.values import reals, value_of
from grader.notation.edit import free_names
from grader.notation.figures import to_float
from grader.notation.problems import NoValueError
from grader.notation.tree import Name, Node
from grader.notation.values import Value

_TRIVIAL = {0.0, 1.0, -1.0, float("inf"), float("-inf")}


@dataclass(frozen=True, slots=True)
class _Earlier:
    value: Value
    right: Value | None  # the key, where the answer is a number
    accepted: bool


def accounts(
    key: Key, part: PartKey, answer: Node, results: Mapping[str, PartResult]
) -> list[Account]:
    """The ways in which an answer that misses the key may still be right work."""
    found: list[Account] = []
    # An answer with no value in reach, or an earlier one, accounts for nothing.
    with suppress(NoValueError, OverworkedError):
        for account in _accounts(key, part, answer, results):
            found.append(account)
            if account.rounding_only and account.parts and all(account.entries):
                break
    return found


def _accounts(
    key: Key, part: PartKey, answer: Node, results: Mapping[str, PartResult]
) -> Iterator[Account]:
    numbers = map(value_of, number_entries(answer))
    is_possible = not part.kind.is_numeric or part.is_possible(tuple(numbers))
    for work in _earlier_readings(key, part, results):
        yield from (x for x in work.by_routes(part, answer) if x.rounding_only or is_possible)
        if part.kind.is_numeric and not part.tolerance.is_whole:
            yield from by_arithmetic(part, answer, work.accepted_numbers())
        if is_possible:
            yield from by_formulas(key, part, answer, work.wrong)
    if part.kind.is_numeric:
        yield from by_rounding(key, part, answer)


def _earlier_readings(
    key: Key, part: PartKey, results: Mapping[str, PartResult]
) -> Iterator["_EarlierAnswers"]:
    """The earlier answers; twice, if one of them has a second likely meaning."""
    marks: dict[str, list[Mark]] = {}
    for name, result in results.items():
        if result.outcome is Outcome.CORRECT and result.mark:
            marks[name] = [result.mark]
        elif result.outcome is not Outcome.BLANK:
            earlier = key.part(name)
            if name in part.compiled.sources or (part.kind.is_scalar and earlier.kind.is_scalar):
                marks[name] = meanings(earlier, result)
    for n in range(max(map(len, marks.values()), default=0)):
        chosen = {name: found[min(n, len(found) - 1)] for name, found in marks.items() if found}
        read = {name: mark.tree for name, mark in chosen.items() if mark.tree}
        yield _EarlierAnswers(key, read, {x for x in read if chosen[x].verdict is Verdict.CORRECT})


def gives_key(part: PartKey, way: CompiledRoute, rights: Mapping[str, Value]) -> bool:
    """A route must give the key from the right answers, as a shortcut does only at a maximum."""
    if len(rights) < len(way.parts):
        return not way.route.shortcut
    value = way(part.dataset, rights)
    if part.kind.is_numeric:
        return is_same(part.comparable(value), part.value)
    return part.matches(part.question_after(value), part.reference)


class _EarlierAnswers:
    """A student's earlier answers, as values."""

    def __init__(self, key: Key, read: Mapping[str, Node], accepted: set[str]) -> None:
        self.key = key
        self.read = read
        self.accepted = accepted
        self.wrong = {name: tree for name, tree in read.items() if name not in accepted}
        self._earlier: dict[str, _Earlier | None] = {}

    def accepted_numbers(self) -> dict[str, tuple[Value, Value]]:
        """What was typed and what is right, for each accepted answer that is in numbers."""
        numeric = (
            name for name in self.read if name in self.accepted and self.key.part(name).numbers
        )
        found = {name: self.earlier(name) for name in numeric}
        return {name: (e.value, e.right) for name, e in found.items() if e and e.right is not None}

    def by_routes(self, part: PartKey, answer: Node) -> Iterator[Account]:
        for way in part.compiled.value_routes:
            # With so few options, one of many routes would fit by chance.
            if part.kind.has_options and any(map(self.earlier, way.route.bypassed)):
                continue
            # Their earlier answer may lead nowhere, as a negative variance has no root.
            with suppress(GraderError):
                yield from self._by_route(part, answer, way)

    def _by_route(self, part: PartKey, answer: Node, way: CompiledRoute) -> Iterator[Account]:
        formulas = way.route.formulas
        found = {x: e for x in way.parts if x not in formulas and (e := self.earlier(x))}
        theirs = their_formulas(self.key, formulas, self.wrong)
        # Where they gave no answer, they may have worked with the right one.
        unanswered = {x: self.key.part(x).value for x in way.parts if x not in self.read}
        assumed = {name: value for name, value in unanswered.items() if value is not None}
        if len(found) + len(assumed) + len(formulas) < len(way.parts) or theirs is None:
            return
        typed = assumed | {name: earlier.value for name, earlier in found.items()}
        rights = assumed | {name: e.right for name, e in found.items() if e.right is not None}
        rounded = {x: (typed[x], rights[x]) for x in found if x in rights and found[x].accepted}
        accepted = all(e.accepted for e in found.values()) and self.wrong.keys().isdisjoint(
            formulas
        )
        if accepted and not rounded:
            return
        for further in ({}, *carried_further(rounded)):
            value = way(part.dataset, typed | further, theirs)
            if accepted and part.tolerance.is_whole:
                entries = rounds(part, value, answer)
            else:
                entries = agreement(part, part.question_after(value), answer)
            if any(entries) and gives_key(part, way, rights):
                used = tuple(name for name in way.parts if name in self.read)
                yield Account(entries, used, accepted, value)
                if all(entries):
                    return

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
        if not accepted and (trivial or not part.is_possible(value)):
            return None
        return _Earlier(value, part.value, accepted)

    def _of_formula(self, part: PartKey, tree: Node, accepted: bool) -> _Earlier | None:
        if not accepted and not part.compiled.is_substantial(tree):
            return None
        estimates = self._estimates_of(part, tree)
        values = {**part.dataset.values, **{name: e.value for name, e in estimates.items()}}
        value = part.compiled.in_data(tree, tuple(estimates))(values)
        if not accepted and not part.is_possible(value):
            return None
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
