"""Work that the formulas on one set of data share: their sums, and the costly parts of those."""

from collections.abc import Callable
from typing import Any

from flint import fmpq

from grader.notation.defined.table import DEFINITIONS
from grader.notation.edit import free_indices, free_names, nodes
from grader.notation.evaluate.walk import Backend, Scope
from grader.notation.storage import tree_to_json
from grader.notation.tree import Call, Node

# Among the values, this may name a dict in which the results are kept.
KNOWN_SUMS = "the known sums"


class Shared:
    """A formula that is evaluated once for the same inputs, wherever it stands."""

    def __init__(self, tree: Node, backend: Backend[Any], *indices: str) -> None:
        # A function that the caller supplies may mean something else in another formula.
        called = {node.function for node in nodes(tree) if isinstance(node, Call)}
        self._is_standard = called <= {"if", *backend.operations, *DEFINITIONS}
        self._text = str(tree_to_json(tree))  # the same for equal trees, and quicker to compare
        self._names = tuple(
            dict.fromkeys((*sorted(free_names(tree)), *free_indices(tree), *indices))
        )

    def value(self, scope: Scope, compute: Callable[[Scope], Any]) -> Any:
        if (known := scope.get(KNOWN_SUMS)) is None or not self._is_standard:
            return compute(scope)
        inputs = [scope[name] for name in self._names]
        key = self._text, *map(_identity, inputs)
        if (found := known.get(key)) is None:
            # The inputs are kept, so that no id is reused.
            found = known[key] = compute(scope), inputs
        return found[0]


def _identity(value: object) -> object:
    """Comparing lists would cost as much as adding them, and a fraction hashes slowly."""
    if type(value) is fmpq:
        return value.p, value.q
    return (value,) if type(value) in (int, range) else id(value)
