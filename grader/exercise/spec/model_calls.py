"""Calls on the model, such as `mle(b)`, inside formulas.

Whatever an `ask` wants as a number is such a call too, so every numerical key is one tree. Its
keywords are the ask's options.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any, TypeGuard

from grader.errors import ExerciseError
from grader.inference.model.model import Method, Model
from grader.notation.edit import children, free_names, replace_nodes
from grader.notation.print.text import plain
from grader.notation.tree import Call, Entry, Label, Name, Node, Table

_RESERVED = ("mle", "map", "posterior_mean")


@dataclass(frozen=True, slots=True)
class ModelFunction:
    compile: Callable[..., Any]
    is_public: bool  # an author can write it
    method: Method = Method.MAP  # unless the call names one
    # Takes the call and the `Estimates`, and gives it as a formula in other calls, or None.
    expand: Callable[..., Node | None] | None = None
    # Takes the same, and gives other formulas that equal the call. Only follow-through uses them.
    equivalents: Callable[..., Iterable[Node]] | None = None
    # Takes the call, a student's answer to it, a later call and the `Estimates`. Gives the later
    # call as it follows from that answer, where no formula expands it to this one.
    implies: Callable[..., Node | None] | None = None
    # Takes the call and a `Dataset`, and gives the section of the solution that leads up to it.
    section: Callable[..., Any] | None = None


# Filled by `compile.quantity.model_function`, beside the code that evaluates each.
MODEL_FUNCTIONS: dict[str, ModelFunction] = {}


def public_functions(names: Collection[str] = ()) -> tuple[str, ...]:
    """Those that a spec with these names may call. Its own `bias(1 - bias)` is a product."""
    public = (name for name, function in MODEL_FUNCTIONS.items() if function.is_public)
    return tuple(name for name in public if name in _RESERVED or name not in names)


def model_call(
    function: str,
    *arguments: Node,
    method: Method | None = None,
    given: tuple[tuple[str, Node], ...] = (),
    at: tuple[tuple[str, Node], ...] = (),
    **others: Node,
) -> Call:
    keywords: list[tuple[str, Node]] = [("method", Label(method))] if method else []
    keywords += [(key, Table(rows)) for key, rows in (("given", given), ("at", at)) if rows]
    return Call(function, arguments, (*keywords, *others.items()))


def estimates_of(
    names: Iterable[str], given: tuple[tuple[str, Node], ...] = (), method: Method = Method.MLE
) -> dict[str, Node]:
    """The call for each parameter's estimate, such as `mle(b)` for b."""
    return {name: model_call(str(method), Name(name), given=given) for name in names}


def argument_error(function: str, model: Model) -> ExerciseError:
    cause = f"{function}(…) takes one parameter, or one formula in the parameters."
    return ExerciseError(cause, f"Write it like {function}({model.names[0]}).")


def is_model_call(node: Node) -> TypeGuard[Call]:
    return isinstance(node, Call) and node.function in MODEL_FUNCTIONS


def is_estimate(node: Node) -> bool:
    return isinstance(node, Call) and node.function in tuple(Method)


def method_of(call: Call) -> Method:
    label = dict(call.keywords).get("method")
    if label is None:
        return MODEL_FUNCTIONS[call.function].method
    if not isinstance(label, Label) or label.text not in tuple(Method):
        fix = "Use " + " or ".join(f'method="{method}"' for method in Method) + "."
        raise ExerciseError(f"{plain(label)} is not a method.", fix)
    return Method(label.text)


def setting(call: Call, keyword: str) -> tuple[tuple[str, Node], ...]:
    table = dict(call.keywords).get(keyword)
    return table.rows if isinstance(table, Table) else ()


def model_calls(tree: Node) -> list[Call]:
    """The outermost calls on the model."""
    if is_model_call(tree):
        return [tree]
    return [call for child in children(tree) for call in model_calls(child)]


def replace_model_calls(tree: Node, replacement: Callable[[Call], Node]) -> Node:
    return replace_nodes(tree, lambda node: replacement(node) if is_model_call(node) else None)


def outside_model_calls(tree: Node) -> frozenset[str]:
    """The names that need a value from the data."""
    return free_names(replace_model_calls(tree, lambda _: Label("")))


def stand_in(name: str, indices: tuple[str, ...]) -> Node:
    """A name to put in the place of a formula that has these free indices."""
    return Entry(name, indices[0]) if indices else Name(name)
