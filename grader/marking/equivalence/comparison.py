"""The result of comparing an answer with a reference, and a counter-example where they differ."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from grader.marking.equivalence.sampling import primed
from grader.notation.edit import free_indices, free_names
from grader.notation.figures import show_exact
from grader.notation.problems import Reason
from grader.notation.tree import Node
from grader.notation.values import Real


@dataclass(frozen=True)
class Witness:
    """Values of the symbols at which an answer goes wrong."""

    values: Mapping[str, Real | tuple[Real, ...]]
    trees: tuple[Node, ...]  # only the symbols in these are shown
    finding: str  # with a `{}` for each of the numbers
    numbers: tuple[Real, ...] = ()

    @cached_property
    def sentence(self) -> str:
        finding = "your answer is off by a tiny amount"
        for figures in (4, 8, 16):
            numbers = [show_exact(x, figures) for x in self.numbers]
            if len(set(numbers)) == len(numbers):
                finding = self.finding.format(*numbers)
                break
        used = {name for tree in self.trees for name in (*free_names(tree), *free_indices(tree))}
        shown = {name: _show(self.values[name]) for name in sorted(used) if name in self.values}
        moves = [
            f"{name} goes from {_show(self.values[primed(name)])} to {shown.pop(name)}"
            for name in list(shown)
            if primed(name) in self.values and _show(self.values[primed(name)]) != shown[name]
        ]
        clauses = [
            "at " + ", ".join(f"{name} = {value}" for name, value in shown.items())
            if shown
            else "",
            "as " + " and ".join(moves) if moves else "",
            finding,
        ]
        sentence = ", ".join(filter(None, clauses))
        return f"{sentence[0].upper()}{sentence[1:]}."


def _show(value: Real | tuple[Real, ...]) -> str:
    return (
        f"[{', '.join(map(_show, value))}]" if isinstance(value, tuple) else show_exact(value, 14)
    )


class Comparison(NamedTuple):
    """How an answer compares with the reference."""

    reason: Reason
    witness: Witness | None = None
    entries: tuple[Reason, ...] = ()  # of an answer that has several, row by row
