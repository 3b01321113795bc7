"""A formula in which a student has put their own numbers for the symbols."""

from collections.abc import Set
from dataclasses import replace

from grader.exercise.formulas import Values
from grader.marking.shape import Shape, Symbol
from grader.notation.edit import free_names, nodes, number
from grader.notation.exact import tree_of
from grader.notation.tree import Node, Number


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
