"""The back end that marking uses: real scalars, and vectors of them under an index."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from grader.notation.evaluate import arithmetic
from grader.notation.evaluate.definitions import numeric_function
from grader.notation.evaluate.vectors import quantile, sort
from grader.notation.evaluate.walk import Backend, Compiled, Scope, common_length
from grader.notation.functions import BIG_OPERATORS
from grader.notation.problems import Failure, NoValueError
from grader.notation.tree import Call, Number, Reduction
from grader.notation.values import Real, simplest

LONGEST_SUM = 1_000_000


def positions(scope: Scope, vectors: Sequence[str], ends: Sequence[Real]) -> range:
    """What a sum's index runs through."""
    if not ends:
        return range(1, common_length(scope, vectors) + 1)
    first, last = map(arithmetic.whole, ends)
    if first is None or last is None:
        raise NoValueError("A sum's limits must be whole numbers.")
    if last - first >= LONGEST_SUM:
        raise NoValueError(f"A sum has more than {LONGEST_SUM:,} terms.", Failure.TOO_LARGE)
    return range(first, last + 1)


def terms(body: Compiled[Any], scope: Scope, index: str, over: range) -> list[Any]:
    inner = dict(scope)
    values = []
    for position in over:
        inner[index] = position
        values.append(body(inner))
    return values


def entry_at(vector: Sequence[Any], position: Real) -> Any:
    count = arithmetic.whole(position)
    if count is None or not 1 <= count <= len(vector):
        raise NoValueError(f"There is no entry {position}: entries are counted from 1.")
    return vector[count - 1]


def combine(function: str, values: Sequence[Real]) -> Real:
    if not values and function not in BIG_OPERATORS:
        raise NoValueError(f"It takes the {function} of no values.", Failure.DIVISION_BY_ZERO)
    return arithmetic.REDUCERS[function](values)


def _comparison(*signs: int) -> Callable[[Real, Real], Real]:
    return lambda x, y: arithmetic.compare(x, y) in signs


class Balls(Backend[Real]):
    operations: Mapping[str, Callable[..., Any]] = arithmetic.OPERATIONS | {
        "len": len,
        "sort": sort,
        "quantile": quantile,
        # For the cases of defined functions.
        "<": _comparison(-1),
        "<=": _comparison(-1, 0),
        "=": _comparison(0),
        "!=": _comparison(-1, 1),
        ">=": _comparison(0, 1),
        ">": _comparison(1),
    }

    def defined(self, tree: Call) -> Callable[..., Real]:
        return numeric_function(tree, self)

    def choose(self, condition: Real, yes: Callable[[], Real], no: Callable[[], Real]) -> Real:
        return yes() if condition else no()

    def number(self, number: Number) -> Real:
        return simplest(number.value)

    def constant(self, name: str) -> Real:
        return arithmetic.constant(name)

    def entry(self, vector: Sequence[Real], position: Real) -> Real:
        value: Real = entry_at(vector, position)
        return value

    def reduce(
        self,
        tree: Reduction,
        body: Compiled[Real],
        scope: Scope,
        vectors: Sequence[str],
        ends: list[Real],
    ) -> Real:
        over = positions(scope, vectors, ends)
        return combine(tree.function, terms(body, scope, tree.index, over))
