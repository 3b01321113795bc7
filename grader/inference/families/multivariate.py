"""The multivariate normal family."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from grader.errors import ExerciseError
from grader.inference.families.factor import Factor, LineScope, cells_of, index_of
from grader.inference.families.family import Distribution, Drawn, Family
from grader.inference.families.sampling import as_floats
from grader.inference.symbolic.algebra import (
    HALF,
    TWO,
    ZERO,
    add,
    apply,
    divide,
    multiply,
    negate,
    power,
    subtract,
    tidy,
)
from grader.notation.defined.matrices import (
    LARGEST_SQUARE,
    Rows,
    cofactor,
    determinant,
    rows_of,
    written_out,
)
from grader.notation.edit import call, free_indices, free_names, number, replace_nodes
from grader.notation.print.text import plain
from grader.notation.tree import Constant, Entry, Items, Name, Node, Reduction
from grader.notation.values import Value, members

_USAGE = "Write [x_i, y_i] ~ multivariate_normal([a, b], [[u, c], [c, v]])."


def _factor(observed: Node, distribution: Distribution, scope: LineScope) -> Factor:
    index = index_of(observed, *distribution.arguments)
    point = _coordinates(observed, index, scope)
    if not 1 < len(point) <= LARGEST_SQUARE:
        cause = f"A multivariate normal here has from 2 to {LARGEST_SQUARE} coordinates."
        raise ExerciseError(cause, _USAGE)
    means = cells_of(distribution.arguments[0], scope, "means")
    if len(means) != len(point):
        raise ExerciseError(f"There are {len(point)} coordinates but {len(means)} means.", _USAGE)
    rows = _covariance(distribution.arguments[1], len(point), scope)
    gaps, each = [*map(subtract, point, means)], range(len(point))
    pairs = [*zip(each, each, strict=True), *combinations(each, 2)]
    form = add(
        *(
            multiply(number(1 + (j != k)), tidy(cofactor(rows, j, k)), gaps[j], gaps[k])
            for j, k in pairs
        )
    )
    minors = [tidy(determinant([row[: k + 1] for row in rows[: k + 1]])) for k in each]
    scale = power(multiply(TWO, Constant("pi")), multiply(HALF, number(len(point))))
    bell = apply("exp", negate(divide(form, multiply(TWO, minors[-1]))))
    # The sample's means and covariances are the maximum, if the parameters can match them all.
    centres = [(mean, Reduction("mean", index, x)) for mean, x in zip(means, point, strict=True)]
    size = call("len", Name(min(free_names(point[0]), default="")))
    products = (Reduction("sum", index, multiply(gaps[j], gaps[k])) for j, k in pairs)
    covariances = [(rows[j][k], divide(x, size)) for (j, k), x in zip(pairs, products, strict=True)]
    is_sample = isinstance(point[0], Entry) and point[0].index == index
    is_sample = is_sample and not free_indices(Items(distribution.arguments))
    variances = (rows[k][k] for k in each)
    return Factor(
        divide(bell, multiply(scale, apply("sqrt", minors[-1]))),
        conditions=tuple(call(">", x, ZERO) for x in dict.fromkeys((*variances, *minors))),
        observed=Items(point),
        distribution=distribution,
        matches=(*centres, *covariances) if is_sample else (),
    )


def _coordinates(observed: Node, index: str, scope: LineScope) -> tuple[Node, ...]:
    """Of `[x_i, y_i]`, of a list of points, or of one point."""
    if not isinstance(observed, Name | Entry):
        return cells_of(observed, scope, "coordinates")
    whole = Name(observed.name)
    first = () if whole.name in scope.parameters else members(scope.example(whole))
    if not first or not isinstance(first[0], tuple):
        return cells_of(whole, scope, "coordinates")
    columns = (
        scope.define(
            f"{whole.name}{k}",
            call("at", call("transpose", whole), number(k)),
            f"coordinate {k} of each point in {whole.name}",
        )
        for k in range(1, len(first[0]) + 1)
    )
    return tuple(Entry(name, index) for name in columns)


def _covariance(tree: Node, size: int, scope: LineScope) -> Rows:
    def entry(matrix: Name, j: int, k: int) -> Node:
        place = call("at", call("at", matrix, number(j)), number(k))
        return Name(
            scope.define(f"{matrix.name}{j}{k}", place, f"row {j} column {k} of {matrix.name}")
        )

    def named_entries(node: Node) -> Node | None:
        """A matrix in the data, with a name for each entry."""
        if (
            not isinstance(node, Name)
            or node.name not in scope.sizes
            or node.name in scope.parameters
        ):
            return None
        if len(_floats(scope.example(node))) != size:
            raise ExerciseError(f"'{node.name}' is not {size} rows of {size}.", _USAGE)
        each = range(1, size + 1)
        return Items(tuple(Items(tuple(entry(node, *sorted((j, k))) for k in each)) for j in each))

    found = rows_of(written_out(replace_nodes(tree, named_entries)))
    if found is None or {len(found), len(found[0])} != {size}:
        raise ExerciseError(f"'{plain(tree)}' is not {size} rows of {size}.", _USAGE)
    rows = [[tidy(cell) for cell in row] for row in found]
    for j, k in combinations(range(size), 2):
        if subtract(rows[j][k], rows[k][j]) != ZERO:
            pair = f"{plain(rows[j][k])} opposite {plain(rows[k][j])}"
            cause = f"A covariance matrix is symmetric, but this has {pair}."
            raise ExerciseError(cause, "Write the two alike.")
    return rows


def _floats(covariance: Value) -> NDArray[np.float64]:
    rows: Sequence[Value] = members(covariance)
    if any(not isinstance(row, tuple) or len(row) != len(rows) for row in rows) or not rows:
        raise ExerciseError("The covariance must be a square matrix.", "Write [[u, c], [c, v]].")
    matrix = np.array([as_floats(row, "covariance") for row in rows])
    if not np.allclose(matrix, matrix.T, rtol=1e-9, atol=0) or np.linalg.eigvalsh(matrix)[0] <= 0:
        cause = "The covariance must be symmetric and positive definite."
        raise ExerciseError(cause, "Keep each correlation between -1 and 1.")
    return matrix


def _draw(rng: Generator, size: int | None, mean: Value, covariance: Value) -> Drawn:
    centre, root = as_floats(members(mean), "mean"), np.linalg.cholesky(_floats(covariance))
    if len(centre) != len(root):
        cause = f"There are {len(centre)} means but {len(root)} rows of covariances."
        raise ExerciseError(cause, "Give one mean for each row.")
    points = centre + rng.standard_normal((1 if size is None else size, len(root))) @ root.T
    drawn: Drawn = tuple(map(tuple, points.tolist()))
    return tuple(points[0].tolist()) if size is None else drawn


MULTIVARIATE_NORMAL = Family(
    "multivariate_normal",
    ("mean", "covariance"),
    draw=_draw,
    factor=_factor,
    spreads=lambda mean, covariance: np.sqrt(_floats(covariance).diagonal()).tolist(),
)
