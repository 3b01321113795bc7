"""A matrix's product, transpose, inverse and determinant, where its entries are written out."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import TypeAlias

from grader.notation.edit import call, map_children, number
from grader.notation.functions import ARITHMETIC_OPERATORS, MATRIX_FUNCTIONS
from grader.notation.problems import Failure, NoValueError
from grader.notation.tree import Call, Items, Node

Rows: TypeAlias = Sequence[Sequence[Node]]
# A determinant of formulas has a term for each order of the rows.
LARGEST_SQUARE = 4
_ZERO, _ONE = number(0), number(1)


def written_out(tree: Node) -> Node:
    """The tree with arithmetic on written lists and matrices done, leaving a formula an entry."""
    tree = map_children(tree, written_out)
    if not isinstance(tree, Call):
        return tree
    lists = [argument for argument in tree.arguments if isinstance(argument, Items)]
    if tree.function in MATRIX_FUNCTIONS and len(lists) == len(tree.arguments):
        return _OPERATIONS[tree.function](*lists)
    if tree.function in ARITHMETIC_OPERATORS and lists:
        return _by_entry(tree.function, tree.arguments)
    return tree


def _mismatch(cause: str) -> NoValueError:
    return NoValueError(cause, Failure.WRONG_TYPE)


def _by_entry(function: str, arguments: Sequence[Node]) -> Node:
    lengths = {len(argument.items) for argument in arguments if isinstance(argument, Items)}
    if not lengths:
        # An entry that is 0 must stay plainly so, since it earns no marks.
        stays_zero = (
            function in ("/", "neg") and arguments[0] == _ZERO and _ZERO not in arguments[1:]
        )
        if function == "*":
            return reduce(_times, arguments)
        return _ZERO if stays_zero else call(function, *arguments)
    if len(lengths) > 1:
        raise _mismatch(f"It combines {min(lengths)} values with {max(lengths)}.")
    size = lengths.pop()
    columns = [part.items if isinstance(part, Items) else [part] * size for part in arguments]
    return Items(tuple(_by_entry(function, each) for each in zip(*columns, strict=True)))


def rows_of(tree: Node) -> Rows | None:
    """The rows, if the tree is a list of equally long lists of formulas."""
    items = tree.items if isinstance(tree, Items) else ()
    rows = [row.items for row in items if isinstance(row, Items)]
    flat = not any(isinstance(entry, Items) for row in rows for entry in row)
    fits = len(rows) == len(items) and len(set(map(len, rows))) == 1 and rows[0]
    return rows if fits and flat else None


def matrix_of(rows: Rows) -> Items:
    return Items(tuple(Items(tuple(row)) for row in rows))


def _square(tree: Items) -> Rows:
    rows = rows_of(tree)
    if rows is None or len(rows) != len(rows[0]):
        raise _mismatch("Only a square matrix has an inverse or a determinant.")
    if len(rows) > LARGEST_SQUARE:
        cause = f"A matrix of formulas may have at most {LARGEST_SQUARE} rows here."
        raise NoValueError(cause, Failure.TOO_LARGE)
    return rows


def _times(left: Node, right: Node) -> Node:
    if _ZERO in (left, right):
        return _ZERO
    return right if left == _ONE else left if right == _ONE else call("*", left, right)


def _plus(left: Node, right: Node) -> Node:
    return right if left == _ZERO else left if right == _ZERO else call("+", left, right)


def cofactor(rows: Rows, row: int, column: int) -> Node:
    minor = [[*each[:column], *each[column + 1 :]] for k, each in enumerate(rows) if k != row]
    value = determinant(minor)
    return call("neg", value) if (row + column) % 2 and value != _ZERO else value


def determinant(rows: Rows) -> Node:
    if not rows:
        return _ONE
    return reduce(_plus, (_times(entry, cofactor(rows, 0, k)) for k, entry in enumerate(rows[0])))


def _inverse(tree: Items) -> Node:
    rows = _square(tree)
    whole, each = determinant(rows), range(len(rows))
    adjugate = [[cofactor(rows, column, row) for column in each] for row in each]
    return matrix_of(
        [[x if x == _ZERO != whole else call("/", x, whole) for x in row] for row in adjugate]
    )


def _transpose(tree: Items) -> Node:
    rows = rows_of(tree)
    return tree if rows is None else matrix_of(list(zip(*rows, strict=True)))


def _product(left: Node, right: Node) -> Node:
    """As NumPy's: a list is a row on the left and a column on the right."""
    if not isinstance(left, Items) or not isinstance(right, Items):
        raise _mismatch("A matrix product needs matrices or lists, not numbers.")
    if rows_of(left):
        return Items(tuple(_product(row, right) for row in left.items))
    if rows := rows_of(right):
        return Items(tuple(_product(left, Items(column)) for column in zip(*rows, strict=True)))
    if len(left.items) != len(right.items):
        raise _mismatch(f"It multiplies {len(left.items)} columns by {len(right.items)} rows.")
    return reduce(_plus, map(_times, left.items, right.items), _ZERO)


def _chain_product(*factors: Node) -> Node:
    return reduce(_product, factors)


_OPERATIONS: dict[str, Callable[..., Node]] = {
    "matmul": _chain_product,
    "transpose": _transpose,
    "inverse": _inverse,
    "det": lambda tree: determinant(_square(tree)),
}
