"""Routes by elimination: solve earlier keys for some of the data, and put that into a later key.

From the answer [a + D, b + N − D], a and b are eliminated from (a + D − 1)/(a + b + N − 2).
What is left does not change with D or N, so the key can be worked out from that answer.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, islice

from grader.errors import ExerciseError
from grader.exercise.compile.fingerprints import Fingerprints, digest
from grader.exercise.compile.routes import CompiledRoute, Route, answer_name
from grader.exercise.compile.samples import nudged, with_entries
from grader.exercise.compile.symbols import inlined
from grader.exercise.data.formulas import LENGTH, Values
from grader.exercise.spec.model_calls import is_model_call, model_calls
from grader.inference.symbolic.algebra import is_sum
from grader.marking.values import reals
from grader.notation.edit import (
    call,
    children,
    free_indices,
    free_names,
    indexed_vectors,
    map_children,
    nodes,
    number,
    replace_nodes,
)
from grader.notation.functions import COMPARISONS
from grader.notation.tree import Call, Constant, Items, Label, Name, Node, Number, Reduction, Table
from grader.notation.values import Value

_MOST_ENTRIES = 4
_MOST_WAYS = 6  # of choosing what to eliminate
_MOST_PAIRS = 10
_LOGIC = (*COMPARISONS, "and", "or", "not")
_INVERSES = {"ln": "exp", "exp": "ln", "neg": "neg"}
_INVERTIBLE = {"+", "-", "*", "/", "^", "sqrt", *_INVERSES}

# A student's answer, or an entry of it, and the formula that it is the value of.
_Equation = tuple[Node, Node]


def solved_for(unknown: Node, tree: Node, value: Node) -> Node | None:
    """The unknown, given that the tree has this value. It must occur just once."""
    if sum(node == unknown for node in nodes(tree)) != 1:
        return None
    while tree != unknown:
        if not isinstance(tree, Call) or tree.function not in _INVERTIBLE:
            return None
        at = next(n for n, argument in enumerate(tree.arguments) if unknown in nodes(argument))
        value = _undone(tree, at, value)
        tree = tree.arguments[at]
    return value


def _undone(operation: Call, at: int, value: Node) -> Node:
    """The argument at this position, given the result."""
    others = [argument for n, argument in enumerate(operation.arguments) if n != at]
    other = call(operation.function, *others) if len(others) > 1 else (*others, value)[0]
    match operation.function, at:
        case "+", _:
            return call("-", value, other)
        case "*", _:
            return call("/", value, other)
        case "-", 0:
            return call("+", value, other)
        case "/", 0:
            return call("*", value, other)
        case "-" | "/", _:
            return call(operation.function, other, value)
        case "^", 0:
            return call("^", value, call("/", number(1), other))
        case "^", _:
            return call("/", call("ln", value), call("ln", other))
        case "sqrt", _:
            return call("^", value, number(2))
    return call(_INVERSES[operation.function], value)


def eliminations(
    key: Node, earlier: Mapping[str, Node], fingerprints: Fingerprints
) -> Iterator[Route]:
    """The routes from one earlier part, or from two sums, such as a posterior's parameters."""
    search = _Elimination(key, fingerprints)
    equations = {
        part: found for part in earlier if (found := search.equations(part, earlier[part]))
    }
    for part in equations:
        yield from search.routes(equations[part], {part: earlier[part]})
    singles = [part for part in reversed(equations) if len(equations[part]) == 1]
    sums = [part for part in singles if is_sum(equations[part][0][1])]
    for pair in islice(combinations(sums, 2), _MOST_PAIRS):
        both = [equation for part in pair for equation in equations[part]]
        yield from search.routes(both, {part: earlier[part] for part in pair})


class _Elimination:
    def __init__(self, key: Node, fingerprints: Fingerprints) -> None:
        self.fingerprints = fingerprints
        self._alike: dict[Hashable, Node] = {}
        self.key = self._in_atoms(key)
        self.is_closed = not model_calls(self.key)
        self.atoms = set(_atoms(self.key))
        if not self.is_closed:
            model = fingerprints.estimates.model()
            self.atoms = set(map(Name, model.data_names(model.methods[-1]) & set(self._data)))

    @property
    def _data(self) -> Mapping[str, object]:
        return self.fingerprints.datasets[0].data

    def _in_atoms(self, tree: Node) -> Node:
        """The formula in the data, with equal sums and counts written in one way."""
        closed = self.fingerprints.estimates.closed(tree)
        return self._canonical(inlined(closed, self.fingerprints.exercise, ()))

    def _canonical(self, tree: Node) -> Node:
        if isinstance(tree, Reduction) and tree.function == "mean" and not tree.limits:
            for vector in indexed_vectors(tree.body, tree.index)[:1]:
                total = self._canonical(Reduction("sum", tree.index, tree.body))
                size: Node = call("len", Name(vector))
                is_length = self.fingerprints.series(size) == self.fingerprints.series(Name(LENGTH))
                return call("/", total, Name(LENGTH) if is_length else size)
        if not _is_atom(tree):
            return map_children(tree, self._canonical)
        if isinstance(tree, Name) or is_model_call(tree) or free_indices(tree):
            return tree
        return self._alike.setdefault(self.fingerprints.of(tree) or tree, tree)

    def equations(self, part: str, quantity: Node) -> list[_Equation]:
        answer, tree = Name(answer_name(part)), self._in_atoms(quantity)
        found: list[_Equation] = [(answer, tree)]
        if isinstance(tree, Items):
            found = [(call("at", answer, number(n)), x) for n, x in enumerate(tree.items, 1)]
        elif isinstance(tree, Table):
            found = [(call("at", answer, Label(label)), x) for label, x in tree.rows]
        usable = [
            (entry, formula)
            for entry, formula in found
            if not (model_calls(formula) or free_indices(formula))
            and not self.fingerprints.unknowns(formula)
            and not self.atoms.isdisjoint(_atoms(formula))
        ]
        return usable if len(usable) <= _MOST_ENTRIES else []

    def routes(self, equations: Sequence[_Equation], sources: Mapping[str, Node]) -> list[Route]:
        ways = list(islice(self._solutions(equations, {}), 1 if self.is_closed else _MOST_WAYS))
        if not ways or not self._depends_only_on(equations, ways[0], sources):
            return []
        # A search of the model may refuse one way's data, such as a prior with a < 0.
        return list(map(self._route, ways))

    def _solutions(
        self, equations: Sequence[_Equation], solved: dict[Node, Node]
    ) -> Iterator[dict[Node, Node]]:
        if not equations:
            yield solved
            return
        (answer, formula), *rest = equations
        formula = replace_nodes(formula, solved.get)
        for atom in dict.fromkeys(_atoms(formula)):
            if atom in self.atoms and (value := solved_for(atom, formula, answer)):
                new: dict[Node, Node] = {atom: value}
                before = {x: replace_nodes(tree, new.get) for x, tree in solved.items()}
                yield from self._solutions(rest, before | new)

    def _route(self, solved: Mapping[Node, Node]) -> Route:
        if self.is_closed:
            return Route(replace_nodes(self.key, solved.get))
        data = tuple((atom.name, tree) for atom, tree in solved.items() if isinstance(atom, Name))
        return Route(self.key, data=data)

    def _depends_only_on(
        self,
        equations: Sequence[_Equation],
        solved: Mapping[Node, Node],
        sources: Mapping[str, Node],
    ) -> bool:
        """Whether the route still gives the key when the other data in the equations change."""
        fingerprints, sides = self.fingerprints, _numbers_compared(self.key)
        route = replace(self._route(solved), tree=_numbers_compared(self._route(solved).tree))
        right = fingerprints.series(sides)[0]
        if right is None or not any(True for _ in reals(right)):
            return False
        atoms = dict.fromkeys(x for _, formula in equations for x in _atoms(formula))
        others = [atom for atom in atoms if atom not in solved]
        if all(isinstance(atom, Name) for atom in solved):
            if not others and len(equations) == 1:
                return False  # It only restates one number of the data.
        else:  # Whoever has a sum has the number of its terms too.
            others = [atom for atom in others if atom != Name(LENGTH)]
        answers = {part: fingerprints.series(tree)[0] for part, tree in sources.items()}
        known = {part: value for part, value in answers.items() if value is not None}
        if known != answers:
            return False
        with suppress(ExerciseError):
            return all(digest(self._after_change(x, route, known)) == digest(right) for x in others)
        return False

    def _after_change(self, atom: Node, route: Route, answers: Values) -> Value:
        fingerprints, dataset = self.fingerprints, self.fingerprints.datasets[0]
        if self.is_closed:
            moved: dict[Node, Node] = {atom: call("+", atom, number(1))}
            route = Route(replace_nodes(route.tree, moved.get))
        else:
            names = free_names(atom) & self._data.keys()
            dataset = with_entries(dataset, {x: _first_nudged(dataset.data[x]) for x in names})
        compiled = CompiledRoute(route, fingerprints.exercise.text_place, fingerprints.estimates)
        return compiled(dataset, answers, extra=fingerprints.arbitrary(self.key, 0))


def _first_nudged(value: Value) -> Value:
    """Changed as little as may be, so that what is solved for stays in its range."""
    return (nudged(value[0], 1), *value[1:]) if isinstance(value, tuple) else nudged(value, 1)


def _numbers_compared(tree: Node) -> Node:
    """A condition as the numbers in it, since a yes stays a yes through most changes."""
    if isinstance(tree, Items) or (isinstance(tree, Call) and tree.function in _LOGIC):
        return Items(tuple(map(_numbers_compared, children(tree))))
    return tree


def _is_atom(tree: Node) -> bool:
    """A name, a sum or a count: what arithmetic starts from."""
    if isinstance(tree, Call):
        return tree.function not in (*_INVERTIBLE, *_LOGIC)
    return not isinstance(tree, Number | Constant | Label | Items | Table)


def _atoms(tree: Node) -> Iterator[Node]:
    if _is_atom(tree):
        yield tree
    else:
        for child in children(tree):
            yield from _atoms(child)
