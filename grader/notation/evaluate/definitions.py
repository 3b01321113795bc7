"""Evaluate a function that is defined by a formula, in any back end of numbers."""

from collections.abc import Callable
from typing import Any

from grader.notation.defined.formulas import formula_tree, formulas_of
from grader.notation.defined.table import DEFINITIONS
from grader.notation.evaluate.walk import Backend, compile_tree
from grader.notation.problems import Failure, NoValueError
from grader.notation.tree import Call

_LARGEST_COUNT = 2**60


def numeric_function(tree: Call, backend: Backend[Any]) -> Callable[..., Any]:
    """The function that the call names, which takes the values of all of its arguments."""
    definition = DEFINITIONS[tree.function]
    names, (cases, otherwise) = definition.names, formulas_of(tree)
    edges = [[compile_tree(part, backend) for part in case] for case in cases]
    formula = compile_tree(otherwise, backend)
    needs = [
        (text, compile_tree(formula_tree(text), backend))
        for text in filter(None, definition.requires.split(" and "))
    ]
    first = definition.search_from and compile_tree(formula_tree(definition.search_from), backend)

    def function(*values: Any) -> Any:
        scope = dict(zip(names, values, strict=True))
        for text, is_met in needs:
            if not is_met(scope):
                keyword = next(iter(definition.defaults))
                need = keyword + text[1:] if text.startswith("x ") else text
                raise NoValueError(f"'{tree.function}' needs {need}.")
        for applies, value in edges:
            if applies(scope):
                return value(scope)
        if not first:
            return formula(scope)
        return _least(lambda count: formula({**scope, "j": count}), first(scope))

    return function


def _least(is_enough: Callable[[Any], Any], start: Any) -> Any:
    """The least count from `start` that is enough, by doubling and then halving."""
    short, reach = -1, 0
    while not is_enough(start + reach):
        short, reach = reach, 2 * reach + 1
        if reach > _LARGEST_COUNT:
            raise NoValueError("A quantile is too large to work out.", Failure.TOO_LARGE)
    while reach - short > 1:
        middle = (short + reach) // 2
        short, reach = (short, middle) if is_enough(start + middle) else (middle, reach)
    return start + reach
