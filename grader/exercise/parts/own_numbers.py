"""Formulas in which a student has put their own, perhaps rounded, numbers for the symbols."""

from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import replace
from itertools import combinations_with_replacement, islice, permutations, product

from flint import fmpq

from grader.exercise.data.formulas import Values
from grader.marking.equivalence.meter import LEAST_FIGURES
from grader.marking.outcome import Reading
from grader.marking.shape import Shape, Symbol
from grader.notation.edit import (
    call,
    free_indices,
    free_names,
    nodes,
    number,
    over_all_entries,
    replace_nodes,
    substitute,
)
from grader.notation.evaluate.exact import evaluate, tree_of
from grader.notation.figures import last_place, rational, significant_figures
from grader.notation.problems import NoValueError
from grader.notation.tree import Call, Entry, Name, Node, Number, Reduction

_READINGS_LIMIT = 8
_LONGEST_ROUNDED = 10**12  # more figures than a calculator shows


def uses_own_numbers(answer: Node, reference: Node, names: Set[str]) -> bool:
    """Whether the answer may rest on the student's data.

    One wholly in symbols must be right for all data: D·ln(1 − θ) is not excused by D = N − D.
    """
    if not names:
        return False
    used = free_names(answer)
    new_numbers = _numbers(answer) - _numbers(reference)
    if (free_names(reference) - used) & names:
        return bool(new_numbers) or used.isdisjoint(names)
    # With every symbol still there, a 1 or a 2 is part of the formula.
    return any(number.value not in (1, 2) for number in new_numbers)


def _numbers(tree: Node) -> set[Number]:
    return {node for node in nodes(tree) if isinstance(node, Number)}


def with_own_numbers(shape: Shape, names: Set[str], values: Values) -> Shape:
    """The shape in which each of these symbols has its value and no other."""

    def fixed(symbol: Symbol) -> Symbol:
        if symbol.name not in names or symbol.name not in values or symbol.definition is not None:
            return symbol
        value = values[symbol.name]
        length = number(len(value)) if isinstance(value, tuple) else None
        return Symbol(symbol.name, length=length, definition=tree_of(value))

    return replace(shape, symbols=tuple(map(fixed, shape.symbols)))


def with_symbols_back(answer: Node, names: Set[str], values: Values) -> Node:
    """The answer with each whole number that is one of the student's data as its symbol."""
    wholes = {name: x for name in sorted(names) if type(x := values.get(name)) is int and x > 2}
    return _swap_numbers(answer, {number(x): Name(name) for name, x in wholes.items()})


def counts_entries(answer: Node) -> bool:
    """Whether a sum over a vector ends at a number, which may be one student's count of data."""
    return over_all_entries(answer, lambda name, last: True) != answer


def over_own_entries(answer: Reading, values: Values) -> Reading:
    """The answer in which a sum up to 12, of 12 data, is a sum over all of them."""

    def has_length(name: str, last: fmpq) -> bool:
        return isinstance(vector := values.get(name), tuple) and len(vector) == last

    return answer.rewritten(lambda tree: over_all_entries(tree, has_length))


def with_wholes_as_rounded(answer: Node) -> Node:
    """The answer in which 167 may stand for 167.23, as 16.7 may for 16.723."""
    wholes = [n for n in _numbers(answer) if not n.decimal and n.value.q == 1 and _is_long(n)]
    rounded: dict[Node, Node] = {n: Number(n.value, str(n.value)) for n in wholes}
    return _swap_numbers(answer, rounded) if rounded else answer


def _is_long(whole: Number) -> bool:
    return bool(10 ** (LEAST_FIGURES - 1) <= whole.value < _LONGEST_ROUNDED)


def _decimals(tree: Node) -> list[Number]:
    rounded = (n for n in _numbers(tree) if significant_figures(n.decimal or "") >= LEAST_FIGURES)
    return sorted(rounded, key=lambda decimal: decimal.value)


def through_estimate(
    equation: Node, estimators: Mapping[str, Node], values: Values
) -> Iterator[Node]:
    """The equation with one decimal moved so that the estimate solves it, if rounding allows."""
    if not isinstance(equation, Call):
        return
    gap = call("-", *equation.arguments)

    def gap_with(decimal: Number, value: fmpq) -> Node:
        return substitute(_swap_numbers(gap, {decimal: number(value)}), estimators)

    miss, decimals = substitute(gap, estimators), _decimals(gap)[:_READINGS_LIMIT]
    nudged = (gap_with(d, d.value + last_place(d) / 2) for d in decimals)
    slack = call("+", number(0), *(call("abs", call("-", other, miss)) for other in nudged))
    with suppress(NoValueError):
        if decimals and evaluate(call("<=", call("abs", miss), slack), values) is True:
            for d in decimals:
                # Exact if the equation is linear in this decimal; otherwise it fails to match.
                share = call("/", miss, call("-", miss, gap_with(d, 2 * d.value)))
                yield _swap_numbers(equation, {d: call("*", d, call("+", number(1), share))})


def unrounded(equation: Node, reference: Node, names: Set[str], values: Values) -> Iterator[Node]:
    """The equation with its decimals as the sums of the data that round to them.

    The checker lets a decimal stand for a constant in an expression, but solves an equation as it
    is typed, and `74.4/s^3 = 12/s` then has not quite the right root.
    """
    decimals = _decimals(equation)
    if not decimals:
        return
    candidates = list(_statistics(reference, names, values))
    choices = [
        [
            *(tree for tree, size in candidates if abs(size - d.value) <= last_place(d) / 2),
            d,
        ]
        for d in decimals
    ]
    for chosen in islice(product(*choices), _READINGS_LIMIT):
        exact = {d: tree for (*_, d), tree in zip(choices, chosen, strict=True)}
        yield _swap_numbers(equation, exact)


def _statistics(reference: Node, names: Set[str], values: Values) -> Iterator[tuple[Node, fmpq]]:
    """The sizes of the data's sums, of their ratios, and of twice and half of these."""
    found: dict[Node, fmpq] = {}
    for tree in dict.fromkeys([*nodes(reference), *_split_sums(reference, names)]):
        used = free_names(tree)
        if used and used <= names & values.keys() and not free_indices(tree):
            with suppress(NoValueError):
                value = evaluate(tree, values)
                if not isinstance(value, str | tuple | dict) and (size := abs(rational(value))):
                    found[call("abs", tree)] = size
    ratios = {call("/", a, b): found[a] / found[b] for a, b in permutations(found, 2)}
    for tree, size in (found | ratios).items():
        for factor in (fmpq(1), fmpq(2), fmpq(1, 2)):
            yield call("*", number(factor), tree), factor * size


def _split_sums(reference: Node, names: Set[str]) -> Iterator[Node]:
    """Σx, Σx² and Σxy, which a student has where the key has Σx(y − bx)."""
    entries = (node for node in nodes(reference) if isinstance(node, Entry) and node.name in names)
    vectors = [Entry(name, "i") for name in dict.fromkeys(entry.name for entry in entries)]
    products = (call("*", *pair) for pair in combinations_with_replacement(vectors, 2))
    bodies: list[Node] = [*vectors, *products]
    return (Reduction("sum", "i", body) for body in bodies)


def _swap_numbers(tree: Node, exact: Mapping[Node, Node]) -> Node:
    return replace_nodes(tree, lambda node: exact.get(node) if isinstance(node, Number) else None)
