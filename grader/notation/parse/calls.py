"""Build a function's node from its arguments, in each of the ways that a sum can be written."""

from collections.abc import Callable, Collection, Sequence

from grader.notation.defined.formulas import Keywords, as_sums, bound_call
from grader.notation.defined.table import DEFINITIONS, STATISTICS
from grader.notation.edit import (
    call,
    children,
    free_indices,
    map_children,
    number,
    replace_nodes,
    substitute,
    uses_index,
)
from grader.notation.functions import (
    BIG_OPERATORS,
    FUNCTIONS,
    OF_VECTORS,
    REDUCTIONS,
    SPEC_FUNCTIONS,
)
from grader.notation.problems import NotationError
from grader.notation.tree import Call, Entry, Items, Name, Node, Number, Reduction

Limits = tuple[Node, Node]

# These stand only inside a sum: `[body for i in …]`, `1..N`, `…`, `range(N)` and `zip(x, y)`.
SUM_PARTS = ("for", "..", "...", "range", "zip")
_ARITY = FUNCTIONS | SPEC_FUNCTIONS | {"^": (2, 2), "/": (2, 2), "root": (2, 2), "range": (1, 2)}
_ARITY |= {"log1p": (1, 1), "expm1": (1, 1), "zip": (2, 2)}
_ZERO, _ONE = number(0), number(1)
_REWRITTEN: dict[str, Callable[..., Node]] = {
    "root": lambda degree, x: call("^", x, call("/", _ONE, degree)),
    "log1p": lambda x: call("ln", call("+", _ONE, x)),
    "expm1": lambda x: call("-", call("exp", x), _ONE),
}


class Calls:
    def __init__(self, functions: Collection[str], vectors: Collection[str], spec: bool) -> None:
        self.functions = functions
        self.vectors = vectors
        self.spec = spec

    def apply(self, function: str, arguments: list[Node], keywords: Keywords, at: int) -> Node:
        if function in self.functions:
            return Call(function, tuple(arguments), tuple(keywords), at)
        if function in DEFINITIONS:
            return self._defined(bound_call(function, arguments, keywords, at))
        several = function in FUNCTIONS and len(arguments) > 1 and not keywords
        if function in REDUCTIONS and not several:
            return self._reduction_call(function, arguments, keywords, at)
        if function == "log" or function.startswith("log_"):
            base = function.partition("_")[2]
            bases = [value for key, value in keywords if key in ("base", "b")]
            if len(bases) < len(keywords) or (bases and not arguments):
                cause = f"'log' cannot take '{keywords[-1][0]}=' here."
                raise NotationError(cause, "Write log(x, base=2).", at)
            return self._logarithm([*arguments, *bases, *[number(int(base or 0))] * bool(base)], at)
        least, most = _ARITY[function]
        if keywords:
            raise NotationError(f"'{function}' has no argument '{keywords[0][0]}'.", "", at)
        if not least <= len(arguments) <= most:
            wanted = "one argument" if most == 1 else f"{least} arguments"
            raise NotationError(f"'{function}' takes {wanted}, not {len(arguments)}.", "", at)
        if function in _REWRITTEN:
            return _REWRITTEN[function](*arguments)
        return Call(function, tuple(arguments), (), at)

    def _defined(self, tree: Call) -> Node:
        def entry_of(vector: Node) -> Node:
            if self.spec and isinstance(vector, Name):
                return Entry(vector.name, "i")
            return self._with_entries(vector, self.likely_index(vector))

        made = as_sums(tree, entry_of) if tree.function in STATISTICS else tree
        if made is tree and DEFINITIONS[tree.function].vectors and not self.spec:
            cause = f"There is no vector here to take the {tree.function} of."
            raise NotationError(cause, "", tree.at)
        return made

    def _logarithm(self, arguments: list[Node], at: int) -> Node:
        if len(arguments) == 2:
            return call("/", *(Call("ln", (argument,), (), at) for argument in arguments))
        return self.apply("ln", arguments, (), at)

    def _reduction_call(
        self, function: str, arguments: list[Node], keywords: Keywords, at: int
    ) -> Node:
        match arguments, keywords:
            case [Call("for", inner, named)], []:
                return self._reduction_call(function, list(inner), named, at)
            case [Name(name)], [] if self.spec:
                return Reduction(function, "i", Entry(name, "i"), None, at)
            case [body], [] if self.spec and not self._has_entries(body):
                return Call(function, (body,), (), at)
            case [Items(items)], [] if function in FUNCTIONS:
                return Call(function, items, (), at)
            case [body], []:
                return self.reduction(function, body, at)
            case [body, Name(index)], []:
                return self.reduction(function, body, at, index)
            case (
                ([body, Name(index), first, last] | [body, Items((Name(index), first, last))]),
                [],
            ):
                return self.reduction(function, body, at, index, (first, last))
            case [body], [(index, Call("..", (first, last)))]:
                return self.reduction(function, body, at, index, (first, last))
            case [body], [(index, Call("range", ends))]:
                return self._over_range(function, body, index, ends, at)
            case [body], [(items, source)] if renamed := self._loop_names(items, source):
                return self.reduction(function, substitute(body, renamed), at)
        fix = f"Write {function}(x_i) or {function}(x_i, i=1..N)."
        raise NotationError(f"These arguments of '{function}' cannot be read.", fix, at)

    def _loop_names(self, items: str, source: Node) -> dict[str, Node]:
        """The vector that each name stands for in `for v in x` or `for u, v in zip(x, y)`."""
        zipped = isinstance(source, Call) and source.function == "zip"
        names, vectors = items.split(","), children(source) if zipped else (source,)
        if len(names) != len(vectors) or not {*vectors} <= {*map(Name, self.vectors)}:
            return {}
        return dict(zip(names, vectors, strict=True))

    def _over_range(
        self, function: str, body: Node, index: str, ends: tuple[Node, ...], at: int
    ) -> Node:
        """Python's `range` counts entries from 0, unless it is plainly `range(1, N + 1)`."""
        first, stop = ends if len(ends) == 2 else (_ZERO, ends[0])
        match stop:
            case Call("+", (last, step)) if first == step == _ONE:
                return self.reduction(function, body, at, index, (first, last))
        return self.reduction(function, _from_zero(body, index), at, index, (_next(first), stop))

    def reduction(
        self,
        function: str,
        body: Node,
        at: int,
        index: str | None = None,
        limits: Limits | None = None,
    ) -> Node:
        if isinstance(body, Call) and body.function == "for":
            return self._reduction_call(function, [body], (), at)
        index = index or self.likely_index(body)
        body = self._with_entries(body, index)
        if function not in BIG_OPERATORS and not uses_index(body, index):
            raise NotationError(f"There is no vector here to take the {function} of.", "", at)
        if limits and limits[0] == _ZERO and index in free_indices(body):
            body, limits = _from_zero(body, index), (_ONE, _next(limits[1]))
        return Reduction(function, index, body, limits, at)

    @staticmethod
    def likely_index(body: Node) -> str:
        """Of several free indices the last in the alphabet is by custom the innermost."""
        return max(free_indices(body), default="i")

    def is_vector(self, tree: Node) -> bool:
        """Whether a dot or a transpose makes an inner product of it. In a spec none does."""
        return False

    def series(self, function: str, parts: Sequence[Node], at: int) -> list[Node]:
        return list(parts)

    def varies(self, tree: Node, index: str) -> bool:
        return uses_index(self._with_entries(tree, index), index)

    def _has_entries(self, tree: Node) -> bool:
        return bool(free_indices(self._with_entries(tree, "i")))

    def _with_entries(self, tree: Node, index: str) -> Node:
        """Inside a sum, a whole vector stands for its entry: `sum(x*y)`."""

        def entry(node: Node) -> Node | None:
            if isinstance(node, Name) and node.name in self.vectors:
                return Entry(node.name, index, node.at)
            function = node.function if isinstance(node, Call) else ""
            takes_vectors = function in OF_VECTORS or function in self.functions
            return node if takes_vectors else None

        return replace_nodes(tree, entry)


def _next(tree: Node) -> Node:
    match tree:
        case Number(value):
            return number(value + 1)
        case Call("-", (whole, step)) if step == _ONE:
            return whole
    return call("+", tree, _ONE)


def _from_zero(tree: Node, index: str) -> Node:
    """Rewrite a body whose index counts from 0 for an index that counts from 1."""
    match tree:
        case Name(name) if name == index:
            return call("-", tree, _ONE)
        case Call("at", (_, position)) if uses_index(position, index):
            return tree
    return map_children(tree, lambda child: _from_zero(child, index))
