"""Calls on the model, such as `mle(b)`, inside formulas.

Whatever an `ask` wants as a number is such a call too, so every numerical key is one tree. Its
keywords are `method`, `given`, `at` and `steps`.
"""

from collections.abc import Callable

from grader.inference.model.model import Method
from grader.notation.edit import children, free_names, map_children
from grader.notation.tree import Call, Entry, Label, Name, Node, Table

# Those that an author can write.
MODEL_FUNCTIONS = ("mle", "map", "posterior_mean")
# `formula_at` is its argument, a formula in the parameters, at the values under `at`.
_ALL_FUNCTIONS = {
    *MODEL_FUNCTIONS,
    "predictive",
    "likelihood",
    "log_likelihood",
    "em_step",
    "formula_at",
}


def model_call(
    function: str,
    *arguments: Node,
    method: Method | None = None,
    given: tuple[tuple[str, Node], ...] = (),
    at: tuple[tuple[str, Node], ...] = (),
) -> Call:
    keywords: list[tuple[str, Node]] = [("method", Label(method))] if method else []
    keywords += [(key, Table(rows)) for key, rows in (("given", given), ("at", at)) if rows]
    return Call(function, arguments, tuple(keywords))


def is_model_call(node: Node) -> bool:
    return isinstance(node, Call) and node.function in _ALL_FUNCTIONS


def is_estimate(node: Node) -> bool:
    return isinstance(node, Call) and node.function in ("mle", "map")


def method_of(call: Call) -> Method:
    label = dict(call.keywords).get("method")
    if isinstance(label, Label):
        return Method(label.text)
    return Method.MLE if call.function == "mle" else Method.MAP


def setting(call: Call, keyword: str) -> tuple[tuple[str, Node], ...]:
    table = dict(call.keywords).get(keyword)
    return table.rows if isinstance(table, Table) else ()


def model_calls(tree: Node) -> list[Call]:
    """The outermost calls on the model."""
    if isinstance(tree, Call) and is_model_call(tree):
        return [tree]
    return [call for child in children(tree) for call in model_calls(child)]


def replace_model_calls(tree: Node, replacement: Callable[[Call], Node]) -> Node:
    if isinstance(tree, Call) and is_model_call(tree):
        return replacement(tree)
    return map_children(tree, lambda child: replace_model_calls(child, replacement))


def outside_model_calls(tree: Node) -> frozenset[str]:
    """The names that need a value from the data."""
    return free_names(replace_model_calls(tree, lambda _: Label("")))


def stand_in(name: str, indices: tuple[str, ...]) -> Node:
    """A name to put in the place of a formula that has these free indices."""
    return Entry(name, indices[0]) if indices else Name(name)
