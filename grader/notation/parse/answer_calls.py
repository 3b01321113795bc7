"""Calls as answers write them: on whole vectors, on lists of numbers, and under other names.

Each becomes the sums and arithmetic that it stands for, so nothing later need know of it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeGuard

from flint import fmpq

from grader.notation.defined.formulas import Keywords, all_arguments, formula_tree
from grader.notation.defined.matrices import rows_of, written_out
from grader.notation.defined.table import DEFINITIONS, STATISTICS
from grader.notation.edit import (
    call,
    children,
    free_entries,
    map_children,
    node_count,
    number,
    numeric,
    rename_index,
    replace_nodes,
)
from grader.notation.functions import (
    BIG_OPERATORS,
    FUNCTIONS,
    MATRIX_FUNCTIONS,
    OF_VECTORS,
    REDUCTIONS,
)
from grader.notation.parse.calls import Calls, Limits
from grader.notation.parse.libraries import FORMULAS, LIBRARY_CALLS, library_call
from grader.notation.problems import NotationError, NoValueError, Reason, too_large
from grader.notation.tree import Call, Constant, Entry, Items, Name, Node, Reduction

ELLIPSIS = Call("...", ())
LONGEST_LIST = 200
_FROM_DOTS = -1  # the offset of a reduction that stands for `x_1, …, x_N`
_LARGEST_TREE = 20_000  # in nodes, once a list has been written out
_ZERO, _ONE, _TWO = number(0), number(1), number(2)
# These say how to treat what an answer never has: missing values, a second axis, a machine type.
_IGNORED_KEYWORDS = ("na.rm", "dtype", "exact")
_LIST_MAKERS = ("list", "rep", "full", "ones")
_VECTOR_CALLS = ("dot", "matmul", "norm", "transpose", "inverse", "len", "np.cov", "np.cor")
# The functions in whose brackets a comma parts arguments, and is never a decimal comma.
SEPARATING = frozenset(
    {"range", "^", *_LIST_MAKERS, *LIBRARY_CALLS}
    | {name for name, (_, most) in FUNCTIONS.items() if most > 1}
    | {name for name, (names, _) in FORMULAS.items() if len(names) > 1}
)


class AnswerCalls(Calls):
    def __init__(self, lengths: Mapping[str, Node], declared: Callable[[str], str | None]) -> None:
        super().__init__((), lengths, spec=False)
        self._lengths = lengths
        self._declared = declared

    def apply(self, function: str, arguments: list[Node], keywords: Keywords, at: int) -> Node:
        keywords = [
            (key, value)
            for key, value in keywords
            if key not in _IGNORED_KEYWORDS and (key, value) != ("axis", _ZERO)
        ]
        if function in LIBRARY_CALLS or function in FORMULAS:
            for argument in (*arguments, *(value for _, value in keywords)):
                _require_small(argument, 2, at)
            return library_call(function, arguments, keywords, at, self.apply)
        if function in _LIST_MAKERS:
            return _made_list(function, arguments, keywords, at)
        if function in MATRIX_FUNCTIONS and any(map(rows_of, arguments)) and not keywords:
            return _of_matrices(super().apply(function, arguments, keywords, at), at)
        if function in ("sort", "quantile") and arguments and isinstance(arguments[0], Items):
            return _of_sorted(super().apply(function, arguments, keywords, at), at)
        if function in _VECTOR_CALLS:
            return self._vector_call(function, arguments, keywords, at)
        if function in ("np.var", "np.sd"):
            function, keywords = function[3:], list(({"ddof": _ZERO} | dict(keywords)).items())
        if function in REDUCTIONS and not keywords:
            return self._summary(function, arguments, at)
        if function == "var" and len(arguments) == 2:
            function = "cov"  # as in R
        return super().apply(function, arguments, keywords, at)

    def _summary(self, function: str, arguments: list[Node], at: int) -> Node:
        """A sum or its like, whose arguments may be the values themselves."""
        if ELLIPSIS in arguments:
            arguments = self.series(function, arguments, at)
            if len(arguments) == 1:
                return arguments[0]
        match arguments:
            case [Reduction() as only] if only.function == function and only.at == _FROM_DOTS:
                return only
            case [_, _, *_] if all(map(_is_number, arguments)):
                arguments = [Items(tuple(arguments))]
            case [_, Name(name)] if self._declared(name) and function not in FUNCTIONS:
                raise NotationError(f"'{function}' takes one argument, not 2.", "", at)
        return super().apply(function, arguments, (), at)

    def reduction(
        self,
        function: str,
        body: Node,
        at: int,
        index: str | None = None,
        limits: Limits | None = None,
    ) -> Node:
        if self.vectors:
            body = _elementwise(body)
        if index or limits or (entries := entries_of(body, at)) is None:
            return super().reduction(function, body, at, index, limits)
        if any(map(self.is_vector, entries)) and function in ("sum", "prod", "min", "max"):
            entries = self._with_vectors(function, body, entries, at)
        if function in ("min", "max"):
            return Call(function, entries, (), at) if len(entries) > 1 else entries[0]
        if function == "median":
            return _of_sorted(call("quantile", Items(entries), number(fmpq(1, 2))), at)
        total = joined("*" if function == "prod" else "+", entries)
        return total if function in BIG_OPERATORS else call("/", total, number(len(entries)))

    def _with_vectors(
        self, function: str, body: Node, entries: tuple[Node, ...], at: int
    ) -> tuple[Node, ...]:
        """`c(x, y)` joins two vectors, and `x*c(1, 2)` pairs the entries of x with the list's."""
        if isinstance(body, Items):
            return tuple(
                self.reduction(function, x, at) if self.is_vector(x) else x for x in entries
            )
        lengths = {self._lengths[x.name] for x in _operands(body) if self._names_vector(x)}
        if lengths != {number(len(entries))}:
            raise NotationError("These lists differ in length.", "", at, Reason.WRONG_LENGTH)
        return tuple(rename_index(self.entry(x), "i", n) for n, x in enumerate(entries, 1))

    def _defined(self, tree: Call) -> Node:
        if tree.function not in STATISTICS:
            return super()._defined(tree)
        for argument in tree.arguments:
            _require_small(argument, 20, tree.at)
        lists = [
            entries_of(x, tree.at) for x in tree.arguments[: STATISTICS[tree.function].vectors]
        ]
        if lists[0] is None or None in lists:
            return super()._defined(tree)
        given = all_arguments(tree)
        given |= {name: Items(x or ()) for name, x in zip("xy", lists, strict=False)}
        return self._of_lists(formula_tree(DEFINITIONS[tree.function].formula), given, tree.at)

    def _of_lists(self, formula: Node, given: dict[str, Node], at: int) -> Node:
        if isinstance(formula, Entry | Name):
            return given[formula.name]
        if isinstance(formula, Reduction):
            return self.reduction(formula.function, self._of_lists(formula.body, given, at), at)
        made = map_children(formula, lambda child: self._of_lists(child, given, at))
        is_length = isinstance(made, Call) and made.function == "len"
        return self.apply("len", list(children(made)), (), at) if is_length else made

    def is_vector(self, tree: Node) -> bool:
        """Whether the tree stands for a whole vector, as `y - b*x` does."""
        return any(isinstance(x, Items) or self._names_vector(x) for x in _operands(tree))

    def _names_vector(self, tree: Node) -> TypeGuard[Name]:
        return isinstance(tree, Name) and tree.name in self.vectors

    def _vector_call(
        self, function: str, arguments: list[Node], keywords: Keywords, at: int
    ) -> Node:
        _require_small(Items(tuple(arguments)), 20, at)
        order = [value for key, value in keywords if (function, key) == ("norm", "ord")]
        match function, [*arguments, *order] if len(order) == len(keywords) else None:
            case "matmul", [left, right] if self.is_vector(left) != self.is_vector(right):
                return call("*", left, right)  # One side is a matrix of one entry.
            case "dot" | "matmul", [left, right]:
                return self.dot(left, right, at)
            case "dot", [only]:
                return self.dot(only, only, at)
            case "norm", [only]:
                return self._norm(only, _TWO, at)
            case "norm", [only, degree] if degree in (_ONE, _TWO, Constant("inf")):
                return self._norm(only, degree, at)
            case "transpose", [only] if self.is_vector(only):
                return Call("'", (only,), (), at)
            case "inverse", [only] if not self.is_vector(only):
                return call("/", _ONE, only)
            case "len", [Items(items)]:
                return number(len(items))
            case "len", [_]:
                return Call("len", tuple(arguments), (), at)
        if function.startswith("np.") and len(arguments) == 2:
            rows = [
                Items(tuple(self.apply(function[3:], [x, y], keywords, at) for y in arguments))
                for x in arguments
            ]
            return Items(tuple(rows))
        raise NotationError(f"These arguments of '{function}' cannot be read.", "", at)

    def dot(self, left: Node, right: Node, at: int) -> Node:
        if not (self.is_vector(left) and self.is_vector(right)):
            cause = "An inner product needs a whole vector on each side."
            raise NotationError(cause, "Write it as sum(x_i*y_i).", at)
        return self.reduction("sum", call("*", left, right), at)

    def _norm(self, vector: Node, degree: Node, at: int) -> Node:
        if not self.is_vector(vector):
            return call("abs", vector)
        if degree == _TWO:
            return call("sqrt", self.reduction("sum", call("^", vector, _TWO), at))
        return self.reduction("sum" if degree == _ONE else "max", call("abs", vector), at)

    def with_inner_products(self, tree: Node) -> Node:
        """Outside every sum, a dot between whole vectors is their inner product."""
        if not self.vectors or isinstance(tree, Reduction):
            return tree
        tree = map_children(tree, self.with_inner_products)
        if isinstance(tree, Call) and tree.function == "·":
            left, right = tree.arguments
            both = self.is_vector(left) and self.is_vector(right)
            return self.dot(left, right, tree.at) if both else call("*", left, right)
        return tree

    def entry(self, tree: Node) -> Node:
        """A formula for a whole vector, as one for its entry i."""
        return self._with_entries(tree, self.likely_index(tree))

    def series(self, function: str, parts: Sequence[Node], at: int) -> list[Node]:
        """The terms, factors or arguments, with a run such as `x_1, …, x_N` as one reduction."""
        gap = parts.index(ELLIPSIS)
        last = parts[gap + 1] if gap + 1 < len(parts) else ELLIPSIS
        if len(ends := {entry.index for entry in _entries(last)}) == 1:
            (end,) = ends

            def at_index(index: str | int) -> Node:
                return replace_nodes(
                    last, lambda x: Entry(x.name, index) if isinstance(x, Entry) else _kept(x)
                )

            start = next((n for n in range(gap) if parts[n] == at_index(1)), gap)
            if start < gap and all(parts[n] == at_index(n - start + 1) for n in range(start, gap)):
                name = None if isinstance(end, int) else self._declared(end)
                stop = number(end) if isinstance(end, int) else Name(name) if name else None
                limits = (_ONE, stop) if stop else None
                whole = Reduction(function, "i", at_index("i"), limits, _FROM_DOTS)
                rest = [*parts[:start], whole, *parts[gap + 2 :]]
                if len(rest) == 1 or function not in ("mean", "median"):
                    return self.series(function, rest, at) if ELLIPSIS in rest else rest
        raise NotationError("What the dots stand for is not clear.", f"Write {function}(x_i).", at)


def joined(operator: str, parts: Sequence[Node]) -> Node:
    return Call(operator, tuple(parts)) if len(parts) > 1 else parts[0]


def entries_of(tree: Node, at: int) -> tuple[Node, ...] | None:
    """Each entry of arithmetic on lists, as of `(c(1, 2) + 1)/5`. None if there is no list."""
    lists = [node for node in _operands(tree) if isinstance(node, Items)]
    if not lists:
        return None
    if len(lengths := {len(items.items) for items in lists}) > 1:
        raise NotationError("These lists differ in length.", "", at, Reason.WRONG_LENGTH)

    def entry(node: Node, position: int) -> Node:
        if isinstance(node, Items):
            return node.items[position]
        return node if _is_closed(node) else map_children(node, lambda x: entry(x, position))

    _require_small(entry(tree, 0), length := lengths.pop(), at)
    return tuple(entry(tree, position) for position in range(length))


def whole_numbers(first: Node, last: Node, at: int) -> Node:
    """R's `1:6`."""
    start, stop = numeric(first), numeric(last)
    if start is None or stop is None or start.q != 1 or stop.q != 1 or stop < start:
        raise NotationError("A range runs between whole numbers.", "Write it as 1:6.", at)
    return Items(tuple(number(start + n) for n in range(_length(number(stop - start + 1), at))))


def _made_list(function: str, arguments: list[Node], keywords: Keywords, at: int) -> Node:
    times = [value for key, value in keywords if (function, key) == ("rep", "times")]
    match function, [*arguments, *times] if len(times) == len(keywords) else None:
        case "list", [only] if not isinstance(only, Items) and entries_of(only, at) is None:
            return only
        case "list", [_, *_]:
            parts = [entries_of(argument, at) or (argument,) for argument in arguments]
            return Items(tuple(entry for part in parts for entry in part))
        case "rep", [value, count]:
            _require_small(value, LONGEST_LIST, at)
            return Items((entries_of(value, at) or (value,)) * _length(count, at))
        case "full", [count, value]:
            return _made_list("rep", [value, count], (), at)
        case "ones", [count]:
            return _made_list("rep", [_ONE, count], (), at)
    raise NotationError("This list cannot be read.", "Write it as [a, b, …].", at)


def _length(tree: Node, at: int) -> int:
    count = numeric(tree)
    if count is None or count.q != 1 or not 1 <= count <= LONGEST_LIST:
        raise NotationError(f"A list has 1 to {LONGEST_LIST} entries.", "", at, Reason.WRONG_LENGTH)
    return int(count)


def _of_matrices(tree: Node, at: int) -> Node:
    _require_small(tree, 100, at)
    try:
        return written_out(tree)
    except NoValueError as error:
        raise NotationError(error.cause, "", at) from None


def _of_sorted(tree: Node, at: int) -> Node:
    """`sort` or `quantile` of a list of plain numbers."""
    given, *rest = children(tree)
    found = [numeric(x) for x in (*rest, *children(given))]
    values = [value for value in found if value is not None]
    if len(values) < len(found) or (rest and not 0 <= values[0] <= 1):
        raise NotationError("This list cannot be put in order here.", "Give the value.", at)
    ordered = sorted(values[len(rest) :])
    if not rest:
        return Items(tuple(map(number, ordered)))
    position = values[0] * (len(ordered) - 1)
    low, high = ordered[int(position.floor())], ordered[int(position.ceil())]
    return number(low + (position - position.floor()) * (high - low))


def _require_small(tree: Node, copies: int, at: int) -> None:
    """Copies of copies would otherwise grow without limit."""
    if node_count(tree) * copies > _LARGEST_TREE:
        raise too_large("This is too long.", at)


def _is_number(tree: Node) -> bool:
    return numeric(tree) is not None


def _is_closed(tree: Node) -> bool:
    """Whether it is one number whatever vectors it holds."""
    return isinstance(tree, Reduction) or (isinstance(tree, Call) and tree.function in OF_VECTORS)


def _operands(tree: Node) -> Iterator[Node]:
    """The leaves and lists that arithmetic on the tree would take entry by entry."""
    pending = [tree]
    while pending:
        node = pending.pop()
        if not isinstance(node, Call):
            yield node
        elif not _is_closed(node):
            pending += children(node)


def _kept(tree: Node) -> Node | None:
    return tree if isinstance(tree, Reduction) else None


def _entries(tree: Node) -> list[Entry]:
    return [node for node in _operands(tree) if isinstance(node, Entry)] or list(free_entries(tree))


def _elementwise(tree: Node) -> Node:
    """Inside a sum, a dot multiplies entries and a transpose changes nothing."""
    if not isinstance(tree, Call):
        return tree
    if tree.function == "'":
        return _elementwise(tree.arguments[0])
    if tree.function == "·":
        return call("*", *map(_elementwise, tree.arguments))
    return map_children(tree, _elementwise)
