"""Round chosen results while a formula is evaluated: numbers exactly, a sum's terms in floats."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from flint import fmpq

from grader.errors import ExerciseError
from grader.exercise.data.formulas import Values
from grader.exercise.diagnosis.floats import Floats
from grader.inference.tape import FLOATS
from grader.marking.tolerance import is_whole
from grader.marking.values import is_real
from grader.notation.edit import free_indices, uses_index
from grader.notation.evaluate.arithmetic import is_infinite
from grader.notation.figures import rational, round_figures, to_exact, to_float
from grader.notation.tree import Call, Entry, Node, Number, Reduction
from grader.notation.values import Real, Value

ROUND = "rounded result"  # a name that no function can have
_SUM_FIGURES = 13  # what floats get right, so that a sum of short decimals comes out exactly
_TIE_BREAK = fmpq(1, 10**11)
_NOISE = to_float(_TIE_BREAK)
_ON_TERMS = ("+", "-", "*", "/", "^", "neg", "abs", "sqrt", "ln", "exp")


@dataclass
class Rounder:
    results: frozenset[int]
    by_means: bool
    figures: int
    rounds_wholes: bool = False
    ties_up: bool = True  # as by hand; a computer often rounds a tie down
    met_tie: bool = False

    def __call__(self, value: Value, result: int, size: int) -> Value:
        if int(result) not in self.results or not is_real(value) or is_infinite(value):
            return value
        size = size if self.by_means else 1
        exact = rational(value) / size
        if is_whole(exact) and not self.rounds_wholes:
            return value
        up, down = (round_figures(exact * (1 + x), self.figures) for x in (_TIE_BREAK, -_TIE_BREAK))
        self.met_tie |= up != down
        return (up if self.ties_up else down) * size

    def each(self, terms: Floats, result: int) -> Floats:
        if result not in self.results:
            return terms
        size = np.abs(terms)
        place = 10.0 ** (np.floor(np.log10(size)) + 1 - self.figures)
        up, down = (np.floor(size / place * (1 + x) + 0.5) for x in (_NOISE, -_NOISE))
        is_rounded = np.abs(terms - np.rint(terms)) > _NOISE * size
        self.met_tie |= bool((is_rounded & (up != down)).any())
        return np.where(
            is_rounded, np.copysign((up if self.ties_up else down) * place, terms), terms
        )


class FloatSum:
    """A sum or mean of plain arithmetic on the data. Exact terms are too slow to round."""

    def __init__(self, tree: Reduction) -> None:
        self._tree = tree
        self.operands: list[Node] = []  # the parts that are alike in every term
        self.vectors: set[str] = set()

    @classmethod
    def of(cls, tree: Node, sample: Values) -> "FloatSum | None":
        """None for any other formula. `sample` is anyone's data."""
        if not isinstance(tree, Reduction) or tree.function not in ("sum", "mean") or tree.limits:
            return None
        found = cls(tree)
        return found if found._take(tree.body, sample) and found.vectors else None

    def _take(self, node: Node, sample: Values) -> bool:
        if not uses_index(node, self._tree.index):
            self.operands.append(node)
            return not free_indices(node)
        if isinstance(node, Entry):
            self.vectors.add(node.name)
            return isinstance(value := sample.get(node.name), tuple) and all(map(is_real, value))
        if isinstance(node, Call) and node.function in (*_ON_TERMS, ROUND):
            inside = node.arguments[:1] if node.function == ROUND else node.arguments
            return all(self._take(x, sample) for x in inside)
        return False

    def __call__(self, rounder: Rounder, vectors: Mapping[str, Floats], *operands: Real) -> Value:
        fixed = dict(zip(map(id, self.operands), operands, strict=True))

        def terms(node: Node) -> Any:
            match node:
                case _ if id(node) in fixed:
                    return np.float64(to_float(fixed[id(node)]))
                case Entry(name):
                    return vectors[name]
                case Call(function, (inner, Number(result), _)) if function == ROUND:
                    return rounder.each(terms(inner), int(result))
            assert isinstance(node, Call)
            operation, parts = FLOATS.operations[node.function], [*map(terms, node.arguments)]
            return reduce(operation, parts) if parts[1:] else operation(*parts)

        with np.errstate(all="ignore"):
            column = terms(self._tree.body)
            total, size = float(column.sum()), float(np.abs(column).sum())
        if not math.isfinite(size):
            raise ExerciseError("A term of the sum has no value.")
        exact = to_exact(round(total, _SUM_FIGURES - 1 - math.floor(math.log10(size or 1))))
        return exact / len(column) if self._tree.function == "mean" else exact
