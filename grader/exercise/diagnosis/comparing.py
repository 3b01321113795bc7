"""Numeric fingerprints of formulas, compared up to whatever a part lets a student drop."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from grader.exercise.compile.caching import CacheOwner, remembered
from grader.exercise.compile.estimates import Estimates
from grader.exercise.diagnosis.floats import FloatPoint, Floats, FloatTape, as_rows
from grader.exercise.diagnosis.pieces import open_nodes
from grader.exercise.parts.own_numbers import with_wholes_as_rounded
from grader.inference.symbolic.algebra import is_sum, terms
from grader.marking.equivalence.meter import LEAST_FIGURES
from grader.notation.edit import nodes, numeric, replace_nodes
from grader.notation.figures import last_place, significant_figures
from grader.notation.tree import Node, Number

CLOSE = 1e-8
_NOISE = 1e-13  # of a large term, in what is left when it cancels
_FAINT = 1e-5  # of the largest term in a sum
_MOST_DECIMALS = 8
_LOOSEST = 0.05  # rounding that moves a fingerprint further leaves nothing to compare


@dataclass(frozen=True, slots=True)
class Fingerprint:
    values: Floats  # by point and row
    margin: Floats  # of its contrasts, for floats and for the decimals that it was typed with


class Comparer(CacheOwner):
    def __init__(
        self,
        points: Sequence[FloatPoint],
        unknowns: Sequence[str],
        up_to: str | None,
        estimates: Estimates,
        own: Set[str],
    ) -> None:
        """`own` are the symbols that have one student's values at every point."""
        self.points, self.unknowns, self.up_to = points, unknowns, up_to
        self.estimates, self.own = estimates, own

    def values(self, trees: Sequence[Node]) -> Floats:
        """By formula, point and row."""
        return self._values(FloatTape(trees, self.estimates))

    @remembered
    def table(self, tape: FloatTape) -> Floats:
        return self._values(tape)

    def _values(self, tape: FloatTape) -> Floats:
        return np.stack([as_rows(tape(point), point.rows) for point in self.points], axis=1)

    def contrasts(self, values: Floats) -> Floats:
        """What is left of the values once all that may be dropped is."""
        first = values[..., :1]
        if self.up_to == "constant":
            return values - first
        if self.up_to == "factor":
            return values / np.abs(first)
        return values / first if self.up_to else values

    def fingerprint(self, tree: Node) -> Fingerprint | None:
        """None if the formula has too few values to be told from another."""
        if not self.points:
            return None
        tree = with_wholes_as_rounded(tree) if self.own else tree
        numbers = dict.fromkeys(x for x in nodes(tree) if isinstance(x, Number))
        decimals = [x for x in numbers if significant_figures(x.decimal or "") >= LEAST_FIGURES]
        nudges: list[dict[Node, Node]] = [
            {x: Number(x.value + last_place(x) / 2)} for x in decimals[:_MOST_DECIMALS]
        ]
        values = self.values([tree, *(replace_nodes(tree, nudge.get) for nudge in nudges)])
        mine, *nudged = self.contrasts(values)
        if np.isfinite(mine).all(axis=1).sum() < min(2, len(self.points)):
            return None
        margin = CLOSE * np.abs(mine) + 1.01 * sum(np.abs(x - mine) for x in nudged)
        if self.up_to == "constant":
            margin += _NOISE * np.abs(values[0]).max(axis=1, keepdims=True)
        largest = np.abs(mine).max(axis=1, keepdims=True)
        return Fingerprint(values[0], np.minimum(margin, _LOOSEST * largest + _NOISE))

    def is_blind_to(self, tree: Node) -> bool:
        """Whether some term is too small to show, wherever the formula is tried."""
        return all(hides_a_term(tree, point, self.estimates).all() for point in self.points)

    def matches(self, mine: Fingerprint, others: Floats) -> NDArray[np.bool_]:
        own = self.contrasts(mine.values)
        close = np.abs(self.contrasts(others) - own) <= mine.margin
        found: NDArray[np.bool_] = np.asarray((close | ~np.isfinite(own)).all(axis=(1, 2)))
        return found


def hides_a_term(tree: Node, point: FloatPoint, estimates: Estimates) -> NDArray[np.bool_]:
    """For each row, whether a term is so small there that the formula passes for one without it."""
    found = np.zeros(point.rows, bool)
    for node in filter(is_sum, dict.fromkeys(open_nodes(tree))):
        if parts := [term for term in terms(node) if numeric(term) != 0]:
            sizes = np.abs(as_rows(FloatTape(parts, estimates)(point), point.rows))
            found |= sizes.min(axis=0) < _FAINT * sizes.max(axis=0)
    return found


def is_steady(values: Floats, axis: int | None = None) -> bool:
    """Whether the values are finite, and the same along an axis or throughout."""
    spread, size = np.ptp(values, axis=axis), np.abs(values).max(axis=axis)
    return bool(np.isfinite(values).all() and (spread <= CLOSE * size).all())
