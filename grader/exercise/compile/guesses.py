"""Routes by trial: usual operations on earlier keys, kept where they give a later key's values."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np

from grader.errors import ExerciseError
from grader.exercise.compile.fingerprints import Fingerprints, Series, digest
from grader.exercise.compile.routes import Route, answer_name, formula_at, slope_in, through
from grader.exercise.compile.samples import SAME
from grader.exercise.compile.symbols import inlined
from grader.exercise.data.formulas import LENGTH, SpecFormula, read_spec_formula
from grader.exercise.spec.model_calls import estimates_of, is_estimate
from grader.inference.model.model import Method
from grader.marking.values import is_real, reals
from grader.notation.edit import call, free_indices, nodes, number, substitute
from grader.notation.figures import to_float
from grader.notation.tree import Call, Entry, Items, Label, Name, Node, Number, Reduction
from grader.notation.values import Value, members

POOL_LIMIT = 12
_MOST_POINTS = 40

# What a student may do with earlier answers, however the spec's own formula goes about it.
_ARITHMETIC: tuple[tuple[str, int, Callable[..., Any]], ...] = (
    ("1 - a", 1, lambda a: 1 - a),
    ("1/a", 1, lambda a: 1 / a),
    ("a^2", 1, lambda a: a * a),
    ("2^a", 1, lambda a: 2**a),
    ("sqrt(a)", 1, np.sqrt),
    ("1/sqrt(a)", 1, lambda a: a**-0.5),
    ("ln(a)", 1, np.log),
    ("log2(a)", 1, np.log2),
    ("exp(a)", 1, np.exp),
    ("a/(1 - a)", 1, lambda a: a / (1 - a)),
    ("a + b", 2, operator.add),
    ("a - b", 2, operator.sub),
    ("a*b", 2, operator.mul),
    ("a/b", 2, operator.truediv),
    ("a/(a + b)", 2, lambda a, b: a / (a + b)),
    ("a^2 + b", 2, lambda a, b: a * a + b),
    ("1/(a*b)", 2, lambda a, b: 1 / (a * b)),
    ("sqrt(a/b)", 2, lambda a, b: np.sqrt(a / b)),
    ("a/sqrt(b)", 2, lambda a, b: a / np.sqrt(b)),
    ("a*b/(b - 1)", 2, lambda a, b: a * b / (b - 1)),
    ("a*b/c", 3, lambda a, b, c: a * b / c),
    ("a*b*c", 3, lambda a, b, c: a * b * c),
    ("a + b - c", 3, lambda a, b, c: a + b - c),
    ("a + b + c", 3, lambda a, b, c: a + b + c),
)
_WITH_A_SIZE = ("1/(a*b)", "a*b/(b - 1)")  # in which b can only be N
_OF_LISTS = ("add_k(a, 0)", "argmax(a)", "ln(a_i)", "exp(a_i)", "1 - a_i")
_SUMMARIES = ("sum", "max", "min")


def ways_to(target: float, operands: Any) -> Iterator[tuple[str, Callable[..., Any], list[int]]]:
    """Each operation that gives the target, with the positions of its operands."""
    grids = {1: [operands], 2: [operands[:, None], operands]}
    grids[3] = [operands[:, None, None], *grids[2]]
    for text, count, operation in _ARITHMETIC:
        with np.errstate(all="ignore"):
            close = abs(operation(*grids[count]) - target) <= SAME * abs(target)
        for at in np.argwhere(close).tolist() if close.any() else ():
            yield text, operation, at


class Guesses:
    def __init__(self, key: Node, fingerprints: Fingerprints) -> None:
        self.key, self.fingerprints = key, fingerprints
        self._series, self._unknowns = fingerprints.series, fingerprints.unknowns

    def _read(self, text: str) -> Node:
        return read_spec_formula(text, "abc", self.fingerprints.exercise.text_place)

    def _is_key(self, series: Series) -> bool:
        right = self._series(self.key)
        telling = self.fingerprints.of_series(right) or isinstance(right[0], str)
        return bool(telling) and list(map(digest, series)) == list(map(digest, right))

    def by_arithmetic(self, earlier: Mapping[str, Node], most_operands: int) -> Iterator[Route]:
        """The simplest arithmetic that gives the key, for each set of earlier answers."""
        pool = [x for part, tree in earlier.items() for x in self._operands(part, tree)]
        if not pool or (target := self._series(self.key)[0]) is None:
            return
        if not is_real(target) or isinstance(target, bool):
            return
        if same := [tree for tree, series in pool if self._is_key(series)]:
            yield Route(same[-1])
            return
        pool = pool[-POOL_LIMIT:]
        if self.fingerprints.exercise.model and None not in (size := self._series(Name(LENGTH))):
            pool.append((Name(LENGTH), size))
        used: list[set[str]] = []
        firsts = np.array([_floats(series)[0] for _, series in pool])
        for text, operation, at in ways_to(to_float(target), firsts):
            if len(set(at)) < len(at) or len(at) > most_operands:
                continue
            if text in _WITH_A_SIZE and pool[at[1]][0] != Name(LENGTH):
                continue
            if self._holds(operation, [pool[n][1] for n in at]):
                operands = {name: pool[n][0] for name, n in zip("abc", at, strict=False)}
                route = Route(substitute(self._read(text), operands))
                is_new = route.parts and not any(parts <= set(route.parts) for parts in used)
                if is_new and self._is_no_accident(route, earlier):
                    used.append(set(route.parts))
                    yield route

    def _is_no_accident(self, route: Route, earlier: Mapping[str, Node]) -> bool:
        """Small fractions agree by chance on a few samples, so those are tried on more."""
        fingerprints = self.fingerprints
        if fingerprints.of_series(self._series(self.key)[:2]) or self._unknowns(self.key):
            return True
        whole = substitute(route.tree, {answer_name(part): earlier[part] for part in route.parts})
        if (both := fingerprints.compiled(Items((whole, self.key)))) is None:
            return True
        for dataset in fingerprints.samples.further:
            with suppress(ExerciseError):
                if len(set(map(digest, members(both(dataset))))) > 1:
                    return False
        return True

    def _holds(self, operation: Callable[..., Any], operands: Sequence[Series]) -> bool:
        series = self._series(self.key)
        with np.errstate(all="ignore"):
            right, found = _floats(series), operation(*map(_floats, operands))
            defined = np.isfinite(right) & np.isfinite(found)
            agree = (abs(found - right) <= SAME * abs(right))[defined].all()
        kept = tuple(x if ok else None for x, ok in zip(series, defined, strict=True))
        return bool(agree and self.fingerprints.of_series(kept))

    def _operands(self, part: str, tree: Node) -> Iterator[tuple[Node, Series]]:
        """An answer that is a number; or the entries of one that is a list, and its summaries."""
        answer, series = Name(answer_name(part)), self._series(tree)
        first = series[0]
        if first is not None and is_real(first) and not isinstance(first, bool):
            yield answer, series
        if not isinstance(first, tuple | dict) or not all(map(is_real, members(first))):
            return
        places = (
            map(Label, first) if isinstance(first, dict) else map(number, range(1, len(first) + 1))
        )
        formulas: list[Node] = [call("at", Name("a"), x) for x in islice(places, POOL_LIMIT // 2)]
        entry = call(
            "at", call("entries", Name("a")) if isinstance(first, dict) else Name("a"), Name("i")
        )
        limits = number(1), call("len", Name("a"))
        formulas += [Reduction(function, "i", entry, limits) for function in _SUMMARIES]
        for formula in formulas:
            if None not in (values := self._applied(formula, series)):
                yield substitute(formula, {"a": answer}), values

    def _applied(self, formula: Node, series: Series) -> Series:
        compiled = SpecFormula(formula, self.fingerprints.exercise.text_place)

        def applied(value: Value | None) -> Value | None:
            with suppress(ExerciseError):
                return None if value is None else compiled({"a": value})
            return None

        return tuple(map(applied, series))

    def from_lists(self, earlier: Mapping[str, Node]) -> Iterator[Route]:
        """A list or a label that is made from an earlier list."""
        for part, tree in earlier.items():
            series = self._series(tree)
            if isinstance(series[0], tuple | dict) and not self._is_key(series):
                if not isinstance(self._series(self.key)[0], tuple | dict | str):
                    return
                for formula in map(self._read, _OF_LISTS):
                    if self._is_key(self._applied(formula, series)):
                        yield Route(substitute(formula, {"a": Name(answer_name(part))}))

    def at_a_point(self, part: str, formula: Node, earlier: Mapping[str, Node]) -> Iterator[Route]:
        """An earlier formula with values for its unknowns, which may be earlier answers too."""
        unknowns = [x for x in self._unknowns(formula) if x not in self._unknowns(self.key)]
        quantity = unknowns and self.fingerprints.compiled(formula)
        target = self._series(self.key)[0]
        if not quantity or target is None:
            return
        for point in self._points(unknowns, earlier):
            values = {name: self._series(tree)[0] for name, tree in point.items()}
            if any(value is None for value in values.values()):
                continue
            vectors = {entry.name for entry in nodes(formula) if isinstance(entry, Entry)}
            # Of a list of points, the first is enough to rule most out.
            first = {
                n: x
                for n, v in values.items()
                if (x := v if n in vectors else _first(v)) is not None
            }
            if digest(_first(self.fingerprints.value(quantity, 0, first))) != digest(
                _first(target)
            ):
                continue
            if self._equals(substitute(formula, point)):
                theirs = {name: through(x, earlier, self.fingerprints) for name, x in point.items()}
                trees = (formula_at(part, point), formula_at(part, theirs))
                yield from map(Route, dict.fromkeys(trees))
                return

    def _points(
        self, unknowns: Sequence[str], earlier: Mapping[str, Node]
    ) -> Iterator[dict[str, Node]]:
        exercise = self.fingerprints.exercise
        written = list(nodes(inlined(self.key, exercise, ())))
        if exercise.model and set(unknowns) <= set(exercise.model.names):
            calls = (x for x in written if isinstance(x, Call))
            for method in dict.fromkeys(Method(x.function) for x in calls if is_estimate(x)):
                yield estimates_of(unknowns, method=method)
        if len(unknowns) == 1:
            leaves = (x for x in written if isinstance(x, Name | Entry | Number))
            for tree in list(dict.fromkeys([*earlier.values(), *leaves]))[:_MOST_POINTS]:
                yield {unknowns[0]: tree}

    def by_calculus(self, part: str, formula: Node) -> Iterator[Route]:
        """A formula's logarithm, its slope, its ratio at neighbours, or a root of one of those."""
        answer = Name(answer_name(part))
        in_key = self._unknowns(self.key)
        for name in self._unknowns(formula):
            indexed = any(isinstance(x, Entry) and x.name == name for x in nodes(formula))
            unknown = Entry(name, "i") if indexed else Name(name)
            logarithm = call("ln", answer)
            slopes = [slope_in(answer, unknown), slope_in(logarithm, unknown)]
            after = formula_at(part, {name: call("+", unknown, number(1))})
            if name in in_key:
                before = formula_at(part, {name: call("-", unknown, number(1))})
                ratios = call("/", answer, before), call("/", after, answer)
                routes = [Route(tree) for tree in (logarithm, *slopes, *ratios)]
            else:
                totals = (Reduction("sum", index, answer) for index in free_indices(formula))
                gaps = [call("-", total, number(1)) for total in totals]
                # A ratio of neighbours passes 1 between a whole-number peak and the next number.
                sides = (call("sign", call("-", x, number(1))) for x in (answer, after))
                zeros = (answer, *slopes, *gaps, call("+", *sides))
                routes = [Route(tree, root_for=name) for tree in zeros]
            for route in routes:
                with suppress(ExerciseError):
                    tree = route.with_formulas({part: formula})
                    if self._solves(tree, name) if route.root_for else self._equals(tree):
                        yield route
                        return

    def _equals(self, tree: Node) -> bool:
        return self._is_key(self._series(tree))

    def _solves(self, tree: Node, unknown: str) -> bool:
        fingerprints, quantity = self.fingerprints, self.fingerprints.compiled(tree)
        roots = self._series(self.key)
        if quantity is None or not fingerprints.of_series(roots):
            return False
        solved = 0
        for n, root in enumerate(roots):
            there = None if root is None else fingerprints.value(quantity, n, {unknown: root})
            if there is not None and (elsewhere := fingerprints.value(quantity, n)) is not None:
                solved += _size(there) < SAME * _size(elsewhere)
                # A miss or two may be ties, which no student's data would have.
                if n + 1 - solved > 2:
                    return False
        return 2 * solved > len(roots)


def _size(value: Value) -> float:
    return sum(abs(to_float(x)) for x in reals(value))


def _first(value: Value | None) -> Value | None:
    return value[0] if isinstance(value, tuple) and value else value


def _floats(series: Series) -> Any:
    return np.array([to_float(x) if x is not None and is_real(x) else math.nan for x in series])
